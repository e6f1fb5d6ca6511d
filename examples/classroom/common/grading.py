"""Turn the marks into a grade for each student."""

from __future__ import annotations

from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from .finding import Submissions, is_python
from .marking import RIGHT, Mark
from .running import CANNOT_START


class Grade(NamedTuple):
    """A row of grades.csv."""

    student: str
    score: float
    review: int  # The runs that a person must look at.
    feedback: str


def grade_all(
    marks: list[Mark], submissions: Submissions, boards: int, credit: float
) -> list[Grade]:
    """A grade for every entry. `credit` is what a longer answer earns."""
    by_student = groupby(marks, key=lambda it: it.student)
    each = {student: list(own) for student, own in by_student}
    grades = []
    for student, path in submissions.items():
        own = each.get(student)
        if not own and is_python(path):
            grades.append(not_run(student, boards, "it came after the runs"))
        elif not own:
            why = f"{path.name} is neither a .py file nor a folder"
            grades.append(not_run(student, boards, why))
        elif all(lacks_script(path, it) for it in own):
            why = "its folder has no tile_game.py"
            grades.append(not_run(student, boards, why))
        else:
            grades.append(grade(own, credit))
    return grades


def lacks_script(path: Path, mark: Mark) -> bool:
    """Did Python itself refuse to open the script of a folder?"""
    absent = path.is_dir() and not (path / "tile_game.py").is_file()
    return absent and mark.verdict == "crash" and "can't open" in mark.cause


def not_run(student: str, boards: int, why: str) -> Grade:
    return Grade(student, 0, boards, f"It could not be run: {why}.")


def grade(marks: list[Mark], credit: float) -> Grade:
    """Add up one student's marks."""
    student, boards = marks[0].student, len(marks)
    if all(it.cause.startswith(CANNOT_START) for it in marks):
        return not_run(student, boards, "it is not a program that can start")
    count = Counter(it.verdict for it in marks)
    earned = count["shortest"] + credit * count["longer"]
    score = round(100 * earned / boards, 2)

    feedback = f"Shortest on {count['shortest']} of {boards}"
    if count["longer"]:
        feedback += f", longer on {count['longer']}"
    # A longer answer is worth a word only where nothing is worse.
    faults = [it for it in marks if it.verdict not in RIGHT]
    faults += [it for it in marks if it.verdict == "longer"]
    for first in faults[:1]:
        cause = first.cause
        if first.verdict == "longer":
            cause = f"{first.moves} moves, where fewer will do"
        feedback += (
            f". First fault, on {first.board}: {first.verdict} ({cause})"
        )
    return Grade(student, score, count["unreadable"], f"{feedback}.")
