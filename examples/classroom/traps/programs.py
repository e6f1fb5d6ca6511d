"""A* as students write it, with each of the typical bugs.

Whether a bug shows on a board depends on details that are not bugs: how the
program breaks ties, and in which order it tries the moves. So there are several
programs for each bug.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from common.sampling import State

from .graph import Graph, Node

# A program is stopped after it has looked at this many children.
PATIENCE = 8_000

Priority = Callable[[int, Node], int]  # From g and a state to f.

# From g, a state and the number of states pushed before it, to the value that
# decides between states with the same f. The lowest goes first.
TieBreak = Callable[[int, Node, int], "int | State"]


def right_priority(g: int, node: Node) -> int:
    return g + node.manhattan


def counts_nearest_empty(g: int, node: Node) -> int:
    return g + node.manhattan + node.empties_to_nearest


def counts_empties_in_order(g: int, node: Node) -> int:
    return g + node.manhattan + node.empties_in_order


def doubles_h(g: int, node: Node) -> int:
    return g + 2 * node.manhattan


def adds_misplaced(g: int, node: Node) -> int:
    return g + node.manhattan + node.misplaced


def forgets_g(g: int, node: Node) -> int:
    return node.manhattan


def first_in(g: int, node: Node, pushed: int) -> int:
    return pushed


def last_in(g: int, node: Node, pushed: int) -> int:
    return -pushed


def deepest(g: int, node: Node, pushed: int) -> int:
    """Of states with the same f, the one with the highest g has the lowest h."""
    return -g


def by_state(g: int, node: Node, pushed: int) -> State:
    """What happens when a program pushes (f, state) on its heap."""
    return node.state


class Habits(NamedTuple):
    """The ways in which right programs differ from each other."""

    tie_break: TieBreak
    order: str  # Of the moves, as in `Graph.children`.
    reopens: bool  # Is a state expanded again if a cheaper path turns up?


class Program(NamedTuple):
    priority: Priority
    habits: Habits
    # The bug of ignoring a cheaper path to a state that was pushed before.
    seen_when_pushed: bool = False


HABITS = [
    Habits(first_in, "DURL", reopens=False),
    Habits(first_in, "RLDU", reopens=False),
    Habits(first_in, "ULDR", reopens=False),
    Habits(last_in, "DURL", reopens=False),
    Habits(last_in, "RLDU", reopens=False),
    Habits(deepest, "DURL", reopens=True),
    Habits(by_state, "RLDU", reopens=False),
]

# Of the right programs, one that breaks ties by `first_in` is the slowest.
RIGHT = Program(right_priority, HABITS[0])


def buggy_programs(empties: int) -> list[Program]:
    """A program for each bug and each set of habits."""
    priorities = [counts_empties_in_order, doubles_h, adds_misplaced, forgets_g]
    if empties > 1:
        priorities.append(counts_nearest_empty)
    programs = []
    for habits in HABITS:
        programs += [Program(priority, habits) for priority in priorities]
        programs.append(Program(right_priority, habits, seen_when_pushed=True))
    return programs


def moves_found(program: Program, graph: Graph, start: State) -> int | None:
    """The length of the program's answer, or None if it takes too long."""
    priority, (tie_break, order, reopens), seen_when_pushed = program
    pushes = count()
    graph.make_room()
    node = graph.node(start)
    open_list: list[tuple[int, int | State, int, int, Node]]
    open_list = [(0, 0, next(pushes), 0, node)]
    cheapest = {node: 0}
    closed = set()
    looks = 0
    while looks < PATIENCE:
        _, _, _, g, node = heapq.heappop(open_list)
        if node.misplaced == 0:
            return g
        if g > cheapest[node]:  # A cheaper path to it has been pushed since.
            continue
        if not reopens:
            closed.add(node)
        children = graph.children(node, order)
        looks += len(children)
        g += 1
        for child in children:
            if child in cheapest and (
                cheapest[child] <= g or child in closed or seen_when_pushed
            ):
                continue
            cheapest[child] = g
            pushed = next(pushes)
            f, tie = priority(g, child), tie_break(g, child, pushed)
            heapq.heappush(open_list, (f, tie, pushed, g, child))
    return None
