"""Seeded answers for the checker: right ones, damaged ones, and chatter."""

import re

import tile_game
from tests.support import THOROUGH, layouts, moves_of, puzzle_of, reference

# Height, width, walls, empties.
SHAPES = [
    (3, 3, 0, 1),
    (4, 4, 0, 1),
    (2, 3, 0, 1),
    (3, 2, 0, 1),
    (2, 4, 1, 3),
    (4, 4, 2, 2),
    (3, 5, 1, 10),
]

# Lines that may stand anywhere. Each # is a number.
REMARKS = [
    "# left in the queue",
    "Queue: # left",
    "# nodes left",
    "# moves left",
    "Only # left to try, #% done",
    "Skipped # unreachable states",
    "unreachable states: #",
    "Pruned # impossible moves",
    "# boards were unsolvable",
    "No solution at bound #",
    "Solved in 0.# s",
    "Expanded # nodes in # ms",
    "Time: #.# s",
    "depth=# f=#",
    "Running A* with Manhattan distance",
    "2) A*",
    "Thinking...",
    "=" * 30,
    "",
]


def right_answers(rng, share=0.07 * THOROUGH):
    """(puzzle, name, layout, boards, moves) for right answers of every kind.

    The first shape has every layout, and the others a share of them.
    """
    for shape in SHAPES:
        moves = []
        while len(moves) < 4:
            goal = reference.default_goal(reference.random_board(rng, *shape))
            boards = [reference.walked(rng, goal, 14)]
            puzzle = puzzle_of(boards[0])
            moves = moves_of(tile_game.solve(puzzle))
        for move in moves:
            boards.append(reference.after_moves(boards[-1], [move]))
        kinds = layouts.BOARDS | layouts.TILE_MOVES
        if shape[3] < shape[1]:
            kinds |= layouts.SPACED_BOARDS
        if shape[3] == 1:
            kinds |= layouts.DIRECTIONS_ALONE
        for name, layout in kinds.items():
            if shape == SHAPES[0] or rng.random() < share:
                yield puzzle, name, layout, boards, moves


FAULTS = ["skip", "cut", "change", "repeat", "extra", "junk"]


def damaged(rng, boards, moves, fault):
    """The same answer with one fault, in both its boards and its moves."""
    boards, moves = list(boards), list(moves)
    at = rng.randrange(2, len(moves))
    if fault == "skip":
        del boards[at], moves[at]
    elif fault == "cut":
        del boards[at + 1 :], moves[at:]
    elif fault == "repeat":
        # Not the same twice: that is fine.
        boards.insert(at + 1, boards[at - 2])
        moves.insert(at, moves[at])
    elif fault == "extra":
        move, board = rng.choice(list(reference.children(boards[-1])))
        boards.append(board)
        moves.append(move)
    elif fault == "junk":  # Added within the path, or straight after it.
        at = rng.choice([at, len(boards)])
        boards.insert(at, corrupt(rng, boards[0]))
        moves.insert(at, "0 " + rng.choice("RDLU"))
    else:
        cells = reference.cells_of(boards[at])
        tiles = [n for n, cell in enumerate(cells) if cell.isdigit()]
        a, b = rng.sample(tiles, 2)
        cells[a], cells[b] = cells[b], rng.choice([cells[a], cells[b]])
        boards[at] = reference.reshape(cells, len(boards[0][0]))
        others = "RDLU".replace(moves[at][-1], "")
        moves[at] = moves[at][:-1] + rng.choice(others)
    return boards, moves


def corrupt(rng, board):
    """A board of this shape with its tiles in any order, and one of them twice."""
    cells = reference.cells_of(reference.rearranged(rng, board))
    cells[cells.index("1")] = "2"
    return reference.reshape(cells, len(board[0]))


def remark(rng):
    pieces = rng.choice(REMARKS).split("#")
    return (
        "".join(f"{it}{rng.randint(1, 12)}" for it in pieces[:-1]) + pieces[-1]
    )


def with_remarks(rng, text, is_list):
    """Remarks before and after, and between the boards or the moves."""
    gap = "\n" if is_list and ":\n" not in text else "\n\n"
    parts = text.rstrip("\n").split(gap)
    for _ in range(rng.randint(1, 4)):
        at = rng.randint(0, len(parts))
        if not (at and re.fullmatch(r"[\d.# ]+", parts[at - 1])):  # In a board.
            parts.insert(at, remark(rng))
    return gap.join(parts) + "\n"


def is_list(name):
    return name in layouts.TILE_MOVES or name in layouts.DIRECTIONS_ALONE


def with_chatter(rng, name, layout, boards, moves, goal):
    """An answer among echoes, a trace, a first printing and remarks."""
    show = layouts.BOARDS["plain"] if is_list(name) else layout
    start = boards[0]
    text = layout(boards, moves)
    if rng.random() < 0.3:
        text = f"Breadth-first\n{text}\n\nIDA*\n{text}"
    if rng.random() < 0.3:
        children = [board for _, board in reference.children(start)]
        trace = [start, *children, reference.walked(rng, start, 9)]
        text = f"Expanding\n{show(trace, moves[:0])}\n\nPath\n{text}"
    for board in rng.sample([start, goal], rng.randint(0, 2)):
        echo = rng.choice([show, layouts.BOARDS["plain"]])
        text = f"Read this\n{echo([board], [])}\n\n{text}"
    # After a damaged path, the goal could be the very board that mends it.
    if rng.random() < 0.3 and boards[-1] == goal:
        text += f"\n\nThe goal\n{show([goal], [])}"
    return with_remarks(rng, text, is_list(name))
