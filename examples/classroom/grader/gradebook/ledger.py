"""The ledger: each student's marks, and the options that the folder remembers.

The reviewer's credits are in review.csv, and what the programs printed is in
output/. The reports are made from those two and the ledger.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..assignment.marking import Marking
from ..assignment.rules import Ruling
from ..runs.evidence import Facts
from ..runs.marks import MARK_COLUMNS, Mark
from ..submissions.students import Student

LEDGER = ".ledger.json"
FORMAT = 6

Key = tuple[str, str]  # A student's name in the marks, and a board's name.


class MarkedRun(NamedTuple):
    """What the ledger keeps of one run. Its output is in the folder output/."""

    mark: Mark
    facts: Facts
    goal: str  # The goal for which it was marked.
    rules: str = ""  # A checksum of the rules by which it was marked.

    @property
    def key(self) -> Key:
        return self.mark.student, self.mark.board

    def as_data(self) -> dict[str, Any]:
        return {
            **self.mark._asdict(),
            "facts": self.facts._asdict(),
            "goal": self.goal,
            "rules": self.rules,
        }


def run_from(data: dict[str, Any]) -> MarkedRun:
    ruling = Ruling(*data["ruling"]) if data.get("ruling") else None
    mark = Mark(**{name: data[name] for name in MARK_COLUMNS}, ruling=ruling)
    facts = Facts(**data["facts"])
    return MarkedRun(mark, facts, data["goal"], data.get("rules", ""))


@dataclass
class OldCode:
    """What a release before 1.5 knew of a student's code. See old_code.py."""

    label: str  # That release's own checksum, or "" if it kept none.
    convention: dict[str, Any]  # This went into that checksum.
    outputs: dict[str, str]  # With no label, a checksum of each board's output.
    checksum: str = ""  # Our checksum of that code, once we have recognised it.


@dataclass
class Record:
    """One student: their current submission, and the runs of that alone."""

    student: Student
    code: str = ""  # A checksum of the submission.
    problem: str = ""  # Why the submission cannot be run.
    build_errors: str = ""  # What the compiler said, if that is why.
    is_named: bool = False  # Was the student graded with --student?
    runs: dict[str, MarkedRun] = field(default_factory=dict)  # By board.
    old: OldCode | None = None

    def set_code(self, code: str) -> None:
        """The runs of any other version of the code do not count."""
        if code != self.code:
            self.code, self.runs = code, {}

    def as_data(self) -> dict[str, Any]:
        runs = [run.as_data() for run in self.runs.values()]
        return {**vars(self), "runs": runs, "old": self.old and vars(self.old)}


def record_from(data: dict[str, Any]) -> Record:
    record = Record(**data)
    record.student = Student(*data["student"])
    record.runs = {run.mark.board: run for run in map(run_from, data["runs"])}
    record.old = data["old"] and OldCode(**data["old"])
    return record


@dataclass
class Ledger:
    marking: Marking = field(default_factory=Marking)
    # The fields of a Convention that were given. None until a first run.
    convention: dict[str, Any] | None = None
    # Each board's checksum. Release 1.2 kept one list for all the boards, and 1.1
    # kept none, so a board from those may match any in its list, or anything.
    boards: dict[str, list[str]] = field(default_factory=dict)
    # The boards that the latest grades are for.
    counted: list[str] = field(default_factory=list)
    # Each set of boards that grades have been for, the latest first.
    board_sets: list[list[str]] = field(default_factory=list)
    # By the student's name in the marks.
    records: dict[str, Record] = field(default_factory=dict)
    # The title of the column in Canvas that upload.csv has been for.
    column: str = ""
    # Every grade that upload.csv has held, by the id of its row.
    uploaded: dict[str, list[float]] = field(default_factory=dict)

    @property
    def students(self) -> dict[str, Student]:
        return {key: record.student for key, record in self.records.items()}

    def run(self, key: Key) -> MarkedRun | None:
        student, board = key
        return self.records[student].runs.get(board)

    def as_bytes(self) -> bytes:
        records = [record.as_data() for record in self.records.values()]
        data: dict[str, Any] = {
            **vars(self),
            "format": FORMAT,
            "records": records,
        }
        data.update(data.pop("marking")._asdict())
        return json.dumps(data).encode()


def ledger_from(data: dict[str, Any]) -> Ledger:
    """`data` is the file's JSON, without its "format"."""
    records = {it.student.key: it for it in map(record_from, data["records"])}
    marking = {name: it for name, it in data.items() if name in Marking._fields}
    rest = {name: it for name, it in data.items() if name not in marking}
    return Ledger(**{**rest, "marking": Marking(**marking), "records": records})
