"""From a folder of submissions to a folder of marks."""

import shutil
import subprocess
import time

import tile_game
from tests.support import (
    BARE_PYTHON,
    CLASSROOM,
    ENVIRONMENT,
    EXAMPLES,
)
from tests.support.classroom import (
    ANY_ROW,
    CRASH,
    LONGER,
    PYTHON,
    RIGHT,
    UNIX,
    VAGUE,
    GradingCase,
    grader_module,
)


class GradesTest(GradingCase):
    def test_each_verdict(self):
        self.as_process = True  # With a standard input that is not for them.
        expected = {
            "right": (RIGHT, "shortest"),
            "long": (LONGER, "longer"),
            "silent": ("", "wrong"),
            "vague": (VAGUE, "unreadable"),
            "flood": ("while True: print('x' * 9999)", "unreadable"),
            "stderr": ("exit('1 L 1 L')", "unreadable"),
            "asks": ("input()", "crash"),
            "late": (RIGHT + "raise SystemExit('oops')", "shortest"),
            "a_vandal": (
                "import sys; open(sys.argv[1], 'w').write('1.')",
                "wrong",
            ),
        }
        self.hand_in({f"{name}.py": it[0] for name, it in expected.items()})
        self.grade()
        verdicts = {name: it[1] for name, it in expected.items()}
        self.assertEqual(self.column("marks", "verdict"), verdicts)
        self.assertEqual(self.column("marks", "moves")["long"], "4")
        self.assertEqual(set(self.column("marks", "shortest").values()), {"2"})
        causes = self.column("marks", "cause")
        for name, word in (
            ("asks", "EOFError"),
            ("late", "oops"),
            ("stderr", "stderr"),
        ):
            self.assertIn(word, causes[name])
        self.assertEqual((self.folder / "boards/a.txt").read_text(), "..1")
        self.assertEqual(self.output("vague"), "done\n")
        marks = self.rows("marks")
        self.grade("--rejudge")
        self.assertEqual(self.rows("marks"), marks)

    def test_every_entry_has_a_row(self):
        self.write("boards/b.txt", ".1")
        self.hand_in(
            {
                "half.py": RIGHT,
                "=long.py": LONGER,
                "Zo\xeb.zip": "PK",
                ".DS_Store": "",
            }
        )
        grades = {"'=long": (25, 0), "Zo\xeb": (0, 2), "half": (50, 0)}
        self.assertEqual(self.grade(), grades)
        self.assertRegex(self.out, "\nLegend: S shortest, L longer, W wrong")
        self.assertTrue(self.out.endswith("To review: Zo\xeb\n"))
        feedback = self.column("grades", "feedback")
        self.assertRegex(feedback["half"], "1 of 2.*b.txt: wrong.*not legal")
        self.assertIn("cannot be unpacked", feedback["Zo\xeb"])
        head = b"\xef\xbb\xbfstudent,score,review,feedback\r\n"
        self.assertTrue(
            (self.folder / "marks/grades.csv").read_bytes().startswith(head)
        )
        self.assertEqual(
            self.grade("--rejudge", "--longer", 0.9)["'=long"], (45, 0)
        )
        self.assertEqual(self.grade("--rejudge")["'=long"], (45, 0))

    def test_names_stay_text_in_a_command_and_in_a_spreadsheet(self):
        names = ["=1+1", "a b; echo {board}", "007"]
        self.write("launch.py", "import sys; print(open(sys.argv[1]).read())")
        self.hand_in({f"{name}.answer": "1 L 1 L" for name in names})
        self.assertEqual(
            self.grade("--command", PYTHON + " launch.py {submission} {board}"),
            dict.fromkeys(["'=1+1", "a b; echo {board}", "'007"], (100, 0)),
        )

    def test_a_program_that_cannot_start_is_for_review(self):
        self.hand_in({"ann.txt": "notes"})
        self.assertEqual(
            self.grade("--command", "{submission}"), {"ann": (0, 1)}
        )

    def test_a_goal_is_remembered_until_it_is_cancelled(self):
        self.write("boards/a.txt", "1..")
        self.write("boards/a.txt_sol", "1..\n\n.1.\n\n..1\n")
        self.hand_in({"ann.py": "print(input().count('.') * '1 R\\n')"})
        self.assertEqual(self.grade("--stdin"), {"ann": (0, 1)})
        self.assertIn("is --goal right?", self.err)
        late = self.write("bob.py", "print('1 R 1 R')")
        grades = self.grade("--goal", "empty-first", source=late)
        self.assertEqual(grades, {"ann": (100, 0), "bob": (100, 0)})
        self.assertEqual(self.grade(), grades)
        self.assertNotIn("--goal", self.err)
        self.assertEqual(self.grade("--rejudge", "--goal", "")["bob"], (0, 1))

    def test_rush_hour(self):
        self.write("boards/a.txt", (EXAMPLES / "rush-hour.txt").read_text())
        moves = (EXAMPLES / "rush-hour.txt_sol").read_text()
        self.hand_in(
            {"ann.py": f"print({moves!r})", "bob.py": "print('No solution')"}
        )
        self.assertEqual(
            self.grade("--jobs", 9999), {"ann": (100, 0), "bob": (0, 1)}
        )
        self.assertIn("no more processors", self.err)

    def test_a_crash_is_no_answer_to_a_solved_board(self):
        self.write("boards/solved.txt", "1..")
        echo = "import sys; print(open(sys.argv[1]).read())\n"
        self.hand_in(
            {"ann.py": ANY_ROW, "bob.py": CRASH, "cy.py": echo + CRASH}
        )
        self.assertEqual(
            self.grade(), {"ann": (100, 0), "bob": (0, 2), "cy": (0, 2)}
        )
        verdicts = {"ann": "shortest", "bob": "crash", "cy": "unreadable"}
        self.assertEqual(self.column("marks", "verdict"), verdicts)

    def test_a_solved_board_on_stderr_is_an_echo_and_no_misplaced_answer(self):
        self.write("boards/a.txt", "12/3.")
        self.hand_in({"ann.py": "raise SystemExit('12\\n3.')"})
        self.grade()
        self.assertEqual(self.column("marks", "verdict"), {"ann": "crash"})

    def test_an_answer_is_longer_only_than_a_solution_that_we_have(self):
        marks, assignment = (
            grader_module("runs.marks"),
            grader_module("assignment.boards"),
        )
        evidence = grader_module("runs.evidence")
        game = tile_game.read_game("..1")
        unproved = game.solve(game.start, tile_game.Work())._replace(
            lower_bound=0
        )
        board = assignment.Board("a", b"..1", game, lambda: unproved)
        for output, verdict in (
            (b"1 L 1 L", "shortest"),
            (b"1 L 1 R 1 L 1 L", "longer"),
        ):
            mark = marks.mark(
                "ann", board, evidence.Run(output, b"", evidence.Facts())
            )
            self.assertEqual((mark.verdict, mark.shortest), (verdict, None))

    def test_clutter_is_neither_a_board_nor_a_student(self):
        self.write("boards/README.md", "These are the hidden boards.")
        self.write("class/course.txt", "--timeout 5")
        self.hand_in(
            {"ann.py": RIGHT, "README.md": "", "submission_metadata.yml": ""}
        )
        for out in "class/marks", "class/marks", "class/results/week1":
            status, shown, err = self.attempt("--out", out, "@class/course.txt")
            self.assertEqual(status, 0, err)
            self.assertRegex(shown, r"student +1 .*\nann +S .*\n\(right\)")

    def test_bad_input(self):
        self.hand_in({"a.py": ""})
        for args, cause in [
            (["--timeout", "nan"], "--timeout"),
            (["--longer", "1.5"], "--longer"),
            (["--memory", "0"], "--memory"),
            (["--goal", "12/3."], "--goal: line 1"),
            (["--rejudge"], "no marks"),
            (["--with", "missing"], "missing"),
            (["--column", "Tiles"], "--sheet"),
            (["--command", "no-such-program {submission}"], "cannot run"),
            (["--command", "{submission} '"], "quotes"),
            (["--command", "java"], "{submission}"),
            (["--student", "../ann"], "--student"),
            (["--student", " "], "--student"),
            (["--student", "ann", "--rejudge"], "--rejudge"),
            (["--out", "class"], "--out"),
            (["--drop", "nobody"], "no such student"),
            (["--script", "src/main.py"], "--script"),
            (["--answer", "../output.txt"], "--answer"),
            (["--answer", "input.txt"], "--answer"),
            (["@missing.txt"], "missing.txt"),
        ]:
            self.assert_refused(self.attempt(*args), cause)
        self.assert_refused(self.attempt(source="missing"), "missing")
        self.write("boards/a.txt", "1.\n?")
        self.assert_refused(self.attempt(), "a.txt: line 2")
        self.assertFalse((self.folder / "marks").exists())


class AccumulationTest(GradingCase):
    def test_a_run_replaces_only_its_own_mark(self):
        self.hand_in({"ann.py": RIGHT, "bob.py": LONGER})
        self.grade()
        late = self.write("late/cy.py", RIGHT)
        grades = {"ann": (100, 0), "bob": (50, 0), "cy": (100, 0)}
        self.assertEqual(self.grade(source=late), grades)

        self.write("boards/b.txt", ".1")
        again = self.write("late/bob.py", RIGHT)
        self.assertEqual(
            self.grade(source=again),
            {"ann": (50, 1), "bob": (50, 0), "cy": (50, 1)},
        )
        (self.folder / "boards/b.txt").unlink()
        self.assertEqual(self.grade("--rejudge"), {**grades, "bob": (100, 0)})
        self.assertEqual(len(self.rows("marks")), 4)

        broken = self.write("late/cy.pdf", "")
        self.assertEqual(self.grade(source=broken)["cy"], (0, 1))
        self.assertNotIn("cy", self.column("marks", "verdict"))

    def test_a_changed_board_and_an_edited_sheet_are_refused(self):
        self.hand_in({"ann.py": RIGHT})
        self.grade()
        self.write("boards/a.txt", ".1.")
        self.assert_refused(self.attempt(), "a.txt has changed")
        self.write("boards/a.txt", "..1")
        for name in "output/ann/a.txt.out", "grades.csv", "marks.csv":
            edited = self.write(f"marks/{name}", "mine")
            self.assert_refused(self.attempt(), "in the way", edited.name)
            self.assertEqual(edited.read_text(), "mine")

    @UNIX
    def test_a_link_in_place_of_a_sheet_is_not_replaced(self):
        self.hand_in({"ann.py": RIGHT})
        self.grade()
        sheet = self.folder / "marks/grades.csv"
        sheet.symlink_to(sheet.rename(self.folder / "grades.csv"))
        self.assert_refused(self.attempt(), "in the way")

    def test_a_deleted_output_sends_only_that_student_to_review(self):
        self.hand_in({"ann.py": RIGHT, "bob.py": LONGER})
        self.grade()
        shutil.move(self.folder / "marks/output/ann", self.folder / "saved")
        self.assertEqual(
            self.grade("--rejudge"), {"ann": (0, 1), "bob": (50, 0)}
        )
        self.assertIn("deleted", self.column("review", "cause")["ann"])
        shutil.move(self.folder / "saved", self.folder / "marks/output/ann")
        self.assertEqual(self.grade("--rejudge")["ann"], (100, 0))

    def test_rejudging_needs_no_submissions(self):
        self.hand_in({"ann.py": LONGER})
        self.grade()
        shutil.rmtree(self.folder / "class")
        self.assertEqual(self.grade("--rejudge"), {"ann": (50, 0)})
        self.assertEqual(
            self.program("grade_class", "boards", "--rejudge")[0], 0
        )
        self.assert_refused(
            self.program("grade_class", "boards"), "SUBMISSIONS"
        )

    def test_rejudging_refuses_options_that_it_would_ignore(self):
        self.hand_in({"ann.py": RIGHT})
        self.write("course.txt", "--timeout 5 --stdin --answer ''")
        self.grade("@course.txt")
        self.assertEqual(
            self.grade("--rejudge", "@course.txt"), {"ann": (100, 0)}
        )
        for option, *value in (
            ("--timeout", 20),
            ("--memory", 500),
            ("--answer", "output.txt"),
            ("--script", "main.py"),
            ("--command", "{submission}"),
            ("--input", "{rows}"),
            ("--call", "solve()"),
            ("--with", "course.txt"),
            ("--no-stdin",),
        ):
            result = self.attempt("--rejudge", option, *value)
            self.assert_refused(result, "--rejudge", option.replace("no-", ""))

    def test_a_second_grader_stops_and_a_killed_one_leaves_no_lock(self):
        self.hand_in({"ann.py": "import time; time.sleep(20)"})
        first = subprocess.Popen(
            [BARE_PYTHON, CLASSROOM / "grade_class.py", "boards", "class"],
            cwd=self.folder,
            env=ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(first.wait)
        self.addCleanup(first.kill)
        while not (self.folder / "marks/.ledger.json").exists():
            self.assertIsNone(first.poll())
            time.sleep(0.01)
        self.hand_in({"ann.py": RIGHT})
        self.assert_refused(self.attempt(), "another grader")
        first.kill()
        first.wait()
        self.assertEqual(self.grade(), {"ann": (100, 0)})
