"""Load the function that --heuristic names, and report its errors in one line."""

from __future__ import annotations

import math
import numbers
import reprlib
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from common import tile_game
from common.program import InputError
from common.sampling import State
from common.user_code import in_words, place_of, run_file

Estimator = Callable[[State], float]


class Source(NamedTuple):
    """Where a function is: the two parts of FILE.py:FUNCTION."""

    file: Path
    function: str

    def __str__(self) -> str:
        return f"{self.file}:{self.function}"


def source_from(text: str) -> Source:
    file, _, function = text.rpartition(":")  # C:\a.py:h has two colons.
    if not file or not function.isidentifier():
        raise ArgumentTypeError(
            f"{text} does not name a file and a function in it: write it like"
            " mine.py:estimate"
        )
    return Source(Path(file), function)


def load(source: Source, width: int) -> Estimator:
    """The function, made to raise InputError unless it returns a number."""
    sys.path.insert(0, str(source.file.resolve().parent))  # For its imports.
    advice = 'if that line starts your solver, put it under `if __name__ == "__main__":`'
    function = getattr(run_file(source.file, advice), source.function, None)
    if not callable(function):
        raise InputError(
            f"{source.file} has no function called {source.function}: define it"
            " at the top level of the file, outside any class"
        )

    def on_board(state: State) -> str:
        rows = tile_game.format_board(width, state).splitlines()
        return f"on the board {'/'.join(rows)}"

    def estimate(state: State) -> float:
        try:
            value = function(state)
            number = float(value) if isinstance(value, numbers.Real) else None
        except (Exception, SystemExit) as fault:
            raise InputError(
                f"{place_of(fault, source.file)}: {source.function} failed"
                f" {on_board(state)} ({in_words(fault)}): it must take one"
                " argument, a flat tuple of numbers with 0 for an empty square"
            ) from None
        if number is None or math.isnan(number):
            raise InputError(
                f"{source.file}: {source.function} returned"
                f" {reprlib.repr(value)} {on_board(state)}: it must return a"
                " number"
            )
        return number

    return estimate
