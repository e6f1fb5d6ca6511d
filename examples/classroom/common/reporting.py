"""The marks and grades as CSV, and as a sheet to read."""

from __future__ import annotations

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from . import tile_game
from .finding import Board
from .grading import Grade
from .marking import RIGHT, VERDICTS, Mark


def as_text(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula, a date or a number."""
    text = tile_game.printable(text)
    formula = re.match(r"\s*[-=+@]", text)
    mangled = re.fullmatch(r"(?![1-9]\d{0,14}$)\d[-\d.,:/eE]*", text)
    return f"'{text}" if formula or mangled else text


def as_csv(rows: Sequence[Mark | Grade], encoding: str = "utf-8") -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(rows[0]._fields)
    # Quotes keep a cell whole where spreadsheets split at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(
            as_text(it) if isinstance(it, str) else it for it in row
        )
    return text.getvalue().encode(encoding)


def mark_sheet(marks: list[Mark], boards: list[Board]) -> Iterator[str]:
    """Students by boards. The marks are in that order."""
    rows = [["student", *(str(n + 1) for n in range(len(boards))), *VERDICTS]]
    for at in range(0, len(marks), len(boards)):
        verdicts = [it.verdict for it in marks[at : at + len(boards)]]
        letters = (verdict[0].upper() for verdict in verdicts)
        totals = (str(verdicts.count(verdict)) for verdict in VERDICTS)
        rows.append([tile_game.printable(marks[at].student), *letters, *totals])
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
    yield tile_game.printable("Boards: " + ", ".join(names))


def review_line(grades: list[Grade]) -> str:
    names = [it.student for it in grades if it.review]
    return tile_game.printable(f"To review: {', '.join(names) or 'nobody'}")


def show_progress(done: int, total: int) -> None:
    """In place on a terminal, and else after each tenth."""
    in_place = sys.stderr.isatty() and done < total
    if in_place or done * 10 // total > (done - 1) * 10 // total:
        end = "\r" if in_place else "\n"
        print(f"{done} of {total} runs", end=end, file=sys.stderr, flush=True)
