"""The folder of marks on disk. It grows with each grading, and survives a kill.

A finished run is first saved in a hidden folder. Later, `settle` moves
all such runs into output/ and the ledger, in steps that are safe to repeat. It
deletes the sheets first, so no sheet shows an old mark beside a new output.
"""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from common.program import InputError, say, write_whole

from .assignment import Board
from .folder import Folder, checksum
from .ledger import LEDGER, Key, Ledger, Record, ledger_from, record_from
from .marks import FOR_REVIEW, Run, mark
from .migration import old_ledger
from .outputs import STREAMS, output_name, read_run, streams_of, what_was_seen
from .review import ALL_BOARDS, Review
from .students import Student
from .submissions import Submission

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


def read_ledger(path: Path) -> Ledger:
    try:
        if (path / LEDGER).exists():
            return ledger_from((path / LEDGER).read_bytes())
        return old_ledger(path) if (path / MARKS).exists() else Ledger()
    except (ValueError, KeyError, TypeError, AttributeError) as fault:
        raise InputError(
            f"the marks in {path} cannot be read ({fault}): give another --out"
        ) from None


class Gradebook:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = Folder(path)
        self.folder.claim([MARKS, GRADES])
        self.ledger = read_ledger(path)
        self.review()  # A mistake in review.csv is reported before any work.

    def save(self) -> None:
        write_whole(self.path / LEDGER, self.ledger.as_bytes())

    def review(self) -> Review:
        """Read review.csv afresh. Somebody may edit it while the class runs."""
        return Review(self.path / REVIEW, self.ledger)

    # ---- Boards and students ----

    def admit(self, boards: list[Board]) -> None:
        """Note each board, and refuse one that differs from what was graded."""
        for board in boards:
            total = checksum(board.name, board.data)
            if total not in (self.ledger.boards.get(board.name) or [total]):
                raise InputError(
                    f"{board.name} has changed since it was graded: give the"
                    " changed board a new name"
                )
            self.ledger.boards[board.name] = [total]
        self.ledger.counted = [board.name for board in boards]

    def claim_outputs(
        self, students: list[Student], boards: list[Board]
    ) -> None:
        self.folder.claim(
            output_name((student.key, board.name), stream)
            for student, board, stream in product(students, boards, STREAMS)
        )

    def enrol(self, submissions: list[Submission], is_named: bool) -> None:
        """Add students, and note whose work cannot be run."""
        ledger = self.ledger
        resubmitted = []
        for submission in submissions:
            key, problem = submission.student.key, submission.problem
            identity = problem + submission.checksum
            # Work that is not run has no output to show that it has changed.
            if bool(problem) != (key in ledger.problems) or (
                ledger.unrunnable.get(key, identity) != identity
            ):
                resubmitted.append(key)
        self.void_credits(
            list(product(resubmitted, [ALL_BOARDS, *ledger.boards]))
        )
        for student, _, _, problem, files in submissions:
            ledger.students[student.key] = student
            ledger.problems.pop(student.key, None)
            ledger.unrunnable.pop(student.key, None)
            if problem:
                ledger.problems[student.key] = problem
                ledger.unrunnable[student.key] = problem + files
            if is_named and student.key not in ledger.named:
                ledger.named.append(student.key)
        self.save()

    def drop(self, student: str) -> None:
        """Remove a student, with their marks, credits, outputs and feedback."""
        ledger, review = self.ledger, self.review()
        review.forget(student)
        review.write({})
        self.withdraw_reports([student])
        keys = [key for key in ledger.records if key[0] == student]
        for key in keys:
            del ledger.records[key]
        del ledger.students[student]
        ledger.problems.pop(student, None)
        ledger.unrunnable.pop(student, None)
        ledger.named = [key for key in ledger.named if key != student]
        self.save()
        for key, stream in product(keys, STREAMS):
            self.folder.withdraw(output_name(key, stream))
        with suppress(OSError):  # The folder stays if it has edited files.
            (self.path / "output" / student).rmdir()

    def void_credits(self, keys: list[Key]) -> None:
        if not keys:
            return
        review = self.review()
        if students := review.void(keys):
            review.write({})
            say(
                f"Credits were cleared, because the runs have changed: {', '.join(students)}"
            )

    def withdraw_reports(self, students: list[str]) -> None:
        for name in MARKS, GRADES, UPLOAD, *map(feedback_name, set(students)):
            self.folder.withdraw(name)

    # ---- Runs ----

    def new_run_file(self, key: Key, ending: str) -> Path:
        name = checksum(key[0], json.dumps(key[1]).encode())[:32]
        return self.path / NEW_RUNS / f"{name}.{ending}"

    def save_run(self, student: str, board: Board, run: Run) -> None:
        """Mark a run, and save it. Its record is written last, to show it is whole."""
        record = Record(mark(student, board, run), run.facts, self.ledger.goal)
        (self.path / NEW_RUNS).mkdir(exist_ok=True)
        size = KEPT_OF_HUGE_OUTPUT if run.facts.flooded else None
        for stream, data in zip(STREAMS, (run.out, run.err, run.written)):
            self.new_run_file(record.key, stream).write_bytes(data[:size])
        data = json.dumps(record.as_data()).encode()
        write_whole(self.new_run_file(record.key, "json"), data)

    def finished(self, record: Record) -> Run:
        """A run that `save_run` has saved, and `settle` has not yet moved."""
        return read_run(
            lambda it: self.new_run_file(record.key, it), record.facts
        )

    def kept(self, key: Key) -> Run | None:
        """A run in output/, or None if there is none or somebody deleted it."""
        try:
            facts = self.ledger.records[key].facts
            return read_run(lambda it: self.path / output_name(key, it), facts)
        except (KeyError, FileNotFoundError):
            return None

    def is_repeat(self, record: Record) -> bool:
        """Is a new run like the last one, so that the reviewer's credit holds?"""
        last = self.ledger.records.get(record.key)
        if not last:
            return False
        same_verdict = record.mark.verdict == last.mark.verdict
        # An unchanged program may print something new, such as its running time.
        if same_verdict and record.facts.program == last.facts.program != "":
            return True
        if record.goal != last.goal and not same_verdict:
            return False
        new, old = self.finished(record), self.kept(record.key)
        return old is not None and what_was_seen(new) == what_was_seen(old)

    def outdated_credits(self, records: list[Record]) -> Iterator[Key]:
        known = self.ledger.records
        programs = {(key[0], it.facts.program) for key, it in known.items()}
        for record in records:
            student = record.mark.student
            if not self.is_repeat(record):
                yield record.key
                # The same program on a new board keeps its credit for all boards.
                if (
                    record.key in known
                    or (student, record.facts.program) not in programs
                ):
                    yield student, ALL_BOARDS

    def settle(self) -> None:
        """Move the newly saved runs into output/ and the ledger."""
        paths = sorted((self.path / NEW_RUNS).glob("*.json"))
        records = [record_from(json.loads(it.read_bytes())) for it in paths]
        if not records:
            return
        self.void_credits(list(self.outdated_credits(records)))

        self.withdraw_reports([record.mark.student for record in records])
        for record in records:
            streams = streams_of(self.finished(record))
            for stream in STREAMS:
                name = output_name(record.key, stream)
                if stream in streams:
                    self.folder.write(name, streams[stream])
                else:
                    self.folder.withdraw(name)
            self.ledger.records[record.key] = record
        self.save()
        for path in paths:
            path.unlink()
        shutil.rmtree(self.path / NEW_RUNS, ignore_errors=True)

    def rejudge(self, boards: list[Board], everything: bool) -> None:
        """Mark kept outputs again: all, or only those marked for another goal."""
        ledger = self.ledger
        by_name = {board.name: board for board in boards}
        outdated = []
        for key, record in ledger.records.items():
            student, board = key
            if board in by_name and (everything or record.goal != ledger.goal):
                if run := self.kept(key):
                    result = mark(student, by_name[board], run)
                else:
                    result = record.mark._replace(
                        verdict=FOR_REVIEW, moves=None, cause=DELETED
                    )
                if (
                    record.goal != ledger.goal
                    and result.verdict != record.mark.verdict
                ):
                    outdated += [key, (student, ALL_BOARDS)]
                ledger.records[key] = Record(result, record.facts, ledger.goal)
        self.void_credits(outdated)
        self.save()
