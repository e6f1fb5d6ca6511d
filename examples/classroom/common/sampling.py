"""Pick random boards whose answer is known. A seed always gives the same ones.

A board's *length* is the number of moves in its shortest solution. The Sampler
lists every board of a length by breadth-first search from the goal. If there
are too many boards to list, it takes random walks from the goal instead.
"""

from __future__ import annotations

import math
from random import Random

from . import tile_game
from .program import InputError

State = tuple[int, ...]

# The memory limit of the breadth-first search: the number of states that it
# keeps, times the squares of the board. All the states of a 3x3 fit.
SEARCH_ROOM = 2_000_000

# Give up after this many tries in a row have found no new board.
WALK_TRIES = 25
SWAP_TRIES = 200

NO_MOVES = (
    "no tile can move on this shape: give --like a board with an empty square"
    " next to a tile"
)


class Sampler:
    """Picks boards with the same size, walls, tiles and goal as a puzzle."""

    def __init__(self, solved: tile_game.Puzzle, seed: str) -> None:
        self.solved = solved
        self.legal_steps = tile_game.successors(solved)
        # Only `random()` gives the same numbers in every version of Python.
        self.random = Random(seed).random
        # layers[n] lists all the states that are n moves from the goal.
        self.layers = [[solved.goal]]
        self.seen = {solved.goal}

    def below(self, limit: int) -> int:
        """A random whole number from 0 to `limit` - 1."""
        return int(self.random() * limit)

    def puzzle(self, start: State) -> tile_game.Puzzle:
        return self.solved._replace(start=start)

    def children(self, state: State) -> list[State]:
        """The states that are one move away.

        They are sorted by the empty square that the move fills, with sideways
        moves first. Another order would change the boards that a seed gives.
        """

        def order(step: tuple[int, int]) -> tuple[int, int, int]:
            source, target = step
            return target, abs(source - target), source

        steps = sorted(self.legal_steps(state), key=order)
        return [tile_game.slide(state, step) for step in steps]

    def layer(self, moves: int) -> list[State] | None:
        """Every state of this length, or None if there is no room to search."""
        room = SEARCH_ROOM // len(self.solved.goal)
        while len(self.layers) <= moves and self.layers[-1]:
            found = []
            for state in self.layers[-1]:
                if len(self.seen) > room:
                    return None
                for child in self.children(state):
                    if child not in self.seen:
                        self.seen.add(child)
                        found.append(child)
            self.layers.append(found)
        return self.layers[min(moves, len(self.layers) - 1)]

    def default_lengths(self, usual: list[int], count: int = 1) -> list[int]:
        """The `usual` lengths, if this shape has `count` boards of each.

        Otherwise, choose evenly among the shorter lengths that have enough
        boards. For example, no 2x2 board needs more than 6 moves, so 4, 8, 12
        becomes 2, 4, 6. This uses no random numbers, so it does not change the
        boards that a seed gives.
        """
        layers = map(self.layer, usual)
        if all(layer is None or len(layer) >= count for layer in layers):
            return usual
        sizes = [len(layer) for layer in self.layers[1 : max(usual) + 1]]
        if not any(sizes):
            raise InputError(NO_MOVES)
        # If no length has enough boards, `solvable` reports the shortage.
        enough = min(count, max(sizes))
        lengths = [n for n, size in enumerate(sizes, 1) if size >= enough]
        parts = len(usual)
        ranks = {
            math.ceil(len(lengths) * n / parts) for n in range(1, parts + 1)
        }
        return [lengths[rank - 1] for rank in sorted(ranks)]

    def solvable(
        self, moves: int, count: int, fewer_will_do: bool = False
    ) -> list[tile_game.Puzzle]:
        """`count` different boards whose shortest solution has `moves` moves.

        Finding fewer is an error. With `fewer_will_do`, one board is enough.
        """
        layer = self.layer(moves)
        if layer is None:
            states = self.by_walking(moves, count)
        else:
            states = sorted(layer, key=lambda _: self.random())[:count]
        if len(states) < (1 if fewer_will_do else count):
            raise InputError(self.shortage(moves, len(states), count))
        return list(map(self.puzzle, states))

    def shortage(self, moves: int, found: int, count: int) -> str:
        """The error message for finding too few boards of a length."""
        boards = f"{moves}-move board"
        if found:
            return (
                f"asked for {count} different {boards}s, but found only"
                f" {found}: use --each {found}"
            )
        if self.layer(moves) is None:
            return f"found no {boards} of this shape: use a smaller --moves"
        longest = len(self.layers) - 2  # The last layer is the empty one.
        if longest == 0:
            return NO_MOVES
        return (
            f"this shape has no {boards}: use --moves with lengths up to"
            f" {longest}"
        )

    def by_walking(self, moves: int, count: int) -> list[State]:
        """Find up to `count` states of this length by random walks.

        Walk away from the goal, and solve the board where the walk ends. On
        that shortest solution, take the state that is `moves` moves before the
        goal. After each failure, try a longer walk.
        """
        found: list[State] = []
        misses = 0
        while len(found) < count and misses < WALK_TRIES:
            start = self.walk(moves + moves * misses // 2)
            solution = tile_game.solve(self.puzzle(start))
            assert solution, "every move can be undone"
            if not solution.shortest:
                # The solver could not prove this board's length, and a longer
                # walk would give a board that is harder still.
                break
            misses += 1
            if len(solution.steps) >= moves:
                state = solution.boards[-moves - 1]
                if state not in found:
                    found.append(state)
                    misses = 0
        return found

    def walk(self, steps: int) -> State:
        """Move at random from the goal. Turn back only at a dead end."""
        before = state = self.solved.goal
        for _ in range(steps):
            ways = [it for it in self.children(state) if it != before]
            ways = ways or [before]
            before, state = state, ways[self.below(len(ways))]
        return state

    def unsolvable(self, count: int) -> list[tile_game.Puzzle]:
        """`count` different boards that have no solution.

        Swap two squares of a random solvable board, and keep the result if it
        can no longer be solved.
        """
        free = self.solved.free
        found: list[tile_game.Puzzle] = []
        misses = 0
        while len(found) < count:
            if misses == SWAP_TRIES:
                raise InputError(
                    f"found too few unsolvable boards of this shape"
                    f" ({len(found)} of {count}): use --unsolvable {len(found)}"
                )
            misses += 1
            start = tile_game.shuffle(self.solved, self.below(2**50))
            one, other = (free[self.below(len(free))] for _ in range(2))
            puzzle = self.puzzle(tile_game.slide(start, (one, other)))
            if puzzle not in found and not tile_game.is_solvable(puzzle):
                found.append(puzzle)
                misses = 0
        return found
