"""Canvas: "Download Submissions", and the gradebook's export and import."""

from __future__ import annotations

import re

from common import tile_game
from common.program import InputError, plural

from ..reports.scores import Result
from ..sheets import Row, as_csv, no_formula, read_number
from ..submissions.students import Student
from .upload import Grade, Replaceable, Upload, decide

SYSTEM = "canvas"

# Canvas names a file NAME_USER_ATTACHMENT_FILE, as in leeann_11_501_solver.py.
# A text entry has no attachment number: leeann_11_text.html.
REST = r"_(?:([0-9]+)_(.+)|((?:text|link)\.html))"
UPLOAD = rf"(.*?)(?:_LATE|-late)?_([0-9]+){REST}"
ANONYMOUS = rf"(?:LATE_)?(anon_[^\W_]+)(){REST}"

# NAME may itself end in a number. So team_1_4401_9001_solver.py is from user 1,
# called team, or else from user 4401, in the group team_1. If it is from the
# group, what we took for the file's name begins like this:
SHIFTED = r"[0-9]+_(?=.)|(?=(text|link)\.html$)"

# Canvas adds this to a file's name when the student has used that name before.
REPEAT = r"-([0-9]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)*$)"
CODE = r"(?i).*\.(py|zip|jar|java|class|c|cc|cpp|h|hpp|js|go|rs)"

ASSIGNMENT = r"(.*) \(([0-9]+)\)"
NOT_TO_GRADE = {"EX": "excused", "N/A": "not assigned"}


def read_name(name: str) -> tuple[Student, str] | None:
    found = re.fullmatch(ANONYMOUS, name) or re.fullmatch(UPLOAD, name)
    if not found:
        return None
    who, user, attachment, file, text = found.groups("")
    other_id = attachment if user and re.match(SHIFTED, file) else ""
    return Student(who, SYSTEM, user, other_id), file or text


def own_names(file: str, is_shifted: bool) -> list[str]:
    """The name that the student gave a file: helper-1.py was helper.py.

    A data file may really be called level-1.txt, so it gets both names.
    """
    if is_shifted:
        file = re.sub(f"^(?:{SHIFTED})", "", file)
    names = [re.sub(REPEAT, "", file, count=1)]
    if file not in names and not re.fullmatch(CODE, file):
        names.append(file)
    return names


def is_export(sheet: list[Row]) -> bool:
    return "ID" in sheet[0][1:3] and "Section" in sheet[0]


class Export:
    """The gradebook as Canvas exports it."""

    def __init__(self, sheet: list[Row], column: str | None) -> None:
        self.header, *rows = sheet
        self.id_at = self.header.index("ID")
        self.section_at = self.header.index("Section")
        self.grade_at = find_assignment(self.header, column)
        self.column = self.header[self.grade_at]
        self.rows = {row[self.id_at].strip(): row for row in rows}
        self.rows.pop("", None)  # Rows with no id are not students.

        limits = [row for row in rows if row[0].strip() == "Points Possible"]
        most = read_number(limits[0][self.grade_at]) if limits else None
        if not most:
            raise InputError(
                f"{self.column} has no Points Possible: give the"
                " assignment points in Canvas, and export the gradebook again"
            )
        self.most, self.limits = most, limits[0]

    def name_in(self, row: Row) -> str:
        """The export may have two columns for a name, but the import has one."""
        return ", ".join(filter(None, row[: self.id_at]))

    def own_id(self, student: Student) -> str:
        if student.system not in ("", SYSTEM):
            return ""
        if student.other_id not in self.rows:
            return student.id
        # If both ids are in the sheet, choose `id` only if its row has this name.
        row = self.rows.get(student.id, [])
        name = re.sub(r"\W", "", self.name_in(row).lower())
        return student.id if name and student.name in name else student.other_id

    def filled(self, row: Row, grade: str) -> Row:
        """The cells that identify a student, and then the grade."""
        cells = self.name_in(row), *row[self.id_at : self.section_at + 1]
        return [*(no_formula(tile_game.printable(it)) for it in cells), grade]

    def grade_of(self, id: str) -> Grade:
        row = self.rows[id]
        cell = row[self.grade_at].strip()
        excuse = NOT_TO_GRADE.get(cell.upper(), "")
        return Grade(id, f"{self.name_in(row)} {id}", cell, self.most, excuse)

    def upload(self, results: list[Result], replaceable: Replaceable) -> Upload:
        """A row with no grade is left out, since a blank would erase a grade."""
        claims: dict[str, list[Result]] = {id: [] for id in self.rows}
        for result in results:
            claims.get(self.own_id(result.student), []).append(result)

        grades = map(self.grade_of, self.rows)
        decisions = decide(grades, claims, results, replaceable)
        graded = [self.filled(self.limits, f"{self.most:.10g}")]
        for id, points in decisions.points.items():
            graded.append(self.filled(self.rows[id], points))
        titles = self.header[self.id_at : self.section_at + 1]
        data = as_csv(["Student", *titles, self.column], graded)
        contents = f"{plural(len(decisions.points), 'grade')} for {self.column}"
        return Upload(data, decisions, contents)


def assignment_id(title: str) -> str:
    """The 8 of `Tiles (8)`. It stays the same if the assignment is renamed."""
    return re.sub(ASSIGNMENT, r"\2", title)


def find_assignment(header: Row, column: str | None) -> int:
    """Find the column that --column names, by title, by id, or by both.

    If the sheet has only one assignment, --column may be left out.
    """
    titles = {
        at: found
        for at in range(header.index("Section") + 1, len(header))
        if (found := re.fullmatch(ASSIGNMENT, header[at]))
    }
    chosen = [
        at for at, it in titles.items() if column in (None, it[0], it[1], it[2])
    ]
    if len(chosen) != 1:
        choices = ", ".join(header[at] for at in chosen or titles) or "none"
        found_words = f"--column {column} matches" if column else "it has"
        raise InputError(
            f"{found_words} {len(chosen)} assignments: give --column the id or the full"
            f" title of one of these: {choices}"
        )
    return chosen[0]
