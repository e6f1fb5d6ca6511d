"""Moodle: "Download all submissions", and the offline grading worksheet."""

from __future__ import annotations

import html
import re
import unicodedata
from typing import NamedTuple

from common import tile_game
from common.program import InputError

from ..sheets import Row, as_csv, no_formula, read_number
from .students import Result, Student, System, Upload, strangers, why_left_out

# A name, the number of a participant or of a group, and in a flat zip a file.
UPLOAD = r"([^_]*)_(?:([0-9]*)_)?assignsubmission_[a-z]+_?(.*)"

# In every language, each `Last modified` says in brackets what was modified.
LAST_MODIFIED = r".*[(\uff08].*[)\uff09]\s*"


class Columns(NamedTuple):
    """Headers are translated, so the columns are known by their order."""

    grade: int  # The maximum follows it.
    graded_on: int  # The feedback follows it, if there is a place for that.


class Moodle(System):
    name = "moodle"

    def read_name(self, name: str) -> tuple[Student, list[str]] | None:
        found = re.fullmatch(UPLOAD, name)
        if not found:
            return None
        who, number, file = found.groups("")
        return Student(who, self.name, number), [file] if file else []

    def is_sheet(self, sheet: list[Row]) -> bool:
        header, *rows = sheet
        return len(dates_in(header)) > 1 and all(map(number_of, rows))

    def upload(
        self, results: list[Result], sheet: list[Row], column: str | None
    ) -> Upload:
        """Only the columns that Moodle reads, and the name. Dates are copied."""
        if column is not None:
            raise InputError("a worksheet has one assignment: give no --column")
        header, *rows = sheet
        grade, graded_on = find_columns(header, rows)
        ours = [it for it in results if it.student.system == self.name]
        claims = match(ours, rows, grade)
        graded, left_out = [], []
        for row, own in zip(rows, claims):
            who = no_formula(tile_game.printable(row[1])).replace("\\", "")
            if why := why_left_out(own):
                left_out.append(f"{row[0]} {who} ({why})")
                continue
            points = own[0].points(read_number(row[grade + 1]) or 0)
            cells = [row[0], who, points, row[grade + 1], row[graded_on]]
            if header[graded_on + 1 :]:
                cells.append(as_html(own[0].feedback))
            graded.append(cells)
        titles = header[:2] + header[grade : grade + 2] + header[graded_on:][:2]
        placed = (result for own in claims for result in own)
        return Upload(
            as_csv(titles, graded), left_out + strangers(results, placed)
        )


def number_of(row: Row) -> str:
    found = re.fullmatch(r"\D+([0-9]+)\s*", row[0])
    return found[1] if found else ""


def dates_in(header: Row) -> list[int]:
    return [
        at for at, it in enumerate(header) if re.fullmatch(LAST_MODIFIED, it)
    ]


def find_columns(header: Row, rows: list[Row]) -> Columns:
    """The maximum is the last number among the three before the first date."""
    submitted_on, graded_on = dates_in(header)[-2:]
    for at in range(submitted_on - 1, max(2, submitted_on - 4), -1):
        if all(read_number(row[at]) for row in rows):
            return Columns(at - 1, graded_on)
    raise InputError("it has no maximum grade: grade in points, not on a scale")


def match(
    results: list[Result], rows: list[Row], grade: int
) -> list[list[Result]]:
    """For each row, the results that are its own or its group's.

    A group's number may equal a participant's. So a number counts only if the
    name beside it is no group's, and has something in common with the row's.
    """
    claims: list[list[Result]] = [[] for _ in rows]
    numbers = {number_of(row): at for at, row in enumerate(rows)}
    groups: dict[tuple[str, ...], set[int]] = {}
    for at, row in enumerate(rows):
        for cell in row[max(2, grade - 2) : grade]:  # A marker may be between.
            groups.setdefault(words_of(cell), set()).add(at)
    for result in results:
        name = words_of(result.student.name)
        own = numbers.get(result.student.id)
        places = groups.get(name, set()) if name else set()
        if own is not None:
            # With blind marking, the name is the identifier's word.
            word = words_of(rows[own][0].rstrip("0123456789"))
            full_name = words_of(rows[own][1])
            is_alike = not set(name).isdisjoint(word + full_name)
            if name == full_name or (is_alike and not places):
                places = {own}
        for at in places:
            claims[at].append(result)
    return claims


def words_of(name: str) -> tuple[str, ...]:
    """Without the accents and the signs that a file's name may have lost."""
    plain = unicodedata.normalize("NFKD", name.casefold().replace("_", " "))
    return tuple(re.sub(r"[^\w\s-]", "", plain).replace("-", " ").split())


def as_html(text: str) -> str:
    """PHP's reader takes a backslash for an escape."""
    return html.escape(tile_game.printable(text)).replace("\\", "&#92;")
