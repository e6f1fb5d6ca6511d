"""Ways for the tests to run the program."""

import ast
import atexit
import contextlib
import gc
import io
import os
import subprocess
import sys
import tempfile
import unittest
import venv
from pathlib import Path
from unittest import mock

import tile_game
from tests.support import reference

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
CLASSROOM = EXAMPLES / "classroom"
SAMPLE = "2..1\n3.#4\n"
SAMPLE_MOVES = "3 R\n2 D\n1 L\n1 L\n1 L\n3 U\n2 R\n3 R\n2 U\n4 U\n"
HARD_FIFTEEN = "15 14 8 12/10 11 9 13/2 6 5 1/7 3 4 ."

# The seeded tests try so many times their usual number of cases.
THOROUGH = int(os.getenv("THOROUGH", "1"))
SLOW = unittest.skipIf(THOROUGH == 1, "takes seconds: set THOROUGH=2 or more")

# As in the command, searches are spared most of the collector's rounds.
if sys.implementation.name == "cpython":
    gc.set_threshold(200_000)

# Most of a short process is start-up. So processes keep their bytecode, and run
# in a Python that has no packages to load.
SCRATCH = tempfile.TemporaryDirectory()
atexit.register(SCRATCH.cleanup)
BARE_PYTHON = sys.executable
if os.name == "posix":
    venv.create(SCRATCH.name, symlinks=True)
    BARE_PYTHON = f"{SCRATCH.name}/bin/python"
SCRIPT = str(ROOT / "tile_game.py")
COMMAND = [BARE_PYTHON, "-m", "tile_game"]

# PYTHONUNBUFFERED would hide faults that only show when the output is flushed.
UNWANTED = "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "NO_COLOR"
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in UNWANTED}
ENVIRONMENT["PYTHONPYCACHEPREFIX"] = f"{SCRATCH.name}/bytecode"
SOLVER_ENVIRONMENT = {**ENVIRONMENT, "PYTHONPATH": str(ROOT)}


def process(*args, stdin=b"", env=(), command=COMMAND, **options):
    """Run the real command, and return the finished process with its output as bytes."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    options.update(
        {"input": stdin} if isinstance(stdin, bytes) else {"stdin": stdin}
    )
    env = {**SOLVER_ENVIRONMENT, **dict(env)}
    return subprocess.run(
        [*command, *map(str, args)], env=env, timeout=120, **options
    )


def run(*args, stdin=""):
    """Call `main`, which is much quicker than a process. Return (status, stdout, stderr)."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):  # noqa: SIM117
        with mock.patch(
            "sys.stdin", io.StringIO(stdin) if isinstance(stdin, str) else stdin
        ):
            status = tile_game.main([str(arg) for arg in args])
    return status, out.getvalue(), err.getvalue()


def puzzle_of(board, goal=None):
    return tile_game.parse(
        reference.text_of(board), goal and reference.text_of(goal)
    )


def state_of(board):
    return tuple(
        {".": 0, "#": -1}.get(c) if c in ".#" else int(c)
        for c in reference.cells_of(board)
    )


def printed(width, state):
    return tile_game.format_solution(
        tile_game.Solution(width, state, (), True, 0)
    )


def tuning(**constants):
    """Replace some of the solver's tuning numbers, in a `with` block."""
    return mock.patch.multiple(tile_game, **constants)


def forget_tables():
    tile_game.SHELF.clear()


def fresh_budget(progress=None):
    return tile_game.Budget(tile_game.Work(progress))


def stage(name, puzzle, table_bytes=20_000, budget=None, **constants):
    """Run one private stage by itself, and return its Solution.

    `constants` replace its tuning numbers meanwhile.
    """
    budget = budget or fresh_budget()
    search = {
        "IDA*": lambda: tile_game.table_search(puzzle, table_bytes, budget),
        "layers": lambda: tile_game.layer_search(puzzle, table_bytes, budget),
        "learning": lambda: tile_game.Learner(puzzle).search(False, budget),
        "learning from the goal": lambda: tile_game.Learner(puzzle).search(
            True, budget
        ),
        "construction": lambda: tile_game.construct(puzzle, budget),
        "all": lambda: tile_game.solve(puzzle, work=budget.work).steps,
    }[name]
    with tuning(**constants) if constants else contextlib.nullcontext():
        return tile_game.Solution(
            puzzle.width, puzzle.start, search(), False, 0
        )


def moves_of(solution):
    return solution and [
        f"{tile} {direction}" for tile, direction in solution.moves
    ]


def solver_names_used_in(folder):
    """Each NAME that the code in a folder uses as `tile_game.NAME`."""
    return {
        node.attr
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute)
        and getattr(node.value, "id", "") == "tile_game"
    }


def stats_of(stderr):
    return dict(line.split(": ") for line in stderr.splitlines())


class FolderCase(unittest.TestCase):
    """A test with a scratch folder."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return path

    def assert_refused(self, result, *words, status=2):
        self.assertEqual(result[:2], (status, ""), result)
        self.assertEqual(result[2].count("\n"), 1, result)
        for word in words:
            self.assertIn(word, result[2])
