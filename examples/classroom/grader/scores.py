"""Turn the marks and a person's credits into a result for each student."""

from __future__ import annotations

from collections import Counter

from .courses import Result
from .ledger import Key, Ledger
from .marks import FOR_REVIEW, RIGHT

REVIEWED = "reviewed"
MISSING = "not run"


def outcome(ledger: Ledger, key: Key) -> tuple[str, str]:
    """The verdict on a run, and its cause in a student's terms."""
    student, _ = key
    if student in ledger.problems:  # Any marks are for an earlier entry.
        return MISSING, ledger.problems[student]
    if key not in ledger.records:
        return MISSING, "it was not run on this board"
    mark = ledger.records[key].mark
    if mark.verdict == "longer":
        return mark.verdict, f"{mark.moves} moves, where fewer will do"
    return mark.verdict, mark.cause


def needs_review(verdict: str) -> bool:
    return verdict in (FOR_REVIEW, MISSING)


def result_of(
    ledger: Ledger, student: str, boards: list[str], credits: dict[Key, float]
) -> Result:
    earnings = {"shortest": 1.0, "longer": ledger.longer}
    count: Counter[str] = Counter()
    each = []
    faults: list[tuple[bool, int, str]] = []
    for board in boards:
        verdict, cause = outcome(ledger, (student, board))
        credit = earnings.get(verdict, 0.0)
        if (student, board) in credits:
            verdict, cause, credit = REVIEWED, "", credits[student, board]
        why = f"{verdict} ({cause})" if cause else verdict
        count[verdict] += 1
        each.append((board, credit, why))
        if verdict not in ("shortest", REVIEWED):
            faults.append((verdict in RIGHT, len(faults), f"{board}: {why}"))

    feedback = f"Shortest on {count['shortest']} of {len(boards)}"
    for verdict in "longer", REVIEWED:
        feedback += f", {verdict} on {count[verdict]}" if count[verdict] else ""
    if faults:  # A longer answer is worth a word only where nothing is worse.
        feedback += f". First fault, on {min(faults)[-1]}"
    if count[MISSING] == len(boards) and student in ledger.problems:
        feedback = f"It could not be run: {ledger.problems[student]}"
    score = round(100 * sum(credit for _, credit, _ in each) / len(boards), 2)
    review = count[FOR_REVIEW] + count[MISSING]
    return Result(ledger.students[student], score, review, f"{feedback}.", each)
