r"""Fill in the fields of --input, --command and --call for one board.

    {rows} {columns}               the size of the board
    {start} {goal}                 the board, as tile_game.py prints it
    {start:SAMPLE} {goal:SAMPLE}   the board, written in the same way as SAMPLE

A sample is the 2x2 board with 1 and 2 above 3 and the empty square. For the
board 413/.26/758, `{start:1,2,3,0}` becomes `4,1,3,0,2,6,7,5,8`.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from common import tile_game
from common.program import InputError

from .boards import Board

EMPTY, WALL = 0, -1  # As in a state of tile_game.py.

# A sample may have braces of its own, two deep, as in {start:{{1,2},{3,0}}}.
SAMPLE = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
FIELD = rf"""(?x)
    \{{ (?P<escaped> \{{ [A-Za-z_][^{{}}]* \}} ) \}}
  | (?<!\$) \{{ \s* (?P<name> [A-Za-z_]\w* ) \s* (?: : (?P<sample> {SAMPLE} ) )? \}}
  | (?P<unclosed> \{{ (?: start | goal | rows | columns ) \b )
"""
EXAMPLE = r"{start:1 2\n3 0}"


class Form(NamedTuple):
    """How a course writes a board. The comments show [[1, 2], [3, 0]]."""

    before: str  # [[
    between: str  # The comma and space between two squares.
    next_row: str  # ], [
    empty: str  # 0
    after: str  # ]]

    def write(self, width: int, state: tuple[int, ...]) -> str:
        marks = {EMPTY: self.empty, WALL: "#"}
        cells = [marks.get(tile, str(tile)) for tile in state]
        if max(state) > 9 and not (self.between and self.next_row):
            raise InputError(
                "tiles above 9 need a separator: write a sample with one,"
                " such as {start:1,2,3,0}"
            )
        if cells.count(self.empty) > state.count(EMPTY):
            raise InputError(
                f"{self.empty} is on the board, so it cannot mean the empty"
                f" square: write a sample such as {EXAMPLE}"
            )
        starts = range(0, len(cells), width)
        rows = (self.between.join(cells[at : at + width]) for at in starts)
        return self.before + self.next_row.join(rows) + self.after


def with_line_breaks(text: str) -> str:
    return text.replace(r"\n", "\n").replace(r"\t", "\t")


def read_sample(sample: str) -> Form:
    text = with_line_breaks(sample)
    if found := re.fullmatch(r"(?s)(\D*)1(\D*)2(\D*)3\2(.*)", text):
        before, between, next_row, rest = found.groups()
        empty = empty_mark(rest, before, between)
        after = rest[len(empty) :]
        # An empty square with no mark can be seen only between separators.
        is_visible = empty or between.strip(" ")
        is_a_tile = empty in ("1", "2", "3", "4")
        if is_visible and not is_a_tile and not re.search(r"\d", after):
            return Form(before, between, next_row, empty, after)
    raise InputError(
        f"the sample '{sample}' does not show 1 and 2 above 3 and the empty"
        f" square: write one such as {EXAMPLE}"
    )


def empty_mark(rest: str, before: str, between: str) -> str:
    """Find the mark for the empty square, at the start of the sample's `rest`.

    For example, it is `0` in `0]]`, `None` in `None)`, and nothing in `]`.
    """
    first = rest[:1]
    if first != " " and first in f"\n])}}{before}{between}":
        return ""  # This closes the board or separates squares.
    if not between:
        return first  # With no separators, each square is one character.
    found = re.match(r"""-?\w+|(["']).*?\1|(.)\2*""", rest)
    return found[0] if found else ""


def field_names(template: str) -> set[str]:
    return {field["name"] for field in re.finditer(FIELD, template)}


def fill(option: str, template: str, board: Board, /, **others: str) -> str:
    """Fill in the template of an option. `others` gives any further fields."""

    def value(field: re.Match[str]) -> str:
        name, sample = field["name"], field["sample"]
        if field["escaped"]:
            return field["escaped"]
        if name in others and sample is None:
            return others[name]
        is_board = name in ("start", "goal")
        if not (is_board or (name in ("rows", "columns") and sample is None)):
            known = ("rows", "columns", "start", "goal", *others)
            raise InputError(
                f"{field[0]} is not a field: use "
                + ", ".join(f"{{{it}}}" for it in known)
                + f", or a sample such as {EXAMPLE}"
            )
        puzzle = board.puzzle
        if not puzzle:
            raise InputError(
                f"{board.name} is a Rush Hour board, and fields such as {EXAMPLE}"
                " are for tiles: let programs read input.txt as it is"
            )
        if not is_board:
            return str(puzzle.height if name == "rows" else puzzle.width)
        state = puzzle.start if name == "start" else puzzle.goal
        if sample is None:
            return tile_game.format_board(puzzle.width, state).rstrip("\n")
        return read_sample(sample).write(puzzle.width, state)

    try:
        return re.sub(FIELD, value, template)
    except InputError as fault:
        raise InputError(f"{option}: {fault}") from None
