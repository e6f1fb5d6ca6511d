"""Keep the runs in the folder of marks, and read them back to judge again."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator

from .finding import Board
from .folder import Folder, checksum
from .marking import FLOODED
from .program import InputError
from .reporting import as_text
from .running import Run, ending

MARKS = "marks.csv"
GRADES = "grades.csv"

# The checksums of the boards that were run. Older folders lack it.
BOARDS = ".boards"

KEPT_OF_A_FLOOD = 2**16  # Bytes.

# In the cause of a crash, or of a right answer from a program that then failed.
ERROR = r"(?:^|; )((exit status|ended by SIG).*)"


def output_names(student: str, board: Board) -> list[str]:
    return [f"output/{student}/{board.name}.{end}" for end in ("out", "err")]


def keep_run(out: Folder, student: str, board: Board, done: Run) -> None:
    kept = KEPT_OF_A_FLOOD if done.flooded else None
    out_name, err_name = output_names(student, board)
    out.write(out_name, done.out[:kept])
    if done.err or (out.path / err_name).exists():
        out.write(err_name, done.err[:kept])


def board_sums(boards: list[Board]) -> bytes:
    return "".join(f"{checksum(it.name, it.data)}\n" for it in boards).encode()


def kept_runs(
    out: Folder, students: Iterable[str], boards: list[Board]
) -> Iterator[tuple[str, Board, Run]]:
    """Each run in marks.csv, with its output. None may be left out."""
    with (out.path / MARKS).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    by_name = {as_text(board.name): board for board in boards}
    sums = out.path / BOARDS
    changed = sums.exists() and sums.read_bytes() != board_sums(boards)
    if changed or {row["board"] for row in rows} != set(by_name):
        raise InputError(f"--rejudge: {out.path} was run on other boards")
    names = {as_text(student): student for student in students}
    for missing in sorted({row["student"] for row in rows} - set(names)):
        raise InputError(f"--rejudge: {missing} has marks, but no submission")

    for row in rows:
        student, board = names[row["student"]], by_name[row["board"]]
        output = (out.path / output_names(student, board)[0]).read_bytes()
        verdict, cause = row["verdict"], row["cause"]
        failed = verdict not in ("wrong", "unreadable") and re.search(
            ERROR, cause
        )
        error = name_signal(failed[1]) if failed else ""
        late, flooded = verdict == "timeout", cause == FLOODED
        seconds = float(row["seconds"])
        yield student, board, Run(output, b"", error, seconds, late, flooded)


def name_signal(error: str) -> str:
    """Older marks have a signal as a negative status."""
    return re.sub(r"^exit status (-\d+)", lambda it: ending(int(it[1])), error)
