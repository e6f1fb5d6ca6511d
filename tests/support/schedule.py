"""The schedule in miniature, so that its last rows are reached in a moment."""

import contextlib

import tile_game
from tests.support import tuning

# Every table of the schedule, by name.
TABLES = {
    name: value
    for name, value in vars(tile_game).items()
    if name.isupper()
    and isinstance(value, dict)
    and {*map(type, value.values())} == {float}
}
AMOUNTS = "ASTAR_FIRST", "SMALL_TABLES", "MEDIUM_TABLES", "LARGE_TABLES"


def work_to_prove(puzzle, shrink, limit, without=None):
    """The Work of a proof within the limit, or None. Leave out a (table, search)."""
    smaller = {name: getattr(tile_game, name) // shrink for name in AMOUNTS}
    for name, table in TABLES.items():
        smaller[name] = {
            search: millions / shrink
            for search, millions in table.items()
            if (name, search) != without
        }
    work = tile_game.Work()
    with tuning(**smaller), contextlib.suppress(tile_game.WorkLimitError):
        tile_game.solve(puzzle, shortest=True, limit=limit, work=work)
        return work
    return None
