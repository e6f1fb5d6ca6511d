"""Gradescope: the results.json of an autograder, for one student."""

from __future__ import annotations

import json

from ..sheets import Row
from .students import Result, System, Upload


class Gradescope(System):
    name = "gradescope"

    def upload(
        self, results: list[Result], sheet: list[Row], column: str | None
    ) -> Upload:
        [result] = results
        tests = [
            {"name": board, "score": credit, "max_score": 1, "output": why}
            for board, credit, why in result.boards
        ]
        # Without a format, the top output would be taken for HTML.
        whole = {
            "output": result.feedback,
            "output_format": "text",
            "tests": tests,
        }
        return Upload(json.dumps(whole, indent=1).encode(), [])
