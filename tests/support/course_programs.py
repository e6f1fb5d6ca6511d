"""A small student program for each recipe in conventions.md.

Each is strict about its input: it fails unless it gets exactly what its course's
handout promises. They are listed by the first words of their rows in the table.
"""

# Breadth-first search, with the moves of the empty square. `finish` is where a
# test makes a wrong program out of a right one.
SEARCH = """
import re, sys

def search(start, width=3, goal=None):
    start = tuple(start)
    assert sorted(start) == list(range(len(start)))
    goal = tuple(goal or [*range(1, len(start)), 0])
    paths, queue = {start: []}, [start]
    for state in queue:
        if state == goal:
            return finish(paths[state])
        at = state.index(0)
        for way, step in ("Up", -width), ("Down", width), ("Left", -1), ("Right", 1):
            to = at + step
            if 0 <= to < len(state) and (abs(step) > 1 or to // width == at // width):
                child = list(state)
                child[at], child[to] = state[to], 0
                if tuple(child) not in paths:
                    paths[tuple(child)] = paths[state] + [way]
                    queue.append(tuple(child))

def numbers(lines, gap=" "):
    return [int(cell) for line in lines for cell in line.split(gap)]

def lines_of(path):
    text = open(path, newline="").read()
    assert text.endswith("\\n")
    return text[:-1].split("\\n")

def show(path, file=sys.stdout):
    print("No solution" if path is None else "\\n".join(path), file=file, flush=True)
"""
RIGHT = "def finish(path): return path\n"
WRONG = "def finish(path): return path[:-1]\n"

PROGRAMS = {
    "reads a file with the size": """
size, *rows = lines_of(sys.argv[1])
assert int(size) == len(rows)
show(search(numbers(rows)))
""",
    "reads a file with `3x3`": """
size, start, goal = lines_of(sys.argv[1])
width, height = map(int, size.split("x"))
assert width * height == len(numbers([start]))
show(search(numbers([start]), width, numbers([goal])))
""",
    "reads the start, a blank line": """
start, goal = sys.stdin.read().split("\\n\\n")
show(search(numbers(start.splitlines()), 3, numbers(goal.splitlines())))
""",
    "asks for a menu choice": """
assert input("Type 1 for a default puzzle, or 2 to enter your own: ") == "2"
rows = []
while " " in (line := input("Enter a row, or your choice of algorithm: ")):
    rows.append(line)
assert line == "3"
print()
show(search(numbers(rows)))
""",
    "takes each square": "show(search(map(int, sys.argv[1:])))",
    "takes a method and the board": """
_, method, board = sys.argv
assert method == "ast"
start = numbers([board], ",")
path = search(start, 3, sorted(start))
with open("output.txt", "w") as file:
    if path is None:
        show(path, file)
    else:
        print(f"path_to_goal: {path}\\ncost_of_path: {len(path)}", file=file)
""",
    "takes the names": """
_, source, target = sys.argv
show(search(numbers(lines_of(source))), open(target, "w"))
""",
    "takes the size and two": """
_, size, source, target = sys.argv
rows = [line.split(",") for line in lines_of(source)]
assert len(rows) == int(size) and not any("0" in row for row in rows)
path = search(int(cell or 0) for row in rows for cell in row)
show(path and [",".join(way[0] for way in path)], open(target, "w"))
""",
    "reads both sizes": """
_, source, target, statistics = sys.argv
size, *rows = lines_of(source)
height, width = numbers([size])
assert height == len(rows)
path = search(numbers(rows), width)
show(path and [str(len(path)), "".join(way[0] for way in path)], open(target, "w"))
open(statistics, "w").write("17 states")
""",
    "takes a start file": """
(*start, end), (*goal, _) = map(lines_of, sys.argv[1:])
assert end == "END OF FILE"
show(search(numbers(start), 3, numbers(goal)))
""",
    "has a function that takes a flat list": """
def solve(state):
    assert type(state) is list
    show(search(state))
print("Loading... Up Down")
if __name__ == "__main__":
    raise SystemExit("this must not run")
""",
    "has a function that takes a list of rows": """
def astar(rows):
    return search(sum(rows, []), len(rows[0]))
""",
    "has a function that takes a string": """
def bfs(text):
    assert re.fullmatch("[1-9]*_[1-9]*", text)
    return search(map(int, text.replace("_", "0")))
""",
    "has a function that takes an object": """
from puzzle import Puzzle
def solve(puzzle):
    return search(sum(puzzle.rows, ()), len(puzzle.rows[0]))
""",
}
