"""--build compiles each student's program once, in the sandbox."""

import re
import shutil
import unittest
from unittest import mock

from tests.support import CLASSROOM, SLOW
from tests.support.classroom import (
    HAS_LANDLOCK,
    RIGHT,
    UNIX,
    GradingCase,
    grader_module,
    zipped,
)

# Two of the manual's recipes, by the program that builds.
RECIPES = {
    found[2]: found[1]
    for found in re.finditer(
        r"(?m)^    (--script \S+ --build '(\w+) .*)$",
        (CLASSROOM / "conventions.md").read_text("utf-8"),
    )
}
BY_PYTHON = "--build", "python make.py", "--command", "python solver.py"
MAKES = f"open('solver.py', 'w').write({RIGHT!r})\n"


class BuildTest(GradingCase):
    def test_it_runs_once_and_every_run_starts_from_what_it_left(self):
        self.write("boards/b.txt", "..1 ")
        solver = (
            "import os; os.remove('out/token'); print(open('id').read()); "
            + RIGHT
        )
        make = "import os; assert not os.path.exists('input.txt'); os.mkdir('out')\n"
        make += "open('out/token', 'w'); open('id', 'w').write(f'id{os.getpid()}x')\n"
        self.hand_in(
            {"ann/make.py": f"{make}open('solver.py', 'w').write({solver!r})"}
        )
        self.assertEqual(self.grade(*BY_PYTHON), {"ann": (100, 0)})
        other = (self.folder / "marks/output/ann/b.txt.out").read_text()
        self.assertEqual(self.output("ann"), other)
        self.assertEqual(len(list((self.folder / "class/ann").iterdir())), 1)

        late = self.write("late/make.py", MAKES).parent
        self.assertEqual(
            self.grade("--student", "bob", source=late)["bob"], (100, 0)
        )
        self.assertIn("    python make.py\n", self.attempt("--preview")[1])
        self.assert_refused(
            self.attempt("--rejudge", "--build", "cc"), "--build"
        )
        self.assert_refused(self.attempt("--build", ""), "{submission}")

    def test_a_failure_goes_to_review_with_the_first_error(self):
        said = (
            "a.c:1: warning: error: is an odd label\n    1 | error: return;\n"
            "a.c:2: error: expected ';'\n    2 | int x\na.c:3: error: another"
        )
        self.hand_in(
            {
                "ann/make.py": f"import sys; sys.exit({said!r})",
                "bob/make.py": "import sys; sys.exit(3)",
                "cy/make.py": "while True: pass",
                "di/make.py": MAKES + "for n in range(2001): open(str(n), 'w')",
                "ed/make.py": MAKES
                + f"import sys; print({said!r}, file=sys.stderr)",
            }
        )
        with mock.patch.object(
            grader_module("runs.builds"), "BUILD_SECONDS", 1
        ):
            grades = self.grade(*BY_PYTHON)
        self.assertEqual(grades.pop("ed"), (100, 0))
        self.assertEqual(set(grades.values()), {(0, 1)})
        causes = self.column("review", "cause")
        self.assertEqual(
            causes["ann"], "it did not build (a.c:2: error: expected ';')"
        )
        for student, words in (
            ("bob", "status 3"),
            ("cy", "time limit"),
            ("di", "2,000"),
        ):
            self.assertIn(words, causes[student])
        self.grade("--rejudge")
        self.assertRegex(
            self.feedback("ann"), r"2 \| int x\n *a.c:3: error: another"
        )

    def test_a_build_that_deletes_its_own_files_does_not_stop_the_class(self):
        removes = "import os, shutil\nos.remove('make.py')\n"
        self.hand_in(
            {
                "ann/make.py": MAKES + removes,
                "bob/src/make.py": removes
                + "os.chdir('..'); shutil.rmtree('src')",
                "cy/make.py": MAKES,
            }
        )
        options = "--script", "make.py", "--with", self.write("notes.txt", "")
        grades = self.grade(*BY_PYTHON, *options)
        self.assertEqual(
            grades, {"ann": (100, 0), "bob": (0, 1), "cy": (100, 0)}
        )

    def test_no_run_outlasts_a_build_that_now_fails(self):
        self.hand_in({"ann/make.py": MAKES})
        self.grade(*BY_PYTHON)
        self.assertEqual(
            self.grade("--build", "python typo.py"), {"ann": (0, 1)}
        )
        self.assertEqual(self.rows("marks"), [])
        self.assertEqual(self.grade(*BY_PYTHON), {"ann": (100, 0)})
        self.assertNotIn("compiler", self.feedback("ann"))

    def test_the_teachers_own_solution_is_never_built_or_run(self):
        self.write("make.py", MAKES)
        self.write("solver.py", RIGHT)
        self.write("solver", "#!/bin/sh\necho 1 L 1 L").chmod(0o755)
        self.hand_in({"ann/make.py": "pass", "bob/other.py": "pass"})
        for command in "python solver.py", "./solver":
            grades = self.grade(*BY_PYTHON, "--command", command)
            self.assertEqual(grades, {"ann": (0, 1), "bob": (0, 1)})
        self.assertEqual(
            self.grade(*BY_PYTHON, "--with", "make.py")["ann"], (100, 0)
        )

    def test_the_build_is_run_beside_the_script_and_expands_wildcards(self):
        joins = "import sys; open('solver.py', 'w').writelines(map(open_, sys.argv[1:]))"
        self.write(
            "make.py", "def open_(name): return open(name).read()\n" + joins
        )
        self.hand_in(
            {
                "ann/src/a.part": "path = '1 L 1 L'\n",
                "ann/src/main.part": "print(path)",
                "ann/src/.old.part": "nonsense",
                "bob.part": RIGHT,
            }
        )
        options = *BY_PYTHON, "--with", "make.py", "--script", "main.part"
        for names in "*.part", "a.part main.part", "main.part":
            grades = self.grade(*options, "--build", f"python make.py {names}")
            self.assertEqual(
                grades["ann"][0], 0 if names == "main.part" else 100
            )
            self.assertEqual(grades["bob"][0], 0 if "a.part" in names else 100)

    def test_mistakes_are_refused_before_anything_runs(self):
        self.hand_in({"ann/make.py": MAKES})
        for option, command, words in (
            ("--build", "no-such-compiler a.c", "cannot run no-such-compiler"),
            ("--build", "python make.py {board}", "cannot use {board}"),
            ("--build", "python a.py && python b.py", "sh -c"),
            ("--build", "python 'a.py", "inside quotes"),
            ("--build", " ", "blank"),
            ("--command", "no-such-solver {board}", "./no-such-solver"),
        ):
            self.assert_refused(
                self.attempt(*BY_PYTHON, option, command), words
            )
        self.assertFalse((self.folder / "marks").exists())

    @UNIX
    def test_a_link_or_a_pipe_that_it_leaves_is_not_followed(self):
        key = self.write("boards/a.txt_sol", "1 L 1 L")
        make = "import os; os.mkfifo('pipe')\n"
        make += f"os.symlink({str(key)!r}, 'key'); os.symlink({str(key.parent)!r}, 'all')\n"
        make += "open('solver.py', 'w').write('import os; print(sorted(os.listdir()))')"
        self.hand_in({"ann/make.py": make})
        self.grade(*BY_PYTHON)
        self.assertEqual(
            self.output("ann"), "['input.txt', 'make.py', 'solver.py']\n"
        )

    @unittest.skipUnless(HAS_LANDLOCK, "this system has no Landlock")
    def test_it_is_confined_as_a_run_is(self):
        key = str(self.write("boards/a.txt_sol", "1 L 1 L"))
        self.hand_in(
            {
                "reads/make.py": MAKES + f"open({key!r})",
                "writes/make.py": MAKES + f"open({key + '2'!r}, 'w')",
            }
        )
        self.assertEqual(set(self.grade(*BY_PYTHON).values()), {(0, 1)})
        for cause in self.column("review", "cause").values():
            self.assertIn("Permission denied", cause)


class CompilersTest(GradingCase):
    @unittest.skipUnless(shutil.which("gcc"), "there is no gcc")
    def test_c(self):
        main = "#include <stdio.h>\nchar *path(void);\nint main() { puts(path()); }"
        board = 'char *path(void) { return "1 L 1 L"; }'
        self.hand_in(
            {
                "ann.zip": zipped(
                    {"hw/src/main.c": main, "hw/src/board.c": board}
                ),
                "bob/main.c": main,
                "bob/board.c": "",
                "cy/main.c": main,
                "cy/board.c": board.replace(";", ""),
            }
        )
        self.write("course.txt", RECIPES["gcc"])
        grades = self.grade("@course.txt")
        self.assertEqual(grades, {"ann": (100, 0), "bob": (0, 1), "cy": (0, 1)})
        causes = self.column("review", "cause")
        self.assertRegex(causes["bob"], "(?i)undefined (reference|symbol)")
        self.assertRegex(causes["cy"], r"board.c:1:\d+: error")

    @unittest.skipUnless(shutil.which("make"), "there is no make")
    def test_a_program_that_was_handed_in_is_built_afresh(self):
        makefile = "solver: main.sh\n\tcp main.sh solver\n"
        files = {
            "Makefile": makefile,
            "main.sh": "echo 1 L 1 L",
            "solver": "\0old",
        }
        self.hand_in({"ann.zip": zipped(files)})
        grades = self.grade("--build", "make", "--command", "sh solver")
        self.assertEqual(grades, {"ann": (100, 0)})

    @SLOW
    @unittest.skipUnless(shutil.which("javac"), "there is no Java")
    def test_java(self):
        solver = "public class Solver { public static void main(String[] a) "
        solver += "{ System.out.println(Board.PATH); } }"
        board = 'class Board { static String PATH = "1 L 1 L"; }'
        self.hand_in(
            {
                "ann/Solver.java": solver,
                "ann/Board.java": board,
                "bob.java": solver,
            }
        )
        self.write("course.txt", RECIPES["javac"])
        self.assertEqual(
            self.grade("@course.txt"), {"ann": (100, 0), "bob": (0, 1)}
        )
        self.assertIn(
            "Solver.java:1: error", self.column("review", "cause")["bob"]
        )
