"""The chart of compare_heuristics.py, and its default solution lengths."""

import errno
import math
import os
import re
from unittest import mock
from xml.etree import ElementTree

from tests.support import CLASSROOM, reference
from tests.support.classroom import ClassroomCase

NAMES = ["misplaced", "manhattan", "linear conflict"]


def rows_of(table):
    """Each row's numbers, without the branching factors."""
    rows = re.sub(r"\(.*?\)", "", table).splitlines()[2:]
    return [list(map(float, row.split())) for row in rows]


def scale(chart, axis, convert):
    """A function from pixels to values, found from the numbers on an axis."""
    ticks = [
        (float(it.get(axis)), convert(int(it.text.replace(",", ""))))
        for it in chart.findall(f"*[@class='{axis}-axis']/{{*}}text")
    ]
    (begin, low), (end, high) = ticks[0], ticks[-1]
    return lambda at: low + (high - low) * (at - begin) / (end - begin or 1)


def lines_of(chart):
    """Each line's (moves, states) by its label, as a reader would find them."""
    moves, power = scale(chart, "x", float), scale(chart, "y", math.log10)
    lines = {}
    for group in chart.findall("*[@class='heuristic']"):
        points = group.find("{*}polyline").get("points").split()
        lines[group.find("{*}text").text] = [
            (round(moves(x)), 10 ** power(y))
            for x, y in (map(float, it.split(",")) for it in points)
        ]
    return lines


class CompareCase(ClassroomCase):
    def compare(self, *options):
        return self.program("compare_heuristics", *options)

    def table(self, *options):
        status, out, err = self.compare(*options)
        self.assertEqual((status, err), (0, ""))
        return out

    def run_code(self, code):
        path = f"import sys; sys.path.insert(0, {str(CLASSROOM)!r})\n"
        status, out, err = self.python("-c", path + code)
        self.assertEqual((status, err), (0, ""))
        return out


class PlotTest(CompareCase):
    def chart(self):
        return ElementTree.parse(self.folder / "a.svg").getroot()

    def test_the_chart_shows_the_table_on_a_log_scale(self):
        for moves in "1,2,7,14", "5":
            options = "--moves", moves, "--each", 3
            table = self.table(*options, "--plot", "a.svg")
            self.assertEqual(table, self.table(*options))
            rows = rows_of(table)
            lines = lines_of(self.chart())
            self.assertEqual(list(lines), NAMES)
            for column, points in enumerate(lines.values(), 2):
                self.assertEqual(len(points), len(rows))
                for (length, states), row in zip(points, rows):
                    self.assertEqual(length, row[0])
                    self.assertAlmostEqual(states / row[column], 1, delta=0.02)
        words = list(self.chart().itertext())
        self.assertIn("Solution length (moves)", words)
        self.assertIn("Mean states generated (log scale)", words)
        self.assertEqual(os.listdir(self.folder), ["a.svg"])

    def test_lines_that_coincide_can_be_told_apart_without_colour(self):
        self.table("--like", "1.", "--plot", "a.svg")
        groups = self.chart().findall("*[@class='heuristic']")
        dashes = {it[0].get("stroke-dasharray") for it in groups}
        self.assertEqual(len(dashes), len(NAMES))
        a, b, c = sorted(float(it.find("{*}text").get("y")) for it in groups)
        self.assertGreater(min(b - a, c - b), 14)
        self.assertLess(c, int(self.chart().get("height")))

    def test_searches_over_the_work_limit_are_named_and_left_out(self):
        with mock.patch("tile_game.ASTAR_LIMIT", 20):
            out = self.table("--moves", "2,18", "--each", 2, "--plot", "a.svg")
        self.assertEqual(out.count("over the limit"), len(NAMES))
        lines = lines_of(self.chart())
        self.assertEqual(
            {name: [it[0] for it in points] for name, points in lines.items()},
            {f"{name} (over the limit at 18)": [2] for name in NAMES},
        )

    def test_a_name_stays_text_even_with_nothing_to_plot(self):
        out = self.run_code(
            "from chart import draw_chart\n"
            r"print(draw_chart({'<b>&\0\xe9': {3: None}}).decode('ascii'))"
        )
        self.assertEqual(
            lines_of(ElementTree.fromstring(out)),
            {"<b>&\\x00\xe9 (over the limit at 3)": []},
        )

    def test_a_bad_path_is_refused_before_any_search(self):
        board = self.write("board.txt", "1.")
        (self.folder / "folder.svg").mkdir()
        for path, cause in [
            ("board.txt", "not an SVG file"),
            ("folder.svg", "not an SVG file"),
            ("missing/a.svg", "no folder missing"),
        ]:
            self.assert_refused(self.compare("--plot", path), cause)
        self.assertEqual(board.read_text(), "1.")

    def test_a_full_disk_leaves_the_old_chart(self):
        def fill_the_disk(path, data):
            path.write_text("half")
            raise OSError(errno.ENOSPC, "disk full")

        old = self.write("a.svg", "old")
        with mock.patch("pathlib.Path.write_bytes", fill_the_disk):
            status, _, err = self.compare("--moves", 2, "--plot", "a.svg")
        self.assertEqual((status, err.count("\n")), (2, 1))
        self.assertIn("disk full", err)
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(os.listdir(self.folder), ["a.svg"])


class DefaultLengthsTest(CompareCase):
    def test_a_small_shape_gets_lengths_up_to_its_longest(self):
        for like in "2..1/3.#4", "12/3.", "1../...", "1.":
            goal = reference.default_goal(reference.board_of(like))
            longest = max(reference.distances(goal).values())
            lengths = [row[0] for row in rows_of(self.table("--like", like))]
            self.assertEqual(len(lengths), min(5, longest))
            self.assertEqual(lengths[-1], longest)
            gaps = [b - a for a, b in zip([0, *lengths], lengths)]
            self.assertLessEqual(max(gaps) - min(gaps), 1)

    def test_other_shapes_keep_the_usual_lengths_and_boards(self):
        for like in "3x3", "2x3", "12x12":
            options = "--like", like, "--each", 1
            with mock.patch("tile_game.ASTAR_LIMIT", 2000):
                self.assertEqual(
                    self.table(*options),
                    self.table(*options, "--moves", "4,8,12,16,20"),
                )

    def test_lengths_with_too_few_boards_are_passed_over(self):
        # A 2x2 has two boards of each length up to 5, and one of length 6.
        out = self.run_code(
            "from common.boards import solved_like\n"
            "from common.sampling import Sampler\n"
            "for count in 1, 2:\n"
            "    sampler = Sampler(solved_like('2x2'), '1')\n"
            "    print(sampler.default_lengths([4, 8, 12], count))"
        )
        self.assertEqual(out, "[2, 4, 6]\n[2, 4, 5]\n")

    def test_lengths_that_cannot_be_had_get_a_remedy(self):
        for options, words in [
            ("--like 2..1/3.#4 --moves 16", ["no 16-move board", "up to 13"]),
            ("--like 1#.", ["no tile can move", "--like"]),
            ("--like 1#. --moves 1", ["no tile can move", "--like"]),
            ("--moves 0,4", ["includes 0", "1 or more"]),
        ]:
            self.assert_refused(self.compare(*options.split()), *words)
