#!/usr/bin/env python3
"""Solve sliding-tile puzzles: `python tile_game.py input.txt`.

Sections 1 to 5 are a whole solver, and need nothing from the rest of the file.
Start with the function `assignment`, at their end. Section 6 has a map of the
rest.

A board has numbered tiles, `.` for an empty square and `#` for a wall. A move
slides a tile into an empty square next to it. In the goal, the tiles are in
order and the empty squares come last.

A board may have many shortest solutions, and we always print the same one,
which we call *canonical*. To choose between two solutions, look at the first
move in which they differ. Prefer the move that slides a tile right, then down,
then left, then up. If the direction is the same, prefer the smaller tile number.
"""

from __future__ import annotations

import heapq
import sys
from collections import namedtuple

# The needless assignment to `_` is on purpose. Python 3.7 and earlier cannot run
# this file at all. They report that line as a syntax error, advice and all.
if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit(_ := "tile_game.py needs Python 3.9 or later: try python3")

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

# ==== 1. The puzzle ==========================================================
# Squares are numbered from 0 in reading order, and a *state* says what each one
# holds. A tile's *home* is its square in the goal.
#
#     The board    Its squares    Its state
#        .13          0 1 2       (EMPTY, 1, 3, WALL, 2, EMPTY)
#        #2.          3 4 5

EMPTY = 0
WALL = -1

State = tuple[int, ...]
Step = tuple[int, int]  # A tile slides from a source square to a target square.
Path = list[Step]


class Puzzle(namedtuple("Puzzle", "width start goal")):
    """A board's width, the state that it starts in, and the state to reach."""

    # `namedtuple` has made these three fields. Here we only give their types.
    width: int
    start: State
    goal: State

    @cached_property
    def height(self) -> int:
        """The number of rows."""
        return len(self.start) // self.width

    @cached_property
    def empty_count(self) -> int:
        """The number of empty squares."""
        return self.start.count(EMPTY)

    @cached_property
    def homes(self) -> dict[int, int]:
        """Each tile's square in the goal."""
        return places(self.goal)

    @cached_property
    def free(self) -> list[int]:
        """The squares that are not walls."""
        squares = range(len(self.start))
        return [square for square in squares if self.start[square] != WALL]

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each square, the free squares to its left, above, right and below."""
        free = set(self.free)
        neighbours: list[list[int]] = [[] for _ in self.start]
        for square in self.free:
            column = square % self.width
            left = square - 1 if column > 0 else None
            right = square + 1 if column < self.width - 1 else None
            above, below = square - self.width, square + self.width
            for near in left, above, right, below:
                if near in free:
                    neighbours[square].append(near)
        return neighbours


def places(state: State) -> dict[int, int]:
    """Map each tile to the square that it is on."""
    return {tile: square for square, tile in enumerate(state) if tile > 0}


def empties(state: State) -> list[int]:
    """List the squares that are empty."""
    return [square for square, tile in enumerate(state) if tile == EMPTY]


def manhattan(width: int, square: int, other: int) -> int:
    """The Manhattan distance of two squares: rows apart plus columns apart."""
    rows = abs(square // width - other // width)
    columns = abs(square % width - other % width)
    return rows + columns


# ==== 2. Parse the grid ======================================================

SYMBOLS = {".": EMPTY, "#": WALL}


class PuzzleError(ValueError):
    """Bad input. The message is one line: what is wrong, and what to do."""


def split_grid(text: str) -> list[list[str]]:
    """Split a board's text into rows, and each row into its cells.

    With up to nine tiles, each character is a cell. A board that has a tile 10
    needs spaces between its cells.

    >>> split_grid("2.1\\n3#4")
    [['2', '.', '1'], ['3', '#', '4']]
    """
    lines = [line for line in text.splitlines() if line.strip()]
    has_tile_10 = "10" in text.split()
    if has_tile_10:
        return [line.split() for line in lines]
    return [[cell for cell in line if not cell.isspace()] for line in lines]


def parse_grid(rows: list[list[str]]) -> Puzzle:
    """Make a puzzle from rows of cells, or raise PuzzleError."""
    cells = [cell for row in rows for cell in row]
    if "." not in cells:
        raise PuzzleError("no empty square: add a '.'")

    width = len(rows[0])
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise PuzzleError(
                f"row {number} is not as long as row 1: make them equal"
            )

    # If there are 8 tiles, they must be the numbers 1 to 8, each written once.
    tiles = [cell for cell in cells if cell not in SYMBOLS]
    written = set(tiles)
    for tile in range(1, len(tiles) + 1):
        if str(tile) not in written:
            raise PuzzleError(
                f"tile {tile} is missing: write each tile from 1 to {len(tiles)}"
                " once, and every other square as '.' or '#'"
            )

    start = tuple(
        SYMBOLS[cell] if cell in SYMBOLS else int(cell) for cell in cells
    )
    return Puzzle(width, start, default_goal(start))


def default_goal(start: State) -> State:
    """Keep the walls, and fill the other squares with the tiles in order."""
    last_tile = max(start)
    next_tile = 1
    goal = []
    for content in start:
        if content == WALL:
            goal.append(WALL)
        elif next_tile <= last_tile:
            goal.append(next_tile)
            next_tile += 1
        else:
            goal.append(EMPTY)
    return tuple(goal)


# ==== 3. Is there a solution? ================================================
# On the usual kind of board, half of all starts cannot reach the goal. A test of
# *parity*, which means being odd or even, finds those without any search.


def parity_decides(puzzle: Puzzle) -> bool:
    """Is this the usual kind of board, for which `parity_allows` is always right?

    That kind has one empty square and no walls, and is at least 2 by 2.
    """
    is_line = puzzle.width == 1 or puzzle.height == 1
    return puzzle.empty_count == 1 and WALL not in puzzle.start and not is_line


def parity_allows(puzzle: Puzzle) -> bool:
    """Can the start reach the goal? Ask this only if `parity_decides`.

    Count two things: the swaps that would turn the start into the goal, and the
    distance of the empty square from its place in the goal. Both are 0 at the
    goal. A move swaps the empty square with a tile beside it, so it changes each
    count from odd to even, or from even to odd. Hence, if one count is odd and
    the other is even, there is no solution. Johnson and Story proved in 1879
    that otherwise there always is one.
    """
    width, start, goal = puzzle
    swaps = count_swaps(start, goal)
    distance = manhattan(width, start.index(EMPTY), goal.index(EMPTY))
    return swaps % 2 == distance % 2


def count_swaps(order: Sequence[int], wanted: Sequence[int]) -> int:
    """Count the swaps that turn one order into another. Any two may be swapped.

    >>> count_swaps([2, 3, 1], [1, 2, 3])
    2
    """
    wanted_place = {tile: place for place, tile in enumerate(wanted)}
    tiles = list(order)
    swaps = 0
    for place in range(len(tiles)):
        # Send the tile that is here to its own place, until the right one comes.
        while tiles[place] != wanted[place]:
            other = wanted_place[tiles[place]]
            tiles[place], tiles[other] = tiles[other], tiles[place]
            swaps += 1
    return swaps


# ==== 4. The moves, the heuristic, and A* ====================================


def slide(state: State, step: Step) -> State:
    """Return the state after a step."""
    source, target = step
    board = list(state)
    board[source], board[target] = board[target], board[source]
    return tuple(board)


def reverse(step: Step) -> Step:
    """Return the step that undoes this one."""
    source, target = step
    return target, source


def direction(width: int, step: Step) -> str:
    """Say which way a step slides its tile: "R", "D", "L" or "U"."""
    source, target = step
    is_same_row = source // width == target // width
    if is_same_row:
        return "R" if target > source else "L"
    return "D" if target > source else "U"


def successors(puzzle: Puzzle) -> Callable[[State], list[Step]]:
    """Make a function that lists a state's legal steps, in canonical order.

    That order is right, down, left, up, and then by the number of the tile.
    """
    steps_onto = [
        [(source, target) for source in puzzle.neighbours[target]]
        for target in range(len(puzzle.start))
    ]

    def with_one_empty(state: State) -> list[Step]:
        # The first neighbour is on the left, so its tile slides right. The next
        # is above, so its tile slides down, and so on. That is canonical order.
        return steps_onto[state.index(EMPTY)]

    @cache
    def direction_rank(step: Step) -> int:
        return "RDLU".index(direction(puzzle.width, step))

    def with_several_empties(state: State) -> list[Step]:
        ranked = []
        for target in empties(state):
            for step in steps_onto[target]:
                source, _ = step
                tile = state[source]
                if tile != EMPTY:
                    ranked.append((direction_rank(step), tile, step))
        ranked.sort()  # By direction, and then by tile.
        return [step for _, _, step in ranked]

    return with_one_empty if puzzle.empty_count == 1 else with_several_empties


class Heuristic:
    """Works out h, which is an estimate of the moves that a state still needs.

    h is the sum of each tile's Manhattan distance from its home. A move takes one
    tile one square, so no solution can have fewer than h moves.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.width = puzzle.width
        self.homes = puzzle.homes
        self.cached_change = cache(self.change)  # The same steps come up often.

    def estimate(self, state: State) -> int:
        """Return a state's h."""
        return sum(
            manhattan(self.width, square, self.homes[tile])
            for tile, square in places(state).items()
        )

    def estimate_after(self, state: State, step: Step, h: int) -> int:
        """Given a state's h, return the h of the state that a step leads to.

        This is quicker than `estimate`, because only one tile's distance changes.
        """
        source, target = step
        return h + self.cached_change(state[source], source, target)

    def change(self, tile: int, source: int, target: int) -> int:
        """Return -1 if a step takes the tile nearer its home, or else 1."""
        before = manhattan(self.width, source, self.homes[tile])
        after = manhattan(self.width, target, self.homes[tile])
        return after - before


def alphabet(size: int) -> list[str]:
    """List the letters with which A* spells paths as *words*, to break ties.

    Label a state's legal steps a, b, c and so on, in canonical order. A path's
    word is the labels of its steps. For example, the path "ba" takes step b from
    the start, and then step a from the state that this leads to. Of two paths, we
    prefer the one whose word comes first in a dictionary: "ab" wins over "ba".

    A state may have more than 26 legal steps, so the real letters are simply the
    first characters of Unicode. (Tuples of numbers would do as well as words, but
    would take up to eight times the memory.)
    """
    return [chr(number) for number in range(size)]


Watcher = Callable[[State, list[Step], int, int], None]


def astar(
    puzzle: Puzzle, heuristic: Heuristic, watch: Watcher | None = None
) -> Path | None:
    """Find the canonical solution, or return None if there is no solution.

    g is the number of moves made so far, h estimates the moves that are left,
    and f = g + h. A* always expands the state with the least f.

    A move adds 1 to g and takes at most 1 from h, so f never falls along a path.
    At the goal h is 0, so f is the length of the solution. Suppose that one
    solution has 10 moves and another has 12. Along the first, f never rises above
    10, so A* follows it to the goal before it gets to any f of 12. Hence the
    answer is a shortest one.

    If two paths have the same f, A* takes the one with the earlier word (see
    `alphabet`). Suppose that "abb" and "baa" are both shortest answers. Then "a",
    "ab" and "abb" all come before "baa" in a dictionary, and none has a greater
    f than "baa". So all three are popped before "baa" can be, and the answer is
    "abb", which is the canonical one.

    To follow the search, pass `watch=print`. It is called with each state that
    is expanded, that state's legal steps, its g and its f.
    """
    legal_steps = successors(puzzle)
    # At most four tiles can slide into each empty square.
    letters = alphabet(4 * puzzle.empty_count)

    # The open list holds the paths that we have yet to follow. Each is a tuple
    # (f, word, g, parent, last_step): the path reaches the state `parent`, and
    # then takes `last_step`. The heap pops the least f, and breaks ties by word.
    open_list: list[tuple[int, str, int, State, Step | None]] = []
    # The closed set holds the states that have been expanded. It also records
    # the step that led to each, so that we can retrace the path at the end.
    closed_set: dict[State, Step | None] = {}

    # The first path has no steps. Its g is 0, so its f is just h.
    f = heuristic.estimate(puzzle.start)
    heapq.heappush(open_list, (f, "", 0, puzzle.start, None))

    while open_list:
        f, word, g, parent, last_step = heapq.heappop(open_list)
        if last_step is None:  # Only the first path has no last step.
            state = puzzle.start
        else:  # Many paths are never popped, so we make the state only now.
            state = slide(parent, last_step)

        # All the paths to a state have the same h, so the one with the least g
        # has the least f, and is popped first. So we skip any other path to that
        # state: it is either longer, or as long and the loser of the tie.
        if state in closed_set:
            continue
        closed_set[state] = last_step
        if state == puzzle.goal:
            return retrace(state, closed_set)

        # Expand the state: push a longer path for each of its legal steps.
        steps = legal_steps(state)
        if watch:
            watch(state, steps, g, f)
        h = f - g
        step_back = reverse(last_step) if last_step else None
        child_g = g + 1
        for step, letter in zip(steps, letters):
            if step == step_back:
                continue  # This leads back to the parent, which is closed.
            child_h = heuristic.estimate_after(state, step, h)
            child_f = child_g + child_h
            child = (child_f, word + letter, child_g, state, step)
            heapq.heappush(open_list, child)
    return None  # Every state that can be reached has been expanded.


def retrace(state: State, closed_set: dict[State, Step | None]) -> Path:
    """Undo steps until we are at the start, and return the path to `state`."""
    path = []
    step = closed_set[state]
    while step is not None:
        path.append(step)
        state = slide(state, reverse(step))
        step = closed_set[state]
    path.reverse()
    return path


# ==== 5. Print the boards ====================================================

NO_SOLUTION = "No solution\n"


def format_board(width: int, state: State) -> str:
    """Write a state as lines of text. Past tile 9, spaces separate the squares."""
    last_tile = max(state)
    labels = square_labels(last_tile)
    cells = [labels[content] for content in state]
    gap = " " if last_tile > 9 else ""
    rows = [
        cells[first : first + width] for first in range(0, len(cells), width)
    ]
    return "".join(gap.join(row) + "\n" for row in rows)


@lru_cache(maxsize=1)  # Every board of a solution needs the same labels.
def square_labels(last_tile: int) -> dict[int, str]:
    """Map each tile, EMPTY and WALL to its text, padded to the same width."""
    labels = {EMPTY: ".", WALL: "#"}
    for tile in range(1, last_tile + 1):
        labels[tile] = str(tile)
    digits = len(str(last_tile))
    return {content: label.rjust(digits) for content, label in labels.items()}


def assignment(text: str) -> str:
    """Do the course assignment: turn a board's text into the text to print.

    >>> assignment("12\\n.3\\n")
    '12\\n.3\\n\\n12\\n3.\\n'
    """
    puzzle = parse_grid(split_grid(text))
    if parity_decides(puzzle) and not parity_allows(puzzle):
        return NO_SOLUTION
    path = astar(puzzle, Heuristic(puzzle))
    if path is None:  # On other kinds of board, only the search finds this out.
        return NO_SOLUTION

    states = [puzzle.start]
    for step in path:
        states.append(slide(states[-1], step))
    return "\n".join(format_board(puzzle.width, state) for state in states)


# ==== 6. Solving =============================================================
# The simple solver ends above. The rest of the file makes it work on harder
# boards and messier input. `solve`, in this section, runs A* first, and calls on
# sections 8 to 10 when A* is not enough.
#
#     7 reading board files         10 longer answers      13 playing
#     8 solvability in general      11 the two games       14 the command line
#     9 searches for hard boards    12 checking answers
#
# Words used from here on:
#
# empty   An empty square. The construction's code also calls it a *hole*.
# links   The neighbours of each square, as in `Puzzle.neighbours`.
# move    A step as people write it: a tile and a direction, such as `3 R`.
# bound   A proved lower bound: no solution has fewer moves.
# work    Effort. It is counted in states and not in seconds, so that a board
#         gets the same answer on every machine.
# stage   One search, with the work that it may do before the next takes over.

import codecs
import errno
import gc
import io
import operator
import os
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial, reduce
from itertools import (
    accumulate,
    chain,
    combinations,
    compress,
    groupby,
    islice,
    product,
    repeat,
    tee,
)
from math import ceil, floor, gcd, inf, isqrt, lcm
from operator import attrgetter, itemgetter
from time import perf_counter, sleep
from types import SimpleNamespace
from typing import Any, NamedTuple, Optional, TypeVar, Union

__version__ = "1.5.0"
__all__ = [
    "JUNK_FILES",
    "MAX_ANSWER_BYTES",
    "Game",
    "Move",
    "Puzzle",
    "PuzzleError",
    "Solution",
    "TileGame",
    "Verdict",
    "Work",
    "WorkLimitError",
    "check",
    "format_board",
    "format_solution",
    "is_solvable",
    "judge",
    "main",
    "parse",
    "printable",
    "read_argument",
    "read_game",
    "read_input",
    "shuffle",
    "slide",
    "solve",
    "successors",
]

NO_STEP = 0, 0  # Stands where a step is needed and none has been made.

# In canonical order.
DIRECTIONS = {"R": "right", "D": "down", "L": "left", "U": "up"}

# Types that several sections use.
Squares = list[int]  # Some squares of a board, by their numbers.
Links = Sequence[Sequence[int]]  # The neighbours of each square.
Successors = Callable[[State], list[Step]]  # What `successors` returns.
Text = Union[str, bytes]  # What a file holds.
T = TypeVar("T")


class WorkLimitError(Exception):
    """The work limit ended before there was an answer."""


class Move(NamedTuple):
    """A tile, and the direction in which it slides: "R", "D", "L" or "U"."""

    tile: int
    direction: str


class Solution(
    namedtuple("Solution", "width start steps shortest lower_bound")
):
    """A way from the start to the goal.

    width        The board's width.
    start        The first state.
    steps        For each move, the square that it leaves and the one it enters.
    shortest     Is this proved to be the canonical shortest solution?
    lower_bound  No solution has fewer moves.
    """

    width: int
    start: State
    steps: tuple[Step, ...]
    shortest: bool
    lower_bound: int

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """The steps, each as a tile and a direction."""
        return tuple(name_moves(self))

    @cached_property
    def boards(self) -> tuple[State, ...]:
        """The start, and then the state after each step."""
        return tuple(accumulate(self.steps, slide, initial=self.start))

    def least_moves(self, other: int | None = None) -> int | None:
        """The length of a shortest solution, or None if that is not known.

        It is known once any solution is as short as the lower bound. `other` is
        the length of another solution, if there is one.
        """
        if self.lower_bound in (len(self.steps), other):
            return self.lower_bound
        return None


class Work:
    """Counters of a search's effort. Pass one to `solve`, then read it.

    expanded   The states whose moves were listed, in every solve so far.
    generated  The moves in those lists.
    method     The stage that gave the last answer, or is running now.
    bound      No solution of the last board has fewer moves.
    spent      The work done on that board, in states. A large state counts as
               several.

    `progress`, if given, is called with this Work again and again during a
    search. No search reads a Work, so reusing one cannot change an answer.

    >>> work = Work()
    >>> solution = solve(parse("..1"), work=work)
    >>> work.method, work.expanded, work.generated
    ('A*', 2, 3)
    """

    def __init__(self, progress: Callable[[Work], None] | None = None) -> None:
        self.progress = progress
        self.expanded = self.generated = self.spent = self.bound = 0
        self.method = "verdict"  # What --stats prints if nothing is searched.


class Budget:
    """The work that one call of `solve` may still do, and its best bound."""

    def __init__(self, work: Work, limit: float = inf) -> None:
        self.work = work
        self.limit = limit  # For all the stages together.
        self.spent = self.bound = 0
        self.lacks_memory = False
        # The pattern tables already charged to `spent`.
        self.paid: set[object] = set()
        self.begin("verdict")

    def begin(self, method: str, allowance: float = inf) -> None:
        """Start a stage, which ends when it has spent its allowance."""
        self.method = method
        self.stop = min(self.limit, self.spent + allowance)
        self.report()

    def spend(self, cost: int, expanded: int = 0, generated: int = 0) -> None:
        self.spent += cost
        if self.spent > self.stop:
            self.spent = int(self.stop)
            raise self.exhausted()
        work = self.work
        work.expanded += expanded
        work.generated += generated
        if work.progress:
            self.report()
            work.progress(work)

    def exhausted(self) -> WorkLimitError:
        cause = f"ran out after {self.spent:,} states"
        if self.lacks_memory or self.stop == inf:
            return WorkLimitError(
                f"memory {cause}: solve it with --fast instead"
            )
        return WorkLimitError(f"work {cause}: give a higher --limit")

    def report(self) -> None:
        self.work.method = self.method
        self.work.spent = self.spent
        self.work.bound = self.bound

    def __enter__(self) -> Budget:
        return self

    def __exit__(self, *fault: object) -> None:
        self.report()  # However the search ends, the Work gets the last figures.


# The default work limit, for all the exact stages together: about half a
# minute. Boards with up to FEW_TILES tiles, the usual kind in a course,
# get more, because several searches take turns on them.
WORK_LIMIT = 20_000_000
FEW_TILES_LIMIT = 31_000_000
FEW_TILES = 9

# The default limit when A* runs alone. It is lower, because A* keeps every
# state in memory.
ASTAR_LIMIT = 1_000_000

# A* finishes any board with this many free squares: there are at most 9!
# states.
ASTAR_SQUARES = 9

# On larger boards, A* gets only this much work. The stronger stages start
# slowly, so they are worth running only if A* has not finished by then.
ASTAR_FIRST = 6_000


def solve(
    puzzle: Puzzle,
    *,
    heuristic: str | Callable[[State], Any] | None = None,
    shortest: bool = False,
    fast: bool = False,
    limit: int | None = None,
    work: Work | None = None,
) -> Solution | None:
    """Return the canonical solution, or None if there is no solution.

    If the work runs out first, return a longer solution, with `shortest` false.
    Raise WorkLimitError if the arguments forbid that, or if not even a longer
    solution can be built.

    heuristic  Use A* alone, with "manhattan", "misplaced", "none" or your own
               function of a state. We cannot know that yours never
               overestimates, so its answer is never marked `shortest`.
    shortest   Never return a longer solution. `heuristic` implies this too.
    fast       Run A* briefly, and if that fails, build a longer solution.
    limit      The work limit, in states.
    work       A Work in which to collect the counters.

    >>> solve(parse("12/.3")).moves
    (Move(tile=3, direction='L'),)
    >>> solve(parse("12/.3"), heuristic=lambda state: 0).shortest
    False
    """
    own = callable(heuristic)
    if not own and heuristic not in (None, *HEURISTICS):
        raise PuzzleError(
            "unknown heuristic: name manhattan, misplaced or none"
        )
    if (fast and (shortest or heuristic)) or (shortest and own):
        raise PuzzleError(
            "fast, shortest and heuristic contradict each other: give only one"
        )

    usual = WORK_LIMIT if len(puzzle.homes) > FEW_TILES else FEW_TILES_LIMIT
    most = ASTAR_LIMIT if heuristic else inf if shortest else usual
    budget = Budget(work or Work(), most if limit is None else limit)
    with budget:
        if not is_solvable(puzzle):
            return None
        # A* always goes first. With several empties each state takes it twice
        # as long, so it gets half as many.
        alone = heuristic or len(puzzle.free) <= ASTAR_SQUARES
        brief = ASTAR_FIRST // min(2, puzzle.empty_count)
        budget.begin("A*", inf if alone else brief)
        chosen = make_heuristic(puzzle, heuristic)
        steps = try_to(partial(metered_astar, puzzle, chosen), budget)
        if steps is None and not (heuristic or fast):
            steps = search_harder(puzzle, budget, shortest)

        proved = steps is not None and not own
        if steps is None:
            if heuristic or shortest:
                raise budget.exhausted()
            steps = longer_answer(puzzle, budget, fast)
        if own:
            budget.bound = start_distance(puzzle)
    bound = len(steps) if proved else budget.bound
    return Solution(puzzle.width, puzzle.start, tuple(steps), proved, bound)


def is_solvable(puzzle: Puzzle) -> bool:
    """Can the goal be reached? This needs no search."""
    return not obstacle(puzzle)


Search = Callable[[Budget], Optional[Path]]  # It returns None if it fails.


def try_to(stage: Search, budget: Budget) -> Path | None:
    """Run a search. Return None if it runs out of work or memory."""
    try:
        return stage(budget)
    except MemoryError:
        budget.lacks_memory = True
    except WorkLimitError:
        pass
    return None


def metered_astar(
    puzzle: Puzzle, heuristic: Heuristic, budget: Budget
) -> Path | None:
    """Run A*, charging the budget for the memory that it uses.

    An expansion costs one unit of work, one more for each 40 squares of the
    state, and one more for each 800 bytes or so of new entries in the heap. A*
    expands states in order of f, so the latest f is a bound.
    """

    def charge(state: State, steps: list[Step], g: int, f: int) -> None:
        if f > budget.bound:
            budget.bound = f
        cost = 1 + len(state) // 40 + len(steps) * (100 + g) // 800
        budget.spend(cost, 1, len(steps))

    return astar(puzzle, heuristic, charge)


class MisplacedTiles(Heuristic):
    """h is the number of tiles that are not on their homes."""

    def estimate(self, state: State) -> int:
        return sum(state[home] != tile for tile, home in self.homes.items())

    def estimate_after(self, state: State, step: Step, h: int) -> int:
        source, target = step
        home = self.homes[state[source]]
        if source == home:
            return h + 1
        return h - 1 if target == home else h


class NoHeuristic(Heuristic):
    """h is always 0, which turns A* into breadth-first search."""

    def estimate(self, state: State) -> int:
        return 0

    def estimate_after(self, state: State, step: Step, h: int) -> int:
        return 0


class OwnHeuristic(Heuristic):
    """h is whatever the caller's function of a state returns."""

    def __init__(self, function: Callable[[State], int]) -> None:
        self.function = function

    def estimate(self, state: State) -> int:
        return self.function(state)

    def estimate_after(self, state: State, step: Step, h: int) -> int:
        return self.function(slide(state, step))


HEURISTICS = {
    "manhattan": Heuristic,
    "misplaced": MisplacedTiles,
    "none": NoHeuristic,
}


def make_heuristic(
    puzzle: Puzzle, choice: str | Callable[[State], Any] | None
) -> Heuristic:
    """`choice` is the name of a heuristic, or the caller's own function."""
    if callable(choice):
        return OwnHeuristic(choice)
    return HEURISTICS[choice or "manhattan"](puzzle)


def start_distance(puzzle: Puzzle) -> int:
    """The Manhattan distance of the start. No solution has fewer moves."""
    return Heuristic(puzzle).estimate(puzzle.start)


def name_moves(solution: Solution) -> Iterator[Move]:
    board = list(solution.start)
    for step in solution.steps:
        source, target = step
        board[target] = board[source]
        yield Move(board[target], direction(solution.width, step))


def format_solution(solution: Solution | None) -> str:
    """Return what the command prints: every board, or `No solution`.

    >>> format_solution(solve(parse("1./32")))
    '1.\\n32\\n\\n12\\n3.\\n'
    """
    return "".join(format_boards(solution)) if solution else NO_SOLUTION


def format_boards(solution: Solution) -> Iterable[str]:
    """Yield the boards one at a time: together they may not fit in memory."""
    states = accumulate(solution.steps, slide, initial=solution.start)
    for number, state in enumerate(states):
        blank_line = "\n" if number > 0 else ""
        yield blank_line + format_board(solution.width, state)


def quote(text: str) -> str:
    """Quote the start of a user's text, with control characters escaped."""
    text = text.strip()
    return ascii(text[:20]) + ("..." if len(text) > 20 else "")


def batches(items: list[T], size: int) -> list[list[T]]:
    """Cut a list into pieces of this size. The last may be shorter."""
    return [items[at : at + size] for at in range(0, len(items), size)]


def plural(number: int, noun: str = "move") -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


# ==== 7. Reading board files =================================================
# `parse` and `read_game` read a board as people really save it: with titles,
# comments, frames, commas or brackets. The text is cut into lines, the lines
# into rows of cells, and the rows make a grid, which becomes the puzzle. Each
# step has its own part below. Rush Hour files are read in section 11.
#
# If a file could mean two different boards, and no rule chooses between them,
# the reader raises an error that names the line. These are the main rules, with
# the function to change for each:
#
# 1. A comment is ignored, unless it is `# Goal:` and a goal.  `goal_in_comment`
# 2. A goal follows `Goal` or `Target` at the start of a line. `cut_goal`
# 3. Every empty square of a board is written the same way.    `empty_mark`
# 4. A blank margin is an error if it could be empty squares.  `trim_margins`
# 5. A title is dropped, unless it could be a row or a board.  `check_rows`
# 6. A board in one line is square, or needs a size.           `fold`
#
# cell    One square as text, such as "12", "." or "#".
# mark    A way to write an empty square, such as "." or "0".
# title   A line with words in it, such as `Puzzle 3 (easy)`.
# label   The start of a line, up to `:`, `=` or `->`, as in `Start: 12/3.`
# border  A line of only dashes, bars and the like, such as `+---+---+`.
# packed  Written with one character a square and no separators: `2..1`.
# flat    Written in one line or one column, so that the shape is not shown.

MAX_BYTES = 1_048_576
MAX_SQUARES = 10_000
MAX_LINES = 65_536

# If a board has several of these, the earliest here is its mark.
EMPTY_MARKS = (".", "0", "_", "-", "*", "x", "X")
BLANK = ""  # The mark of a board whose empty squares are left blank.
NAMED_GOALS = ("snail", "empty-first")

# A word has two different letters in a row, so the row `xxx` has no word.
WORD = r"([^\W\d_])(?!\1)[^\W\d_]"
WORD_FOR_EMPTY = r"\b(?i:none|null|nil|nan|blank|empty|space|gap|hole)\b"
LABEL = r"^([^:=]*([:=]|->))?\s*([a-z.]+(?=\())?"  # `Start: ` or `b = array`
# A size line: `3` for a square, or `2 3` or `2x3` for two rows of three.
SIZE = r'[\s,;"]*([1-9][0-9]{0,4})(?:[\s,;"xX\xd7]+([1-9][0-9]{0,4}))?[\s,;"]*'
# A size in a comment, `# 3x3`, has no word, but is a title all the same.
SIZE_COMMENT = r"\s*#+ +[0-9]+([xX]| ?\xd7 ?)[0-9]+\s*$"
# The characters that a border is drawn with.
BORDER = "-_*=~+|:`,;'\" \t\n\xa0"

# Box-drawing characters become `-` and `|`. Invisible characters that editors
# leave, such as a byte order mark, are dropped.
TO_ASCII = dict.fromkeys(range(0x2500, 0x2580), "-")
TO_ASCII |= dict.fromkeys((0x2502, 0x2503, 0x2551), "|")
TO_ASCII |= dict.fromkeys((0xFEFF, 0x200B, 0x1A), "")

# Titles that look like a row: legends such as `0 is blank`, `Use 0 for the blank`
# and `Blank is 0`, the heading `--- Start ---`, and `Puzzle,,`, which a
# spreadsheet has padded with blank cells.
LEGEND_OR_HEADING = r"""(?x)
    ([A-Za-z]{2,}\ ){0,3} [^\w.#]{0,3}? [-.0_*xX#] ['")`]?
    \ (is|means|marks|for|as|stands|represents|denotes|indicates) [ ]
  | [A-Za-z\ ]{1,40} \ (is|as|by) \ ['"`]? [-.0_*xX#] ['"`.]{0,2} \s*$
  | [^\w.#]{0,3}? [.0_*xX#] \ -\ [A-Za-z]
  | (?P<frame> [-*_]{2,} ) \ ? [A-Za-z] .* (?P=frame)
  | [A-Za-z] [^,;\t]* [,;\t] [,;\s]* $"""

# Parts of a title that only look like squares.
NOT_SQUARES = r"""(?x)
    \b [A-Z][a-z]{0,3} \. (?= [-\ ]? [A-Z] )   # `Dr. J.R. Smith`
  | \b [^\W\d_x] \. (?= \ [^\W\d_]{2} )        # Any other initial before a name.
  | (?<= [a-z][,:]\  ) ( [A-Z] \. \ ? )+       # `Smith, J.`
  | (?<= [A-Za-z]{3} ) \. (?= \ [A-Za-z] | \s*$ )  # `Good luck.`
  | \b \d{1,4} - (?= (?i: puzzle | tile ) )    # `8-puzzle`
"""

# A size in a title, with the rows first: `2x3`, `2 rows of 3` or `Size: 2, 3`. Two
# numbers that only stand together, as in `Puzzle 2, 8 moves`, are no size.
SIZES_IN_TITLE = (
    r"(?i)(?<![\d.])(\d{1,5}) ?(?:[x*\xd7]|by|rows of) ?(\d{1,5})",
    r"(?i)\b(?:size|shape|dimensions?)\W{1,4}(\d{1,5})[, ]{1,2}(\d{1,5})",
)

# The words for the two sides of a board, as in `3 columns, 2 rows`.
HEIGHT_WORDS = {"row", "rows", "height", "high", "tall"}
WIDTH_WORDS = {"col", "cols", "column", "columns", "width", "wide"}
JOINING_WORDS = {"x", "by", "and", "of", "n", "num", "number"}

# Numbers in a title that are not squares: a year or a date, a size, or one
# number that stands among words, as in `CS 188 Fall` and `15-puzzle`.
NUMBER_IN_TITLE = r"""(?xi) \b 20\d\d (-\d\d-\d\d)? \b | \b \d\d? x \d\d? \b
  | (?<=[a-z]{2}) \W{1,3} \d{1,4} (\.\d)? (?= \W{0,3} ([a-z]|\dx|$) )
  | ^ \W* \d{1,4} (?= \W{0,3} [a-z]{2} )"""

# After a label, these are too short to be taken for a board: `Moves: 10`,
# `Version: 1.2` and `blank = (1, 0)`.
SHORT_NUMBER = r"\s*((\d\.?){1,3}|\(\d, ?\d\))\s*$"

# One benchmark lists the square of tile 0, of tile 1, and so on, under the title
# `starting positions for each tile:`. Read as a board, that is another puzzle.
POSITIONS_TITLE = r"(?i)\W*([a-z]+ )?positions (for|of) each tile"

TOO_LARGE = "the board is over the limit of 10,000 squares: use a smaller one"
SEVERAL_BOARDS = (
    "the file seems to hold several boards:"
    " keep only the start, and a goal that follows `Goal:`"
)


def error(line: int, cause: str) -> PuzzleError:
    return PuzzleError(f"line {line}: {cause}")


class Line(NamedTuple):
    number: int
    text: str


Row = tuple[int, list[str]]  # A line's number, and its cells: ["12", ".", "#"]


class Grid(NamedTuple):
    """A board, with what `fold` needs to know about how it was written."""

    line: int
    puzzle: Puzzle
    mark: str
    flat: bool  # Is it one line or one column, with no size to confirm that?
    last_row: str  # The text of its last row.


def read_game(text: Text, goal: Text | None = None, source: str = "") -> Game:
    """Read a board of tiles or of Rush Hour, telling the two apart by content.

    `goal` is as in `parse`. `source` is put before the message of any error in
    `goal`, to say where the goal came from.
    """
    lines = text_lines(text)
    stripped = stripped_lines(lines)
    has_axes = any(re.fullmatch(AXIS_LINE, text) for _, text in stripped)
    if not (has_axes or has_letter_grid(stripped)):
        return TileGame(read_puzzle(lines, goal, source))
    if goal is not None:
        raise PuzzleError(NOT_FOR_RUSH_HOUR)
    return read_vehicles(stripped) if has_axes else read_letter_grid(stripped)


def parse(text: Text, goal: Text | None = None) -> Puzzle:
    """Read a board of tiles, or raise PuzzleError.

    `goal` is the text of a board, "empty-first" or "snail". The default is the
    goal in the text, or else the tiles in order with the empties last.
    """
    game = read_game(text, goal)
    if not isinstance(game, TileGame):
        raise error(1, "this is a Rush Hour board: read it with `read_game`")
    return game.puzzle


def read_puzzle(lines: list[Line], goal: Text | None, source: str) -> Puzzle:
    """Read the start, and take the goal from the file or from `goal`."""
    for number, text in lines:
        if re.match(POSITIONS_TITLE, text):
            raise error(
                number,
                "this file lists the position of each tile, but a board lists"
                " the tile on each square: write the tiles row by row",
            )
    # A comment that says only `# Goal:` may be the heading of a goal below it.
    try:
        puzzle, goal_line = start_and_goal(lines, GOAL_HEADING)
    except PuzzleError:
        puzzle, goal_line = start_and_goal(lines)
    for line in lines:
        if line.number != goal_line and (own := goal_in_comment(puzzle, line)):
            if goal_line:
                raise error(max(goal_line, line.number), SECOND_GOAL)
            puzzle, goal_line = own, line.number
    if goal is None:
        return puzzle
    try:
        given = with_goal(puzzle, given_goal(goal))
    except PuzzleError as fault:
        raise PuzzleError(f"{source}{fault}") from None
    if goal_line and given != puzzle:
        raise error(
            goal_line,
            "the file has a goal of its own, and another was given:"
            " give only one",
        )
    return given


def start_and_goal(lines: list[Line], keep: str = "") -> tuple[Puzzle, int]:
    """Return the puzzle in a file, and the line of its goal or else 0.

    Comments that match the pattern `keep` are read as ordinary lines.
    """
    kept = drop_comments(lines, keep)
    start, goal = cut_goal(join_lists(kept))
    grid = read_grid(start)
    # `drop_comments` may have dropped a lone `#`. If the board has no usual
    # mark, its empties may be gaps, and that line may have been a row of one
    # wall and some gaps.
    for number in dict(lines).keys() - dict(kept):
        if grid.mark not in EMPTY_MARKS:
            raise error(
                number,
                "a lone '#' could be a comment or a row:"
                " write empty squares as '.'",
            )
    puzzle = fold(grid, lines)
    if goal:
        return with_goal(puzzle, read_goal(goal)), goal[0].number
    return puzzle, 0


# ---- Text -> lines ----


def decode(text: Text, most: int) -> str:
    """Turn a file's content into text. Refuse more than `most` bytes."""
    if not isinstance(text, (str, bytes)):
        raise TypeError(
            "the board is not text: give str or bytes, such as '12/3.'"
        )
    if len(text) > most:
        raise error(
            1,
            f"the input is over the limit of {most >> 20} MB:"
            " give a smaller file",
        )
    if isinstance(text, bytes):
        # A byte that cannot be decoded is replaced, not refused. In a title it
        # does no harm, and in a row it is reported as a wrong square.
        wide = text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = text.decode("utf-16" if wide else "utf-8", "replace")
    return text.translate(TO_ASCII)


def text_lines(source: Text) -> list[Line]:
    text = decode(source, MAX_BYTES)
    lines = [Line(*it) for it in enumerate(text.splitlines(), 1) if it[1]]
    if "\0" in text:
        raise error(1, "the file holds binary data: save it as text, in UTF-8")
    if len(lines) + text.count("/") + text.count("]") > MAX_LINES:
        raise error(
            1, "the input is over the limit of 65,536 rows: keep only one board"
        )
    return lines


def is_title(text: str) -> bool:
    """Does this line have a word, or a name such as the `n` of `n = 3`?

    A word for an empty square, such as `None`, does not count if it stands
    among tiles, or is repeated as in `# None None`.

    >>> [is_title(it) for it in ("8 puzzle", "n = 3", "7 8 None", "xx1")]
    [True, True, False, False]
    """
    if re.match(SIZE_COMMENT, text):
        return True
    if re.match(r"[^:=1-9]*[1-9][^:=]*$|\W+(\w+)(\W+\1)+\W*$", text):
        text = re.sub(WORD_FOR_EMPTY, "", text)
    return bool(re.search(rf"{WORD}|^\s*[^\W\d_xX]\w*\s*[:=]|= *\[", text))


def without_comment(text: str, begin: int = 0) -> str:
    """Cut off a comment, which starts with `#` and a word.

    Any other `#` is a wall. The search starts at the index `begin`.

    >>> without_comment("#1. # a wall first"), without_comment("## Easy")
    ('#1. ', '')
    """
    pattern = r"(^\s*#+|#)\s*([^\W\d_xX]\*? +)?(?![xX]+\b)[^\W\d_]{2}.*"
    comment = re.compile(pattern).search(text, begin)
    return text[: comment.start()] if comment and is_title(comment[0]) else text


def has_tile_1(lines: list[Line]) -> bool:
    """Do these lines have a tile 1? If they do not, they hold no board."""
    return any("1" in text and not is_title(text) for _, text in lines)


def drop_comments(lines: list[Line], keep: str = "") -> list[Line]:
    """Remove the comments, except on lines that match the pattern `keep`."""
    bare = [Line(number, without_comment(text)) for number, text in lines]
    # In a file with comments, a line of just `#` is taken for an empty comment,
    # unless the board is one column wide. A `#` next to a tab stays, because
    # the tab may separate it from a blank cell.
    is_spacer = bare != lines and all(text.strip() != "1" for _, text in bare)
    return [
        line if re.fullmatch(keep, line.text) else short
        for line, short in zip(lines, bare)
        if not (is_spacer and short.text.strip(" ") == "#")
    ]


def join_lists(lines: list[Line]) -> list[Line]:
    """Join the lines of a list in brackets that is spread over several."""
    texts: dict[int, list[str]] = {}
    depth = 0  # The brackets that are open.
    for number, text in lines:
        if not depth:
            first = number
        texts.setdefault(first, []).append(text)
        depth += sum(map(text.count, "[({"))
        depth = max(0, depth - sum(map(text.count, "])}")))
    if depth:
        raise error(
            first, "a bracket opens here and never ends: close the bracket"
        )
    return [Line(number, "\n".join(texts[number])) for number in texts]


# ---- Lines -> rows ----


def cut_label(lines: list[Line]) -> list[Line]:
    """If no line is a row as it stands, find the board after a label.

    `Moves: 12` and `Start: 12/3.` both have a 1 after the label, so take the
    longest. `check_rows` later refuses the file if another line is a board too.
    """
    if has_tile_1(lines):
        return lines
    rests = (Line(number, re.sub(LABEL, "", text)) for number, text in lines)
    boards = (rest for rest in rests if has_tile_1([rest]))
    board = max(boards, key=lambda it: len(it.text), default=Line(0, ""))
    return [board if it.number == board.number else it for it in lines]


def rows_in(number: int, text: str) -> Iterator[Line]:
    """Split a line into rows: at its slashes, or into its innermost lists.

    A `;` ends a row too, if something else separates the squares: `1 2; 3 0`.

    >>> [row.text for row in rows_in(1, "[[1, 2], [0, 3]]")]
    ['1, 2', '0, 3']
    """
    ends = "[/;]" if re.search(r"[\d.#][ ,]+[\d.#]", text) else "/"
    if not re.match(r"\s*[\[({]", text):
        for row in re.split(ends, text):
            yield Line(number, row)
        return
    if not re.search(r"\[\[|\n", text):
        text = re.sub(r"\] *\[", "|", text)  # `[1][2]` is one row of boxes.
    for at, piece in enumerate(re.split(r"[\[({]([^][(){}]*)[\])}]", text)):
        # Text between two lists becomes a row too, so that it is reported.
        if at % 2 or piece.strip("[](){},; \t\n"):
            rows = piece.split(";") if ";" in ends else [piece]
            yield from (Line(number, row) for row in rows)
        number += piece.count("\n")


def without_borders(lines: list[Line]) -> list[str]:
    """Return the text of each line that is not blank and not a border."""
    return [text for _, text in lines if text.strip(BORDER)]


def split_cells(text: str) -> list[str]:
    """Split a row at commas, semicolons or bars, or else at white space.

    >>> split_cells("10,,02"), split_cells("10 . 2"), split_cells("01.2")
    (['10', '', '2'], ['10', '.', '2'], ['01.2'])
    """
    separator = next((it for it in ",;|" if it in text), None)
    cells = [cell.strip().strip("\"' ") for cell in text.split(separator)]
    if len(cells) < 2:
        return cells
    return [without_leading_zeros(cell) for cell in cells]


def without_leading_zeros(cell: str) -> str:
    """`07` becomes `7`, and `00` becomes `0`. A blank cell stays blank."""
    if not cell:
        return cell
    return cell.lstrip("0") or "0"


def unframed(lines: list[Line]) -> list[Line]:
    # Remove the outer bars, if every row has one at each end.
    if all(
        re.fullmatch(r"\s*\|.*\|\s*", text) for text in without_borders(lines)
    ):
        return [Line(number, text.strip()[1:-1]) for number, text in lines]
    return lines


def split_rows(lines: list[Line]) -> list[Row]:
    rows = [(number, split_cells(text)) for number, text in lines]
    # If neither tile 1 nor tile 2 is a cell by itself, the rows must be packed.
    if {"1", "2"}.isdisjoint(cells_in(rows)):
        return [
            (n, row if len(row) > 1 else [*"".join(row)]) for n, row in rows
        ]
    return rows


def cells_in(rows: list[Row]) -> list[str]:
    """List the cells of all the rows that are not borders."""
    return [
        cell for _, row in rows if "".join(row).strip(BORDER) for cell in row
    ]


def marks_in(rows: list[Row]) -> list[str]:
    cells = cells_in(rows)
    return [mark for mark in EMPTY_MARKS if mark in cells]


def undecorated_rows(lines: list[Line]) -> list[Row]:
    """Split lines into rows of cells, without frames and separators.

    A character such as `-` or `*` can be a mark, but can also be decoration, as
    in `1-2-3` or `* 1 2 3 *`. It is decoration if it frames every row or
    separates all the squares, and some other mark is left for the empties.

    >>> undecorated_rows([Line(1, "1-2"), Line(2, "_-3")])
    [(1, ['1', '2']), (2, ['_', '3'])]
    """
    framed = r"\s*\|[^|]+\|\s*"
    separated = r"[\s|]?\s*(\d\d+|[^\s|])(\s*\|\s*(\d\d+|[^\s|]))+\s*(\|\s*)?"
    texts = without_borders(lines)
    for mark in "._-*xX":
        bars = [Line(n, text.replace(mark, "|")) for n, text in lines]
        if all(
            mark in text and re.fullmatch(f"{framed}|{separated}", barred)
            for text, barred in zip(texts, without_borders(bars))
        ) and marks_in(rows := split_rows(unframed(bars))):
            return rows
    lines = unframed(lines)
    rows = split_rows(lines)
    return rows if marks_in(rows) else split_rows(show_blanks(lines))


def show_blanks(lines: list[Line]) -> list[Line]:
    """Put commas between the cells, so that blank cells can be seen.

    This applies if only tabs separate the cells, or if the cells stand in
    aligned columns with a gap among them: `4 6` under `1 2 3` is `4,,6`. Any
    other lines are returned as they are.
    """
    texts = without_borders(lines)
    every = "\n".join(texts)
    if not re.search(r"[,;|]|\S +\S", every) and "\t" in every:
        return [Line(n, text.replace("\t", ",")) for n, text in lines]
    if not re.fullmatch(r"[\d# \n]+", every):
        return lines
    is_packed = "10" not in every and re.search(r"\S\S", every)
    cell = re.compile(r"\S" if is_packed else r"\S+")
    spans = {it.span() for text in texts for it in cell.finditer(text)}
    # `pitch` is the distance from one column to the next, and `side` is 0 if
    # the cells are aligned left or 1 if right. Two columns far apart do not
    # show the pitch, because a third could be hidden between them.
    pitch, side, first = max(
        (gcd(*(at - edges[0] for at in edges)), side, min(edges) - side)
        for side, edges in enumerate(zip(*spans))
    )
    if pitch < (1 if is_packed else 2) or (pitch > 3 and len(spans) < 3):
        return lines
    aligned = []
    for number, text in lines:
        cells = {it.span()[side] - side: it[0] for it in cell.finditer(text)}
        columns = range(first % pitch, len(text), pitch)
        aligned.append(
            Line(number, ",".join(cells.get(it, "") for it in columns))
        )
    inside = [text[first // pitch :] for text in without_borders(aligned)]
    has_gap = any(BLANK in text.split(",") for text in inside)
    has_neighbours = re.search("[^,],[^,]", ",,".join(inside))
    return aligned if has_gap and has_neighbours else lines


def read_rows(lines: list[Line]) -> list[Row]:
    """Split lines into rows of cells, and drop the borders.

    A line such as `---` could be a border or a row of empties. It is kept if it
    has about as many marks as a row has squares. It may be one out, so that a
    row with a typo is reported and not dropped.
    """
    rows = undecorated_rows(lines)
    width = max((len(it[1]) for it in rows if cells_in([it])), default=0)
    own = marks_in(rows) or [BLANK, *EMPTY_MARKS]
    kept: list[Row] = []
    for (number, text), (_, row) in zip(lines, rows):
        # `- - -` could be a row in any board. `---` could be one only in a
        # board that writes its empties as `-`.
        is_separated = "|" not in text and len(split_cells(text)) > 1
        marks = [*own, *EMPTY_MARKS] if is_separated else own
        count = sum(cell in marks for cell in row)
        if "".join(row).strip(BORDER):
            kept.append((number, row))
        elif count and abs(count - width) <= 1:
            if "|" in text and "-" in row and len(kept) == 1:
                raise error(
                    number,
                    "these dashes could be a table's rule or a row:"
                    " write empty squares as '.'",
                )
            kept.append((number, row))
    return kept


# ---- Rows -> grid ----


def read_grid(lines: list[Line]) -> Grid:
    """Find the one board in these lines, among titles, borders and a size."""
    lines = cut_label(lines)
    titles = [line for line in lines if is_title(line.text)]
    bare = (line for line in lines if not is_title(line.text))
    written = [row for line in bare for row in rows_in(*line)]
    texts = without_borders(written)
    # Refuse a huge board now, because splitting it into cells would be slow.
    # The factor of 5 leaves room for separators.
    if len(re.findall(r"\d{1,5}|[.#,|]", "".join(texts))) > 5 * MAX_SQUARES:
        raise error(written[0].number, TOO_LARGE)
    size_line, height, width, rows = (
        cut_size(written) if texts else (0, 0, 0, [])
    )
    if not any(any(row) for _, row in rows):
        raise error(
            lines[0].number if lines else 1,
            "no board found: write rows of tiles, '.' and '#'",
        )
    last_row = texts[-1].strip()
    if len(rows) == 1 and are_packed_rows(last_row):
        raise error(rows[0][0], "these look like rows: put '/' between them")
    mark = empty_mark(rows, spaced=len(last_row) > len(rows[-1][1]))
    rows = trim_margins(rows, mark)
    check_one_board(rows, mark)
    # Rows should be as wide as the size says, or else as most rows are.
    widths = Counter(len(row) for _, row in rows)
    columns = width if width in widths else max(widths, key=widths.__getitem__)
    check_rows(titles, rows, columns, mark)
    squares = len(rows) * columns
    flat = columns in (1, squares)
    if size_line and (
        height * width != squares or not (flat or width == columns)
    ):
        raise error(
            size_line,
            f"this size does not fit the {len(rows)}x{columns} board below:"
            " correct the size",
        )
    # A title can give the size of a board in one line: `Size: 2x3`.
    if flat:
        sizes = sizes_in(" ".join(dict(titles).values()))
        width = next((w for h, w in sizes if h * w == squares), width)
    flat = flat and not width and all("[[" not in it for _, it in lines)
    check_has_empty(rows, mark)
    check_cells(rows, mark)
    cells = [["." if it == mark else it for it in row] for _, row in rows]
    puzzle = parse_grid(cells)._replace(width=width or columns)
    return Grid(rows[0][0], puzzle, mark, flat, last_row)


def sizes_in(title: str) -> Iterator[tuple[int, int]]:
    """Yield each height and width that a title gives, the surest first.

    Two words for sides and two numbers belong together in the same order.

    >>> [next(sizes_in(it)) for it in ("2x3", "width, height = 3, 2")]
    [(2, 3), (2, 3)]
    """
    words = re.findall(r"\d{1,5}|[a-z]+", title.lower())
    words = [word for word in words if word not in JOINING_WORDS]
    for four in zip(words, words[1:], words[2:], words[3:]):
        numbers = [int(word) for word in four if word.isdigit()]
        sides = [word for word in four if not word.isdigit()]
        if len(numbers) == 2:
            if sides[0] in HEIGHT_WORDS and sides[1] in WIDTH_WORDS:
                yield numbers[0], numbers[1]
            if sides[0] in WIDTH_WORDS and sides[1] in HEIGHT_WORDS:
                yield numbers[1], numbers[0]
    for pattern in SIZES_IN_TITLE:
        for height, width in re.findall(pattern, title):
            yield int(height), int(width)


def cut_size(lines: list[Line]) -> tuple[int, int, int, list[Row]]:
    """Return the size's line number, height and width, and the rows below it.

    Without a size line, the three numbers are 0.

    A first line such as `3 2` could be a size or a row. It is a size if any two
    of these hold: the rows below agree with it, it is not as wide as any of
    them, and it repeats a tile. The size need not fit exactly, so that a fault
    further down is reported at its own line.

    Where a gap is the empty square, widths can mislead. So a line such as the
    `2 1` above `  3` is a row if it has just the tiles that the rest lacks.
    """
    top = next(line for line in lines if without_borders([line]))
    if size := re.fullmatch(SIZE, top.text):
        height, width = map(int, size.groups(size[1]))
        at = lines.index(top)
        below = read_rows(lines[at + 1 :])
        lengths = [len(row) for _, row in below]
        _, first = read_rows(lines[at:])[0]
        tiles = re.findall(r"[1-9]\d*", " ".join(first))
        signs = (
            sum(lengths) == height * width or len(first) != width in lengths,
            len(first) not in lengths,
            len({*tiles} - {*cells_in(below)}) < len(tiles),
        )
        numbers = [it for it in cells_in(below) if it.isdigit()]
        is_top_row = (
            sum(lengths) != height * width
            and not marks_in(below)
            and counts_up(sorted(tiles + numbers, key=lambda it: (len(it), it)))
        )
        if sum(signs) > 1 and numbers and not is_top_row:
            return top.number, height, width, below
    return 0, 0, 0, read_rows(lines)


def are_packed_rows(text: str) -> bool:
    """Is this line several packed rows, with a separator in place of `/`?

    >>> are_packed_rows("123 406 758"), are_packed_rows("01 02 03 00")
    (True, False)
    """
    cells = re.split(r"[\s,;]+", text)
    return (
        len(cells) > 1
        and {"1", "2"}.isdisjoint(it.lstrip("0") for it in cells)
        and all(re.fullmatch(r"[\d.#]{2,}", it) for it in cells)
        and any("0" in it or "." in it for it in cells)
    )


def empty_mark(rows: list[Row], spaced: bool) -> str:
    """Decide how this board writes an empty square.

    Prefer one of EMPTY_MARKS, or a blank cell. Failing those, if exactly one
    cell is not a tile, that cell is the mark: `b`, `-1`, or the 16 of a 4x4. In
    packed rows, where `spaced` is false, it cannot be a digit.
    """
    cells = [cell for _, row in rows for cell in row]
    odd = set(cells).difference(map(str, range(1, len(cells))))
    marks = [mark for mark in (*EMPTY_MARKS, BLANK) if mark in odd]
    if len(odd) == 1 and "1" in cells and len(set(cells)) == len(cells):
        usable = r"-?\w+|[^#]" if spaced else r"[^#\d]"
        marks += filter(partial(re.fullmatch, usable), odd)
    return marks[0] if marks else "."


def trim_margins(rows: list[Row], mark: str) -> list[Row]:
    """Drop blank outer columns. Refuse them if they could be empties."""
    used = [at for _, row in rows for at, cell in enumerate(row) if cell]
    edges = slice(min(used), max(used) + 1)
    for line, row in rows[0], rows[-1]:
        if mark == BLANK and (row[edges] != row or not any(row)):
            raise error(
                line,
                "a blank outer row or column could be empty squares or"
                " a spare separator: write empty squares as '.'",
            )
    return [(line, row[edges]) for line, row in rows]


def check_one_board(rows: list[Row], mark: str) -> None:
    """Refuse rows that have too many squares, or that are several boards."""
    counts = Counter(cell for _, row in rows for cell in row)
    if sum(counts.values()) > MAX_SQUARES:
        raise error(rows[0][0], TOO_LARGE)
    # With several boards, tile 1, tile 2 and the empty square all come again.
    ones = [line for line, row in rows if "1" in row]
    if 1 < len(ones) == counts["1"] and 1 not in (counts["2"], counts[mark]):
        raise error(ones[1], SEVERAL_BOARDS)


def check_has_empty(rows: list[Row], mark: str) -> None:
    """If a tile is repeated and no square is empty, those are one mistake."""
    counts = Counter(cell for _, row in rows for cell in row)
    repeated = [it for it in counts if it.isdigit() and counts[it] > 1]
    if repeated and mark not in counts:
        tile = repeated[0]
        times = "twice" if counts[tile] == 2 else f"{counts[tile]} times"
        raise error(
            max(line for line, row in rows if tile in row),
            f"{quote(tile)} appears {times}, and there is no empty square:"
            " write each tile once, and '.' for an empty square",
        )


def check_cells(rows: list[Row], mark: str) -> None:
    """Check the cells as `parse_grid` will, but name the line that is at fault."""
    cells = [cell for _, row in rows for cell in row]
    tile_count = len(cells) - cells.count(mark) - cells.count("#")
    unused = {str(tile) for tile in range(1, tile_count + 1)}
    for line, row in rows:
        for cell in row:
            if cell not in unused and cell not in (mark, "#"):
                missing = min(map(int, unused - set(cells)))
                remedy = f"write tile {missing} there"
                # In a lone row, a sign or a run of digits suggests more rows.
                if len(rows) == 1 and re.search(r"\W|\d{3}", cell):
                    remedy = f"put '/' between the rows, or {remedy}"
                raise error(
                    line,
                    f"{cell[:20]!a} is not {mark[:9]!a}, '#' or an unused tile:"
                    f" {remedy}",
                )
            unused.discard(cell)
    if mark not in cells:
        raise error(
            rows[0][0], "no empty square: write '.' as one of the squares"
        )


def check_rows(
    titles: list[Line], rows: list[Row], width: int, mark: str
) -> None:
    """Check that each title can be dropped, and that the rows are equal.

    The titles come first, because a row that was taken for a title is the real
    cause of whatever else looks wrong.
    """
    tiles = set(filter(str.isdigit, cells_in(rows))) - {"0"}
    unused = set(map(str, range(1, len(tiles) + width + 1))) - tiles
    squares = {"#", "wall", "None", mark, *EMPTY_MARKS, *unused}
    for number, text in titles:
        is_inside = rows[0][0] < number < rows[-1][0]
        if re.match(SIZE_COMMENT, text):
            continue
        if is_inside or could_be_row(text, width, squares):
            raise error(
                number,
                "this line could be a row with words in it: remove the words",
            )
        if holds_board(text, tiles):
            raise error(number, SEVERAL_BOARDS)
    for place, (line, row) in enumerate(rows, 1):
        if len(row) != width:
            remedy = f"give it {width}"
            # In a packed row, tiles 10 and 11 have fallen apart into digits.
            if row.count("1") > 1:
                remedy = "put spaces between the squares of every row"
            found = plural(len(row), "square")
            raise error(line, f"row {place} has {found}, not {width}: {remedy}")


def holds_board(title: str, tiles: set[str]) -> bool:
    """Could this title be a second board, or a goal without its label?

    It could if it names a goal, if it is a label and a whole board of any size,
    or if it has all of this board's tiles, give or take one typo.

    >>> holds_board("End: l2/34/5.", {*"12345"})
    True
    >>> holds_board("CS 188 Fall 2023", {*"1234"})
    False
    """
    rest = Line(0, re.sub(f"{LABEL}({SHORT_NUMBER})?", "", title))
    if re.search("(?i)snail|empty.first", title):
        return True
    if has_tile_1([rest]):
        with suppress(PuzzleError):
            return read_grid([rest]).mark in EMPTY_MARKS
    square = r"\d+|[-._*#]" if "10" in tiles else r"[-\d._*#]"
    cells = re.findall(square, re.sub(NUMBER_IN_TITLE, "", rest.text))
    absent = len(tiles) - len(tiles.intersection(cells))
    return absent < min(2, len(tiles)) and len(cells) >= len(tiles)


def could_be_row(title: str, width: int, squares: set[str]) -> bool:
    """Do the first cells of this title fill a row, with squares and words?

    `squares` holds every cell that one more row could have. Under the rows
    `1 2 3` and `4 . 5`, both `6 7 oops` and `Row 3: 6 7 8` could be that row.
    """
    title = re.sub(NOT_SQUARES, "", title)
    # Try the whole line, the line after its label, and the line after its last
    # word, as in `the last row is 7 8 6` or `row786`. That word includes its
    # punctuation, and a serial number as in `test_009`.
    words = r"^.*[^\W\d_xX]([^\s\d]*(0\S*|\s|$))?"
    rest = re.sub(LABEL, "", title)
    parts = title, rest, re.sub(words, "", title)
    separated = (
        r"(?<![^,;\t])(?= *(?:[,;\t]|$))|(?<=\S  )(?= )"  # A blank or a gap.
        r"|\b-\w+|[^\W\d_]+|#?\d+|[^][(){}\s,;|'\"]"  # A word, number or sign.
    )
    # In a packed row each character is a cell, but the x of `Example` is not a
    # square, and a word before a wall, as in `oops#12`, stands for one cell.
    packed = r"(?i)^(?=\S*#)[a-z]{3,}|[a-wyz]x+|(?<!x)x+[a-wyz]|."
    for part, cell in product(parts, (separated, packed)):
        first = re.findall(cell, part.strip(" "))[:width]
        others = set(first) - squares
        has_squares = len(first) == width and others != set(first)
        if has_squares and all(map(str.isalpha, others)):
            return not re.match(LEGEND_OR_HEADING, rest)
    return False


# ---- Grid -> puzzle ----

# A board on one line with fewer squares than this is a 2x2 or else one row.
LONG_LINE = 6


def fold(grid: Grid, file: list[Line]) -> Puzzle:
    """Decide the shape of a flat board.

    9, 16, ... squares make a square board, unless the whole file is what this
    program prints for one row or column.

    Any other number of squares is one row or column if its empty squares are
    `.`, and either it is written as we print it or its tiles are in order.
    Failing that, four squares make a 2x2, and six or more need a size.

    >>> [parse(it).width for it in ("1234.6758", "1 2 3 4 . 6 7 5 8")]
    [9, 3]
    >>> [parse(it).width for it in ("12.3", "1 2 0 3", "[1, 0, 0, 2]")]
    [4, 2, 2]
    """
    line, puzzle, mark, flat, last_row = grid
    if not flat:
        return puzzle
    width, start, _ = puzzle
    side = isqrt(len(start))
    if side > 2 and side * side == len(start):
        is_literal = is_as_printed(puzzle, file)
        return puzzle if is_literal else puzzle._replace(width=side)
    tiles = list(places(start))
    is_printed = width == 1 or last_row == format_board(width, start).strip()
    if mark == "." and (is_printed or tiles == sorted(tiles)):
        return puzzle
    if len(start) == 4:
        return puzzle._replace(width=2)
    if len(start) < LONG_LINE:
        return puzzle
    raise error(
        line,
        "these squares do not show where the rows end:"
        " put the size, such as `2x3`, on a line above them",
    )


def is_as_printed(puzzle: Puzzle, file: list[Line]) -> bool:
    """Is this whole file what we print for the puzzle's start?

    An editor may add blank lines and margins, and `/` may end a row.
    """
    texts = [text.rstrip() for _, text in file if text.strip()]
    rows = (row.strip() for text in texts for row in text.split("/"))
    printed = format_board(puzzle.width, puzzle.start).splitlines()
    is_aligned = len(set(map(len, texts[1:]))) < 2
    return is_aligned and [*filter(None, rows)] == [*map(str.strip, printed)]


# ---- Goals ----

Goal = Union[Grid, str]  # A board, or one of NAMED_GOALS.

# The label of a goal, such as `Goal:`, `target =` or `The goal state is`.
GOAL = r"""(?xi) [^\w.]* (the\ )? (goal|target) (?![a-z])
    ( [ _] (state|board|grid|position|configuration) )?
    ( [*"']* \s* : (\*\*)? | \s* (=|->) | \ is\b )? """

# A comment needs the colon: `# Goal:`, but not `# goal found at depth 14`.
GOAL_IN_COMMENT = GOAL + r"(?<=[:*])"
# Such a comment whose goal is on the next lines, or goes on there in brackets.
GOAL_HEADING = GOAL_IN_COMMENT + r"\s* (\[ (.*,)? \s*)?"

SECOND_GOAL = "this is a second goal: keep only one"


def cut_goal(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """Split the lines into those of the start and those of the goal."""
    start: list[Line] = []
    goal: list[Line] = []
    part = start
    for number, text in lines:
        if label := re.match(GOAL, text):
            if goal:
                raise error(number, SECOND_GOAL)
            part = goal
            text = text[label.end() :]
        elif re.match(r"(?i)\W*(start|initial)", text):
            part = start
        part.append(Line(number, text))
        # A goal that is a name, or is on the line of its label, ends here.
        if goal_name(text) or (label and re.search(r"\d[^:]*$", text)):
            part = start
    if goal and not has_tile_1(cut_label(start)):
        raise error(
            goal[0].number,
            "the file has a goal but no start: put the start above this line",
        )
    return start, goal


def goal_in_comment(puzzle: Puzzle, line: Line) -> Puzzle | None:
    """Give the puzzle the goal in this line's `# Goal:` comment, if it has one.

    The comment is meant as a goal if it has as many squares as the board, or
    begins with a goal's name. A fault in it is then an error. Anything shorter,
    such as `# Target: 10 moves`, is a remark, unless it is a goal that fits.
    """
    comment = line.text[len(without_comment(line.text)) :]
    label = re.match(GOAL_IN_COMMENT, comment)
    if not label:
        return None
    text = without_comment(comment[label.end() :])
    remark = re.search(r" \([^()]*\)\s*$", text)  # Such as ` (a spiral)`.
    if remark and is_title(remark[0]):
        text = text[: remark.start()]
    is_named = re.search(r"(?i)^\W*(snail|empty.first)", text)
    squares = count_squares(text, has_long_tiles=len(puzzle.homes) > 9)
    if squares < len(puzzle.homes) and not is_named:
        return None
    try:
        return with_goal(puzzle, read_goal([Line(line.number, text)]))
    except PuzzleError:
        if squares < len(puzzle.start) and not is_named:
            return None
        if not is_title(text):
            raise
    raise error(
        line.number,
        "this comment seems to give a goal among other words: keep only the"
        " goal, or remove `Goal:`",
    )


def count_squares(text: str, has_long_tiles: bool) -> int:
    """Count what could be squares, outside words. A lone letter may be a typo.

    >>> count_squares("l23/8.4/765 as in ch2.", has_long_tiles=False)
    9
    """
    text = re.sub(r"[^\W\d_]{2,}\d*[-.]*", only_empties, text)
    tile = r"\d+" if has_long_tiles else r"\d"
    return len(re.findall(rf"{tile}|[-.*#?\w]", text))


def only_empties(word: re.Match[str]) -> str:
    """Keep a word only if it stands for empty squares, as `None` and `xx` do."""
    text = re.sub(WORD_FOR_EMPTY, ".", word[0])
    return " " if re.search(WORD, text) else text


def goal_name(text: str) -> str | None:
    name = text.strip("\"'. \t").lower()
    return name if name in NAMED_GOALS else None


def read_goal(lines: list[Line]) -> Goal:
    try:
        return goal_name("".join(text for _, text in lines)) or read_grid(lines)
    except PuzzleError as fault:
        raise PuzzleError(
            f"{fault} (a goal is a board, snail or empty-first)"
        ) from None


@lru_cache(maxsize=1)  # One goal may serve a folder of boards.
def given_goal(text: Text) -> Goal:
    return read_goal(join_lists(drop_comments(text_lines(text))))


def with_goal(puzzle: Puzzle, goal: Goal) -> Puzzle:
    """Give a puzzle this goal. Raise PuzzleError if the two do not match."""
    if isinstance(goal, str):
        order = (
            spiral(puzzle)
            if goal == "snail"
            else puzzle.free[puzzle.empty_count :]
        )
        return puzzle._replace(goal=laid_out(puzzle, order))
    given = goal.puzzle
    if goal.flat and len(given.start) == len(puzzle.start):
        given = given._replace(width=puzzle.width)
    if outline(given) != outline(puzzle) or given.free != puzzle.free:
        raise error(
            goal.line,
            f"the goal is {outline(given)}, and does not fit the start: make it"
            f" {outline(puzzle)}, with walls where the start has them",
        )
    return puzzle._replace(goal=given.start)


def laid_out(puzzle: Puzzle, order: Squares) -> State:
    """Put the tiles on the first squares of `order` that are not walls."""
    goal = [WALL if tile == WALL else EMPTY for tile in puzzle.start]
    free = [square for square in order if puzzle.start[square] != WALL]
    for tile, square in enumerate(free[: len(puzzle.homes)], 1):
        goal[square] = tile
    return tuple(goal)


def outline(puzzle: Puzzle) -> str:
    tiles = plural(len(puzzle.homes), "tile")
    return f"{puzzle.height}x{puzzle.width} with {tiles}"


def spiral(puzzle: Puzzle) -> Squares:
    """List the squares clockwise: take the top row, turn the rest, repeat."""
    order: Squares = []
    rows = batches(list(range(len(puzzle.start))), puzzle.width)
    while rows:
        order += rows[0]
        rows = [list(column) for column in zip(*rows[1:])][::-1]
    return order


# ==== 8. Solvability with walls or several empties ===========================
# This section decides whether a board can be solved, without searching.
#
# The tiles fall into groups, called cliques. The tiles of one clique can trade
# places with each other, but never with other tiles. No move changes which
# tiles are in a clique. So a board is solvable exactly when the start and the
# goal have the same cliques, and each clique can reach the order that the goal
# wants.
#
# region    Squares that walls seal off from all the others.
# block     A part of a region that stays connected without any one square.
# corridor  A chain of squares, one wide, with no other way round it.
# room      A part of a region that stays connected when the long corridors are
#           cut.

# The kinds of clique, by the orders that their tiles can reach.
ANY = "any"  # Any order.
EVEN = "even"  # The orders that an even number of swaps would give.
RING = "ring"  # Only rotations, as of beads on a ring.


class Label(NamedTuple):
    """Identifies a clique. Tiles with equal labels are in the same one."""

    kind: str
    square: int  # A square that stands for the clique's part of the board.
    rank: int = -1  # For a tile that is stuck in a corridor, its place there.


def obstacle(puzzle: Puzzle) -> str | None:
    """Say why the goal cannot be reached, or return None if it can.

    >>> obstacle(parse("21."))
    'tiles 1 and 2 can never pass each other'
    """
    if parity_decides(puzzle):
        if parity_allows(puzzle):
            return None
        return (
            "it has the wrong parity: swapping any two tiles makes it solvable"
        )
    for region in regions(puzzle):
        here = {puzzle.start[square] for square in region}
        there = {puzzle.goal[square] for square in region}
        if here != there:
            tile = min((here ^ there) - {EMPTY})
            return f"walls cut tile {tile} off from its goal"
        wanted = cliques(puzzle.neighbours, region, puzzle.goal)
        for label, tiles in cliques(
            puzzle.neighbours, region, puzzle.start
        ).items():
            pair = misfits(label.kind, tiles, wanted[label])
            if not pair:
                continue
            why = "can never pass each other"
            if EMPTY not in here:
                why = "can never move, since no empty is within their reach"
            elif label.kind == EVEN and {*pair} <= {*tiles}:
                why = "end up swapped at best, since moves swap an even number"
            return f"tiles {min(pair)} and {max(pair)} {why}"
    return None


def misfits(kind: str, tiles: list[int], wanted: list[int]) -> list[int]:
    """Find two tiles that keep a clique from its wanted order, or return []."""
    if {*tiles} != {*wanted}:
        return [min({*tiles} - {*wanted}), min({*wanted} - {*tiles})]
    if kind == RING:
        turned = tiles[tiles.index(wanted[0]) :] + tiles
        return next(([a, b] for a, b in zip(turned, wanted) if a != b), [])
    if kind == EVEN and count_swaps(tiles, wanted) % 2:
        return sorted(tiles)[-2:]
    return []


def regions(puzzle: Puzzle) -> Iterator[Squares]:
    seen: set[int] = set()
    for square in puzzle.free:
        if square not in seen:
            region = list(flood(puzzle.neighbours, [square]))
            seen.update(region)
            yield region


def flood(
    links: Links, starts: Iterable[int], inside: Container[int] | None = None
) -> dict[int, int]:
    """Map each square to its distance from `starts`, nearest first."""
    distance = dict.fromkeys(starts, 0)
    queue = list(distance)
    for square in queue:
        for near in links[square]:
            if near not in distance and (inside is None or near in inside):
                distance[near] = distance[square] + 1
                queue.append(near)
    return distance


def cliques(
    links: Links, region: Squares, state: State
) -> dict[Label, list[int]]:
    """Find the cliques of one region, each with its tiles in a fixed order.

    12#.   With no empty in its region, each tile is a clique by itself.
    34##

    123    On a bare ring no tile can pass another, however many empties
    4#.    there are. The tiles can only turn.
    5..

    Any other region goes to `block_labels` if it has one empty, and to
    `room_labels` if it has several.
    """
    tree = Tree(links, region)
    board = {square: state[square] for square in tree.parent}
    holes = [square for square in board if board[square] == EMPTY]
    if not holes:
        labels = {square: Label(ANY, square) for square in board}
    elif all(len(links[square]) == 2 for square in board):
        labels = dict.fromkeys(board, Label(RING, region[0]))
    elif len(holes) == 1:
        # Slide the empty to the tree's root, so that the start and the goal are
        # compared with their empties on the same square.
        square = holes[0]
        while square != tree.root:
            above = tree.parent[square]
            board[square], board[above] = board[above], EMPTY
            square = above
        labels = block_labels(tree)
    else:
        labels = room_labels(links, tree, board)

    found: dict[Label, list[int]] = {}
    for square, tile in board.items():
        if tile != EMPTY:
            found.setdefault(labels[square], []).append(tile)
    return found


class Tree:
    """A depth-first spanning tree of a region.

    Each link between squares that is not in the tree closes a loop.
    """

    def __init__(self, links: Links, region: Squares) -> None:
        # The root must not lie inside a corridor.
        ends = (square for square in region if len(links[square]) != 2)
        self.root = next(ends, region[0])
        # Each square comes before those below it.
        self.parent: dict[int, int] = {}
        self.depth = depth = {-1: -1}
        stack = [(self.root, -1)]
        while stack:
            square, above = stack.pop()
            if square not in self.parent:
                self.parent[square] = above
                depth[square] = depth[above] + 1
                stack += [(near, square) for near in links[square]]
        self.branches = list(self.parent.items())[1:]

        # `loops` counts the links that lead from a square back up the tree,
        # other than to its parent. `reach` is the least depth that such a link
        # leads to, from this square or from any square below it.
        self.loops: dict[int, int] = {}
        self.reach = reach = dict(depth)
        for square, above in reversed(self.branches):
            depths = (depth[near] for near in links[square])
            ups = [level for level in depths if level < depth[above]]
            self.loops[square] = len(ups)
            reach[square] = min([reach[square], *ups])
            reach[above] = min(reach[above], reach[square])

    def totals(self, counts: dict[int, int]) -> dict[int, int]:
        """Add to each square's count those of all the squares below it."""
        for square, above in reversed(self.branches):
            counts[above] += counts[square]
        return counts


def block_labels(tree: Tree) -> dict[int, Label]:
    """Label the cliques of a region with one empty: one for each block.

    12#   Here two blocks share the middle square. The empty must leave a block
    3.4   by the square where it came in, so no tile ever leaves its block. A
    #56   block with one loop can only be rotated. A block with more loops can
          take every even order, but no odd one, because every round trip on a
          grid has an even length (R. M. Wilson, 1974).
    """
    tops: dict[int, int] = {}  # A block is known by its topmost square.
    loops: Counter[int] = Counter()
    for square, above in tree.branches:
        new_block = tree.reach[square] >= tree.depth[above]
        tops[square] = square if new_block else tops[above]
        loops[tops[square]] += tree.loops[square]
    return {
        square: Label(EVEN if loops[top] > 1 else RING, top)
        for square, top in tops.items()
    }


def room_labels(
    links: Links, tree: Tree, board: dict[int, int]
) -> dict[int, Label]:
    """Label the cliques of a region with several empties: one for each room.

    12###67   Two tiles can swap at any junction. But to pass in a corridor, one
    ..345.8   tile must cross it and step aside. If there are too few empties
              for that, the corridor is *long*, and separates two rooms. For
              each further empty that is lacking, one tile is stuck in the
              corridor for good, and is a clique by itself.
    """
    # Each corridor's squares from the top down, keyed by its last square.
    corridors: dict[int, Squares] = {}
    for square, above in tree.branches:
        # No loop bypasses this link.
        if tree.reach[square] > tree.depth[above]:
            goes_on = len(links[above]) == 2
            corridors[square] = corridors.pop(above) if goes_on else [above]
            corridors[square].append(square)
    holes = list(board.values()).count(EMPTY)
    long = [chain for chain in corridors.values() if len(chain) >= holes]

    cut = {square for corridor in long for square in corridor[1:]}
    room = {tree.root: Label(ANY, tree.root)}
    for square, above in tree.branches:
        room[square] = Label(ANY, square) if square in cut else room[above]

    squares = tree.totals(dict.fromkeys(board, 1))
    tiles = tree.totals({at: int(board[at] != EMPTY) for at in board})
    labels = dict(room)
    for corridor in long:
        top, second = corridor[:2]
        bottom = corridor[-1]
        for square in corridor:
            # If the tiles below this one were pushed as far down the tree as
            # they go, how far up the corridor would this tile stand?
            below = tiles[second] if square == top else tiles[square] - 1
            rank = below - (squares[bottom] - 1)
            end = bottom if rank < 0 else top
            if 0 <= rank < len(corridor) - holes:
                labels[square] = Label(ANY, bottom, rank)
            # A tile on an end square keeps its label, which another corridor
            # may have set.
            elif end != square:
                labels[square] = room[end]
    return labels


# ==== 9. Searches for hard boards ============================================
# When A* runs out of work, three stronger exact searches take turns:
#
# IDA*      Depth-first search within a bound, guided by pattern tables.
# layers    Breadth-first search from the goal, within a bound.
# learning  A search that learns which tiles are in each other's way.
#
# All of them find the same canonical answer as A*, and all rely on two facts.
# First, every move changes an estimate by exactly one, up or down, so a failed
# search raises the bound by two. Second, once the shortest length is known,
# always taking the first step that can still reach the goal in time gives the
# canonical solution.
#
# detour    A move that raises an estimate. Each makes a path two moves longer.
# pattern   A few tiles, with a table of the moves that they alone would need.
#           Such tables are also known as pattern databases.
# view      A set of patterns that has each tile in exactly one. The sum of
#           their entries is an estimate.
# layer     The states that a search finds at one depth.
# position  The squares of some tiles, packed into one integer.
# code      A position of all the tiles that also holds each pattern's index.
# bit set   A set of small numbers, stored as the bits of one integer.
#
# A unit of work should take about the same time in every stage. To see whether
# it does, run `python -m tests.benchmark --rates`.

# The bytes that the tables of one view may take. Larger tables give better
# estimates, and take longer to build.
SMALL_TABLES = 400_000
MEDIUM_TABLES = 6_000_000
LARGE_TABLES = 60_000_000

# With more free squares than this, a pattern that fits in memory has too few
# tiles to help.
MAX_TABLE_SQUARES = 150

# The most states to keep in a cache. A few more would make its dict double in
# size.
MAX_REMEMBERED = 2_790_000
MAX_CACHED = 10_000  # The same, for caches with larger entries.
MAX_DEPTH = 2_000  # The most moves that a recursive search may try.


def bit_set(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


def popcount(bits: int) -> int:
    return bin(bits).count("1")


# ---- The schedule ----
# No search is best on every board, and the wrong one can cost ten times as much
# as the right one. So a board first gets an *opening*, in which several
# searches have a short turn each. The search that last raised the bound is the
# *leader*, and the *ending* gives long turns to the searches that suit it. Each
# search starts from the best bound that any of them has proved.

# Searches in the order they run, each with its work in millions of states.
# `small`, `medium` and `large` are the sizes of their tables.
Stages = dict[str, float]

# Openings for a course's usual boards: up to nine tiles, and several
# empties. `is_cramped` and `is_field` define the words in their names.
OPEN_GOAL = {
    "learning": 0.3,
    "IDA* small": 0.3,
    "IDA* medium": 2.0,
    "layers medium": 1.5,
}
CRAMPED_GOAL = {
    "learning": 0.04,
    "layers small": 0.3,
    "IDA* small": 0.3,
    "IDA* medium": 1.0,
    "layers medium": 2.0,
}
CRAMPED_GOAL_IN_A_FIELD = {
    "learning": 0.3,
    "layers small": 0.3,
    "learning backwards": 2.0,
    "IDA* medium": 1.5,
    "layers medium": 1.5,
}
# In a field, learning backwards can win even if the goal is not cramped.
LAST_TURN_IN_A_FIELD = {"learning backwards": 2.0}

# Openings for all other boards.
SPARSE = {"learning": 0.3, "IDA* medium": 1.5}
CROWDED = {"IDA* small": 0.04, "IDA* medium": 6.0}
ONE_EMPTY = {"IDA* small": 0.04, "IDA* medium": 1.0}
ONE_EMPTY_LARGE = {"IDA* medium": 0.3}

# The endings. Any work that is left after them goes to LAST_RESORT.
LONG_LAYERS = {"layers medium": 18.0}
MORE_LAYERS = {"layers medium": 8.0}
ONLY_LEARNING = {"learning": inf}
MORE_LEARNING = {"learning": 4.0}
MORE_IDA = {"IDA* medium": 4.0}

# As much as A* can do within 500 MB. A board with many legal moves gets less,
# because its heap grows faster.
ASTAR_AGAIN = {"A*": 0.5}
ASTAR_AGAIN_WIDE = {"A*": 0.28}

LAST_RESORT = {"IDA* large": inf}

MAX_LEARNING_TILES = 64
USEFUL_GROUP = 4  # With fewer tiles to a pattern, learning beats any table.
# A board is a maze if its squares have fewer neighbours than this, on average.
MAZE_NEIGHBOURS = 2.3
WIDE_MOVES = 100  # A start with more legal moves gets ASTAR_AGAIN_WIDE.

# No stage can finish a crowded board that is over both of these.
HOPELESS_TILES = 20
HOPELESS_BOUND = 72


def search_harder(puzzle: Puzzle, budget: Budget, insist: bool) -> Path | None:
    """Run the schedule. Return the canonical path, or None if all stages fail.

    With `insist`, run the last resort even on a board that looks hopeless.
    """
    learner = Learner(puzzle)
    searches: dict[str, Search] = {
        "A*": partial(metered_astar, puzzle, Heuristic(puzzle)),
        "IDA* small": partial(table_search, puzzle, SMALL_TABLES),
        "IDA* medium": partial(table_search, puzzle, MEDIUM_TABLES),
        "IDA* large": partial(table_search, puzzle, LARGE_TABLES),
        "layers small": partial(layer_search, puzzle, SMALL_TABLES),
        "layers medium": partial(layer_search, puzzle, MEDIUM_TABLES),
        "learning": partial(learner.search, False),
        "learning backwards": partial(learner.search, True),
    }
    leader = ""

    def stages() -> Iterator[tuple[str, float]]:
        yield from opening(puzzle).items()
        yield from ending(puzzle, leader).items()
        if insist or not is_hopeless(puzzle, budget.bound):
            yield from LAST_RESORT.items()

    for name, millions in stages():
        method = name.split()[0]
        budget.begin(method, millions * 1e6)
        bound = budget.bound
        if steps := try_to(searches[name], budget):
            return steps
        if budget.bound > bound:
            leader = method
    return None


def opening(puzzle: Puzzle) -> Stages:
    tiles = len(puzzle.homes)
    if puzzle.empty_count == 1:
        return ONE_EMPTY_LARGE if tiles > HOPELESS_TILES else ONE_EMPTY
    if tiles > FEW_TILES:
        return SPARSE if is_sparse(puzzle) else CROWDED
    if is_cramped(puzzle):
        return CRAMPED_GOAL_IN_A_FIELD if is_field(puzzle) else CRAMPED_GOAL
    return OPEN_GOAL | LAST_TURN_IN_A_FIELD if is_field(puzzle) else OPEN_GOAL


def ending(puzzle: Puzzle, leader: str) -> Stages:
    sparse = is_sparse(puzzle)
    maze = sum(map(len, puzzle.neighbours)) < MAZE_NEIGHBOURS * len(puzzle.free)
    # A* gets a second turn in a maze, which has few states and long solutions.
    # It also gets one on a board that is too large for tables, where it may be
    # the only search that works.
    again = {}
    if maze or not group_size(puzzle, MEDIUM_TABLES):
        wide = len(successors(puzzle)(puzzle.start)) > WIDE_MOVES
        again = ASTAR_AGAIN_WIDE if wide else ASTAR_AGAIN

    if sparse and has_weak_tables(puzzle):
        trails = maze and leader == "IDA*"
        return again | (MORE_LEARNING if trails else ONLY_LEARNING)
    if leader == "layers" and is_field(puzzle):
        # Learning starts slowly, so it may still win though it has not led.
        return MORE_LAYERS | MORE_LEARNING
    if leader == "layers":
        layers = LONG_LAYERS if is_cramped(puzzle) else MORE_LAYERS
        return layers if sparse else layers | again
    tiles = len(puzzle.homes)
    if leader != "learning" and puzzle.empty_count > 1 and tiles <= FEW_TILES:
        return (
            MORE_IDA
            | again
            | (MORE_LEARNING if puzzle.empty_count >= tiles else {})
        )
    return again | MORE_LEARNING if sparse else again


def is_hopeless(puzzle: Puzzle, bound: int) -> bool:
    """Would IDA* fail even with the large tables?"""
    if is_sparse(puzzle):
        return has_weak_tables(puzzle)
    return len(puzzle.homes) > HOPELESS_TILES and bound > HOPELESS_BOUND


def has_weak_tables(puzzle: Puzzle) -> bool:
    return group_size(puzzle, LARGE_TABLES) < min(
        len(puzzle.homes), USEFUL_GROUP
    )


def is_sparse(puzzle: Puzzle) -> bool:
    """Is there an empty for every two tiles, so that few block each other?"""
    return len(puzzle.homes) <= min(2 * puzzle.empty_count, MAX_LEARNING_TILES)


def is_field(puzzle: Puzzle) -> bool:
    """Are there enough empties to move the tiles in almost any order?"""
    return puzzle.empty_count > len(puzzle.homes) + 1


def is_cramped(puzzle: Puzzle) -> bool:
    """Does the goal allow at most one legal move for every two tiles?

    If so, the hard part of the solution is near the goal. A search from the
    start gets there last, after trying every order of the easy moves. A search
    from the goal meets the hard part first.
    """
    return 2 * len(successors(puzzle)(puzzle.goal)) <= len(puzzle.homes)


def deepen(
    attempt: Callable[[int], Path | None], estimate: int, budget: Budget
) -> Path:
    """Call `attempt` with growing lengths. Each failure raises the bound."""
    budget.bound = max(budget.bound, estimate)
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + 2 * MAX_DEPTH)
    try:
        while budget.bound <= MAX_DEPTH:
            steps = attempt(budget.bound)
            if steps is not None:
                return steps
            budget.bound += 2
    finally:
        sys.setrecursionlimit(usual)
    raise WorkLimitError("the solution is too long to search for")


def walk(
    puzzle: Puzzle, length: int, arrives: Callable[[State, int], bool]
) -> Path:
    """Build the canonical path, given the shortest length.

    `arrives(state, left)` tells whether the goal is within `left` moves of a
    state. At each state, take the first step for which that is true.
    """
    legal_steps = successors(puzzle)
    state = puzzle.start
    steps = []
    for left in reversed(range(length)):
        for step in legal_steps(state):
            if arrives(slide(state, step), left):
                break
        steps.append(step)
        state = slide(state, step)
    return steps


def pack(state: State, bits: int) -> int:
    """Pack a state into a position, with a field of `bits` bits for each tile.

    A field holds the tile's square plus one, so 0 means that the tile is
    absent.

    >>> hex(pack((2, EMPTY, 1), bits=4))
    '0x130'
    """
    return sum(at + 1 << bits * tile for tile, at in places(state).items())


# ---- Pattern tables: the moves that a few tiles need by themselves ----

Tables = dict[int, bytes]  # A table for each square that the empty may be on.
Offsets = dict[int, dict[int, int]]  # What a tile on a square adds to an index.
# For each square of the empty, a bit set of placements. See `build_tables`.
Placements = dict[int, int]

# Stands for the empty's square on a board with several empties, where tables
# ignore them.
UNTRACKED = -1


class Pattern:
    """A group of tiles, its tables, and its entry for the current state."""

    __slots__ = ("index", "offsets", "shift", "tables", "value")

    def __init__(self, tables: Tables, offsets: Offsets, state: State) -> None:
        self.tables = tables
        self.offsets = offsets
        self.index = encode(offsets, state)
        self.value = tables[state.index(EMPTY)][self.index]
        self.shift = 0  # The lowest bit of this pattern's index in a code.


Views = list[list[Pattern]]


def group_size(puzzle: Puzzle, size: int) -> int:
    """Find the most tiles a pattern can have if a view fits in `size` bytes."""
    tiles = len(puzzle.homes)
    squares = len(puzzle.free)
    if squares > MAX_TABLE_SQUARES:
        return 0
    # A table has an entry for each way to place its tiles. If there is only one
    # empty, its square is part of the index too.
    entries = squares if puzzle.empty_count == 1 else 1
    for group in range(1, tiles + 1):
        entries *= squares
        if entries * tiles > size * group:
            return group - 1
    return tiles


def make_views(puzzle: Puzzle, size: int, count: int, budget: Budget) -> Views:
    """Make `count` views. They repeat if there are too few ways to group."""
    group = group_size(puzzle, size)
    if not group:
        raise WorkLimitError("the board is too large for tables")
    groupings: dict[object, tuple[Squares, list[Squares]]] = {}
    for sweep, first, second in sweeps(puzzle):
        # Take half the groups in the first order, say along the rows, and the
        # rest in the second, down the columns. This does best on 15-puzzles.
        homes = [square for square in first if puzzle.goal[square]]
        half = ceil(len(homes) / group) // 2 * group
        homes[half:] = sorted(homes[half:], key=second.index)
        groups = batches(homes, group)
        groupings.setdefault(frozenset(map(frozenset, groups)), (sweep, groups))
    return [
        [make_pattern(puzzle, sweep, homes, budget) for homes in groups]
        for sweep, groups in ([*groupings.values()] * count)[:count]
    ]


def sweeps(puzzle: Puzzle) -> list[tuple[Squares, Squares, Squares]]:
    """List the ways to group the tiles, one for each possible view.

    Each is a *sweep*, which is an order in which to number the squares, and
    then two orders in which to deal the homes out into groups.
    """
    width = puzzle.width
    # Sweep from the corner opposite the empty, so that the tiles round the
    # empty share a group.
    row, column = divmod(empties(puzzle.goal)[-1], width)
    down = 1 if 2 * row + 1 >= puzzle.height else -1
    across = 1 if 2 * column + 1 >= width else -1
    rows = sorted(puzzle.free[::across], key=lambda at: down * (at // width))
    columns = sorted(rows, key=lambda at: across * (at % width))
    # If the homes are all in one line, rows and columns give the same groups.
    # So also group the tiles by where they start, since tiles that start side
    # by side are in each other's way too.
    along = columns if width > puzzle.height else rows
    starts = [
        puzzle.homes[puzzle.start[at]] for at in along if puzzle.start[at]
    ]
    return [
        (rows, rows, columns),
        (columns, columns, rows),
        (rows[::-1],) * 3,
        (columns[::-1],) * 3,
        (rows, starts, starts),
        (rows, starts[::-1], starts[::-1]),
    ]


def make_pattern(
    puzzle: Puzzle, sweep: Squares, homes: Squares, budget: Budget
) -> Pattern:
    """Make the pattern of the tiles that have these homes.

    The tables number the squares in the order of the sweep. On a symmetric
    board, that lets two views share the same tables.
    """
    digit = {square: number for number, square in enumerate(sweep)}
    links = tuple(
        tuple(sorted(digit[near] for near in puzzle.neighbours[square]))
        for square in sweep
    )
    # With several empties, tracking their squares costs more than it saves.
    empty = (
        digit if puzzle.empty_count == 1 else dict.fromkeys(sweep, UNTRACKED)
    )
    digits = tuple(digit[home] for home in homes)
    built = fetch_tables(
        (links, digits, empty[puzzle.goal.index(EMPTY)]), budget
    )
    tables = {square: built[empty[square]] for square in sweep}
    offsets = {
        puzzle.goal[home]: {at: digit[at] * len(sweep) ** place for at in sweep}
        for place, home in enumerate(homes)
    }
    return Pattern(tables, offsets, puzzle.start)


Recipe = tuple[Links, tuple[int, ...], int]  # What `build_tables` is given.

# A cache of the latest tables, each with the work that it took to build. A
# later stage may want the same tables, and so may the next board.
SHELF: dict[Recipe, tuple[Tables, int]] = {}
SHELF_WORK = 3_000_000  # Above this total, the oldest tables are dropped.


def fetch_tables(recipe: Recipe, budget: Budget) -> Tables:
    """Take tables from the cache, or build them.

    Either way, each solve is charged for them exactly once. Otherwise its
    answer could depend on which boards were solved before it.
    """
    if recipe not in SHELF:
        while sum(cost for _, cost in SHELF.values()) > SHELF_WORK:
            del SHELF[next(iter(SHELF))]
        meter = Budget(Work()) if recipe in budget.paid else budget
        before = meter.spent
        SHELF[recipe] = build_tables(*recipe, meter), meter.spent - before
    elif recipe not in budget.paid:
        budget.spend(SHELF[recipe][1])
    budget.paid.add(recipe)
    return SHELF[recipe][0]


class Shift(NamedTuple):
    """One tile's move, made in every placement of a bit set at once."""

    empty: int  # Where the empty is afterwards.
    mask: int  # The placements in which the move can be made.
    change: int  # What the move adds to the number of each placement.


def build_tables(
    links: Links, homes: tuple[int, ...], empty: int, budget: Budget
) -> Tables:
    """Fill a pattern's tables by breadth-first search from the goal.

    A *placement* of the pattern's tiles is a number whose digits are their
    squares. A layer is a bit set of placements. Moving one tile adds the same
    amount to every placement, so one mask and one shift make that move in a
    whole layer at once. There is one set for each square of the empty. Moves of
    other tiles are not counted, so the empty can walk to any free square at no
    cost.
    """
    base = len(links)
    size = base ** len(homes)
    tracked = empty != UNTRACKED
    # Each cost below is the time taken, measured in states of IDA*.
    budget.spend(size * (base if tracked else 4) // 100)
    shift_cost = 2 + size // 25_000

    unseen, shifts = placement_rules(links, len(homes), tracked)
    # Plane j holds bit j of every placement's depth.
    planes = {square: [0] * 8 for square in unseen}
    goal = sum(home * base**tile for tile, home in enumerate(homes))
    reached = {empty: 1 << goal}
    depth = 0
    while reached:
        layer = walk_empty(links, reached, unseen)
        # An entry must fit in a byte. Beyond that, alternate 254 and 255, so
        # that every move still changes the entry by exactly one.
        value = min(depth, 254 + depth % 2)
        for square, bits in layer.items():
            budget.spend(len(shifts[square]) * shift_cost)
            for plane in range(8):
                if value >> plane & 1:
                    planes[square][plane] |= bits
            for after, mask, change in shifts[square]:
                if moved := bits & mask:
                    moved = moved << change if change > 0 else moved >> -change
                    merge(reached, after, moved)
        depth += 1
    del shifts  # Their masks take more memory than the tables will.
    return {at: planes_to_bytes(planes.pop(at), size) for at in unseen}


def merge(sets: Placements, square: int, bits: int) -> None:
    """Add bits to a set. Avoid `0 | bits`, which would copy a long integer."""
    sets[square] = sets[square] | bits if square in sets else bits


def walk_empty(
    links: Links, reached: Placements, unseen: Placements
) -> Placements:
    """Take a new layer out of `reached`, adding wherever the empty can walk."""
    layer: Placements = {}
    while reached:
        square = next(iter(reached))
        if bits := reached.pop(square) & unseen[square]:
            unseen[square] ^= bits
            merge(layer, square, bits)
            for near in () if square == UNTRACKED else links[square]:
                merge(reached, near, bits)
    return layer


def placement_rules(
    links: Links, tiles: int, tracked: bool
) -> tuple[Placements, dict[int, list[Shift]]]:
    """For each square of the empty, the legal placements and their moves."""
    base = len(links)
    size: int = base**tiles
    squares = range(base)
    everything = legal = (1 << size) - 1

    def standing(tile: int, squares: Squares) -> int:
        # The placements that have this tile on one of these squares.
        run: int = base**tile
        bits = sum(((1 << run) - 1) << run * square for square in squares)
        period = run * base
        while period < size:
            bits |= bits << period
            period *= 2
        return bits & everything

    vacant = {}
    shifts: dict[int, list[Shift]] = {at: [] for at in (UNTRACKED, *squares)}
    for square in squares:
        taken = 0
        for tile in range(tiles):
            mask = standing(tile, [square])
            legal ^= legal & taken & mask  # Two tiles on one square.
            taken |= mask
            for target in links[square] if tracked else ():
                change = (target - square) * base**tile
                shifts[target].append(Shift(square, mask, change))
        if tracked:
            vacant[square] = everything ^ taken
    if tracked:
        return {at: bits & legal for at, bits in vacant.items()}, shifts

    # The empty is not tracked, so one shift can make all of a tile's steps in
    # one direction, whatever square they start from.
    gaps = {near - square for square in squares for near in links[square]}
    for tile, gap in product(range(tiles), gaps):
        mask = standing(tile, [at for at in squares if at + gap in links[at]])
        shifts[UNTRACKED].append(Shift(UNTRACKED, mask, gap * base**tile))
    return {UNTRACKED: legal}, shifts


def planes_to_bytes(planes: list[int], size: int) -> bytes:
    """Turn bit planes into a table: byte i gets bit i of every plane."""
    length = size // 8 + 1
    table = bytearray(8 * length)
    ones = int.from_bytes(b"\1" * length, "little")
    for offset in range(8):
        values = sum(
            (plane >> offset & ones) << place
            for place, plane in enumerate(planes)
            if plane
        )
        table[offset::8] = values.to_bytes(length, "little")
    return bytes(table)


MAX_CODED_SQUARES = 256  # A square must fit in a byte.
INDEX_BITS = 24  # Enough for the index of any table.
INDEX_MASK = (1 << INDEX_BITS) - 1


def make_codes(puzzle: Puzzle, views: Views) -> Offsets:
    """Work out what each tile on each square adds to a state's code.

    A code has one byte for each tile's square, and above those bytes the index
    of every pattern. So a step changes the whole code by one addition.
    """
    if len(puzzle.start) > MAX_CODED_SQUARES:
        raise WorkLimitError("the board is too large for codes")
    codes = {
        tile: {square: square << 8 * place for square in puzzle.free}
        for place, tile in enumerate(puzzle.homes)
    }
    for place, pattern in enumerate(chain(*views)):
        pattern.shift = 8 * len(codes) + INDEX_BITS * place
        for tile, offset in pattern.offsets.items():
            for square in offset:
                codes[tile][square] += offset[square] << pattern.shift
    return codes


def encode(codes: Offsets, state: State) -> int:
    """Add up the amounts for each tile on its square in this state."""
    return sum(codes[tile][state.index(tile)] for tile in codes)


def estimates(views: Views) -> list[int]:
    return [sum(pattern.value for pattern in view) for view in views]


# ---- IDA*: depth-first search within a bound, over several views ----

# What a tile's step does in one view: the pattern, its table, the change of
# index, and the view's number. A plain tuple unpacks quickest.
Effect = tuple[Pattern, bytes, int, int]

REPORT_EVERY = 256  # Reporting each state would take longer than expanding it.


def table_search(puzzle: Puzzle, size: int, budget: Budget) -> Path:
    views = make_views(
        puzzle, size, 2 if puzzle.empty_count == 1 else 4, budget
    )
    ida_star = (
        one_empty_search if puzzle.empty_count == 1 else many_empties_search
    )
    return ida_star(puzzle, views, budget)


def effects_of(views: Views, step: Step) -> dict[int, list[Effect]]:
    """For each tile that could take this step, its effect in every view."""
    source, target = step
    found: dict[int, list[Effect]] = {}
    for number, view in enumerate(views):
        for pattern in view:
            for tile, offset in pattern.offsets.items():
                change = offset[target] - offset[source]
                effect = pattern, pattern.tables[source], change, number
                found.setdefault(tile, []).append(effect)
    return found


def one_empty_search(puzzle: Puzzle, views: Views, budget: Budget) -> Path:
    """Run IDA* on a board with one empty.

    A hard 15-puzzle spends nearly all its time here, so the code for the two
    views is written out twice instead of looping over them.
    """
    board = list(puzzle.start)
    # The steps to try, by the empty's square and then by its previous square.
    options = []
    for empty, near in enumerate(puzzle.neighbours):
        ways = []
        for source in near:
            both = effects_of(views, (source, empty)).items()
            ways.append(
                (source, {tile: a[:3] + b[:3] for tile, (a, b) in both})
            )
        backs = (*near, -1)
        options.append({at: [w for w in ways if w[0] != at] for at in backs})
    expanded = generated = 0

    def report() -> None:
        nonlocal expanded, generated
        budget.spend(expanded, expanded, generated)
        expanded = generated = 0

    def dive(
        empty: int, back: int, left: int, spare: int, spare2: int
    ) -> Path | None:
        # `left` is the number of moves still to make. `spare` and `spare2` are
        # the detours that each view can still afford.
        nonlocal expanded, generated
        if not left:
            return []
        if expanded == REPORT_EVERY:
            report()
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
                return [(source, empty), *steps]
            board[source] = tile
            one.index, one.value = index, value
            two.index, two.value = index2, value2
        return None

    def attempt(length: int) -> Path | None:
        spare, spare2 = ((length - total) // 2 for total in estimates(views))
        steps = dive(puzzle.start.index(EMPTY), -1, length, spare, spare2)
        report()
        return steps

    return deepen(attempt, max(estimates(views)), budget)


def many_empties_search(puzzle: Puzzle, views: Views, budget: Budget) -> Path:
    """Run IDA* on a board with several empties.

    Here many orders of the same moves reach the same state, so this search
    remembers the states that it has seen. Also, a step that has failed *sleeps*
    until some move touches one of its two squares. Taking it any sooner would
    only reorder a path that has already been tried.
    """
    board = bytearray(max(tile, EMPTY) for tile in puzzle.start)
    # Each step has one bit, so a set of steps is a bit set. `leave` and `enter`
    # hold the steps out of each square and into it.
    bit: dict[Step, int] = {}
    leave = [0] * len(board)
    enter = [0] * len(board)
    facts = {}
    for target, sources in enumerate(puzzle.neighbours):
        for source in sources:
            step = source, target
            own = bit[step] = 1 << len(bit)
            leave[source] |= own
            enter[target] |= own
            rank = "RDLU".index(direction(puzzle.width, step))
            facts[own] = step, rank, effects_of(views, step)
    totals = estimates(views)
    seen: dict[bytes, int] = {}
    # The time that a state takes, measured in states of `one_empty_search`.
    state_cost = 5 + len(board) // 32

    def dive(left: int, pushes: int, gaps: int, asleep: int) -> Path | None:
        # `pushes` are the steps that start on a tile, and `gaps` are those that
        # end on an empty. A step in both is legal.
        if not left:
            return []
        key = bytes(board)
        if seen.get(key, 0) >= left:
            return None
        if len(seen) < MAX_REMEMBERED:
            seen[key] = left

        awake = pushes & gaps & ~asleep
        tried = 0
        children = []
        while awake:
            lowest = awake & -awake
            awake ^= lowest
            tried += 1
            step, rank, effects = facts[lowest]
            tile = board[step[0]]
            for pattern, table, change, view in effects[tile]:
                tight = totals[view] == left
                if tight and table[pattern.index + change] > pattern.value:
                    asleep |= lowest
                    break
            else:
                children.append((rank, tile, step, lowest, effects[tile]))
        budget.spend(state_cost + tried * 2 // 3, 1, tried)

        for _, tile, (source, target), lowest, changes in sorted(children):
            before = totals[:]
            for pattern, table, change, view in changes:
                pattern.index += change
                value = table[pattern.index]
                totals[view] += value - pattern.value
                pattern.value = value
            board[source], board[target] = EMPTY, tile
            leaving = leave[source] | leave[target]
            entering = enter[source] | enter[target]
            still = asleep & ~(leaving | entering) | bit[target, source]
            steps = dive(left - 1, pushes ^ leaving, gaps ^ entering, still)
            if steps is not None:
                return [(source, target), *steps]
            board[source], board[target] = tile, EMPTY
            for pattern, table, change, _ in changes:
                pattern.index -= change
                pattern.value = table[pattern.index]
            totals[:] = before
            asleep |= lowest
        return None

    def attempt(length: int) -> Path | None:
        pushes = sum(leave[at] for at in places(puzzle.start).values())
        gaps = sum(enter[at] for at in empties(puzzle.start))
        try:
            return dive(length, pushes, gaps, 0)
        finally:
            seen.clear()

    return deepen(attempt, max(totals), budget)


# ---- Layers: breadth-first search from the goal, within a bound ----

LAYER_COST = 4  # The time that one state takes, measured in states of IDA*.
MAX_LAYER = 250_000  # The most states in a layer, to bound the memory.

Layer = list[int]  # The codes of the layer's states.


class Layers:
    """Searches out from the goal, keeping only some states of each layer."""

    def __init__(self, puzzle: Puzzle, size: int, budget: Budget) -> None:
        self.puzzle = puzzle
        self.budget = budget
        backwards = Puzzle(puzzle.width, puzzle.goal, puzzle.start)
        self.views = make_views(backwards, size, 4, budget)
        self.codes = make_codes(puzzle, self.views)
        self.squares_only = (1 << 8 * len(self.codes)) - 1
        # By tile and square: each target, and what going there adds to a code.
        self.ways = [
            {
                at: [(to, code[to] - code[at]) for to in puzzle.neighbours[at]]
                for at in code
            }
            for code in self.codes.values()
        ]

    def expand(self, layer: Layer, seen: set[int]) -> Layer:
        ways = self.ways
        squares_only = self.squares_only
        tiles = len(self.ways)
        children = {
            code + change
            for code in layer
            for squares in [(code & squares_only).to_bytes(tiles, "little")]
            for own in map(operator.getitem, ways, squares)
            for target, change in own
            if target not in squares
        } - seen
        self.budget.spend(LAYER_COST * len(children), len(layer), len(children))
        return list(children)

    def distances(self, view: list[Pattern], layer: Layer) -> list[int]:
        """Estimate, with one view, how far each state is from the start."""
        totals = [0] * len(layer)
        for pattern in view:
            table = pattern.tables[self.puzzle.free[0]]
            shift = pattern.shift
            totals = [
                total + table[code >> shift & INDEX_MASK]
                for total, code in zip(totals, layer)
            ]
        return totals

    def search(self, next_layer: Callable[[Layer, int], Layer]) -> Path | None:
        """Call `next_layer(layer, depth)` until a layer holds the start."""
        start = encode(self.codes, self.puzzle.start)
        layer = [encode(self.codes, self.puzzle.goal)]
        kept = []  # Every layer so far, without the indexes, to save memory.
        while start not in layer:
            if not layer:
                return None
            if len(layer) > MAX_LAYER:
                raise WorkLimitError("the layers are too large")
            kept.append([code & self.squares_only for code in layer])
            layer = next_layer(layer, len(kept))

        def arrives(state: State, left: int) -> bool:
            return encode(self.codes, state) & self.squares_only in kept[left]

        return walk(self.puzzle, len(kept), arrives)


def layer_search(puzzle: Puzzle, size: int, budget: Budget) -> Path:
    """Search from the goal, keeping each state that may be on a shortest path.

    When a layer holds the start, the layers hold every shortest solution, and
    `walk` picks the canonical one. This follows R. Zhou and E. Hansen, 2006.
    """
    layers = Layers(puzzle, size, budget)

    def attempt(length: int) -> Path | None:
        before: set[int] = set()

        def in_time(layer: Layer, depth: int) -> Layer:
            nonlocal before
            # On a grid, a step leads only to the layer before or the layer
            # after. So the layer before is all that must be excluded.
            children = layers.expand(layer, before)
            before = set(layer)
            left = length - depth
            for view in layers.views:
                each = zip(children, layers.distances(view, children))
                children = [code for code, far in each if far <= left]
            return children

        return layers.search(in_time)

    return deepen(attempt, max(estimates(layers.views)), budget)


# ---- Learning which few tiles are in each other's way ----


class Way(NamedTuple):
    """One tile's step, as the learner sees it."""

    field: int  # The mask of the tile's field in a position.
    target: int
    change: int  # What the step adds to a position.
    detour: bool


class Learner:
    """Finds the fewest detours, by learning which tiles cause each failure.

    If a few tiles cannot get home even with the board to themselves, then no
    position that includes them can be solved. So after each failure the search
    looks for the smallest set of tiles to blame, and remembers it.

    In a position, each tile's field holds its square, and above that its home.
    A set of tiles is a mask of their fields, so `position & tiles` takes all
    the other tiles off the board.

    Moving the homes to the squares takes as many moves as the reverse. So the
    search can work from either end, and what it learns at one holds at the
    other.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.half = len(puzzle.start).bit_length()
        self.bits = 2 * self.half
        self.distance = cache(lambda square: flood(puzzle.neighbours, [square]))
        self.within = lru_cache(MAX_CACHED)(self.find_within)
        # The detours that a position needs, at least.
        self.needed: dict[int, int] = {}
        # The detours with which it has been solved.
        self.enough: dict[int, int] = {}
        # The sets of tiles in `needed`, smallest first.
        self.blamed: list[int] = []

    def search(self, from_goal: bool, budget: Budget) -> Path:
        self.budget = budget
        puzzle = self.puzzle
        self.ways = cache(partial(self.find_ways, from_goal))
        ones = [1 << self.bits * tile for tile in puzzle.homes]
        self.fields = [(one << self.bits) - one for one in ones]
        self.lower_halves = sum((one << self.half) - one for one in ones)
        homes = pack(puzzle.goal, self.bits) << self.half

        def direct(state: State) -> int:
            # The moves that it would take with no tile in the way.
            return sum(
                self.distance(puzzle.homes[tile])[square]
                for tile, square in places(state).items()
            )

        def arrives(state: State, left: int) -> bool:
            position = homes + pack(state, self.bits)
            spare = (left - direct(state)) // 2
            everyone = sum(self.fields)
            return spare >= 0 and not self.blame(position, everyone, spare)

        def attempt(length: int) -> Path | None:
            if not arrives(puzzle.start, length):
                return None
            return walk(puzzle, length, arrives)

        return deepen(attempt, direct(puzzle.start), budget)

    def blame(self, position: int, tiles: int, spare: int) -> int:
        """Can these tiles get home with at most `spare` detours?

        Return 0 if they can. Otherwise return the *culprits*: a subset of the
        tiles that cannot, even by themselves.
        """
        away = (position ^ position >> self.half) & self.lower_halves
        if not away or self.enough.get(position, MAX_DEPTH) <= spare:
            return 0
        fields, known = self.within(tiles)
        # Each cost below is the time taken, measured in states of IDA*.
        self.budget.spend(4 + len(known) // 10 + len(self.fields) // 8, 0, 1)
        if culprits := self.recall(position, known, spare):
            return culprits
        self.budget.spend(len(fields), 1)

        suspects = 0
        for ways in self.legal_ways(position, fields, spare):
            while ways:
                # The suspects are the tiles blamed so far. Only a move by one
                # of them can free them, so try those moves first.
                tips = (at for at, way in enumerate(ways) if way[0] & suspects)
                mover, _, change, detour = ways.pop(next(tips, 0))
                culprits = self.blame(position + change, tiles, spare - detour)
                if not culprits:
                    self.enough[position] = spare
                    return 0
                if not detour and not culprits & mover:
                    return culprits  # They were stuck before this move too.
                before = suspects
                suspects |= culprits | mover
                if before != suspects != tiles:
                    culprits = self.blame(position & suspects, suspects, spare)
                    if culprits:
                        return culprits

        # Every move fails. Try to blame fewer tiles, because a lesson about
        # fewer tiles applies to more positions.
        for field in fields:
            if culprits := self.blame(position & ~field, tiles ^ field, spare):
                return culprits
        if len(self.needed) + len(self.enough) > MAX_REMEMBERED:
            self.needed, self.enough = {}, {}
        self.needed[position] = spare + 1
        if tiles not in known:
            self.blamed = sorted(sorted([*self.blamed, tiles]), key=popcount)
            self.within.cache_clear()
        return tiles

    def recall(self, position: int, known: list[int], spare: int) -> int:
        """Find tiles already known to need more than `spare` detours, or 0."""
        needed = self.needed
        lessons = [
            (needed[position & tiles], tiles)
            for tiles in known
            if position & tiles in needed
        ]
        lessons.sort(key=lambda lesson: -min(lesson[0], spare + 1))
        total = culprits = 0
        for need, tiles in lessons:
            if not tiles & culprits:  # The detours of separate sets add up.
                total += need
                culprits |= tiles
                if total > spare:
                    return culprits
        return 0

    def legal_ways(
        self, position: int, fields: list[int], spare: int
    ) -> Iterator[list[Way]]:
        """Yield the steps towards home, and then any detours allowed."""
        each = [self.ways(position & field) for field in fields]
        taken = {square for square, _ in each}
        for detour in range(2 if spare else 1):
            yield [
                way
                for _, kinds in each
                for way in kinds[detour]
                if way.target not in taken
            ]

    def find_ways(
        self, from_goal: bool, position: int
    ) -> tuple[int, list[list[Way]]]:
        """For one tile's position, find its square, direct steps and detours."""
        shift = (position.bit_length() - 1) // self.bits * self.bits
        field = (1 << self.bits) - 1 << shift
        there, here = (n - 1 for n in divmod(position >> shift, 1 << self.half))
        if from_goal:
            there, here = here, there
            shift += self.half
        distance = self.distance(there)
        kinds: list[list[Way]] = [[], []]
        for near in self.puzzle.neighbours[here]:
            detour = distance[near] > distance[here]
            kinds[detour].append(Way(field, near, near - here << shift, detour))
        return here, kinds

    def find_within(self, tiles: int) -> tuple[list[int], list[int]]:
        """List these tiles' fields, and their subsets that were blamed."""
        self.budget.spend(len(self.blamed) // 8)
        fields = [field for field in self.fields if field & tiles]
        return fields, [some for some in self.blamed if some & tiles == some]


# ==== 10. Longer answers =====================================================
# When no exact search finishes, this section finds a solution that is good but
# not proved shortest. It has two methods, and keeps the shortest result:
#
# construction  Puts the tiles home one at a time, as a person would. Its
#               answers are long, but it solves any solvable board.
# beam          A breadth-first search that keeps only the best states of each
#               layer. Their number is its *width*.

CONSTRUCTION_WORK = 35_000_000  # Enough for a shuffled 100x100.

# A beam's result varies by luck with its width, so several beams gain more than
# one wide beam does. A default run tries each of these multiples of the usual
# width, and `fast` tries only the first.
EFFORTS = 1, 1.3, 1.4
BEAM_WORK = 5_000_000  # For each unit of effort.

# The more work the exact stages have spent, the wider the beam from the goal.
WORK_PER_WIDTH = 2_750
# With few tiles this width is always tried too. With many, it is the limit.
USUAL_WIDTH = 3_000
GREATEST_WIDTH = 8_000
GOAL_BEAM_WORK = 10_000_000


def longer_answer(puzzle: Puzzle, budget: Budget, fast: bool) -> Path:
    """Build a solution, then try to find a shorter one with the beams."""
    width = min(budget.spent // WORK_PER_WIDTH, GREATEST_WIDTH)
    few = len(puzzle.homes) <= FEW_TILES
    widths = {width, USUAL_WIDTH} if few else {min(width, USUAL_WIDTH)}
    # These stages have their own allowances, whatever work the exact stages
    # used.
    building = max(budget.limit, CONSTRUCTION_WORK)
    budget.limit = inf
    budget.begin("construction", building)
    best = construct(puzzle, budget)

    def beam_and_finish(effort: float, most: int, budget: Budget) -> Path:
        budget.begin("beam", BEAM_WORK * effort)
        steps = peel(puzzle, effort, most, budget)
        state = reduce(slide, steps, puzzle.start)
        budget.begin("construction", building)
        if not steps:  # The construction would only repeat `best`.
            return []
        return steps + construct(puzzle._replace(start=state), budget)

    beams = [
        partial(beam_from_goal, puzzle, it)
        for it in widths
        if puzzle.empty_count > 1
    ]
    # The last beam aims at all the remaining tiles at once. `sizes` says how many
    # squares to leave for it. On a 7x7, 25 means that we first solve two rows and
    # two columns, and 49 that we solve none. The second wins only if the tiles
    # are few or near home.
    squares = len(puzzle.free)
    is_lost = parity_decides(puzzle) and start_distance(puzzle) > 2 * squares
    sizes = (
        {WHOLE_SQUARES} if is_lost else {min(squares, WHOLE_SQUARES), squares}
    )
    plans = product(EFFORTS[:1] if fast else EFFORTS, sorted(sizes))
    beams += [partial(beam_and_finish, *plan) for plan in plans]
    winner = "construction"
    for stage in beams:
        steps = try_to(stage, budget)
        if steps and len(steps) < len(best):
            best = steps
            winner = "beam"
    budget.method = winner
    return best


def undo(steps: Path) -> Path:
    return [(target, source) for source, target in reversed(steps)]


# ---- The beams ----


class Node(NamedTuple):
    score: int  # Lower is better.
    left: int  # The part of the score that is 0 once the beam's tiles are home.
    code: int  # Where those tiles are.
    state: State
    step: Step
    parent: Node | None


Score = tuple[int, int, int]  # A node's first three fields.

# The start's score, and a function that gives the score after a step.
Scoring = tuple[Score, Callable[[Node, Step], Score]]


# On more squares than this, a beam that aims at all the tiles soon gets lost.
WHOLE_SQUARES = 25

# A beam's width is a number of states divided by the expected length of its
# path. LINE_STATES is that number for all the outer lines together, and
# WHOLE_STATES for the last beam.
# `peel` multiplies LINE_STATES by the cube of the effort, so `fast` stays quick.
LINE_STATES = 150_000
WHOLE_STATES = 160_000
# On more squares, a state takes longer, so the beam gets fewer.
FULL_SQUARES = 40
# The share of WHOLE_STATES to use after outer lines. More would gain little.
LAST_SHARE = 0.4
LEAST_WIDTH = 20

# States that differ only in tiles outside the line have the same code. Keeping
# a few of them makes a beam more varied, but too many crowd out the states that
# lead round a dead end.
VISITS = 5
TRIES = 4  # The attempts at one line.
STALL_WIDTH = 40  # The least width, multiplied by the stalls so far.


def peel(puzzle: Puzzle, effort: float, most: int, budget: Budget) -> Path:
    """Solve one outer row or column at a time, then the last `most` squares.

    A finished line becomes a wall. If a beam stalls, return the path so far.
    """
    steps: Path = []
    distance = start_distance(puzzle)
    width = int(
        LINE_STATES * effort**3 / (2 * distance + 600) / puzzle.empty_count
    )
    while len(puzzle.free) > most:
        line = outer_line(puzzle)
        if width < LEAST_WIDTH or not line:
            return steps
        for stalls in range(TRIES):
            scoring = line_scoring(puzzle, line, stalls)
            wider = max(width, stalls * STALL_WIDTH)
            end = beam(puzzle, scoring, wider, 1 if stalls else VISITS, budget)
            steps += (node.step for node in lineage(end))
            puzzle = puzzle._replace(start=end.state)
            if not end.left:
                break
        else:
            return steps
        start = list(end.state)
        goal = list(puzzle.goal)
        for square in line:
            start[square] = goal[square] = WALL
        puzzle = Puzzle(puzzle.width, tuple(start), tuple(goal))
    distance = start_distance(puzzle)
    share = LAST_SHARE if steps else min(1, FULL_SQUARES / len(puzzle.free))
    states = WHOLE_STATES * effort * share
    width = ceil(states / puzzle.empty_count / (1.3 * distance + 40))
    end = beam(puzzle, whole_scoring(puzzle, budget), width, 1, budget)
    return steps + [node.step for node in lineage(end)]


def outer_line(puzzle: Puzzle) -> Squares:
    """Find the shortest outer row or column that has no empty in the goal."""
    lines = []
    for axis, end in product((0, 1), (min, max)):
        place = {at: divmod(at, puzzle.width)[axis] for at in puzzle.free}
        edge = end(place.values())
        lines.append([at for at in place if place[at] == edge])
    full = [line for line in lines if all(puzzle.goal[at] for at in line)]
    return min(full, key=len, default=[])


BEAM_PATIENCE = 60  # Layers without progress, after which a beam has stalled.


def beam(
    puzzle: Puzzle, scoring: Scoring, width: int, visits: int, budget: Budget
) -> Node:
    """Run a beam search, and return the node with the least left to do.

    That node's `left` is 0 if the search succeeded. Each code may be visited
    `visits` times, with different scores.
    """
    legal_steps = successors(puzzle)
    first, rescore = scoring
    best = Node(*first, puzzle.start, NO_STEP, None)
    layer = [best]
    seen: dict[int, tuple[int, ...]] = {}  # The scores that each code has had.
    stalled = 0
    while best.left and layer and stalled < BEAM_PATIENCE:
        children = []
        for node in layer:
            back = reverse(node.step)
            for step in legal_steps(node.state):
                if step != back:
                    children.append((*rescore(node, step), step, node))
        budget.spend(2 * len(children), len(layer), len(children))
        children.sort(key=itemgetter(0))
        layer = []
        stalled += 1
        for score, left, code, step, parent in children:
            scores = seen.get(code, ())
            if score not in scores and len(scores) < visits:
                seen[code] = *scores, score
                node = Node(
                    score, left, code, slide(parent.state, step), step, parent
                )
                layer.append(node)
                if left < best.left:
                    best = node
                    stalled = 0
                if len(layer) == width:
                    break
    return best


# Weights in a line's score, relative to the squared distances of all the tiles.
# LINE_WEIGHT is for each square between one of the line's tiles and its home.
# CONFLICT_WEIGHT is for each such tile that is in the line but out of order.
# FETCH_WEIGHT is for each square between the empty and the nearest *stray*,
# which is a tile of the line that is not yet home.
LINE_WEIGHT = 4
CONFLICT_WEIGHT = 12
FETCH_WEIGHT = 3
SQUARE_BITS = 14
SQUARE_MASK = (1 << SQUARE_BITS) - 1


def line_scoring(puzzle: Puzzle, line: Squares, stalls: int) -> Scoring:
    """Score states by one line's tiles, while drawing the others nearer home.

    A stray that is hard to place can keep the empty circling near it. So each
    stall doubles the weight of the line, and draws the empty more towards the
    farthest stray.

    A code holds the square of the empty, and then those of the line's tiles.
    """
    width = puzzle.width
    shifts = {
        puzzle.goal[home]: SQUARE_BITS * place
        for place, home in enumerate(line, 1)
    }
    squares = range(len(puzzle.start))
    away = cache(
        lambda at: [
            *map(flood(puzzle.neighbours, [at]).get, squares, repeat(0))
        ]
    )
    ways_home = list(map(away, line))
    ranks = {at: rank for rank, at in enumerate(line)}

    @cache
    def pull(tile: int, at: int) -> int:
        rows = abs(at // width - puzzle.homes[tile] // width)
        columns = abs(at % width - puzzle.homes[tile] % width)
        return rows * (rows + 1) + columns * (columns + 1)

    @cache
    def trouble(placed: int) -> tuple[int, Squares]:
        now = [placed >> shift & SQUARE_MASK for shift in shifts.values()]
        order = [ranks[at] for at in now if at in ranks]
        conflicts = sum(map(operator.lt, order, accumulate(order, max)))
        far = list(map(operator.getitem, ways_home, now))
        own = LINE_WEIGHT * sum(far) + CONFLICT_WEIGHT * conflicts
        return own, list(compress(now, far))

    @cache
    def left_of(code: int) -> int:
        empty = code & SQUARE_MASK
        own, strays = trouble(code - empty)
        far: list[int] = [*map(away(empty).__getitem__, strays)] or [0]
        fetch = (FETCH_WEIGHT - stalls) * min(far) + stalls * max(far)
        return (own + fetch) << stalls

    def rescore(node: Node, step: Step) -> Score:
        source, target = step
        tile = node.state[source]
        code = node.code & ~SQUARE_MASK | source
        if tile in shifts:
            code += target - source << shifts[tile]
        left = left_of(code)
        change = pull(tile, target) - pull(tile, source) + left - node.left
        return node.score + change, left, code

    code = puzzle.start.index(EMPTY) + sum(
        puzzle.start.index(it) << shifts[it] for it in shifts
    )
    return (0, left_of(code), code), rescore


PATTERN_WEIGHT = 10  # Relative to the squared distances.

# With this many tiles, as on a 5x5, large tables are worth building for a beam.
BEAM_LARGE_TABLES = range(16, 25)


def whole_scoring(puzzle: Puzzle, budget: Budget) -> Scoring:
    """Score states by all the tiles. The goal scores 0.

    The score adds up two views and the tiles' squared distances from home. The
    squares keep any one tile from being left far behind.
    """
    large = puzzle.empty_count == 1 and len(puzzle.homes) in BEAM_LARGE_TABLES
    size = LARGE_TABLES if large else MEDIUM_TABLES
    useful = group_size(puzzle, size) > 1
    views = make_views(puzzle, size, 2, budget) if useful else []
    codes = make_codes(puzzle, views)
    pull = {}
    patterns = {}
    for tile, home in puzzle.homes.items():
        away = flood(puzzle.neighbours, [home]).items()
        pull[tile] = {square: far * (2 * far - 1) for square, far in away}
        patterns[tile] = [it for it in chain(*views) if tile in it.offsets]

    def rescore(node: Node, step: Step) -> Score:
        source, target = step
        tile = node.state[source]
        code = node.code + codes[tile][target] - codes[tile][source]
        score = node.score + pull[tile][target] - pull[tile][source]
        for pattern in patterns[tile]:
            new = pattern.tables[source][code >> pattern.shift & INDEX_MASK]
            old = pattern.tables[target][
                node.code >> pattern.shift & INDEX_MASK
            ]
            score += PATTERN_WEIGHT * (new - old)
        return score, score, code

    score = PATTERN_WEIGHT * sum(estimates(views)) + encode(pull, puzzle.start)
    return (score, score, encode(codes, puzzle.start)), rescore


def lineage(node: Any) -> list[Any]:
    """List the nodes on the way to this one, leaving out the root."""
    nodes = []
    while node.parent:
        nodes.append(node)
        node = node.parent
    return nodes[::-1]


# The beam from the goal gives extra weight to the highest of the views'
# estimates. It breaks ties by the code modulo a prime, because breaking them by
# the code itself would keep states that are too alike.
WORST_VIEW_WEIGHT = 4
SCRAMBLE = 1_000_003


def beam_from_goal(puzzle: Puzzle, width: int, budget: Budget) -> Path:
    """Run a beam from the goal, with about `width` children in each layer."""
    # A state takes longer with more tiles, so the beam gets fewer states.
    share = min(1, FEW_TILES / len(puzzle.homes))
    budget.begin("beam", share * min(GOAL_BEAM_WORK, width * WORK_PER_WIDTH))
    layers = Layers(puzzle, MEDIUM_TABLES, budget)
    seen: set[int] = set()

    def best(layer: Layer, depth: int) -> Layer:
        children = layers.expand(layer, seen)
        seen.update(layer)
        each = [layers.distances(view, children) for view in layers.views]
        ranked = sorted(
            (sum(far) + WORST_VIEW_WEIGHT * max(far), code % SCRAMBLE, code)
            for code, *far in zip(children, *each)
        )
        keep = floor(share * width * len(layer) / max(1, len(children)))
        return [code for _, _, code in ranked[:keep]]

    return layers.search(best) or []


# ---- The construction: never short, but it solves any solvable board ----


# Here every set of squares is a bit set, so that a flood fill takes in a whole
# layer at once. Each cost is the time taken, measured in states of IDA*.
STEP_COST = 4
PLAN_COST = 15
SPREAD_SQUARES = 3_000  # Each 3,000 squares add 1 to the cost of a `spread`.
PLAN_SQUARES = 40  # Each 40 squares add 1 to the cost of a plan.

# A route of this many squares takes an empty from behind a tile to its front.
SHORT_ROUTE = 5


class Workbench:
    """A board that changes in place, and logs its steps."""

    def __init__(self, puzzle: Puzzle, state: State, budget: Budget) -> None:
        self.links = puzzle.neighbours
        self.width = puzzle.width
        self.budget = budget
        self.board = list(state)
        self.square = places(state)
        self.holes = bit_set(empties(state))
        self.steps: Path = []
        # Equal steps share one tuple, because millions would not fit in memory.
        self.shared: dict[Step, Step] = {}
        # The squares that are not on the left edge.
        self.inner = bit_set(at for at in range(len(state)) if at % self.width)
        # The short routes found so far, by their surroundings. See `route_ahead`.
        self.routes: dict[tuple[int, ...], list[int]] = {}
        side = range(2 * SHORT_ROUTE + 1)
        self.window = bit_set(
            y * self.width + x for y, x in product(side, side)
        )

    def spread(self, squares: int) -> int:
        """These squares, and all those next to them."""
        self.budget.spend(1 + len(self.board) // SPREAD_SQUARES)
        sideways = squares << 1 & self.inner | (squares & self.inner) >> 1
        upright = squares << self.width | squares >> self.width
        return squares | sideways | upright

    def rings(self, centre: int, inside: int, until: int) -> list[int]:
        """List the squares within each distance of `centre`, widest first.

        Only squares `inside` count. The widest set is the first that touches
        `until`. If none ever does, raise LookupError.
        """
        rings = []
        while not centre & until:
            rings.append(centre)
            centre = self.spread(centre) & inside
            if centre == rings[-1]:
                raise LookupError
        return [centre, *reversed(rings)]

    def route(self, wanted: int, ends: Squares, inside: int) -> Squares:
        """Find the shortest route from any `wanted` square to one of `ends`."""
        last = bit_set(ends)
        inside |= last
        path = []
        choices: Iterable[int] = ends
        for ring in self.rings(wanted & inside, inside, last):
            for square in choices:
                if ring >> square & 1:
                    break
            path.append(square)
            choices = self.links[square]
        return path[::-1]

    def run(self, steps: Path) -> None:
        """Make these steps. The caller must keep `holes` up to date."""
        self.budget.spend(STEP_COST * len(steps))
        board = self.board
        square = self.square
        for source, target in steps:
            square[board[source]] = target
            board[source], board[target] = EMPTY, board[source]
        self.steps += map(self.shared.setdefault, steps, steps)

    def shift(self, path: Squares) -> None:
        """Bring the empty at the start of a path to its end.

        Each square between is as full or as empty afterwards as it was before.
        """
        steps = []
        hole = 0
        for index in range(1, len(path)):
            if self.board[path[index]]:
                for at in range(index, hole, -1):
                    steps.append((path[at], path[at - 1]))
                hole = index
        self.run(steps)
        self.holes ^= 1 << path[0] ^ 1 << path[hole]

    def vacate(self, squares: Squares, inside: int) -> None:
        """Empty these squares, using the nearest other empties."""
        others = ~bit_set(squares)
        for square in squares:
            if self.board[square]:
                self.shift(self.route(self.holes & others, [square], inside))

    def carry(self, tile: int, target: int, unlocked: int) -> None:
        """Move a tile towards the target while an empty can get ahead of it."""
        rings = self.rings(1 << target, unlocked, 1 << self.square[tile])
        with suppress(LookupError):
            for ring in rings[1:]:
                at = self.square[tile]
                ahead = [near for near in self.links[at] if ring >> near & 1]
                route = self.route_ahead(at, ahead, unlocked ^ 1 << at)
                self.shift([*route, at])

    def route_ahead(self, at: int, ahead: Squares, inside: int) -> Squares:
        """Find an empty's route to one of the squares ahead of the tile on `at`.

        A short route depends only on the squares in a window round the tile, and
        the same few windows come up all over a large board. So we cache each such
        route, with its squares counted from `at`.
        """
        # The tile's place in the window.
        centre = SHORT_ROUTE * (self.width + 1)
        surroundings = [
            ((squares << centre) >> at) & self.window
            for squares in (self.holes, inside, self.inner)
        ]
        key = (*surroundings, *[square - at for square in ahead])
        if key in self.routes:
            return [at + offset for offset in self.routes[key]]
        route = self.route(self.holes, ahead, inside)
        if len(route) <= SHORT_ROUTE and len(self.routes) < MAX_CACHED:
            self.routes[key] = [square - at for square in route]
        return route


def construct(puzzle: Puzzle, budget: Budget) -> Path:
    """Solve a board by filling its squares one at a time.

    A filled square is *locked*: its tile is not disturbed again, or is put back
    if it must be. The squares farthest from the goal's empties go first.
    """
    links = puzzle.neighbours
    bench = Workbench(puzzle, puzzle.start, budget)
    from_goal = Workbench(puzzle, puzzle.goal, budget)
    for region in regions(puzzle):
        holes = {square for square in region if puzzle.goal[square] == EMPTY}
        if not holes:
            continue
        # Every prefix of this order is connected. Squares are locked from its
        # end, so the unlocked squares always stay connected.
        order = list(flood(links, flood(links, [max(holes)], holes)))
        unlocked = bit_set(order)
        # Aim for a version of the goal with its empties gathered together. The
        # steps that gather them are undone at the end.
        from_goal.vacate(order[: len(holes)], unlocked)
        clique = {}
        if len(holes) == 1:
            for tiles in cliques(links, region, puzzle.goal).values():
                clique.update(dict.fromkeys(tiles, tiles))
        for target in reversed(order[len(holes) :]):
            tile = from_goal.board[target]
            bench.carry(tile, target, unlocked)
            if bench.board[target] == EMPTY:
                bench.shift(bench.route(~bench.holes, [target], unlocked)[::-1])
            if bench.board[target] != tile:
                exchange(bench, tile, target, unlocked, clique.get(tile, []))
            unlocked ^= 1 << target

    steps: Path = []
    for step in chain(bench.steps, undo(from_goal.steps)):
        if steps and steps[-1] == reverse(step):  # The two cancel.
            steps.pop()
        else:
            steps.append(step)
    return steps


class Trick(NamedTuple):
    """Steps that exchange a few tiles, and leave everything else as it was."""

    empty: Squares  # The squares that must be empty first.
    steps: Path


def exchange(
    bench: Workbench, tile: int, target: int, unlocked: int, clique: list[int]
) -> None:
    """Put `tile` where the tile on `target` is, and keep the locked tiles.

    Ignoring the locks, bring both tiles to a spot where a trick exchanges them.
    Then undo the steps that brought them there. With one empty, no trick can
    swap just two tiles, so a third unlocked tile of their `clique` is rotated
    with them.
    """
    links = bench.links
    tiles = [tile, bench.board[target]]
    own = {bench.square[member] for member in clique}
    # The clique fills all of its block but one square.
    around = {near for square in own for near in links[square]}
    block = own | {at for at in around if len(own.intersection(links[at])) > 1}
    area = flood(links, [target], block or None)
    hub = next(at for at in area if sum(near in area for near in links[at]) > 2)
    spot = [hub]
    if clique:
        others = bit_set(own - {bench.square[tile], target})
        tiles.append(bench.board[bench.route(others, [target], unlocked)[0]])
        spot, tour = three_cycle(bench, hub, block, unlocked)

    def tricks(squares: tuple[int, ...]) -> list[Trick]:
        if clique:
            return [Trick([hub], tour)] if set(squares) == set(spot) else []
        return swaps(links, *squares) + swaps(links, *squares[::-1])

    began = len(bench.steps)
    holes = bench.holes
    steps = set_up(bench, tiles, flood(links, spot), tricks)
    preparation = bench.steps[began:]
    place = bench.square[tiles[1]]
    while bench.square[tile] != place:
        bench.run(steps)
    bench.run(undo(preparation))
    bench.holes = holes


def swaps(links: Links, hub: int, side: int) -> list[Trick]:
    """List the tricks that swap a tile on a junction with one beside it."""
    if side not in links[hub]:
        return []
    others = [near for near in links[hub] if near != side]
    return [
        Trick(
            [a, b],
            [(hub, a), (side, hub), (hub, b), (a, hub), (hub, side), (b, hub)],
        )
        for a, b in combinations(others, 2)
    ]


def three_cycle(
    bench: Workbench, hub: int, block: set[int], unlocked: int
) -> tuple[Squares, Path]:
    """Find a round trip of the empty that rotates just three tiles.

    Return the squares of those tiles, and the steps.

    Going once round a 2x2 does it. If there is no 2x2, take two loops, A and B,
    through the hub. Going round A, round B, back round A and back round B swaps
    two pairs of tiles. Do that again with one loop rotated, so that the pairs
    overlap in one tile. After a repeat or two, only a cycle of three is left.
    """
    sides = [near for near in bench.links[hub] if near in block]
    # Prefer the unlocked side, where the tiles to rotate are.
    sides.sort(key=lambda side: not unlocked >> side & 1)
    rest = bit_set(block - {hub})
    loops = []
    for a, b in combinations(sides, 2):
        path = [hub, *bench.route(1 << b, [a], rest), hub]
        loops.append(list(zip(path[1:], path)))
    pairs = loops[0] + loops[1] + undo(loops[0]) + undo(loops[1])
    turns = [loop * times for loop in loops for times in (1, 2, 3)]

    found = []
    for steps in loops + [pairs + turn + pairs + undo(turn) for turn in turns]:
        origin = {source: source for source, _ in steps}
        for source, target in steps:
            origin[source], origin[target] = origin[target], origin[source]
        threes = [cycle for cycle in cycles(origin) if len(cycle) % 3 == 0]
        if list(map(len, threes)) == [3]:
            repeats = lcm(*map(len, cycles(origin))) // 3
            found.append((threes[0], steps * repeats))

    return min(found, key=lambda trip: len(trip[1]))


def cycles(permutation: dict[int, int]) -> Iterator[Squares]:
    left = dict(permutation)
    while left:
        first, following = left.popitem()
        cycle = [first]
        while following != first:
            cycle.append(following)
            following = left.pop(following)
        yield cycle


# The search in `set_up` heads greedily for its spot, but is penalised for
# returning to the same squares. In a maze a tile must often back away first,
# and without the penalty the search would try every way of not doing so.
DISTANCE_WEIGHT = 30
FREE_VISITS = 4
VISIT_PENALTY = 40


# For each part of a region, given as a bit set, its number of empties.
Shares = dict[int, int]


class SetUpNode(NamedTuple):
    """A node of the set-up search. The heap orders by the first two fields."""

    rank: int
    serial: int
    cost: int
    squares: tuple[int, ...]  # Where the tiles that are being moved stand.
    # The empties in each part that those tiles cut off.
    counts: tuple[int, ...]
    step: Step
    shares: Shares  # The empties to send ahead of the step.
    parent: SetUpNode | None


def set_up(
    bench: Workbench,
    tiles: list[int],
    distance: dict[int, int],
    # Those that work on these squares.
    tricks: Callable[[tuple[int, ...]], list[Trick]],
) -> Path:
    """Move the tiles to where a trick works, and return its steps.

    The tiles cut their region into parts, and within a part the empties can go
    anywhere. So the search needs to know only the tiles' squares, and how many
    empties each part has. `distance` leads to the nearest spot for a trick.
    """
    region = bit_set(distance)
    parts = cache(partial(split_region, bench, region))
    holes = bench.holes
    start = tuple(sorted(bench.square[tile] for tile in tiles))
    counts = tuple(popcount(part & holes) for part in parts(start))
    heap = [SetUpNode(0, 0, 0, start, counts, NO_STEP, {}, None)]
    seen = {(start, counts)}
    visits: Counter[tuple[int, ...]] = Counter()
    while True:
        plan = heapq.heappop(heap)
        here = dict(zip(parts(plan.squares), plan.counts))
        for trick in tricks(plan.squares):
            needs = bit_set(trick.empty)
            if all(popcount(part & needs) <= here[part] for part in here):
                carry_out(bench, plan, trick, region ^ bit_set(start))
                return trick.steps

        steps = [(at, near) for at in plan.squares for near in bench.links[at]]
        for step in steps:
            after = tuple(sorted({*plan.squares} ^ {*step}))
            for counts, shares in outcomes(here, step, partial(parts, after)):
                bench.budget.spend(PLAN_COST + len(distance) // PLAN_SQUARES)
                if (after, counts) in seen:
                    continue
                seen.add((after, counts))
                visits[after] += 1
                cost = plan.cost + 1
                for piece, share in shares.items():  # Empties to be fetched.
                    cost += max(0, share - popcount(piece & holes))
                far = sum(distance[square] for square in after)
                far += visits[after] // FREE_VISITS * VISIT_PENALTY
                rank = cost + DISTANCE_WEIGHT * far
                child = SetUpNode(
                    rank, len(seen), cost, after, counts, step, shares, plan
                )
                heapq.heappush(heap, child)


def outcomes(
    before: Shares, step: Step, parts_after: Callable[[], list[int]]
) -> Iterator[tuple[tuple[int, ...], Shares]]:
    """List the ways in which the empties can be divided after a step.

    A tile that steps into a part may cut that part into pieces, and each of its
    empties must then be in one of them. For each choice, yield the empties in
    each new part, and the empties in each of those pieces.
    """
    source, target = step
    for part, count in before.items():
        if count and part >> target & 1:
            after = parts_after()
            pieces = [new & part for new in after]
            kept = [
                (new >> source & 1)
                + sum(before[old] for old in before if old & new & ~part)
                for new in after
            ]
            for shares in divisions(count - 1, tuple(map(popcount, pieces))):
                counts = tuple(map(operator.add, kept, shares))
                yield counts, {it: n for it, n in zip(pieces, shares) if n}


def carry_out(
    bench: Workbench, plan: SetUpNode, trick: Trick, free: int
) -> None:
    """Make the planned steps, sending empties ahead of each."""
    for *_, step, shares, _ in lineage(plan):
        source, target = step
        chosen = [target]
        for piece, share in shares.items():
            inside = {at for at in range(len(bench.board)) if piece >> at & 1}
            squares = list(flood(bench.links, [target], inside))[1:]
            chosen += sorted(squares, key=lambda at: bench.board[at] > 0)[
                :share
            ]
        bench.vacate(chosen, free)
        bench.shift([target, source])
        free ^= bit_set(step)
    bench.vacate(trick.empty, free)


def split_region(
    bench: Workbench, region: int, squares: tuple[int, ...]
) -> list[int]:
    """Split a region into the parts that remain without these squares."""
    rest = region ^ bit_set(squares)
    # Every part includes some of these squares.
    edge = rest & bench.spread(bit_set(squares))
    parts = []
    while rest:
        part = 0
        grown = edge & -edge
        while grown != part and edge & ~grown:
            part = grown
            grown = rest & bench.spread(part)
        # A part that includes all of the edge must be the last one, so there is
        # no need to finish its flood fill.
        parts.append(grown if edge & ~grown else rest)
        rest ^= parts[-1]
        edge &= rest
    return parts


@lru_cache(MAX_CACHED)
def divisions(total: int, sizes: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Every way to share a total among pieces, the most lopsided first.

    >>> divisions(2, (2, 2))
    [(0, 2), (2, 0), (1, 1)]
    """
    if not sizes:
        return [()]
    least = max(0, total - sum(sizes[1:]))
    most = min(total, sizes[0])
    shares = range(least, most + 1)
    return [
        (share, *others)
        for share in sorted(shares, key=lambda n: min(n - least, most - n))
        for others in divisions(total - share, sizes[1:])
    ]


# ==== 11. The two games: tiles and Rush Hour =================================
# `Game` is what the two kinds of puzzle have in common, so that one checker and
# one player serve both. What only tiles have, such as paths of boards and
# shuffling, asks for a TileGame and uses its `puzzle`. The types for written
# moves, such as `Reading`, are in section 12.

# Returns the solution of the start. It may be called often, so it should cache.
GetSolution = Callable[[], Optional[Solution]]
Picture = list[tuple[int, str]]  # The piece on each square, and its label.


class Game(ABC):
    """A puzzle of either kind, as the checker and the player see it.

    TileGame and RushHour are the two kinds. Their pieces are numbered from 1.
    """

    width: int
    start: State
    successors: Successors  # The legal steps, in canonical order.
    after: Callable[[State, Step], State]  # The state after a step.
    is_goal: Callable[[State], bool]

    aim = "Put the tiles in order."  # What to tell a player.
    goal_note = ""  # A picture of the goal, if it is not the usual one.
    exit_row = -1  # The row with an exit in its right edge, or -1.
    has_distinct_names = True  # If not, a written move may mean several steps.
    colours: Sequence[int] = ()  # The terminal colour of each piece, if any.

    move: str  # A regular expression for a move, as any program may write it.
    own_move: str  # The same, for a whole line as this program prints it.
    # The pieces whose name alone is a move.
    lone_tiles: frozenset[str] = frozenset()

    @abstractmethod
    def solve(self, state: State, work: Work, **how: Any) -> Solution | None:
        """Solve from this state. `how` may hold the keywords of `solve`."""

    @abstractmethod
    def reason(self, answer: GetSolution) -> str | None:
        """Say why the start has no solution, or return None if it has one."""

    @abstractmethod
    def picture(self, state: State) -> Picture:
        """List the piece on each square, with the label to draw there."""

    @abstractmethod
    def name(self, state: State, step: Step) -> str:
        """Write a step as a move, such as `3 R` or `A 2 R`."""

    @abstractmethod
    def swipes(self, solution: Solution) -> Iterator[tuple[str, Path]]:
        """Split a solution into the steps of --explain, such as `5, 8 up`."""

    @abstractmethod
    def replay(self, state: State, reading: Reading) -> Outcomes:
        """Make written moves from this state, up to the first illegal one."""

    def readings(self, moves: Moves, text: str) -> Iterator[Reading]:
        """Yield each way to understand a list. `text` is all of its lines."""
        yield moves

    @abstractmethod
    def plain_readings(self, moves: Moves, text: str) -> Iterator[Moves]:
        """Yield the ways to understand a list that explain all its numbers."""

    def is_grid_row(self, text: str) -> bool:
        """Is this line part of a picture that could be taken for a move?"""
        return False

    def spell_out(self, text: str) -> str:
        """Rewrite a line so that the pattern `move` can find its moves."""
        return text

    def moves(self, solution: Solution) -> Iterable[str]:
        """Write what --moves prints."""
        states = accumulate(solution.steps, self.after, initial=solution.start)
        for move in map(self.name, states, solution.steps):
            yield move + "\n"

    def usual_output(self, solution: Solution) -> Iterable[str]:
        """Write what the command prints if it is given no option."""
        return self.moves(solution)


# ---- Tiles ----


class TileGame(Game):
    """A board of numbered tiles. Its `puzzle` holds the start and the goal."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.width, self.start, goal = puzzle
        self.successors = successors(puzzle)
        self.after = slide
        self.move = TILE_MOVE
        self.own_move = OWN_TILE_MOVE
        self.is_goal = goal.__eq__
        # The squares next to a square in some directions, walls included.
        no_walls = (EMPTY,) * len(goal)
        around = Puzzle(self.width, no_walls, no_walls).neighbours
        self.ahead = cache(
            lambda at, letters: [
                near
                for near in around[at]
                if direction(puzzle.width, (at, near)) in letters
            ]
        )
        self.tile_names = frozenset(map(str, puzzle.homes))
        # With one empty, a tile's name is enough for a move.
        if puzzle.empty_count == 1:
            self.lone_tiles = self.tile_names
        if goal != default_goal(goal):
            self.aim = "Make the board match the goal."
            self.goal_note = f"Goal:\n{format_board(self.width, goal)}\n"

    def picture(self, state: State) -> Picture:
        labels = square_labels(max(state))
        return [(tile, labels[tile]) for tile in state]

    def name(self, state: State, step: Step) -> str:
        return f"{state[step[0]]} {direction(self.width, step)}"

    def solve(self, state: State, work: Work, **how: Any) -> Solution | None:
        return solve(self.puzzle._replace(start=state), work=work, **how)

    def reason(self, answer: GetSolution) -> str | None:
        puzzle = self.puzzle
        why = obstacle(puzzle)
        if why:
            why += (
                f"; the board was read as {outline(puzzle)}"
                f" and {plural(puzzle.empty_count, 'empty square')}"
            )
            for goal in NAMED_GOALS:
                if is_solvable(with_goal(puzzle, goal)):
                    why += f"; it can reach --goal {goal}"
            side = isqrt(len(self.start))
            is_flat = 1 in (self.width, puzzle.height)
            if is_flat and side * side == len(self.start):
                why += (
                    f"; if you meant a {side}x{side}, put `/` between its rows,"
                    f" or `{side}x{side}` on a line above it"
                )
        return why

    def spell_out(self, text: str) -> str:
        # Split `RDLU` into four moves, and drop statistics such as `cost: 5`,
        # whose numbers could pass for tiles.
        def spaced(run: re.Match[str]) -> str:
            return " ".join(run[0].upper())

        text = re.sub(LETTER_RUN, spaced, text)
        return re.sub(STATISTIC, " ", text)

    def readings(self, moves: Moves, text: str) -> Iterator[Reading]:
        # The tile may be before the direction, after it, or elsewhere.
        yield moves
        yield ((at, (str(far), way, 0)) for at, (_, way, far) in moves)
        if len(named := re.findall(NAMED_TILE, text)) == len(moves):
            yield with_pieces(moves, named)
        if tiles := tile_column(moves, text):
            yield with_pieces(moves, tiles)
        if self.lone_tiles and not named:
            yield from directions_alone(moves)
            if has_only_steps(tiles):
                yield from for_the_empty(moves)

    def plain_readings(self, moves: Moves, text: str) -> Iterator[Moves]:
        tiles = tile_column(moves, text)
        if tiles and self.are_tiles(tiles, moves, text):
            yield with_pieces(moves, tiles)
        if (
            has_only_steps(tiles)
            and self.lone_tiles
            and not re.search(NAMED_TILE, text)
        ):
            yield from for_the_empty(moves)

    def are_tiles(self, numbers: list[str], moves: Moves, text: str) -> bool:
        """Are these numbers, one for each move, meant as the tiles that move?

        They might instead be step numbers, costs, squares or a countdown.
        """
        if named := re.findall(NAMED_TILE, text):
            return named == numbers
        unknown = sum(it not in self.tile_names for it in numbers)
        if 2 * unknown > len(numbers) or (
            len(numbers) > 1 and counts_up(numbers[::-1])
        ):
            return False
        # If the directions are right by themselves, one wrong number is a slip.
        # More than one shows that the numbers are something else.
        for reading in for_the_empty(moves) if self.lone_tiles else ():
            _, steps, faults = zip(*self.replay(self.start, reading))
            if not faults[-1]:
                path = Solution(self.width, self.start, steps, False, 0)
                moved = (str(tile) for tile, _ in name_moves(path))
                slips: int = sum(map(operator.ne, numbers, moved))
                return slips <= min(1, len(numbers) - 1)
        _, first = moves[0]
        if numbers[0] in (first[0], str(first[2])) and not counts_up(numbers):
            return True  # The number stands next to the direction.
        _, step, _ = next(self.replay(self.start, with_pieces(moves, numbers)))
        return step != NO_STEP

    def replay(self, state: State, reading: Reading) -> Outcomes:
        # Change one board in place, so that a move costs the same on any size.
        board = list(state)
        goal = list(self.puzzle.goal)
        where = {str(tile or THE_EMPTY): at for at, tile in enumerate(board)}
        for count, (line, (piece, letters, number)) in enumerate(reading, 1):
            if piece == THE_EMPTY and number not in (0, count):
                yield line, NO_STEP, "its step number is out of order"
                return
            if piece not in where:
                yield line, NO_STEP, "no such piece is on the board"
                return
            here = where[piece]
            fault = "a tile cannot leave the board or wrap round its edge"
            for there in self.ahead(here, letters):
                blocker = min(board[here], board[there])
                if blocker == EMPTY:
                    break
                fault = (
                    f"a {'wall' if blocker == WALL else 'tile'} is in the way"
                )
            else:
                yield line, NO_STEP, fault
                return
            board[here], board[there] = board[there], board[here]
            where[piece] = there
            # Comparing one square first saves most comparisons of the board.
            is_solved = board[here] == goal[here] and board == goal
            step = (there, here) if piece == THE_EMPTY else (here, there)
            yield line, step, "" if is_solved else STOPS_EARLY

    def swipes(self, solution: Solution) -> Iterator[tuple[str, Path]]:
        # Tiles that follow each other along one line make one swipe.
        steps = list(solution.steps)
        begin = 0
        for end, (source, target) in enumerate(steps, 1):
            follower = 2 * source - target, source
            if follower not in steps[end : end + 1]:
                tiles, letters = zip(*solution.moves[begin:end])
                names = ", ".join(map(str, tiles))
                yield f"{names} {DIRECTIONS[letters[0]]}", steps[begin:end]
                begin = end

    def moves(self, solution: Solution) -> Iterable[str]:
        # This is quicker than the base class, which copies the board each move.
        return (f"{tile} {letter}\n" for tile, letter in name_moves(solution))

    def usual_output(self, solution: Solution) -> Iterable[str]:
        return format_boards(solution)


# ---- Rush Hour ----

SIDE = 6

# The most states to keep, unless a limit is given. A board of ordinary vehicles
# has at most half as many.
RUSH_HOUR_LIMIT = 1_100_000

EXIT = " => exit"  # This follows the red car's row in a picture.

# Terminal colour codes.
RED = 31
OTHER_COLOURS = [32, 33, 34, 35, 36]

# One of a vehicle's four lines that holds two numbers.
NUMBER_PAIR = r"([0-9]{1,5})[\s,]+([0-9]{1,5})"

LETTER = r"[^\W\d_]"

# The `h` or `v` that ends a vehicle's four lines. A whole vehicle on one line,
# such as `0 2 h 2`, `X,H,2,3` or `X12H2`, is not a supported form, but it
# matches too, so that the error is about Rush Hour.
AXIS_LINE = r"""(?x) [hvHV]
  | [A-Za-z] \d\d [hvHV] \d?  # X12H2
  | .* " (?i:horizontal|vertical) " .*  # JSON
    # Three numbers, or two and a name, so that the row `4 v 6` does not match.
  | (?= (\D*\d){3} | (?=(\D*\d){2}) .* [a-gi-uw-zA-GI-UW-Z] )
    [\W_]{0,4} ( ([A-Z]|[a-z]{2}) \w* \W{1,4} )?  # The name.
    ( [0-6] \W{1,4} ){0,4}
    (?i: [hv] | horizontal | vertical )
    ( [\s,;'"]{1,4} [0-6] ){0,4} \W{0,4}"""
VEHICLE_FORM = (
    "this Rush Hour vehicle is not in a supported form:"
    " write it as four lines (name, `x y`, `width height`, h or v)"
)

# A grid on one line. In M. Fogleman's database it stands between two numbers.
ONE_LINE_GRID = r"^(?:\d+\s+)?([-.#A-Za-z]{36})\s.*"


class Car(NamedTuple):
    line: int
    name: str
    square: int  # The square of its top left end.
    length: int
    # The step between its squares: 1 if horizontal, SIDE if vertical.
    stride: int

    def covers(self, square: int) -> range:
        return range(square, square + self.stride * self.length, self.stride)


class RushHour(Game):
    """A Rush Hour board. A state holds the top left square of each vehicle."""

    width = SIDE

    def __init__(self, cars: list[Car], red: int, walls: Squares) -> None:
        self.cars = cars
        self.walls = walls
        self.start = tuple(car.square for car in cars)
        self.red = car = cars[red]
        if car.stride != 1:
            raise error(
                car.line,
                f"the red car {car.name} is vertical: make it horizontal",
            )
        self.aim = f"Bring {car.name} to the right edge."
        self.exit_row = car.square // SIDE
        exit_square = (self.exit_row + 1) * SIDE - car.length
        self.is_goal = lambda state: state[red] == exit_square
        self.successors = car_successors(cars, bit_set(walls))
        self.after = drive
        names = "|".join(re.escape(car.name) for car in cars)
        self.move = CAR_MOVE.replace("NAMES", names)
        self.own_move = OWN_CAR_MOVE.replace("NAMES", names)
        distinct_names = {car.name.upper() for car in cars}
        self.has_distinct_names = len(distinct_names) == len(cars)
        self.cell_names = {*(car.name for car in cars), *".-_#ox"}
        longest_first = sorted(self.cell_names, key=len, reverse=True)
        self.cell = "|".join([*map(re.escape, longest_first), r"\w"])
        self.colours = OTHER_COLOURS * len(cars)
        self.colours[red] = RED

    def picture(self, state: State) -> Picture:
        drawn = [
            (WALL, "#") if at in self.walls else (EMPTY, ".")
            for at in range(SIDE * SIDE)
        ]
        for piece, car in enumerate(self.cars, 1):
            for square in car.covers(state[piece - 1]):
                drawn[square] = piece, car.name
        wide = max(len(car.name) for car in self.cars)
        return [(piece, label.rjust(wide)) for piece, label in drawn]

    def name(self, state: State, step: Step) -> str:
        source, target = step
        car = self.cars[state.index(source)]
        far = abs(target - source) // car.stride
        return f"{car.name} {far} {direction(SIDE, step)}"

    def solve(self, state: State, work: Work, **how: Any) -> Solution | None:
        limit = how.get("limit")
        room = inf if limit else RUSH_HOUR_LIMIT
        with Budget(work, limit or RUSH_HOUR_LIMIT) as budget:
            budget.begin("breadth-first")
            steps = breadth_first(self, state, room, budget)
        if steps is None:
            return None
        return Solution(SIDE, state, tuple(steps), True, len(steps))

    def reason(self, answer: GetSolution) -> str | None:
        if answer():
            return None
        return f"the red car {self.red.name} can never reach the right edge"

    def is_grid_row(self, text: str) -> bool:
        # In `..DD..`, the second D is not a direction. But `A D B D A D`, with
        # no empty square and no vehicle's length to be seen, is three moves.
        cells = re.findall(self.cell, text.removesuffix(EXIT))
        return (
            len(cells) % SIDE == 0
            and self.cell_names.issuperset(cells)
            and any(a == b or a in ".-_o" for a, b in zip(cells, cells[1:]))
        )

    def plain_readings(self, moves: Moves, text: str) -> Iterator[Moves]:
        # A vehicle's name may have a number in it, and so may its distance.
        own = [numbers_in(f"{name} {far or ''}") for _, (name, _, far) in moves]
        numbers = numbers_in(text)
        for first, is_before in product((0, 1), (True, False)):
            numbered = (
                [str(step), *it] if is_before else [*it, str(step)]
                for step, it in enumerate(own, first)
            )
            if numbers in (list(chain(*own)), list(chain(*numbered))):
                yield moves
                return

    def replay(self, state: State, reading: Reading) -> Outcomes:
        # Vehicles may share a name, so follow every state a move may lead to.
        came_by = {state: NO_STEP}
        for line, move in reading:
            came_by = {
                drive(state, step): step
                for state in came_by
                for step in steps_meant(self, state, *move)
            }
            if not came_by:
                fault = "no such piece is on the board"
                if any(move[0] == car.name.upper() for car in self.cars):
                    fault = "the vehicle cannot slide so far that way"
                yield line, NO_STEP, fault
                return
            fault = "" if any(map(self.is_goal, came_by)) else STOPS_EARLY
            yield line, next(iter(came_by.values())), fault

    def swipes(self, solution: Solution) -> Iterator[tuple[str, Path]]:
        for move, step in zip(self.moves(solution), solution.steps):
            name, far, letter = move.split()
            squares = plural(int(far), "square")
            yield f"{name} {DIRECTIONS[letter]} {squares}", [step]


NOT_FOR_RUSH_HOUR = (
    "this is a Rush Hour board: leave out --goal, --heuristic and --shuffle"
)


@lru_cache(MAX_CACHED)
def steps_meant(
    game: RushHour, state: State, piece: str, letters: str, far: int
) -> Path:
    """List the legal slides that a written move may mean.

    There can be several, if vehicles share a name. The red car's last slide may
    be written longer than it is, as if the car drove out through the exit.
    """
    steps = []
    for step in game.successors(state):
        name, distance, letter = game.name(state, step).upper().split()
        if name == piece and letter in letters:
            after = drive(state, step)
            leaves = game.is_goal(after) and not game.is_goal(state)
            overshoot = game.red.length if leaves else 0
            if 0 <= (far or 1) - int(distance) <= overshoot:
                steps.append(step)
    return steps


def drive(state: State, step: Step) -> State:
    source, target = step
    squares = list(state)
    squares[state.index(source)] = target
    return tuple(squares)


def car_successors(cars: list[Car], walls: int) -> Successors:
    """Make a function that lists slides by direction, vehicle and distance."""
    squares = range(SIDE * SIDE)
    masks = [[bit_set(car.covers(at)) for at in squares] for car in cars]
    # A lane is for one vehicle and one direction. From each square, it lists
    # the slides as far as the edge, each with the squares that must be free.
    lanes = []
    for stride, (index, car) in product((1, SIDE, -1, -SIDE), enumerate(cars)):
        mask = masks[index]
        if car.stride == abs(stride):
            edge = car.square - car.square // car.stride % SIDE * car.stride
            lane = squares[edge :: car.stride]
            stops = lane[: SIDE + 1 - car.length][:: stride // car.stride]
            slides = {
                at: [(mask[to] & ~mask[at], (at, to)) for to in stops[ahead:]]
                for ahead, at in enumerate(stops, 1)
            }
            lanes.append((index, slides))

    def legal_steps(state: State) -> Path:
        taken = walls + sum(map(operator.getitem, masks, state))
        steps = []
        for index, slides in lanes:
            for needs, step in slides[state[index]]:
                if taken & needs:
                    break
                steps.append(step)
        return steps

    return legal_steps


def breadth_first(
    game: Game, start: State, room: float, budget: Budget
) -> Path | None:
    """Find the canonical solution, keeping at most `room` states.

    Steps are tried in canonical order, so the first path to reach a state is
    the canonical one.
    """
    came_by = {start: NO_STEP}
    queue = [start]

    def path_to(state: State) -> Path:
        path = []
        while state != start:
            path.append(came_by[state])
            state = game.after(state, reverse(came_by[state]))
        return path[::-1]

    for state in queue:
        if game.is_goal(state):
            return path_to(state)
        known = len(queue)
        if known > room:
            raise budget.exhausted()
        for step in game.successors(state):
            child = game.after(state, step)
            if child not in came_by:
                came_by[child] = step
                queue.append(child)
        budget.spend(1, 1, len(queue) - known)
    return None


def has_letter_grid(lines: list[Line]) -> bool:
    """Do these lines hold a grid of letters, and no board of tiles?"""
    for _, text in lines:
        # Any digit belongs to a tile, except in a size or a title.
        if re.match(r"(?!\d([ x]\d)?$).*[1-9]", text) and not is_title(text):
            return False
    rows = [
        row
        for _, row in letter_rows(lines)
        if re.fullmatch(r"[^1-9:]{4,}", row)
    ]
    lengths = Counter(map(len, rows))
    return any(
        lengths[len(row)] > 3
        or (len(row) > 5 * SIDE and re.search(r"\.\.|oo|--", row))
        for row in rows
        if re.search(r"[^\W\d_x]", row)
    )


def stripped_lines(lines: list[Line]) -> list[Line]:
    """Strip each line, and drop comments, code fences and blank lines."""
    kept = []
    for number, line in lines:
        text = re.sub(ONE_LINE_GRID, r"\1", line.strip())
        # In a row such as `#AB..C`, the `#` is a wall and does not start a
        # comment.
        row = re.match(r"([-.#\w]{6}/?)+(?![^\s#])", text)
        text = without_comment(text, row.end() if row else 0).strip()
        if text and not text.startswith("```"):
            kept.append(Line(number, text))
    return kept


def letter_rows(lines: list[Line]) -> list[Line]:
    return [
        Line(number, "".join(row.split()))
        for number, text in lines
        for row in text.split("/")
        if row
    ]


def read_letter_grid(lines: list[Line]) -> RushHour:
    """Find the 36 squares among titles and borders, and read them."""
    rows = letter_rows(lines)
    whole = rf"({LETTER}|[-.#]){{6}}(({LETTER}|[-.#]){{30}})?"
    grid = [row for row in rows if re.fullmatch(whole, row.text)]
    if sum(len(text) for _, text in grid) > SIDE * SIDE:
        # There are too many rows. A title of six letters, such as `Puzzle`,
        # looks like a row, and so does `------` in a grid that uses dots.
        dotted = any("." in text for _, text in grid)
        not_a_row = "[A-Z][a-z]{5}|-+" if dotted else "[A-Z][a-z]{5}"
        grid = [row for row in grid if not re.fullmatch(not_a_row, row.text)]
    form = (
        "does not fit a Rush Hour board: write one grid,"
        " of six rows of six letters, '.' and '#'"
    )
    read = set(grid)
    for row in rows:
        near_miss = re.fullmatch(r"(?=.*[.o])[A-Z.#ox]{5,7}", row.text)
        inside = grid and grid[0].number <= row.number <= grid[-1].number
        if (near_miss or inside) and row not in read:
            raise error(row.number, f"{quote(row.text)} {form}")
    squares = [Line(number, it) for number, text in grid for it in text]
    if len(squares) != SIDE * SIDE:
        raise error((grid or rows)[0].number, f"this {form}")
    return read_letters(squares)


def read_vehicles(lines: list[Line]) -> RushHour:
    lines = [line for line in lines if not line.text.startswith("# ")]
    cars = list(map(read_car, batches(lines, 4)))
    owners: dict[int, Car] = {}
    for car in cars:
        if car.name.upper() == "RE" != cars[0].name.upper():
            raise error(
                car.line,
                "RE is the red car, but is not the first vehicle: put it first",
            )
        for square in car.covers(car.square):
            owner = owners.setdefault(square, car)
            if owner is not car:
                raise error(
                    car.line,
                    f"vehicle {car.name} overlaps {owner.name}:"
                    " move one of them",
                )
    return RushHour(cars, 0, [])


def read_car(lines: list[Line]) -> Car:
    first, name = lines[0]
    if len(lines) < 4 or " " in name or not name.isprintable():
        raise error(first, VEHICLE_FORM)
    numbers: list[int] = []
    for number, text in lines[1:3]:
        pair = re.fullmatch(NUMBER_PAIR, text)
        if not pair:
            raise error(
                number,
                f"the Rush Hour vehicle {name} has {quote(text)} here:"
                " write two numbers",
            )
        numbers += map(int, pair.groups())
    x, y, width, height = numbers
    number, axis = lines[3]
    thickness = {"h": height, "v": width}.get(axis.lower())
    if thickness != 1 or not width * height:
        raise error(
            number,
            f"{quote(axis)} does not fit a Rush Hour vehicle of"
            f" {width} by {height}:"
            " write `N 1` and h for one across, `1 N` and v for one down",
        )
    if max(x + width, y + height) > SIDE:
        raise error(
            lines[1].number,
            f"vehicle {name} is off the 6x6 board:"
            " keep its squares within 0 to 5",
        )
    stride = 1 if axis in "hH" else SIDE
    return Car(first, name, y * SIDE + x, width * height, stride)


def read_letters(squares: list[Line]) -> RushHour:
    """Make the game from 36 letters, each with the number of its line."""
    letters = "".join(letter for _, letter in squares)
    first = squares[0].number

    def squares_of(names: str) -> Squares:
        return [at for at, letter in enumerate(letters) if letter in names]

    if letters.islower() and letters.count("x") == 2 and "xx" in letters:
        raise error(
            first,
            "it is unclear whether 'xx' is the red car or two walls:"
            " write the Rush Hour vehicles in capitals",
        )
    names = sorted(sorted(set(letters) - set(".-ox#")), key=str.upper)
    cars = []
    for name in names:
        own = squares_of(name)
        stride = 1 if own[0] // SIDE == own[-1] // SIDE else SIDE
        car = Car(squares[own[0]].number, name, own[0], len(own), stride)
        if len(own) < 2 or own != list(car.covers(car.square)):
            raise error(
                car.line,
                f"{quote(name)} is not one straight Rush Hour vehicle:"
                " give each vehicle its own letter,"
                " on two or more squares in a line",
            )
        cars.append(car)
    # The red car is the first of these names that is used. In a grid of small
    # letters, `r` is less likely to mean red than `a` is.
    reds = "Xar" if letters.islower() else "XrAa"
    red = next((car for it in reds for car in cars if car.name == it), None)
    if not red:
        raise error(
            first, "this Rush Hour board has no red car: call that car X"
        )
    # `A` may only be the first letter of the alphabet. The exit is usually in
    # the third row, so another horizontal car there could be the red one.
    third_row = [it for it in cars if (it.square // SIDE, it.stride) == (2, 1)]
    if red.name in "Aa" and third_row and red not in third_row:
        raise error(
            red.line,
            f"the red car could be {red.name} or {third_row[0].name}:"
            " call the red car X",
        )
    has_xx = "xx" in letters[2 * SIDE : 3 * SIDE]
    if has_xx and red.name != "X" and red not in third_row:
        raise error(
            squares[2 * SIDE].number,
            f"the red car could be {red.name} or 'xx': call the red car X, with"
            " a capital, and write walls as '#'",
        )
    return RushHour(cars, cars.index(red), squares_of("x#"))


# ==== 12. Checking answers ===================================================
# `judge` reads what another program printed, and gives one of three verdicts.
# OK and WRONG become marks that nobody looks at again, so both need evidence.
# Anything doubtful is UNREADABLE, and goes to a person.
#
# 1. OK needs a complete, legal path, or a true claim that there is no solution.
# 2. WRONG needs a fault in a path that we have surely understood, a false claim,
#    or no output at all.
# 3. No part of a path is skipped. A line that looks like the other moves counts
#    as a move: in `3 L`, `4 Q`, `5 U`, the `4 Q` is a broken move.
# 4. Every other line is *chatter*, such as a prompt, and is ignored.
#
# The checker looks for three things, and each has its own part below:
#
# a claim  That there is no solution. `is_claim` finds it, and `judge_claim`
#          decides whether it counts.
# moves    `read_moves` parses a line, `find_lists` groups the lines into lists,
#          and `replay_lists` plays each list on the board. A faulty list must
#          then pass the tests under "Is a faulty list plain?".
# boards   `find_shown_boards` looks for rows that hold this puzzle's tiles, in any
#          layout, and `replay_boards` checks each board against the one before.
#
# `find_path` chooses between the moves and the boards, and `judge_claim` weighs
# the result against any claim. The rules are explained with examples in
# examples/classroom/judging.md.
#
# An answer may be megabytes of anything, so no regular expression may take
# quadratic time. If a pattern could start again at each character of a long
# run, bound its repeats, as in `{0,99}`, or anchor it with a lookbehind.

MAX_ANSWER_BYTES = 8 * MAX_BYTES
MAX_ANSWER_ITEMS = 524_288
TOO_MANY_ITEMS = (
    "the answer is over the limit of 524,288 moves or rows:"
    " print only the solution"
)

# The lines of an answer. Index 0 is unused, so an index is a line number.
Printout = list[str]

COLOUR_CODE = r"\x1b\[[0-9;]*m"
BACKWARDS = "the path is printed backwards"
STOPS_EARLY = "it stops early: the board is not solved"


class Verdict(NamedTuple):
    """What `check` found. As text, it is the line that `--check` prints."""

    result: str  # "OK", "WRONG" or "UNREADABLE".
    detail: str  # Begins `line N: ` if one line is at fault.
    moves: int | None = None  # The length of the answer, if it is a solution.
    shortest: int | None = None  # The shortest length, if it is known.
    path: Solution | None = None  # The answer's own moves, if it is a solution.
    cause: str = ""  # The fault or the doubt alone, without its line.
    line: int | None = None  # The line at fault, counted from 1.
    move: str = ""  # The illegal move in a list, such as `8 U` or `R`.
    move_number: int | None = None  # Its place in that list, counted from 1.

    def __str__(self) -> str:
        return f"{self.result}: {self.detail}"


class Replay(NamedTuple):
    """How far a path gets. In comparisons, one that gets further is greater."""

    solved: bool
    moves: int  # The number of legal moves.
    line: int  # The line where the path ends or goes wrong.
    fault: str = STOPS_EARLY  # Why the board is not solved.
    sure: bool = True  # Is the fault certain? If not, it is UNREADABLE.
    trail: Sequence[int] = ()  # The line of each move, or of each board.
    steps: Sequence[Step] = ()  # The moves, if they solve the board.
    move: str = ""  # The illegal move, if the path is a list of moves.


# Compares replays without their lines, so that the first wins a tie.
PROGRESS = attrgetter("solved", "moves")


def doubt(line: int, cause: str) -> Replay:
    return Replay(False, 0, line, cause, sure=False)


def failure(line: int, cause: str, sure: bool = True) -> Verdict:
    where = f"line {line}: " if line else ""
    result = "WRONG" if sure else "UNREADABLE"
    return Verdict(result, where + cause, cause=cause, line=line or None)


def check(puzzle: Puzzle, text: Text) -> Verdict:
    """Judge what a program printed. Raise PuzzleError if it is over a limit.

    >>> print(check(parse("..1"), "Move 1 left\\nMove 1 left"))
    OK: 2 moves, shortest
    >>> verdict = check(parse("..1"), "1 L, 1 U")
    >>> verdict.result, verdict.line, verdict.move_number, verdict.move
    ('WRONG', 1, 2, '1 U')
    """
    return judge(TileGame(puzzle), text, partial(solve_once, puzzle))


# Every student in a class answers the same boards.
solve_once = lru_cache(maxsize=64)(solve)


def judge(
    game: Game, text: Text, answer: GetSolution, strict: bool = False
) -> Verdict:
    """Do what `check` does, for either kind of game.

    `answer()` must return the solution of the game's start. With `strict`, a
    solution that is longer than the shortest is WRONG.
    """
    text = re.sub(COLOUR_CODE, "", decode(text, MAX_ANSWER_BYTES)).expandtabs(4)
    lines = ["", *text.splitlines()]
    found, rest = find_path(game, lines)
    if verdict := judge_claim(game, answer, found, lines, rest):
        return verdict
    if found.solved:
        return judge_length(game, answer, found, strict)
    verdict = failure(found.line, found.fault, found.sure)
    if found.move:
        verdict = verdict._replace(move=found.move, move_number=found.moves + 1)
    if game.reason(answer):
        return verdict._replace(
            detail=f"{verdict.detail}; the answer is No solution"
        )
    return verdict


def judge_length(
    game: Game, answer: GetSolution, found: Replay, strict: bool
) -> Verdict:
    """The verdict on a path that reaches the goal."""
    solution = answer()
    assert solution, "the answer has just been replayed to the goal"
    moves, least = found.moves, solution.least_moves(found.moves)
    path = None
    if game.has_distinct_names:
        path = Solution(
            game.width,
            game.start,
            tuple(found.steps),
            False,
            solution.lower_bound,
        )
    length = plural(moves)
    if least is None:
        return Verdict("OK", f"{length}, shortest not known", moves, None, path)
    if moves == least:
        return Verdict("OK", f"{length}, shortest", least, least, path)
    detail = f"{length}, shortest is {least}"
    if strict:
        return failure(found.trail[least - moves], detail)
    return Verdict("OK", detail, moves, least, path)


def find_path(game: Game, lines: Printout) -> tuple[Replay, Printout]:
    """Replay the boards and the lists of moves, and choose between the two.

    Also return the lines with the boards blanked out.
    """
    text = "\n".join(lines)
    at_most(re.finditer(A_MOVE, text))  # Refuse too many before the slow work.
    rest = lines[:]
    boards: list[ShownBoard] = []
    shown = None
    if isinstance(game, TileGame) and (
        boards := find_shown_boards(game.puzzle, text)
    ):
        shown = replay_boards(game.puzzle, boards, lines)
        # Hide the boards, so that their tiles are not read as a list of tiles.
        for at in {
            at for it in boards for at in range(it.line, it.last_line + 1)
        }:
            if not re.search(WAY, rest[at]):
                rest[at] = ""

    listed = replay_lists(game, rest)
    if shown and listed and listed.solved:
        if shown.solved:
            listed = min(shown, listed, key=PROGRESS)
        elif shown.sure and not are_snapshots(game, boards, listed):
            listed = doubt(
                shown.line, "the moves are right, but not the boards"
            )
        return listed, rest
    return shown or listed or without_a_path(game, lines, bool(boards)), rest


def are_snapshots(game: Game, boards: list[ShownBoard], path: Replay) -> bool:
    """Does each board show where the moves above it have got to?

    Then no board is missing. --explain shows one only after every tenth step.
    It may also show the goal, before the first move.
    """
    squares = list(game.start)
    made = 0
    for board in boards:
        while made < len(path.steps) and path.trail[made] < board.line:
            source, target = path.steps[made]
            squares[source], squares[target] = EMPTY, squares[source]
            made += 1
        is_the_aim = not made and game.is_goal(board.state)
        if board.state != tuple(squares) and not is_the_aim:
            return False
    return True


def without_a_path(game: Game, lines: Printout, has_boards: bool) -> Replay:
    """What to make of an answer in which no moves were found."""
    text = "\n".join(lines)
    is_solved = game.is_goal(game.start)
    if not text.strip():
        return Replay(is_solved, 0, 1, "it prints nothing")
    if is_solved and (has_boards or re.search(EMPTY_LIST, text)):
        return Replay(True, 0, 1)
    for line, text in list(matching_lines(A_MOVE, lines))[-MOST_LISTS:]:
        if word := stray_word(game, text):
            return not_a_direction(line, word)
    return doubt(0, "no path or claim could be made out")


def matching_lines(pattern: str, lines: Printout) -> Iterator[tuple[int, str]]:
    """Yield each line that matches, with its number. Skip the rest quickly."""
    return compress(enumerate(lines), map(re.compile(pattern).search, lines))


def at_most(items: Iterable[T]) -> list[T]:
    """Collect the moves or rows of an answer, and refuse too many."""
    kept = list(islice(items, MAX_ANSWER_ITEMS + 1))
    if len(kept) > MAX_ANSWER_ITEMS:
        raise error(1, TOO_MANY_ITEMS)
    return kept


# ---- How moves are written ----


class Wording(NamedTuple):
    """How a line words its moves. Lines with equal wording form one list."""

    other_words: str  # Its letters that belong to no move and to no FILLER.
    filler: str  # Its FILLER words, such as `Move` and `tile`.
    has_piece: bool  # Does every move have a number or a vehicle's name?
    has_way: bool  # Do the moves have directions, or only tiles?
    line: int = 0  # The line's number if it holds several moves, or else 0.


class ListKey(NamedTuple):
    """What the moves of one list have in common. See `find_lists`."""

    wording: Wording | None = None
    # For a *block*, a number that adjacent lines share and other lines do not.
    block: int | None = None
    # For a list with no one wording, the `has_piece` and `has_way` of its lines.
    kind: tuple[bool, bool] | None = None

    @property
    def sure_wording(self) -> Wording | None:
        """The wording, if this list is all its lines. Any other is a guess."""
        return self.wording if self.block is None else None


# One move as an answer writes it: the piece, such as "3", "RE" or "" for none;
# the letters of the directions that it may mean; and the number after the
# direction, or 0. That number may be a distance, a repeat count or a tile.
Written = tuple[str, str, int]
MoveOnLine = tuple[int, Written]  # A move, after the number of its line.
Moves = Sequence[MoveOnLine]
Reading = Iterable[MoveOnLine]  # One way to understand a list of moves.

# For each move of a reading: its line, its step, and "" if the board is now
# solved, STOPS_EARLY if it is not, or else why the move is not legal.
Outcomes = Iterator[tuple[int, Step, str]]


# A direction: a word in any case, or a capital letter.
WAY = r"(?:(?i:right|down|left|up)|[RDLU])(?![A-Za-z])"

# A tile's move: `3 R`, `right 3`, `R2` or `R`. The groups are the number before
# the direction, the number after it, and the direction.
TILE_MOVE = rf"""(?x) (?: (?<!\d) 0* (?P<piece>\d{{1,9}}) \W* )?
    (?<![A-Za-z]) (?= {WAY} (?: [\s,:=']* (?P<far>\d{{1,9}}) )? ) (?P<way>{WAY})"""

# `cost: 5`, but not `Up: 5`.
STATISTIC = rf"""(?x) (?<=[a-z)]) (?=\ ?[:=])
    (?i: (?<!\bup) (?<!\bdown) (?<!\bleft) (?<!\bright) )
    \ ?[:=]\ * [\d.]+ (?! [\d.] | \W{{0,4}} {WAY} )"""

# `RDLU`, but not the end of `I'd`, the option `-r` or the label `d =`.
LETTER_RUN = r"""(?xi) (?<![a-z]) (?<![a-z]') (?<! [\s\[] - (?=(?-i:[rdlu])) )
    [rdlu]+ (?! [a-z] | \ *[:=] )"""

# A line of our own --explain, such as `4. Slide 5, 8 up.` Its groups are the
# same three as those of TILE_MOVE.
OWN_TILE_MOVE = (
    r"^\d+\. Slide (\d{1,5}(?:, \d{1,5})*)() (right|down|left|up)\.$"
)

# The 1 of `Move tile 1 left` is a tile, and cannot be a step number.
NAMED_TILE = r"(?i)(?:tile|piece)[^\w\n]{0,4}0?([1-9]\d*)"
THE_EMPTY = "*"  # As a move's piece: the empty square moves in its direction.


# In `A,1 D,2`, the D after the 1 is the next vehicle, and not a direction.
NEXT_CAR = r"(?:(?<=,)|(?<=,\s))\d,?\s[RDLU],\s?[-+]?\d"

# A vehicle's move: `A 2 R`, `AR2`, `A R`, `A+2` or `A,-1`. NAMES is replaced by
# the names on the board. Any other short name matches only if a distance and a
# direction or sign follow it, so that `ZZ 2 R` is seen as an illegal move.
CAR_MOVE = rf"""(?xi) \b (?P<piece> NAMES
        | [a-z]{{1,2}} (?= [\s,:'"]{{0,9}} (?:[-+]\d | \d\ ?{WAY} | {WAY}\ ?\d) ) )
    [\s,:'"]{{0,99}} (?= [-+]?0*[1-9] | {WAY} )
    (?= (?: (?: [-+] | {WAY} [\s,:'"]{{0,99}} )? (?P<far>\d{{1,5}}) )? )
    (?: (?!{NEXT_CAR}) \d{{0,5}} [\s,:'"]{{0,99}}
        (?P<way> [-+](?=\d) | {WAY} ) )? (?:\d\s{WAY}$)?"""

# A line as we print it, `A 2 R` or `1. Slide A right 2 squares.`, is a move
# whatever the vehicle is called. Its groups are those of CAR_MOVE.
OWN_CAR_MOVE = r"""(?x) ^ (?:\d+\.\ Slide\ )? (NAMES) \  (?= [a-z\ ]* (\d) ) (?:\d\ )?
    ([RDLU]|right|down|left|up) (?:\ \d\ squares?\.)? $"""


OPPOSITE = str.maketrans("RDLU", "LURD")


def numbers_in(text: str) -> list[str]:
    """List the numbers in a text, as text without leading zeros."""
    return re.findall(r"0*(\d+)", text)


def counts_up(numbers: list[str]) -> bool:
    """Could these be step numbers, which begin at 0 or at 1?"""
    first = 0 if numbers[0] == "0" else 1
    return all(it == str(step) for step, it in enumerate(numbers, first))


def tile_column(moves: Moves, text: str) -> list[str] | None:
    """Find the one number in each move that could be its tile.

    Every move must have equally many numbers, so that they stand in columns.
    One column may be the tiles, and each of the others must count the steps.
    Return [] if no column is left for the tiles, and None if the numbers cannot
    be explained in this way. A column of zeros names the empty square.

    >>> two_moves = [(1, ("", "U", 0)), (2, ("", "L", 0))]
    >>> tile_column(two_moves, "Step 1: up (5)  Step 2: left (8)")
    ['5', '8']
    >>> print(tile_column(two_moves, "up (5) cost 9  left (8) cost 7"))
    None
    """
    numbers = numbers_in(text)
    per_move, left_over = divmod(len(numbers), len(moves))
    if left_over:
        return None
    columns = [numbers[at::per_move] for at in range(per_move)]
    others = [it for it in columns if not counts_up(it) and {*it} != {"0"}]
    if len(others) > 1:
        return None
    # The tiles may happen to count up too, as 1, 2, 3.
    from_one = [it for it in columns if it[0] == "1"]
    return next(iter(others + from_one), [])


def has_only_steps(tiles: list[str] | None) -> bool:
    """Given a list's `tile_column`, could all its numbers be step numbers?"""
    return tiles is not None and (not tiles or counts_up(tiles))


def with_pieces(moves: Reading, pieces: Iterable[str]) -> Moves:
    """The same directions, for these pieces."""
    return [
        (line, (piece, way, 0))
        for (line, (_, way, _)), piece in zip(moves, pieces)
    ]


def turned_round(moves: Moves) -> Reading:
    """The same moves, each in the opposite direction."""
    return (
        (line, (piece, way.translate(OPPOSITE), far))
        for line, (piece, way, far) in moves
    )


def for_the_empty(moves: Moves) -> Iterator[Moves]:
    """Ignore all numbers. The directions are the tile's, or the empty's."""
    yield with_pieces(turned_round(moves), repeat(THE_EMPTY))
    yield with_pieces(moves, repeat(THE_EMPTY))


def directions_alone(moves: Moves) -> Iterator[Reading]:
    """Read the directions as the tile's, and then as the empty square's.

    With one empty, a direction is enough for a move. Numbers beside the
    directions must then count the steps, from 0 or from 1, as in `1. U` and `2.
    R`. So each move carries its step number for `replay` to check, or 0 if the
    list has no numbers. A number after a direction may instead be a repeat
    count, as in `U2 R`.
    """
    fars = [move[2] for _, move in moves]
    numbers = [int(move[0]) for _, move in moves if move[0]]
    is_numbered = len(numbers) == len(moves)
    # In `1 U 2 R` the 2 is only the next move's number, and the 12 of `U R 12`
    # is a total. Any other number after a direction must be accounted for.
    steps = numbers
    if all(fars) or not is_numbered:
        steps = fars if any(fars[:-1] or fars) else [0] * len(moves)
    if any(steps):
        if steps[0] == 0:  # `replay` expects the count to begin at 1.
            steps = [step + 1 for step in steps]
        # To `replay`, 0 means that the list has no numbers. Here it means that
        # this move lacks its number, so give it one that cannot be right.
        steps = [-1 if step == 0 else step for step in steps]
    for meant in "LURD", "RDLU":
        turn = dict(zip("RDLU", meant))
        yield (
            (line, (THE_EMPTY, turn.get(way, ""), step))
            for (line, (_, way, _)), step in zip(moves, steps)
        )
        if any(fars) and (not is_numbered or numbers[-1] == len(moves)):
            yield (
                (line, (THE_EMPTY, turn.get(way, ""), 0))
                for line, (_, way, far) in moves
                for _ in range(far or 1)
            )


# ---- Claims ----

# The usual ways to say that there is no solution. For speed, the lookahead lists
# the letters that these begin with: add to it if a new phrase needs another.
CLAIM = r"""(?xi) (?=[cdinsu]) (
      no [-_\s]* ( (possible|valid) \s+ )? ( solutions? | paths? )
    | [ui]nsolve?able | insoluble | unreachable | impossible
    | ( not | n.t ) \s+ ( a \s+ )? ( solve?able | reachable | possible \s to \s solve )
    | ( can \s? not | can.t | could \s? not ) \s+ be \s+ (solved|reached)
    | (does \s not|doesn.t) \s have \s a \s solution
    | solution \s (does \s not|doesn.t) \s exist
    | solvable [\s:=?]+ ( no | false )
)"""

# The clause that holds a claim may have no other words than these. So `This
# puzzle is unsolvable` is a claim, and `Skipped 12 unreachable states` is not.
CLAIM_WORDS = """a an the this that it s there is was are has be to for from of
    by your given entered provided initial start starting input goal final
    target puzzle board state configuration problem game grid instance position
    tile tiles sliding found exist exists possible available solve reach
    sorry unfortunately therefore hence so"""
CLAUSE_END = r"[.,:;!?([|]\s|\(| - |\b(?:because|since|as|due|and)\b"

# A line with one of these is not a claim. It gives up, asks a question, denies
# the claim, counts something, wants a file's path or is source code: `No solution
# yet`, `unsolvable: 0`, `no path given` or `print("No solution")`.
HEDGE = r"""(?xi) ( \? | \)\ ?[:>] ) \s*$ | \w \( f?["'] | \b (
    yet | so \s far | time[ds]? \W? out | limit | max | memory | g[ai]v\w+ \s up
  | depth | bound | abort | interrupt | may | might | probably | if \b
  | (in|within|under|to|most) \s \d+ \s (moves|steps|iterations) | or \s (less|fewer)
  | (unsolvable|unreachable|impossible) \W{1,9} (false|no|\d+) \W*$
  | path \s (was \s)? (given|provided|entered) | error \W{1,9} no \s path \W*$
  | (return|raise|echo|puts) \s ["'] )"""

# A choice in a menu begins like `3. `, `3) `, `[3] ` or `c) `.
CHOICE = r"(?<![^\s(\[])(?:\d|[a-hA-H])(?:[.)\]:]| -)[ \t]"

# A line with one of these shows that the program failed. It may then print `No
# solution` without having searched.
FAILED = r"""(?xi) \b (
    traceback\ \( | [a-z]{0,30} (error|exception) \b (?! \W{1,3} (0|none|false) \b )
  | usage: | segmentation\ fault | no\ such\ file | file\ not\ found
  | invalid\ (input|file|argument|format)
  | (cannot|can.t|could\ not|failed\ to|unable\ to)\ (open|read|parse|load)
  | went\ wrong | core\ dumped | double\ free | errno
    # What `except Exception as e: print(e)` usually prints:
  | out\ of\ range | object\ (has\ no|is\ not) | unhashable | unsupported\ operand
  | not\ supported\ between | invalid\ literal | to\ unpack | by\ zero
  | is\ not\ defined | (is|x)\ not\ in\ (list|tuple|deque) | pop\ from
  | positional\ argument )"""
# These may open the claim itself: `Error: this puzzle is not solvable`.
CLAIM_LABEL = r"(?i)error|exception|invalid (input|file|argument|format)"

# After a claim, these show that the program tried again, or found a path after
# all: `Trying IDA*`, a heading such as `BFS:`, or `A* solved it in 12 moves`.
ANOTHER_ATTEMPT = r"""(?xi)
    \b ( (re)?trying | switching | falling\ back | restarting | increasing ) \b
  | \b ( running | searching | solving | attempting ) \b (?! .{0,99} \d )
  | ^ \W{0,9} ( [bd]fs | iddfs | ids | ucs | (id)?a\* | greedy ) \W*$
  | \b ( solved | solution | found | path ) \b .{0,30} \b [1-9]\d{0,2} \ (move|step)
  | ^ \W{0,9} ( move | tile | action ) \W{1,3} [1-9]"""

# A statistic within a line, such as `0.25`, `1400`, `depth: 3`, `expanded 12` or
# `5 nodes`. The name of a file goes with them.
A_FIGURE = r"""(?xi) (?<![\d.]) \d* (\.\d+|\d{3}) [\d.,]* (e-\d+)? (\ ?[a-z]+)?
  | \b (?! move | step \b | swap | tile | to \b | from ) [a-z_]+
    ( (\([a-z]\))? \ ?[:=]\ * | (?: (?<=ed) | (?<=s) | (?<=depth) | (?<=cost) ) \ + )
    -? \d [\d.]* (?! \d | \W{1,4} \d ) (\ ?[a-z]{1,9} $)?
  | \b \d+ \ ?[a-z]*s \b | \b \w+ \. [a-z]{2,4} \b"""

# A program that says one of these anywhere has given up, so its `No solution`
# proves nothing. A setting or a statistic, such as `Timeout: 30`, `depth limit`
# or `Max queue size reached: 9`, is not giving up.
GAVE_UP = r"""(?xim) \b (?=[abcdeghikmnoqrstu]) (
    time[ds]? [-_\ ]? out (?! \ ?[:=]\ ?(\d|false|no) | \ (per|of|is|set)\b )
  | time.{0,3}\ up | g[ai]v\w+ [-_\ ]? up | (not|unable\ to) \  finish
  | abort | abandon | interrupt | cancel | killed | exceed
  | cut-?off \b (?! \ ?[:=] )
  | keyboardinterrupt | memoryerror | recursion\ ?error | stack\ ?overflow
  | (out\ of|not\ enough|insufficient) [ ]
    (time|memory|steps|moves|iterations|budget|patience)
  | too \  (many|long|deep|hard|slow|large|big|much|complex|difficult)
  | (stop|halt|quit|terminat|bail)\w* \  (the\ )? (after|at|early|search|out)
  | (stopped|stopping|quitting) [.!]* $ | search \  (was\ )? (stopped|halted)
  | (limit|max|budget|deadline|cap\b|bound\b) [\w\ ]{0,30} (?<!size)
    [_\ ] (reached|hit|exhausted|expired|passed) (?! (?<=depth\ reached) [:=] )
  | (reached|hit) \  [\w\ ]{0,30} (limit|max|budget|deadline|cap\b|bound\b)
  | \w+ (limit_?(reached|exceeded)|timeouterror) )"""

# A line that says the board was solved, which contradicts a claim. With a
# number, as in `Solved in 0.2 s`, it is only a statistic. With a colon at its
# end, or a noun as in `Solved state`, it is only a heading.
SUCCESS = r"""(?xi) ^\W* (solved|solvable|solution\ found) \b
    (?! \W+ (false|no|state|board|grid|puzzle|position|config) | .*\d | .*:\W*$ )"""


def judge_claim(
    game: Game,
    answer: GetSolution,
    found: Replay,
    lines: Printout,
    rest: Printout,
) -> Verdict | None:
    """Judge a claim that there is no solution. Return None if the path counts.

    `found` is the path, and `rest` is the lines without their boards.
    """
    claim = last_claim(lines)
    # A claim before a complete path comes from an earlier search that failed.
    if claim <= (found.line if found.solved else 0):
        return None
    if re.search(GAVE_UP, "\n".join(lines)):
        cause = "the program gave up, so its No solution proves nothing"
        return None if found.line else failure(claim, cause, False)
    is_true = game.reason(answer)
    if is_true and found.sure and found.fault != STOPS_EARLY:
        return None  # The answer also makes an illegal move.

    for line, text in matching_lines(FAILED, lines):
        if not is_claim(text) or re.search(
            FAILED, re.sub(CLAIM_LABEL, "", text)
        ):
            return failure(
                line,
                "the program failed, so its No solution proves nothing",
                False,
            )
    if found.line > claim or goes_on(rest[claim + 1 :]):
        if found.sure and not (is_true or found.solved):
            return None  # Both the claim and the path are wrong.
        return failure(
            claim,
            "a path or another attempt may follow this No solution",
            False,
        )
    if not is_true:
        # After a right path, a person must decide which of the two counts.
        cause = "it says No solution, but the board has one"
        return failure(claim, cause, not found.solved)
    for _, text in matching_lines(SUCCESS, lines):
        is_definite = text.rstrip().endswith(("!", "."))
        return failure(
            claim, "it says both solved and No solution", is_definite
        )
    return Verdict("OK", "no solution")


def last_claim(lines: Printout) -> int:
    """The number of the last line that claims there is no solution, or 0."""
    for line, text in reversed(list(matching_lines(CLAIM, lines))):
        if is_claim(text) and not is_in_menu(lines, line):
            return line
    return 0


def is_in_menu(lines: Printout, line: int) -> bool:
    """Is this line a choice beside other choices, or one like `3. Impossible`?"""
    if re.match(r"[\s(\[]*[2-9][.)\]]\s[^:?>]*$", lines[line]):
        return True
    choices = re.findall(CHOICE, "\n".join(lines[line - 1 : line + 2]))
    return bool(
        len(choices) > 1 and re.search(f"{CHOICE}[^:?>]{{0,99}}$", lines[line])
    )


def goes_on(lines: list[str]) -> bool:
    """Could these lines, which follow a claim, hold a path or another attempt?

    Statistics and remarks cannot. Without them, a path in any notation shows as
    a series: of items, as in `v > v` and `(2,1)->(1,1)`, or of lines that begin
    alike, as in `Swap blank with 5` and `Swap blank with 8`.
    """
    items = 0
    openings = set()
    for line in filter(str.strip, lines):
        if re.search(ANOTHER_ATTEMPT, line):
            return True
        line, figures = re.subn(A_FIGURE, "", line)
        *label, value = re.split("[:=]", line)
        # It is no sentence.
        if not re.search(r"[^\W\d]{2} +[^\W\d]{2}", value):
            words = re.findall(rf"{LETTERS}|(?<![-=])[<>^\u2190-\u2193]", value)
            count = max(len(words), len(numbers_in(value)))
            if count > 1 or not (label or figures):
                items += count
        if re.search(rf"\d|{WAY}", line):
            opening = re.sub(r"\d+", "0", line.split()[0])
            if opening in openings:
                return True
            openings.add(opening)
        if items > 1:
            return True
    return False


@lru_cache(MAX_CACHED)
def is_claim(line: str) -> bool:
    """Does this line say, without any hedge, that there is no solution?"""
    marked = re.sub(CLAIM, "\0", line.lower())
    return not re.search(HEDGE, line) and any(
        "\0" in clause
        and {*re.findall(r"[^\W\d_]+", clause)} <= {*CLAIM_WORDS.split()}
        for clause in re.split(CLAUSE_END, marked)
    )


# ---- Moves ----

# The directions that a move may mean if it gives none. `A,2` and `A+2` go right
# or down, `A-2` goes left or up, and `?` is for a tile named alone.
SIGNS = {"": "RD", "+": "RD", "-": "LU", "?": "RDLU"}

# Text that adds nothing to a move: words such as `slide` and `tile`, a
# statistic such as `g=5`, the `of 9` in `step 2 of 9`, or a square such as `(1,
# 2)`.
FILLER = r"""(?xi) (
    \b (?=[a-z]) (?:
        (?: mov(?:e[sd]?|ing) | slid(?:es?|ing) | shift\w* | push\w* | swipe\w*
          | go | goes | tile | piece | blank | empty | space | hole | gap
          | square | turn | car | truck | vehicle | action | dir | direction
          | the | to | then | and | by | squares | spaces | cells? | steps?
          | one | is | was | press ) \b
      | [a-z]+ \s? = \s? [\d.]+
        (?! [\d.] | \W{0,4} (?:right|down|left|up|[rdlu]) \b ) )
  | wards? \b | (?<=\d) \s? (?:/|of) \s? \d+ | \( \d+ , \s? \d+ \) )"""

# This is for a line in which each move has been replaced by NUL. It finds a
# word between two moves, or a stray letter at the end of the list.
WORD_BETWEEN = r"\0(?=[^\0]*\0)[^\0]*?[^\W\d]|,[\W\d]{0,9}\b[^\W\ds][^\w\0]*$"
# The end of the label before a list of tiles: a letter, a colon, or `1.`
LABEL_END = r"[^\W\d]|:|^\s*\d+[.)]\s"


# What every line with a move has: a direction, a vehicle and its distance, or a
# number at the end, which may be a tile.
MAY_HAVE_MOVE = r"""(?x) [RDLU] (?![a-z]) | (?i: right | down | left | up )
  | (?<![a-z]) [rdlu]+ (?![a-z]) | \b [a-z]{1,2} [rdlu] \d? \b
  | (?: [A-Z] | \b[a-z]{1,2} | [-+,] ) [\s,:'"]{0,9} \d
  | (?<![\d=]) \d{1,4} (\ [a-z]+)? \W{0,9} $"""

# Matches once for each move such as `R`, `left` or `A+2`. It is used to count
# the moves quickly, before any is parsed.
A_MOVE = r"""(?xi) (?=[-+rdlu])
    ( (?<![a-z]) (right|down|left|up|[rdlu]) (?![a-z])
    | [rdlu] (?=[rdlu]{4}) | (?<=[rdlu]{4}) [rdlu] | \b [rdlu] (?=[rdlu]{1,3}\b)
    | (?<=\b[a-z]) ([-+]|[rdlu]) \d )"""

# A path of no moves, for a board that starts solved.
EMPTY_LIST = r"(?im)^ *((path|moves|solution|actions|steps)\w* *[:=] *)?\[\] *$"

# A word next to a list could be a move whose direction is misspelt, unless it is
# one of these, which usually open or close a list.
NOT_A_MOVE = r"""(?xi) \w*s | path | route | plan | sequence | solution | answer
  | result | start | begin | initial | goal | done | end | finished | solved
  | found | complete | bye | goodbye | ok | cost | time | depth | length | total"""

# One move among other words is a path only in these forms.
ONE_MOVE = r"""(?xi)
    # `Solution: up` or `Mode? R`, but not `Error: giving up` or `KeyError: 'R'`
    ( \b (path|moves?|steps?|solution|solved|actions?|answer|result|plan|route
         |sequence|turn|enter|choice|[bd]fs|id[as]|ucs|manhattan|misplaced)
      (?!\ left) [^:=\n]{0,40} [:=>] | a\*: | \? | \b start \W )
    [\W\d]{0,12} ( (move|slide|the|tile|blank|empty|start) [\W\d_]{1,9} ){0,4}
    ( (right|down|left|up|[rdlu]) (?! [^\w(]{0,2} [a-z] ) | (?<=\[) \d+ \] )
  | ^ [a-z\ ]{1,40} \d+ \  (right|down|left|up|[rdlu]) \W*$  # `Nudge 3 left`
  | ^ \s* \[ \d+ \]"""

# Two bounds on the time. If a log has more lists of moves than MOST_LISTS, only
# the last ones are replayed. A list longer than MOST_BACKWARDS is not
# recognised as a path printed backwards.
MOST_LISTS = 3_000
MOST_BACKWARDS = 100_000


@lru_cache(MAX_CACHED)
def read_moves(game: Game, text: str) -> tuple[Wording, list[Written]]:
    """The wording of one line and its moves, for either kind of game.

    >>> read_moves(TileGame(parse("1.")), "path: move 3 right")[1]
    [('3', 'R', 0)]
    """
    text = "" if game.is_grid_row(text) else text
    own = re.findall(game.own_move, text)
    parts = re.split(FILLER, "" if own else text.replace("_", " "))
    filler = "".join(filter(str.isalpha, parts[1::2]))
    text = " ".join(parts[::2])
    spelled = game.spell_out(text)
    found = own or re.findall(game.move, spelled)
    rest = re.sub(game.move, "\0", spelled)
    other_words = re.sub(r"[\W\d]", "", rest)
    tiles = re.findall(r"\d+", re.split(LABEL_END, text)[-1])
    moves = found
    if game.lone_tiles.issuperset(tiles) and (
        len(tiles) > 1 or not other_words
    ):
        moves = found or at_most((tile, "", "?") for tile in tiles)
    # If words follow some of the moves and not the others, as in `4 down, 6 x,
    # 1 left, 2 up`, they are a broken move, and the line is not read.
    if 0 < len(re.findall(WORD_BETWEEN, rest)) < len(found) - 1:
        moves = []
    has_piece = all(map(itemgetter(0), moves))
    return Wording(other_words, filler, has_piece, bool(found)), [
        (piece, SIGNS.get(way) or way[0].upper(), int(far or 0))
        for pieces, far, way in moves
        for piece in pieces.upper().split(", ")
    ]


def replay_lists(game: Game, lines: Printout) -> Replay | None:
    """Replay each list of moves, and return the result that counts, if any.

    That is the shortest path that reaches the goal, or else the faulty path
    that gets furthest. A list that is only a guess can be right, but never
    faulty. A faulty list is WRONG only if it is plain.
    """

    @lru_cache(2)  # A guess is often the same list again.
    def follow(*moves: MoveOnLine) -> Replay:
        furthest = None
        for reading in game.readings(moves, text_of(moves, lines)):
            path = replay_moves(game, reading)
            furthest = max(furthest or path, path, key=PROGRESS)
            if path.solved:
                break
        assert furthest, "every game has a reading"
        return furthest

    right = []
    faulty = []
    lists = find_lists(game, lines)
    by_last_move = sorted(lists.items(), key=lambda it: it[1][-1])
    moves: Moves
    for key, moves in by_last_move[-MOST_LISTS:]:
        wording = key.sure_wording
        is_guess = wording is None
        above = moves[0][0] - 1
        if len(moves) == 1 and not (
            wording and is_one_move_path(wording, lines[above + 1])
        ):
            continue
        # A prompt gives the first move another wording: `Mode? 4 D`. So count
        # the last move of the line above, if the list then gets further.
        if re.search("[?:>]", lines[above]):
            hidden = [(above, it) for it in read_moves(game, lines[above])[1]]
            if hidden and not is_legend(hidden, lines):
                longer = [hidden[-1], *moves]
                moves = max(moves, longer, key=lambda it: PROGRESS(follow(*it)))
        path = follow(*moves)
        if path.solved:
            right.append((is_guess, path, moves))
            # A block is part of a longer list, which may go on after it.
            end, _ = lists[key._replace(block=None)][-1]
            last = path.line
        elif wording and is_path(wording, moves, path.moves, lines):
            if follow(*moves[:-MOST_BACKWARDS:-1]).solved:
                path = doubt(above + 1, BACKWARDS)
            faulty.append((path, moves))
    if right:
        for line in end, *(path.line for path, _ in faulty):
            if line > last:
                return doubt(line, "other moves follow a right path")
        _, path, moves = min(right)
        return skipped_move(lines, moves, is_right=True) or path
    if not faulty or len(lists) > MOST_LISTS:
        return None
    path, moves = max(faulty)
    if not path.sure:
        return path
    return (
        misspelt_move(game, lines, moves)
        or rival_list(lines, moves, lists)
        or uneven_list(lines, moves)
        or plain_fault(game, lines, moves)
    )


def text_of(moves: Moves, lines: Printout) -> str:
    """Join the lines that hold these moves."""
    return "\n".join(lines[number] for number in dict(moves))


def find_lists(game: Game, lines: Printout) -> dict[ListKey, list[MoveOnLine]]:
    """Group the moves into lists. One move may be in several.

    Lines with the same wording make a list. The other lists are guesses, for two
    cases in which that is not enough. If a log has the same wording as the
    answer, the answer is one *block* of adjacent lines. If the answer is wrapped,
    or varies its filler, it is all the lines of one *kind* that are no sentences.
    """
    lists: dict[ListKey, list[MoveOnLine]] = {}
    count = 0
    for line, text in matching_lines(MAY_HAVE_MOVE, lines):
        wording, written = read_moves(game, text)
        if not written:
            continue
        # A count such as `3 moves left` is a sentence too.
        is_sentence = wording.other_words or wording.filler == "moves"
        if len(written) > 1:
            wording = wording._replace(line=line)
        keys = [ListKey(wording), ListKey(wording, block=line - count)]
        if len(written) > 1 or not is_sentence:
            keys.append(ListKey(kind=(wording.has_piece, wording.has_way)))
        moves = [(line, move) for move in written]
        for key in keys:
            lists.setdefault(key, []).extend(moves)
        count += len(moves)
        if count > MAX_ANSWER_ITEMS:
            raise error(1, TOO_MANY_ITEMS)
    return lists


def is_one_move_path(wording: Wording, text: str) -> bool:
    """Is a list of one move a path? The `up` of `giving up` is not."""
    is_count = wording.filler.lower() in ("moves", "steps")  # `3 moves left`
    is_alone = wording.has_way and not (wording.other_words or is_count)
    return is_alone or bool(re.search(ONE_MOVE, text))


def is_legend(moves: Moves, lines: Printout) -> bool:
    """Is this a legend, such as `Order: UDLR` or `U = up, D = down, ...`?

    A legend names each direction in turn, once or twice, and is never all that
    a program prints.
    """
    if len(moves) not in (4, 8):
        return False
    ways = [way for _, (_, way, _) in moves]
    once = ways[:: len(ways) // 4]
    pieces = [piece for _, (piece, _, _) in moves if piece]
    # Look outwards from the legend, or each of many would scan the same blanks.
    own, first = dict(moves), moves[0][0]
    outwards = chain(range(first, len(lines)), range(first, 0, -1))
    return (
        sorted(once) == sorted(DIRECTIONS)
        and ways in (once, [way for way in once for _ in range(2)])
        and (not pieces or counts_up(pieces))
        and any(lines[at].strip() for at in outwards if at not in own)
    )


def is_path(
    wording: Wording, moves: Moves, legal: int, lines: Printout
) -> bool:
    """Are these faulty moves meant as a path?

    `legal` is how many of them were legal. Chatter such as `3 left in the
    queue` is not a path, and nor is a legend.
    """
    other_words, filler, has_piece, has_way, _ = wording
    ways = len({letters for _, (_, letters, _) in moves})
    is_bare = has_piece and not (other_words or filler)
    # Any two of these signs show that it is a path.
    signs = legal > 1, ways > 1, not other_words, is_bare
    return sum(signs) > 1 and has_way and not is_legend(moves, lines)


def line_shape(text: str) -> str:
    """Reduce a line to its shape: 0 for each number, and `a` for each word.

    A plural noun is kept, so that a count does not look like a move.

    >>> line_shape("4 D"), line_shape("12 None"), line_shape("5 moves")
    ('0a', '0a', '0moves')
    """
    word = r"(?i)(?<![a-z])(?!move\b|[a-z]*s\b)[a-z]+|\?"
    return re.sub(r"[-+\s]", "", re.sub(word, "a", re.sub(r"\d+", "0", text)))


LETTERS = r"[^\W\d_]+"

# The line just before or after a path may have the shape of a move by chance.
# These match the harmless ones, such as a heading, a count or `Done`.
BEFORE_A_PATH = r"^(?!.*\? ).*[A-Za-z]{3}|^\W*([A-Za-z]+|\d+)\W*$"
AFTER_A_PATH = r"^\W*([A-Za-z]{3,}|\d+)\W*$"


def skipped_move(
    lines: Printout, moves: Moves, is_right: bool
) -> Replay | None:
    """Look for a broken move inside a list, or on a line next to it.

    A right path is whole, so a line next to it is probably a heading or a
    closing word. Next to a faulty path, that line may be the missing move.
    """
    own = dict(moves)
    shapes = set(map(line_shape, {lines[number] for number in own}))
    known = {*re.findall(LETTERS, text_of(moves, lines))}
    before = min(own) - 1
    after = max(own) + 1
    headings = {before: BEFORE_A_PATH, after: AFTER_A_PATH} if is_right else {}
    # A prompt may stand before a move: `File name: 1. tile 5 up`. With only one
    # number, the same shape is too likely to be chance, as in `Queue: 3 left`.
    shape = line_shape(lines[before + 1])
    if (
        len(own) > 1
        and shape.count("0") > 1
        and re.search(A_MOVE, lines[before])
        and line_shape(lines[before]).endswith(shape)
    ):
        return doubt(before, f"{quote(lines[before])} has the shape of a move")
    for number, text in enumerate(lines[before : after + 1], before):
        if number in own or re.search(headings.get(number, "^$"), text):
            continue
        after_prompt = text.rpartition("? ")[2]
        if line_shape(after_prompt) in shapes or re.fullmatch(
            rf"(.{{0,99}}\? )?[\W\d]*{WAY}\W*", text
        ):
            new = [
                word for word in re.findall(LETTERS, text) if word not in known
            ]
            if len(new) != 1 or re.search(A_MOVE, text):
                return doubt(number, f"{quote(text)} has the shape of a move")
            if is_right or not re.fullmatch(NOT_A_MOVE, new[0]):
                return not_a_direction(number, new[0])
    return None


def not_a_direction(line: int, word: str) -> Replay:
    return doubt(
        line, f"{quote(word)} stands among the moves, but is no direction"
    )


def replay_moves(
    game: Game, reading: Reading, may_restart: bool = True
) -> Replay:
    """Replay a list as one or more complete paths, and return the shortest.

    A new path begins on a new line, as when a program tries a second method. If
    the list cannot be split in that way, replay it again as one path, which may
    pass through the goal and come back.
    """
    moves, again = tee(islice(reading, MAX_ANSWER_ITEMS))
    paths: list[Replay] = []
    earliest = 0  # The first line on which another path may begin.
    for first in moves:
        trail, steps = [], []
        for line, step, fault in game.replay(game.start, chain([first], moves)):
            trail.append(line)
            steps.append(step)
            if may_restart and not fault:
                break
        if paths and (fault or trail[0] < earliest):
            return replay_moves(game, again, may_restart=False)
        if fault:
            legal = len(steps) - 1 if step == NO_STEP else len(steps)
            return Replay(False, legal, line, fault)
        paths.append(Replay(True, len(steps), line, trail=trail, steps=steps))
        # After a path of one move, the same move on the very next line is a
        # move too many, and not a second path.
        earliest = line + (1 if len(trail) > 1 else 2)
    return min(paths)._replace(line=line)


# ---- Is a faulty list plain? ----
# A path that reaches the goal proves that we read it rightly. A path that fails
# proves nothing, since the fault may be in our reading. So a faulty list is WRONG
# only if it is *plain*:
#
# 1. None of its moves is misspelt.                          `misspelt_move`
# 2. It is the only candidate for the path.                  `rival_list`
# 3. All its moves are written alike.                        `uneven_list`
# 4. Each number on its lines is a tile, a vehicle's distance or a step number,
#    and it gets no further with its directions reversed.    `plain_fault`


def misspelt_move(game: Game, lines: Printout, moves: Moves) -> Replay | None:
    """Look for a word that stands in the place of a move."""
    first = moves[0][0]
    is_one_line = first == moves[-1][0]
    if is_one_line and (word := stray_word(game, lines[first])):
        return not_a_direction(first, word)
    return skipped_move(lines, moves, is_right=False)


def stray_word(game: Game, text: str) -> str:
    """Find the one word that spoils a list on one line, or return "".

    >>> stray_word(TileGame(parse("1.")), "route: ['Left', 'Rihgt']")
    'Rihgt'
    """
    spelled = game.spell_out(re.sub(FILLER, " ", text.replace("_", " ")))
    head, *gaps = re.sub(game.move, "\0", spelled).split("\0")
    if not gaps:
        return ""
    *inner, tail = gaps
    # Beside a single move, only a comma shows that a word is in the list.
    apart = (
        r"""[\s\d'",>-]{1,9}""" if inner else r"""[\d'" ]{0,9},[\d'" ]{0,9}"""
    )
    words = re.findall(LETTERS, " ".join(inner))
    # The `are` of `The moves are up, left` only ends a sentence. A misspelt
    # direction usually keeps its first letter.
    for word in re.findall(rf"({LETTERS}){apart}$", head[-99:]):
        if word[0] in "rdluRDLU" or not re.search(rf"[^\W\d] {word}\b", text):
            words.append(word)
    words += re.findall(rf"^{apart}({LETTERS})(?!\w|\s*[:=]| \w)", tail)
    words = [word for word in words if not re.fullmatch(NOT_A_MOVE, word)]
    return words[0] if len(words) == 1 else ""


def rival_list(
    lines: Printout, moves: Moves, lists: dict[ListKey, list[MoveOnLine]]
) -> Replay | None:
    """Look for moves in another wording, which may be the path or a part of it.

    A legend is no rival. Nor is one direction in a sentence, unless it stands
    inside the list or next to it.
    """
    own = dict(moves)
    near = range(min(own) - 1, min(max(own) + 2, len(lines)))
    rivals = {at for at in near if re.search(A_MOVE, lines[at])}
    for key, other in lists.items():
        wording = key.sure_wording
        if wording and wording.has_way:
            first = other[0][0]
            if is_legend(other, lines):
                rivals -= dict(other).keys()
            elif len(other) > 1 or is_one_move_path(wording, lines[first]):
                rivals.add(first)
    if rivals := rivals - own.keys():
        cause = (
            "this line has other moves, so it is not clear which are the path"
        )
        return doubt(min(rivals), cause)
    return None


def uneven_list(lines: Printout, moves: Moves) -> Replay | None:
    """Look for a sign that some of the moves are really something else.

    The legend `1 = up` has the wording of `4 right`, and in `up (9 left); down
    (8 left)` we find four moves. But those are not all written alike.
    """
    texts = [lines[number].rpartition("? ")[2] for number in dict(moves)]
    if len(texts) == 1:  # Compare what stands between the directions.
        texts = re.split(f"(?<![A-Za-z]){WAY}", texts[0])[1:-1]
    if len(set(map(line_shape, set(texts)))) > 1:
        return doubt(moves[0][0], "the moves are not all written alike")
    return None


def plain_fault(game: Game, lines: Printout, moves: Moves) -> Replay:
    """Say what is wrong with a faulty list, if its meaning is beyond doubt."""
    first = moves[0][0]
    readings = game.plain_readings(moves, text_of(moves, lines))
    replays = ((replay_moves(game, it), it) for it in readings)
    best = max(replays, key=lambda it: PROGRESS(it[0]), default=None)
    if not best:
        cause = "it is not clear which piece each move slides, or what its numbers mean"
        return doubt(first, cause)
    path, reading = best
    if PROGRESS(replay_moves(game, turned_round(reading))) > PROGRESS(path):
        cause = "the moves get further if every direction is reversed"
        return doubt(first, cause)
    if path.solved or path.fault == STOPS_EARLY:
        return path

    # Show the move as --moves would, but with the direction that was written.
    piece, _, far = reading[path.moves][1]
    way = moves[path.moves][1][1]
    way = {"RD": "+", "LU": "-"}.get(way, way)
    move = " ".join(filter(None, [piece.strip(THE_EMPTY), str(far or ""), way]))
    where = quote(lines[path.line])
    if len(dict(moves)) < len(moves):  # A line has several moves.
        where = f"move {path.moves + 1}, {quote(move)},"
    return path._replace(fault=f"{where} is not legal: {path.fault}", move=move)


# ---- Boards ----

# A *run* is a stretch of a line that may hold squares. A comment, a word, a
# label such as `Step 3:` or an arrow ends it. Inside a run, anything that is
# not a square is layout, and is ignored.
RUN_END = (
    r"#(?=\s*[^\W\d_]{2})|[^\W\d_]+(?: \d\d?(?=:|$)|=\d\d\b(?!\W*\d))?|[:=>]"
)
BRACKET = r"[][(){}/]"
# SIGN is a character, such as `*`, that is not a usual separator. MARK is
# anything that may stand for an empty square, if a tile or the end of the row
# follows.
SIGN = r"""_|[^][\w\s(){}|,;:=#/+'"]"""
MARK = rf"""(?x) ( -1 | _{{1,5}} | \[\ ?\] | '\ ?' | {SIGN} | [#] | \b[A-Za-z]\b | (?i:xx?)
    | {WORD_FOR_EMPTY} ) (?= [][\s,|'")]{{0,9}} (?:\d|\n|$) )"""

LIKELY_MARKS = 12  # How many of the commonest marks to try.
GAPS = tuple(" " * width for width in range(1, 7))  # These are tried too.
# Marks are tried on this many characters at each end of an answer, plus a few
# boards.
SAMPLE = 4_000


class ShownBoard(NamedTuple):
    line: int
    state: State  # () if the board is *corrupt*: it has the wrong tiles.
    last_line: int
    # Is this reading only a guess? It is if the empty is a gap, or if a spare
    # row, such as the step number `1.`, stands between this board and the
    # previous one.
    is_guess: bool


def find_shown_boards(puzzle: Puzzle, text: str) -> list[ShownBoard]:
    """Find the boards in an answer, without knowing its layout.

    The empty may be any common mark, or a gap of any width after any indent.
    Try each possibility on a sample of the answer, and keep the first that
    shows the most legal steps.
    """
    # The numbers of our own steps, and a long decimal, could pass for squares.
    text = re.sub(f"(?m){OWN_TILE_MOVE}", "", text)
    squares = len(puzzle.start)
    text = re.sub(
        rf"(?<![\d.])(?=[\d.]{{{squares + 1}}})\d+\.\d+(?![\d.])", " ", text
    )
    size = SAMPLE + 30 * squares
    sample = text[:size] + text[size:][-size:]
    common = Counter(re.findall(MARK, sample)).most_common(LIKELY_MARKS)
    marks = ".", str(len(puzzle.start)), *dict(common)
    indents = sorted({*re.findall(r"(?m)^ *(?=[\d|])", sample)})[:3]
    merits = {}
    for mark, indent in chain(product(marks, [""]), product(GAPS, indents)):
        for tile in r"\d", r"\d{1,5}":  # Packed, or separated.
            boards = boards_in(puzzle, sample, mark, indent, tile)
            states = [board.state for board in boards]
            pairs = zip([puzzle.start, *states], states)
            legal = {b for a, b in pairs if not bad_step(puzzle, a, b)}
            # Finding the start or the goal counts too. Otherwise too wide a gap
            # could win, by making the start look like the board after it.
            ends = {puzzle.start, puzzle.goal}.intersection(states)
            merits[mark, indent, tile] = len(legal) + len(ends)
        # Stop early at a mark that shows several steps, since it must be the
        # right one. A wrong gap can show a few steps by chance.
        if max(merits.values()) > 4 and mark not in GAPS:
            break
    best = max(merits, key=merits.__getitem__)
    return list(boards_in(puzzle, text, *best))


def rows_of(
    puzzle: Puzzle, text: str, mark: str, indent: str, tile: str
) -> Iterator[tuple[int, str, list[int]]]:
    """Find the rows: runs with as many squares as a row, or as whole boards.

    `mark` stands for the empty, `indent` is removed first if the mark is a gap,
    and `tile` is the pattern of one tile's number. For each row, yield its line
    number, that line's separators, and its squares.
    """
    width = puzzle.width
    is_gap = mark.isspace()
    cell = re.compile(f"{tile}|#" if WALL in puzzle.start else tile)
    empty = f"(?<![a-wyzA-WYZ]){re.escape(mark)}(?![a-wyzA-WYZ])"
    # If the empty is a gap, skip lines with words, whose spaces are not gaps.
    # A sign or a blank cell counts as an empty too.
    if is_gap:
        text = re.sub(rf"(?m)^.*[^\W\d_].*|^{indent}", "", text)
        empty += f"|{SIGN}|(?<![^\n,|])(?=,)|(?<=[|])(?=[|])"

    @lru_cache(1)  # A run without brackets is asked about twice.
    def squares_in(run: str) -> list[int]:
        squares = [WALL if it == "#" else int(it) for it in cell.findall(run)]
        # At the end of a line, a gap may have been trimmed, or may be only
        # trailing spaces. So pad or cut the row to its width.
        if is_gap and any(squares) and not any(squares[width:]):
            squares = (squares + [EMPTY] * width)[:width]
        is_row = (
            len(squares) == width and squares.count(EMPTY) <= puzzle.empty_count
        )
        is_whole = len(squares) % len(puzzle.start) == 0 and any(squares)
        return squares if is_row or is_whole else []

    @lru_cache(MAX_LINES)
    def read_line(line: str) -> tuple[str, list[int]]:
        squares: list[int] = []
        for run in filter(cell.search, re.split(RUN_END, line)):
            parts = map(squares_in, re.split(BRACKET, run))
            squares += squares_in(run) or chain.from_iterable(parts)
        return re.sub(r"""[][\d\s#'"]""", "", line), squares

    lines = re.sub(empty, " 0 ", text).split("\n")
    for number, line in matching_lines(cell.pattern, lines):
        layout, squares = read_line(line)
        for row in batches(squares, width):
            yield number, layout, row


def unordered_hash(squares: Iterable[int]) -> int:
    """Hash squares so that their order does not matter."""
    return sum(map(hash, map(str, squares)))


def boards_in(
    puzzle: Puzzle, text: str, mark: str, *spacing: str
) -> Iterator[ShownBoard]:
    """Group the rows into boards.

    Consecutive rows are a board if they have exactly this puzzle's squares. If
    they do not, but are laid out like an earlier board, they are a corrupt
    board.
    """
    lines, layouts, rows = zip(
        *at_most(rows_of(puzzle, text, mark, *spacing)), (0, "", [])
    )
    height = puzzle.height
    total = unordered_hash(puzzle.start)
    sums = list(map(unordered_hash, rows))
    # For the board that would begin at each row: how many lines does it span,
    # and is it corrupt?
    runs = [
        (last - lines[at], sum(sums[at : at + height]) != total)
        for at, last in enumerate(lines[height - 1 : -1])
    ]
    forms = set()
    free = 0  # The first row that no board has taken.
    for at, run in enumerate(runs):
        span, is_corrupt = run
        form = span, layouts[at]
        # A stray row just above a board also seems to begin one. Skip it if the
        # next row begins a better board: on fewer lines, or not corrupt.
        is_best = at >= free and run == min(runs[at : at + 2])
        if is_best and (form in forms or not is_corrupt):
            forms.add(form)
            is_guess = mark.isspace() or 0 < free < at
            free = at + height
            state = () if is_corrupt else tuple(chain(*rows[at:free]))
            yield ShownBoard(lines[at], state, lines[free - 1], is_guess)


def paths_in(
    puzzle: Puzzle, states: Sequence[State]
) -> Iterator[tuple[int, int]]:
    """Yield the index of each board on a legal path, and its moves so far.

    A path begins with the start. As the first path, or straight after the goal,
    it may instead begin one move from the start.
    """
    _, start, goal = puzzle
    moves = -1
    for at, (before, state) in enumerate(zip([goal, *states], states)):
        if before == goal != state and not bad_step(puzzle, start, state):
            moves = int(state != start)
        elif moves >= 0 and not bad_step(puzzle, before, state):
            moves += 1
        else:
            moves = 0 if state == start else -1
        if moves >= 0:
            yield at, moves


# More jumps than this make the boards a search log. It allows for jumps to and
# from an echo of the input, and a slip in each of two paths.
MOST_JUMPS = 5
TWO_TILES_MOVED = (
    "two tiles moved at once, or more, as if a board were left out"
)


def replay_boards(
    puzzle: Puzzle, boards: list[ShownBoard], printout: Printout
) -> Replay | None:
    """Judge the last path. If it is complete, the shortest complete one counts.

    Return None if the boards are only an *echo*: the start and the goal,
    printed to show what the program was given.
    """
    _, start, goal = puzzle
    boards = [next(same) for _, same in groupby(boards, attrgetter("state"))]
    lines, states, _, guesses = zip(*boards)
    depths = dict(paths_in(puzzle, states))
    passed = {states[at] for at in depths if depths[at]}
    # Find the end of the last path, or else the last start, or else the first
    # board.
    end = max(filter(depths.get, depths), default=max(depths, default=0))
    line = lines[end]
    is_over = {*states[end:]} <= {start, goal}
    if is_over and passed and states[end] == goal:
        for at, moves in sorted(depths.items(), key=itemgetter(1)):
            if states[at] == goal and depths.get(at + 1, 0) <= moves:
                # One move to a board labelled as the goal is only an echo.
                label = "".join(printout[lines[at] - 2 : lines[at] + 1])
                fewest = 2 if re.search("(?i)goal|target", label) else 1
                if moves >= fewest:
                    path = states[at - moves + 1 : at + 1]
                    steps = list(map(step_between, [start, *path], path))
                    trail = lines[: at + 1]
                    return Replay(True, moves, line, trail=trail, steps=steps)
        return None
    for at, moves in paths_in(puzzle, states[::-1]):
        if moves and states[~at] == goal:
            return doubt(lines[~at], BACKWARDS)
    if is_over and not passed:
        return None
    if not depths:
        return doubt(line, "no path sets out from the start")
    if goal in passed:
        return doubt(line, "other boards follow a right path")
    stop = Replay(False, depths[end], line, sure=not any(guesses))
    if end + 1 == len(states):
        return stop

    # The next board does not follow. That is a fault, unless the boards are a
    # search log. A log goes on from some earlier board, or jumps many times.
    line = lines[end + 1]
    state = states[end + 1]
    faults = list(map(bad_step, repeat(puzzle), states, states[1:]))
    ways_there = (bad_step(puzzle, it, state) for it in {start, *passed})
    if faults.count(TWO_TILES_MOVED) > MOST_JUMPS or "" in ways_there:
        return doubt(line, "the boards jump about, as in the log of a search")
    return stop._replace(line=line, fault=faults[end])


def step_between(before: State, after: State) -> Step:
    """Find the step from one board of a legal path to the next."""
    low, high = compress(range(len(before)), map(operator.ne, before, after))
    return (low, high) if after[low] == EMPTY else (high, low)


def bad_step(puzzle: Puzzle, before: State, after: State) -> str:
    """Say why one board cannot follow another, or return "" if it can."""
    if not (before and after):
        return "a tile is missing, repeated or unknown"
    changed = [at for at, tile in enumerate(before) if tile != after[at]]
    moved = [after[at] for at in changed if after[at] != EMPTY]
    if WALL in moved:
        return "a wall moved"
    if len(moved) > 1:
        return TWO_TILES_MOVED
    if not moved:
        return ""
    low, high = changed
    if high in puzzle.neighbours[low]:
        return ""
    stride = 1 if high - low < puzzle.width else puzzle.width
    if WALL in before[low:high:stride]:
        return f"tile {moved[0]} jumps over a wall"
    return f"tile {moved[0]} jumps, or wraps round the edge"


# ==== 13. Shuffling, explaining, playing and animating =======================

# A shuffle that gives the goal is tried again. A tiny board may have no other
# state, so the tries are limited.
SHUFFLE_TRIES = 20


def shuffle(puzzle: Puzzle, seed: int) -> State:
    """Return a random start that can reach the goal, the same on every Python.

    It is the goal with the tiles of each clique reordered, and the empties
    moved.

    >>> shuffle(parse("123/456/78."), seed=1)
    (1, 7, 0, 8, 3, 4, 6, 2, 5)
    """
    from random import Random

    # Only `random` gives the same numbers in every version of Python.
    chance = Random(str(seed)).random

    def mixed(items: list[int]) -> list[int]:
        return sorted(items, key=lambda _: chance())

    goal = puzzle.goal
    for _ in range(SHUFFLE_TRIES):
        bench = Workbench(puzzle, goal, Budget(Work()))
        renamed = {EMPTY: EMPTY, WALL: WALL}
        for region in regions(puzzle):
            for label, tiles in cliques(
                puzzle.neighbours, region, goal
            ).items():
                turn = int(chance() * len(tiles))
                turned = tiles[turn:] + tiles[:turn]
                order = turned if label.kind == RING else mixed(tiles)
                if label.kind == EVEN and count_swaps(tiles, order) % 2:
                    order[:2] = order[1], order[0]
                renamed.update(zip(tiles, order))
            holes = sum(goal[square] == EMPTY for square in region)
            bench.vacate(mixed(region)[:holes], bit_set(region))
        state = tuple(renamed[tile] for tile in bench.board)
        if state != goal:
            break
    return state


def piece_moved(game: Game, state: State, step: Step) -> int:
    return game.picture(state)[step[0]][0]


def labels_of(game: Game, state: State) -> list[str]:
    return [label for _, label in game.picture(state)]


def format_grid(width: int, cells: list[str], gap: str = " ") -> str:
    """Write cells in rows. Cells of one character need no `gap` between them."""
    if len(cells[0]) == 1:
        gap = ""
    return "".join(gap.join(row) + "\n" for row in batches(cells, width))


def draw(game: Game, cells: list[str], gap: str = " ") -> str:
    rows = format_grid(game.width, cells, gap).splitlines()
    if game.exit_row >= 0:
        rows[game.exit_row] += EXIT
    return "\n".join(rows) + "\n"


EXPLAIN_EVERY = 10  # --explain shows the board after this many steps.


def explain(game: Game, solution: Solution) -> Iterable[str]:
    """Write a solution as numbered steps, with the board now and then."""
    state = game.start
    swipes = list(game.swipes(solution))
    yield f"{game.goal_note}Start:\n{draw(game, labels_of(game, state))}\n"
    for number, (words, steps) in enumerate(swipes, 1):
        yield f"{number}. Slide {words}.\n"
        state = reduce(game.after, steps, state)
        if number % EXPLAIN_EVERY == 0 or number == len(swipes):
            yield f"\n{draw(game, labels_of(game, state))}\n"
    moves = plural(len(solution.steps))
    yield f"Solved in {plural(len(swipes), 'step')} ({moves}).\n"


# ---- The terminal ----

KEYS = {
    # An arrow key sends ESC [ A or the like. Only the two ends are kept.
    "\x1bA": "up",
    "\x1bB": "down",
    "\x1bC": "right",
    "\x1bD": "left",
    "\t": "next",
    " ": "pause",
    "u": "undo",
    "h": "hint",
    "s": "solve",
    "q": "quit",
    "\x04": "quit",
}
KEY_HELP = "arrows slide, Tab chooses a piece, u undo, h hint, s solve, q quit"
LINE_HELP = (
    "Type left, right, up, down, a move such as 3 L, undo, hint, solve or quit."
)
SEARCH_HELP = "space stops the search, q quit"
ANIMATE_HELP = "space pauses, left and right step, q quit"

MARKED = "1;7;36"  # Bold and inverse, in cyan for a piece with no colour.
TEXT_ROWS = 4  # The lines of text below the board.
USUAL_SIZE = 80, 24  # For a terminal that does not know its own.
LONGEST_COMMAND = 200

# In seconds. A long animation goes faster, so as to end in good time.
START_PAUSE = 1.0
MOVE_PAUSE = 0.25
WHOLE_ANIMATION = 15
PROGRESS_AFTER = 1.0
PROGRESS_EVERY = 0.2


def is_terminal(stream: Any) -> bool:
    """Ask the system, because IDLE's streams falsely claim to be terminals."""
    with suppress(AttributeError, OSError, ValueError):
        return os.isatty(stream.fileno())
    return False


class Screen:
    """Shows boards, and reads the user's commands.

    On a terminal with enough room the screen is `live`, and each board replaces
    the last. Otherwise the boards are printed one after another. If `keys` is
    true, then inside a `with` block each key arrives at once and is not echoed.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.drawn = 0  # The lines of the last frame.
        self.live = False
        # On Windows, only Windows Terminal is sure to obey escape sequences.
        escapes = os.name != "nt" or "WT_SESSION" in os.environ
        if is_terminal(sys.stdout) and escapes and os.getenv("TERM") != "dumb":
            size = os.get_terminal_size(sys.stdout.fileno())
            self.columns, rows = size if all(size) else USUAL_SIZE
            cells = labels_of(game, game.start)
            self.live = (
                game.width * (len(cells[0]) + 2) <= self.columns
                and len(cells) // game.width + TEXT_ROWS <= rows
            )
        self.keys = self.live and os.name == "posix" and os.isatty(0)

    def __enter__(self) -> Screen:
        if self.keys:
            import termios

            self.restore = partial(
                termios.tcsetattr, 0, termios.TCSAFLUSH, termios.tcgetattr(0)
            )
            mode = termios.tcgetattr(0)
            # Disable the keys that suspend or abort, because they would leave
            # the terminal in this mode. On macOS, IEXTEN enables one more such
            # key.
            mode[3] &= ~(termios.ICANON | termios.ECHO | termios.IEXTEN)
            controls = mode[6]
            controls[termios.VMIN] = 1
            controls[termios.VTIME] = 0
            disabled = os.fpathconf(0, "PC_VDISABLE")
            controls[termios.VSUSP] = controls[termios.VQUIT] = disabled
            termios.tcsetattr(0, termios.TCSANOW, mode)
        return self

    def __exit__(self, *fault: object) -> None:
        if self.keys:
            self.restore()

    def show(
        self, state: State, text: str, keys: str = "", marked: int = 0
    ) -> None:
        """Draw a board with text below. The `marked` piece stands out."""
        game = self.game
        if self.live:
            from textwrap import fill

            cells = [
                self.paint(piece, label, piece == marked != EMPTY)
                for piece, label in game.picture(state)
            ]
            frame = f"{draw(game, cells, '')}\n{fill(text, self.columns)}\n"
            if self.keys and keys:
                frame += fill(keys, self.columns) + "\n"
            # Move the cursor up over the last frame, and clear it. Line
            # wrapping is turned off, so that the lines of a frame can be
            # counted.
            back = f"\r\x1b[{self.drawn}A\x1b[J" if self.drawn else ""
            frame = f"{back}\x1b[?7l{frame}\x1b[?7h"
        else:
            frame = "\n" if self.drawn else ""
            frame += format_grid(game.width, labels_of(game, state))
            if text:
                frame += f"{text}\n"
        write([frame])
        self.drawn = frame.count("\n")

    def paint(self, piece: int, label: str, marked: bool) -> str:
        text = f"[{label}]" if marked else f" {label} "
        codes = [MARKED] if marked else []
        if piece > 0:
            codes += map(str, self.game.colours[piece - 1 : piece])
        if os.getenv("NO_COLOR") or not codes:
            return text
        return f"\x1b[{';'.join(codes)}m{text}\x1b[0m"

    def is_key_waiting(self) -> bool:
        from select import select

        return self.keys and bool(select([0], [], [], 0)[0])

    def command(self, patience: float | None = None) -> str:
        """Read a key or a line. Return "" if `patience` seconds pass first."""
        if not self.keys:
            if patience is not None:
                if self.live:
                    sleep(patience)
                return ""
            while line := read_input("-", LONGEST_COMMAND, one_line=True):
                # The terminal has echoed the line, which the next frame clears.
                if self.live and is_terminal(sys.stdin):
                    self.drawn += 1
                if line.strip():
                    return line.decode(errors="replace").strip().lower()
            return "quit"

        from select import select

        escape = ""
        while select([0], [], [], patience)[0]:
            with reading():
                key = os.read(0, 1).decode("latin-1") or "q"
            if command := KEYS.get(escape + key) or KEYS.get(key):
                return command
            goes_on = key == "\x1b" or (escape and key in "[O0123456789;")
            escape = "\x1b" if goes_on else ""
        return ""

    def animate(self, solution: Solution) -> None:
        """Show the moves. If not live, the start has been printed already."""
        game = self.game
        state = solution.start
        steps = solution.steps
        made = 0
        paused = False
        while True:
            note = "Start"
            marked = 0
            pause = START_PAUSE
            if made:
                step = steps[made - 1]
                before = game.after(state, reverse(step))
                note = f"Move {made} of {len(steps)}: {game.name(before, step)}"
                marked = piece_moved(game, before, step)
                pause = min(MOVE_PAUSE, WHOLE_ANIMATION / len(steps))
            if paused:
                note += " (paused)"
            if made or self.live:
                self.show(state, note, ANIMATE_HELP, marked)
            if made == len(steps) and not paused:
                return
            command = self.command(None if paused else pause)
            if command == "quit":
                return
            paused = not paused if command == "pause" else bool(command)
            if command == "left" and made:
                made -= 1
                state = before
            elif command in ("right", "") and made < len(steps):
                state = game.after(state, steps[made])
                made += 1


# ---- Playing ----

# The work limit for a hint. Past it, the hint comes from a longer solution.
HINT_LIMIT = 1_200_000
ALREADY_SOLVED = "It is solved already. For a game, add --shuffle and a number."
SLOW_HINT = 5_000  # After this much work, a search shows its progress.
STOPPED = "The search was stopped."


class SearchStoppedError(Exception):
    """The player pressed a key during a search."""


def progress_of(work: Work) -> str:
    return f"at least {work.bound} moves, {work.spent:,} states"


class Player:
    """A game in progress. Each command returns a message for the player."""

    def __init__(self, screen: Screen, **how: Any) -> None:
        self.screen = screen
        self.game = screen.game
        self.how = how
        self.states = [self.game.start]
        self.chosen = 0  # With keys, the piece that moves when several could.
        self.plans: dict[State, Solution | None] = {}
        self.waiting = ""  # The command of a key pressed during a search.

    def play(self) -> None:
        game = self.game
        screen = self.screen
        write([game.goal_note])
        message = game.aim if screen.live else ""
        with suppress(SearchStoppedError):
            if reason := game.reason(partial(self.plan, game.start)):
                message = f"No solution: {reason}."
        command = ""
        while not game.is_goal(self.states[-1]):
            self.show(message)
            command = self.waiting or screen.command()
            self.waiting = ""
            if command == "quit":
                write([f"Stopped after {plural(len(self.states) - 1)}.\n"])
                return
            try:
                message = self.obey(command, self.states[-1])
            except SearchStoppedError:
                message = STOPPED
        made = len(self.states) - 1
        who = "The solver finished it" if command == "solve" else "Solved"
        end = f"{who} in {plural(made)}{self.compared_with_shortest(made)}."
        if command != "solve" or screen.live:
            screen.show(self.states[-1], "")
        write([f"{end}\n" if command else f"{ALREADY_SOLVED}\n"])

    def compared_with_shortest(self, made: int) -> str:
        try:
            best = self.plan(self.game.start)
        except SearchStoppedError:
            return ""
        assert best, "the player has just solved it"
        if best.least_moves(made) is None:
            return f"; the shortest is at least {best.lower_bound}"
        return f"; the shortest is {best.lower_bound}"

    def show(self, message: str, keys: str = KEY_HELP) -> None:
        if self.screen.keys:
            message = f"{plural(len(self.states) - 1)}. {message}"
        self.screen.show(self.states[-1], message, keys, self.chosen)

    def plan(self, state: State) -> Solution | None:
        """Solve from this state. A slow search may raise SearchStoppedError."""
        due = 0.0

        def progress(work: Work) -> None:
            nonlocal due
            if work.spent > SLOW_HINT and perf_counter() > due:
                due = perf_counter() + PROGRESS_EVERY
                self.show(f"Searching: {progress_of(work)}", SEARCH_HELP)
                self.stop_at_a_key()

        if state not in self.plans:
            work = Work(progress if self.screen.live else None)
            self.plans[state] = self.game.solve(state, work, **self.how)
        return self.plans[state]

    def stop_at_a_key(self) -> None:
        """A key stops the search, and then does what it usually does.

        The keys for a hint and for solving need the search, so they wait for it.
        """
        while self.screen.is_key_waiting():
            command = self.screen.command(patience=0)
            self.waiting = "" if command == "pause" else command
            if command not in ("hint", "solve"):
                raise SearchStoppedError

    def obey(self, command: str, state: State) -> str:
        game = self.game
        if command == "undo":
            if len(self.states) == 1:
                return "There is nothing to undo."
            self.states.pop()
        elif command in ("hint", "solve"):
            plan = self.plan(state)
            if not plan:
                return "There is no solution from here."
            if command == "hint":
                step = plan.steps[0]
                self.chosen = piece_moved(game, state, step)
                return (
                    f"Hint: {game.name(state, step)} ({len(plan.steps)} to go)"
                )
            self.screen.animate(plan)
            self.states[-1:] = accumulate(plan.steps, game.after, initial=state)
        elif command == "next":
            movable = {
                piece_moved(game, state, step)
                for step in game.successors(state)
            }
            later = [piece for piece in movable if piece > self.chosen]
            self.chosen = min(later or movable, default=0)
        elif command in DIRECTIONS.values():
            return self.push(state, command)
        else:
            wording, moves = read_moves(game, command)
            if len(moves) != 1 or not (wording.has_piece and wording.has_way):
                return KEY_HELP if self.screen.keys else LINE_HELP
            _, step, fault = next(game.replay(state, enumerate(moves)))
            if step == NO_STEP:
                return f"That is not legal: {fault}."
            self.move(state, step)
        return ""

    def push(self, state: State, way: str) -> str:
        """Slide the chosen piece this way, or the only one that can go."""
        game = self.game
        steps = [
            step
            for step in game.successors(state)
            if abs(step[1] - step[0]) in (1, game.width)
            and DIRECTIONS[direction(game.width, step)] == way
        ]
        for step in steps:
            if (
                self.screen.keys
                and piece_moved(game, state, step) == self.chosen
            ):
                steps = [step]
        if len(steps) == 1:
            self.move(state, steps[0])
            return ""
        names = ", ".join(game.name(state, step) for step in steps)
        return f"Choose one: {names}" if steps else f"Nothing can slide {way}."

    def move(self, state: State, step: Step) -> None:
        game = self.game
        self.chosen = piece_moved(game, state, step)
        after = game.after(state, step)
        # Sliding the same vehicle on, one square at a time, counts as one move.
        for before in self.states[-2:-1]:
            if after in map(
                partial(game.after, before), game.successors(before)
            ):
                state = before
                self.states.pop()
        self.states.append(after)
        # If the player followed the plan, the rest of it is the new plan.
        plan = self.plans.get(state)
        if plan and game.after(state, plan.steps[0]) == after:
            rest = plan._replace(start=after, steps=plan.steps[1:])
            self.plans.setdefault(after, rest)


# ==== 14. The command line ===================================================

USAGE = """\
usage: tile_game.py [options] PATH...

Solve a sliding-tile puzzle in the fewest moves. Print the board after each
move, or `No solution`. A PATH is a board file (tiles or Rush Hour), a folder
of board files, or - for standard input.

A board has tiles from 1 up, `.` for an empty square and `#` for a wall. The
goal is the tiles in order, with the empty squares last. For example:

  2..1
  3.#4

options:
"""
EXAMPLES = """
exit status:
  0  an answer was printed (`No solution` is an answer)
  1  --check found a wrong or unreadable answer
  2  the input or the options were bad, or the output could not be written
  3  the work limit or the memory ran out

examples:
  {0} --board 2..1/3.#4
  {0} --explain --board ....../..B.../XXB.../....../....../......
  {0} --moves --board 134/8.2/765 --goal snail
  {0} --solvable --board 213/456/78.
  {0} --board 4x4 --shuffle 7 --play
"""

BAD_ANSWER = 1
BAD_INPUT = 2
OUT_OF_WORK = 3
# The status of a command that SIGPIPE ends, as with `| head`.
CLOSED_PIPE = 141

# What version control, Python, macOS and Windows leave among people's files.
JUNK_FILES = (
    r"(?i:\.git|\._.*|\.DS_Store|__MACOSX|__pycache__|desktop\.ini|thumbs\.db)"
)
# The files to skip in a folder: hidden ones, a README, and junk.
SKIPPED_FILES = rf"(?i)\.|readme\.md$|{JUNK_FILES}$"
# A folder of boards, such as `examples`, may also hold answers and a changelog.
# Other Markdown files are read, because a board may be saved as one.
NOT_BOARDS = rf"{SKIPPED_FILES}|.*_sol$|upgrading\.md$"

PROGRESS_WIDTH = 60


class Option(NamedTuple):
    help: str
    excludes: str = ""  # The options that contradict it.
    value: str = ""  # What the help calls its value, if it takes one.
    wants: str = ""  # What an error says that the value must be.
    # What the value must match. By default it may be anything but an option: a
    # board such as `--1` begins with dashes too, but no letter follows them.
    pattern: str = "(?s)(?!--[a-z]|--$).+"
    read: Callable[[str], object] = str


OUTPUTS = "moves explain animate play check solvable"
SEARCHES = "heuristic shortest fast limit"


OPTIONS = {
    "board": Option(
        "use board B: rows split by /, or a solved one by size, as 4x4",
        "",
        "B",
        "rows such as 123/4.6/758, or a size such as 4x4",
    ),
    "goal": Option(
        "aim for G: a file, rows split by /, empty-first or snail",
        "",
        "G",
        "a board file, rows such as .12/345/678, empty-first or snail",
    ),
    "moves": Option("print moves such as `3 R` instead of boards", OUTPUTS),
    "explain": Option("print the solution as numbered steps in words", OUTPUTS),
    "animate": Option(
        "show the solution as an animation, on a terminal", f"{OUTPUTS} save"
    ),
    "play": Option(
        "play the board yourself, with hints", f"{OUTPUTS} save stats"
    ),
    "check": Option(
        "judge the answer in file T, or every answer in folder T",
        f"{OUTPUTS} save",
        "T",
        "the file with the answer, as in `--check answer.txt board.txt`",
    ),
    "solvable": Option(
        "only say whether there is a solution, and if not, why",
        "heuristic shortest fast",
    ),
    "shuffle": Option(
        "print or play a random solvable start, from a whole number",
        f"moves explain animate check solvable save stats {SEARCHES}",
        "SEED",
        "a whole number as a seed, as in `--board 4x4 --shuffle 7`",
        "-?[0-9]{1,40}",
        int,
    ),
    "save": Option(
        "write the output for each board file F to F_sol, replacing it"
    ),
    "stats": Option("print the search's counters and time on standard error"),
    "heuristic": Option(
        "use only A*, with the heuristic manhattan, misplaced or none",
        "fast",
        "H",
        "manhattan, misplaced or none",
        "|".join(HEURISTICS),
    ),
    "shortest": Option(
        "give a shortest answer or fail; with --check, require one", "fast"
    ),
    "fast": Option("answer quickly, though perhaps not in the fewest moves"),
    "limit": Option(
        "set the work limit to N states: a whole number, 1 or more",
        "",
        "N",
        "a whole number from 1 up, in digits alone, such as 1000000",
        "0*[1-9][0-9]{0,39}",
        int,
    ),
    "help": Option("print this text"),
    "version": Option("print the version"),
}


# ---- Reading the arguments ----
# Each slip has a message of its own, which says what to type instead.

# An argument that looks like part of a board, and not like the name of a file:
# `4`, `[1,`, `12./345`, or a row of Rush Hour such as `..BXX.`.
BOARD_WORD = r"[-\d\s.,;#_*x/|\[\]()]+|([-.#oxA-Z]{6}/?)+"


def command_name() -> str:
    """What the user types to run this program."""
    is_installed = "tile-game" in os.path.basename(sys.argv[0])
    return "tile-game" if is_installed else "python tile_game.py"


def help_text() -> str:
    rows = (
        f"  {f'--{name} {it.value}':16} {it.help}\n"
        for name, it in OPTIONS.items()
    )
    return USAGE + "".join(rows) + EXAMPLES.format(command_name())


def read_options(argv: Sequence[str]) -> tuple[SimpleNamespace, list[str]]:
    """Split the arguments into options and paths.

    Importing argparse would take longer than solving an ordinary board.
    """
    given: dict[str, Any] = {}
    paths: list[str] = []
    words = iter(argv)
    for word in words:
        flag, equals, text = ("--help" if word == "-h" else word).partition("=")
        name = flag.removeprefix("--")
        if word == "--":
            paths += words
        # `-` is standard input, and `-1` may be the empty square of a board.
        elif not re.match(r"-\D", word):
            paths += expand(word)
        elif name not in OPTIONS:
            raise unknown_option(flag)
        elif OPTIONS[name].value:
            value = read_value(name, text if equals else next(words, ""))
            if given.setdefault(name, value) != value:
                raise PuzzleError(f"{flag} is given twice: leave one out")
        elif equals:
            raise PuzzleError(f"{flag} takes no value: write just {flag}")
        else:
            given[name] = True
    if given.keys().isdisjoint(("help", "version")):
        check_options(given)
        check_quotes(given, paths)
        check_paths(given, paths)
    return SimpleNamespace(**dict.fromkeys(OPTIONS) | given), paths


def unknown_option(flag: str) -> PuzzleError:
    """Suggest the options that begin like this one, or else a near spelling."""
    from difflib import get_close_matches

    typed = flag.lstrip("-").lower()
    names = [name for name in OPTIONS if typed and name.startswith(typed)]
    names = names or get_close_matches(typed, OPTIONS, n=1, cutoff=0.75)
    advice = "see --help for the options"
    if names:
        advice = f"did you mean --{' or --'.join(names)}?"
    return PuzzleError(f"unknown option {quote(flag)}: {advice}")


def read_value(name: str, text: str) -> object:
    option = OPTIONS[name]
    if re.fullmatch(option.pattern, text):
        return option.read(text)
    fault = f"cannot be {text!a}"
    if not text or text.startswith("--"):
        fault = "needs a value after it"
    raise PuzzleError(f"--{name} {fault}: give {option.wants}")


def expand(path: str) -> list[str]:
    """Expand `*.txt` on Windows, whose shells leave that to the program."""
    if os.name == "nt" and not os.path.exists(path):
        from glob import glob

        return glob(path) or [path]
    return [path]


def check_options(given: dict[str, Any]) -> None:
    for name, other in product(given, given):
        if other != name and other in OPTIONS[name].excludes.split():
            raise PuzzleError(
                f"--{name} and --{other} cannot be used together: leave one out"
            )


def check_quotes(given: dict[str, Any], paths: list[str]) -> None:
    """Refuse a typed board that the shell has split at its spaces."""
    words = [path for path in paths if re.fullmatch(BOARD_WORD, path)]
    # Files may have numbers for names, and one of them may be missing.
    numbers = [word for word in words if re.search(r"\d", word)]
    is_split = len(numbers) > 1 and not any(map(os.path.exists, numbers))
    # If the goal was split, then --goal got only its first square or row.
    if is_split and re.fullmatch(r"[^A-Za-z /]+", given.get("goal", "")):
        raise PuzzleError(
            "a goal with spaces must be in quotes, as in"
            ' --goal "0 1 2 3 4 5 6 7 8"'
        )
    if "board" in given:
        is_split = bool(words) and words != ["-"]
    elif any(map(os.path.isfile, paths)):
        return  # The files that are there must still be solved.
    if is_split:
        raise PuzzleError(
            "a board with spaces must be in quotes, as in"
            ' --board "1 2 3 4 0 6 7 5 8"'
        )


def check_paths(given: dict[str, Any], paths: list[str]) -> None:
    if not paths and "board" not in given:
        raise no_board(given)
    if paths and "board" in given:
        raise PuzzleError(
            f"there are two boards, --board and {quote(paths[0])}: leave one out"
        )
    if is_batch(paths) and "check" in given:
        raise PuzzleError(
            "--check takes one board: give the answer or a folder of answers"
            " first, and then the board, as in `--check answers board.txt`"
        )
    if is_batch(paths) and "play" in given:
        raise PuzzleError("--play takes one board: give a single board file")
    if "save" in given and ("-" in paths or not paths):
        raise PuzzleError(
            "--save needs a board file to name the output after: give one, or"
            " use `> answer.txt` instead of --save"
        )
    if "-" in paths and "play" in given:
        raise PuzzleError(
            "--play reads your moves from standard input, so the board cannot"
            " come from there: give a board file"
        )
    if [*paths, *given.values()].count("-") > 1:
        raise PuzzleError(
            "standard input is named twice, and can be read only once:"
            " give a file for one of them"
        )


def no_board(given: dict[str, Any]) -> PuzzleError:
    """Show how to give a board, for what the user seems to want."""
    example = "input.txt` to solve the board in that file"
    if "check" in given:
        example = "--check answer.txt board.txt`, with both files"
    elif "play" in given:
        example = "--board 3x3 --shuffle 7 --play` to play a random one"
    elif "shuffle" in given:
        example = "--board 3x3 --shuffle 7` to print a random one"
    return PuzzleError(
        f"no board was given: run `{command_name()} {example}, or see --help"
    )


def is_batch(paths: list[str]) -> bool:
    return len(paths) > 1 or any(
        it != "-" and os.path.isdir(it) for it in paths
    )


def check_is_file(path: str) -> None:
    """Refuse a board or an option that stands where a file's name should."""
    if path == "-" or os.path.exists(path):
        return
    if re.fullmatch(BOARD_WORD, path):
        raise PuzzleError("there is no such file: to type a board, use --board")
    # A word processor turns two hyphens into a dash.
    name = path.lstrip("\N{EN DASH}\N{EM DASH}-")
    if name in OPTIONS:
        raise PuzzleError(f"there is no such file: did you mean --{name}?")


def read_argument(text: str) -> Text:
    """Return the text for a --goal: a name, a typed board or a file's bytes."""
    if text in NAMED_GOALS:
        return text
    # On Windows, the board `1./..` is also a name of the current folder.
    is_file = (
        text == "-"
        or is_title(text)
        or (os.path.exists(text) and not os.path.isdir(text))
    )
    return read_input(text) if is_file else typed_board(text)


def typed_board(text: str) -> str:
    """Return the text for a --board. A size like 4x4 gives a solved board."""
    size = re.fullmatch(r"([1-9][0-9]{0,4})[xX]([1-9][0-9]{0,4})", text)
    if not size:
        return text
    width = int(size[2])
    squares = int(size[1]) * width
    if squares > MAX_SQUARES:
        raise PuzzleError(TOO_LARGE)
    return format_board(width, (*range(1, squares), EMPTY))


# ---- Files and streams ----


@contextmanager
def reading() -> Iterator[None]:
    """Turn a failed read into a PuzzleError.

    `main` can then blame any other OSError on the output.
    """
    try:
        yield
    except OSError as fault:
        remedy = "give a readable file"
        if isinstance(fault, FileNotFoundError):
            remedy = "check its name, and which folder you are in"
        raise PuzzleError(
            f"cannot read the input: {fault.strerror}; {remedy}"
        ) from None


def read_input(
    path: str, most: int = MAX_BYTES, one_line: bool = False
) -> bytes:
    """Read a file, or standard input if the path is `-`.

    Stop one byte past `most`, because a stream may never end. The caller can
    tell from the length that the input was too long.
    """
    with reading():
        if path != "-":
            with open(path, "rb") as file:
                return file.read(most + 1)
        # Standard input may be closed, or a caller may have put a StringIO
        # there.
        stream = getattr(sys.stdin, "buffer", sys.stdin or io.BytesIO())
        data = (stream.readline if one_line else stream.read)(most + 1)
        return data.encode() if isinstance(data, str) else bytes(data)


def files_in(path: str, skip: str = SKIPPED_FILES) -> list[str]:
    """List a folder's files in name order, or else just the path itself."""
    if not is_batch([path]):
        return [path]
    with reading():
        names = sorted(os.listdir(path))
    files = []
    for name in names:
        file = os.path.join(path, name)
        # Skip a named pipe, which would block. Keep a broken link, so that it
        # is reported.
        readable = os.path.isfile(file) or not os.path.exists(file)
        if readable and not re.match(skip, name):
            files.append(file)
    if not files:
        raise PuzzleError(
            "the folder has no files to read: give a folder of files"
        )
    return files


def save(path: str, chunks: Iterable[str]) -> None:
    """Write a hidden file and rename it, so that nobody sees half a file."""
    name = f".tile_game-{os.urandom(8).hex()}"
    draft = os.path.join(os.path.dirname(path), name)
    try:
        with open(draft, "x", encoding="utf-8", newline="\n") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, os.stat(path).st_mode)
            file.writelines(chunks)
        os.replace(draft, path)
    except OSError as fault:
        raise PuzzleError(
            f"cannot write {path}: {fault.strerror}; run without --save"
        ) from None
    finally:
        with suppress(OSError):
            os.remove(draft)


def write(chunks: Iterable[str]) -> None:
    """Write to stdout, as bytes, so that Windows does not end lines in CRLF."""
    out = sys.stdout
    if out is None:
        raise OSError(errno.EBADF, "it is closed")
    if isinstance(out, io.TextIOWrapper):
        out.flush()
        data = codecs.iterencode(chunks, out.encoding, "backslashreplace")
        out.buffer.writelines(data)
    else:
        out.writelines(chunks)
    out.flush()


def printable(text: str) -> str:
    """Escape the control characters in a text, so that it is safe to print."""
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in text)


def warn(line: str, end: str = "\n") -> None:
    try:
        if sys.stderr:  # If it is closed, `print` would fall back on stdout.
            print(printable(line), end=end, file=sys.stderr, flush=True)
    except OSError:
        abandon(sys.stderr)


def abandon(stream: Any) -> None:
    """Redirect a broken stream to nowhere, since Python flushes it on exit."""
    with suppress(AttributeError, OSError), open(os.devnull, "w") as null:
        os.dup2(null.fileno(), stream.fileno())


def guarded(path: str, action: Callable[[str], int | None]) -> int:
    """Run `action(path)` and return its status. Report an error in one line."""
    try:
        return action(path) or 0
    except PuzzleError as fault:
        status, cause = BAD_INPUT, str(fault)
    except WorkLimitError as fault:
        status, cause = OUT_OF_WORK, str(fault)
    except MemoryError:
        status, cause = OUT_OF_WORK, "out of memory: run it with more memory"
    warn(f"{path}: {cause}")
    return status


# ---- One run ----


class CommandLine:
    """One run of the command line: what to do with each board."""

    def __init__(self, options: SimpleNamespace, paths: list[str]) -> None:
        self.options = options
        self.paths = paths
        self.files = [] if paths else ["--board"]
        self.goal: Text | None = None
        self.gap = ""  # What goes before the next result of a batch.
        self.how = {name: getattr(options, name) for name in SEARCHES.split()}

    def run(self) -> int:
        goal = self.options.goal
        if goal and guarded(goal, self.load_goal):
            return BAD_INPUT
        statuses = [
            guarded(
                path, lambda path: self.files.extend(files_in(path, NOT_BOARDS))
            )
            for path in self.paths
        ]
        for path in sorted(self.files):
            statuses.append(guarded(path, self.answer))
            if len(self.files) > 1:
                gc.collect()  # A recursive search leaves reference cycles.
        return max(statuses)

    def load_goal(self, argument: str) -> None:
        is_name = re.fullmatch(r"[-\w ]+", argument) and is_title(argument)
        if is_name and not (
            argument in NAMED_GOALS or os.path.exists(argument)
        ):
            raise PuzzleError(
                f"there is no such goal or file: give {OPTIONS['goal'].wants}"
            )
        self.goal = read_argument(argument)
        given_goal(self.goal)

    def read_board(self, path: str) -> Text:
        typed = self.options.board
        if not typed:
            check_is_file(path)
            is_extra = len(self.paths) > 1 and path == self.paths[-1]
            if self.options.save and is_extra and not os.path.exists(path):
                raise PuzzleError(
                    "there is no such board, and --save takes no name: it writes"
                    " a _sol file, so to choose a name, use `>` instead of --save"
                )
            return read_input(path)
        if is_title(typed) and os.path.isfile(typed):
            raise PuzzleError(f"{typed} is a file: give it without --board")
        if re.fullmatch("[2-9]", typed):
            raise PuzzleError(
                f"{typed} is not a board: for a size, write {typed}x{typed}"
            )
        return typed_board(typed)

    def is_board(self, path: str) -> bool:
        with suppress(PuzzleError):
            if os.path.isfile(path):
                read_game(read_input(path), self.goal)
                return True
        return False

    def load(self, path: str) -> Game:
        options = self.options
        text = self.read_board(path)
        try:
            game = read_game(text, self.goal, f"{options.goal}: ")
        except PuzzleError:
            if self.paths and options.check and self.is_board(options.check):
                raise PuzzleError(
                    f"this is not a board, but {options.check} is, so the two"
                    " files may be swapped: give the answer first, as in"
                    " `--check answer.txt board.txt`"
                ) from None
            raise
        if not isinstance(game, TileGame):
            if options.heuristic or options.shuffle is not None:
                raise PuzzleError(NOT_FOR_RUSH_HOUR)
            return game
        if options.play and not (options.shortest or options.heuristic):
            self.how["limit"] = options.limit or HINT_LIMIT
        if options.shuffle is None:
            return game
        start = shuffle(game.puzzle, options.shuffle)
        return TileGame(game.puzzle._replace(start=start))

    def answer(self, path: str) -> int:
        options = self.options
        game = self.load(path)
        answer = cache(partial(self.search, game, path))
        if options.check:
            return guarded(options.check, partial(self.judge, game, answer))
        if options.play:
            with Screen(game) as screen:
                Player(screen, **self.how).play()
        elif options.shuffle is not None:
            self.emit(path, [format_board(game.width, game.start)])
        elif options.solvable:
            work = Work()
            began = perf_counter()
            reason = game.reason(
                partial(game.solve, game.start, work, **self.how)
            )
            self.emit(
                path, [f"No solution\n{reason}\n" if reason else "Solvable\n"]
            )
            self.report(path, None, work, began)
        else:
            self.present(game, path, answer)
        return 0

    def search(self, game: Game, path: str) -> Solution | None:
        """Solve the board. On a terminal, show progress if it takes a while."""
        began = perf_counter()
        due = first_due = began + PROGRESS_AFTER

        def progress(work: Work) -> None:
            nonlocal due
            if perf_counter() > due:
                due = perf_counter() + PROGRESS_EVERY
                line = f"{work.method}: {progress_of(work)}"
                warn(line.ljust(PROGRESS_WIDTH), end="\r")

        work = Work(progress if is_terminal(sys.stderr) else None)
        try:
            solution = game.solve(game.start, work, **self.how)
        finally:
            if due > first_due:
                warn(" " * PROGRESS_WIDTH, end="\r")
        self.report(path, solution, work, began)
        return solution

    def report(
        self, path: str, solution: Solution | None, work: Work, began: float
    ) -> None:
        if self.options.stats:
            if is_batch(self.paths):
                warn(f"board: {path}")
            warn(f"moves: {len(solution.steps) if solution else 'none'}")
            warn(
                f"shortest: {'yes' if solution and solution.shortest else 'no'}"
            )
            for name in ("method", "expanded", "generated"):
                warn(f"{name}: {getattr(work, name)}")
            warn(f"seconds: {perf_counter() - began:.3f}")

    def present(self, game: Game, path: str, answer: GetSolution) -> None:
        options = self.options
        solution = answer()
        if not solution:
            why = f"{game.reason(answer)}\n" if options.explain else ""
            self.emit(path, [NO_SOLUTION, why])
            if is_terminal(sys.stderr) and not why:
                warn(f"{path}: {game.reason(answer)}")
            return
        if options.animate and (screen := Screen(game)).live:
            self.emit(path, [])
            with screen:
                screen.animate(solution)
        elif options.explain:
            self.emit(path, explain(game, solution))
        elif options.moves:
            self.emit(path, game.moves(solution))
        else:
            self.emit(path, game.usual_output(solution))
        if not solution.shortest:
            length = len(solution.steps)
            bound = solution.lower_bound
            doubt = f"not proved shortest; at least {bound} are needed"
            if length == bound:
                doubt = "shortest, but may not be the canonical answer"
            warn(f"{path}: {plural(length)}, {doubt}")

    def emit(self, path: str, chunks: Iterable[str]) -> None:
        if self.options.save:
            save(path + "_sol", chunks)
            return
        if is_batch(self.paths):
            write([f"{self.gap}==> {printable(path)} <==\n"])
        self.gap = "\n"
        write(chunks)

    def judge(self, game: Game, answer: GetSolution, target: str) -> int:
        def judge_file(path: str) -> int:
            text = read_input(path, MAX_ANSWER_BYTES)
            verdict = judge(game, text, answer, self.options.shortest)
            name = "" if path == target else f"{os.path.basename(path)}: "
            write([printable(f"{name}{verdict}") + "\n"])
            return 0 if verdict.result == "OK" else BAD_ANSWER

        return max(guarded(path, judge_file) for path in files_in(target))


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""

    def run(program: str) -> int:
        write([])  # Do no work if there is nowhere to print it.
        options, paths = read_options(sys.argv[1:] if argv is None else argv)
        if options.help or options.version:
            write(
                [help_text() if options.help else f"{program} {__version__}\n"]
            )
            return 0
        return CommandLine(options, paths).run()

    try:
        return guarded("tile_game.py", run)
    except OSError as fault:
        abandon(sys.stdout)
        closed = errno.EINVAL if os.name == "nt" else errno.EPIPE
        if fault.errno in (closed, errno.EPIPE):
            return CLOSED_PIPE
        warn(
            f"tile_game.py: cannot write the output: {fault.strerror};"
            " send it somewhere else"
        )
        return BAD_INPUT


def script() -> None:
    """Run `main` as a program.

    A signal is first turned into an exception, so that the terminal is restored
    and any half-written file is removed. Then the signal is raised again. A
    notebook may call this too, so every setting is put back afterwards.
    """
    import signal

    def unwind(number: int, frame: object) -> None:
        raise KeyboardInterrupt(number)

    try:
        with ExitStack() as settings:
            # A search makes millions of tuples but hardly any reference cycles,
            # so the garbage collector would only slow it down.
            if gc.isenabled() and sys.implementation.name == "cpython":
                settings.callback(gc.enable)
                gc.disable()
            for number in signal.SIGTERM, getattr(signal, "SIGHUP", None):
                if number and signal.getsignal(number) == signal.SIG_DFL:
                    usual = signal.signal(number, unwind)
                    settings.callback(signal.signal, number, usual)
            sys.exit(main())
    except KeyboardInterrupt as interrupt:
        if interrupt.args:
            signal.raise_signal(interrupt.args[0])
        # Raise Ctrl-C again, because Python knows how to exit by it on each
        # system, and a notebook knows how to survive it. Only hide the
        # traceback.
        hook = sys.excepthook
        quiet = interrupt
        sys.excepthook = lambda *fault: fault[1] is quiet or hook(*fault)
        raise


if __name__ == "__main__":
    script()
