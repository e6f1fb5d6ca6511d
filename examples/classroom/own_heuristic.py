"""Load the function that --heuristic names, and report its errors in one line."""

from __future__ import annotations

import io
import math
import numbers
import reprlib
import sys
import traceback
from argparse import ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from common import tile_game
from common.program import InputError
from common.sampling import State

Heuristic = Callable[[State], float]

LONGEST_MESSAGE = 200  # Characters, of an exception.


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


def load(source: Source, width: int) -> Heuristic:
    """The function, made to raise InputError unless it returns a number."""
    function = getattr(run_file(source.file), source.function, None)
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


def run_file(path: Path) -> ModuleType:
    """Run a file as `import` would, so its `if __name__` block is skipped."""
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the .py file in it")
    code = path.read_bytes()
    module = ModuleType(f"heuristics_in_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # A dataclass looks its module up.
    sys.path.insert(0, str(path.resolve().parent))  # For its own imports.
    # A script that starts to solve must not get our options, or wait for keys.
    ours = sys.argv, sys.stdin
    sys.argv, sys.stdin = [str(path)], io.StringIO()
    try:
        exec(compile(code, str(path), "exec"), vars(module))
    except SyntaxError as fault:
        line = f"line {fault.lineno}: " if fault.lineno else ""
        raise InputError(
            f"{fault.filename or path}: {line}this is not valid Python"
            f" ({fault.msg})"
        ) from None
    except (Exception, SystemExit) as fault:
        raise InputError(
            f"{place_of(fault, path)}: the file failed while it was being"
            f" imported ({in_words(fault)}): if that line starts your solver, put"
            ' it under `if __name__ == "__main__":`'
        ) from None
    finally:
        sys.argv, sys.stdin = ours
    return module


def place_of(fault: BaseException, file: Path) -> str:
    """The file's name, and the last of its lines that the traceback has."""
    frames = traceback.extract_tb(fault.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    return f"{file}: line {lines[-1]}" if lines else str(file)


def in_words(fault: BaseException) -> str:
    """Such as `KeyError: 0`."""
    text = " ".join(traceback.format_exception_only(type(fault), fault))
    return " ".join(text.split())[:LONGEST_MESSAGE]
