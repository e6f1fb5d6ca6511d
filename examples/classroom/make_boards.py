#!/usr/bin/env python3
"""Write a seeded set of test boards, each with its expected output.

Each board is NAME.txt, and what a solver should print for it is NAME.txt_sol.
"""

from __future__ import annotations

from pathlib import Path

from common import tile_game
from common.boards import board_text, parse_board, solved_like
from common.folder import Folder
from common.program import InputError, Parser, printable, run, whole
from common.sampling import Sampler


def files_for(name: str, puzzle: tile_game.Puzzle) -> dict[str, str]:
    text = board_text(puzzle.width, puzzle.start)
    if parse_board(name, text) != puzzle:  # As a long row of tiles may.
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

    sampler = Sampler(solved_like(options.like), options.seed)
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
    print(printable(f"Wrote {len(files) // 2} boards to {options.folder}"))


if __name__ == "__main__":
    run(main)
