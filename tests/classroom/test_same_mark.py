"""A program gets the same mark each time, and the time limit loses no answer."""

import subprocess
import unittest

from tests.support import BARE_PYTHON
from tests.support.classroom import ANY_ROW, LINUX, RIGHT, GradingCase

ASK = """import ctypes
personality = ctypes.CDLL(None).personality
exit(personality(ctypes.c_long(0x40000)) < 0)"""
CAN_FIX_ADDRESSES = not subprocess.call(
    [BARE_PYTHON, "-c", ASK], stderr=subprocess.DEVNULL
)


class SameOutputTest(GradingCase):
    def assert_repeats(self, programs):
        self.hand_in({f"{name}.py": it for name, it in programs.items()})
        self.grade()
        first = {name: self.output(name) for name in programs}
        self.assertTrue(all(first.values()))
        self.grade()
        self.assertEqual({name: self.output(name) for name in programs}, first)

    def test_sets_of_strings_and_random_numbers(self):
        self.assert_repeats(
            {
                "strings": "print(set('abcdefghijklmnop'))",
                "dice": "import random; print(random.random())",
                "random": "import random; print(random.random())",
            }
        )

    @unittest.skipUnless(CAN_FIX_ADDRESSES, "this system randomises addresses")
    def test_addresses(self):
        self.assert_repeats({"ann": "print(id(object()), hash((1, None)))"})

    def test_a_student_may_have_a_random_py(self):
        self.hand_in({"ann/tile_game.py": "import random"})
        self.hand_in({"ann/random.py": RIGHT})
        self.assertEqual(self.grade(), {"ann": (100, 0)})


class TimeLimitTest(GradingCase):
    def test_a_right_answer_from_a_program_that_never_ends_goes_to_review(self):
        self.write("boards/b.txt", ".1")
        hang = (
            "if open(sys.argv[1]).read() == '..1':\n    print({!r}, end='')\n"
        )
        hang = f"import sys\n{hang}    while True: pass\n{ANY_ROW}"
        self.hand_in(
            {"ann.py": hang.format("1 L 1 L"), "bob.py": hang.format("1 L")}
        )
        grades = self.grade("--timeout", 0.4)
        self.assertEqual(grades, {"ann": (50, 1), "bob": (50, 0)})
        self.assertEqual(self.output("ann"), "1 L 1 L")
        self.assertEqual(
            [it["verdict"] for it in self.rows("marks")],
            ["timeout", "shortest"] * 2,
        )
        self.assertIn("right answer", self.column("review", "cause")["ann"])
        self.review("ann,a.txt,1,")
        self.assertEqual(self.grade("--rejudge")["ann"], (100, 0))

    @LINUX
    def test_the_kernels_rough_count_of_time_kills_nobody_first(self):
        ask = "from resource import *; print(min(getrlimit(RLIMIT_CPU)))"
        self.hand_in({"ann.py": ask})
        self.grade("--timeout", 10)
        self.assertGreater(int(self.output("ann")), 30)
