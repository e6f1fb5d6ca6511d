"""The command that runs a submission on a board."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from .finding import Board
from .program import InputError
from .running import Run, Runner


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
    if not template:
        script = submission / "tile_game.py"
        script = script if submission.is_dir() else submission
        return [sys.executable, str(script), str(board)]
    names = {"{submission}": str(submission), "{board}": str(board)}
    # In one pass, since a student's name may itself hold `{board}`.
    pattern = "|".join(map(re.escape, names))
    return [re.sub(pattern, lambda it: names[it[0]], word) for word in template]


def run_one(
    runner: Runner, template: list[str], submission: Path, board: Board
) -> Run:
    scratch = tempfile.mkdtemp()
    try:
        copy = Path(scratch, "input.txt")
        copy.write_bytes(board.data)
        return runner.run(command_for(template, submission, copy), scratch)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
