"""The command of --build, which compiles a student's files."""

from __future__ import annotations

import re
import shlex
from pathlib import Path

from common.program import InputError

from ..submissions.unpacking import home_of
from .boards import Board
from .command import SUBMISSION, Program, split_command
from .convention import Convention
from .templates import field_names, fill

SHELL_WORDS = {"&&", "||", "|", ">"}

# Such as *.java or src/*.c. A bare * is left alone, as Java reads that itself.
WILDCARD = r"(\w[\w-]*/)*\*\.\w+"


class BuildCommand:
    def __init__(self, convention: Convention, any_board: Board) -> None:
        if others := field_names(convention.build) - {"submission", None}:
            raise InputError(
                f"--build runs before any board, so it cannot use {{{min(others)}}}:"
                " its only field is {submission}"
            )
        text = fill(
            "--build", convention.build, any_board, submission=SUBMISSION
        )
        self.typed = split_command("--build", text)
        if found := SHELL_WORDS.intersection(self.typed):
            raise InputError(
                f"--build is not run by a shell, so {min(found)} does not work:"
                """ write it as --build "sh -c 'FIRST && SECOND'\""""
            )
        self.program = Program("--build", self.typed, convention)

    def shown(self) -> str:
        """The command, for a person to read."""
        words = (it.replace(SUBMISSION, "SUBMISSION") for it in self.typed)
        return " ".join(
            it if re.fullmatch(WILDCARD, it) else shlex.quote(it)
            for it in words
        )

    def words(self, target: Path) -> list[str]:
        """The command for the student whose script or folder is `target`."""
        home = home_of(target)
        arguments = [
            it for word in self.typed[1:] for it in expanded(word, home)
        ]
        return self.program.words(arguments, target)


def expanded(word: str, home: Path) -> list[str]:
    """The files that a wildcard stands for. Any other word stands for itself."""
    paths = home.glob(word) if re.fullmatch(WILDCARD, word) else ()
    names = [
        it.relative_to(home).as_posix()
        for it in paths
        if not it.name.startswith(".")
    ]
    return sorted(names) or [word]
