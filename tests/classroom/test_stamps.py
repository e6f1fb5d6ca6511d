"""Every mark and every credit is for one version of a student's code."""

from tests.support.classroom import (
    ANY_ROW,
    CRASH,
    RIGHT,
    VAGUE,
    GradingCase,
    zipped,
)


class VersionTest(GradingCase):
    def test_two_versions_do_not_add_up(self):
        self.write("boards/b.txt", ".1")
        for board, code in ("a.txt", RIGHT), ("b.txt", "print('1 L')"):
            self.hand_in({"ann.py": code})
            self.program("grade_class", f"boards/{board}", "class")
        self.assertEqual(self.grade("--rejudge"), {"ann": (50, 1)})
        self.assertIn("so grade again: ann", self.out)
        self.assertEqual(self.rows("review"), [])
        self.assertEqual(self.output("ann"), "")
        self.assertEqual(self.grade(), {"ann": (50, 0)})

    def test_a_late_student_is_run_on_a_new_board_with_the_same_option(self):
        self.grade("--student", "ann", source=self.write("late.py", RIGHT))
        self.write("boards/b.txt", ".1")
        self.grade("--rejudge")
        self.assertIn("so grade again with --student: ann", self.out)

    def test_another_script_among_the_same_files_is_another_version(self):
        self.hand_in({"ann/a.py": VAGUE, "ann/b.py": "print('finished')"})
        self.grade("--script", "a.py")
        self.fill_in("ann", credit="1")
        self.assertEqual(self.grade("--script", "b.py"), {"ann": (0, 1)})

    def test_so_is_another_damaged_zip_of_the_same_size(self):
        self.hand_in({"ann.zip": "PK one"})
        self.grade()
        self.fill_in("ann", credit="1")
        self.assertEqual(self.grade(), {"ann": (100, 0)})
        self.hand_in({"ann.zip": "PK two"})
        self.assertEqual(self.grade(), {"ann": (0, 1)})


class StampTest(GradingCase):
    # It fails on `..1`, and solves any other row.
    CODE = f"assert open('input.txt').read() != '..1'\n{ANY_ROW}"

    def setUp(self):
        super().setUp()
        self.hand_in({"ann.py": self.CODE})
        self.grade()

    def test_an_old_copy_of_the_sheet_brings_no_credit_back(self):
        self.fill_in("ann", credit="0", note="it crashes")
        open_in_a_spreadsheet = self.rows("review")
        fixed = self.write("fixed.py", RIGHT)
        self.grade("--student", "ann", source=fixed)
        self.save_review(open_in_a_spreadsheet)
        self.assertEqual(self.grade("--rejudge"), {"ann": (100, 0)})
        self.assertEqual(self.out_of_date(), [("ann", "0", "it crashes")])
        self.assertRegex(self.out, "out of date.*: ann\n")
        self.assertNotIn("it crashes", self.feedback("ann"))

    def test_new_code_that_prints_the_same_is_reviewed_again(self):
        self.fill_in("ann", credit="0")
        self.hand_in({"ann.py": self.CODE + "# Rewritten."})
        self.assertEqual(self.grade(), {"ann": (0, 1)})
        self.assertIn("other code", self.rows("review")[1]["cause"])
        self.fill_in("ann", credit="0.5")
        self.assertEqual(self.grade("--rejudge"), {"ann": (50, 0)})

        self.hand_in({"ann.py": self.CODE})
        self.assertEqual(self.grade(), {"ann": (0, 0)})
        self.assertEqual(self.out_of_date(), [("ann", "0.5", "")])

    def test_clearing_its_stamp_makes_a_row_count_again(self):
        self.fill_in("ann", credit="0.5")
        self.hand_in({"ann.py": CRASH})
        self.grade()
        new, old = self.rows("review")
        self.save_review([new, {**old, "stamp": ""}])
        self.assertEqual(self.grade("--rejudge"), {"ann": (50, 0)})
        self.assertEqual(self.column("review", "stamp"), {"ann": new["stamp"]})

    def test_a_row_that_is_added_is_for_the_code_that_was_graded_last(self):
        self.review("ann,,0.5,")
        self.hand_in({"ann.py": CRASH})
        self.assertEqual(self.grade(), {"ann": (0, 1)})

    def test_a_credit_for_all_boards_does_not_cover_a_later_board(self):
        self.fill_in("ann", credit="0")
        board = self.write("boards/b.txt", ".1")
        self.assertEqual(self.grade(), {"ann": (50, 0)})
        self.assertIn("other boards", self.column("review", "cause")["ann"])
        board.unlink()
        self.assertEqual(self.grade("--rejudge"), {"ann": (0, 0)})

    def test_it_holds_when_a_board_is_taken_out(self):
        board = self.write("boards/b.txt", ".1")
        self.grade()
        self.review("ann,,0.25,")
        board.unlink()
        self.assertEqual(self.grade("--rejudge"), {"ann": (25, 0)})
        self.assertEqual(self.grade(), {"ann": (25, 0)})

    def test_the_same_code_keeps_its_credit_under_any_name(self):
        self.fill_in("ann", credit="0.5")
        for source in (
            self.write("tile_game.py", self.CODE),
            self.write("work.zip", zipped({"src/solver.py": self.CODE})),
        ):
            grades = self.grade(
                "--student", "ann", "--timeout", 20, source=source
            )
            self.assertEqual(grades, {"ann": (50, 0)})
