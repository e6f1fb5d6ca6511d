"""Reading boards in every form, and refusing the rest."""

import random
import re
import unittest

import tile_game
from tests.support import (
    EXAMPLES,
    SAMPLE,
    SAMPLE_MOVES,
    THOROUGH,
    FolderCase,
    printed,
    reference,
    run,
    state_of,
)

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
    "# 4 moves",
    "# 1. easy",
    "Puzzle # 4",
    "Puzzle #9",
    "col1,col2,col3",
    "blank = (2, 1)",
    "Here it comes...",
    "test_009",
]


JUNK = ["?", "o", "ab", "oops", "None", "+", "=", ":", "77", "-1"]

# Damage that makes a good file of another board, by the rules.
NO_DAMAGE = [
    r"#\s*(ab|oops|None)",  # A remark.
    r"[xX][a-wN]|[a-w][xX]",  # One word.
    r"(--|__|\*\*)(ab|oops|None)+\1",  # A heading.
    r"(^|[\r\n\ufeff]) *(ab|oops|None)[,; ]*([\r\n]|$)",  # A title, padded.
    r"\t\t|[\r\n/]\t|^\ufeff?\t|\t[\r\n/]|\t$",  # Uneven tabs are spacing.
]


def any_board(rng):
    height, width = rng.choice((1, 2, 3, 4, 12)), rng.choice((1, 2, 3, 4, 12))
    walls = rng.randrange(height * width // 3 + 1)
    return reference.random_board(
        rng, height, width, walls, rng.randint(1, height * width - walls)
    )


def any_grid(rng, least_width=2):
    while True:
        board = any_board(rng)
        if (
            len(board) > 1
            and len(board[0]) >= least_width
            and "1" in reference.cells_of(board)
        ):
            return board


def in_any_form(rng, board, packable=True):
    """One of the ordinary ways to write a board of two rows and two columns or more."""
    packable &= all(
        len(cell) == 1 or cell in JUNK for cell in reference.cells_of(board)
    )
    gap = rng.choice(
        [" ", "  ", "\t", ",", ", ", ";", "|", " | "] + [""] * packable
    )
    empty = rng.choice(
        [*".0_-*xX"] + [""] * (gap.strip(" ") in (",", ";", "\t"))
    )
    rows = [
        gap.join(empty if cell == "." else cell for cell in row)
        for row in board
    ]
    layout = rng.choice(
        ["lines", "lines", "slashes", "lists", "sized", "ruled"]
    )
    if layout == "slashes":
        rows = ["/".join(rows)]
    elif layout == "lists" and gap.strip() == ",":
        rows = [
            "["
            + rng.choice([", ", ",\n "]).join(f"[{row}]" for row in rows)
            + "]"
        ]
    elif layout == "sized" and len(board[0]) > 2:
        rows.insert(0, f"{len(board)} {len(board[0])}")
    elif layout == "ruled":
        rule = rng.choice(["=" * 9, "+--+--+", "-" * 40])
        rows = [rule, *rows, rule]
    if "\t" not in gap:
        rows = [
            rng.choice(["", "  "]) + row + rng.choice(["", " ", "\n"])
            for row in rows
        ]
    rows = rng.choice(
        [
            rows,
            [rng.choice(TITLES[:3] + TITLES[4:8]), *rows],
            ["```", *rows, "```"],
        ]
    )
    text = "\n".join(rows) + rng.choice(["", "\n", "\n\n"])
    return rng.choice(["", "\ufeff"]) + text.replace(
        "\n", rng.choice(["\n", "\r\n", "\r"])
    )


class FormsTest(unittest.TestCase):
    def assert_reads(self, text, board):
        puzzle = tile_game.parse(text)
        self.assertEqual(
            (puzzle.width, puzzle.start),
            (len(board[0]), state_of(board)),
            repr(text),
        )

    def test_print_then_parse_is_the_identity(self):
        rng = random.Random(8)
        for _ in range(200 * THOROUGH):
            board = any_board(rng)
            text = printed(len(board[0]), state_of(board))
            self.assertEqual(text, reference.text_of(board))
            self.assert_reads(text, board)

    def test_any_ordinary_form_parses_to_itself(self):
        rng = random.Random(9)
        for _ in range(500 * THOROUGH):
            board = any_grid(rng)
            text = in_any_form(rng, board)
            try:
                self.assert_reads(text, board)
            except tile_game.PuzzleError as fault:
                if "a row with words" in str(fault):  # As `Level 3` may be.
                    self.assertEqual(len(board[0]), 2, repr(text))
                    continue
                # Blank margins are refused, and so may a row of dashes be.
                edges = *board, *list(zip(*board))[:: len(board[0]) - 1]
                self.assertIn({"."}, map(set, edges), repr(text))

    def test_damage_never_gives_a_smaller_board(self):
        rng, outcomes = random.Random(16), set()
        for _ in range(750 * THOROUGH):
            board = any_grid(rng, least_width=3)
            rows = [list(row) for row in board]
            row = rng.choice([rows[0], rows[-1], rng.choice(rows)])
            at, junk = rng.randrange(len(row)), rng.choice(JUNK)
            damage = rng.choice(["cell", "cell", "drop", "add", "words"])
            if damage == "cell":
                row[at] = junk
            elif damage == "drop":
                del row[at]
            elif damage == "add":
                row.insert(at, junk)
            else:
                row[1:] = ["None"] * (len(row) - 1)
            text = in_any_form(rng, rows, packable=damage != "words")
            if any(re.search(it, text) for it in NO_DAMAGE):
                continue
            try:
                puzzle = tile_game.parse(text)
            except tile_game.PuzzleError:
                outcomes.add("error")
                continue
            outcomes.add("board")
            self.assertGreaterEqual(
                len(puzzle.start), len(board) * len(board[0]), repr(text)
            )
        self.assertEqual(outcomes, {"error", "board"})

    def test_forms_of_course_files(self):
        meant = reference.board_of("123/4.6/758")
        for text in [
            "1 2 3 # top\n4 0 6 #middle\n7 5 8  # a last row",
            "123\n# between the rows\n4.6\n## More\n758",
            "# by a script\n#\n# depth 2\n#\n3 # the size\n1 2 3\n4 0 6\n7 5 8",
            "1 2 3\n4 9 6\n7 5 8",
            "The 8 puzzle\n---\n1 2 3\n4 9 6\n7 5 8",
            "1,2,3\n4,-1,6\n7,5,8",
            "123\n4B6\n758",
            "1 2 3\n4 None 6\n7 5 8",
            "1 2 3 4 blank 6 7 5 8",
            "1 2 3 4 . 6 7 5 8",
            "3\n1234.6758",
            "1-2-3\n4-0-6\n7-5-8",
            "3\n1 * 2 * 3\n4 * . * 6\n7 * 5 * 8",
            "1.2.3/4._.6/7.5.8",
            "-1-2-3-\n-4-_-6-\n-7-5-8-",
            "*********\n* 1 2 3 *\n* 4 . 6 *\n* 7 5 8 *\n*********",
            "x x x x x\nx 1 2 3 x\nx 4 0 6 x\nx 7 5 8 x\nx x x x x",
            "start = [  # easy\n  [1, 2, 3],\n  # hole\n  [4, None, 6],\n  [7, 5, 8],\n]",
            "b = np.array([[1, 2, 3], [4, 0, 6], [7, 5, 8]])",
            "int b[3][3] = {{1,2,3},{4,0,6},{7,5,8}};",
            "s = (1, 2, 3,\n 4, 0, 6,\n 7, 5, 8)",
            "[1][2][3]\n[4][ ][6]\n[7][5][8]",
            "0 = empty\n1 2 3\n4 0 6\n7 5 8",
            "'''\n123\n4.6\n758\n'''",
            "1 2 3\n4   6\n7 5 8",
            "123\n4 6\n758",
            "3\n| 1 2 3 |\n| 4   6 |\n| 7 5 8 |",
            "1\t2 3\n4 0\t6\n7\t5 8",
            "(easy)\nWeek 1/12 (3x3)\n123\n4.6\n758",
            "# goal: the usual\n123\n# goal is near\n4.6\n758\nReach the goal!",
        ]:
            with self.subTest(text):
                self.assert_reads(text, meant)
        self.assert_reads(
            "1-2-3-4/5-6-7-8/9-10-11-_/13-14-15-12",
            reference.board_of("1 2 3 4/5 6 7 8/9 10 11 ./13 14 15 12"),
        )
        self.assert_reads("2 3\n1 2 3 4 0 5", reference.board_of("123/4.5"))

    def test_a_second_board_under_the_word_goal_is_the_goal(self):
        for text in [
            "Start:\n1 2\n0 3\n\nGoal:\n0 2\n1 3",
            "2\n12\n.3\n# Goal:\n2\n.2\n13",
            "start = [[1, 2], [0, 3]]\ngoal = [[0, 2], [1, 3]]",
            "1 2 0 3\nGOAL\n0 2 1 3",
        ]:
            self.assertEqual(
                tile_game.parse(text), (2, (1, 2, 0, 3), (0, 2, 1, 3))
            )
            for goal in ("snail", "12/3."):
                status, _, err = run("--goal", goal, "-", stdin=text)
                self.assertEqual(status, 2)
                self.assertIn("a goal of its own", err)

    def test_forms_that_could_be_mistaken(self):
        for text, meant in [
            ("# 2 1\n3 4 .", "#21/34."),
            ("-- Easy --\n1-2\n3-4", "1.2/3.4"),
            ("Level 7 of 8\n1 2 . . .\n3 4 5 . .", "12.../345.."),
            ("###\n1.2", "###/1.2"),
            ("3 2\n1 0\n0 0\n0 0", "32/1./../.."),
            ("2 2\n1 0\n3 2", "1./32"),
            ("2\n1\n.", "2/1/."),
            ("2x3\n123\n4.5", "123/4.5"),
            ("3\n1 2 3 4 5 6 7 0 8", "123/456/7.8"),
            ("1 4\n1 2 0 3", "12.3"),
            ("[1, 2, 0, 3]", "12/.3"),
            ("[[1, 2, 0, 3]]", "12.3"),
            ("1200", "12/.."),
            ("12.3", "12.3"),
            ("[[1 2]\n [0 3]]", "12/.3"),
            ('[\n [\n  "1",\n  "."\n ],\n [\n  "#",\n  "2"\n ]\n]', "1./#2"),
            ("[1, 2],\n[0, 3]", "12/.3"),
            ("123\n---", "123/..."),
            ("1.\n32\n--", "1./32"),
            ("| 1 | 2 |\n|   | 3 |\n\t", "12/.3"),
            ("1-2\n---", "1.2/..."),
            ("---\n1.2\n345\n---", "1.2/345"),
            ("| 1 | 2 |\n|---|---|\n| . | 3 |", "12/.3"),
            ("|1|2|\n|-|-|\n|.|3|", "12/.3"),
            ("|12|\n|.3|", "12/.3"),
            (
                "\u250c\u2500\u252c\u2500\u2510\n\u25021\u2502 \u2502\n\u25022\u25023\u2502",
                "1./23",
            ),
            ("1,2,\n0,3,\n,,\n", "12/.3"),
            ("Title,,\n,,\n,1,2\n,0,3", "12/.3"),
            ("\t1\n2\t3", ".1/23"),
            ("\t10\n\t\n\t23", "1./23"),
            ("\t1\t2\t\n\t.\t3\t", "12/.3"),
            ("\t1 2\n\t. 3", "12/.3"),
            ("1\t\t2\n.\t3", "12/.3"),
            ("- -\n2 1\n- #", "../21/.#"),
            ("# a note\n1\t2\n\t#\n#\t\n3\t", "12/.#/#./3."),
            ('"1","2"\n"","3"', "12/.3"),
            ("1\xa02\n.\xa03\x1a", "12/.3"),
            *(
                (f"{title}\n123\n456\n7.8\nGood luck!", "123/456/7.8")
                for title in TITLES
            ),
        ]:
            with self.subTest(text):
                self.assert_reads(text, reference.board_of(meant))

    def test_errors_name_the_line_and_the_cause(self):
        for text, line, cause in [
            ("", 1, "no board"),
            ("?", 1, "or an unused tile"),
            ("0_|", 1, "no board"),
            ("[\n|]", 1, "no board"),
            ("2 2\n[\n]", 1, "appears twice"),
            ("just words", 1, "no board"),
            ("12.\n\n3.", 3, "2 squares, not 3"),
            ("12\n.?", 2, "'?' is not"),
            (".o.\n12.", 1, "'o'"),
            ("..ab\n12..", 1, "words"),
            ("5 6 oops\n1 2 3\n4 . .", 1, "words"),
            ("1 2 3\n4 . 5\n6 no idea", 3, "words"),
            ("1 2 3\n4 . 5\n. no idea", 3, "words"),
            ("1 2 3\n4 . 5\nNone None 6", 3, "'None'"),
            ("1 2\n3 .\noops .", 3, "words"),
            ("123\n4.5\nrow678", 3, "words"),
            ("12.\nrow.34", 2, "words"),
            ("x#1\noops#2x", 2, "words"),
            ("1 .\n3 2\nPuzzle 4", 3, "could be a row"),
            ("1 2 3\n4 . 5\n7 8 6 (easy, 2 moves)", 3, "words"),
            ("A: 2 . 6\n1 7 3\n8 4 5", 1, "words"),
            ("12.\n3ab", 2, "words"),
            ("1 2 3\n4 5 6\n7 8 8", 3, "'8' appears twice"),
            ("1 2 3\n4 # 6\n7 5 8", 1, "no empty"),
            ("2..1\n3.X4", 2, "'X' is not"),
            *(
                ("1 . 2\n- - -".replace(" ", gap), 2, "'-' is not '.'")
                for gap in (" ", "  ", "\t", ",", ";")
            ),
            ("2 1 3 4 5 .", 1, "size"),
            ("1,2,\n,3,", 1, "separator"),
            (",1,2\n,,3", 1, "blank outer"),
            ("1,2\n,\n", 2, "blank outer"),
            ("|2|1|\n|-|-|\n|3|-|", 2, "rule"),
            ("1 2 3\n4 5 .\n. . . the last row", 3, "words"),
            ("Puzzle: 876\n1.2\n345", 1, "words"),
            ("201\n304\nOO5", 3, "'O'"),
            ("201\n304\nOOO", 3, "'O'"),
            ("201\n304\nab5", 3, "words"),
            ("1 2 3\n4 blank 5\nblank blank blank", 3, "words"),
            ("| | |\n|---|---|\n| 1 | 2 |\n| | 3 |", 1, "blank outer"),
            ("2024-03-01\n1 2 3\n4 0 5", 1, "1 square, not 3"),
            ("1,2,3\n1,2,3\n4,0,5", 2, "'1' is not"),
            ("1 2 3\n4 6\n7 5 8", 2, "2 squares, not 3"),
            ("1   2   3\n  4   6  \n7   5   8", 2, "2 squares, not 3"),
            ("123/456/78", 1, "2 squares, not 3"),
            ("12\n3.\nGoal: snail\nGoal: 21/.3", 4, "a second goal"),
            ("123\n4.5\nGoal: 12/3.", 3, "the goal is 2x2"),
            ("123\n4.5\nGoal: tiles 1-5 in order", 3, "a goal is a board"),
            ("123\n4.5\nFinal: 0 1 2 3 4 5", 3, "follows `Goal:`"),
            ("12\nand then\n3.", 2, "words"),
            ("12\n2.", 2, "'2' is not '.', '#' or an unused tile"),
            ("12\n4.", 2, "write tile 3"),
            ("12\n34", 1, "no empty"),
            ("1\u0662\n3.", 1, "write tile 2"),
            ("1 -2\n3 .", 1, "'-2'"),
            ("1234\n5678\n9101112\n131415.", 3, "space"),
            ("3 2\n1 2 3\n4 0 5", 1, "does not fit the 2x3"),
            ("[[1, 2], [0, 3]", 1, "close the bracket"),
            ("[[1, 2] 4 [0, 3]]", 1, "1 square, not 2"),
            ("1.\n\x00", 1, "binary"),
            ("1 . " + "9" * 5000, 1, "or an unused tile"),
            ("[" * 400_000, 1, "close the bracket"),
            ("." * 10_001, 1, "10,000"),
            ("1\n" * 500_000, 1, "limit"),
            (" " * 2**20 + "1.", 1, "1 MB"),
        ]:
            with (
                self.subTest(text[:40]),
                self.assertRaises(tile_game.PuzzleError) as caught,
            ):
                tile_game.parse(text)
            self.assertRegex(
                str(caught.exception), rf"\Aline {line}: [ -~]{{5,160}}\Z"
            )
            self.assertIn(cause, str(caught.exception))

    def test_several_boards_are_refused_as_such(self):
        for board in (
            "1 2 3\n4 . 5\n7 8 6\n",
            "123\n4.5\n786\n",
            "3\n123\n405\n786\n",
            "120345678\n",
        ):
            with self.assertRaisesRegex(tile_game.PuzzleError, "several.*Goal"):
                tile_game.parse(board * 2)

    def test_any_damage_gives_a_board_or_one_line_of_error(self):
        rng, outcomes = random.Random(10), set()
        cars = [path.read_text() for path in sorted(EXAMPLES.glob("rush*.txt"))]
        for _ in range(300 * THOROUGH):
            text = list(
                rng.choice([in_any_form(rng, any_board(rng))] * 30 + cars)
            )
            for _ in range(rng.randint(1, 4)):
                at = rng.randrange(len(text) + 1)
                text[at : at + rng.randint(0, 3)] = rng.choice(
                    ["", *'019.#xhA-,;|/[]"\n\t \xb2\x1b']
                )
            status, _, err = run("--solvable", "-", stdin="".join(text))
            self.assertRegex(
                err, r"\A-: line \d+: .+\n\Z" if status else r"\A\Z"
            )
            outcomes.add(status)
        self.assertEqual(outcomes, {0, 2})


class FilesTest(FolderCase):
    def test_examples_as_editors_and_windows_save_them(self):
        for board in EXAMPLES.glob("*.txt"):
            text = board.read_text()
            meant = tile_game.read_game(text)
            for saved in [
                text.rstrip().encode(),
                text.replace("\n", "\r\n").encode("utf-8-sig"),
                text.replace("\n", " \r\n").encode("utf-16"),
                ("\ufeff" + text.replace("\n", "\r")).encode("utf-16-be"),
                ("# caf\xe9 puzzle\n\n" + text).encode("cp1252"),
            ]:
                game = tile_game.read_game(saved)
                self.assertEqual(
                    game.picture(game.start), meant.picture(meant.start), saved
                )
                if board.name == "sample.txt":
                    self.assertEqual(
                        run(self.write("board", saved)), run(board)
                    )

    def test_goals_are_read_in_the_same_forms(self):
        goal = self.write("goal", "Goal:\r\n1,2,3,4\r\n,,#,".encode("utf-16"))
        self.assertEqual(
            run("--moves", "--goal", goal, "-", stdin=SAMPLE),
            (0, SAMPLE_MOVES, ""),
        )

    def test_named_goals(self):
        for board, name, goal in [
            ("12345678./" + "#" * 9, "empty-first", ".12345678/" + "#" * 9),
            ("123/456/78.", "snail", "123/8.4/765"),
            ("12#3/4567/8...", "snail", "12#3/...4/8765"),
            ("#21/3..", "empty-first", "#../123"),
        ]:
            self.assertEqual(
                tile_game.parse(board, name).goal,
                state_of(reference.board_of(goal)),
            )

    def test_a_goal_that_does_not_fit_says_how(self):
        for goal, cause in [
            ("12/34/../#.", "4x2"),
            ("1234/.#..", "walls where"),
            ("123./..#.", "3 tiles"),
            ("1234\n.?#.", "line 2"),
        ]:
            path = self.write("goal", goal)
            self.assert_refused(
                run("--goal", path, "-", stdin=SAMPLE), cause, str(path)
            )

    def test_a_board_and_a_goal_can_be_typed(self):
        self.assertEqual(
            run("--moves", "--board", "2..1/3.#4"), (0, SAMPLE_MOVES, "")
        )
        self.assertEqual(run("--board", "2x3"), (0, "123\n45.\n", ""))
        self.assertEqual(
            run("--moves", "--board", "--1", "--goal", ".1."), (0, "1 L\n", "")
        )
        self.assertEqual(
            run("--moves", "--board", "2x2", "--goal", "12/.3")[1], "3 R\n"
        )
        self.assert_refused(run("123/4.5"), "use --board")
        self.assert_refused(run("--board", "12/3"), "--board: line 1")
        self.assert_refused(run("--board", "101x100"), "10,000")
        self.assert_refused(
            run("--board", "2x2", "--goal", "goals/none.txt"), "cannot read"
        )

    def test_the_reason_says_how_the_board_was_read(self):
        for board, words in [
            (
                "134/8.2/765",
                "read as 3x3 with 8 tiles and 1 empty square; it can reach --goal snail",
            ),
            (
                ". 1 2 3/4 5 6 7/8 9 10 11/12 13 14 15",
                "; it can reach --goal empty-first",
            ),
        ]:
            self.assertIn(words, run("--solvable", "--board", board)[1])
        self.assertNotIn("--goal", run("--solvable", "--board", "21..")[1])
