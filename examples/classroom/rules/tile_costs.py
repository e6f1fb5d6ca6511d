"""A move costs its tile's number, and the cheapest path earns the point.

The cheapest path need not be a shortest one. On the board .13/526/784 it has 18
moves and costs 70, while a shortest path has 14 moves and costs 72.
"""

from __future__ import annotations

import heapq
import re
from functools import cache

from tile_game import Move, Puzzle, slide, successors

DEARER = 0.5  # The points for a path that is legal, but not the cheapest.
MOST_STATES = 1_000_000  # Any 3x3 board needs fewer.


def translate(output: str) -> str:
    """On a solved board there is only `cost 0`, so add its empty list of moves.

    The list goes first. After a `No solution`, it would count as a correction.
    """
    is_free = re.search(r"(?i)\bcost( of| is|:| =)? 0\b", output)
    return f"[]\n{output}" if is_free else output


def points(puzzle: Puzzle, moves: list[Move], output: str) -> tuple[float, str]:
    cost, least = sum(move.tile for move in moves), least_cost(puzzle)
    if least is None:
        raise ValueError("the board is too hard to find its cheapest path")
    if cost == least:
        return 1, f"Your path costs {cost}, which is the least possible."
    return DEARER, f"Your path costs {cost}, but the cheapest costs {least}."


@cache  # Every student is given the same boards.
def least_cost(puzzle: Puzzle) -> int | None:
    """Search with A*, where g is the cost so far. Return None if we give up."""
    legal_steps = successors(puzzle)
    open_list = [(estimate(puzzle, puzzle.start), 0, puzzle.start)]
    closed: set[tuple[int, ...]] = set()
    while len(closed) < MOST_STATES:
        _, g, state = heapq.heappop(open_list)
        if state == puzzle.goal:
            return g
        if state in closed:
            continue
        closed.add(state)
        for source, target in legal_steps(state):
            child, child_g = slide(state, (source, target)), g + state[source]
            if child not in closed:
                f = child_g + estimate(puzzle, child)
                heapq.heappush(open_list, (f, child_g, child))
    return None


def estimate(puzzle: Puzzle, state: tuple[int, ...]) -> int:
    """Each tile must pay its number for every row and column to its home."""
    total = 0
    for square, tile in enumerate(state):
        if tile > 0:
            row, column = divmod(square, puzzle.width)
            home = puzzle.goal.index(tile)
            home_row, home_column = divmod(home, puzzle.width)
            total += tile * (abs(row - home_row) + abs(column - home_column))
    return total
