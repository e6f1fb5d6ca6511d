"""Faults outside the board: each must end cleanly, and never as `No solution`."""

import os
import random
import signal
import subprocess
import sys
import time
import unittest
from unittest import mock

from tests.support import (
    COMMAND,
    EXAMPLES,
    HARD_FIFTEEN,
    SOLVER_ENVIRONMENT,
    THOROUGH,
    FolderCase,
    process,
    reference,
    run,
)


def capped(megabytes):
    import resource

    return lambda: resource.setrlimit(
        resource.RLIMIT_AS, (megabytes * 2**20,) * 2
    )


def outcome(done):
    return done.returncode, (done.stdout or b"").decode(), done.stderr.decode()


class FaultsTest(FolderCase):
    def test_missing_and_unreadable_files(self):
        missing = self.folder / "missing"
        for args in (
            [missing],
            ["--goal", missing, "-"],
            ["--check", missing, "-"],
        ):
            self.assert_refused(
                run(*args, stdin="1."), f"{missing}: cannot read"
            )
        self.assert_refused(
            run("--goal", self.folder, "-", stdin="1."), "cannot read"
        )
        with mock.patch(
            "builtins.open",
            side_effect=PermissionError(13, "Permission denied"),
        ):
            self.assert_refused(run("input"), "Permission denied")

    def test_play_says_when_it_cannot_read_its_input(self):
        broken = mock.Mock(
            **{"buffer.readline.side_effect": OSError(5, "I/O error")}
        )
        status, _, err = run("--play", "--board", ".1", stdin=broken)
        self.assertEqual(
            (status, err),
            (
                2,
                "--board: cannot read the input: I/O error; give a readable file\n",
            ),
        )


@unittest.skipUnless(
    sys.platform == "linux", "needs /dev/full and a limit on address space"
)
class ProcessFaultsTest(FolderCase):
    def big_board(self):
        goal = reference.default_goal(
            reference.random_board(random.Random(14), 24, 24, 0, 1)
        )
        return self.write(
            "big",
            reference.text_of(
                reference.walked(random.Random(15), goal, 30_000)
            ),
        )

    def test_input_past_the_limits_is_refused_in_little_memory(self):
        with open("/dev/zero", "rb") as endless:
            self.assert_refused(
                outcome(process("-", stdin=endless, preexec_fn=capped(200))),
                "1 MB",
            )
        square = self.write("square", ("." * 300 + "\n") * 300)
        self.assert_refused(
            outcome(process(square, preexec_fn=capped(200))), "10,000"
        )

    def test_exhausted_memory(self):
        done = process(
            "--heuristic",
            "none",
            "-",
            stdin=HARD_FIFTEEN.encode(),
            preexec_fn=capped(50),
        )
        self.assert_refused(outcome(done), "memory", status=3)
        self.assertNotIn(b"--limit", done.stderr)

    def test_a_full_disk(self):
        for argument in (EXAMPLES / "sample.txt", "--help"):
            with open("/dev/full", "w") as full:
                self.assert_refused(
                    outcome(process(argument, stdout=full)), "No space left"
                )

    def test_a_closed_pipe_is_quiet(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertEqual(
            outcome(process(EXAMPLES / "sample.txt", stdout=writer)),
            (141, "", ""),
        )

    def test_closed_streams(self):
        self.assert_refused(
            outcome(process("-", preexec_fn=lambda: os.close(0))), "no board"
        )
        self.assert_refused(
            outcome(process("-", preexec_fn=lambda: os.close(1))),
            "cannot write",
        )
        self.assertEqual(
            outcome(process("-", preexec_fn=lambda: os.close(2))), (2, "", "")
        )

    def test_a_full_stderr_does_not_cost_the_answer(self):
        with open("/dev/full", "w") as full:
            done = process("--stats", "-", stdin=b"1.", stderr=full)
        self.assertEqual((done.returncode, done.stdout), (0, b"1.\n"))

    def test_a_save_ended_by_a_signal_leaves_nothing(self):
        command = [*COMMAND, "--fast", "--save", self.big_board()]
        for number in (signal.SIGTERM, signal.SIGHUP)[:THOROUGH]:
            child = subprocess.Popen(
                command,
                env=SOLVER_ENVIRONMENT,
                stderr=subprocess.PIPE,
                preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
            )
            while len(os.listdir(self.folder)) == 1 and child.poll() is None:
                time.sleep(0.005)
            child.send_signal(number)
            self.assertEqual(
                (child.communicate()[1], child.returncode), (b"", -number)
            )
        self.assertEqual(os.listdir(self.folder), ["big"])
