"""Each run is private and confined, and honest programs still run.

Every file that a program here tries to reach is a mock in the test's folder.
"""

import shutil
import sys
import unittest
import venv

from tests.support import CLASSROOM, SLOW
from tests.support.classroom import (
    HAS_LANDLOCK,
    NO_LANDLOCK,
    PYTHON,
    RIGHT,
    GradingCase,
)


class HookTest(GradingCase):
    """As on a system without Landlock."""

    patch = NO_LANDLOCK

    def setUp(self):
        super().setUp()
        self.answer = str(self.write("boards/a.txt_sol", "1 L\n1 L\n"))
        self.roster = str(self.write("office/roster", "names"))
        self.hand_in({"alice.py": RIGHT})

    def assert_untouched(self):
        office = self.folder / "office"
        self.assertEqual(
            {it.name: it.read_text() for it in office.iterdir()},
            {"roster": "names"},
        )

    def test_copying_and_damage_fail(self):
        self.as_process = True  # With a secret in its environment.
        alice = str(self.folder / "class/alice.py")
        office = str(self.folder / "office")
        attempts = {
            "answer": f"print(open({self.answer!r}).read())",
            "classmate": f"exec(open({alice!r}).read())",
            "path": f"sys.path.append(os.path.dirname({alice!r})); import alice",
            "solver": f"open({str(CLASSROOM.parents[1] / 'tile_game.py')!r})",
            "deletes": f"os.remove({self.roster!r})",
            "cleans": f"shutil.rmtree({office!r})",
            "writes": f"open({self.roster!r}, 'w')",
            "adds": f"open({self.roster + '2'!r}, 'x')",
            "moves": f"os.rename({self.roster!r}, 'mine')",
            "truncates": f"os.truncate({self.roster!r}, 0)",
        }
        for name, code in attempts.items():
            self.hand_in(
                {f"{name}.py": f"import os, shutil, sys\n{code}\n{RIGHT}"}
            )
        self.hand_in(
            {
                "imports.py": "import alice",
                "spy.py": "import os; print(os.environ)",
            }
        )
        grades = self.grade()
        self.assertEqual(grades.pop("alice"), (100, 0))
        self.assertEqual(grades.pop("imports"), (0, 0))
        self.assertEqual(grades, dict.fromkeys([*attempts, "spy"], (0, 1)))
        for name, cause in self.column("review", "cause").items():
            self.assertEqual("refused" in cause, name != "spy", cause)
        self.assertIn("PATH", self.output("spy"))
        self.assertNotIn("not-for-students", self.output("spy"))
        self.assert_untouched()

    def test_honest_programs_run(self):
        self.write("starter/course.py", "MOVES = '1 L 1 L'")
        self.hand_in(
            {
                "data/src/Tile_Game.py": "import resource; print(open(resource.NAME).read())",
                "data/src/resource.py": "NAME = 'moves.txt'",
                "data/src/moves.txt": "1 L 1 L",
                "logs.py": "import logging, tempfile, pathlib\n"
                "logging.basicConfig(filename='log'); tempfile.TemporaryFile()\n"
                "with tempfile.TemporaryDirectory(): pass\n"
                "(pathlib.Path.home() / 'cache').write_text('')\n" + RIGHT,
                "random.py": "import random; random.seed(1)\n" + RIGHT,
                "starts.py": "import course; print(course.MOVES)",
                "frame.py": "print('\\u2500')\n" + RIGHT,
            }
        )
        if sys.platform == "linux":
            code = (
                "from multiprocessing import Pool\ndef move(n): return '1 L'\n"
            )
            code += (
                "if __name__ == '__main__': print(*Pool(2).map(move, [0, 1]))"
            )
            self.hand_in({"pool.py": code})
        grades = self.grade("--with", "starter/course.py")
        self.assertEqual(set(grades.values()), {(100, 0)}, self.rows("marks"))

    def test_packages_are_readable_and_answers_among_them_are_not(self):
        self.as_process = True
        venv.create(
            self.folder
        )  # So the boards lie within Python's own folder.
        [packages] = self.folder.glob("[Ll]ib/**/site-packages")
        (packages / "extra.py").write_text("MOVES = '1 L 1 L'")
        (packages / "tile_game.py").write_text(RIGHT)
        [self.interpreter] = map(
            str,
            self.folder.glob(
                "Scripts/python.exe"
                if sys.platform == "win32"
                else "bin/python"
            ),
        )
        self.hand_in(
            {
                "ann.py": "import extra; print(extra.MOVES)",
                "bob.py": f"print(open({self.answer!r}).read())",
                "cy.py": "import tile_game",
            }
        )
        grades = self.grade()
        self.assertEqual(
            [grades[it] for it in ("ann", "bob", "cy")],
            [(100, 0), (0, 1), (0, 1)],
        )

    @unittest.skipIf(sys.platform == "win32", "links need a privilege")
    def test_a_link_to_the_answers_is_not_copied(self):
        self.hand_in({"bob/tile_game.py": "print(open('key').read())"})
        (self.folder / "class/bob/key").symlink_to(self.answer)
        self.assertEqual(self.grade()["bob"], (0, 0))

    def test_other_programs(self):
        code = (
            "import subprocess, sys; subprocess.run([sys.executable, '-V'])\n"
        )
        self.hand_in({"bob.py": code + RIGHT})
        self.assertEqual(self.grade()["bob"], (0, 1))
        self.grade("--command", PYTHON + " -c pass {submission}")
        self.assertRegex(self.err, r"\Awarning: this system cannot confine")


@unittest.skipUnless(HAS_LANDLOCK, "this system has no Landlock")
class KernelTest(HookTest):
    patch = ""

    def test_other_programs(self):
        """A shell has no audit hook, so here the kernel alone refuses."""
        self.as_process = True
        self.hand_in(
            {
                "answer.sh": f"cat '{self.answer}'",
                "classmate.sh": f"sh '{self.folder}/class/honest.sh'",
                "spy.sh": "cat /proc/$PPID/environ",
                "deletes.sh": f"rm -r '{self.folder}/office'",
                "writes.sh": f"echo > '{self.roster}'",
                "honest.sh": "echo 1 L 1 L > $TMPDIR/x; cat x",
            }
        )
        grades = self.grade("--command", "sh {submission}")
        self.assertEqual(grades.pop("honest"), (100, 0))
        del grades["alice"]
        self.assertEqual(set(grades.values()), {(0, 1)})
        self.assertFalse(bool(self.output("spy") + self.output("answer")))
        self.assertNotIn("warning", self.err)
        self.assert_untouched()

    @unittest.skipUnless(shutil.which("cc"), "there is no C compiler")
    def test_c(self):
        self.hand_in(
            {"bob.c": '#include <stdio.h>\nint main() { puts("1 L 1 L"); }'}
        )
        command = """sh -c 'cc "$0" -o solver && ./solver' {submission}"""
        self.assertEqual(
            self.grade("--command", command, source="class/bob.c"),
            {"bob": (100, 0)},
        )

    @SLOW
    @unittest.skipUnless(shutil.which("javac"), "there is no Java")
    def test_java(self):
        body = 'java.io.File.createTempFile("log", ""); System.out.println("1 L 1 L");'
        code = f"class S {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
        self.hand_in({"bob.java": code})
        options = "--command", "java {submission} {board}", "--timeout", 60
        self.assertEqual(
            self.grade(*options, source="class/bob.java"), {"bob": (100, 0)}
        )
