"""Who handed in what: the entries of SUBMISSIONS, sorted by student.

An *entry* is one file or folder at the top of SUBMISSIONS. A student may have
several, since Canvas gives each uploaded file an entry of its own.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

from common.program import InputError

from ..assignment.convention import USUAL_SCRIPT
from ..clutter import is_clutter, listing
from ..courses import canvas, read_name
from ..courses.upload import ClassList
from ..gradebook.ledger import LEDGER
from . import archives
from .archives import (
    FOR_A_CLASS,
    File,
    Unusable,
    files_under,
    is_zip,
    visible,
    without_wrapper,
)
from .scripts import TEST, is_python_file, main_programs
from .students import Student

GRADESCOPE_INDEX = "submission_metadata.yml"

# The names at the top of a folder or a zip, each with whether it is a file.
Tops = set[tuple[str, bool]]


class Entry(NamedTuple):
    student: Student
    # For a file from a course system, this is the name that the student gave.
    name: str
    # The paths are within the entry, so a single file's path is empty.
    files: Iterable[File]
    is_file: bool


class HandIn(NamedTuple):
    """All that one student handed in."""

    student: Student
    entries: list[Entry]


def one_students_work(
    source: Path, student: Student, ours: set[Path]
) -> HandIn:
    """All of `source`, except the files in `ours`, which are the teacher's."""
    source.stat()  # Raises OSError if there is no such file.
    files = files_under(source, ours)
    return HandIn(
        student, [Entry(student, source.name, files, source.is_file())]
    )


def authors_in(source: Path, ours: set[Path]) -> set[Student]:
    """Everybody whom `source`, or a file or folder in it, may be named after.

    Text files are left out, since 1.txt is a board and not the student 1.
    """
    place = source.resolve()
    files = list(islice(files_under(source, ours), FOR_A_CLASS.files))
    if source.is_file() and is_zip(source.name):
        with suppress(Unusable):
            files += archives.within(FOR_A_CLASS, archives.files_in_zip(source))
    names = {(place.name, source.is_file())}
    for file in visible(files):
        if file.parts and not file.parts[-1].lower().endswith(".txt"):
            names |= {(folder, False) for folder in file.parts[:-1]}
            names.add((file.parts[-1], True))
    return {entry_of(name, [], is_file).student for name, is_file in names}


def work_of_class(
    source: Path, ours: set[Path], script: str, class_list: ClassList | None
) -> list[HandIn]:
    scripts = {PurePath(it).stem.lower() for it in (script, USUAL_SCRIPT)}
    by_student: dict[str, list[Entry]] = {}
    for entry in entries_in(source, ours, script):
        student = entry.student
        if not student.system and student.name.lower() in scripts:
            raise InputError(
                f"{entry.name} is named after the assignment, so it does not say"
                " whose work it is: grade it by itself, with --student NAME"
            )
        by_student.setdefault(student.key, []).append(entry)
    if not by_student:
        raise InputError(
            f"{source} has no submissions: give the class's folder or zip"
        )
    return [work_of(own, class_list) for _, own in sorted(by_student.items())]


def work_of(entries: list[Entry], class_list: ClassList | None) -> HandIn:
    """Put one student's entries together, and undo Canvas's renaming."""
    student = max(
        (entry.student for entry in entries), key=lambda it: it.system
    )
    # Canvas numbers each file anew. So a number that all the files share is
    # the student's id, and one that differs between them is not.
    if len({entry.student.other_id for entry in entries}) > 1:
        student = student._replace(other_id="")
    is_shifted = bool(student.other_id) and (
        class_list.own_id(student) == student.other_id
        if class_list
        else len(entries) > 1
    )
    renamed = []
    for entry in entries:
        if entry.student.system == canvas.SYSTEM:
            files = list(entry.files)
            for name in canvas.own_names(entry.name, is_shifted):
                renamed.append(entry._replace(name=name, files=files))
        else:
            renamed.append(entry)
    return HandIn(student, renamed)


def entries_in(source: Path, ours: set[Path], script: str) -> Iterator[Entry]:
    source.stat()  # Raises OSError if there is no such file.
    if is_one_upload(source.resolve(), script):
        paths = [source.resolve()]
    elif source.is_dir():
        paths = paths_of_students(source, ours)
    elif is_zip(source.name):
        yield from entries_in_zip(source, script)
        return
    elif archives.is_other_archive(source.name):
        raise InputError(
            f"{source}: the grader opens only zips: unpack it, and give its folder"
        )
    else:
        paths = [source]
    for path in paths:
        yield entry_of(path.name, files_under(path, ours), not path.is_dir())


def is_one_upload(source: Path, script: str) -> bool:
    """Is this one entry out of a course's download?

    A zip's name does not settle that: submissions_2026_10_05.zip looks like the
    work of student 2026. So it must not hold the work of several students.
    """
    if not read_name(source.name, source.is_file()):
        return False
    if source.is_dir() or not is_zip(source.name):
        return True
    try:
        files = archives.within(FOR_A_CLASS, archives.files_in_zip(source))
        inner = without_wrapper(files)
        if is_download(tops_of(files)) or is_download(tops_of(inner)):
            return False
        if has_script(inner, script):
            return True
        code = [
            it
            for it in visible(inner)
            if is_python_file(it) or is_zip(it.parts[-1])
        ]
        return len(tops_of(main_programs(code))) < 2
    except Unusable:
        return True  # This student goes to review, with the cause.


def paths_of_students(folder: Path, ours: set[Path]) -> list[Path]:
    paths = [path for path in listing(folder) if not is_ours(path, ours)]
    if len(paths) == 1 and paths[0].is_dir():
        # A download may have been unpacked into a folder of its own.
        inner = listing(paths[0])
        if is_download({(it.name, it.is_file()) for it in inner}):
            paths = [path for path in inner if not is_ours(path, ours)]
    return [path for path in paths if path.name != GRADESCOPE_INDEX]


def is_ours(path: Path, ours: set[Path]) -> bool:
    """Is this the teacher's: marks, boards, or a folder with nothing else?"""
    place = path.resolve()
    if place in ours or (path / LEDGER).exists():
        return True
    holds_ours = any(place in it.parents for it in ours)
    return holds_ours and not any(files_under(path, ours))


def tops_of(files: list[File]) -> Tops:
    return {(file.parts[0], len(file.parts) == 1) for file in files}


def has_script(files: list[File], script: str) -> bool:
    return any(name.lower() == script.lower() for name, _ in tops_of(files))


def is_download(tops: Tops) -> bool:
    """Is this a course's download? It is if the course system named a program.

    A student's own board_3_3_easy.txt or test_3_3_easy.py only looks like one
    of Canvas's names. Such files count if there is nothing else.
    """
    named = [top for top in tops if read_name(*top)]
    has_program = any(
        not is_file
        or (re.fullmatch(canvas.CODE, name) and not re.fullmatch(TEST, name))
        for name, is_file in named
    )
    has_index = (GRADESCOPE_INDEX, True) in tops
    return has_program or has_index or 0 < len(named) == len(tops)


def entries_in_zip(source: Path, script: str) -> Iterator[Entry]:
    try:
        files = archives.within(FOR_A_CLASS, archives.files_in_zip(source))
    except Unusable as fault:
        raise InputError(f"{source}: {fault}") from None
    inner = without_wrapper(files)
    tops = tops_of(inner)
    is_moodles = bool(files and read_name(files[0].parts[0], is_file=False))
    if not is_moodles:
        if has_script(inner, script) and not is_download(tops):
            # The script is at the top, so this is one student's own zip.
            yield Entry(Student(source.stem), source.name, inner, False)
            return
        if len(tops) > 1 or is_download(tops):
            files = inner
    by_name: dict[str, list[File]] = {}
    for file in files:
        by_name.setdefault(file.parts[0], []).append(file.at(*file.parts[1:]))
    for name, own in by_name.items():
        if not is_clutter(name) and name != GRADESCOPE_INDEX:
            yield entry_of(name, own, is_file=not own[0].parts)


def entry_of(name: str, files: Iterable[File], is_file: bool) -> Entry:
    if found := read_name(name, is_file):
        student, own_name = found
        return Entry(
            student, archives.safe_name(own_name or name), files, is_file
        )
    student = Student(archives.stem(name) if is_file else name)
    return Entry(student, name, files, is_file)
