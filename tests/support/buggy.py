"""A* programs as students write them, each with one bug, to measure traps.

They share no code with the programs that make_boards.py uses to choose its
traps, and none of them is the same variant as one of those: each tries its
moves in another order, or compares boards in another way.
"""

import heapq
import random
from collections import namedtuple
from itertools import count, permutations

from tests.support import reference

BUGS = [
    "counts the empty square",
    "seen when pushed",
    "doubled",
    "adds misplaced tiles",
    "h alone",
]
TIES = ["first in", "last in", "lowest h", "by text", "by path", "f only"]

# The orders of the tile's directions that make_boards.py does not use.
ORDERS = [
    order
    for order in map("".join, permutations("RDLU"))
    if order not in ("DURL", "RLDU", "ULDR")
]

# Where a program that counts the empty squares thinks that they belong.
EMPTY_HOMES = ["first", "last", "nearest", "in order"]

# A program that expands more states than this has run out of time. That is not
# counted as caught.
PATIENCE = 20_000

Program = namedtuple("Program", "bug ties order reopens empty_home")


def programs(seed, each=20, bugs=BUGS):
    """`each` programs for each bug. A bug of None gives right programs."""
    rng = random.Random(seed)
    return [
        Program(
            bug,
            TIES[number % len(TIES)],
            rng.choice(ORDERS),
            number >= each / 2,
            rng.choice(EMPTY_HOMES),
        )
        for bug in bugs
        for number in range(each)
    ]


def squares_of(board):
    squares = {}
    for y, row in enumerate(board):
        for x, cell in enumerate(row):
            squares.setdefault(cell, []).append((y, x))
    return squares


def apart(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def heuristic(program, board, homes):
    squares = squares_of(board)
    away = [apart(squares[it][0], homes[it][0]) for it in homes if it.isdigit()]
    if program.bug == "doubled":
        return 2 * sum(away)
    if program.bug == "adds misplaced tiles":
        return sum(away) + sum(map(bool, away))
    if program.bug == "counts the empty square":
        for number, empty in enumerate(squares["."]):
            options = [apart(empty, home) for home in homes["."]]
            picks = options[0], options[-1], min(options), options[number]
            away.append(picks[EMPTY_HOMES.index(program.empty_home)])
    return sum(away)


class Entry(namedtuple("Entry", "key board path")):
    def __lt__(self, other):
        return self.key < other.key


def length(program, start, goal):
    """How many moves the program's answer has, or None if it takes too long."""
    homes, clock = squares_of(goal), count()
    heap, cheapest, closed = [Entry((), start, "")], {start: 0}, set()
    for _ in range(PATIENCE):
        _, board, path = heapq.heappop(heap)
        if board == goal:
            return len(path)
        if len(path) > cheapest[board]:
            continue
        closed.add(board)
        moves = [(move[-1], it) for move, it in reference.children(board)]
        moves.sort(key=lambda it: program.order.index(it[0]))
        for letter, child in moves:
            g = len(path) + 1
            if child in cheapest and (
                program.bug == "seen when pushed"
                or cheapest[child] <= g
                or (child in closed and not program.reopens)
            ):
                continue
            cheapest[child] = g
            h, now = heuristic(program, child, homes), next(clock)
            tie = {
                "first in": now,
                "last in": -now,
                "lowest h": (h, now),
                "by text": str(child).replace(".", "_"),
                "by path": path + letter,
                "f only": 0,
            }[program.ties]
            f = h if program.bug == "h alone" else g + h
            heapq.heappush(heap, Entry((f, tie), child, path + letter))
    return None


def is_caught(program, lengths, goal):
    """Does it give a longer answer on any board? `lengths` are the shortest."""
    return any(
        (length(program, board, goal) or 0) > shortest
        for board, shortest in lengths.items()
    )
