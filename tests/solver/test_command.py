"""Options, batches and --save."""

import contextlib
import os
import runpy
import subprocess
import sys
import unittest
from unittest import mock

import tile_game
from tests.support import (
    EXAMPLES,
    ROOT,
    SAMPLE,
    SAMPLE_MOVES,
    THOROUGH,
    FolderCase,
    printed,
    process,
    reference,
    run,
    stats_of,
)


class OptionsTest(FolderCase):
    def test_a_solved_start_prints_once_and_has_no_moves(self):
        self.assertEqual(run("-", stdin="1."), (0, "1.\n", ""))
        self.assertEqual(run("--moves", "-", stdin="1."), (0, "", ""))

    def test_standard_input_of_a_real_process(self):
        done = process("-", "--moves", stdin=SAMPLE.encode("utf-16"))
        self.assertEqual(
            (done.returncode, done.stdout), (0, SAMPLE_MOVES.encode())
        )

    def test_help_and_version(self):
        status, out, _ = run("--help")
        self.assertEqual((status, out), (0, run("-h")[1]))
        self.assertIn("python tile_game.py", out.splitlines()[-1])
        self.assertEqual(
            run("--version"), (0, f"tile_game.py {tile_game.__version__}\n", "")
        )

    def test_bad_input_names_the_file_and_line(self):
        path = self.write("bad.txt", "1.\n2?")
        self.assert_refused(run(path), f"{path}: line 2: ")

    def test_heuristics_give_one_answer_for_more_and_more_work(self):
        runs = [
            run(
                "--heuristic",
                name,
                "--stats",
                "--goal=empty-first",
                "--board=2.5/136/748",
            )
            for name in ("manhattan", "misplaced", "none")
        ]
        self.assertEqual(len({out for _, out, _ in runs}), 1)
        stats = [stats_of(err) for _, _, err in runs]
        self.assertEqual(
            " ".join(stats[0]),
            "moves shortest method expanded generated seconds",
        )
        self.assertEqual(
            {(s["moves"], s["shortest"], s["method"]) for s in stats},
            {("13", "yes", "A*")},
        )
        expanded = [int(s["expanded"]) for s in stats]
        self.assertTrue(expanded[0] < expanded[1] < expanded[2], expanded)

    def test_the_counters_mean_what_the_readme_says(self):
        stats = stats_of(run("--stats", "-", stdin="..1")[2])
        self.assertEqual((stats["expanded"], stats["generated"]), ("2", "3"))

    def test_a_search_that_outgrows_its_limit_says_what_to_try(self):
        for option in ("--shortest", "--heuristic=none"):
            result = run(option, "--limit", 50, "-", stdin="867/254/3.1")
            self.assert_refused(result, "--limit", status=3)

    def test_import_does_no_work_and_promises_little(self):
        code = "import sys, tile_game; assert not {'argparse', 'dataclasses', 'random'} & {*sys.modules}"
        done = subprocess.run(
            [sys.executable, "-S", "-c", code], cwd=ROOT, capture_output=True
        )
        self.assertEqual(
            (done.returncode, done.stdout, done.stderr), (0, b"", b"")
        )
        solution = tile_game.solve(tile_game.parse(".1"))
        self.assertEqual(
            (solution.moves, solution.boards), (((1, "L"),), ((0, 1), (1, 0)))
        )
        self.assertEqual(tile_game.format_solution(None), "No solution\n")

    def test_only_terminal_settings_are_read_from_the_environment(self):
        asked = set()

        class Spy(dict):
            def get(self, name, default=None):
                asked.add(name)
                return default

            __getitem__ = __contains__ = get

        expected = run("--moves", EXAMPLES / "fifteen.txt")
        with mock.patch("os.environ", Spy()):
            runpy.run_path(str(ROOT / "tile_game.py"))  # As it is imported,
            self.assertEqual(run("--moves", EXAMPLES / "fifteen.txt"), expected)
            self.assertEqual(asked, set())
            with (
                mock.patch("os.isatty"),
                mock.patch("os.get_terminal_size", return_value=(80, 24)),
                open(os.devnull, "w") as null,
                contextlib.redirect_stdout(null),
                mock.patch("os.name", "other"),
            ):
                tile_game.main(["--animate", "--board", "1."])
        self.assertLessEqual({"TERM"}, asked)
        self.assertLessEqual(asked, {"TERM", "NO_COLOR"})


class BatchTest(FolderCase):
    def test_results_come_in_name_order_and_a_bad_file_stops_nothing(self):
        for name, text in [
            ("c", "21."),
            ("b", "?"),
            ("a", ".1"),
            (".hidden", "?"),
            ("a_sol", "?"),
            ("desktop.ini", "?"),
            ("Thumbs.db", "?"),
        ]:
            self.write(name, text)
        a, b, c = (self.folder / name for name in "abc")
        expected = f"==> {a} <==\n1 L\n\n==> {c} <==\nNo solution\n"
        for paths in ([self.folder], [c, b, a]):
            status, out, err = run("--moves", *paths)
            self.assertEqual((status, out, err.count("\n")), (2, expected, 1))
            self.assertTrue(err.startswith(f"{b}: line 1: "))
        self.assertEqual(len(os.listdir(self.folder)), 7)

    def test_the_highest_status_wins(self):
        paths = self.write("a", "867/254/3.1"), self.write("b", "?")
        self.assertEqual(run("--shortest", "--limit", 5, *paths)[0], 3)

    def test_an_empty_folder_is_an_error(self):
        self.assert_refused(run(self.folder), "no files")

    def test_save_writes_what_would_be_printed(self):
        board = self.write("a", SAMPLE)
        self.assertEqual(run("--save", self.folder), (0, "", ""))
        self.assertEqual(sorted(os.listdir(self.folder)), ["a", "a_sol"])
        self.assertEqual(
            (self.folder / "a_sol").read_bytes(), run(board)[1].encode()
        )

    def test_an_interrupted_save_keeps_the_old_file(self):
        board, old = self.write("a", SAMPLE), self.write("a_sol", "old")
        interrupt = mock.patch("os.replace", side_effect=KeyboardInterrupt)
        with interrupt, self.assertRaises(KeyboardInterrupt):
            run("--save", board)
        self.assertEqual(
            (sorted(os.listdir(self.folder)), old.read_text()),
            (["a", "a_sol"], "old"),
        )

    @unittest.skipUnless(os.name == "posix", "needs file modes")
    def test_save_keeps_the_mode_of_the_old_file(self):
        board, old = self.write("a", SAMPLE), self.write("a_sol", "old")
        old.chmod(0o604)
        run("--save", board)
        self.assertEqual(
            (old.stat().st_mode & 0o777, old.read_text()),
            (0o604, run(board)[1]),
        )

    def test_stats_name_each_board_of_a_batch(self):
        a, b = self.write("a", ".1"), self.write("b", "..1")
        for extra in ([], ["--save"]):
            lines = run("--stats", *extra, self.folder)[2].splitlines()
            self.assertEqual(
                lines[0:2] + lines[7:9],
                [f"board: {a}", "moves: 1", f"board: {b}", "moves: 2"],
            )

    def test_a_save_that_cannot_write_says_so(self):
        (self.folder / "a_sol").mkdir()
        self.assert_refused(
            run("--save", self.write("a", SAMPLE)), "cannot write"
        )
        self.assertEqual(sorted(os.listdir(self.folder)), ["a", "a_sol"])


class ShuffleTest(FolderCase):
    def test_shuffles_reach_every_solvable_start_and_no_other(self):
        for text in (
            "12/3.",
            "12#/3.4/#56",
            "1.#2./##3##",
            "123/#.#/#.#",
            "12#/3../#4#",
        )[: 3 + THOROUGH]:
            goal = self.write("goal", text)
            solvable = set(reference.distances(reference.board_of(text)))
            puzzle = tile_game.parse(text, text)
            states = {
                tile_game.shuffle(puzzle, seed)
                for seed in range(12 * len(solvable))
            }
            boards = {
                reference.board_of(printed(puzzle.width, s)) for s in states
            }
            self.assertEqual(
                boards, solvable - {reference.board_of(text)}, text
            )
            out = run("--shuffle", 1, "--goal", goal, goal)[1]
            self.assertIn(reference.board_of(out), boards)

    def test_shuffles_keep_parity(self):
        solvable = reference.distances(reference.board_of("123/45."))
        for seed in range(50):
            self.assertIn(
                reference.board_of(
                    run("--shuffle", seed, "-", stdin="213/45.")[1]
                ),
                solvable,
            )

    def test_a_seed_means_the_same_on_every_python(self):
        self.assertEqual(
            run("--shuffle", 1, EXAMPLES / "eight.txt"),
            (0, "17.\n834\n625\n", ""),
        )
