"""Moodle: "Download all submissions", and the offline grading worksheet."""

from __future__ import annotations

import html
import re
import unicodedata

from common import tile_game
from common.program import InputError, plural

from ..reports.scores import Result
from ..sheets import Row, as_csv, no_formula, read_number
from ..submissions.students import Student
from .upload import Grade, Replaceable, Upload, decide

SYSTEM = "moodle"

# Moodle names a folder `Ann Lee_7_assignsubmission_file`. The number is a
# participant's or a group's. In a zip without folders, a file's name follows.
UPLOAD = r"([^_]*)_(?:([0-9]*)_)?assignsubmission_[a-z]+_?(.*)"

# Headers are translated, so we find the columns by their order. In every
# language, both `Last modified (...)` headers end with words in brackets.
LAST_MODIFIED = r"(?s).*[(\uff08][^(\uff08]*[)\uff09]\s*"
IN_ENGLISH = "Last modified (grade)"
MARKUP = r"<[^<>]*>"

NOT_IN_FILE_NAMES = r"""[&<>"`|':\\/*?]"""


def read_name(name: str) -> tuple[Student, str] | None:
    found = re.fullmatch(UPLOAD, name)
    if not found:
        return None
    who, number, file = found.groups("")
    return Student(who, SYSTEM, number), file


def is_worksheet(sheet: list[Row]) -> bool:
    header, *rows = sheet
    return len(date_columns(header)) > 1 and all(map(number_of, rows))


class Worksheet:
    column = ""  # A worksheet does not say which assignment it is for.

    def __init__(self, sheet: list[Row], column: str | None) -> None:
        if column is not None:
            raise InputError(
                "a worksheet has one assignment: leave out --column"
            )
        self.header, *rows = sheet
        self.rows = {number_of(row): row for row in rows}
        submitted_at, self.date_at = date_columns(self.header)[-2:]
        self.grade_at = find_maximum(rows, submitted_at) - 1

        self.members: dict[str, list[str]] = {}
        columns = group_columns(self.header, self.grade_at)
        for id, row in self.rows.items():
            for cell in set(row[columns]):
                self.members.setdefault(cell, []).append(id)
        self.similar: dict[tuple[str, ...], list[str]] = {}
        for group in filter(words_of, self.members):
            self.similar.setdefault(words_of(group), []).append(group)

    def own_id(self, student: Student) -> str:
        """A group's number may equal a participant's, so check the name too."""
        if student.system != SYSTEM:
            return "" if student.system else student.id
        if student.id not in self.rows:
            return ""
        identifier, full_name = self.rows[student.id][:2]
        name = words_of(student.name)
        # With blind marking, the name is the identifier's word: "Participant".
        known = words_of(identifier.rstrip("0123456789")) + words_of(full_name)
        is_alike = not set(name).isdisjoint(known) and name not in self.similar
        return student.id if is_alike or name == words_of(full_name) else ""

    def group_members(self, student: Student) -> list[str]:
        """The worksheet has no numbers for groups, so they go by name.

        If several groups have similar names, exactly one must match in full.
        """
        groups = self.similar.get(words_of(student.name), [])
        if len(groups) > 1:
            name = as_in_a_file_name(student.name)
            groups = [it for it in groups if as_in_a_file_name(it) == name]
        is_certain = student.system == SYSTEM and len(groups) == 1
        return self.members[groups[0]] if is_certain else []

    def grade_of(self, id: str) -> Grade:
        row = self.rows[id]
        most = read_number(row[self.grade_at + 1]) or 0
        return Grade(id, f"{row[0]} {name_in(row)}", row[self.grade_at], most)

    def upload(self, results: list[Result], replaceable: Replaceable) -> Upload:
        """Write only the columns that Moodle reads, and the student's name."""
        claims: dict[str, list[Result]] = {id: [] for id in self.rows}
        for result in results:
            own = self.own_id(result.student)
            for id in [own] if own else self.group_members(result.student):
                claims.get(id, []).append(result)

        grades = map(self.grade_of, self.rows)
        decisions = decide(grades, claims, results, replaceable)
        grade, date = self.grade_at, self.date_at
        graded = []
        for id, points in decisions.points.items():
            row = self.rows[id]
            cells = [row[0], name_in(row), points, row[grade + 1], row[date]]
            if self.header[date + 1 :]:  # There is a column for feedback.
                cells.append(as_html(decisions.chosen[id].feedback))
            graded.append(cells)
        header = self.header
        titles = header[:2] + header[grade : grade + 2] + header[date:][:2]
        data = as_csv(titles, graded)
        return Upload(
            data, decisions, plural(len(graded), "grade"), self.advice()
        )

    def advice(self) -> str:
        """Moodle skips a grade that is newer than the worksheet's date for it."""
        if self.header[self.date_at] == IN_ENGLISH:
            return (
                "To upload a second time, use a freshly downloaded worksheet."
            )
        return (  # Moodle cannot read its own dates in other languages.
            "To upload a second time, tick Moodle's override box, which allows"
            " updating records that were modified more recently."
        )


def name_in(row: Row) -> str:
    return no_formula(tile_game.printable(row[1])).replace("\\", "")


def number_of(row: Row) -> str:
    """The 7 of "Participant 7"."""
    found = re.fullmatch(r"\D+([0-9]+)\s*", row[0])
    return found[1] if found else ""


def date_columns(header: Row) -> list[int]:
    texts = (re.sub(MARKUP, "", title) for title in header)
    return [
        at for at, it in enumerate(texts) if re.fullmatch(LAST_MODIFIED, it)
    ]


def group_columns(header: Row, grade_at: int) -> slice:
    """The columns that may hold a group's name. Only markers come after it.

    Several markers have numbered titles, such as `Marker 1`. We cannot tell the
    title of a single marker from that of the group, so then we take both columns.
    """
    end = grade_at
    while end > 2 and re.search(r"\d", re.sub(MARKUP, "", header[end - 1])):
        end -= 1
    count = 2 if end == grade_at else 1
    return slice(max(2, end - count), end)


def find_maximum(rows: list[Row], submitted_at: int) -> int:
    """The maximum grade is the last column of numbers just before the dates."""
    for at in range(submitted_at - 1, max(2, submitted_at - 4), -1):
        if all(read_number(row[at]) for row in rows):
            return at
    raise InputError("it has no maximum grade: grade in points, not on a scale")


def words_of(name: str) -> tuple[str, ...]:
    """A name's words, without capitals, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("_", " "))
    return tuple(re.sub(r"[^\w\s-]", "", letters).replace("-", " ").split())


def as_in_a_file_name(name: str) -> str:
    name = re.sub(NOT_IN_FILE_NAMES, "", name.replace("_", " "))
    return unicodedata.normalize("NFC", " ".join(name.split()))


def as_html(text: str) -> str:
    """Backslashes are escaped too, because Moodle's CSV reader obeys them."""
    return html.escape(tile_game.printable(text)).replace("\\", "&#92;")
