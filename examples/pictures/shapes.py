"""Draw a board and its pieces.

No meaning depends on colour alone. A wall is hatched, every piece has a label,
the red car has a pointed nose, and a moved piece has a thick outline and an
arrow behind it.
"""

from __future__ import annotations

from xml.etree.ElementTree import Element

from colours import MOVED_TILE, Colour, piece_colours
from scene import Cell, Piece, Places, Scene, Slide
from svg import INK, add, add_text, text_width, translate

# Sizes, in pixels.
SQUARE = 48
GAP = 3  # Between a piece and the edge of its squares.
FRAME = 5  # Between the squares and the outside of the board.
EXIT_WIDTH = 20
NOSE = 14  # The pointed end of the red car.
LABEL_SIZE = 24

FLOOR = "#f6f8fa"
SOLVED_FLOOR = "#dafbe1"
SOLVED_FRAME = "#1a7f37"
HALO = "#ffc400"
GRID = "#d0d7de"
WALL = "#424a53"
HATCHING = "#afb8c1"

ANGLES = {"right": 0, "down": 90, "left": 180, "up": 270}


def board_size(scene: Scene) -> tuple[int, int]:
    """The width and height of the drawing, with its frame and any exit."""
    width = scene.columns * SQUARE + 2 * FRAME
    if scene.is_rush_hour:
        width += EXIT_WIDTH
    return width, scene.rows * SQUARE + 2 * FRAME


def corner(cell: Cell) -> tuple[int, int]:
    """The x and y of a square's top left corner."""
    return cell.column * SQUARE, cell.row * SQUARE


def draw_board(
    parent: Element,
    top: int,
    scene: Scene,
    places: Places,
    moved: Slide | None = None,
    is_solved: bool = False,
) -> dict[int, Element]:
    """Draw a board `top` pixels down, and return each piece's element."""
    position = translate(FRAME, top + FRAME)
    board = add(parent, "g", class_="board", transform=position)
    draw_floor(board, scene, is_solved)
    for cell in sorted(scene.walls):
        draw_wall(board, cell)
    if scene.is_rush_hour:
        draw_exit(board, Cell(scene.columns, scene.exit_row))
    if moved:
        draw_arrow(board, scene.pieces[moved.piece], moved)

    elements = {}
    colours = piece_colours(scene)
    for number, cell in places.items():
        piece = scene.pieces[number]
        elements[number] = draw_piece(board, piece, cell, colours[number])
    if moved:
        elements[moved.piece].set("class", "piece moved")
        for part, attribute, value in highlight(scene, elements[moved.piece]):
            part.set(attribute, value)
    return elements


def highlight(scene: Scene, piece: Element) -> list[tuple[Element, str, str]]:
    """List what changes when a piece moves: a part, an attribute and its value.

    A tile turns yellow. A vehicle is known by its colour, so this gives it a
    yellow halo instead, which has no width until it is changed.
    """
    body = piece[0]
    outline = body, "stroke-width", "4.5"
    if not scene.is_rush_hour:
        return [outline, (body, "fill", MOVED_TILE.fill)]
    halo = Element(body.tag, body.attrib, stroke=HALO)
    halo.set("stroke-width", "0")
    piece.insert(0, halo)
    return [outline, (halo, "stroke-width", str(4 * GAP))]


def draw_floor(board: Element, scene: Scene, is_solved: bool) -> None:
    """The frame, and the lines between the squares."""
    width, height = corner(Cell(scene.columns, scene.rows))
    add(
        board,
        "rect",
        x=-3,
        y=-3,
        width=width + 6,
        height=height + 6,
        rx=7,
        fill=SOLVED_FLOOR if is_solved else FLOOR,
        stroke=SOLVED_FRAME if is_solved else WALL,
        stroke_width=4,
    )
    lines = [f"M{x} 0v{height}" for x in range(SQUARE, width, SQUARE)]
    lines += [f"M0 {y}h{width}" for y in range(SQUARE, height, SQUARE)]
    add(board, "path", d="".join(lines), stroke=GRID)


def draw_wall(board: Element, cell: Cell) -> None:
    wall = add(board, "g", class_="wall", transform=translate(*corner(cell)))
    add(wall, "rect", width=SQUARE, height=SQUARE, fill=WALL)
    # Each stripe runs from the left edge to the top, or the bottom to the right.
    stripes = [
        f"M0 {at}L{at} 0M{at} {SQUARE}L{SQUARE} {at}"
        for at in range(SQUARE // 8, SQUARE, SQUARE // 4)
    ]
    add(wall, "path", d="".join(stripes), stroke=HATCHING, stroke_width=1.5)


def draw_exit(board: Element, cell: Cell) -> None:
    """A gap in the frame, with the word EXIT beside it."""
    gate = add(board, "g", class_="exit", transform=translate(*corner(cell)))
    add(gate, "rect", width=FRAME + 1, height=SQUARE, fill=FLOOR)
    add_text(
        gate,
        "EXIT",
        transform=f"{translate(FRAME + 6, SQUARE // 2)} rotate(90)",
        font_size=15,
        font_weight="bold",
        text_anchor="middle",
    )


def draw_arrow(board: Element, piece: Piece, slide: Slide) -> None:
    """An arrow along the squares that a piece has just left."""
    column, row = slide.source
    # The arrow begins in the square where the back of the piece was.
    if slide.direction == "left":
        column += piece.columns - 1
    elif slide.direction == "up":
        row += piece.rows - 1
    x, y = corner(Cell(column, row))
    centre = translate(x + SQUARE // 2, y + SQUARE // 2)
    length = (slide.distance - 1) * SQUARE + 16
    add(
        board,
        "path",
        class_="arrow",
        transform=f"{centre} rotate({ANGLES[slide.direction]})",
        d=f"M-12 -2.5h{length}v-7l14 9.5l-14 9.5v-7h-{length}z",
    )


def draw_piece(
    board: Element, piece: Piece, cell: Cell, colour: Colour
) -> Element:
    group = add(board, "g", class_="piece", transform=translate(*corner(cell)))
    width = piece.columns * SQUARE - 2 * GAP
    height = piece.rows * SQUARE - 2 * GAP
    if piece.is_red_car:
        width -= NOSE
        nose = f"l{NOSE} {height // 2}l-{NOSE} {height // 2}"
        outline = f"M{GAP} {GAP}h{width}{nose}h-{width}z"
        body = add(group, "path", d=outline)
        body.set("stroke-linejoin", "round")
    else:
        body = add(
            group, "rect", x=GAP, y=GAP, width=width, height=height, rx=6
        )
    body.set("fill", colour.fill)
    body.set("stroke", INK)
    body.set("stroke-width", "1.25")
    draw_label(group, piece, width, height, colour.ink)
    return group


def draw_label(
    group: Element, piece: Piece, width: int, height: int, ink: str
) -> None:
    """Centre the label on a piece of this size, and shrink it to fit."""
    position = translate(GAP + width // 2, GAP + height // 2)
    room = width
    if height > width and len(piece.label) > 2:
        position += " rotate(90)"  # A long name runs along an upright vehicle.
        room = height
    size = min(LABEL_SIZE, (room - 8) / text_width(piece.label, 1))
    add_text(
        group,
        piece.label,
        transform=position,
        y=0.35 * size,  # Half the height of a digit, down to the baseline.
        font_size=size,
        font_weight="bold",
        text_anchor="middle",
        fill=ink,
    )
