"""Run one submission on one board, in a scratch folder of its own."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from itertools import takewhile
from pathlib import Path

from common.program import InputError

from .marks import Facts, Run
from .sandbox.confinement import Sandbox, scratch_folder
from .sandbox.permissions import is_python
from .sandbox.process import MAX_OUTPUT
from .submissions import Submission

BOARD_FILE = "input.txt"
LONGEST_ERROR = 200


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
    if "{" not in words[0]:
        program = shutil.which(words[0])
        if not program or program.lower().endswith((".cmd", ".bat")):
            raise InputError(
                f"--command: cannot run {words[0]} without a shell"
            )
        words[0] = os.path.abspath(program)
    return words


class Command:
    """How to start each submission."""

    def __init__(self, template: str | None) -> None:
        words = [sys.executable, "{submission}", "{board}"]
        if template is not None:
            words = split_template(template)
        # A Python that is told to run the submission starts the launcher.
        flags = list(takewhile(re.compile("-[^cm]+").fullmatch, words[1:]))
        rest = words[1 + len(flags) :]
        named_python = is_python(words[0])
        self.is_python = bool(template is None or named_python)
        self.is_python &= "".join(rest[:1]).startswith("{submission}")
        self.needs_script = self.is_python and rest[0] == "{submission}"
        self.python = [words[0], *flags] if self.is_python else []
        self.words = rest if self.is_python else words
        self.tools = [it for it in self.words if os.path.isfile(it)]

    def filled_in(self, submission: Path, board: Path) -> list[str]:
        names = {"{submission}": str(submission), "{board}": str(board)}
        # In one pass, since a student's name may itself hold `{board}`.
        pattern = "|".join(map(re.escape, names))
        return [
            re.sub(pattern, lambda it: names[it[0]], it) for it in self.words
        ]


class Bench:
    """What all the runs have in common."""

    def __init__(
        self,
        command: Command,
        extras: list[Path],
        private: list[Path],
        on_stdin: bool,
    ) -> None:
        """Each run gets a copy of the `extras`, and no sight of the `private`."""
        for extra in extras:
            whole = extra.resolve(strict=True)
            if any(it.resolve().is_relative_to(whole) for it in private):
                cause = "would give away the answers, the marks or the class"
                raise InputError(f"--with {extra} {cause}")
        self.command = command
        self.extras = extras
        self.on_stdin = on_stdin

    def run(
        self, sandbox: Sandbox, submission: Submission, board: bytes
    ) -> Run:
        with scratch_folder() as scratch:
            shutil.copytree(submission.folder, scratch, dirs_exist_ok=True)
            target = scratch / submission.target
            home = target if target.is_dir() else target.parent
            self.furnish(home, board)
            words = self.command.filled_in(target, home / BOARD_FILE)
            stdin = home / BOARD_FILE if self.on_stdin else None
            try:
                done = sandbox.run(words, scratch, home, stdin)
            except OSError as fault:
                return Run(
                    b"", b"", Facts(hindrance=f"cannot start it: {fault}")
                )
        facts = Facts(
            seconds=round(done.seconds, 3),
            error=done.error[:LONGEST_ERROR],
            timed_out=done.timed_out,
            flooded=max(len(done.out), len(done.err)) > MAX_OUTPUT,
            hindrance=done.hindrance[:LONGEST_ERROR],
        )
        return Run(done.out, done.err, facts)

    def furnish(self, home: Path, board: bytes) -> None:
        """Add the course's files where the student has none, and the board."""
        for extra in self.extras:
            copy = home / os.path.basename(os.path.abspath(extra))
            if not copy.exists():
                (shutil.copytree if extra.is_dir() else shutil.copy)(
                    extra, copy
                )
        shutil.rmtree(home / BOARD_FILE, ignore_errors=True)
        (home / BOARD_FILE).write_bytes(board)
