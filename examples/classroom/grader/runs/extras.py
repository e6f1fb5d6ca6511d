"""The teacher's files that --with puts beside each student's script.

If the student has a file of the same name, theirs is used: it is probably starter
code that they have filled in. But a file that the command names is a part of
the question, as a goal is. Then the teacher's is used.
"""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePath

from ..assignment.convention import Convention
from ..assignment.templates import with_line_breaks
from ..submissions.unpacking import Submission, home_of


def give_extras(convention: Convention, target: Path) -> None:
    """`target` is the student's script or folder, within a scratch folder."""
    home = home_of(target)
    for original, copy in places(convention, home):
        if not is_students(convention, copy, target):
            remove(copy)
            (shutil.copytree if original.is_dir() else shutil.copy)(
                original, copy
            )


def own_copy_notices(
    convention: Convention, submissions: list[Submission]
) -> list[str]:
    """Name the students whose own, different file is used."""
    students: dict[str, list[str]] = {}
    for submission in submissions:
        target = submission.folder / submission.target
        home = home_of(target)
        for original, copy in places(convention, home):
            if is_students(convention, copy, target) and differ(original, copy):
                name = copy.relative_to(home).as_posix()
                students.setdefault(name, []).append(submission.student.key)
    return [
        f"These students have their own, different {name}, which is used in"
        f" place of yours: {', '.join(keys)}"
        for name, keys in sorted(students.items())
    ]


def places(convention: Convention, home: Path) -> Iterator[tuple[Path, Path]]:
    """Each of the teacher's files or folders, and where its copy belongs."""
    for extra in map(Path, convention.extras):
        yield from merged(extra, home / extra.name)


def merged(original: Path, copy: Path) -> Iterator[tuple[Path, Path]]:
    """If the student has a folder of this name too, go file by file."""
    if original.is_dir() and copy.is_dir():
        for child in sorted(original.iterdir()):
            yield from merged(child, copy / child.name)
    else:
        yield original, copy


def is_students(convention: Convention, copy: Path, target: Path) -> bool:
    """Does the student have a file at this place that must be kept?"""
    if not copy.exists():
        return False
    name = copy.relative_to(home_of(target))
    paths = [name, *name.parents][:-1]  # The last parent is "."
    is_named = any(is_named_in(convention, path) for path in paths)
    # A build may have deleted the script.
    is_script = target.exists() and copy.samefile(target)
    return is_script or not is_named


def is_named_in(convention: Convention, path: PurePath) -> bool:
    """Is this path in a command, the call or the input, as a word of its own?"""
    texts = (
        convention.build,
        convention.command,
        convention.call,
        with_line_breaks(convention.input),
    )
    name = r"[/\\]".join(map(re.escape, path.parts))
    word = rf"(?<![\w.{{-]){name}(?![/\\]?[\w.(-])"
    return any(re.search(word, text) for text in texts)


def differ(original: Path, copy: Path) -> bool:
    """Windows's line ends do not make a file different."""
    if original.is_dir() or copy.is_dir():
        return True
    return original.read_bytes().splitlines() != copy.read_bytes().splitlines()


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
