"""The letter for each student: their score, and why each point was lost."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator

from common import tile_game
from common.boards import has_own_goal

from ..assignment.boards import Board
from ..gradebook.book import Gradebook
from ..runs.answers import answer_of
from ..runs.evidence import Run
from ..runs.marks import LONGEST_CAUSE, RIGHT_BUT_NOT_ENDED, Mark
from .scores import BY_THE_RULES, NOT_EARNED, NOT_RUN, BoardScore, Result

# How much of a program's output to quote.
LONGEST_LINE = 200
MOST_LINES = 12
MOST_COMPILER_LINES = 30
LINES_AROUND_A_FAULT = 5
LONGEST_STDERR = 2**16  # Bytes, from the end.
MOST_ROWS = 100  # Of a board or an input.

# A frame of a traceback whose file is not the student's, with its lines of code.
# The sandbox has shortened the paths of the student's own files to ./NAME.
FOREIGN_FRAME = r'(?m)^  File "(?!\.[/\\]).*\n(?:    .*\n)*'

VERDICTS_IN_WORDS = {
    "shortest": "right",
    "longer": "a right answer, but not a shortest one",
    "wrong": "a wrong answer",
    "unreadable": "left for a person to judge",
    "timeout": "out of time",
    "crash": "the program crashed",
    NOT_RUN: NOT_RUN,
    NOT_EARNED: NOT_EARNED,
}

WHY_LONGER = """\
==== Why a solution may be longer than the shortest ====

A* finds a shortest solution if it orders states by g + h (the moves made plus
the heuristic), the heuristic never overestimates, and it keeps the cheapest
path to each state. A bug in one of these often shows on only a few boards.
Check whether your search does one of these things:

- It orders states by h alone, and forgets g.
- It marks a state as seen when it pushes the state on the open list, and so
  ignores a cheaper path that turns up later. Mark a state when it is popped.
- It uses a heuristic that overestimates, such as one that is doubled."""

CHECK_THE_HEURISTIC = """\
Manhattan distance overestimates if it counts the empty square, or if the number
of misplaced tiles is added to it. Try yours on a board that is one move from
the goal: it must not give more than 1. If you have the tile_game project, this
command tests a heuristic on thousands of boards, and shows one where it fails:

    python examples/classroom/compare_heuristics.py --heuristic FILE.py:FUNCTION

The page examples/classroom/students.md there has an example."""


def letter(result: Result, boards: list[Board], gradebook: Gradebook) -> str:
    who = result.student.key
    if who.isdigit():  # As after `--student 106`.
        who = f"the student whose id is {who}"
    lines = [
        f"Feedback for {who}",
        "",
        f"Score: {result.score:g} out of 100",
    ]
    if result.awaits_run:
        lines.append(
            "This work has yet to be run on some boards, so the score may change."
        )
    elif result.review:
        lines.append(
            "A person has yet to review this work, so the score may change."
        )
    if result.problem:
        lines.append(f"Your submission could not be run: {result.problem}.")
    if result.note:
        lines.append(f"Reviewer's note: {result.note}")
    record = gradebook.ledger.records[result.student.key]
    errors = record.build_errors.splitlines()[:MOST_COMPILER_LINES]
    lines += quoted("The compiler said:", errors)
    lines += ["", "Each board is worth 1 point.", "", *table(result.boards)]

    for board, score in zip(boards, result.boards):
        key = result.student.key, board.name
        section: list[str] = []
        if score.credit < 1 and score.verdict not in (NOT_RUN, NOT_EARNED):
            run = gradebook.kept(key)
            section += question(board, run)
            mark = record.runs[board.name].mark
            section += explanation(board, score, mark, run)
        elif score.ruling and score.ruling.sentence:
            section += paragraph(score.ruling.sentence)
        if score.is_reviewed and (section or score.note):
            section += [
                "",
                f"The reviewer gave this board {score.credit:g} of 1 point.",
            ]
        if score.note:
            section += ["", f"Reviewer's note: {score.note}"]
        if section:
            lines += [
                "",
                f"==== {board.name}: {score.credit:g} of 1 point ====",
                *section,
            ]
    longer = [
        board
        for board, score in zip(boards, result.boards)
        if score.verdict == "longer" and score.credit < 1 and not score.ruling
    ]
    if longer:
        lines += ["", *WHY_LONGER.splitlines()]
    if any(board.puzzle for board in longer):  # Rush Hour has no tiles.
        lines += ["", *CHECK_THE_HEURISTIC.splitlines()]
    return "".join(f"{tile_game.printable(line).rstrip()}\n" for line in lines)


def table(scores: list[BoardScore]) -> Iterator[str]:
    width = max(len(score.name) for score in scores)
    for score in scores:
        verdict = VERDICTS_IN_WORDS[score.verdict]
        if score.ruling:
            verdict = "right" if score.credit == 1 else BY_THE_RULES
        if score.is_reviewed:
            verdict = "credit given by the reviewer"
        yield f"    {score.name:{width}}  {score.credit:<4g}  {verdict}"


def quoted(title: str, lines: Iterable[str]) -> list[str]:
    """A title above some lines, indented and cut to length. With no lines, nothing."""
    cut = (
        line[:LONGEST_LINE] + "..." * (len(line) > LONGEST_LINE)
        for line in lines
    )
    indented = [f"    {line.expandtabs(4)}" for line in cut]
    return ["", title, "", *indented] if indented else []


def question(board: Board, run: Run | None) -> Iterator[str]:
    """The board, and what the program was given."""
    shown = board.text
    if puzzle := board.puzzle:
        shown = tile_game.format_board(puzzle.width, puzzle.start)
    yield from quoted("The board:", shown.splitlines()[:MOST_ROWS])
    if not board.answer():
        yield from paragraph(
            "This board cannot be solved. The right output is: No solution"
        )
    if puzzle and has_own_goal(puzzle):
        goal = tile_game.format_board(puzzle.width, puzzle.goal)
        yield from quoted("The goal:", goal.splitlines()[:MOST_ROWS])
    given = (run and run.facts.input) or board.text
    if given.splitlines() != shown.splitlines():
        yield from quoted(
            "Your program's input:", given.splitlines()[:MOST_ROWS]
        )
    if run and run.facts.command:
        yield from quoted(
            "Your program was run as:", run.facts.command.splitlines()
        )


def explanation(
    board: Board, score: BoardScore, mark: Mark, run: Run | None
) -> list[str]:
    if score.ruling:
        return paragraph(score.ruling.sentence or f"This is {BY_THE_RULES}.")
    if not run:
        return paragraph(f"The verdict was: {score.in_words}.")
    if score.verdict == "shortest":  # The reviewer took the points off.
        return paragraph("The grader found nothing wrong with your answer.")
    if score.verdict == "longer":
        best = f"The shortest has {mark.shortest}."
        return paragraph(
            f"Your solution is right, and has {mark.moves} moves. "
            + ("There is a shorter one." if mark.shortest is None else best)
        )
    if score.verdict == "timeout":
        limit = run.facts.timeout
        text = "Your program did not finish in time."
        if run.facts.seconds < limit:
            text += " It was not working, but asleep or waiting for something."
        elif limit:
            text += f" The limit was {limit:g} s of processor time."
        if score.cause == RIGHT_BUT_NOT_ENDED:
            text += " Its answer was right, but it must then exit by itself."
        output = run.written or run.out
        lines = output.decode(errors="replace").splitlines()[-MOST_LINES:]
        return paragraph(text) + quoted(
            "The last lines that it wrote were:", lines
        )
    if score.verdict == "crash":
        ending = paragraph(f"Your program crashed ({score.cause}).")
        lines = error_lines(run.err)
        return ending + quoted("Its last messages were:", lines)
    return fault_in_answer(board, score, run)


def fault_in_answer(board: Board, score: BoardScore, run: Run) -> list[str]:
    """Say why an answer is wrong or cannot be judged, and quote the place."""
    opening = "Your answer is wrong"
    if score.verdict != "wrong":
        opening = "The grader left this run for a person to judge"
    answer = answer_of(board, run)
    found = answer.verdict
    lines = answer.text.decode(errors="replace").splitlines()
    if answer.is_translated:
        opening += " (it is quoted here as the course's rules translate it)"
    if found.detail[:LONGEST_CAUSE] != score.cause:
        # The mark has a cause other than the checker's, so quote no line.
        found = tile_game.Verdict(found.result, score.cause)
    cause, at = found.cause or score.cause, found.line
    if not at or at > len(lines):
        text = paragraph(f"{opening}: {cause}.")
        return text + quoted("Your answer began:", lines[:MOST_LINES])

    first = max(1, at - LINES_AROUND_A_FAULT)
    last = min(len(lines), at + LINES_AROUND_A_FAULT)
    numbered = (
        f"{'>' if number == at else ' '} {number:{len(str(last))}} | {lines[number - 1]}"
        for number in range(first, last + 1)
    )
    text = paragraph(f"{opening}. Line {at} of your output: {cause}.")
    text += quoted("That line is marked with >:", numbered)
    if found.move:
        text += paragraph(
            f"The first illegal move is move {found.move_number} of your path,"
            f" which the grader read as: {found.move}"
        )
    return text


def error_lines(err: bytes) -> list[str]:
    """The end of stderr. Of a traceback, only the student's own frames stay."""
    text = err[-LONGEST_STDERR:].decode(errors="replace").replace("\r\n", "\n")
    return (
        re.sub(FOREIGN_FRAME, "", text).strip("\n").splitlines()[-MOST_LINES:]
    )


def paragraph(text: str) -> list[str]:
    return [
        "",
        *textwrap.wrap(
            text, 79, break_long_words=False, break_on_hyphens=False
        ),
    ]
