"""--play and --animate, on a pipe and on a real pseudo-terminal."""

import io
import os
import re
import select
import signal
import struct
import subprocess
import time
import unittest
from unittest import mock

from tests.support import (
    COMMAND,
    EXAMPLES,
    SAMPLE_MOVES,
    SOLVER_ENVIRONMENT,
    FolderCase,
    reference,
    run,
    tuning,
)

if os.name == "posix":
    import fcntl
    import termios

SAMPLE = EXAMPLES / "sample.txt"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1bOD"


class Terminal(io.StringIO):
    def fileno(self):
        return 1


class PipeTest(FolderCase):
    def test_the_board_is_printed_after_each_command(self):
        out = run(
            "--play", self.write("board", "1./32"), stdin="right\nundo\n\nUP\n"
        )[1]
        boards = "1.\n32\n\n.1\n32\n\n1.\n32\n\n12\n3.\n"
        self.assertEqual(out, boards + "Solved in 1 move; the shortest is 1.\n")

    def test_a_solved_board_points_to_shuffle(self):
        self.assertIn("--shuffle", run("--play", "--board", "3x3")[1])

    def test_what_the_player_is_told(self):
        for commands, told in [
            ("right", "Choose one: 2 R, 3 R"),
            ("down", "Nothing can slide down"),
            ("undo", "nothing to undo"),
            ("3 R\nhint", "Hint: 2 D (9 to go)"),
            ("4 L", "wall"),
            ("dance", "Type left"),
            ("left\nquit\nleft", "Stopped after 1 move."),
            (SAMPLE_MOVES, "Solved in 10 moves; the shortest is 10."),
            (
                "2 R\nsolve",
                "The solver finished it in 12 moves; the shortest is 10.",
            ),
        ]:
            status, out, err = run("--play", SAMPLE, stdin=commands)
            self.assertEqual((status, err), (0, ""))
            self.assertIn(told, out)

    def test_an_unsolvable_board_says_so_at_the_start(self):
        out = run("--play", self.write("board", "21."), stdin="hint")[1]
        self.assertTrue(out.startswith("21.\nNo solution: tiles 1 and 2"), out)
        self.assertIn("no solution from here", out)

    def test_a_terminal_without_single_keys_clears_the_typed_lines_too(self):
        # Windows Terminal can redraw a board, but the player types lines.
        with (
            mock.patch("tile_game.is_terminal", return_value=True),
            mock.patch("os.get_terminal_size", return_value=(80, 24)),
            mock.patch("os.isatty", return_value=False),
            mock.patch.dict(os.environ, TERM="xterm", WT_SESSION="1"),
            mock.patch("io.StringIO", Terminal),
        ):
            out = run("--play", "--board", ".1", stdin="\nleft\n")[1]
        first_frame, lines_up = re.match(
            r"(?s)(.*?)\r\x1b\[(\d+)A", out
        ).groups()
        self.assertEqual(int(lines_up), first_frame.count("\n") + 2)

    def test_animation_is_plain_output_off_a_terminal(self):
        self.assertEqual(run("--animate", SAMPLE), run(SAMPLE))


class ExplainTest(unittest.TestCase):
    def test_tiles_that_slide_together_are_one_step(self):
        self.assertEqual(
            run("--explain", "--board", ".12/453/786")[1],
            "Start:\n.12\n453\n786\n\n1. Slide 1, 2 left.\n2. Slide 3, 6 up.\n\n"
            "123\n456\n78.\n\nSolved in 2 steps (4 moves).\n",
        )

    def test_the_steps_are_the_solution_with_a_board_after_every_tenth(self):
        board = EXAMPLES / "fifteen.txt"
        state, steps, drawn = reference.board_of(board.read_text()), 0, []
        for part in run("--explain", board)[1].split("\n\n")[1:-1]:
            for tiles, way in re.findall(r"Slide (.*) (\w)\w+\.", part):
                moves = [f"{tile} {way.upper()}" for tile in tiles.split(", ")]
                state, steps = reference.after_moves(state, moves), steps + 1
            if "Slide" not in part:
                self.assertEqual(reference.board_of(part), state)
                drawn.append(steps)
        self.assertEqual(state, reference.default_goal(state))
        self.assertEqual(drawn, [*range(10, steps, 10), steps])

    def test_rush_hour(self):
        out = run("--explain", EXAMPLES / "rush-hour.txt")[1]
        self.assertIn("1. Slide RE right 2 squares.\n", out)
        self.assertEqual(out.count("=> exit"), 2)
        self.assertIn("RE RE => exit", out)

    def test_no_solution_comes_with_its_reason(self):
        out = run("--explain", "--board", "21.")[1]
        self.assertTrue(
            out.startswith("No solution\ntiles 1 and 2 can never pass")
        )


@unittest.skipUnless(os.name == "posix", "needs a pseudo-terminal")
class TerminalTest(FolderCase):
    def start(self, *args, rows=24, columns=80, **env):
        self.master, self.slave = os.openpty()
        self.addCleanup(os.close, self.master)
        self.addCleanup(os.close, self.slave)
        fcntl.ioctl(
            self.slave,
            termios.TIOCSWINSZ,
            struct.pack("4H", rows, columns, 0, 0),
        )
        self.modes, self.seen = termios.tcgetattr(self.slave), ""

        def own_the_terminal():
            # A background job inherits it ignored.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        self.child = subprocess.Popen(
            [*COMMAND, *map(str, args)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={**SOLVER_ENVIRONMENT, "TERM": "xterm", **env},
            start_new_session=True,
            preexec_fn=own_the_terminal,
        )
        self.addCleanup(self.child.wait)
        self.addCleanup(self.child.kill)

    def expect(self, text, keys=""):
        began, deadline = len(self.seen) if keys else 0, time.monotonic() + 30
        os.write(self.master, keys.encode())
        while text not in self.seen[began:]:
            self.assertLess(
                time.monotonic(), deadline, f"no {text!r} in {self.seen!r}"
            )
            if select.select([self.master], [], [], 0.1)[0]:
                self.seen += os.read(self.master, 65536).decode()

    def assert_ends(self, status):
        self.assertEqual(self.child.wait(60), status)
        while select.select([self.master], [], [], 0)[0]:
            self.seen += os.read(self.master, 65536).decode()
        self.assertEqual(termios.tcgetattr(self.slave), self.modes)
        self.assertEqual(
            self.seen.count("\x1b[?7l"), self.seen.count("\x1b[?7h")
        )
        self.assertNotIn("Traceback", self.seen)

    def test_a_whole_game_with_keys(self):
        self.start("--play", SAMPLE, NO_COLOR="1")
        self.expect("q quit")
        self.expect("Choose one: 2 R, 3 R", RIGHT)
        self.expect("[3] .  #  4", "\t\t\t")
        self.expect(" . [3] #  4", RIGHT)
        self.expect("2 moves.", DOWN)
        self.expect("3 moves.", LEFT)
        self.expect("2 moves.", "u")
        self.expect("Hint: 1 L (8 to go)", "h")
        self.expect("(paused)", "s ")
        end = "The solver finished it in 10 moves; the shortest is 10."
        self.expect(end, RIGHT * 8 + " ")
        self.assert_ends(0)
        self.assertNotRegex(self.seen, "\x1b\\[[0-9;]*m")

    def test_the_terminal_is_left_as_it_was_found(self):
        for option, ending, status in [
            ("--play", "q", 0),
            ("--play", "\x03", -signal.SIGINT),
            ("--play", None, -signal.SIGTERM),
            ("--animate", "\x03", -signal.SIGINT),
            ("--animate", None, -signal.SIGTERM),
        ]:
            with self.subTest(option=option, ending=ending):
                self.start(option, EXAMPLES / "fifteen.txt")
                self.expect("\x1b[?7h")
                self.assertNotEqual(termios.tcgetattr(self.slave), self.modes)
                # Python can miss a signal on its way into a wait.
                time.sleep(0.02)
                if ending:
                    os.write(self.master, ending.encode())
                else:
                    self.child.terminate()
                self.assert_ends(status)

    def test_animation_redraws_in_place_and_highlights_the_moved_tile(self):
        self.start("--animate", self.write("board", "..1"))
        self.assert_ends(0)
        self.assertTrue(self.seen.startswith("\x1b[?7l .  .  1 \r\n\r\nStart"))
        self.assertIn(
            "\x1b[4A\x1b[J\x1b[?7l\x1b[1;7;36m[1]\x1b[0m .  . ", self.seen
        )
        self.assertIn("Move 2 of 2: 1 L", self.seen)

    def test_animation_can_be_paused_and_stepped_both_ways(self):
        self.start("--animate", EXAMPLES / "fifteen.txt", NO_COLOR="1")
        self.expect("Start")
        self.expect("(paused)", " ")
        self.expect("Start (paused)", LEFT * 30)
        self.expect("Move 3 of 28: 3 R (paused)", RIGHT * 3)
        self.expect("Move 2 of 28: 9 U (paused)", LEFT)
        self.assertIn("  6 [ 9]  5   1 \r\n  3   .   4   2 ", self.seen[-250:])
        self.expect("Move 4 of 28", " ")
        self.expect("", "q")
        self.assert_ends(0)

    def test_rush_hour_has_an_exit_and_colours(self):
        self.start("--animate", EXAMPLES / "rush-hour.txt")
        self.expect("Start")
        self.assertRegex(self.seen.splitlines()[2], "\x1b\\[31m RE .*exit")
        self.assertEqual(self.seen.count("\x1b[31m"), 2)
        self.assertRegex(self.seen, "\x1b\\[3[2-6]m PU ")

    def test_a_long_message_is_wrapped_and_the_goal_is_shown(self):
        self.start(
            "--play",
            "--board",
            "213/456/78.",
            "--goal",
            "123/456/.78",
            columns=30,
        )
        self.expect("quit")
        text = re.sub("\x1b\\[.*?[a-z]", "", self.seen)
        self.assertTrue(text.startswith("Goal:\r\n123\r\n456\r\n.78\r\n"))
        self.assertLessEqual(max(map(len, text.splitlines())), 30)
        self.assertIn("the board was read as 3x3", " ".join(text.split()))

    def test_a_plan_is_kept_while_the_player_follows_it(self):
        self.start("--board", "4x4", "--shuffle", 7, "--play")
        self.expect("q quit")
        arrows = {"R": RIGHT, "D": DOWN, "L": LEFT, "U": UP}
        for made in range(1, 5):
            self.expect("to go)", "h")
            way = re.findall(r"Hint: \d+ (.)", self.seen)[-1]
            self.expect(f"{made} move", arrows[way])
        self.expect("to go)", "uh")
        first_hint = self.seen.index("Hint")
        self.assertIn("Searching", self.seen[:first_hint])
        self.assertNotIn("Searching", self.seen[first_hint:])
        left = list(map(int, re.findall(r"(\d+) to go", self.seen)))
        self.assertEqual([left[0] - n for n in left], [0, 1, 2, 3, 3])

    def start_an_endless_hint(self):
        board = self.write("board", run("--board", "7x7", "--shuffle", 1)[1])
        self.start("--play", "--shortest", board)
        self.expect("q quit")
        self.expect("stops the search", "h")

    def test_a_slow_hint_shows_its_progress_and_a_key_stops_it(self):
        self.start_an_endless_hint()
        # Another `h` is no reason to begin again.
        for _ in range(3):
            self.expect("stops the search", "h")
        counts = re.findall(r"at least \d+ moves, ([\d,]+) states", self.seen)
        counts = [int(it.replace(",", "")) for it in counts]
        self.assertEqual(counts, sorted(counts))
        self.assertLess(counts[0], counts[-1])
        self.expect("0 moves. The search was stopped.", " ")
        self.expect("stops the search", "s")
        self.expect("Stopped after 0 moves.", "q")
        self.assert_ends(0)

    def test_an_arrow_during_a_hint_makes_its_move(self):
        self.start_an_endless_hint()
        self.expect("1 move.", LEFT)

    def test_a_key_stops_the_search_for_the_shortest_after_a_win(self):
        board = run("--board", "6x6", "--shuffle", 1)[1]
        board = self.write("board", board)
        with tuning(EFFORTS=()):
            moves = run("--fast", "--moves", board)[1].split()[1::2]
        self.start("--play", "--shortest", board)
        self.expect("q quit")
        arrows = {"R": RIGHT, "D": DOWN, "L": LEFT, "U": UP}
        self.expect("stops the search", "".join(map(arrows.get, moves)))
        self.expect("Solved in", "q")
        self.assert_ends(0)
        self.assertRegex(self.seen, r"Solved in \d+ moves\.")

    def test_rush_hour_with_keys(self):
        self.start(
            "--play", self.write("board", "RE\n3 2\n2 1\nh\nBL\n5 2\n1 2\nv\n")
        )
        self.expect("Bring RE to the right edge")
        self.expect("Solved in 2 moves; the shortest is 2.", UP + UP + RIGHT)
        self.assert_ends(0)

    def test_lines_are_the_fallback_where_the_board_cannot_be_redrawn(self):
        for options in ({"TERM": "dumb"}, {"rows": 3}):
            self.start("--play", self.write("board", ".1"), **options)
            self.expect("Solved in 1 move", "left\n")
            self.assert_ends(0)
            self.assertNotIn("\x1b", self.seen)

    def test_a_terminal_gets_the_reason_for_no_solution(self):
        self.start(EXAMPLES / "unsolvable-corridor.txt")
        self.expect("can never pass each other")
        self.assert_ends(0)

    def test_a_terminal_gets_progress(self):
        rows = [
            " ".join(str(tile or ".") for tile in range(top, top - 5, -1))
            for top in range(24, 0, -5)
        ]
        self.start("--shortest", self.write("board", "\n".join(rows)))
        self.expect(" states ")
        self.assertRegex(self.seen, r"IDA\*: at least \d+ moves, [\d,]+ states")
        os.write(self.master, b"\x03")
        self.assert_ends(-signal.SIGINT)
