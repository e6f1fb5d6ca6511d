"""Run a stranger's program within a time limit and a cap on its output."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO, NamedTuple

MAX_OUTPUT = 8 * 2**20  # On each stream. It is the most that can be checked.
CHUNK = 2**16

# In seconds. A child that has left the process group may hold a pipe open.
LAST_OUTPUT_WAIT = 1


class Run(NamedTuple):
    out: bytes
    err: bytes
    status: int
    seconds: float
    timed_out: bool = False

    @property
    def flooded(self) -> bool:
        return max(len(self.out), len(self.err)) > MAX_OUTPUT


class Runner:
    """Runs programs from any thread, and can end all that are still going."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.lock = threading.Lock()
        self.going: set[int] = set()
        self.stopped = False

    def stop(self) -> None:
        with self.lock:
            self.stopped = True
            for pid in self.going:
                end(pid)

    def run(self, command: list[str], folder: str) -> Run:
        began = time.monotonic()
        try:
            child = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,  # So that its children end with it.
            )
        except OSError as fault:
            return Run(b"", f"cannot start: {fault}".encode(), 1, 0)
        with self.lock:
            self.going.add(child.pid)
            if self.stopped:
                end(child.pid)

        out, err = bytearray(), bytearray()
        readers = [
            threading.Thread(target=drain, args=(*it, child.pid), daemon=True)
            for it in ((child.stdout, out), (child.stderr, err))
        ]
        # A timer, since `wait` with a timeout polls, and so wakes late.
        timer = threading.Timer(self.timeout, end, [child.pid])
        for thread in (timer, *readers):
            thread.start()
        status = child.wait()
        seconds = time.monotonic() - began
        timer.cancel()
        with self.lock:
            self.going.remove(child.pid)
        if sys.platform != "win32":  # There, a child is lost with its parent.
            end(child.pid)
        for reader in readers:
            reader.join(LAST_OUTPUT_WAIT)
        late = seconds >= self.timeout
        return Run(bytes(out), bytes(err), status, seconds, late)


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
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
