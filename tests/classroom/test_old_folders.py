"""A folder of marks from any release opens whole."""

import json
import os
import random

from tests.support import ROOT, THOROUGH
from tests.support.classroom import ANY_ROW, CRASH, GradingCase, grader_module

# Each folder was written by its release. Never record one again.
FOLDERS = json.loads((ROOT / "tests/support/released_marks.json").read_text())


class OldFolderTest(GradingCase):
    def unpack(self, release):
        for name, text in FOLDERS[release].items():
            self.write(name, text)

    def open_folder(self, release):
        """Grade a late student, and see that nobody else's marks change."""
        self.unpack(release)
        marks = self.rows("marks")
        grades = self.grade(source=self.write("zzz.py", "print('No solution')"))
        self.assertEqual(self.rows("marks")[: len(marks)], marks)
        del grades["zzz"]
        return grades

    def test_release_1_1(self):
        grades = {"'=cy": (100, 0), "ann": (0, 1), "bob": (0, 1), "di": (0, 1)}
        self.assertEqual(self.open_folder("1.1.0"), grades)
        self.assertEqual(self.grade("--rejudge")["ann"], (100, 0))
        killed = "exit status -9" if os.name == "nt" else "ended by SIGKILL"
        self.assertEqual(self.column("marks", "cause")["bob"], killed)
        self.assertEqual(self.column("marks", "verdict")["di"], "timeout")

    def test_release_1_2(self):
        grades = {"'007": (0, 2), "ann": (50, 0), "zed": (0, 2)}
        self.assertEqual(self.open_folder("1.2.0"), grades)
        self.assertLessEqual(grades.items(), self.grade("--rejudge").items())
        self.write("boards/b.txt", "1.")
        self.assert_refused(self.attempt("--rejudge"), "b.txt has changed")

    def test_release_1_2_keeps_its_credit_for_longer_answers(self):
        grades = {"ann": (80, 0), "bob": (33.33, 0), "cy": (53.33, 0)}
        self.assertEqual(self.open_folder("1.2.0 with --longer 0.8"), grades)
        self.assertLessEqual(grades.items(), self.grade("--rejudge").items())

    def test_any_such_credit_is_found_from_the_scores(self):
        ledger, marks = (
            grader_module("gradebook.ledger"),
            grader_module("runs.marks"),
        )
        rng = random.Random(32)
        for _ in range(100 * THOROUGH):
            credit, boards = (
                round(rng.random(), rng.randint(0, 6)),
                rng.randint(1, 30),
            )
            old = ledger.Ledger()
            answers = {
                it: rng.choices(marks.VERDICTS[:3], k=boards) for it in "abcd"
            }
            for student, verdicts in answers.items():
                record = old.records[student] = ledger.Record(student)
                for board, verdict in enumerate(verdicts):
                    mark = marks.Mark(student, board, verdict, 1, 1, 0, "")
                    record.runs[board] = ledger.MarkedRun(mark, None, "")
            scores = scores_of(answers, credit)
            found = grader_module("gradebook.migration").credit_for_longer(
                old, scores
            )
            self.assertEqual(scores_of(answers, found), scores)

    def test_release_1_3_keeps_its_credits_and_notes(self):
        grades = {
            "bob": (50, 0),
            "cy": (50, 1),
            "di": (0, 2),
            "leeann_11": (40, 0),
        }
        self.assertEqual(self.open_folder("1.3.0"), grades)
        self.assertNotIn("launcher", self.feedback("di"))
        for options in ["--rejudge"], []:
            self.assertLessEqual(grades.items(), self.grade(*options).items())
            first = self.rows("review")[0]
            self.assertEqual(
                [
                    first[it]
                    for it in ("student", "credit", "note", "checked by")
                ],
                ["bob", "0.75", "right but unlabelled", "TA"],
            )

    def test_release_1_3_keeps_the_credit_of_a_program_that_crashes(self):
        self.unpack("1.3.0")
        self.review("di,a.txt,0.5,", "di,b.txt,0.5,")
        for _ in range(2):
            self.assertEqual(self.grade()["di"], (50, 0))
        self.hand_in({"di.py": CRASH + "# A second version."})
        self.assertEqual(self.grade()["di"], (0, 2))

    def test_release_1_3_gives_no_credit_to_code_that_behaves_otherwise(self):
        self.unpack("1.3.0")
        self.review("bob,,1,", "di,,1,")
        self.hand_in({"bob.py": "print('finished')", "di.py": "1 / 0"})
        for _ in range(2):
            grades = self.grade()
            self.assertEqual((grades["bob"], grades["di"]), ((0, 2), (0, 2)))

    def test_release_1_4_keeps_its_credits_for_the_same_code(self):
        grades = {
            "ann": (75, 0),
            "bob": (50, 0),
            "cy": (100, 0),
            "di": (0, 2),
            "lee_11": (25, 0),
        }
        self.assertEqual(self.open_folder("1.4.0"), grades)
        for options in ["--rejudge"], ["--no-stdin"], []:
            self.assertLessEqual(grades.items(), self.grade(*options).items())
        self.assertIn("right but unlabelled", self.feedback("ann"))
        self.assertNotIn("first version", self.feedback("di"))
        ((student, _, note),) = self.out_of_date()
        self.assertEqual(student, "di")
        self.assertRegex(note, "first version.*0.25")

    def test_release_1_4_gives_no_credit_to_new_code_that_prints_the_same(self):
        self.unpack("1.4.0")
        self.hand_in({"bob.py": CRASH + "# Again.", "cy/a.py": CRASH})
        grades = self.grade()
        self.assertEqual((grades["bob"], grades["cy"]), ((0, 2), (0, 2)))
        self.hand_in({"bob.py": CRASH})
        self.assertEqual(self.grade()["bob"], (50, 0))

    def test_an_old_copy_of_the_sheet_gives_no_credit_to_new_code(self):
        for release in "1.3.0", "1.4.0":
            with self.subTest(release):
                self.setUp()
                self.unpack(release)
                self.hand_in({"bob.py": ANY_ROW})
                grades = self.grade()
                self.assertEqual(grades["bob"], (100, 0))
                name = "marks/review.csv"
                self.write(name, FOLDERS[release][name])
                self.assertEqual(self.grade("--rejudge"), grades)
                self.assertIn("bob", [row[0] for row in self.out_of_date()])

    def test_release_1_4_remembers_its_upload(self):
        self.unpack("1.4.0")
        self.write(
            "sheet.csv", FOLDERS["1.4.0"]["sheet.csv"].replace("A,", "A,2.50")
        )
        options = "--rejudge", "--longer", 1, "--sheet", "sheet.csv", "--column"
        self.assert_refused(self.attempt(*options, "Essay"), "Tiles (8)")
        self.grade(*options, "Tiles")
        self.assertRegex(self.out, "It changes a grade: .*from 2.50 to 5")

    def test_the_runs_that_a_killed_release_1_4_left_are_kept(self):
        self.unpack("1.4.0 after a kill")
        for options in ["--rejudge"], []:
            self.assertEqual(
                self.grade(*options), {"ann": (0, 1), "bob": (25, 0)}
            )
            self.assertEqual(self.output("ann"), "finished\n")


def scores_of(answers, credit):
    return {
        student: round(
            100
            * (it.count("shortest") + credit * it.count("longer"))
            / len(it),
            2,
        )
        for student, it in answers.items()
    }
