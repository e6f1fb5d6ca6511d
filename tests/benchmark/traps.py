"""How many buggy A* programs the default boards of make_boards.py catch."""

import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.benchmark.measuring import measure
from tests.support import CLASSROOM, buggy, reference

SHAPES = [
    "--like 3x3",
    "--like 3x3 --goal empty-first",
    "--like 3x3 --goal snail",
    "--like 123/456/7..",
    "--like 4x4",
    "--like 2..1/3.#4",
]


def made_with(options):
    """Run make_boards.py. Return the run, and each file's shortest path."""
    with tempfile.TemporaryDirectory() as folder:
        script = CLASSROOM / "make_boards.py"
        run = measure([sys.executable, script, folder, *options.split()])
        return run, {
            path.name: list(
                map(reference.board_of, path.read_text().split("\n\n"))
            )
            for path in Path(folder).glob("*_sol")
        }


def caught(programs, paths):
    """How many programs with each bug give a longer answer on some board."""
    lengths = {path[0]: len(path) - 1 for path in paths}
    goal = paths[0][-1]
    return Counter(
        it.bug for it in programs if buggy.is_caught(it, lengths, goal)
    )


def run_traps(seeds, scale):
    print("| Options | Without traps | Mean | Fewest | Worst s | Peak MB |")
    for shape in SHAPES:
        runs, before, after, missed = [], [], [], Counter()
        for seed in seeds:
            programs = buggy.programs(seed)
            run, paths = made_with(f"{shape} --seed {seed}")
            plain = [paths[it] for it in paths if not it.startswith("trap")]
            found = caught(programs, list(paths.values()))
            runs.append(run)
            before.append(sum(caught(programs, plain).values()))
            after.append(sum(found.values()))
            missed += Counter(it.bug for it in programs) - found
        print(
            f"| `{shape}` | {statistics.mean(before):.0f}",
            f"{statistics.mean(after):.0f}",
            min(after),
            f"{max(run.seconds for run in runs) * scale:.1f}",
            f"{max(run.megabytes for run in runs):.0f} |",
            sep=" | ",
        )
        print(f"  missed in all: {dict(missed)}", flush=True)
