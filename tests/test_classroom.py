"""The classroom programs, end to end."""

import ast
import csv
import os
import random
import re
import shlex
import sys
import time
import unittest

import tile_game
from tests.support import CLASSROOM, EXAMPLES, ClassroomCase, reference, run

# Recorded from release 1.1.0: options, and the boards that they gave.
SEEDED = [
    (
        "--like 12#/345/6.. --moves 5 --each 2 --unsolvable 0",
        ["31#\n.24\n6.5\n", "12#\n4.5\n.36\n"],
    ),
    (
        "--like 2x3 --moves 4 --each 1 --unsolvable 1 --seed 7",
        ["412\n.53\n", "5.2\n134\n"],
    ),
]


class InterfaceTest(unittest.TestCase):
    def test_only_public_names_are_used(self):
        used = {
            node.attr
            for path in CLASSROOM.rglob("*.py")
            for node in ast.walk(ast.parse(path.read_text()))
            if isinstance(node, ast.Attribute)
            and getattr(node.value, "id", "") == "tile_game"
        }
        self.assertIn("judge", used)
        self.assertLessEqual(used, set(tile_game.__all__))


class MakeBoardsTest(ClassroomCase):
    def test_lengths_are_exact_and_outputs_are_canonical(self):
        like = "12#/345/.6."
        options = (
            "--like",
            like,
            "--moves",
            "3,9",
            "--each",
            3,
            "--unsolvable",
            0,
        )
        self.assertEqual(self.program("make_boards", "a", *options)[0], 0)
        distance = reference.distances(
            reference.default_goal(reference.board_of(like))
        )
        files = self.contents("a")
        boards = {
            name: reference.board_of(text)
            for name, text in files.items()
            if "_sol" not in name
        }
        self.assertEqual(
            sorted(map(distance.get, set(boards.values()))), [3, 3, 3, 9, 9, 9]
        )
        for name, board in boards.items():
            path = next(reference.shortest_solutions(board, distance))
            expected = map(reference.text_of, [board, *(it for _, it in path)])
            self.assertEqual(files[name + "_sol"], "\n".join(expected))
        self.program("make_boards", "b", *options)
        self.program("make_boards", "c", *options, "--seed", 2)
        self.assertEqual(self.contents("b"), files)
        self.assertNotEqual(self.contents("c"), files)

    def test_large_and_unsolvable_boards(self):
        self.program(
            "make_boards",
            "a",
            "--like",
            "5x5",
            "--moves",
            24,
            "--unsolvable",
            2,
        )
        files = self.contents("a")
        answers = [
            run("-", stdin=text)[1]
            for name, text in sorted(files.items())
            if "_sol" not in name
        ]
        self.assertEqual(
            answers, [files[name] for name in sorted(files) if "_sol" in name]
        )
        self.assertEqual([it.count("\n\n") for it in answers], [24, 24, 0, 0])
        self.assertEqual(answers[2:], ["No solution\n"] * 2)

    def test_a_seed_gives_the_boards_that_it_always_gave(self):
        for folder, (options, boards) in zip("ab", SEEDED):
            self.program("make_boards", folder, *options.split())
            files = self.contents(folder)
            starts = [files[it] for it in sorted(files) if "_sol" not in it]
            self.assertEqual(starts, boards)

    def test_a_goal_is_aimed_at_and_left_out_of_the_boards(self):
        self.write("like", "12\n3.\nGoal:\n.1\n23\n")
        for like in "like", "2x2 --goal empty-first", "2x2 --goal .1/23":
            options = f"a --moves 1 --unsolvable 1 --like {like}"
            out = self.program("make_boards", *options.split())[1]
            self.assertRegex(out, "with --goal (.1/23|empty-first)\n")
            files = self.contents("a")
            starts = {files[f"moves01-{n}.txt"] for n in "12"}
            self.assertEqual(starts, {"1.\n23\n", "21\n.3\n"})
            self.assertTrue(files["moves01-1.txt_sol"].endswith("\n.1\n23\n"))
            puzzle = tile_game.parse(files["unsolvable-1.txt"], ".1/23")
            self.assertFalse(tile_game.is_solvable(puzzle))
        both = "b", "--like", "like", "--goal", "snail"
        self.assert_refused(self.program("make_boards", *both), "of its own")

    def test_what_cannot_be_had_is_said(self):
        for options, cause in [
            ("--like 2x2 --moves 7", "only 0"),
            ("--like 2x2 --moves 1 --each 3", "only 2"),
            ("--like 1./.. --moves 1 --unsolvable 1", "unsolvable"),
            ("--like 12/3", "--like: line 1"),
            ("--like missing.txt", "missing.txt"),
            ("--goal 12/3.", "the goal is 2x2"),
            ("--goal missing.txt", "missing.txt"),
            (f"--like {EXAMPLES}/rush-hour.txt", "Rush Hour"),
            ("--moves 1,x", "whole number"),
            ("--each 0", "1 or more"),
        ]:
            self.assert_refused(
                self.program("make_boards", "a", *options.split()), cause
            )
        self.assertEqual(os.listdir(self.folder), [])

    def test_only_its_own_files_are_replaced(self):
        for seed in (1, 2):
            self.assertEqual(
                self.program("make_boards", "a", "--seed", seed)[0], 0
            )
        self.write("a/moves08-1.txt", "my own")
        before = self.contents("a")
        self.assert_refused(self.program("make_boards", "a"), "moves08-1.txt")
        self.assertEqual(self.contents("a"), before)


class GradeClassTest(ClassroomCase):
    def grade(self, submissions, *options):
        self.write("boards/a.txt", "..1")
        for name, code in submissions.items():
            self.write(f"class/{name}", code)
        status, _, err = self.program(
            "grade_class", "boards", "class", *options
        )
        self.assertEqual(status, 0, err)
        with open(self.folder / "marks/marks.csv", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def test_each_verdict(self):
        right = "print('1 L 1 L')\n"
        marks = self.grade(
            {
                "folder/tile_game.py": right,
                "long.py": "print('1 L 1 R 1 L 1 L')",
                "silent.py": "",
                "vague.py": "print('done')",
                "flood.py": "while True: print('x' * 9999)",
                "asks.py": "input()",
                "late.py": right + "raise SystemExit('oops')",
                "a_vandal.py": "import sys; open(sys.argv[1], 'w').write('1.')",
                "no_script/notes.txt": "",
            },
            "--timeout",
            60,
        )
        self.assertEqual(
            {
                name: (row["verdict"], row["moves"])
                for name, row in marks.items()
            },
            {
                "folder": ("shortest", "2"),
                "long": ("longer", "4"),
                "silent": ("wrong", ""),
                "vague": ("unreadable", ""),
                "flood": ("unreadable", ""),
                "asks": ("crash", ""),
                "late": ("shortest", "2"),
                "a_vandal": ("wrong", ""),
                "no_script": ("crash", ""),
            },
        )
        self.assertEqual({row["shortest"] for row in marks.values()}, {"2"})
        self.assertIn("EOFError", marks["asks"]["cause"])
        self.assertIn("oops", marks["late"]["cause"])
        self.assertEqual((self.folder / "boards/a.txt").read_text(), "..1")
        self.assertEqual(
            (self.folder / "marks/output/vague/a.txt.out").read_text(), "done\n"
        )

    @unittest.skipUnless(sys.platform == "linux", "looks in /proc")
    def test_a_program_is_ended_with_its_children(self):
        parent = (
            "import subprocess, sys, time\n"
            "code = 'import time; time.sleep(99)'\n"
            "print(subprocess.Popen([sys.executable, '-c', code]).pid, flush=True)\n"
        )
        marks = self.grade(
            {"stays.py": parent + "time.sleep(99)", "leaves.py": parent},
            "--timeout",
            3,
        )
        self.assertEqual(
            [marks[it]["verdict"] for it in ("stays", "leaves")],
            ["timeout", "unreadable"],
        )
        time.sleep(0.2)
        for name in marks:
            pid = int(
                (self.folder / f"marks/output/{name}/a.txt.out").read_text()
            )
            if os.path.exists(f"/proc/{pid}"):  # Then nobody has reaped it yet.
                with open(f"/proc/{pid}/stat") as file:
                    self.assertEqual(file.read().split()[2], "Z")

    def test_names_stay_text_in_a_command_and_in_a_spreadsheet(self):
        names = ["=1+1", "a b; echo {board}", "007"]
        self.write("launch.py", "import sys; print(open(sys.argv[1]).read())")
        command = (
            shlex.quote(sys.executable) + " launch.py {submission} {board}"
        )
        marks = self.grade(
            {f"{name}.answer": "1 L 1 L" for name in names},
            "--command",
            command,
        )
        self.assertEqual(set(marks), {"'=1+1", "a b; echo {board}", "'007"})
        self.assertEqual(
            {row["verdict"] for row in marks.values()}, {"shortest"}
        )

    def test_marks_that_were_edited_are_not_overwritten(self):
        self.grade({"a.py": ""})
        self.grade({"a.py": "print(1)"})
        edited = self.write("marks/marks.csv", "mine")
        self.assert_refused(
            self.program("grade_class", "boards", "class"), "marks.csv"
        )
        self.assertEqual(edited.read_text(), "mine")

    def test_bad_input(self):
        self.write("boards/a.txt", "..1")
        self.write("bad/a.txt", "1.\n?")
        self.write("class/a.py", "")
        for args, cause in [
            (["bad", "class"], "a.txt: line 2"),
            (["boards", "missing"], "missing"),
            (["boards", "class", "--timeout", "nan"], "--timeout"),
            (["boards", "class", "--longer", "1.5"], "--longer"),
            (["boards", "class", "--goal", "12/3."], "--goal: line 1"),
            (["boards", "class", "--rejudge"], "no marks"),
            (
                [
                    "boards",
                    "class",
                    "--command",
                    "no-such-program {submission}",
                ],
                "cannot run",
            ),
            (["boards", "class", "--command", "'"], "--command"),
        ]:
            self.assert_refused(self.program("grade_class", *args), cause)
        self.assertIn("not a sandbox", self.program("grade_class", "--help")[1])


class CompareHeuristicsTest(ClassroomCase):
    def with_program(self, code):
        path = f"import sys; sys.path.insert(0, {str(CLASSROOM)!r})\n"
        return self.python(
            "-c", f"{path}from compare_heuristics import *\n{code}"
        )

    def test_the_table(self):
        status, out, err = self.program(
            "compare_heuristics", "--moves", "2,14", "--each", 6
        )
        self.assertEqual((status, err), (0, ""))
        short, long = (
            list(map(float, re.findall(r"[\d.]+", row)))
            for row in out.splitlines()[2:]
        )
        self.assertEqual((short[:2], long[:2]), ([2, 4], [14, 6]))
        self.assertTrue(long[2] > long[4] > long[6])
        for generated, factor in zip(short[2::2], short[3::2]):
            self.assertAlmostEqual(factor + factor**2, generated, delta=0.1)

    def test_a_goal(self):
        options = "compare_heuristics", "--moves", 2, "--each", 99
        rows = self.program(*options, "--goal", "snail")[1].splitlines()
        self.assertEqual(
            rows[2].split()[:2], ["2", "8"]
        )  # The empty is central.

    def test_linear_conflict_never_overestimates(self):
        rng = random.Random(20)
        cases = [("87./654/321", 26)]
        for goal in ("123/45.", "1234/5.#.", "12/34/5./.."):
            distance = reference.distances(reference.board_of(goal))
            for board in rng.choices(list(distance), k=300):
                cases.append((reference.text_of(board), distance[board]))
        self.write("cases", repr(cases))
        out = self.with_program(
            "for text, moves in eval(open('cases').read()):\n"
            "    puzzle = tile_game.parse(text)\n"
            "    print(moves - linear_conflict(puzzle)(puzzle.start))"
        )[1]
        slack = list(map(int, out.split()))
        self.assertEqual((len(slack), min(slack)), (len(cases), 0))

    def test_a_longer_answer_gets_a_warning(self):
        err = self.with_program(
            "puzzle = tile_game.parse('724/5.6/831', 'empty-first')\n"
            "estimate = linear_conflict(puzzle)\n"
            "measure('bold', lambda state: 3 * estimate(state), [puzzle], 26)"
        )[2]
        self.assertIn("bold gave a longer answer", err)
