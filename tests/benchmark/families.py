"""Solvable boards of many shapes, from a seed, to compare two solvers on."""

import itertools
import random

import tile_game
from tests.support import puzzle_of, reference


def few_tiles(rng, height, width, most_walls):
    """Seven to nine tiles at random. Half of the boards have no wall."""
    tiles = rng.choice((7, 8, 9, 9))
    room = height * width - tiles
    walls = rng.choice((0, rng.randint(1, min(most_walls, room - 2))))
    return reference.random_board(rng, height, width, walls, room - walls)


def lying_strip(rng):
    return few_tiles(rng, 2, rng.randint(6, 13), 4), None


def upright_strip(rng):
    return few_tiles(rng, rng.randint(6, 13), 2, 4), None


def band(rng):
    height, width = rng.sample((3, rng.randint(5, 12)), 2)
    return few_tiles(rng, height, width, 6), None


def field(rng):
    height, width = rng.randint(4, 10), rng.randint(4, 10)
    return few_tiles(rng, height, width, height * width // 5), None


def dense(rng):
    height, width = rng.choice(((3, 4), (4, 4), (3, 5), (5, 3), (4, 5)))
    empties = rng.randint(1, 4)
    walls = max(1, height * width - empties - rng.randint(9, 13))
    return reference.random_board(rng, height, width, walls, empties), None


def maze(rng):
    """Passages dug depth-first between the squares with even coordinates."""
    height, width = rng.choice(((3, 5), (3, 7), (5, 5), (5, 7), (7, 7)))
    dug, trail = {(0, 0)}, [(0, 0)]
    while trail:
        y, x = trail[-1]
        ways = [
            [(y + dy, x + dx), (y + 2 * dy, x + 2 * dx)]
            for dy, dx in reference.SHIFTS.values()
            if 0 <= y + 2 * dy < height and 0 <= x + 2 * dx < width
        ]
        if ways := [way for way in ways if way[1] not in dug]:
            passage = rng.choice(ways)
            dug.update(passage)
            trail.append(passage[1])
        else:
            trail.pop()
    squares = list(itertools.product(range(height), range(width)))
    dug.update(rng.sample(squares, 4))  # These may close loops.
    tiles = rng.choice((rng.randint(4, 7), len(dug) - rng.randint(1, 3)))
    pieces = iter(["1"] * tiles + ["."] * len(dug))
    cells = [next(pieces) if square in dug else "#" for square in squares]
    goal = reference.default_goal(reference.reshape(cells, width))
    return reference.walked(rng, goal, rng.choice((200, 3000))), None


def lightly_shuffled(rng):
    side = rng.randint(5, 16)
    empties = rng.choice((1, 1, 2, 3, side))
    board = reference.random_board(rng, side, side, 0, empties)
    goal = reference.default_goal(board)
    return reference.walked(rng, goal, rng.randint(12, 36)), None


def custom_goal(rng):
    start, _ = rng.choice((lying_strip, band, field, dense))(rng)
    packed_last = reference.default_goal(upside_down(start))
    goals = reference.rearranged(rng, start), upside_down(packed_last)
    return start, rng.choice(goals)


def upside_down(board):
    return tuple(row[::-1] for row in board[::-1])


FAMILIES = [
    lying_strip,
    upright_strip,
    band,
    field,
    dense,
    maze,
    lightly_shuffled,
    custom_goal,
]


def seeded_boards(seed, count):
    """Yield (family, start, goal or None), from each family in turn."""
    rng = random.Random(seed)
    for family in itertools.islice(itertools.cycle(FAMILIES), count):
        start, goal = family(rng)
        while not tile_game.is_solvable(puzzle_of(start, goal)):
            start, goal = family(rng)
        yield family.__name__.replace("_", " "), start, goal
