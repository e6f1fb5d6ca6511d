#!/usr/bin/env python3
"""Run every submission on every board, and write marks and grades.

SUBMISSIONS is a folder, a zip, or one submission's file. An entry is NAME.py, a
folder or a zip, or what Canvas or Moodle has named. With --command it is any
file or folder. Marks accumulate in --out, where review.csv takes your credits.

Each run has a scratch folder with its own copy of the submission and the board,
and is confined to it: by the kernel on Linux with Landlock, and elsewhere, for
Python only, by an audit hook. README.md, beside this program, says what that
does not cover.
"""

from __future__ import annotations

import threading
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count, product
from pathlib import Path

from common import tile_game
from common.boards import read_option
from common.program import InputError, Parser, positive, run, warn
from grader.assignment import Board, find_boards
from grader.courses import GRADESCOPE, Result, fill_sheet
from grader.folder import Folder
from grader.gradebook import STREAMS, UPLOAD, Keeper, output_name
from grader.ledger import Ledger
from grader.marks import mark
from grader.reports import (
    mark_sheet,
    review_line,
    show_progress,
    write_sheets,
)
from grader.runs import Bench, Command
from grader.sandbox.confinement import Sandbox, scratch_folder
from grader.sandbox.process import usable_processors
from grader.submissions import Submission, find_submissions

LONGEST_TIMEOUT = 86_400  # Seconds.


def read_options() -> Namespace:
    parser = Parser(__doc__)
    add = parser.add_argument
    add("boards", type=Path, metavar="BOARDS", help="a folder, or one board")
    add(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder, a zip or a file",
    )
    add(
        "--command",
        metavar="TEMPLATE",
        help="such as 'java -cp {submission} Solver {board}'; no shell is used",
    )
    add(
        "--with",
        dest="extras",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="a file or folder for every run, such as starter code (repeatable)",
    )
    parser.add_goal()
    add(
        "--stdin",
        action="store_true",
        help="also give each program the board on its standard input",
    )
    add(
        "--timeout",
        type=float,
        default=10,
        metavar="SECONDS",
        help="of processor time, for each run (default 10)",
    )
    add(
        "--memory",
        type=positive,
        default=2000,
        metavar="MB",
        help="for each run (default 2000)",
    )
    add(
        "--jobs",
        type=positive,
        metavar="N",
        help="runs at once (by default, and at most, one for each processor)",
    )
    add(
        "--longer",
        type=float,
        metavar="CREDIT",
        help="for a longer answer, where a shortest earns 1 (default 0.5)",
    )
    add(
        "--rejudge",
        action="store_true",
        help="run nothing, and mark the outputs kept in --out again",
    )
    add(
        "--out",
        type=Path,
        default="marks",
        metavar="FOLDER",
        help="for the grades, marks and outputs (default marks); it remembers --goal and --longer",
    )
    add(
        "--sheet",
        type=Path,
        metavar="CSV",
        help="Canvas's gradebook export or Moodle's worksheet, for upload.csv",
    )
    add("--column", metavar="TITLE", help="the assignment in Canvas's sheet")
    add(
        "--gradescope",
        type=Path,
        metavar="JSON",
        help="take SUBMISSIONS as one student's folder, and write the results",
    )
    options = parser.parse_args()
    if not 0 < options.timeout <= LONGEST_TIMEOUT:
        parser.error("--timeout must be above 0, and at most a day")
    if not 0 <= (options.longer or 0) <= 1:
        parser.error("--longer must be from 0 to 1")
    if options.column is not None and not options.sheet:
        parser.error("--column needs --sheet")
    if options.sheet and options.gradescope:
        parser.error("--sheet and --gradescope cannot be used together")
    return options


def remember(options: Namespace, ledger: Ledger) -> None:
    """An empty --goal goes back to the usual one."""
    if options.longer is not None:
        ledger.longer = options.longer
    if options.goal is not None:
        goal = read_option(options.goal or None) or b""
        data = goal.encode(errors="replace") if isinstance(goal, str) else goal
        ledger.goal = data.decode("latin-1")


def enrol(submissions: list[Submission], ledger: Ledger) -> None:
    folded = {key.casefold(): key for key in ledger.students}
    for student, _, _, problem in submissions:
        key = student.key
        # On Windows and macOS, their outputs would be in one folder.
        if (other := folded.setdefault(key.casefold(), key)) != key:
            raise InputError(
                f"{other} and {key} differ only in case: rename one"
            )
        ledger.students[key] = student
        ledger.problems.pop(key, None)
        if problem:
            ledger.problems[key] = problem


def private_paths(options: Namespace) -> list[Path]:
    """All that no run may see, and where its entries lead if they are links."""
    paths = [options.boards, Path(f"{options.boards}_sol"), options.submissions]
    paths += [
        it
        for path in paths
        if path.is_dir()
        for it in path.iterdir()
        if it.is_symlink()
    ]
    return paths + [
        it for it in (options.out, options.sheet, options.gradescope) if it
    ]


def run_class(
    options: Namespace,
    bench: Bench,
    sandbox: Sandbox,
    runs: list[tuple[Submission, Board]],
    keeper: Keeper,
) -> None:
    processors = usable_processors()
    jobs = min(options.jobs or processors, processors)
    if jobs < (options.jobs or 0):
        warn(f"using --jobs {jobs}: there are no more processors")
    one_at_a_time = threading.Lock()
    finished = count(1)

    def run_and_mark(submission: Submission, board: Board) -> None:
        done = bench.run(sandbox, submission, board.data)
        with one_at_a_time:
            keeper.set_aside(mark(submission.student.key, board, done), done)
            show_progress(next(finished), len(runs))

    # On an interrupt the runner stops first, so the pool has no wait.
    with ThreadPoolExecutor(jobs) as pool, sandbox:
        for job in [pool.submit(run_and_mark, *it) for it in runs]:
            while wait([job], timeout=1).not_done:
                pass  # On Windows, Ctrl-C cannot end a wait that has no limit.
            job.result()


def hand_over(
    options: Namespace, keeper: Keeper, results: list[Result]
) -> None:
    """Write the file that a course system takes."""
    if options.sheet:
        upload = fill_sheet(options.sheet, options.column, results)
        keeper.folder.write(UPLOAD, upload.data)
        print(tile_game.printable(f"Upload {keeper.path / UPLOAD}"))
        for who in upload.left_out:
            print(tile_game.printable(f"Left out: {who}"))
    if options.gradescope:
        name = options.submissions.resolve().name
        own = [it for it in results if it.student.key == name]
        data = GRADESCOPE.upload(own, [], None).data
        Folder(options.gradescope.parent).write(options.gradescope.name, data)


def grade(options: Namespace, stage: Path) -> None:
    """Every fault in the input is found before anything is run or written."""
    keeper = Keeper(options.out)
    ledger = keeper.ledger
    if options.rejudge and keeper.is_new:
        raise InputError(f"--rejudge: {options.out} has no marks")
    remember(options, ledger)
    boards = find_boards(options.boards, ledger.goal.encode("latin-1") or None)
    names = [board.name for board in boards]
    keeper.admit(boards)
    command = Command(options.command)
    submissions = find_submissions(
        options.submissions,
        stage,
        command.needs_script,
        bool(options.gradescope),
    )
    if options.rejudge:  # It was perhaps run with a --command, not given now.
        submissions = [
            it for it in submissions if it.student.key not in ledger.students
        ]
    enrol(submissions, ledger)
    if options.sheet:
        fill_sheet(options.sheet, options.column, [])
        keeper.folder.claim([UPLOAD])
    if options.gradescope:
        Folder(options.gradescope.parent).claim([options.gradescope.name])
    ready = [it for it in submissions if not (it.problem or options.rejudge)]
    runs = list(product(ready, boards))
    keeper.folder.claim(
        output_name((submission.student.key, board.name), stream)
        for (submission, board), stream in product(runs, STREAMS)
    )
    bench = Bench(
        command, options.extras, private_paths(options), options.stdin
    )

    if keeper.settle():  # An earlier grader was killed.
        write_sheets(keeper, names)
    try:
        if runs:
            sandbox = Sandbox(
                command.python,
                command.tools,
                private_paths(options),
                options.timeout,
                options.memory,
            )
            run_class(options, bench, sandbox, runs, keeper)
    finally:
        keeper.settle()
        keeper.rejudge(boards, everything=options.rejudge)
        results = write_sheets(keeper, names)
    print(*mark_sheet(ledger, names), review_line(results), sep="\n")
    hand_over(options, keeper, results)


def main() -> None:
    options = read_options()
    with scratch_folder() as stage:
        grade(options, stage)


if __name__ == "__main__":
    run(main)
