#!/usr/bin/env python3
"""Run every student's program on every board, and write marks and grades.

Each program is run as `python tile_game.py input.txt`, in a sandbox, and what it
prints is judged. SUBMISSIONS has an entry for each student: NAME.py, a folder, a
zip, or the files of a download from Canvas or Moodle.

An argument such as @course.txt is replaced by the options in that file.

The manual is README.md, beside this program.
"""

from __future__ import annotations

from pathlib import Path

from common.program import InputError, run, say, warn
from grader.assignment.boards import Board, read_boards, solve_all
from grader.assignment.convention import (
    Convention,
    as_options,
    check_unchanged,
    updated,
)
from grader.courses import gradescope, read_class_list
from grader.gradebook.book import UPLOAD, Gradebook
from grader.gradebook.changes import check_same_boards, warn_of_new_marking
from grader.gradebook.folder import locked
from grader.gradebook.ledger import Ledger
from grader.options import Options, read_options
from grader.reports.tables import write_reports
from grader.reports.uploads import (
    claim_uploads,
    explain_old_upload,
    write_gradescope,
    write_upload,
)
from grader.runs.bench import Bench
from grader.runs.builds import Builder
from grader.runs.plan import Plan, make_plan, make_sandbox
from grader.runs.pool import count_jobs
from grader.runs.preview import show_preview
from grader.sandbox.confinement import scratch_folder
from grader.submissions.roster import Roster
from grader.submissions.selection import Selection, author_of
from grader.submissions.students import Student


def grade(options: Options, gradebook: Gradebook, stage: Path) -> None:
    """Submissions become runs, runs become marks, and marks become reports."""
    # First check all the input. Nothing is written yet, so a mistake is free.
    ledger = gradebook.ledger
    if options.rejudge:
        check_can_rejudge(options, ledger)
    marking = ledger.marking._replace(**options.marking)
    boards = read_boards(options.boards, marking)
    if options.student:
        warn_of_new_marking(ledger, marking, boards)
    check_same_boards(ledger, boards, options.out, bool(options.student))
    gradebook.admit(boards, marking)

    class_list = None
    if options.sheet:
        class_list = read_class_list(options.sheet, options.column)
    roster = Roster(ledger, class_list)
    dropped = roster.to_drop(options.drop)
    only = only_student(options, roster)

    plan = None
    if options.submissions and not options.rejudge:
        selection = Selection(
            options.submissions, only, bool(options.student), dropped
        )
        settings = updated(ledger.convention or {}, options.convention)
        plan = plan_runs(
            options, Convention(**settings), boards, selection, roster, stage
        )
        if options.preview:
            show_preview(plan)
            return
        gradebook.remember(settings, only)
    claim_uploads(gradebook, class_list, options.gradescope)
    solve_all(boards)
    bench = None
    if plan and plan.runnable:
        gradebook.claim_outputs([it.student for it in plan.runnable], boards)
        plan, bench = prepare_runs(plan, count_jobs(options.jobs))

    had_upload = (options.out / UPLOAD).exists()
    gradebook.begin()
    try:
        gradebook.settle()  # An earlier grader may have been killed.
        for student in dropped:
            gradebook.drop(student.key)
            say(f"Dropped {student.key} from the marks.")
        if plan:
            for notice in plan.notices:
                say(notice)
            gradebook.enrol(
                plan.submissions, plan.convention, bool(options.student)
            )
        if plan and bench:
            bench.run_all(plan.runnable, plan.tasks, gradebook.save_run)
    finally:  # Even after Ctrl-C, report the runs that have finished.
        gradebook.check_closed(then="use --rejudge to write the grades")
        gradebook.settle()
        gradebook.rejudge(boards, everything=options.rejudge)
        results = write_reports(gradebook, boards)
        if class_list:
            write_upload(class_list, results, gradebook, only)
        elif had_upload:
            explain_old_upload(gradebook)

    if options.gradescope:
        own = [result for result in results if result.student == only]
        if not own:
            raise InputError(
                f"{options.submissions} has no marks: leave out --rejudge"
            )
        write_gradescope(options.gradescope, own[0], boards, gradebook)


def check_can_rejudge(options: Options, ledger: Ledger) -> None:
    if not ledger.boards:
        raise InputError(
            f"there are no marks to rejudge in the folder {options.out}: name the"
            " folder of marks with --out"
        )
    check_unchanged(ledger.convention or {}, options.convention)


def only_student(options: Options, roster: Roster) -> Student | None:
    """The student whose work SUBMISSIONS is, or None if it is a class's."""
    if options.student:
        return roster.for_option(options.student)
    if options.gradescope and options.submissions:
        return author_of(options.submissions)
    return None


def plan_runs(
    options: Options,
    convention: Convention,
    boards: list[Board],
    selection: Selection,
    roster: Roster,
    stage: Path,
) -> Plan:
    ledger = roster.ledger
    if options.gradescope:  # A limit that the teacher gave is left as it is.
        limits = gradescope.fitting_limits(convention, len(boards))
        unsaid = {
            k: it for k, it in limits.items() if k not in options.convention
        }
        convention = convention._replace(**unsaid)
    paths = [
        options.boards,
        Path(f"{options.boards}_sol"),
        options.out,
        *options.files,
    ]
    others = options.sheet, options.gradescope, ledger.marking.rules
    paths += [Path(it) for it in others if it]
    plan = make_plan(
        convention, boards, options.boards, selection, roster, paths, stage
    )
    return plan._replace(notices=memory_notices(options, ledger) + plan.notices)


def memory_notices(options: Options, ledger: Ledger) -> list[str]:
    """Say which options come from the folder of marks, and not from the command."""
    notices = []
    remembered = (ledger.convention or {}).items()
    if unsaid := as_options(
        {k: it for k, it in remembered if k not in options.convention}
    ):
        notices.append(
            f"Using the options that the folder {options.out} remembers: {unsaid}"
        )
    if ledger.marking.rules and "rules" not in options.marking:
        notices.append(f"Using the rules in {ledger.marking.rules}, as before.")
    return notices


def prepare_runs(plan: Plan, jobs: int) -> tuple[Plan, Bench]:
    """Test the sandbox, and build the submissions if the course needs that."""
    sandbox = make_sandbox(plan)
    if plan.build:
        builder = Builder(plan.convention, plan.build, sandbox)
        plan = plan._replace(
            submissions=builder.build_all(plan.submissions, jobs)
        )
    return plan, Bench(plan.convention, plan.command, sandbox, jobs)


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
