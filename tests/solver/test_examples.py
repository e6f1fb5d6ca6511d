"""The examples, through the real command line."""

import doctest
import unittest

import tile_game
from tests.support import (
    BARE_PYTHON,
    COMMAND,
    EXAMPLES,
    SCRIPT,
    process,
    reference,
)


class ExamplesTest(unittest.TestCase):
    def test_each_example_prints_its_expected_bytes_under_any_hash_seed(self):
        boards = sorted(EXAMPLES.glob("*.txt"))
        self.assertGreaterEqual(len(boards), 8)
        for seed, board in enumerate(boards):
            command = COMMAND if seed else [BARE_PYTHON, SCRIPT]
            with self.subTest(board.name):
                done = process(
                    board, command=command, env={"PYTHONHASHSEED": str(seed)}
                )
                expected = board.with_name(board.name + "_sol").read_bytes()
                self.assertEqual(
                    (done.returncode, done.stdout, done.stderr),
                    (0, expected, b""),
                )

    def test_the_sample_is_the_assignments_own_answer(self):
        top = "2..1 2..1 ...1 ..1. .1.. 1... 13.. 13.. 1.3. 123. 1234"
        bottom = "3.#4 .3#4 23#4 23#4 23#4 23#4 2.#4 .2#4 .2#4 ..#4 ..#."
        expected = "\n".join(
            f"{a}\n{b}\n" for a, b in zip(top.split(), bottom.split())
        )
        self.assertEqual((EXAMPLES / "sample.txt_sol").read_text(), expected)

    def test_expected_boards_follow_one_another_to_the_goal(self):
        for name in ("eight", "fifteen", "maze"):
            printed = (EXAMPLES / f"{name}.txt_sol").read_text().split("\n\n")
            boards = [reference.board_of(text) for text in printed]
            self.assertEqual(boards[-1], reference.default_goal(boards[0]))
            for before, after in zip(boards, boards[1:]):
                self.assertIn(after, dict(reference.children(before)).values())

    def test_the_examples_in_the_docstrings(self):
        failed, tried = doctest.testmod(tile_game)
        self.assertEqual(failed, 0)
        self.assertGreater(tried, 20)
