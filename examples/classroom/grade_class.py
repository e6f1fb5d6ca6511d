#!/usr/bin/env python3
"""Run every submission on every board, and print a mark sheet.

A submission is NAME.py, or a folder NAME with tile_game.py in it. With
--command it is any file or folder. Each run has a scratch folder with its own
copy of the board, and no standard input.

This is not a sandbox. A submission can do all that you can, so grade in an
account or a container that has nothing to lose.
"""

from __future__ import annotations

import csv
import io
import os
import re
import shlex
import shutil
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from common import (
    Folder,
    InputError,
    Parser,
    parse_board,
    positive,
    printable,
    read_board,
    run,
    tile_game,
    warn,
)
from running import Run, Runner

# The mark sheet shows each by its first letter.
VERDICTS = ("shortest", "longer", "wrong", "unreadable", "timeout", "crash")
RIGHT = VERDICTS[:2]

CLUTTER = r"(?i)\.|__|desktop\.ini$|thumbs\.db$"
LONGEST_CAUSE = 200
KEPT_OF_A_FLOOD = 2**16  # Bytes.
LONGEST_TIMEOUT = 86_400  # Seconds.

solve = cache(tile_game.solve)
check = lru_cache(maxsize=16)(tile_game.check)  # Right answers are often alike.


class Board(NamedTuple):
    name: str
    data: bytes
    puzzle: tile_game.Puzzle


class Mark(NamedTuple):
    """A row of marks.csv."""

    student: str
    board: str
    verdict: str
    moves: int | None
    shortest: int | None
    seconds: float
    cause: str


def entries(folder: Path) -> list[Path]:
    every = sorted(folder.iterdir())
    return [path for path in every if not re.match(CLUTTER, path.name)]


def find_boards(source: Path) -> list[Board]:
    boards = []
    for path in entries(source) if source.is_dir() else [source]:
        if not (path.is_dir() or path.name.endswith("_sol")):
            data = read_board(path)
            boards.append(Board(path.name, data, parse_board(path, data)))
    if not boards:
        raise InputError(f"{source} has no boards")
    return boards


def find_submissions(folder: Path, any_kind: bool) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in entries(folder):
        name = path.name if path.is_dir() else path.stem
        if not (any_kind or path.is_dir() or path.suffix == ".py"):
            warn(f"skipped {path}: only --command can run it")
        elif found.setdefault(name, path) != path:
            raise InputError(f"{found[name]} and {path} are both {name}'s")
    if not found:
        raise InputError(f"{folder} has no submissions")
    return {name: path.absolute() for name, path in found.items()}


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
    if "{" not in words[0] and not shutil.which(words[0]):
        raise InputError(f"--command: cannot run {words[0]}")
    return words


def command_for(
    template: list[str], submission: Path, board: Path
) -> list[str]:
    if not template:
        script = submission / "tile_game.py"
        script = script if submission.is_dir() else submission
        return [sys.executable, str(script), str(board)]
    names = {"{submission}": str(submission), "{board}": str(board)}
    # In one pass, since a student's name may itself hold `{board}`.
    pattern = "|".join(map(re.escape, names))
    return [re.sub(pattern, lambda it: names[it[0]], word) for word in template]


def run_one(
    runner: Runner, template: list[str], submission: Path, board: Board
) -> Run:
    scratch = tempfile.mkdtemp()
    try:
        copy = Path(scratch, "input.txt")
        copy.write_bytes(board.data)
        return runner.run(command_for(template, submission, copy), scratch)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def mark(student: str, board: Board, done: Run) -> Mark:
    def marked(verdict: str, cause: str) -> Mark:
        seconds = round(done.seconds, 3)
        cause = cause[:LONGEST_CAUSE]
        return Mark(student, board.name, verdict, None, None, seconds, cause)

    if done.flooded:
        return marked("unreadable", "it was ended for printing over 8 MB")
    if done.timed_out:
        return marked("timeout", "it was ended at the time limit")
    error = ""
    if done.status:
        last_words = done.err.decode(errors="replace").strip().splitlines()[-1:]
        error = ": ".join([f"exit status {done.status}", *last_words])
    try:
        found = check(board.puzzle, done.out)
    except tile_game.PuzzleError as fault:
        found = tile_game.Verdict("UNREADABLE", str(fault))
    if found.result != "OK":
        verdict = "crash" if error else found.result.lower()
        return marked(verdict, error or found.detail)

    least, note = found.shortest, ""
    if found.moves is not None and least is None:
        best = solve(board.puzzle)
        assert best, "a student has just solved it"
        least, note = len(best.steps), "the shortest is not known"
    longer = (found.moves or 0) > (least or 0)
    cause = "; ".join(filter(None, (note, error)))
    result = marked("longer" if longer else "shortest", cause)
    return result._replace(moves=found.moves, shortest=found.shortest)


def with_shortest(marks: list[Mark], boards: list[Board]) -> list[Mark]:
    """Give every row its board's length. Most boards are solved by now."""
    known = {it.board: it.shortest for it in marks if it.verdict in RIGHT}
    for board in boards:
        if board.name not in known:
            best = solve(board.puzzle)
            proved = best and best.shortest
            known[board.name] = best.lower_bound if best and proved else None
    return [it._replace(shortest=known[it.board]) for it in marks]


def as_text(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula, a date or a number."""
    text = printable(text)
    formula = re.match(r"\s*[-=+@]", text)
    mangled = re.fullmatch(r"(?![1-9]\d{0,14}$)\d[-\d.,:/eE]*", text)
    return f"'{text}" if formula or mangled else text


def as_csv(marks: list[Mark]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(Mark._fields)
    # Quotes keep a cell whole where spreadsheets split at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in marks:
        writer.writerow(
            as_text(it) if isinstance(it, str) else it for it in row
        )
    return text.getvalue().encode()


def mark_sheet(marks: list[Mark], boards: list[Board]) -> Iterator[str]:
    """Students by boards. The marks are in that order."""
    rows = [["student", *(str(n + 1) for n in range(len(boards))), *VERDICTS]]
    for at in range(0, len(marks), len(boards)):
        verdicts = [it.verdict for it in marks[at : at + len(boards)]]
        letters = (verdict[0].upper() for verdict in verdicts)
        totals = (str(verdicts.count(verdict)) for verdict in VERDICTS)
        rows.append([printable(marks[at].student), *letters, *totals])
    right = Counter(it.board for it in marks if it.verdict in RIGHT)
    overall = Counter(it.verdict for it in marks)
    rows.append(
        [
            "(right)",
            *(str(right[board.name]) for board in boards),
            *(str(overall[verdict]) for verdict in VERDICTS),
        ]
    )
    widths = [max(map(len, column)) for column in zip(*rows)]
    for name, *cells in rows:
        padded = map(str.rjust, cells, widths[1:])
        yield "  ".join([name.ljust(widths[0]), *padded])
    names = (f"{n} {board.name}" for n, board in enumerate(boards, 1))
    yield printable("Boards: " + ", ".join(names))


def show_progress(done: int, total: int) -> None:
    """In place on a terminal, and else after each tenth."""
    in_place = sys.stderr.isatty() and done < total
    if in_place or done * 10 // total > (done - 1) * 10 // total:
        end = "\r" if in_place else "\n"
        print(f"{done} of {total} runs", end=end, file=sys.stderr, flush=True)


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
