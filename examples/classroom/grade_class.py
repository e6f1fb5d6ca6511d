#!/usr/bin/env python3
"""Run every submission on every board, and print a mark sheet.

A submission is NAME.py, or a folder NAME with tile_game.py in it. With
--command it is any file or folder. Each run has a scratch folder with its own
copy of the board, and no standard input.

This is not a sandbox. A submission can do all that you can, so grade in an
account or a container that has nothing to lose.
"""

from __future__ import annotations

import os
import signal
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from common.commands import run_one, split_template
from common.finding import Board, find_boards, find_submissions
from common.folder import Folder
from common.marking import Mark, mark, with_shortest
from common.program import Parser, positive, run
from common.reporting import as_csv, mark_sheet, show_progress
from common.running import Runner

KEPT_OF_A_FLOOD = 2**16  # Bytes.
LONGEST_TIMEOUT = 86_400  # Seconds.


def output_names(student: str, board: Board) -> list[str]:
    return [f"output/{student}/{board.name}.{end}" for end in ("out", "err")]


def grade(
    boards: list[Board],
    submissions: dict[str, Path],
    template: list[str],
    runner: Runner,
    jobs: int,
    out: Folder,
) -> list[Mark]:
    marks = []
    pool = ThreadPoolExecutor(jobs)
    try:
        # Board by board, so that the solver's answer is still at hand.
        runs = {
            pool.submit(run_one, runner, template, path, board): (name, board)
            for board in boards
            for name, path in submissions.items()
        }
        for future in as_completed(runs):
            student, board = runs.pop(future)
            done = future.result()
            marks.append(mark(student, board, done))
            kept = KEPT_OF_A_FLOOD if done.flooded else None
            out_name, err_name = output_names(student, board)
            out.write(out_name, done.out[:kept])
            if done.err or (out.path / err_name).exists():
                out.write(err_name, done.err[:kept])
            show_progress(len(marks), len(marks) + len(runs))
    finally:
        runner.stop()
        pool.shutdown(cancel_futures=True)
    return sorted(marks, key=lambda it: (it.student, it.board))


def main() -> None:
    parser = Parser(__doc__)
    add = parser.add_argument
    add("boards", type=Path, metavar="BOARDS", help="a folder, or one board")
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder")
    add(
        "--command",
        metavar="TEMPLATE",
        help="such as 'java -cp {submission} Solver {board}'; no shell is used",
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
        default=os.cpu_count() or 1,
        metavar="N",
        help="runs at once (default: one for each processor)",
    )
    add(
        "--out",
        type=Path,
        default="marks",
        metavar="FOLDER",
        help="for marks.csv and each program's output (default marks)",
    )
    options = parser.parse_args()
    if not 0 < options.timeout <= LONGEST_TIMEOUT:
        parser.error("--timeout must be above 0, and at most a day")

    given = options.command is not None
    template = split_template(options.command) if given else []
    boards = find_boards(options.boards)
    boards.sort(key=lambda board: board.name)
    submissions = find_submissions(options.submissions, any_kind=given)
    names = ["marks.csv"]
    for student in submissions:
        for board in boards:
            names += output_names(student, board)
    out = Folder(options.out, names)

    # So that being killed also ends the submissions.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    runner = Runner(options.timeout)
    marks = grade(boards, submissions, template, runner, options.jobs, out)
    marks = with_shortest(marks, boards)
    out.write("marks.csv", as_csv(marks))
    print(*mark_sheet(marks, boards), sep="\n")


if __name__ == "__main__":
    run(main)
