"""Add up each student's marks and the reviewer's credits, and find what to review."""

from __future__ import annotations

import re
from typing import NamedTuple

from common.program import plural

from ..assignment.boards import Board
from ..assignment.rules import A_RULE, Ruling
from ..gradebook.ledger import Ledger, Record
from ..gradebook.review import Review
from ..gradebook.stamps import ALL_BOARDS
from ..runs.marks import RIGHT, RIGHT_BUT_NOT_ENDED, needs_review
from ..submissions.students import Student

NOT_RUN = "not run"
BY_THE_RULES = "a legal path, marked by the course's rules"
NOT_EARNED = "counts only if the program also solves a board that needs moves"


class BoardScore(NamedTuple):
    """What one student earned on one board."""

    name: str  # The board's.
    verdict: str
    cause: str
    credit: float  # From 0 to 1.
    is_reviewed: bool  # Did a person give that credit?
    note: str
    ruling: Ruling | None  # Only if the course's rules gave the points.

    @property
    def in_words(self) -> str:
        if self.ruling:
            return self.ruling.sentence.rstrip(".") or BY_THE_RULES
        return f"{self.verdict} ({self.cause})" if self.cause else self.verdict


class Result(NamedTuple):
    """What one student earned on all the boards."""

    student: Student
    is_named: bool  # Was the student graded with --student?
    boards: list[BoardScore]
    problem: str  # Why the submission could not be run.
    note: str  # The reviewer's note about all the boards.
    # If the student printed no right path at all, their most typical failure.
    typical: BoardScore | None
    # Such a program may be right, and only have been run in the wrong way. So a
    # person must look at all of it, unless they have done so already.
    awaits_whole_review: bool
    # Has the current submission yet to be run on some board?
    awaits_run: bool

    def points(self, most: float) -> str:
        earned = sum(board.credit for board in self.boards) / len(self.boards)
        return f"{min(most, round(most * earned, 2)):.10g}"

    @property
    def score(self) -> float:
        earned = sum(board.credit for board in self.boards)
        return round(100 * earned / len(self.boards), 2)

    @property
    def waiting(self) -> list[BoardScore]:
        """The boards that still need a run, or a person's decision."""
        return [
            board
            for board in self.boards
            if not board.is_reviewed
            and (
                self.awaits_whole_review
                or board.verdict == NOT_RUN
                or needs_review(board.verdict, board.cause)
            )
        ]

    @property
    def gave_no_path(self) -> bool:
        """A right path may also go uncounted, if a rule fails or a run hangs."""
        return bool(self.typical) and not any(
            board.cause.startswith((RIGHT_BUT_NOT_ENDED, A_RULE))
            for board in self.boards
        )

    @property
    def review(self) -> int:
        return len(self.waiting)

    @property
    def summary(self) -> str:
        """A sentence that quotes nothing from a board or from a program's output."""
        if self.problem and not any(it.is_reviewed for it in self.boards):
            return f"The submission could not be run: {self.problem}."
        if any(board.ruling for board in self.boards):  # Length is not the aim.
            full = sum(board.credit == 1 for board in self.boards)
            return (
                f"Full points on {full} of {plural(len(self.boards), 'board')}."
            )
        # A reviewer's credit replaces the verdict, so count each board once.
        verdicts = [it.verdict for it in self.boards if not it.is_reviewed]
        if not verdicts:
            return "A reviewer gave the points for every board."
        right = sum(verdict in RIGHT for verdict in verdicts)
        text = f"Right on {right} of {plural(len(verdicts), 'board')}"
        if longer := verdicts.count("longer"):
            text += f", but with more moves than needed on {longer}"
        if reviewed := len(self.boards) - len(verdicts):
            text += f". A reviewer gave the points for {reviewed} more"
        return f"{text}."

    @property
    def feedback(self) -> str:
        """The line for grades.csv: the summary, the first fault and the notes."""
        parts = [self.summary]
        faults = [
            board
            for board in self.boards
            if board.credit < 1 and not board.is_reviewed
        ]
        if faults and not self.problem:
            # A longer answer is mentioned only if there is nothing worse.
            first = min(faults, key=lambda board: board.verdict in RIGHT)
            parts.append(f"First fault, on {first.name}: {first.in_words}.")
        if self.note:
            parts.append(f"Reviewer's note: {self.note}")
        for board in self.boards:
            if board.note:
                parts.append(f"Reviewer's note on {board.name}: {board.note}")
        return " ".join(parts)


def score_class(
    ledger: Ledger, boards: list[Board], review: Review
) -> list[Result]:
    # Only a board that needs moves shows that a program can print a path.
    needing_moves = [board.name for board in boards if board.needs_moves]
    results = []
    for key, record in sorted(ledger.records.items()):
        scores = [
            score_board(record, board.name, ledger.marking.longer, review)
            for board in boards
        ]
        awaits_run = not record.problem and any(
            score.verdict == NOT_RUN and not score.is_reviewed
            for score in scores
        )
        evidence = [it for it in scores if it.name in needing_moves] or scores
        has_credit = any(score.credit for score in evidence)
        is_reviewed = all(score.is_reviewed for score in evidence)
        typical = typical_failure(evidence)
        results.append(
            Result(
                record.student,
                is_named=record.is_named,
                boards=scores,
                problem=record.problem,
                note=review.note((key, ALL_BOARDS)),
                typical=typical,
                awaits_whole_review=bool(typical)
                and not (has_credit or is_reviewed or awaits_run),
                awaits_run=awaits_run,
            )
        )
    return results


def score_board(
    record: Record, board: str, longer: float, review: Review
) -> BoardScore:
    student = record.student.key
    verdict, cause = outcome(record, board)
    earned = {"shortest": 1.0, "longer": longer}.get(verdict, 0.0)
    run = None if record.problem else record.runs.get(board)
    ruling = run.mark.ruling if run else None
    if ruling:
        earned = ruling.points
    given = review.credit(student, board)
    credit = earned if given is None else given
    note = review.note((student, board))
    return BoardScore(
        board, verdict, cause, credit, given is not None, note, ruling
    )


def outcome(record: Record, board: str) -> tuple[str, str]:
    """The verdict on a student's run, and its cause."""
    if record.problem:
        return NOT_RUN, record.problem
    if board not in record.runs:
        return NOT_RUN, "this submission has not yet been run on this board"
    mark = record.runs[board].mark
    if mark.verdict == "longer" and not mark.ruling:
        return mark.verdict, f"{mark.moves} moves, where fewer will do"
    return mark.verdict, mark.cause


def typical_failure(scores: list[BoardScore]) -> BoardScore | None:
    """If all these boards failed, one that failed for the most common cause."""
    if any(score.verdict in RIGHT for score in scores):
        return None
    alike: dict[str, list[BoardScore]] = {}
    for score in scores:  # Causes that differ only in their numbers are alike.
        alike.setdefault(re.sub(r"\d+", "", score.in_words), []).append(score)
    return max(alike.values(), key=len)[0]
