"""Ways for the tests to run the classroom's programs."""

import contextlib
import csv
import gc
import importlib
import io
import itertools
import os
import runpy
import shlex
import subprocess
import sys
import unittest
import zipfile
from unittest import mock

from tests.support import BARE_PYTHON, CLASSROOM, ENVIRONMENT, FolderCase

RIGHT = "print('1 L 1 L')\n"
LONGER = "print('1 L 1 R 1 L 1 L')\n"
VAGUE = "print('done')\n"

CRASH = "import missing\n"

# A right answer to any board of one row that has only tile 1, such as `..1`.
ANY_ROW = "import sys; print('1 L\\n' * open(sys.argv[1]).read().index('1'))\n"

PYTHON = shlex.quote(BARE_PYTHON.replace("\\", "/"))
SECRET = {"GRADERS_TOKEN": "not-for-students"}

# Runs the grader after a line that mocks a part of it.
PATCHED = """import sys
sys.path.insert(0, {folder!r})
import grade_class
from common import program
from grader.sandbox import confinement, landlock
{patch}
program.run(grade_class.main)
"""
NO_LANDLOCK = "landlock.version = lambda: 0"

ASK = "from grader.sandbox import landlock; exit(not landlock.version())"
HAS_LANDLOCK = not subprocess.call(
    [BARE_PYTHON, "-c", ASK], cwd=CLASSROOM, env=ENVIRONMENT
)
LINUX = unittest.skipUnless(sys.platform == "linux", "needs Linux")
UNIX = unittest.skipIf(os.name == "nt", "needs Unix's links, pipes or signals")


def classroom_module(name):
    """Import a module, to test it without the command line."""
    with mock.patch.object(sys, "path", [str(CLASSROOM), *sys.path]):
        return importlib.import_module(name)


def grader_module(name):
    return classroom_module(f"grader.{name}")


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class ClassroomCase(FolderCase):
    interpreter = BARE_PYTHON
    as_process = False  # Calling a program is several times quicker.

    def setUp(self):
        super().setUp()
        if os.name == "nt":  # A zip that is still open cannot be deleted there.
            self.addCleanup(gc.collect)

    def program(self, name, *args):
        """Run one of the programs. Return (status, stdout, stderr)."""
        script = str(CLASSROOM / f"{name}.py")
        if self.as_process:
            return self.python(script, *args)
        out, err = io.StringIO(), io.StringIO()
        with contextlib.ExitStack() as stack:
            stack.callback(os.chdir, os.getcwd())
            os.chdir(self.folder)
            stack.enter_context(
                mock.patch.multiple(
                    sys,
                    argv=[script, *map(str, args)],
                    path=[str(CLASSROOM), *sys.path],
                    executable=self.interpreter,
                    stdout=out,
                    stderr=err,
                )
            )
            end = stack.enter_context(self.assertRaises(SystemExit))
            runpy.run_path(script, run_name="__main__")
        return end.exception.code, out.getvalue(), err.getvalue()

    def python(self, *args):
        done = subprocess.run(
            [self.interpreter, *map(str, args)],
            cwd=self.folder,
            env={**ENVIRONMENT, **SECRET, "PYTHONUTF8": "1"},
            input="not for the students",
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        return done.returncode, done.stdout, done.stderr

    def contents(self, folder):
        return {
            it.name: it.read_text()
            for it in (self.folder / folder).glob("*.txt*")
        }


class GradingCase(ClassroomCase):
    patch = ""

    def setUp(self):
        super().setUp()
        self.write("boards/a.txt", "..1")

    def hand_in(self, submissions):
        for name, code in submissions.items():
            self.write(f"class/{name}", code)

    def attempt(self, *options, source="class", patch=None):
        args = "boards", source, *options
        if patch := patch or self.patch:
            code = PATCHED.format(folder=str(CLASSROOM), patch=patch)
            return self.python("-c", code, *args)
        return self.program("grade_class", *args)

    def grade(self, *options, source="class"):
        """Each student's score, and how many runs are to review."""
        status, self.out, self.err = self.attempt(*options, source=source)
        self.assertEqual(status, 0, self.err)
        return self.column(
            "grades", lambda it: (float(it["score"]), int(it["review"]))
        )

    def rows(self, name):
        path = self.folder / "marks" / f"{name}.csv"
        with open(path, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name, value):
        pick = value if callable(value) else lambda row: row[value]
        return {row["student"]: pick(row) for row in self.rows(name)}

    def feedback(self, student):
        return (self.folder / f"marks/feedback/{student}.txt").read_text(
            "utf-8"
        )

    def review(self, *rows):
        """Save rows of student, board, credit and note, as a reviewer would."""
        self.write(
            "marks/review.csv", "\n".join(["student,board,credit,note", *rows])
        )

    def save_review(self, rows):
        """Save rows from `self.rows("review")`, as a spreadsheet would."""
        text = io.StringIO()
        titles = (
            "student",
            "board",
            "cause",
            "output",
            "credit",
            "note",
            "stamp",
        )
        writer = csv.DictWriter(text, titles)
        writer.writeheader()
        writer.writerows(rows)
        self.write("marks/review.csv", text.getvalue())

    def fill_in(self, student, **cells):
        """Type in the first row that the grader wrote for a student."""
        rows = self.rows("review")
        next(it for it in rows if it["student"] == student).update(cells)
        self.save_review(rows)

    def out_of_date(self):
        """The student, credit and note in each row that is marked so."""
        return [
            (row["student"], row["credit"], row["note"])
            for row in self.rows("review")
            if row["cause"].startswith("Out of date")
        ]

    def stored(self):
        """Every file in the folder of marks."""
        paths = (self.folder / "marks").rglob("*")
        return {it: it.read_bytes() for it in paths if it.is_file()}

    @contextlib.contextmanager
    def stopping(self, runs, fault=KeyboardInterrupt):
        """Let this many runs finish, and then raise `fault`. Use --jobs 1."""
        bench = grader_module("runs.bench").Bench
        run_in, begun = bench.run_in, itertools.count()

        def run_or_stop(*args):
            if next(begun) >= runs:
                raise fault
            return run_in(*args)

        with mock.patch.object(bench, "run_in", run_or_stop):
            yield

    def output(self, student, stream="out"):
        path = self.folder / "marks/output" / student / f"a.txt.{stream}"
        return path.read_text("utf-8") if path.exists() else ""
