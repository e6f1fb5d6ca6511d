"""Work out which student in the marks a name or a submission belongs to."""

from __future__ import annotations

import re

from common.program import InputError

from ..courses.upload import ClassList
from ..gradebook.ledger import Ledger
from ..sheets import spellings
from .archives import safe_name
from .students import Student

LONGEST_NAME = 200  # Bytes. A name becomes part of a file's name.


class Roster:
    def __init__(self, ledger: Ledger, class_list: ClassList | None) -> None:
        self.ledger = ledger
        self.class_list = class_list

    def id_of(self, student: Student) -> str:
        """The student's id, or "" if it is not certain."""
        if self.class_list:
            return self.class_list.own_id(student)
        return "" if student.other_id else student.id

    def find(self, name: str) -> Student | None:
        """Look in the marks for a name such as leeann_11, or an id such as 11."""
        students = self.ledger.students
        if key := spellings(students).get(name):
            return students[key]
        found = [
            it for it in students.values() if name and name == self.id_of(it)
        ]
        if len(found) > 1:
            keys = " or ".join(student.key for student in found)
            raise InputError(
                f"{name} could be {keys}: give one of these in full"
            )
        return found[0] if found else None

    def for_option(self, name: str) -> Student:
        """The student whom --student NAME means, who may be new."""
        if student := self.find(name):
            return student
        for key, student in self.ledger.students.items():
            if student.name == name:  # Two students may have one name.
                raise InputError(
                    f"--student {name} may or may not be {key}: give the"
                    " student's id"
                )
        is_long = len(name.encode(errors="replace")) > LONGEST_NAME
        if is_long or name != safe_name(name) or name.startswith("."):
            raise InputError(
                f"--student {name[:40]} cannot be the name of a folder: give a"
                " short name in letters and digits"
            )
        return Student(name, id=name if re.fullmatch("[0-9]+", name) else "")

    def to_drop(self, names: list[str]) -> list[Student]:
        found = {name: self.find(name) for name in names}
        for name, student in found.items():
            if not student:
                raise InputError(
                    f"--drop {name}: there is no such student in the marks: copy"
                    " the name from grades.csv"
                )
        return sorted(set(filter(None, found.values())))

    def is_same(self, marked: Student, student: Student) -> bool:
        """A student in the marks may be there under their id alone."""
        is_same_id = bool(marked.id) and marked.id == self.id_of(student)
        return marked.key == student.key or (is_same_id and not marked.system)

    def named_as(self, student: Student) -> str | None:
        """The name in the marks, if this student was graded with --student."""
        for key, record in self.ledger.records.items():
            if record.is_named and self.is_same(record.student, student):
                return key
        return None

    def others_among(
        self, authors: set[Student], student: Student, dropped: list[Student]
    ) -> list[str]:
        """The students in the marks, apart from `student`, who are among these."""
        others = [it for it in authors if not self.is_same(student, it)]
        return [
            key
            for key, marked in sorted(self.ledger.students.items())
            if marked not in dropped
            and any(self.is_same(marked, author) for author in others)
        ]

    def check_case(
        self, students: list[Student], dropped: list[Student]
    ) -> None:
        """On Windows and macOS, Ann and ann would share a folder in output/."""
        seen = {
            key.casefold(): key
            for key, it in self.ledger.students.items()
            if it not in dropped
        }
        for student in students:
            other = seen.setdefault(student.key.casefold(), student.key)
            if other != student.key:
                raise InputError(
                    f"{other} and {student.key} differ only in letter case:"
                    " rename one of them"
                )
