"""OK and WRONG need evidence. What is in doubt is UNREADABLE."""

import random
import unittest
from collections import Counter
from itertools import product

import tile_game
from tests.support import tuning
from tests.support.answers import FAULTS, damaged, right_answers, with_chatter

PUZZLE = tile_game.parse("413/.26/758")
START, GOAL = "413\n.26\n758\n", "123\n456\n78.\n"
PATH = tile_game.format_solution(tile_game.solve(PUZZLE))
MOVES = "4 D\n1 L\n2 U\n5 U\n8 L\n"
TRACE = f"{START}\n413\n2.6\n758\n\n413\n726\n.58\n\n.13\n426\n758\n"


class PromisesTest(unittest.TestCase):
    def test_a_right_answer_among_chatter_is_never_wrong(self):
        rng, results = random.Random(32), Counter()
        for puzzle, name, layout, boards, moves in right_answers(rng):
            text = with_chatter(rng, name, layout, boards, moves, boards[-1])
            verdict = tile_game.check(puzzle, text)
            self.assertNotEqual(verdict.result, "WRONG", f"{verdict}\n{text}")
            results[verdict.moves == len(moves)] += 1
        self.assertGreater(results[True], 15 * results[False])

    def test_a_damaged_answer_among_chatter_is_never_ok(self):
        rng = random.Random(33)
        for puzzle, name, layout, boards, moves in right_answers(rng):
            faulty = damaged(rng, boards, moves, rng.choice(FAULTS))
            text = with_chatter(rng, name, layout, *faulty, boards[-1])
            self.assertNotEqual(
                tile_game.check(puzzle, text).result, "OK", text
            )


class RulesTest(unittest.TestCase):
    def assert_all(self, result, texts, puzzle=PUZZLE):
        for text in texts:
            with self.subTest(text):
                self.assertEqual(tile_game.check(puzzle, text).result, result)

    def test_of_a_path_of_boards_and_a_list_of_moves_the_shorter_counts(self):
        there_and_back = f"{START}\n413\n2.6\n758\n\n"
        for text in there_and_back + PATH + MOVES, PATH + "2 L\n2 R\n" + MOVES:
            self.assertEqual(tile_game.check(PUZZLE, text).moves, 5, text)

    def test_a_fault_is_not_certain_if_some_lists_were_never_replayed(self):
        faulty = "Warming up\n\nThe path:\n4 D\n1 L\n2 U\n5 U\n8 U\n"
        self.assert_all("WRONG", [faulty])
        with tuning(MOST_LISTS=3):  # The path makes a list and two guesses.
            self.assert_all("UNREADABLE", [faulty])

    def test_boards_that_jump_many_times_are_a_log(self):
        far_apart = ["876\n543\n21.\n\n", ".12\n345\n678\n\n"] * 3
        opening = f"{START}\n413\n2.6\n758\n\n"
        self.assert_all("WRONG", [opening + "".join(far_apart[:5])])
        self.assert_all("UNREADABLE", [opening + "".join(far_apart)])

    def test_an_echo_is_no_path(self):
        echoes = (
            START,
            START + GOAL,
            f"{GOAL}\n{START}",
            "4 1 3\ne 2 6\n7 5 8\n",
        )
        unknown = "way: v > v", "Solved in 5 steps", "s\nd\nw\na\nd", "4 south"
        self.assert_all("UNREADABLE", [a + b for a in echoes for b in unknown])
        self.assert_all("UNREADABLE", [START, START + GOAL])

    def test_the_answer_is_the_last_path(self):
        broken = PATH.replace("1.3\n426\n758\n\n", "")
        other_mark = GOAL.replace(".", "e")
        self.assert_all(
            "OK", [broken + PATH, TRACE + PATH, TRACE + MOVES, PATH + START]
        )
        self.assert_all("OK", [PATH + other_mark, MOVES + MOVES])
        self.assert_all("WRONG", [MOVES + "4 D"])
        self.assert_all(
            "UNREADABLE", [broken + MOVES, PATH + broken, PATH + TRACE]
        )

    def test_a_remark_does_not_hide_a_move_too_many(self):
        text = f"{MOVES}6 R\nagain\n{MOVES}Thinking...\n6 R"
        self.assert_all("UNREADABLE", [text])

    def test_a_path_may_lack_its_start_or_show_a_board_twice(self):
        boards = PATH.split("\n\n")
        twice = [board for board in boards for _ in range(2)]
        self.assert_all("OK", map("\n\n".join, (boards[1:], twice)))
        self.assert_all(
            "UNREADABLE", map("\n\n".join, (boards[2:], boards[::-1]))
        )

    def test_a_mark_is_not_taken_for_a_gap_further_on(self):
        # Read so, the start would be the very board that is left out.
        texts = [f"123\n4{mark}5\n786\n\n123\n456\n78{mark}" for mark in "._*"]
        self.assert_all("UNREADABLE", texts, tile_game.parse("123/4.5/786"))

    def test_a_gap_is_not_taken_for_one_further_on(self):
        puzzle = tile_game.parse("123/4.5/786")
        for gap, indent in product(("", " ", "  "), ("", "    ")):
            rows = "123", "4 5", "786", "", "123", "456", "78 "
            text = "\n".join(indent + gap.join(row) for row in rows)
            self.assert_all("UNREADABLE", [text], puzzle)

    def test_a_path_may_pass_through_the_goal(self):
        boards = f"{PATH}\n123\n456\n7.8\n\n{GOAL}"
        for text in (boards, f"{MOVES}8 R\n8 L"):
            self.assertEqual(tile_game.check(PUZZLE, text).moves, 7)

    def test_moves_may_be_printed_backwards_too(self):
        for text in (
            "8 L\n5 U\n2 U\n1 L\n4 D",
            "path: [Right, Down, Down, Right, Up]",
        ):
            self.assertRegex(
                str(tile_game.check(PUZZLE, text)), "^UNREADABLE.*backwards"
            )

    def test_a_log_is_no_path(self):
        self.assert_all("UNREADABLE", [TRACE, f"{TRACE}\n{GOAL}"])

    def test_a_label_or_a_legend_is_no_move(self):
        remarks = "Memory: 12M", "Optimal: Y", "(a)", "Order: UDLR", "d = 4"
        for moves in MOVES, "D\nL\nU\nU\nL\n", "URDDR\n":
            self.assert_all("OK", [f"{it}\n{moves}{it}" for it in remarks])

    def test_tiles_alone_and_counts_are_moves(self):
        self.assert_all("OK", ["[4, 1, 2, 5, 8]", "Path: 4 1 2 5 8", "URD2R"])
        self.assert_all("OK", ["D R 2"], tile_game.parse("123/4.6/758"))
        self.assert_all("UNREADABLE", ["[4, 1, 3, 5, 8]"])

    def test_a_path_of_one_move_may_be_printed_twice(self):
        puzzle = tile_game.parse("12/.3")
        for text in ("12/.3\n12/3.\n" * 2, "3 L\nagain\n3 L"):
            self.assertEqual(tile_game.check(puzzle, text).moves, 1)
        self.assert_all("WRONG", ["3 L\n3 L"], puzzle)
        self.assert_all("UNREADABLE", ["12/.3\nGoal:\n12/3."], puzzle)

    def test_nothing_in_a_path_is_skipped(self):
        for result, added in [
            ("WRONG", ["0 R", "6 U"]),
            ("UNREADABLE", ["6 X", "6X", "6 north", "4 None", "U"]),
        ]:
            within = [MOVES.replace("2 U", f"{it}\n2 U") for it in added]
            self.assert_all(result, within + [MOVES + it for it in added])
        self.assert_all(
            "UNREADABLE",
            [
                "4 down, 6 x, 1 left, 2 up, 5 up, 8 left",
                "D\nL\nX\nU\nU\nL",
                f"{PATH}\n999\n999\n999",
            ],
        )

    def test_a_row_of_an_echo_is_no_broken_move(self):
        text = "1 2\nx 3\ngoal\n1 2\n3 x\n3 L"
        self.assert_all("OK", [text], tile_game.parse("12/.3"))

    def test_a_count_is_no_board(self):
        spaced = PATH.replace("", " ")
        self.assert_all(
            "OK", [spaced + "0.25 1000 1400\n" * 3, f"{PATH}\n181\n440"]
        )
        # These have as many characters as one board, and as two.
        times = "0.0001692", "0.4838430881500244"
        self.assert_all("OK", [PATH + it for it in times])

    def test_a_count_is_no_move(self):
        counts = "3 left in the queue\n", "3 moves left\n", "Open: 3 left\n"
        self.assert_all("OK", [it + MOVES + it for it in counts])
        self.assert_all("UNREADABLE", counts)
        short = "moves = [4 D, 1 L, 2 U, 5 U]\n8 moves left"
        self.assertNotEqual(tile_game.check(PUZZLE, short).result, "OK")
        self.assert_all("OK", ["Nudge 3 left"], tile_game.parse("12/.3"))

    def test_a_long_list_may_be_numbered_without_full_stops(self):
        self.assert_all("OK", ["1 down\n2 left\n3 up\n4 up\n5 left"])
        self.assert_all("UNREADABLE", ["1 down\n2 left\n3 up\n5 up\n4 left"])

    def test_the_empty_may_be_called_tile_0(self):
        self.assert_all("OK", ["0 U\n0 R\n0 D\n0 D\n0 R"])

    def test_a_count_is_no_claim(self):
        self.assert_all("OK", [f"No solution in round 1\n{MOVES}"])
        self.assert_all("UNREADABLE", [f"{MOVES}No solution"])
        self.assert_all("OK", [f"DFS: no solution\n{MOVES}"])
        self.assert_all("UNREADABLE", [f"{MOVES}DFS: no solution"])
        counts = (
            "12 unreachable states",
            "impossible: 0",
            "3 boards are unsolvable",
        )
        self.assert_all("UNREADABLE", counts)

    def test_a_true_claim_stands_beside_an_echo_a_search_or_a_time(self):
        puzzle = tile_game.parse("21/3.")
        claims = (
            "---NOT SOLVABLE---",
            "__No solution__",
            "Unsolvable\nSolved in 0.2 s",
        )
        shown = "", "12/3.\n21/3.\n", "21/3.\n21/.3\n2./31\n"
        self.assert_all("OK", [a + b for a in shown for b in claims], puzzle)
        self.assert_all("WRONG", ["21/3.\n21/.3\n12/3.\nNo solution"], puzzle)


class CostTest(unittest.TestCase):
    def test_too_many_moves_or_rows_are_refused(self):
        cars = tile_game.read_game("AA" + "." * 34)
        with tuning(MAX_ANSWER_ITEMS=100):
            self.assertEqual(tile_game.check(PUZZLE, "DU" * 50).result, "WRONG")
            for text in ("DU" * 51, "1 2 3\n" * 101):
                with self.assertRaisesRegex(tile_game.PuzzleError, "limit"):
                    tile_game.check(PUZZLE, text)
            self.assertEqual(
                tile_game.check(PUZZLE, "g=1 h: 2\n" * 99 + PATH).moves, 5
            )
            with self.assertRaisesRegex(tile_game.PuzzleError, "limit"):
                tile_game.judge(cars, "A+1 A-1 " * 51, list)

    def test_a_repeated_line_is_parsed_once(self):
        tile_game.read_moves.cache_clear()
        verdict = tile_game.check(PUZZLE, "\n" * 50_000 + "4 D\n4 U\n" * 2_500)
        self.assertIn("stops early", verdict.detail)
        self.assertEqual(tile_game.read_moves.cache_info().misses, 2)

    def test_too_many_moves_are_refused_before_any_is_parsed(self):
        tile_game.read_moves.cache_clear()
        with tuning(MAX_ANSWER_ITEMS=100):
            for text in "4 D\n" * 101, "down, " * 101, "DU" * 51:
                with self.assertRaisesRegex(tile_game.PuzzleError, "limit"):
                    tile_game.check(PUZZLE, text)
        self.assertEqual(tile_game.read_moves.cache_info().misses, 0)
