"""Run earlier commits beside the working tree, and list what got worse."""

import statistics
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmark.measuring import is_proved, length, solve
from tests.support import ROOT

MOST_MEGABYTES = 500

# A run is much slower if it takes both so many times and so many seconds more.
SLOWDOWN_FACTOR = 3
SLOWDOWN_SECONDS = 2


def setback(ours, theirs):
    """How our answer is worse than theirs, or None if it is not."""
    if ours.status:
        return None if theirs.status else f"new status {ours.status:.0f}"
    if is_proved(theirs) and not is_proved(ours):
        return "lost proof"
    if is_proved(theirs) and ours.out != theirs.out:
        return "other bytes"
    if not theirs.status and length(ours) > length(theirs):
        return "longer answer"
    return None


def is_much_slower(ours, theirs):
    allowed = theirs.seconds * SLOWDOWN_FACTOR
    return ours.seconds > max(allowed, theirs.seconds + SLOWDOWN_SECONDS)


def findings(runs):
    """Yield (what, than whom) for one board. Our run is the first."""
    (us, ours), *others = runs.items()
    if ours.megabytes > MOST_MEGABYTES:
        yield "too much memory", us
    for name, theirs in others:
        if worse := setback(ours, theirs):
            yield worse, name
        if name != "--fast" and is_much_slower(ours, theirs):
            yield "large slowdown", name


def outline(run, scale):
    answer = f"{length(run)} {'proved' if is_proved(run) else 'unproved'}"
    answer = f"status {run.status:.0f}" if run.status else answer
    return f"{answer}, {run.seconds * scale:.1f} s, {run.megabytes:.0f} MB"


def compare(cases, commits, jobs, scale):
    """Print each finding as it comes, and then the totals."""
    with tempfile.TemporaryDirectory() as scratch:
        # A copy, so that the tree can be edited meanwhile.
        sources = {"ours": (ROOT / "tile_game.py").read_bytes()}
        for commit in commits:
            show = ["git", "show", f"{commit}:tile_game.py"]
            sources[commit] = subprocess.check_output(show, cwd=ROOT)
        scripts = {}
        for number, (name, source) in enumerate(sources.items()):
            scripts[name] = Path(scratch, f"{number}.py")
            scripts[name].write_bytes(source)

        def run_all(case):
            runs = {name: solve(it, case, []) for name, it in scripts.items()}
            if not is_proved(runs["ours"]):
                runs["--fast"] = solve(scripts["ours"], case, ["--fast"])
            return runs

        results = []
        found = Counter()
        with ThreadPoolExecutor(jobs) as pool:
            for case, runs in zip(cases, pool.map(run_all, cases)):
                results.append(runs)
                for what, name in findings(runs):
                    found[what, name] += 1
                    print_finding(case, what, name, runs, scale)
    print_totals(results, scripts, found, scale)
    print_lengths(cases, results, scripts)


def print_lengths(cases, results, names):
    print("| Mean moves |", " | ".join(names), "|")
    for family in dict.fromkeys(case.family for case in cases):
        own = [
            runs for case, runs in zip(cases, results) if case.family == family
        ]
        means = (
            statistics.mean(length(it[name]) for it in own) for name in names
        )
        print(f"| {family} |", " | ".join(f"{it:.1f}" for it in means), "|")


def print_finding(case, what, name, runs, scale):
    board, goal = (
        text and text.strip().replace("\n", "/")
        for text in (case.text, case.goal)
    )
    ours, theirs = (outline(runs[it], scale) for it in ("ours", name))
    print(f"{what} ({case.family}): ours {ours}; {name} {theirs}")
    print(f"  --board '{board}'" + f" --goal '{goal}'" * bool(goal), flush=True)


def print_totals(results, names, found, scale):
    print("| Solver | Proved | Status 3 | Total s | Worst s | Peak MB |")
    for name in names:
        runs = [each[name] for each in results]
        times = [run.seconds * scale for run in runs]
        print(
            f"| {name} | {sum(map(is_proved, runs))} of {len(runs)}",
            sum(run.status == 3 for run in runs),
            f"{sum(times):.0f} | {max(times):.1f}",
            f"{max(run.megabytes for run in runs):.0f} |",
            sep=" | ",
        )
    for (what, name), count in sorted(found.items()):
        print(f"{what}, against {name}: {count}")
    if not found:
        print("Nothing got worse.")
