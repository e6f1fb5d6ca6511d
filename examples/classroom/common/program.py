"""What each classroom program needs: options, messages, and safe writing."""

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
    """A mistake in the input. Its message says what was found and what to do."""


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
            metavar="GOAL",
            help="the goal, if it is not the tiles in order: empty-first, snail,"
            " a board such as .12/345/678, or a board's file",
        )

    def add_board_options(self, moves: list[int], each: int) -> None:
        self.add_goal()
        self.add_argument(
            "--like",
            default="3x3",
            metavar="BOARD",
            help="the shape of the boards: a size such as 3x4,"
            " a board such as 2..1/3.#4, or a board's file (default: 3x3)",
        )
        self.add_argument(
            "--moves",
            type=lengths,
            metavar="N,N,...",
            help=f"how many moves the shortest solutions have (default: {','.join(map(str, moves))},"
            " or fewer if the shape has no such boards)",
        )
        self.add_argument(
            "--each",
            type=positive,
            default=each,
            metavar="N",
            help=f"how many boards of each length (default: {each})",
        )
        self.add_argument(
            "--seed",
            default="1",
            metavar="SEED",
            help="the same seed gives the same boards (default: 1)",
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


def plural(number: int, noun: str) -> str:
    """Such as `1 board` or `3 boards`."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def say(text: str) -> None:
    """Print a line. Control characters in it are shown, and not obeyed."""
    print(tile_game.printable(text))


def warn(text: str) -> None:
    print(tile_game.printable(text), file=sys.stderr)


def write_whole(path: Path, data: bytes) -> None:
    """Write a draft and rename it, so a kill cannot leave half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".tile-game-draft")
    try:
        draft.write_bytes(data)
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        os.replace(draft, path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def run(main: Callable[[], None]) -> NoReturn:
    """Run a program. Report bad input in one line, and exit with status 2."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        main()
    except (InputError, OSError, tile_game.WorkLimitError) as fault:
        message = str(fault)
        if isinstance(fault, FileNotFoundError) and fault.filename:
            message = f"{fault.filename} does not exist: check the path"
        warn(f"{Path(sys.argv[0]).name}: {message}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    sys.exit(0)
