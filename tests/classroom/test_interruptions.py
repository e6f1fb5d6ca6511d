"""Ctrl-C, a kill, a full disk or an open spreadsheet costs no mark and no credit."""

import errno
import itertools
import os
import shutil
from pathlib import Path
from unittest import mock

from tests.support.classroom import (
    CRASH,
    LONGER,
    RIGHT,
    VAGUE,
    GradingCase,
    zipped,
)
from tests.support.importers import canvas_import

FULL = OSError(errno.ENOSPC, "No space left on device")

# Ends the grader at once, just before its Nth change to the folder of marks.
# A draft counts when it takes its file's place.
KILL = """
import itertools, os
changes = itertools.count(1)

def kill(event, args):
    is_change = {{
        "open": lambda: args[2] & os.O_CREAT and "draft" not in str(args[0]),
        "os.rename": lambda: args[0] != args[1],
        "os.remove": lambda: os.path.exists(args[0]),
    }}.get(event)
    if is_change and str(args[0]).startswith("marks") and is_change():
        if next(changes) == {}:
            os._exit(9)

sys.addaudithook(kill)
"""


class InterruptionTest(GradingCase):
    def test_a_disk_without_locks(self):
        self.hand_in({"ann.py": RIGHT})
        lock = "msvcrt.locking" if os.name == "nt" else "fcntl.flock"
        fault = OSError(errno.ENOLCK, "No locks available")
        with mock.patch(lock, side_effect=fault):
            result = self.attempt("--out", "on-nfs")
        self.assert_refused(result, "on-nfs cannot be locked", "local disk")
        self.assertFalse((self.folder / "on-nfs").exists())

    def test_those_who_were_not_reached_are_named_and_not_uploaded(self):
        sheet = (
            "Student,ID,SIS Login ID,Section,Tiles (8)\nPoints Possible,,,,10\n"
        )
        sheet += "".join(f"S,{id},,A,\n" for id in "123")
        options = "--sheet", self.write("sheet.csv", sheet), "--jobs", 1
        self.hand_in({f"s_{id}_9_a.py": RIGHT for id in "123"})
        self.grade(*options)
        self.hand_in({f"s_{id}_9_a.py": LONGER for id in "12"})
        with self.stopping(runs=1):
            status, out, err = self.attempt(*options)
        self.assertEqual(status, 130)
        self.assertRegex(err, "Still to be graded: s_2, s_3\n.*interrupted")
        self.assertIn("2 (awaits a run)", out)
        upload = (self.folder / "marks/upload.csv").read_bytes()
        self.assertEqual(
            canvas_import(upload, ["8"]), {("1", "8"): 5, ("3", "8"): 10}
        )
        self.assertIn("yet to be run", self.feedback("s_2"))

    def test_a_kill_at_any_write_leaves_marks_that_fit_their_outputs(self):
        self.hand_in({"ann.py": VAGUE})
        self.grade()
        self.review("ann,,0.25,seen")
        shutil.copytree(self.folder / "marks", self.folder / "before")
        self.hand_in({"ann.py": RIGHT})
        history = []
        for step in itertools.count(1):
            shutil.rmtree(self.folder / "marks")
            shutil.copytree(self.folder / "before", self.folder / "marks")
            if not self.attempt(patch=KILL.format(step))[0]:
                break
            if (self.folder / "marks/marks.csv").exists():
                is_old = self.column("marks", "verdict")["ann"] == "unreadable"
                self.assertEqual(self.output("ann") == "done\n", is_old, step)
            history.append(self.grade("--rejudge")["ann"])
            self.assertEqual(self.column("review", "note"), {"ann": "seen"})
        # The old code with its credit, new code that awaits a run, and its mark.
        stages = [stage for stage, _ in itertools.groupby(history)]
        self.assertEqual(stages, [(25, 0), (0, 1), (100, 0)])


class OwnFailureTest(GradingCase):
    def setUp(self):
        super().setUp()
        self.hand_in({"ann.py": VAGUE})
        self.grade()
        self.fill_in("ann", credit="0.5")
        self.grade("--rejudge")

    def assert_nothing_is_lost(self):
        marks = self.rows("marks")
        status, _, err = self.attempt("--jobs", 1)
        self.assertEqual(status, 2)
        self.assertRegex(err, "no fault of a student's .No space left")
        self.assertEqual(self.rows("marks"), marks)
        self.assertEqual(self.column("grades", "score"), {"ann": "50.0"})

    def test_a_disk_that_is_full_while_the_work_is_unpacked(self):
        with mock.patch.object(Path, "write_bytes", side_effect=FULL):
            self.assert_nothing_is_lost()

    def test_a_disk_that_is_full_when_a_run_is_prepared(self):
        with self.stopping(runs=0, fault=FULL):
            self.assert_nothing_is_lost()

    def test_a_disk_that_is_full_while_the_program_runs(self):
        with mock.patch.object(shutil, "disk_usage") as usage:
            usage.return_value.free = 0
            self.assert_nothing_is_lost()

    def test_a_students_own_faults_do_not_stop_the_class(self):
        self.hand_in(
            {
                "clash.zip": zipped({"a.py": RIGHT, "a.py/b": ""}),
                "long.zip": zipped({"a.py": RIGHT, "x" * 300: ""}),
                "file.zip": zipped({"a.py": CRASH, "out": ""}),
            }
        )
        grades = self.grade("--answer", "out/answer.txt")
        for name in "clash", "long", "file":
            self.assertEqual(grades[name], (0, 1))

    def held_open(self, name):
        """Hold a file as Excel does. Only Windows then refuses to replace it."""
        if os.name == "nt":
            return open(self.folder / "marks" / name)
        replace = os.replace

        def unless_held(source, target):
            if Path(target) == Path("marks", name):
                raise PermissionError(errno.EACCES, "Access is denied")
            replace(source, target)

        return mock.patch.object(os, "replace", unless_held)

    def test_a_file_that_is_open_is_found_before_anything_changes(self):
        self.fill_in("ann", credit="1")
        before = self.stored()
        for name in "review.csv", "grades.csv", "marks.csv", "feedback/ann.txt":
            with self.held_open(name):
                result = self.attempt("--rejudge")
            self.assert_refused(result, Path(name).name, "close it")
            self.assertEqual(self.stored(), before)
        self.assertEqual(self.grade("--rejudge"), {"ann": (100, 0)})
