"""Find a run's answer among all that it gave, and have the checker judge it."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from common import tile_game

from ..assignment.boards import Board
from ..assignment.rules import A_RULE, RuleError
from .evidence import Run

EMPTY_PATHS = b"", b"[]", b"()"  # What a function returns if no move is needed.


class Answer(NamedTuple):
    text: bytes  # What was judged.
    verdict: tile_game.Verdict
    is_translated: bool = False  # Did the rules change the text?

    @property
    def is_failure_of_rules(self) -> bool:
        return self.verdict.detail.startswith(A_RULE)

    @property
    def is_right(self) -> bool:
        return self.verdict.result == "OK"

    @property
    def is_only_chatter(self) -> bool:
        """Did the checker find no line that could be a path or a claim?"""
        return self.verdict.result == "UNREADABLE" and not self.verdict.line


def answer_of(board: Board, run: Run) -> Answer:
    try:
        return find_answer(board, run)
    except RuleError as fault:
        verdict = tile_game.Verdict("UNREADABLE", str(fault))
        return Answer(run.written or run.out, verdict)


def find_answer(board: Board, run: Run) -> Answer:
    facts = run.facts
    if facts.answer_file and not facts.has_answer:
        cause = f"the program did not write the file {facts.answer_file}"
        if facts.similar_file:
            cause += f", though it wrote {facts.similar_file}"
        return Answer(b"", tile_game.Verdict("WRONG", cause))
    if facts.answer_file and not (run.written.strip() or board.is_solved):
        cause = f"the file {facts.answer_file} is empty"
        return Answer(b"", tile_game.Verdict("WRONG", cause))
    if facts.answer_file:
        return judged(board, run.written)
    if facts.has_answer:
        return answer_with_value(board, run.out, run.written)
    if facts.returned_none:
        return answer_with_none(board, run.out)
    return judged(board, run.out)


def answer_with_value(board: Board, out: bytes, value: bytes) -> Answer:
    """What a call returns is its answer. If that is no path, what it prints is."""
    returned = judged(board, value)
    is_empty = returned.text.strip() in EMPTY_PATHS
    if returned.is_right:
        return returned
    if out.strip() and (is_empty or returned.verdict.result == "UNREADABLE"):
        printed = judged(board, out)
        has_no_path = is_empty or returned.is_only_chatter
        if printed.is_right or (has_no_path and not printed.is_only_chatter):
            return printed
    if is_empty and board.needs_moves:
        cause = "the call returned no moves, but the board is not solved"
        return Answer(value, tile_game.Verdict("WRONG", cause))
    return returned


def answer_with_none(board: Board, out: bytes) -> Answer:
    """None means `No solution`, unless the call printed an answer of its own.

    Chatter may be a path in words that the checker does not know. So beside
    chatter, None can make an answer right, but never wrong.
    """
    printed = judged(board, out) if out.strip() else checked(board, b"")
    if not board.answer() and (printed.is_only_chatter or not out.strip()):
        # The checker refuses the claim if the chatter says that it gave up.
        claim = checked(board, printed.text + b"\nNo solution")
        return claim if claim.is_right else printed
    if out.strip():
        return printed
    if board.needs_moves:
        cause = "the call returned None, for No solution, but the board has one"
        return Answer(out, tile_game.Verdict("WRONG", cause))
    cause = "the call returned None, which may mean no moves or No solution"
    return Answer(out, tile_game.Verdict("UNREADABLE", cause))


def misplaced_answer(board: Board, run: Run) -> str:
    """If a right answer is on a stream that is not judged, say so."""
    streams = {"stderr": run.err}
    wanted = "on stdout"
    if run.facts.answer_file:
        streams["stdout"], wanted = run.out, f"in {run.facts.answer_file}"
    elif run.facts.has_answer:
        streams["stdout"], wanted = run.out, "in what the call returned"
    for name, output in streams.items():
        if output.strip() and has_right_answer(board, output):
            return f"the right answer is on {name} only, not {wanted}"
    return ""


def has_right_answer(board: Board, output: bytes) -> bool:
    """A copy of a solved board is no answer here. It may be in an error message."""
    with suppress(RuleError):  # The rules were not written for this stream.
        found = judged(board, output)
        return found.is_right and found.verdict.moves != 0
    return False


def judged(board: Board, output: bytes) -> Answer:
    """Apply the course's rules, which may raise RuleError, and then the checker."""
    text = board.rules.translate(output)
    is_translated = text != output and text.splitlines() != output.splitlines()
    return checked(board, text)._replace(is_translated=is_translated)


def checked(board: Board, output: bytes) -> Answer:
    is_empty_path = output.strip() in EMPTY_PATHS and board.answer()
    try:
        verdict = tile_game.judge(
            board.game, b"" if is_empty_path else output, board.answer
        )
    except tile_game.PuzzleError as fault:
        verdict = tile_game.Verdict("UNREADABLE", str(fault))
    return Answer(output, verdict)
