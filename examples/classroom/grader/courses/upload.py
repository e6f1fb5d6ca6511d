"""What the uploads to Canvas and to Moodle have in common."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from ..reports.scores import Result
from ..sheets import read_number
from ..submissions.students import Student

NO_GRADE = "", "-"


class Decisions(NamedTuple):
    """What an upload does to the rows of a course's sheet."""

    # The results to upload, by the ids of their rows.
    chosen: dict[str, Result]
    points: dict[str, str]  # Their grades, by the same ids.
    changed: list[str]  # Whose grade in the course system it changes, and how.
    left_out: list[str]  # Who gets no grade from it, and why.


class Upload(NamedTuple):
    data: bytes  # The contents of upload.csv.
    decisions: Decisions
    contents: str  # In words, such as "3 grades".
    advice: str = ""


class Replaceable(NamedTuple):
    """Which of the grades in a course's sheet an upload may replace."""

    uploaded: dict[str, list[float]]  # The grades that we gave each row before.
    student: Student | None  # Any grade of the student whom --student names.


class ClassList(Protocol):
    """A course system's own sheet, which has a row for each student."""

    column: str  # The title of the assignment's column, if the sheet names it.

    def own_id(self, student: Student) -> str:
        """The id of this student's own row. A Moodle group has none."""

    def upload(self, results: list[Result], replaceable: Replaceable) -> Upload:
        """Fill in the grades."""


class Grade(NamedTuple):
    """The grade that one row has in the course's sheet."""

    id: str  # The row's.
    who: str  # How to name the row on the screen.
    cell: str
    most: float
    excuse: str = ""  # Why the course wants no grade here, such as "excused".


def decide(
    grades: Iterable[Grade],
    claims: dict[str, list[Result]],
    results: list[Result],
    replaceable: Replaceable,
) -> Decisions:
    """Decide about each row. `claims` has the results that match each row's id."""
    decisions = Decisions({}, {}, [], [])
    for grade in grades:
        result = grade.excuse or choose(claims[grade.id], grade, replaceable)
        if isinstance(result, str):
            decisions.left_out.append(f"{grade.who} ({result})")
            continue
        decisions.chosen[grade.id] = result
        decisions.points[grade.id] = points = result.points(grade.most)
        if not is_ours(grade.cell, [float(points)]):
            decisions.changed.append(
                f"{grade.who} (from {grade.cell.strip()} to {points})"
            )
    matched = (result for own in claims.values() for result in own)
    decisions.left_out.extend(unmatched(results, matched))
    return decisions


def choose(
    claims: list[Result], grade: Grade, replaceable: Replaceable
) -> Result | str:
    """Of the results that match a row, the one to upload, or why there is none.

    A result from --student comes before one from the class's download.
    """
    claims = [result for result in claims if result.is_named] or claims
    if len(claims) != 1:
        return "several submissions" if claims else "no submission"
    result = claims[0]
    if result.awaits_run:
        return "awaits a run"
    if result.review:
        return "awaits review"
    points = result.points(grade.most)
    ours = [*replaceable.uploaded.get(grade.id, []), float(points)]
    if result.student == replaceable.student or is_ours(grade.cell, ours):
        return result
    return (
        f"the sheet has {grade.cell.strip()}, which this folder did not give: if"
        f" you want {points}, clear that cell and use --rejudge"
    )


def is_ours(cell: str, ours: list[float]) -> bool:
    """Is a grade blank, or one of ours? A sheet shows only two decimals."""
    number = read_number(cell)
    if number is None:
        return cell.strip() in NO_GRADE
    return any(abs(number - points) < 0.006 for points in ours)


def unmatched(results: list[Result], matched: Iterable[Result]) -> list[str]:
    known = {result.student for result in matched}
    return [
        f"{result.student.key} (no row of the sheet matches: --drop this name,"
        " and grade the work with --student and the student's id)"
        for result in results
        if result.student not in known
    ]
