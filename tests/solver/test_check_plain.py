"""WRONG is only for an answer that the checker has understood."""

import random
import unittest
from collections import Counter
from functools import cache, partial
from warnings import catch_warnings

import tile_game
from tests.support import THOROUGH, parts, puzzle_of, reference

# Height, width, walls, empties.
SHAPES = [(3, 3, 0, 1), (3, 3, 0, 1), (2, 3, 0, 1), (2, 4, 1, 3)]
EIGHT = "413/.26/758"  # Its solution is 4 D, 1 L, 2 U, 5 U, 8 L.
UNSOLVABLE = "213/456/78."
CARS = "....../..B.../XXB.../....../....../..DD.."  # B 2 D, X 4 R.


def lists(seed, count):
    """Yield a start, its solution and a style to write it in."""
    rng = random.Random(seed)
    for _ in range(count // 10):
        shape = rng.choice(SHAPES)
        start, moves = parts.random_path(rng, shape)
        for _ in range(10):
            yield rng, start, moves, parts.random_style(rng, shape[3] == 1)


class GeneratedListTest(unittest.TestCase):
    def test_a_right_list_is_hardly_ever_wrong_and_a_plain_one_is_ok(self):
        results = Counter()
        for rng, start, moves, style in lists(60, 600 * THOROUGH):
            text = parts.written(rng, style, start, moves)
            verdict = tile_game.check(puzzle_of(start), text)
            results[verdict.result] += 1
            if style.is_plain:
                self.assertEqual(
                    verdict.moves, len(moves), f"{verdict}\n{text}"
                )
        self.assertLessEqual(200 * results["WRONG"], 600 * THOROUGH, results)

    def test_a_plain_faulty_list_is_wrong_at_its_first_illegal_move(self):
        results = Counter()
        for rng, start, moves, style in lists(61, 600 * THOROUGH):
            if not style.is_plain:
                continue
            faulty = parts.with_a_fault(rng, moves)
            text = parts.written(rng, style, start, faulty)
            verdict = tile_game.check(puzzle_of(start), text)
            results[verdict.result] += 1
            if verdict.result == "WRONG" and "tile}" in "".join(style.forms):
                number = first_illegal(start, faulty)
                # Tiles that happen to be 1, 2, 3 may be read as step numbers.
                if verdict.move[:1].isdigit():
                    self.assertEqual(verdict.move_number, number, text)
                    self.assertEqual(verdict.move, faulty[number - 1], text)
        self.assertGreaterEqual(
            results["WRONG"], 0.93 * sum(results.values()), results
        )
        self.assertEqual(results["OK"], 0)


def first_illegal(board, moves):
    for number, move in enumerate(moves, 1):
        board = dict(reference.children(board)).get(move)
        if not board:
            return number
    return None


class Case(unittest.TestCase):
    def verdict(self, board, text):
        game = tile_game.read_game(board)
        answer = cache(partial(game.solve, game.start, tile_game.Work()))
        return tile_game.judge(game, text, answer)

    def assert_all(self, result, board, texts):
        for text in texts:
            with self.subTest(text):
                verdict = self.verdict(board, text)
                self.assertEqual(verdict.result, result, verdict)


class ListTest(Case):
    def test_the_tile_may_follow_its_direction(self):
        forms = (
            "Direction: {}, Tile: {}",
            "{{'direction': '{}', 'tile': {}}}",
            "{}: {}",
        )
        for form in forms:
            for result, second in ("OK", 8), ("WRONG", 6):
                text = f"{form.format('up', 5)}\n{form.format('left', second)}"
                self.assert_all(result, "123/4.6/758", [text])

    def test_what_is_not_plain(self):
        texts = [
            "4 Up\n1 Right\n2 Down\n5 Down\n8 Right",  # The empty's directions.
            "Down 5\nLeft 4\nUp 3\nUp 2\nLeft 1",  # A countdown.
            "5 Down\n5 Left\n5 Up\n5 Up\n5 Left",  # The value of f.
            "0 0 D\n0 1 L\n1 1 U\n2 1 U\n2 2 L",  # Squares.
            "U = up, D = down, L = left, R = right\nSwap 4\nSwap 1",
            "Enter the board 4 down\n1 left\n2 up\n5 up\n8 left",
            "4 D, 1 L, 5 U\nor\n4 D, 2 U, 8 L",
        ]
        self.assert_all("UNREADABLE", EIGHT, texts)
        self.assert_all("WRONG", EIGHT, ["Order: UDLR\n4 D\n2 U\n5 U\n8 L"])

    def test_a_word_that_spoils_a_list_is_named(self):
        ways = ["Up", "Right", "Down", "Down", "Right"]
        for at in range(len(ways)):
            words = [*ways[:at], "Rihgt", *ways[at + 1 :]]
            for text in (
                f"route: {words}",
                " ".join(words),
                " -> ".join(words),
                "\n".join(words),
                "".join(
                    f"Step {n}: move the blank {it}\n"
                    for n, it in enumerate(words)
                ),
            ):
                with self.subTest(text):
                    verdict = str(self.verdict(EIGHT, text))
                    self.assertRegex(verdict, "^UNREADABLE: line .*'Rihgt'")

    def test_a_prompt_does_not_hide_a_move_too_many(self):
        moves = "up, tile 5", "up, tile 5", "left, tile 8"
        text = "".join(f"Step {n}: {it}\n" for n, it in enumerate(moves))
        verdict = self.verdict("123/4.6/758", f"Enter file name: {text}")
        self.assertEqual(verdict.result, "UNREADABLE", verdict)

    def test_a_sentence_before_a_list_is_not_such_a_word(self):
        self.assert_all("WRONG", EIGHT, ["The moves are Up Right Down Up Up"])

    def test_rush_hour(self):
        grid = CARS.replace("/", "\n")
        self.assert_all("OK", CARS, [f"{grid}\nB 2 D\n{grid}\nX 4 R\n{grid}"])
        self.assert_all("WRONG", CARS, ["B 1 D\nX 4 R", "1. B+1\n2. X+4"])
        texts = "B down (2)\nX right (4)", "B 2 U\nX 4 L", grid, " ".join(grid)
        self.assert_all("UNREADABLE", CARS, texts)

    def test_a_verdict_carries_its_facts(self):
        verdict = self.verdict(EIGHT, "Solving\nU R D R R")
        self.assertEqual(
            (verdict.line, verdict.move_number, verdict.move), (2, 5, "R")
        )
        self.assertEqual(verdict.detail, f"line 2: {verdict.cause}")
        own = tile_game.solve(tile_game.parse(EIGHT))
        self.assertEqual(self.verdict(EIGHT, "URD2R").path.moves, own.moves)
        self.assertEqual(
            self.verdict(CARS, "B+2 X+6").path.steps, ((8, 20), (12, 16))
        )

    def test_a_time_is_no_board_and_an_empty_list_solves_a_solved_board(self):
        self.assert_all("UNREADABLE", "..1", ["Time: 0.1448351471416276"])
        self.assert_all("OK", "12/3.", ["opened: 0\n[]", "path: []"])
        self.assert_all("UNREADABLE", "12/.3", ["opened: 0\n[]"])


class ClaimTest(Case):
    def test_a_program_that_failed_claims_nothing(self):
        texts = [
            "error: no path provided",
            "Error: no path",
            '    print("No solution"\nSyntaxError: invalid syntax',
            'print("No solution")',
            "1. Easy\n2. Hard\n3. Impossible\nChoose: ",
            "1) Easy 2) Impossible",
            "3. Impossible",
            "Error: cannot read input.txt\nNo solution",
            "No solution\nTraceback (most recent call last):\nKeyError: 3",
            "No solution (in 20 moves or less)",
            "Something went wrong. No solution.",
            "Timed out\nNo solution",
        ]
        for code in [
            "[][0]",
            "None.parent",
            "None[0]",
            "{[]}",
            "1 + ''",
            "{} < {}",
            "int('.')",
            "a, b = [1]",
            "1 % 0",
            "goal",
            "[].index(0)",
            "[].remove(0)",
            "().index(0)",
            "import collections; collections.deque().index(0)",
            "[].pop()",
            "(lambda state: 0)()",
        ]:
            with (
                self.assertRaises(Exception) as caught,
                catch_warnings(record=True),
            ):
                exec(code, {})
            texts.append(f"{caught.exception}\nNo solution")
        for board in EIGHT, UNSOLVABLE:
            self.assert_all("UNREADABLE", board, texts)

    def test_nor_does_one_that_goes_on(self):
        sequels = [
            "Trying IDA*",
            "BFS:",
            "A* found a path of 5 moves",
            "(0,0)->(1,0)\n(0,1)->(0,0)",
            "way: v < ^ ^ <",
            "['s', 'a', 'w', 'w', 'a']",
            "baixo\nesquerda\ncima",
            "4 south\n1 west",
            "Swap the blank with 4\nSwap the blank with 1",
        ]
        for board in EIGHT, UNSOLVABLE:
            texts = [f"DFS: no solution\n{it}" for it in sequels]
            self.assert_all("UNREADABLE", board, texts)

    def test_statistics_and_remarks_may_follow(self):
        texts = [
            "Error: this puzzle is not solvable",
            "No solution\nNodes expanded: 12\nNodes generated: 30\nTime: 0.1 s",
            "No solution\nExpanded 1 node\nPath: None\nMoves: 0\nErrors: 0",
            "No solution\nThe board has 3 inversions, so tiles 1 and 2 swap.\nGoodbye!",
            "1. Type a board\n2. Read a file\nChoice: No solution",
            "Solved state:\n123\n456\n78.\nNo solution",
            "No solution\nThe goal was:\n1 2 3\n4 5 6\n7 8 0",
        ]
        self.assert_all("OK", UNSOLVABLE, texts)
        self.assert_all("WRONG", EIGHT, texts)
