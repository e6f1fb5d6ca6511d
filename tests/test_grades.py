"""From a folder of submissions to marks, grades and reviews."""

import json
import os
import shutil

from tests.support import EXAMPLES, ROOT, THOROUGH
from tests.support.classroom import LONGER, PYTHON, RIGHT, VAGUE, GradingCase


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

    def test_a_goal_is_remembered_and_standard_input_is_not(self):
        self.write("boards/a.txt", "1..")
        self.write("boards/a.txt_sol", "1..\n\n.1.\n\n..1\n")
        self.hand_in({"ann.py": "print(input().count('.') * '1 R\\n')"})
        self.assertEqual(self.grade("--stdin"), {"ann": (0, 0)})
        self.assertIn("is --goal right?", self.err)
        late = self.write("bob.py", "print('1 R 1 R')")
        grades = self.grade("--goal", "empty-first", source=late)
        self.assertEqual(grades, {"ann": (100, 0), "bob": (100, 0)})
        self.assertEqual(self.grade(), {"ann": (0, 0), "bob": (100, 0)})
        self.assertNotIn("--goal", self.err)
        self.assertEqual(self.grade("--rejudge", "--goal", "")["bob"], (0, 0))

    def test_rush_hour(self):
        self.write("boards/a.txt", (EXAMPLES / "rush-hour.txt").read_text())
        moves = (EXAMPLES / "rush-hour.txt_sol").read_text()
        self.hand_in(
            {"ann.py": f"print({moves!r})", "bob.py": "print('No solution')"}
        )
        self.assertEqual(
            self.grade("--jobs", 9999), {"ann": (100, 0), "bob": (0, 0)}
        )
        self.assertIn("no more processors", self.err)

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
            (["--command", "'"], "--command"),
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
        self.assertEqual(self.column("marks", "verdict")["cy"], "shortest")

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

    def test_a_kill_at_any_write_leaves_marks_that_fit_their_outputs(self):
        self.hand_in({"ann.py": VAGUE})
        self.grade()
        review = self.folder / "marks/review.csv"
        review.write_bytes(review.read_bytes().replace(b'"",""', b'"0.25",""'))
        shutil.copytree(self.folder / "marks", self.folder / "before")
        self.hand_in({"ann.py": RIGHT})
        dies = (
            "import itertools, os; calls, replace = itertools.count(1), os.replace\n"
            "os.replace = lambda *it: (replace(*it), next(calls) == {} and os._exit(9))"
        )
        scores = []
        for step in range(1, 20, 3 if THOROUGH == 1 else 1):
            shutil.rmtree(self.folder / "marks")
            shutil.copytree(self.folder / "before", self.folder / "marks")
            if not self.attempt(patch=dies.format(step))[0]:
                break
            if (self.folder / "marks/marks.csv").exists():
                is_old = self.column("marks", "verdict")["ann"] == "unreadable"
                self.assertEqual(self.output("ann") == "done\n", is_old, step)
            scores.append(self.grade("--rejudge")["ann"][0])
        # The first write comes before the run. From the second on, it is safe.
        self.assertEqual(scores, [25] + [100] * (len(scores) - 1))
        self.assertGreater(step, 6)

    def test_folders_of_earlier_releases(self):
        # Each was written by its release. Never record them again.
        path = ROOT / "tests" / "support" / "released_marks.json"
        grades = {
            "1.1.0": {
                "'=cy": (100, 0),
                "ann": (0, 0),
                "bob": (0, 0),
                "di": (0, 0),
            },
            "1.2.0": {"'007": (0, 2), "ann": (50, 0), "zed": (0, 2)},
        }
        killed = "exit status -9" if os.name == "nt" else "ended by SIGKILL"
        late = self.write("late.py", "print('No solution')")
        for release, files in json.loads(path.read_text()).items():
            for name in "marks", "class":
                shutil.rmtree(self.folder / name, ignore_errors=True)
            for name, text in files.items():
                self.write(name, text)
            before = self.rows("marks")
            self.assertEqual(
                self.grade(source=late), {**grades[release], "late": (0, 0)}
            )
            self.assertEqual(self.rows("marks")[: len(before)], before)
            self.grade("--rejudge")
            changed = {
                old["student"]: (new["verdict"], new["cause"])
                for old, new in zip(before, self.rows("marks"))
                if old["verdict"] != new["verdict"] or old["student"] == "bob"
            }
            if release == "1.1.0":
                self.assertEqual(
                    changed,
                    {
                        "ann": ("shortest", ""),
                        "bob": ("crash", killed),
                    },
                )
            else:
                self.assertEqual(changed, {})
        self.write("boards/b.txt", "1.")
        self.assert_refused(self.attempt("--rejudge"), "b.txt has changed")


class ReviewTest(GradingCase):
    def setUp(self):
        super().setUp()
        self.hand_in({"Zo\xeb.py": VAGUE, "007.pdf": "", "cy.py": LONGER})
        self.grade()

    def save(self, *rows):
        """As Excel does in much of Europe."""
        lines = [
            "\ufeffstudent;board;cause;output;credit;note;checked by",
            *rows,
        ]
        self.write("marks/review.csv", "\r\n".join(lines))

    def test_a_credit_holds_until_the_output_changes(self):
        self.assertEqual(
            list(self.column("review", "output")), ["'007", "Zo\xeb"]
        )
        output = self.folder / self.column("review", "output")["Zo\xeb"]
        self.assertEqual(output.read_text(), "done\n")
        self.save(
            'Zo\xeb;a.txt;;;0,75;"fine; I think";me',
            "'007;a.txt;;;1",
            ";;;",
            "cy;a.txt;;;0",
        )
        grades = {"'007": (100, 0), "Zo\xeb": (75, 0), "cy": (0, 0)}
        self.assertEqual(self.grade("--rejudge"), grades)
        self.assertEqual(self.grade(), grades)
        self.hand_in({"Zo\xeb.py": "print('finished')"})
        self.assertEqual(self.grade(), {**grades, "Zo\xeb": (0, 1)})
        self.assertRegex(
            self.column("review", "note")["Zo\xeb"], "^fine; I think.*0,75"
        )
        self.assertEqual(self.column("review", "checked by")["Zo\xeb"], "me")

    def test_a_bad_row_is_named_and_nothing_is_rewritten(self):
        for row in (
            "cy;a.txt;;;1,5",
            "cy;a.txt;;;-1",
            "cy;a.txt;;;nan",
            "di;a.txt;;;1",
            "007;a.txt;;;0",
        ):
            self.save("007;a.txt;;;1", row)
            self.assert_refused(self.attempt(), "review.csv: row 3")
            self.assertIn(
                row, (self.folder / "marks/review.csv").read_text("utf-8")
            )
