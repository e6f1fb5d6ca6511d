"""Read the boards that are given with --like and --goal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from . import tile_game
from .program import InputError


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Put the name of a file or an option before the solver's error message."""
    try:
        yield
    except tile_game.PuzzleError as fault:
        raise InputError(f"{source}: {fault}") from None


def read_option(value: str | None) -> str | bytes | None:
    """The value of --like or --goal, or the contents of the file that it names."""
    with blaming(value):
        return None if value is None else tile_game.read_argument(value)


def solved_like(like: str, goal: str | None = None) -> tile_game.Puzzle:
    """A puzzle with the shape of --like, whose tiles are at their goal."""
    with blaming("--like"):
        text = read_option(like) or ""
        game = tile_game.read_game(text, read_option(goal), "--goal: ")
    if not isinstance(game, tile_game.TileGame):
        raise InputError("--like is a Rush Hour board: give a board of tiles")
    return game.puzzle._replace(start=game.puzzle.goal)


def has_own_goal(solved: tile_game.Puzzle) -> bool:
    """False for the usual goal: the tiles in order, and the empty squares last."""
    order = [solved.goal[square] for square in solved.free]
    return order != sorted(order, key=lambda tile: tile or len(order))
