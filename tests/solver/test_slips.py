"""Each slip at the command line is refused with advice for that slip."""

import os
import shlex
import shutil

import tile_game
from tests.support import EXAMPLES, SAMPLE, SAMPLE_MOVES, FolderCase, run

BOARD_IN_QUOTES = 'in quotes, as in --board "'
GOAL_IN_QUOTES = 'in quotes, as in --goal "'
TOGETHER = "cannot be used together"

# What was typed, and words that the message must have. The file `a` is a board.
SLIPS = {
    "": "tile_game.py input.txt` to solve the board in that file, or see --help",
    "--check a": "with both files",
    "--play": "--board 3x3 --shuffle 7 --play",
    "--shuffle 3": "--board 3x3 --shuffle 7`",
    "--heuristic euclidean a": "'euclidean': give manhattan, misplaced or none",
    "--limit 1e6 a": "cannot be '1e6': give a whole number from 1 up",
    "--limit 0 a": "cannot be '0'",
    "--limit 1 --limit 2 a": "--limit is given twice",
    "a --limit": "--limit needs a value",
    "--goal --moves a": "--goal needs a value",
    "--board --moves": "--board needs a value",
    "--shuffle 4x4": "cannot be '4x4': give a whole number as a seed",
    "--moves=1 a": "--moves takes no value",
    "--board 1 2 3 4 0 6 7 5 8": BOARD_IN_QUOTES,
    "--board 1 2 3 4 -1 6 7 5 8": BOARD_IN_QUOTES,
    "--board [1, 2, 3, None]": BOARD_IN_QUOTES,
    "--board 12 3.": BOARD_IN_QUOTES,
    "--board AA...O P..Q.O PXXQ.O P..Q.. B...CC B.RRR.": BOARD_IN_QUOTES,
    "1 2 3 4 . 6 7 5 8": BOARD_IN_QUOTES,
    "--goal 12/3. --board 1 2 . 3": BOARD_IN_QUOTES,
    "--goal 0 1 2 3 a": GOAL_IN_QUOTES,
    "--board 12/.3 --goal . 1 2 3": GOAL_IN_QUOTES,
    "--board a.txt": "a.txt is a file: give it without --board",
    "--board 4": "write 4x4",
    "--board 2x2 a": "there are two boards",
    "123/4.6/758": "use --board",
    "....../..B.../XXB.../....../....../......": "use --board",
    "input.txt": "check its name",
    "--goal spiral a": "no such goal or file: give a board file, rows",
    "--explian a": "did you mean --explain?",
    "--move a": "did you mean --moves?",
    "-Moves a": "did you mean --moves?",
    "--sh a": "did you mean --shuffle or --shortest?",
    "--verbose a": "see --help",
    "help": "did you mean --help?",
    "\N{EN DASH}version": "did you mean --version?",
    "--check a b c": "--check takes one board",
    "--play a a": "--play takes one board",
    "--play -": "--play reads your moves",
    "--save -": "use `> answer.txt` instead",
    "--board 2x2 --save": "use `> answer.txt` instead",
    "a --save out.txt": "--save takes no name",
    r"--board '123\456\7.8'": "put '/' between the rows",
    r"--board '1 2 3\4 5 6\7 . 8'": "put '/' between the rows",
    "--board '123|456|7.8'": "put '/' between the rows",
    "--board 123/456/789": "write '.' as one of the squares",
    "--board 123/456/789.": "row 3 has 4 squares, not 3",
    "--board AA...O/P..Q.O/PXXQ.O/P..Q./B...CC/B.RRR.": "'P..Q.' does not fit",
    "- -": "standard input is named twice",
    "--check - -": "standard input is named twice",
    "--fast --shortest a": TOGETHER,
    "--heuristic none --fast a": TOGETHER,
    "--solvable --moves a": TOGETHER,
    "--save --shuffle 1 a": TOGETHER,
    "--animate --play a": TOGETHER,
    "--explain --moves a": TOGETHER,
    "--shuffle 1 --fast a": TOGETHER,
}


class SlipsTest(FolderCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.write("a", SAMPLE)
        self.write("a.txt", SAMPLE)

    def test_each_slip_has_its_own_advice(self):
        for typed, advice in SLIPS.items():
            with self.subTest(typed):
                result = run(*shlex.split(typed), stdin=SAMPLE)
                self.assert_refused(result, advice)

    def test_two_swapped_letters_in_any_option_are_understood(self):
        for name in tile_game.OPTIONS:
            for at in range(len(name) - 1):
                typo = name[:at] + name[at + 1] + name[at] + name[at + 2 :]
                if typo != name:
                    result = run(f"--{typo}", "a")
                    self.assert_refused(result, f"did you mean --{name}?")

    def test_the_files_of_check_may_be_swapped(self):
        for name in "sample", "rush-hour", "unsolvable-parity":
            board = EXAMPLES / f"{name}.txt"
            result = run("--check", board, f"{board}_sol")
            self.assert_refused(result, "may be swapped")
        self.assert_refused(
            run("--check", "a", "-", stdin=SAMPLE_MOVES), "may be swapped"
        )

    def test_a_bad_board_is_blamed_if_the_answer_is_no_board_either(self):
        self.write("answer", SAMPLE_MOVES)
        self.write("bad", "1.\n2?")
        self.assert_refused(run("--check", "answer", "bad"), "bad: line 2: ")

    def test_files_may_have_the_names_of_squares_goals_and_options(self):
        for name in "1", "2", "help":
            shutil.copy("a", name)
        self.write("spiral", "1234/..#.")
        status, out, err = run("--goal", "spiral", "1", "2", "3", "4", "help")
        self.assertEqual((status, out.count("==>")), (2, 3))
        self.assertEqual([it[0] for it in err.splitlines()], ["3", "4"])
        self.assertIn(SAMPLE_MOVES, run("--moves", "3", "4", "a")[1])
