"""Turn the output of one run into one mark."""

from __future__ import annotations

from typing import NamedTuple

from .answers import answer_of, misplaced_answer
from .assignment import Board
from .evidence import Facts, Run

# The class table shows each verdict by its first letter.
VERDICTS = ("shortest", "longer", "wrong", "unreadable", "timeout", "crash")
RIGHT = VERDICTS[:2]
FOR_REVIEW = "unreadable"

LONGEST_CAUSE = 200
RIGHT_BUT_NOT_ENDED = (
    "the program gave a right answer, but had not ended at the time limit"
)


class Mark(NamedTuple):
    """A row of marks.csv."""

    student: str
    board: str
    verdict: str
    moves: int | None
    shortest: int | None
    seconds: float
    cause: str


def mark(student: str, board: Board, run: Run) -> Mark:
    verdict, cause, moves = verdict_on(board, run)
    # The least length is known once any solution meets the solver's lower bound.
    best = board.answer()
    is_known = best and best.lower_bound in (len(best.steps), moves)
    shortest = best.lower_bound if best and is_known else None
    seconds, cause = run.facts.seconds, cause[:LONGEST_CAUSE]
    return Mark(student, board.name, verdict, moves, shortest, seconds, cause)


def verdict_on(board: Board, run: Run) -> tuple[str, str, int | None]:
    """The verdict, its cause, and the number of moves in a right answer."""
    facts = run.facts
    if facts.hindrance:
        return FOR_REVIEW, facts.hindrance, None
    if facts.flooded:
        return FOR_REVIEW, "the program wrote more than 8 MB", None

    answer = answer_of(board, run)
    found, is_blank = answer.verdict, not answer.text.strip()
    if facts.timed_out:
        if answer.is_right and not is_blank:
            return "timeout", RIGHT_BUT_NOT_ENDED, None
        return "timeout", "the program was ended at the time limit", None

    # On a board that starts solved, a crash is no answer. If the program printed
    # the board first, that may be its answer or only an echo of its input.
    crashed_on_solved = facts.error and found.moves == 0
    if crashed_on_solved and not is_blank:
        cause = f"it printed the solved board, and then failed ({facts.error})"
        return FOR_REVIEW, cause, None
    if board.is_solved and facts.error and may_have_finished(facts):
        cause = f"it may have answered before it failed ({facts.error})"
        return FOR_REVIEW, cause, None
    if not answer.is_right or crashed_on_solved:
        if cause := misplaced_answer(board, run):
            return FOR_REVIEW, cause, None
        if facts.error:
            return "crash", facts.error, None
        return found.result.lower(), found.detail, None

    # Compare with our own solution. The lower bound may be too low to reach.
    best = board.answer()
    is_longer = best and (found.moves or 0) > len(best.steps)
    in_doubt = best and found.shortest is None
    notes = "the shortest length is not known" if in_doubt else "", facts.error
    cause = "; ".join(filter(None, notes))
    return "longer" if is_longer else "shortest", cause, found.moves


def may_have_finished(facts: Facts) -> bool:
    """Did a program write its answer's file, or wait for a key, before it failed?"""
    return facts.has_answer or "EOFError" in facts.error


def needs_review(verdict: str, cause: str) -> bool:
    return verdict == FOR_REVIEW or cause == RIGHT_BUT_NOT_ENDED
