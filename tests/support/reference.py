"""A slow, plain solver and board maker that shares no code with tile_game.

A board is a tuple of rows, and a row is a tuple of strings: ".", "#" or a tile's number.
"""

SHIFTS = {"R": (0, 1), "D": (1, 0), "L": (0, -1), "U": (-1, 0)}


def board_of(text):
    rows = text.strip("\n").replace("/", "\n").split("\n")
    column = len(rows) > 10 and all(
        len(row.split()) == 1 and len(row) < 4 for row in rows
    )
    spaced = " " in text.strip() or (column and " " in text)
    return tuple(tuple(row.split() if spaced else row) for row in rows)


def text_of(board):
    """The board as the contract prints it."""
    wide = max(len(cell) for row in board for cell in row)
    gap = " " if wide > 1 else ""
    return "".join(
        gap.join(cell.rjust(wide) for cell in row) + "\n" for row in board
    )


def cells_of(board):
    return [cell for row in board for cell in row]


def reshape(cells, width):
    return tuple(
        tuple(cells[at : at + width]) for at in range(0, len(cells), width)
    )


def default_goal(board):
    cells = cells_of(board)
    tiles = map(str, range(1, sum(cell.isdigit() for cell in cells) + 1))
    return reshape(
        ["#" if cell == "#" else next(tiles, ".") for cell in cells],
        len(board[0]),
    )


def children(board):
    """Each legal move, as "3 R", with the board after it, in canonical order."""
    height, width = len(board), len(board[0])
    empties = [
        divmod(at, width) for at, it in enumerate(cells_of(board)) if it == "."
    ]
    for letter, (dy, dx) in SHIFTS.items():
        tiles = [
            (int(board[y - dy][x - dx]), y, x)
            for y, x in empties
            if 0 <= y - dy < height
            and 0 <= x - dx < width
            and board[y - dy][x - dx].isdigit()
        ]
        for tile, y, x in sorted(tiles):
            rows = list(map(list, board))
            rows[y - dy][x - dx], rows[y][x] = ".", str(tile)
            yield f"{tile} {letter}", tuple(map(tuple, rows))


def distances(goal):
    """The fewest moves to the goal from every board that can reach it."""
    found, queue = {goal: 0}, [goal]
    for board in queue:
        for _, child in children(board):
            if child not in found:
                found[child] = found[board] + 1
                queue.append(child)
    return found


def shortest_solutions(board, distance):
    """Every shortest solution as a list of (move, board), the canonical one first."""
    if distance[board] == 0:
        yield []
    for move, child in children(board):
        if distance[child] < distance[board]:
            for rest in shortest_solutions(child, distance):
                yield [(move, child), *rest]


def canonical(board, distance):
    if board not in distance:
        return None
    return [move for move, _ in next(shortest_solutions(board, distance))]


def after_moves(board, moves):
    """Make moves such as "3 R", failing on any that is not legal."""
    cells = {
        (y, x): cell
        for y, row in enumerate(board)
        for x, cell in enumerate(row)
    }
    where = {cell: place for place, cell in cells.items()}
    for move in moves:
        tile, letter = move.split()
        (y, x), (dy, dx) = where[tile], SHIFTS[letter]
        if not tile.isdigit() or cells.get((y + dy, x + dx)) != ".":
            raise AssertionError(f"{move} is not legal")
        cells[y, x], cells[y + dy, x + dx], where[tile] = (
            ".",
            tile,
            (y + dy, x + dx),
        )
    return reshape(list(cells.values()), len(board[0]))


def random_board(rng, height, width, walls, empties):
    tiles = height * width - walls - empties
    cells = (
        ["#"] * walls
        + ["."] * empties
        + [str(tile + 1) for tile in range(tiles)]
    )
    rng.shuffle(cells)
    return reshape(cells, width)


def rearranged(rng, board):
    """The same walls, with everything else at random."""
    loose = [cell for cell in cells_of(board) if cell != "#"]
    rng.shuffle(loose)
    return reshape(
        [c if c == "#" else loose.pop() for c in cells_of(board)], len(board[0])
    )


def walked(rng, board, steps):
    """The board after a random walk of its empties, so certainly solvable."""
    cells = {
        (y, x): cell
        for y, row in enumerate(board)
        for x, cell in enumerate(row)
    }
    holes = [[place, None] for place, cell in cells.items() if cell == "."]
    for _ in range(steps):
        hole = rng.choice(holes)
        (y, x), before = hole
        near = [(y + dy, x + dx) for dy, dx in SHIFTS.values()]
        near = [place for place in near if cells.get(place, "#").isdigit()]
        if near:
            place = rng.choice(
                [place for place in near if place != before] or near
            )
            cells[y, x], cells[place] = cells[place], "."
            hole[:] = place, (y, x)
    return reshape(list(cells.values()), len(board[0]))
