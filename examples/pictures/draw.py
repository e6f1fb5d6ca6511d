#!/usr/bin/env python3
"""Print an SVG picture of the solution to a tile or Rush Hour board.

The picture is an animation, unless you give --steps. Save it with `>`:

  python examples/pictures/draw.py examples/sample.txt > solution.svg
"""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element

# Use the solver of this clone, wherever the program is run from.
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from animation import draw_animation
from captions import count_moves
from scene import Scene
from sheet import draw_solved, draw_steps, draw_unsolvable
from svg import to_bytes

import tile_game

MAX_MOVES = 500  # An animation this long plays for nearly seven minutes.
MAX_SHEET_SQUARES = 20_000  # In all the boards of a sheet together.

STDOUT = 1  # The file descriptor.

# Exit statuses, as in tile_game.py.
BAD_INPUT = 2
OUT_OF_WORK = 3
INTERRUPTED = 130
CLOSED_PIPE = 141


class InputError(Exception):
    """Bad input or usage. The message is one line."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see --help)")


def read_options() -> argparse.Namespace:
    parser = Parser(
        description=__doc__,
        epilog=f"A picture shows at most {MAX_MOVES} moves. The boards of a"
        f" sheet may have at most\n{MAX_SHEET_SQUARES:,} squares in all.",
        allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "board",
        metavar="BOARD",
        help="a board file, - for standard input, or typed rows such as"
        " 123/4.6/758 or ....../..B.../XXB.../....../....../......",
    )
    parser.add_argument(
        "--steps",
        action="store_true",
        help="draw a still sheet, with a numbered board for each move",
    )
    parser.add_argument(
        "--goal",
        metavar="G",
        help="aim for this goal: a board file, rows such as .12/345/678,"
        " empty-first or snail",
    )
    parser.add_argument(
        "--fast",
        action="store_true",
        help="draw a solution that is quick to find, but may not be shortest",
    )
    if "--board" in sys.argv:
        raise InputError("leave out the word --board, and give just the rows")
    return parser.parse_args()


def board_text(board: str) -> str | bytes:
    """The text of the file that BOARD names, or of the board that it is.

    The solver takes anything with a word in it for the name of a file, and rows
    of Rush Hour, such as `XXB...`, look like words.
    """
    if not os.path.exists(board):
        try:
            if not isinstance(tile_game.read_game(board), tile_game.TileGame):
                return board
        except tile_game.PuzzleError as fault:
            if "Rush Hour" in str(fault):
                raise InputError(
                    f"{board}: no file has this name, and as typed rows, {fault}"
                ) from None
    return tile_game.read_argument(board)


def load_game(board: str, goal: str | None) -> tile_game.Game:
    try:
        goal_text = tile_game.read_argument(goal) if goal else None
    except tile_game.PuzzleError as fault:
        raise InputError(f"--goal {goal}: {fault}") from None
    try:
        text = board_text(board)
        return tile_game.read_game(text, goal_text, f"--goal {goal}: ")
    except tile_game.PuzzleError as fault:
        raise InputError(f"{board}: {fault}") from None


def check_length(moves: int, scene: Scene, as_sheet: bool) -> None:
    """Refuse a solution that is known to have at least this many moves."""
    sheet_limit = MAX_SHEET_SQUARES // (scene.rows * scene.columns) - 1
    if moves > MAX_MOVES:
        limit = f"the limit for a picture is {MAX_MOVES}"
        remedy = "print the moves with tile_game.py --moves"
    elif as_sheet and moves > sheet_limit:
        size = f"{scene.rows}x{scene.columns}"
        limit = f"the limit for a sheet of {size} boards is {sheet_limit}"
        remedy = "leave out --steps to draw an animation"
    else:
        return
    found = f"the solution has at least {moves:,} moves"
    raise InputError(f"{found}, and {limit}: {remedy}")


def solve(
    scene: Scene, as_sheet: bool, fast: bool
) -> tile_game.Solution | None:
    """Solve the board, but stop as soon as it proves too long to draw."""

    def check_progress(work: tile_game.Work) -> None:
        check_length(work.bound, scene, as_sheet)

    game = scene.game
    solution = game.solve(game.start, tile_game.Work(check_progress), fast=fast)
    if solution:
        check_length(len(solution.steps), scene, as_sheet)
    return solution


def draw(
    scene: Scene, solution: tile_game.Solution | None, as_sheet: bool
) -> Element:
    if solution is None:
        return draw_unsolvable(scene)
    slides = scene.slides(solution.steps)
    if not slides:
        return draw_solved(scene)
    if as_sheet:
        return draw_steps(scene, slides)
    return draw_animation(scene, slides)


def warn(message: str) -> None:
    print(f"draw.py: {tile_game.printable(message)}", file=sys.stderr)


def print_picture(options: argparse.Namespace) -> None:
    scene = Scene(load_game(options.board, options.goal))
    solution = solve(scene, options.steps, options.fast)
    picture = draw(scene, solution, options.steps)
    # Binary output keeps Windows from changing the line ends.
    with open(STDOUT, "wb", closefd=False) as output:
        output.write(to_bytes(picture))
    if solution and len(solution.steps) > solution.lower_bound:
        warn(
            f"the picture shows {count_moves(len(solution.steps))}, but a"
            f" shortest solution may have as few as {solution.lower_bound}"
        )


def main() -> int:
    """Run the program, and return its exit status."""
    try:
        print_picture(read_options())
    except InputError as fault:
        warn(str(fault))
        return BAD_INPUT
    except (tile_game.WorkLimitError, MemoryError):
        warn("the solver ran out of work or memory: draw an easier board")
        return OUT_OF_WORK
    except BrokenPipeError:
        return CLOSED_PIPE
    except OSError as fault:
        warn(f"cannot write the picture: {fault.strerror}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
