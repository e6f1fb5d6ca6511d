"""Track a program and all its children, on Windows.

The program is put in a *job object*, which its children join too. Windows can
limit, time and end a whole job.
"""

from __future__ import annotations

import ctypes
import subprocess
import sys
from ctypes import byref, c_int64, c_size_t, c_uint32, c_void_p, sizeof
from typing import Any

assert sys.platform == "win32"

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
kernel32.CreateJobObjectW.restype = kernel32.OpenProcess.restype = c_void_p

CREATE_SUSPENDED = 0x4
PROCESS_ALL_ACCESS = 0x1FFFFF
BASIC_ACCOUNTING, EXTENDED_LIMITS = 1, 9
LIMIT_JOB_MEMORY, NO_ERROR_DIALOG, KILL_ON_JOB_CLOSE = 0x200, 0x400, 0x2000
TICKS_A_SECOND = 10_000_000


class Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
        ("input_and_output", c_int64 * 6),
        ("process_memory", c_size_t),
        ("job_memory", c_size_t),
        ("peaks", c_size_t * 2),
    )


def checked(result: int) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class Family:
    def __init__(self, command: list[str], megabytes: int, **how: Any) -> None:
        """The program starts paused, so that no child can miss the job."""
        self.job = c_void_p(checked(kernel32.CreateJobObjectW(None, None)))
        flags = LIMIT_JOB_MEMORY | NO_ERROR_DIALOG | KILL_ON_JOB_CLOSE
        limits = Limits(flags=flags, job_memory=megabytes * 2**20)
        checked(
            kernel32.SetInformationJobObject(
                self.job, EXTENDED_LIMITS, byref(limits), sizeof(limits)
            )
        )
        flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        self.child = subprocess.Popen(command, creationflags=flags, **how)
        try:
            handle = kernel32.OpenProcess(PROCESS_ALL_ACCESS, 0, self.child.pid)
            self.process = c_void_p(checked(handle))
            checked(kernel32.AssignProcessToJobObject(self.job, self.process))
        except OSError:
            self.child.kill()
            raise
        ctypes.WinDLL("ntdll").NtResumeProcess(self.process)

    def usage(self) -> tuple[float, bool]:
        """Processor seconds so far. Windows cannot say who is ready to run."""
        job = (c_int64 * 6)()  # The time in user and in kernel mode come first.
        kernel32.QueryInformationJobObject(
            self.job, BASIC_ACCOUNTING, byref(job), sizeof(job), None
        )
        return (job[0] + job[1]) / TICKS_A_SECOND, False

    def wait(self) -> tuple[int, float]:
        """The exit status, and the processor seconds."""
        return self.child.wait(), self.usage()[0]

    def end(self) -> None:
        kernel32.TerminateJobObject(self.job, 1)

    def close(self) -> None:
        self.end()
        kernel32.CloseHandle(self.process)
        kernel32.CloseHandle(self.job)
