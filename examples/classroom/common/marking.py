"""Give each run its mark."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

from . import tile_game
from .finding import Board
from .running import Run

# The mark sheet shows each by its first letter.
VERDICTS = ("shortest", "longer", "wrong", "unreadable", "timeout", "crash")
RIGHT = VERDICTS[:2]

LONGEST_CAUSE = 200

solve = cache(tile_game.solve)
check = lru_cache(maxsize=16)(tile_game.check)  # Right answers are often alike.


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
    def marked(verdict: str, cause: str) -> Mark:
        seconds = round(done.seconds, 3)
        cause = cause[:LONGEST_CAUSE]
        return Mark(student, board.name, verdict, None, None, seconds, cause)

    if done.flooded:
        return marked("unreadable", "it was ended for printing over 8 MB")
    if done.timed_out:
        return marked("timeout", "it was ended at the time limit")
    error = ""
    if done.status:
        last_words = done.err.decode(errors="replace").strip().splitlines()[-1:]
        error = ": ".join([f"exit status {done.status}", *last_words])
    try:
        found = check(board.puzzle, done.out)
    except tile_game.PuzzleError as fault:
        found = tile_game.Verdict("UNREADABLE", str(fault))
    if found.result != "OK":
        verdict = "crash" if error else found.result.lower()
        return marked(verdict, error or found.detail)

    least, note = found.shortest, ""
    if found.moves is not None and least is None:
        best = solve(board.puzzle)
        assert best, "a student has just solved it"
        least, note = len(best.steps), "the shortest is not known"
    longer = (found.moves or 0) > (least or 0)
    cause = "; ".join(filter(None, (note, error)))
    result = marked("longer" if longer else "shortest", cause)
    return result._replace(moves=found.moves, shortest=found.shortest)


def with_shortest(marks: list[Mark], boards: list[Board]) -> list[Mark]:
    """Give every row its board's length. Most boards are solved by now."""
    known = {it.board: it.shortest for it in marks if it.verdict in RIGHT}
    for board in boards:
        if board.name not in known:
            best = solve(board.puzzle)
            proved = best and best.shortest
            known[board.name] = best.lower_bound if best and proved else None
    return [it._replace(shortest=known[it.board]) for it in marks]
