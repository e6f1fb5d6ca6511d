"""Seeded board files with labels, legends and goals."""

from tests.support import reference

LABELS = ["Puzzle: ", "Row 1: ", "board = ", "start: ", "Input -> ", "A:"]
GOAL_LABELS = [
    "Goal: ",
    "goal = ",
    "Target: ",
    "target=",
    "Goal state: ",
    "# goal: ",
]

# Lines that say nothing about the board. {} is its mark for the empty.
TITLES = [
    "{} = empty",
    "{}: blank",
    "{} is blank",
    "# = wall",
    "Note: {} is blank",
    "empty = {}",
    "Level: 12",
    "Moves: 7",
    "Author: Somebody",
    "Reach the goal in 21 moves",
    "'''",
]


def snail(board):
    """The tiles in a clockwise spiral, found by walking it."""
    left = {(y, x) for y in range(len(board)) for x in range(len(board[0]))}
    count = sum(cell.isdigit() for cell in reference.cells_of(board))
    tiles = map(str, range(1, count + 1))
    rows = [list(row) for row in board]
    y, x, down, right = 0, 0, 0, 1
    while left:
        left.remove((y, x))
        if rows[y][x] != "#":
            rows[y][x] = next(tiles, ".")
        if (y + down, x + right) not in left:
            down, right = right, -down
        y, x = y + down, x + right
    return tuple(map(tuple, rows))


def labelled_file(rng):
    """(text, start, goal, whether it may be refused)."""
    height, width = rng.randint(2, 4), rng.randint(3, 4)
    start = reference.random_board(
        rng, height, width, rng.choice((0, 0, 1)), rng.choice((1, 1, 2))
    )
    gap = rng.choice([" ", ",", "\t"] + [""] * (height * width < 11))
    empty = rng.choice(".0_")

    def rows_of(board):
        return [gap.join(row).replace(".", empty) for row in board]

    lines = rows_of(start)
    has_label = rng.random() < 0.3
    if has_label:
        at = rng.choice((0, -1))
        lines[at] = rng.choice(LABELS) + lines[at]

    goal = reference.default_goal(start)
    extras = [it.format(empty) for it in rng.sample(TITLES, rng.randint(0, 2))]
    kind = rng.choice(["none", "none", "snail", "rows", "line", "board"])
    if kind == "snail":
        goal = snail(start)
        extras.append(rng.choice(GOAL_LABELS) + rng.choice(["snail", "Snail"]))
    elif kind != "none":
        goal = reference.rearranged(rng, start)
        between = {"rows": "/", "line": gap, "board": "\n"}[kind]
        label = rng.choice(GOAL_LABELS) + "\n" * (kind == "board")
        extras.append(label + between.join(rows_of(goal)))
    for extra in extras:
        lines.insert(len(lines) * ("\n" in extra or rng.randrange(2)), extra)
    return "\n".join(lines) + "\n", start, goal, has_label
