"""Boards from files and arguments."""

from __future__ import annotations

import os
import re
from pathlib import Path

from . import tile_game
from .program import InputError

MAX_BOARD_BYTES = 2**20
MAX_SQUARES = 10_000


def read_board(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BOARD_BYTES + 1)


def parse_board(name: object, text: str | bytes) -> tile_game.Puzzle:
    try:
        return tile_game.parse(text)
    except tile_game.PuzzleError as fault:
        raise InputError(f"{name}: {fault}") from None


def solved_like(like: str) -> tile_game.Puzzle:
    """The solved board that has the shape, walls and tiles of `--like`."""
    text: str | bytes = like
    if size := re.fullmatch("([1-9][0-9]{0,4})[xX]([1-9][0-9]{0,4})", like):
        width = int(size[2])
        squares = int(size[1]) * width
        if squares > MAX_SQUARES:
            raise InputError(f"--like: the limit is {MAX_SQUARES:,} squares")
        goal = (*range(1, squares), 0)
        return tile_game.Puzzle(width, goal, goal)
    if re.search("[a-wyzA-WYZ]{2}", like) or os.path.exists(like):
        text = read_board(Path(like))
    puzzle = parse_board("--like", text)
    # The boards are written without a goal, so it must be the default one.
    start = board_text(puzzle.width, puzzle.goal)
    goal = parse_board("--like", start).goal
    return tile_game.Puzzle(puzzle.width, goal, goal)


def board_text(width: int, state: tuple[int, ...]) -> str:
    no_moves = tile_game.Solution(width, state, (), True, 0)
    return tile_game.format_solution(no_moves)
