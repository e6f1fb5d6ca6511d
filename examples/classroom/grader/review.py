"""review.csv: the runs that a person must look at, and what that person decided."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from common.program import InputError, write_whole

from .ledger import Key, Ledger
from .sheets import Row, as_csv, as_text, no_formula, read_sheet

OURS = ["student", "board", "cause", "output"]  # The columns that we fill in.
THEIRS = ["credit", "note"]  # The columns that the reviewer fills in.

ALL_BOARDS = ""  # A row with a blank board is about all of a student's boards.

# What `void` adds to a note.
VOIDED = r"\(credit [^()]* was for an earlier output\)"


class Review:
    """Credits are stored only in this file, so the reviewer's columns are kept."""

    def __init__(self, path: Path, ledger: Ledger) -> None:
        self.path = path
        self.columns = list(THEIRS)  # The reviewer may add more.
        self.written: dict[Key, dict[str, str]] = {}  # The reviewer's cells.
        self.credits: dict[Key, float] = {}
        if path.exists():
            self.read(ledger)

    def read(self, ledger: Ledger) -> None:
        header, *rows = read_sheet(self.path)
        titles = titles_of(header, max(map(len, rows), default=0))
        if not {"student", "board", "credit"} <= set(titles):
            raise InputError(
                f"{self.path} lacks a column: its first row must have the titles"
                " student, board and credit"
            )
        if repeated := [
            it for at, it in enumerate(titles) if it in titles[:at]
        ]:
            raise InputError(
                f"{self.path} has two columns called {repeated[0]}: rename one"
            )
        students = spellings(ledger.students)
        boards = spellings([*ledger.boards, ALL_BOARDS])
        for number, row in enumerate(rows, 2):
            cells = dict(zip(titles, row))
            own = {
                k: it for k, it in cells.items() if k not in OURS and it.strip()
            }
            if not own:
                continue
            where = f"{self.path}: row {number}"
            student, board = cells["student"].strip(), cells["board"].strip()
            for kind, name, known in (
                ("student", student, students),
                ("board", board, boards),
            ):
                if name not in known:
                    raise InputError(
                        f"{where}: there is no {kind} '{name}': copy the name"
                        " from marks.csv"
                    )
            key = students[student], boards[board]
            if self.written.setdefault(key, own) != own:
                raise InputError(
                    f"{where}: an earlier row has the same student and board:"
                    " delete one of the two"
                )
            self.columns += [it for it in own if it not in self.columns]
            if "credit" in own:
                self.credits[key] = read_credit(own["credit"], where)

    def credit(self, student: str, board: str) -> float | None:
        """A credit for this one board comes before a credit for all boards."""
        for_all = self.credits.get((student, ALL_BOARDS))
        return self.credits.get((student, board), for_all)

    def note(self, key: Key) -> str:
        """The note to show the student. One about an earlier output is left out."""
        note = self.written.get(key, {}).get("note", "")
        if re.search(rf"{VOIDED}\s*$", note) and key not in self.credits:
            return ""
        note = re.sub(rf"{VOIDED}|^'(?=\s*[-=+@])", "", note)
        return " ".join(note.split())

    def void(self, keys: Iterable[Key]) -> list[str]:
        """Clear these credits, and record each in its note. Return whose they were."""
        stale = self.credits.keys() & keys
        for key in stale:
            own = self.written[key]
            was = f"(credit {own.pop('credit')} was for an earlier output)"
            own["note"] = f"{own.get('note', '')} {was}".strip()
            del self.credits[key]
        return sorted({student for student, _ in stale})

    def forget(self, student: str) -> None:
        self.written = {
            k: it for k, it in self.written.items() if k[0] != student
        }

    def write(self, listed: dict[Key, tuple[str, str]]) -> None:
        """`listed` gives the cause and the output's path for each row to show."""
        rows = []
        for key in sorted({*listed, *self.written}):
            own = self.written.get(key, {})
            ours = map(as_text, (*key, *listed.get(key, ("", ""))))
            theirs = (no_formula(own.get(title, "")) for title in self.columns)
            rows.append([*ours, *theirs])
        write_whole(self.path, as_csv(OURS + self.columns, rows))


def titles_of(header: Row, width: int) -> list[str]:
    """Our titles in lower case, and a number for any column that has none."""
    titles = []
    for number, title in enumerate(header + [""] * (width - len(header)), 1):
        usual = title.strip().lower()
        titles.append(
            usual if usual in OURS + THEIRS else title or f"column {number}"
        )
    return titles


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Map both `'007`, as we write it in a sheet, and `007` to the name 007."""
    return {as_text(it).strip(): it for it in names} | {it: it for it in names}


def read_credit(cell: str, where: str) -> float:
    text = cell.strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or float(text) > 1:
        raise InputError(
            f"{where}: the credit is {cell[:20]!r}: write a number from 0 to 1"
        )
    return float(text)
