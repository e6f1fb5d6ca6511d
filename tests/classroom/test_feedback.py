"""The letter that each student gets."""

from tests.support.classroom import ANY_ROW, CRASH, LONGER, RIGHT, GradingCase

RAISES = {
    "crashes/tile_game.py": "import helper\nhelper.load()",
    "crashes/helper.py": "import json\ndef load():\n    json.loads('?')",
}


class FeedbackTest(GradingCase):
    def test_each_lost_point_is_explained(self):
        self.write("boards/a.txt", "# The solution is 1 L twice\n..1")
        self.hand_in(
            {
                "right.py": RIGHT,
                "wrong.py": "print('Solving...\\n1 L\\n1 U\\n1 L')",
                "long.py": LONGER,
                "spins.py": "while True: pass",
                "broken.zip": "PK",
                **RAISES,
            }
        )
        students = self.grade(
            "--timeout", 0.5, "--input", "{rows}\\n{start:1 2\\n3 0}"
        )
        expected = {
            "right": ["Score: 100 out of 100", "a.txt  1 "],
            "wrong": [
                "    ..1\n",
                "    1\n    0 0 1\n",
                "> 3 | 1 U\n",
                "not legal",
            ],
            "long": ["Score: 50 ", "has 4 moves. The shortest has 2."],
            "spins": ["The limit was 0.5 s"],
            "broken": ["could not be run: it cannot be unpacked"],
            "crashes": [
                'tile_game.py", line 2',
                'helper.py", line 3',
                "JSONDecodeError",
            ],
        }
        for student, phrases in expected.items():
            letter = self.feedback(student)
            for phrase in phrases:
                self.assertIn(phrase, letter)
            self.assertNotRegex(
                letter, r"launcher|start\.py|decoder\.py|tile-run|twice"
            )
            for other in students.keys() - {student, "right", "wrong"}:
                self.assertNotRegex(letter, rf"\b{other}\b")
        self.assertNotIn("..1", self.feedback("right"))
        self.assertNotIn("1 L", self.feedback("long"))

    def test_the_summary_counts_each_board_once(self):
        self.write("boards/b.txt", "..1")
        self.hand_in({"all.py": CRASH, "one.py": LONGER, "none.py": LONGER})
        self.grade()
        self.review("all,,0.5,", "one,a.txt,1,")
        self.grade("--rejudge")
        self.assertEqual(
            self.column("grades", lambda it: it["feedback"].split(" First")[0]),
            {
                "all": "A reviewer gave the points for every board.",
                "one": "Right on 1 of 1 board, but with more moves than needed"
                " on 1. A reviewer gave the points for 1 more.",
                "none": "Right on 2 of 2 boards, but with more moves than"
                " needed on 2.",
            },
        )

    def test_a_student_who_has_only_an_id_is_addressed_by_it(self):
        self.grade("--student", 106, source=self.write("late.py", RIGHT))
        self.assertIn("for the student whose id is 106\n", self.feedback("106"))

    def test_a_longer_answer_gets_the_usual_bugs_once(self):
        self.write("boards/b.txt", "..1")
        self.hand_in({"long.py": LONGER, "right.py": RIGHT})
        self.grade()
        letter = " ".join(self.feedback("long").split())
        for phrase in [
            "shortest solution if it",
            "counts the empty square",
            "seen when it pushes",
            "doubled",
            "misplaced tiles",
            "h alone",
            "compare_heuristics.py --heuristic",
        ]:
            self.assertEqual(letter.count(phrase), 1, phrase)
        self.assertNotIn("heuristic", self.feedback("right"))
        self.grade("--rejudge", "--longer", 1)
        self.assertNotIn("heuristic", self.feedback("long"))

    def test_an_illegal_move_is_found_within_its_line(self):
        self.write("boards/a.txt", "413/.26/758")
        answers = {
            "ann": (
                "path: ['Up', 'Right', 'Down', 'Right', 'Right', 'Down']",
                5,
                "R",
            ),
            "bob": ("URDRRDLU", 5, "R"),
            "cy": ("4 D, 1 L, 2 U, 8 U, 5 U", 4, "8 U"),
            "di": ("down 4; left 1; left 1; up 5", 3, "1 L"),
        }
        self.hand_in(
            {f"{name}.py": f"print({it[0]!r})" for name, it in answers.items()}
        )
        self.grade()
        for name, (_, number, move) in answers.items():
            letter = " ".join(self.feedback(name).split())
            self.assertRegex(
                letter, f"is move {number} of your path.*: {move}$"
            )

    def test_what_a_program_printed_is_short_plain_text(self):
        noise = "'\\x1b[2J\\x07' + 'x' * 9999 + '\\n'"
        self.hand_in(
            {
                "ann.py": f"print(({noise}) * 99)",
                "bob.py": f"exit(({noise}) * 99)",
            }
        )
        for student in self.grade():
            letter = self.feedback(student)
            self.assertLess(len(letter), 4000)
            self.assertIn("\\x1b[2J\\x07xxx", letter)
            self.assertTrue(letter.replace("\n", "").isprintable())

    def test_the_letter_follows_the_review(self):
        self.write("boards/b.txt", ".1")
        self.hand_in({"ann.py": CRASH, "bob.py": ANY_ROW})
        self.grade()
        self.assertIn("yet to review", self.feedback("ann"))
        self.review(
            "ann,,0.5,Hand in all your files", "bob,b.txt,0.9,-0.1 for lateness"
        )
        for _ in range(2):  # The first time rewrites review.csv.
            self.grade("--rejudge")
            self.assertRegex(
                self.feedback("ann"),
                "Score: 50 .*\nReviewer's note: Hand in all",
            )
            self.assertRegex(
                self.feedback("bob"),
                "0.9 of 1 point.\n\nReviewer's note: -0.1 for",
            )
            self.assertIn(
                "b.txt: -0.1 for lateness",
                self.column("grades", "feedback")["bob"],
            )

    def test_an_edited_letter_is_kept(self):
        self.hand_in({"ann.py": LONGER})
        self.grade()
        self.write("marks/feedback/ann.txt", "Dear Ann")
        self.grade()
        self.assertNotIn("warning", self.err)
        self.grade("--rejudge", "--longer", 1)
        self.assertIn("out of date", self.err)
        self.assertEqual(self.feedback("ann"), "Dear Ann")
