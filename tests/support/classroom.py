"""Ways for the tests to run the classroom's programs."""

import csv
import io
import shlex
import subprocess
import sys
import zipfile

from tests.support import CLASSROOM, ENVIRONMENT, FolderCase

RIGHT = "print('1 L 1 L')\n"
LONGER = "print('1 L 1 R 1 L 1 L')\n"
VAGUE = "print('done')\n"

PYTHON = shlex.quote(sys.executable.replace("\\", "/"))
SECRET = {"GRADERS_TOKEN": "not-for-students"}

# Runs the grader after a line that mocks a part of it.
PATCHED = """import sys
sys.path.insert(0, {folder!r})
import grade_class
from common import *
from common import folder, keeping, launcher, program
{patch}
program.run(grade_class.main)
"""
NO_LANDLOCK = "launcher.landlock_version = lambda: 0"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class ClassroomCase(FolderCase):
    interpreter = sys.executable

    def program(self, name, *args):
        return self.python(CLASSROOM / f"{name}.py", *args)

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
        script = [CLASSROOM / "grade_class.py"]
        if patch := patch or self.patch:
            script = ["-c", PATCHED.format(folder=str(CLASSROOM), patch=patch)]
        return self.python(*script, "boards", source, *options)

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

    def output(self, student, stream="out"):
        path = self.folder / "marks/output" / student / f"a.txt.{stream}"
        return path.read_text("utf-8") if path.exists() else ""
