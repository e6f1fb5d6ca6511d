"""The time that a unit of work takes in each stage. It should be about equal."""

import time
from collections import Counter

import tile_game

BOARDS = [
    "1 8 13 9/12 15 2 6/. 3 14 7/11 4 10 5",
    ".#..7./2..9.6/..##../38..../5..#1./.....4",
    "..7/3../#69/.1#/#.2/845/...",
]


def run_rates(scale):
    seconds, units = Counter(), Counter()

    def progress(work):
        now = time.process_time(), work.spent
        seconds[work.method] += now[0] - last[0]
        units[work.method] += now[1] - last[1]
        last[:] = now

    puzzles = list(map(tile_game.parse, BOARDS))
    goal = (*range(1, 49), 0)
    start = tile_game.shuffle(tile_game.Puzzle(7, goal, goal), 1)
    for puzzle in *puzzles, tile_game.Puzzle(7, start, goal):
        last = [time.process_time(), 0]
        tile_game.solve(puzzle, work=tile_game.Work(progress))
    for method, count in (+units).items():
        print(
            f"{method}: {1e6 * scale * seconds[method] / count:.1f} s a million"
        )
