"""What release 1.0.0 promised: its output, its statuses and its functions."""

import json
import os
import shutil
import unittest

import tile_game
from tests.support import EXAMPLES, ROOT, SAMPLE, FolderCase, run

# Recorded by running release 1.0.0. Add to it, but never record it again.
RELEASED = json.loads(
    (ROOT / "tests" / "support" / "released.json").read_text()
)


class CommandTest(FolderCase):
    def test_every_option_prints_what_it_did(self):
        newer = shutil.ignore_patterns("small.txt*")
        shutil.copytree(EXAMPLES, self.folder / "examples", ignore=newer)
        for name, text in RELEASED["files"].items():
            self.write(name, text)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        for then in RELEASED["runs"]:
            with self.subTest(then["args"]):
                status, out, err = run(
                    *then["args"].split(), stdin=then["stdin"]
                )
                self.assertEqual(status, then["status"])
                # The player is no longer given the credit for `solve`.
                out = out.replace("The solver finished it in", "Solved in")
                self.assertEqual(out.replace(os.sep, "/"), then["stdout"])
                if "stats" in then:
                    self.assertEqual(err.splitlines()[:-1], then["stats"])


class InterfaceTest(unittest.TestCase):
    def test_the_keywords_of_solve(self):
        puzzle = tile_game.parse(SAMPLE)
        expected = (EXAMPLES / "sample.txt_sol").read_text()
        for keywords in (
            {"heuristic": "misplaced"},
            {"shortest": True, "limit": 10_000},
            {"fast": True, "work": tile_game.Work()},
        ):
            solution = tile_game.solve(puzzle=puzzle, **keywords)
            self.assertEqual(
                tile_game.format_solution(solution=solution), expected
            )

    def test_no_solution(self):
        puzzle = tile_game.parse("21.")
        self.assertIs(tile_game.is_solvable(puzzle=puzzle), False)
        self.assertIsNone(tile_game.solve(puzzle))
        self.assertEqual(tile_game.format_solution(None), "No solution\n")
