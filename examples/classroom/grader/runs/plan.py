"""Turn the options into a plan: which submissions to run, and how.

Making the plan finds every mistake in the options, before anything is run or
written.
"""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from common.program import InputError, warn

from ..assignment.boards import Board
from ..assignment.build_command import BuildCommand
from ..assignment.command import Command, Task, task_for
from ..assignment.convention import Convention, as_options, updated
from ..courses import gradescope
from ..gradebook.ledger import Ledger
from ..options import given_convention
from ..sandbox.confinement import machine_error
from ..sandbox.process import usable_processors
from ..submissions.archives import stem
from ..submissions.entries import (
    one_students_work,
    work_of_class,
)
from ..submissions.roster import Roster
from ..submissions.scripts import ScriptFinder
from ..submissions.selection import (
    absence_notices,
    check_own_work,
    merging_notices,
    not_skipped,
)
from ..submissions.students import Student
from ..submissions.unpacking import Submission, unpack
from .extras import own_copy_notices


class Plan(NamedTuple):
    convention: Convention
    build: BuildCommand | None
    command: Command
    tasks: list[Task]  # One for each board.
    submissions: list[Submission]
    private: list[Path]  # What no run may read.
    jobs: int
    notices: list[str]  # What to tell the teacher before the runs begin.

    @property
    def runnable(self) -> list[Submission]:
        return [it for it in self.submissions if not it.problem]


def make_plan(
    options: Namespace,
    boards: list[Board],
    roster: Roster,
    dropped: list[Student],
    stage: Path,
) -> Plan:
    """The submissions are unpacked into the temporary folder `stage`."""
    student = only_student(options, roster)
    notices: list[str] = []
    convention = choose_convention(options, roster.ledger, student, notices)
    if options.gradescope:
        convention = fit_to_gradescope(convention, options, len(boards))
    tasks = [task_for(board, convention) for board in boards]
    build = BuildCommand(convention, boards[0]) if convention.build else None
    command = Command(convention, tasks[0])

    extras = [Path(extra) for extra in convention.extras]
    rules = [Path(roster.ledger.rules)] if roster.ledger.rules else []
    private = [*private_paths(options), *rules]
    check_extras(extras, private)
    ours = {
        path.resolve() for path in (*teachers_paths(options), *rules, *extras)
    }
    if student:
        if options.student:
            is_new = student.key not in roster.ledger.students
            status = (
                "is new to the marks" if is_new else "is in the marks already"
            )
            notices.append(f"Grading {student.key}, who {status}.")
            check_own_work(options.submissions, ours, student, roster, dropped)
        class_work = [one_students_work(options.submissions, student, ours)]
    else:
        class_work = work_of_class(
            options.submissions, ours, convention.script, roster.class_list
        )
        notices += absence_notices(class_work, roster, dropped)
        class_work = not_skipped(class_work, roster, dropped, notices)
    roster.check_case([work.student for work in class_work], dropped)
    notices += merging_notices(class_work)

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
        convention,
        build,
        command,
        tasks,
        submissions,
        private,
        count_jobs(options),
        notices,
    )


def only_student(options: Namespace, roster: Roster) -> Student | None:
    """The student whose work SUBMISSIONS is, or None if it is a class's."""
    if options.student:
        return roster.for_option(options.student.strip())
    if options.gradescope:
        source = options.submissions.resolve()
        return Student(source.name if source.is_dir() else stem(source.name))
    return None


def choose_convention(
    options: Namespace,
    ledger: Ledger,
    student: Student | None,
    notices: list[str],
) -> Convention:
    """Combine the given options with those that the ledger remembers."""
    given, remembered = given_convention(options), ledger.convention or {}
    if unsaid := as_options(
        {k: it for k, it in remembered.items() if k not in given}
    ):
        notices.append(
            f"Using the options that the folder {options.out} remembers: {unsaid}"
        )
    if ledger.rules and options.rules is None:
        notices.append(f"Using the rules in {ledger.rules}, as before.")
    settings = updated(remembered, given)
    # Options for one student's sake must not change how the rest are graded.
    is_special_case = student and ledger.students.keys() - {student.key}
    if ledger.convention is None or not is_special_case:
        ledger.convention = settings
    return Convention(**settings)


def check_no_new_convention(options: Namespace, ledger: Ledger) -> None:
    """--rejudge runs nothing, so it cannot obey a new way to run the programs.

    An option that the folder remembers may be repeated, as in @course.txt.
    """
    remembered = ledger.convention or {}
    for name, value in given_convention(options).items():
        if name != "folder" and (value or None) != remembered.get(name):
            option = {"extras": "with"}.get(name, name)
            raise InputError(
                f"--rejudge runs no programs, so it cannot change --{option}:"
                " give SUBMISSIONS in place of --rejudge, or leave that option out"
            )


def fit_to_gradescope(
    convention: Convention, options: Namespace, boards: int
) -> Convention:
    """Lower the limits to fit Gradescope's own, unless the teacher gave them."""
    timeout = min(convention.timeout, gradescope.fitting_timeout(boards))
    memory = min(convention.memory, gradescope.MEGABYTES)
    return convention._replace(
        timeout=options.timeout or timeout, memory=options.memory or memory
    )


def count_jobs(options: Namespace) -> int:
    processors = usable_processors()
    jobs: int = options.jobs or (1 if options.gradescope else processors)
    if jobs > processors:
        warn(f"using --jobs {processors}: there are no more processors")
    return min(jobs, processors)


def teachers_paths(options: Namespace) -> list[Path]:
    """Files and folders that are no student's, even if SUBMISSIONS holds them."""
    paths = [options.boards, Path(f"{options.boards}_sol"), options.out]
    paths += [options.sheet, options.gradescope, *options.option_files]
    return [path for path in paths if path]


def private_paths(options: Namespace) -> list[Path]:
    """If a board or a submission is a link, what it leads to is private too."""
    folders = [
        it for it in (options.boards, options.submissions) if it.is_dir()
    ]
    links = [
        it for folder in folders for it in folder.iterdir() if it.is_symlink()
    ]
    return [*teachers_paths(options), options.submissions, *links]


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
