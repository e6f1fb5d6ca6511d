"""Gradescope: its limits, and the results.json that it shows to one student."""

from __future__ import annotations

import json
from typing import Any

from ..assignment.convention import Convention
from ..reports.scores import BY_THE_RULES, NOT_EARNED, Result
from ..runs.marks import RIGHT

# By default Gradescope gives the whole autograder 768 MB and half a processor.
# It stops it after ten minutes, and the student then gets no marks at all. The
# runs get this much of that, and the grader needs the rest.
MEGABYTES = 500
SECONDS = 500

# At worst a run sleeps for three times its limit, and works for its limit at
# half speed.
WORST_CASE = 3 + 2


def fitting_limits(convention: Convention, boards: int) -> dict[str, Any]:
    """The limits, lowered so that a program may hang on every board."""
    return {
        "timeout": min(convention.timeout, SECONDS / WORST_CASE / boards),
        "memory": min(convention.memory, MEGABYTES),
    }


def without_lucky_points(result: Result) -> Result:
    """A program that solves no board earns nothing for the boards with no path.

    A stub that always says `No solution`, or nothing, is right about some boards.
    Elsewhere it goes to review, but on Gradescope nobody would look.
    """
    if not result.typical:
        return result
    boards = [
        board._replace(verdict=NOT_EARNED, cause="", credit=0.0, ruling=None)
        if board.verdict in RIGHT and not board.is_reviewed
        else board
        for board in result.boards
    ]
    return result._replace(boards=boards)


def results_json(result: Result, details: str) -> bytes:
    """The scores show at once, and `details` only when grades are published.

    What shows at once is all in our own words. A cause could reveal a hidden
    board, since a program can put the board into its error message.
    """
    scores = [
        {
            "name": board.name,
            "score": board.credit,
            "max_score": 1,
            "output": BY_THE_RULES if board.ruling else board.verdict,
            "visibility": "visible",
        }
        for board in result.boards
    ]
    feedback = {
        "name": "Feedback",
        "score": 0,
        "max_score": 0,
        "output": details,
        "visibility": "after_published",
    }
    whole = {
        "output": result.summary,
        "output_format": "text",  # Otherwise it would be taken for HTML.
        "stdout_visibility": "hidden",
        "tests": [*scores, feedback],
    }
    return json.dumps(whole, indent=1).encode()
