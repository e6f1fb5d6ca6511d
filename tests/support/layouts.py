"""Ways in which programs print an answer.

A layout takes the boards from the start to the end, and the moves, such as
"3 R". It needs no more than that they are of the right shape.
"""

WORDS = {"R": "right", "D": "down", "L": "left", "U": "up"}
OPPOSITE = dict(zip("RDLU", "LURD"))


def grid(board, gap=" ", empty="0", wide=0, edge="{}"):
    rows = (
        [(empty if cell == "." else cell).rjust(wide) for cell in row]
        for row in board
    )
    return "".join(edge.format(gap.join(row)) + "\n" for row in rows)


def boxed(board, empty=" "):
    rule = "+----" * len(board[0]) + "+\n"
    rows = grid(board, " | ", empty, 2, "| {} |").splitlines(keepends=True)
    return rule + rule.join(rows) + rule


def nested(board):
    return str(
        [
            [int(cell) if cell.isdigit() else cell for cell in row]
            for row in board
        ]
    )


def flat(board):
    return ", ".join(cell for row in board for cell in row).replace(".", "0")


def trimmed(text):
    return "".join(line.rstrip() + "\n" for line in text.splitlines())


def each(form, between="\n", head="", foot=""):
    """A layout with every board in one form. It may show its number as {n}."""

    def layout(boards, moves):
        parts = (
            form(board).replace("{n}", str(n)) for n, board in enumerate(boards)
        )
        return head + between.join(parts) + foot

    return layout


def labelled(boards, moves):
    labels = [
        "Start",
        *(f"Step {n}: {WORDS[move[-1]]}" for n, move in enumerate(moves, 1)),
    ]
    return "".join(
        f"{label}\n{grid(board)}\n"
        for label, board in zip([*labels, "More"], boards)
    )


BOARDS = {
    "plain": each(lambda b: grid(b, empty=".")),
    "no gaps between boards": each(grid, ""),
    "counters": each(
        grid, head="5\n41, 17, 0.002\n", foot="\n0.01\n181\nnodes left: 0\n"
    ),
    "numbered": each(
        lambda b: "Move {n}:\n" + grid(b) + "g={n} h=3\n", "-----\n"
    ),
    "a count before each": each(lambda b: "{n}\n" + grid(b, "\t")),
    "labelled": labelled,
    "boxes and arrows": each(boxed, "   |\n   v\n"),
    "boxes round squares": each(lambda b: grid(b, "][", " ", edge="[{}]")),
    "rows as lists": each(
        lambda b: grid(b, ", ", "None", edge="[{}]"), " ==>\n"
    ),
    "nested lists": each(nested),
    "one list of them all": each(
        lambda b: f"({flat(b)})", ", ", "path = [", "]"
    ),
    "a line each": each(lambda b: "State {n}: " + flat(b)),
    "slashes and arrows": each(
        lambda b: grid(b).strip().replace("\n", "/"), " -> "
    ),
    "commas": each(lambda b: grid(b, ",", "_")),
    "a frame of stars": each(
        lambda b: "*****\n" + grid(b, edge="* {} *") + "*****\n"
    ),
    "hyphens": each(lambda b: grid(b, "-")),
    "rows on one line": each(lambda b: grid(b).strip().replace("\n", "; ")),
    "a remark after a row": each(lambda b: grid(b).strip() + " # step {n}\n"),
    "empty brackets": each(lambda b: grid(b, empty="[ ]")),
    "a letter": each(lambda b: grid(b, empty="b")),
    "minus one": each(lambda b: grid(b, empty="-1", wide=2)),
    "two marks": each(lambda b: grid(b, empty="__", wide=2)),
    "colour": each(lambda b: grid(b, empty="\x1b[31m*\x1b[0m")),
    "remarks beside the rows": each(
        lambda b: grid(b).replace("\n", "   f = {n}\n", 1)
    ),
}

# A row of nothing but empties would vanish in these.
SPACED_BOARDS = {
    "a space": each(lambda b: grid(b, empty=" ")),
    "a space, trimmed": each(lambda b: trimmed(grid(b, empty=" "))),
    "a blank between tabs": each(lambda b: grid(b, "\t", "")),
    "a blank between commas": each(lambda b: grid(b, ",", "")),
    "spaces in columns": each(lambda b: grid(b, empty=" ", wide=3)),
    "a space, indented": each(
        lambda b: "Step {n}\n" + grid(b, " ", " ", 2, "    {}")
    ),
    "a space in a frame": each(lambda b: grid(b, " ", " ", 2, "| {} |")),
}

# These show the empty square only as a gap.
WITH_GAPS = {*SPACED_BOARDS, "boxes and arrows"}


def listed(form, between="\n", head="", foot="\n"):
    def layout(boards, moves):
        parts = []
        for n, move in enumerate(moves, 1):
            tile, letter = move.split()
            back = OPPOSITE[letter]
            parts.append(
                form.format(
                    n=n,
                    tile=tile,
                    letter=letter,
                    word=WORDS[letter],
                    back=back,
                    empty=WORDS[back].title(),
                )
            )
        return (
            head.replace("{start}", grid(boards[0]))
            + between.join(parts)
            + foot
        )

    return layout


TILE_MOVES = {
    form: listed(form, *rest)
    for form, *rest in [
        ["{tile} {letter}"],
        [
            "0{tile} {word}",
            "\n",
            "Solving a 2D puzzle...\n",
            "\nTime is up: 5 s\n",
        ],
        ["{tile}{letter}", " ", "Solution: ", " (7 moves)"],
        ["Move {tile} {word}", "\n", "Start:\n{start}\n"],
        ["Step {n}: move tile {tile} {word}"],
        ["{n}) Slide the {tile} to the {word}."],
        ["{n}. Tile {tile} moves {word} (cost={n})"],
        ["Now nudge {tile} {word} please"],
        ["({tile}, '{word}')", ", ", "moves = [", "]"],
        ["{tile} -> {letter}"],
        ["Step {n} of 9: tile {tile} is moved one step {word}"],
        ["{word} {tile}"],
        ["tile: {tile}, direction: {word}"],
    ]
}

DIRECTIONS_ALONE = {
    form: listed(form, *rest)
    for form, *rest in [
        ["{letter}", "", "12\n"],
        ["{back}", ",", "Solved in 5 moves: "],
        ["'{empty}'", ", ", "path_to_goal: [", "]\ncost_of_path: 5\nd = 4"],
        ["{word}"],
        ["Turn {n}: MOVE_{empty} (depth {n})"],
        ["{n}. {empty}"],
        ["Step {n} - blank goes {empty}"],
        ["Move {n}: {word}"],
        ["{empty}", " -> "],
    ]
}

# A faulty list in these layouts need not be WRONG. They have words that may be
# chatter, or a number that is neither a tile nor a step.
NOT_PLAIN = {
    "Now nudge {tile} {word} please",
    "0{tile} {word}",
    "{tile}{letter}",
    "Step {n} of 9: tile {tile} is moved one step {word}",
    "{back}",
}
