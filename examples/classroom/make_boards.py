#!/usr/bin/env python3
"""Write random test boards, each with its expected output.

Each board is a file NAME.txt, and what a solver should print for it is in
NAME.txt_sol. A board's file holds only the start, not the goal. The boards are
added to FOLDER, and no file there is replaced.
"""

from __future__ import annotations

import os
import shlex
from contextlib import suppress
from itertools import count
from pathlib import Path

from common import tile_game
from common.boards import blaming, has_own_goal, solved_like
from common.program import InputError, Parser, run, whole, write_whole
from common.sampling import Sampler

USUAL_LENGTHS = [4, 8, 12]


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


def main() -> None:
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
    options = parser.parse_args()

    solved = solved_like(options.like, options.goal)
    sampler = Sampler(solved, options.seed)
    groups = {
        f"moves{moves:02}": sampler.solvable(moves, options.each)
        for moves in options.moves
        or sampler.default_lengths(USUAL_LENGTHS, options.each)
    }
    groups["unsolvable"] = sampler.unsolvable(options.unsolvable)
    files = [(name, *texts_for(it)) for name in groups for it in groups[name]]

    present = boards_in(options.folder)
    new = [file for file in files if file[1] not in present]
    for group, text, expected in new:
        path = free_path(options.folder, group, len(str(len(groups[group]))))
        write_whole(Path(f"{path}_sol"), expected.encode())
        write_whole(path, text.encode())
    where = tile_game.printable(str(options.folder))
    old = len(files) - len(new)
    boards = "board" if len(new) == 1 else "boards"
    print(
        f"Wrote {len(new)} {boards} to {where}"
        + f"; the other {old} were there already" * bool(old)
    )
    if has_own_goal(solved):
        rows = tile_game.format_board(solved.width, solved.goal).splitlines()
        goal = tile_game.printable(options.goal or "/".join(rows))
        print(f"Grade them with --goal {shlex.quote(goal)}")


if __name__ == "__main__":
    run(main)
