"""--play and --animate, on a pipe and on a real pseudo-terminal."""

import os
import select
import signal
import struct
import subprocess
import time
import unittest

from tests.support import COMMAND, ENVIRONMENT, EXAMPLES, SAMPLE_MOVES, FolderCase, run

if os.name == "posix":
    import fcntl
    import termios

SAMPLE = EXAMPLES / "sample.txt"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1bOD"


class PipeTest(FolderCase):
    def test_the_board_is_printed_after_each_command(self):
        out = run("--play", self.write("board", "1./32"), stdin="right\nundo\n\nUP\n")[1]
        boards = "1.\n32\n\n.1\n32\n\n1.\n32\n\n12\n3.\n"
        self.assertEqual(out, boards + "Solved in 1 move; the shortest is 1.\n")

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
            ("2 R\nsolve", "Solved in 12 moves; the shortest is 10."),
        ]:
            status, out, err = run("--play", SAMPLE, stdin=commands)
            self.assertEqual((status, err), (0, ""))
            self.assertIn(told, out)

    def test_an_unsolvable_board_says_so_at_the_start(self):
        out = run("--play", self.write("board", "21."), stdin="hint")[1]
        self.assertTrue(out.startswith("21.\nNo solution: tiles 1 and 2"), out)
        self.assertIn("no solution from here", out)

    def test_animation_is_plain_output_off_a_terminal(self):
        self.assertEqual(run("--animate", SAMPLE), run(SAMPLE))


@unittest.skipUnless(os.name == "posix", "needs a pseudo-terminal")
class TerminalTest(FolderCase):
    def start(self, *args, rows=24, **env):
        self.master, self.slave = os.openpty()
        self.addCleanup(os.close, self.master)
        self.addCleanup(os.close, self.slave)
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", rows, 80, 0, 0))
        self.modes, self.seen = termios.tcgetattr(self.slave), ""

        def own_the_terminal():
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # A background job inherits it ignored.
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        self.child = subprocess.Popen(
            [*COMMAND, *map(str, args)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={**ENVIRONMENT, "TERM": "xterm", **env},
            start_new_session=True,
            preexec_fn=own_the_terminal,
        )
        self.addCleanup(self.child.wait)
        self.addCleanup(self.child.kill)

    def expect(self, text, keys=""):
        began, deadline = len(self.seen) if keys else 0, time.monotonic() + 60
        os.write(self.master, keys.encode())
        while text not in self.seen[began:]:
            self.assertLess(time.monotonic(), deadline, f"no {text!r} in {self.seen!r}")
            if select.select([self.master], [], [], 0.1)[0]:
                self.seen += os.read(self.master, 65536).decode()

    def assert_ends(self, status):
        self.assertEqual(self.child.wait(60), status)
        while select.select([self.master], [], [], 0)[0]:
            self.seen += os.read(self.master, 65536).decode()
        self.assertEqual(termios.tcgetattr(self.slave), self.modes)
        self.assertEqual(self.seen.count("\x1b[?7l"), self.seen.count("\x1b[?7h"))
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
        self.expect("Solved in 10 moves; the shortest is 10.", "s")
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
                if ending:
                    os.write(self.master, ending.encode())
                else:
                    self.child.terminate()
                self.assert_ends(status)

    def test_animation_redraws_in_place_and_highlights_the_moved_tile(self):
        self.start("--animate", self.write("board", "..1"))
        self.assert_ends(0)
        self.assertIn("\x1b[3A\x1b[J\x1b[?7l\x1b[1;7;36m[1]\x1b[0m .  . ", self.seen)
        self.assertIn("Move 2 of 2: 1 L", self.seen)

    def test_rush_hour_with_keys(self):
        self.start("--play", self.write("board", "RE\n3 2\n2 1\nh\nBL\n5 2\n1 2\nv\n"))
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
        self.expect(" states\x1b[K")
        self.assertRegex(self.seen, r"IDA\*: at least \d+ moves, [\d,]+ states")
        os.write(self.master, b"\x03")
        self.assert_ends(-signal.SIGINT)
