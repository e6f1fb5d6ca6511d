"""Track a program and all its children, on Linux and macOS.

The program starts a new session, which its children inherit. So the processes
of one run are those that have its session id.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from .landlock import libc

assert sys.platform != "win32"

ADDR_NO_RANDOMIZE = 0x40000  # From linux/personality.h.

# The positions of fields in /proc/PID/stat, counted from after the name.
STATE, TIMES = 0, slice(11, 15)


def process_ids() -> list[int]:
    if sys.platform == "linux":
        return [int(name) for name in os.listdir("/proc") if name.isdigit()]
    listing = subprocess.check_output(["/bin/ps", "-A", "-o", "pid="])
    return [int(number) for number in listing.split()]


def use_fixed_addresses() -> None:
    """Give this thread's future children the same addresses in every run.

    Many programs break ties by `id(node)`, or loop over a set of objects. Only
    Linux offers this, and a container may refuse it.
    """
    if sys.platform == "linux":
        with suppress(OSError, ImportError):
            libc("personality", ADDR_NO_RANDOMIZE)


class Family:
    def __init__(self, command: list[str], megabytes: int, **how: Any) -> None:
        """`megabytes` is unused here, because the launcher limits memory."""
        use_fixed_addresses()
        self.child = subprocess.Popen(command, start_new_session=True, **how)

    def members(self) -> set[int]:
        found = set()
        for pid in process_ids():
            with suppress(OSError):  # The process has just ended.
                if os.getsid(pid) == self.child.pid:
                    found.add(pid)
        return found

    def usage(self) -> tuple[float, bool]:
        """Processor seconds so far, and whether a member is ready to use more.

        macOS has no /proc, so there a program always seems to be asleep. The
        launcher's limit on processor time still ends it.
        """
        ticks, is_ready = 0, False
        for pid in self.members() if sys.platform == "linux" else ():
            with suppress(OSError, IndexError):
                stat = Path(f"/proc/{pid}/stat").read_bytes()
                fields = stat.rsplit(b")", 1)[1].split()
                ticks += sum(map(int, fields[TIMES]))
                is_ready |= fields[STATE] == b"R"
        return ticks / os.sysconf("SC_CLK_TCK"), is_ready

    def wait(self) -> tuple[int, float]:
        """The exit status, and the processor seconds."""
        _, status, used = os.wait4(self.child.pid, 0)
        self.child.returncode = os.waitstatus_to_exitcode(status)
        return self.child.returncode, used.ru_utime + used.ru_stime

    def send(self, number: int) -> None:
        """Signal every member, including any that are born meanwhile."""
        signalled: set[int] = set()
        while members := self.members() - signalled:
            for pid in members:
                with suppress(OSError):
                    os.kill(pid, number)
            signalled |= members

    def end(self) -> None:
        # Most members are in one process group, which can be ended in one step.
        with suppress(OSError):
            os.killpg(self.child.pid, signal.SIGKILL)
        self.send(signal.SIGKILL)

    close = end
