"""Find the boards and the submissions."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from . import tile_game
from .boards import parse_board, read_board
from .program import InputError, warn

CLUTTER = r"(?i)\.|__|desktop\.ini$|thumbs\.db$"


class Board(NamedTuple):
    name: str
    data: bytes
    puzzle: tile_game.Puzzle


def entries(folder: Path) -> list[Path]:
    every = sorted(folder.iterdir())
    return [path for path in every if not re.match(CLUTTER, path.name)]


def find_boards(source: Path) -> list[Board]:
    boards = []
    for path in entries(source) if source.is_dir() else [source]:
        if not (path.is_dir() or path.name.endswith("_sol")):
            data = read_board(path)
            boards.append(Board(path.name, data, parse_board(path, data)))
    if not boards:
        raise InputError(f"{source} has no boards")
    return boards


def find_submissions(folder: Path, any_kind: bool) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in entries(folder):
        name = path.name if path.is_dir() else path.stem
        if not (any_kind or path.is_dir() or path.suffix == ".py"):
            warn(f"skipped {path}: only --command can run it")
        elif found.setdefault(name, path) != path:
            raise InputError(f"{found[name]} and {path} are both {name}'s")
    if not found:
        raise InputError(f"{folder} has no submissions")
    return {name: path.absolute() for name, path in found.items()}
