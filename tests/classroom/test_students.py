"""Each mark goes to the right student, and is for that student's own code."""

import shutil
import subprocess

from tests.support import ROOT
from tests.support.classroom import CRASH, LONGER, RIGHT, GradingCase, zipped

SOLVER = (ROOT / "tile_game.py").read_text()
RELEASES = "4dcc689", "7a0eb0b", "c3ff757", "f7408ac", "d2e767e"


class OneStudentTest(GradingCase):
    def test_a_file_a_folder_or_a_zip(self):
        self.write("bob/helper.py", LONGER)
        sources = {
            "ann": self.write("ann/tile_game.py", RIGHT),
            "bob": self.write("bob/main.py", "import helper").parent,
            "cy": self.write(
                "work.zip", zipped({"a.py": "import b", "b.py": RIGHT})
            ),
        }
        for name, source in sources.items():
            grades = self.grade("--student", name, source=source)
        self.assertEqual(
            grades, {"ann": (100, 0), "bob": (50, 0), "cy": (100, 0)}
        )

    def test_a_classmates_work_is_refused(self):
        files = {
            "ann.py": CRASH,
            "bob/tile_game.py": RIGHT,
            "cy_3_7_a.py": RIGHT,
        }
        self.hand_in(files)
        self.grade()
        before = self.stored()
        for source, classmate in (
            ("class", "bob"),
            (".", "bob"),
            ("class/bob", "bob"),
            ("class/cy_3_7_a.py", "cy_3"),
            (self.write("class.zip", zipped(files)), "bob"),
        ):
            for name in "ann", "new":
                result = self.attempt("--student", name, source=source)
                self.assert_refused(result, "holds the work of")
                self.assertRegex(result[2], f"work of (ann|{classmate}),")
        self.assertEqual(self.stored(), before)
        self.grade("--student", "3", source="class/cy_3_7_a.py")
        self.grade("--student", "di", "--drop", "bob", source="class/bob")

    def test_so_is_a_moodle_download_that_is_not_in_the_marks(self):
        self.hand_in({"Al_1_assignsubmission_file/a.py": CRASH})
        self.hand_in({"Bo_2_assignsubmission_file/tile_game.py": RIGHT})
        self.assert_refused(self.attempt("--student", 1), "several students")

    def test_those_who_are_missing_from_the_submissions_are_named(self):
        self.hand_in({"ann.py": RIGHT, "bob.py": RIGHT})
        self.grade()
        self.assertNotIn("not in SUBMISSIONS", self.out)
        self.grade(source="class/ann.py")
        self.assertRegex(self.out, r"not in SUBMISSIONS.*: bob\.")

    def test_one_students_boards_cannot_change_the_others_scores(self):
        self.write("boards/b.txt", ".1")
        self.hand_in({"ann_1_5_a.py": RIGHT})
        self.grade()
        late = self.write("late.py", RIGHT)
        self.assert_refused(
            self.attempt("--student", "ann", source=late), "ann_1"
        )
        (self.folder / "boards/b.txt").unlink()
        self.assert_refused(
            self.attempt("--student", "bob", source=late), "b.txt"
        )
        self.assertEqual(self.column("grades", "score"), {"ann_1": "50.0"})
        self.assertEqual(self.grade("--rejudge"), {"ann_1": (100, 0)})
        self.assertIn("no longer has b.txt", self.err)

    def test_a_new_board_for_one_student_is_announced(self):
        self.hand_in({"ann.py": RIGHT, "bob.py": RIGHT})
        self.grade()
        self.write("boards/b.txt", ".1")
        self.assertEqual(
            self.grade("--student", "ann", source="class/ann.py")["bob"],
            (50, 1),
        )
        self.assertIn("b.txt is a new board", self.err)

    def test_the_assignments_name_is_nobodys(self):
        file = self.write("ann/Tile_Game.py", RIGHT)
        archive = self.write("tile_game.zip", zipped({"tile_game.py": RIGHT}))
        download = self.write(
            "class.zip", zipped({"tile_game.py": "", "a_1_2_a.py": RIGHT})
        )
        for source in file, file.parent, archive, download:
            self.assert_refused(self.attempt(source=source), "--student")
        own = self.write("driver.py", RIGHT)
        self.assert_refused(
            self.attempt("--script", "driver.py", source=own), "--student"
        )
        self.assertFalse((self.folder / "marks").exists())

    def test_a_corrected_file_is_kept_until_the_student_is_dropped(self):
        self.hand_in({"ann.py": CRASH, "bob.py": LONGER})
        before = self.grade()
        fixed = self.write("fixed/tile_game.py", RIGHT)
        for undo in ["--drop", "ann"], ["--drop", "ann", "--rejudge"]:
            self.grade("--student", "ann", source=fixed)
            self.assertEqual(self.grade(), {"ann": (100, 0), "bob": (50, 0)})
            self.assertRegex(self.out, "Skipped.*: ann")
            self.assertEqual(
                "ann" in self.grade(*undo), "--rejudge" not in undo
            )
            self.assertEqual(self.grade(), before)

    def test_dropping_leaves_nothing_of_a_student_and_all_of_the_rest(self):
        self.hand_in({"ann.py": CRASH, "stray.py": CRASH})
        self.grade()
        self.review("ann,,1,seen", "stray,,0,")
        self.assertEqual(self.grade("--drop", "stray"), {"ann": (100, 0)})
        self.assertIn("stray is still in SUBMISSIONS", self.out)
        self.assertEqual(self.column("review", "note"), {"ann": "seen"})
        for path in (self.folder / "marks").rglob("*"):
            self.assertNotIn("stray", path.name)
            self.assertNotIn(
                b"stray", path.read_bytes() if path.is_file() else b""
            )


class ClassTest(GradingCase):
    def test_canvas_names_only_files(self):
        files = {
            "hw_3_1001_ann/a.py": RIGHT,
            "hw_3_1002_bob/tile_game.py": LONGER,
        }
        self.hand_in(files)
        grades = {"hw_3_1001_ann": (100, 0), "hw_3_1002_bob": (50, 0)}
        for source in "class", self.write("class.zip", zipped(files)):
            self.assertEqual(self.grade(source=source), grades)

    def test_what_a_zip_holds_decides_whose_it_is(self):
        data = {"board_3_3_easy.txt": "", "test_3_3_easy.py": CRASH}
        canvas = {"ann_1_5_a.py": RIGHT, "bob_2_6_a.py": RIGHT}
        dated = "submissions_2026_10_05.zip"
        cases = [
            (dated, canvas, "ann_1 bob_2"),
            (dated, {f"all/{name}": RIGHT for name in canvas}, "ann_1 bob_2"),
            (dated, {"Al_7_assignsubmission_file/a.py": RIGHT}, "Al_7"),
            (dated, {"ann.py": RIGHT, "bob/tile_game.py": RIGHT}, "ann bob"),
            ("ann.zip", {"tile_game.py": RIGHT, **data}, "ann"),
            (
                "cy_3_7_work.zip",
                {"tile_game.py": RIGHT, "b.py": "", **data},
                "cy_3",
            ),
            (
                "cy_3_7_work.zip",
                {"a.py": "import b", "b.py": RIGHT, **data},
                "cy_3",
            ),
        ]
        for name, files, students in cases:
            grades = self.grade(source=self.write(name, zipped(files)))
            self.assertEqual(grades, dict.fromkeys(students.split(), (100, 0)))
            shutil.rmtree(self.folder / "marks")
        self.hand_in({"di/tile_game.py": RIGHT, "di/board_3_3_easy.txt": ""})
        self.assertEqual(self.grade(), {"di": (100, 0)})

    def test_two_entries_are_never_merged_silently(self):
        self.hand_in(
            {
                "ann.py": LONGER,
                "ann/tile_game.py": RIGHT,
                "bob.py": RIGHT,
                "bob.pdf": "",
                "cy_1/tile_game.py": RIGHT,
                "cy_1_5_a.zip": zipped({"a.py": LONGER}),
                "di_2/tile_game.py": RIGHT,
                "di_2_6_a.py": LONGER,
                "hw_3_1001_ed.zip": zipped({"tile_game.py": RIGHT}),
                "hw_3_1002_flo.zip": zipped({"main.py": LONGER}),
            }
        )
        grades = self.grade()
        self.assertEqual(grades.pop("bob"), (100, 0))
        self.assertIn("bob.pdf and bob.py were taken", self.out)
        self.assertEqual(
            grades, dict.fromkeys(["ann", "cy_1", "di_2", "hw_3"], (0, 1))
        )

    def test_other_archives_are_named_and_not_opened(self):
        names = "ann.tar.gz", "bob.lee.TGZ", "cy.7z", "di_4_9_work-1.tar.xz"
        self.hand_in(dict.fromkeys(names, "packed"))
        self.hand_in({"ed.tar.gz": "packed", "ed/tile_game.py": RIGHT})
        grades = self.grade()
        self.assertEqual(grades.pop("ed"), (100, 0))
        self.assertEqual(
            grades, dict.fromkeys(["ann", "bob.lee", "cy", "di_4"], (0, 1))
        )
        for cause in self.column("review", "cause").values():
            self.assertIn("opens only zips", cause)
        result = self.attempt(source=self.write("class.tar.gz", "packed"))
        self.assert_refused(result, "opens only zips")

    def test_names_that_differ_only_in_case_are_refused(self):
        both = self.write(
            "class.zip", zipped({"Ann.py": RIGHT, "ann.py": LONGER})
        )
        self.assert_refused(self.attempt(source=both), "letter case")
        self.grade(source=self.write("Ann.py", RIGHT))
        late = self.write("late.py", LONGER)
        self.assert_refused(
            self.attempt("--student", "ann", source=late), "letter case"
        )


class ScriptTest(GradingCase):
    def test_which_file_is_run(self):
        layouts = {
            "helpers": {
                "main.py": "from helpers import main",
                "helpers.py": RIGHT + "main = 1",
            },
            "tested": {
                "solver.py": RIGHT,
                "test_solver.py": "import solver, missing",
            },
            "package": {
                "run.py": "from search import astar",
                "search/__init__.py": "",
                "search/astar.py": "from . import moves",
                "search/moves.py": RIGHT,
                "tests/boards.py": CRASH,
            },
            "named": {
                "Driver.py": RIGHT,
                "tile_game.py": CRASH,
                "old/driver.py": CRASH,
            },
            "notebook": {
                "solver.py": RIGHT,
                ".ipynb_checkpoints/solver-checkpoint.py": CRASH,
                ".solver.py": CRASH,
            },
            "history": {"src/driver.py": RIGHT, ".history/driver.py": CRASH},
            "packed": {
                "work.zip": zipped({"a.py": RIGHT}),
                ".old/driver.py": CRASH,
                ".old/work.zip": zipped({"driver.py": CRASH}),
            },
            "lone": {"test.py": RIGHT},
            "unclear": {"bfs.py": RIGHT, "astar.py": RIGHT},
        }
        for student, files in layouts.items():
            self.hand_in(
                {f"{student}/{name}": it for name, it in files.items()}
            )
        grades = self.grade("--script", "driver.py")
        self.assertEqual(grades.pop("unclear"), (0, 1))
        self.assertEqual(set(grades.values()), {(100, 0)}, self.rows("grades"))
        cause = self.column("review", "cause")["unclear"]
        self.assertIn("name it driver.py (found astar.py, bfs.py)", cause)

    def assert_all_are_copies(self):
        self.assertEqual(set(self.grade().values()), {(0, 1)})
        for cause in self.column("review", "cause").values():
            self.assertIn("copy of the grader's own solver", cause)

    def test_a_copy_of_our_solver_goes_to_review(self):
        first_page = SOLVER.split("# ==== 6.")[0]
        self.hand_in(
            {
                "ann/tile_game.py": SOLVER,
                "ann/solver.py": "pass",
                "bob.py": "# By Bob\r\n" + SOLVER.replace("\n", "\r\n"),
                "cy/tile_game.py": "import lib.engine; lib.engine.main()",
                "cy/lib/engine.py": SOLVER,
                "di.py": first_page + "\nprint(assignment('..1'))",
            }
        )
        self.assert_all_are_copies()

    def test_a_copy_of_an_earlier_release_does_too(self):
        for commit in RELEASES:
            try:
                command = ["git", "show", f"{commit}:tile_game.py"]
                source = subprocess.check_output(
                    command, cwd=ROOT, stderr=subprocess.DEVNULL
                )
            except (OSError, subprocess.CalledProcessError):
                self.skipTest("the project's history is not here")
            self.hand_in({f"release-{commit}.py": source})
        first_page = source.split(b"# ==== 6.")[0]
        self.hand_in({"its-first-page.py": first_page})
        self.assert_all_are_copies()

    def test_the_usual_names_of_functions_make_no_copy(self):
        names = "parse solve astar manhattan neighbours successors slide main Puzzle Move"
        names += (
            " Solution is_solvable format_board format_solution PuzzleError"
        )
        self.hand_in(
            {
                "ann.py": "".join(f"def {it}(): pass\n" for it in names.split())
                + RIGHT
            }
        )
        self.assertEqual(self.grade(), {"ann": (100, 0)})

    def test_the_teacher_may_give_the_solver_to_everybody(self):
        uses_it = "import tile_game; tile_game.main()"
        self.hand_in(
            {
                "ann/solver.py": uses_it,
                "bob/solver.py": LONGER,
                "bob/tile_game.py": SOLVER,
                "cy/tile_game.py": SOLVER,
            }
        )
        grades = self.grade("--with", ROOT / "tile_game.py")
        self.assertEqual(
            grades, {"ann": (100, 0), "bob": (50, 0), "cy": (0, 1)}
        )
