"""Give each run its mark."""

from __future__ import annotations

from typing import NamedTuple

from . import tile_game
from .finding import Board
from .running import Run

# The mark sheet shows each by its first letter.
VERDICTS = ("shortest", "longer", "wrong", "unreadable", "timeout", "crash")
RIGHT = VERDICTS[:2]

LONGEST_CAUSE = 200

FLOODED = "it was ended for printing over 8 MB"


class Mark(NamedTuple):
    """A row of marks.csv."""

    student: str
    board: str
    verdict: str
    moves: int | None
    shortest: int | None
    seconds: float
    cause: str


def mark(student: str, board: Board, done: Run) -> Mark:
    best = board.answer()
    is_known = best and len(best.steps) == best.lower_bound
    least = best.lower_bound if best and is_known else None

    def marked(verdict: str, cause: str, moves: int | None = None) -> Mark:
        seconds = round(done.seconds, 3)
        cause = cause[:LONGEST_CAUSE]
        # An answer that meets the bound shows the least length too.
        known = moves if best and moves == best.lower_bound else least
        return Mark(student, board.name, verdict, moves, known, seconds, cause)

    if done.flooded:
        return marked("unreadable", FLOODED)
    if done.timed_out:
        return marked("timeout", "it was ended at the time limit")
    try:
        found = tile_game.judge(board.game, done.out, board.answer)
    except tile_game.PuzzleError as fault:
        found = tile_game.Verdict("UNREADABLE", str(fault))
    if found.result != "OK":
        verdict = "crash" if done.error else found.result.lower()
        return marked(verdict, done.error or found.detail)

    longer = best and (found.moves or 0) > len(best.steps)
    in_doubt = best and found.shortest is None
    notes = "the shortest is not known" if in_doubt else "", done.error
    cause = "; ".join(filter(None, notes))
    return marked("longer" if longer else "shortest", cause, found.moves)
