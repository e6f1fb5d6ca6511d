"""A file with labels, legends or a goal gives the board meant, or an error."""

import random
import unittest
from collections import Counter

import tile_game
from tests.support import THOROUGH, puzzle_of, reference, run, state_of
from tests.support.files import labelled_file
from tests.support.oddities import ORDINARY, odd_file


class LabelsTest(unittest.TestCase):
    def test_it_is_never_another_board(self):
        rng, outcomes = random.Random(30), Counter()
        for _ in range(250 * THOROUGH):
            text, start, goal, has_label = labelled_file(rng)
            try:
                self.assertEqual(
                    tile_game.parse(text), puzzle_of(start, goal), text
                )
                outcomes[has_label, "read"] += 1
            except tile_game.PuzzleError:
                outcomes[has_label, "refused"] += 1
        self.assertGreater(
            outcomes[False, "read"], 200 * outcomes[False, "refused"]
        )
        self.assertGreater(outcomes[True, "refused"], 30 * THOROUGH)

    def test_one_oddity_never_gives_another_puzzle(self):
        rng = random.Random(33)
        for _ in range(2_000 * THOROUGH):
            oddity, text, start, goal = odd_file(rng)
            try:
                puzzle = tile_game.parse(text)
            except tile_game.PuzzleError:
                self.assertNotIn(oddity, ORDINARY, text)
                continue
            meant = len(start[0]), state_of(start), state_of(goal)
            self.assertEqual(puzzle, meant, text)

    def test_a_goal_on_one_line(self):
        for line, goal in [
            ("Goal: .12/345", ".12/345"),
            ("Target: (0, 1, 2, 3, 4, 5)", ".12/345"),
            ("Goal: 0 1 2 3 4 5 # as in the book", ".12/345"),
            ("The goal is empty-first", ".12/345"),
            ("Goal:\nsnail", "123/.54"),
            ("# Goal: tiles 1-5 in order", None),
            ("# old goal: snail", None),
        ]:
            for text in (f"{line}\n123\n4.5", f"123\n4.5\n{line}"):
                with self.subTest(text):
                    meant = tile_game.parse("123/4.5", goal)
                    self.assertEqual(tile_game.parse(text), meant)

    def test_a_comment_with_enough_squares_is_a_goal(self):
        start = "2 8 3\n1 6 4\n7 0 5"
        meant = tile_game.parse(start, "123/8.4/765")
        for ending in [
            "\n# Goal: 123/804/765 (spiral)",
            "\n# Goal: 123/804/765  # a spiral",
            "\n# Goal: snail (clockwise)",
            "\n# Goal: 123/804/765\n# Target: 10 moves",
            "\n# Goal: 1,2,3/8,,4/7,6,5",
            "\n# Goal: [[1, 2, 3],\n[8, 0, 4],\n[7, 6, 5]]",
            "  # Goal: 123/804/765",
        ]:
            self.assertEqual(tile_game.parse(start + ending), meant, ending)

    def test_any_typo_in_such_a_comment_is_an_error(self):
        goal = "123/804/765"
        typos = [
            goal[:at] + typo + goal[at + 1 :]
            for at in range(len(goal))
            for typo in ("11", "l7", "77")
        ]
        for text in [
            *typos,
            f"{goal} in 5 moves",
            "snail or so",
            "empty first",
        ]:
            with self.assertRaisesRegex(
                tile_game.PuzzleError, "^line 2: .*goal", msg=text
            ):
                tile_game.parse(f"283/164/705\n# Goal: {text}")

    def test_a_named_goal_in_a_comment_is_never_dropped(self):
        with self.assertRaisesRegex(tile_game.PuzzleError, "second goal"):
            tile_game.parse("# Goal: snail\n123\n4.5\nGoal: .12/345")
        text = "# Goal: tiles 1 to 5\n# Goal: snail\n123\n4.5"
        self.assertEqual(
            tile_game.parse(text), tile_game.parse("123/4.5", "snail")
        )

    def test_a_label_may_repeat_the_goal_that_is_given(self):
        text = "123\n.54\nGoal: snail"
        for goal, status in ("snail", 0), ("123/.54", 0), ("empty-first", 2):
            self.assertEqual(run("--goal", goal, "-", stdin=text)[0], status)
        two_boards = "12\n.3\nTarget\n12\n.3"
        self.assertEqual(run("-", stdin=two_boards), (0, "12\n.3\n", ""))
        self.assertEqual(run("--goal", "12/3.", "-", stdin=two_boards)[0], 2)

    def test_a_gap_in_columns_is_an_empty(self):
        rng = random.Random(32)
        for _ in range(75 * THOROUGH):
            height, width = rng.randint(3, 4), rng.randint(3, 5)
            board = reference.random_board(
                rng, height, width, 1, rng.randint(1, 2)
            )
            align = rng.choice([str.rjust, str.ljust])
            rows = ("".join(align(cell, 3) for cell in row) for row in board)
            text = "\n".join(rows).replace(".", " ")
            self.assertEqual(tile_game.parse(text), puzzle_of(board), text)

    def test_what_is_not_text_is_a_type_error(self):
        for text, goal in ([[1, 0]], None), (None, None), ("1.", (1, 0)):
            with self.assertRaisesRegex(TypeError, "str or bytes"):
                tile_game.parse(text, goal)
