"""A teacher's own rules, given with --rules, and the three files that we ship."""

import heapq
import json
import random
import re
import shutil
import textwrap

from tests.support import CLASSROOM, EXAMPLES, THOROUGH, puzzle_of, reference
from tests.support.classroom import (
    CRASH,
    LONGER,
    RIGHT,
    GradingCase,
    classroom_module,
)

SHIPPED = CLASSROOM / "rules"
# Two paths on the board .13/526/784.
SHORTEST = "1 L 2 U 5 R 7 U 8 L 4 L 6 D 5 R 4 U 8 R 7 D 4 L 5 L 6 U"
CHEAPEST = (
    "1 L 2 U 5 R 1 D 2 L 3 L 6 U 4 U 8 R 5 D 4 L 6 D 3 R 2 R 1 U 4 L 5 U 8 L"
)
PER_MOVE = """def points(puzzle, moves, output):
    return 2 / len(moves), f"{puzzle.width} wide: {moves[-1].tile} {moves[-1].direction}."
"""


class RulesCase(GradingCase):
    def by_rules(self, code, *options):
        return self.grade("--rules", self.write("rules.py", code), *options)

    def hand_in_outputs(self, outputs):
        self.hand_in(
            {f"{name}.py": f"print({it!a})" for name, it in outputs.items()}
        )


class RulesTest(RulesCase):
    def test_points_and_their_sentence_replace_the_usual_ones(self):
        longer = "print('1 L 1 R ' * 3 + '1 L 1 L')"
        self.hand_in(
            {"ann.py": RIGHT, "bob.py": longer, "cy.py": "print('1 L')"}
        )
        self.assertEqual(
            self.by_rules(PER_MOVE),
            {"ann": (100, 0), "bob": (25, 0), "cy": (0, 1)},
        )
        for student in "ann", "bob":
            self.assertIn("3 wide: 1 L.", self.feedback(student))
            self.assertNotRegex(self.feedback(student), r"A\*|shortest")
        self.assertEqual(
            self.column("grades", "feedback")["bob"],
            "Full points on 0 of 1 board. First fault, on a.txt: 3 wide: 1 L.",
        )

    def test_none_keeps_the_usual_mark_and_only_paths_are_ruled_on(self):
        self.write("boards/b.txt", "21.")
        code = "import sys\nif '2' in open(sys.argv[1]).read(): exit(print('No solution'))\n"
        self.hand_in({"ann.py": code + LONGER})
        rules = "def points(puzzle, moves, output): assert moves"
        self.assertEqual(self.by_rules(rules), {"ann": (75, 0)})
        self.assertIn("A*", self.feedback("ann"))

    def test_a_rule_that_fails_sends_only_that_run_to_review(self):
        self.hand_in_outputs({"ann": "1 L 1 L", "bob": "odd\n1 L 1 L"})
        self.hand_in({"cy.py": CRASH})
        self.grade()
        bad_points = (
            "1",
            "2, ''",
            "float('nan'), ''",
            "True, ''",
            "'1', ''",
            "1, None",
        )
        for name, value, words in (
            ("translate", "{}['odd']", "rules.py: line 2: KeyError: 'odd'"),
            ("translate", "None", "returned None, not a string"),
            ("translate", "__import__('sys').exit()", "SystemExit"),
            ("points", "1 / 0", "ZeroDivisionError"),
            *(("points", it, "points from 0 to 1") for it in bad_points),
        ):
            usual = "it[0]" if name == "translate" else "None"
            code = f"def {name}(*it):\n    if 'odd' in it[-1]: return {value}\n    return {usual}"
            grades = self.by_rules(code, "--rejudge")
            self.assertEqual((grades["ann"], grades["bob"]), ((100, 0), (0, 1)))
            self.assertIn(words, self.column("review", "cause")["bob"])
            self.assertIn(words, self.out)
            self.assertNotIn("Most of the class", self.out)
            self.assertEqual(self.column("marks", "verdict")["cy"], "crash")

    def test_a_file_that_will_not_do_is_refused_before_anything_runs(self):
        self.hand_in({"ann.py": RIGHT})
        for code, words in (
            ("def points(:", "line 1: this is not valid Python"),
            ("\nimport missing", "line 2"),
            ("raise SystemExit", "SystemExit"),
            ("def point(a, b, c): pass", "has no rules"),
            ("points = 1", "not a function"),
            ("\0", "rules.py"),
        ):
            rules = self.write("rules.py", code)
            self.assert_refused(self.attempt("--rules", rules), words)
        self.assert_refused(self.attempt("--rules", "absent.py"), "absent.py")
        self.write("boards/b.txt", (EXAMPLES / "rush-hour.txt").read_text())
        rules = self.write("rules.py", PER_MOVE)
        self.assert_refused(self.attempt("--rules", rules), "Rush Hour")
        self.assertFalse((self.folder / "marks").exists())

    def test_the_whole_class_is_always_marked_by_the_same_rules(self):
        self.hand_in({"ann.py": LONGER})
        self.assertEqual(self.grade(), {"ann": (50, 0)})
        gives = "def points(*_): return {}, ''"
        self.assertEqual(
            self.by_rules(gives.format(0.7), "--rejudge"), {"ann": (70, 0)}
        )
        self.review("ann,a.txt,0.9,")
        self.assertEqual(self.grade("--rejudge"), {"ann": (90, 0)})

        self.write("rules.py", gives.format(0.2))
        late = self.write("late.py", RIGHT)
        grades = self.grade("--student", "bob", source=late)
        self.assertEqual(grades, {"ann": (20, 0), "bob": (20, 0)})
        self.assertIn("every student", self.err)
        self.assertEqual(self.out_of_date(), [("ann", "0.9", "")])

        (self.folder / "rules.py").unlink()
        self.assert_refused(self.attempt("--rejudge"), "rules.py")
        grades = self.grade("--rejudge", "--rules", "")
        self.assertEqual(grades, {"ann": (50, 0), "bob": (100, 0)})

    def test_students_cannot_read_the_rules_and_the_rules_are_no_student(self):
        rules = self.write("class/rules.py", PER_MOVE)
        self.hand_in({"ann.py": f"print(open({str(rules)!r}).read())"})
        command = f"python {{submission}} {rules.as_posix()!r}"
        for options in ["--rules", rules], ["--command", command]:
            self.assertEqual(self.grade(*options), {"ann": (0, 1)})
            self.assertEqual(self.output("ann"), "")
        self.assert_refused(self.attempt("--with", rules), "give away")

    def test_gradescope_hides_the_sentence_until_the_grades_are_published(self):
        self.hand_in({"tile_game.py": LONGER})
        self.by_rules(PER_MOVE, "--gradescope", "results.json")
        results = json.loads((self.folder / "results.json").read_text())
        score, details = results.pop("tests")
        self.assertEqual(score["score"], 0.5)
        self.assertIn("3 wide", details["output"])
        self.assertNotIn("3 wide", json.dumps([results, score]))

    def test_full_marks_have_no_first_fault(self):
        self.hand_in({"ann.py": LONGER})
        self.assertEqual(self.grade("--longer", 1), {"ann": (100, 0)})
        self.assertNotIn("fault", self.column("grades", "feedback")["ann"])


def cheapest(board):
    """Dijkstra's search, on the brute force's moves. Return the least cost."""
    goal, queue, seen = reference.default_goal(board), [(0, board)], set()
    while queue:
        cost, board = heapq.heappop(queue)
        if board == goal:
            return cost
        if board not in seen:
            seen.add(board)
            for move, child in reference.children(board):
                tile = int(move.split()[0])
                heapq.heappush(queue, (cost + tile, child))


class ShippedRulesTest(RulesCase):
    def test_the_least_cost_is_that_of_a_brute_force(self):
        least_cost = classroom_module("rules.tile_costs").least_cost
        rng = random.Random(43)
        for _ in range(20 * THOROUGH):
            shape = rng.choice(["123/45.", "12/34/..", "12#/34./..."])
            board = reference.board_of(shape.replace("/", "\n"))
            for _ in range(40):
                _, board = rng.choice(list(reference.children(board)))
            self.assertEqual(least_cost(puzzle_of(board)), cheapest(board))

    def test_the_cheapest_path_beats_a_shortest_one(self):
        self.write("boards/a.txt", ".13/526/784")
        self.hand_in_outputs(
            {"cheap": CHEAPEST, "short": SHORTEST, "wrong": SHORTEST[:-3]}
        )
        grades = self.grade("--rules", SHIPPED / "tile_costs.py")
        self.assertEqual(
            grades, {"cheap": (100, 0), "short": (50, 0), "wrong": (0, 1)}
        )
        self.assertEqual(
            self.column("marks", "moves"),
            {"cheap": "18", "short": "14", "wrong": ""},
        )
        self.assertIn(
            "costs 72, but the cheapest costs 70", self.feedback("short")
        )

    def verdicts(self, rules, board, outputs):
        self.write("boards/a.txt", board)
        self.hand_in_outputs({f"s{at}": it for at, it in enumerate(outputs)})
        grades = self.grade("--rules", SHIPPED / rules)
        return {it: grades[f"s{at}"] for at, it in enumerate(outputs)}

    def test_a_cost_of_nothing(self):
        expected = {
            "Solution Found at depth 0 with cost of 0.\nSteps:": (100, 0)
        }
        self.assertEqual(
            self.verdicts("tile_costs.py", "12/3.", expected), expected
        )

    def test_a_false_no_solution_is_not_mended_by_a_cost_or_length_of_0(self):
        text = "No solution\nNumber of moves: 0\ncost 0"
        for rules in "tile_costs.py", "stated_length.py":
            self.assertEqual(
                self.verdicts(rules, "12/3.", [text]), {text: (0, 1)}
            )

    def test_a_cost_of_0_in_a_log_spoils_no_path(self):
        expected = {
            "1 L\n1 L\nThe start had cost 0": (100, 0),
            "cost 0\n1 L\n1 L": (100, 0),
        }
        self.assertEqual(
            self.verdicts("tile_costs.py", "..1", expected), expected
        )

    def test_portuguese_directions(self):
        expected = {
            "['abaixo', 'direita']": (100, 0),
            "Mover 5 para cima\nMover 8 para a esquerda": (100, 0),
            "MOVER_BAIXO MOVER_DIREITA": (100, 0),
            "['acima', 'direita']": (0, 1),
        }
        found = self.verdicts("portuguese.py", "123/4.6/758", expected)
        self.assertEqual(found, expected)
        self.assertEqual(self.column("marks", "verdict")["s3"], "wrong")
        self.assertIn("translate it", self.feedback("s3"))

    def test_portuguese_for_no_solution(self):
        expected = {
            "N\xe3o h\xe1 solu\xe7\xe3o.": (100, 0),
            "SEM SOLUCAO": (100, 0),
            "Tempo esgotado\nSem solu\xe7\xe3o": (0, 1),
            "Limite de n\xf3s atingido: sem solu\xe7\xe3o": (0, 1),
        }
        self.assertEqual(
            self.verdicts("portuguese.py", "21/3.", expected), expected
        )

    def test_a_returned_path_is_translated_too(self):
        self.write("boards/a.txt", ".1")
        self.write("boards/b.txt", "21.")
        body = "print('N\\xf3s expandidos: 3'); return None if '2' in row else ['direita']"
        self.hand_in({"ann.py": f"def bfs(row): {body}"})
        options = (
            "--call",
            "bfs('{start:123_}')",
            "--rules",
            SHIPPED / "portuguese.py",
        )
        self.assertEqual(self.grade(*options), {"ann": (100, 0)})

    def test_the_manuals_way_to_combine_two_files(self):
        page = (CLASSROOM / "rules.md").read_text("utf-8")
        code = re.search(r"(?s)    import portuguese.*?\n\n##", page)[0][:-2]
        for name in "portuguese.py", "tile_costs.py":
            shutil.copy(SHIPPED / name, self.folder)
        self.hand_in_outputs({"ann": "1 esquerda 1 esquerda"})
        self.assertEqual(
            self.by_rules(textwrap.dedent(code)), {"ann": (100, 0)}
        )
        self.assertIn("costs 2", self.feedback("ann"))

    def test_a_stated_length(self):
        expected = {
            "Number of moves: 2\n1 L\n1 L": (100, 0),
            "1 L 1 R 1 L 1 L\nnumber of moves = 4": (50, 0),
            "Number of moves: 3\n1 L\n1 L": (50, 0),
            "1 L\n1 L": (50, 0),
        }
        self.assertEqual(
            self.verdicts("stated_length.py", "..1", expected), expected
        )
        self.assertIn(
            "You state 3 moves, but your path has 2", self.feedback("s2")
        )

    def test_a_stated_length_of_nothing(self):
        expected = {"Number of moves: 0": (100, 0)}
        self.assertEqual(
            self.verdicts("stated_length.py", "1.", expected), expected
        )
