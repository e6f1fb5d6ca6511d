"""Put the assignment together with the submissions: what to run, and how.

Making the plan finds every mistake in the options, before anything is run or
written.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from common.program import InputError, warn

from ..assignment.boards import Board
from ..assignment.build_command import BuildCommand
from ..assignment.command import Command, Task, task_for
from ..assignment.convention import Convention
from ..sandbox.confinement import Sandbox, machine_error
from ..submissions.roster import Roster
from ..submissions.scripts import ScriptFinder
from ..submissions.selection import Selection, choose_work
from ..submissions.unpacking import Submission, unpack
from .extras import own_copy_notices


class Plan(NamedTuple):
    convention: Convention
    build: BuildCommand | None
    command: Command
    tasks: list[Task]  # One for each board.
    submissions: list[Submission]
    private: list[Path]  # What no run may read.
    notices: list[str]  # What to tell the teacher before the runs begin.

    @property
    def runnable(self) -> list[Submission]:
        return [it for it in self.submissions if not it.problem]


def make_plan(
    convention: Convention,
    boards: list[Board],
    boards_folder: Path,
    selection: Selection,
    roster: Roster,
    teachers_paths: list[Path],
    stage: Path,
) -> Plan:
    """The submissions are unpacked into the temporary folder `stage`.

    `teachers_paths` are no student's, even if SUBMISSIONS holds them.
    """
    tasks = [task_for(board, convention) for board in boards]
    build = BuildCommand(convention, boards[0]) if convention.build else None
    command = Command(convention, tasks[0])

    extras = [Path(extra) for extra in convention.extras]
    private = [*teachers_paths, selection.source, *links_in(selection.source)]
    private += links_in(boards_folder)
    check_extras(extras, private)
    ours = {path.resolve() for path in (*teachers_paths, *extras)}
    class_work, notices = choose_work(
        selection, ours, convention.script, roster
    )

    finder = ScriptFinder(convention.script, command.suffix, extras)
    try:
        submissions = [
            unpack(work, stage / str(number), finder)
            for number, work in enumerate(class_work)
        ]
    except OSError as fault:
        raise machine_error(fault) from None
    runnable = [it for it in submissions if not it.problem]
    notices += own_copy_notices(convention, runnable)
    return Plan(
        convention, build, command, tasks, submissions, private, notices
    )


def links_in(folder: Path) -> list[Path]:
    """If a board or a submission is a link, what it leads to is private too."""
    if not folder.is_dir():
        return []
    return [path for path in folder.iterdir() if path.is_symlink()]


def check_extras(extras: list[Path], private: list[Path]) -> None:
    for extra in extras:
        if not extra.exists():
            raise InputError(
                f"--with {extra} does not exist: give its path again"
            )
        if any(it.resolve().is_relative_to(extra.resolve()) for it in private):
            raise InputError(
                f"--with {extra} would give away the answers, the rules, the marks"
                " or the class's work: name only the files that students need"
            )


def make_sandbox(plan: Plan) -> Sandbox:
    """Make the sandbox for a plan, and check that it works here."""
    command, convention = plan.command, plan.convention
    sandbox = Sandbox(
        command.python,
        command.tools + (plan.build.program.tools if plan.build else []),
        plan.private,
        convention.timeout,
        convention.memory,
    )
    if convention.call and not sandbox.has_hook:
        raise InputError(
            "--call needs Python 3.9 or later: name one in --command"
        )
    if plan.build and not sandbox.has_landlock:
        warn(
            "warning: this system cannot confine --build, so a student's Makefile"
            " can do all that you can. Grade on Linux to confine it"
        )
    sandbox.test_itself()
    return sandbox
