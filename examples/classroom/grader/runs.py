"""Run one submission on one board, in a scratch folder of its own."""

from __future__ import annotations

import math
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from common.program import InputError, warn

from .marks import Facts, Run
from .sandbox import launcher
from .sandbox.permissions import Confinement, environment
from .sandbox.process import MAX_OUTPUT, Ending, Runner, status_in_words
from .submissions import Submission

PYTHON = r"(?i)(python|pypy|py)[\d.]*(\.exe)?"
BOARD_FILE = "input.txt"
LONGEST_ERROR = 200

# The launcher's own notes, and how programs report what the kernel refused.
HINDRANCE = (
    rf"(?m)^{re.escape(launcher.NOTE)}.(.*).\r?$"
    r"|^(.*(?:Permission denied|AccessDenied|Operation not permitted).*)"
)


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
        named_python = re.fullmatch(PYTHON, os.path.basename(words[0]))
        self.is_python = bool(template is None or named_python)
        self.is_python &= "".join(rest[:1]).startswith("{submission}")
        self.needs_script = self.is_python and rest[0] == "{submission}"
        self.python = (
            [words[0], *flags]
            if self.is_python
            else [sys.executable, "-I", "-S"]
        )
        self.words = rest if self.is_python else words
        self.tools = [it for it in words if os.path.isfile(it)]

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
        self.rules = Confinement(command.python[0], command.tools, private)
        if not (self.rules.kernel or command.is_python):
            warn(
                "warning: this system cannot confine --command. Each run"
                " has only a private copy, and can do all that you can"
            )

    def run(self, runner: Runner, submission: Submission, board: bytes) -> Run:
        with scratch_folder() as scratch:
            shutil.copytree(submission.folder, scratch, dirs_exist_ok=True)
            target = scratch / submission.target
            home = target if target.is_dir() else target.parent
            self.furnish(home, board)
            words = self.command.filled_in(target, home / BOARD_FILE)
            source = home / BOARD_FILE if self.on_stdin else os.devnull
            try:
                with open(source, "rb") as stdin:
                    command = self.launching(runner, scratch, words)
                    done = runner.run(
                        command, cwd=home, env=environment(home), stdin=stdin
                    )
            except OSError as fault:
                return Run(
                    b"", b"", Facts(hindrance=f"cannot start it: {fault}")
                )
        # The scratch folder's name differs from run to run, and says nothing.
        err = done.err.replace(os.fsencode(scratch), b".")
        return Run(done.out, err, facts_of(done, err.decode(errors="replace")))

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

    def launching(
        self, runner: Runner, scratch: Path, words: list[str]
    ) -> list[str]:
        if os.name == "nt" and not self.command.is_python:
            return words  # The job object has the limits.
        how = "kernel," * self.rules.kernel + "python" * self.command.is_python
        limits = math.ceil(runner.timeout) + 1, runner.megabytes
        return [
            *self.command.python,
            launcher.__file__,
            how,
            *map(str, limits),
            *self.rules.arguments(scratch),
            *words,
        ]


def facts_of(done: Ending, err: str) -> Facts:
    error = ""
    if done.status:
        last_words = err.strip().splitlines()[-1:]
        error = ": ".join([status_in_words(done.status), *last_words])
    found = re.search(HINDRANCE, err)
    return Facts(
        seconds=round(done.seconds, 3),
        error=error[:LONGEST_ERROR],
        timed_out=done.timed_out,
        flooded=max(len(done.out), len(done.err)) > MAX_OUTPUT,
        hindrance=(found[1] or found[0])[:LONGEST_ERROR] if found else "",
    )


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """What a program has made impossible to delete must not stop the class."""
    folder = tempfile.TemporaryDirectory(prefix="tile-run-")
    try:
        yield Path(folder.name).resolve()
    finally:
        with suppress(OSError, RecursionError):
            folder.cleanup()
