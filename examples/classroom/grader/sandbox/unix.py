"""A program with its children, on Linux and macOS: a session."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

assert sys.platform != "win32"

# Places in /proc/PID/stat, after the name.
STATE, SESSION, TIMES = 0, 3, slice(11, 15)


class Family:
    def __init__(self, command: list[str], megabytes: int, **how: Any) -> None:
        """The launcher sets the limit on memory."""
        self.child = subprocess.Popen(command, start_new_session=True, **how)

    def usage(self) -> tuple[float, bool]:
        """Processor seconds so far, and whether any of them wants more now.

        Without /proc they seem only to wait, and the launcher's limit acts.
        """
        ticks, is_ready = 0, False
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                fields = (path / "stat").read_bytes().rsplit(b")", 1)[1].split()
                if int(fields[SESSION]) == self.child.pid:
                    ticks += sum(map(int, fields[TIMES]))
                    is_ready |= fields[STATE] == b"R"
        return ticks / os.sysconf("SC_CLK_TCK"), is_ready

    def wait(self) -> tuple[int, float]:
        """The exit status, and the processor seconds."""
        _, status, used = os.wait4(self.child.pid, 0)
        self.child.returncode = os.waitstatus_to_exitcode(status)
        return self.child.returncode, used.ru_utime + used.ru_stime

    def send(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.child.pid, number)

    def end(self) -> None:
        self.send(signal.SIGKILL)

    close = end
