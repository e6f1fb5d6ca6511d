"""review.csv: what needs a person's look, and what that person decided."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from common.program import InputError, write_whole

from .ledger import Key, Ledger
from .sheets import as_csv, as_text, no_formula, read_sheet

OURS = ["student", "board", "cause", "output"]
THEIRS = ["credit", "note"]


class Review:
    """The file is the only store of credits. All that a person wrote stays."""

    def __init__(self, path: Path, ledger: Ledger) -> None:
        self.path = path
        self.columns = list(THEIRS)  # With any that the person has added.
        self.written: dict[Key, dict[str, str]] = {}
        self.credits: dict[Key, float] = {}
        if path.exists():
            self.read(ledger)

    def read(self, ledger: Ledger) -> None:
        header, *rows = read_sheet(self.path)
        header += [""] * (max(map(len, rows), default=0) - len(header))
        titles = [
            it.strip().lower()
            if it.strip().lower() in OURS + THEIRS
            else it or f"column {n}"
            for n, it in enumerate(header, 1)
        ]
        if not {"student", "board", "credit"} <= set(titles):
            cause = "needs the columns student, board and credit"
            raise InputError(f"{self.path} {cause}")
        students, boards = spellings(ledger.students), spellings(ledger.boards)
        for number, row in enumerate(rows, 2):
            cells = dict(zip(titles, row))
            own = {
                k: it for k, it in cells.items() if k not in OURS and it.strip()
            }
            if not own:
                continue
            where = f"{self.path}: row {number}"
            student, board = cells["student"].strip(), cells["board"].strip()
            if student not in students or board not in boards:
                raise InputError(f"{where}: there is no {student} on {board}")
            key = students[student], boards[board]
            if self.written.setdefault(key, own) != own:
                raise InputError(f"{where}: {student} on {board} has two rows")
            self.columns += [it for it in own if it not in self.columns]
            if "credit" in own:
                self.credits[key] = read_credit(own["credit"], where)

    def void(self, keys: Iterable[Key]) -> bool:
        """These runs have new output. Each credit becomes a part of its note."""
        stale = self.credits.keys() & keys
        for key in stale:
            own = self.written[key]
            was = f"(credit {own.pop('credit')} was for an earlier output)"
            own["note"] = f"{own.get('note', '')} {was}".strip()
            del self.credits[key]
        return bool(stale)

    def write(self, listed: dict[Key, tuple[str, str]]) -> None:
        """`listed` has the cause and the output's path for each run to show."""
        rows = []
        for key in sorted({*listed, *self.written}):
            own = self.written.get(key, {})
            ours = map(as_text, (*key, *listed.get(key, ("", ""))))
            rows.append(
                [*ours, *(no_formula(own.get(it, "")) for it in self.columns)]
            )
        write_whole(self.path, as_csv(OURS + self.columns, rows))


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Each name as we write it, and as a person may."""
    return {as_text(it).strip(): it for it in names} | {it: it for it in names}


def read_credit(cell: str, where: str) -> float:
    text = cell.strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or float(text) > 1:
        raise InputError(f"{where}: a credit is from 0 to 1, not {cell[:20]!r}")
    return float(text)
