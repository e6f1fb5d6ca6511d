"""Decide whose work is graded this time, and what to tell the teacher about it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from common.program import InputError

from ..courses import moodle
from .archives import stem
from .entries import HandIn, authors_in, one_students_work, work_of_class
from .roster import Roster
from .students import Student


class Selection(NamedTuple):
    """What the teacher asked to have graded."""

    source: Path  # SUBMISSIONS.
    only: Student | None  # Whose work that is, or None if it is a class's.
    is_named: bool  # Was that student named with --student?
    dropped: list[Student]


def author_of(source: Path) -> Student:
    """On Gradescope nobody is named, so the student gets the name of the work."""
    place = source.resolve()
    return Student(place.name if place.is_dir() else stem(place.name))


def choose_work(
    selection: Selection, ours: set[Path], script: str, roster: Roster
) -> tuple[list[HandIn], list[str]]:
    """Return the work to grade, and some notices. `ours` are the teacher's files."""
    source, only, is_named, dropped = selection
    notices = []
    if only:
        if is_named:
            is_new = only.key not in roster.ledger.students
            status = (
                "is new to the marks" if is_new else "is in the marks already"
            )
            notices.append(f"Grading {only.key}, who {status}.")
            check_own_work(source, ours, only, roster, dropped)
        class_work = [one_students_work(source, only, ours)]
    else:
        class_work = work_of_class(source, ours, script, roster.class_list)
        notices += absence_notices(class_work, roster, dropped)
        class_work = not_skipped(class_work, roster, dropped, notices)
    roster.check_case([work.student for work in class_work], dropped)
    return class_work, notices + merging_notices(class_work)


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
    class_work: list[HandIn],
    roster: Roster,
    dropped: list[Student],
    notices: list[str],
) -> list[HandIn]:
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
    class_work: list[HandIn], roster: Roster, dropped: list[Student]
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


def merging_notices(class_work: list[HandIn]) -> list[str]:
    """Only a course system's id proves that two entries are one student's."""
    return [
        f"{' and '.join(entry.name for entry in work.entries)} were taken to be"
        f" the work of one student, {work.student.key}."
        for work in class_work
        if len(work.entries) > 1
        and not all(entry.student.system for entry in work.entries)
    ]
