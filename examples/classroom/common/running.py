"""Run a stranger's program within a time limit and a cap on its output."""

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
from typing import IO, NamedTuple

MAX_OUTPUT = 8 * 2**20  # On each stream. It is the most that can be checked.
CHUNK = 2**16

# In seconds. A child that has left the process group may hold a pipe open.
LAST_OUTPUT_WAIT = 1


# Also in seconds: how often the clock is read, and the most that counts between
# two readings. Any more is time in which the grader itself was stopped.
TICK = 0.05
LONGEST_TICK = 0.25

CANNOT_START = "exit status 1: cannot start"


class Run(NamedTuple):
    out: bytes
    err: bytes
    error: str  # How it ended, if that was with an error.
    seconds: float
    timed_out: bool = False
    flooded: bool = False


class Runner:
    """Runs programs from any thread, within a `with` block.

    They have sessions of their own, so that their children end with them. So
    no signal from the terminal reaches them, and this passes each one on.
    """

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.lock = threading.RLock()
        self.deadlines: dict[int, float] = {}  # By the id of each process.
        self.stopped = False
        self.ticked = time.monotonic()
        self.elapsed = 0.0

    def __enter__(self) -> Runner:
        interrupt = signal.default_int_handler
        for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGTSTP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:
                pauses = name == "SIGTSTP"
                signal.signal(number, self.suspend if pauses else interrupt)
        threading.Thread(target=self.watch, daemon=True).start()
        return self

    def __exit__(self, *fault: object) -> None:
        with self.lock:
            self.stopped = True
            for pid in self.deadlines:
                end(pid)

    def suspend(self, number: int, frame: FrameType | None) -> None:
        """Ctrl-Z stops the programs too, until the grader goes on."""
        with self.lock:
            for pid in self.deadlines:
                signal_group(pid, signal.SIGSTOP)
            os.kill(os.getpid(), signal.SIGSTOP)
            for pid in self.deadlines:
                signal_group(pid, signal.SIGCONT)

    def now(self) -> float:
        """The seconds for which the grader has been awake."""
        with self.lock:
            before, self.ticked = self.ticked, time.monotonic()
            self.elapsed += min(self.ticked - before, LONGEST_TICK)
            return self.elapsed

    def watch(self) -> None:
        while not self.stopped:
            time.sleep(TICK)
            with self.lock:
                now = self.now()
                for pid, deadline in self.deadlines.items():
                    if now >= deadline:
                        end(pid)

    def run(self, command: list[str], folder: str, stdin: IO[bytes]) -> Run:
        with self.lock:
            if self.stopped:
                raise KeyboardInterrupt
            began = self.now()
            try:
                child = subprocess.Popen(
                    command,
                    cwd=folder,
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                    start_new_session=True,
                )
            except OSError as fault:
                return Run(b"", b"", f"{CANNOT_START}: {fault}", 0)
            self.deadlines[child.pid] = began + self.timeout

        out, err = bytearray(), bytearray()
        readers = [
            threading.Thread(target=drain, args=(*it, child.pid), daemon=True)
            for it in ((child.stdout, out), (child.stderr, err))
        ]
        for reader in readers:
            reader.start()
        status = child.wait()
        with self.lock:
            ended = self.now()
            late = ended >= self.deadlines.pop(child.pid)
            if sys.platform != "win32":  # There, children go with the parent.
                end(child.pid)
            if self.stopped:  # Then this was no fault of the program's.
                raise KeyboardInterrupt
        for reader in readers:
            reader.join(LAST_OUTPUT_WAIT)
        last_words = err.decode(errors="replace").strip().splitlines()[-1:]
        error = ": ".join([ending(status), *last_words]) if status else ""
        flooded = max(len(out), len(err)) > MAX_OUTPUT
        return Run(bytes(out), bytes(err), error, ended - began, late, flooded)


def ending(status: int) -> str:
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


def drain(pipe: IO[bytes], into: bytearray, pid: int) -> None:
    with pipe:
        while chunk := pipe.read(CHUNK):
            into += chunk
            if len(into) > MAX_OUTPUT:
                end(pid)
                return


def end(pid: int) -> None:
    """End a program and its children."""
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(pid)]
        subprocess.run(command, capture_output=True)
    else:
        signal_group(pid, signal.SIGKILL)


def signal_group(pid: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, number)
