"""Each run is private and confined, and honest programs still run.

Every file that a program here tries to reach is a mock in the test's folder.
"""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import unittest
import venv
from pathlib import Path

from tests.support import BARE_PYTHON, CLASSROOM, ENVIRONMENT, SLOW, THOROUGH
from tests.support.classroom import NO_LANDLOCK, PYTHON, RIGHT, GradingCase

ASK = (
    "from grader.sandbox import launcher; exit(not launcher.landlock_version())"
)
HAS_LANDLOCK = not subprocess.call(
    [BARE_PYTHON, "-c", ASK], cwd=CLASSROOM, env=ENVIRONMENT
)
LINUX = unittest.skipUnless(sys.platform == "linux", "needs Linux")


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


class LimitsTest(GradingCase):
    def test_time_is_the_processors_and_waiting_has_three_times_as_much(self):
        self.hand_in(
            {
                "naps.py": "import time; time.sleep(0.6)\n" + RIGHT,
                "sleeps.py": "import time; time.sleep(99)",
                "spins.py": "while True: pass",
            }
        )
        self.grade("--timeout", 0.5)
        verdicts = {"naps": "shortest", "sleeps": "timeout", "spins": "timeout"}
        self.assertEqual(self.column("marks", "verdict"), verdicts)

    @LINUX
    def test_memory(self):
        self.hand_in(
            {"big.py": "x = bytearray(200 << 20)\n" + RIGHT, "small.py": RIGHT}
        )
        self.assertEqual(
            self.grade("--memory", 100), {"big": (0, 0), "small": (100, 0)}
        )
        self.assertIn("MemoryError", self.column("marks", "cause")["big"])

    def test_the_course_files_may_not_hold_the_answers(self):
        self.hand_in({"ann.py": RIGHT})
        for path in ".", "boards", "class":
            self.assert_refused(self.attempt("--with", path), "give away")


@LINUX
class SignalsTest(GradingCase):
    def start(self, *options):
        """Grade a program whose child waits. Return the grader and that child."""
        code = "import os, signal, time\n"
        code += "signal.signal(signal.SIGUSR1, lambda *_: exit())\n"
        code += "if not os.fork():\n"
        code += f"    os.mkdir({self.folder.name!r}); os.chdir({self.folder.name!r}); time.sleep(99)\n"
        self.hand_in({"ann.py": code + "os.wait()\n" + RIGHT})

        def default_signals():
            for number in signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP:
                signal.signal(number, signal.SIG_DFL)

        grader = subprocess.Popen(
            [
                BARE_PYTHON,
                CLASSROOM / "grade_class.py",
                "boards",
                "class",
                *options,
            ],
            cwd=self.folder,
            env=ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=default_signals,
        )
        self.addCleanup(grader.wait)
        self.addCleanup(grader.kill)
        self.wait_until(self.children)
        return grader, self.children()[0]

    def children(self):
        """The live processes that work in the folder that our program makes."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                place = os.readlink(process / "cwd")
                if re.search(f"tile-run-.*/{self.folder.name}", place):
                    found.append(process)
        return found

    def wait_until(self, holds):
        deadline = time.monotonic() + 30
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_the_runs_and_their_children_end_with_the_grader(self):
        for number in (signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM)[
            :THOROUGH
        ]:
            grader, _ = self.start("--timeout", "99")
            grader.send_signal(number)
            self.assertEqual(grader.wait(30), 130)
            self.wait_until(lambda: not self.children())

    @SLOW
    def test_a_pause_stops_the_runs_and_their_clock(self):
        grader, child = self.start("--timeout", "0.5")
        grader.send_signal(signal.SIGTSTP)
        self.wait_until(lambda: (child / "stat").read_text().split()[2] == "T")
        time.sleep(1.6)
        os.kill(int(child.name), signal.SIGUSR1)
        grader.send_signal(signal.SIGCONT)
        self.assertEqual(grader.wait(30), 0)
        self.assertEqual(self.column("marks", "verdict"), {"ann": "shortest"})
