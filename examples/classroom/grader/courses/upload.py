"""What the uploads to Canvas and to Moodle have in common."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from ..scores import Result
from ..students import Student


class Upload(NamedTuple):
    data: bytes  # The contents of upload.csv.
    contents: str  # In words, such as "3 grades".
    left_out: list[str]  # Who gets no grade from it, and why.
    advice: str = ""


class ClassList(Protocol):
    """A course system's own sheet, which has a row for each student."""

    def own_id(self, student: Student) -> str:
        """The id of this student's own row. A Moodle group has none."""

    def upload(self, results: list[Result]) -> Upload:
        """Fill in the grades."""


def choose(claims: list[Result]) -> Result | str:
    """Of the results that match a row, the one to upload, or why there is none.

    A result from --student comes before one from the class's download.
    """
    claims = [result for result in claims if result.is_named] or claims
    if len(claims) != 1:
        return "several submissions" if claims else "no submission"
    if claims[0].awaits_run:
        return "awaits a run"
    return "awaits review" if claims[0].review else claims[0]


def count_grades(number: int) -> str:
    return "1 grade" if number == 1 else f"{number} grades"


def unmatched(results: list[Result], matched: Iterable[Result]) -> list[str]:
    known = {result.student for result in matched}
    return [
        f"{result.student.key} (no row of the sheet matches: --drop this name,"
        " and grade the work with --student and the student's id)"
        for result in results
        if result.student not in known
    ]
