"""Rush Hour, against a brute force on grids of letters."""

import random
from itertools import product

from tests.support import EXAMPLES, THOROUGH, FolderCase, run, stats_of, tuning
from tests.support.layouts import WORDS
from tests.support.reference import SHIFTS

TWO_BLUES = "RE\n0 2\n2 1\nh\nBL\n3 1\n1 2\nv\nBL\n4 2\n1 2\nv\n"


def slides(grid):
    """Each move with the grid after it, in canonical order."""
    for letter, (dy, dx) in SHIFTS.items():
        for name in sorted(set(grid) - set(".#")):
            own = [divmod(at, 6) for at in range(36) if grid[at] == name]
            bare = grid.replace(name, ".")
            for far in range(
                1, 5 if (own[0][0] == own[1][0]) == (dy == 0) else 0
            ):
                moved = [(y + dy * far, x + dx * far) for y, x in own]
                if not all(
                    0 <= y < 6 and 0 <= x < 6 and bare[6 * y + x] == "."
                    for y, x in moved
                ):
                    break
                cells = (
                    name if divmod(at, 6) in moved else bare[at]
                    for at in range(36)
                )
                yield f"{name} {far} {letter}\n", "".join(cells)


def brute_force(start):
    paths, queue = {start: ""}, [start]
    for grid in queue:
        if grid[17] == "A":
            return paths[grid]
        for move, child in slides(grid):
            if child not in paths:
                paths[child] = paths[grid] + move
                queue.append(child)
    return "No solution\n"


def random_grid(rng):
    grid = list("." * 12 + "AA" + "." * 22)
    grid[rng.choice([*range(12), *range(18, 36)])] = "#"
    for name in "BCDEFGHIJK":
        at, stride, length = (
            rng.randrange(36),
            rng.choice((1, 6, 6)),
            rng.choice((2, 2, 3)),
        )
        own = range(at, at + stride * length, stride)
        fits = own[-1] < 36 and (stride == 6 or at % 6 + length <= 6)
        if fits and all(grid[square] == "." for square in own):
            grid[at : own[-1] + 1 : stride] = name * length
    return "".join(grid)


def as_vehicles(grid):
    text = ""
    for name in sorted(set(grid) - {"."}):
        (y, x), (y2, x2) = (
            divmod(grid.index(name), 6),
            divmod(grid.rindex(name), 6),
        )
        text += f"{name}\n{x} {y}\n{x2 - x + 1} {y2 - y + 1}\n{'h' if y == y2 else 'v'}\n"
    return text


class RushHourTest(FolderCase):
    def test_random_boards_in_both_forms(self):
        rng, answers = random.Random(13), set()
        for _ in range(7 * THOROUGH):
            grid = random_grid(rng)
            answers.add(expected := brute_force(grid))
            self.assertEqual(run("-", stdin=grid), (0, expected, ""), grid)
            grid = grid.replace("#", ".")
            self.assertEqual(
                run("-", stdin=as_vehicles(grid)),
                (0, brute_force(grid), ""),
                grid,
            )
        self.assertIn("No solution\n", answers)
        self.assertGreater(len(answers), 4 * THOROUGH)

    def test_the_letter_example_is_right_in_any_spelling(self):
        text = (EXAMPLES / "rush-hour-letters.txt").read_text()
        expected = brute_force(text.replace("\n", ""))
        for form in (
            text,
            "Puzzle\n" + text,
            text.replace(".", "o"),
            text.replace("\n", "/"),
            " ".join(text),
            "15 " + text.replace("\n", "").replace(".", "o") + " 4780\n",
            "# from a card\n"
            + text.replace("\n", "  # a row\n# and then\n", 2),
        ):
            self.assertEqual(run("-", stdin=form)[1], expected, form)
        self.assertEqual(run("-", stdin=text.lower())[1].upper(), expected)

    def test_x_is_the_red_car_if_there_is_one(self):
        self.assertEqual(
            run("-", stdin="AA..../....../XX..../....../....../.....x")[1],
            "X 4 R\n",
        )

    def test_names_are_kept_as_given(self):
        self.assertEqual(
            run("-", stdin="Taxi\r\n3 0\r\n2 1\r\nH\r\n")[1], "Taxi 1 R\n"
        )

    def test_errors(self):
        for text, cause in [
            ("RE\n5 2\n2 1\nh", "line 2: vehicle RE is off"),
            ("RE\n0 2\n2 1\nv", "line 4"),
            ("RE\n0 2\n1 2\nv", "horizontal"),
            (
                "RE\n0 2\n2 1\nh\nBL\n1 1\n1 2\nv",
                "line 5: vehicle BL overlaps RE",
            ),
            ("RE\n0 2\n2 1\nh\nBL\n1 1", "line 5"),
            ("RE\n0 two\n2 1\nh", "line 2"),
            ("AA....\n......\nB.B...\n......\n......\n......", "line 3: 'B'"),
            ("AA....\n......\n.....\n......\n......\n......", "line 3"),
            ("BB..../....../....../....../....../......", "no red car"),
            ("PU\n0 0\n3 1\nh\nre\n2 2\n2 1\nh", "line 5: RE"),
            ("AA..../" + "....../" * 6, "six rows"),
            ("AA....\n" + "......\n" * 5 + "BB...", "line 7"),
            ("aa..../....../xx..../....../....../......", "unclear"),
        ]:
            self.assert_refused(run("-", stdin=text), cause)
        self.assert_refused(
            run("--goal", "snail", "-", stdin=TWO_BLUES), "Rush Hour"
        )
        self.assert_refused(
            run("--limit", 1, "-", stdin=TWO_BLUES), "--limit", status=3
        )

    def test_solvable_and_stats(self):
        self.assertEqual(
            run("--solvable", "-", stdin=TWO_BLUES)[1], "Solvable\n"
        )
        self.assertEqual(
            run("--solvable", "-", stdin="AA.BB." + "." * 30)[1],
            "No solution\nthe red car A can never reach the right edge\n",
        )
        stats = stats_of(run("--stats", "-", stdin=TWO_BLUES)[2])
        self.assertEqual(
            (stats["moves"], stats["method"]), ("3", "breadth-first")
        )

    def test_check_follows_either_vehicle_of_a_repeated_name(self):
        for answer, verdict in [
            ("BL 1 D\nBL 1 U\nRE 4 R", "OK: 3 moves, shortest"),
            ("re 1 r\nbl 1 u\nbl 1 d\nre 3 r\n", "OK: 4 moves, shortest is 3"),
            ("BL 1 U\nRE 4 R", "WRONG: line 2: 'RE 4 R' is not legal"),
            ("BL 1 U\n", "WRONG: line 1: it stops early"),
            ("No solution", "WRONG: line 1"),
        ]:
            self.assertIn(
                verdict,
                run("--check", self.write("a", answer), "-", stdin=TWO_BLUES)[
                    1
                ],
            )

    def test_ties_go_right_down_left_and_up(self):
        # Most of these moves could be made in any order.
        for rows, ways in [
            ("..C..G/..CB.G/AACB.G/....EE/....../#FF...", "RDLDUR"),
            ("..C.../..C.#./AAC.H./....H./....../#FF...", "RDDR"),
        ]:
            out = run("--board", rows)[1]
            self.assertEqual(out, brute_force(rows.replace("/", "")))
            self.assertEqual("".join(out.split()[2::3]), ways)

    def test_ties_between_vehicles_go_by_the_alphabet_in_either_case(self):
        out = run("--board", "....../..bC../AAbC../..##../....../......")[1]
        self.assertEqual(out, "b 1 U\nC 1 U\nA 4 R\n")

    def test_sliding_on_square_by_square_is_one_move(self):
        board = self.write("board", "RE\n1 2\n2 1\nh\n")
        out = run("--play", board, stdin="right\nright\nRE 1 R\n")[1]
        self.assertIn("Solved in 1 move; the shortest is 1.", out)

    def test_a_small_r_among_capitals_is_the_red_car(self):
        self.assertEqual(
            run("--board", "AA..../....../.rr.../" + "....../" * 3)[1],
            "r 3 R\n",
        )
        self.assertEqual(
            run("--board", "rr..../....../.aa.../" + "....../" * 3)[1],
            "a 3 R\n",
        )

    def test_a_red_car_in_doubt_is_refused(self):
        for rows in ("AA..../....../.PP.../", "....../aa..../.rr.../"):
            result = run("--board", rows + "....../" * 3)
            self.assert_refused(result, "red car", "X")
        # With nothing along the third row, there is no other candidate.
        crossed = "AA..../...B../...B../" + "....../" * 3
        self.assertEqual(run("--board", crossed)[1], "A 4 R\n")

    def test_a_grid_in_another_form_gets_an_error_about_rush_hour(self):
        rows = ["..B...", "..B...", "XXB...", "......", "....CC", "......"]
        for grid in [
            [row + "." for row in [*rows, "......"]],
            [row[:5] for row in rows[:3]] + ["....."] * 2,
            [row.replace(".", "o")[:4] for row in rows[:4]],
            [" ".join(row).replace(".", "_") for row in rows],
            [row.replace(".", "0") for row in rows],
            ["Level 3", *(row.replace(".", "-").lower() for row in rows)],
        ]:
            result = run("-", stdin="\n".join(grid))
            self.assert_refused(result, "Rush Hour")
            self.assertNotIn("tile", result[2])
        for text in ("1 2 ..\n3 4 b", "Well... no board", "12\n."):
            self.assertNotIn("Rush Hour", run("-", stdin=text)[2])

    def test_generated_counts_each_new_state_once(self):
        # A lone car has four other places. The goal is the last of them.
        stats = stats_of(run("--stats", "--board", "AA" + "." * 34)[2])
        self.assertEqual((stats["expanded"], stats["generated"]), ("4", "4"))

    def test_by_default_the_search_is_limited(self):
        board = EXAMPLES / "rush-hour-letters.txt"
        with tuning(RUSH_HOUR_LIMIT=100):
            result = run(board)
            self.assertEqual(run("--limit", 10**6, board)[0], 0)
        self.assert_refused(result, "higher --limit", status=3)
        self.assertNotRegex(result[2], "heuristic|shortest|fast")

    def test_moves_in_every_notation(self):
        rng = random.Random(19)
        board = EXAMPLES / "rush-hour.txt"
        right = [line.split() for line in run(board)[1].splitlines()]

        def verdict(form, moves):
            text = "A solution, as name and move:\n"
            for n, (name, far, way) in enumerate(moves, 1):
                minus = "-" * (way in "LU")
                text += form.format(
                    n=n,
                    name=name,
                    far=far,
                    way=way,
                    word=WORDS[way],
                    signed=minus + far,
                    sign=minus or "+",
                )
            return run(
                "--check",
                self.write("answer", text + "\n8 moves\nFor 7 cars\nred = 1"),
                board,
            )[1]

        for form in [
            "{name} {far} {word}\n", "{name}{way}{far}\n", "{name}{sign}{far} ", "{name},{signed}\n",
            "{n}. {name} {way} {far}\n", "Step {n}: move car {name} {word} by {far} squares\n",
            "('{name}', {signed}), ", "{name}: {sign}{far}\n", "{name}{far}{way}\n",
        ]:  # fmt: skip
            self.assertEqual(
                verdict(form, right), "OK: 8 moves, shortest\n", form
            )
            for _ in range(5):
                at = rng.randrange(len(right))
                name, far, way = right[at]
                wrong = rng.choice(
                    [[], [[name, "7", way]], [["ZZ", far, way], right[at]]]
                )
                if wrong[1:] and "{signed}" in form:  # `ZZ,2` may be a remark.
                    continue
                self.assertRegex(
                    verdict(form, right[:at] + wrong + right[at + 1 :]),
                    "^(WRONG|UNREADABLE)" if wrong[1:] else "^WRONG",
                    (form, wrong),
                )

    def test_a_vehicle_may_be_named_as_a_direction_is(self):
        forms = "B,2 D,-1 A,4", "B, 2, D, -1, A, 4", "B,2,D D,1,U A,4,R"
        for name, form in product("RDLU", forms):
            board = "....../..B.D./AAB.D./....../....../......"
            board = board.replace("D", name)
            answer = self.write("answer", form.replace(" D", f" {name}"))
            self.assertEqual(
                run("--check", answer, "--board", board)[1],
                "OK: 3 moves, shortest\n",
                (name, form),
            )

    def test_a_broken_move_is_no_remark(self):
        for line in ("RE -1 R", "RE 1 Q", "re 0 r"):
            answer = self.write("answer", f"{line}\nBL 1 D\nBL 1 U\nRE 4 R")
            self.assertRegex(
                run("--check", answer, "-", stdin=TWO_BLUES)[1],
                "^(WRONG|UNREADABLE): line 1",
            )
