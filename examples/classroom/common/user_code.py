"""Load a Python file of the user's, and put its errors into one line."""

from __future__ import annotations

import io
import sys
import traceback
from pathlib import Path
from types import ModuleType

from .program import InputError

LONGEST_MESSAGE = 200  # Characters, of an exception.


def run_file(path: Path, advice: str) -> ModuleType:
    """Run a file as `import` would, so its `if __name__` block is skipped.

    `advice` says what to do if the file raises an exception.
    """
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the .py file in it")
    code = path.read_bytes()
    module = ModuleType(f"users_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # A dataclass looks its module up.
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
            f" imported ({in_words(fault)}): {advice}"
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
