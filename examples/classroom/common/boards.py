"""Boards from files and arguments."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from . import tile_game
from .program import InputError


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Put the name of a file or an option before what is wrong with it."""
    try:
        yield
    except tile_game.PuzzleError as fault:
        raise InputError(f"{source}: {fault}") from None


def read_option(value: str | None) -> str | bytes | None:
    """The text that --like or --goal stands for."""
    with blaming(value):
        return None if value is None else tile_game.read_argument(value)


def solved_like(like: str, goal: str | None = None) -> tile_game.Puzzle:
    """The solved board of `--like`, at `--goal` or else the file's own goal."""
    with blaming("--like"):
        text = read_option(like) or ""
        game = tile_game.read_game(text, read_option(goal), "--goal: ")
    if not isinstance(game, tile_game.TileGame):
        raise InputError("--like: give a board of tiles, not of Rush Hour")
    return game.puzzle._replace(start=game.puzzle.goal)


def has_own_goal(solved: tile_game.Puzzle) -> bool:
    """Is the goal other than the tiles in order, with the empties last?"""
    order = [solved.goal[square] for square in solved.free]
    return order != sorted(order, key=lambda tile: tile or len(order))
