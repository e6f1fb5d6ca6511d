"""Decide whose work is graded this time, and what to tell the teacher about it."""

from __future__ import annotations

from pathlib import Path

from common.program import InputError

from ..courses import moodle
from .entries import Work, authors_in
from .roster import Roster
from .students import Student


def check_own_work(
    source: Path,
    ours: set[Path],
    student: Student,
    roster: Roster,
    dropped: list[Student],
) -> None:
    """--student must not mark a student on a classmate's code."""
    authors = authors_in(source, ours)
    advice = (
        f"with --student, give only {student.key}'s own file, folder or zip"
    )
    if others := roster.others_among(authors, student, dropped):
        raise InputError(
            f"{source} holds the work of {others[0]}, who is another student in"
            f" the marks: {advice}"
        )
    # Moodle's names cannot arise by chance, so they need not be in the marks.
    if sum(author.system == moodle.SYSTEM for author in authors) > 1:
        raise InputError(
            f"{source} holds the work of several students: {advice}"
        )


def not_skipped(
    class_work: list[Work],
    roster: Roster,
    dropped: list[Student],
    notices: list[str],
) -> list[Work]:
    """Leave out the students who were graded with --student, or are being dropped.

    A student who is both is graded from the class's work again. That is how
    --drop undoes --student.
    """
    leaving = {student.key for student in dropped}
    kept, skipped = [], []
    for work in class_work:
        named = roster.named_as(work.student)
        if named and named not in leaving:
            skipped.append(work.student.key)
        elif not named and work.student.key in leaving:
            notices.append(
                f"{work.student.key} is still in SUBMISSIONS, and will be graded"
                " next time unless you remove that entry."
            )
        else:
            kept.append(work)
    if skipped:
        notices.append(
            f"Skipped, to keep the marks that --student gave: {', '.join(skipped)}."
            " To grade one of them from SUBMISSIONS after all, repeat this command"
            " with --drop NAME."
        )
    return kept


def absence_notices(
    class_work: list[Work], roster: Roster, dropped: list[Student]
) -> list[str]:
    """Students whose marks come from elsewhere may be from another assignment."""
    present = {work.student.key for work in class_work}
    present |= {roster.named_as(work.student) or "" for work in class_work}
    present |= {student.key for student in dropped}
    absent = sorted(roster.ledger.records.keys() - present)
    if not absent:
        return []
    return [
        "In the marks, but not in SUBMISSIONS, so their marks stay as they are:"
        f" {', '.join(absent)}. To remove one, use --drop NAME."
    ]


def merging_notices(class_work: list[Work]) -> list[str]:
    """Only a course system's id proves that two entries are one student's."""
    return [
        f"{' and '.join(entry.name for entry in work.entries)} were taken to be"
        f" the work of one student, {work.student.key}."
        for work in class_work
        if len(work.entries) > 1
        and not all(entry.student.system for entry in work.entries)
    ]
