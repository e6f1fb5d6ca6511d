#!/usr/bin/env python3
"""Compare how much work A* does with each of several heuristics.

Each row of the table is for random boards whose shortest solutions have the
same number of moves. Each cell gives the mean number of states that A*
generated. In brackets is the effective branching factor: the number of children
per state in a uniform tree of that depth and that many states. For both
numbers, lower is better.

To try your own heuristic, give --heuristic FILE.py:FUNCTION. The function takes
a state and returns a number. A state is a tuple of the squares in reading order,
with 0 for an empty square and -1 for a wall, such as (1, 2, 3, 4, 0, 6, 7, 5, 8).
Before the table, a report says whether the function is admissible (it never
overestimates) and consistent (no move changes it by more than 1).
"""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from bisect import bisect
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from admissibility import report
from chart import Series, draw_chart
from common import tile_game
from common.boards import solved_like
from common.program import Parser, run, say, warn, write_whole
from common.sampling import Sampler, State
from own_heuristic import Estimator, Source, load, source_from

USUAL_LENGTHS = [4, 8, 12, 16, 20]
COLUMN = 20  # The least width of a column, in characters.
HALVINGS = 50  # Steps of bisection: more than enough for two decimals.


class Effort(NamedTuple):
    """The work that A* did, as a mean over boards of one length."""

    generated: float
    branching_factor: float
    longer: int  # On how many boards it missed the shortest solution.


def heuristics(puzzle: tile_game.Puzzle) -> dict[str, str | Estimator]:
    """The heuristics to compare, by the heading of their column.

    Each is either the name of a heuristic built into the solver, or a function
    from a state to an estimate of the moves that remain.
    """
    return {
        "misplaced": "misplaced",
        "manhattan": "manhattan",
        "linear conflict": linear_conflict(puzzle),
    }


def own_heuristics(
    sources: list[Source], puzzle: tile_game.Puzzle
) -> dict[str, Estimator]:
    """The functions given with --heuristic, by the heading of their column.

    The heading is the function's name, or FILE:FUNCTION if that name is shared.
    """
    sources = list(dict.fromkeys(sources))
    names = [*heuristics(puzzle), *(source.function for source in sources)]
    own = {}
    for source in sources:
        is_shared = names.count(source.function) > 1
        heading = str(source) if is_shared else source.function
        own[tile_game.printable(heading)] = load(source, puzzle.width)
    return own


def linear_conflict(puzzle: tile_game.Puzzle) -> Estimator:
    """Manhattan distance, plus two moves for each tile that must step aside.

    A tile's *home* is its square in the goal. Two tiles in their home row
    cannot pass each other unless one leaves the row and comes back, which
    takes two extra moves. The same is true of columns.

    For example, if the top row is 3 1 2, then 1 and 2 are in order and can
    stay, and only 3 must step aside: add 2. Adding 2 for each reversed pair
    (3 1 and 3 2) would overestimate.
    """
    width = puzzle.width
    homes = {tile: divmod(at, width) for at, tile in enumerate(puzzle.goal)}

    def estimate(state: State) -> int:
        moves = 0
        # For each row and column, where the tiles that belong in it must go.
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
    """The length of the longest increasing subsequence: 2 for [3, 1, 2]."""
    # ends[n] is the smallest number that ends such a subsequence of n + 1.
    ends: list[int] = []
    for number in numbers:
        at = bisect(ends, number)
        ends[at : at + 1] = [number]
    return len(ends)


def branching_factor(generated: int, depth: int) -> float:
    """Solve b + b**2 + ... + b**depth = generated for b, by bisection."""
    low, high = 1.0, generated ** (1 / depth)
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        if sum(middle**level for level in range(1, depth + 1)) < generated:
            low = middle
        else:
            high = middle
    return low


def measure(
    heuristic: str | Estimator,
    puzzles: list[tile_game.Puzzle],
    moves: int,
) -> Effort | None:
    """Solve puzzles whose shortest solutions all have `moves` moves.

    Return None if A* reaches the solver's work limit on any of them.
    """
    counts = []
    longer = 0
    for puzzle in puzzles:
        work = tile_game.Work()
        try:
            solution = tile_game.solve(puzzle, heuristic=heuristic, work=work)
        except tile_game.WorkLimitError:
            return None
        assert solution, "the boards are solvable"
        longer += len(solution.moves) > moves
        counts.append(work.generated)
    factor = mean(branching_factor(count, moves) for count in counts)
    return Effort(mean(counts), factor, longer)


def format_cell(effort: Effort | None) -> str:
    if effort is None:
        return "over the limit"
    return f"{effort.generated:.1f} ({effort.branching_factor:.2f})"


def chart_path(text: str) -> Path:
    """Check the value of --plot now, and not after a long run of searches."""
    path = Path(text)
    if path.suffix.lower() != ".svg" or path.is_dir():
        raise ArgumentTypeError(
            f"{text} is not an SVG file: give a name such as chart.svg"
        )
    if not path.parent.is_dir():
        raise ArgumentTypeError(
            f"there is no folder {path.parent}: create it first"
        )
    return path


def read_options() -> Namespace:
    parser = Parser(__doc__)
    parser.add_board_options(USUAL_LENGTHS, each=10)
    parser.add_argument(
        "--heuristic",
        type=source_from,
        action="append",
        default=[],
        metavar="FILE.py:FUNCTION",
        help="test this function of yours, and add it to the table and the chart"
        " (may be repeated)",
    )
    parser.add_argument(
        "--plot",
        type=chart_path,
        metavar="FILE.svg",
        help="also save a chart of states generated against solution length,"
        " replacing any file of that name",
    )
    options = parser.parse_args()
    if options.moves and 0 in options.moves:
        parser.error(
            "--moves includes 0, but a solved board needs no search: give"
            " lengths of 1 or more"
        )
    return options


def print_table(
    columns: dict[str, str | Estimator],
    samples: dict[int, list[tile_game.Puzzle]],
) -> dict[str, Series]:
    """Print each row as soon as it is measured. Return what the chart needs."""
    widths = {name: max(COLUMN, len(name) + 2) for name in columns}
    results: dict[str, Series] = {name: {} for name in columns}
    longer = dict.fromkeys(columns, 0)
    print("Mean states generated (effective branching factor)")
    print("moves  boards" + "".join(it.rjust(widths[it]) for it in columns))
    for moves, puzzles in samples.items():
        row = f"{moves:5}  {len(puzzles):6}"
        for name, heuristic in columns.items():
            effort = measure(heuristic, puzzles, moves)
            row += format_cell(effort).rjust(widths[name])
            results[name][moves] = effort.generated if effort else None
            longer[name] += effort.longer if effort else 0
        print(row, flush=True)
    for name in filter(longer.get, columns):
        warn(
            f"warning: {name} gave a longer answer than the shortest on"
            f" {longer[name]} of these boards: it overestimates, or a move can"
            " change it by more than 1"
        )
    return results


def main() -> None:
    options = read_options()
    solved = solved_like(options.like, options.goal)
    own = own_heuristics(options.heuristic, solved)
    sampler = Sampler(solved, options.seed)
    # If a length has fewer boards than --each asks for, use all that it has.
    samples = {
        moves: sampler.solvable(moves, options.each, fewer_will_do=True)
        for moves in options.moves or sampler.default_lengths(USUAL_LENGTHS)
    }
    # Test every function before printing, so that an error is the only output.
    reports = [report(name, own[name], sampler) for name in own]
    for lines in reports:
        for line in lines:
            say(line)
    results = print_table({**heuristics(solved), **own}, samples)
    if options.plot:
        write_whole(options.plot, draw_chart(results))


if __name__ == "__main__":
    run(main)
