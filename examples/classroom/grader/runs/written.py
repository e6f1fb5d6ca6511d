"""Look at the files that a program wrote in its scratch folder."""

from __future__ import annotations

import difflib
import os
import stat
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

from ..sandbox.process import MAX_OUTPUT
from ..submissions.archives import Allowance, Unusable

MOST_FILES = 10_000  # How many of a scratch folder's files we look at.
SIMILAR = 0.6  # Two names must have this share of their letters in common.


class Contents(NamedTuple):
    data: bytes
    status: os.stat_result


def read_answer(path: Path) -> bytes | None:
    """The file that a program wrote, or None if no ordinary file is there."""
    found = read_ordinary_file(path, MAX_OUTPUT + 1)
    return found.data if found and found.status.st_nlink == 1 else None


def read_ordinary_file(path: Path, most: int) -> Contents | None:
    """Read up to `most` bytes of a file in a scratch folder.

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
            )
            return Contents(file.read(most), status) if is_own else None
    except OSError:
        return None


def copy_ordinary_files(scratch: Path, copy: Path, most: Allowance) -> None:
    """Copy what a build left. Links are left out, as they are in a submission."""
    files_left, bytes_left = most.files, most.megabytes * 2**20
    folders = [scratch]
    for folder in folders:  # The list grows as we go.
        (copy / folder.relative_to(scratch)).mkdir()
        for path in entries_of(folder):
            files_left -= 1
            if os.path.isdir(path) and not os.path.islink(path):
                folders.append(path)
            elif found := read_ordinary_file(path, bytes_left + 1):
                bytes_left -= len(found.data)
                new = copy / path.relative_to(scratch)
                new.write_bytes(found.data)
                new.chmod(0o700)  # Any of the files may be a program.
                time = found.status.st_mtime_ns
                os.utime(new, ns=(time, time))  # `make` goes by these.
            if files_left < 0 or bytes_left < 0:
                raise Unusable(
                    f"its build left more than {most.files:,} files or"
                    f" {most.megabytes} MB"
                )


def entries_of(folder: Path) -> list[Path]:
    """A program may have made a folder that we cannot read."""
    with suppress(OSError):
        return list(folder.iterdir())
    return []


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
