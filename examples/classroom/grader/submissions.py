"""Sort what was handed in by student, and make each one's files ready to run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path, PurePath
from typing import NamedTuple

from common.program import InputError

from . import archives
from .archives import DAMAGE, FOR_A_CLASS, FOR_A_STUDENT, File, Unusable
from .assignment import CLUTTER, entries
from .courses import Student, read_name

SCRIPT = "tile_game.py"
DEEPEST_ZIP = 3


class Entry(NamedTuple):
    """Something that a student handed in."""

    student: Student
    files: Iterable[File]
    is_file: bool


class Submission(NamedTuple):
    student: Student
    folder: Path  # Has its files.
    target: PurePath  # Within that, what `{submission}` stands for.
    problem: str = ""  # Why it cannot be run.


def find_submissions(
    source: Path, stage: Path, needs_script: bool, one_student: bool
) -> list[Submission]:
    """Everybody's files, copied into a folder each within `stage`."""
    if one_student:
        source.stat()  # It must be there.
        student = Student(source.resolve().name)
        found = [Entry(student, archives.files_under(source), False)]
    else:
        found = list(entries_in(source))
    if not found:
        raise InputError(f"{source} has no submissions")
    by_student: dict[object, list[Entry]] = {}
    for entry in found:
        who = entry.student
        key = (who.system, who.id, who.name) if who.system else who.key
        by_student.setdefault(key, []).append(entry)
    ready = [
        prepare(own, stage / str(number), needs_script)
        for number, own in enumerate(by_student.values())
    ]
    return sorted(ready, key=lambda it: it.student.key)


def entries_in(source: Path) -> Iterator[Entry]:
    if source.is_dir() and not read_name(source.resolve().name):
        paths = entries(source)
        if (
            len(paths) == 1
            and paths[0].is_dir()
            and any(read_name(it.name) for it in entries(paths[0]))
        ):
            paths = entries(paths[0])  # The folder that a download unpacked to.
    elif archives.is_zip(source.name) and not read_name(source.name):
        yield from entries_in_zip(source)
        return
    else:
        source.stat()  # It must be there.
        paths = [source]
    for path in paths:
        yield entry_of(path.name, archives.files_under(path), not path.is_dir())


def entries_in_zip(source: Path) -> Iterator[Entry]:
    try:
        files = archives.within(FOR_A_CLASS, archives.files_in_zip(source))
    except (Unusable, *DAMAGE) as fault:
        raise InputError(f"{source}: {fault}") from None
    inner = without_wrapper(files)
    names = {file.parts[0] for file in inner}
    if SCRIPT in map(str.lower, names):  # So it is one student's own.
        yield Entry(Student(source.stem), inner, False)
        return
    if files and not read_name(files[0].parts[0]):
        files = inner if len(names) > 1 or any(map(read_name, names)) else files
    by_name: dict[str, list[File]] = {}
    for file in files:
        by_name.setdefault(file.parts[0], []).append(
            file.under(*file.parts[1:])
        )
    for name, own in by_name.items():
        if not re.match(CLUTTER, name):
            yield entry_of(name, own, not own[0].parts)


def without_wrapper(files: list[File]) -> list[File]:
    """Take off a folder that holds everything."""
    tops = {file.parts[:-1][:1] for file in files}
    if len(tops) != 1 or tops == {()}:
        return files
    return [file.under(*file.parts[1:]) for file in files]


def entry_of(name: str, files: Iterable[File], is_file: bool) -> Entry:
    """The files come with their paths within the entry, so one alone has none."""
    plain = Student(PurePath(name).stem if is_file else name), [name]
    student, names = read_name(name) or plain
    if is_file:
        own = (
            list(map(archives.safe_name, names or [name]))
            if student.system
            else names
        )
        files = (file.under(it) for file in files for it in own)
    return Entry(student, files, is_file)


def prepare(own: list[Entry], folder: Path, needs_script: bool) -> Submission:
    """A fault here is the student's, and never stops the class."""
    student = own[0].student
    folder.mkdir()
    try:
        files = gather(own)
        archives.write_all(files, folder)
        if needs_script:
            return Submission(student, folder, PurePath(*find_script(files)))
        is_lone = own[0].is_file and len(files) == 1
        return Submission(student, folder, PurePath(*files[0].parts * is_lone))
    except Unusable as fault:
        problem = str(fault)
    except DAMAGE as fault:
        problem = f"it cannot be unpacked ({fault})"
    return Submission(student, folder, PurePath(), problem)


def gather(own: list[Entry]) -> list[File]:
    """A student's files. Inner zips are opened until there is a script."""
    every = chain.from_iterable(entry.files for entry in own)
    files = archives.within(FOR_A_STUDENT, every)
    for _ in range(DEEPEST_ZIP):
        zips = [it for it in files if archives.is_zip(it.parts[-1])]
        if not zips or any(it.parts[-1].lower() == SCRIPT for it in files):
            break
        rest = [it for it in files if not archives.is_zip(it.parts[-1])]
        inner = chain.from_iterable(map(archives.opened, zips))
        files = archives.within(FOR_A_STUDENT, chain(rest, inner))
        files = files if rest else without_wrapper(files)
    if not files:
        raise Unusable("it has no files")
    if all(it.parts[-1].lower().endswith(".html") for it in files):
        raise Unusable("it is only text or a link")
    return files


def find_script(files: list[File]) -> tuple[str, ...]:
    scripts = {it.parts for it in files if it.parts[-1].lower().endswith(".py")}
    named = {parts for parts in scripts if parts[-1].lower() == SCRIPT}
    # A copy further down, as in `old/`, does not hide the one at the top.
    choices = {parts for parts in named if len(parts) == 1} or named or scripts
    if len(choices) == 1:
        return choices.pop()
    names = sorted(
        "/".join(parts) for parts in choices or (it.parts for it in files)
    )
    cause = f"no one {SCRIPT}" if choices else "no Python script"
    raise Unusable(f"it has {cause}, but {', '.join(names[:5])}"[:200])
