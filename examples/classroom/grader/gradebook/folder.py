"""A folder that is safe to write in: one grader at a time, and no work lost."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from common.program import InputError, write_whole

LOCK = ".lock"


def take_lock(descriptor: int) -> None:
    """Lock an open file, or raise OSError at once."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other graders out. The system lifts the lock if we are killed."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / LOCK, "ab") as file:
        try:
            take_lock(file.fileno())
        except (BlockingIOError, PermissionError):  # On Unix, and on Windows.
            raise InputError(
                f"another grader is using {folder}: wait until it has finished"
            ) from None
        except OSError as fault:
            remove_if_unused(folder, is_new, file)
            raise InputError(
                f"the folder {folder} cannot be locked ({fault.strerror}), as on"
                " some network drives: give --out a folder on a local disk"
            ) from None
        try:
            yield
        finally:
            remove_if_unused(folder, is_new, file)


def remove_if_unused(folder: Path, is_new: bool, lock: IO[bytes]) -> None:
    """Leave no trace of a folder that we made, if nothing was written in it."""
    with suppress(OSError):
        if is_new and os.listdir(folder) == [LOCK]:
            lock.close()
            (folder / LOCK).unlink()
            folder.rmdir()


class Folder:
    """Replaces a file only if the grader wrote it and nobody has edited it.

    The hidden file `.written` lists the checksum of each file that we wrote.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = path / ".written"
        self.ours: set[str] = set()
        if self.record.exists():
            self.ours = set(self.record.read_text("ascii", "replace").split())

    def has_written(self, name: str, data: bytes) -> bool:
        return checksum(name, data) in self.ours

    def is_free(self, name: str) -> bool:
        """May we write a file of this name?"""
        file = self.path / name
        if file.is_file() and not file.is_symlink():
            return self.has_written(name, file.read_bytes())
        return not os.path.lexists(file)

    def claim(self, names: Iterable[str]) -> None:
        """Raise InputError unless we may write all these files."""
        for name in names:
            if not self.is_free(name):
                raise InputError(
                    f"{self.path / name} is in the way, and has changes that the"
                    " grader did not make: move it somewhere else (marks are"
                    " changed in review.csv)"
                )

    def check_closed(self, names: Iterable[str], then: str) -> None:
        """Raise InputError if a file cannot be replaced. `then` says what to do.

        Windows lets nobody replace or rename a file that a program has open. So
        we try to rename each file to its own name, which changes nothing.
        """
        for name in names:
            file = self.path / name
            try:
                if file.is_file():
                    os.replace(file, file)
            except PermissionError:
                raise InputError(
                    f"{file} is open in another program, or is protected: close"
                    f" it, and {then}"
                ) from None

    def write(self, name: str, data: bytes) -> None:
        self.claim([name])
        self.path.mkdir(parents=True, exist_ok=True)
        if (total := checksum(name, data)) not in self.ours:
            self.ours.add(total)
            with self.record.open("a") as record:
                record.write(f"{total}\n")
        write_whole(self.path / name, data)

    def withdraw(self, name: str) -> None:
        """Delete a file that is out of date, unless somebody has edited it."""
        if self.is_free(name):
            (self.path / name).unlink(missing_ok=True)


def checksum(name: str, data: bytes) -> str:
    return hashlib.sha256(json.dumps(name).encode() + data).hexdigest()
