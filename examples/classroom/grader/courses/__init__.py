"""Course systems: how they name students' files, and how they take grades.

To add a system, write a module like canvas.py, and call it from the two
functions here.
"""

from __future__ import annotations

from pathlib import Path

from common.program import InputError

from ..sheets import read_sheet
from ..submissions.students import Student
from . import canvas, moodle
from .upload import ClassList


def read_name(name: str, is_file: bool) -> tuple[Student, str] | None:
    """Read a name that a course system gave to an entry of its download.

    Return the student and the file's own name, or None for any other name.
    Canvas names only files, so the folder `hw_3_1001_ann` is not from Canvas.
    """
    return moodle.read_name(name) or (
        canvas.read_name(name) if is_file else None
    )


def read_class_list(path: Path, column: str | None) -> ClassList:
    """Read the file given with --sheet."""
    sheet = [row for row in read_sheet(path) if any(row)]
    try:
        if sheet and moodle.is_worksheet(sheet):
            return moodle.Worksheet(sheet, column)
        if sheet and canvas.is_export(sheet):
            return canvas.Export(sheet, column)
    except InputError as fault:
        raise InputError(f"{path}: {fault}") from None
    raise InputError(
        f"{path} is neither Canvas's gradebook export nor Moodle's grading"
        " worksheet: download it again from the course system"
    )
