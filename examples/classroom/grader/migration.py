"""Read a folder of marks from release 1.1 or 1.2, which had sheets but no ledger."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from .ledger import Ledger, Record
from .marks import FOR_REVIEW, Facts, Mark
from .sandbox.process import status_in_words
from .sheets import as_text, read_sheet
from .students import Student

# How a program failed. This is in the cause of a crash, and also of a right
# answer from a program that failed after printing it.
ERROR = r"(?:^|; )((exit status|ended by SIG).*)"
NOT_RUN = r"It could not be run: (.*)\."


def old_ledger(folder: Path) -> Ledger:
    """The marks stay as they are. Each run's facts are recovered from its cause."""
    ledger = Ledger()
    # A sheet has '007 for the name 007. The folders in output/ have the real names.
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
        scores = {}
        for name, score, _, feedback in read_sheet(folder / "grades.csv")[1:]:
            if name in names:
                scores[names[name]] = float(score)
            elif why := re.fullmatch(NOT_RUN, feedback):
                name = name.removeprefix("'")
                ledger.students[name] = Student(name)
                ledger.problems[name] = why[1]
        ledger.longer = credit_for_longer(ledger, scores)
    return ledger


def credit_for_longer(ledger: Ledger, scores: dict[str, float]) -> float:
    """Release 1.2 did not save --longer, so find a value that gives its scores."""
    counts: dict[str, Counter[str]] = {student: Counter() for student in scores}
    for (student, _), record in ledger.records.items():
        counts.get(student, Counter())[record.mark.verdict] += 1
    cases = {
        (it["shortest"], it["longer"], sum(it.values()), scores[student])
        for student, it in counts.items()
        if it["longer"]
    }

    def fits(credit: float) -> bool:
        return all(
            round(100 * (shortest + credit * longer) / boards, 2) == score
            for shortest, longer, boards, score in cases
        )

    if fits(ledger.longer):
        return ledger.longer
    # A score is rounded to 0.01, so each one confines the credit to a range.
    ranges = [
        [
            ((score + slack) * boards / 100 - shortest) / longer
            for slack in (-0.005, 0.005)
        ]
        for shortest, longer, boards, score in cases
    ]
    middle = (
        max(low for low, _ in ranges) + min(high for _, high in ranges)
    ) / 2
    # Prefer the fewest digits, since that is probably what the teacher typed.
    return next(
        filter(fits, (round(middle, digits) for digits in range(10))), middle
    )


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
