"""With --call, a function is judged by what it returns, or else by what it prints."""

import unittest

from tests.support.classroom import HAS_LANDLOCK, GradingCase

# What the grader sees of numpy's arrays and integers.
LIKE_NUMPY = """
class array:
    def __init__(self, value): self.value = value
    def tolist(self): return self.value
    def __bool__(self): raise ValueError("ambiguous")
    def __str__(self): return "1 2 ... 9"
    def __repr__(self): return f"np.int64({self.value})"
"""
PRELUDE = f"""import collections, dataclasses, enum, io, os, sys, typing
{LIKE_NUMPY}
Way = enum.Enum("Way", "UP DOWN LEFT RIGHT")
Keys = enum.Enum("Keys", dict(UP="w", DOWN="s", LEFT="a", RIGHT="d"), type=str)
Numbered = enum.IntEnum("Numbered", "MOVE_UP MOVE_DOWN MOVE_LEFT MOVE_RIGHT")
Compass = enum.Enum("Compass", dict(N="up", S="down", W="left", E="right"))
Move = collections.namedtuple("Move", "tile way")
@dataclasses.dataclass
class Step: tile: int; way: Way
@dataclasses.dataclass
class Shown:
    way: Way; cost: int = 9
    def __repr__(self): return self.way.name
class Grid:
    def __init__(self, text): self.text = text
    def __str__(self): return self.text.replace("/", "\\n")
class Stack:
    def __iter__(self): return iter(["up", "left"])
"""
STATISTICS = "print('Nodes expanded: 12'); print('Time: 0.01 s')"


class CallTest(GradingCase):
    def test_what_is_the_answer(self):
        self.write("boards/a.txt", ".1")
        self.write("boards/solved.txt", "1.")
        path = "['Right'] * row.index(1)"
        programs = {
            "returns": f"def solve(row): return {path}",
            "yields": f"def solve(row): yield from {path}",
            "random": f"import random; random.seed(1)\ndef solve(row): return {path}",
            "logs": "import logging, sys\n"
            "logging.basicConfig(stream=sys.stdout, format='%(message)s')\n"
            "logging.error('1 U')\n"
            "def solve(row): logging.error('1 L ' * row.index(1) or '1.')",
            "typed": "from __future__ import annotations\nimport dataclasses\n"
            f"@dataclasses.dataclass\nclass Node: cost: int\ndef solve(row): return {path}",
        }
        self.hand_in({f"{name}.py": code for name, code in programs.items()})
        grades = self.grade("--call", "solve({start:[1, 2, 3, 0]})")
        self.assertEqual(
            grades, dict.fromkeys(programs, (100, 0)), self.rows("marks")
        )

    def test_each_failure_has_its_cause(self):
        expected = {
            "lacks": (
                "def bfs(text): pass",
                "lacks the function that is called: name 'solve'",
            ),
            "typo": ("def solve(text): return pth", "NameError"),
            "exits": ("raise SystemExit", "exits when it is imported"),
            "none": ("print('hello')\ndef solve(text): pass", "No solution"),
        }
        self.hand_in({f"{name}.py": it[0] for name, it in expected.items()})
        self.grade("--call", "solve('{start}')")
        for name, (_, words) in expected.items():
            self.assertIn(words, self.column("marks", "cause")[name])
        self.assertEqual(self.output("none"), "")

    def verdicts(self, board, bodies, prelude=""):
        """The verdict on each body of a function."""
        self.write("boards/a.txt", board)
        for name, body in bodies.items():
            code = f"{PRELUDE}{prelude}\ndef solve(row):\n    {body}\n"
            self.hand_in({f"{name}.py": code})
        self.grade("--call", "solve({start:[1, 2, 3, 0]})")
        marks = self.rows("marks")
        self.grade("--rejudge")
        self.assertEqual(self.rows("marks"), marks)
        return self.column("marks", "verdict")

    def assert_verdicts(self, board, cases, prelude=""):
        """`cases` has the verdict that each body of a function must get."""
        names = {f"s{at}": body for at, body in enumerate(cases)}
        found = self.verdicts(board, names, prelude)
        self.assertEqual({names[it]: found[it] for it in names}, cases)

    def test_a_path_is_judged_by_its_values(self):
        boards = "[[1,2,3],[4,0,6],[7,5,8]], [[1,2,3],[4,5,6],[7,0,8]], [[1,2,3],[4,5,6],[7,8,0.0]]"
        right = [
            "[Way.DOWN, Way.RIGHT]",
            "(Keys.UP, Keys.LEFT)",
            "collections.deque([Numbered.MOVE_UP, Numbered.MOVE_LEFT])",
            "map(Compass, ['up', 'left'])",
            "(it for it in [Way.UP, Way.LEFT]), 17",
            "[array(5), array(8)]",
            "array([5, 8])",
            f"map(array, [{boards}])",
            "[Move(array(5), Way.UP), Move(array(8), Way.LEFT)]",
            "[Step(5, Way.UP), Step(8, Way.LEFT)]",
            "[Shown(Way.UP), Shown(Way.LEFT)]",
            "{'path': [Way.UP, Way.LEFT]}",
            "[Grid('123/4.6/758'), Grid('123/456/7.8'), Grid('123/456/78.')]",
            "Stack()",
        ]
        cases = {f"return {it}": "shortest" for it in right}
        cases["return [Way.UP, Way.RIGHT]"] = "wrong"
        cases["it = []; it += [it, it]; return it"] = "unreadable"
        self.assert_verdicts("123/4.6/758", cases)

    def test_what_is_printed_counts_only_if_no_path_is_returned(self):
        self.assert_verdicts(
            "123/4.6/758",
            {
                "print('Trying up, down, up'); return ['up', 'left']": "shortest",
                "print('up, left'); return 2, 17": "shortest",
                "print('up, left'); return []": "shortest",
                "print('up, right'); return True": "wrong",
                "print('up, left'); return ['up', 'right']": "unreadable",
                f"{STATISTICS}; return []": "wrong",
                "print('cima, esquerda')": "unreadable",
                "return False": "wrong",
            },
        )

    def test_on_a_solved_board(self):
        self.assert_verdicts(
            "12/3.",
            {
                f"{STATISTICS}; return []": "shortest",
                f"{STATISTICS}; return ''": "shortest",
                f"{STATISTICS}; return collections.deque()": "shortest",
                "pass": "unreadable",
            },
        )

    def test_on_a_board_with_no_solution(self):
        self.assert_verdicts(
            "21/3.",
            {
                "pass": "shortest",
                "return False": "shortest",
                STATISTICS: "shortest",
                "print('No solution'); return []": "shortest",
                "print('Timeout')": "unreadable",
                "print('1 D, 2 R')": "wrong",
                "return []": "unreadable",
            },
        )

    def test_no_claim_is_added_to_what_was_printed_in_another_way(self):
        wrap = "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')"
        self.assert_verdicts(
            "123/4.6/758",
            {
                "print('up, left')": "shortest",
                "os.write(1, b'up, left')": "shortest",
                "print('up, left'); sys.stdout.close()": "shortest",
                "print('up, left'); sys.exit()": "shortest",
            },
            prelude=f"{wrap}; print('No solution')",
        )

    @unittest.skipUnless(HAS_LANDLOCK, "only Landlock allows other programs")
    def test_nor_to_what_a_child_printed(self):
        cases = {"os.system('echo up, left')": "shortest"}
        self.assert_verdicts("123/4.6/758", cases, "os.system('echo down')")
