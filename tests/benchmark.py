"""Time the solver as whole processes, and check every answer. For Unix.

    python -m tests.benchmark                   seeded boards of its own
    python -m tests.benchmark TABLE.tsv ...     tables with a `board` or a `file` column

A table may also have `family`, `goal` and `answer` columns. A `file` lies in the folder that has
the table's name. A table without answers is taken to be too large, and is run with --fast.
"""

import argparse
import csv
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict, namedtuple
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(
    0, str(ROOT)
)  # So that it also runs as `python tests/benchmark.py`.

from tests import reference  # noqa: E402
from tests.support import COMMAND, EXAMPLES, stats_of  # noqa: E402

Case = namedtuple("Case", "family text goal answer options")
Run = namedtuple("Run", "seconds megabytes out err")
# Korf's first board, and the seconds that plain IDA* in C++ takes over it on the yardstick.
YARDSTICK_BOARD, YARDSTICK_SECONDS = (
    "4 13 6 8 12 15 14 0 10 11 7 4 5 9 1 3 2\n",
    10,
)
# A child's peak memory starts from its parent's, so a small fresh process does the measuring.
MEASURE = """
import os, sys
usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2]
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
"""


def measure(command, stdin=""):
    done = subprocess.run(
        [sys.executable, "-S", "-c", MEASURE, *map(str, command)],
        input=stdin,
        capture_output=True,
        text=True,
    )
    *err, usage = done.stderr.splitlines()
    seconds, peak = map(float, usage.split())
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(seconds, megabytes, done.stdout, "\n".join(err))


def seeded_cases(count):
    """Boards walked from their goals; the exact answers are not known, so they are replayed."""
    rng = random.Random(1)
    for family, shape, options in [
        ("3x3", (3, 3, 0, 1), []),
        ("4x4", (4, 4, 0, 1), []),
        ("nine tiles on 6x6 with walls", (6, 6, 7, 20), []),
        ("5x5, --fast", (5, 5, 0, 1), ["--fast"]),
        ("10x10, --fast", (10, 10, 0, 1), ["--fast"]),
    ]:
        for _ in range(count):
            goal = reference.default_goal(reference.random_board(rng, *shape))
            start = reference.walked(rng, goal, 100_000 + rng.randrange(2))
            yield Case(family, reference.text_of(start), None, "?", options)


def table_cases(path, default_options):
    with open(path, newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            family = f"{path.stem} {row.get('family', '')}".strip()
            text = (
                row.get("board")
                or (path.with_suffix("") / row["file"]).read_text()
            )
            goal = None if row.get("goal", "-") == "-" else row["goal"]
            answer = row.get(
                "answer", "No solution" if row.get("solvable") == "no" else "?"
            )
            fast = "answer" not in row and not default_options
            yield Case(
                family + ", --fast" * fast,
                text,
                goal,
                answer,
                ["--fast"] * fast,
            )


def verify(case, out, proved):
    """Fail unless the output is the known answer, or unproved and a way to the goal."""
    if case.answer != "?" and (
        proved or "No solution" in (case.answer, out.strip())
    ):
        if "".join(out.split()) != "".join(
            case.answer.replace(",", " ").strip("-").split()
        ):
            sys.exit(f"wrong answer for\n{case.text}")
        return
    rows = [line.split() for line in case.text.strip().splitlines()]
    if len(rows) > 1 and rows[0] == [
        str(len(rows) - 1)
    ]:  # A size line, and 0 for the empty.
        start = tuple(
            tuple("." if cell == "0" else cell for cell in row)
            for row in rows[1:]
        )
    else:
        start = reference.board_of(case.text)
    goal = (
        reference.board_of(case.goal)
        if case.goal
        else reference.default_goal(start)
    )
    if reference.after_moves(start, out.splitlines()) != goal:
        sys.exit(f"the answer stops short for\n{case.text}")


def run_cold(family, cases, scale, folder):
    runs, proved = [], 0
    for case in cases:
        (folder / "goal").write_text(case.goal or "")
        options = [
            *case.options,
            *(["--goal", folder / "goal"] if case.goal else []),
        ]
        runs.append(measure([*COMMAND, "--moves", *options, "-"], case.text))
        proved += not runs[-1].err
        verify(case, runs[-1].out, not runs[-1].err)
    times = sorted(run.seconds * scale for run in runs)
    figures = (
        statistics.median(times),
        statistics.mean(times),
        times[len(times) * 9 // 10],
        times[-1],
    )
    moves = statistics.mean(run.out.count("\n") for run in runs)
    print(
        f"| {family} | {proved} of {len(runs)} | {moves:.0f} | "
        + " | ".join(f"{figure:.2f}" for figure in figures)
        + f" | {max(run.megabytes for run in runs):.0f} |",
        flush=True,
    )


def run_batch(family, cases, scale):
    with tempfile.TemporaryDirectory() as folder:
        for number, case in enumerate(cases):
            Path(folder, f"{number:05}").write_text(case.text)
        run = measure([*COMMAND, "--moves", *cases[0].options, folder])
    results = run.out.split("\n\n==> ")
    if len(results) != len(cases):
        sys.exit(f"{len(results)} results for {len(cases)} boards\n{run.err}")
    proved = [f"{number:05}: " not in run.err for number in range(len(cases))]
    for case, result, is_proved in zip(cases, results, proved):
        verify(case, result.partition("\n")[2], is_proved)
    print(
        f"{family} in one process: {sum(proved)} of {len(cases)} proved, "
        f"{run.seconds * scale:.1f} s, {run.megabytes:.0f} MB"
    )


def run_basics(scale):
    def best(command, stdin=""):
        return min(measure(command, stdin) for _ in range(9))

    idle, sample = (
        best([sys.executable, "-c", "pass"]),
        best([*COMMAND, EXAMPLES / "sample.txt"]),
    )
    print(
        f"the sample: {sample.seconds / idle.seconds:.1f} times `python -c pass`"
    )
    worst = max(
        best([*COMMAND, "-"], text).seconds
        for text in ("867/254/3.1", "647/85./321")
    )
    print(f"the two 31-move 3x3 boards: {worst * scale:.2f} s")
    for side in (32, 100):
        rng = random.Random(2)
        goal = reference.default_goal(
            reference.random_board(rng, side, side, side * side // 8, 3)
        )
        text = reference.text_of(reference.walked(rng, goal, 50_000))
        seconds = best([*COMMAND, "--solvable", "-"], text).seconds
        print(f"a verdict on {side}x{side} with walls: {seconds * scale:.2f} s")
    text = reference.text_of(reference.walked(rng, goal, 1))
    print(
        f"100x100, one move from its goal: {best([*COMMAND, '-'], text).seconds * scale:.2f} s"
    )

    # This board takes plain A* some 300,000 expansions.
    text = "5 2 8 4/13 1 3 10/11 7 . 6/9 14 15 12"
    run = best([*COMMAND, "--heuristic", "manhattan", "--stats", "-"], text)
    stats = stats_of(run.err)
    expanded = int(stats["expanded"])
    stored = (
        int(stats["generated"]) - expanded
    )  # It never stores the move that undoes the last.
    print(
        f"plain A* on a 4x4: {expanded / (run.seconds - sample.seconds) / scale:,.0f} expansions"
        f" a second, {(run.megabytes - sample.megabytes) * 1e6 / stored:.0f} bytes a state"
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument(
        "--baseline",
        help="the compiled C++ solver: scale times to the yardstick",
    )
    parser.add_argument(
        "--batch", action="store_true", help="solve each family in one process"
    )
    parser.add_argument(
        "--no-fast", action="store_true", help="default options for every table"
    )
    parser.add_argument(
        "--count", type=int, default=5, help="seeded boards in each family"
    )
    args = parser.parse_args()

    scale = 1
    if args.baseline:
        seconds = float(
            measure([args.baseline], YARDSTICK_BOARD).out.split()[1]
        )
        scale = YARDSTICK_SECONDS / seconds
        print(
            f"the baseline took {seconds:.2f} s, so times are multiplied by {scale:.2f}"
        )
    if not args.tables:
        run_basics(scale)
    cases = [
        case for path in args.tables for case in table_cases(path, args.no_fast)
    ]
    families = defaultdict(list)
    for case in cases or seeded_cases(args.count):
        families[case.family].append(case)
    if not args.batch:
        print(
            "| Boards | Proved | Mean moves | Median s | Mean s | 90% s | Worst s | Peak MB |"
        )
    with tempfile.TemporaryDirectory() as folder:
        for family, members in families.items():
            if args.batch:
                run_batch(family, members, scale)
            else:
                run_cold(family, members, scale, Path(folder))


if __name__ == "__main__":
    main()
