"""The pictures of solutions, read back from their SVG and replayed."""

import os
import random
import re
import shlex
import unittest
from xml.etree import ElementTree

import tile_game
from tests.support import (
    BARE_PYTHON,
    EXAMPLES,
    ROOT,
    FolderCase,
    process,
    reference,
    run,
    solver_names_used_in,
)

PICTURES = EXAMPLES / "pictures"
SQUARE = 48
WAYS = {"R": (1, 0), "D": (0, 1), "L": (-1, 0), "U": (0, -1)}
WORDS = {"R": "right", "D": "down", "L": "left", "U": "up"}

# A red car whose name is markup, and two vehicles that share a name.
ODD_NAMES = (
    "<b>&\n0 2\n2 1\nh\n"
    "\u00e9]]>\n2 1\n1 2\nv\n"
    "BL\n4 0\n1 3\nv\n"
    "BL\n3 5\n2 1\nh\n"
)
BLOCKED = "..B.../XXB..#/..B.../....../AAA.../......"
CARD = "AA...O/P..Q.O/PXXQ.O/P..Q../B...CC/B.RRR."


def draw(*args, stdin="", **options):
    """Run the program. Return (status, stdout, stderr)."""
    done = process(
        *args,
        stdin=stdin.encode(),
        command=[BARE_PYTHON, PICTURES / "draw.py"],
        env={"PYTHONPATH": "", "PYTHONIOENCODING": "cp1252"},
        **options,
    )
    out = (done.stdout or b"").decode("ascii")
    return done.returncode, out, done.stderr.decode("cp1252")


def of_class(parent, name):
    return [it for it in parent.iter() if name in it.get("class", "").split()]


def texts(parent):
    return [it.text for it in parent.findall(".//{*}text")]


def numbers(text):
    return [float(it) for it in re.findall(r"-?[\d.]+", text)]


def keyframes(animation):
    times = numbers(animation.get("keyTimes"))
    return list(zip(times, animation.get("values").split(";")))


def place(element, time=None):
    """The (column, row) of an element, at a time from 0 to 1 if it moves."""
    point = numbers(element.get("transform"))[:2]
    movement = element.find("{*}animateTransform")
    if time is not None and movement is not None:
        frames = keyframes(movement)
        begin, source = [it for it in frames if it[0] <= time][-1]
        end, target = next(it for it in frames if it[0] > time)
        share = (time - begin) / (end - begin)
        pairs = zip(numbers(source), numbers(target))
        point = [a + share * (b - a) for a, b in pairs]
    return tuple(it / SQUARE for it in point)


def shown(parent, time=None):
    """The label of each piece, and `#` for each wall, by its place."""
    found = {place(it): "#" for it in of_class(parent, "wall")}
    for piece in of_class(parent, "piece"):
        [found[place(piece, time)]] = texts(piece)
    return found


def meant(width, state):
    """What `shown` should find for a state of tiles."""
    return {
        (square % width, square // width): "#" if tile < 0 else str(tile)
        for square, tile in enumerate(state)
        if tile
    }


def captions_at(picture, time):
    visible = []
    for caption in of_class(picture, "caption"):
        frames = keyframes(caption.find("{*}animate"))
        if [value for at, value in frames if at <= time][-1] == "visible":
            visible.append(texts(caption))
    return visible


def highlighted(picture, time):
    """The labels of the pieces that have a thick outline at this time."""
    labels = []
    for piece in of_class(picture, "piece"):
        switch = body(piece).find("{*}animate[@attributeName='stroke-width']")
        frames = keyframes(switch) if switch is not None else [(0, "1")]
        if float([value for at, value in frames if at <= time][-1]) > 4:
            labels += texts(piece)
    return labels


def body(piece):
    """The shape that is drawn last, over any halo."""
    return [it for it in piece if it.tag.endswith(("rect", "path"))][-1]


def moments(picture):
    """The times just before each change of caption."""
    switches = picture.findall(".//{*}animate")
    changes = {time for it in switches for time, _ in keyframes(it)}
    return [it - 0.00001 for it in sorted(changes - {0} | {1})]


def scenes(picture):
    """(the captions, the board) just before each change of caption."""
    times = moments(picture)
    return [(captions_at(picture, it), shown(picture, it)) for it in times]


def tile_cases():
    """(board, goal): fixed shapes, and seeded ones with walls and empties."""
    yield "2..1/3.#4", ""
    yield "283/164/7.5", "snail"
    yield "..1/#2./...", "2../#../..1"
    yield "././1/./2", ""
    yield " ".join(map(str, range(1, 120))) + " . . 120", ""
    rng = random.Random(35)
    for height, width in (2, 7), (5, 3):
        layout = reference.random_board(rng, height, width, 2, 3)
        board = reference.walked(rng, reference.default_goal(layout), 25)
        yield reference.text_of(board), ""


class PictureCase(FolderCase):
    def picture(self, *args, stdin=""):
        status, out, err = draw(*args, stdin=stdin)
        self.assertEqual((status, err), (0, ""))
        picture = ElementTree.fromstring(out)
        self.assertEqual(picture.tag, "{http://www.w3.org/2000/svg}svg")
        return picture


class TilesTest(PictureCase):
    def solutions(self, *options):
        """(the picture, the solver's moves, its boards) for each case."""
        for board, goal in tile_cases():
            solution = tile_game.solve(tile_game.parse(board, goal or None))
            picture = self.picture("-", "--goal", goal, *options, stdin=board)
            boards = [meant(solution.width, it) for it in solution.boards]
            yield picture, solution.moves, boards

    def captions(self, moves):
        return [["Start", f"{len(moves)} moves to go"]] + [
            [f"Move {number} of {len(moves)}", f"Tile {tile} {WORDS[way]}"]
            for number, (tile, way) in enumerate(moves, 1)
        ]

    def test_the_animation_replays_the_solvers_boards(self):
        for picture, moves, boards in self.solutions():
            captions = self.captions(moves)
            captions.append(["Solved", f"in {len(moves)} moves"])
            self.assertEqual(
                scenes(picture),
                list(zip(([it] for it in captions), boards + boards[-1:])),
            )

            self.assertEqual(
                [highlighted(picture, it) for it in moments(picture)],
                [[], *([str(tile)] for tile, _ in moves), []],
            )

    def test_the_sheet_shows_each_board_and_marks_each_move(self):
        for picture, moves, boards in self.solutions("--steps"):
            panels = of_class(picture, "panel")
            self.assertEqual(list(map(shown, panels)), boards)
            captions = self.captions(moves)
            captions[-1][0] = f"Move {len(moves)}: solved"
            self.assertEqual(
                list(map(texts, of_class(picture, "caption"))), captions
            )
            self.assertEqual(of_class(panels[0], "moved"), [])
            self.assertNotIn(b"animate", ElementTree.tostring(picture))
            for panel, (tile, way) in zip(panels[1:], moves):
                [piece] = of_class(panel, "moved")
                [arrow] = of_class(panel, "arrow")
                self.assertEqual(texts(piece), [str(tile)])
                (column, row), (right, down) = place(piece), WAYS[way]
                behind = column - right + 0.5, row - down + 0.5
                self.assertEqual(place(arrow), behind)
                angle = numbers(arrow.get("transform"))[2]
                self.assertEqual(angle, 90 * "RDLU".index(way))

    def test_the_boards_of_a_sheet_lie_apart_and_inside_it(self):
        picture = self.picture(EXAMPLES / "eight.txt", "--steps")
        corners = [place(it) for it in of_class(picture, "panel")]
        self.assertEqual(corners, sorted(set(corners), key=lambda it: it[::-1]))
        for axis, side in enumerate(("width", "height")):
            edges = sorted({it[axis] for it in corners})
            edges.append(int(picture.get(side)) / SQUARE)
            gaps = [b - a for a, b in zip(edges, edges[1:])]
            self.assertGreater(min(gaps), 3)

    def test_a_sheet_is_shaped_like_a_page(self):
        for name in "sample", "eight", "fifteen", "rush-hour":
            picture = self.picture(EXAMPLES / f"{name}.txt", "--steps")
            shape = int(picture.get("width")) / int(picture.get("height"))
            self.assertTrue(0.55 < shape < 1, (name, shape))

    def test_a_sheet_asks_to_be_printed_at_the_size_of_the_page(self):
        picture = self.picture(EXAMPLES / "fifteen.txt", "--steps")
        style = picture.findtext("{*}style", "")
        self.assertRegex(style, "@media print.*width: 100%; height: 100%")

    def test_no_solution_comes_with_the_solvers_reason(self):
        for board in "213/456/78.", "21.", "2#1.", BLOCKED:
            reason = run("--solvable", "--board", board)[1].splitlines()[1]
            notes = [it.text for it in of_class(self.picture(board), "note")]
            self.assertEqual(
                re.findall(r"\w+", " ".join(notes).lower()),
                re.findall(r"\w+", reason.lower()),
            )

    def test_a_viewer_that_cannot_animate_shows_the_start(self):
        picture = self.picture("2.1/3#.", "--goal", "321/.#.")
        self.assertEqual(shown(picture), meant(3, (2, 0, 1, 3, -1, 0)))
        captions = of_class(picture, "caption")
        visible = [it for it in captions if it.get("visibility") != "hidden"]
        self.assertEqual([texts(it)[0] for it in visible], ["Start"])

    def test_boards_without_moves(self):
        for options in [], ["--steps"]:
            for board, words, state in [
                ("21/3.", "No solution", (2, 1, 3, 0)),
                ("1#/2.", "Already solved", (1, -1, 2, 0)),
            ]:
                picture = self.picture(board, *options)
                self.assertIn(words, texts(picture))
                self.assertEqual(len(of_class(picture, "board")), 1)
                self.assertEqual(shown(picture), meant(2, state))

    def test_an_unusual_goal_that_cannot_be_reached_is_drawn(self):
        picture = self.picture("-", stdin="12/3.\nGoal: 21/3.")
        self.assertEqual(
            [(texts(it)[0], shown(it)) for it in of_class(picture, "panel")],
            [
                ("No solution", meant(2, (1, 2, 3, 0))),
                ("Goal", meant(2, (2, 1, 3, 0))),
            ],
        )


class RushHourTest(PictureCase):
    def test_both_pictures_replay_the_solvers_moves(self):
        for text in ODD_NAMES, (EXAMPLES / "rush-hour.txt").read_text():
            names = text.splitlines()[::4]
            game = tile_game.read_game(text)
            state = game.start  # Each vehicle's top left square.
            states = [state]
            for source, target in game.solve(state, tile_game.Work()).steps:
                state = [target if it == source else it for it in state]
                states.append(state)
            boards = [
                {(at % 6, at // 6): name for at, name in zip(state, names)}
                for state in states
            ]
            animation = self.picture("-", stdin=text)
            played = scenes(animation)
            self.assertEqual([board for _, board in played[:-1]], boards)
            sheet = self.picture("-", "--steps", stdin=text)
            self.assertEqual(list(map(shown, of_class(sheet, "panel"))), boards)
            moves = [*map(str.split, run("-", stdin=text)[1].splitlines())]
            self.assertEqual(
                [highlighted(animation, it) for it in moments(animation)],
                [[], *([name] for name, _, _ in moves), []],
            )
            self.assertEqual(
                [texts(it)[1] for it in of_class(sheet, "caption")[1:]],
                [f"{name} {WORDS[way]} {far}" for name, far, way in moves],
            )

    def test_vehicles_walls_and_the_exit(self):
        picture = self.picture(BLOCKED)
        self.assertIn("No solution", texts(picture))
        self.assertEqual(
            shown(picture), {(2, 0): "B", (0, 1): "X", (5, 1): "#", (0, 4): "A"}
        )
        self.assertEqual(place(*of_class(picture, "exit")), (6, 1))
        bodies = {texts(it)[0]: it[0] for it in of_class(picture, "piece")}
        self.assertRegex(bodies.pop("X").tag, "path$")  # It has a nose.
        sizes = {
            name: [round(int(it.get(n)) / SQUARE) for n in ("width", "height")]
            for name, it in bodies.items()
        }
        self.assertEqual(sizes, {"A": [3, 1], "B": [1, 3]})

    def test_typed_rows_are_read_as_the_solver_reads_them(self):
        expected = draw("-", stdin=CARD)
        in_one_run = CARD.replace("/", "").replace(".", "o")
        for typed in CARD, CARD.replace("/", " / "), f"08 {in_one_run} 1247":
            self.assertEqual(draw(typed), expected)
        self.assert_refused(draw(CARD[:-1]), "six rows of six")

    def colours(self, parent):
        return {
            texts(it)[0]: body(it).get("fill")
            for it in of_class(parent, "piece")
        }

    def test_each_vehicle_has_a_colour_of_its_own_and_keeps_it(self):
        full = "AABBCC/DDEEFF/GGHHXX/LLMMNN/SSTTUU/VVWWYY"
        self.assertEqual(len({*self.colours(self.picture(full)).values()}), 18)
        panels = of_class(self.picture(CARD, "--steps"), "panel")
        for panel in panels:
            self.assertEqual(self.colours(panel), self.colours(panels[0]))

    def test_a_cards_letter_and_a_colours_name_choose_the_colour(self):
        card = self.colours(self.picture(CARD))
        named = self.colours(self.picture(EXAMPLES / "rush-hour.txt"))
        self.assertEqual([card["X"], card["B"]], [named["RE"], named["OR"]])
        red, green, blue = bytes.fromhex(card["B"][1:])
        self.assertTrue(red > green > blue, "B is the orange car")

    def test_a_long_name_is_cut(self):
        stuck = "&" * 5000 + "\n0 2\n2 1\nh\nB\n4 2\n2 1\nh\n"
        picture = self.picture("-", stdin=stuck)
        self.assertEqual(shown(picture)[0, 2], "&" * 9 + "...")
        self.assertLess(len(of_class(picture, "note")), 5)


class RefusalTest(PictureCase):
    def test_the_limit_on_moves(self):
        picture = self.picture("-", stdin="." * 500 + "1")
        self.assertIn("Move 500 of 500", texts(picture))
        self.assert_refused(draw("-", stdin="." * 501 + "1"), "501", "is 500")

    def test_the_limit_on_a_sheet(self):
        def corridor(moves):
            return "." * moves + "1" + "." * (999 - moves)

        picture = self.picture("-", "--steps", stdin=corridor(19))
        self.assertEqual(len(of_class(picture, "panel")), 20)
        result = draw("-", "--steps", stdin=corridor(20))
        self.assert_refused(result, "1x1000 boards is 19", "--steps")

    def test_a_large_shuffled_board_is_refused_by_its_lower_bound(self):
        board = run("--board", "30x30", "--shuffle", 1)[1]
        start = tile_game.parse(board).start
        distance = sum(
            abs(at // 30 - (tile - 1) // 30) + abs(at % 30 - (tile - 1) % 30)
            for at, tile in enumerate(start)
            if tile
        )
        self.assert_refused(draw("-", stdin=board), f"{distance:,} moves")

    def test_bad_input(self):
        self.write("typo.txt", "1.\n27\n")
        self.write("binary.txt", b"\0\xff")
        for args, cause in [
            ([], "BOARD"),
            (["--board", "1."], "leave out the word --board"),
            (["typo.txt"], "typo.txt: line 2"),
            (["binary.txt"], "binary.txt: line 1"),
            (["missing\x1b.txt"], "missing\\x1b.txt"),
            (["1.", "--goal", "missing.txt"], "--goal missing.txt"),
            (["1.", "--goal", "12/3."], "--goal 12/3."),
            ([EXAMPLES / "rush-hour.txt", "--goal", "snail"], "Rush Hour"),
        ]:
            self.assert_refused(draw(*args, cwd=self.folder), cause)

    def test_a_solution_that_may_not_be_shortest_gets_a_warning(self):
        board = "15 14 8 12/10 11 9 13/2 6 5 1/7 3 4 ."
        status, out, err = draw(board, "--fast")
        self.assertEqual(status, 0)
        moves = re.search(r"solved in (\d+ moves)", out)[1]
        self.assertRegex(err, f"shows {moves}, but a shortest")

    @unittest.skipUnless(os.name == "posix", "Windows reports it differently")
    def test_a_closed_pipe_ends_the_program_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertEqual(draw(".1", stdout=writer), (141, "", ""))


class ManualTest(PictureCase):
    def test_the_pictures_in_the_manuals_are_up_to_date(self):
        for name in "sample", "small":
            self.assertEqual(
                draw(EXAMPLES / f"{name}.txt")[1].encode(),
                (PICTURES / f"{name}.svg").read_bytes(),
                f"draw examples/{name}.txt again, into {name}.svg",
            )

    def test_the_examples_draw_moves_and_have_no_script(self):
        page = (PICTURES / "README.md").read_text("utf-8")
        examples = re.findall(r"(?m)^python \S+draw.py (.*) > ", page)
        self.assertEqual(len(examples), 5)
        for example in examples:
            status, out, err = draw(*shlex.split(example), cwd=ROOT)
            self.assertEqual((status, err), (0, ""))
            self.assertIn("Move 1 of", out)
            self.assertNotRegex(out, r"<script| on\w+=|href")

    def test_only_public_names_are_used(self):
        used = solver_names_used_in(PICTURES)
        self.assertIn("read_game", used)
        self.assertLessEqual(used, set(tile_game.__all__))
