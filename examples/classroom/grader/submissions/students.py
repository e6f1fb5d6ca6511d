"""Who a student is."""

from __future__ import annotations

from typing import NamedTuple


class Student(NamedTuple):
    name: str
    system: str = ""  # "canvas" or "moodle", if that system named the files.
    id: str = ""  # The student's number in the course system.
    other_id: str = ""  # Some of Canvas's file names can be read in two ways.

    @property
    def key(self) -> str:
        """The name in the marks. It has the id, as two students may share a name."""
        return (
            f"{self.name}_{self.id}" if self.system and self.id else self.name
        )
