"""What the classroom programs share: arguments, errors and safe writing."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

# Use the solver of this clone, wherever the program is run from.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent.parent))

import tile_game

__all__ = ["tile_game"]

BAD_INPUT = 2
INTERRUPTED = 130
MAX_BOARD_BYTES = 2**20
MAX_SQUARES = 10_000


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

    def add_board_options(self, moves: str, each: int) -> None:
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


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in text)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def run(main: Callable[[], None]) -> NoReturn:
    """Run a program, and turn its faults into one line and a status."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        main()
    except (InputError, OSError) as fault:
        warn(f"{Path(sys.argv[0]).name}: {fault}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    sys.exit(0)


def read_board(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BOARD_BYTES + 1)


def parse_board(name: object, text: str | bytes) -> tile_game.Puzzle:
    try:
        return tile_game.parse(text)
    except tile_game.PuzzleError as fault:
        raise InputError(f"{name}: {fault}") from None


def solved_like(like: str) -> tile_game.Puzzle:
    """The solved board that has the shape, walls and tiles of `--like`."""
    text: str | bytes = like
    if size := re.fullmatch("([1-9][0-9]{0,4})[xX]([1-9][0-9]{0,4})", like):
        width = int(size[2])
        squares = int(size[1]) * width
        if squares > MAX_SQUARES:
            raise InputError(f"--like: the limit is {MAX_SQUARES:,} squares")
        goal = (*range(1, squares), 0)
        return tile_game.Puzzle(width, goal, goal)
    if re.search("[a-wyzA-WYZ]{2}", like) or os.path.exists(like):
        text = read_board(Path(like))
    puzzle = parse_board("--like", text)
    # The boards are written without a goal, so it must be the default one.
    start = board_text(puzzle.width, puzzle.goal)
    goal = parse_board("--like", start).goal
    return tile_game.Puzzle(puzzle.width, goal, goal)


def board_text(width: int, state: tuple[int, ...]) -> str:
    no_moves = tile_game.Solution(width, state, (), True, 0)
    return tile_game.format_solution(no_moves)


class Folder:
    """A folder in which we replace only what we wrote, and nobody changed.

    A hidden file lists what that is, by checksum.
    """

    def __init__(self, path: Path, names: Iterable[str]) -> None:
        """Refuse at once if any of the names is taken."""
        self.path = path
        self.record = path / ".written"
        self.ours: set[str] = set()
        if self.record.exists():
            self.ours = set(self.record.read_text("ascii", "replace").split())
        for name in names:
            file = path / name
            taken = file.is_symlink() or file.exists()
            if taken and not self.is_ours(name):
                cause = "is in the way: move it, or use another folder"
                raise InputError(f"{file} {cause}")
        path.mkdir(parents=True, exist_ok=True)

    def is_ours(self, name: str) -> bool:
        file = self.path / name
        plain = file.is_file() and not file.is_symlink()
        return plain and checksum(name, file.read_bytes()) in self.ours

    def write(self, name: str, data: bytes) -> None:
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        with self.record.open("a") as record:
            print(checksum(name, data), file=record)
        file.write_bytes(data)


def checksum(name: str, data: bytes) -> str:
    return hashlib.sha256(json.dumps(name).encode() + data).hexdigest()
