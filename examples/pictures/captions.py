"""The two lines of words above a board."""

from __future__ import annotations

import math
from typing import NamedTuple
from xml.etree.ElementTree import Element

from scene import Scene, Slide
from svg import add, add_text, text_width

CAPTION_HEIGHT = 46
FONT_SIZE = 16


class Caption(NamedTuple):
    heading: str  # Such as "Move 1 of 10".
    detail: str  # Such as "Tile 3 right".


def count_moves(number: int) -> str:
    return "1 move" if number == 1 else f"{number} moves"


def solution_title(slides: list[Slide]) -> str:
    return f"A sliding puzzle, solved in {count_moves(len(slides))}"


def solution_captions(scene: Scene, slides: list[Slide]) -> list[Caption]:
    """A caption for the start, and then one for each move."""
    captions = [Caption("Start", f"{count_moves(len(slides))} to go")]
    for number, slide in enumerate(slides, 1):
        heading = f"Move {number} of {len(slides)}"
        captions.append(Caption(heading, scene.describe(slide)))
    return captions


def caption_width(captions: list[Caption]) -> int:
    """The room that the widest of these captions needs."""
    lines = [line for caption in captions for line in caption]
    return math.ceil(max(text_width(line, FONT_SIZE) for line in lines))


def draw_caption(parent: Element, caption: Caption) -> Element:
    group = add(parent, "g", class_="caption", font_size=FONT_SIZE)
    add_text(group, caption.heading, y=14, font_weight="bold")
    add_text(group, caption.detail, y=35)
    return group
