"""Extend the sandbox to the processes and the memory of `multiprocessing`.

On macOS and Windows, and from Python 3.14 on Linux too, a worker is a new
Python, started as `python -c "from multiprocessing..."`. It would have no audit
hook. So we wrap the function that starts it, and put our launcher before `-c`.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # Importing `typing` would slow down every run.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

WORKER_CODE = "from multiprocessing."


def wrap(module: str, name: str, wrapper: Callable[..., Any]) -> None:
    """Replace a built-in function. `wrapper` gets it as a first argument."""
    holder = __import__(module)
    original = getattr(holder, name)
    setattr(holder, name, lambda *it, **named: wrapper(original, *it, **named))


def confine_workers(launcher: list[str]) -> None:
    """`launcher` has the arguments that start our launcher for a worker."""

    def on_unix(start: Callable[..., Any], words: Any, *rest: Any) -> Any:
        at = words.index("-c") if "-c" in words[:-1] else 0
        if at and WORKER_CODE in str(words[at + 1]):
            return start([*words[:at], *launcher, *words[at:]], *rest)
        sys.audit("os.spawn", words[0])  # The hook decides about the rest.
        return start(words, *rest)

    def on_windows(
        start: Callable[..., Any], program: str, line: str, *rest: Any
    ) -> Any:
        from subprocess import list2cmdline

        python, code, after = line.partition(f' "-c" "{WORKER_CODE}')
        if not code:
            sys.audit("os.spawn", line)  # The hook refuses it.
        line = f"{python} {list2cmdline(launcher)}{code}{after}"
        return start(program, line, *rest)

    if sys.platform == "win32":
        wrap("_winapi", "CreateProcess", on_windows)
    else:
        wrap("_posixsubprocess", "fork_exec", on_unix)


def separate_shared_memory(prefix: str) -> None:
    """Begin the name of each SharedMemory block with this run's `prefix`.

    On Unix all programs share these names, and a block outlives its program.
    With the prefix, two runs never clash, and the grader can delete what a run
    leaves behind.
    """

    def renamed(
        use: Callable[..., Any], name: str, *it: Any, **how: Any
    ) -> Any:
        return use(f"/{prefix}{name.lstrip('/')}", *it, **how)

    try:
        wrap("_posixshmem", "shm_open", renamed)
        wrap("_posixshmem", "shm_unlink", renamed)
    except ImportError:
        return  # Windows frees a block when its last user ends.
