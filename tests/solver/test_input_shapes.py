"""A file keeps its shape: own form, flat lists, sizes, titles and lost rows."""

import random
import unittest
from itertools import permutations

import tile_game
from tests.support import THOROUGH, reference, run, state_of

TITLES = [
    "Example 1 (easy)",
    "Exercise 2b",
    "Next: a mixed box",
    "CS 188 Fall 2023",
    "MATH 1342, section 3",
    "Homework 1, problem 2",
    "Due 2024-03-12",
    "Level 12 (3x3)",
    "Moves: 10",
    "Version: 1.2",
    "blank = (1, 0)",
    "Author: J. Smith",
    "by Dr. J.R.R. Li",
    "X. Wang",
    "Smith, J.",
    "Good luck.",
    "Use 0 for the blank",
    "with '.' as the gap",
    "Blank is 0",
    "8-puzzle #2",
]


def board_with_tiles(rng, height, width, walls=0):
    """Any number of empty squares, and at least one tile."""
    empties = rng.randint(1, height * width - walls - 1)
    return reference.random_board(rng, height, width, walls, empties)


def spaced(board):
    rows = (" ".join(cell.rjust(2) for cell in row) for row in board)
    return [row.replace(".", "0") for row in rows]


class ShapesTest(unittest.TestCase):
    def assert_reads(self, text, board):
        puzzle = tile_game.parse(text)
        meant = len(board[0]), state_of(board)
        self.assertEqual((puzzle.width, puzzle.start), meant, text)

    def assert_error(self, text, line, cause):
        with self.assertRaises(tile_game.PuzzleError, msg=text) as caught:
            tile_game.read_game(text)
        self.assertRegex(
            str(caught.exception), f"^line {line}: .*{cause}", text
        )

    def test_the_assignments_own_form_is_read_as_the_first_page_reads_it(self):
        rng, seen = random.Random(40), []
        first_page = {}
        with open(tile_game.__file__) as source:
            exec(source.read().split("# ==== 6.")[0], first_page)

        def stop_at_the_search(puzzle, estimate):
            seen.append(puzzle)

        first_page.update(astar=stop_at_the_search, parity_allows=bool)
        for _ in range(400 * THOROUGH):
            height, width = rng.choices((1, 1, 1, 2, 3, 4, 6, 9, 16), k=2)
            squares = height * width
            most = min(9, squares - 1)
            tiles = rng.choice([most, rng.randint(0, most)])
            empties = rng.randint(1, squares - tiles)
            board = reference.random_board(
                rng, height, width, squares - tiles - empties, empties
            )
            text = "\n".join(map("".join, board))
            first_page["assignment"](text)
            self.assertEqual(tile_game.parse(text), seen.pop(), text)

    def test_a_list_of_squares_is_a_square_board_or_needs_a_size(self):
        rng = random.Random(41)
        for _ in range(100 * THOROUGH):
            height, width = rng.randint(2, 4), rng.randint(3, 4)
            board = board_with_tiles(rng, height, width, rng.randrange(2))
            board = rng.choice([board, reference.default_goal(board)])
            form, gap = rng.choice([("[{}]", ", "), ("{}", " "), ("{}", "\n")])
            squares = gap.join(reference.cells_of(board)).replace(".", "0")
            text = form.format(squares)
            if height == width:
                self.assert_reads(text, board)
            else:
                self.assert_error(text, 1, "size")
            for size in (
                "{} {}",
                "Size: {}x{}",
                "A {} by {} puzzle",
                "rows = {}\ncolumns = {}",
            ):
                sized = f"{size.format(height, width)}\n{text}"
                # Above a column, `columns = 4` could be a row with a label.
                if gap != "\n" or size == "{} {}":
                    self.assert_reads(sized, board)

    def test_a_size_in_a_title_beats_the_square_shape(self):
        board = reference.random_board(random.Random(42), 2, 8, 0, 1)
        self.assert_reads("Size: 2x8\n" + " ".join(spaced(board)), board)

    def test_a_title_gives_a_size_only_with_an_x_or_with_words(self):
        wide = reference.random_board(random.Random(46), 2, 8, 0, 1)
        cells = reference.cells_of(wide)
        square = [cells[at : at + 4] for at in range(0, 16, 4)]
        line = " ".join(spaced(wide))
        for title in "Puzzle 2, 8 moves", "Week 2 8 points", "Test 8, 2 hints":
            self.assert_reads(f"{title}\n{line}", square)
        for title in [
            "Puzzle 8: 2 rows, 8 columns",
            "8 columns, 2 rows",
            "2 rows of 8",
            "8 columns x 2 rows",
            "width, height = 8, 2",
            "n_cols = 8\nn_rows = 2",
            "8 wide and 2 high",
            "8x2 (width x height)",
            "Board 2\N{MULTIPLICATION SIGN}8",
            "shape = (2, 8)",
        ]:
            self.assert_reads(f"{title}\n{line}", wide)

    def test_nine_squares_are_one_line_only_as_printed_or_with_a_size(self):
        rng = random.Random(47)
        for _ in range(50 * THOROUGH):
            side = rng.randint(3, 4)
            square = board_with_tiles(rng, side, side)
            square = rng.choice([square, reference.default_goal(square)])
            cells = reference.cells_of(square)
            self.assert_reads(", ".join(cells), square)
            for board in [cells], [[cell] for cell in cells]:
                size = f"{len(board)}x{len(board[0])}"
                text = tile_game.format_board(len(board[0]), state_of(board))
                saved = f"\ufeff\n{text}\n".replace("\n", " \r\n  ")
                for literal in text, text.strip(), saved, f"{size}\n{text}":
                    self.assert_reads(literal, board)
                for note in "My favourite", "# a note", "Goal: snail":
                    self.assert_reads(f"{text}{note}", square)

    def test_a_column_of_sixteen_that_is_not_aligned_is_a_square(self):
        square = reference.random_board(random.Random(49), 4, 4, 0, 1)
        self.assert_reads("\n".join(reference.cells_of(square)), square)

    def test_the_reason_says_how_to_write_one_line_as_a_square(self):
        def reason(board):
            return run("--solvable", "--board", board)[1]

        self.assertRegex(reason("1234.6758"), "meant a 3x3, put `/`")
        self.assertNotIn("meant", reason("213/456/78.") + reason("21.345"))

    def test_two_labelled_boards_are_an_error(self):
        rng = random.Random(43)
        for _ in range(100 * THOROUGH):
            first, second = (
                "/".join(spaced(board_with_tiles(rng, *shape)))
                for shape in rng.choices([(2, 2), (2, 3), (3, 3), (4, 4)], k=2)
            )
            for label in "Hint: ", "":
                text = f"Start: {first}\n{label}{second}"
                self.assert_error(text, "[12]", "(several boards|be a row)")

    def test_an_outer_row_is_never_dropped(self):
        for text, line in [
            ("# a note\n#    \n2 1 3\n4   5", 2),
            ("# a note\n1   3\n2 4 5\n#", 4),
            ("# a note\n#\n2 1 3\n4 6 5", 2),
            ("1 2 3 4\n- - - None", 2),
            ("- - blank\n1 2 3", 1),
            ("1 2 None\n# None None", 1),
            (", , ab\n1, , 3\n2, , #", 1),
        ]:
            self.assert_error(text, line, "")

    def test_an_ordinary_title_is_dropped(self):
        rng = random.Random(44)
        for _ in range(30 * THOROUGH):
            height, width = rng.choice([(2, 3), (2, 4), (3, 3), (4, 4)])
            empties = rng.randint(1, height * width - 4)
            board = reference.random_board(rng, height, width, 0, empties)
            for title in TITLES:
                self.assert_reads(f"{title}\n{reference.text_of(board)}", board)

    def test_sizes_and_semicolons_as_people_type_them(self):
        rng = random.Random(48)
        for _ in range(50 * THOROUGH):
            height, width = rng.randint(2, 4), rng.randint(2, 4)
            board = board_with_tiles(rng, height, width)
            rows = spaced(board)
            for form in "# {}x{}", "{}\xd7{}", "# {} \xd7 {}":
                for gap in "\n ":
                    size = form.format(height, width)
                    self.assert_reads(f"{size}\n{gap.join(rows)}", board)
            commas = ";".join(",".join(row) for row in board)
            for text in "; ".join(rows), f"A = [{'; '.join(rows)}]", commas:
                self.assert_reads(text, board)

    def test_every_2x2_with_a_gap(self):
        for cells in permutations("123."):
            text = "{} {}\n{} {}".format(*cells).replace(".", " ")
            self.assert_reads(text, [cells[:2], cells[2:]])

    def test_messages_name_the_cause(self):
        self.assert_error("123/456/788", 1, "'8' appears twice.*no empty")
        self.assert_error("1 2 3\n4 4 4", 2, "'4' appears 3 times.*no empty")
        for text in "123 406 758", "413 725 086", "12.,345", "[123, 450]":
            self.assert_error(text, 1, "put '/'")

    def test_a_fault_under_a_size_line_is_blamed_on_its_own_line(self):
        rng = random.Random(45)
        for _ in range(50 * THOROUGH):
            height, width = rng.randint(2, 4), rng.randint(3, 4)
            rows = spaced(reference.random_board(rng, height, width, 0, 1))
            size = rng.choice([f"{height} {width}", f"{height}x{width}"])
            at = rng.randrange(height)
            for row, cause in [
                (rows[at][:-3], f"squares, not {width}"),
                (rows[at] + " #", f"squares, not {width}"),
                (rows[at] + " easy", "words"),
            ]:
                # A row with words is set aside as a title. If it has the 0 or
                # the 1, the rest may be misread, and another line be blamed.
                if cause == "words" and {"0", "1"} & {*row.split()}:
                    continue
                lines = size, *rows[:at], row, *rows[at + 1 :]
                self.assert_error("\n".join(lines), at + 2, cause)
            self.assert_error("\n".join([size, *rows] * 2), r"\d+", "several")
            wrong_size = f"{height + 1}x{width}"
            self.assert_error("\n".join([wrong_size, *rows]), 1, "size")

    def test_a_list_of_where_each_tile_is_is_refused(self):
        for gap in " \n":
            text = f"2 2\nstarting positions for each tile:\n{gap.join('1203')}"
            self.assert_error(text, 2, "position of each tile")
        self.assert_reads("Starting positions:\n12\n.3", ["12", ".3"])

    def test_xx_in_the_row_of_the_exit_could_be_the_red_car(self):
        grid = "{}....\n...B..\n{}.B..\n......\n......\n......".format
        for name in "AA", "rr":
            self.assert_error(grid(name, "xx"), 3, "red car")
        for top, third in ("xx", "AA"), ("XX", "xx"), ("AA", "##"):
            self.assertEqual(tile_game.read_game(grid(top, third)).width, 6)

    def test_vehicles_in_another_form_get_an_error_about_rush_hour(self):
        for text in [
            "Lot\n6\n1 2 h 2\n4 0 v 3\n.",
            "name,axis,x,y,length\nX,H,1,2,2\nB,V,4,0,3",
            "red 1 2 horizontal\nblue 4 0 vertical",
            "X12H2\nB40V3",
        ]:
            self.assert_error(text, r"\d", "Rush Hour")
        self.assert_error("g = 7, h = 9\n1.\n3?", 3, "'[?]'")
