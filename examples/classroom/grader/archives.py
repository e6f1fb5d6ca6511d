"""List the files of a folder or a zip, and copy them where they can be run."""

from __future__ import annotations

import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

# What version control, Python, macOS and Windows leave among people's files.
LITTER = (
    r"(?i)\.git|\._.*|\.DS_Store|__MACOSX|__pycache__|desktop\.ini|thumbs\.db"
)

# All the ways in which `zipfile` says that it cannot read something.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, RuntimeError, ValueError),
)


class Unusable(Exception):
    """Why an entry cannot be run."""


class Allowance(NamedTuple):
    files: int
    megabytes: int


FOR_A_CLASS = Allowance(50_000, 2_000)
FOR_A_STUDENT = Allowance(2_000, 100)


class File(NamedTuple):
    parts: tuple[str, ...]  # Its folders and its name. None of them leads out.
    size: int
    read: Callable[[], bytes]

    def under(self, *parts: str) -> File:
        return self._replace(parts=parts)


def safe_name(name: str) -> str:
    """A name that every system can give to a file."""
    name = re.sub(r'[\0-\x1f/\\:*?"<>|]|[. ]$', "_", name)
    return re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", name)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def within(allowance: Allowance, files: Iterable[File]) -> list[File]:
    """Go by the sizes declared. `zipfile` reads no more than those."""
    kept = list(islice(files, allowance.files + 1))
    if len(kept) > allowance.files:
        raise Unusable(f"it has over {allowance.files:,} files")
    if sum(file.size for file in kept) > allowance.megabytes * 2**20:
        raise Unusable(f"it has over {allowance.megabytes:,} MB")
    return kept


def files_under(path: Path, *parts: str) -> Iterator[File]:
    """Links are left out, since one could lead to the answers."""
    if path.is_file():
        yield File(parts, path.stat().st_size, path.read_bytes)
    elif not (path / "pyvenv.cfg").exists():  # Runs use the grader's Python.
        for child in sorted(path.iterdir()):
            is_plain = child.is_file() or child.is_dir()
            is_link = child.resolve() != path.resolve() / child.name
            if (
                is_plain
                and not is_link
                and not re.fullmatch(LITTER, child.name)
            ):
                yield from files_under(child, *parts, child.name)


def files_in_zip(source: Path | io.BytesIO, *folders: str) -> Iterator[File]:
    archive = zipfile.ZipFile(source)
    members = {
        tuple(
            it for it in re.split(r"[/\\]", member.filename) if it.strip(".")
        ): member
        for member in archive.infolist()
        if not member.filename.endswith(("/", "\\"))
    }
    pythons = {parts[:-1] for parts in members if parts[-1:] == ("pyvenv.cfg",)}
    for parts, member in members.items():
        is_litter = any(re.fullmatch(LITTER, part) for part in parts)
        in_python = any(parts[:at] in pythons for at in range(1, len(parts)))
        if parts and not (is_litter or in_python):
            names = *folders, *map(safe_name, parts)
            yield File(names, member.file_size, partial(archive.read, member))


def opened(file: File) -> Iterator[File]:
    """The files of an inner zip, as if it were unpacked where it lies."""
    return files_in_zip(io.BytesIO(file.read()), *file.parts[:-1])


def write_all(files: list[File], folder: Path) -> None:
    for file in files:
        path = folder.joinpath(*file.parts)
        data = file.read()
        if path.is_file() and path.read_bytes() != data:
            raise Unusable(f"it has two files named {path.name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        os.chmod(path, 0o700)  # Any of them may be a program.
