"""Time the checker on large and awkward answers, and the reader on long runs.

Each answer is judged by a cold `--check`. Its time should grow no faster than its
size: the aim is 5 s plus 3 s for each MB, or 3 s if it is over a limit, and 600 MB.
"""

import random
import sys
import tempfile
from itertools import cycle, islice

import tile_game
from tests.benchmark.measuring import measure
from tests.support import SCRIPT

MOST = tile_game.MAX_ANSWER_ITEMS
EIGHT = "123/4.6/758"
FIFTEEN = "1 2 3 4/5 6 7 8/9 10 11 ./13 14 15 12"
CARS = "...B../...B../XX.B../....../..CC../......"
RUNS = " ", "-", ".", ":", "(", "10", "#", "a", "x"


def filled(form):
    """As many lines as fit in an answer. Each may show its number as {}."""
    lines = "".join(map(form.format, range(2**23 // len(form.format(0)))))
    return lines[: tile_game.MAX_ANSWER_BYTES]


def numbered(moves):
    return "".join(f"{n}. {move}\n" for n, move in enumerate(moves, 1))


def wander(board, moves):
    """A legal random walk, as a Solution."""
    puzzle, rng = tile_game.parse(board), random.Random(1)
    legal_steps, state, steps = tile_game.successors(puzzle), puzzle.start, []
    for _ in range(moves):
        steps.append(rng.choice(legal_steps(state)))
        state = tile_game.slide(state, steps[-1])
    return tile_game.Solution(puzzle.width, puzzle.start, steps, False, 0)


def moves_along(board, moves):
    return "".join(f"{a} {b}\n" for a, b in wander(board, moves).moves)


def answers():
    """(name, board, text) for each answer."""
    large = tile_game.format_board(50, (*range(1, 2500), 0))
    there_and_back = list(islice(cycle(["4 R", "4 L"]), MOST + 1))
    yield "blank lines", EIGHT, filled("\n")
    legends = "\n" * 2**20 + "Order: UDLR\n" * 2_000 + "5 U\n6 L\n"
    yield "many legends after blank lines", EIGHT, legends
    yield "a log of distinct lines", EIGHT, filled("expanded {} nodes, f=4\n")
    yield "a distinct number on each line", EIGHT, filled("{}\n")
    yield "moves, one a line", FIFTEEN, moves_along(FIFTEEN, MOST)
    yield "half as many, numbered", EIGHT, numbered(there_and_back[: MOST // 2])
    yield "moves, numbered", EIGHT, numbered(there_and_back[:-1])
    yield "moves, as one run of letters", EIGHT, "LR" * (MOST // 2)
    yield "100,000 moves on 50x50", large, moves_along(large, 100_000)
    yield "Rush Hour moves", CARS, "C 1 L\nC 1 R\n" * (MOST // 2)
    boards = tile_game.format_solution(wander(FIFTEEN, MOST // 4 - 1))
    yield "boards", FIFTEEN, boards
    yield "one move too many", EIGHT, numbered(there_and_back)
    yield "one row too many", FIFTEEN, boards + "1 2 3 4\n"
    yield "four million tiles on one line", EIGHT, filled("4 ")
    for unit in RUNS:
        text = f"no solution in 1 U ({unit * (2**20 // len(unit))}!"
        yield f"a run of {unit!r}", EIGHT, text
        yield f"a run of {unit!r}, for Rush Hour", CARS, text


def report(name, text, run, allowed):
    verdict = "refused" if run.status == 2 else run.out.split()[0].strip(":")
    is_over = run.seconds > allowed or run.megabytes > 600
    print(
        f"| {name} | {len(text) / 2**20:.1f} | {verdict} | {run.seconds:.1f}",
        f"{allowed:.1f}{' (missed)' * is_over} | {run.megabytes:.0f} |",
        sep=" | ",
        flush=True,
    )


def run_judging():
    print("| Input | MB | Result | Seconds | Target | Peak MB |")
    for name, board, text in answers():
        with tempfile.NamedTemporaryFile("w") as file:
            print(board, file=file, flush=True)
            command = [sys.executable, SCRIPT, "--check", "-", file.name]
            run = measure(command, text)
        allowed = 3 if run.status == 2 else 5 + 3 * len(text) / 2**20
        report(name, text, run, allowed)
    for unit in RUNS:
        for place, opening in ("a row", "[[1, "), ("a title", "12/3.\nNote "):
            text = f"{opening}{unit * (1_000_000 // len(unit))}?"
            run = measure([sys.executable, SCRIPT, "-"], text)
            report(f"{place} with a run of {unit!r}", text, run, 3)
