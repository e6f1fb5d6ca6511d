#!/usr/bin/env python3
"""Compare heuristics for A*, as courses in AI ask for.

For each length of solution, print the mean number of states generated, and in
brackets the effective branching factor. To try a heuristic of your own, write
it like `linear_conflict`, and add it to the table in `heuristics`.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable
from statistics import mean

from common import tile_game
from common.boards import solved_like
from common.program import Parser, run, warn
from common.sampling import Sampler, State

Heuristic = Callable[[State], int]

COLUMN = 20
HALVINGS = 50  # More than enough for two decimals.


def heuristics(puzzle: tile_game.Puzzle) -> dict[str, str | Heuristic]:
    """Each column's heuristic: a built-in one's name, or a function."""
    return {
        "misplaced": "misplaced",
        "manhattan": "manhattan",
        "linear conflict": linear_conflict(puzzle),
    }


def linear_conflict(puzzle: tile_game.Puzzle) -> Heuristic:
    """Manhattan distance, plus two moves for each tile that must step aside.

    Tiles that are in their home row cannot pass each other in it. All but
    those in the longest rising order must leave the row and come back. The
    same goes for columns. Adding two for each reversed *pair* would be too
    much, since one tile that steps aside lets several pass.
    """
    width = puzzle.width
    homes = {tile: divmod(at, width) for at, tile in enumerate(puzzle.goal)}

    def estimate(state: State) -> int:
        moves = 0
        lines: dict[tuple[str, int], list[int]] = {}
        for square, tile in enumerate(state):
            if tile > 0:  # An empty square is 0, and a wall -1.
                row, column = divmod(square, width)
                home_row, home_column = homes[tile]
                moves += abs(row - home_row) + abs(column - home_column)
                if row == home_row:
                    lines.setdefault(("row", row), []).append(home_column)
                if column == home_column:
                    lines.setdefault(("column", column), []).append(home_row)
        aside = sum(len(line) - longest_rise(line) for line in lines.values())
        return moves + 2 * aside

    return estimate


def longest_rise(numbers: list[int]) -> int:
    """The most of these numbers that can stay, and be in rising order."""
    ends: list[int] = []  # The least last number of a rise of each length.
    for number in numbers:
        at = bisect(ends, number)
        ends[at : at + 1] = [number]
    return len(ends)


def branching_factor(generated: int, depth: int) -> float:
    """The b for which b + b**2 + ... + b**depth is `generated`."""
    low, high = 1.0, generated ** (1 / depth)
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        if sum(middle**level for level in range(1, depth + 1)) < generated:
            low = middle
        else:
            high = middle
    return low


def measure(
    name: str,
    heuristic: str | Heuristic,
    puzzles: list[tile_game.Puzzle],
    moves: int,
) -> str:
    """One cell of the table. Every puzzle needs just `moves` moves."""
    counts = []
    longer = 0
    for puzzle in puzzles:
        work = tile_game.Work()
        try:
            solution = tile_game.solve(puzzle, heuristic=heuristic, work=work)
        except tile_game.WorkLimitError:
            return "over the limit"
        assert solution, "the boards are solvable"
        longer += len(solution.moves) > moves
        counts.append(work.generated)
    if longer:
        warn(
            f"warning: {name} gave a longer answer than the shortest on"
            f" {longer} of {len(puzzles)} boards of {moves} moves:"
            " it overestimates, or is not consistent"
        )
    factor = mean(branching_factor(count, moves) for count in counts)
    return f"{mean(counts):.1f} ({factor:.2f})"


def main() -> None:
    parser = Parser(__doc__)
    parser.add_board_options(moves="4,8,12,16,20", each=10)
    options = parser.parse_args()
    if 0 in options.moves:
        parser.error("a board of 0 moves needs no search")

    solved = solved_like(options.like, options.goal)
    sampler = Sampler(solved, options.seed)
    # Very short solutions have few boards, and then all of them are used.
    samples = {
        moves: sampler.solvable(moves, options.each, fewer_will_do=True)
        for moves in options.moves
    }
    columns = heuristics(solved)
    print("Mean states generated (effective branching factor)")
    print("moves  boards" + "".join(name.rjust(COLUMN) for name in columns))
    for moves, puzzles in samples.items():
        cells = (
            measure(name, heuristic, puzzles, moves).rjust(COLUMN)
            for name, heuristic in columns.items()
        )
        print(f"{moves:5}  {len(puzzles):6}{''.join(cells)}", flush=True)


if __name__ == "__main__":
    run(main)
