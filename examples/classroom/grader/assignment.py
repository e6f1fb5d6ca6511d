"""Find the boards to grade on."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from common import tile_game
from common.boards import blaming
from common.program import InputError, warn

# Hidden files, and what Python, macOS and Windows leave in folders.
CLUTTER = r"(?i)\.|__|desktop\.ini$|thumbs\.db$"


class Board(NamedTuple):
    name: str
    data: bytes  # The file, as the students get it.
    game: tile_game.Game
    answer: Callable[[], tile_game.Solution | None]  # Solves it only once.


def entries(folder: Path) -> list[Path]:
    every = sorted(folder.iterdir(), key=lambda path: path.name)
    return [path for path in every if not re.match(CLUTTER, path.name)]


def find_boards(source: Path, goal: bytes | None) -> list[Board]:
    paths = entries(source) if source.is_dir() else [source]
    boards = {
        path: read_board(path, goal)
        for path in paths
        if not (path.is_dir() or path.name.endswith("_sol"))
    }
    if not boards:
        raise InputError(f"{source} has no boards")
    # A forgotten --goal would fail the whole class.
    misfits = [path for path in boards if not fits_expected(path, boards[path])]
    if misfits:
        warn(f"warning: {misfits[0]}_sol is a wrong answer: is --goal right?")
    return list(boards.values())


def read_board(path: Path, goal: str | bytes | None) -> Board:
    with blaming(path):
        data = tile_game.read_input(str(path))
        game = tile_game.read_game(data, goal, "--goal: ")
    answer = cache(partial(game.solve, game.start, tile_game.Work()))
    return Board(path.name, data, game, answer)


def fits_expected(path: Path, board: Board) -> bool:
    """Is the expected output beside a board, if there is one, not wrong?"""
    try:
        expected = tile_game.read_input(f"{path}_sol")
        verdict = tile_game.judge(board.game, expected, board.answer)
    except tile_game.PuzzleError:
        return True
    return verdict.result != "WRONG"
