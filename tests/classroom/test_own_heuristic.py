"""The option --heuristic of compare_heuristics.py."""

import random
import re

from tests.support import THOROUGH, reference, state_of
from tests.support.classroom import ClassroomCase

MINE = """
from helper import away

def manhattan(state):
    return sum(away(square, tile - 1) for square, tile in enumerate(state) if tile)

def with_empty(state):
    return manhattan(state) + away(state.index(0), len(state) - 1)

def straight_line_distance_of_all_the_tiles(state):
    return manhattan(state) * 0.1 * 10

def patchy(state):
    return manhattan(state) if state[0] == 1 else 0

def low(state):
    return manhattan(state) - 1

if __name__ == "__main__":
    raise SystemExit("the solver ran")
"""
HELPER = "def away(a, b): return abs(a // 3 - b // 3) + abs(a % 3 - b % 3)"


class OwnHeuristicTest(ClassroomCase):
    as_process = True  # A student's file changes sys.path and sys.modules.

    def setUp(self):
        super().setUp()
        self.write("my/mine.py", MINE)
        self.write("my/helper.py", HELPER)

    def attempt(self, *sources, options="--like 2x3 --moves 3"):
        words = [word for it in sources for word in ("--heuristic", it)]
        return self.program("compare_heuristics", *words, *options.split())

    def report(self, *functions, **options):
        sources = (it if ":" in it else f"my/mine.py:{it}" for it in functions)
        status, out, err = self.attempt(*sources, **options)
        self.assertEqual(status, 0, err)
        return out

    def test_an_overestimate_is_shown_on_the_simplest_board(self):
        self.assertIn(
            "with_empty overestimates: it gives 2 on this board, which needs 1"
            " move.\n\n    123\n    4.5\n",
            self.report("with_empty"),
        )

    def test_each_finding(self):
        out = self.report("patchy", "low", "manhattan")
        self.assertIn(
            "patchy is admissible, but not consistent. Tried all 360", out
        )
        self.assertIn("low is not consistent: it gives -1 at the goal", out)
        self.assertIn("mine.py:manhattan is admissible and consistent", out)

    def test_a_function_for_another_goal(self):
        options = "--like 2x3 --goal empty-first --moves 3"
        out = self.report("manhattan", options=options)
        self.assertRegex(out, "needs 0 moves. If .* another goal, give --goal")

    def test_a_large_shape_is_not_claimed_in_full(self):
        self.write("zero.py", "def h(state): return 0")
        out = self.report("zero.py:h", options="--like 20x20 --moves 1")
        found = re.search(r"Tried the ([\d,]+) states within (\d+) moves", out)
        cells = [*map(str, range(1, 400)), "."]
        layers = [{reference.reshape(cells, 20)}]
        seen = set(layers[0])
        for _ in range(int(found[2])):
            near = {
                it
                for board in layers[-1]
                for _, it in reference.children(board)
            }
            layers.append(near - seen)
            seen |= near
        self.assertEqual(found[1], f"{len(seen):,}")

    def test_random_tables_against_brute_force(self):
        rng = random.Random(39)
        goal = reference.board_of("12#/3..")
        distance = reference.distances(goal)
        tables = []
        for _ in range(20 * THOROUGH):
            table = dict(distance)
            for board in rng.sample(list(distance)[1:], rng.randrange(3)):
                table[board] += rng.choice([-3, -2, -1, -0.5, 0.5, 1])
            tables.append(table)
        self.write(
            "tables.py",
            "".join(
                f"h{number} = { {state_of(it): h for it, h in table.items()} }.get\n"
                for number, table in enumerate(tables)
            ),
        )
        names = (f"tables.py:h{number}" for number in range(len(tables)))
        out = self.report(*names, options="--like 12#/3.. --moves 1")
        kinds = set()
        for number, table in enumerate(tables):
            too_high = [
                distance[it] for it in table if table[it] > distance[it]
            ]
            is_consistent = all(
                table[board] <= 1 + table[child]
                for board in table
                for _, child in reference.children(board)
            )
            if too_high:
                kind = "neither admissible"
                self.assertRegex(
                    out, f"h{number} over.* needs {min(too_high)} m"
                )
            else:
                kind = "admissible and" if is_consistent else "admissible, but"
            self.assertIn(f"h{number} is {kind}", out)
            kinds.add(kind)
        self.assertEqual(len(kinds), 3)

    def test_the_table_and_the_chart_have_a_column_for_each(self):
        long = "straight_line_distance_of_all_the_tiles"
        options = "--like 2x3 --moves 9 --plot a.svg"
        out = self.report("manhattan", long, long, options=options)
        self.assertIn(f"{long} is admissible and consistent", out)
        header, row = out.splitlines()[-2:]
        headings = re.split("  +", header)
        self.assertEqual(
            [it.replace("\\", "/") for it in headings[3:]],
            ["manhattan", "linear conflict", "my/mine.py:manhattan", long],
        )
        ends = [
            [it.end() for it in re.finditer(r"\S(?=  |$)", line)]
            for line in (header, row)
        ]
        self.assertEqual(ends[0], ends[1])
        cells = re.split("  +", row.strip())
        self.assertEqual(cells[3], cells[5])
        self.assertIn(f">{long}<", (self.folder / "a.svg").read_text())

    def test_each_mistake_gets_one_line(self):
        for code, *words in [
            ("def g(state): return 0", "no function called h"),
            ("h = 3", "no function called h"),
            ("def h(state:\n", "line 1", "not valid Python"),
            ("\0", "bad.py"),
            ("import missing", "line 1", "No module named 'missing'"),
            ("\nboard = input()", "line 2", "__main__"),
            ("def h(state, goal): return 0", "123/45.", "one argument"),
            ("def h(state):\n  return state[0][0]", "line 2", "TypeError"),
            ("def h(state): raise SystemExit('a\\nb')", "SystemExit: a b"),
            ("def h(state): return h(state)", "RecursionError"),
            ("def h(state): return 1 // (state[0] - 4)", "board 4"),
            ("def h(state): pass", "returned None", "a number"),
            ("def h(state): return '3\\x1b'", "returned '3\\x1b'"),
            ("def h(state): return float('nan')", "returned nan"),
        ]:
            self.write("bad.py", code)
            result = self.attempt("my/mine.py:low", "bad.py:h")
            self.assert_refused(result, *words)
        for source, word in [
            ("gone.py:h", "gone.py does not exist"),
            ("my:h", "is a folder"),
            ("my/mine.py", "mine.py:estimate"),
        ]:
            self.assert_refused(self.attempt(source), word)
