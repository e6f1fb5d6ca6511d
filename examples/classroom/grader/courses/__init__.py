"""Course systems: their names for files, and their forms for grades."""

from __future__ import annotations

from pathlib import Path

from common.program import InputError

from ..sheets import read_sheet
from .canvas import Canvas
from .gradescope import Gradescope
from .moodle import Moodle
from .students import Result, Student, Upload

__all__ = ["GRADESCOPE", "Result", "Student", "fill_sheet", "read_name"]

GRADESCOPE = Gradescope()
SYSTEMS = Moodle(), Canvas(), GRADESCOPE  # The strictest names come first.


def read_name(name: str) -> tuple[Student, list[str]] | None:
    return next(filter(None, (it.read_name(name) for it in SYSTEMS)), None)


def fill_sheet(path: Path, column: str | None, results: list[Result]) -> Upload:
    sheet = [row for row in read_sheet(path) if any(row)]
    for system in SYSTEMS:
        if sheet and system.is_sheet(sheet):
            try:
                return system.upload(results, sheet, column)
            except InputError as fault:
                raise InputError(f"{path}: {fault}") from None
    cause = (
        "is neither Canvas's gradebook export nor Moodle's grading worksheet"
    )
    raise InputError(f"{path} {cause}")
