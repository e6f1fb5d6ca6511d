#!/usr/bin/env python3
"""Write a seeded set of test boards, each with its expected output.

Each board is NAME.txt, and what a solver should print for it is NAME.txt_sol.
A board file holds the start alone, since a student's program knows its goal.
"""

from __future__ import annotations

import shlex
from pathlib import Path

from common import tile_game
from common.boards import blaming, has_own_goal, solved_like
from common.folder import Folder
from common.program import InputError, Parser, run, whole
from common.sampling import Sampler


def files_for(name: str, puzzle: tile_game.Puzzle) -> dict[str, str]:
    text = tile_game.format_board(puzzle.width, puzzle.start)
    with blaming(name):
        read = tile_game.parse(text)
    if read.width != puzzle.width:  # A long row of tiles may be folded.
        raise InputError(f"{name} would be read as another board")
    solution = tile_game.solve(puzzle, shortest=True)
    return {name: text, f"{name}_sol": tile_game.format_solution(solution)}


def main() -> None:
    parser = Parser(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_board_options(moves="4,8,12", each=2)
    parser.add_argument(
        "--unsolvable",
        type=whole,
        default=0,
        metavar="N",
        help="boards with no solution (default 0)",
    )
    options = parser.parse_args()

    solved = solved_like(options.like, options.goal)
    sampler = Sampler(solved, options.seed)
    groups = {
        f"moves{moves:02}": sampler.solvable(moves, options.each)
        for moves in options.moves
    }
    groups["unsolvable"] = sampler.unsolvable(options.unsolvable)
    files = {}
    for group, puzzles in groups.items():
        digits = len(str(len(puzzles)))
        for number, puzzle in enumerate(puzzles, 1):
            files.update(files_for(f"{group}-{number:0{digits}}.txt", puzzle))

    folder = Folder(options.folder, files)
    for name, text in files.items():
        folder.write(name, text.encode())
    where = tile_game.printable(str(options.folder))
    print(f"Wrote {len(files) // 2} boards to {where}")
    if has_own_goal(solved):
        rows = tile_game.format_board(solved.width, solved.goal).splitlines()
        goal = tile_game.printable(options.goal or "/".join(rows))
        print(f"Grade them with --goal {shlex.quote(goal)}")


if __name__ == "__main__":
    run(main)
