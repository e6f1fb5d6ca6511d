"""Unpack each student's work into a folder, ready to run."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import NamedTuple

from . import archives
from .archives import FOR_A_STUDENT, File, Unusable, is_zip, visible
from .entries import Entry, HandIn
from .scripts import ScriptFinder, is_python_file
from .students import Student

DEEPEST_ZIP = 3
LONGEST_PROBLEM = 300


class Submission(NamedTuple):
    student: Student
    folder: Path  # Holds the student's files.
    target: PurePath  # What `{submission}` stands for, within that folder.
    problem: str = ""  # Why it cannot be run.
    checksum: str = ""  # Of its code.
    paths: Sequence[tuple[str, ...]] = ()  # Of the files in `folder`.
    # The folder that holds what --build left. The runs start from it.
    built: Path | None = None
    build_errors: str = ""  # What the compiler said, if the build failed.


def home_of(target: Path) -> Path:
    """The folder in which a program is started."""
    return target if target.is_dir() else target.parent


def unpack(work: HandIn, folder: Path, finder: ScriptFinder) -> Submission:
    """A fault in one student's files never stops the class. It is a `problem`."""
    folder.mkdir()
    too_many = FOR_A_STUDENT.files + 1
    entries = [
        entry._replace(files=list(islice(files_of(entry), too_many)))
        for entry in work.entries
    ]
    files = [file for entry in entries for file in entry.files]
    target, problem, paths = PurePath(), "", []
    try:
        check_one_program(entries, finder.name)
        files = with_zips_opened(files, finder.name)
        if not files:
            raise Unusable("it has no files")
        if all(file.parts[-1].lower().endswith(".html") for file in files):
            raise Unusable("it is only text or a link, not a program")
        archives.write_all(files, folder)
        paths = [file.parts for file in files]
        is_lone = entries[0].is_file and len(files) == 1
        whole = PurePath(*files[0].parts) if is_lone else PurePath()
        target = finder.find(files) or whole
    except Unusable as fault:
        problem = str(fault)[:LONGEST_PROBLEM]
    checksum = checksum_of(files, target)
    return Submission(work.student, folder, target, problem, checksum, paths)


def checksum_of(files: list[File], script: PurePath) -> str:
    """A checksum of what the files hold, and of which one is run.

    Names are left out, so the same code may be handed in under another name. A
    file that is damaged, or too large to read, counts by its size.
    """
    is_huge = sum(it.size for it in files) > FOR_A_STUDENT.megabytes * 2**20
    contents = set()
    for file in files:
        data = str(file.size).encode()
        if not is_huge:
            with suppress(Unusable):
                data = file.read()
        is_run = file.parts == script.parts
        contents.add((hashlib.sha256(data).hexdigest(), is_run))
    return hashlib.sha256(ascii(sorted(contents)).encode()).hexdigest()


def files_of(entry: Entry) -> Iterable[File]:
    return (it.at(entry.name) if entry.is_file else it for it in entry.files)


def check_one_program(entries: list[Entry], script: str) -> None:
    """`ann.py` and the folder `ann` may be two versions, or two people's work.

    The separate files that a student uploaded to a course system do belong
    together, unless they are zips that each hold a program.
    """
    rivals = entries
    if all(entry.student.system for entry in entries):
        rivals = [entry for entry in entries if is_zip(entry.name)]
    if len(rivals) > 1:
        programs = [it.name for it in rivals if has_python_file(it, script)]
        if len(programs) > 1:
            raise Unusable(
                f"{' and '.join(programs)} each hold a program: keep only one"
            )


def has_python_file(entry: Entry, script: str) -> bool:
    files = visible(with_zips_opened(entry.files, script))
    return any(map(is_python_file, files))


def with_zips_opened(every: Iterable[File], script: str) -> list[File]:
    """Open the zips among a student's files, until the script turns up."""
    files = archives.within(FOR_A_STUDENT, every)
    for _ in range(DEEPEST_ZIP):
        shown = visible(files)
        zips = [it for it in shown if is_zip(it.parts[-1])]
        names = {it.parts[-1].lower() for it in shown}
        if not zips or script.lower() in names:
            break
        to_open = set(zips)
        rest = [it for it in files if it not in to_open]
        inner = chain.from_iterable(map(archives.opened, zips))
        files = archives.within(FOR_A_STUDENT, chain(rest, inner))
        files = files if rest else archives.without_wrapper(files)
    return [archives.composed(file) for file in files]
