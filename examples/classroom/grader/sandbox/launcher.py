"""Confine this process, and then become a submission. It is run as a script:

    launcher.py HOW SECONDS MEGABYTES READABLE... -- WRITABLE... -- COMMAND...

HOW has the word `kernel` to use Landlock, and `python` if the command is a
script to run in this interpreter, under an audit hook.

It starts once for each run, so it imports as little as it can.
"""

from __future__ import annotations

import os
import sys

NOTE = "[grader] "  # Begins a line on stderr that sends the run to review.
CANNOT_START = 127
LARGEST_FILE = 256 * 2**20


def note(text: str) -> None:
    os.write(2, f"\n{NOTE}{text!a}\n".encode())


def limit(seconds: int, megabytes: int) -> None:
    """On Windows, a job object does this instead."""
    if sys.platform == "win32":
        return
    import resource

    for kind, most in (
        (resource.RLIMIT_CPU, seconds),
        # Java and Node reserve far more address space than they use.
        (resource.RLIMIT_DATA, megabytes * 2**20),
        (resource.RLIMIT_FSIZE, LARGEST_FILE),
        (resource.RLIMIT_CORE, 0),
    ):
        try:
            resource.setrlimit(kind, (most, most))
        except (ValueError, OSError):
            continue  # There is a lower limit already, or macOS refuses.


# ---- The kernel's way: Landlock, as in linux/landlock.h ----

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
PATH_BENEATH = 1
SET_PDEATHSIG, SET_NO_NEW_PRIVS = 1, 38
CAPABILITY_VERSION, CAP_DAC_OVERRIDE = 0x20080522, 1 << 1
SIGKILL, SIGPIPE, SIGXFSZ = 9, 13, 25

EXECUTE, WRITE, READ, LIST, TRUNCATE = 1, 2, 4, 8, 1 << 14
FILE_RIGHTS = EXECUTE | WRITE | READ | TRUNCATE  # The rest are for folders.
DEVICE_RIGHTS = 1 << 6 | 1 << 11 | 1 << 15

# What each version can deny: bits for files, for the network, and for scopes.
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
    import ctypes

    function = getattr(ctypes.CDLL(None, use_errno=True), name)
    words = (ctypes.c_long(it) if isinstance(it, int) else it for it in args)
    result: int = function(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), "the kernel cannot confine it")
    return result


def landlock_version() -> int:
    """0 if this system has no Landlock."""
    try:
        is_linux = sys.platform == "linux"
        return libc("syscall", CREATE_RULESET, 0, 0, 1) if is_linux else 0
    except (OSError, ImportError):
        return 0


def drop_privileges() -> None:
    """With all of root's, a run could read the grader's environment in /proc.

    Root keeps the one that lets it use a Python in another user's folder.
    """
    header = CAPABILITY_VERSION.to_bytes(4, sys.byteorder) + bytes(4)
    kept = CAP_DAC_OVERRIDE.to_bytes(4, sys.byteorder)
    try:
        libc("capset", header, 2 * kept + bytes(16))
    except OSError:  # We do not have it.
        libc("capset", header, bytes(24))


def landlock(readable: list[str], writable: list[str]) -> None:
    """Deny this process and its children all that the kernel can, but these."""
    if sys.platform != "linux":
        raise OSError("only Linux has Landlock")
    version = landlock_version()
    bits = BITS[max(known for known in BITS if known <= version)]
    denied = [(1 << count) - 1 for count in bits]
    fields = b"".join(it.to_bytes(8, sys.byteorder) for it in denied)
    ruleset = libc("syscall", CREATE_RULESET, fields, len(fields), 0)
    grants = dict.fromkeys(readable, EXECUTE | READ | LIST)
    grants.update(dict.fromkeys(writable, denied[0] & ~DEVICE_RIGHTS))
    for path in filter(os.path.exists, grants):
        rights = grants[path] & (-1 if os.path.isdir(path) else FILE_RIGHTS)
        handle = os.open(path, os.O_PATH)
        rule = rights.to_bytes(8, sys.byteorder)
        rule += handle.to_bytes(4, sys.byteorder)
        libc("syscall", ADD_RULE, ruleset, PATH_BENEATH, rule, 0)
        os.close(handle)
    drop_privileges()
    libc("prctl", SET_PDEATHSIG, SIGKILL, 0, 0, 0)
    libc("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    libc("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


# ---- Python's way: an audit hook ----

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
STREAMS = os.devnull, "/dev/stdin", "/dev/stdout", "/dev/stderr"

READS = {"open", "os.listdir", "os.scandir"}
# Events that change files, with the places of their paths among the arguments.
CHANGES = {
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime"), (0,)),
    **dict.fromkeys(("os.truncate", "os.mkdir", "sqlite3.connect"), (0,)),
    **dict.fromkeys(("os.rename", "os.link", "_winapi.CopyFile2"), (0, 1)),
    "os.symlink": (1,),
}
SOCKETS = {"socket.bind", "socket.connect", "socket.sendto"}
LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname"}
PROGRAMS = {
    *("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"),
    *("os.spawn", "os.startfile", "_winapi.CreateProcess"),
}


def full_name(path: str) -> str:
    """With a separator at the end, so that it is a prefix only of what it has."""
    return os.path.join(os.path.normcase(os.path.realpath(path)), "")


def watch(readable: list[str], writable: list[str], kernel: bool) -> None:
    """Refuse what lies outside. Under the kernel too, since that says nothing.

    Only the kernel can confine other programs, so without it there are none.
    """
    own = tuple(map(full_name, writable))
    public = tuple(map(full_name, readable))
    forbidden = LOOKUPS if kernel else LOOKUPS | PROGRAMS
    watched = {*READS, *CHANGES, *SOCKETS, *forbidden}

    def allows(path: object, changing: bool) -> bool:
        if not isinstance(path, (str, bytes, os.PathLike)):
            return True  # It is open already.
        name = os.fsdecode(path)
        if name in STREAMS or full_name(name).startswith(own):
            return True
        if changing:
            return False
        # Our own solver may be installed among Python's packages.
        is_solver = os.path.basename(name).startswith("tile_game.")
        is_public = full_name(name).startswith(public) and not is_solver
        return is_public or not os.path.exists(name)

    def hook(event: str, args: tuple[object, ...]) -> None:
        if event not in watched:
            return
        if event in READS:
            flags = args[-1] if isinstance(args[-1], int) else 0
            allowed = allows(args[0], event == "open" and flags & WRITING > 0)
        elif event in CHANGES:
            allowed = all(allows(args[at], True) for at in CHANGES[event])
        else:  # A socket with a file's name is how `multiprocessing` talks.
            is_local = event in SOCKETS and isinstance(args[1], (str, bytes))
            allowed = is_local and allows(args[1], True)
        if not allowed:
            what = f"{event} {args[event in SOCKETS]}"
            note(f"refused {what}")
            raise PermissionError(13, f"the grader refuses {what}")

    sys.addaudithook(hook)


def run_script(command: list[str]) -> None:
    """Do as `python SCRIPT` does."""
    script = os.path.abspath(command[0])
    folder, name = os.path.split(script)
    del sys.path[: sys.path[0] == os.path.dirname(os.path.realpath(__file__))]
    # A script named for its student, as `random.py`, must not hide a module.
    hides = any(os.path.exists(os.path.join(it, name)) for it in sys.path)
    sys.path.insert(len(sys.path) * (hides and name != "tile_game.py"), folder)
    sys.argv = command
    main = type(sys)("__main__")
    main.__file__ = script
    sys.modules["__launcher__"] = sys.modules["__main__"]
    sys.modules["__main__"] = main
    with open(script, "rb") as file:
        code = compile(file.read(), script, "exec", dont_inherit=True)
    exec(code, vars(main))


def main() -> None:
    how, seconds, megabytes, *words = sys.argv[1:]
    first = words.index("--")
    second = words.index("--", first + 1)
    readable, writable = words[:first], words[first + 1 : second]
    command = words[second + 1 :]
    modules = set(sys.modules)
    try:
        limit(int(seconds), int(megabytes))
        if "kernel" in how:
            landlock(readable, writable)
        if "python" not in how:
            for ignored in SIGPIPE, SIGXFSZ:  # By Python, and then for good.
                libc("signal", ignored, 0)
            os.execvp(command[0], command)
    except OSError as fault:
        note(f"cannot start it: {fault.strerror}")
        sys.exit(CANNOT_START)
    for name in set(sys.modules) - modules:
        if "ctypes" not in name:  # A helper may have the name of any other.
            del sys.modules[name]
    watch(readable, writable, "kernel" in how)
    run_script(command)


if __name__ == "__main__":
    main()
