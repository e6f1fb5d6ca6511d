"""What a course system is to the grader."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..sheets import Row


class Student(NamedTuple):
    name: str
    system: str = ""  # The one that named the files, if any did.
    id: str = ""  # In that system.

    @property
    def key(self) -> str:
        """What the marks go by. Two students may have one name."""
        return f"{self.name}_{self.id}" if self.id else self.name


class Result(NamedTuple):
    """What one student has earned."""

    student: Student
    score: float  # From 0 to 100.
    review: int  # The runs that await a person.
    feedback: str
    boards: list[tuple[str, float, str]]  # Each name, with its credit and why.

    def points(self, most: float) -> str:
        earned = sum(credit for _, credit, _ in self.boards) / len(self.boards)
        return f"{min(most, round(most * earned, 2)):.10g}"


class Upload(NamedTuple):
    data: bytes
    left_out: list[str]  # Who, and why.


class System:
    """To add one, write a subclass, and list it in `SYSTEMS`."""

    name = ""

    def read_name(self, name: str) -> tuple[Student, list[str]] | None:
        """Whose is this entry of a download, and what did they call it?"""
        return None

    def is_sheet(self, sheet: list[Row]) -> bool:
        """Is this the system's own list of the class?"""
        return False

    def upload(
        self, results: list[Result], sheet: list[Row], column: str | None
    ) -> Upload:
        """The file that gives the system the grades."""
        raise NotImplementedError


def why_left_out(claims: list[Result]) -> str:
    """A row gets a grade only from exactly one result, and a final one."""
    if len(claims) != 1:
        return "several submissions" if claims else "no submission"
    return "awaits review" if claims[0].review else ""


def strangers(results: list[Result], placed: Iterable[Result]) -> list[str]:
    known = {result.student for result in placed}
    return [
        f"{result.student.key} (no row of the sheet has this id)"
        for result in results
        if result.student not in known
    ]
