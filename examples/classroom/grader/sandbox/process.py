"""Start a program, collect its output, and end it if it passes a limit."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import IO, Any, NamedTuple

from common import tile_game

if sys.platform == "win32":
    from .windows import Family
else:
    from .unix import Family

MAX_OUTPUT = tile_game.MAX_ANSWER_BYTES  # For each stream.
CHUNK = 2**16

# How many seconds to wait for the last output. A child that has started a
# session of its own outlives the run, and may keep the pipe open for ever.
LAST_OUTPUT_WAIT = 1

TICK = 0.1  # The seconds between two checks of a program's time.
PATIENCE = 3  # A program may sleep for this many times its time limit.


class Ending(NamedTuple):
    """What a program printed, and how it ended."""

    out: bytes
    err: bytes
    status: int
    seconds: float  # Processor time.
    timed_out: bool
    flooded: bool  # Did it print more than MAX_OUTPUT?
    hindrance: str = ""  # How the sandbox got in the program's way, if it did.

    @property
    def error(self) -> str:
        """A failure in words, such as "exit status 1: KeyError: 9"."""
        if not self.status:
            return ""
        lines = self.err.decode(errors="replace").strip().splitlines()
        return ": ".join([status_in_words(self.status), *lines[-1:]])


class Clock:
    """Counts the time that a program works, and the time that it sleeps.

    Time spent waiting for a processor is not counted at all, so a busy machine
    fails nobody.
    """

    def __init__(self, family: Family, limit: float) -> None:
        self.family = family
        self.limit = limit
        self.worked = 0.0
        self.waited = -TICK  # The first tick may come at once.

    def tick(self) -> None:
        worked, is_ready = self.family.usage()
        if worked <= self.worked and not is_ready:
            self.waited += TICK
        self.worked = max(self.worked, worked)
        if self.is_over():
            self.family.end()

    def is_over(self) -> bool:
        return self.worked > self.limit or self.waited >= PATIENCE * self.limit


class Runner:
    """Runs programs from any thread, within a `with` block.

    The programs are detached from the terminal, so keys such as Ctrl-C reach
    only the grader. The runner then ends or pauses the programs itself.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.clocks: set[Clock] = set()
        self.stopped = False

    def __enter__(self) -> None:
        interrupt = signal.default_int_handler
        for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK", "SIGTSTP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:
                pauses = name == "SIGTSTP"
                signal.signal(number, self.suspend if pauses else interrupt)
        threading.Thread(target=self.watch, daemon=True).start()

    def __exit__(self, *fault: object) -> None:
        with self.lock:
            self.stopped = True
            for clock in self.clocks:
                clock.family.end()

    def suspend(self, number: int, frame: FrameType | None) -> None:
        """On Ctrl-Z, pause the programs too, until the grader continues."""
        if sys.platform != "win32":
            with self.lock:
                for clock in self.clocks:
                    clock.family.send(signal.SIGSTOP)
                os.kill(os.getpid(), signal.SIGSTOP)
                for clock in self.clocks:
                    clock.family.send(signal.SIGCONT)

    def watch(self) -> None:
        while not self.stopped:
            time.sleep(TICK)
            with self.lock:
                for clock in self.clocks:
                    clock.tick()

    def run(
        self, command: list[str], timeout: float, megabytes: int, **how: Any
    ) -> Ending:
        """Run one program to its end. `how` is passed on to `Popen`."""
        how.update(stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)
        with self.lock:
            if self.stopped:
                raise KeyboardInterrupt
            family = Family(command, megabytes, **how)
            clock = Clock(family, timeout)
            self.clocks.add(clock)

        def drain(pipe: IO[bytes], into: bytearray) -> None:
            with pipe:
                while len(into) <= MAX_OUTPUT and (chunk := pipe.read(CHUNK)):
                    into += chunk
            with self.lock:
                if len(into) > MAX_OUTPUT and clock in self.clocks:
                    family.end()

        out, err = bytearray(), bytearray()
        readers = [
            threading.Thread(target=drain, args=it, daemon=True)
            for it in ((family.child.stdout, out), (family.child.stderr, err))
        ]
        for reader in readers:
            reader.start()
        status, seconds = family.wait()
        with self.lock:
            self.clocks.remove(clock)
            family.close()
            if self.stopped:  # We ended it, so it must not be marked.
                raise KeyboardInterrupt
        for reader in readers:
            reader.join(LAST_OUTPUT_WAIT)
        clock.worked = max(clock.worked, seconds)
        flooded = max(len(out), len(err)) > MAX_OUTPUT
        return Ending(
            bytes(out),
            bytes(err),
            status,
            clock.worked,
            clock.is_over(),
            flooded,
        )


def status_in_words(status: int) -> str:
    with suppress(ValueError):
        return f"ended by {signal.Signals(-status).name}"
    return f"exit status {status}"


def usable_processors() -> int:
    """How many processors we may use. A container may allow only a few."""
    count = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        count = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):  # With no quota, the file says `max`.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        count = min(count, max(1, int(quota) // int(period)))
    return count
