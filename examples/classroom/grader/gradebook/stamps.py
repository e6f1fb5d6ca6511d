"""A stamp says what a row of review.csv is about: which code, and which verdicts.

In the stamp c3fa9c2-v71b0e4, the first half is a checksum of the student's code.
The second is a checksum of the verdicts on the boards that the row covers. The
letters keep a spreadsheet from taking a stamp for a number.
"""

from __future__ import annotations

import hashlib
import json

from .ledger import Key, Ledger, Record

ALL_BOARDS = ""  # A row with a blank board is about all of a student's boards.

STAMP = "c[0-9a-f]{6}-v[0-9a-f]{6}"


def matching_stamps(ledger: Ledger, key: Key) -> list[str]:
    """The stamps with which a row counts now. A new row gets the first.

    A row for all boards that was stamped when there were more boards still
    counts, since the reviewer saw every board that is left.
    """
    student, board = key
    coverings = [[board]]
    if board == ALL_BOARDS:
        counted = set(ledger.counted)
        coverings = [it for it in ledger.board_sets if counted <= set(it)]
    return [stamp_of(ledger.records[student], boards) for boards in coverings]


def stamp_of(record: Record, boards: list[str]) -> str:
    code = record.code
    if record.old and code == record.old.checksum:
        # Its rows were stamped before we had its files.
        code = record.old.label
    verdicts = {board: verdict_on(record, board) for board in boards}
    return f"c{short_checksum(code)}-v{short_checksum(verdicts)}"


def for_old_code(stamp: str, record: Record) -> str:
    """The same stamp, but for the code that a release before 1.5 graded, if any."""
    if not record.old:
        return stamp
    return f"c{short_checksum(record.old.label)}-{stamp.partition('-')[2]}"


def verdict_on(record: Record, board: str) -> str:
    if record.problem:
        return "cannot be run"
    run = record.runs.get(board)
    if not run:
        return "awaits a run"
    verdict, ruling = run.mark.verdict, run.mark.ruling
    return f"{verdict} {ruling.points}" if ruling else verdict


def short_checksum(value: object) -> str:
    text = json.dumps(value, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def is_for_same_code(stamp: str, other: str) -> bool:
    return stamp.partition("-")[0] == other.partition("-")[0]
