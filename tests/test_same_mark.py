"""A program gets the same mark each time, and the time limit loses no answer."""

import subprocess
import unittest

from tests.support import BARE_PYTHON
from tests.support.classroom import RIGHT, GradingCase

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
