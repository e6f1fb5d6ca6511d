"""Have Python itself confine a script, on any system.

Before Python opens a file or a socket or starts a program, it reports that
*event* to each audit hook. Our hook raises PermissionError if the event is not
allowed. To watch another event, add its name to one of the tables below. The
events in ALWAYS_REFUSED are refused whatever their arguments, and so are those in
PROGRAMS if there is no Landlock.

The hook also runs under Landlock, because Landlock denies access without
telling us what it denied.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # Importing `typing` would slow down every run.
if TYPE_CHECKING:
    from collections.abc import Iterator

NOTE = "[grader] "  # A line of stderr that begins so sends the run to review.

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
STREAMS = os.devnull, "/dev/stdin", "/dev/stdout", "/dev/stderr"

READS = {"open", "os.listdir", "os.scandir"}
# Events that change files. The numbers say which arguments are the paths.
CHANGES = {
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime"), (0,)),
    **dict.fromkeys(("os.truncate", "os.mkdir", "sqlite3.connect"), (0,)),
    **dict.fromkeys(("os.rename", "os.link", "_winapi.CopyFile2"), (0, 1)),
    "os.symlink": (1,),
}
SOCKETS = {"socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg"}
ALWAYS_REFUSED = {  # So far, these are the ways to look up a host.
    *("socket.getaddrinfo", "socket.getnameinfo"),
    *("socket.gethostbyname", "socket.gethostbyaddr"),
}
PROGRAMS = {
    *("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"),
    *("os.spawn", "os.startfile"),
}

# These library modules try programs such as `uname`, and manage without them.
# A refusal then does no harm, so it is not reported.
TOLERANT_MODULES = {"platform", "uuid", "ctypes.util"}

# On Windows, `asyncio` talks to itself through a pair of sockets on localhost.
SOCKET_PAIR = {("socket", "socketpair"), ("socket", "_fallback_socketpair")}

# What a script may read in /proc about a process other than its own.
PROCESS_STATISTICS = "stat", "statm", "status"


def note(text: str) -> None:
    os.write(2, f"\n{NOTE}{text!a}\n".encode())


def full_name(path: str) -> str:
    """The real path with a final separator, so /a/ is not a prefix of /ab/."""
    return os.path.join(os.path.normcase(os.path.realpath(path)), "")


def is_about_another_process(name: str) -> bool:
    """Is this a file such as /proc/123/environ, which may hold a secret?"""
    if not name.startswith("/proc/"):
        return False
    process, _, file = name.removeprefix("/proc/").rstrip("/").partition("/")
    is_other = process.isdigit() and int(process) != os.getpid()
    return is_other and file not in PROCESS_STATISTICS


def is_our_solver(path: str) -> bool:
    """The solver may be installed among Python's packages, which are readable."""
    return os.path.basename(path).startswith("tile_game.")


def opens_to_write(args: tuple[object, ...]) -> bool:
    """`open` reports a mode such as "w", and `os.open` reports only flags."""
    mode, flags = args[1], args[-1]
    if isinstance(mode, str):
        return not set(mode).isdisjoint("wax+")
    return isinstance(flags, int) and flags & WRITING > 0


def callers() -> Iterator[tuple[str, str]]:
    """The module and the name of each function that is waiting for the hook."""
    frame = sys._getframe().f_back
    while frame:
        yield frame.f_globals.get("__name__", ""), frame.f_code.co_name
        frame = frame.f_back


class Hook:
    def __init__(self, readable: list[str], writable: list[str]) -> None:
        self.public = tuple(map(full_name, readable))
        self.own = tuple(map(full_name, writable))
        self.searched = set(map(full_name, sys.path))

    def install(self, has_landlock: bool) -> None:
        """Without Landlock, refuse to start programs: nothing would confine them."""
        watched = {*READS, *CHANGES, *SOCKETS, *ALWAYS_REFUSED}
        if not has_landlock:
            watched |= PROGRAMS

        def hook(event: str, args: tuple[object, ...]) -> None:
            if event in watched and not self.allows(event, args):
                what = f"{event} {args[1] if event in SOCKETS else args[0]}"
                if not self.is_harmless(event, args):
                    note(f"the sandbox refused {what}")
                raise PermissionError(13, f"the sandbox refused {what}")

        sys.addaudithook(hook)

    def is_harmless(self, event: str, args: tuple[object, ...]) -> bool:
        """Will a library manage without what we have refused?

        `importlib.metadata` looks in each folder of Python's own `sys.path`, and
        skips any that it cannot read. On Windows, `sys.prefix` is one of those.
        """
        path = args[0]
        is_read = event in READS and isinstance(path, (str, os.PathLike))
        if is_read and full_name(str(path)) in self.searched:
            return True
        return any(module in TOLERANT_MODULES for module, _ in callers())

    def allows(self, event: str, args: tuple[object, ...]) -> bool:
        if event in READS:
            writes = event == "open" and opens_to_write(args)
            return self.allows_path(args[0], writes)
        if event in CHANGES:
            paths = (args[at] for at in CHANGES[event])
            return all(self.allows_path(path, writes=True) for path in paths)
        if event not in SOCKETS:
            return False
        is_pair = not SOCKET_PAIR.isdisjoint(callers())
        return is_pair or self.allows_address(args[1])

    def allows_address(self, address: object) -> bool:
        """Allow only the local sockets that `multiprocessing` talks through."""
        if not isinstance(address, (str, bytes)):
            return address is None  # None: the socket is connected already.
        name = os.fsdecode(address)
        if name.startswith("\0"):  # Early releases of Python 3.9 use these.
            return name.startswith("\0listener-")
        return self.allows_path(name, writes=True)

    def allows_path(self, path: object, writes: bool) -> bool:
        if not isinstance(path, (str, bytes, os.PathLike)):
            return True  # It is the number of a file that is open already.
        given = os.fsdecode(path)
        name = full_name(given)
        if given in STREAMS or name.startswith(self.own):
            return True
        if writes or is_about_another_process(name):
            return False
        is_public = name.startswith(self.public) and not is_our_solver(given)
        return is_public or not os.path.exists(given)
