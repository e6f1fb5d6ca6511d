"""What a folder of marks knows, as data. The sheets are made from this."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .courses import Student
from .marks import Facts, Mark

FORMAT = 4

Key = tuple[str, str]  # A student and a board.


class Record(NamedTuple):
    """One run."""

    mark: Mark
    facts: Facts
    goal: str  # The one that it was marked for.

    @property
    def key(self) -> Key:
        return self.mark.student, self.mark.board

    def as_data(self) -> dict[str, Any]:
        return {
            **self.mark._asdict(),
            "facts": self.facts._asdict(),
            "goal": self.goal,
        }


def record_from(data: dict[str, Any]) -> Record:
    mark = Mark(*(data[name] for name in Mark._fields))
    return Record(mark, Facts(**data["facts"]), data["goal"])


@dataclass
class Ledger:
    goal: str = ""  # The bytes of --goal, each as a character.
    longer: float = 0.5
    # For each board, the checksums that it may have. With none, any will do.
    boards: dict[str, list[str]] = field(default_factory=dict)
    students: dict[str, Student] = field(default_factory=dict)
    problems: dict[str, str] = field(
        default_factory=dict
    )  # Why it was not run.
    records: dict[Key, Record] = field(default_factory=dict)

    def as_bytes(self) -> bytes:
        records = [record.as_data() for record in self.records.values()]
        data = {**vars(self), "format": FORMAT, "records": records}
        return json.dumps(data).encode()


def ledger_from(text: bytes) -> Ledger:
    data = json.loads(text)
    if data.pop("format") != FORMAT:
        raise ValueError("it is from a later release")
    data["students"] = {
        key: Student(*it) for key, it in data["students"].items()
    }
    data["records"] = {it.key: it for it in map(record_from, data["records"])}
    return Ledger(**data)
