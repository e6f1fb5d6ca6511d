"""The programs that make boards and compare heuristics, end to end."""

import os
import random
import re
import unittest

import tile_game
from tests.support import (
    CLASSROOM,
    EXAMPLES,
    THOROUGH,
    reference,
    run,
    solver_names_used_in,
)
from tests.support.classroom import ClassroomCase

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
        used = solver_names_used_in(CLASSROOM)
        self.assertIn("judge", used)
        self.assertLessEqual(used, {*tile_game.__all__, "__file__"})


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
            ("--like 2x2 --moves 7", "no 7-move board"),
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

    def test_it_adds_to_a_folder(self):
        options = "make_boards", "a", "--moves", 4
        self.program(*options)
        self.write("a/moves04-3.txt", "my own")
        before = self.contents("a")
        self.assertIn("Wrote 0 boards", self.program(*options)[1])
        self.program(*options, "--like", "2x3")
        after = self.contents("a")
        self.assertLessEqual(before.items(), after.items())
        new = {f"moves04-{n}.txt{end}" for n in "45" for end in ("", "_sol")}
        self.assertEqual(after.keys() - before.keys(), new)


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
        # The empty is central.
        self.assertEqual(rows[2].split()[:2], ["2", "8"])

    def test_linear_conflict_never_overestimates(self):
        rng = random.Random(20)
        cases = [("87./654/321", 26)]
        for goal in ("123/45.", "1234/5.#.", "12/34/5./.."):
            distance = reference.distances(reference.board_of(goal))
            for board in rng.choices(list(distance), k=75 * THOROUGH):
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
            "print_table({'bold': lambda it: 3 * estimate(it)}, {26: [puzzle]})"
        )[2]
        self.assertIn("bold gave a longer answer", err)
