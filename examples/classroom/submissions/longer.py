"""A stand-in submission: right, but it takes its first move back once."""

import sys
from pathlib import Path

WAYS = {"right": (0, 1), "down": (1, 0), "left": (0, -1), "up": (-1, 0)}
BACK = {"right": "left", "left": "right", "up": "down", "down": "up"}


def solve(text: str) -> None:
    rows = [row.split() if " " in row else row for row in text.splitlines()]
    width = len(rows[0])
    start = tuple(cell for row in rows for cell in row)
    tiles = iter(sorted(filter(str.isdigit, start), key=int))
    goal = tuple("#" if cell == "#" else next(tiles, ".") for cell in start)

    paths = {start: ""}
    queue = [start]
    for state in queue:
        if state == goal:
            if paths[state]:
                _, tile, way = paths[state].split()[:3]
                print(f"Move {tile} {way}\nMove {tile} {BACK[way]}")
            print(paths[state], end="")
            return
        for empty in (at for at, cell in enumerate(state) if cell == "."):
            for way, (down, right) in WAYS.items():
                row, column = empty // width - down, empty % width - right
                at = row * width + column
                inside = 0 <= row < len(rows) and 0 <= column < width
                if inside and state[at].isdigit():
                    board = list(state)
                    board[empty], board[at] = state[at], "."
                    child = tuple(board)
                    if child not in paths:
                        paths[child] = f"{paths[state]}Move {state[at]} {way}\n"
                        queue.append(child)
    print("This puzzle cannot be solved.")


if __name__ == "__main__":
    solve(Path(sys.argv[1]).read_text())
