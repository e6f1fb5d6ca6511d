"""The states that the buggy programs visit, and the limit on their work.

Thousands of searches visit the same states. So each state's children and
distances are worked out once, and kept in a Node.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache

from common import tile_game
from common.sampling import State

Step = tuple[int, int]

# One unit of work is a look at one child of a state. Making that child in the
# first place costs CHILD_COST, and one more for each SQUARES_PER_UNIT squares.
CHILD_COST = 10
SQUARES_PER_UNIT = 2

# The Nodes are forgotten when this much work has gone into making them. That
# bounds the memory.
ROOM = 2_500_000


class OutOfWork(Exception):
    """The hunt for traps has reached its limit."""


@dataclass(eq=False)
class Node:
    """A state, with the numbers that heuristics are made of."""

    state: State
    manhattan: int
    misplaced: int
    # Two ways in which a program may count the empty squares as if they were
    # tiles. With one empty square, the two numbers are the same.
    empties_to_nearest: int  # Each goes to the goal's nearest empty square.
    empties_in_order: int  # The first goes to the goal's first, and so on.
    # The children, under each order of the moves that has been asked for.
    children: dict[str, list[Node]] = field(default_factory=dict)


class Graph:
    """Makes one Node for each state that is asked for, and counts the work."""

    def __init__(self, solved: tile_game.Puzzle, limit: int) -> None:
        self.width = solved.width
        self.legal_steps = tile_game.successors(solved)
        self.homes = {tile: square for square, tile in enumerate(solved.goal)}
        self.empty_homes = empty_squares(solved.goal)
        self.distance = cache(self.rows_plus_columns)
        self.to_nearest_empty_home = cache(self.nearest_empty_home)
        self.child_cost = CHILD_COST + len(solved.goal) // SQUARES_PER_UNIT
        self.nodes: dict[State, Node] = {}
        self.limit = limit
        self.work = 0

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.limit:
            raise OutOfWork

    def make_room(self) -> None:
        """Forget the Nodes if there are too many. Not during a search."""
        if len(self.nodes) * self.child_cost > ROOM:
            for node in self.nodes.values():
                node.children.clear()  # No cycles, so Python frees them now.
            self.nodes.clear()

    def node(self, state: State) -> Node:
        if state not in self.nodes:
            away = [
                self.distance(square, self.homes[tile])
                for square, tile in enumerate(state)
                if tile > 0 and square != self.homes[tile]
            ]
            empties = empty_squares(state)
            to_nearest = sum(map(self.to_nearest_empty_home, empties))
            in_order = sum(map(self.distance, empties, self.empty_homes))
            self.nodes[state] = Node(
                state, sum(away), len(away), to_nearest, in_order
            )
        return self.nodes[state]

    def children(self, node: Node, order: str) -> list[Node]:
        """The states that are one move away, in the order of those moves.

        With the order "DURL", the moves that slide a tile down come first,
        then those that slide one up, then right, and then left.
        """
        if order not in node.children:
            steps = sorted(
                self.legal_steps(node.state),
                key=lambda step: order.index(self.direction(step)),
            )
            self.spend(len(steps) * self.child_cost)
            node.children[order] = [
                self.node(tile_game.slide(node.state, step)) for step in steps
            ]
        children = node.children[order]
        self.spend(len(children))
        return children

    def direction(self, step: Step) -> str:
        source, target = step
        if abs(target - source) == self.width:
            return "D" if target > source else "U"
        return "R" if target > source else "L"

    def rows_plus_columns(self, square: int, other: int) -> int:
        row, column = divmod(square, self.width)
        other_row, other_column = divmod(other, self.width)
        return abs(row - other_row) + abs(column - other_column)

    def nearest_empty_home(self, square: int) -> int:
        self.spend(len(self.empty_homes))
        return min(
            self.rows_plus_columns(square, it) for it in self.empty_homes
        )


def empty_squares(state: State) -> list[int]:
    return [square for square, tile in enumerate(state) if tile == 0]
