"""Look at the files that a program wrote in its scratch folder."""

from __future__ import annotations

import difflib
import os
import stat
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath

from .sandbox.process import MAX_OUTPUT

MOST_FILES = 10_000  # How many of a scratch folder's files we look at.
SIMILAR = 0.6  # Two names must have this share of their letters in common.


def read_answer(path: Path) -> bytes | None:
    """The file that a program wrote, or None if no ordinary file is there.

    The grader is not confined, so it must not follow a link, which could lead
    to the expected output. Nor may it wait on a pipe. A child of the program
    may still be running, so we check the file after it is open.
    """

    def without_waiting(name: str, flags: int) -> int:
        return os.open(name, flags | getattr(os, "O_NONBLOCK", 0))

    try:
        if not path.is_file() or path.is_symlink():
            return None
        with open(path, "rb", opener=without_waiting) as file:
            status = os.fstat(file.fileno())
            is_own = (
                stat.S_ISREG(status.st_mode)
                and path.resolve() == path
                and os.path.samestat(status, path.lstat())
                and status.st_nlink == 1
            )
            return file.read(MAX_OUTPUT + 1) if is_own else None
    except OSError:
        return None


def change_times(scratch: Path) -> dict[Path, int]:
    """When each file in a folder was last changed. Links are not followed."""
    paths = (
        Path(folder, name)
        for folder, _, names in os.walk(scratch)
        for name in names
    )
    times = {}
    with suppress(OSError, RecursionError):
        for path in islice(paths, MOST_FILES):
            times[path] = path.lstat().st_mtime_ns
    return times


def similar_file(
    wanted: Path, home: Path, scratch: Path, before: dict[Path, int]
) -> str:
    """Name a file that the run wrote in place of `wanted`, if there is one.

    `before` has the change times from before the run.
    """
    by_name = {
        path.name.lower(): path
        for path, time in sorted(change_times(scratch).items())
        if before.get(path) != time and path != wanted
    }
    names = difflib.get_close_matches(wanted.name.lower(), by_name, 1, SIMILAR)
    if not names:
        return ""
    return PurePath(os.path.relpath(by_name[names[0]], home)).as_posix()
