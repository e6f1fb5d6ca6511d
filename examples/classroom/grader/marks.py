"""Give each run its mark."""

from __future__ import annotations

from typing import NamedTuple

from common import tile_game

from .assignment import Board

# The mark sheet shows each by its first letter.
VERDICTS = ("shortest", "longer", "wrong", "unreadable", "timeout", "crash")
RIGHT = VERDICTS[:2]
FOR_REVIEW = "unreadable"

LONGEST_CAUSE = 200


class Facts(NamedTuple):
    """All that marking needs to know of a run, besides what it printed."""

    seconds: float = 0
    error: str = ""  # How it ended, if that was with an error.
    timed_out: bool = False
    flooded: bool = False
    hindrance: str = ""  # What it was refused, or why it could not start.


class Run(NamedTuple):
    out: bytes
    err: bytes
    facts: Facts


class Mark(NamedTuple):
    """A row of marks.csv."""

    student: str
    board: str
    verdict: str
    moves: int | None
    shortest: int | None
    seconds: float
    cause: str


def judged(board: Board, output: bytes) -> tile_game.Verdict:
    try:
        return tile_game.judge(board.game, output, board.answer)
    except tile_game.PuzzleError as fault:
        return tile_game.Verdict("UNREADABLE", str(fault))


def mark(student: str, board: Board, run: Run) -> Mark:
    best, facts = board.answer(), run.facts
    is_known = best and len(best.steps) == best.lower_bound
    least = best.lower_bound if best and is_known else None

    def marked(verdict: str, cause: str, moves: int | None = None) -> Mark:
        cause = cause[:LONGEST_CAUSE]
        # An answer that meets the bound shows the least length too.
        known = moves if best and moves == best.lower_bound else least
        return Mark(
            student, board.name, verdict, moves, known, facts.seconds, cause
        )

    if facts.hindrance:
        return marked(FOR_REVIEW, facts.hindrance)
    if facts.flooded:
        return marked(FOR_REVIEW, "it was ended for printing over 8 MB")
    if facts.timed_out:
        return marked("timeout", "it was ended at the time limit")
    found = judged(board, run.out)
    if found.result != "OK":
        if run.err.strip() and judged(board, run.err).result == "OK":
            return marked(FOR_REVIEW, "the right answer is on stderr only")
        verdict = "crash" if facts.error else found.result.lower()
        return marked(verdict, facts.error or found.detail)

    longer = best and (found.moves or 0) > len(best.steps)
    in_doubt = best and found.shortest is None
    notes = "the shortest is not known" if in_doubt else "", facts.error
    cause = "; ".join(filter(None, notes))
    return marked("longer" if longer else "shortest", cause, found.moves)
