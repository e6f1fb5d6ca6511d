"""Time the solver as whole processes, and check every answer. For Unix.

    python -m tests.benchmark                  seeded boards of its own
    python -m tests.benchmark --bounds         boards at the limits
    python -m tests.benchmark --classroom      the cost of grading
    python -m tests.benchmark --judging        large answers for --check
    python -m tests.benchmark --large          shuffled boards, 6x6 to 15x15
    python -m tests.benchmark --rates          the time of a unit of work
    python -m tests.benchmark --shapes         strips, bands, mazes and more
    python -m tests.benchmark --traps          the bugs that test boards catch
    python -m tests.benchmark TABLE.tsv ...    tables of boards

Add `--against COMMIT` to run that commit on each board too, and list every lost
proof, longer answer, new status 3 and large slowdown. Unless other boards are
named, it uses --shapes.

A table has a `board` column, or a `file` in the folder of the table's name. It
may also have `family`, `goal` and `answer` columns.
"""

import argparse
import csv
import random
import statistics
import sys
from collections import defaultdict
from pathlib import Path

import tile_game
from tests.benchmark import families
from tests.benchmark.classroom_cost import run_classroom
from tests.benchmark.comparison import compare
from tests.benchmark.judging import run_judging
from tests.benchmark.measuring import Case, is_proved, length, measure, solve
from tests.benchmark.rates import run_rates
from tests.benchmark.traps import run_traps
from tests.support import EXAMPLES, SCRIPT, printed, reference

# Korf's first board, and the seconds that it takes plain IDA* in C++ on the
# yardstick.
YARDSTICK_BOARD = "4 13 6 8 12 15 14 0 10 11 7 4 5 9 1 3 2\n"
YARDSTICK_SECONDS = 10


def seeded_cases(seed, count):
    """Boards walked from their goals. Their answers can only be replayed."""
    rng = random.Random(seed)
    for family, shape in [
        ("3x3", (3, 3, 0, 1)),
        ("4x4", (4, 4, 0, 1)),
        ("nine tiles on 6x6 with walls", (6, 6, 7, 20)),
        ("5x5", (5, 5, 0, 1)),
        ("10x10", (10, 10, 0, 1)),
    ]:
        for _ in range(count):
            goal = reference.default_goal(reference.random_board(rng, *shape))
            start = reference.walked(rng, goal, 100_000 + rng.randrange(2))
            yield Case(family, reference.text_of(start))


def shape_cases(seed, count):
    every = families.seeded_boards(seed, count * len(families.FAMILIES))
    for family, start, goal in every:
        goal = goal and reference.text_of(goal)
        yield Case(family, reference.text_of(start), goal)


def large_cases(seed, count):
    for height, width in (6, 6), (7, 7), (8, 8), (10, 10), (8, 15), (15, 15):
        goal = (*range(1, height * width), 0)
        for number in range(seed, seed + count):
            start = tile_game.shuffle(
                tile_game.Puzzle(width, goal, goal), number
            )
            yield Case(f"shuffled {height}x{width}", printed(width, start))


def bound_cases():
    for side, tiles in [
        (30, 200),
        (30, 450),
        (50, 1250),
        (100, 500),
        (100, 9999),
    ]:
        goal = (*range(1, tiles + 1), *[0] * (side * side - tiles))
        start = tile_game.shuffle(tile_game.Puzzle(side, goal, goal), 1)
        yield Case(f"{tiles} tiles on {side}x{side}", printed(side, start))
    cars = "RE\n0 2\n2 1\nh\nBL\n4 2\n2 1\nh\n"
    for y in (0, 1, 3, 4, 5):
        cars += f"A{y}\n0 {y}\n1 1\nh\nB{y}\n1 {y}\n1 1\nh\n"
    yield Case("Rush Hour with ten loose squares", cars, None, "No solution")


def table_cases(path):
    with open(path, newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            family = f"{path.stem} {row.get('family', '')}".strip()
            text = (
                row.get("board")
                or (path.with_suffix("") / row["file"]).read_text()
            )
            goal = None if row.get("goal", "-") == "-" else row["goal"]
            unknown = "No solution" if row.get("solvable") == "no" else "?"
            yield Case(family, text, goal, row.get("answer", unknown))


def detour(case, run):
    """The moves of an answer, for each that Manhattan distance counts."""
    game = tile_game.read_game(case.text, case.goal)
    is_tiles = isinstance(game, tile_game.TileGame)
    return length(run) / max(
        1, tile_game.start_distance(game.puzzle) if is_tiles else 1
    )


def report(family, cases, runs, scale):
    times = [run.seconds * scale for run in runs]
    seconds = statistics.median(times), statistics.mean(times), max(times)
    print(
        f"| {family} | {sum(map(is_proved, runs))} of {len(runs)}",
        f"{statistics.mean(map(length, runs)):.0f}",
        f"{max(map(detour, cases, runs)):.2f}",
        *(f"{figure:.2f}" for figure in seconds),
        f"{max(run.megabytes for run in runs):.0f} |",
        sep=" | ",
    )
    for case, run in zip(cases, runs):
        if case.answer != "?" and run.out and not is_proved(run):
            print(
                f"  unproved: {length(run)} moves for {len(case.answer.split())}"
            )


def run_basics(scale):
    def best(command, stdin=""):
        return min(measure(command, stdin) for _ in range(9)).seconds * scale

    print(f"`python -c pass`: {best([sys.executable, '-c', 'pass']):.3f} s")
    print(
        f"the sample: {best([sys.executable, SCRIPT, EXAMPLES / 'sample.txt']):.3f} s"
    )
    print(
        f"the hardest 3x3: {best([sys.executable, SCRIPT, '-'], '867/254/3.1'):.3f} s"
    )


def make_parser():
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("tables", nargs="*", type=Path)
    add("--baseline", help="the compiled C++ solver, to scale times by")
    add("--against", action="append", metavar="COMMIT", help="may be repeated")
    add("--jobs", type=int, default=1, help="boards at once, under --against")
    add("--fast", action="store_true", help="solve with --fast")
    add("--bounds", action="store_true")
    add("--judging", action="store_true")
    add("--large", action="store_true")
    add("--rates", action="store_true")
    add("--shapes", action="store_true")
    add("--traps", action="store_true")
    add("--classroom", action="store_true")
    add("--seed", type=int, default=1)
    add("--count", type=int, default=5, help="seeded boards in each family")
    return parser


def main():
    args = make_parser().parse_args()
    if args.classroom:
        return run_classroom()
    if args.judging:
        return run_judging()

    scale = 1
    if args.baseline:
        seconds = float(
            measure([args.baseline], YARDSTICK_BOARD).out.split()[1]
        )
        scale = YARDSTICK_SECONDS / seconds
        print(
            f"the baseline took {seconds:.2f} s: times are scaled by {scale:.2f}"
        )
    if args.rates:
        return run_rates(scale)
    if args.traps:
        return run_traps(range(args.seed, args.seed + args.count), scale)
    cases = [case for path in args.tables for case in table_cases(path)]
    cases += bound_cases() if args.bounds else []
    cases += large_cases(args.seed, args.count) if args.large else []
    if args.shapes or (args.against and not cases):
        cases += shape_cases(args.seed, args.count)
    if args.against:
        return compare(cases, args.against, args.jobs, scale)
    if not cases:
        run_basics(scale)
    grouped = defaultdict(list)
    for case in cases or seeded_cases(args.seed, args.count):
        grouped[case.family].append(case)

    print(
        "| Boards | Proved | Mean moves | Most per Manhattan | Median s | Mean s | Worst s | Peak MB |"
    )
    for family, members in grouped.items():
        runs = [solve(SCRIPT, it, ["--fast"] * args.fast) for it in members]
        report(family, members, runs, scale)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
