"""Still pictures: one or more boards in rows, each under a caption."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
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
from svg import add, add_text, new_picture, text_width, translate

import tile_game

PAGE_SHAPE = 210 / 297  # The width of an A4 page, divided by its height.

# Without this, a browser cuts off a sheet that is wider than the paper.
FIT_TO_PAGE = "@media print { svg:root { width: 100%; height: 100% } }"

# Sizes, in pixels.
SPACING = 28
NOTE_SIZE = 14
NOTE_SPACING = 20

NOTE_LETTERS = 45  # In one line.
NOTE_LINES = 4  # For one sentence, which may hold a vehicle's endless name.


class Panel(NamedTuple):
    caption: Caption
    places: Places
    moved: Slide | None = None  # The move that led to this board.
    is_solved: bool = False


def draw_steps(scene: Scene, slides: list[Slide]) -> Element:
    """The start, and the board after each move."""
    first, *captions = solution_captions(scene, slides)
    panels = [Panel(first, scene.start)]
    for caption, slide in zip(captions, slides):
        places = {**panels[-1].places, slide.piece: slide.target}
        panels.append(Panel(caption, places, slide))
    last = panels[-1]
    caption = last.caption._replace(heading=f"Move {len(slides)}: solved")
    panels[-1] = last._replace(caption=caption, is_solved=True)
    columns = page_columns(len(panels), *panel_size(scene, panels))
    return draw_sheet(scene, panels, columns, solution_title(slides))


def page_columns(count: int, width: int, height: int) -> int:
    """How many columns of such panels make the shape nearest to a page's."""

    def misfit(columns: int) -> float:
        rows = math.ceil(count / columns)
        shape = (columns * width) / (rows * height)
        return max(shape / PAGE_SHAPE, PAGE_SHAPE / shape)

    return min(range(1, count + 1), key=misfit)


def draw_solved(scene: Scene) -> Element:
    caption = Caption("Already solved", "0 moves")
    panel = Panel(caption, scene.start, is_solved=True)
    return draw_sheet(scene, [panel], 1, "A sliding puzzle, already solved")


def draw_unsolvable(scene: Scene) -> Element:
    """The start, with the goal beside it if that is not the usual goal."""
    panels = [Panel(Caption("No solution", "from this start"), scene.start)]
    if goal := scene.custom_goal():
        panels.append(Panel(Caption("Goal", "cannot be reached"), goal))
    title = "A sliding puzzle with no solution"
    return draw_sheet(scene, panels, len(panels), title, reason_lines(scene))


def reason_lines(scene: Scene) -> list[str]:
    """What `tile_game.py --solvable` says, as sentences on short lines."""
    reason = scene.game.reason(lambda: None) or ""
    lines = []
    for clause in tile_game.printable(reason).split("; "):
        lines += textwrap.wrap(
            f"{clause[0].upper()}{clause[1:]}.",
            NOTE_LETTERS,
            max_lines=NOTE_LINES,
            break_on_hyphens=False,
        )
    return lines


def panel_size(scene: Scene, panels: list[Panel]) -> tuple[int, int]:
    """The room for a board and its caption, with the space that follows them."""
    width, height = board_size(scene)
    width = max(width, caption_width([panel.caption for panel in panels]))
    return width + SPACING, CAPTION_HEIGHT + height + SPACING


def draw_sheet(
    scene: Scene,
    panels: list[Panel],
    columns: int,
    title: str,
    notes: Sequence[str] = (),
) -> Element:
    """Draw the panels in rows, and then any lines of notes below them."""
    across, down = panel_size(scene, panels)
    bottom = math.ceil(len(panels) / columns) * down - SPACING
    widths = [math.ceil(text_width(line, NOTE_SIZE)) for line in notes]
    picture, page = new_picture(
        max([columns * across - SPACING, *widths]),
        bottom + len(notes) * NOTE_SPACING,
        title,
    )
    add(picture, "style").text = FIT_TO_PAGE
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        position = translate(column * across, row * down)
        group = add(page, "g", class_="panel", transform=position)
        draw_caption(group, panel.caption)
        draw_board(
            group,
            CAPTION_HEIGHT,
            scene,
            panel.places,
            panel.moved,
            panel.is_solved,
        )
    for number, line in enumerate(notes, 1):
        y = bottom + number * NOTE_SPACING
        add_text(page, line, class_="note", y=y, font_size=NOTE_SIZE)
    return picture
