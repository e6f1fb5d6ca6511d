"""From a folder of submissions to grades.csv."""

import csv
import json
import os
import shlex
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from tests.support import CLASSROOM, EXAMPLES, ROOT, ClassroomCase

RIGHT = "print('1 L 1 L')\n"
LONGER = "print('1 L 1 R 1 L 1 L')\n"


class GradingCase(ClassroomCase):
    def setUp(self):
        super().setUp()
        self.write("boards/a.txt", "..1")

    def hand_in(self, submissions):
        for name, code in submissions.items():
            self.write(f"class/{name}", code)

    def grade(self, *options):
        status, self.out, self.err = self.program(
            "grade_class", "boards", "class", *options
        )
        self.assertEqual(status, 0, self.err)
        return {
            name: (float(row["score"]), int(row["review"]))
            for name, row in self.table("grades").items()
        }

    def table(self, name):
        path = self.folder / "marks" / f"{name}.csv"
        with open(path, encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}


class GradesTest(GradingCase):
    def test_every_entry_has_a_row(self):
        self.write("boards/b.txt", ".1")
        self.hand_in(
            {
                "half.py": RIGHT,
                "half.zip": "PK",
                "=long.py": LONGER,
                "vague.py": "print('done')",
                "Zo\xeb.zip": "PK",
                "nested/src/tile_game.py": RIGHT,
                ".DS_Store": "",
            }
        )
        grades = self.grade()
        self.assertEqual(
            grades,
            {
                "'=long": (25, 0),
                "Zo\xeb": (0, 2),
                "half": (50, 0),
                "half.zip": (0, 2),
                "nested": (0, 2),
                "vague": (0, 2),
            },
        )
        self.assertIn("To review: Zo", self.out)
        self.assertTrue(self.out.endswith(", half.zip, nested, vague\n"))
        self.assertNotIn("Zo\xeb", self.table("marks"))
        feedback = {
            k: row["feedback"] for k, row in self.table("grades").items()
        }
        self.assertRegex(feedback["half"], "1 of 2.*b.txt: wrong.*not legal")
        self.assertIn("Zo\xeb.zip", feedback["Zo\xeb"])
        self.assertIn("tile_game.py", feedback["nested"])
        head = b"\xef\xbb\xbfstudent,score,review,feedback\r\n"
        self.assertTrue(
            (self.folder / "marks/grades.csv").read_bytes().startswith(head)
        )
        self.assertEqual(self.grade("--rejudge"), grades)
        self.assertEqual(
            self.grade("--rejudge", "--longer", 0.9)["'=long"], (45, 0)
        )

    def test_a_program_that_cannot_start_is_for_review(self):
        self.hand_in({"ann.txt": "notes"})
        self.assertEqual(
            self.grade("--command", "{submission}"), {"ann": (0, 1)}
        )

    def test_a_goal_and_standard_input(self):
        self.write("boards/a.txt", "1..")
        self.write("boards/a.txt_sol", "1..\n\n.1.\n\n..1\n")
        self.hand_in({"ann.py": "print(input().count('.') * '1 R\\n')"})
        self.assertEqual(self.grade("--stdin"), {"ann": (0, 0)})
        self.assertIn("is --goal right?", self.err)
        goal = "--goal", "empty-first"
        self.assertEqual(self.grade(*goal, "--rejudge"), {"ann": (100, 0)})
        self.assertNotIn("--goal", self.err)
        self.assertEqual(self.grade(*goal), {"ann": (0, 0)})

    def test_rush_hour(self):
        self.write("boards/a.txt", (EXAMPLES / "rush-hour.txt").read_text())
        moves = (EXAMPLES / "rush-hour.txt_sol").read_text()
        self.hand_in(
            {"ann.py": f"print({moves!r})", "bob.py": "print('No solution')"}
        )
        self.assertEqual(self.grade(), {"ann": (100, 0), "bob": (0, 0)})
        self.assertEqual(
            self.table("marks")["bob"]["shortest"], str(moves.count("\n"))
        )


class RejudgeTest(GradingCase):
    def test_a_folder_from_the_last_release(self):
        # Written by release 1.1.0. Never record it again.
        files = json.loads(
            (ROOT / "tests" / "support" / "released_marks.json").read_text()
        )
        for name, text in files.items():
            self.write(name, text)
        before = self.table("marks")
        self.hand_in({"ann.py": "", "late.py": RIGHT})  # Neither may be run.
        grades = self.grade("--rejudge")
        self.assertEqual(before["ann"]["verdict"], "wrong")
        self.assertEqual((grades["ann"], grades["late"]), ((100, 0), (0, 1)))
        after = self.table("marks")
        self.assertEqual(
            [after[it] for it in ("'=cy", "di")], [before["'=cy"], before["di"]]
        )
        self.assertEqual(
            after["bob"], {**before["bob"], "cause": "ended by SIGKILL"}
        )
        self.hand_in({"di.py": ""})
        self.assertEqual(self.grade()["late"], (100, 0))

    def test_marks_are_neither_dropped_nor_given_for_other_boards(self):
        self.hand_in({"ann.py": RIGHT, "bob.py": RIGHT})
        self.grade()
        rejudge = "grade_class", "boards", "class", "--rejudge"
        self.write("boards/a.txt", ".1.")
        self.assert_refused(self.program(*rejudge), "other boards")
        self.write("boards/a.txt", "..1")
        (self.folder / "class/bob.py").unlink()
        self.assert_refused(self.program(*rejudge), "bob")
        self.write("marks/grades.csv", "mine")
        self.assert_refused(self.program(*rejudge), "grades.csv")


class IsolationTest(GradingCase):
    def test_a_classmates_name_hides_no_module(self):
        ann = "import random, re, helper\nrandom.seed(re.I)\n"
        ann += "if __name__ == '__main__' and __file__.endswith('ann.py'):\n"
        ann += "    print(helper.MOVES)\n"
        self.hand_in(
            {
                "ann.py": ann,
                "random.py": RIGHT,
                "re.py": "raise SystemExit(1)",
                "helper.py": "MOVES = '1 L 1 L'",
            }
        )
        command = shlex.quote(sys.executable) + " -B {submission} {board}"
        for options in (), ("--command", command):
            grades = self.grade(*options)
            self.assertEqual([grades["ann"], grades["random"]], [(100, 0)] * 2)

    def test_jobs_are_capped_at_the_processors(self):
        self.hand_in({"ann.py": RIGHT})
        self.grade("--jobs", 9999)
        self.assertIn("no more processors", self.err)


@unittest.skipUnless(sys.platform == "linux", "looks in /proc")
class SignalsTest(GradingCase):
    def start(self, *options):
        """Start grading a program that waits for a file. Return both processes."""
        pid, go = self.folder / "pid", self.folder / "go"
        pid.unlink(missing_ok=True)
        code = f"import os, time\nos.symlink(str(os.getpid()), {str(pid)!r})\n"
        code += f"while not os.path.exists({str(go)!r}): time.sleep(0.01)\n"
        self.hand_in({"ann.py": code + RIGHT})

        def default_signals():
            for number in signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP:
                signal.signal(number, signal.SIG_DFL)

        grader = subprocess.Popen(
            [
                sys.executable,
                CLASSROOM / "grade_class.py",
                "boards",
                "class",
                *options,
            ],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=default_signals,
        )
        self.addCleanup(grader.wait)
        self.addCleanup(grader.kill)
        self.wait_until(pid.is_symlink)
        return grader, Path("/proc", os.readlink(pid))

    def wait_until(self, holds):
        deadline = time.monotonic() + 30
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_the_runs_end_with_the_grader(self):
        for number in signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM:
            grader, student = self.start("--timeout", "99")
            grader.send_signal(number)
            self.assertEqual(grader.wait(30), 130)
            self.assertFalse(student.exists())

    def test_a_pause_stops_the_runs_and_their_clock(self):
        grader, student = self.start("--timeout", "3")
        grader.send_signal(signal.SIGTSTP)
        self.wait_until(
            lambda: (student / "stat").read_text().split()[2] == "T"
        )
        time.sleep(3.2)
        self.write("go", "")
        grader.send_signal(signal.SIGCONT)
        self.assertEqual(grader.wait(30), 0)
        self.assertEqual(self.table("marks")["ann"]["verdict"], "shortest")
