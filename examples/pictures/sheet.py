"""Still pictures: one or more boards in rows, each under a caption."""

from __future__ import annotations

import math
from typing import NamedTuple
from xml.etree.ElementTree import Element

from captions import (
    CAPTION_HEIGHT,
    Caption,
    caption_width,
    draw_caption,
    solution_captions,
    solution_title,
)
from scene import Places, Scene, Slide
from shapes import board_size, draw_board
from svg import add, new_picture, translate

# Sizes, in pixels. A board wider than the sheet gets a row to itself.
SHEET_WIDTH = 1000
SPACING = 28


class Panel(NamedTuple):
    caption: Caption
    places: Places
    moved: Slide | None = None  # The move that led to this board.


def draw_steps(scene: Scene, slides: list[Slide]) -> Element:
    """The start, and the board after each move."""
    first, *captions = solution_captions(scene, slides)
    panels = [Panel(first, scene.start)]
    for caption, slide in zip(captions, slides):
        places = {**panels[-1].places, slide.piece: slide.target}
        panels.append(Panel(caption, places, slide))
    return draw_sheet(scene, panels, solution_title(slides))


def draw_solved(scene: Scene) -> Element:
    panel = Panel(Caption("Already solved", "0 moves"), scene.start)
    return draw_sheet(scene, [panel], "A sliding puzzle, already solved")


def draw_unsolvable(scene: Scene) -> Element:
    """The start, with the goal beside it if that is not the usual goal."""
    panels = [Panel(Caption("No solution", "from this start"), scene.start)]
    if goal := scene.custom_goal():
        panels.append(Panel(Caption("Goal", "cannot be reached"), goal))
    return draw_sheet(scene, panels, "A sliding puzzle with no solution")


def draw_sheet(scene: Scene, panels: list[Panel], title: str) -> Element:
    width, height = board_size(scene)
    width = max(width, caption_width([panel.caption for panel in panels]))
    across = width + SPACING
    down = CAPTION_HEIGHT + height + SPACING
    columns = min(len(panels), max(1, SHEET_WIDTH // across))
    rows = math.ceil(len(panels) / columns)

    picture, page = new_picture(
        columns * across - SPACING, rows * down - SPACING, title
    )
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        position = translate(column * across, row * down)
        group = add(page, "g", class_="panel", transform=position)
        draw_caption(group, panel.caption)
        draw_board(group, CAPTION_HEIGHT, scene, panel.places, panel.moved)
    return picture
