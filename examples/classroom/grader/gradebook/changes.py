"""Notice when a command would change the scores of students whom it does not run."""

from __future__ import annotations

from pathlib import Path

from common.program import InputError, warn

from ..assignment.boards import Board
from ..assignment.marking import Marking
from .ledger import Ledger

MOST_NAMES = 5  # Of boards, in one message.


def warn_of_new_marking(
    ledger: Ledger, marking: Marking, boards: list[Board]
) -> None:
    """A teacher who uses --student may think that only that student is affected."""
    old = ledger.marking
    is_new = (marking.goal, marking.longer) != (old.goal, old.longer)
    if is_new and ledger.records:
        warn(
            "warning: the new --goal or --longer changes every student's score"
        )
    for record in ledger.records.values():
        for board in boards:
            run = record.runs.get(board.name)
            if run and run.rules != board.rules.checksum:
                warn(
                    "warning: the new rules apply to every student's saved output"
                )
                return


def check_same_boards(
    ledger: Ledger, boards: list[Board], folder: Path, is_one_student: bool
) -> None:
    """Other boards change every score, which --student must not do unnoticed."""
    given = {board.name for board in boards}
    if removed := sorted(set(ledger.counted) - given):
        names = ", ".join(removed[:MOST_NAMES])
        if len(removed) > MOST_NAMES:
            names += ", ..."
        if is_one_student:
            raise InputError(
                f"the marks in {folder} are also for {names}: give the same"
                " BOARDS as for the rest of the class"
            )
        warn(
            f"warning: BOARDS no longer has {names}, so every score leaves that out"
        )
    added = sorted(given - set(ledger.counted))
    if added and is_one_student and ledger.counted and len(ledger.records) > 1:
        warn(
            f"warning: {added[0]} is a new board, so the other students are left"
            " out of uploads until you grade them on it. To undo this, use"
            " --rejudge with the old BOARDS"
        )
