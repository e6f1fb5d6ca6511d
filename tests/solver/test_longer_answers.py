"""Longer answers: every one must replay to the goal."""

import itertools
import random
import unittest

import tile_game
from tests.support import (
    SLOW,
    THOROUGH,
    fresh_budget,
    moves_of,
    process,
    puzzle_of,
    reference,
    run,
    stage,
    tuning,
)

AWKWARD = [
    "ooooo/o###o/ooooo",  # a ring
    "ooooo/o###o/ooooo/##o##/##o##",  # a ring with a tail
    "ooooooo/o##o##o/o##o##o/ooooooo",  # two loops, and no 2x2
    "ooooooo/o#o#o#o/ooooooo/o#o#o#o/ooooooo",  # pillars
    "ooo###ooo/ooooooooo/ooo###ooo",  # two rooms and a corridor
    "ooo##/ooo##/ooooo/##ooo/##ooo",  # rooms that share a corner
    "ooooooo/o#o#o#o/o#o#o#o/o#o#o#o",  # a comb
    "ooo#ooo/ooo#ooo/ooo#ooo",  # sealed rooms
]


class LongerTest(unittest.TestCase):
    def assert_constructed(self, rng, goal):
        start = reference.walked(rng, goal, 750 * THOROUGH)
        puzzle = puzzle_of(start, goal)
        solution = stage("construction", puzzle)
        for step, following in zip(solution.steps, solution.steps[1:]):
            self.assertNotEqual(following, step[::-1])  # It would cancel.
        moves = moves_of(solution)
        self.assertEqual(reference.after_moves(start, moves), goal, start)

    def test_construction_on_random_walls(self):
        rng = random.Random(4)
        for _ in range(30 * THOROUGH):
            height, width = rng.randint(1, 7), rng.randint(2, 7)
            walls = rng.randint(0, height * width // 3)
            empties = min(
                rng.choice((1, 1, 2, 3, 5, 12)), height * width - walls
            )
            self.assert_constructed(
                rng, reference.random_board(rng, height, width, walls, empties)
            )

    def test_the_cache_of_routes_saves_work_and_changes_no_move(self):
        rng = random.Random(44)
        for shape in (24, 14, 0, 1), (16, 16, 12, 3), (40, 4, 0, 1):
            puzzle = puzzle_of(
                reference.default_goal(reference.random_board(rng, *shape))
            )
            puzzle = puzzle._replace(start=tile_game.shuffle(puzzle, 1))
            with_cache, without = fresh_budget(), fresh_budget()
            self.assertEqual(
                stage("construction", puzzle, budget=with_cache).steps,
                stage(
                    "construction", puzzle, budget=without, MAX_CACHED=0
                ).steps,
            )
            self.assertLess(with_cache.spent, without.spent)

    def test_construction_on_awkward_shapes(self):
        rng = random.Random(5)
        for shape in map(reference.board_of, AWKWARD):
            for empties in (1, 2, 4, 3, 6)[: 2 + THOROUGH]:
                cells = "".join(reference.cells_of(shape)).replace(
                    "o", ".", empties
                )
                board = reference.reshape(
                    cells.replace("o", "1"), len(shape[0])
                )
                self.assert_constructed(
                    rng,
                    reference.rearranged(rng, reference.default_goal(board)),
                )

    def test_construction_with_one_empty_on_pairs_of_loops(self):
        rng = random.Random(8)
        shapes = list(itertools.product((2, 3, 5), range(1, 5), range(1, 5)))
        for height, left, right in shapes[:: 3 if THOROUGH == 1 else 1]:
            inner = "1" + "#" * (left - 1) + "1" + "#" * (right - 1) + "1"
            cells = (
                "."
                + "1" * (len(inner) - 1)
                + inner * (height - 2)
                + "1" * len(inner)
            )
            goal = reference.default_goal(reference.reshape(cells, len(inner)))
            self.assert_constructed(rng, reference.rearranged(rng, goal))

    def test_construction_with_one_empty_among_many_pillars(self):
        cells = "." + (("1" * 13 + "1#" * 6 + "1") * 6 + "1" * 13)[1:]
        goal = reference.default_goal(reference.reshape(cells, 13))
        self.assert_constructed(random.Random(9), goal)

    @tuning(WHOLE_STATES=20_000, LARGE_TABLES=3_000_000, MEDIUM_TABLES=100_000)
    def test_fast_answers_replay_and_say_that_they_are_not_proved(self):
        self.assert_fast(walk=10_000, most_for_5x5=200)

    @SLOW
    def test_fast_answers_are_shorter_with_their_full_effort(self):
        self.assert_fast(walk=100_000, most_for_5x5=160)

    def assert_fast(self, walk, most_for_5x5):
        rng = random.Random(6)
        for shape, most in [
            ((5, 5, 0, 1), most_for_5x5),
            ((5, 6, 3, 4), 500),
        ]:
            goal = reference.default_goal(reference.random_board(rng, *shape))
            start = reference.walked(rng, goal, walk)
            status, out, err = run(
                "--fast", "--moves", "-", stdin=reference.text_of(start)
            )
            self.assertEqual(
                reference.after_moves(start, out.splitlines()), goal
            )
            self.assertLessEqual(len(out.splitlines()), most)
            self.assertEqual(status, 0)
            self.assertRegex(
                err,
                r"\A-: \d+ moves, not proved shortest; at least \d+ are needed\n\Z",
            )

    def test_a_hopeless_board_is_answered_the_same_every_time(
        self,
    ):
        rng = random.Random(7)
        goal = reference.default_goal(
            reference.random_board(rng, 20, 20, 20, 9)
        )
        start = reference.walked(rng, goal, 8_000)
        text = reference.text_of(start).encode()
        first, second = (
            process(
                "--moves",
                "--limit",
                9999,
                "-",
                stdin=text,
                env={"PYTHONHASHSEED": s},
            )
            for s in "12"
        )
        self.assertEqual(
            (first.stdout, first.stderr), (second.stdout, second.stderr)
        )
        self.assertEqual(
            reference.after_moves(start, first.stdout.decode().splitlines()),
            goal,
        )

    def test_an_answer_that_meets_the_bound_is_called_shortest(self):
        status, out, err = run("--moves", "--limit", 1, "-", stdin="..1")
        self.assertEqual((status, out), (0, "1 L\n1 L\n"))
        self.assertEqual(
            err, "-: 2 moves, shortest, but may not be the canonical answer\n"
        )

    @tuning(BEAM_WORK=0)
    def test_the_beam_from_the_goal_comes_close(self):
        # Its shortest has 45 moves. The other ways give 59 at best.
        start = reference.board_of("#18./37../##.5/492#/.6#.")
        solution = tile_game.solve(puzzle_of(start), fast=True)
        self.assertEqual(
            reference.after_moves(start, moves_of(solution)),
            reference.default_goal(start),
        )
        self.assertLessEqual(len(solution.steps), 49)

    def test_the_beam_from_the_goal_serves_more_than_nine_tiles(self):
        start = reference.board_of("7 2 # 4 6/5 . . 8 9/1 # 12 . 11/10 . # # 3")
        puzzle = puzzle_of(start)
        with tuning(BEAM_WORK=0, MEDIUM_TABLES=100_000):
            fast = tile_game.solve(puzzle, fast=True)
            default = tile_game.solve(puzzle, limit=400_000)
        end = reference.after_moves(start, moves_of(default))
        self.assertEqual(end, reference.default_goal(start))
        self.assertLess(2 * len(default.steps), len(fast.steps))

    @tuning(WHOLE_STATES=2_000, MEDIUM_TABLES=20_000, GOAL_BEAM_WORK=0)
    def test_a_default_answer_is_never_longer_than_a_fast_one(self):
        rng = random.Random(13)
        for _ in range(2 * THOROUGH):
            goal = reference.default_goal(
                reference.random_board(rng, 4, 5, 4, 3)
            )
            puzzle = puzzle_of(reference.walked(rng, goal, 3000))
            fast, default = (
                len(tile_game.solve(puzzle, **it).steps)
                for it in ({"fast": True}, {"limit": 30_000})
            )
            self.assertLessEqual(default, fast)

    @tuning(
        LINE_STATES=30_000,
        WHOLE_STATES=10_000,
        LARGE_TABLES=400_000,
        MEDIUM_TABLES=400_000,
    )
    def test_lines_are_peeled_towards_any_goal(self):
        self.assert_peeled([(7, 7), (4, 10)], walk=10_000, share=0.75)

    @SLOW
    @tuning(LINE_STATES=40_000, WHOLE_STATES=20_000, LARGE_TABLES=6_000_000)
    def test_peeling_saves_more_with_larger_tables(self):
        self.assert_peeled([(8, 8), (4, 10), (9, 5)], walk=30_000, share=0.65)

    def assert_peeled(self, shapes, walk, share):
        rng = random.Random(14)
        for height, width in shapes:
            goal = reference.random_board(rng, height, width, 0, 1)
            start = reference.walked(rng, goal, walk)
            puzzle = puzzle_of(start, goal)
            solution = tile_game.solve(puzzle, fast=True)
            self.assertEqual(
                reference.after_moves(start, moves_of(solution)), goal
            )
            built = stage("construction", puzzle)
            self.assertLess(len(solution.steps), share * len(built.steps))

    def test_a_board_too_large_for_a_beam_is_built_once(self):
        goal = (*range(1, 1600), 0)
        start = tile_game.shuffle(tile_game.Puzzle(40, goal, goal), 1)
        calls = []
        with tuning(construct=lambda *args: calls.append(args) or []):
            tile_game.solve(tile_game.Puzzle(40, start, goal), limit=1)
        self.assertEqual(len(calls), 1)

    def test_the_construction_has_an_allowance_of_its_own(self):
        puzzle = tile_game.parse("7 6 5 4 3 2 1/8 # 9 # 10 # 11/. # . # . # .")
        work = fresh_budget()
        stage("construction", puzzle, budget=work)
        with tuning(CONSTRUCTION_WORK=work.spent, BEAM_WORK=0):
            solution = tile_game.solve(puzzle, limit=work.spent)
        self.assertEqual(solution.boards[-1], puzzle.goal)

    def test_the_construction_shows_progress_and_has_a_limit(self):
        puzzle = tile_game.parse("7 6 5 4 3 2 1/8 # 9 # 10 # 11/. # . # . # .")
        reports = []
        work = fresh_budget(lambda work: reports.append(work.spent))
        steps = stage("construction", puzzle, budget=work).steps
        # Its searches count too.
        self.assertGreater(reports[-1], 2 * len(steps))
        work.begin("construction", reports[-1] // 2)
        with self.assertRaises(tile_game.WorkLimitError):
            stage("construction", puzzle, budget=work)
