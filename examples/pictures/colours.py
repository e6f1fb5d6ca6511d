"""The colours of the pieces. A vehicle's helps to find it on a real card."""

from __future__ import annotations

from itertools import cycle
from typing import NamedTuple

from scene import Scene
from svg import INK, PAPER


class Colour(NamedTuple):
    name: str
    letter: str  # The vehicle that has this colour on the game's cards, if any.
    fill: str
    ink: str = INK  # For a label on that fill.


RED = Colour("red", "X", "#c1121f", PAPER)
TILE = Colour("pale blue", "", "#b6dcfe")
MOVED_TILE = Colour("yellow", "", "#ffd54a")

# Enough for a board that is full of cars. Colours that are easy to tell apart
# come first, because vehicles with other names take them in this order.
VEHICLE_COLOURS = [
    Colour("blue", "Q", "#2458c5", PAPER),
    Colour("yellow", "O", "#f7c600"),
    Colour("green", "F", "#1a7336", PAPER),
    Colour("orange", "B", "#ff9636"),
    Colour("purple", "E", "#6639a6", PAPER),
    Colour("pink", "D", "#ffa3c4"),
    Colour("cyan", "C", "#5cc8f5"),
    Colour("brown", "J", "#7b4a2b", PAPER),
    Colour("lime", "A", "#a5e08c"),
    Colour("grey", "G", "#9aa0a6"),
    Colour("lilac", "P", "#cbb2f0"),
    Colour("teal", "R", "#26b5a0"),
    Colour("beige", "H", "#dcc5a0"),
    Colour("olive", "K", "#6b7018", PAPER),
    Colour("cream", "I", "#fff6a8"),
    Colour("magenta", "", "#b5178a", PAPER),
    Colour("navy", "", "#16264f", PAPER),
]


def suits(colour: Colour, label: str) -> bool:
    """Is the label this colour's letter, or the start of its name, as `PU` is?"""
    if len(label) == 1:
        return label.upper() == colour.letter
    return colour.name.startswith(label.lower())


def piece_colours(scene: Scene) -> dict[int, Colour]:
    """A colour for each piece. Tiles are all alike, and vehicles all differ."""
    pieces = scene.pieces
    if not scene.is_rush_hour:
        return dict.fromkeys(pieces, TILE)
    colours = {}
    unused = list(VEHICLE_COLOURS)
    for number, piece in pieces.items():
        if piece.is_red_car:
            colours[number] = RED
        elif suited := [it for it in unused if suits(it, piece.label)]:
            colours[number] = suited[0]
            unused.remove(suited[0])
    others = [number for number in pieces if number not in colours]
    colours.update(zip(others, cycle(unused + VEHICLE_COLOURS)))
    return colours
