#!/usr/bin/env python3
"""Run every student's program on every board, and write marks and grades.

Each program is run as `python tile_game.py input.txt`, in a sandbox, and what it
prints is judged. SUBMISSIONS has an entry for each student: NAME.py, a folder, a
zip, or the files of a download from Canvas or Moodle.

An argument such as @course.txt is replaced by the options in that file.

The manual is README.md, beside this program.
"""

from __future__ import annotations

import os
from argparse import Namespace
from pathlib import Path

from common.boards import read_option
from common.program import InputError, run, say, warn
from grader.assignment.boards import Board, find_boards, solve_all
from grader.assignment.rules import Rules
from grader.courses import read_class_list
from grader.gradebook.book import UPLOAD, Gradebook
from grader.gradebook.folder import locked
from grader.gradebook.ledger import Ledger
from grader.options import read_options
from grader.reports.tables import write_reports
from grader.reports.uploads import (
    claim_uploads,
    explain_old_upload,
    write_gradescope,
    write_upload,
)
from grader.runs.bench import Bench
from grader.runs.builds import Builder
from grader.runs.plan import (
    Plan,
    check_no_new_convention,
    make_plan,
    only_student,
)
from grader.runs.preview import show_preview
from grader.sandbox.confinement import Sandbox, scratch_folder
from grader.submissions.roster import Roster


def grade(options: Namespace, gradebook: Gradebook, stage: Path) -> None:
    """Submissions become runs, runs become marks, and marks become reports."""
    # First check all the input. Nothing is written yet, so a mistake is free.
    ledger = gradebook.ledger
    if options.rejudge and not ledger.boards:
        raise InputError(
            f"there are no marks to rejudge in the folder {options.out}: name the"
            " folder of marks with --out"
        )
    if options.rejudge:
        check_no_new_convention(options, ledger)
    boards = read_boards(options, ledger)
    check_same_boards(boards, ledger, options)
    gradebook.admit(boards)
    class_list = (
        read_class_list(options.sheet, options.column)
        if options.sheet
        else None
    )
    roster = Roster(ledger, class_list)
    dropped = roster.to_drop(options.drop)
    author = only_student(options, roster)
    plan = (
        None
        if options.rejudge
        else make_plan(options, boards, roster, dropped, stage)
    )
    if plan and options.preview:
        show_preview(plan)
        return
    claim_uploads(gradebook, class_list, options.gradescope)
    solve_all(boards)
    sandbox = prepare_runs(plan, gradebook, boards) if plan else None
    if plan and plan.build and sandbox:
        builder = Builder(plan.convention, plan.build, sandbox)
        built = builder.build_all(plan.submissions, plan.jobs)
        plan = plan._replace(submissions=built)

    had_upload = (options.out / UPLOAD).exists()
    gradebook.begin()
    try:
        gradebook.settle()  # An earlier grader may have been killed.
        for student in dropped:
            gradebook.drop(student.key)
            say(f"Dropped {student.key} from the marks.")
        if plan:
            run_class(plan, sandbox, gradebook, is_named=bool(options.student))
    finally:  # Even after Ctrl-C, report the runs that have finished.
        gradebook.check_closed(then="use --rejudge to write the grades")
        gradebook.settle()
        gradebook.rejudge(boards, everything=options.rejudge)
        results = write_reports(gradebook, boards)
        if class_list:
            write_upload(class_list, results, gradebook, author)
        elif had_upload:
            explain_old_upload(gradebook)

    if options.gradescope:
        own = [result for result in results if result.student == author]
        if not own:
            raise InputError(
                f"{options.submissions} has no marks: leave out --rejudge"
            )
        write_gradescope(options.gradescope, own[0], boards, gradebook)


def read_boards(options: Namespace, ledger: Ledger) -> list[Board]:
    """The ledger remembers --goal, --longer and --rules. An empty one cancels."""
    before = ledger.goal, ledger.longer
    if options.longer is not None:
        ledger.longer = options.longer
    if options.goal is not None:
        goal = read_option(options.goal or None) or b""
        data = goal.encode(errors="replace") if isinstance(goal, str) else goal
        ledger.goal = data.decode("latin-1")
    if options.rules is not None:
        ledger.rules = options.rules and os.path.abspath(options.rules)
    rules = Rules(Path(ledger.rules) if ledger.rules else None)
    if options.student and ledger.students:
        if before != (ledger.goal, ledger.longer):
            warn(
                "warning: the new --goal or --longer changes every student's score"
            )
        runs = (
            record.runs.get(name)
            for record in ledger.records.values()
            for name in ledger.counted
        )
        if any(run and run.rules != rules.checksum for run in runs):
            warn("warning: the new rules apply to every student's saved output")
    return find_boards(
        options.boards, ledger.goal.encode("latin-1") or None, rules
    )


def check_same_boards(
    boards: list[Board], ledger: Ledger, options: Namespace
) -> None:
    """Other boards change every score, which --student must not do unnoticed."""
    given = {board.name for board in boards}
    if removed := sorted(set(ledger.counted) - given):
        names = ", ".join(removed[:5]) + ", ..." * (len(removed) > 5)
        if options.student:
            raise InputError(
                f"the marks in {options.out} are also for {names}: give the same"
                " BOARDS as for the rest of the class"
            )
        warn(
            f"warning: BOARDS no longer has {names}, so every score leaves that out"
        )
    added = sorted(given - set(ledger.counted))
    if (
        added
        and options.student
        and ledger.counted
        and len(ledger.students) > 1
    ):
        warn(
            f"warning: {added[0]} is a new board, so the other students are left out"
            " of uploads until you grade them on it. To undo this, use --rejudge with the old BOARDS"
        )


def prepare_runs(
    plan: Plan, gradebook: Gradebook, boards: list[Board]
) -> Sandbox | None:
    """Check that the outputs can be saved and that the sandbox works here."""
    if not plan.runnable:
        return None
    gradebook.claim_outputs([it.student for it in plan.runnable], boards)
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


def run_class(
    plan: Plan, sandbox: Sandbox | None, gradebook: Gradebook, is_named: bool
) -> None:
    for notice in plan.notices:
        say(notice)
    gradebook.enrol(plan.submissions, plan.convention, is_named)
    if sandbox:
        bench = Bench(plan.convention, plan.command, sandbox)
        bench.run_all(plan.runnable, plan.tasks, plan.jobs, gradebook.save_run)


def main() -> None:
    options = read_options(__doc__)
    try:
        with locked(options.out), scratch_folder() as stage:
            grade(options, Gradebook(options.out), stage)
    except KeyboardInterrupt:
        warn("The grader was interrupted. Repeat the command to finish.")
        raise


if __name__ == "__main__":
    run(main)
