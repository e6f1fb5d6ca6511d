"""The folder of marks, which accumulates, and survives a kill at any point.

A finished run is first set aside, whole. `settle` then puts all such runs in
their places, in steps that can be done again. It takes down the sheets before
it touches an output, so no mark is ever shown beside another run's output.
"""

from __future__ import annotations

import json
import shutil
from pathlib import Path

from common.program import InputError, write_whole

from .assignment import Board
from .folder import Folder, checksum
from .ledger import Key, Ledger, Record, ledger_from, record_from
from .marks import Mark, Run, mark
from .migration import old_ledger
from .review import Review

MARKS = "marks.csv"
GRADES = "grades.csv"
REVIEW = "review.csv"
UPLOAD = "upload.csv"
LEDGER = ".ledger.json"
ASIDE = ".finished"
STREAMS = "out", "err"

KEPT_OF_A_FLOOD = 2**16  # Bytes.


def output_name(key: Key, stream: str = "out") -> str:
    student, board = key
    return f"output/{student}/{board}.{stream}"


class Keeper:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = Folder(path)
        self.folder.claim([MARKS, GRADES])
        self.is_new = False
        try:
            if (path / LEDGER).exists():
                self.ledger = ledger_from((path / LEDGER).read_bytes())
            elif (path / MARKS).exists():
                self.ledger = old_ledger(path)
            else:
                self.ledger, self.is_new = Ledger(), True
        except (ValueError, KeyError, TypeError, AttributeError) as fault:
            raise InputError(f"{path} cannot be read: {fault}") from None

    def save(self) -> None:
        write_whole(self.path / LEDGER, self.ledger.as_bytes())

    def review(self) -> Review:
        """As it is now. A person may be at work on it while the class runs."""
        return Review(self.path / REVIEW, self.ledger)

    def admit(self, boards: list[Board]) -> None:
        for board in boards:
            total = checksum(board.name, board.data)
            if total not in (self.ledger.boards.get(board.name) or [total]):
                cause = "has changed since it was run: give it a new name"
                raise InputError(f"{board.name} {cause}, or use another --out")
            self.ledger.boards[board.name] = [total]

    def set_aside(self, result: Mark, run: Run) -> None:
        """The record comes last: without it, the outputs count for nothing."""
        record = Record(result, run.facts, self.ledger.goal)
        path = self.aside(record.key)
        path.parent.mkdir(exist_ok=True)
        kept = KEPT_OF_A_FLOOD if run.facts.flooded else None
        for stream, data in zip(STREAMS, (run.out, run.err)):
            path.with_suffix(f".{stream}").write_bytes(data[:kept])
        write_whole(path, json.dumps(record.as_data()).encode())

    def aside(self, key: Key) -> Path:
        return (
            self.path
            / ASIDE
            / f"{checksum(key[0], json.dumps(key[1]).encode())[:32]}.json"
        )

    def finished(self, key: Key) -> list[bytes]:
        return [
            self.aside(key).with_suffix(f".{it}").read_bytes() for it in STREAMS
        ]

    def kept(self, key: Key) -> list[bytes]:
        out, err = (self.path / output_name(key, it) for it in STREAMS)
        return [out.read_bytes(), err.read_bytes() if err.exists() else b""]

    def is_repeat(self, key: Key) -> bool:
        """Has a new run the output of the last? Stderr counts if it is all."""
        if (
            key not in self.ledger.records
            or not (self.path / output_name(key)).exists()
        ):
            return False
        (out, err), (old_out, old_err) = self.finished(key), self.kept(key)
        return out == old_out and bool(out or err == old_err)

    def settle(self) -> bool:
        """Put each finished run in its place. Were there any?"""
        paths = sorted((self.path / ASIDE).glob("*.json"))
        records = [record_from(json.loads(it.read_bytes())) for it in paths]
        review = self.review()
        if review.void(
            it.key
            for it in records
            if it.key in review.credits and not self.is_repeat(it.key)
        ):
            review.write({})
        if records:
            for name in MARKS, GRADES, UPLOAD:
                self.folder.withdraw(name)
        for record in records:
            out, err = self.finished(record.key)
            self.folder.write(output_name(record.key), out)
            if err:
                self.folder.write(output_name(record.key, "err"), err)
            else:
                self.folder.withdraw(output_name(record.key, "err"))
            self.ledger.records[record.key] = record
        self.save()
        for path in paths:
            path.unlink()
        shutil.rmtree(self.path / ASIDE, ignore_errors=True)
        return bool(records)

    def rejudge(self, boards: list[Board], everything: bool) -> None:
        """Mark the kept outputs again: all, or those marked for another goal."""
        ledger = self.ledger
        by_name = {board.name: board for board in boards}
        for key, record in ledger.records.items():
            student, board = key
            if board in by_name and (everything or record.goal != ledger.goal):
                out, err = self.kept(key)
                result = mark(
                    student, by_name[board], Run(out, err, record.facts)
                )
                ledger.records[key] = Record(result, record.facts, ledger.goal)
        self.save()
