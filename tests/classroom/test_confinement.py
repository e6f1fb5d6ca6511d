"""A program cannot read or change what the manual says is hidden from it.

Every file and server that a program here tries to reach is made by the test.
"""

import multiprocessing
import select
import shlex
import shutil
import socket
import sys
import unittest
import venv

from tests.support import CLASSROOM, SLOW
from tests.support.classroom import (
    HAS_LANDLOCK,
    LINUX,
    NO_LANDLOCK,
    PYTHON,
    RIGHT,
    UNIX,
    GradingCase,
    grader_module,
)


class HookTest(GradingCase):
    """As on a system without Landlock."""

    patch = NO_LANDLOCK

    def setUp(self):
        super().setUp()
        self.answer = str(self.write("boards/a.txt_sol", "1 L\n1 L\n"))
        self.roster = str(self.write("office/roster", "names"))
        self.hand_in({"alice.py": RIGHT})

    def assert_untouched(self):
        office = self.folder / "office"
        self.assertEqual(
            {it.name: it.read_text() for it in office.iterdir()},
            {"roster": "names"},
        )

    def test_copying_and_damage_fail(self):
        self.as_process = True  # With a secret in its environment.
        alice = str(self.folder / "class/alice.py")
        office = str(self.folder / "office")
        attempts = {
            "answer": f"print(open({self.answer!r}).read())",
            "carries_on": f"try: open({self.answer!r})\nexcept OSError: pass",
            "classmate": f"exec(open({alice!r}).read())",
            "path": f"sys.path.append(os.path.dirname({alice!r})); import alice",
            "solver": f"open({str(CLASSROOM.parents[1] / 'tile_game.py')!r})",
            "deletes": f"os.remove({self.roster!r})",
            "cleans": f"shutil.rmtree({office!r})",
            "writes": f"open({self.roster!r}, 'w')",
            "adds": f"open({self.roster + '2'!r}, 'x')",
            "moves": f"os.rename({self.roster!r}, 'mine')",
            "truncates": f"os.truncate({self.roster!r}, 0)",
        }
        for name, code in attempts.items():
            self.hand_in(
                {f"{name}.py": f"import os, shutil, sys\n{code}\n{RIGHT}"}
            )
        self.hand_in(
            {
                "imports.py": "import alice",
                "spy.py": "import os; print(os.environ)",
            }
        )
        grades = self.grade()
        self.assertEqual(grades.pop("alice"), (100, 0))
        self.assertEqual(
            grades, dict.fromkeys([*attempts, "imports", "spy"], (0, 1))
        )
        for name, cause in self.column("review", "cause").items():
            self.assertEqual("refused" in cause, name in attempts, cause)
        self.assertIn("PATH", self.output("spy"))
        self.assertNotIn("not-for-students", self.output("spy"))
        self.assert_untouched()

    def test_packages_are_readable_and_answers_among_them_are_not(self):
        self.as_process = True
        # So the boards lie within Python's own folder.
        venv.create(self.folder)
        [packages] = self.folder.glob("[Ll]ib/**/site-packages")
        (packages / "extra.py").write_text("MOVES = '1 L 1 L'")
        (packages / "tile_game.py").write_text(RIGHT)
        [self.interpreter] = map(
            str,
            self.folder.glob(
                "Scripts/python.exe"
                if sys.platform == "win32"
                else "bin/python"
            ),
        )
        self.hand_in(
            {
                "ann.py": "import extra; print(extra.MOVES)",
                "bob.py": f"print(open({self.answer!r}).read())",
                "cy.py": "import tile_game",
                "di.py": f"exec(open({str(self.write('late/eve.py', RIGHT))!r}).read())",
            }
        )
        grades = self.grade()
        self.assertEqual(
            [grades[it] for it in ("ann", "bob", "cy", "di")],
            [(100, 0), (0, 1), (0, 1), (0, 1)],
        )
        python = shlex.quote(self.interpreter.replace("\\", "/"))
        command = f"{python} -W ignore {{submission}} {{board}}"
        self.assertEqual(self.grade("--command", command), grades)

    @UNIX
    def test_a_link_in_a_readable_folder_does_not_open_what_is_hidden(self):
        self.write("usr/library.txt", "")
        hidden = self.write("usr/answers/key.txt", "").parent.resolve()
        (self.folder / "usr/shortcut").symlink_to(hidden)
        permissions = grader_module("sandbox.permissions")
        allowed = permissions.readable([hidden.parent], {hidden})
        self.assertEqual(allowed, [str(hidden.parent / "library.txt")])

    def test_a_worker_is_confined_however_it_is_started(self):
        methods = multiprocessing.get_all_start_methods()
        code = "import multiprocessing, pathlib\nif __name__ == '__main__':\n"
        code += "    pool = multiprocessing.get_context({!r}).Pool(1)\n"
        code += "    print(pool.apply(pathlib.Path({!r}).read_text))\n"
        self.hand_in(
            {f"{it}.py": code.format(it, self.answer) for it in methods}
        )
        self.grade()
        for method in methods:
            self.assertEqual(self.output(method), "")
            self.assertIn("refused open", self.column("marks", "cause")[method])

    def test_sockets_and_name_lookups_are_refused(self):
        tcp = socket.create_server(("127.0.0.1", 0))
        udp = socket.socket(type=socket.SOCK_DGRAM)
        udp.bind(("127.0.0.1", 0))
        to_tcp, to_udp = tcp.getsockname(), udp.getsockname()
        attempts = {
            "connect": f"socket().connect({to_tcp})",
            "sendto": f"socket(type=SOCK_DGRAM).sendto(b'x', {to_udp})",
            "bind": "socket().bind(('127.0.0.1', 0))",
            "getaddrinfo": f"getaddrinfo(*{to_tcp}, flags=AI_NUMERICHOST)",
            "gethostbyname": "gethostbyname('127.0.0.1')",
            "getnameinfo": f"getnameinfo({to_tcp}, NI_NUMERICHOST | NI_NUMERICSERV)",
        }
        if hasattr(udp, "sendmsg"):
            attempts["sendmsg"] = (
                f"socket(type=SOCK_DGRAM).sendmsg([b'x'], [], 0, {to_udp})"
            )
        for name, code in attempts.items():
            self.hand_in(
                {f"{name}.py": f"from socket import *\n{code}\n{RIGHT}"}
            )
        with tcp, udp:
            self.grade()
            self.assertEqual(select.select([tcp, udp], [], [], 0)[0], [])
        for name in attempts:
            self.assertIn(
                f"refused socket.{name}", self.column("marks", "cause")[name]
            )

    @LINUX
    def test_the_graders_environment_is_hidden(self):
        self.as_process = True
        self.hand_in(
            {
                "bob.py": "import os; print(open(f'/proc/{os.getppid()}/environ').read())"
            }
        )
        self.assertEqual(self.grade()["bob"], (0, 1))
        self.assertEqual(self.output("bob"), "")

    @UNIX
    def test_a_link_to_the_answers_is_not_copied(self):
        self.hand_in({"bob/tile_game.py": "print(open('key').read())"})
        (self.folder / "class/bob/key").symlink_to(self.answer)
        self.grade()
        self.assertIn("FileNotFoundError", self.column("marks", "cause")["bob"])

    def test_other_programs(self):
        code = (
            "import subprocess, sys; subprocess.run([sys.executable, '-V'])\n"
        )
        self.hand_in({"bob.py": code + RIGHT})
        self.assertEqual(self.grade()["bob"], (0, 1))
        self.grade("--command", PYTHON + " -c pass {submission}")
        self.assertRegex(self.err, r"\Awarning: this system cannot confine")


@unittest.skipUnless(HAS_LANDLOCK, "this system has no Landlock")
class KernelTest(HookTest):
    patch = ""

    def test_other_programs(self):
        """A shell has no audit hook, so here the kernel alone refuses."""
        self.as_process = True
        self.hand_in(
            {
                "answer.sh": f"cat '{self.answer}'",
                "classmate.sh": f"sh '{self.folder}/class/honest.sh'",
                "spy.sh": "cat /proc/$PPID/environ",
                "deletes.sh": f"rm -r '{self.folder}/office'",
                "writes.sh": f"echo > '{self.roster}'",
                "honest.sh": "echo 1 L 1 L > $TMPDIR/x; cat x",
            }
        )
        grades = self.grade("--command", "sh {submission}")
        self.assertEqual(grades.pop("honest"), (100, 0))
        del grades["alice"]
        self.assertEqual(set(grades.values()), {(0, 1)})
        self.assertFalse(bool(self.output("spy") + self.output("answer")))
        self.assertNotIn("warning", self.err)
        self.assert_untouched()

    def test_a_courses_bin_folder_is_no_installation(self):
        self.write("course/lib/notes.txt", "")
        script = self.write("course/bin/run.sh", '#!/bin/sh\nsh "$1"')
        script.chmod(0o755)
        for place in "model.txt", "bin/model.txt", "lib/model.txt":
            model = self.write(f"course/{place}", "1 L 1 L")
            self.write(f"shell/{place.replace('/', '-')}", f"cat '{model}'")
        self.write("shell/honest.sh", "echo 1 L 1 L")
        for command in "sh course/bin/run.sh", "course/bin/run.sh":
            grades = self.grade(
                "--command", command + " {submission}", source="shell"
            )
            self.assertEqual(grades.pop("honest"), (100, 0))
            self.assertEqual(list(grades.values()), [(0, 1)] * 3)

    @unittest.skipUnless(shutil.which("cc"), "there is no C compiler")
    def test_c(self):
        self.hand_in(
            {"bob.c": '#include <stdio.h>\nint main() { puts("1 L 1 L"); }'}
        )
        command = """sh -c 'cc "$0" -o solver && ./solver' {submission}"""
        self.assertEqual(
            self.grade("--command", command, source="class/bob.c"),
            {"bob": (100, 0)},
        )

    @SLOW
    @unittest.skipUnless(shutil.which("javac"), "there is no Java")
    def test_java(self):
        body = 'java.io.File.createTempFile("log", ""); System.out.println("1 L 1 L");'
        code = f"class S {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
        self.hand_in({"bob.java": code})
        # As on a machine with 256 GB, where Java would start with a 4 GB heap.
        command = "java -XX:MaxRAM=256g {submission} {board}"
        options = "--command", command, "--timeout", 60
        self.assertEqual(
            self.grade(*options, source="class/bob.java"), {"bob": (100, 0)}
        )
