#!/usr/bin/env python3
"""Run every submission on every board, and write marks and grades.

A submission is NAME.py, or a folder NAME with tile_game.py in it. With
--command it is any file or folder. Each run has a scratch folder with its own
copy of the board.

This is not a sandbox. A submission can do all that you can, so grade in an
account or a container that has nothing to lose.
"""

from __future__ import annotations

import threading
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from common.commands import run_one, split_template
from common.finding import (
    Board,
    Submissions,
    find_boards,
    find_submissions,
    is_python,
)
from common.folder import Folder
from common.grading import grade_all
from common.keeping import (
    BOARDS,
    GRADES,
    MARKS,
    board_sums,
    keep_run,
    kept_runs,
    output_names,
)
from common.marking import Mark, mark
from common.program import InputError, Parser, positive, run, warn
from common.reporting import as_csv, mark_sheet, review_line, show_progress
from common.running import Runner, usable_processors

LONGEST_TIMEOUT = 86_400  # Seconds.


def read_options() -> Namespace:
    parser = Parser(__doc__)
    add = parser.add_argument
    add("boards", type=Path, metavar="BOARDS", help="a folder, or one board")
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder")
    add(
        "--command",
        metavar="TEMPLATE",
        help="such as 'java -cp {submission} Solver {board}'; no shell is used",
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
        help="for each run (default 10)",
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
        default=0.5,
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
        help="for grades.csv, marks.csv and all the output (default marks)",
    )
    options = parser.parse_args()
    if not 0 < options.timeout <= LONGEST_TIMEOUT:
        parser.error("--timeout must be above 0, and at most a day")
    if not 0 <= options.longer <= 1:
        parser.error("--longer must be from 0 to 1")
    return options


def run_class(
    options: Namespace, boards: list[Board], submissions: Submissions
) -> tuple[Folder, list[Mark]]:
    given = options.command is not None
    template = split_template(options.command) if given else []
    students = [it for it in submissions if given or is_python(submissions[it])]
    if not students:
        cause = "has no submissions that run without --command"
        raise InputError(f"{options.submissions} {cause}")
    runs = list(product(students, boards))
    outputs = [name for it in runs for name in output_names(*it)]
    out = Folder(options.out, [MARKS, GRADES, BOARDS, *outputs])

    # Whatever competes with the runs for a processor could make one time out.
    processors = usable_processors()
    jobs = min(options.jobs or processors, processors)
    if jobs < (options.jobs or 0):
        warn(f"using --jobs {jobs}: there are no more processors")
    for board in boards:
        board.answer()

    marks: list[Mark] = []
    one_at_a_time = threading.Lock()

    def run_and_mark(student: str, board: Board) -> None:
        path = submissions[student]
        done = run_one(runner, template, options.stdin, path, board)
        with one_at_a_time:
            marks.append(mark(student, board, done))
            keep_run(out, student, board, done)
            show_progress(len(marks), len(runs))

    # On an interrupt the runner stops first, so the pool has no wait.
    with ThreadPoolExecutor(jobs) as pool, Runner(options.timeout) as runner:
        list(pool.map(run_and_mark, *zip(*runs)))
    out.write(BOARDS, board_sums(boards))
    return out, marks


def rejudge(
    options: Namespace, boards: list[Board], submissions: Submissions
) -> tuple[Folder, list[Mark]]:
    if not (options.out / MARKS).is_file():
        raise InputError(f"--rejudge: there is no {options.out / MARKS}")
    out = Folder(options.out, [MARKS, GRADES])
    return out, [mark(*it) for it in kept_runs(out, submissions, boards)]


def main() -> None:
    options = read_options()
    given = options.command is not None
    submissions = find_submissions(options.submissions, any_kind=given)
    boards = find_boards(options.boards, options.goal)
    obtain = rejudge if options.rejudge else run_class
    out, marks = obtain(options, boards, submissions)
    marks.sort(key=lambda it: (it.student, it.board))
    grades = grade_all(marks, submissions, len(boards), options.longer)

    out.write(MARKS, as_csv(marks))
    out.write(GRADES, as_csv(grades, "utf-8-sig"))  # The mark is for Excel.
    print(*mark_sheet(marks, boards), review_line(grades), sep="\n")


if __name__ == "__main__":
    run(main)
