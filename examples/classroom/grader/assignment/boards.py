"""The boards that the class is graded on."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from common import tile_game
from common.boards import blaming
from common.program import InputError, warn

from ..clutter import listing
from .marking import Marking
from .rules import Rules


class Board(NamedTuple):
    name: str
    data: bytes  # The file, exactly as it is on disk.
    game: tile_game.Game
    answer: Callable[[], tile_game.Solution | None]  # Solves the board once.
    rules: Rules = Rules()

    @property
    def puzzle(self) -> tile_game.Puzzle | None:
        """None for a Rush Hour board."""
        game = self.game
        return game.puzzle if isinstance(game, tile_game.TileGame) else None

    @property
    def text(self) -> str:
        """The file as if it had been saved in UTF-8, with LF line ends."""
        text = self.data.decode(json.detect_encoding(self.data), "replace")
        return re.sub(r"\r\n?", "\n", text)

    @property
    def is_solved(self) -> bool:
        """Is the board at its goal from the start?"""
        return self.game.is_goal(self.game.start)

    @property
    def needs_moves(self) -> bool:
        """Is the board solvable, and not solved already?"""
        solution = self.answer()
        return bool(solution and solution.steps)


def read_boards(source: Path, marking: Marking) -> list[Board]:
    """Read a folder of boards, or one board."""
    goal = marking.goal.encode("latin-1") or None
    rules = Rules(Path(marking.rules) if marking.rules else None)
    paths = listing(source) if source.is_dir() else [source]
    boards = {
        path: read_board(path, goal, rules)
        for path in paths
        if not (path.is_dir() or path.name.endswith("_sol"))
    }
    if not boards:
        raise InputError(
            f"{source} has no boards: write some with make_boards.py"
        )
    # A forgotten --goal would fail the whole class, so look for a sign of it.
    misfits = [path for path in boards if not fits_expected(path, boards[path])]
    if misfits:
        warn(
            f"warning: your file {misfits[0]}_sol does not solve its board for this"
            " goal: is --goal right?"
        )
    return list(boards.values())


def read_board(path: Path, goal: str | bytes | None, rules: Rules) -> Board:
    with blaming(path):
        data = tile_game.read_input(str(path))
        game = tile_game.read_game(data, goal, "--goal: ")
    answer = cache(partial(game.solve, game.start, tile_game.Work()))
    board = Board(path.name, data, game, answer, rules)
    if "points" in rules.functions and not board.puzzle:
        raise InputError(
            f"{path} is a Rush Hour board, and the function points in"
            f" {rules.path.name} is for tiles: leave out one of the two"
        )
    return board


def solve_all(boards: list[Board]) -> None:
    """Marking needs every answer, so find them before any program is run."""
    for board in boards:
        try:
            board.answer()
        except tile_game.WorkLimitError:
            raise InputError(
                f"{board.name} is too hard for the grader to solve: leave it out"
            ) from None


def fits_expected(path: Path, board: Board) -> bool:
    """False if the board has a `_sol` file, and the answer there is wrong."""
    try:
        expected = tile_game.read_input(f"{path}_sol")
        verdict = tile_game.judge(board.game, expected, board.answer)
    except (tile_game.PuzzleError, tile_game.WorkLimitError):
        return True
    return verdict.result != "WRONG"
