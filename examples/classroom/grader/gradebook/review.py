"""review.csv: the runs that a person must look at, and what that person decided.

A row counts only while its stamp matches the student's code and verdicts. A row
that no longer counts is *out of date*. It stays in the sheet.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from common.program import InputError, write_whole

from ..sheets import Row, as_csv, as_text, no_formula, read_sheet, spellings
from .ledger import Key, Ledger
from .stamps import (
    ALL_BOARDS,
    STAMP,
    for_old_code,
    is_for_same_code,
    matching_stamps,
)

OURS = ["student", "board", "cause", "output"]  # The columns that we fill in.
THEIRS = ["credit", "note"]  # The columns that the reviewer fills in.
LAST = "stamp"  # We fill this in too. It follows any of the reviewer's own.
TITLES = [*OURS, *THEIRS, LAST]

# When release 1.4 cleared a credit, it added this to the note. If no new credit
# was given, the note is about earlier code, so its row gets a stamp for no code.
CLEARED = r"\(credit [^()]* was for an earlier output\)"
FOR_NO_CODE = "c000000-v000000"

ONE_COLUMN = (
    "the whole row is in one cell, because the spreadsheet did not split it at"
    " the commas: split the first column with Data > Text to Columns, and save"
    " the file again"
)

Cells = dict[str, str]  # By the titles of their columns.


class Subject(NamedTuple):
    """What a row is about."""

    student: str
    board: str
    stamp: str

    @property
    def key(self) -> Key:
        return self.student, self.board


class Review:
    """Credits are stored only in this file, so the reviewer's columns are kept."""

    def __init__(self, path: Path, ledger: Ledger, seen: Ledger) -> None:
        """`seen` is the ledger as it was when the reviewer could last look.

        A row with no stamp gets its stamp from there.
        """
        self.path, self.ledger, self.seen = path, ledger, seen
        self.students = spellings(ledger.records)
        self.boards = spellings([*ledger.boards, ALL_BOARDS])
        self.columns = list(THEIRS)  # The reviewer may add more.
        self.written: dict[Subject, Cells] = {}  # The reviewer's cells.
        self.has_new_rows = False  # Does the file lack some stamps?
        if path.exists():
            self.read()
        self.counting: dict[Key, Subject] = {}
        for key in {subject.key for subject in self.written}:
            for stamp in matching_stamps(ledger, key):
                if Subject(*key, stamp) in self.written:
                    self.counting.setdefault(key, Subject(*key, stamp))

    # ---- Reading ----

    def read(self) -> None:
        header, *rows = read_sheet(self.path)
        titles = titles_of(header, max(map(len, rows), default=0))
        number = 1
        try:
            check_titles(titles)
            for row in rows:
                number += 1
                if any(cell.strip() for cell in row):
                    self.read_row(dict(zip(titles, row)))
        except InputError as fault:
            raise InputError(f"{self.path}: row {number}: {fault}") from None

    def read_row(self, cells: Cells) -> None:
        """Raise InputError unless we can tell that no typing would be lost."""
        own = {
            title: cell
            for title, cell in cells.items()
            if title not in (*OURS, LAST) and cell.strip()
        }
        stamp = read_stamp(cells, own)
        if stamp and not own:
            return  # The row is as we wrote it.
        key = self.key_of(cells)
        if not own:
            if LAST in cells and (cells.get("cause") or cells.get("output")):
                raise InputError(
                    "it has text under cause or output, but no credit or note:"
                    " move the text to one of those columns, or delete the row"
                )
            return
        read_credit(own)
        subject = Subject(*key, stamp or self.stamp_for_new_row(key, cells))
        if self.written.setdefault(subject, own) != own:
            raise InputError(
                "an earlier row has the same student and board: delete one of"
                " the two"
            )
        self.has_new_rows |= not stamp
        self.columns += [title for title in own if title not in self.columns]

    def key_of(self, cells: Cells) -> Key:
        student, board = cells["student"].strip(), cells["board"].strip()
        if student not in self.students and student.count(",") > 1:
            raise InputError(ONE_COLUMN)
        for kind, name, known in (
            ("student", student, self.students),
            ("board", board, self.boards),
        ):
            if name not in known:
                raise InputError(
                    f"there is no {kind} '{name[:60]}': copy the name from"
                    " marks.csv, or delete the row"
                )
        return self.students[student], self.boards[board]

    def stamp_for_new_row(self, key: Key, cells: Cells) -> str:
        note, credit = cells.get("note", ""), cells["credit"].strip()
        if re.search(rf"{CLEARED}\s*$", note) and not credit:
            return FOR_NO_CODE
        ledger = self.seen if key[0] in self.seen.records else self.ledger
        stamp = matching_stamps(ledger, key)[0]
        if LAST not in cells and cells.get("cause"):
            # An earlier release wrote this row. It may be an old copy of the sheet.
            return for_old_code(stamp, ledger.records[key[0]])
        return stamp

    # ---- What the reviewer decided ----

    def cells(self, key: Key) -> Cells:
        """The reviewer's cells in the row that counts, if there is one."""
        return self.written[self.counting[key]] if key in self.counting else {}

    def credit(self, student: str, board: str) -> float | None:
        """A credit for this one board comes before a credit for all boards."""
        for_all = self.cells((student, ALL_BOARDS))
        return read_credit({**for_all, **self.cells((student, board))})

    def note(self, key: Key) -> str:
        """The note to show the student."""
        note = self.cells(key).get("note", "")
        note = re.sub(rf"{CLEARED}|^'(?=\s*[-=+@])", "", note)
        return " ".join(note.split())

    def out_of_date(self) -> list[Subject]:
        return sorted(self.written.keys() - self.counting.values())

    # ---- Writing ----

    def forget(self, student: str) -> None:
        for subject in [it for it in self.written if it.student == student]:
            del self.written[subject]
            self.counting.pop(subject.key, None)

    def write(self, listed: dict[Key, tuple[str, str]]) -> None:
        """`listed` gives the cause and the output's path for each row to show.

        The rows that a person has filled in are always written too.
        """
        shown: dict[Subject, tuple[str, str]] = {}
        for key in {*listed, *self.counting}:
            new = Subject(*key, matching_stamps(self.ledger, key)[0])
            shown[self.counting.get(key, new)] = listed.get(key, ("", ""))
        for subject in self.out_of_date():
            shown[subject] = self.why_out_of_date(subject), ""
        rows = []
        for subject in sorted(shown, key=lambda it: it.key):
            own = self.written.get(subject, {})
            ours = map(as_text, (*subject.key, *shown[subject]))
            theirs = (no_formula(own.get(title, "")) for title in self.columns)
            rows.append([*ours, *theirs, subject.stamp])
        write_whole(self.path, as_csv([*OURS, *self.columns, LAST], rows))

    def why_out_of_date(self, subject: Subject) -> str:
        current = matching_stamps(self.ledger, subject.key)[0]
        is_same_code = is_for_same_code(subject.stamp, current)
        other = "other boards or verdicts" if is_same_code else "other code"
        return (
            f"Out of date: this row was for {other}, so it does not count."
            " To make it count, clear its stamp."
        )


def titles_of(header: Row, width: int) -> list[str]:
    """Our titles in lower case, and a number for any column that has none."""
    titles = []
    for number, title in enumerate(header + [""] * (width - len(header)), 1):
        usual = title.strip().lower()
        titles.append(usual if usual in TITLES else title or f"column {number}")
    return titles


def check_titles(titles: list[str]) -> None:
    if any(re.match(f"student,|{LAST}[;\t]", title) for title in titles):
        raise InputError(ONE_COLUMN)
    if not {"student", "board", "credit"} <= set(titles):
        raise InputError(
            "it lacks a column: it must have the titles student, board and credit"
        )
    if repeated := [it for at, it in enumerate(titles) if it in titles[:at]]:
        raise InputError(f"it has two columns called {repeated[0]}: rename one")


def read_stamp(cells: Cells, own: Cells) -> str:
    """The row's stamp, or "" if it has none. A stray comma can displace it."""
    stamp = cells.get(LAST, "").strip()
    for title, cell in own.items():
        if re.fullmatch(STAMP, cell.strip()):
            raise InputError(
                f"its stamp is under '{title}': put each cell in its own column,"
                " and put quotes round any cell with a comma"
            )
    if stamp and not re.fullmatch(STAMP, stamp):
        raise InputError(
            f"the grader did not write the stamp {stamp[:20]!r}: clear that cell,"
            " or rename the column if it is your own"
        )
    return stamp


def read_credit(own: Cells) -> float | None:
    if "credit" not in own:
        return None
    text = own["credit"].strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or float(text) > 1:
        raise InputError(
            f"the credit is {own['credit'][:20]!r}: write a number from 0 to 1"
        )
    return float(text)
