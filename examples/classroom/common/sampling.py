"""Seeded boards with a known answer."""

from __future__ import annotations

from random import Random

from . import tile_game
from .program import InputError

State = tuple[int, ...]

# The squares, over all states, that a full search may keep. A 3x3 fits.
SEARCH_ROOM = 2_000_000

# Tries for each board, before it is taken not to be there.
WALK_TRIES = 25
SWAP_TRIES = 200


class Sampler:
    """Draws different boards with the shape and the goal of a puzzle."""

    def __init__(self, solved: tile_game.Puzzle, seed: str) -> None:
        self.solved = solved
        self.legal_steps = tile_game.successors(solved)
        self.random = Random(seed).random  # Its other methods vary by version.
        self.layers = [[solved.goal]]  # Every state, by its moves to the goal.
        self.seen = {solved.goal}

    def below(self, limit: int) -> int:
        return int(self.random() * limit)

    def puzzle(self, start: State) -> tile_game.Puzzle:
        return self.solved._replace(start=start)

    def children(self, state: State) -> list[State]:
        """By empty square, sideways first. A seed's boards depend on this."""

        def order(step: tuple[int, int]) -> tuple[int, int, int]:
            source, target = step
            return target, abs(source - target), source

        steps = sorted(self.legal_steps(state), key=order)
        return [tile_game.slide(state, step) for step in steps]

    def layer(self, moves: int) -> list[State] | None:
        """All the states that need so many moves, or None if too many do."""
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

    def solvable(
        self, moves: int, count: int, fewer_will_do: bool = False
    ) -> list[tile_game.Puzzle]:
        """Boards whose shortest solution has just this many moves."""
        layer = self.layer(moves)
        if layer is None:
            states = self.by_walking(moves, count)
            cause = f"found only {len(states)}"
        else:
            states = sorted(layer, key=lambda _: self.random())[:count]
            cause = f"this shape has only {len(states)}"
        if len(states) < (1 if fewer_will_do else count):
            raise InputError(f"boards of {moves} moves: {cause}, not {count}")
        return list(map(self.puzzle, states))

    def by_walking(self, moves: int, count: int) -> list[State]:
        """Walk off from the goal, and cut the shortest way back to length."""
        found: list[State] = []
        misses = 0
        while len(found) < count and misses < WALK_TRIES:
            start = self.walk(moves + moves * misses // 2)
            solution = tile_game.solve(self.puzzle(start))
            assert solution, "a walk can be walked back"
            if not solution.shortest:  # Longer walks would be no easier.
                break
            misses += 1
            if len(solution.steps) >= moves:
                state = solution.boards[-moves - 1]
                if state not in found:
                    found.append(state)
                    misses = 0
        return found

    def walk(self, steps: int) -> State:
        before = state = self.solved.goal
        for _ in range(steps):
            ways = [it for it in self.children(state) if it != before]
            ways = ways or [before]
            before, state = state, ways[self.below(len(ways))]
        return state

    def unsolvable(self, count: int) -> list[tile_game.Puzzle]:
        """Solvable boards, each spoilt by one swap."""
        free = self.solved.free
        found: list[tile_game.Puzzle] = []
        misses = 0
        while len(found) < count:
            if misses == SWAP_TRIES:
                cause = f"found only {len(found)} on this shape, not {count}"
                raise InputError(f"unsolvable boards: {cause}")
            misses += 1
            start = tile_game.shuffle(self.solved, self.below(2**50))
            one, other = (free[self.below(len(free))] for _ in range(2))
            puzzle = self.puzzle(tile_game.slide(start, (one, other)))
            if puzzle not in found and not tile_game.is_solvable(puzzle):
                found.append(puzzle)
                misses = 0
        return found
