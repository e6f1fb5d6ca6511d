"""Turn the output of one run into one mark."""

from __future__ import annotations

from typing import NamedTuple

from common import tile_game

from ..assignment.boards import Board
from ..assignment.rules import RuleError, Ruling
from .answers import Answer, answer_of, misplaced_answer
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
    student: str
    board: str
    verdict: str
    moves: int | None
    shortest: int | None
    seconds: float
    cause: str
    ruling: Ruling | None = None  # Only if the course's rules gave the points.


MARK_COLUMNS = Mark._fields[:-1]  # Those of marks.csv.


class Finding(NamedTuple):
    """The part of a mark that depends on the run's output."""

    verdict: str
    cause: str
    moves: int | None = None  # The length of a right path.
    ruling: Ruling | None = None


def mark(student: str, board: Board, run: Run) -> Mark:
    verdict, cause, moves, ruling = verdict_on(board, run)
    best = board.answer()
    shortest = best.least_moves(moves) if best else None
    seconds, cause = run.facts.seconds, cause[:LONGEST_CAUSE]
    return Mark(
        student, board.name, verdict, moves, shortest, seconds, cause, ruling
    )


def verdict_on(board: Board, run: Run) -> Finding:
    facts = run.facts
    if facts.hindrance:
        return Finding(FOR_REVIEW, facts.hindrance)
    if facts.flooded:
        megabytes = tile_game.MAX_ANSWER_BYTES // 2**20
        return Finding(
            FOR_REVIEW, f"the program wrote more than {megabytes} MB"
        )

    answer = answer_of(board, run)
    found, is_blank = answer.verdict, not answer.text.strip()
    if facts.timed_out:
        if answer.is_right and not is_blank:
            return Finding("timeout", RIGHT_BUT_NOT_ENDED)
        return Finding("timeout", "the program was ended at the time limit")

    # On a board that starts solved, a crash is no answer. If the program printed
    # the board first, that may be its answer or only an echo of its input.
    crashed_on_solved = facts.error and found.moves == 0
    if crashed_on_solved and not is_blank:
        cause = f"it printed the solved board, and then failed ({facts.error})"
        return Finding(FOR_REVIEW, cause)
    if board.is_solved and facts.error and may_have_finished(facts):
        cause = f"it may have answered before it failed ({facts.error})"
        return Finding(FOR_REVIEW, cause)
    if answer.is_right and not crashed_on_solved:
        return verdict_on_right(board, answer, facts.error)
    if answer.is_failure_of_rules and not (facts.error and is_blank):
        return Finding(FOR_REVIEW, found.detail)
    if cause := misplaced_answer(board, run):
        return Finding(FOR_REVIEW, cause)
    if facts.error:
        return Finding("crash", facts.error)
    return Finding(found.result.lower(), found.detail)


def verdict_on_right(board: Board, answer: Answer, error: str) -> Finding:
    """`error` says how the program failed after its answer, if it did."""
    found, best, ruling = answer.verdict, board.answer(), None
    if board.puzzle and found.path:
        try:
            ruling = board.rules.ruling(board.puzzle, found.path, answer.text)
        except RuleError as fault:
            return Finding(FOR_REVIEW, str(fault))

    notes = []
    if ruling:
        notes.append(f"the rules gave {ruling.points:g}: {ruling.sentence}")
    if best and found.shortest is None:
        notes.append("the shortest length is not known")
    if error:
        notes.append(error)
    # Compare with our own solution. The lower bound may be too low to reach.
    is_longer = best and (found.moves or 0) > len(best.steps)
    verdict = "longer" if is_longer else "shortest"
    return Finding(verdict, "; ".join(notes), found.moves, ruling)


def may_have_finished(facts: Facts) -> bool:
    """Did a program write its answer's file, or wait for a key, before it failed?"""
    return facts.has_answer or "EOFError" in facts.error


def needs_review(verdict: str, cause: str) -> bool:
    return verdict == FOR_REVIEW or cause == RIGHT_BUT_NOT_ENDED
