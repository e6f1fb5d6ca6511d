"""Other systems and hosts. Windows, macOS, IDLE and Jupyter are mocked."""

import ast
import contextlib
import errno
import gc
import io
import os
import re
import runpy
import signal
import sys
import unittest
from unittest import mock

import tile_game
from tests.support import ROOT, FolderCase, run


def on_windows():
    return mock.patch("os.name", "nt")


class Terminal(io.StringIO):
    def fileno(self):
        return 1


@contextlib.contextmanager
def terminal(**environment):
    """A mocked terminal as stdout."""
    with contextlib.ExitStack() as stack:
        for patch in (
            mock.patch("os.isatty", return_value=True),
            mock.patch("os.get_terminal_size", return_value=(80, 24)),
            mock.patch.dict("os.environ", environment, clear=True),
        ):
            stack.enter_context(patch)
        yield stack.enter_context(contextlib.redirect_stdout(Terminal()))


class WindowsTest(FolderCase):
    def test_lines_end_in_lf_and_the_stream_is_left_as_it_was(self):
        out = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n")
        with contextlib.redirect_stdout(out):
            tile_game.main(["--board", ".1"])
            print("after", flush=True)
        self.assertEqual(out.buffer.getvalue(), b".1\n\n1.\nafter\r\n")

    def test_a_closed_pipe(self):
        out = mock.Mock(spec=["writelines", "flush"])
        out.writelines.side_effect = OSError(errno.EINVAL, "Invalid argument")
        with on_windows(), contextlib.redirect_stdout(out):
            self.assertEqual(tile_game.main(["--board", ".1"]), 141)

    def test_wildcards(self):
        paths = self.write("a.txt", ".1"), self.write("b.txt", "1.")
        every, none = (str(self.folder / it) for it in ("*.txt", "*.csv"))
        expected = run(*paths)
        with on_windows():
            self.assertEqual(run(every), expected)
            self.assert_refused(run(none), "cannot read")

    def test_only_a_console_that_obeys_escapes_gets_them(self):
        for environment in ({}, {"WT_SESSION": "1"}):
            with on_windows(), terminal(**environment) as out:
                tile_game.main(["--animate", "--board", "1."])
            self.assertEqual("\x1b" in out.getvalue(), bool(environment))


@unittest.skipUnless(os.name == "posix", "needs termios")
class MacTest(unittest.TestCase):
    def test_no_key_can_suspend_a_game(self):
        import termios

        modes = []
        with terminal(), mock.patch("os.fpathconf", return_value=0xFF):  # noqa: SIM117
            with mock.patch.multiple(
                termios,
                tcgetattr=lambda _: [0, 0, 0, -1, 0, 0, [1] * 32],
                tcsetattr=lambda _, when, mode: modes.append(mode),
            ):
                tile_game.main(["--play", "--board", "1."])
        during, after = modes
        self.assertEqual(during[6][termios.VSUSP], 0xFF)
        self.assertFalse(during[3] & termios.IEXTEN)
        self.assertEqual(after, [0, 0, 0, -1, 0, 0, [1] * 32])


class HostTest(unittest.TestCase):
    def test_idle_plays_by_lines(self):
        class Shell(io.StringIO):
            def isatty(self):
                return True

        out = Shell()
        with mock.patch.multiple(sys, stdout=out, stdin=Shell("left\n")):
            status = tile_game.main(["--play", "--board", ".1"])
        told = ".1\n\n1.\nSolved in 1 move; the shortest is 1.\n"
        self.assertEqual((status, out.getvalue()), (0, told))

    def test_a_notebook_survives_and_keeps_its_settings(self):
        def settings():
            numbers = signal.SIGINT, signal.SIGTERM
            handlers = list(map(signal.getsignal, numbers))
            return handlers, gc.isenabled(), sys.getrecursionlimit()

        before = settings()
        interrupted = mock.Mock()
        interrupted.buffer.read.side_effect = KeyboardInterrupt
        for stdin, ending in [
            (io.StringIO(".1"), SystemExit),
            (interrupted, KeyboardInterrupt),
        ]:
            host = mock.patch.multiple(
                sys,
                argv=["tile_game.py", "--moves", "-"],
                stdin=stdin,
                stdout=io.StringIO(),
                excepthook=sys.excepthook,
            )
            with host, self.assertRaises(ending):
                runpy.run_path(str(ROOT / "tile_game.py"), run_name="__main__")
            self.assertEqual(settings(), before)

    def test_an_old_python_stops_at_the_version_message(self):
        source = (ROOT / "tile_game.py").read_text(encoding="ascii")
        code = source.split('"""', 2)[2]
        newer = re.search(r"^.*(\bf\"|->|:=).*$", code, re.MULTILINE)
        self.assertIn("needs Python 3.9", newer.group())
        # Python 3.8 must compile it all, to reach that line.
        ast.parse(source, feature_version=(3, 8))
