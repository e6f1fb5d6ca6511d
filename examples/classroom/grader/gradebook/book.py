"""The folder of marks on disk. It grows with each grading, and survives a kill.

Before anything else changes, `begin` deletes the reports, so none can show an old
mark beside a new output. They are written again from the ledger at the end.

A finished run is first saved in a hidden folder. Later, `settle` moves all such
runs into output/ and the ledger, in steps that are safe to repeat.
"""

from __future__ import annotations

import json
import shutil
from contextlib import suppress
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import Any

from common.program import InputError, write_whole

from ..assignment.boards import Board
from ..assignment.convention import Convention
from ..assignment.marking import Marking
from ..runs.evidence import Run
from ..runs.marks import FOR_REVIEW, mark
from ..submissions.students import Student
from ..submissions.unpacking import Submission
from . import migration, old_code
from .folder import Folder, checksum
from .ledger import (
    FORMAT,
    LEDGER,
    Key,
    Ledger,
    MarkedRun,
    Record,
    ledger_from,
    run_from,
)
from .outputs import STREAMS, output_name, read_kept, read_run, streams_of
from .review import Review

MARKS = "marks.csv"
GRADES = "grades.csv"
REVIEW = "review.csv"
UPLOAD = "upload.csv"
NEW_RUNS = ".finished"

# How many bytes to keep of an output that is over the limit.
KEPT_OF_HUGE_OUTPUT = 2**16
DELETED = "this run's file in output/ was deleted: grade the student again"


def feedback_name(student: str) -> str:
    return f"feedback/{student}.txt"


def read_ledger(folder: Folder) -> Ledger:
    path = folder.path
    try:
        if not (path / LEDGER).exists():
            is_old = (path / MARKS).exists()
            return migration.from_old_sheets(path) if is_old else Ledger()
        data = json.loads((path / LEDGER).read_bytes())
        version = data.pop("format")
        if version == FORMAT:
            return ledger_from(data)
        if version not in migration.OLD_FORMATS:
            raise ValueError("a later release of the grader wrote it")
        ledger = migration.from_old_ledger(data, path)
        if (path / UPLOAD).exists() and folder.is_free(UPLOAD):  # Not edited.
            migration.note_old_upload(ledger, path / UPLOAD)
        return ledger
    except (ValueError, KeyError, TypeError, AttributeError) as fault:
        raise InputError(
            f"the marks in {path} cannot be read ({fault}): give another --out"
        ) from None


def read_finished(path: Path) -> tuple[str, MarkedRun]:
    """A run that `save_run` has saved, after the checksum of its code."""
    data = json.loads(path.read_bytes())
    if "code" not in data:  # An earlier release was killed, and left it.
        return migration.old_run(data)
    return data["code"], run_from(data)


class Gradebook:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = Folder(path)
        self.folder.claim([MARKS, GRADES])
        self.ledger = read_ledger(self.folder)
        self.as_opened = deepcopy(self.ledger)
        self.review()  # A mistake in review.csv is reported before any work.

    def save(self) -> None:
        write_whole(self.path / LEDGER, self.ledger.as_bytes())

    def review(self) -> Review:
        """Read review.csv afresh. Somebody may edit it while the class runs."""
        return Review(self.path / REVIEW, self.ledger, self.as_opened)

    def reports(self) -> list[str]:
        """The files that are made from the ledger and review.csv."""
        return [UPLOAD, GRADES, MARKS, *map(feedback_name, self.ledger.records)]

    def check_closed(self, then: str) -> None:
        """Raise InputError if a spreadsheet or an editor holds one of our files."""
        outputs = (
            output_name(run.key, stream)
            for record in self.ledger.records.values()
            for run, stream in product(record.runs.values(), STREAMS)
        )
        self.folder.check_closed([REVIEW, *self.reports(), *outputs], then)

    def begin(self) -> None:
        """Call this before the first change to the folder."""
        self.check_closed(then="repeat the command")
        review = Review(self.path / REVIEW, self.as_opened, self.as_opened)
        if review.has_new_rows:
            # Stamp them before what they are about changes.
            review.write({})
        # In an old folder, the reports hold facts that are not yet in a ledger.
        write_whole(self.path / LEDGER, self.as_opened.as_bytes())
        for name in self.reports():
            self.folder.withdraw(name)

    # ---- Boards and students ----

    def admit(self, boards: list[Board], marking: Marking) -> None:
        """Note the boards and their marking. Refuse a board that has changed."""
        ledger = self.ledger
        ledger.marking = marking
        for board in boards:
            total = checksum(board.name, board.data)
            if total not in (ledger.boards.get(board.name) or [total]):
                raise InputError(
                    f"{board.name} has changed since it was graded: give the"
                    " changed board a new name"
                )
            ledger.boards[board.name] = [total]
        ledger.counted = [board.name for board in boards]
        others = [it for it in ledger.board_sets if it != ledger.counted]
        ledger.board_sets = [ledger.counted, *others]

    def remember(self, settings: dict[str, Any], only: Student | None) -> None:
        """Keep the fields of a Convention for next time.

        `only` is the student who is graded alone, if any. Options for one
        student's sake must not change how the rest are graded.
        """
        ledger = self.ledger
        is_special_case = only and ledger.students.keys() - {only.key}
        if ledger.convention is None or not is_special_case:
            ledger.convention = settings

    def claim_outputs(
        self, students: list[Student], boards: list[Board]
    ) -> None:
        self.folder.claim(
            output_name((student.key, board.name), stream)
            for student, board, stream in product(students, boards, STREAMS)
        )

    def enrol(
        self,
        submissions: list[Submission],
        convention: Convention,
        is_named: bool,
    ) -> None:
        """Make each submission its student's current one."""
        discarded: list[Key] = []
        for submission in submissions:
            student = submission.student
            record = self.ledger.records.setdefault(
                student.key, Record(student)
            )
            if record.old:
                old_code.compare_files(record.old, submission, convention)
            if submission.checksum != record.code or submission.problem:
                discarded += [run.key for run in record.runs.values()]
                record.runs = {}
            record.set_code(submission.checksum)
            record.student, record.problem = student, submission.problem
            record.build_errors = submission.build_errors
            record.is_named |= is_named
        self.save()
        self.delete_outputs(discarded)

    def drop(self, student: str) -> None:
        """Remove a student, with their marks, credits and outputs."""
        review = self.review()
        review.forget(student)
        review.write({})
        del self.ledger.records[student]
        self.save()
        self.delete_outputs([(student, it) for it in self.ledger.boards])
        with suppress(OSError):  # The folder stays if it has edited files.
            (self.path / "output" / student).rmdir()

    def delete_outputs(self, keys: list[Key]) -> None:
        for key, stream in product(keys, STREAMS):
            self.folder.withdraw(output_name(key, stream))

    # ---- Runs ----

    def new_run_file(self, key: Key, ending: str) -> Path:
        name = checksum(key[0], json.dumps(key[1]).encode())[:32]
        return self.path / NEW_RUNS / f"{name}.{ending}"

    def save_run(self, submission: Submission, board: Board, run: Run) -> None:
        """Mark a run, and save it. Its mark is written last, to show it is whole."""
        result = mark(submission.student.key, board, run)
        marked = MarkedRun(
            result, run.facts, self.ledger.marking.goal, board.rules.checksum
        )
        (self.path / NEW_RUNS).mkdir(exist_ok=True)
        size = KEPT_OF_HUGE_OUTPUT if run.facts.flooded else None
        for stream, data in zip(STREAMS, (run.out, run.err, run.written)):
            self.new_run_file(marked.key, stream).write_bytes(data[:size])
        text = json.dumps({**marked.as_data(), "code": submission.checksum})
        write_whole(self.new_run_file(marked.key, "json"), text.encode())

    def kept(self, key: Key) -> Run | None:
        """A run in output/, or None if there is none or somebody deleted it."""
        marked = self.ledger.run(key)
        try:
            return read_kept(self.path, marked) if marked else None
        except FileNotFoundError:
            return None

    def settle(self) -> None:
        """Move the newly saved runs into output/ and the ledger."""
        paths = sorted((self.path / NEW_RUNS).glob("*.json"))
        if not paths:
            return
        for path in paths:
            self.settle_run(*read_finished(path))
        self.save()
        for path in paths:
            path.unlink()
        shutil.rmtree(self.path / NEW_RUNS, ignore_errors=True)

    def settle_run(self, code: str, marked: MarkedRun) -> None:
        student, board = key = marked.key
        run = read_run(lambda it: self.new_run_file(key, it), marked.facts)
        streams = streams_of(run)
        for stream in STREAMS:
            if stream in streams:
                self.folder.write(output_name(key, stream), streams[stream])
            else:
                self.folder.withdraw(output_name(key, stream))
        record = self.ledger.records[student]
        record.set_code(code)
        record.runs[board] = marked
        if record.old:
            old_code.compare_output(record.old, code, board, run)

    def rejudge(self, boards: list[Board], everything: bool) -> None:
        """Mark kept outputs again: all, or those for another goal or rules."""
        goal = self.ledger.marking.goal
        for record, board in product(self.ledger.records.values(), boards):
            marked = record.runs.get(board.name)
            basis = goal, board.rules.checksum
            if marked and (everything or (marked.goal, marked.rules) != basis):
                if run := self.kept(marked.key):
                    result = mark(record.student.key, board, run)
                else:
                    result = marked.mark._replace(
                        verdict=FOR_REVIEW,
                        moves=None,
                        cause=DELETED,
                        ruling=None,
                    )
                record.runs[board.name] = MarkedRun(
                    result, marked.facts, *basis
                )
        self.save()
