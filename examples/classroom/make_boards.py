#!/usr/bin/env python3
"""Write random test boards, each with its expected output.

Each board is a file NAME.txt, and what a solver should print for it is in
NAME.txt_sol. A board's file holds only the start, not the goal. The boards are
added to FOLDER, and no file there is replaced.

An A* with a bug still finds a shortest solution to most random boards. So the
default set also has traps: boards of at most 16 moves on which programs with
typical bugs give a longer solution.
"""

from __future__ import annotations

import os
import shlex
import sys
from argparse import Namespace
from contextlib import suppress
from itertools import count
from pathlib import Path

from common import tile_game
from common.boards import blaming, has_own_goal, solved_like
from common.program import InputError, Parser, run, whole, write_whole
from common.sampling import Sampler
from traps.hunt import MOST_MOVES, Hunt, find_traps

USUAL_LENGTHS = [4, 8, 12]
USUAL_TRAPS = 8

# The boards to write, by the first part of their files' names.
Groups = dict[str, list[tile_game.Puzzle]]


def texts_for(puzzle: tile_game.Puzzle) -> tuple[str, str]:
    """A board's file, and its expected output."""
    text = tile_game.format_board(puzzle.width, puzzle.start)
    with blaming("--like"):
        read = tile_game.parse(text)
    if read.width != puzzle.width:
        raise InputError(
            "--like: one long row of tiles would be read as a square board:"
            " choose another shape"
        )
    solution = tile_game.solve(puzzle, shortest=True)
    return text, tile_game.format_solution(solution)


def boards_in(folder: Path) -> set[str]:
    """The boards that a folder has already, each as `format_board` writes it."""
    found = set()
    for path in folder.glob("*"):
        if path.is_file() and not path.name.endswith("_sol"):
            with suppress(tile_game.PuzzleError):
                puzzle = tile_game.parse(tile_game.read_input(str(path)))
                found.add(tile_game.format_board(puzzle.width, puzzle.start))
    return found


def free_path(folder: Path, group: str, digits: int) -> Path:
    paths = (folder / f"{group}-{number:0{digits}}.txt" for number in count(1))
    return next(
        path
        for path in paths
        if not (os.path.lexists(path) or os.path.lexists(f"{path}_sol"))
    )


class Progress:
    """A line on a terminal that says how far the hunt for traps has got."""

    def __init__(self) -> None:
        self.shown = ""

    def show(self, share: float) -> None:
        line = f"Looking for traps: {share:.0%}"
        if line != self.shown and sys.stderr.isatty():
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            self.shown = line

    def erase(self) -> None:
        if self.shown:
            blanks = " " * len(self.shown)
            print(f"\r{blanks}\r", end="", file=sys.stderr, flush=True)


def hunt_traps(
    sampler: Sampler, seed: str, count: int, others: list[tile_game.Puzzle]
) -> Hunt:
    """Look for traps that are not among the other boards, showing progress."""
    taken = {puzzle.start for puzzle in others}
    progress = Progress()
    try:
        progress.show(0)
        return find_traps(sampler, seed, count, taken, progress.show)
    finally:
        progress.erase()


def shortage(hunt: Hunt, count: int) -> str:
    """What to say when there are fewer traps than were asked for."""
    found = f"Found {len(hunt.traps)} of {count} traps"
    if hunt.tried_every_board:
        return (
            f"{found}: that is all that this shape has, among its boards of up"
            f" to {MOST_MOVES} moves"
        )
    return (
        f"{found} within the work limit: another --seed may add more, and a"
        " smaller shape is quicker to search"
    )


def read_options() -> Namespace:
    parser = Parser(__doc__)
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="where to write the boards"
    )
    parser.add_board_options(USUAL_LENGTHS, each=2)
    parser.add_argument(
        "--unsolvable",
        type=whole,
        default=0,
        metavar="N",
        help="how many boards with no solution to add (default: 0)",
    )
    parser.add_argument(
        "--traps",
        type=whole,
        metavar="N",
        help="how many traps to add: boards on which an A* with a typical bug"
        f" fails (default: {USUAL_TRAPS}, or 0 if you give --moves)",
    )
    options = parser.parse_args()
    if options.traps is None:
        options.traps = 0 if options.moves else USUAL_TRAPS
    return options


def write_boards(folder: Path, groups: Groups) -> None:
    """Write the boards that the folder does not have yet, and say how many."""
    files = [(name, *texts_for(it)) for name in groups for it in groups[name]]
    present = boards_in(folder)
    new = [file for file in files if file[1] not in present]
    for group, text, expected in new:
        digits = 1 if group == "trap" else len(str(len(groups[group])))
        path = free_path(folder, group, digits)
        write_whole(Path(f"{path}_sol"), expected.encode())
        write_whole(path, text.encode())
    where = tile_game.printable(str(folder))
    old = len(files) - len(new)
    boards = "board" if len(new) == 1 else "boards"
    print(
        f"Wrote {len(new)} {boards} to {where}"
        + f"; the other {old} were there already" * bool(old)
    )


def main() -> None:
    options = read_options()
    solved = solved_like(options.like, options.goal)
    sampler = Sampler(solved, options.seed)
    groups = {
        f"moves{moves:02}": sampler.solvable(moves, options.each)
        for moves in options.moves
        or sampler.default_lengths(USUAL_LENGTHS, options.each)
    }
    groups["unsolvable"] = sampler.unsolvable(options.unsolvable)
    hunt = None
    if options.traps:
        others = [puzzle for group in groups.values() for puzzle in group]
        hunt = hunt_traps(sampler, options.seed, options.traps, others)
        groups["trap"] = [sampler.puzzle(start) for start in hunt.traps]

    write_boards(options.folder, groups)
    if hunt and len(hunt.traps) < options.traps:
        print(shortage(hunt, options.traps))
    if has_own_goal(solved):
        rows = tile_game.format_board(solved.width, solved.goal).splitlines()
        goal = tile_game.printable(options.goal or "/".join(rows))
        print(f"Grade them with --goal {shlex.quote(goal)}")


if __name__ == "__main__":
    run(main)
