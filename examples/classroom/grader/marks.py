"""Turn the output of one run into one mark."""

from __future__ import annotations

from typing import NamedTuple

from common import tile_game

from .assignment import Board

# The class table shows each verdict by its first letter.
VERDICTS = ("shortest", "longer", "wrong", "unreadable", "timeout", "crash")
RIGHT = VERDICTS[:2]
FOR_REVIEW = "unreadable"

LONGEST_CAUSE = 200
EMPTY_PATHS = b"[]", b"()"  # What a function returns if no move is needed.


class Facts(NamedTuple):
    """All that we keep about a run, apart from its output."""

    seconds: float = 0
    error: str = ""  # How the program ended, if it failed.
    timed_out: bool = False
    flooded: bool = False  # Did it write more than can be checked?
    hindrance: str = (
        ""  # What the sandbox refused, or why the run did not start.
    )
    timeout: float = 0  # The limit, or 0 in marks from an earlier release.
    answer_file: str = ""  # The name given with --answer.
    has_answer: bool = False  # Did the program write that file?
    input: str = ""  # The text of input.txt, if --input made it.
    command: str = ""  # The command or the call, if it was not the usual one.


class Run(NamedTuple):
    out: bytes
    err: bytes
    facts: Facts
    written: bytes = b""  # The contents of the file named by --answer.

    @property
    def answer(self) -> bytes:
        """The output that is judged."""
        return self.written if self.facts.answer_file else self.out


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
    if facts.timed_out:
        return "timeout", "the program was ended at the time limit", None

    found = judged(board, run.answer)
    if facts.answer_file and not facts.has_answer:
        cause = f"the program did not write the file {facts.answer_file}"
        found = tile_game.Verdict("WRONG", cause)
    # On a board that starts solved, a crash is no answer. If the program printed
    # the board first, that may be its answer or only an echo of its input.
    crashed_on_solved = facts.error and found.moves == 0
    if crashed_on_solved and run.answer.strip():
        return (
            FOR_REVIEW,
            f"it printed the solved board, and then failed ({facts.error})",
            None,
        )
    if found.result != "OK" or crashed_on_solved:
        if place := misplaced_answer(board, run):
            wanted = (
                f"in {facts.answer_file}" if facts.answer_file else "on stdout"
            )
            return (
                FOR_REVIEW,
                f"the right answer is on {place} only, not {wanted}",
                None,
            )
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


def judged(board: Board, output: bytes) -> tile_game.Verdict:
    if output.strip() in EMPTY_PATHS and board.answer():
        output = b""
    try:
        return tile_game.judge(board.game, output, board.answer)
    except tile_game.PuzzleError as fault:
        return tile_game.Verdict("UNREADABLE", str(fault))


def misplaced_answer(board: Board, run: Run) -> str:
    """The name of a stream that has a right answer but is not the one judged."""
    streams = {"stderr": run.err}
    if run.facts.answer_file:
        streams["stdout"] = run.out
    for name, output in streams.items():
        if output.strip():
            found = judged(board, output)
            if found.result == "OK" and found.moves != 0:
                return name
    return ""
