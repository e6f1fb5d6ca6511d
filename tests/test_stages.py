"""Each stage earns its place: without it, one of these boards goes unproved.

Small and medium tables only save time, so their boards have a work ceiling.
"""

import unittest

import tile_game
from tests import reference
from tests.support import moves_of


def after_slides(side, letters):
    """The solved board of this side, with these slides taken back."""
    cells = [*map(str, range(1, side * side)), "."]
    for letter in reversed(letters):
        down, right = reference.SHIFTS[letter]
        empty = cells.index(".")
        tile = empty + down * side + right
        cells[empty], cells[tile] = cells[tile], "."
    return reference.text_of(reference.reshape(cells, side))


class StagesTest(unittest.TestCase):
    def assert_proved(self, text, moves, method, most_work=None):
        work = tile_game.Work()
        solution = tile_game.solve(tile_game.parse(text), work=work)
        found = len(solution.steps), solution.shortest, work.method
        self.assertEqual(found, (moves, True, method))
        start = reference.board_of(text)
        end = reference.after_moves(start, moves_of(solution))
        self.assertEqual(end, reference.default_goal(start))
        if most_work:
            self.assertLess(work.spent, most_work)

    def test_astar_again_on_a_board_too_large_for_tables(self):
        text = after_slides(13, "ULDDDRRRUULLULDDRDRURURDLLLULURDLU")
        self.assert_proved(text, 34, "A*")

    def test_small_tables(self):
        self.assert_proved(
            ". 12 5 1/13 3 . 4/6 9 7 8/10 11 2 14", 34, "IDA*", 50_000
        )

    def test_medium_tables(self):
        self.assert_proved(
            "10 14 3 2/13 9 12 ./1 11 4 6/15 7 5 8", 48, "IDA*", 250_000
        )

    def test_large_tables(self):
        self.assert_proved("1 8 13 9/12 15 2 6/. 3 14 7/11 4 10 5", 62, "IDA*")

    def test_learning_on_a_sparse_board(self):
        text = (
            "# . . . . . . . .\n"
            "6 . . 8 . 7 1 . .\n"
            ". . . . . 10 . . .\n"
            "9 . . 5 . 2 11 . .\n"
            ". . . . . . . . 4\n"
            ". . . # . . . . .\n"
            ". # 12 . . . . . .\n"
            ". . . 14 . . . 3 .\n"
            "# 13 . . . . . . .\n"
        )
        self.assert_proved(text, 89, "learning")

    def test_learning_from_the_goal(self):
        text = ".#..7./2..9.6/..##../38..../5..#1./.....4"
        self.assert_proved(text, 52, "learning")

    def test_layers(self):
        self.assert_proved("..7/3../#69/.1#/#.2/845/...", 41, "layers")
