"""A course's own rules: the functions in the file that --rules names.

They are the teacher's code, so they run in the grader and not in the sandbox.
"""

from __future__ import annotations

import hashlib
import json
import numbers
import reprlib
import sys
from pathlib import Path
from typing import Any, NamedTuple

from common import tile_game
from common.program import InputError
from common.user_code import in_words, place_of, run_file

LONGEST_SENTENCE = 1_000
A_RULE = "the course's rule"  # The cause begins so whenever a rule has failed.


class RuleError(Exception):
    """A rule failed on one run. The message is the cause for the reviewer."""


class Ruling(NamedTuple):
    """What the function `points` decided about one right path."""

    points: float
    sentence: str


class Rules:
    def __init__(self, path: Path | None = None) -> None:
        """Load the file. With no file, the rules change nothing."""
        self.path = path or Path()
        self.checksum = ""  # A mark that was made with another is out of date.
        self.functions: dict[str, Any] = {}
        if path:
            self.load()

    def load(self) -> None:
        path = self.path
        if not path.is_file():
            raise InputError(
                f"there is no file {path}: give --rules the path of your rules,"
                ' or cancel them with --rules ""'
            )
        self.checksum = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        # The file may import its neighbours, but they must not hide the library.
        sys.path.append(str(path.parent))
        names = vars(run_file(path, "correct it"))
        self.functions = {
            name: names[name]
            for name in ("translate", "points")
            if name in names
        }
        if not self.functions:
            raise InputError(
                f"{path} has no rules: define translate(output), or"
                " points(puzzle, moves, output), at the top level of the file"
            )
        for name, function in self.functions.items():
            if not callable(function):
                raise InputError(
                    f"{path}: {name} is not a function: give it another name"
                )

    def call(self, name: str, *arguments: object) -> object:
        try:
            return self.functions[name](*arguments)
        except (Exception, SystemExit) as fault:
            place = place_of(fault, self.path)
            place = place.replace(str(self.path), self.path.name)
            raise RuleError(
                f"{A_RULE} {name} failed ({place}: {in_words(fault)})"
            ) from None

    def translate(self, output: bytes) -> bytes:
        """The text to judge, in place of what a program gave."""
        if "translate" not in self.functions:
            return output
        text = self.call("translate", as_text(output))
        if not isinstance(text, str):
            raise nonsense("translate", text, "a string")
        return text.encode(errors="replace")

    def ruling(
        self, puzzle: tile_game.Puzzle, path: tile_game.Solution, output: bytes
    ) -> Ruling | None:
        """The points for a right path, or None to keep the usual mark."""
        if "points" not in self.functions:
            return None
        value = self.call("points", puzzle, list(path.moves), as_text(output))
        if value is None:
            return None
        if isinstance(value, (tuple, list)) and len(value) == 2:
            points, sentence = value
            if is_credit(points) and isinstance(sentence, str):
                sentence = " ".join(sentence.split())[:LONGEST_SENTENCE]
                return Ruling(float(points), sentence)
        wanted = "None or (points from 0 to 1, a sentence)"
        raise nonsense("points", value, wanted)


def is_credit(value: Any) -> bool:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_number and bool(0 <= value <= 1)


def nonsense(name: str, value: object, wanted: str) -> RuleError:
    return RuleError(
        f"{A_RULE} {name} returned {reprlib.repr(value)}, not {wanted}"
    )


def as_text(output: bytes) -> str:
    """A rule gets the same text whichever system the program ran on."""
    text = output.decode(json.detect_encoding(output), "replace")
    return text.replace("\r\n", "\n")
