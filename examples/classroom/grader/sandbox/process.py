"""Run a stranger's program within limits on its time and its output."""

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

if sys.platform == "win32":
    from .windows import Family
else:
    from .unix import Family

MAX_OUTPUT = 8 * 2**20  # On each stream. It is the most that can be checked.
CHUNK = 2**16

# In seconds. A child that has left the family may hold a pipe open.
LAST_OUTPUT_WAIT = 1

TICK = 0.1  # The seconds between two looks at a program.
PATIENCE = 3  # It may wait for so many times its limit.


class Ending(NamedTuple):
    out: bytes
    err: bytes
    status: int
    seconds: float  # Of the processor.
    timed_out: bool


class Clock:
    """A program's time. A turn that it waits for on a busy machine is free."""

    def __init__(self, family: Family, limit: float) -> None:
        self.family = family
        self.limit = limit
        self.worked = 0.0
        self.waited = -TICK  # The first look may come at once.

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

    No signal from the terminal reaches them, so this passes each one on.
    """

    def __init__(self, timeout: float, megabytes: int) -> None:
        self.timeout = timeout
        self.megabytes = megabytes
        self.lock = threading.RLock()
        self.clocks: set[Clock] = set()
        self.stopped = False

    def __enter__(self) -> Runner:
        interrupt = signal.default_int_handler
        for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK", "SIGTSTP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:
                pauses = name == "SIGTSTP"
                signal.signal(number, self.suspend if pauses else interrupt)
        threading.Thread(target=self.watch, daemon=True).start()
        return self

    def __exit__(self, *fault: object) -> None:
        with self.lock:
            self.stopped = True
            for clock in self.clocks:
                clock.family.end()

    def suspend(self, number: int, frame: FrameType | None) -> None:
        """Ctrl-Z stops the programs too, until the grader goes on."""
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

    def run(self, command: list[str], **how: Any) -> Ending:
        """`how` has keywords of `Popen`."""
        how.update(stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)
        with self.lock:
            if self.stopped:
                raise KeyboardInterrupt
            family = Family(command, self.megabytes, **how)
            clock = Clock(family, self.timeout)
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
            if self.stopped:  # Then this was no fault of the program's.
                raise KeyboardInterrupt
        for reader in readers:
            reader.join(LAST_OUTPUT_WAIT)
        clock.worked = max(clock.worked, seconds)
        return Ending(
            bytes(out), bytes(err), status, clock.worked, clock.is_over()
        )


def status_in_words(status: int) -> str:
    with suppress(ValueError):
        return f"ended by {signal.Signals(-status).name}"
    return f"exit status {status}"


def usable_processors() -> int:
    """Those that this process may run on, within its container's quota."""
    count = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        count = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):  # With no quota, it says `max`.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        count = min(count, max(1, int(quota) // int(period)))
    return count
