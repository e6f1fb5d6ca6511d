"""Run a solver as a cold process, measure it, and check its answer."""

import subprocess
import sys
import tempfile
from collections import namedtuple

import tile_game
from tests.support import printed, reference

Case = namedtuple("Case", "family text goal answer", defaults=[None, "?"])
Run = namedtuple("Run", "seconds megabytes status out err")

# A child's peak memory starts from its parent's, so a small fresh process does
# the measuring.
MEASURE = """
import os, sys
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(used.ru_utime + used.ru_stime, used.ru_maxrss, status >> 8, file=sys.stderr)
"""


def measure(command, stdin=""):
    done = subprocess.run(
        [sys.executable, "-S", "-c", MEASURE, *map(str, command)],
        input=stdin,
        capture_output=True,
        text=True,
    )
    *err, usage = done.stderr.splitlines()
    seconds, peak, status = map(float, usage.split())
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(seconds, megabytes, status, done.stdout, "\n".join(err))


def is_proved(run):
    return not (run.err or run.status)


def length(run):
    return run.out.count("\n")


def verify(case, run):
    """Fail unless it is the known answer, or unproved and a way to the goal."""
    if run.status == 3:
        print(f"{case.family}: {run.err}")
    elif case.answer != "?" and is_proved(run):
        expected = case.answer.replace(",", " ").strip("-")
        if "".join(run.out.split()) != "".join(expected.split()):
            sys.exit(f"wrong answer for\n{case.text}")
    else:
        puzzle = tile_game.parse(case.text, case.goal)
        start, goal = (
            reference.board_of(printed(puzzle.width, it)) for it in puzzle[1:]
        )
        if reference.after_moves(start, run.out.splitlines()) != goal:
            sys.exit(f"the answer stops short for\n{case.text}")


def solve(script, case, options):
    with tempfile.NamedTemporaryFile("w") as goal:
        print(case.goal, file=goal, flush=True)
        options = [*options, *["--goal", goal.name] * bool(case.goal)]
        run = measure(
            [sys.executable, script, "--moves", *options, "-"], case.text
        )
    verify(case, run)
    return run
