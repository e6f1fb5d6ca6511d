"""Canvas: "Download Submissions", and the gradebook's export and import."""

from __future__ import annotations

import re

from common import tile_game
from common.program import InputError

from ..sheets import Row, as_csv, no_formula, read_number
from .students import Result, Student, System, Upload, strangers, why_left_out

# A name, the student's id, an attachment's id unless it is text, and a file.
UPLOAD = r"(.*?)(?:_LATE|-late)?_([0-9]+)_(?:[0-9]+_(.+)|((?:text|link)\.html))"
ANONYMOUS = r"(?:LATE_)?(anon_[^\W_]+)()_(?:[0-9]+_(.+)|((?:text|link)\.html))"

# What Canvas adds to a file's name if the student has used that before.
REPEAT = r"-([0-9]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)*$)"
CODE = r"(?i).*\.(py|zip|jar|java|class|c|cc|cpp|h|hpp|js|go|rs)"

ASSIGNMENT = r"(.*) \(([0-9]+)\)"
NOT_TO_GRADE = {"EX": "excused", "N/A": "not assigned"}


class Canvas(System):
    name = "canvas"

    def read_name(self, name: str) -> tuple[Student, list[str]] | None:
        found = re.fullmatch(ANONYMOUS, name) or re.fullmatch(UPLOAD, name)
        if not found:
            return None
        file = found[3] or found[4]
        names = [re.sub(REPEAT, "", file, count=1)]
        # A data file may really be `level-1.txt`, so it goes by both names.
        if file not in names and not re.fullmatch(CODE, file):
            names.append(file)
        return Student(found[1], self.name, found[2]), names

    def is_sheet(self, sheet: list[Row]) -> bool:
        return "ID" in sheet[0][1:3] and "Section" in sheet[0]

    def upload(
        self, results: list[Result], sheet: list[Row], column: str | None
    ) -> Upload:
        """A blank cell would erase a grade, so such a row is left out whole."""
        header, *rows = sheet
        at = find_assignment(header, column)
        first, last = header.index("ID"), header.index("Section")

        def cut(row: Row, grade: str) -> Row:
            # The import knows no separate columns for first and last names.
            who = ", ".join(filter(None, row[:first]))
            cells = map(tile_game.printable, (who, *row[first : last + 1]))
            return [*map(no_formula, cells), grade]

        limits = [it for it in rows if it[0].strip() == "Points Possible"]
        most = read_number(limits[0][at]) if limits else None
        if not most:
            raise InputError(f"{header[at]} has no Points Possible")
        by_id: dict[str, list[Result]] = {}
        for result in results:
            if result.student.system == self.name:
                by_id.setdefault(result.student.id, []).append(result)

        graded, left_out, placed = [cut(limits[0], f"{most:.10g}")], [], []
        for row in rows:
            if id := row[first].strip():
                claims = by_id.get(id, [])
                placed += claims
                why = NOT_TO_GRADE.get(row[at].strip().upper()) or why_left_out(
                    claims
                )
                if why:
                    left_out.append(f"{cut(row, '')[0]} {id} ({why})")
                else:
                    graded.append(cut(row, claims[0].points(most)))
        data = as_csv(
            ["Student", *header[first : last + 1], header[at]], graded
        )
        return Upload(data, left_out + strangers(results, placed))


def find_assignment(header: Row, column: str | None) -> int:
    """By its title, its id or both. If there is only one, it need not be named."""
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
        raise InputError(f"give --column one of its assignments: {choices}")
    return chosen[0]
