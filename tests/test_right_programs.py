"""A right program never loses marks because of the sandbox."""

import multiprocessing
import subprocess
import sys
import unittest

from tests.support import BARE_PYTHON
from tests.support.classroom import (
    HAS_LANDLOCK,
    LINUX,
    NO_LANDLOCK,
    RIGHT,
    GradingCase,
)

POOL = """import multiprocessing
def move(number): return '1 L'
if __name__ == '__main__':
    with multiprocessing.get_context({!r}).Pool(1) as pool:
        print(*pool.map(move, [0, 1]))
"""
MANAGER = """import multiprocessing
if __name__ == '__main__':
    print(*multiprocessing.Manager().list(['1 L', '1 L']))
"""


class HookTest(GradingCase):
    """As on a system without Landlock."""

    patch = NO_LANDLOCK

    def assert_all_right(self, programs, *options):
        self.hand_in(programs)
        grades = self.grade(*options)
        self.assertEqual(set(grades.values()), {(100, 0)}, self.rows("marks"))

    def test_files_and_imports(self):
        self.write("starter/course.py", "MOVES = '1 L 1 L'")
        programs = {
            "data/src/Tile_Game.py": "import resource; print(open(resource.NAME).read())",
            "data/src/resource.py": "NAME = 'moves.txt'",
            "data/src/moves.txt": "1 L 1 L",
            "same_names/tile_game.py": "import sandbox",
            "same_names/sandbox.py": RIGHT,
            "logs.py": "import logging, tempfile, pathlib\n"
            "logging.basicConfig(filename='log'); tempfile.TemporaryFile()\n"
            "with tempfile.TemporaryDirectory(): pass\n"
            "(pathlib.Path.home() / 'cache').write_text('')\n" + RIGHT,
            "random.py": "import random; random.seed(1)\n" + RIGHT,
            "starts.py": "import course; print(course.MOVES)",
            "own_starter/tile_game.py": "import course; print(course.OWN)",
            "own_starter/course.py": "OWN = '1 L 1 L'",
            "parent.py": "import sys; sys.path.insert(0, '..'); import colorsys\n"
            + RIGHT,
            "frame.py": "print('\\u2500')\n" + RIGHT,
            "machine.py": "import platform; platform.platform()\n" + RIGHT,
            "threads.py": "import os; assert os.environ['OMP_NUM_THREADS'] == '1'\n"
            "assert os.environ['OPENBLAS_NUM_THREADS'] == '1'\n" + RIGHT,
        }
        if sys.platform == "linux":  # What psutil reads.
            programs["stats.py"] = (
                "open('/proc/stat'); open('/proc/self/statm')\n" + RIGHT
            )
        self.assert_all_right(programs, "--with", "starter/course.py")

    def test_multiprocessing(self):
        methods = multiprocessing.get_all_start_methods()
        programs = {f"{method}.py": POOL.format(method) for method in methods}
        programs[f"deep/{'a' * 50}/{'b' * 50}/tile_game.py"] = MANAGER
        self.assert_all_right(programs)

    def test_a_script_runs_as_python_would_run_it(self):
        code = "import sys\nprint(sys.argv[1:], __name__, __spec__, type(__builtins__))\n"
        code += "def fail(): 1 / 0\nfail()"
        self.hand_in({"ann/tile_game.py": code})
        self.grade()
        plain = subprocess.run(
            [BARE_PYTHON, "tile_game.py", "input.txt"],
            cwd=self.folder / "class/ann",
            capture_output=True,
            text=True,
        )
        self.assertEqual(self.output("ann"), plain.stdout)
        self.assertEqual(
            self.output("ann", "err").count("File "),
            plain.stderr.count("File "),
        )


@unittest.skipUnless(HAS_LANDLOCK, "this system has no Landlock")
class KernelTest(HookTest):
    patch = ""


class BrokenSandboxTest(GradingCase):
    def setUp(self):
        super().setUp()
        self.write("boards/b.txt", ".1")
        self.hand_in({"ann.py": RIGHT})

    def test_a_failure_of_the_launcher_is_no_students_run(self):
        broken = self.write("start.py", "raise RuntimeError('our bug')")
        self.patch = (
            "def test_itself(sandbox):\n"
            f"    confinement.START = {str(broken)!r}\n"
            "confinement.Sandbox.test_itself = test_itself"
        )
        status, _, err = self.attempt()
        self.assertEqual(status, 2)
        self.assertRegex(err, "sandbox failed.*our bug")
        self.assertEqual(self.rows("marks"), [])

    def test_nobody_is_marked_where_the_sandbox_cannot_work(self):
        # On such a disk, the rules that allow reading have no effect.
        patch = (
            "usual = confinement.Sandbox.launching\n"
            "def launching(sandbox, *arguments):\n"
            "    sandbox.readable = []\n"
            "    return usual(sandbox, *arguments)\n"
            "confinement.Sandbox.launching = launching"
        )
        self.assert_refused(
            self.attempt(patch=patch), "sandbox does not work", "/mnt/c"
        )
        self.assertFalse((self.folder / "marks").exists())

    @LINUX
    def test_too_little_memory_for_python_itself(self):
        self.assert_refused(self.attempt("--memory", 1), "--memory")
