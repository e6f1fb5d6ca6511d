"""Read a folder of marks from release 1.1 or 1.2, which had only the sheets."""

from __future__ import annotations

import re
from pathlib import Path

from .courses import Student
from .ledger import Ledger, Record
from .marks import FOR_REVIEW, Facts, Mark
from .sandbox.process import status_in_words
from .sheets import as_text, read_sheet

# In the cause of a crash, or of a right answer from a program that then failed.
ERROR = r"(?:^|; )((exit status|ended by SIG).*)"
NOT_RUN = r"It could not be run: (.*)\."


def old_ledger(folder: Path) -> Ledger:
    """The marks stay as they are. Their facts are in the words of the causes."""
    ledger = Ledger()
    # The sheets have names as a spreadsheet may see them, and these as they are.
    outputs = list(folder.glob("output/*/*.out"))
    names = {
        as_text(name): name
        for it in outputs
        for name in (it.parent.name, it.stem)
    }
    sums = folder / ".boards"
    checksums = sums.read_text().split() if sums.exists() else []
    for row in read_sheet(folder / "marks.csv")[1:]:
        student, board, verdict, moves, shortest, seconds, cause = row
        student, board = names.get(student, student), names.get(board, board)
        facts = old_facts(verdict, cause, float(seconds))
        lengths = (int(it) if it else None for it in (moves, shortest))
        verdict = FOR_REVIEW if facts.hindrance else verdict
        mark = Mark._make(
            (student, board, verdict, *lengths, facts.seconds, cause)
        )
        ledger.records[student, board] = Record(mark, facts, "")
        ledger.students[student] = Student(student)
        ledger.boards[board] = checksums
    if (folder / "grades.csv").exists():
        for name, *_, feedback in read_sheet(folder / "grades.csv")[1:]:
            if name not in names and (why := re.fullmatch(NOT_RUN, feedback)):
                name = name.removeprefix("'")
                ledger.students[name] = Student(name)
                ledger.problems[name] = why[1]
    return ledger


def old_facts(verdict: str, cause: str, seconds: float) -> Facts:
    failed = verdict not in ("wrong", "unreadable") and re.search(ERROR, cause)
    error = re.sub(
        r"^exit status (-\d+)",
        lambda it: status_in_words(int(it[1])),
        failed[1] if failed else "",
    )
    unstarted = re.match(
        r"exit status \d: (cannot start|.*can't open file)", error
    )
    return Facts(
        seconds=seconds,
        error=error,
        timed_out=verdict == "timeout",
        flooded=cause.startswith("it was ended for printing"),
        hindrance=error if unstarted else "",
    )
