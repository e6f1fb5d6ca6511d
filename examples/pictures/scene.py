"""Describe a game as pieces on a grid, and its solution as slides of pieces.

Tiles and Rush Hour vehicles are both pieces, so the same code draws either.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import tile_game

WALL = -1
MAX_LABEL = 12  # Characters. A vehicle's name is cut to this length.


class Cell(NamedTuple):
    """A square of the board, counted from 0 at the top left."""

    column: int
    row: int


class Piece(NamedTuple):
    label: str
    columns: int  # The piece's size. A tile is 1 by 1.
    rows: int
    is_red_car: bool


class Slide(NamedTuple):
    """One move, by the top left square of the piece."""

    piece: int  # The piece's number. Labels would not do, as they may repeat.
    source: Cell
    target: Cell

    @property
    def direction(self) -> str:
        if self.source.row == self.target.row:
            return "right" if self.target > self.source else "left"
        return "down" if self.target > self.source else "up"

    @property
    def distance(self) -> int:
        across = abs(self.target.column - self.source.column)
        return across + abs(self.target.row - self.source.row)


Places = dict[int, Cell]  # The top left square of each piece, by its number.


class Scene:
    """The board of a game, with its walls and pieces."""

    def __init__(self, game: tile_game.Game) -> None:
        self.game = game
        squares = game.picture(game.start)
        self.columns = game.width
        self.rows = len(squares) // game.width
        self.is_rush_hour = not isinstance(game, tile_game.TileGame)
        self.exit_row = game.exit_row  # Only Rush Hour has an exit.
        self.start = self.places(game.start)
        self.walls: set[Cell] = set()
        self.pieces: dict[int, Piece] = {}

        red = getattr(game, "red", None)  # Only Rush Hour has a red car.
        red_car = self.cell(red.square) if red else None
        for square, (number, label) in enumerate(squares):
            cell = self.cell(square)
            if number == WALL:
                self.walls.add(cell)
            elif number in self.start:
                # A piece's bottom right square comes last, and sets its size.
                corner = self.start[number]
                self.pieces[number] = Piece(
                    shorten(label.strip()),
                    columns=cell.column - corner.column + 1,
                    rows=cell.row - corner.row + 1,
                    is_red_car=corner == red_car,
                )

    def cell(self, square: int) -> Cell:
        row, column = divmod(square, self.columns)
        return Cell(column, row)

    def places(self, state: tuple[int, ...]) -> Places:
        """Where the pieces are in a state of the game."""
        places: Places = {}
        for square, (number, _) in enumerate(self.game.picture(state)):
            if number > 0:
                places.setdefault(number, self.cell(square))
        return places

    def custom_goal(self) -> Places | None:
        """The goal, unless it is the usual one that a reader would assume."""
        if not isinstance(self.game, tile_game.TileGame):
            return None
        goal = self.game.puzzle.goal
        order = [tile for tile in goal if tile != WALL]
        tiles = list(range(1, len(self.pieces) + 1))
        return None if order[: len(tiles)] == tiles else self.places(goal)

    def slides(self, steps: Sequence[tuple[int, int]]) -> list[Slide]:
        """Find the piece that each step of a solution moves."""
        piece_at = {cell: number for number, cell in self.start.items()}
        slides = []
        for step in steps:
            source, target = map(self.cell, step)
            piece_at[target] = piece_at.pop(source)
            slides.append(Slide(piece_at[target], source, target))
        return slides

    def describe(self, slide: Slide) -> str:
        """A move in words: `Tile 3 right`, or `B down 2` in Rush Hour."""
        label = self.pieces[slide.piece].label
        if not self.is_rush_hour:
            return f"Tile {label} {slide.direction}"
        return f"{label} {slide.direction} {slide.distance}"


def shorten(label: str) -> str:
    """A label that fits on a piece, with no character that XML forbids."""
    label = tile_game.printable(label)
    if len(label) > MAX_LABEL:
        return label[: MAX_LABEL - 3] + "..."
    return label
