"""Write the sheets and the feedback files, and show the class on the screen."""

from __future__ import annotations

from collections.abc import Iterator

from common import tile_game
from common.program import say, warn

from ..assignment.boards import Board
from ..assignment.rules import A_RULE
from ..gradebook.book import (
    GRADES,
    MARKS,
    Gradebook,
    feedback_name,
)
from ..gradebook.ledger import Key
from ..gradebook.outputs import output_name
from ..gradebook.review import Review
from ..gradebook.stamps import ALL_BOARDS
from ..runs.marks import MARK_COLUMNS, RIGHT, VERDICTS
from ..sheets import as_csv, texts
from .feedback import letter
from .scores import NOT_RUN, BoardScore, Result, outcome, score_class

GRADE_COLUMNS = "student", "score", "review", "feedback"
LEGEND = (
    "Legend: S shortest, L longer, W wrong, U unreadable, T timeout, C crash,"
    " - not run"
)


def write_reports(gradebook: Gradebook, boards: list[Board]) -> list[Result]:
    """marks.csv lists every run that is kept. The grades are for these boards."""
    ledger, folder, review = (
        gradebook.ledger,
        gradebook.folder,
        gradebook.review(),
    )
    results = score_class(ledger, boards, review)
    review.write(dict(review_rows(gradebook, review, results)))
    for result in results:
        write_feedback(gradebook, result, boards)
    marks = (
        texts(run.mark[: len(MARK_COLUMNS)])
        for _, record in sorted(ledger.records.items())
        for _, run in sorted(record.runs.items())
    )
    folder.write(MARKS, as_csv(MARK_COLUMNS, marks, "utf-8"))
    grades = (
        texts((it.student.key, it.score, it.review, it.feedback))
        for it in results
    )
    folder.write(GRADES, as_csv(GRADE_COLUMNS, grades))

    show_class(results, boards)
    show_out_of_date(review)
    return results


def review_rows(
    gradebook: Gradebook, review: Review, results: list[Result]
) -> Iterator[tuple[Key, tuple[str, str]]]:
    """Each row of review.csv, with its cause and the output to look at."""
    records = gradebook.ledger.records

    def output_of(student: str, board: str) -> str:
        if records[student].build_errors:  # The letter quotes them.
            return str(gradebook.path / feedback_name(student))
        if records[student].problem or board not in records[student].runs:
            return ""
        # After a crash, the error message may be all that there is to see.
        streams = "answer", "out", "err"
        paths = [
            gradebook.path / output_name((student, board), it) for it in streams
        ]
        filled = [it for it in paths if it.exists() and it.stat().st_size]
        return str(filled[0]) if filled else ""

    for student, board in review.counting:  # Rows that a person filled in stay.
        if board != ALL_BOARDS:
            _, cause = outcome(records[student], board)
            yield (student, board), (cause, output_of(student, board))
    for result in results:
        student = result.student.key
        typical, is_whole = result.typical, result.awaits_whole_review
        if typical and (is_whole or (student, ALL_BOARDS) in review.counting):
            lack = "right path" if result.gave_no_path else "path counted"
            cause = result.problem or (
                f"no {lack} on any board. The most common cause:"
                f" {typical.in_words}"
            )
            yield (
                (student, ALL_BOARDS),
                (cause, output_of(student, typical.name)),
            )
        if not is_whole:
            for score in to_review(result):
                yield (
                    (student, score.name),
                    (score.cause, output_of(student, score.name)),
                )


def to_review(result: Result) -> list[BoardScore]:
    """A board that only awaits a run has nothing for a person to look at."""
    return [
        score
        for score in result.waiting
        if result.problem or score.verdict != NOT_RUN
    ]


def write_feedback(
    gradebook: Gradebook, result: Result, boards: list[Board]
) -> None:
    """A file that the teacher has edited is kept."""
    folder, name = gradebook.folder, feedback_name(result.student.key)
    data = letter(result, boards, gradebook).encode()
    if folder.is_free(name):
        folder.write(name, data)
    elif not folder.has_written(name, data):
        warn(
            f"warning: {folder.path / name} has your edits, but its marks are out"
            " of date: move it away and use --rejudge to get a new one"
        )


def class_table(results: list[Result], boards: list[Board]) -> Iterator[str]:
    """A row for each student, with a letter for each board, and then totals."""

    def totals(scores: list[BoardScore]) -> list[str]:
        verdicts = [score.verdict for score in scores]
        return [str(verdicts.count(verdict)) for verdict in VERDICTS]

    numbers = range(len(boards))
    rows = [["student", *(str(n + 1) for n in numbers), *VERDICTS]]
    for result in results:
        verdicts = (score.verdict for score in result.boards)
        letters = (it[0].upper() if it in VERDICTS else "-" for it in verdicts)
        name = tile_game.printable(result.student.key)
        rows.append([name, *letters, *totals(result.boards)])
    right = (
        sum(it.boards[n].verdict in RIGHT for it in results) for n in numbers
    )
    every = [score for result in results for score in result.boards]
    rows.append(["(right)", *map(str, right), *totals(every)])

    widths = [max(map(len, column)) for column in zip(*rows)]
    for name, *cells in rows:
        yield "  ".join(
            [name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]
        )


def show_class(results: list[Result], boards: list[Board]) -> None:
    for line in class_table(results, boards):
        say(line)
    say(LEGEND)
    say(
        "Boards: "
        + ", ".join(f"{n} {it.name}" for n, it in enumerate(boards, 1))
    )
    scores = [score for result in results for score in result.boards]
    if failures := [it.cause for it in scores if it.cause.startswith(A_RULE)]:
        say(
            f"Your rules failed on {len(failures)} of the runs. Correct them, and"
            f" use --rejudge. The first time, {failures[0]}."
        )
    if any(score.ruling for score in scores):
        say(
            "S and L show only the length of a path. The points come from your"
            " rules, so see the scores in grades.csv."
        )
    names = [result.student.key for result in results if to_review(result)]
    say(f"To review: {', '.join(names) or 'nobody'}")
    for is_named, how in (False, "again"), (True, "again with --student"):
        group = (it for it in results if it.is_named == is_named)
        if names := [it.student.key for it in group if it.awaits_run]:
            say(
                f"Not yet run on every board, so grade {how}: {', '.join(names)}"
            )
    failing = sum(it.awaits_whole_review and it.gave_no_path for it in results)
    if 2 * failing > len(results):
        say(
            f"Most of the class ({failing} of {len(results)}) printed no right path"
            " on any board. Check how the programs are called: --preview shows it."
        )


def show_out_of_date(review: Review) -> None:
    if names := dict.fromkeys(it.student for it in review.out_of_date()):
        say(
            f"These students have rows in {review.path} that are out of date, and"
            f" do not count: {', '.join(names)}"
        )
        say(
            "You may keep or delete such a row. To make it count, clear its stamp."
        )
