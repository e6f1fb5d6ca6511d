"""Chatter never earns an OK, and a right answer is never marked too low."""

import random
import unittest
from functools import cache, partial

import tile_game
from tests.support import THOROUGH, layouts, moves_of, puzzle_of, reference, run
from tests.support.layouts import OPPOSITE, WORDS

NOT_MOVES = [
    "Error: giving {word}",
    "usage: solver.py [-{small}] file",
    "KeyError: '{letter}'",
    "Status: {word}",
    "Result: the server went {word}",
    "{tile} {word} in the queue",
    "Queue: {tile} {word}",
    "Moves {word}: {tile}",
]
GIVING_UP = [
    "Timeout",
    "Timed out after 30 s",
    "Time's up!",
    "I give up.",
    "Search aborted",
    "Stopped after 10000 nodes",
    "Too many iterations",
    "Max depth reached",
    "Reached the node limit",
    "Ran out of time",
    "Could not finish the search",
    "RecursionError",
    "KeyboardInterrupt",
]
SETTINGS = [
    "Timeout: 30",
    "Enter the depth limit:",
    "Max queue size reached: 9",
    "Frontier exhausted",
]
VEHICLE_NAMES = "red_car GO car up R left 7 A1 A #2 x+ the Slide 31415".split()  # noqa: SIM905


def some_path(rng, shape=(3, 3, 0, 1), least=3, steps=14):
    """A puzzle, and the boards and moves of a shortest path."""
    moves = []
    while len(moves) < least:
        goal = reference.default_goal(reference.random_board(rng, *shape))
        start = reference.walked(rng, goal, steps)
        moves = moves_of(tile_game.solve(puzzle_of(start)))
    return puzzle_of(start), boards_along(start, moves), moves


def boards_along(start, moves):
    return [
        reference.after_moves(start, moves[:n]) for n in range(len(moves) + 1)
    ]


def with_detour(rng, boards, moves):
    """The same path, with one move there and back before its last move."""
    at = rng.randrange(len(moves) - 1)
    choices = [move for move, _ in reference.children(boards[at])]
    there = rng.choice(choices)
    back = there[:-1] + OPPOSITE[there[-1]]
    longer = [*moves[:at], there, back, *moves[at:]]
    return boards_along(boards[0], longer), longer


class EvidenceTest(unittest.TestCase):
    def assert_result(self, puzzle, text, *allowed):
        verdict = tile_game.check(puzzle, text)
        self.assertIn(verdict.result, allowed, f"{verdict}\n{text}")

    def test_one_direction_in_other_text_is_no_path(self):
        goal = "123/4.5/678"
        for move, start in reference.children(reference.board_of(goal)):
            puzzle = puzzle_of(start, reference.board_of(goal))
            tile, letter = move.split()
            for way in letter, OPPOSITE[letter]:
                for form in NOT_MOVES:
                    text = form.format(
                        tile=tile,
                        letter=way,
                        small=way.lower(),
                        word=WORDS[way],
                    )
                    self.assert_result(puzzle, text, "UNREADABLE")
                for form in "{}", "Solution: {}", "path: ['{}']", "Mode? {}":
                    self.assert_result(puzzle, form.format(WORDS[way]), "OK")

    def test_numbers_beside_directions_are_the_tiles_or_count_the_steps(self):
        rng, results = random.Random(50), set()
        for _ in range(150 * THOROUGH):
            puzzle, _, moves = some_path(rng, (2, 3, 0, 1), steps=4)
            tiles = [int(move[:-2]) for move in moves]
            counts = [[*range(n, n + len(moves))] for n in (0, 1)]
            numbers = list(rng.choice([tiles, *counts]))
            if rng.random() < 0.8:
                numbers[rng.randrange(len(moves))] = rng.randrange(5)
            form = rng.choice(["{} {}", "Move {} {}", "Move tile {} {}"])
            text = "\n".join(
                form.format(number, move[-1])
                for number, move in zip(numbers, moves)
            )
            is_right = numbers == tiles or not any(numbers)
            is_right |= numbers in counts and "tile" not in form
            results.add(is_right)
            allowed = ["OK"] if is_right else ["WRONG", "UNREADABLE"]
            self.assert_result(puzzle, text, *allowed)
        self.assertEqual(results, {True, False})

    def test_a_very_long_list_may_be_numbered(self):
        ways = ["up", "down"] * 5_010 + ["right"] * 2
        text = "".join(f"{n}. {way}\n" for n, way in enumerate(ways, 1))
        puzzle = tile_game.parse("123/456/.78")
        self.assertEqual(tile_game.check(puzzle, text).moves, len(ways))
        for number in "10013.", "11011.", "110011.":
            self.assert_result(
                puzzle, text.replace("10011.", number), "WRONG", "UNREADABLE"
            )
        self.assert_result(
            puzzle, "1. right\n1002. right", "WRONG", "UNREADABLE"
        )

    def test_the_goal_alone_is_no_path(self):
        for start in "123/456/.78", "123/456/7.8", "123/.45", ".1/32":
            puzzle = tile_game.parse(start)
            goal = reference.default_goal(reference.board_of(start))
            for layout in (layouts.BOARDS | layouts.SPACED_BOARDS).values():
                self.assert_result(puzzle, layout([goal], []), "UNREADABLE")

    def test_a_program_that_gives_up_claims_nothing(self):
        for start in "21/3.", "12/.3":
            puzzle = tile_game.parse(start)
            for line in GIVING_UP:
                for text in f"{line}\nNo solution", f"Unsolvable\n{line}":
                    self.assert_result(puzzle, text, "UNREADABLE")
        for line in SETTINGS:
            text = f"{line}\nNo solution"
            self.assert_result(tile_game.parse("21/3."), text, "OK")

    def test_a_guess_at_the_boards_is_never_wrong(self):
        rng = random.Random(51)
        numbered = layouts.each(lambda it: "{n}.\n" + layouts.grid(it), "")
        gaps = layouts.SPACED_BOARDS["a space"]
        for _ in range(15 * THOROUGH):
            for layout, shape in (numbered, (3, 2, 0, 1)), (gaps, (2, 3, 0, 4)):
                puzzle, boards, moves = some_path(rng, shape)
                text = layout(boards, moves)
                self.assert_result(puzzle, text, "OK", "UNREADABLE")

    def test_of_several_complete_paths_the_shortest_counts(self):
        rng = random.Random(52)
        kinds = layouts.BOARDS | layouts.TILE_MOVES | layouts.DIRECTIONS_ALONE
        for name, layout in [*kinds.items()] * THOROUGH:
            puzzle, boards, moves = some_path(rng)
            paths = [(boards, moves), with_detour(rng, boards, moves)]
            rng.shuffle(paths)
            text = "BFS\n{}\n\nDFS\n{}".format(*(layout(*it) for it in paths))
            with self.subTest(name):
                verdict = tile_game.check(puzzle, text)
                self.assertEqual(verdict.moves, len(moves), text)

    def test_a_prompt_hides_no_move(self):
        rng = random.Random(53)
        kinds = layouts.TILE_MOVES | layouts.DIRECTIONS_ALONE
        for layout in [*kinds.values()] * THOROUGH:
            puzzle, boards, moves = some_path(rng)
            for prompt in "Mode? ", "File name: ", "Pick (1-3)> ":
                self.assert_result(puzzle, prompt + layout(boards, moves), "OK")
        with_extra = "Mode? 4 U\n7 L\n8 L"
        self.assert_result(
            tile_game.parse("123/456/.78"), with_extra, "UNREADABLE"
        )


class OwnOutputTest(unittest.TestCase):
    def verdicts(self, board):
        """The results for the usual output, --moves and --explain."""
        game = tile_game.read_game(board)
        answer = cache(partial(game.solve, game.start, tile_game.Work()))
        return [
            tile_game.judge(game, run(*options, "-", stdin=board)[1], answer)[0]
            for options in ([], ["--moves"], ["--explain"])
        ]

    def test_tiles(self):
        rng = random.Random(54)
        for _ in range(10 * THOROUGH):
            for shape in (3, 3, 0, 1), (2, 4, 1, 3), (1, 5, 0, 2), (3, 2, 0, 1):
                board = reference.random_board(rng, *shape)
                board = rng.choice([board, some_path(rng, shape)[1][0]])
                self.assertEqual(
                    self.verdicts(reference.text_of(board)), ["OK"] * 3, board
                )

    def test_a_long_path_to_another_goal(self):
        board = "724/5.6/831\nGoal: empty-first"
        self.assertEqual(self.verdicts(board), ["OK"] * 3)

    def test_vehicles_with_any_names(self):
        rng = random.Random(55)
        places = "0 2\n2 1\nh", "3 1\n1 3\nv", "2 4\n2 1\nh", "5 2\n1 2\nv"
        for _ in range(30 * THOROUGH):
            names = rng.sample(VEHICLE_NAMES, rng.randint(1, 4))
            board = "".join(f"{a}\n{b}\n" for a, b in zip(names, places))
            self.assertEqual(self.verdicts(board), ["OK"] * 3, names)
