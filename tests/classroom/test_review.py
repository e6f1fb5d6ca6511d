"""Who goes to review, and what a reviewer's credits do."""

from tests.support.classroom import (
    ANY_ROW,
    CRASH,
    LONGER,
    RIGHT,
    VAGUE,
    GradingCase,
)

# Right on the board `..1`, and plainly wrong on any other.
PARTLY = "print('1 L 1 L' if open('input.txt').read() == '..1' else '1 U 1 U')"


class NoRightPathTest(GradingCase):
    def setUp(self):
        super().setUp()
        self.write("boards/b.txt", ".1")
        self.write("boards/solved.txt", "1.")
        self.write("boards/unsolvable.txt", "21.")

    def test_such_a_student_is_one_row_that_one_credit_settles(self):
        self.hand_in(
            {
                "asks.py": "input('File name? ')",
                "denies.py": "print('No solution')",
                "empty.py": "",
                "partly.py": PARTLY,
            }
        )
        grades = self.grade()
        self.assertEqual(
            grades,
            {
                "asks": (0, 4),
                "denies": (25, 4),
                "empty": (25, 4),
                "partly": (25, 0),
            },
        )
        self.assertEqual([it["board"] for it in self.rows("review")], [""] * 3)
        self.assertIn("EOFError", self.column("review", "cause")["asks"])
        self.assertIn("Most of the class (3 of 4)", self.out)

        self.review("asks,,1,", "denies,,0,", "empty,,0.5,", "empty,b.txt,0.9,")
        settled = {
            "asks": (100, 0),
            "denies": (0, 0),
            "empty": (60, 0),
            "partly": (25, 0),
        }
        self.assertEqual(self.grade("--rejudge"), settled)
        self.assertIn("EOFError", self.column("review", "cause")["asks"])
        self.assertEqual(self.grade(), settled)
        self.assertNotIn("Most of the class", self.out)

    def test_points_for_one_board_show_that_a_person_has_looked(self):
        self.hand_in({"ann.py": CRASH})
        self.grade()
        self.review("ann,a.txt,0,")
        self.assertEqual(self.grade("--rejudge"), {"ann": (0, 3)})
        self.review("ann,a.txt,1,")
        self.assertEqual(self.grade("--rejudge"), {"ann": (25, 0)})

    def test_the_row_has_the_most_common_cause(self):
        self.write("boards/c.txt", "...1")
        self.hand_in(
            {
                "ann.py": f"assert open('input.txt').read() == '..1'\n{VAGUE}",
                "bob.py": ANY_ROW,
            }
        )
        self.grade()
        self.assertIn(
            "crash (exit status 1: AssertionError)",
            self.column("review", "cause")["ann"],
        )
        self.assertNotIn("Most of the class", self.out)

    def test_a_credit_for_all_boards_is_for_one_submission(self):
        for first, second in (CRASH, ANY_ROW), (ANY_ROW, None), (None, ANY_ROW):
            for code in first, second:
                source = self.write(
                    "work.py" if code else "work.zip", code or "PK"
                )
                score, review = self.grade("--student", "ann", source=source)[
                    "ann"
                ]
                if code is second:
                    self.assertEqual(
                        (score, review), (75, 0) if code else (0, 4)
                    )
                self.review("ann,,0.1,")

    def test_the_row_for_a_crash_names_its_error_messages(self):
        self.hand_in({"ann.py": CRASH})
        self.grade()
        self.assertRegex(
            self.column("review", "output")["ann"], r"a\.txt\.err$"
        )

    def test_new_code_on_a_new_board_gets_no_old_credit(self):
        self.hand_in({"ann.py": CRASH})
        self.grade()
        self.review("ann,,0.5,")
        self.hand_in({"ann.py": ANY_ROW})
        self.program("grade_class", self.write("new/c.txt", "...1"), "class")
        self.assertEqual(self.column("grades", "score"), {"ann": "100.0"})


class CreditTest(GradingCase):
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

    def test_a_credit_holds_until_the_code_changes(self):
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
        self.assertIn(
            "fine; I think", self.column("grades", "feedback")["Zo\xeb"]
        )
        self.hand_in({"Zo\xeb.py": "print('finished')"})
        self.assertEqual(self.grade(), {**grades, "Zo\xeb": (0, 1)})
        self.assertEqual(
            self.out_of_date(), [("Zo\xeb", "0,75", "fine; I think")]
        )
        self.assertEqual(self.column("review", "checked by")["Zo\xeb"], "me")
        self.assertNotIn("fine", self.column("grades", "feedback")["Zo\xeb"])

    def test_a_credit_holds_for_an_unchanged_program_that_prints_the_time(self):
        # Letters stand for the time, since digits could be read as a board.
        code = "import random; print('done', ''.join(random.choices('bcfgh', k=40)))"
        self.hand_in({"ann.py": code})
        self.grade()
        self.review("ann,,0.8,")
        self.assertEqual(self.grade()["ann"], (80, 0))
        self.assertEqual(self.grade("--timeout", 10)["ann"], (80, 0))

    def test_a_credit_is_out_of_date_when_anything_that_it_rests_on_changes(
        self,
    ):
        changes = {
            "the run's ending": (VAGUE + CRASH, VAGUE, []),
            "the goal": ("print('1 L')", None, ["--rejudge", "--goal", ".1."]),
            "the goal, on a new run": (
                "print('1 L')",
                "print('1 L')",
                ["--goal", ".1."],
            ),
        }
        for change, (first, second, options) in changes.items():
            for board in "", "a.txt":
                self.hand_in({"ann.py": first})
                self.grade("--goal", "")
                self.review(f"ann,{board},0.2,")
                self.hand_in({"ann.py": second or first})
                self.assertNotEqual(self.grade(*options)["ann"][0], 20, change)
                self.assertRegex(self.out, "out of date.*: ann\n")

    def test_a_credit_for_a_timeout_is_not_one_for_a_crash(self):
        self.hand_in({"ann.py": "import time; time.sleep(1.5)\n" + CRASH})
        self.grade("--timeout", 0.2)
        self.assertEqual(self.column("marks", "verdict")["ann"], "timeout")
        self.review("ann,a.txt,0.5,")
        self.assertEqual(self.grade("--rejudge")["ann"], (50, 0))
        self.assertEqual(self.grade("--timeout", 10)["ann"], (0, 1))

    def test_a_broken_resubmission_is_reviewed_again(self):
        self.review("cy,a.txt,1,")
        self.assertEqual(
            self.grade(source=self.write("cy.pdf", ""))["cy"], (0, 1)
        )

    def test_so_is_a_second_submission_that_cannot_be_run(self):
        self.hand_in({"ann/a.py": RIGHT, "ann/b.py": RIGHT})
        self.grade()
        self.review("ann,,1,")
        self.assertEqual(self.grade()["ann"], (100, 0))
        self.hand_in({"ann/a.py": CRASH})
        self.assertEqual(self.grade()["ann"], (0, 1))

    def test_a_right_program_that_fails_at_its_end_gets_no_unseen_zero(self):
        self.write("boards/solved.txt", "1..")
        code = ANY_ROW + "print('1..'); input('Press Enter')"
        self.assertEqual(
            self.grade(source=self.write("di.py", code))["di"], (50, 1)
        )

    def test_a_repeated_title_is_refused(self):
        self.write(
            "marks/review.csv",
            "student,board,credit,note,Note\ncy,,1,first,second",
        )
        self.assert_refused(self.attempt(), "two columns called note")

    def test_one_unreadable_run_is_a_row_of_its_own(self):
        self.write("boards/b.txt", ".1")
        code = (
            "print('1 L 1 L' if open('input.txt').read() == '..1' else 'done')"
        )
        self.assertEqual(
            self.grade(source=self.write("di.py", code))["di"], (50, 1)
        )
        self.assertEqual(self.column("review", "board")["di"], "b.txt")

    def test_a_bad_row_is_named_and_nothing_is_rewritten(self):
        for row in (
            "cy;a.txt;;;1,5",
            "cy;a.txt;;;-1",
            "cy;a.txt;;;nan",
            "di;a.txt;;;1",
            "cy;z.txt;;;1",
            "007;a.txt;;;0",
        ):
            self.save("007;a.txt;;;1", row)
            self.assert_refused(self.attempt(), "review.csv: row 3")
            self.assertIn(
                row, (self.folder / "marks/review.csv").read_text("utf-8")
            )


class NameTest(GradingCase):
    def test_a_name_that_a_spreadsheet_would_rewrite_is_protected(self):
        rewritten = (
            "202112345678",
            "jan5",
            "5-Sept",
            "okt 3",
            "1e5",
            "5pm",
            "true",
        )
        safe = "20211234567", "jane5", "e5", "a1", "jan", "jan_5", "team 1"
        self.hand_in({f"{name}.pdf": "" for name in (*rewritten, *safe)})
        shown = {*(f"'{name}" for name in rewritten), *safe}
        self.assertEqual(set(self.grade()), shown)
        self.assertEqual(set(self.column("review", "credit")), shown)
        self.review("'jan5,,1,", "202112345678,,1,")
        grades = self.grade("--rejudge", "--drop", "'true")
        self.assertEqual(grades["'jan5"], grades["'202112345678"])
        self.assertEqual(grades["'jan5"], (100, 0))
        self.assertNotIn("'true", grades)


class SheetTest(GradingCase):
    """The grader understands every row, or it stops and changes nothing."""

    def setUp(self):
        super().setUp()
        self.hand_in({"ann.py": VAGUE, "bob.py": CRASH})
        self.grade()
        self.fill_in("ann", credit="0.5", note="seen in class")
        self.grade("--rejudge")
        sheet = (self.folder / "marks/review.csv").read_text("utf-8-sig")
        self.header, self.ann, self.bob = sheet.splitlines()

    def assert_stops(self, lines, *words):
        self.write("marks/review.csv", "\r\n".join(lines))
        before = self.stored()
        for options in [], ["--rejudge"]:
            self.assert_refused(self.attempt(*options), "review.csv", *words)
        self.assertEqual(self.stored(), before)

    def test_each_row_saved_as_one_cell(self):
        rows = [in_one_cell(self.ann), in_one_cell(self.bob)]
        self.assert_stops([self.header, *rows], "row 2", "one cell")
        header = in_one_cell(self.header)
        self.assert_stops([header, *rows], "row 1", "one cell")

    def test_a_credit_typed_beside_such_a_cell(self):
        for cell in in_one_cell, str:
            lines = [
                self.header + ";",
                cell(self.ann) + ";",
                cell(self.bob) + ";1",
            ]
            self.assert_stops(lines, "row 2", "semicolons")

    def test_a_row_whose_cells_are_out_of_place(self):
        stamp = self.column("review", "stamp")["bob"]
        for row, cause in [
            ("bob,,0.5,a note", "under cause"),
            (f"bob,,,,0,5,,{stamp}", "its stamp is under"),
            ("bob,,,,1,good, but slow", "did not write the stamp"),
            ('bob,,,,1,"an open quote', "stray quote"),
            ("bob;;;;1;", "no student"),
            ("a remark", "no student"),
        ]:
            self.assert_stops([self.header, row, self.ann], "row 2", cause)


def in_one_cell(line):
    """A line as a spreadsheet saves it, if it did not split it at the commas."""
    return '"' + line.replace('"', '""') + '"'
