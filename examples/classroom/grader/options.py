"""The command line of grade_class.py, turned into plain values."""

from __future__ import annotations

import os
import re
import shlex
import sys
from argparse import Namespace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from common.boards import read_option
from common.program import InputError, Parser, positive

from .assignment.command import BOARD_FILE
from .assignment.convention import Convention

LONGEST_TIMEOUT = 86_400  # Seconds.

# A shell ignores a comment and a backslash at the end of a line, unless they
# are within quotes or escaped. `shlex` gets both wrong, so we remove them first.
QUOTED_OR_IGNORED = r"""\\\n|('[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\.)|(?<!\S)#.*"""


class Options(NamedTuple):
    """What the teacher asked for. Only grade_class.py sees all of it."""

    boards: Path
    submissions: Path | None
    out: Path
    marking: dict[str, Any]  # The fields of a Marking that were given.
    convention: dict[str, Any]  # The fields of a Convention that were given.
    student: str
    drop: list[str]
    rejudge: bool
    preview: bool
    jobs: int | None
    sheet: Path | None
    column: str | None
    gradescope: Path | None
    files: list[Path]  # The files that held options, such as course.txt.


def read_options(description: str | None) -> Options:
    parser = Parser(description)
    add_basic_options(parser)
    add_convention_options(parser)
    add_course_options(parser)
    words, files = [], []
    for word in sys.argv[1:]:
        if word.startswith("@"):
            files.append(Path(word[1:]))
            words += read_options_file(files[-1])
        else:
            words.append(word)
    typed = parser.parse_intermixed_args(words)
    check(typed)
    return Options(
        boards=typed.boards,
        submissions=typed.submissions,
        out=typed.out,
        marking=given_marking(typed),
        convention=given_convention(typed),
        student=(typed.student or "").strip(),
        drop=typed.drop,
        rejudge=typed.rejudge,
        preview=typed.preview,
        jobs=typed.jobs or (1 if typed.gradescope else None),
        sheet=typed.sheet,
        column=typed.column,
        gradescope=typed.gradescope,
        files=files,
    )


def read_options_file(path: Path) -> list[str]:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not text in UTF-8: save it as UTF-8")
    try:
        return shlex.split(re.sub(QUOTED_OR_IGNORED, r"\1", text))
    except ValueError:
        raise InputError(f"{path} ends inside quotes: close them") from None


def add_basic_options(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "boards",
        type=Path,
        metavar="BOARDS",
        help="a folder of boards, or one board",
    )
    add(
        "submissions",
        type=Path,
        nargs="?",
        metavar="SUBMISSIONS",
        help="the class's folder or zip (--rejudge does not need it)",
    )
    add(
        "--out",
        type=Path,
        default="marks",
        metavar="FOLDER",
        help="the folder of marks (default: marks)",
    )
    parser.add_goal()
    add(
        "--longer",
        type=float,
        metavar="CREDIT",
        help="the points, from 0 to 1, for a right answer that is not a shortest one (default: 0.5)",
    )
    add(
        "--rules",
        metavar="FILE.py",
        help="a Python file with the course's own rules, which may define"
        " translate(output) and points(puzzle, moves, output)",
    )
    add(
        "--student",
        metavar="NAME",
        help="SUBMISSIONS is this one student's file, folder or zip. NAME is a name"
        " in the marks, a new name, or the student's id in Canvas or Moodle",
    )
    add(
        "--drop",
        action="append",
        default=[],
        metavar="NAME",
        help="remove the student with this name or id from the marks (may be repeated)",
    )
    add(
        "--rejudge",
        action="store_true",
        help="run no programs: mark the saved outputs again, and apply the credits"
        " in review.csv",
    )
    add(
        "--preview",
        action="store_true",
        help="run no programs: show the command and the input that they would get",
    )
    add(
        "--jobs",
        type=positive,
        metavar="N",
        help="how many programs to run at once (default: one for each processor)",
    )


def add_convention_options(parser: Parser) -> None:
    add = parser.add_argument_group(
        "how programs are run",
        "The folder of marks remembers these options, and --goal, --longer and --rules.\n"
        'To cancel one, give it an empty value, as in --answer "".',
    ).add_argument
    add(
        "--script",
        metavar="NAME",
        help="the file name that the course asks for (default: tile_game.py)",
    )
    add(
        "--input",
        metavar="TEMPLATE",
        help=r"the text of input.txt, such as '{rows}\n{start:1 2\n3 0}'"
        " (default: the board's file)",
    )
    add(
        "--stdin",
        action="store_true",
        default=None,
        help="also give the text of input.txt on standard input",
    )
    add(
        "--no-stdin",
        action="store_false",
        dest="stdin",
        default=None,
        help="cancel a remembered --stdin",
    )
    add(
        "--build",
        metavar="COMMAND",
        help="a command that runs once for each student, before their boards, such"
        " as 'javac Solver.java'",
    )
    add(
        "--command",
        metavar="TEMPLATE",
        help="the command that runs a program, such as 'java {submission} {board}',"
        " where {board} is the path of input.txt. python3 means the grader's own"
        " Python. No shell is used",
    )
    add(
        "--call",
        metavar="EXPRESSION",
        help="import the student's script and call a function in it, such as"
        " 'solve({start:[1, 2, 3, 0]})'",
    )
    add(
        "--answer",
        metavar="FILE",
        help="judge this file, which the program writes, and not what it prints",
    )
    add(
        "--with",
        dest="extras",
        action="append",
        metavar="PATH",
        help="give every run a copy of this file or folder, such as starter code"
        " (may be repeated)",
    )
    add(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="the processor time that each run may use (default: 10)",
    )
    add(
        "--memory",
        type=positive,
        metavar="MB",
        help="the memory that each run may use (default: 2000)",
    )


def add_course_options(parser: Parser) -> None:
    add = parser.add_argument_group("course systems").add_argument
    add(
        "--sheet",
        type=Path,
        metavar="CSV",
        help="Canvas's gradebook export or Moodle's grading worksheet. The grader"
        " then writes upload.csv",
    )
    add(
        "--column",
        metavar="TITLE",
        help="which assignment in Canvas's export to fill in",
    )
    add(
        "--gradescope",
        type=Path,
        metavar="JSON",
        help="SUBMISSIONS is one student's work: write its results to this file",
    )


def check(options: Namespace) -> None:
    """Raise InputError if an option is out of range, or two do not go together."""
    timeout, script = options.timeout, options.script or ""
    answer = PurePath(options.answer or "output.txt")
    faults = {
        "BOARDS is a zip: give the folder of boards first, and then SUBMISSIONS": (
            options.boards.suffix.lower() == ".zip"
        ),
        "--drop needs SUBMISSIONS or --rejudge: add --rejudge to run no programs": (
            options.drop and not (options.submissions or options.rejudge)
        ),
        "SUBMISSIONS is missing: give the class's folder or zip after BOARDS": (
            not options.submissions
            and (options.gradescope or not options.rejudge)
        ),
        "--timeout is out of range: give a number above 0, and at most a day": (
            timeout is not None and not 0 < timeout <= LONGEST_TIMEOUT
        ),
        "--longer is out of range: give a number from 0 to 1": (
            not 0 <= (options.longer or 0) <= 1
        ),
        "--out is SUBMISSIONS itself: give the marks a folder of their own": (
            options.submissions
            and options.submissions.resolve() == options.out.resolve()
        ),
        "--student is empty: give a name or an id": (
            options.student is not None and not options.student.strip()
        ),
        "--script is a path: give only the file's name, such as solver.py": (
            script != os.path.basename(script)
        ),
        "--answer must be a new file in the program's own folder: give a name"
        " such as output.txt": (
            answer.anchor
            or ".." in answer.parts
            or str(answer) in (".", BOARD_FILE)
        ),
        "--column names a column of a sheet: give --sheet too": (
            options.column is not None and not options.sheet
        ),
        "--sheet and --gradescope are for different systems: give only one": (
            options.sheet and options.gradescope
        ),
        "--rejudge runs no programs: leave it out to use --student or --preview": (
            options.rejudge and (options.student or options.preview)
        ),
    }
    for message, is_fault in faults.items():
        if is_fault:
            raise InputError(message)


def given_marking(options: Namespace) -> dict[str, Any]:
    """The fields of a Marking that are on the command line. An empty one cancels."""
    given = {}
    if options.longer is not None:
        given["longer"] = options.longer
    if options.goal is not None:
        goal = read_option(options.goal or None) or b""
        data = goal.encode(errors="replace") if isinstance(goal, str) else goal
        given["goal"] = data.decode("latin-1")
    if options.rules is not None:
        given["rules"] = os.path.abspath(options.rules) if options.rules else ""
    return given


def given_convention(options: Namespace) -> dict[str, Any]:
    """The fields of a Convention that are on the command line."""
    given = {
        name: value
        for name, value in vars(options).items()
        if name in Convention._fields and value is not None
    }
    if "extras" in given:
        given["extras"] = [os.path.abspath(it) for it in given["extras"] if it]
    if "command" in given:
        given["folder"] = os.getcwd() if given["command"] else ""
    return given
