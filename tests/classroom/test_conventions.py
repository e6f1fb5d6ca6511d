"""Other courses' ways to give a program its board, and to take its answer."""

import os
import random
import re
import shutil
from unittest import mock

import tile_game
from tests.support import CLASSROOM, EXAMPLES, THOROUGH, course_programs
from tests.support.classroom import (
    ANY_ROW,
    CRASH,
    LONGER,
    PYTHON,
    RIGHT,
    UNIX,
    GradingCase,
    grader_module,
)

PAGE = (CLASSROOM / "conventions.md").read_text("utf-8")
ECHO = "import sys; print(ascii([*sys.argv[1:], sys.stdin.buffer.read()]))"


class RecipeTest(GradingCase):
    def follow(self, options, program, boards):
        for folder in "boards", "marks":
            shutil.rmtree(self.folder / folder, ignore_errors=True)
        for number, board in enumerate(boards):
            self.write(f"boards/{number}.txt", board.replace("/", "\n"))
        for name in "RIGHT", "WRONG":
            ending = getattr(course_programs, name)
            self.hand_in(
                {f"{name}.py": course_programs.SEARCH + ending + program}
            )
        self.write(
            "course.txt",
            options.replace("examples/", f"{EXAMPLES.as_posix()}/"),
        )
        self.assertEqual(
            self.grade("@course.txt")["RIGHT"], (100, 0), self.rows("marks")
        )
        for row in self.rows("marks"):
            if row["student"] == "WRONG" and row["shortest"]:
                self.assertEqual(row["verdict"], "wrong", row)

    def test_each_recipe_in_the_manual(self):
        recipes = re.findall(r"(?m)^\| (.*) \| `(--.*)` \|$", PAGE)
        self.assertEqual(len(recipes), len(course_programs.PROGRAMS))
        self.write(
            "puzzle.py",
            "class Puzzle:\n def __init__(self, rows): self.rows = rows",
        )
        for (row, options), (words, program) in zip(
            recipes, course_programs.PROGRAMS.items()
        ):
            self.assertTrue(row.startswith(words), row)
            boards = ["413/.26/758", "412/.53", "213/45."]
            if "empty-first" in options:
                boards = ["125/34./678", "125/34.", ".21/345"]
            with self.subTest(row):
                if "goal.txt" not in options:
                    self.follow(options, program, boards)
                    continue
                self.write("goal.txt", "1 2 3\n4 5 6\n7 8 0\nEND OF FILE\n")
                self.follow(options, program, boards[:1])
                self.write("goal.txt", "1 2 3\n4 5 0\nEND OF FILE\n")
                self.follow(options, program, boards[1:])


class FieldTest(GradingCase):
    def filled(self, template, text):
        board = grader_module("assignment.boards").Board(
            "a", b"", tile_game.read_game(text), None
        )
        return grader_module("assignment.templates").fill(
            "--input", template, board
        )

    def test_the_samples_in_the_manual(self):
        rows = re.findall(r"(?m)^\| `(\{start:[^`]*)` \| `(.*)` \|$", PAGE)
        self.assertEqual(len(rows), 5)
        for field, text in rows:
            self.assertEqual(
                self.filled(field, "413/.26/758"), text.replace("\\n", "\n")
            )

    def test_a_board_is_written_by_whatever_wrote_the_sample(self):
        def flat(rows):
            return [cell for row in rows for cell in row]

        def framed(rows):
            return "\n".join(
                "|" + "|".join(map(str, row)) + "|" for row in rows
            )

        writers = [
            str,
            lambda rows: str(flat(rows)),
            lambda rows: str(tuple(map(tuple, rows))),
            lambda rows: str([str(cell) for cell in flat(rows)]),
            lambda rows: str([[str(cell) for cell in row] for row in rows]),
            lambda rows: "\n".join("\t".join(map(str, row)) for row in rows),
            lambda rows: (
                "; ".join(",".join(map(str, row)) for row in rows) + "."
            ),
            lambda rows: str(rows).replace("[", "{").replace("]", "}"),
            lambda rows: "".join(f"{cell}," for cell in flat(rows)),
            framed,
        ]
        rng = random.Random(33)
        for _ in range(200 * THOROUGH):
            write, mark = (
                rng.choice(writers),
                rng.choice([0, -1, None, "_", "*", "x", "--", " "]),
            )
            height, width = rng.randint(2, 4), rng.randint(2, 4)
            cells = rng.sample(range(height * width), height * width)
            rows = [
                cells[at : at + width] for at in range(0, len(cells), width)
            ]
            sample = write([[1, 2], [3, mark]]).replace("\n", "\\n")
            self.assertEqual(
                self.filled(
                    f"{{start:{sample}}}",
                    tile_game.format_board(width, tuple(cells)),
                ),
                write([[cell or mark for cell in row] for row in rows]),
            )

    def test_mistakes_are_refused_before_anything_runs(self):
        self.hand_in({"ann.py": RIGHT})
        small, large = "413/.26/758", "1 2 3 4/5 6 7 8/9 10 11 ."
        rush_hour = (EXAMPLES / "rush-hour.txt").read_text()
        for board, option, template, cause in [
            (small, "--input", "{start:1 2 3 4 5 6 7 8 0}", "does not show"),
            (small, "--input", "{start:123456780}", "does not show"),
            (small, "--input", "{start:0 1 2 3}", "does not show"),
            (small, "--input", "{start:1 2\\n3 4}", "does not show"),
            (small, "--input", "{start:123}", "does not show"),
            (small, "--input", "{start:}", "does not show"),
            (small, "--input", "{start:1 2 3 8}", "8 is on the board"),
            (small, "--input", "{size}\\n{start}", "{size} is not a field"),
            (small, "--input", "{rows:2}{start}", "not a field"),
            (small, "--input", "{start:1 2\\n3 0", "not a field"),
            (small, "--input", "{rows} {goal}", "leaves out the board"),
            (
                small,
                "--command",
                "{submission} {file}",
                "{file} is not a field",
            ),
            (
                small,
                "--call",
                "solve({start:1 2 3 0})",
                "not a Python expression",
            ),
            (large, "--input", "{start:1230}", "above 9"),
            (large, "--call", "solve('{goal:12/3.}')", "above 9"),
            (rush_hour, "--input", "{start}", "Rush Hour"),
        ]:
            self.write("boards/a.txt", board)
            self.assert_refused(
                self.attempt(option, template), option, cause, "{start:"
            )
        self.assertFalse((self.folder / "marks").exists())

    def test_arguments(self):
        self.write("boards/a.txt", "1./32")
        self.write("input.txt", "a file of the teacher's, with the same name")
        self.hand_in({"a {start} b.py": ECHO})
        fields = "{start:1 2 3 0} '{goal:1 2\\n3 _}' {rows}x{columns} {{start}} ${x} input.txt"
        self.grade("--command", f"{PYTHON} {{submission}} {fields}")
        words = [
            "1",
            "0",
            "3",
            "2",
            "1 2\n3 _",
            "2x2",
            "{start}",
            "${x}",
            "input.txt",
            b"",
        ]
        self.assertEqual(self.output("a {start} b"), f"{words}\n")

    def test_a_final_backslash_c_leaves_out_the_line_break(self):
        self.write("boards/a.txt", "1./32")
        self.hand_in({"ann.py": ECHO})
        for template, text in (
            (r"{start:1,2,3,0}", b"1,0,3,2\n"),
            (r"{start:1,2,3,0}\c", b"1,0,3,2"),
            (r"\c{start}\n\c", b"\\c1.\n32\n"),
        ):
            self.grade("--stdin", "--input", template)
            self.assertEqual(self.output("ann"), f"['input.txt', {text}]\n")

    def test_python_means_the_graders_own(self):
        self.hand_in({"ann.py": "import sys; print(sys.prefix)"})
        self.grade()
        usual = self.output("ann")
        for name in "python", "python3":
            with mock.patch.dict(os.environ, PATH=""):
                self.grade("--command", name + " {submission}")
            self.assertEqual(self.output("ann"), usual)
        result = self.attempt("--command", "./python3 {submission}")
        self.assert_refused(result, "cannot run ./python3")

    def test_a_board_saved_on_windows_reaches_programs_clean(self):
        self.hand_in({"ann.py": ECHO})
        for encoding in "utf-8-sig", "utf-16":
            self.write("boards/a.txt", "1.\r\n32\r\n".encode(encoding))
            self.grade("--stdin")
            self.assertEqual(
                self.output("ann"), "['input.txt', b'1.\\n32\\n']\n"
            )
            shutil.rmtree(self.folder / "marks")


class AnswerFileTest(GradingCase):
    WRITES = "open('out.txt', 'a').write('1 L 1 L'); print('1 U')"

    def test_only_a_file_that_the_run_wrote_counts(self):
        self.hand_in(
            {
                "writes/a.py": self.WRITES,
                "writes/out.txt": "1 R\n",
                "brings/a.py": "",
                "brings/out.txt": "1 L 1 L",
                "prints.py": RIGHT,
                "floods.py": "open('out.txt', 'w').write('1 L 1 L' + ' ' * 9_000_000)",
                "folder.py": "import os; os.mkdir('out.txt')",
            }
        )
        grades = self.grade("--answer", "out.txt")
        marks, causes = self.rows("marks"), self.column("marks", "cause")
        self.assertEqual(
            [it for it in grades if grades[it] != (0, 1)], ["writes"]
        )
        self.assertEqual(
            (grades["writes"], self.output("writes", "answer")),
            ((100, 0), "1 L 1 L"),
        )
        for student, words in (
            ("brings", "did not write the file out.txt"),
            ("folder", "did not write"),
            ("prints", "on stdout only"),
            ("floods", "8 MB"),
        ):
            self.assertIn(words, causes[student])
        self.grade("--rejudge")
        self.assertEqual(self.rows("marks"), marks)

    def test_a_failure_after_an_empty_answer_to_a_solved_board_is_reviewed(
        self,
    ):
        self.write("boards/solved.txt", "1.")
        writes = "import sys; board = open(sys.argv[1]).read()\n"
        writes += "open('out.txt', 'w').write('1 L ' * board.index('1'))\n"
        self.hand_in(
            {"ann.py": writes + CRASH, "bob.py": ANY_ROW + "input('Enter?')"}
        )
        self.assertEqual(self.grade("--answer", "out.txt")["ann"], (50, 1))
        self.assertEqual(self.grade("--answer", "")["bob"], (50, 1))

    def test_a_similar_file_that_the_run_wrote_is_named(self):
        writes = "import os; os.mkdir('sub'); open({!r}, 'w').write('1 L 1 L')"
        self.hand_in(
            {
                "typo.py": writes.format("Outputs.txt"),
                "again/a.py": writes.format("output"),
                "again/output": "old",
                "folder.py": writes.format("sub/output.txt"),
                "log.py": writes.format("debug.log"),
                "old/a.py": "",
                "old/output1.txt": "1 L 1 L",
            }
        )
        self.grade("--answer", "output.txt")
        named = self.column(
            "marks", lambda it: it["cause"].partition("wrote ")[2]
        )
        self.assertEqual(
            named,
            {
                "typo": "Outputs.txt",
                "again": "output",
                "folder": "sub/output.txt",
                "log": "",
                "old": "",
            },
        )

    @UNIX
    def test_links_and_pipes_do_not(self):
        key = self.write("boards/a.txt_sol", "1 L 1 L")
        codes = {
            "link": f"os.symlink({str(key)!r}, 'out/a.txt_sol')",
            "folder": f"os.rmdir('out'); os.symlink({str(key.parent)!r}, 'out')",
            "hard": "open('out/x', 'w').write('1 L 1 L'); os.link('out/x', 'out/a.txt_sol')",
            "pipe": "os.mkfifo('out/a.txt_sol')",
        }
        self.hand_in(
            {f"{name}.py": f"import os; {code}" for name, code in codes.items()}
        )
        self.grade("--answer", "out/a.txt_sol")
        for student in codes:
            self.assertIn(
                "did not write", self.column("marks", "cause")[student]
            )
            self.assertEqual(self.output(student, "answer"), "")

    def test_a_credit_is_for_what_the_file_held(self):
        self.hand_in({"ann.py": "open('out.txt', 'w').write('done')"})
        self.grade("--answer", "out.txt")
        self.review("ann,a.txt,1,")
        self.assertEqual(self.grade(), {"ann": (100, 0)})
        self.hand_in({"ann.py": "open('out.txt', 'w').write('failed')"})
        self.assertEqual(self.grade(), {"ann": (0, 1)})


class ExtrasTest(GradingCase):
    SHOWS = "print(open('goal.txt').read(), open('data/size.txt').read())"

    def setUp(self):
        super().setUp()
        self.write("course/goal.txt", "ours")
        self.write("course/data/size.txt", "ours\n")
        self.write("goal.txt", "another file of the teacher's")
        self.hand_in(
            {
                "ann/tile_game.py": self.SHOWS,
                "ann/goal.txt": "own",
                "ann/data/size.txt": "own",
                "bob/tile_game.py": self.SHOWS,
                "bob/goal.txt": "ours\r\n",
                "bob/data/log.txt": "",
            }
        )

    def seen_by_ann(self, *options):
        extras = "--with", "course/goal.txt", "--with", "course/data"
        self.grade(*extras, *options)
        self.assertEqual(self.output("bob").split(), ["ours", "ours"])
        seen = self.output("ann").split()
        shutil.rmtree(self.folder / "marks")
        return seen

    def test_a_students_own_copy_is_used_and_named(self):
        command = "python {submission} old-goal.txt data/other.txt"
        self.assertEqual(self.seen_by_ann("--command", command), ["own", "own"])
        self.assertEqual(
            re.findall(r"different (\S+),.*: (.*)", self.out),
            [("data/size.txt", "ann"), ("goal.txt", "ann")],
        )

    def test_a_file_that_the_command_names_is_the_teachers(self):
        for options in (
            ("--command", "python {submission} --goal=./goal.txt data/"),
            ("--command", "python {submission} goal.txt data/size.txt"),
            ("--input", "{start}\\ngoal.txt\\ndata"),
        ):
            self.assertEqual(self.seen_by_ann(*options), ["ours", "ours"])
            self.assertNotIn("different", self.out)

    def test_but_a_students_script_is_never_replaced(self):
        self.hand_in({"cy/tile_game.py": RIGHT})
        self.write("course/tile_game.py", CRASH)
        command = "python {submission} --name tile_game.py"
        options = "--with", "course/tile_game.py", "--command", command
        self.assertEqual(self.grade(*options)["cy"], (100, 0))


class MemoryTest(GradingCase):
    READS = "assert input() == '0 0 1'; import starter; starter.answer()"

    def test_a_late_student_is_run_as_the_class_was(self):
        self.write(
            "starter.py", "def answer(): open('out', 'w').write('1 L 1 L')"
        )
        self.write(
            "course.txt",
            "\ufeff# It's our course\r\n--stdin --input \\\r\n '{start:1 2\\n3 0}' # Rows\r\n"
            "--answer out --with starter.py --script a#1.py\r\n",
        )
        self.hand_in({"ann/a#1.py": self.READS, "ann/other.py": CRASH})
        self.assertEqual(self.grade("@course.txt"), {"ann": (100, 0)})
        self.write("bob/a#1.py", self.READS)
        self.write("bob/other.py", CRASH)
        self.assertEqual(
            self.grade("--student", "bob", source="bob")["bob"], (100, 0)
        )
        self.assertIn("remembers: --script 'a#1.py' --input", self.out)

        # One student's own way is not remembered, but the class's new way is.
        late = self.write("late.py", LONGER)
        self.assertEqual(
            self.grade("--student", "cy", "--answer", "", source=late)["cy"],
            (50, 0),
        )
        self.assertEqual(self.grade()["ann"], (100, 0))
        self.grade("--no-stdin")
        self.assertEqual(self.grade()["ann"], (0, 1))

    def test_a_preview_changes_nothing(self):
        self.hand_in({"ann.py": RIGHT})
        self.grade()
        status, shown, _ = self.attempt(
            "--preview", "--call", "solve({start:[1,2,3,0]})"
        )
        self.assertEqual(status, 0)
        self.assertIn("    solve([0,0,1])\n", shown)
        self.assertEqual(self.grade(), {"ann": (100, 0)})
