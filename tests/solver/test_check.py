"""--check: judging other programs' answers."""

import os
import random
import unittest
from collections import Counter

import tile_game
from tests.support import (
    HARD_FIFTEEN,
    SAMPLE,
    SAMPLE_MOVES,
    THOROUGH,
    FolderCase,
    layouts,
    moves_of,
    reference,
    run,
    tuning,
)
from tests.support.answers import FAULTS, damaged, right_answers

START = reference.board_of(SAMPLE)
SOLUTIONS = list(
    reference.shortest_solutions(
        START, reference.distances(reference.default_goal(START))
    )
)


def printed(boards):
    return "\n".join(map(reference.text_of, boards))


class CheckTest(FolderCase):
    def check(self, answer, *options, board=SAMPLE):
        status, out, err = run(
            "--check", self.write("answer", answer), *options, "-", stdin=board
        )
        self.assertEqual(
            (status, err, out.count("\n")),
            (int(not out.startswith("OK")), "", 1),
            out,
        )
        return out.strip()

    def test_all_100_shortest_solutions_pass_as_boards_and_as_moves(self):
        self.assertEqual(len(SOLUTIONS), 100)
        puzzle = tile_game.parse(SAMPLE)
        for solution in SOLUTIONS:
            moves, boards = zip(*solution)
            for answer in (printed([START, *boards]), "\n".join(moves)):
                verdict = tile_game.check(puzzle, answer)
                self.assertEqual(str(verdict), "OK: 10 moves, shortest")

    def test_corruptions_are_caught_at_their_line(self):
        rng, results = random.Random(11), Counter()
        for solution in SOLUTIONS * THOROUGH:
            boards, at = (
                [START, *(board for _, board in solution)],
                rng.randrange(2, 11),
            )
            legal = [child for _, child in reference.children(boards[at - 1])]
            cells = reference.cells_of(boards[at])
            a, b = rng.sample(range(8), 2)
            cells[a], cells[b] = cells[b], cells[a]
            boards[at] = reference.reshape(cells, 4)
            if boards[at] not in legal and boards[at] != boards[at - 1]:
                verdict = self.check(printed(boards))
                self.assertRegex(verdict, rf"^[WU]\w+: line {3 * at + 1}: ")
                results[verdict[0]] += 1
        # The rest go on from an earlier board, as the log of a search does.
        self.assertGreater(results["W"], 5 * results["U"])

    def test_each_kind_of_bad_step_is_named(self):
        for second, cause in [
            (".21./3.#4", "two tiles moved"),
            ("2..1/3#.4", "a wall moved"),
            ("2.31/..#4", "jumps"),
            ("2..1/3.#5", "missing"),
            ("2..1/.3#4", "stops early"),
        ]:
            self.assertRegex(
                self.check(f"{SAMPLE}\n{second}".replace("/", "\n")),
                f"WRONG: line 4: .*{cause}",
            )
        self.assertIn(
            "over a wall",
            self.check("2#1/.#.\n2#./.#1\n2#./1#.", board="2#1/.#."),
        )
        self.assertIn("backwards", self.check("1..\n.1.\n..1", board="..1"))
        self.assertIn(
            "the answer is No solution", self.check("1 R", board="21.")
        )
        self.assertIn(
            "wraps round", self.check("12./345\n\n123/.45", board="12./345")
        )
        self.assertIn("line 1: no path sets out", self.check("21../3.#4"))
        self.assertIn(
            "line 2: it says No solution", self.check("\nNo solution\n")
        )

    def test_each_kind_of_bad_move_is_named(self):
        for move, cause in [
            ("1 R", "edge"),
            ("2 U", "edge"),
            ("3 R", "wall"),
            ("1 D", "tile is in"),
            ("7 L", "no such"),
            ("3 U", "stops early"),
        ]:
            self.assertRegex(
                self.check(f"3 R\n{move}"), f"WRONG: line 2: .*{cause}"
            )

    @tuning(WHOLE_STATES=5_000)
    def test_longer_answers(self):
        longer = "1 L\n1 R\n" + SAMPLE_MOVES
        self.assertEqual(self.check(longer), "OK: 12 moves, shortest is 10")
        self.assertEqual(
            self.check(longer, "--shortest"),
            "WRONG: line 11: 12 moves, shortest is 10",
        )
        self.assertEqual(
            self.check(".1.\n..1\n.1.\n1..", "--shortest", board="..1"),
            "WRONG: line 3: 4 moves, shortest is 2",
        )
        moves = run("--moves", "--fast", "-", stdin=HARD_FIFTEEN)[1]
        self.assertRegex(
            self.check(moves, "--fast", board=HARD_FIFTEEN),
            "OK: .* shortest not known",
        )

    def test_unsolvable_and_solved_starts(self):
        self.assertEqual(
            self.check("NO SOLUTION\r\n", board="21."), "OK: no solution"
        )
        self.assertIn("WRONG", self.check("21.\n\n2.1\n\n12.", board="21."))
        self.assertIn("WRONG", self.check("", board="21."))
        for answer in ("", "1.\n"):
            self.assertEqual(
                self.check(answer, board="1."), "OK: 0 moves, shortest"
            )
        self.assertIn(
            "UNREADABLE", self.check("Segmentation fault", board="1.")
        )

    def test_words_and_forms_do_not_matter(self):
        steps = [("start", START), *SOLUTIONS[7]]
        for template in (
            "Step {n}:\r\n{rows}\r\n\r\n\r\n",
            "{n}:\n2 4\n{rows}\n------------\n",
            "Move {move}\n{rows}\n",
        ):
            answer = "".join(
                template.format(
                    n=n,
                    move=move,
                    rows="\n".join(map(" ".join, board)).replace(".", "0"),
                )
                for n, (move, board) in enumerate(steps)
            )
            saved = f"My solver\n{answer}Done in 10 moves".encode("utf-16")
            self.assertEqual(self.check(saved), "OK: 10 moves, shortest")
        self.assertEqual(
            self.check("1 left\n1l", board="..1"), "OK: 2 moves, shortest"
        )
        self.assertEqual(
            self.check("1032\n1230", board="1./32"), "OK: 1 move, shortest"
        )

    @unittest.skipIf(os.name == "nt", "a name cannot hold an escape there")
    def test_a_folder_of_untrusted_answers(self):
        for name, answer in [
            ("a-empty", ""),
            ("b-binary", bytes(range(256))),
            ("d\x1b[2J", "\x1b[2J\a"),
            ("c-huge", b"3 R\n" * 3_000_000),
            ("e_sol", SAMPLE_MOVES),
            (".skip", ""),
        ]:
            self.write(f"class/{name}", answer)
        status, out, err = run(
            "--check", self.folder / "class", "-", stdin=SAMPLE
        )
        verdicts = [line.split(": ")[:2] for line in out.splitlines()]
        self.assertEqual(
            verdicts,
            [
                ["a-empty", "WRONG"],
                ["b-binary", "UNREADABLE"],
                ["d\\x1b[2J", "UNREADABLE"],
                ["e_sol", "OK"],
            ],
        )
        self.assertRegex(err, r"\A\S*c-huge: .*limit.*\n\Z")
        self.assertEqual(status, 2)
        self.assertTrue(out.replace("\n", "").isprintable())

    def test_damaged_answers_always_get_a_verdict(self):
        rng = random.Random(12)
        boards = [board for _, board in SOLUTIONS[0]]
        answers = SAMPLE_MOVES, printed([START, *boards])
        for answer in answers:
            self.assertEqual(self.check(answer), "OK: 10 moves, shortest")
        for _ in range(40 * THOROUGH):
            text = list(rng.choice(answers))
            for _ in range(3):
                text[rng.randrange(len(text))] = rng.choice(
                    ["", *"09.#R,|/[]\n\t \x9b"]
                )
            self.assertRegex(
                self.check("".join(text)),
                r"\A(OK|UNREADABLE|WRONG: line \d+): [ -~]+\Z",
            )

    def test_a_board_is_solved_once_for_a_whole_folder(self):
        for name in "abc":
            self.write(
                f"class/{name}", "No solution" if name == "c" else "A 4 R"
            )
        board = "AA...." + "." * 30
        status, out, err = run(
            "--stats", "--check", self.folder / "class", "--board", board
        )
        self.assertEqual(
            (status, out.count("OK"), err.count("method")), (1, 2, 1)
        )


class ClaimTest(unittest.TestCase):
    def result(self, text, board="21/3."):
        return tile_game.check(tile_game.parse(board), text).result

    def test_plain_claims(self):
        for text in [
            "No solution", "UNSOLVABLE!", "There is no solution.", "No solution found",
            "This puzzle is not solvable", "The board can't be solved", "Solvable: False",
            "The goal is unreachable", "Solution does not exist", "No solution\nTime: 0.1 s",
            "Unsolvable, since the parity is odd",
            "21\n3.\nGoal\n12\n3.\nImpossible",
            "Solvable? No", "Error: the puzzle is unsolvable", "Puzzle has no solutions",
        ]:  # fmt: skip
            self.assertEqual(self.result(text), "OK", text)
            self.assertEqual(self.result(text, "12/.3"), "WRONG", text)

    def test_giving_up_is_no_claim(self):
        for text in [
            "No solution found yet", "No solution within 10 seconds", "No solution (timeout)",
            "No solution in 10 s", "Out of memory, no solution", "No solution up to depth 20",
            "Checking if it is unsolvable", "Reading 3x3-unsolvable.txt", "unsolvable: false",
            "No solution found in 1000 iterations", "Search aborted. No solution found.",
            "Error: input.txt does not exist", "No path given",
            "Probably unsolvable", "No solution found\nTime limit exceeded",
        ]:  # fmt: skip
            self.assertEqual(self.result(text), "UNREADABLE", text)

    def test_a_claim_that_contradicts_itself(self):
        for text in ("Solved!\nNo solution", "No solution\n2 R"):
            self.assertEqual(self.result(text), "WRONG", text)


class LayoutTest(unittest.TestCase):
    def test_a_right_answer_passes_in_every_layout(self):
        for puzzle, name, layout, boards, moves in right_answers(
            random.Random(17)
        ):
            with self.subTest(name):
                text, length = layout(boards, moves), len(moves)
                verdict = tile_game.check(puzzle, text)
                self.assertEqual(
                    verdict[:4],
                    ("OK", f"{length} moves, shortest", length, length),
                    text,
                )
                self.assertEqual(moves_of(verdict.path), moves)

    def test_a_damaged_answer_fails_in_every_layout(self):
        rng = random.Random(18)
        for puzzle, name, layout, boards, moves in right_answers(rng):
            with self.subTest(name):
                fault = rng.choice(FAULTS)
                faulty = damaged(rng, boards, moves, fault)
                text = layout(*faulty)
                result = tile_game.check(puzzle, text).result
                self.assertNotEqual(result, "OK", text)
                # Each direction once could be a legend.
                ways = sorted(move[-1] for move in faulty[1])
                is_clear = (
                    ways != sorted("RDLU") and name not in layouts.NOT_PLAIN
                )
                if name in layouts.WITH_GAPS:
                    self.assertEqual(result, "UNREADABLE", text)
                elif fault in ("skip", "cut") and is_clear:
                    self.assertEqual(result, "WRONG", text)

    def test_a_wrong_tile_fails_though_its_direction_is_right(self):
        puzzle = tile_game.parse("123/456/.78")
        for name, layout in layouts.TILE_MOVES.items():
            for moves in (["7 L", "5 L"], ["3 L", "2 L"]):
                text = layout([reference.board_of("123/456/.78")], moves)
                with self.subTest(name):
                    self.assertNotEqual(
                        tile_game.check(puzzle, text).result, "OK"
                    )

    def test_the_start_and_the_goal_may_be_shown_first(self):
        for board, path in [
            ("..1", "..1\n.1.\n1.."),
            (".1", ".1\n1."),
            ("1.", "1."),
        ]:
            start, *_, goal = path.split() * 2
            for echo in ([start], [start, goal], [goal], [start, goal, start]):
                verdict = tile_game.check(
                    tile_game.parse(board), "\n".join([*echo, path])
                )
                self.assertEqual(
                    (verdict.result, verdict.moves), ("OK", path.count("\n"))
                )

    def test_an_answer_over_the_limit_is_bad_input(self):
        for text in (" " * 2**23 + "1 L", "LR" * 263_000)[:THOROUGH]:
            with self.assertRaisesRegex(tile_game.PuzzleError, "limit"):
                tile_game.check(tile_game.parse(".1"), text)
