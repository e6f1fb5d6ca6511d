"""Every example in the manual and in --help runs, and does what it says."""

import contextlib
import re
import shlex
import shutil
import subprocess

import tile_game
from tests.benchmark.__main__ import make_parser
from tests.classroom import test_courses
from tests.support import (
    BARE_PYTHON,
    CLASSROOM,
    ROOT,
    SOLVER_ENVIRONMENT,
    FolderCase,
    process,
    run,
)
from tests.support.classroom import RIGHT, zipped
from tests.support.importers import canvas_import

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for pattern in ("README.md", "examples/**/*.md", "tests/README.md")
    for path in ROOT.glob(pattern)
}
DIFF = r"python (.*) \| diff - (\S+) && echo Same\n"
HELP = run("--help")[1]


def blocks(page, kinds):
    """(kind, text, the output shown after it or "") for each such block."""
    pattern = rf"(?s)```({kinds})\n(.*?)```(?:\n```text\n(.*?)```)?"
    return re.findall(pattern, PAGES[page])


def in_the_clone(word):
    """An example reads from the clone, and writes in a scratch folder."""
    return ROOT / word if re.match(r"examples/|tile_game.py", word) else word


class ManualTest(FolderCase):
    def python(self, *args):
        done = subprocess.run(
            [BARE_PYTHON, *args],
            env=SOLVER_ENVIRONMENT,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return re.sub(" +\n", "\n", done.stdout)

    def follow(self, page):
        """Run a page's examples in order. A block named as a file is saved."""
        recipes = blocks(page, r"sh|python|[\w/]+\.(?:txt|csv|py)")
        self.assertTrue(any(shown for _, _, shown in recipes))
        for kind, script, shown in recipes:
            if "." in kind:
                self.write(kind, script)
                continue
            if diff := re.fullmatch(DIFF, script):
                output = self.python(*map(in_the_clone, diff[1].split()))
                self.assertEqual(output, (ROOT / diff[2]).read_text())
                self.assertEqual(shown, "Same\n")
                continue
            commands = [["-c", script]]
            if kind == "sh":
                lines = re.findall(
                    r"(?m)^python3? (.*)", script.replace("/autograder/", "")
                )
                commands = [map(in_the_clone, shlex.split(it)) for it in lines]
            output = "".join(self.python(*it) for it in commands)
            self.assertTrue(output)
            if shown:
                self.assertEqual(output, shown)

    def test_the_readme(self):
        self.follow("README.md")
        # The picture beside the first board is drawn from examples/small.txt.
        self.assertEqual(
            (self.folder / "input.txt").read_text(),
            (ROOT / "examples/small.txt").read_text(),
        )

    def test_the_page_on_files(self):
        self.follow("examples/README.md")
        meant = tile_game.parse("123/4.6/758")
        self.assertEqual(
            {
                tile_game.parse(it[1])
                for it in blocks("examples/README.md", "board")
            },
            {meant},
        )
        [(_, text, _)] = blocks("examples/README.md", "refused")
        self.assertRaises(tile_game.PuzzleError, tile_game.parse, text)

    def test_the_table_of_shapes(self):
        shapes = {"One row or column": [1], "A square": [3], "2x2": [2]}
        rows = re.findall(
            r"(?m)^\|.*\| `([\d. ]+)`( under a title)? \| ([^|]*) \|$",
            PAGES["examples/README.md"],
        )
        self.assertEqual(len(rows), 7)
        for line, title, shape in rows:
            heights = []
            with contextlib.suppress(tile_game.PuzzleError):
                heights.append(
                    tile_game.parse(f"{title}\n{line}".strip()).height
                )
            self.assertEqual(heights, shapes.get(shape, []), line)

    def test_the_graders_manual(self):
        self.write("canvas.zip", zipped({"a_11_1_a.py": RIGHT}))
        self.write("gradebook.csv", test_courses.GRADEBOOK)
        self.write(
            "moodle.zip", zipped({"A_7_assignsubmission_file/a.py": RIGHT})
        )
        self.write(
            "worksheet.csv",
            test_courses.worksheet(test_courses.ENGLISH, {7: ("A", "")}),
        )
        self.write("submission/tile_game.py", RIGHT)
        shutil.copy(
            CLASSROOM / "submissions/right.py",
            self.write("late/tile_game.py", ""),
        )
        self.follow("examples/classroom/README.md")
        grades = (self.folder / "marks/grades.csv").read_text("utf-8")
        self.assertIn('"crashing",40.0,0', grades)
        self.assertNotIn('"ann"', grades)
        upload = (self.folder / "canvas/upload.csv").read_bytes()
        self.assertEqual(canvas_import(upload, ["8"]), {("12", "8"): 15})
        for name in (
            "moodle/upload.csv",
            "results/results.json",
        ):
            self.assertTrue((self.folder / name).exists(), name)

    def test_the_page_for_students(self):
        self.write(
            "mine/solver.py", (CLASSROOM / "submissions/right.py").read_text()
        )
        self.follow("examples/classroom/students.md")
        letter = (self.folder / "results/feedback/me.txt").read_text("utf-8")
        self.assertRegex(letter, r"(?s)Score: 100 .*trap-8")
        self.assertTrue((self.folder / "chart.svg").exists())

    def test_the_page_on_conventions(self):
        self.write("class/ann/solver.py", RIGHT)
        self.follow("examples/classroom/conventions.md")

    def test_the_page_on_rules(self):
        self.follow("examples/classroom/rules.md")
        letter = (self.folder / "marks/feedback/ann.txt").read_text("utf-8")
        self.assertRegex(
            letter, r"(?s)Score: 90 .*You took 5 moves, and 4 were"
        )

    def test_the_page_of_figures(self):
        # The benchmarks take minutes, so only their options are tried.
        commands = re.findall(
            r"python -m tests.benchmark([^`\n]*)", PAGES["tests/README.md"]
        )
        self.assertGreater(len(commands), 3)
        for command in commands:
            make_parser().parse_args(command.split())
        [command] = re.findall(
            r"(?m)^python (-m unittest .*)", PAGES["tests/README.md"]
        )
        done = subprocess.run(
            [BARE_PYTHON, *command.split()],
            cwd=ROOT,
            env=SOLVER_ENVIRONMENT,
            capture_output=True,
        )
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_examples_in_the_help(self):
        examples = re.findall(r"(?m)^  python tile_game.py (.*)", HELP)
        words = ["1234\n", "Slide X", "2 L\n", "any two tiles", "Stopped after"]
        self.assertEqual(len(examples), len(words))
        for example, word in zip(examples, words):
            done = process(*example.split(), cwd=self.folder)
            self.assertEqual((done.returncode, done.stderr), (0, b""))
            self.assertIn(word, done.stdout.decode())

    def test_every_option_and_public_name_is_explained(self):
        options = re.findall(r"(?m)^  (--\w+)", HELP)
        cells = " ".join(re.findall(r"(?m)^\| (`--.*?) \|", PAGES["README.md"]))
        self.assertEqual(re.findall(r"--\w+", cells), options)
        for name in tile_game.__all__:
            self.assertRegex(PAGES["examples/README.md"], rf"`{name}[`(]")

    def test_links_lead_somewhere(self):
        for name, page in PAGES.items():
            prose = re.sub(r"(?s)(`+).*?\1", "", page)
            for path, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
                target = (ROOT / name).parent / path if path else ROOT / name
                self.assertTrue(target.exists(), (name, path))
                if heading:
                    titles = re.findall(
                        r"(?m)^#+ (.*)", target.read_text("utf-8")
                    )
                    anchors = [
                        re.sub(r"[^\w -]", "", it).replace(" ", "-").lower()
                        for it in titles
                    ]
                    self.assertIn(heading, anchors, name)
