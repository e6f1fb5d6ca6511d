"""Test a heuristic against the true distances of the states nearest the goal.

A heuristic is *admissible* if it never gives more than the moves that a state
needs. It is *consistent* if it gives 0 at the goal, and no move changes it by
more than 1. States are tried in order of their distance from the goal, so the
first fault that is found is on the simplest board that has one.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from common import tile_game
from common.program import plural
from common.sampling import Sampler, State
from own_heuristic import Estimator

# A sum of square roots may be too high by this much, only from rounding.
ROUNDING = 1e-9

Estimates = dict[State, float]  # What the heuristic gives for each state.


def true_distances(sampler: Sampler) -> dict[State, int]:
    """The moves that each state needs, as far out as there is room to search."""
    distances: dict[State, int] = {}
    for moves in count():
        layer = sampler.layer(moves)
        if not layer:
            break
        distances.update(dict.fromkeys(layer, moves))
    return distances


def report(name: str, heuristic: Estimator, sampler: Sampler) -> list[str]:
    """The lines that say how a heuristic did."""
    solved = sampler.solved
    distances = true_distances(sampler)
    estimates = {state: heuristic(state) for state in distances}
    too_high = overestimate(name, estimates, distances, solved)
    too_steep = inconsistency(name, estimates, solved)
    if too_high:
        finding = "is neither admissible nor consistent"
    elif too_steep:
        finding = "is admissible, but not consistent"
    else:
        finding = "is admissible and consistent"

    states = f"{len(distances):,} states"
    farthest = max(distances.values())
    if sampler.layer(farthest + 1) is None:
        tried = (
            f"Tried the {states} within {plural(farthest, 'move')} of the goal. States"
            " that are further away were not tried."
        )
    else:
        tried = f"Tried all {states} that can reach the goal."
    return [f"{name} {finding}. {tried}", "", *too_high, *too_steep]


def overestimate(
    name: str,
    estimates: Estimates,
    distances: dict[State, int],
    solved: tile_game.Puzzle,
) -> list[str]:
    """Show the simplest board whose estimate is too high, if there is one."""
    for state, moves in distances.items():
        if estimates[state] > moves + ROUNDING:
            text = (
                f"{name} overestimates: it gives {estimates[state]:.10g} on this"
                f" board, which needs {plural(moves, 'move')}."
            )
            if moves == 0:
                text += " If your function aims at another goal, give --goal."
            return [text, *side_by_side(solved.width, state)]
    return []


def inconsistency(
    name: str, estimates: Estimates, solved: tile_game.Puzzle
) -> list[str]:
    """Show the simplest move on which the estimate falls too far, if any."""
    at_goal = estimates[solved.goal]
    if abs(at_goal) > ROUNDING:
        return [
            f"{name} is not consistent: it gives {at_goal:.10g} at the goal,"
            " where it must give 0.",
            "",
        ]
    for pair in moves_among(estimates, solved):
        if abs(estimates[pair[0]] - estimates[pair[1]]) > 1 + ROUNDING:
            # A move can be undone, so a steep rise is a steep fall as well.
            after, before = sorted(pair, key=lambda state: estimates[state])
            return [
                f"{name} is not consistent: it falls from"
                f" {estimates[before]:.10g} to {estimates[after]:.10g} in this"
                " move, and one move may take off at most 1.",
                *side_by_side(solved.width, before, after),
            ]
    return []


def moves_among(
    states: Estimates, solved: tile_game.Puzzle
) -> Iterator[tuple[State, State]]:
    """Each two of the states that are one move apart, nearest the goal first."""
    legal_steps = tile_game.successors(solved)
    for state in states:
        for step in legal_steps(state):
            child = tile_game.slide(state, step)
            if child in states:
                yield state, child


def side_by_side(width: int, *states: State) -> list[str]:
    """The boards, indented, with an arrow from each to the next."""
    boards = [tile_game.format_board(width, it).splitlines() for it in states]
    lines = []
    for number, rows in enumerate(zip(*boards)):
        gap = "  ->  " if number == len(boards[0]) // 2 else " " * 6
        lines.append("    " + gap.join(rows))
    return ["", *lines, ""]
