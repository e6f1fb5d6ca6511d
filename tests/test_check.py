"""--check: judging other programs' answers."""

import random

from tests import reference
from tests.support import HARD_FIFTEEN, SAMPLE, SAMPLE_MOVES, FolderCase, run

START = reference.board_of(SAMPLE)
SOLUTIONS = list(
    reference.shortest_solutions(START, reference.distances(reference.default_goal(START)))
)


def printed(boards):
    return "\n".join(map(reference.text_of, boards))


class CheckTest(FolderCase):
    def check(self, answer, *options, board=SAMPLE):
        status, out, err = run("--check", self.write("answer", answer), *options, "-", stdin=board)
        self.assertEqual((status, err, out.count("\n")), (int(out.startswith("WRONG")), "", 1), out)
        return out.strip()

    def test_all_100_shortest_solutions_pass_as_boards_and_as_moves(self):
        self.assertEqual(len(SOLUTIONS), 100)
        for solution in SOLUTIONS:
            moves, boards = zip(*solution)
            for answer in (printed([START, *boards]), "\n".join(moves)):
                self.assertEqual(self.check(answer), "OK: 10 moves, shortest")

    def test_corruptions_are_caught_at_their_line(self):
        rng = random.Random(11)
        for solution in SOLUTIONS * 3:
            boards, at = [START, *(board for _, board in solution)], rng.randrange(11)
            legal = [child for _, child in reference.children(boards[at - 1])] if at else [START]
            cells = reference.cells_of(boards[at])
            a, b = rng.sample(range(8), 2)
            cells[a], cells[b] = cells[b], cells[a]
            boards[at] = reference.reshape(cells, 4)
            if boards[at] not in legal:
                self.assertIn(f"WRONG: line {3 * at + 1}: ", self.check(printed(boards)))

    def test_each_kind_of_bad_step_is_named(self):
        for second, cause in [
            (".21./3.#4", "two tiles moved"),
            ("2..1/3#.4", "a wall moved"),
            ("2.31/..#4", "jumps"),
            ("2..1/3.#4", "no tile moved"),
            ("2..1/3.#5", "missing"),
            ("2..1/3.#", "not a row"),
            ("2..1/.3#4", "stops early"),
            ("2..1", "stops early"),
            ("2..1/3?#4", "not a row"),
        ]:
            self.assertRegex(self.check(f"{SAMPLE}\n{second}"), f"WRONG: line 4: .*{cause}")
        self.assertIn("wraps round", self.check("12./345\n\n123/.45", board="12./345"))
        self.assertIn("line 1: the first board", self.check("2.1./3.#4"))
        self.assertIn("line 2: it says No solution", self.check("\nNo solution\n"))

    def test_each_kind_of_bad_move_is_named(self):
        for move, cause in [
            ("1 R", "edge"),
            ("2 U", "edge"),
            ("3 R", "wall"),
            ("1 D", "tile is in"),
            ("7 L", "no such"),
            ("3 ?", "not a move"),
            ("3 U", "stops early"),
        ]:
            self.assertRegex(self.check(f"3 R\n{move}"), f"WRONG: line 2: .*{cause}")

    def test_longer_answers(self):
        longer = "1 L\n1 R\n" + SAMPLE_MOVES
        self.assertEqual(self.check(longer), "OK: 12 moves, shortest is 10")
        self.assertEqual(
            self.check(longer, "--shortest"), "WRONG: line 11: 12 moves, shortest is 10"
        )
        moves = run("--moves", "--fast", "-", stdin=HARD_FIFTEEN)[1]
        self.assertRegex(
            self.check(moves, "--fast", board=HARD_FIFTEEN), "OK: .* shortest not known"
        )

    def test_unsolvable_and_solved_starts(self):
        self.assertEqual(self.check("NO SOLUTION\r\n", board="21."), "OK: no solution")
        self.assertIn("WRONG", self.check("21.\n\n2.1\n\n12.", board="21."))
        self.assertIn("WRONG", self.check("", board="21."))
        for answer in ("", "1.\n"):
            self.assertEqual(self.check(answer, board="1."), "OK: 0 moves, shortest")
        self.assertIn("WRONG", self.check("Segmentation fault", board="1."))

    def test_words_and_forms_do_not_matter(self):
        steps = [("start", START), *SOLUTIONS[7]]
        for template in (
            "Step {n}:\r\n{rows}\r\n\r\n\r\n",
            "{n}:\n2 4\n{rows}\n------------\n",
            "Move {move}\n{rows}\n",
        ):
            answer = "".join(
                template.format(
                    n=n, move=move, rows="\n".join(map(" ".join, board)).replace(".", "0")
                )
                for n, (move, board) in enumerate(steps)
            )
            saved = f"My solver\n{answer}Done in 10 moves".encode("utf-16")
            self.assertEqual(self.check(saved), "OK: 10 moves, shortest")
        self.assertEqual(self.check("1 left\n1l", board="..1"), "OK: 2 moves, shortest")
        self.assertEqual(self.check("1032\n1230", board="1./32"), "OK: 1 move, shortest")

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
        status, out, err = run("--check", self.folder / "class", "-", stdin=SAMPLE)
        verdicts = [line.split(": ")[:2] for line in out.splitlines()]
        self.assertEqual(
            verdicts,
            [["a-empty", "WRONG"], ["b-binary", "WRONG"], ["d\\x1b[2J", "WRONG"], ["e_sol", "OK"]],
        )
        self.assertRegex(err, r"\A\S*c-huge: .*limit.*\n\Z")
        self.assertEqual(status, 2)
        self.assertTrue(out.replace("\n", "").isprintable())

    def test_damaged_answers_always_get_a_verdict(self):
        rng = random.Random(12)
        for _ in range(300):
            text = list(rng.choice([SAMPLE_MOVES, printed([START, *dict(SOLUTIONS[0]).values()])]))
            for _ in range(3):
                text[rng.randrange(len(text))] = rng.choice(["", *"09.#R,|/[]\n\t \x9b"])
            self.assertRegex(self.check("".join(text)), r"\A(OK|WRONG: line \d+): [ -~]+\Z")
