"""The verdict, against brute force."""

import itertools
import random
import unittest

import tile_game
from tests.support import THOROUGH, reference, run, state_of

MOST_FREE = 5 if THOROUGH == 1 else 7


def layouts(height, width):
    """Every pattern of walls with few free squares, with each number of empties."""
    for pattern in itertools.product("#o", repeat=height * width):
        free = pattern.count("o")
        for tiles in range(1, free if free <= MOST_FREE else 0):
            numbers = map(str, range(1, tiles + 1))
            cells = [
                "#" if mark == "#" else next(numbers, ".") for mark in pattern
            ]
            yield reference.reshape(cells, width)


class VerdictTest(unittest.TestCase):
    def compare(self, rng, goal, tries):
        """Try boards that can reach the goal, near misses of them, and boards at random."""
        reachable = reference.distances(goal)
        for board in rng.choices(list(reachable), k=tries):
            cells = reference.cells_of(board)
            a, b = rng.sample(
                [at for at, cell in enumerate(cells) if cell != "#"], 2
            )
            cells[a], cells[b] = cells[b], cells[a]
            near_miss = reference.reshape(cells, len(goal[0]))
            for start in (board, near_miss, reference.rearranged(rng, goal)):
                puzzle = tile_game.Puzzle(
                    len(goal[0]), state_of(start), state_of(goal)
                )
                verdict = tile_game.is_solvable(puzzle)
                self.assertEqual(verdict, start in reachable, (start, goal))

    def test_wall_patterns_of_small_grids(self):
        rng = random.Random(1)
        for shape in ((1, 5), (5, 1), (2, 2), (2, 3), (2, 4), (3, 3)):
            for layout in list(layouts(*shape))[:: 2 if THOROUGH == 1 else 1]:
                self.compare(rng, reference.rearranged(rng, layout), 2)

    def test_rooms_rings_and_corridors(self):
        rng = random.Random(2)
        for goal in [
            "123/4#5/67.", "123/4#5/6..", "12#/34./#56", "12#/3../#45",
            "12##3/45.../####6", "1#2/3.4/5#.", "1##2/3..4/.##5", "1#2#3/4..../#5###",
            "#1###/23.4./#.#5#", "123/4#5/678/##.",
        ]:  # fmt: skip
            self.compare(rng, reference.board_of(goal), 15 * THOROUGH)

    def test_reasons_name_the_tiles(self):
        for board, reason in [
            ("12543./#.####", "tiles 3 and 5 can never pass each other"),
            ("213/456/78.", "it has the wrong parity: swapping any two tiles"),
            ("123#/456#/87.#", "tiles 7 and 8 end up swapped"),
            (".#1", "walls cut tile 1 off from its goal"),
            ("21#.", "tiles 1 and 2 can never move"),
        ]:
            status, out, err = run("--solvable", "-", stdin=board)
            self.assertEqual((status, err, out.count("\n")), (0, "", 2))
            self.assertTrue(out.startswith("No solution\n" + reason), out)
        self.assertEqual(
            run("--solvable", "-", stdin="1.2"), (0, "Solvable\n", "")
        )

    def test_the_largest_boards_need_no_search_and_no_deep_stack(self):
        goal = (*range(1, 10_000), 0)
        for width in (1, 2, 100):
            solved = tile_game.Puzzle(width, goal, goal)
            self.assertTrue(tile_game.is_solvable(solved))
            swapped = solved._replace(start=(2, 1, *goal[2:]))
            self.assertIsNone(tile_game.solve(swapped))
