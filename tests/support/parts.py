"""Lists of moves that are built from parts, in any order."""

from collections import namedtuple

from tests.support import moves_of, puzzle_of, reference
from tests.support.layouts import OPPOSITE, WORDS
from tile_game import solve

# The ways to write each part of a move.
FORMS = {
    "step": [
        "{step}",
        "{step}.",
        "Step {step}:",
        "({step})",
        "step={step}",
        "#{step}",
    ],
    "tile": [
        "{tile}",
        "tile {tile}",
        "({tile})",
        "Tile: {tile}",
        "move {tile}",
    ],
    "way": ["{letter}", "{word}", "{title}", "'{title}'", "Direction: {title}"],
    "square": [
        "({row}, {column})",
        "[{row}, {column}]",
        "{row} {column}",
        "at {square}",
    ],
    "cost": ["{cost}", "cost {cost}", "f={cost}", "(cost: {cost})"],
    "countdown": ["{to_go}", "({to_go} left)", "{to_go} to go", "h={to_go}"],
}
PROMPTS = ["Enter file name: ", "Mode? ", "Pick (1-3)> ", "Enter the board "]
LEGENDS = [
    "U = up, D = down, L = left, R = right",
    "Order: UDLR",
    "Moves are up, down, left or right",
    "1 = up\n2 = down\n3 = left\n4 = right",
]

# `forms` are in order. `is_turned` gives the directions of the empty square.
Style = namedtuple(
    "Style", "forms gap between first is_turned opening is_plain"
)


def random_style(rng, has_one_empty=True):
    """A style is plain if each of its numbers is the tile or the step."""
    extras = rng.choice([0, 0.4])
    parts = ["way", *(it for it in ("step", "tile") if rng.random() < 0.6)]
    parts += [] if has_one_empty or "tile" in parts else ["tile"]
    parts += [
        it for it in ("square", "cost", "countdown") if rng.random() < extras
    ]
    rng.shuffle(parts)
    is_turned = rng.random() < (extras if "tile" in parts else 0.5)
    legend = rng.choice(LEGENDS) + "\n" if rng.random() < extras else ""
    prompt = rng.choice(PROMPTS) if rng.random() < extras else ""
    is_plain = {*parts} <= {"way", "step", "tile"} and not (
        legend or prompt or (is_turned and "tile" in parts)
    )
    return Style(
        forms=[rng.choice(FORMS[part]) for part in parts],
        gap=rng.choice([" ", " ", ", ", " | "]),
        between=rng.choice(["\n", "\n", "\n", "; "]),
        first=rng.choice([0, 1, 1]),
        is_turned=is_turned,
        opening=legend + prompt,
        is_plain=is_plain,
    )


def written(rng, style, start, moves):
    """The moves in this style. Squares are worked out as if each were legal."""
    width = len(start[0])
    cells = reference.cells_of(start)
    lines = []
    for at, move in enumerate(moves):
        tile, letter = move.split()
        square, empty = cells.index(tile), cells.index(".")
        cells[square], cells[empty] = ".", tile
        letter = OPPOSITE[letter] if style.is_turned else letter
        lines.append(
            style.gap.join(style.forms).format(
                step=at + style.first,
                tile=tile,
                letter=letter,
                word=WORDS[letter],
                title=WORDS[letter].title(),
                row=square // width,
                column=square % width,
                square=square,
                cost=rng.randint(1, 12),
                to_go=len(moves) - at - 1,
            )
        )
    return style.opening + style.between.join(lines) + "\n"


def random_path(rng, shape):
    """A start, and a shortest solution of at least three moves."""
    moves = []
    while len(moves) < 3:
        goal = reference.default_goal(reference.random_board(rng, *shape))
        start = reference.walked(rng, goal, rng.randint(4, 24))
        moves = moves_of(solve(puzzle_of(start)))
    return start, moves


def with_a_fault(rng, moves):
    """Leave out a move or the end, repeat a move, or change a direction."""
    at = rng.randrange(len(moves))
    tile, letter = moves[at].split()
    turned = f"{tile} {rng.choice('RDLU'.replace(letter, ''))}"
    return rng.choice(
        [
            [*moves[:at], *moves[at + 1 :]],
            moves[: max(at, 2)],
            [*moves[: at + 1], *moves[at:]],
            [*moves[:at], turned, *moves[at + 1 :]],
        ]
    )
