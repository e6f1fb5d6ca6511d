"""A* and every stronger exact stage, against brute force."""

import contextlib
import functools
import random
import sys
import unittest

import tile_game
from tests.support import (
    HARD_FIFTEEN,
    ROOT,
    THOROUGH,
    forget_tables,
    fresh_budget,
    moves_of,
    puzzle_of,
    reference,
    stage,
    tuning,
)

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
EACH = 4 * THOROUGH


@functools.cache
def cases():
    """(start, goal, distances) for seeded boards, half of them with a custom goal."""
    rng, found = random.Random(3), []
    for shape in SHAPES * min(2, THOROUGH):
        board = reference.random_board(rng, *shape)
        goal = (
            board if len(found) % (2 * EACH) else reference.default_goal(board)
        )
        distance = reference.distances(goal)
        found += [
            (start, goal, distance)
            for start in rng.choices(list(distance), k=EACH)
        ]
    return found


class CanonicalTest(unittest.TestCase):
    def assert_canonical(self, search, boards=None):
        for start, goal, distance in boards or cases():
            solution = search(puzzle_of(start, goal))
            self.assertEqual(
                moves_of(solution),
                reference.canonical(start, distance),
                (start, goal),
            )

    def test_astar_under_every_heuristic(self):
        self.assertGreater(len(cases()), 40 if THOROUGH < 5 else 300)
        for name in (None, "manhattan", "misplaced", "none", lambda state: 0):
            self.assert_canonical(
                functools.partial(tile_game.solve, heuristic=name)
            )

    def test_ida_star_with_each_size_of_table(self):
        for size in (600, 3_000, 30_000):
            self.assert_canonical(
                functools.partial(stage, "IDA*", table_bytes=size)
            )

    def test_layers_with_each_size_of_table(self):
        boards = [
            case
            for case in cases()
            if reference.cells_of(case[0]).count(".") > 1
        ]
        for size in (100, 3_000):
            self.assert_canonical(
                functools.partial(stage, "layers", table_bytes=size), boards
            )

    def test_learning_from_either_end(self):
        for name in ("learning", "learning from the goal"):
            self.assert_canonical(functools.partial(stage, name), cases()[::2])

    def test_stages_stay_exact_when_their_memory_is_full(self):
        near = [it for it in cases() if 4 < it[2][it[0]] < 10]
        for name in ("IDA*", "learning", "learning from the goal"):
            search = functools.partial(
                stage, name, table_bytes=600, MAX_REMEMBERED=20
            )
            self.assert_canonical(search, near[::4])

    def test_an_overestimate_is_not_left_as_the_bound(self):
        def too_high(state):
            return 99 * (state != puzzle.goal)

        puzzle, work = tile_game.parse(".12"), tile_game.Work()
        solution = tile_game.solve(puzzle, heuristic=too_high, work=work)
        self.assertEqual((solution.lower_bound, work.bound), (2, 2))

    def test_a_lower_bound_is_never_too_high(self):
        bounds = set()
        for start, goal, distance in cases()[::3]:
            for name in ("IDA*", "learning from the goal"):
                work = fresh_budget()
                work.begin(name, 400)
                with contextlib.suppress(tile_game.WorkLimitError):
                    stage(name, puzzle_of(start, goal), 600, work)
                self.assertLessEqual(work.bound, distance[start])
                bounds.add(work.bound)
        self.assertGreater(len(bounds), 5 if THOROUGH < 5 else 10)

    def test_tables_cope_with_distances_past_one_byte(self):
        rows = ["1 1 1 1 1 1 1", *["1 # # # # # 1"] * 5, "1 1 1 1 1 1 ."]
        goal = reference.default_goal(reference.board_of("/".join(rows)))
        distance = reference.distances(goal)
        start = max(distance, key=distance.get)
        self.assertGreater(distance[start], 255)
        search = functools.partial(stage, "IDA*", table_bytes=200_000)
        self.assert_canonical(search, [(start, goal, distance)])
        # Here a single table passes 255.
        solution = stage("IDA*", tile_game.parse("." * 147 + "12"), 50_000)
        self.assertEqual(len(solution.steps), 2 * 147)


class OwnHeuristicTest(unittest.TestCase):
    def test_it_sees_whole_states_and_counts_like_a_built_in_one(self):
        puzzle = tile_game.parse("724/5.6/831", "empty-first")

        def manhattan(state):
            return sum(
                abs(at // 3 - tile // 3) + abs(at % 3 - tile % 3)
                for at, tile in enumerate(state)
                if tile
            )

        ours, theirs = tile_game.Work(), tile_game.Work()
        built_in = tile_game.solve(puzzle, heuristic="manhattan", work=ours)
        own = tile_game.solve(puzzle, heuristic=manhattan, work=theirs)
        self.assertEqual((own.steps, own.shortest), (built_in.steps, False))
        self.assertEqual((theirs.expanded, theirs.generated), (1690, 4491))
        self.assertEqual((ours.expanded, ours.generated), (1690, 4491))

        greedy = tile_game.solve(
            puzzle, heuristic=lambda state: 3.5 * manhattan(state)
        )
        self.assertEqual(
            (greedy.boards[-1], greedy.shortest), (puzzle.goal, False)
        )
        self.assertTrue(greedy.lower_bound <= 26 < len(greedy.moves))


class PolicyTest(unittest.TestCase):
    def solve(self, text, **options):
        work = tile_game.Work()
        return tile_game.solve(
            tile_game.parse(text), work=work, **options
        ), work

    def test_astar_alone_finishes_the_hardest_3x3_boards(self):
        for text in ("867/254/3.1", "647/85./321"):
            solution, work = self.solve(text)
            self.assertEqual(
                (len(solution.moves), solution.shortest, work.method),
                (31, True, "A*"),
            )

    def test_later_stages_take_over_and_agree_with_astar(self):
        for text, method in [
            ("5 1 3 4/9 2 . 7/13 6 12 8/14 15 11 10", "IDA*"),
            ("3.5./.1#./42../....", "learning"),
            ("3.15/2.74/8#6#", "layers"),
        ][: 1 + THOROUGH]:
            with tuning(ASTAR_FIRST=10):
                solution, work = self.solve(text)
            self.assertEqual(work.method, method)
            self.assertEqual(
                solution.steps, self.solve(text, heuristic="manhattan")[0].steps
            )

    @tuning(WHOLE_STATES=1_000)
    def test_a_solve_leaves_the_recursion_limit_alone(self):
        before = sys.getrecursionlimit()
        self.solve("." * 1050 + "1")
        for limit in (None, 20_000):
            self.solve("5 2 8 4/13 1 3 10/11 7 . 6/9 14 15 12", limit=limit)
            self.assertEqual(sys.getrecursionlimit(), before)

    @tuning(WHOLE_STATES=1_000)
    def test_tables_left_by_an_earlier_board_change_nothing(self):
        for limit in (20_000, 100_000, 400_000)[: 1 + THOROUGH]:
            forget_tables()
            (cold, first), (warm, second) = (
                self.solve(HARD_FIFTEEN, limit=limit) for _ in "12"
            )
            self.assertEqual((cold, first.expanded), (warm, second.expanded))
            self.assertFalse(cold.shortest)

    @tuning(WHOLE_STATES=2_000)
    def test_a_work_that_was_used_before_changes_nothing(self):
        boards = [
            ("10 14 3 2/13 9 12 ./1 11 4 6/15 7 5 8", None),
            (". 12 5 1/13 3 . 4/6 9 7 8/10 11 2 14", None),
            (HARD_FIFTEEN, 20_000),
            ("2..1/3.#4", 100),
            ("21.", None),
            ("2..1/3.#4", None),
        ]
        used = tile_game.Work()
        for text, limit in boards[1 if THOROUGH == 1 else 0 :]:
            before = used.expanded
            again = tile_game.solve(
                tile_game.parse(text), work=used, limit=limit
            )
            solution, fresh = self.solve(text, limit=limit)
            self.assertEqual(again, solution)
            self.assertEqual(
                (used.expanded - before, used.spent, used.bound, used.method),
                (fresh.expanded, fresh.spent, fresh.bound, fresh.method),
            )

    def test_a_solve_pays_once_for_tables_and_the_shelf_has_a_limit(self):
        puzzle = tile_game.parse("123/456/7.8")
        for room in (0, 10**9):
            forget_tables()
            work, spent = fresh_budget(), [0]
            for size in (20_000, 2_000, 20_000):
                stage("IDA*", puzzle, size, work, SHELF_WORK=room)
                spent.append(work.spent)
            self.assertLess(100 * (spent[3] - spent[2]), spent[1])
            self.assertEqual(len(tile_game.SHELF) == 1, room == 0)

    def test_large_states_and_many_moves_count_for_more(self):
        # One expansion each: of 400 squares, and then of 17 moves.
        row = " ".join(map(str, range(1, 17)))
        for text, spent in (
            (".1" + "." * 398, 11),
            (f"{row} . 17/{'. ' * 18}", 3),
        ):
            work = self.solve(text, heuristic="manhattan")[1]
            self.assertEqual((work.expanded, work.spent), (1, spent))

    def test_a_limit_that_is_just_enough_will_do(self):
        spent = self.solve("2..1/3.#4")[1].spent
        self.assertTrue(self.solve("2..1/3.#4", limit=spent)[0].shortest)
        self.assertFalse(self.solve("2..1/3.#4", limit=spent - 1)[0].shortest)

    def test_a_strip_gets_four_views_that_differ(self):
        puzzle = tile_game.parse("4192.3586/....###.7")
        views = tile_game.make_views(puzzle, 200_000, 4, fresh_budget())
        groups = {
            frozenset(frozenset(it.offsets) for it in view) for view in views
        }
        self.assertEqual(len(groups), 4)

    def test_tables_are_built_once(self):
        def reports():
            calls = []
            stage(
                "IDA*",
                tile_game.parse("123/456/7.8"),
                budget=fresh_budget(calls.append),
            )
            return len(calls)

        forget_tables()
        cold, warm = reports(), reports()
        self.assertLess(5 * warm, cold)

    @tuning(WHOLE_STATES=2_000)
    def test_a_limit_is_an_error_only_where_a_proof_was_asked_for(self):
        for options in ({"shortest": True}, {"heuristic": "none"}):
            with self.assertRaises(tile_game.WorkLimitError):
                self.solve("867/254/3.1", limit=100, **options)
        solution, _ = self.solve("867/254/3.1", limit=100)
        self.assertFalse(solution.shortest)
        self.assertTrue(21 <= solution.lower_bound <= 31 <= len(solution.moves))

    def test_lack_of_memory_in_a_stage_hands_over_to_the_next(self):
        def starve(work):
            if work.method == "A*":
                raise MemoryError

        puzzle = tile_game.parse("2..1/3.#4")
        for fast in (False, True):
            work = tile_game.Work(starve)
            solution = tile_game.solve(puzzle, fast=fast, work=work)
            self.assertEqual(
                (solution.boards[-1], solution.shortest),
                (puzzle.goal, not fast),
            )
            self.assertNotEqual(work.method, "A*")

    def test_the_largest_board_near_its_goal_is_proved(self):
        for tiles in (9_999, 5_050, 9):
            cells = [
                *map(str, range(1, tiles)),
                ".",
                str(tiles),
                *"." * (9_999 - tiles),
            ]
            board = reference.reshape(cells, 100)
            solution = tile_game.solve(puzzle_of(board))
            self.assertTrue(solution.shortest)
            self.assertEqual(
                reference.after_moves(board, moves_of(solution)),
                reference.default_goal(board),
            )

    def test_contradictory_arguments_are_refused(self):
        for options in (
            {"heuristic": "euclid"},
            {"fast": True, "shortest": True},
            {"heuristic": len, "shortest": True},
        ):
            with self.assertRaises(tile_game.PuzzleError):
                self.solve("1.", **options)


class FirstPageTest(unittest.TestCase):
    def test_it_is_a_whole_solver_with_the_rest_cut_off(self):
        page = (ROOT / "tile_game.py").read_text().split("# ==== 6.")[0]
        names = {}
        exec(page, names)
        rng, outcomes = random.Random(21), set()
        for shape in (2, 3, 0, 1), (2, 4, 1, 3), (1, 5, 0, 2), (3, 3, 2, 1):
            goal = reference.default_goal(reference.random_board(rng, *shape))
            distance = reference.distances(goal)
            for _ in range(30):
                start = reference.rearranged(rng, goal)
                expected = "No solution\n"
                if start in distance:
                    path = next(reference.shortest_solutions(start, distance))
                    boards = start, *(board for _, board in path)
                    expected = "\n".join(map(reference.text_of, boards))
                self.assertEqual(
                    names["assignment"](reference.text_of(start)), expected
                )
                outcomes.add(start in distance)
        self.assertEqual(outcomes, {True, False})
        spaced = "1 2 3 4\n5 6 7 8\n9 10 . 11\n"
        self.assertEqual(
            names["assignment"](spaced),
            tile_game.format_solution(tile_game.solve(tile_game.parse(spaced))),
        )
        for text, cause in (
            ("", "no empty square"),
            ("12\n.", "row 2"),
            ("13\n.3", "tile 2 is missing"),
            ("1x\n.2", "tile 3 is missing"),
        ):
            with self.assertRaisesRegex(names["PuzzleError"], cause):
                names["assignment"](text)
