"""Read the folder of marks that an earlier release wrote.

Releases 1.3 and 1.4 had a ledger, in formats 4 and 5, with a record for each run.
Releases 1.1 and 1.2 had only the sheets.
"""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..assignment.marking import Marking
from ..courses import canvas, moodle
from ..runs.evidence import Facts
from ..runs.marks import FOR_REVIEW, Mark
from ..sandbox.process import status_in_words
from ..sheets import read_sheet, spellings
from ..submissions.students import Student
from .ledger import Ledger, MarkedRun, OldCode, Record, run_from
from .old_code import output_checksum
from .outputs import read_kept

OLD_FORMATS = 4, 5

# How a program failed. This is in the cause of a crash, and also of a right
# answer from a program that failed after printing it.
ERROR = r"(?:^|; )((exit status|ended by SIG).*)"
NOT_RUN = r"It could not be run: (.*)\."


def from_old_ledger(data: dict[str, Any], folder: Path) -> Ledger:
    """Format 4 lacks some of the fields of format 5."""
    ledger = Ledger(
        marking=Marking(data["goal"], data["longer"]),
        convention=data.get("convention"),
        boards=data["boards"],
        counted=data.get("counted", []),
    )
    ledger.board_sets = [ledger.counted or sorted(ledger.boards)]
    labels: dict[str, set[str]] = {key: set() for key in data["students"]}
    for key, fields in data["students"].items():
        ledger.records[key] = Record(
            Student(*fields),
            problem=data["problems"].get(key, ""),
            is_named=key in data.get("named", []),
        )
    for fields in data["records"]:
        label, run = old_run(fields)
        student, board = run.key
        ledger.records[student].runs[board] = run
        if board in ledger.board_sets[0]:
            labels[student].add(label)
    for key, record in ledger.records.items():
        # Runs of several versions give a label that no submission will match.
        record.code = "+".join(sorted(labels[key]))
        if record.problem:
            both = data.get("unrunnable", {}).get(key, "")
            record.code = both.removeprefix(record.problem)
    note_old_code(ledger, folder)
    return ledger


def old_run(data: dict[str, Any]) -> tuple[str, MarkedRun]:
    """A run in format 4 or 5, after the checksum of its program, if it has one."""
    label = data["facts"].pop("program", "")
    return label, run_from(data)


def note_old_code(ledger: Ledger, folder: Path) -> None:
    """Keep what old_code.py will need to recognise each student's code."""
    for record in ledger.records.values():
        record.old = OldCode(record.code, ledger.convention or {}, {})
        if not (record.code or record.problem):
            for board, marked in record.runs.items():
                with suppress(FileNotFoundError):
                    run = read_kept(folder, marked)
                    record.old.outputs[board] = output_checksum(run)


def note_old_upload(ledger: Ledger, upload: Path) -> None:
    """An old ledger does not say which grades were given, but upload.csv does."""
    header, *rows = read_sheet(upload)
    if canvas.is_export([header]):
        ledger.column = header[-1]
        grades = {row[1].strip(): row[-1] for row in rows if row[1]}
    else:
        grades = {moodle.number_of(row): row[2] for row in rows}
    ledger.uploaded = {id: [float(points)] for id, points in grades.items()}


def from_old_sheets(folder: Path) -> Ledger:
    """The marks stay as they are. Each run's facts are recovered from its cause."""
    ledger = Ledger()
    # A sheet has '007 for the name 007. The folders in output/ have the real names.
    outputs = list(folder.glob("output/*/*.out"))
    names = spellings(
        {name for it in outputs for name in (it.parent.name, it.stem)}
    )
    sums = folder / ".boards"
    checksums = sums.read_text().split() if sums.exists() else []
    for row in read_sheet(folder / "marks.csv")[1:]:
        student, board, verdict, moves, shortest, seconds, cause = row
        student, board = names.get(student, student), names.get(board, board)
        facts = old_facts(verdict, cause, float(seconds))
        lengths = (int(it) if it else None for it in (moves, shortest))
        verdict = FOR_REVIEW if facts.hindrance else verdict
        mark = Mark._make(
            (student, board, verdict, *lengths, facts.seconds, cause, None)
        )
        record = ledger.records.setdefault(student, Record(Student(student)))
        record.runs[board] = MarkedRun(mark, facts, "")
        ledger.boards[board] = checksums
    if (folder / "grades.csv").exists():
        scores = {}
        for name, score, _, feedback in read_sheet(folder / "grades.csv")[1:]:
            if name in names:
                scores[names[name]] = float(score)
            elif why := re.fullmatch(NOT_RUN, feedback):
                name = name.removeprefix("'")
                ledger.records[name] = Record(Student(name), problem=why[1])
        ledger.marking = Marking(longer=credit_for_longer(ledger, scores))
    ledger.board_sets = [sorted(ledger.boards)]
    note_old_code(ledger, folder)
    return ledger


def credit_for_longer(ledger: Ledger, scores: dict[str, float]) -> float:
    """Release 1.2 did not save --longer, so find a value that gives its scores."""
    counts: dict[str, Counter[str]] = {student: Counter() for student in scores}
    for student, record in ledger.records.items():
        verdicts = (run.mark.verdict for run in record.runs.values())
        counts.get(student, Counter()).update(verdicts)
    cases = {
        (it["shortest"], it["longer"], sum(it.values()), scores[student])
        for student, it in counts.items()
        if it["longer"]
    }

    def fits(credit: float) -> bool:
        return all(
            round(100 * (shortest + credit * longer) / boards, 2) == score
            for shortest, longer, boards, score in cases
        )

    if fits(ledger.marking.longer):
        return ledger.marking.longer
    # A score is rounded to 0.01, so each one confines the credit to a range.
    ranges = [
        [
            ((score + slack) * boards / 100 - shortest) / longer
            for slack in (-0.005, 0.005)
        ]
        for shortest, longer, boards, score in cases
    ]
    middle = (
        max(low for low, _ in ranges) + min(high for _, high in ranges)
    ) / 2
    # Prefer the fewest digits, since that is probably what the teacher typed.
    return next(
        filter(fits, (round(middle, digits) for digits in range(10))), middle
    )


def old_facts(verdict: str, cause: str, seconds: float) -> Facts:
    failed = verdict not in ("wrong", "unreadable") and re.search(ERROR, cause)
    error = re.sub(
        r"^exit status (-\d+)",
        lambda it: status_in_words(int(it[1])),
        failed[1] if failed else "",
    )
    unstarted = re.match(
        r"exit status \d: (cannot start|.*can't open file)", error
    )
    return Facts(
        seconds=seconds,
        error=error,
        timed_out=verdict == "timeout",
        flooded=cause.startswith("it was ended for printing"),
        hindrance=error if unstarted else "",
    )
