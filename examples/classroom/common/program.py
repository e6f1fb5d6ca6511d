"""A program's arguments, errors and exit status."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from . import tile_game

BAD_INPUT = 2
INTERRUPTED = 130


class InputError(Exception):
    """Bad input or usage, in one line."""


class Parser(argparse.ArgumentParser):
    def __init__(self, description: str | None) -> None:
        super().__init__(
            description=description,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see --help)")

    def add_goal(self) -> None:
        self.add_argument(
            "--goal",
            metavar="G",
            help="a board file, rows split by /, empty-first or snail",
        )

    def add_board_options(self, moves: str, each: int) -> None:
        self.add_goal()
        self.add_argument(
            "--like",
            default="3x3",
            metavar="BOARD",
            help="a size, rows split by /, or a board file (default 3x3)",
        )
        self.add_argument(
            "--moves",
            type=lengths,
            default=moves,
            help=f"the lengths of the shortest solutions (default {moves})",
        )
        self.add_argument(
            "--each",
            type=positive,
            default=each,
            metavar="N",
            help=f"boards of each length (default {each})",
        )
        self.add_argument(
            "--seed",
            default="1",
            metavar="S",
            help="the same seed gives the same boards (default 1)",
        )


def whole(text: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", text.strip()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def positive(text: str) -> int:
    if not whole(text):
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return whole(text)


def lengths(text: str) -> list[int]:
    return sorted({whole(part) for part in text.split(",")})


def warn(text: str) -> None:
    print(tile_game.printable(text), file=sys.stderr)


def write_whole(path: Path, data: bytes) -> None:
    """However we are stopped, the file has all of the old or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".draft")
    draft.write_bytes(data)
    with suppress(FileNotFoundError):
        shutil.copymode(path, draft)
    os.replace(draft, path)


def run(main: Callable[[], None]) -> NoReturn:
    """Run a program, and turn its faults into one line and a status."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        main()
    except (InputError, OSError, tile_game.WorkLimitError) as fault:
        warn(f"{Path(sys.argv[0]).name}: {fault}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    sys.exit(0)
