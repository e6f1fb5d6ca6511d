"""Every example in the README and in --help runs, and does what it says."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest

from tests.support import EXAMPLES, ROOT, FolderCase, process, run

README = (ROOT / "README.md").read_text()
HELP = run("--help")[1]


class ReadmeTest(FolderCase):
    @unittest.skipUnless(os.name == "posix", "the recipes are shell scripts")
    def test_recipes(self):
        shutil.copy(ROOT / "tile_game.py", self.folder)
        shutil.copytree(EXAMPLES, self.folder / "examples")
        this_python = f'python() {{ {shlex.quote(sys.executable)} "$@"; }}\n'
        pattern = r"```(sh|python)\n(.*?)```\n```text\n(.*?)```"
        recipes = re.findall(pattern, README, re.DOTALL)
        self.assertEqual(4 * len(recipes), README.count("```"))
        for language, script, output in recipes:
            command = ["sh", "-ec", this_python + script]
            if language == "python":
                command = [sys.executable, "-c", script]
            done = subprocess.run(
                command, cwd=self.folder, capture_output=True, text=True
            )
            trimmed = re.sub(" +\n", "\n", done.stdout)
            self.assertEqual(
                (done.returncode, trimmed), (0, output), done.stderr
            )

    def test_the_examples_in_the_help(self):
        examples = re.findall(
            r"^  python tile_game.py (.*)", HELP, re.MULTILINE
        )
        words = ["1234\n", "Slide RE", "2 L\n", "OK: 10 moves", "Stopped after"]
        self.assertEqual(len(examples), len(words))
        for example, word in zip(examples, words):
            done = process(*example.split(), cwd=ROOT)
            self.assertEqual((done.returncode, done.stderr), (0, b""))
            self.assertIn(word, done.stdout.decode())
            self.assertNotIn(b"No solution", done.stdout)

    def test_every_option_has_a_row(self):
        options = re.findall(r"^  (--\w+)", HELP, re.MULTILINE)
        cells = " ".join(re.findall(r"^\| (`--.*?) \|", README, re.MULTILINE))
        self.assertEqual(re.findall(r"--\w+", cells), options)
