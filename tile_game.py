#!/usr/bin/env python3
"""Solve sliding-tile puzzles: `python tile_game.py input.txt` prints a shortest solution.

>>> print(format_solution(solve(parse("1./32"))), end="")
1.
32
<BLANKLINE>
12
3.

square  A place on the board, numbered from 0 in reading order.
tile    A numbered piece. Its home is its square in the goal.
state   What each square holds, as a tuple: a tile, EMPTY or WALL.
step    One slide, as (source square, target square). A `Move` is a step as people write it.

Data flows one way: text -> puzzle -> verdict -> moves -> text. Sections 1 to 5 are that whole
path, and `astar` in section 4 is its heart. The rest is detail and extras:
6 input, 7 solvability, 8 hard boards, 9 longer answers, 10 Rush Hour, 11 tools, 12 command line.
"""

from __future__ import annotations

import gc
import heapq
import io
import math
import os
import sys
import time
from collections import namedtuple
from functools import cached_property, lru_cache, partial
from itertools import accumulate, chain, combinations, product

TYPE_CHECKING = False  # Importing typing would cost as much as starting Python.
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Iterator, Sequence

if sys.version_info < (3, 9):  # noqa: UP036
    # Python 2 cannot compile the next line, and so shows it. Keep it the first f-string.
    sys.exit(f"tile_game.py needs Python 3.9 or later (try python3), not {sys.version[:3]}")

__version__ = "1.0.0"
__all__ = ["Move", "Puzzle", "PuzzleError", "Solution", "WorkLimitError"]
__all__ += ["format_solution", "is_solvable", "main", "parse", "solve"]

# ==== 1. Types ====================================================================================

EMPTY, WALL = 0, -1
DIRECTIONS = {"R": "right", "D": "down", "L": "left", "U": "up"}  # In canonical order.
State = tuple[int, ...]
Step = tuple[int, int]
Links = tuple[tuple[int, ...], ...]  # The neighbours of each square.
Move = namedtuple("Move", "tile direction")
if TYPE_CHECKING:
    Successors = Callable[[State], Sequence[Step]]
    Heuristic = Callable[[int, int], int]
    Search = Callable[["Work"], list[Step] | None]


class PuzzleError(ValueError):
    """Bad input. The message is one line that gives the place and the cause."""


class WorkLimitError(Exception):
    """The work limit ended before a shortest solution was proved."""


class Puzzle(namedtuple("Puzzle", "width start goal")):
    """A board `width` squares wide, as it starts and as it should end."""

    width: int
    start: State
    goal: State

    @cached_property
    def links(self) -> Links:
        return neighbours(self.width, self.start)

    @cached_property
    def homes(self) -> dict[int, int]:
        return places(self.goal)


class Solution(namedtuple("Solution", "width start steps shortest lower_bound")):
    """A way to the goal. If `shortest` it is the canonical one; none beats `lower_bound`."""

    steps: tuple[Step, ...]

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple(name_moves(self))

    @cached_property
    def boards(self) -> tuple[State, ...]:
        return tuple(replay(self.start, self.steps))


class Work:
    """The effort of one solve. It counts states, never seconds, so every machine agrees."""

    def __init__(self, progress: Callable[[Work], None] | None = None) -> None:
        self.progress = progress
        self.method = "verdict"
        self.limit = self.stop = math.inf
        self.bound = 0  # No solution has fewer moves.
        self.spent = self.expanded = self.generated = 0

    def begin(self, method: str, allowance: float = math.inf) -> None:
        self.method = method
        self.stop = min(self.limit, self.spent + allowance)

    def spend(self, states: int, expanded: int = 0, generated: int = 0) -> None:
        self.spent += states
        if self.spent > self.stop:
            self.spent = int(self.stop)
            raise WorkLimitError(f"the work limit ended after {self.spent:,} states")
        self.expanded += expanded
        self.generated += generated
        if self.progress:
            self.progress(self)


# ==== 2. Text -> puzzle ===========================================================================

MAX_BYTES, MAX_SQUARES = 2**20, 10_000
EMPTY_MARKS = {".", "0", "_", "-", "*", "x", "X", ""}
Row = namedtuple("Row", "line text cells")  # Its line number, and its squares as written.


def parse(text: str, goal: str | None = None) -> Puzzle:
    """Read a board. `goal` is the text of another board, "empty-first" or "snail"."""
    width, start = read_board(text)
    return with_goal(Puzzle(width, start, default_goal(start, range(len(start)))), goal)


def parse_rows(rows: list[Row]) -> State:
    """Turn rows of cells into a state, or name the first thing that is wrong with them."""
    width = len(rows[0].cells)
    if sum(len(row.cells) for row in rows) > MAX_SQUARES:
        raise error(rows[0].line, f"the board is over the limit of {MAX_SQUARES:,} squares")
    state: list[int] = []
    lines: dict[int, int] = {}  # Where each tile was read.
    for row in rows:
        if len(row.cells) != width:
            cause = f"{len(row.cells)} squares, but line {rows[0].line} has {width}"
            raise error(row.line, cause + spacing_hint(rows))
        for column, cell in enumerate(row.cells, 1):
            tile = parse_cell(cell)
            if tile is None:
                raise error(row.line, f"{quote(cell)} in column {column} is not a tile, '.' or '#'")
            if tile in lines:
                raise error(row.line, f"tile {tile} appears twice{spacing_hint(rows)}")
            if tile > 0:
                lines[tile] = row.line
            state.append(tile)
    for tile in range(1, len(lines) + 1):
        if tile not in lines:
            raise error(lines[max(lines)], f"there is a tile {max(lines)} but no tile {tile}")
    if EMPTY not in state:
        raise error(rows[0].line, "the board has no empty square (write one as '.')")
    return tuple(state)


def parse_cell(cell: str) -> int | None:
    if cell == "#":
        return WALL
    return EMPTY if cell in EMPTY_MARKS else parse_number(cell)


def parse_number(text: str, most_digits: int = 5) -> int | None:
    """Stricter than `int`, which takes signs and foreign digits, and is slow on long input."""
    return int(text) if text.isascii() and text.isdigit() and len(text) <= most_digits else None


def error(line: int, cause: str) -> PuzzleError:
    return PuzzleError(f"line {line}: {cause}")


def default_goal(start: State, order: Iterable[int]) -> State:
    """Lay the tiles out on the first squares of `order` that are not walls."""
    goal = [WALL if tile == WALL else EMPTY for tile in start]
    squares = (square for square in order if start[square] != WALL)
    for tile, square in zip(range(1, max(start) + 1), squares):
        goal[square] = tile
    return tuple(goal)


def neighbours(width: int, state: State) -> Links:
    """For each square, those from which a tile slides onto it: right, down, left, then up."""
    links = []
    for square, tile in enumerate(state):
        left = square - 1 if square % width > 0 else -1
        right = square + 1 if square % width < width - 1 else -1
        around = () if tile == WALL else (left, square - width, right, square + width)
        links.append(tuple(n for n in around if 0 <= n < len(state) and state[n] != WALL))
    return tuple(links)


def places(state: Sequence[int]) -> dict[int, int]:
    """The square of each tile."""
    return {tile: square for square, tile in enumerate(state) if tile > 0}


# ==== 3. Puzzle -> verdict ========================================================================


def is_solvable(puzzle: Puzzle) -> bool:
    """Decide without searching, exactly, for any walls, empties and goal (see section 7)."""
    return obstacle(puzzle) is None


# ==== 4. Verdict -> moves =========================================================================

WORK_LIMIT = 18_000_000  # For all the exact stages together.
ASTAR_LIMIT = 1_000_000  # A* keeps every state, and this many stay within a gigabyte.
ASTAR_FIRST = 6_000  # On more than nine squares, a stronger method repays its start by then.


def solve(puzzle: Puzzle, *, heuristic: str | None = None, shortest: bool = False,
          fast: bool = False, limit: int | None = None,
          work: Work | None = None) -> Solution | None:
    """Return the canonical solution, a longer one if the work runs out, or None if none exists.

    The options are those of the command line; `work` collects its counters. With `heuristic`
    or `shortest`, running out of work raises WorkLimitError.
    """
    if heuristic not in (None, *HEURISTICS) or (fast and (shortest or heuristic)):
        raise PuzzleError("unknown heuristic, or `fast` together with `shortest` or `heuristic`")
    if not is_solvable(puzzle):
        return None
    work = work or Work()
    default_limit = ASTAR_LIMIT if heuristic else math.inf if shortest else WORK_LIMIT
    work.limit = default_limit if limit is None else limit

    estimate = HEURISTICS[heuristic or "manhattan"](puzzle)
    plain = partial(astar, puzzle.start, puzzle.goal.__eq__, successors(puzzle), estimate)
    small = len(puzzle.start) - puzzle.start.count(WALL) <= 9
    share = ASTAR_FIRST // min(2, puzzle.start.count(EMPTY))  # More empties, dearer states.
    first: Stage = ("A*", math.inf if heuristic or small else share, plain)
    later = () if heuristic or fast else stronger_stages(puzzle, plain, work, shortest)
    for method, allowance, search in chain([first], later):
        work.begin(method, allowance)
        try:
            steps = search(work)
        except (WorkLimitError, MemoryError):
            continue
        assert steps is not None, "the verdict was that a solution exists"
        return Solution(puzzle.width, puzzle.start, tuple(steps), True, len(steps))
    if heuristic or shortest:
        raise WorkLimitError(f"work or memory ran out after {work.spent:,} states")
    return Solution(puzzle.width, puzzle.start, longer_answer(puzzle, work), False, work.bound)


def astar(start: State, is_goal: Callable[[State], bool], successors: Successors,
          heuristic: Heuristic, work: Work) -> list[Step] | None:
    """Return the canonical shortest path to a goal, or None if there is no path.

    `heuristic(tile, square)` estimates the moves that one tile needs, and f is the moves made
    plus all those estimates. Ties in f go to the path that is first in dictionary order: a path
    is a string with one character a move, the move's rank among its state's successors. So the
    first path to pop at any state is that state's canonical one.
    """
    f = sum(heuristic(tile, square) for tile, square in places(start).items())
    # An entry is (f, path, parent, step). Many never pop, so a state is built only on popping.
    heap = [(f, "", start, (0, 0))]
    urgent: list[tuple[int, str, State, Step]] = []  # Entries that would go straight to the top.
    closed: set[State] = set()
    while heap or urgent:
        if urgent:
            f, path, parent, last = urgent.pop()
        else:
            f, path, parent, last = heapq.heappop(heap)
            if f > work.bound:
                work.bound = f
        state = slide(parent, last)
        if state in closed:
            continue
        if is_goal(state):
            return follow(start, successors, path)
        closed.add(state)
        steps = successors(state)
        rank = len(steps)
        # Large states, and many or long entries, take more memory and so count for more.
        work.spend(1 + len(state) // 40 + rank * (len(path) + 100) // 800, 1, rank)
        for step in reversed(steps):
            rank -= 1
            source, target = step
            if source == last[1] and target == last[0]:
                continue
            tile = state[source]
            rise = 1 + heuristic(tile, target) - heuristic(tile, source)
            if rise:
                heapq.heappush(heap, (f + rise, path + chr(rank), state, step))
            else:
                urgent.append((f, path + chr(rank), state, step))
    return None


def follow(state: State, successors: Successors, path: str) -> list[Step]:
    """Turn a path of ranks back into steps."""
    steps = []
    for rank in path:
        steps.append(successors(state)[ord(rank)])
        state = slide(state, steps[-1])
    return steps


def successors(puzzle: Puzzle) -> Successors:
    """The move rules: a function from a state to its legal steps, by direction and then tile."""
    onto = [[(source, target) for source in near] for target, near in enumerate(puzzle.links)]
    if puzzle.start.count(EMPTY) == 1:
        return lambda state: onto[state.index(EMPTY)]
    order = {1: 0, puzzle.width: 1, -1: 2, -puzzle.width: 3}

    def legal_steps(state: State) -> list[Step]:
        steps = [step for empty in empties(state) for step in onto[empty] if state[step[0]]]
        return sorted(steps, key=lambda step: (order[step[1] - step[0]], state[step[0]]))

    return legal_steps


def empties(state: Sequence[int]) -> list[int]:
    return [square for square, tile in enumerate(state) if tile == EMPTY]


def slide(state: State, step: Step) -> State:
    source, target = step
    board = list(state)
    board[source], board[target] = board[target], board[source]
    return tuple(board)


def manhattan(puzzle: Puzzle) -> Heuristic:
    """Estimate a tile by the rows plus the columns between its square and its home."""
    width, height = puzzle.width, len(puzzle.goal) // puzzle.width
    # On a board twice as wide, the difference of two squares tells their rows and columns apart.
    wide = [square + square // width * width for square in range(len(puzzle.goal))]
    apart = [0] * (4 * width * height)  # Negative differences index it from the end.
    for rows, columns in product(range(1 - height, height), range(1 - width, width)):
        apart[2 * width * rows + columns] = abs(rows) + abs(columns)
    home = {tile: wide[square] for tile, square in puzzle.homes.items()}
    return lambda tile, square: apart[wide[square] - home[tile]]


def misplaced(puzzle: Puzzle) -> Heuristic:
    """Estimate a tile by one move if it is away from home."""
    return lambda tile, square: int(puzzle.goal[square] != tile)


def no_estimate(puzzle: object = None) -> Heuristic:
    """With no estimate, A* is breadth-first search."""
    return lambda tile, square: 0


HEURISTICS: dict[str, Callable[[Puzzle], Heuristic]]
HEURISTICS = {"manhattan": manhattan, "misplaced": misplaced, "none": no_estimate}

# ==== 5. Moves -> text ============================================================================


def format_solution(solution: Solution | None) -> str:
    """Exactly what the command prints: every board on the way, or `No solution`."""
    return "No solution\n" if solution is None else "".join(format_boards(solution))


def format_boards(solution: Solution) -> Iterator[str]:
    """Yield one board at a time, since a long answer may not fit in memory."""
    for index, state in enumerate(replay(solution.start, solution.steps)):
        yield ("\n" if index else "") + format_board(solution.width, state)


def format_board(width: int, state: State) -> str:
    tiles = max(state)
    labels = square_labels(tiles)
    return format_grid(width, [labels[tile] for tile in state], " " if tiles > 9 else "")


def format_grid(width: int, cells: list[str], gap: str) -> str:
    return "".join(gap.join(cells[at : at + width]) + "\n" for at in range(0, len(cells), width))


@lru_cache(maxsize=1)
def square_labels(tiles: int) -> list[str]:
    """How to write EMPTY, each tile and WALL, which as -1 indexes the last."""
    return [str(label).rjust(len(str(tiles))) for label in (".", *range(1, tiles + 1), "#")]


def format_moves(solution: Solution) -> Iterator[str]:
    return (f"{tile} {letter}\n" for tile, letter in name_moves(solution))


def name_moves(solution: Solution) -> Iterator[Move]:
    board = list(solution.start)
    for source, target in solution.steps:
        board[source], board[target] = EMPTY, board[source]
        yield Move(board[target], direction(solution.width, (source, target)))


def direction(width: int, step: Step) -> str:
    source, target = step
    if source // width == target // width:
        return "R" if target > source else "L"
    return "D" if target > source else "U"


def replay(start: State, steps: Iterable[Step]) -> Iterator[State]:
    """The start, and the state after each step."""
    return accumulate(steps, slide, initial=start)


# ==== 6. Input in detail ==========================================================================
# One step, text -> lines -> rows, brings every form in which people save a board to `parse_rows`.

Line = tuple[int, str]  # Its number in the file, and its text.
RULE_MARKS = set("-_*=~+|:` \t")
PLAIN = dict.fromkeys(range(0x2500, 0x2580), "-")  # Box drawing, save for the upright bars.
PLAIN |= dict.fromkeys((0x2502, 0x2503, 0x2551), "|")
PLAIN |= dict.fromkeys((0xFEFF, 0x200B, 0x1A), "")  # Marks that editors add and do not show.


def read_board(text: str) -> tuple[int, State]:
    """Return the width and the state of the one board in a text."""
    rows = board_rows(text)
    top, size = rows[0], None
    try:
        state = parse_rows(rows)
    except PuzzleError:  # The first line may be a size, but only where it cannot be a row.
        size, rows = size_line(top), rows[1:]
        if not (size and rows) or (size[0] != len(rows) and math.prod(size) != len(rows[0].cells)):
            raise
        state = parse_rows(rows)
    width, side = len(rows[0].cells), math.isqrt(len(state))
    flat = len(rows) == 1 and size != (1, width) and "[[" not in text.replace(" ", "")
    if flat and side * side == width and state.count(EMPTY) == 1 and "." not in rows[0].cells:
        width = side
    if size and size != (len(state) // width, width):
        shape = f"{len(state) // width}x{width}"
        raise error(top.line, f"{quote(top.text)} is not a row, nor the size of a {shape} board")
    return width, state


def board_rows(text: str) -> list[Row]:
    """The rows of a board, without the words above and below it."""
    lines = text_lines(text)
    words = {number: line for number, line in lines if is_words(line)}
    rows = split_rows([line for line in lines if line[0] not in words])
    if not rows:
        raise error(1, "no board found: expected rows of tiles, '.' and '#'")
    above = [number for number in words if number < rows[0].line]
    below = [number for number in words if number > rows[-1].line]
    between = words.keys() - above - set(below)
    broken = [number for number in above[-1:] + below[:1] if is_broken_row(words[number], rows)]
    for number in sorted([*between, *broken]):
        raise error(number, f"{quote(words[number])} is not a row of tiles, '.' and '#'")
    return rows


def text_lines(text: str, most: int = MAX_BYTES) -> list[Line]:
    """The lines that hold anything. Tabs stay, since they may stand round an empty cell."""
    if len(text) > most:
        raise error(1, f"the input is over the limit of {most // 2**20} MB")
    if "\0" in text:
        raise error(len(text[: text.index("\0") + 1].splitlines()), "binary data, not text")
    every = text.translate(PLAIN).splitlines()
    lines = [(n, line) for n, line in enumerate(every, 1) if line.strip() or "\t" in line]
    if len(lines) + text.count("/") + text.count("]") > most // 16:
        raise error(1, f"the input is over the limit of {most // 16:,} rows")
    return lines


def is_words(line: str) -> bool:
    """Is this a title, a comment or a code fence? A letter or two among squares is a typo."""
    line = line.strip().lower()
    if "[[" in line or not any(map(str.isalpha, set(line) - {"x"})):
        return line.startswith(("```", "~~~")) or (line[:-1].isdigit() and line.endswith(":"))
    words = "".join(char if char.isalpha() else " " for char in line).split()
    longest = max((len(word) for word in words if len(set(word)) > 1), default=0)
    mostly_letters = 2 * len("".join(words)) > len(line.replace(" ", ""))
    return line.endswith(":") or longest > (1 if mostly_letters or "# " in line[:3] else 2)


def is_broken_row(words: str, rows: list[Row]) -> bool:
    """Does a line of words begin like one more row of this board, as `7 8 oops` might?"""
    width = len(rows[-1].cells)
    cells = list(words.strip()) if is_packed(rows[-1]) else split_cells(words)
    squares = [cell for cell in cells[:width] if cell and parse_cell(cell) is not None]
    tiles = set(filter(parse_number, squares))
    heading = words.lstrip()[0] in "#-*_" and not tiles
    repeats = any(tiles.intersection(row.cells) for row in rows)
    return len(squares) > max(1, width // 2) and not heading and not repeats


def size_line(row: Row) -> tuple[int, int] | None:
    """The rows and columns that `3`, `2 3` or `2x3` would give."""
    cells = row.text.lower().translate(dict.fromkeys(b',;"x', " ")).split()
    sizes = [parse_number(cell) or 0 for cell in cells[:3]]
    return (sizes[0], sizes[-1]) if len(sizes) in (1, 2) and all(sizes) else None


def split_rows(lines: list[Line]) -> list[Row]:
    """Split lines into rows of cells, leaving out frames, padding and rules."""
    lines = list(unwrap(lines))
    if all(text.strip()[0] == "|" == text.strip()[-1] for _, text in lines if "|" in text):
        lines = [(n, text.strip()[1:-1] if "|" in text else text) for n, text in lines]
    # Tabs part cells only where they do so evenly; else they are spacing like any other.
    tabbed = [text for _, text in lines if "\t" in text]
    if any(len(text.strip()) > 1 for text in tabbed):
        tabbed = [text for text in tabbed if "\t" in text.strip()]
    if len({text.count("\t") for text in tabbed}) == 1:
        lines = [(n, text if "," in text else text.replace("\t", ",")) for n, text in lines]
    column = {text.strip() for _, text in lines}.issuperset("123456789")  # Then `10` is one tile.
    rows = [Row(n, text, [text.strip()] if column else split_cells(text)) for n, text in lines]

    solid = [row.cells for row in rows if not RULE_MARKS.issuperset("".join(row.cells))]
    if EMPTY_MARKS.intersection(chain(*solid)) - {""}:
        # The empties are written out, so the blank edges of a spreadsheet are only padding.
        used = {at for cells in solid if "" in cells for at, cell in enumerate(cells) if cell}
        for row in rows:
            if used and "" in row.cells:
                row.cells[:] = row.cells[min(used) : max(used) + 1]
    marks = EMPTY_MARKS.intersection(chain(*solid))
    return [row for row in rows if not is_rule(row, marks, len(solid[-1]) if solid else 0)]


def is_rule(row: Row, marks: set[str], width: int) -> bool:
    """Is this a ruled or blank line? `---` is a row only if the board's other empties agree."""
    text = row.text.strip()
    if not RULE_MARKS.issuperset("".join(row.cells)):
        return False
    if not (row.cells and EMPTY_MARKS.issuperset(row.cells)):
        return len(text) > 2 or not row.cells
    if not marks or marks.intersection(row.cells):
        return 0 < width < len(row.cells) - 1  # If it is off by one, it is a row with a typo.
    if any(row.cells) and len(text.replace(",", " ").split()) == len(row.cells) == width:
        return False
    return len(text) > 2 or not any(row.cells)


def split_cells(text: str) -> list[str]:
    separator = next((mark for mark in ",;|" if mark in text), None)
    cells = [cell.strip().strip("\"'").strip() for cell in text.split(separator)]
    return list(cells[0]) if len(cells) == 1 else cells


def unwrap(lines: list[Line]) -> Iterator[Line]:
    """Give each row a line of its own, where slashes or the brackets of lists set rows apart."""
    depth = start = 0
    row: list[str] | None = None  # What the innermost open list holds so far.
    for number, text in lines:
        if not depth and text.lstrip()[:1] not in ("[", "(", "{"):
            yield from ((number, piece) for piece in text.split("/") if piece)
            continue
        for char in text + " ":
            if char in "[({" and depth < 2 and not "".join(row or ()).strip():
                depth, start, row = depth + 1, number, []
            elif char in "])}" and depth:
                if row is not None:
                    yield start, "".join(row)
                depth, row = depth - 1, None
            elif row is not None and char not in "[({":
                row.append(char)
            elif char not in ",; \t":
                raise error(number, f"{quote(char)} does not belong in a list of rows")
        if "][" in text.replace(" ", "") and "[[" not in text.replace(" ", ""):
            raise error(number, "put a comma between rows, and no brackets round single squares")
    if depth:
        raise error(start, "a list is never closed")


def spacing_hint(rows: list[Row]) -> str:
    digits = sum(cell in "123456789" for row in rows if is_packed(row) for cell in row.cells)
    return " (with tiles above 9, put a space between squares)" if digits > 9 else ""


def is_packed(row: Row) -> bool:
    """Is this row written one character a square, with nothing between?"""
    return bool(row.cells == list(row.text.strip()))


def quote(text: str) -> str:
    """Show a little of the input, with nothing in it that a terminal would obey."""
    return ascii(text.strip()[:20]) + ("..." if len(text.strip()) > 20 else "")


def with_goal(puzzle: Puzzle, goal: str | None) -> Puzzle:
    """Give a puzzle a named goal, or the one in a board's text if that fits."""
    width, start, _ = puzzle
    if goal is None:
        return puzzle
    if goal == "snail":
        return Puzzle(width, start, default_goal(start, spiral(width, len(start) // width)))
    if goal == "empty-first":
        free = [square for square, tile in enumerate(start) if tile != WALL]
        return Puzzle(width, start, default_goal(start, free[start.count(EMPTY) :]))
    goal_width, state = read_board(goal)
    line = board_rows(goal)[0].line
    shapes = f"{len(state) // goal_width}x{goal_width}", f"{len(start) // width}x{width}"
    if shapes[0] != shapes[1]:
        raise error(line, f"the goal's shape is {shapes[0]}, but the board's is {shapes[1]}")
    for square, (here, there) in enumerate(zip(start, state)):
        if (here == WALL) != (there == WALL):
            wall = f"a wall at row {square // width + 1}, column {square % width + 1}"
            raise error(line, f"only the {'board' if here == WALL else 'goal'} has {wall}")
    if max(state) != max(start):
        raise error(line, f"the goal has {max(state)} tiles, but the board has {max(start)}")
    return Puzzle(width, start, state)


def spiral(width: int, height: int) -> list[int]:
    """The squares clockwise from the top left: take the top row, turn the rest, and repeat."""
    order: list[int] = []
    rows = [tuple(range(row * width, (row + 1) * width)) for row in range(height)]
    while rows:
        order += rows[0]
        rows = list(zip(*rows[1:]))[::-1]
    return order


# ==== 7. Solvability in detail ====================================================================
# The tiles fall into cliques: tiles of one clique can trade places, and no others can. The kind
# of a clique says which trades: ANY, only an EVEN number of swaps, or only turning as a RING.
# No move changes a clique, so a board is solvable exactly when start and goal have the same ones.

ANY, EVEN, RING = "any", "even", "ring"
Label = tuple[str, int, int]  # The kind of a clique, and two numbers that tell where it lives.


def obstacle(puzzle: Puzzle) -> str | None:
    """The reason why the goal cannot be reached, or None if it can."""
    for region in regions(puzzle):
        ours, theirs = ({state[at] for at in region} for state in (puzzle.start, puzzle.goal))
        if ours != theirs:
            return f"walls cut tile {min((ours ^ theirs) - {EMPTY})} off from its goal"
        have, want = (cliques(puzzle.links, region, state) for state in (puzzle.start, puzzle.goal))
        for label, tiles in have.items():
            wanted, why = want[label], "can never pass each other"
            pair = sorted({*tiles} - {*wanted})[:1] + sorted({*wanted} - {*tiles})[:1]
            if EMPTY not in ours:
                why = "can never move, since no empty square is within their reach"
            elif not pair and label[0] == RING:
                turned = tiles[tiles.index(wanted[0]) :] + tiles
                pair = next(([a, b] for a, b in zip(turned, wanted) if a != b), [])
            elif not pair and label[0] == EVEN and is_odd(tiles, wanted):
                pair = sorted(tiles)[-2:]
                why = "end up swapped at best, since moves cannot make an odd number of swaps"
            if pair:
                return f"tiles {min(pair)} and {max(pair)} {why}"
    return None


def regions(puzzle: Puzzle) -> Iterator[list[int]]:
    """The sets of squares that walls seal off from each other."""
    seen: set[int] = set()
    for square, tile in enumerate(puzzle.start):
        if tile != WALL and square not in seen:
            region = list(flood(puzzle.links, [square]))
            seen.update(region)
            yield region


def flood(links: Links, starts: Iterable[int], inside: Container[int] | None = None,
          until: int = -1) -> dict[int, int]:
    """The walking distance from `starts` to each square, nearest first, as far as `until`."""
    distance = dict.fromkeys(starts, 0)
    queue = list(distance)
    for square in queue:
        if square == until:
            break
        for near in links[square]:
            if near not in distance and (inside is None or near in inside):
                distance[near] = distance[square] + 1
                queue.append(near)
    return distance


def is_odd(tiles: list[int], reordered: list[int]) -> bool:
    """Does it take an odd number of swaps to turn one order into the other?"""
    return sum(len(cycle) - 1 for cycle in cycles(dict(zip(tiles, reordered)))) % 2 == 1


def cycles(permutation: dict[int, int]) -> Iterator[list[int]]:
    left = dict(permutation)
    while left:
        first, following = left.popitem()
        cycle = [first]
        while following != first:
            cycle.append(following)
            following = left.pop(following)
        yield cycle


def cliques(links: Links, region: list[int], state: State) -> dict[Label, list[int]]:
    """The cliques of one region, each with its tiles in a fixed order of squares."""
    tree = Tree(links, region)
    board = {square: state[square] for square in tree.parent}
    holes = [square for square in board if board[square] == EMPTY]
    if not holes:
        labels = {square: (ANY, square, 0) for square in board}
    elif all(len(links[square]) == 2 for square in board):
        labels = dict.fromkeys(board, (RING, region[0], 0))
    elif len(holes) == 1:
        square = holes[0]
        while square != tree.root:  # Start and goal are compared with the empty on the root.
            board[square], board[tree.parent[square]] = board[tree.parent[square]], EMPTY
            square = tree.parent[square]
        labels = block_labels(tree)
    else:
        labels = room_labels(links, tree, board)
    found: dict[Label, list[int]] = {}
    for square, tile in board.items():
        if tile != EMPTY:
            found.setdefault(labels[square], []).append(tile)
    return found


class Tree:
    """A depth-first tree of a region. The links that it leaves out each close a loop."""

    def __init__(self, links: Links, region: list[int]) -> None:
        self.root = next((square for square in region if len(links[square]) != 2), region[0])
        self.parent: dict[int, int] = {}  # Ordered with every square before those below it.
        self.depth = {-1: -1}
        stack = [(self.root, -1)]
        while stack:
            square, above = stack.pop()
            if square not in self.parent:
                self.parent[square], self.depth[square] = above, self.depth[above] + 1
                stack += [(near, square) for near in links[square]]
        self.branches = list(self.parent.items())[1:]
        self.loops: dict[int, int] = {}  # How many links lead back up from a square.
        self.reach = dict(self.depth)  # The least depth to which one leads from it or below it.
        for square, above in reversed(self.branches):
            ups = [self.depth[n] for n in links[square] if self.depth[n] < self.depth[above]]
            self.loops[square] = len(ups)
            self.reach[square] = min([self.reach[square], *ups])
            self.reach[above] = min(self.reach[above], self.reach[square])

    def totals(self, counts: dict[int, int]) -> dict[int, int]:
        """Add to each square's count those of all the squares below it."""
        for square, above in reversed(self.branches):
            counts[above] += counts[square]
        return counts


def block_labels(tree: Tree) -> dict[int, Label]:
    """With one empty, a tile stays in its block: a part that no single square cuts in two.

    12#   Here two blocks share the middle square. The empty must leave a block where it came in,
    3.4   so it only reorders it. One loop just turns. Two loops or more give every even order,
    #56   and no odd one, since every round trip on a grid has an even length (Wilson, 1974).
    """
    block: dict[int, int] = {}
    loops: dict[int, int] = {}
    for square, above in tree.branches:
        block[square] = square if tree.reach[square] >= tree.depth[above] else block[above]
        loops[block[square]] = loops.get(block[square], 0) + tree.loops[square]
    return {square: (EVEN if loops[top] > 1 else RING, top, 0) for square, top in block.items()}


def room_labels(links: Links, tree: Tree, board: dict[int, int]) -> dict[int, Label]:
    """With several empties, tiles swap at any junction, and only long corridors keep them apart.

    12###67   A tile must cross the corridor and step aside at the far end before another can
    ..345.8   pass it. If the empties are too few for that, the corridor splits two rooms, and
              for each further empty that is lacking, one tile is stuck in it for good.
    """
    corridors: dict[int, list[int]] = {}  # By last square; each from its top end down.
    for square, above in tree.branches:
        if tree.reach[square] > tree.depth[above]:  # No loop goes round this link.
            corridors[square] = corridors.pop(above) if len(links[above]) == 2 else [above]
            corridors[square].append(square)
    holes = list(board.values()).count(EMPTY)
    long = [corridor for corridor in corridors.values() if len(corridor) >= holes]
    cut = {square for corridor in long for square in corridor[1:]}
    room = {tree.root: (ANY, tree.root, -1)}
    for square, above in tree.branches:
        room[square] = (ANY, square, -1) if square in cut else room[above]

    squares = tree.totals(dict.fromkeys(board, 1))
    tiles = tree.totals({square: int(tile != EMPTY) for square, tile in board.items()})
    labels = dict(room)
    for corridor in long:
        top, bottom = corridor[0], corridor[-1]
        for square in corridor:
            # With the tiles below it packed tight, how far up the corridor would this one stand?
            below = tiles[corridor[1]] if square == top else tiles[square] - 1
            rank = below - (squares[bottom] - 1)
            if 0 <= rank < len(corridor) - holes:
                labels[square] = (ANY, bottom, rank)
            elif (end := bottom if rank < 0 else top) != square:
                labels[square] = room[end]  # Not for an end itself: other corridors meet there.
    return labels


# ==== 8. Hard boards ==============================================================================
# Every stage here finds the same canonical answer as A*. Two facts serve them all. A move takes
# an estimate one down or one up (a detour), so lengths rise in twos. And a search that goes depth
# first in canonical order meets the canonical solution first.

if TYPE_CHECKING:
    Stage = tuple[str, float, Search]  # Its name, its allowance of work, and the search.
    Attempt = Callable[[int], list[Step] | None]  # Finds a path of this length, last step first.

SMALL_TABLES, MEDIUM_TABLES, LARGE_TABLES = 400_000, 6_000_000, 60_000_000  # Bytes in one view.
MAX_REMEMBERED = 3_000_000  # States in a cache of results, to bound the memory.
MAX_DEPTH = 2_000  # Moves that a recursive search may go, to spare the stack.


def stronger_stages(puzzle: Puzzle, plain: Search, work: Work, insist: bool) -> Iterator[Stage]:
    """The stages after A*, cheapest to start first. The last has all the work that is left."""

    def tables(size: int, allowance: float) -> Iterator[Stage]:
        if group := group_size(puzzle, size):
            yield "IDA*", allowance, partial(table_search, puzzle, group)

    tiles, holes = len(puzzle.homes), puzzle.start.count(EMPTY)
    sparse = tiles <= min(2 * holes, 64)
    if sparse:
        learn = Learner(puzzle).search
        yield "learning", 300_000, learn
        yield from tables(MEDIUM_TABLES, 1_500_000)
    else:
        yield from tables(SMALL_TABLES, 40_000)
        yield from tables(MEDIUM_TABLES, 250_000 if holes == 1 else 6_000_000)
    # A maze has few states and long solutions, which suits A* better than any stage here.
    if sum(map(len, puzzle.links)) < 2.3 * (tiles + holes) or not group_size(puzzle, MEDIUM_TABLES):
        yield "A*", ASTAR_LIMIT // 2, plain
    if sparse:
        weak_tables = group_size(puzzle, LARGE_TABLES) < min(tiles, 4)
        yield "learning", math.inf if weak_tables else 4_000_000, learn
    # A big crowded board far from its goal is hopeless: no stage proves one within the limit.
    if insist or sparse or tiles <= 20 or work.bound <= 72:
        yield from tables(LARGE_TABLES, math.inf)


def bounds(work: Work, estimate: int) -> Iterator[int]:
    """The lengths to try in turn, each proved to be a lower bound when it is reached."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 2 * MAX_DEPTH))
    work.bound = max(work.bound, estimate)
    while work.bound <= MAX_DEPTH:
        yield work.bound
        work.bound += 2
    raise WorkLimitError("the solution is too long to search for")


def walks_home(puzzle: Puzzle) -> dict[int, dict[int, int]]:
    """For each tile, the moves that it needs from each square, going round walls."""
    return {tile: flood(puzzle.links, [home]) for tile, home in puzzle.homes.items()}


# ---- Pattern tables: the exact moves that a few tiles need if the others cost nothing ----

Tables = dict[int, bytes]  # A table for each square that the empty may be on.
Exits = dict[int, list[tuple[int, int, int]]]  # Likewise, moves as (new square, mask, shift).


class Pattern:
    """A group of tiles with its tables, and the entry at which a search now stands."""

    __slots__ = ("index", "offsets", "tables", "value")

    def __init__(self, tables: Tables, offsets: dict[int, dict[int, int]], state: State) -> None:
        self.tables = tables
        self.offsets = offsets  # What a tile on a square adds to the index.
        self.index = sum(offsets[tile][state.index(tile)] for tile in offsets)
        self.value = tables[state.index(EMPTY)][self.index]


View = list[Pattern]  # Holds each tile once, so the sum of its values never overestimates.


def group_size(puzzle: Puzzle, size: int) -> int:
    """The most tiles a pattern can have if the tables of one view must fit in `size` bytes."""
    tiles, holes = len(puzzle.homes), puzzle.start.count(EMPTY)
    squares, group = tiles + holes, 0
    while group < tiles and squares ** (group + 1 + (holes == 1)) * tiles <= size * (group + 1):
        group += 1
    return group if squares <= 150 else 0


def make_views(puzzle: Puzzle, group: int, count: int, work: Work) -> list[View]:
    """Split the tiles into groups in `count` ways, sweeping along rows or along columns."""
    width, height = puzzle.width, len(puzzle.goal) // puzzle.width
    # Sweep from the corner opposite the empty, so that the tiles round it share a group.
    row, column = divmod(empties(puzzle.goal)[-1], width)
    down, across = 1 if 2 * row + 1 >= height else -1, 1 if 2 * column + 1 >= width else -1
    free = [square for square, tile in enumerate(puzzle.goal) if tile != WALL]
    rows = sorted(free, key=lambda square: (down * (square // width), across * (square % width)))
    columns = sorted(rows, key=lambda square: across * (square % width))
    sweeps = [(rows, columns), (columns, rows), (rows[::-1],) * 2, (columns[::-1],) * 2]
    paid: set[object] = set()
    views = []
    for first, second in sweeps[:count]:
        # Half the groups go one way and the rest the other, which measured best on 15-puzzles.
        homes = [square for square in first if puzzle.goal[square]]
        half = math.ceil(len(homes) / group) // 2 * group
        homes[half:] = sorted(homes[half:], key=second.index)
        groups = [homes[at : at + group] for at in range(0, len(homes), group)]
        views.append([make_pattern(puzzle, first, squares, paid, work) for squares in groups])
    return views


def make_pattern(puzzle: Puzzle, sweep: list[int], homes: list[int], paid: set[object],
                 work: Work) -> Pattern:
    # Tables number the squares as swept, so on a symmetric board two views share theirs.
    digit = {square: index for index, square in enumerate(sweep)}
    links = tuple(tuple(sorted(digit[near] for near in puzzle.links[at])) for at in sweep)
    tracked = puzzle.goal.count(EMPTY) == 1  # With several empties, tracking does not repay.
    empty = digit[puzzle.goal.index(EMPTY)] if tracked else -1
    key = links, tuple(digit[home] for home in homes), empty
    shelf, before = table_shelf(puzzle.width, puzzle.goal), work.spent
    if key not in shelf:
        shelf[key] = build_tables(*key, work), work.spent - before
    elif key not in paid:
        work.spend(shelf[key][1])  # An answer must not depend on what was solved before it.
    paid.add(key)
    tables = {square: shelf[key][0][digit[square] if tracked else -1] for square in sweep}
    offsets = {
        puzzle.goal[home]: {square: digit[square] * len(sweep) ** place for square in sweep}
        for place, home in enumerate(homes)
    }
    return Pattern(tables, offsets, puzzle.start)


@lru_cache(maxsize=1)
def table_shelf(width: int, goal: State) -> dict[object, tuple[Tables, int]]:
    """The tables built for the latest goal, each with the work that it took."""
    return {}


def build_tables(links: Links, homes: tuple[int, ...], empty: int, work: Work) -> Tables:
    """Search breadth-first from the goal, a whole layer at once, with integers as bit sets.

    A placement of the tiles is the bit whose number has their squares as digits, so moving a
    tile in every placement is one mask and one shift. There is a set for each square of the
    empty, which walks for free where these tiles are not; or just one if `empty` is -1.
    """
    size = len(links) ** len(homes)
    work.spend(size * (len(links) if empty >= 0 else 4) // 100)
    unseen, exits = placement_rules(links, len(homes), empty >= 0)
    planes = {key: [0] * 8 for key in unseen}  # Plane j holds bit j of every placement's depth.
    reached = {empty: 1 << sum(home * len(links) ** tile for tile, home in enumerate(homes))}
    depth = 0
    while reached:
        layer: dict[int, int] = {}
        while reached:
            key = next(iter(reached))
            if bits := reached.pop(key) & unseen[key]:
                unseen[key] ^= bits
                layer[key] = layer[key] | bits if key in layer else bits
                for near in links[key] if key >= 0 else ():
                    reached[near] = reached[near] | bits if near in reached else bits
        value = min(depth, 254 + depth % 2)  # One byte, and still one up or down on every move.
        for key, bits in layer.items():
            work.spend(len(exits[key]) * (2 + size // 25_000))
            planes[key] = [p | bits if value >> j & 1 else p for j, p in enumerate(planes[key])]
            for after, mask, shift in exits[key]:
                if moved := bits & mask:
                    moved = moved << shift if shift > 0 else moved >> -shift
                    reached[after] = reached[after] | moved if after in reached else moved
        depth += 1
    return {key: planes_to_bytes(planes.pop(key), size) for key in unseen}


def placement_rules(links: Links, tiles: int, tracked: bool) -> tuple[dict[int, int], Exits]:
    """For each square of the empty, the legal placements and the moves out of them."""
    n = len(links)
    everything = legal = int((1 << n**tiles) - 1)

    def standing(tile: int, squares: Iterable[int]) -> int:
        """The placements that have this tile on one of the squares."""
        run: int = n**tile
        bits, period = sum(((1 << run) - 1) << run * square for square in squares), run * n
        while period < n**tiles:
            bits, period = bits | bits << period, 2 * period
        return bits & everything

    vacant = {}
    exits: Exits = {key: [] for key in range(-1, n)}
    for square in range(n):
        taken = 0
        for tile in range(tiles):
            mask = standing(tile, [square])
            legal ^= legal & taken & mask  # Two tiles on one square.
            taken |= mask
            for target in links[square] if tracked else ():
                exits[target].append((square, mask, (target - square) * n**tile))
        vacant[square] = everything ^ taken if tracked else 0
    if tracked:
        return {square: bits & legal for square, bits in vacant.items()}, exits
    gaps = {near - square for square in range(n) for near in links[square]}
    for tile, gap in product(range(tiles), gaps):
        mask = standing(tile, [square for square in range(n) if square + gap in links[square]])
        exits[-1].append((-1, mask, gap * n**tile))
    return {-1: legal}, exits


def planes_to_bytes(planes: list[int], size: int) -> bytes:
    """Gather bit i of every plane into byte i, doing every eighth byte in one go."""
    length = size // 8 + 1
    table, ones = bytearray(8 * length), int.from_bytes(b"\1" * length, "little")
    for offset in range(8):
        values = sum((plane >> offset & ones) << j for j, plane in enumerate(planes) if plane)
        table[offset::8] = values.to_bytes(length, "little")
    return bytes(table)


# ---- IDA*: depth-first search within a bound, over several views at once ----


def table_search(puzzle: Puzzle, group: int, work: Work) -> list[Step]:
    if puzzle.start.count(EMPTY) == 1:
        views, prepare = make_views(puzzle, group, 2, work), one_empty_search
    else:
        views, prepare = make_views(puzzle, group, 4, work), many_empties_search
    paths = map(prepare(puzzle, views, work), bounds(work, max(estimates(views))))
    return next(path for path in paths if path is not None)[::-1]


def estimates(views: list[View]) -> list[int]:
    return [sum(pattern.value for pattern in view) for view in views]


def lookups(views: list[View], step: Step) -> dict[int, list[tuple[Pattern, bytes, int, int]]]:
    """For each tile that takes this step: (pattern, table, change of index, number of view)."""
    found: dict[int, list[tuple[Pattern, bytes, int, int]]] = {}
    for number, view in enumerate(views):
        for pattern in view:
            table = pattern.tables[step[0]]
            for tile, offset in pattern.offsets.items():
                change = offset[step[1]] - offset[step[0]]
                found[tile] = [*found.get(tile, ()), (pattern, table, change, number)]
    return found


def one_empty_search(puzzle: Puzzle, views: list[View], work: Work) -> Attempt:
    """Nearly all the time on a hard 15-puzzle goes here, hence two views written out in full."""
    board = list(puzzle.start)
    options = []  # By the empty's square, and then by the square that it came from.
    for empty, near in enumerate(puzzle.links):
        ways = [
            (at, {tile: a[:3] + b[:3] for tile, (a, b) in lookups(views, (at, empty)).items()})
            for at in near
        ]
        options.append({back: [way for way in ways if way[0] != back] for back in (*near, -1)})
    expanded = generated = 0

    def dive(empty: int, back: int, left: int, spare: int, spare2: int) -> list[Step] | None:
        """`left` is the moves still to make, and `spare` the detours that each view allows."""
        nonlocal expanded, generated
        if not left:
            return []
        if expanded == 256:  # Reporting every state would take longer than expanding it.
            work.spend(expanded, expanded, generated)
            expanded = generated = 0
        expanded += 1
        for source, effects in options[empty][back]:
            generated += 1
            tile = board[source]
            one, table, change, two, table2, change2 = effects[tile]
            index, value = one.index, one.value
            new = table[index + change]
            if new > value and not spare:
                continue
            index2, value2 = two.index, two.value
            new2 = table2[index2 + change2]
            if new2 > value2 and not spare2:
                continue
            one.index, one.value = index + change, new
            two.index, two.value = index2 + change2, new2
            board[empty] = tile
            rest = spare - 1 if new > value else spare
            rest2 = spare2 - 1 if new2 > value2 else spare2
            steps = dive(source, empty, left - 1, rest, rest2)
            if steps is not None:
                return [*steps, (source, empty)]
            board[source] = tile
            one.index, one.value = index, value
            two.index, two.value = index2, value2
        return None

    def attempt(length: int) -> list[Step] | None:
        nonlocal expanded, generated
        spare, spare2 = ((length - estimate) // 2 for estimate in estimates(views))
        path = dive(puzzle.start.index(EMPTY), -1, length, spare, spare2)
        work.spend(expanded, expanded, generated)
        expanded = generated = 0
        return path

    return attempt


def many_empties_search(puzzle: Puzzle, views: list[View], work: Work) -> Attempt:
    """With several empties, many orders of the same moves reach the same state.

    So this search remembers states, and a step that has failed sleeps until a move touches one
    of its squares: until then, taking it would only reorder a path that was already tried.
    """
    board = bytearray(max(tile, EMPTY) for tile in puzzle.start)
    steps = [(at, target) for target, near in enumerate(puzzle.links) for at in near]
    bit = {step: 1 << index for index, step in enumerate(steps)}  # Sets of steps are bit sets.
    leave = [sum(bit[at, n] for n in near) for at, near in enumerate(puzzle.links)]
    enter = [sum(bit[n, at] for n in near) for at, near in enumerate(puzzle.links)]
    order = {step: list(DIRECTIONS).index(direction(puzzle.width, step)) for step in steps}
    facts = {bit[step]: (step, order[step], lookups(views, step)) for step in steps}
    totals = estimates(views)
    seen: dict[bytes, int] = {}

    def dive(left: int, pushes: int, gaps: int, asleep: int) -> list[Step] | None:
        """`pushes` are the steps that start on a tile, and `gaps` those that end on an empty."""
        if not left:
            return []
        if seen.get(key := bytes(board), 0) >= left:
            return None
        if len(seen) < MAX_REMEMBERED:
            seen[key] = left
        awake, children, tried = pushes & gaps & ~asleep, [], 0
        while awake:
            awake ^= (lowest := awake & -awake)
            tried += 1
            step, rank, effects = facts[lowest]
            tile = board[step[0]]
            for pattern, table, change, view in effects[tile]:
                if totals[view] == left and table[pattern.index + change] > pattern.value:
                    asleep |= lowest
                    break
            else:
                children.append((rank, tile, step, lowest, effects[tile]))
        work.spend(5 + tried * 2 // 3 + len(board) // 32, 1, tried)
        for _, tile, (source, target), lowest, changes in sorted(children):
            before = totals[:]
            for pattern, table, change, view in changes:
                pattern.index += change
                totals[view] += (value := table[pattern.index]) - pattern.value
                pattern.value = value
            board[source], board[target] = EMPTY, tile
            leaving, entering = leave[source] | leave[target], enter[source] | enter[target]
            still = asleep & ~(leaving | entering) | bit[target, source]
            path = dive(left - 1, pushes ^ leaving, gaps ^ entering, still)
            if path is not None:
                return [*path, (source, target)]
            board[source], board[target] = tile, EMPTY
            for pattern, table, change, _ in changes:
                pattern.index -= change
                pattern.value = table[pattern.index]
            totals[:] = before
            asleep |= lowest
        return None

    def attempt(length: int) -> list[Step] | None:
        pushes = sum(leave[square] for square in places(puzzle.start).values())
        try:
            return dive(length, pushes, sum(enter[square] for square in empties(puzzle.start)), 0)
        finally:
            seen.clear()

    return attempt


# ---- Sparse boards: learn which few tiles are in each other's way ----

Way = tuple[int, int, int, bool]  # A tile's field, its target, the change of position, a detour?


class Learner:
    """Finds the fewest detours by asking, when a search fails, which tiles were to blame.

    A position is one integer with a field of bits for each tile, holding its square plus one.
    A set of tiles is a mask of their fields, so `position & tiles` takes the others off the
    board. If some tiles cannot finish alone, no position that includes them can.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.bits = puzzle, len(puzzle.start).bit_length()
        self.fields = {tile: (1 << self.bits) - 1 << self.bits * tile for tile in puzzle.homes}
        self.goal = self.pack(puzzle.goal)
        self.distance = walks_home(puzzle)
        self.needed: dict[int, int] = {}  # The detours that a position is known to need.
        self.enough: dict[int, int] = {}  # The detours with which it is known to finish.
        self.blamed: list[tuple[int, int]] = []  # The sets of tiles in `needed`, by size.
        self.within = lru_cache(10_000)(self.find_within)
        self.ways = lru_cache(None)(self.find_ways)

    def pack(self, state: State) -> int:
        return sum(square + 1 << self.bits * tile for tile, square in places(state).items())

    def search(self, work: Work) -> list[Step]:
        puzzle, distance, everyone = self.puzzle, self.distance, sum(self.fields.values())
        direct = sum(distance[tile][square] for tile, square in places(puzzle.start).items())
        for bound in bounds(work, direct):
            spare = (bound - direct) // 2
            if not self.blame(self.pack(puzzle.start), everyone, spare, work):
                break
        # The length is now known. Walk to the goal, always by the first step that still can.
        state, legal_steps, steps = puzzle.start, successors(puzzle), []
        while state != puzzle.goal:
            position = self.pack(state)
            for source, target in legal_steps(state):
                tile = state[source]
                rest = spare - (distance[tile][target] > distance[tile][source])
                child = position + (target - source << self.bits * tile)
                if rest >= 0 and not self.blame(child, everyone, rest, work):
                    break
            state, spare = slide(state, (source, target)), rest
            steps.append((source, target))
        return steps

    def blame(self, position: int, tiles: int, spare: int, work: Work) -> int:
        """Return 0 if the tiles can finish within `spare` detours, else some that cannot."""
        if position == self.goal & tiles or self.enough.get(position, MAX_DEPTH) <= spare:
            return 0
        fields, known = self.within(tiles, work)
        work.spend(4 + len(known) // 10 + len(self.fields) // 8, 0, 1)
        if culprits := self.recall(position, known, spare):
            return culprits
        work.spend(len(fields), 1)
        suspects = 0
        for moves in self.moves(position, fields, spare):
            while moves:
                first = next((at for at, way in enumerate(moves) if way[0] & suspects), 0)
                mover, _, change, detour = moves.pop(first)
                culprits = self.blame(position + change, tiles, spare - detour, work)
                if not culprits:
                    self.enough[position] = spare
                    return 0
                if not detour and not culprits & mover:  # They were stuck before this move too.
                    return culprits
                before, suspects = suspects, suspects | culprits | mover
                grew = before != suspects != tiles
                if grew and (culprits := self.blame(position & suspects, suspects, spare, work)):
                    return culprits
        for field in fields:  # The fewer tiles are blamed, the more positions the lesson covers.
            if culprits := self.blame(position & ~field, tiles ^ field, spare, work):
                return culprits
        if len(self.needed) + len(self.enough) > MAX_REMEMBERED:
            self.needed, self.enough = {}, {}
        self.needed[position] = spare + 1
        if tiles not in known:
            self.blamed = sorted([*self.blamed, (popcount(tiles), tiles)])
            self.within.cache_clear()
        return tiles

    def recall(self, position: int, known: list[int], spare: int) -> int:
        """Return tiles already known to need too many detours, as one set or several apart."""
        needed, total, culprits = self.needed, 0, 0
        needs = [(needed[position & some], some) for some in known if position & some in needed]
        for need, tiles in sorted(needs, key=lambda pair: -min(pair[0], spare + 1)):
            if not tiles & culprits:
                total, culprits = total + need, culprits | tiles
                if total > spare:
                    return culprits
        return 0

    def moves(self, position: int, fields: list[int], spare: int) -> list[list[Way]]:
        """The legal moves toward home, and then the detours if any are to spare."""
        ways = [self.ways(position & field) for field in fields]
        taken = {square for square, _ in ways}
        return [[way for _, both in ways for way in both[detour] if way[1] not in taken]
                for detour in range(2 if spare else 1)]

    def find_ways(self, position: int) -> tuple[int, list[list[Way]]]:
        """For a position of one tile: its square, and its direct moves and detours."""
        tile = (position.bit_length() - 1) // self.bits
        shift, distance = self.bits * tile, self.distance[tile]
        at = (position >> shift) - 1
        ways = [(self.fields[tile], near, near - at << shift, distance[near] > distance[at])
                for near in self.puzzle.links[at]]
        return at, [[way for way in ways if way[3] == detour] for detour in (False, True)]

    def find_within(self, tiles: int, work: Work) -> tuple[list[int], list[int]]:
        """The fields of a set of tiles, and those of its subsets that have been blamed."""
        work.spend(len(self.blamed) // 8)
        fields = [field for field in self.fields.values() if field & tiles]
        return fields, [some for _, some in self.blamed if some & tiles == some]


# ==== 9. Longer answers ===========================================================================

BEAM_STATES = 160_000  # About how many states the beam expands on a 5x5 with one empty.
BEAM_PATIENCE = 60  # Layers without progress before it hands over to the construction.
if TYPE_CHECKING:
    Trail = tuple[Step, "Trail"] | None  # A path as a linked list, last step first.
    Rescore = Callable[[int, int, Step], tuple[int, int]]


def longer_answer(puzzle: Puzzle, work: Work) -> tuple[Step, ...]:
    """A good solution without proof: the construction's, or a shorter one that a beam starts."""
    work.limit = math.inf
    work.begin("construction")
    best = construct(puzzle, work)
    if len(puzzle.start) <= 256:
        work.begin("beam", WORK_LIMIT // 5)
        try:
            steps = beam(puzzle, work)
        except (WorkLimitError, MemoryError):
            steps = []
        work.begin("construction")
        *_, state = replay(puzzle.start, steps)
        steps += construct(puzzle._replace(start=state), work)
        if len(steps) < len(best):
            best, work.method = steps, "beam"
    return tuple(best)


def beam(puzzle: Puzzle, work: Work) -> list[Step]:
    """Search breadth-first, keeping only the best states. Return the path to the best of all."""
    holes = puzzle.start.count(EMPTY)
    squares = len(puzzle.homes) + holes
    width = math.ceil(BEAM_STATES * min(40, squares) / squares / holes / (1.3 * work.bound + 30))
    first, rescore = beam_scoring(puzzle, work)
    layer: list[tuple[int, int, State, Trail]] = [(*first, puzzle.start, None)]
    best, seen, stalled, legal_steps = layer[0], {first[1]}, 0, successors(puzzle)
    while best[0] and layer and stalled < BEAM_PATIENCE:
        children = {}
        for score, code, state, trail in layer:
            for step in legal_steps(state):
                if not (trail and trail[0] == (step[1], step[0])):
                    change, child = rescore(code, state[step[0]], step)
                    if child not in seen:
                        children[child] = score + change, child, state, (step, trail)
        work.spend(2 * len(children), len(layer), len(children))
        kept = sorted(children.values(), key=lambda node: node[0])[:width]
        layer = [(score, code, slide(state, last[0]), last) for score, code, state, last in kept]
        seen.update(node[1] for node in layer)
        stalled += 1
        if layer and layer[0][0] < best[0]:
            best, stalled = layer[0], 0
    steps, trail = [], best[3]
    while trail:
        step, trail = trail
        steps.append(step)
    return steps[::-1]


def beam_scoring(puzzle: Puzzle, work: Work) -> tuple[tuple[int, int], Rescore]:
    """The start's score and code, and a function for a step's change of score and new code.

    A code holds every tile's square and every pattern's index. The score adds up two views and
    the squared distances, which keep any tile from being left far behind. It is 0 at the goal.
    """
    tiles = len(puzzle.homes)
    large = puzzle.start.count(EMPTY) == 1 and 15 < tiles < 25  # Elsewhere they do not repay.
    group = group_size(puzzle, LARGE_TABLES if large else MEDIUM_TABLES)
    views = make_views(puzzle, group, 2, work) if group > 1 else []
    distance = walks_home(puzzle)
    pull = {tile: {at: d * (2 * d - 1) for at, d in distance[tile].items()} for tile in distance}
    codes = {tile: {at: at << 8 * tile for at in distance[tile]} for tile in distance}
    fields: dict[int, list[tuple[Tables, int]]] = {tile: [] for tile in distance}
    for place, pattern in enumerate(pattern for view in views for pattern in view):
        shift = 8 * (tiles + 1) + 24 * place
        for tile, offset in pattern.offsets.items():
            fields[tile].append((pattern.tables, shift))
            codes[tile] = {at: code + (offset[at] << shift) for at, code in codes[tile].items()}

    def rescore(code: int, tile: int, step: Step) -> tuple[int, int]:
        source, target = step
        child = code + codes[tile][target] - codes[tile][source]
        change = pull[tile][target] - pull[tile][source]
        for tables, shift in fields[tile]:
            new, old = child >> shift & 0xFFFFFF, code >> shift & 0xFFFFFF
            change += 10 * (tables[source][new] - tables[target][old])
        return change, child

    start = places(puzzle.start).items()
    score = 10 * sum(estimates(views)) + sum(pull[tile][at] for tile, at in start)
    return (score, sum(codes[tile][at] for tile, at in start)), rescore


# ---- The construction: never short, but it always finishes ----


def route(links: Links, ends: list[int], inside: Container[int],
          is_wanted: Callable[[int], bool]) -> list[int]:
    """The shortest path from any wanted square to one of `ends`, or [] if there is none."""
    toward = dict.fromkeys(ends, -1)
    queue = list(ends)
    for square in queue:
        if is_wanted(square):
            path = [square]
            while toward[path[-1]] >= 0:
                path.append(toward[path[-1]])
            return path
        for near in links[square]:
            if near not in toward and near in inside:
                toward[near] = square
                queue.append(near)
    return []


class Workbench:
    """A board that changes in place and logs its steps."""

    def __init__(self, puzzle: Puzzle, state: State) -> None:
        self.links, self.width = puzzle.links, puzzle.width
        self.board, self.square = list(state), places(state)
        self.steps: list[Step] = []

    def is_full(self, square: int) -> bool:
        return self.board[square] != EMPTY

    def run(self, steps: Iterable[Step]) -> None:
        for source, target in steps:
            tile = self.board[source]
            self.board[source], self.board[target], self.square[tile] = EMPTY, tile, target
            self.steps.append((source, target))

    def shift(self, path: list[int]) -> None:
        """Bring an empty from the start of a path to its end. The squares between stay as full."""
        hole = 0
        for index in range(1, len(path)):
            if self.board[path[index]]:
                self.run((path[at], path[at - 1]) for at in range(index, hole, -1))
                hole = index

    def vacate(self, squares: Iterable[int], inside: Container[int]) -> None:
        """Empty these squares, using the nearest other empties."""
        wanted = dict.fromkeys(squares)

        def is_spare(square: int) -> bool:
            return self.board[square] == EMPTY and square not in wanted

        for square in wanted:
            if self.board[square]:
                self.shift(route(self.links, [square], inside, is_spare))

    def carry(self, tile: int, target: int, unlocked: set[int]) -> None:
        """Walk a tile toward the target for as long as an empty can be brought in front of it."""
        distance = flood(self.links, [target], unlocked, until=self.square[tile])
        while (at := self.square[tile]) != target:
            ahead = [n for n in self.links[at] if distance.get(n, MAX_SQUARES) < distance[at]]
            unlocked.remove(at)
            path = route(self.links, ahead, unlocked, lambda square: not self.board[square])
            unlocked.add(at)
            if not path:
                return
            self.shift([*path, at])


def construct(puzzle: Puzzle, work: Work) -> list[Step]:
    """Solve any solvable board by filling and locking its squares, far from the empties first."""
    bench, ending = Workbench(puzzle, puzzle.start), Workbench(puzzle, puzzle.goal)
    for region in regions(puzzle):
        holes = {square for square in region if puzzle.goal[square] == EMPTY}
        if not holes:
            continue
        # Every beginning of this order is connected, so the unlocked squares always are.
        order = list(flood(puzzle.links, flood(puzzle.links, [max(holes)], holes)))
        unlocked = set(order)
        ending.vacate(order[: len(holes)], unlocked)  # Aim for this, and undo it at the end.
        found = cliques(puzzle.links, region, puzzle.goal).values() if len(holes) == 1 else ()
        clique = {tile: tiles for tiles in found for tile in tiles}
        for target in reversed(order[len(holes) :]):
            tile = ending.board[target]
            bench.carry(tile, target, unlocked)
            if bench.board[target] == EMPTY:
                bench.shift(route(bench.links, [target], unlocked, bench.is_full)[::-1])
            if bench.board[target] != tile:
                exchange(bench, tile, target, unlocked, clique.get(tile, []))
            unlocked.remove(target)
            work.spend(1)  # Never limited here, but it shows progress.
    steps: list[Step] = []
    for step in bench.steps + undo(ending.steps):
        if steps and steps[-1] == step[::-1]:
            steps.pop()
        else:
            steps.append(step)
    return steps


def undo(steps: list[Step]) -> list[Step]:
    return [(target, source) for source, target in reversed(steps)]


Trick = tuple[tuple[int, ...], list[Step]]  # Squares that must be empty, and steps to run then.
Shares = dict[int, int]  # How many empties each piece of a region, a bit set, is to have.
Plan = list[tuple[Step, Shares]]


def exchange(bench: Workbench, tile: int, target: int, unlocked: set[int],
             clique: list[int]) -> None:
    """Put `tile` in the place of the one on `target`, leaving every locked tile where it is.

    Ignoring locks, bring both to a spot where a trick trades them and moves nothing else; then
    take back the steps that brought them. With one empty no trick swaps just two, so a third
    unlocked tile of their `clique` goes round with them.
    """
    links, tiles = bench.links, [tile, bench.board[target]]
    own = {bench.square[member] for member in clique}  # All of their block but one square.
    block = own | {n for at in own for n in links[at] if len(own.intersection(links[n])) > 1}
    area: Container[int] = block or range(len(links))
    hub = route(links, [target], area, lambda at: sum(n in area for n in links[at]) > 2)[0]
    spot = [hub]
    if clique:
        others = own - {bench.square[tile], target}
        tiles.append(bench.board[route(links, [target], unlocked, others.__contains__)[0]])
        spot, tour = three_cycle(links, hub, block, unlocked)

    def tricks(squares: tuple[int, ...]) -> list[Trick]:
        if clique:
            return [((hub,), tour)] if set(squares) == set(spot) else []
        # Swap a tile on a junction with one beside it, by parking each in an empty side.
        return [
            ((a, b), [(hub, a), (side, hub), (hub, b), (a, hub), (hub, side), (b, hub)])
            for hub, side in (squares, squares[::-1])
            if side in links[hub]
            for a, b in combinations([near for near in links[hub] if near != side], 2)
        ]

    began = len(bench.steps)
    steps = set_up(bench, tiles, flood(links, spot), tricks)
    preparation, place = bench.steps[began:], bench.square[tiles[1]]
    while bench.square[tile] != place:
        bench.run(steps)
    bench.run(undo(preparation))


def three_cycle(links: Links, hub: int, block: set[int],
                unlocked: set[int]) -> tuple[list[int], list[Step]]:
    """Find a round trip of the empty that rotates just three tiles: their squares, its steps.

    Once round a 2x2 does it. Otherwise take loops A and B through the hub. Going round A, round
    B, back round A and back round B swaps two pairs. Do that again with a loop turned, so that
    the pairs overlap in one tile, and only a cycle of three is left after a repeat or two.
    """
    sides, rest = [near for near in links[hub] if near in block], block - {hub}
    sides.sort(key=lambda side: side not in unlocked)  # The tiles to rotate are on that side.
    paths = [[hub, *route(links, [a], rest, b.__eq__), hub] for a, b in combinations(sides, 2)]
    loops = [list(zip(path[1:], path)) for path in paths]
    swaps = loops[0] + loops[1] + undo(loops[0]) + undo(loops[1])
    turns = [loop * times for loop in loops for times in (1, 2, 3)]
    found = []
    for steps in loops + [swaps + turn + swaps + undo(turn) for turn in turns]:
        origin = {source: source for source, _ in steps}
        for source, target in steps:
            origin[source], origin[target] = origin[target], origin[source]
        threes = [cycle for cycle in cycles(origin) if len(cycle) % 3 == 0]
        if [len(cycle) for cycle in threes] == [3]:
            found.append((threes[0], steps * (math.lcm(*map(len, cycles(origin))) // 3)))
            if len(steps) == 4:
                break
    return min(found, key=lambda trip: len(trip[1]))


def set_up(bench: Workbench, tiles: list[int], distance: dict[int, int],
           tricks: Callable[[tuple[int, ...]], list[Trick]]) -> list[Step]:
    """Move the tiles to where a trick works, and return its steps. `distance` leads there.

    The tiles cut their region into parts, and within a part the empties can go anywhere. So the
    search needs to know only the tiles' squares and how many empties each part has.
    """
    first_column = bit_set(range(0, len(bench.board), bench.width))
    parts = lru_cache(None)(partial(split_region, bench, bit_set(distance), first_column))
    holes = bit_set(empties(bench.board))
    squares = tuple(sorted(bench.square[tile] for tile in tiles))
    counts = tuple(popcount(part & holes) for part in parts(squares))
    plan: Plan = []
    visits: dict[tuple[int, ...], int] = {}
    heap, seen = [(0, 0, 0, squares, counts, plan)], {(squares, counts)}
    while True:
        _, _, cost, squares, counts, plan = heapq.heappop(heap)
        here = dict(zip(parts(squares), counts))
        for needs, steps in tricks(squares):
            if all(popcount(part & bit_set(needs)) <= here[part] for part in here):
                carry_out(bench, plan, needs, set(distance) - {bench.square[t] for t in tiles})
                return steps
        for step in ((source, target) for source in squares for target in bench.links[source]):
            after = tuple(sorted({*squares} ^ {*step}))
            for totals, shares in outcomes(here, step, partial(parts, after)):
                if (after, totals) not in seen:
                    seen.add((after, totals))
                    lacking = (max(0, shares[piece] - popcount(piece & holes)) for piece in shares)
                    total = cost + 1 + sum(lacking)
                    # Head greedily for the spot, but shun squares that keep coming up: in a maze
                    # a tile must often back away first, and there are many ways to fail to.
                    visits[after] = visits.get(after, 0) + 1
                    far = sum(distance[square] for square in after) + visits[after] // 4 * 40
                    rank = total + 30 * far
                    entry = rank, len(seen), total, after, totals, [*plan, (step, shares)]
                    heapq.heappush(heap, entry)


def outcomes(before: Shares, step: Step,
             parts_after: Callable[[], list[int]]) -> Iterator[tuple[tuple[int, ...], Shares]]:
    """A step may split the part that it enters, and that part's other empties must choose sides.

    For each choice, yield the empties in each new part, and in each piece of the part entered.
    """
    for part, count in before.items():
        if count and part >> step[1] & 1:
            after = parts_after()
            pieces = [new & part for new in after]
            kept = [
                (new >> step[0] & 1) + sum(before[old] for old in before if old & new & ~part)
                for new in after
            ]
            for shares in divisions(count - 1, list(map(popcount, pieces))):
                totals = tuple(a + b for a, b in zip(kept, shares))
                yield totals, {piece: share for piece, share in zip(pieces, shares) if share}


def carry_out(bench: Workbench, plan: Plan, needs: Iterable[int], free: set[int]) -> None:
    """Make the planned steps, sending empties ahead of each; then empty the squares in `needs`."""
    for (source, target), shares in plan:
        chosen = [target]
        for piece, share in shares.items():
            squares = [at for at in flood(bench.links, [target], free) if piece >> at & 1]
            chosen += sorted(squares, key=bench.is_full)[:share]
        bench.vacate(chosen, free)
        bench.run([(source, target)])
        free ^= {source, target}
    bench.vacate(needs, free)


def split_region(bench: Workbench, region: int, first_column: int,
                 squares: tuple[int, ...]) -> list[int]:
    """The connected parts, as bit sets, that are left of a region without these squares."""
    rest = region ^ bit_set(squares)
    edge = rest & bit_set(near for square in squares for near in bench.links[square])
    parts = []
    while rest:
        part, grown = 0, edge & -edge
        while grown != part and edge & ~grown:
            part = grown
            sideways = part << 1 & ~first_column | (part & ~first_column) >> 1
            grown = rest & (part | sideways | part << bench.width | part >> bench.width)
        parts.append(grown if edge & ~grown else rest)  # Every part touches the squares.
        rest, edge = rest ^ parts[-1], edge & ~parts[-1]
    return parts


def divisions(total: int, sizes: list[int]) -> Iterator[tuple[int, ...]]:
    """Every way to share out a total among pieces of these sizes, the most lopsided first."""
    if not sizes:
        yield ()
        return
    least, most = max(0, total - sum(sizes[1:])), min(total, sizes[0])
    for share in sorted(range(least, most + 1), key=lambda n: min(n - least, most - n)):
        for others in divisions(total - share, sizes[1:]):
            yield (share, *others)


def bit_set(squares: Iterable[int]) -> int:
    return sum(1 << square for square in set(squares))


def popcount(bits: int) -> int:
    return bin(bits).count("1")


# ==== 10. Rush Hour ===============================================================================
# A state has each vehicle's number, from 1, on its top left square alone. So a step is still a
# source and a target, and `astar`, `slide` and `replay` serve unchanged.

SIDE = 6
Car = namedtuple("Car", "line name squares stride")  # Its stride is 1 across, or SIDE down.
Traffic = namedtuple("Traffic", "cars red start")  # `red` is the number of the red car.


def parse_cars(text: str) -> Traffic | None:
    """Read a Rush Hour board in either form, or return None if the text is not one."""
    lines = [(number, line.strip()) for number, line in text_lines(text) if line.strip()]
    lines = [line for line in lines if not line[1].startswith("```")]
    if any(line.lower() in ("h", "v") for _, line in lines):
        lines = [line for line in lines if not line[1].startswith("# ")]
        return park([read_car(lines[at : at + 4]) for at in range(0, len(lines), 4)], 1, [])
    if any(not is_words(line) and set(line) & set("123456789") for _, line in lines):
        return None
    rows = [(n, "".join(row.split())) for n, line in lines for row in line.split("/") if row]
    grid = [(n, row) for n, row in rows if row.replace(".", "o").replace("#", "o").isalpha()]
    grid = [(n, row) for n, row in grid if len(row) in (SIDE, SIDE * SIDE)]
    if len("".join(row for _, row in grid)) > SIDE * SIDE:  # A title of six letters is no row.
        grid = [(n, row) for n, row in grid if not (row.isalpha() and row.istitle())]
    squares = [(number, letter) for number, row in grid for letter in row]
    if len(squares) < 4 * SIDE or {letter for _, letter in squares} <= set(".#x"):
        return None
    odd = [n for n, row in rows if grid[0][0] <= n <= grid[-1][0] and (n, row) not in grid]
    if odd or len(squares) != SIDE * SIDE:
        raise error([*odd, grid[0][0]][0], "a Rush Hour grid has six rows of six letters")
    return read_letters(squares)


def read_car(lines: list[Line]) -> Car:
    first, name = lines[0]
    if len(lines) < 4 or " " in name or not name.isprintable():
        raise error(first, "a vehicle is four lines: a name, 'x y', 'width height', 'h' or 'v'")
    numbers = []
    for number, text in lines[1:3]:
        pair = [parse_number(cell) for cell in text.replace(",", " ").split()]
        numbers += [value for value in pair if value is not None]
        if len(pair) != 2 or None in pair:
            raise error(number, f"expected two numbers for vehicle {name}, not {quote(text)}")
    (x, y, width, height), axis = numbers, lines[3][1].lower()
    if axis not in ("h", "v") or (height if axis == "h" else width) != 1 or not width * height:
        raise error(lines[3][0], f"{name} is {width} by {height}, which is not {quote(axis)}")
    if x + width > SIDE or y + height > SIDE:
        raise error(lines[1][0], f"vehicle {name} is off the {SIDE}x{SIDE} board")
    stride = 1 if axis == "h" else SIDE
    return Car(first, name, [y * SIDE + x + stride * at for at in range(width * height)], stride)


def read_letters(squares: list[Line]) -> Traffic:
    letters = [letter for _, letter in squares]
    walls = [square for square, letter in enumerate(letters) if letter in "x#"]
    if "".join(letters).islower() and letters.count("x") == 2 and "xx" in "".join(letters):
        raise error(squares[walls[0]][0], "'xx' is unclear: write XX for the red car, ## for walls")
    cars = []
    for name in sorted(sorted(set(letters) - set(".ox#")), key=str.upper):
        own = [square for square, letter in enumerate(letters) if letter == name]
        stride = 1 if own[0] // SIDE == own[-1] // SIDE else SIDE
        cars.append(Car(squares[own[0]][0], name, own, stride))
        if len(own) < 2 or own != list(range(own[0], own[-1] + 1, stride)):
            raise error(cars[-1].line, f"{quote(name)} is not one straight vehicle")
    names = [car.name for car in cars]
    reds = [names.index(name) + 1 for name in "XAa" if name in names]
    if not reds:
        raise error(squares[0][0], "there is no red car: call it X or A")
    return park(cars, reds[0], walls)


def park(cars: list[Car], red: int, walls: list[int]) -> Traffic:
    if cars[red - 1].stride != 1:
        raise error(cars[red - 1].line, f"the red car {cars[red - 1].name} must be horizontal")
    start = [WALL if square in walls else EMPTY for square in range(SIDE * SIDE)]
    owners: dict[int, Car] = {}
    for number, car in enumerate(cars, 1):
        start[car.squares[0]] = number
        for square in car.squares:
            if owners.setdefault(square, car) is not car:
                raise error(car.line, f"vehicle {car.name} overlaps {owners[square].name}")
    return Traffic(cars, red, tuple(start))


def covered(car: Car, square: int) -> range:
    return range(square, square + car.stride * len(car.squares), car.stride)


def car_successors(traffic: Traffic, seen: set[int] | None = None) -> Successors:
    """The legal slides: by direction, then the vehicle's place in the file, then distance.

    With `seen`, each state is offered only once. Breadth-first, that is by its canonical path.
    """
    walls = bit_set(square for square, held in enumerate(traffic.start) if held == WALL)
    # The squares that a vehicle covers, and far above them its own: the sum tells a state apart.
    masks = [[bit_set(covered(car, at)) + (at << 64 + 6 * index) for at in range(SIDE * SIDE)]
             for index, car in enumerate(traffic.cars)]

    def slides(index: int, source: int, stride: int) -> list[tuple[int, int, Step]]:
        """Each slide as far as the edge: the last square that it needs, and the change of sum."""
        front = covered(traffic.cars[index], source)[-1 if stride > 0 else 0]
        along = front % SIDE if abs(stride) == 1 else front // SIDE
        gaps = [stride * far for far in range(1, SIDE - along if stride > 0 else along + 1)]
        return [(1 << front + gap, masks[index][source + gap] - masks[index][source],
                 (source, source + gap)) for gap in gaps if source + gap < SIDE * SIDE]

    lanes = [(index, [slides(index, source, stride) for source in range(SIDE * SIDE)])
             for stride in (1, SIDE, -1, -SIDE)
             for index, car in enumerate(traffic.cars) if car.stride == abs(stride)]

    def legal_steps(state: State) -> list[Step]:
        squares = list(map(state.index, range(1, len(masks) + 1)))
        taken, steps = walls + sum(map(list.__getitem__, masks, squares)), []
        met = set() if seen is None else seen
        for index, lane in lanes:
            for bit, change, step in lane[squares[index]]:
                if taken & bit:
                    break
                if taken + change not in met:
                    met.add(taken + change)
                    steps.append(step)
        return steps

    return legal_steps


def car_game(traffic: Traffic, limit: int | None) -> Game:
    """The rules of one board, in the form that the tools and the command line take."""
    red, legal_steps = traffic.cars[traffic.red - 1], car_successors(traffic)
    exit_square = red.squares[0] // SIDE * SIDE + SIDE - len(red.squares)

    def is_goal(state: State) -> bool:
        return bool(state[exit_square] == traffic.red)

    def search(state: State, work: Work) -> Solution | None:
        work.limit = math.inf if limit is None else limit
        work.begin("breadth-first")
        new_steps = lru_cache(None)(car_successors(traffic, set()))  # `follow` asks again.
        steps = astar(state, is_goal, new_steps, no_estimate(), work)
        return None if steps is None else Solution(SIDE, state, tuple(steps), True, len(steps))

    def name(state: State, step: Step) -> str:
        car = traffic.cars[state[step[0]] - 1]
        return f"{car.name} {abs(step[1] - step[0]) // car.stride} {direction(SIDE, step)}"

    def cells(state: State) -> list[tuple[int, str]]:
        drawn = [(held, "#" if held == WALL else ".") for held in state]
        for number, car in enumerate(traffic.cars, 1):
            for square in covered(car, state.index(number)):
                drawn[square] = number, car.name
        return drawn

    def reason(work: Work) -> str | None:
        stuck = search(traffic.start, work) is None
        return f"the red car {red.name} can never reach the right edge" if stuck else None

    aim = f"Bring {red.name} to the right edge."
    return Game(SIDE, traffic.start, is_goal, legal_steps, search, reason, name, cells, aim, None)


def format_car_moves(game: Game, solution: Solution) -> Iterator[str]:
    states = replay(solution.start, solution.steps)
    return (game.name(state, step) + "\n" for state, step in zip(states, solution.steps))


# ==== 11. Tools: check, shuffle, play =============================================================


class Game(namedtuple("Game", "width start is_goal successors solve reason name cells aim puzzle")):
    """What the tools need to know of a board, be it tiles or Rush Hour."""

    start: State
    is_goal: Callable[[State], bool]
    successors: Successors
    solve: Callable[[State, Work], Solution | None]
    reason: Callable[[Work], str | None]  # Why the start has no solution, if so.
    name: Callable[[State, Step], str]  # A step as a line of moves has it.
    cells: Callable[[State], list[tuple[int, str]]]  # Each square's piece and label.
    puzzle: Puzzle | None  # None for Rush Hour.


def puzzle_game(puzzle: Puzzle, search: Callable[..., Solution | None]) -> Game:
    labels = square_labels(max(puzzle.start))
    return Game(puzzle.width, puzzle.start, puzzle.goal.__eq__, successors(puzzle),
                solve=lambda state, work: search(puzzle._replace(start=state), work=work),
                reason=lambda work: obstacle(puzzle),
                name=lambda state, step: f"{state[step[0]]} {direction(puzzle.width, step)}",
                cells=lambda state: [(tile, labels[tile].strip()) for tile in state],
                aim="Put the tiles in order.", puzzle=puzzle)


def read_move(text: str) -> str | None:
    """Bring `3 L`, `3l`, `3 left` or `RE 1 L` to one spelling; None if it is not a move."""
    *words, last = text.upper().split() or [""]
    if not words:
        words, last = [last[:-1]], last[-1:]
    is_direction = last in DIRECTIONS or last.lower() in DIRECTIONS.values()
    if is_direction and len(words) <= 2 and parse_number(words[-1]) is not None:
        return " ".join([*words, last[0]])
    return None


def steps_named(game: Game, state: State, move: str) -> list[Step]:
    """The legal steps that a move may mean: several, if vehicles share a name."""
    return [step for step in game.successors(state) if game.name(state, step).upper() == move]


def why_not(game: Game, state: State, move: str) -> str:
    """Why a move is not legal."""
    name, *distance, letter = move.split()
    squares = [at for at, (_, label) in enumerate(game.cells(state)) if label.upper() == name]
    if not squares or bool(distance) == bool(game.puzzle):
        return "no such piece is on the board"
    target = squares[0] + {"R": 1, "D": game.width, "L": -1, "U": -game.width}[letter]
    if distance:
        return "the vehicle cannot slide so far that way"
    if not 0 <= target < len(state) or direction(game.width, (squares[0], target)) != letter:
        return "a tile cannot leave the board or wrap round its edge"
    return f"a {'wall' if state[target] == WALL else 'tile'} is in the way"


def count(moves: int) -> str:
    return f"{moves} move{'' if moves == 1 else 's'}"


# ---- Checking an answer ----

MAX_ANSWER_BYTES = 8 * MAX_BYTES


def check(game: Game, text: str, best: Callable[[], Solution | None], strict: bool) -> str:
    """Return what is right about an answer, or raise PuzzleError at its first bad line.

    `best` gives the solver's own answer, and `strict` makes a longer one wrong.
    """
    lines = text_lines(text, MAX_ANSWER_BYTES)
    claims = [n for n, line in lines if line.strip().lower().startswith("no solution")]
    if claims and game.reason(Work()) is None:
        raise error(claims[0], "it says No solution, but the board has one")
    first = next((line for _, line in lines if read_move(line) or not is_remark(line)), "")
    replay_lines = check_boards if game.puzzle and not read_move(first) else check_moves
    numbers, solved = replay_lines(game, lines)
    moves = max(0, len(numbers) - 1)
    if claims:
        return "no solution"
    if not numbers and (lines or not solved):  # An empty list of moves suits a solved start.
        raise error(1, "there are no boards or moves in the answer")
    if not solved:
        raise error(numbers[-1], f"it stops early: the board is not solved after {count(moves)}")
    solution = best()
    assert solution, "the answer has just been replayed to the goal"
    if moves == solution.lower_bound:
        return f"{count(moves)}, shortest"
    if not solution.shortest:
        return f"{count(moves)}, shortest not known"
    verdict = f"{count(moves)}, shortest is {len(solution.steps)}"
    if strict:
        raise error(numbers[len(solution.steps) + 1], verdict)
    return verdict


def is_remark(line: str) -> bool:
    return is_words(line) or RULE_MARKS.issuperset(line)


def check_moves(game: Game, lines: list[Line]) -> tuple[list[int], bool]:
    """Replay a list of moves. Return the line of each state, and whether the last is a goal."""
    states, numbers = {game.start}, []
    for number, line in lines:
        if move := read_move(line):
            before = min(states)
            states = {slide(state, s) for state in states for s in steps_named(game, state, move)}
            if not states:
                raise error(number, f"{quote(line)} is not legal: {why_not(game, before, move)}")
            numbers.append(number)
        elif not is_remark(line):
            raise error(number, f"{quote(line)} is not a move")
    return numbers[:1] + numbers, any(map(game.is_goal, states))


def check_boards(game: Game, lines: list[Line]) -> tuple[list[int], bool]:
    """Replay a list of boards. Return the line of each, and whether the last is the goal."""
    state, numbers, width = game.start, [], game.width
    board: list[int | None] = []
    lines = [(n, line) for n, line in lines if not (is_words(line) or read_move(line))]
    for row in split_rows(lines):
        if not board and len(row.cells) != width and size_line(row) == (len(state) // width, width):
            continue
        if not board:
            numbers.append(row.line)
        board += map(parse_cell, row.cells)
        flat = len(row.cells) == len(board) == len(state)
        if None in board[-len(row.cells) :] or not (flat or len(row.cells) == width):
            raise error(numbers[-1], f"{quote(row.text)} is not a row of {width} squares")
        if len(board) == len(state):
            before, state, board = state, tuple(tile or EMPTY for tile in board), []
            if len(numbers) == 1 and state != before:
                raise error(numbers[-1], "the first board is not the start")
            if len(numbers) > 1 and (fault := bad_step(game, before, state)):
                raise error(numbers[-1], fault)
    if board:
        raise error(numbers[-1], "it stops early, in the middle of a board")
    return numbers, game.is_goal(state)


def bad_step(game: Game, before: State, after: State) -> str | None:
    """Why one board cannot follow another, or None if it can."""
    changed = [square for square in range(len(before)) if before[square] != after[square]]
    if any(WALL in (before[square], after[square]) for square in changed):
        return "a wall moved"
    if sorted(before[at] for at in changed) != sorted(after[at] for at in changed):
        return "a tile is missing, repeated or unknown"
    moved = sorted(after[square] for square in changed if after[square] != EMPTY)
    if len(moved) > 1:
        number = "two" if len(moved) == 2 else len(moved)
        return f"{number} tiles moved at once, {moved[0]} and {moved[1]} among them"
    if not moved:
        return "no tile moved"
    if (before.index(moved[0]), after.index(moved[0])) in game.successors(before):
        return None
    gap, width = changed[1] - changed[0], game.width
    if gap == 1:
        return f"tile {moved[0]} wraps round the edge"
    if gap == len(before) - width or (gap == width - 1 and changed[0] % width == 0):
        return f"tile {moved[0]} jumps from edge to edge, or wraps round"
    return f"tile {moved[0]} jumps to a square that is not next to it"


# ---- Shuffling ----


def shuffle(puzzle: Puzzle, seed: int) -> State:
    """A random solvable start: the goal, with every clique reordered and the empties moved."""
    from random import Random

    chance = Random(str(seed)).random  # Its other methods may differ between Python versions.

    def mixed(items: list[int]) -> list[int]:
        return sorted(items, key=lambda _: chance())

    for _ in range(20):  # A tiny board may land on its goal by chance, or have no other state.
        bench, renamed = Workbench(puzzle, puzzle.goal), {EMPTY: EMPTY, WALL: WALL}
        for region in regions(puzzle):
            for (kind, _, _), tiles in cliques(puzzle.links, region, puzzle.goal).items():
                turn = int(chance() * len(tiles))
                order = tiles[turn:] + tiles[:turn] if kind == RING else mixed(tiles)
                if kind == EVEN and is_odd(tiles, order):
                    order[0], order[1] = order[1], order[0]
                renamed.update(zip(tiles, order))
            holes = sum(puzzle.goal[square] == EMPTY for square in region)
            bench.vacate(mixed(region)[:holes], set(region))
        state = tuple(renamed[tile] for tile in bench.board)
        if state != puzzle.goal:
            break
    return state


# ---- Playing and animating ----

ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
KEYS = {"\t": "next", "u": "undo", "h": "hint", "s": "solve", "q": "quit", "\x04": "quit"}
KEY_HELP = "arrows slide, Tab chooses a piece, u undo, h hint, s solve, q quit"
LINE_HELP = "Type left, right, up, down, a move such as 3 L, undo, hint, solve or quit."


class Screen:
    """Shows boards: redrawn in place on a terminal that has room, else one after another.

    Inside a `with` block, keys arrive singly and unechoed if `keys` is true.
    """

    def __init__(self, game: Game) -> None:
        self.game, self.drawn = game, 0
        self.wide = max(len(label) for _, label in game.cells(game.start))
        columns, rows = os.get_terminal_size(sys.stdout.fileno()) if sys.stdout.isatty() else (1, 1)
        fits = game.width * (self.wide + 2) <= (columns or 80)
        fits &= len(game.start) // game.width + 4 <= (rows or 24)
        self.live = fits and os.environ.get("TERM") != "dumb"
        self.keys = self.live and os.name == "posix" and os.isatty(0)

    def __enter__(self) -> None:
        if self.keys:
            import termios

            self.restore = partial(termios.tcsetattr, 0, termios.TCSAFLUSH, termios.tcgetattr(0))
            mode = termios.tcgetattr(0)
            mode[3] &= ~(termios.ICANON | termios.ECHO)
            mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
            mode[6][termios.VSUSP] = mode[6][termios.VQUIT] = 0  # They would skip the restoring.
            termios.tcsetattr(0, termios.TCSANOW, mode)

    def __exit__(self, *fault: object) -> None:
        if self.keys:
            self.restore()

    def show(self, state: State, message: str, marked: int | None = None) -> None:
        """Draw a board with a message below. In place, the `marked` piece stands out."""
        cells = [(piece, label.rjust(self.wide)) for piece, label in self.game.cells(state)]
        if self.live:
            on, off = ("", "") if os.environ.get("NO_COLOR") else ("\x1b[1;7;36m", "\x1b[0m")
            labels = [f"{on}[{it}]{off}" if piece == marked else f" {it} " for piece, it in cells]
            frame = f"{format_grid(self.game.width, labels, '')}\n{message}\n"
            # Go up over the last frame and clear it. With wrapping off, its lines can be counted.
            back = f"\r\x1b[{self.drawn}A\x1b[J" if self.drawn else ""
            frame = f"{back}\x1b[?7l{frame}\x1b[?7h"
        else:
            board = format_grid(self.game.width, [it for _, it in cells], " " * (self.wide > 1))
            frame = ("\n" if self.drawn else "") + board + (f"{message}\n" if message else "")
        print(frame, end="", flush=True)
        self.drawn = frame.count("\n")

    def animate(self, solution: Solution) -> None:
        total = len(solution.steps)
        states = replay(solution.start, solution.steps)
        for number, (state, step) in enumerate(zip(states, solution.steps), 1):
            time.sleep(min(0.25, 15 / total) if self.live else 0)
            note = f"Move {number} of {total}: {self.game.name(state, step)}"
            self.show(slide(state, step), note, state[step[0]])

    def commands(self) -> Iterator[str]:
        """What the player asks for, by keys or by lines. An arrow is ESC [ A or the like."""
        while not self.keys and (line := read_stdin(200, line=True)):
            if line.strip():
                yield line.decode(errors="replace").strip().lower()
        escape = False
        while self.keys and (key := os.read(0, 1).decode("latin-1")):
            if command := ARROWS.get(key) if escape and key in ARROWS else KEYS.get(key):
                yield command
            escape = key == "\x1b" or (escape and key in "[O0123456789;")


class Player:
    """A game in progress. Each command changes it, and returns something to tell the player."""

    def __init__(self, game: Game, screen: Screen) -> None:
        self.game, self.screen, self.states = game, screen, [game.start]
        self.chosen: int | None = None  # With keys, the piece that moves when several could.
        self.plan = lru_cache(None)(lambda state: game.solve(state, Work()))

    def play(self) -> None:
        game, screen, commands = self.game, self.screen, self.screen.commands()
        reason, command = game.reason(Work()), ""
        message = f"No solution: {reason}." if reason else game.aim if screen.live else ""
        while not game.is_goal(self.states[-1]):
            moves = count(len(self.states) - 1)
            status = f"{moves}. {message}\n{KEY_HELP}" if screen.keys else message
            screen.show(self.states[-1], status, self.chosen)
            if (command := next(commands, "quit")) == "quit":
                print(f"Stopped after {moves}.")
                return
            message = self.obey(command, self.states[-1])
        if command != "solve":
            screen.show(self.states[-1], "")
        best = self.plan(game.start)
        assert best, "the player has just solved it"
        shortest = f"{'' if best.shortest else 'at least '}{best.lower_bound}"
        print(f"Solved in {count(len(self.states) - 1)}; the shortest is {shortest}.")

    def obey(self, command: str, state: State) -> str:
        game = self.game
        if command == "undo":
            if len(self.states) == 1:
                return "There is nothing to undo."
            self.states.pop()
        elif command in ("hint", "solve"):
            if (solution := self.plan(state)) is None:
                return "There is no solution from here."
            if command == "hint":
                self.chosen = state[solution.steps[0][0]]
                return f"Hint: {game.name(state, solution.steps[0])} ({len(solution.steps)} to go)"
            self.screen.animate(solution)
            self.states += solution.boards[1:]
        elif command == "next":
            movable = sorted({state[source] for source, _ in game.successors(state)})
            later = [piece for piece in movable if piece > (self.chosen or 0)]
            self.chosen = next(iter(later + movable), None)
        elif command in DIRECTIONS.values():
            steps = [step for step in game.successors(state)
                     if abs(step[1] - step[0]) in (1, game.width)
                     and DIRECTIONS[direction(game.width, step)] == command]
            chosen = [step for step in steps if self.screen.keys and state[step[0]] == self.chosen]
            if len(chosen or steps) != 1:
                names = ", ".join(game.name(state, step) for step in steps)
                return f"Choose one: {names}" if steps else f"Nothing can slide {command}."
            self.move(state, (chosen or steps)[0])
        elif move := read_move(command):
            if not (steps := steps_named(game, state, move)):
                return f"That is not legal: {why_not(game, state, move)}."
            self.move(state, steps[0])
        else:
            return LINE_HELP
        return ""

    def move(self, state: State, step: Step) -> None:
        self.chosen, after = state[step[0]], slide(state, step)
        # A vehicle that slides on, a square at a time, is still making one move.
        for before in self.states[-2:-1]:
            longer = before.index(self.chosen), step[1]
            if longer in self.game.successors(before) and slide(before, longer) == after:
                self.states.pop()
        self.states.append(after)


# ==== 12. Command line ============================================================================

HELP = """\
usage: tile_game.py [options] PATH...

Print each board of the shortest solution of a sliding-tile puzzle, or `No solution`.
A PATH is a board file (tiles or Rush Hour), a folder of them, or - for standard input.

  --moves          print moves such as `3 R` instead of boards
  --goal G         a board file, empty-first or snail
  --solvable       only say whether there is a solution, and if not, why
  --save           write each result to <file>_sol instead
  --stats          print counters on standard error
  --heuristic H    plain A* only, with manhattan, misplaced or none
  --shortest       never settle for a longer answer
  --fast           give a good answer soon, without trying to prove it shortest
  --limit N        the work limit, in states
  --check T        judge the answer in file T, or each file in folder T
  --shuffle SEED   print a random solvable start for this board
  --play           play the board
  --animate        show the solution in place on a terminal
  --help           print this text
  --version        print the version

exit status: 0 an answer, 1 a wrong answer under --check, 2 bad input, 3 out of work or memory

examples:
  python tile_game.py examples/sample.txt
  python tile_game.py --moves --goal snail examples/eight.txt
  python tile_game.py --check answers/ examples/sample.txt
  python tile_game.py --play examples/rush-hour.txt
"""
# Importing argparse would take longer than solving an ordinary board, so options are read here.
FLAGS = "--moves --solvable --save --stats --shortest --fast --play --animate --help --version"
VALUED = "--goal --heuristic --limit --check --shuffle"
SEARCHING = "--moves --check --play --animate --heuristic --shortest --fast --limit"
EXCLUDES = {
    "--fast": "--shortest --heuristic",
    "--solvable": f"--shuffle {SEARCHING}",
    "--shuffle": f"--save --stats {SEARCHING}",
    "--check": "--moves --save --play --animate",
    "--play": "--moves --save --stats --animate",
    "--animate": "--moves --save",
}


def read_options(argv: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Split the arguments into options, each with its value, and paths."""
    options: dict[str, str] = {}
    paths: list[str] = []
    for word in (words := iter(argv)):
        name, equals, value = ("--help" if word == "-h" else word).partition("=")
        if word == "--":
            paths += words
        elif word == "-" or not word.startswith("-"):
            paths.append(word)
        elif name in VALUED.split():
            value = value if equals else next(words, "")
            if not value or value.startswith("--") or options.setdefault(name, value) != value:
                raise PuzzleError(f"{name} needs one value")
        elif name in FLAGS.split() and not equals:
            options[name] = ""
        else:
            raise PuzzleError(f"unknown option {quote(word)} (see --help)")
    return options, paths


def check_options(options: dict[str, str], paths: list[str]) -> None:
    for name, other in product(options, options):
        if other in EXCLUDES.get(name, "").split():
            raise PuzzleError(f"{name} and {other} cannot be used together")
    if options.get("--heuristic", "none") not in HEURISTICS:
        raise PuzzleError("--heuristic must be manhattan, misplaced or none")
    if not parse_number(options.get("--limit", "1"), 40):
        raise PuzzleError("--limit must be a whole number, 1 or more")
    if parse_number(options.get("--shuffle", "0").removeprefix("-"), 40) is None:
        raise PuzzleError("--shuffle needs a whole number as its seed")
    if not paths:
        raise PuzzleError("give a board file, a folder, or - for standard input (see --help)")
    if is_batch(paths) and options.keys() & {"--check", "--play"}:
        raise PuzzleError("--check and --play take one board file")
    if "-" in paths and options.keys() & {"--save", "--play"}:
        raise PuzzleError("--save and --play need a board file, not standard input")
    if [*paths, options.get("--goal"), options.get("--check")].count("-") > 1:
        raise PuzzleError("standard input can be read only once")


def is_batch(paths: list[str]) -> bool:
    return len(paths) > 1 or (paths[0] != "-" and os.path.isdir(paths[0]))


def read_text(path: str, most: int = MAX_BYTES) -> str:
    """Read a file, but never more than the limit: it may be an endless stream."""
    try:
        if path == "-":
            data = read_stdin(most + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(most + 1)
    except OSError as fault:
        raise PuzzleError(f"cannot read it: {fault.strerror}") from None
    if len(data) > most:
        raise error(1, f"the file is over the limit of {most // 2**20} MB")
    # A stray byte is harmless in a title, and is reported like any other typo in a row.
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8", "replace")


def read_stdin(most: int, line: bool = False) -> bytes:
    """Standard input may be closed, or be a StringIO that a calling program has put there."""
    stream = getattr(sys.stdin, "buffer", sys.stdin or io.BytesIO())
    data = stream.readline(most) if line else stream.read(most)
    return data.encode() if isinstance(data, str) else bytes(data)


def files_in(folder: str, skip_suffix: str = "/") -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError as fault:
        raise PuzzleError(f"cannot read it: {fault.strerror}") from None
    names = [name for name in names if not (name.startswith(".") or name.endswith(skip_suffix))]
    paths = [os.path.join(folder, name) for name in names]
    # A pipe would block the rest. A broken link stays in, to be reported.
    paths = [path for path in paths if os.path.isfile(path) or not os.path.exists(path)]
    if not paths:
        raise PuzzleError("the folder has no files to read")
    return paths


def save(path: str, chunks: Iterable[str]) -> None:
    """Write under a hidden name and then rename, so that no one ever sees half a file."""
    draft = os.path.join(os.path.dirname(path), f".tile_game-{os.urandom(8).hex()}")
    try:
        with open(draft, "x", encoding="utf-8", newline="\n") as file:
            file.writelines(chunks)
        os.replace(draft, path)
    except OSError as fault:
        raise PuzzleError(f"cannot write {path}: {fault.strerror}") from None
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def warn(line: str, end: str = "\n") -> None:
    try:
        if sys.stderr is not None:  # If it is closed, `print` would fall back on stdout.
            print(line, end=end, file=sys.stderr, flush=True)
    except OSError:
        silence(2)


def silence(descriptor: int) -> None:
    """Give up on a broken stream. Python would flush it again on exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def guarded(path: str, action: Callable[[str], int | None]) -> int:
    """Run one file's work and return its status. A fault becomes one line on stderr."""
    try:
        return action(path) or 0
    except PuzzleError as fault:
        status, cause = 2, str(fault)
    except WorkLimitError as fault:
        status, cause = 3, f"{fault}; try a higher --limit, or without --heuristic and --shortest"
    except MemoryError:
        status, cause = 3, "out of memory; try --moves, --fast or a lower --limit"
    warn(printable(f"{path}: {cause}"))
    return status


class Command:
    """One run of the command line: its options, and what to do with each board."""

    def __init__(self, options: dict[str, str], paths: list[str]) -> None:
        self.options, self.paths, self.goal = options, paths, options.get("--goal")
        self.files: list[str] = []
        self.on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self.gap = ""  # What goes before the next result of a batch.

    def run(self) -> int:
        named = self.goal in ("empty-first", "snail")
        if self.goal and not named and guarded(self.goal, self.load_goal):
            return 2
        statuses = [guarded(path, self.gather) for path in self.paths]
        for path in sorted(self.files):
            statuses.append(guarded(path, self.answer))
            if len(self.files) > 1:
                gc.collect()  # A recursive search refers to itself, and so would linger.
        return max(statuses)

    def load_goal(self, path: str) -> None:
        self.goal = read_text(path)
        read_board(self.goal)

    def gather(self, path: str) -> None:
        self.files += files_in(path, "_sol") if is_batch([path]) else [path]

    def load(self, path: str) -> Game:
        text, options = read_text(path), self.options
        limit = parse_number(options.get("--limit", ""), 40)
        if traffic := parse_cars(text):
            if options.keys() & {"--goal", "--heuristic", "--shuffle"}:
                raise PuzzleError("--goal, --heuristic and --shuffle do not apply to Rush Hour")
            return car_game(traffic, limit)
        search = partial(solve, heuristic=options.get("--heuristic"), limit=limit,
                         shortest="--shortest" in options, fast="--fast" in options)
        puzzle = parse(text)
        try:
            return puzzle_game(with_goal(puzzle, self.goal), search)
        except PuzzleError as fault:
            raise PuzzleError(f"{options['--goal']}: {fault}") from None

    def answer(self, path: str) -> int:
        game = self.load(path)
        if "--check" in self.options:
            return guarded(self.options["--check"], partial(self.judge, game))
        if "--play" in self.options:
            with (screen := Screen(game)):
                Player(game, screen).play()
        elif "--shuffle" in self.options and game.puzzle:
            start = shuffle(game.puzzle, int(self.options["--shuffle"]))
            self.emit(path, [format_board(game.width, start)])
        elif "--solvable" in self.options:
            began, reason = time.perf_counter(), game.reason(work := Work())
            self.emit(path, [f"No solution\n{reason}\n" if reason else "Solvable\n"])
            self.report(None, work, began)
        else:
            self.present(game, path, self.search(game))
        return 0

    def search(self, game: Game) -> Solution | None:
        """Solve, with progress on a terminal once it has taken a second."""
        began = time.perf_counter()
        due = began + 1

        def progress(work: Work) -> None:
            nonlocal due
            if time.perf_counter() > due:
                due = time.perf_counter() + 0.2
                line = f"{work.method}: at least {work.bound} moves, {work.spent:,} states"
                warn(f"\r{line}\x1b[K", end="")

        try:
            solution = game.solve(game.start, work := Work(progress if self.on_terminal else None))
        finally:
            if due > began + 1:
                warn("\r\x1b[K", end="")
        self.report(solution, work, began)
        return solution

    def report(self, solution: Solution | None, work: Work, began: float) -> None:
        if "--stats" in self.options:
            warn(f"moves: {len(solution.steps) if solution else 'none'}")
            warn(f"shortest: {'yes' if solution and solution.shortest else 'no'}")
            warn(f"method: {work.method}\nexpanded: {work.expanded}\ngenerated: {work.generated}")
            warn(f"seconds: {time.perf_counter() - began:.3f}")

    def present(self, game: Game, path: str, solution: Solution | None) -> None:
        if solution is None:
            self.emit(path, [format_solution(None)])
            if self.on_terminal:
                warn(printable(f"{path}: {game.reason(Work())}"))
        elif "--animate" in self.options and (screen := Screen(game)).live:
            self.emit(path, [])
            with screen:
                screen.show(game.start, "Start")
                screen.animate(solution)
        elif not game.puzzle:
            self.emit(path, format_car_moves(game, solution))
        elif "--moves" in self.options:
            self.emit(path, format_moves(solution))
        else:
            self.emit(path, format_boards(solution))
        if solution and not solution.shortest:
            warn(f"{printable(path)}: {len(solution.steps)} moves, not proved shortest; "
                 f"at least {solution.lower_bound} are needed")

    def emit(self, path: str, chunks: Iterable[str]) -> None:
        if "--save" in self.options:
            save(path + "_sol", chunks)
            return
        if is_batch(self.paths):
            print(f"{self.gap}==> {printable(path)} <==")
        self.gap = "\n"
        sys.stdout.writelines(chunks)
        sys.stdout.flush()

    def judge(self, game: Game, target: str) -> int:
        best = lru_cache(None)(partial(self.search, game))

        def judge_file(path: str) -> int:
            text = read_text(path, MAX_ANSWER_BYTES)
            try:
                status, verdict = 0, f"OK: {check(game, text, best, '--shortest' in self.options)}"
            except PuzzleError as fault:
                status, verdict = 1, f"WRONG: {fault}"
            name = "" if path == target else f"{os.path.basename(path)}: "
            print(printable(name + verdict), flush=True)
            return status

        files = files_in(target) if is_batch([target]) else [target]
        return max(guarded(path, judge_file) for path in files)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would write CRLF.
        sys.stdout.reconfigure(newline="\n", errors="backslashreplace")

    def run(program: str) -> int:
        options, paths = read_options(sys.argv[1:] if argv is None else argv)
        if "--help" in options or "--version" in options:
            print(HELP if "--help" in options else f"{program} {__version__}\n", end="")
            return 0
        check_options(options, paths)
        return Command(options, paths).run()

    try:
        if sys.stdout is None:
            raise OSError(0, "it is closed")
        status = guarded("tile_game.py", run)
        sys.stdout.flush()
    except OSError as fault:
        silence(1)
        if isinstance(fault, BrokenPipeError):
            return 141  # As if by SIGPIPE, like other commands before `| head`.
        warn(f"tile_game.py: cannot write the output: {fault.strerror}")
        return 2
    return status


def script() -> None:
    """`main` as a whole process: a signal first unwinds it, and then ends it as that signal."""
    gc.set_threshold(5_000_000)  # A search makes millions of tuples, and hardly any garbage.

    def unwind(number: int, frame: object) -> None:
        raise KeyboardInterrupt(number)

    try:
        if len(sys.argv) > 2:  # With no option there is nothing to clean up: spare the import.
            import signal

            signal.signal(signal.SIGTERM, unwind)
        sys.exit(main())
    except KeyboardInterrupt as interrupt:
        import signal

        number = interrupt.args[0] if interrupt.args else signal.SIGINT
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)


if __name__ == "__main__":
    script()
