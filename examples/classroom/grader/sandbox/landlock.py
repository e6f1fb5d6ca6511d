"""Have the Linux kernel confine this process and its children.

Landlock is the part of Linux that does this. The numbers below come from its
header file, linux/landlock.h.
"""

from __future__ import annotations

import os
import sys

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
PATH_BENEATH = 1
SET_PDEATHSIG, SET_NO_NEW_PRIVS = 1, 38
CAPABILITY_VERSION, CAP_DAC_OVERRIDE = 0x20080522, 1 << 1
SIGKILL = 9
O_PATH = 0o10000000  # PyPy's `os` does not have this name.

EXECUTE, WRITE, READ, LIST, TRUNCATE = 1, 2, 4, 8, 1 << 14
FILE_RIGHTS = EXECUTE | WRITE | READ | TRUNCATE  # The rest are for folders.
DEVICE_RIGHTS = 1 << 6 | 1 << 11 | 1 << 15

# Each version of Landlock can deny more kinds of access than the one before.
# The table says how many kinds it knows: for files, for the network, and for
# contact with other processes.
BITS = {
    1: (13, 0, 0),
    2: (14, 0, 0),
    3: (15, 0, 0),
    4: (15, 2, 0),
    5: (16, 2, 0),
    6: (16, 2, 2),
    9: (17, 2, 2),
    10: (17, 4, 2),
}


def libc(name: str, *args: int | bytes) -> int:
    """Call a function of the C library, and raise OSError if it fails."""
    import ctypes

    function = getattr(ctypes.CDLL(None, use_errno=True), name)
    words = (ctypes.c_long(it) if isinstance(it, int) else it for it in args)
    result: int = function(*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"Landlock failed: {os.strerror(number)}")
    return result


def version() -> int:
    """The kernel's version of Landlock, or 0 if this system has none."""
    try:
        is_linux = sys.platform == "linux"
        return libc("syscall", CREATE_RULESET, 0, 0, 1) if is_linux else 0
    except (OSError, ImportError):
        return 0


def drop_privileges() -> None:
    """Give up root's privileges, which would reveal the grader through /proc.

    One is kept, because root needs it to use a Python in another user's folder.
    """
    header = CAPABILITY_VERSION.to_bytes(4, sys.byteorder) + bytes(4)
    kept = CAP_DAC_OVERRIDE.to_bytes(4, sys.byteorder)
    try:
        libc("capset", header, 2 * kept + bytes(16))
    except OSError:  # We are not root, so there is nothing to keep.
        libc("capset", header, bytes(24))


def confine(readable: list[str], writable: list[str]) -> None:
    """Allow these files and folders, and deny all else that Landlock can."""
    newest = version()
    bits = BITS[max(known for known in BITS if known <= newest)]
    denied = [(1 << count) - 1 for count in bits]
    fields = b"".join(it.to_bytes(8, sys.byteorder) for it in denied)
    ruleset = libc("syscall", CREATE_RULESET, fields, len(fields), 0)
    grants = dict.fromkeys(readable, EXECUTE | READ | LIST)
    grants.update(dict.fromkeys(writable, ~DEVICE_RIGHTS))
    for path in filter(os.path.exists, grants):
        rights = grants[path] & denied[0]
        if not os.path.isdir(path):
            rights &= FILE_RIGHTS
        handle = os.open(path, O_PATH)
        rule = rights.to_bytes(8, sys.byteorder)
        rule += handle.to_bytes(4, sys.byteorder)
        libc("syscall", ADD_RULE, ruleset, PATH_BENEATH, rule, 0)
        os.close(handle)
    drop_privileges()
    libc("prctl", SET_PDEATHSIG, SIGKILL, 0, 0, 0)
    libc("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    libc("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
