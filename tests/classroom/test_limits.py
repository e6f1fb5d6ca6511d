"""A run is limited in time and memory, and ends with the grader."""

import contextlib
import os
import re
import signal
import subprocess
import time
from pathlib import Path
from unittest import mock

from tests.support import BARE_PYTHON, CLASSROOM, ENVIRONMENT, SLOW, THOROUGH
from tests.support.classroom import (
    ANY_ROW,
    LINUX,
    RIGHT,
    GradingCase,
    grader_module,
)


class LimitsTest(GradingCase):
    def test_time_is_the_processors_and_waiting_has_three_times_as_much(self):
        self.hand_in(
            {
                "naps.py": "import time; time.sleep(0.6)\n" + RIGHT,
                "sleeps.py": "import time; time.sleep(99)",
                "spins.py": "print('1 L 1 L', flush=True)\nwhile True: pass",
            }
        )
        self.grade("--timeout", 0.5)
        verdicts = {"naps": "shortest", "sleeps": "timeout", "spins": "timeout"}
        self.assertEqual(self.column("marks", "verdict"), verdicts)

    @LINUX
    def test_memory(self):
        self.hand_in(
            {"big.py": "x = bytearray(200 << 20)\n" + RIGHT, "small.py": RIGHT}
        )
        self.assertEqual(
            self.grade("--memory", 100), {"big": (0, 1), "small": (100, 0)}
        )
        self.assertIn("MemoryError", self.column("marks", "cause")["big"])

    def test_waiting_for_a_processor_is_not_counted(self):
        process = grader_module("sandbox.process")
        for is_ready in True, False:
            family = mock.Mock(usage=mock.Mock(return_value=(0.5, is_ready)))
            clock = process.Clock(family, limit=1)
            # Ten times the limit, in which it gets no turn.
            for _ in range(100):
                clock.tick()
            self.assertEqual(family.end.called, not is_ready)

    @LINUX
    def test_a_busy_program_is_seen_to_be_ready(self):
        family = grader_module("sandbox.unix").Family(
            [BARE_PYTHON, "-c", "while 1: pass"], 0
        )
        self.addCleanup(family.wait)
        self.addCleanup(family.end)
        self.assertTrue(any(family.usage()[1] for _ in range(10_000)))

    @LINUX
    def test_a_child_in_another_process_group_ends_with_the_run(self):
        code = (
            "import os, time\nchild = os.fork()\nif not child: time.sleep(30)\n"
        )
        self.hand_in(
            {"ann.py": code + "os.setpgid(child, child); print(child)"}
        )
        self.grade()
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            stat = Path(f"/proc/{int(self.output('ann'))}/stat").read_text()
            self.assertEqual(stat.split()[2], "Z")

    @LINUX
    def test_shared_memory_is_each_runs_own(self):
        self.write("boards/b.txt", ".1")
        name = f"table-{self.folder.name}"
        code = "import os, sys\nfrom multiprocessing import shared_memory\n"
        code += f"shared_memory.SharedMemory({name!r}, create=True, size=8)\n"
        # The tracker would delete the block, if it had time before the run ends.
        code += (
            "from multiprocessing.resource_tracker import _resource_tracker\n"
        )
        code += "os.kill(_resource_tracker._pid, 9)\n"
        self.hand_in({"ann.py": code + ANY_ROW})
        self.assertEqual(self.grade(), {"ann": (100, 0)}, self.rows("marks"))
        self.assertEqual(list(Path("/dev/shm").glob(f"*{name}")), [])

    def test_the_course_files_may_not_hold_the_answers(self):
        self.hand_in({"ann.py": RIGHT})
        for path in ".", "boards", "class":
            self.assert_refused(self.attempt("--with", path), "give away")


@LINUX
class SignalsTest(GradingCase):
    def start(self, *options):
        """Grade a program whose child waits. Return the grader and that child."""
        code = "import os, signal, time\n"
        code += "signal.signal(signal.SIGUSR1, lambda *_: exit())\n"
        code += "if not os.fork():\n"
        code += f"    os.mkdir({self.folder.name!r}); os.chdir({self.folder.name!r}); time.sleep(99)\n"
        self.hand_in({"ann.py": code + "os.wait()\n" + RIGHT})

        def default_signals():
            for number in signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP:
                signal.signal(number, signal.SIG_DFL)

        grader = subprocess.Popen(
            [
                BARE_PYTHON,
                CLASSROOM / "grade_class.py",
                "boards",
                "class",
                *options,
            ],
            cwd=self.folder,
            env=ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=default_signals,
        )
        self.addCleanup(grader.wait)
        self.addCleanup(grader.kill)
        self.wait_until(self.children)
        return grader, self.children()[0]

    def children(self):
        """The live processes that work in the folder that our program makes."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                place = os.readlink(process / "cwd")
                if re.search(f"tile-run-.*/{self.folder.name}", place):
                    found.append(process)
        return found

    def wait_until(self, holds):
        deadline = time.monotonic() + 30
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_the_runs_and_their_children_end_with_the_grader(self):
        for number in (signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM)[
            :THOROUGH
        ]:
            grader, _ = self.start("--timeout", "99")
            grader.send_signal(number)
            self.assertEqual(grader.wait(30), 130)
            self.wait_until(lambda: not self.children())

    @SLOW
    def test_a_pause_stops_the_runs_and_their_clock(self):
        grader, child = self.start("--timeout", "0.5")
        grader.send_signal(signal.SIGTSTP)
        self.wait_until(lambda: (child / "stat").read_text().split()[2] == "T")
        time.sleep(1.6)
        os.kill(int(child.name), signal.SIGUSR1)
        grader.send_signal(signal.SIGCONT)
        self.assertEqual(grader.wait(30), 0)
        self.assertEqual(self.column("marks", "verdict"), {"ann": "shortest"})
