"""A* and every stronger exact stage, against brute force."""

import functools
import random
import unittest
from unittest import mock

import tile_game
from tests import reference
from tests.support import EXAMPLES, HARD_FIFTEEN, moves_of, puzzle_of

# Height, width, walls, empties: each small enough to search in full.
SHAPES = [
    (2, 3, 0, 1),
    (3, 2, 0, 2),
    (2, 4, 1, 1),
    (2, 4, 1, 2),
    (3, 3, 2, 1),
    (3, 3, 2, 2),
    (3, 3, 1, 4),
    (3, 4, 3, 5),
    (4, 3, 5, 1),
    (4, 4, 3, 10),
    (1, 6, 0, 3),
    (5, 1, 0, 1),
]


@functools.cache
def cases():
    """(start, goal, distances) for seeded boards, half of them with a custom goal."""
    rng, found = random.Random(3), []
    for shape in SHAPES * 2:
        board = reference.random_board(rng, *shape)
        goal = board if len(found) % 32 else reference.default_goal(board)
        distance = reference.distances(goal)
        found += [(start, goal, distance) for start in rng.choices(list(distance), k=16)]
    return found


class CanonicalTest(unittest.TestCase):
    def assert_canonical(self, search, boards=None):
        for start, goal, distance in boards or cases():
            puzzle = puzzle_of(start, goal)
            solution = tile_game.Solution(puzzle.width, puzzle.start, search(puzzle), True, 0)
            self.assertEqual(
                moves_of(solution), reference.canonical(start, distance), (start, goal)
            )

    def test_astar_under_every_heuristic(self):
        self.assertGreater(len(cases()), 300)
        for name in (None, *tile_game.HEURISTICS):
            self.assert_canonical(lambda p, name=name: tile_game.solve(p, heuristic=name).steps)

    def test_ida_star_with_each_size_of_table(self):
        for group in (1, 2, 3, 4):
            self.assert_canonical(lambda p, n=group: tile_game.table_search(p, n, tile_game.Work()))

    def test_learning(self):
        self.assert_canonical(lambda puzzle: tile_game.Learner(puzzle).search(tile_game.Work()))

    def test_stages_stay_exact_when_their_memory_is_full(self):
        with mock.patch.object(tile_game, "MAX_REMEMBERED", 200):
            boards = cases()[:128:4]
            self.assert_canonical(lambda p: tile_game.table_search(p, 2, tile_game.Work()), boards)
            self.assert_canonical(lambda p: tile_game.Learner(p).search(tile_game.Work()), boards)

    def test_no_heuristic_overestimates(self):
        for start, goal, distance in cases():
            puzzle = puzzle_of(start, goal)
            values = tile_game.estimates(tile_game.make_views(puzzle, 3, 4, tile_game.Work()))
            for make in tile_game.HEURISTICS.values():
                tiles = tile_game.places(puzzle.start).items()
                values.append(sum(make(puzzle)(tile, square) for tile, square in tiles))
            self.assertLessEqual(max(values), distance[start], (start, goal))

    def test_a_table_of_all_the_tiles_is_exact(self):
        for start, goal, distance in cases()[:48]:
            views = tile_game.make_views(puzzle_of(start, goal), 6, 2, tile_game.Work())
            self.assertEqual(tile_game.estimates(views), [distance[start]] * 2)

    def test_tables_cope_with_distances_past_one_byte(self):
        goal = reference.default_goal(
            reference.board_of("/".join(["1 1 1 1 1 1 1", *["1 # # # # # 1"] * 5, "1 1 1 1 1 1 ."]))
        )
        distance = reference.distances(goal)
        start = max(distance, key=distance.get)
        self.assertGreater(distance[start], 255)
        self.assert_canonical(
            lambda p: tile_game.table_search(p, 2, tile_game.Work()), [(start, goal, distance)]
        )
        corridor = tile_game.neighbours(300, (0,) * 300)
        table = tile_game.build_tables(corridor, (0,), -1, tile_game.Work())[-1]
        self.assertEqual(list(table[252:259]), [252, 253, 254, 255, 254, 255, 254])


class PolicyTest(unittest.TestCase):
    def solve(self, text, **options):
        work = tile_game.Work()
        return tile_game.solve(tile_game.parse(text), work=work, **options), work

    def test_astar_alone_finishes_the_hardest_3x3_boards(self):
        for text in ("867/254/3.1", "647/85./321"):
            solution, work = self.solve(text)
            self.assertEqual(
                (len(solution.moves), solution.shortest, work.method), (31, True, "A*")
            )

    def test_later_stages_take_over_and_agree_with_astar(self):
        for text, method in [
            ((EXAMPLES / "fifteen.txt").read_text(), "IDA*"),
            ("3.15/2.74/8#6#", "IDA*"),
            ("3.5./.1#./42../....", "learning"),
        ]:
            with mock.patch.object(tile_game, "ASTAR_FIRST", 10):
                solution, work = self.solve(text)
            self.assertEqual(work.method, method)
            self.assertEqual(solution, self.solve(text, heuristic="manhattan")[0])

    def test_tables_left_by_an_earlier_board_change_nothing(self):
        for limit in (20_000, 100_000, 400_000):
            tile_game.table_shelf.cache_clear()
            (cold, first), (warm, second) = (self.solve(HARD_FIFTEEN, limit=limit) for _ in "12")
            self.assertEqual((cold, first.expanded), (warm, second.expanded))
            self.assertFalse(cold.shortest)

    def test_tables_are_built_once(self):
        puzzle = tile_game.parse(HARD_FIFTEEN)
        tile_game.make_views(puzzle, 3, 2, tile_game.Work())
        with mock.patch.object(tile_game, "build_tables") as build:
            tile_game.make_views(puzzle._replace(start=puzzle.goal), 3, 2, tile_game.Work())
        build.assert_not_called()

    def test_a_limit_is_an_error_only_where_a_proof_was_asked_for(self):
        for options in ({"shortest": True}, {"heuristic": "none"}):
            with self.assertRaises(tile_game.WorkLimitError):
                self.solve("867/254/3.1", limit=100, **options)
        solution, _ = self.solve("867/254/3.1", limit=100)
        self.assertFalse(solution.shortest)
        self.assertTrue(21 <= solution.lower_bound <= 31 <= len(solution.moves))

    def test_lack_of_memory_in_a_stage_falls_through_to_a_longer_answer(self):
        with mock.patch.object(tile_game, "astar", side_effect=MemoryError):
            solution, _ = self.solve("2..1/3.#4", fast=True)
        self.assertEqual(solution.boards[-1], (1, 2, 3, 4, 0, 0, -1, 0))

    def test_the_largest_board_near_its_goal_is_proved(self):
        for tiles in (9_999, 5_050, 9):
            cells = [*map(str, range(1, tiles)), ".", str(tiles), *"." * (9_999 - tiles)]
            board = reference.reshape(cells, 100)
            solution = tile_game.solve(puzzle_of(board))
            self.assertTrue(solution.shortest)
            self.assertEqual(
                reference.after_moves(board, moves_of(solution)), reference.default_goal(board)
            )

    def test_contradictory_arguments_are_refused(self):
        for options in ({"heuristic": "euclid"}, {"fast": True, "shortest": True}):
            with self.assertRaises(tile_game.PuzzleError):
                self.solve("1.", **options)
