"""List the files in a folder or a zip, and copy them to where they can be run."""

from __future__ import annotations

import errno
import io
import os
import re
import stat
import sys
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

from ..clutter import is_junk

# The endings of the archives that we do not open.
OTHER_ARCHIVE = r"(?i)\.(tar(\.\w+)?|t[gbx]z2?|gz|bz2|xz|zst|7z|rar)$"
NAME_IS_UTF8 = 0x800  # A flag of a zip's member.


class Unusable(Exception):
    """Why a submission cannot be run."""


# The errors that a student's files can cause: a name that the system refuses, a
# file where a folder must go, or a program that is not one. Any other error,
# such as a full disk, is the machine's, and must not cost a student marks.
STUDENTS_ERRORS = {
    errno.ENAMETOOLONG,
    errno.EINVAL,
    errno.EILSEQ,
    errno.EEXIST,
    errno.ENOTDIR,
    errno.EISDIR,
    errno.ENOEXEC,
}
# This is how Windows refuses a path that is too long.
if sys.platform == "win32":
    STUDENTS_ERRORS.add(errno.ENOENT)


class Allowance(NamedTuple):
    files: int
    megabytes: int


FOR_A_CLASS = Allowance(50_000, 2_000)
FOR_A_STUDENT = Allowance(2_000, 100)


class File(NamedTuple):
    """A file on disk or in a zip. It is not read until it is needed."""

    parts: tuple[str, ...]  # Its path, such as ("src", "main.py"). Never "..".
    size: int
    read: Callable[[], bytes]

    def at(self, *parts: str) -> File:
        """The same file, with another path."""
        return self._replace(parts=parts)


def visible(files: Iterable[File]) -> list[File]:
    """Leave out hidden folders such as .history, where editors keep old versions."""
    return [
        file
        for file in files
        if not any(part.startswith(".") for part in file.parts)
    ]


def safe_name(name: str) -> str:
    """Change a name so that every system allows it for a file."""
    name = re.sub(r'[\0-\x1f/\\:*?"<>|]|[. ]$', "_", name)
    return re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", name)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_other_archive(name: str) -> bool:
    return bool(re.search(OTHER_ARCHIVE, name))


def stem(name: str) -> str:
    """A file's name without its ending: `ann` for ann.py, and for ann.tar.gz."""
    if is_other_archive(name):
        return re.sub(OTHER_ARCHIVE, "", name)
    return PurePath(name).stem


def within(allowance: Allowance, files: Iterable[File]) -> list[File]:
    """A zip's stated sizes can be trusted, as `zipfile` reads no further."""
    kept = list(islice(files, allowance.files + 1))
    if len(kept) > allowance.files:
        raise Unusable(f"it has over {allowance.files:,} files")
    if sum(file.size for file in kept) > allowance.megabytes * 2**20:
        raise Unusable(f"it has over {allowance.megabytes:,} MB")
    return kept


def files_under(path: Path, skipped: set[Path], *parts: str) -> Iterator[File]:
    """Links are left out, since one could lead to the answers."""
    if path.is_file():
        yield File(parts, path.stat().st_size, path.read_bytes)
    elif not (path / "pyvenv.cfg").exists():  # Runs use the grader's Python.
        for child in sorted(path.iterdir()):
            place = path.resolve() / child.name
            if (
                (child.is_file() or child.is_dir())
                and child.resolve() == place
                and place not in skipped
                and not is_junk(child.name)
            ):
                yield from files_under(child, skipped, *parts, child.name)


@contextmanager
def unzipping() -> Iterator[None]:
    """Each method of compression has its own exception, so catch them all."""
    try:
        yield
    except Exception as fault:
        number = getattr(fault, "errno", None)
        if number and number not in STUDENTS_ERRORS:
            raise
        raise Unusable(f"it cannot be unpacked ({fault})") from None


def parts_of(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & NAME_IS_UTF8:
        # `zipfile` then assumes cp437, but many tools write UTF-8 all the same.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return tuple(part for part in re.split(r"[/\\]", name) if part.strip("."))


def files_in_zip(source: Path | io.BytesIO, *folders: str) -> Iterator[File]:
    """Links, junk and virtual environments are left out, as in a folder."""

    def read(member: zipfile.ZipInfo) -> bytes:
        with unzipping():
            return archive.read(member)

    with unzipping():
        archive = zipfile.ZipFile(source)
    members = {
        parts_of(member): member
        for member in archive.infolist()
        if not member.filename.endswith(("/", "\\"))
        and not stat.S_ISLNK(member.external_attr >> 16 & 0xFFFF)
    }
    pythons = {parts[:-1] for parts in members if parts[-1:] == ("pyvenv.cfg",)}
    for parts, member in members.items():
        in_junk = any(map(is_junk, parts))
        in_python = any(parts[:at] in pythons for at in range(1, len(parts)))
        if parts and not (in_junk or in_python):
            names = *folders, *map(safe_name, parts)
            yield File(names, member.file_size, partial(read, member))


def opened(file: File) -> Iterator[File]:
    """The files of a zip among the files, as if it were unpacked in its place."""
    return files_in_zip(io.BytesIO(file.read()), *file.parts[:-1])


def without_wrapper(files: list[File]) -> list[File]:
    """If all the files are in one folder, take them out of it."""
    tops = {file.parts[:-1][:1] for file in files}
    if len(tops) != 1 or tops == {()}:
        return files
    return [file.at(*file.parts[1:]) for file in files]


def composed(file: File) -> File:
    """macOS stores an accent apart from its letter. `import` expects them joined."""
    return file.at(*(unicodedata.normalize("NFC", it) for it in file.parts))


def write_all(files: list[File], folder: Path) -> None:
    for file in files:
        path = folder.joinpath(*file.parts)
        data = file.read()
        try:
            if path.is_file() and path.read_bytes() != data:
                raise Unusable(f"it has two different files named {path.name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except (OSError, ValueError) as fault:
            if (
                isinstance(fault, OSError)
                and fault.errno not in STUDENTS_ERRORS
            ):
                raise
            raise Unusable(
                f"its file {'/'.join(file.parts)[:100]} has a name that cannot be"
                " used here"
            ) from None
        os.chmod(path, 0o700)  # Any of the files may be a program.
