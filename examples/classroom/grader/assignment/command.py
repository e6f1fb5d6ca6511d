"""Work out what each program is given: its command, its input and its call."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from pathlib import Path, PurePath
from typing import NamedTuple

from common.program import InputError

from ..sandbox.permissions import is_python
from ..submissions.unpacking import home_of
from .boards import Board
from .convention import USUAL_SCRIPT, Convention
from .templates import EXAMPLE, field_names, fill, with_line_breaks

BOARD_FILE = "input.txt"

# These stand for the two paths until a command has been split into words, so a
# path with spaces stays one word. No real argument can contain a NUL.
SUBMISSION, BOARD = "\0submission", "\0board"

# As the first word of a command, these mean the Python that runs the grader.
OUR_PYTHON = r"python3?(\.exe)?"

NO_LINE_BREAK = r"\c"  # At the end of --input, as in printf.

FLAGS_WITH_A_VALUE = "-W", "-X"  # Of Python.


class Task(NamedTuple):
    """What every program is given for one board."""

    board: Board
    words: list[str]  # The command, as the teacher wrote it.
    input: str
    call: str

    def shown(self, script: str) -> str:
        """The command or the call, for a person to read."""
        return self.call or shlex.join(
            with_paths(self.words, script, BOARD_FILE)
        )


def with_paths(words: list[str], submission: str, board: str) -> list[str]:
    return [
        word.replace(BOARD, board).replace(SUBMISSION, submission)
        for word in words
    ]


def task_for(board: Board, convention: Convention) -> Task:
    return Task(
        board,
        words_for(board, convention),
        input_for(board, convention),
        call_for(board, convention),
    )


def words_for(board: Board, convention: Convention) -> list[str]:
    if not convention.command:
        return ["python", SUBMISSION, BOARD_FILE]
    paths = {"submission": SUBMISSION, "board": BOARD}
    text = fill("--command", convention.command, board, **paths)
    if SUBMISSION not in text and not convention.build:
        raise InputError(
            "--command does not name the student's program: put {submission} in"
            " it, as in 'java {submission} {board}', or give --build"
        )
    return split_command("--command", text)


def split_command(option: str, text: str) -> list[str]:
    if os.name == "nt":  # There, a backslash is part of a path.
        text = text.replace("\\", "\\\\")
    try:
        words = shlex.split(text)
    except ValueError:
        raise InputError(f"{option} ends inside quotes: close them") from None
    if not words:
        raise InputError(
            f'{option} is blank: give a command, or "" to cancel it'
        )
    return words


def input_for(board: Board, convention: Convention) -> str:
    if not convention.input:
        return board.text
    template = convention.input.removesuffix(NO_LINE_BREAK)
    text = fill("--input", with_line_breaks(template), board)
    templates = convention.input, convention.command, convention.call
    if not any("start" in field_names(it) for it in templates):
        raise InputError(
            f"--input leaves out the board: add a field such as {EXAMPLE}"
        )
    if text.endswith("\n") or convention.input.endswith(NO_LINE_BREAK):
        return text
    return f"{text}\n"


def call_for(board: Board, convention: Convention) -> str:
    # Within Python's quotes, a line break is written \n.
    call = fill("--call", convention.call, board).strip().replace("\n", r"\n")
    try:
        compile(call or "None", "--call", "eval")
    except (SyntaxError, ValueError):
        raise InputError(
            f"--call: {call[:60]} is not a Python expression: write one such as"
            ' "solve({start:[1, 2, 3, 0]})"'
        ) from None
    return call


class Program:
    """The program that a command starts, and the teacher's files that it names.

    With --build, a relative path is always in the student's folder. Otherwise the
    teacher's own Solver.java might be compiled and run for every student.
    """

    def __init__(
        self, option: str, words: list[str], convention: Convention
    ) -> None:
        name, *rest = words
        is_path = bool(os.path.dirname(name))
        self.is_built = bool(convention.build) and is_path and is_relative(name)
        self.is_students = self.is_built or SUBMISSION in name
        self.path = name
        if re.fullmatch(OUR_PYTHON, name):
            self.path = sys.executable
        elif not self.is_students:
            self.path = find_program(option, name, convention)

        # A run starts in a scratch folder, so it needs these files' full paths.
        in_scratch = {BOARD_FILE, convention.answer}
        in_scratch.update(map(os.path.basename, convention.extras))
        typed = f"{convention.command} {convention.build}"
        self.files = {
            word: os.path.abspath(path)
            for word in rest
            if word in typed and word not in in_scratch
            if not (convention.build and is_relative(word))
            if os.path.isfile(path := os.path.join(convention.folder, word))
        }

    @property
    def tools(self) -> list[str]:
        """The teacher's files that the sandbox must let it read."""
        program = [] if self.is_students else [self.path]
        return [*program, *self.files.values()]

    def words(self, arguments: list[str], target: Path) -> list[str]:
        """The whole command. `target` is what {submission} stands for."""
        home = home_of(target)
        # Windows would look for a relative path in the grader's own folder.
        path = str(home / self.path) if self.is_built else self.path
        words = [path, *(self.files.get(it, it) for it in arguments)]
        return with_paths(words, str(target), str(home / BOARD_FILE))


class Command:
    """How each run is started."""

    def __init__(self, convention: Convention, example: Task) -> None:
        """`example` may be any board's task, since they differ only in fields."""
        name, *rest = example.words
        self.program = Program("--command", example.words, convention)

        # If Python runs the submission itself, the audit hook can go in there.
        flags = python_flags(rest)
        first = "".join(rest[len(flags) :][:1])
        is_hooked = is_python(name) and not self.program.is_students
        is_hooked = is_hooked and first.startswith(SUBMISSION)
        self.python = [self.program.path, *flags] if is_hooked else []

        # The ending of the file that {submission} stands for. With None, it
        # stands for all that the student handed in.
        self.suffix: str | None = None
        is_used = convention.build or SUBMISSION in example.words
        if is_hooked and first == SUBMISSION:
            self.suffix = ".py"
        elif convention.call:
            raise InputError(
                "--call needs a Python script: write --command as"
                " 'python3 {submission}'"
            )
        elif convention.script != USUAL_SCRIPT and is_used:
            self.suffix = PurePath(convention.script).suffix.lower()

    @property
    def tools(self) -> list[str]:
        """The sandbox finds the files of `self.python` by itself."""
        return [it for it in self.program.tools if it not in self.python]

    def words(self, task: Task, target: Path) -> list[str]:
        """One run's command, without the part that is in `self.python`."""
        return self.program.words(task.words[1:], target)[len(self.python) :]


def is_relative(word: str) -> bool:
    return SUBMISSION not in word and not os.path.isabs(word)


def find_program(option: str, name: str, convention: Convention) -> str:
    is_path = os.path.dirname(name)
    program = shutil.which(
        os.path.join(convention.folder, name) if is_path else name
    )
    # Windows would start a shell for these two kinds of file.
    if not program or program.lower().endswith((".cmd", ".bat")):
        advice = "give the path of a program that starts without a shell"
        if convention.build and not is_path:
            advice = f"install it, or write ./{name} if it is in the student's folder"
        raise InputError(f"{option}: cannot run {name}: {advice}")
    return os.path.abspath(program)


def python_flags(words: list[str]) -> list[str]:
    """The words that come before the script, such as `-u` or `-W ignore`."""
    count = 0
    while count < len(words) and re.match("-(?![cm])", words[count]):
        count += 2 if words[count] in FLAGS_WITH_A_VALUE else 1
    return words[:count]
