"""The handout requires a line such as `Number of moves: 12` beside the path."""

from __future__ import annotations

import re

from tile_game import Move, Puzzle

LINE = r"(?i)number of moves *[:=] *([0-9]{1,9})"
WITHOUT_IT = 0.5  # The points for a path whose line is missing or untrue.


def translate(output: str) -> str:
    """On a solved board the line stands alone, so add its empty list of moves.

    The list goes first. After a `No solution`, it would count as a correction.
    """
    found = re.search(LINE, output)
    return f"[]\n{output}" if found and int(found[1]) == 0 else output


def points(
    puzzle: Puzzle, moves: list[Move], output: str
) -> tuple[float, str] | None:
    found = re.search(LINE, output)
    if not found:
        return WITHOUT_IT, "Your output lacks the line `Number of moves: N`."
    stated = int(found[1])
    if stated != len(moves):
        sentence = f"You state {stated} moves, but your path has {len(moves)}."
        return WITHOUT_IT, sentence
    return None  # The usual mark stands, so a longer path still loses points.
