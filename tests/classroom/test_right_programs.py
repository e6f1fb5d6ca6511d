"""A right program never loses marks because of the sandbox."""

import multiprocessing
import subprocess
import sys
import unittest
import venv

from tests.support import BARE_PYTHON
from tests.support.classroom import (
    HAS_LANDLOCK,
    LINUX,
    NO_LANDLOCK,
    RIGHT,
    UNIX,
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
ALIAS = """import errno, os, sys
def refuse(event, args):
    names = sys.executable, os.path.realpath(sys.executable)
    if event == 'open' and args[1] and args[0] in names:
        raise OSError(errno.EINVAL, 'Invalid argument')
sys.addaudithook(refuse)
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
            "waits.py": "import asyncio; asyncio.run(asyncio.sleep(0))\n"
            + RIGHT,
            "packages.py": "import importlib.metadata as it; list(it.distributions())\n"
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

    def own_python(self):
        """Grade with a new virtual environment, and return its site-packages."""
        venv.create(self.folder / "env", symlinks=True)
        self.interpreter = str(self.folder / "env/bin/python")
        self.as_process = True
        return next(self.folder.glob("env/lib/*/site-packages"))

    @UNIX
    def test_a_python_like_the_microsoft_stores(self):
        """Its python.exe cannot be opened, and sys.prefix is on sys.path."""
        packages = self.own_python()
        (packages / "prefix.pth").write_text(
            f"{self.folder / 'env'}\nimport alias\n"
        )
        (packages / "alias.py").write_text(ALIAS)
        code = "import importlib.metadata as it; list(it.distributions())\n"
        self.assert_all_right({"ann.py": code + RIGHT})

    @UNIX
    def test_packages_whose_files_are_links_as_in_homebrew(self):
        packages = self.own_python()
        for name in "brew/__init__.py", "brew/a/b/c/moves.py", "single.py":
            link = packages / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(self.write(f"Cellar/1.0/{name}", "PATH = '1 L'"))
        (packages / "key").symlink_to(self.write("boards/a.txt_sol", "1 L 1 L"))
        code = (
            "import brew.a.b.c.moves as it, single; print(it.PATH, single.PATH)"
        )
        self.assert_all_right({"ann.py": code})
        self.hand_in(
            {"bob.py": f"print(open({str(packages / 'key')!r}).read())"}
        )
        self.assertEqual(self.grade()["bob"], (0, 1))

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
