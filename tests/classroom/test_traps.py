"""The trap boards of make_boards.py."""

import io
from collections import Counter
from unittest import mock

from tests.support import SLOW, buggy, reference
from tests.support.classroom import ClassroomCase, classroom_module

# Recorded from release 1.4.0: the default boards, in the order of their names.
OLD_DEFAULTS = [
    ".13\n426\n758\n",
    "123\n468\n75.\n",
    "413\n256\n78.\n",
    ".52\n183\n476\n",
    "742\n813\n.56\n",
    "162\n485\n73.\n",
]


class Terminal(io.StringIO):
    def isatty(self):
        return True


class TrapsTest(ClassroomCase):
    def make(self, folder, options=""):
        """Make boards. Return the shortest path of each, by its file's name."""
        status, self.out, err = self.program(
            "make_boards", folder, *options.split()
        )
        self.assertEqual((status, err), (0, ""))
        return {
            name[: -len(".txt_sol")]: [
                reference.board_of(it) for it in text.split("\n\n")
            ]
            for name, text in sorted(self.contents(folder).items())
            if name.endswith("_sol") and "unsolvable" not in name
        }

    def traps(self, folder, options=""):
        paths = self.make(folder, options)
        return {name: paths[name] for name in paths if name.startswith("trap")}

    def caught(self, programs, paths):
        lengths = {path[0]: len(path) - 1 for path in paths.values()}
        goal = next(iter(paths.values()))[-1]
        return Counter(
            it.bug for it in programs if buggy.is_caught(it, lengths, goal)
        )

    def assert_catches_most(self, paths):
        caught = self.caught(buggy.programs(seed=39), paths)
        self.assertGreaterEqual(sum(caught.values()), 85, caught)
        self.assertEqual(caught.keys(), set(buggy.BUGS))
        right = buggy.programs(seed=39, each=6, bugs=[None])
        self.assertEqual(self.caught(right, paths), {})
        self.assertLessEqual(max(map(len, paths.values())) - 1, 16)

    def test_the_default_set_is_the_old_one_and_eight_traps(self):
        old, new = self.make("old", "--traps 0"), self.make("new")
        starts = [reference.text_of(path[0]) for path in old.values()]
        self.assertEqual(starts, OLD_DEFAULTS)
        self.assertEqual(list(new), [*old, *(f"trap-{n}" for n in range(1, 9))])
        self.assertLessEqual(
            self.contents("old").items(), self.contents("new").items()
        )
        self.assert_catches_most(new)

    @SLOW
    def test_other_goals_and_shapes(self):
        for folder, options in enumerate(
            ["--goal snail", "--goal empty-first", "--like 123/456/7.."]
        ):
            with self.subTest(options):
                self.assert_catches_most(self.make(str(folder), options))

    def test_each_trap_is_new_and_has_the_canonical_answer(self):
        like = "--like 2..1/3.#4 --goal 43.2/..#1"
        paths = self.make("a", f"{like} --moves 7 --each 9 --traps 12")
        self.assertLessEqual({"trap-1", "trap-12"}, paths.keys())
        self.assertEqual(len({path[0] for path in paths.values()}), 9 + 12)
        distance = reference.distances(reference.board_of("43.2/..#1"))
        for start, *rest in paths.values():
            best = next(reference.shortest_solutions(start, distance))
            self.assertEqual(rest, [board for _, board in best])

    def test_a_seed_gives_the_same_traps_whatever_else_is_made(self):
        first = self.traps("a", "--like 2x3")
        self.assertEqual(len(first), 8)
        other_options = "--like 2x3 --moves 1 --unsolvable 3 --traps 8"
        self.as_process = True  # Another process has another hash seed.
        self.assertEqual(self.traps("b", other_options), first)
        self.assertNotEqual(self.traps("c", "--like 2x3 --seed 2"), first)
        self.assertEqual(self.traps("a", "--like 2x3"), first)
        self.assertIn("Wrote 0 boards", self.out)
        self.assertEqual(self.traps("d", "--like 2x3 --moves 4"), {})

    def test_a_shape_with_too_few_traps(self):
        self.assertEqual(self.traps("a", "--like 2x2"), {})
        self.assertIn("Found 0 of 8 traps: that is all", self.out)
        found = self.traps("b", "--like 2x3 --traps 999")
        self.assertIn(f"Found {len(found)} of 999 traps: that is all", self.out)
        self.assertGreater(len(found), 8)

    def test_a_large_shape_stops_at_the_work_limit(self):
        hunt = classroom_module("traps.hunt")
        with mock.patch.object(hunt, "LARGE_WORK_LIMIT", 1_500_000):
            found = self.traps("a", "--like 8x8 --traps 99")
        self.assertIn(f"{len(found)} of 99 traps within the work", self.out)
        self.assertLessEqual(max(map(len, found.values())) - 1, 16)
        greedy = buggy.programs(seed=1, each=3, bugs=["h alone"])
        self.assertTrue(self.caught(greedy, found))

    def test_progress_shows_on_a_terminal_and_is_erased(self):
        progress = classroom_module("make_boards").Progress()
        with mock.patch("sys.stderr", Terminal()) as terminal:
            for share in 0, 0.001, 0.5:
                progress.show(share)
            progress.erase()
        lines = terminal.getvalue().split("\r")
        self.assertEqual(
            lines[1:3], ["Looking for traps: 0%", "Looking for traps: 50%"]
        )
        self.assertEqual(lines[3:], [" " * len(lines[2]), ""])
