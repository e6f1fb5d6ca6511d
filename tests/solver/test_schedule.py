"""The schedule: every row earns its place, and released proofs still hold."""

import contextlib
import random
import unittest

import tile_game
from tests.support import SLOW, THOROUGH, moves_of, reference, tuning
from tests.support.schedule import TABLES, work_to_prove


def walked(height, width, walls, empties, steps, seed):
    rng = random.Random(seed)
    board = reference.random_board(rng, height, width, walls, empties)
    goal = reference.default_goal(board)
    return reference.text_of(reference.walked(rng, goal, steps))


# For each row: its table and search, how many times smaller the schedule is
# made, a board that then needs the row, and that board's moves.
ROWS = [
    ("OPEN_GOAL", "learning", 40, "../.1/3./5./4./.2", 13),
    ("OPEN_GOAL", "IDA* small", 40, "#.#1/.35./264.", 21),
    ("OPEN_GOAL", "IDA* medium", 40, "...54/..#61/...../.2.../#7#3./...8.", 29),
    ("OPEN_GOAL", "layers medium", 40, "7.6..5..3/2..14##..", 32),
    ("CRAMPED_GOAL", "learning", 40, walked(5, 3, 2, 6, 24, 87), 14),
    ("CRAMPED_GOAL", "layers small", 40, ".3/.2/#./4./.5/1#", 21),
    ("CRAMPED_GOAL", "IDA* small", 40, ".../.#5/2.3/41#", 21),
    ("CRAMPED_GOAL", "IDA* medium", 40, ".2/.8/4./../73/.5/16", 27),
    ("CRAMPED_GOAL", "layers medium", 40, "72/45/.3/6./#./../.1/.#", 27),
    ("CRAMPED_GOAL_IN_A_FIELD", "learning", 40, ".2#/4../5.#/.31/7../..6", 20),
    ("CRAMPED_GOAL_IN_A_FIELD", "layers small", 40, walked(8, 2, 1, 9, 123, 38), 19),
    ("CRAMPED_GOAL_IN_A_FIELD", "learning backwards", 40, walked(6, 3, 2, 10, 134, 3), 21),
    ("CRAMPED_GOAL_IN_A_FIELD", "IDA* medium", 40, "7./../5./1./../.4/.#/6#/23", 37),
    ("CRAMPED_GOAL_IN_A_FIELD", "layers medium", 40, "76./3.1/#.5/2../.../..#/.4.", 25),
    ("LAST_TURN_IN_A_FIELD", "learning backwards", 40, "34#6#/...../9..8./#57.#/.1..2", 32),
    ("SPARSE", "learning", 40, ". . 1 . 4/6 . . . 3/2 8 9 # 5/7 . . 10 .", 21),
    ("SPARSE", "IDA* medium", 40, "6 9 # . 2/. 8 . 4 ./3 . . . 1/5 10 . 7 .", 35),
    ("CROWDED", "IDA* small", 4, walked(4, 4, 0, 3, 28, 49), 22),
    ("CROWDED", "IDA* medium", 40, "2 5 4 8/1 6 3 11/13 . 10 12/. 9 7 14", 21),
    ("ONE_EMPTY", "IDA* small", 1, walked(4, 4, 0, 1, 258, 27), 42),
    ("ONE_EMPTY", "IDA* medium", 40, walked(4, 4, 0, 1, 43, 19), 25),
    ("ONE_EMPTY_LARGE", "IDA* medium", 4, walked(5, 5, 0, 1, 35, 77), 33),
    ("LONG_LAYERS", "layers medium", 40, "8./54/.2/71/36", 30),
    ("MORE_LAYERS", "layers medium", 40, "7.6..5..3/2..14##..", 32),
    ("ONLY_LEARNING", "learning", 40, walked(8, 8, 6, 46, 232, 50), 35),
    ("MORE_LEARNING", "learning", 40, walked(4, 5, 1, 9, 113, 43), 27),
    ("MORE_IDA", "IDA* medium", 40, ".../..4/.38/65./271", 26),
    ("ASTAR_AGAIN", "A*", 40, walked(13, 13, 0, 3, 17, 32), 13),
    ("ASTAR_AGAIN_WIDE", "A*", 40, walked(3, 70, 0, 105, 12, 4), 6),
    ("LAST_RESORT", "IDA* large", 40, "1 9 3 7/11 8 4 15/5 6 2 12/. 14 13 10", 39),
]  # fmt: skip


def after_slides(side, letters):
    """The solved board of this side, with these slides taken back."""
    cells = [*map(str, range(1, side * side)), "."]
    for letter in reversed(letters):
        down, right = reference.SHIFTS[letter]
        empty = cells.index(".")
        tile = empty + down * side + right
        cells[empty], cells[tile] = cells[tile], "."
    return reference.text_of(reference.reshape(cells, side))


class RowsTest(unittest.TestCase):
    def test_every_row_has_a_board(self):
        rows = [(name, search) for name in TABLES for search in TABLES[name]]
        self.assertEqual(rows, [row[:2] for row in ROWS])

    def test_without_its_row_a_board_is_not_proved_in_half_as_much_work_again(
        self,
    ):
        for table, search, shrink, text, moves in ROWS[
            :: 4 if THOROUGH == 1 else 1
        ]:
            with self.subTest(table=table, search=search):
                puzzle = tile_game.parse(text)
                work = work_to_prove(puzzle, shrink, 300_000)
                self.assertEqual(
                    (work.method, work.bound), (search.split()[0], moves)
                )
                limit = work.spent * 3 // 2
                self.assertIsNone(
                    work_to_prove(puzzle, shrink, limit, (table, search))
                )


class ChoiceTest(unittest.TestCase):
    def last_search(self, text, **options):
        """The last size of table that is tried, if each gives up at once."""
        calls = []

        def give_up(puzzle, size, work):
            calls.append(size)
            raise tile_game.WorkLimitError

        quick = tuning(table_search=give_up, longer_answer=lambda *_: [])
        with quick, contextlib.suppress(tile_game.WorkLimitError):
            tile_game.solve(tile_game.parse(text), **options)
        return calls[-1]

    def test_large_tables_are_spared_only_on_a_hopeless_board(self):
        near, far = walked(5, 5, 0, 1, 120, 1), walked(5, 5, 0, 1, 9_000, 1)
        self.assertEqual(self.last_search(near), tile_game.LARGE_TABLES)
        self.assertEqual(self.last_search(far), tile_game.MEDIUM_TABLES)
        self.assertEqual(
            self.last_search(far, shortest=True), tile_game.LARGE_TABLES
        )


class StagesTest(unittest.TestCase):
    """At full size. A ceiling on the work shows that no time is wasted."""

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

    @SLOW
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

    @SLOW
    def test_learning_on_a_field_with_an_open_goal(self):
        text = ".#..7./2..9.6/..##../38..../5..#1./.....4"
        self.assert_proved(text, 52, "learning")

    def test_layers(self):
        self.assert_proved("..7/3../#69/.1#/#.2/845/...", 41, "layers")

    @SLOW
    def test_a_lying_strip_is_searched_from_the_start(self):
        self.assert_proved("4192.3586/....###.7", 49, "IDA*", 1_500_000)

    @SLOW
    def test_ida_goes_on_where_it_leads(self):
        self.assert_proved("98./#5./.4#/1#6/.../3../.27", 71, "IDA*", 7_000_000)
