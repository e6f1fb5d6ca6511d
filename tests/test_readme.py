"""The README's recipes print what it says, and it names every option."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest

import tile_game
from tests.support import EXAMPLES, ROOT, FolderCase

README = (ROOT / "README.md").read_text()


class ReadmeTest(FolderCase):
    @unittest.skipUnless(os.name == "posix", "the recipes are shell scripts")
    def test_recipes(self):
        shutil.copy(ROOT / "tile_game.py", self.folder)
        shutil.copytree(EXAMPLES, self.folder / "examples")
        this_python = f'python() {{ {shlex.quote(sys.executable)} "$@"; }}\n'
        recipes = re.findall(
            r"```sh\n(.*?)```\n```text\n(.*?)```", README, re.DOTALL
        )
        self.assertEqual(len(recipes), 2)
        for script, output in recipes:
            done = subprocess.run(
                ["sh", "-c", this_python + script],
                cwd=self.folder,
                capture_output=True,
                text=True,
            )
            self.assertEqual((done.stdout, done.stderr), (output, ""))

    def test_every_option_has_a_row(self):
        options = {*tile_game.FLAGS.split(), *tile_game.VALUED.split()}
        first_cells = " ".join(
            re.findall(r"^\| (`--.*?) \|", README, re.MULTILINE)
        )
        self.assertEqual(set(re.findall(r"--\w+", first_cells)), options)
