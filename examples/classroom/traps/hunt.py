"""Try boards on the buggy programs, and pick those that catch the most.

A board *catches* a program if the program's answer is longer than the shortest.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from common.sampling import Sampler, State

from .graph import Graph, OutOfWork
from .programs import RIGHT, Program, buggy_programs, moves_found

# No trap needs more moves than this, so that a slow but right program passes.
MOST_MOVES = 16

# The work is counted and not timed, so that a seed gives the same traps on every
# machine. The first limit is for shapes of up to nine squares.
SMALL_SHAPE = 9
SMALL_WORK_LIMIT = 9_000_000
LARGE_WORK_LIMIT = 24_000_000

# Once this many boards have caught a program, the hunt no longer looks for more
# of them. That leaves most of the work for the bugs that seldom show.
ENOUGH = 4

# Catching a program is worth 1 the first time, and this many times as much on
# each later trap. So new bugs come first, but a second trap for one is welcome.
DISCOUNT = 0.3

# The lengths of the random walks, where there are too many boards to list.
WALKS = range(12, 25)

Chance = Callable[[], float]  # Returns a random number from 0 to 1.
Catches = dict[State, list[Program]]  # The programs that each board catches.


class Hunt(NamedTuple):
    traps: list[State]  # The best comes first.
    tried_every_board: bool


def find_traps(
    sampler: Sampler,
    seed: str,
    count: int,
    taken: Collection[State],
    progress: Callable[[float], None],
) -> Hunt:
    """Find up to `count` traps that are not among the boards in `taken`.

    `progress` is called now and then with the share of the work that is done.
    """
    solved = sampler.solved
    is_small = len(solved.free) <= SMALL_SHAPE
    graph = Graph(solved, SMALL_WORK_LIMIT if is_small else LARGE_WORK_LIMIT)
    programs = buggy_programs(empties=solved.goal.count(0))
    # The sampler's own random numbers depend on which boards it has picked.
    chance = Random(f"traps {seed}").random

    catches: Catches = {}
    times_caught: Counter[Program] = Counter()
    tried_every_board = False
    with suppress(OutOfWork):
        for board, shortest in boards_to_try(sampler, graph, chance):
            progress(graph.work / graph.limit)
            is_short = len(catches) < count
            wanted = [
                it for it in programs if is_short or times_caught[it] < ENOUGH
            ]
            if not wanted:
                break
            if any(caught_by(board, shortest, wanted, graph)):
                caught = list(caught_by(board, shortest, programs, graph))
                times_caught.update(caught)
                if board not in taken:
                    catches[board] = caught
        else:
            tried_every_board = True
    return Hunt(best_traps(catches, count), tried_every_board)


def caught_by(
    board: State, shortest: int, programs: list[Program], graph: Graph
) -> Iterator[Program]:
    """The programs whose answer to a board has more than `shortest` moves."""
    for program in programs:
        moves = moves_found(program, graph, board)
        if moves is not None and moves > shortest:
            yield program


def boards_to_try(
    sampler: Sampler, graph: Graph, chance: Chance
) -> Iterator[tuple[State, int]]:
    """Boards of up to MOST_MOVES moves in random order, with their lengths."""
    if sampler.layer(MOST_MOVES) is not None:
        layers = enumerate(sampler.layers[: MOST_MOVES + 1])
        boards = [(board, moves) for moves, layer in layers for board in layer]
        yield from sorted(boards, key=lambda _: chance())
        return

    # There are too many to list. A board that takes a right A* long to solve is
    # left out, because `moves_found` gives up on it.
    tried = set()
    while True:
        board = walk(sampler.solved.goal, graph, chance)
        if board not in tried and graph.node(board).manhattan <= MOST_MOVES:
            tried.add(board)
            moves = moves_found(RIGHT, graph, board)
            if moves is not None and moves <= MOST_MOVES:
                yield board, moves


def walk(goal: State, graph: Graph, chance: Chance) -> State:
    """Move at random from the goal. Turn back only at a dead end.

    This is `Sampler.walk` with its work counted.
    """
    graph.make_room()
    before = node = graph.node(goal)
    for _ in range(WALKS[int(chance() * len(WALKS))]):
        children = graph.children(node, RIGHT.habits.order)
        ways = [it for it in children if it is not before] or [before]
        before, node = node, ways[int(chance() * len(ways))]
    return node.state


def best_traps(catches: Catches, count: int) -> list[State]:
    """Pick `count` boards, each time the one whose catches are worth most."""
    worth = {program: 1.0 for caught in catches.values() for program in caught}

    def value(board: State) -> float:
        # `sum` rounds differently in different versions of Python.
        return math.fsum(worth[program] for program in catches[board])

    left = list(catches)
    picked: list[State] = []
    while left and len(picked) < count:
        picked.append(max(left, key=value))
        left.remove(picked[-1])
        for program in catches[picked[-1]]:
            worth[program] *= DISCOUNT
    return picked
