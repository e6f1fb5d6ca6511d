"""Reading boards in every form, and refusing the rest."""

import random
import unittest

import tile_game
from tests import reference
from tests.support import EXAMPLES, SAMPLE, SAMPLE_MOVES, FolderCase, run

TITLES = [
    "Puzzle 1:",
    "Level 3",
    "# a comment in words",
    "15-puzzle, week 12",
    "R\xe4tsel",
    "## Easy",
    "// my board",
    "--- Start ---",
    "3x3 puzzle",
]


def state_of(board):
    return tuple(
        {".": 0, "#": -1}.get(c) if c in ".#" else int(c) for c in reference.cells_of(board)
    )


def any_board(rng):
    height, width = rng.choice((1, 2, 3, 4, 12)), rng.choice((1, 2, 3, 4, 12))
    walls = rng.randrange(height * width // 3 + 1)
    return reference.random_board(rng, height, width, walls, rng.randint(1, height * width - walls))


def in_any_form(rng, board):
    """One of the ordinary ways to write a board of two rows and two columns or more."""
    packable = all(len(cell) == 1 for cell in reference.cells_of(board))
    gap = rng.choice([" ", "  ", "\t", ",", ", ", ";", "|", " | "] + [""] * packable)
    empty = rng.choice([*".0_-*xX"] + [""] * (gap.strip(" ") in (",", ";", "\t")))
    rows = [gap.join(empty if cell == "." else cell for cell in row) for row in board]
    layout = rng.choice(["lines", "lines", "slashes", "lists", "sized", "ruled"])
    if layout == "slashes":
        rows = ["/".join(rows)]
    elif layout == "lists" and gap.strip() == ",":
        rows = ["[" + rng.choice([", ", ",\n "]).join(f"[{row}]" for row in rows) + "]"]
    elif layout == "sized" and len(board[0]) > 2:
        rows.insert(0, f"{len(board)} {len(board[0])}")
    elif layout == "ruled":
        rule = rng.choice(["=" * 9, "+--+--+", "-" * 40])
        rows = [rule, *rows, rule]
    if "\t" not in gap:
        rows = [rng.choice(["", "  "]) + row + rng.choice(["", " ", "\n"]) for row in rows]
    rows = rng.choice([rows, [rng.choice(TITLES[:3] + TITLES[4:8]), *rows], ["```", *rows, "```"]])
    text = "\n".join(rows) + rng.choice(["", "\n", "\n\n"])
    return rng.choice(["", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\r\n", "\r"]))


class FormsTest(unittest.TestCase):
    def assert_reads(self, text, board):
        puzzle = tile_game.parse(text)
        self.assertEqual((puzzle.width, puzzle.start), (len(board[0]), state_of(board)), repr(text))

    def test_print_then_parse_is_the_identity(self):
        rng = random.Random(8)
        for _ in range(1500):
            board = any_board(rng)
            text = tile_game.format_board(len(board[0]), state_of(board))
            self.assertEqual(text, reference.text_of(board))
            self.assert_reads(text, board)

    def test_any_ordinary_form_parses_to_itself(self):
        rng = random.Random(9)
        for _ in range(6000):
            board = any_board(rng)
            if len(board) > 1 and len(board[0]) > 1 and "1" in reference.cells_of(board):
                self.assert_reads(in_any_form(rng, board), board)

    def test_forms_that_could_be_mistaken(self):
        for text, meant in [
            ("# 2 1\n3 4 .", "#21/34."),
            ("###\n1.2", "###/1.2"),
            ("3 2\n1 0\n0 0\n0 0", "32/1./../.."),
            ("2 2\n1 0\n3 2", "1./32"),
            ("2\n1\n.", "2/1/."),
            ("2x3\n123\n4.5", "123/4.5"),
            ("3\n1 2 3 4 5 6 7 0 8", "123/456/7.8"),
            ("1 4\n1 2 0 3", "12.3"),
            ("[1, 2, 0, 3]", "12/.3"),
            ("[[1, 2, 0, 3]]", "12.3"),
            ("1200", "12.."),
            ("12.3", "12.3"),
            ("[[1 2]\n [0 3]]", "12/.3"),
            ('[\n [\n  "1",\n  "."\n ],\n [\n  "#",\n  "2"\n ]\n]', "1./#2"),
            ("[1, 2],\n[0, 3]", "12/.3"),
            ("123\n---", "123/..."),
            ("1-2\n---", "1.2/..."),
            ("---\n1.2\n345\n---", "1.2/345"),
            ("1 . 2\n- - -", "1.2/..."),
            ("| 1 | 2 |\n|---|---|\n| . | 3 |", "12/.3"),
            ("|1|2|\n|-|-|\n|.|3|", "12/.3"),
            ("| 1 | 2 |\n|   |   |", "12/.."),
            ("|12|\n|.3|", "12/.3"),
            ("\u250c\u2500\u252c\u2500\u2510\n\u25021\u2502 \u2502\n\u25022\u25023\u2502", "1./23"),
            ("1,2,\n0,3,\n,,\n", "12/.3"),
            ("Title,,\n,,\n,1,2\n,0,3", "12/.3"),
            ("1,2\n,\n", "12/.."),
            ("\t1\n2\t3", ".1/23"),
            ("\t1\n2\t\n\t", ".1/2./.."),
            ("\t10\n\t\n\t23", "1./23"),
            ("\t1\t2\t\n\t.\t3\t", "12/.3"),
            ("\t1 2\n\t. 3", "12/.3"),
            ("1\t\t2\n.\t3", "12/.3"),
            ('"1","2"\n"","3"', "12/.3"),
            ("1\xa02\n.\xa03\x1a", "12/.3"),
            *((f"{title}\n123\n456\n7.8\nGood luck!", "123/456/7.8") for title in TITLES),
        ]:
            self.assert_reads(text, reference.board_of(meant))

    def test_errors_name_the_line_and_the_cause(self):
        for text, line, cause in [
            ("", 1, "no board"),
            ("just words", 1, "no board"),
            ("12.\n\n3.", 3, "2 squares"),
            ("12\n.?", 2, "'?' in column 2"),
            (".o.\n12.", 1, "'o'"),
            ("..ab\n12..", 1, "'a'"),
            ("5 6 oops\n1 2 3\n4 . .", 1, "not a row"),
            ("1 2 3\n4 5 .\n. . . # the last row", 3, "not a row"),
            ("12\nand then\n3.", 2, "not a row"),
            ("12\n2.", 2, "tile 2 appears twice"),
            ("12\n4.", 2, "no tile 3"),
            ("12\n34", 1, "no empty"),
            ("1\u0662\n3.", 1, "column 2"),
            ("1 -2\n3 .", 1, "'-2'"),
            ("1234\n5678\n9101112\n131415.", 3, "space"),
            ("3 2\n1 2 3\n4 0 5", 2, "3 squares"),
            ("2 2\n1 2 3\n4 0 5", 1, "size"),
            ("[[1, 2], [0, 3]", 1, "never closed"),
            ("[1][2]\n[0][3]", 1, "brackets"),
            ("board = [[4, 5],\n[1, 2],\n[0, 3]]", 3, "']'"),
            ("1.\n\x00", 2, "binary"),
            ("1 " + "9" * 5000, 1, "not a tile"),
            ("[" * 400_000, 1, "'['"),
            ("." * 10_001, 1, "10,000"),
            ("1\n" * 500_000, 1, "limit"),
            (" " * 2**20 + "1.", 1, "1 MB"),
        ]:
            with self.subTest(text[:40]), self.assertRaises(tile_game.PuzzleError) as caught:
                tile_game.parse(text)
            self.assertRegex(str(caught.exception), rf"\Aline {line}: [ -~]{{5,110}}\Z")
            self.assertIn(cause, str(caught.exception))

    def test_rows_that_have_spaces_get_no_advice_to_add_them(self):
        with self.assertRaisesRegex(tile_game.PuzzleError, r"line 4: tile 1 appears twice\Z"):
            tile_game.parse("1 2 3\n4 . 5\n7 8 6\n" * 2)

    def test_damage_gives_a_board_or_a_puzzle_error_and_nothing_else(self):
        rng, outcomes = random.Random(10), set()
        cars = [path.read_text() for path in sorted(EXAMPLES.glob("rush*.txt"))]
        for _ in range(6000):
            text = list(rng.choice([*cars, *(in_any_form(rng, any_board(rng)) for _ in "123")]))
            for _ in range(rng.randint(1, 4)):
                at = rng.randrange(len(text) + 1)
                text[at : at + rng.randint(0, 3)] = rng.choice(
                    ["", *'019.#xhA-,;|/[]"\n\t \xb2\x1b']
                )
            try:
                board = tile_game.parse_cars("".join(text)) or tile_game.parse("".join(text))
            except tile_game.PuzzleError as fault:
                self.assertRegex(str(fault), r"\Aline \d+: .+\Z")
                board = None
            outcomes.add(type(board))
        self.assertEqual(len(outcomes), 3)


class FilesTest(FolderCase):
    def test_examples_as_editors_and_windows_save_them(self):
        for board in EXAMPLES.glob("*.txt"):
            text, expected = board.read_text(), board.with_name(board.name + "_sol").read_text()
            for saved in [
                text.rstrip().encode(),
                text.replace("\n", "\r\n").encode("utf-8-sig"),
                text.replace("\n", " \r\n").encode("utf-16"),
                ("\ufeff" + text.replace("\n", "\r")).encode("utf-16-be"),
                ("# caf\xe9 puzzle\n\n" + text).encode("cp1252"),
            ]:
                self.assertEqual(run(self.write("board", saved)), (0, expected, ""), saved)

    def test_goals_are_read_in_the_same_forms(self):
        goal = self.write("goal", "Goal:\r\n1,2,3,4\r\n,,#,".encode("utf-16"))
        self.assertEqual(run("--moves", "--goal", goal, "-", stdin=SAMPLE), (0, SAMPLE_MOVES, ""))

    def test_named_goals(self):
        for board, name, goal in [
            ("12345678./" + "#" * 9, "empty-first", ".12345678/" + "#" * 9),
            ("123/456/78.", "snail", "123/8.4/765"),
            ("12#3/4567/8...", "snail", "12#3/...4/8765"),
            ("#21/3..", "empty-first", "#../123"),
        ]:
            self.assertEqual(tile_game.parse(board, name).goal, state_of(reference.board_of(goal)))

    def test_a_goal_that_does_not_fit_says_how(self):
        for goal, cause in [
            ("12/34/../#.", "4x2"),
            ("1234/.#..", "wall at row 2, column 2"),
            ("123./..#.", "3 tiles"),
            ("1234\n.?#.", "line 2"),
        ]:
            path = self.write("goal", goal)
            self.assert_refused(run("--goal", path, "-", stdin=SAMPLE), cause, str(path))
