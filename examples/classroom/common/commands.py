"""The command that runs a submission on a board."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
import tempfile
from itertools import takewhile
from pathlib import Path

from .finding import Board
from .program import InputError
from .running import Run, Runner

PYTHON = r"(?i)(python|pypy|py)[\d.]*(\.exe)?"

# Python looks for modules in a script's folder first, where a classmate's
# `random.py` would hide the library's. This runs it with that folder last.
LAUNCHER = """\
import sys
from os import path
del sys.argv[0]
__file__ = sys.argv[0]
sys.path[:] = [*filter(None, sys.path), path.dirname(path.realpath(__file__))]
with open(__file__, "rb") as __source__:
    __source__ = compile(__source__.read(), __file__, "exec")
del sys, path
exec(__source__)
"""


def split_template(template: str) -> list[str]:
    """The words of --command. Files are named in full, as runs start apart."""
    if os.name == "nt":  # There a backslash is no escape.
        template = template.replace("\\", "\\\\")
    try:
        words = shlex.split(template)
    except ValueError as fault:
        raise InputError(f"--command: {fault}") from None
    if "{submission}" not in template:
        raise InputError("--command must have {submission} in it")
    words = [
        os.path.abspath(word)
        if os.path.isfile(word) and (at or os.path.dirname(word))
        else word
        for at, word in enumerate(words)
    ]
    if "{" not in words[0] and not shutil.which(words[0]):
        raise InputError(f"--command: cannot run {words[0]}")
    return words


def command_for(
    template: list[str], submission: Path, board: Path
) -> list[str]:
    if not template and submission.is_dir():
        return [sys.executable, str(submission / "tile_game.py"), str(board)]
    if not template:
        return [sys.executable, "-c", LAUNCHER, str(submission), str(board)]
    if submission.is_file():
        template = with_launcher(template)
    names = {"{submission}": str(submission), "{board}": str(board)}
    # In one pass, since a student's name may itself hold `{board}`.
    pattern = "|".join(map(re.escape, names))
    return [re.sub(pattern, lambda it: names[it[0]], word) for word in template]


def with_launcher(template: list[str]) -> list[str]:
    """Use the launcher where a Python is told to run the submission."""
    program, *words = template
    flags = list(takewhile(lambda word: word.startswith("-"), words))
    rest = words[len(flags) :]
    is_python = re.fullmatch(PYTHON, os.path.basename(program))
    if is_python and rest[:1] == ["{submission}"]:
        return [program, *flags, "-c", LAUNCHER, *rest]
    return template


def run_one(
    runner: Runner,
    template: list[str],
    on_stdin: bool,
    submission: Path,
    board: Board,
) -> Run:
    scratch = tempfile.mkdtemp()
    try:
        copy = Path(scratch, "input.txt")
        copy.write_bytes(board.data)
        command = command_for(template, submission, copy)
        with open(copy if on_stdin else os.devnull, "rb") as stdin:
            return runner.run(command, scratch, stdin)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
