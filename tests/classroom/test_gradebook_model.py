"""Random sequences of commands, checked against a small model of the rules.

The model has no checksums and no stamps. It simply remembers, for each credit,
the code and the verdicts that the reviewer saw.
"""

import random
import shutil
from collections import namedtuple

from tests.support import THOROUGH
from tests.support.classroom import ANY_ROW, CRASH, VAGUE, GradingCase
from tests.support.importers import canvas_import

BOARDS = {"a.txt": "..1", "b.txt": ".1"}
STUDENTS = "s_1", "s_2"
SHEET = "Student,ID,SIS Login ID,Section,Tiles (8)\nPoints Possible,,,,100\nS,1\nS,2"

ONLY = "if open('input.txt').read() != {!r}: print('done'); exit()\n" + ANY_ROW
# Each version of a program, with its verdicts on a.txt and on b.txt.
VERSIONS = {
    ANY_ROW: ("shortest", "shortest"),
    VAGUE: ("unreadable", "unreadable"),
    VAGUE + "# It prints the same.": ("unreadable", "unreadable"),
    CRASH: ("crash", "crash"),
    ONLY.format("..1"): ("shortest", "unreadable"),
    ONLY.format(".1"): ("unreadable", "shortest"),
}

Credit = namedtuple("Credit", "student board value code verdicts")


class Model:
    def __init__(self):
        self.code = {}  # Each student's current submission.
        self.ran = {}  # The boards on which it has been run.
        self.named = set()
        self.boards = ["a.txt"]
        self.credits = []

    def hand_in(self, student, code):
        if self.code.get(student) != code:
            self.code[student], self.ran[student] = code, set()

    def drop(self, student):
        del self.code[student]
        self.named.discard(student)
        self.credits = [it for it in self.credits if it.student != student]

    def verdicts(self, student, boards):
        every = dict(zip(BOARDS, VERSIONS[self.code[student]]))
        return {it: it in self.ran[student] and every[it] for it in boards}

    def give(self, student, board, value):
        seen = self.verdicts(student, [board] if board else self.boards)
        self.credits.append(
            Credit(student, board, value, self.code[student], seen)
        )

    def credit(self, student, board):
        """The credit that counts in this row. The closest fit comes first."""
        holding = [
            it
            for it in self.credits
            if (it.student, it.board, it.code)
            == (student, board, self.code[student])
            and it.verdicts == self.verdicts(student, it.verdicts)
            and (board or set(self.boards) <= set(it.verdicts))
        ]
        return min(holding, key=lambda it: len(it.verdicts), default=None)

    def grade(self, student):
        """The score, and whether it is final."""
        points, undecided = [], []
        verdicts = self.verdicts(student, self.boards)
        for board, verdict in verdicts.items():
            credit = self.credit(student, board) or self.credit(student, "")
            points.append(credit.value if credit else verdict == "shortest")
            undecided += [] if credit else [verdict]
        is_open = False in undecided or "unreadable" in undecided
        is_hopeless = not any(points) and "shortest" not in verdicts.values()
        is_final = not (is_open or (undecided and is_hopeless))
        return round(100 * sum(points) / len(points), 2), is_final


class ModelTest(GradingCase):
    def test_random_commands(self):
        for seed in range(2 * THOROUGH):
            with self.subTest(seed=seed):
                shutil.rmtree(self.folder / "marks", ignore_errors=True)
                self.follow(random.Random(seed), steps=30)

    def follow(self, rng, steps):
        self.rng, self.model, self.old_copy = rng, Model(), None
        self.write("sheet.csv", SHEET)
        self.versions = rng.sample(list(VERSIONS), 3)  # So that they come back.
        self.grade_class()
        actions = [self.grade_class, self.type_credit] * 3
        actions += [
            self.grade_one,
            self.rejudge,
            self.copy_or_restore,
            self.drop,
        ]
        for action in rng.choices(actions, k=steps):
            (action if self.model.code else self.grade_class)()

    def command(self, *options, source="class", runs=99):
        """Run the grader, stop it after so many runs, and compare with the model."""
        model = self.model
        shutil.rmtree(self.folder / "boards")
        for board in model.boards:
            self.write(f"boards/{board}", BOARDS[board])
        with self.stopping(runs):
            status, _, err = self.attempt(
                *options, "--sheet", "sheet.csv", "--jobs", 1, source=source
            )
        self.assertIn(status, (0, 130), err)

        expected = {student: model.grade(student) for student in model.code}
        grades = self.column(
            "grades", lambda it: (float(it["score"]), it["review"] == "0")
        )
        self.assertEqual(grades, expected)
        upload = (self.folder / "marks/upload.csv").read_bytes()
        self.assertEqual(
            canvas_import(upload, ["8"]),
            {(name[-1], "8"): it[0] for name, it in expected.items() if it[1]},
        )
        self.assertCountEqual(
            [
                (
                    row["student"],
                    float(row["credit"]),
                    "Out of date" in row["cause"],
                )
                for row in self.rows("review")
                if row["credit"]
            ],
            [
                (
                    it.student,
                    it.value,
                    it is not model.credit(it.student, it.board),
                )
                for it in model.credits
            ],
        )

    def choose_boards(self):
        choices = [["a.txt"], ["b.txt"], list(BOARDS), *[self.model.boards] * 4]
        self.model.boards = self.rng.choice(choices)

    def grade_class(self):
        model = self.model
        self.choose_boards()
        pairs = []
        for student in STUDENTS:
            same = [model.code[student]] * 2 if student in model.code else []
            code = self.rng.choice(self.versions + same)
            self.hand_in({f"{student}_9_a.py": code})
            if student not in model.named:
                model.hand_in(student, code)
                pairs += [(student, board) for board in model.boards]
        runs = self.rng.choice([0, 1, 2, 99, 99, 99])
        for student, board in pairs[:runs]:
            model.ran[student].add(board)
        self.command(runs=runs)

    def grade_one(self):
        model = self.model
        student = self.rng.choice(list(model.code))
        code = self.rng.choice(self.versions)
        model.hand_in(student, code)
        model.ran[student].update(model.boards)
        model.named.add(student)
        self.command("--student", student, source=self.write("late.py", code))

    def rejudge(self):
        self.choose_boards()
        self.command("--rejudge")

    def drop(self):
        student = self.rng.choice(list(self.model.code))
        self.model.drop(student)
        self.old_copy = None
        self.command("--rejudge", "--drop", student)

    def type_credit(self):
        """Fill in the grader's row if there is one, or else add a row."""
        model, rng = self.model, self.rng
        key = rng.choice(list(model.code)), rng.choice(["", *model.boards])
        if model.credit(*key):
            return
        value = rng.choice([0, 0.25, 1])
        model.give(*key, value)
        rows = self.rows("review")
        rows.append({"student": key[0], "board": key[1], "credit": ""})
        row = next(
            it
            for it in rows
            if (it["student"], it["board"]) == key and not it["credit"]
        )
        row["credit"] = str(value)
        self.save_review(rows)
        rng.choice([self.rejudge, self.grade_class])()

    def copy_or_restore(self):
        """Open review.csv in a spreadsheet, or save the copy that is open there."""
        if not self.old_copy:
            self.old_copy = self.rows("review"), list(self.model.credits)
            return
        (rows, self.model.credits), self.old_copy = self.old_copy, None
        self.save_review(rows)
        self.rejudge()
