"""The ledger: all that a folder of marks knows. The sheets are made from it."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .marks import Facts, Mark
from .students import Student

LEDGER = ".ledger.json"

# Format 5 only added fields to format 4, and each of them has a default.
FORMAT = 5
READABLE_FORMATS = 4, 5

Key = tuple[str, str]  # A student's name in the marks, and a board's name.


class Record(NamedTuple):
    """One run."""

    mark: Mark
    facts: Facts
    goal: str  # The goal for which it was marked.

    @property
    def key(self) -> Key:
        return self.mark.student, self.mark.board

    def as_data(self) -> dict[str, Any]:
        facts = self.facts._asdict()
        return {**self.mark._asdict(), "facts": facts, "goal": self.goal}


def record_from(data: dict[str, Any]) -> Record:
    mark = Mark(*(data[name] for name in Mark._fields))
    return Record(mark, Facts(**data["facts"]), data["goal"])


@dataclass
class Ledger:
    goal: str = ""  # The bytes of --goal, decoded as Latin-1 to fit in JSON.
    longer: float = 0.5
    # The fields of a Convention that were given. None until a first run.
    convention: dict[str, Any] | None = None
    # Each board's checksum. Release 1.2 kept one list for all the boards, and 1.1
    # kept none, so a board from those may match any in its list, or anything.
    boards: dict[str, list[str]] = field(default_factory=dict)
    # The boards that the latest grades are for.
    counted: list[str] = field(default_factory=list)
    students: dict[str, Student] = field(default_factory=dict)
    # The students who were graded with --student.
    named: list[str] = field(default_factory=list)
    # Why a student's latest submission could not be run.
    problems: dict[str, str] = field(default_factory=dict)
    # What tells one such submission from the next: its problem and its checksum.
    unrunnable: dict[str, str] = field(default_factory=dict)
    records: dict[Key, Record] = field(default_factory=dict)

    def as_bytes(self) -> bytes:
        records = [record.as_data() for record in self.records.values()]
        data = {**vars(self), "format": FORMAT, "records": records}
        return json.dumps(data).encode()


def ledger_from(text: bytes) -> Ledger:
    data = json.loads(text)
    if data.pop("format") not in READABLE_FORMATS:
        raise ValueError("a later release of the grader wrote it")
    data["students"] = {
        key: Student(*it) for key, it in data["students"].items()
    }
    data["records"] = {it.key: it for it in map(record_from, data["records"])}
    return Ledger(**data)
