"""Build an SVG document. Nothing here knows about puzzles.

Styles are plain attributes, with no CSS, because slide and drawing programs
each understand a different part of CSS.
"""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

PAPER = "#ffffff"
PAPER_EDGE = "#afb8c1"
INK = "#1f2328"

MARGIN = 16  # Between the edge of the picture and what is drawn on it.


def add(parent: Element, tag: str, **attributes: str | float) -> Element:
    """Add a child element, and return it.

    In Python's spelling, `stroke_width` is `stroke-width` and `class_` is
    `class`.
    """
    child = SubElement(parent, tag)
    for name, value in attributes.items():
        text = value if isinstance(value, str) else f"{round(value, 2):g}"
        child.set(name.rstrip("_").replace("_", "-"), text)
    return child


def add_text(parent: Element, text: str, **attributes: str | float) -> None:
    """Add a line of text. Characters such as `<` and `&` are escaped."""
    add(parent, "text", **attributes).text = text


def translate(x: int, y: int) -> str:
    return f"translate({x} {y})"


def text_width(text: str, font_size: float) -> float:
    """A generous estimate, since the viewer chooses the font."""
    letters = 0.0
    for character in text:
        if not character.isascii() or character in "MWmw@%":
            letters += 1.1
        elif character.isupper() or character in "&#<>=+~^":
            letters += 0.8
        else:
            letters += 0.65
    return letters * font_size


def new_picture(width: int, height: int, title: str) -> tuple[Element, Element]:
    """The whole picture, and a group of this size inside its margins.

    The picture has its own white background, so it is as legible on a dark
    page as on a light one. Screen readers read out the title.
    """
    width += 2 * MARGIN
    height += 2 * MARGIN
    picture = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "width": str(width),
            "height": str(height),
            "viewBox": f"0 0 {width} {height}",
            "role": "img",
            "font-family": "Helvetica, Arial, sans-serif",
            "fill": INK,
        },
    )
    add(picture, "title").text = title
    add(
        picture,
        "rect",
        x=0.5,
        y=0.5,
        width=width - 1,
        height=height - 1,
        rx=10,
        fill=PAPER,
        stroke=PAPER_EDGE,
    )
    return picture, add(picture, "g", transform=translate(MARGIN, MARGIN))


def to_bytes(picture: Element) -> bytes:
    """The file, in ASCII. Other characters are written like `&#233;`."""
    indent(picture, space=" ")
    text = tostring(picture, encoding="unicode") + "\n"
    return text.encode("ascii", "xmlcharrefreplace")
