"""The sheets in the folder of marks, and what is shown on the terminal."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, product

from common import tile_game

from .courses import Result
from .gradebook import GRADES, MARKS, UPLOAD, Keeper, output_name
from .ledger import Ledger
from .marks import RIGHT, VERDICTS, Mark
from .scores import needs_review, outcome, result_of
from .sheets import as_csv, texts

GRADE_COLUMNS = "student", "score", "review", "feedback"


def write_sheets(keeper: Keeper, boards: list[str]) -> list[Result]:
    """Marks for every run that is kept, and grades on these boards."""
    ledger, folder, review = keeper.ledger, keeper.folder, keeper.review()
    students = sorted(ledger.students)
    results = [result_of(ledger, it, boards, review.credits) for it in students]
    listed = {}
    for key in chain(product(students, boards), review.written):
        verdict, cause = outcome(ledger, key)
        if needs_review(verdict) or key in review.written:
            path = str(keeper.path / output_name(key))
            listed[key] = cause, path if key in ledger.records else ""
    marks = (texts(record.mark) for _, record in sorted(ledger.records.items()))
    grades = (
        texts((it.student.key, it.score, it.review, it.feedback))
        for it in results
    )
    folder.withdraw(UPLOAD)  # It has the grades as they were.
    folder.write(MARKS, as_csv(Mark._fields, marks, "utf-8"))
    folder.write(GRADES, as_csv(GRADE_COLUMNS, grades))
    review.write(listed)
    return results


def mark_sheet(ledger: Ledger, boards: list[str]) -> Iterator[str]:
    """Students by boards, with a dash for a run that is missing."""
    rows = [["student", *(str(n + 1) for n in range(len(boards))), *VERDICTS]]
    right: Counter[str] = Counter()
    overall: Counter[str] = Counter()
    for student in sorted(ledger.students):
        verdicts = [outcome(ledger, (student, board))[0] for board in boards]
        letters = (it[0].upper() if it in VERDICTS else "-" for it in verdicts)
        totals = (str(verdicts.count(verdict)) for verdict in VERDICTS)
        rows.append([tile_game.printable(student), *letters, *totals])
        right.update(
            it for it, verdict in zip(boards, verdicts) if verdict in RIGHT
        )
        overall.update(verdicts)
    rows.append(
        [
            "(right)",
            *(str(right[board]) for board in boards),
            *(str(overall[verdict]) for verdict in VERDICTS),
        ]
    )
    widths = [max(map(len, column)) for column in zip(*rows)]
    for name, *cells in rows:
        padded = map(str.rjust, cells, widths[1:])
        yield "  ".join([name.ljust(widths[0]), *padded])
    names = (f"{n} {board}" for n, board in enumerate(boards, 1))
    yield tile_game.printable("Boards: " + ", ".join(names))


def review_line(results: list[Result]) -> str:
    names = [it.student.key for it in results if it.review]
    return tile_game.printable(f"To review: {', '.join(names) or 'nobody'}")


def show_progress(done: int, total: int) -> None:
    """In place on a terminal, and else after each tenth."""
    in_place = sys.stderr.isatty() and done < total
    if in_place or done * 10 // total > (done - 1) * 10 // total:
        end = "\r" if in_place else "\n"
        print(f"{done} of {total} runs", end=end, file=sys.stderr, flush=True)
