"""Find the boards and the submissions."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from . import tile_game
from .boards import blaming, read_option
from .program import InputError, warn

# Hidden files, and what Python, macOS and Windows leave in folders.
CLUTTER = r"(?i)\.|__|desktop\.ini$|thumbs\.db$"

Submissions = dict[str, Path]  # By student.


class Board(NamedTuple):
    name: str
    data: bytes  # The file, as the students get it.
    game: tile_game.Game
    answer: Callable[[], tile_game.Solution | None]  # Solves it only once.


def entries(folder: Path) -> list[Path]:
    every = sorted(folder.iterdir(), key=lambda path: path.name)
    return [path for path in every if not re.match(CLUTTER, path.name)]


def find_boards(source: Path, goal: str | None) -> list[Board]:
    aim = read_option(goal)
    paths = entries(source) if source.is_dir() else [source]
    boards = {
        path: read_board(path, aim)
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


def is_python(path: Path) -> bool:
    """Is it of a kind that runs without --command?"""
    return path.is_dir() or path.suffix == ".py"


def find_submissions(folder: Path, any_kind: bool) -> Submissions:
    """Every entry, by its student's name."""
    found: Submissions = {}
    for path in sorted(entries(folder), key=is_python, reverse=True):
        name = path.name if path.is_dir() else path.stem
        if name in found and not (any_kind or is_python(path)):
            name = path.name  # Such as `ann.zip`, beside the folder `ann`.
        if found.setdefault(name, path) != path:
            raise InputError(f"{found[name]} and {path} are both {name}'s")
    if not found:
        raise InputError(f"{folder} has no submissions")
    return {name: found[name].absolute() for name in sorted(found)}
