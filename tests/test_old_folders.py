"""A folder of marks from any release opens whole."""

import json
import os
import random

from tests.support import ROOT, THOROUGH
from tests.support.classroom import GradingCase, grader_module

# Each folder was written by its release. Never record one again.
FOLDERS = json.loads((ROOT / "tests/support/released_marks.json").read_text())


class OldFolderTest(GradingCase):
    def open_folder(self, release):
        """Grade a late student, and see that nobody else's marks change."""
        for name, text in FOLDERS[release].items():
            self.write(name, text)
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
        ledger, marks = grader_module("ledger"), grader_module("marks")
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
                for board, verdict in enumerate(verdicts):
                    mark = marks.Mark(student, board, verdict, 1, 1, 0, "")
                    old.records[student, board] = ledger.Record(mark, None, "")
            scores = scores_of(answers, credit)
            found = grader_module("migration").credit_for_longer(old, scores)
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
