"""The moving picture: one board, whose pieces slide through the solution.

It uses SVG's own animation elements (SMIL), which play inside an <img> tag,
where a script would not run. A viewer that cannot animate shows the start.
"""

from __future__ import annotations

from xml.etree.ElementTree import Element

from captions import (
    CAPTION_HEIGHT,
    Caption,
    caption_width,
    count_moves,
    draw_caption,
    solution_captions,
    solution_title,
)
from scene import Cell, Scene, Slide
from shapes import board_size, corner, draw_board, highlight
from svg import add, new_picture

# Times, in milliseconds.
START_PAUSE = 1500
MOVE_TIME = 800  # The piece slides, and then rests until the next move.
SLIDE_TIME = 450
END_PAUSE = 2500

Keyframes = list[tuple[int, str]]  # Each is a time, and the value at that time.
Spans = list[tuple[int, int]]  # Each is a time to begin, and a time to end.


def draw_animation(scene: Scene, slides: list[Slide]) -> Element:
    captions = solution_captions(scene, slides)
    captions.append(Caption("Solved", f"in {count_moves(len(slides))}"))
    # Caption n shows from times[n] until times[n + 1]. Caption 1 is move 1's.
    times = [0] + [START_PAUSE + n * MOVE_TIME for n in range(len(slides) + 1)]
    duration = times[-1] + END_PAUSE
    times.append(duration)

    width, height = board_size(scene)
    picture, page = new_picture(
        max(width, caption_width(captions)),
        CAPTION_HEIGHT + height,
        solution_title(slides),
    )
    for caption, begin, end in zip(captions, times, times[1:]):
        show_between(draw_caption(page, caption), begin, end, duration)

    elements = draw_board(page, CAPTION_HEIGHT, scene, scene.start)
    for number, route in routes(slides, times[1:], duration).items():
        movement = add(
            elements[number],
            "animateTransform",
            attributeName="transform",
            type="translate",
        )
        set_keyframes(movement, route, duration)
    for number, spans in moving_times(slides, times[1:]).items():
        for part, attribute, value in highlight(scene, elements[number]):
            change_during(part, attribute, value, spans, duration)
    return picture


def moving_times(slides: list[Slide], times: list[int]) -> dict[int, Spans]:
    """When it is each piece's turn. Slide n lasts until `times[n + 1]`."""
    found: dict[int, Spans] = {}
    for slide, begin, end in zip(slides, times, times[1:]):
        found.setdefault(slide.piece, []).append((begin, end))
    return found


def routes(
    slides: list[Slide], begins: list[int], duration: int
) -> dict[int, Keyframes]:
    """The keyframes of each piece that moves. `begins` has each slide's time.

    A piece has keyframes only for its own moves, so the file grows with the
    number of moves, and not with moves times pieces.
    """
    found: dict[int, Keyframes] = {}
    for slide, begin in zip(slides, begins):
        route = found.setdefault(slide.piece, [(0, point(slide.source))])
        route.append((begin, point(slide.source)))
        route.append((begin + SLIDE_TIME, point(slide.target)))
    for route in found.values():
        _, last_point = route[-1]
        route.append((duration, last_point))
    return found


def point(cell: Cell) -> str:
    x, y = corner(cell)
    return f"{x} {y}"


def show_between(element: Element, begin: int, end: int, duration: int) -> None:
    """Hide an element, except from `begin` to `end` in each round."""
    keyframes = [(begin, "visible")]
    if begin > 0:
        element.set("visibility", "hidden")
        keyframes.insert(0, (0, "hidden"))
    if end < duration:
        keyframes.append((end, "hidden"))
    switch = add(
        element, "animate", attributeName="visibility", calcMode="discrete"
    )
    set_keyframes(switch, keyframes, duration)


def change_during(
    element: Element, attribute: str, value: str, spans: Spans, duration: int
) -> None:
    """Give an attribute another value, during these spans of each round."""
    usual = element.attrib[attribute]
    values = {0: usual}
    for begin, end in spans:
        values[begin] = value  # If the last span ended just now, it goes on.
        values[end] = usual
    switch = add(
        element, "animate", attributeName=attribute, calcMode="discrete"
    )
    set_keyframes(switch, list(values.items()), duration)


def set_keyframes(
    animation: Element, keyframes: Keyframes, duration: int
) -> None:
    """Repeat the keyframes for ever. SVG wants the times as fractions of 1."""
    fractions = (f"{time / duration:.6f}" for time, _ in keyframes)
    animation.set("keyTimes", ";".join(fractions))
    animation.set("values", ";".join(value for _, value in keyframes))
    animation.set("dur", f"{duration / 1000:g}s")
    animation.set("repeatCount", "indefinite")
