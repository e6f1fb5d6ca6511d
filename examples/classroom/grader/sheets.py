"""Read CSV files as spreadsheets save them, and write ones that are safe to open."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from common import tile_game
from common.program import InputError

Row = list[str]

LONGEST_CELL = 2**26  # Moodle puts whole essays in one cell.
LARGEST_SHEET = 2**28


def read_sheet(path: Path) -> list[Row]:
    """The rows of a file. Short rows, even blank ones, are padded to full width."""
    if path.stat().st_size > LARGEST_SHEET:
        raise InputError(
            f"{path} is over the limit of 256 MB: give a smaller file"
        )
    csv.field_size_limit(LONGEST_CELL)
    rows: list[Row] = []
    try:
        # Decoding the bytes keeps the line breaks in cells as they are.
        text = path.read_bytes().decode("utf-8-sig")
        separator = max(",;\t", key=text.partition("\n")[0].count)
        lines = io.StringIO(text, newline="")
        # Unless it is strict, the reader lets a stray quote swallow later rows.
        for row in csv.reader(lines, delimiter=separator, strict=True):
            rows.append(row)
    except UnicodeError:
        raise InputError(
            f"{path} cannot be read: save it as CSV UTF-8"
        ) from None
    except csv.Error:
        raise InputError(
            f"{path}: row {len(rows) + 1}: it has a stray quote, or it mixes"
            " commas and semicolons between its cells: correct it in a text editor"
        ) from None
    if not rows or not rows[0]:
        raise InputError(
            f"{path} begins with an empty row: put the columns' titles there"
        )
    return [row + [""] * (len(rows[0]) - len(row)) for row in rows]


def read_number(cell: str) -> float | None:
    """Read 1,000.50 or 1.000,50: the last point or comma is the decimal mark."""
    found = re.fullmatch(
        r"([0-9][0-9.,\s']{0,20}?)??(?:[.,]([0-9]{1,20}))?", cell.strip()
    )
    if not found or not found[0]:
        return None
    whole, fraction = found.groups("0")
    return float(re.sub("[^0-9]", "", whole) + "." + fraction)


def no_formula(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a formula."""
    return f"'{text}" if re.match(r"\s*[-=+@]", text) else text


def as_text(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula, a date or a number."""
    text = tile_game.printable(text)
    mangled = re.fullmatch(r"(?![1-9]\d{0,14}$)\d[-\d.,:/eE]*", text)
    return f"'{text}" if mangled else no_formula(text)


def spellings(names: Collection[str]) -> dict[str, str]:
    """Map both `'007`, as we write it in a sheet, and `007` to the name 007."""
    return {as_text(it).strip(): it for it in names} | {it: it for it in names}


def as_csv(
    header: Sequence[str],
    rows: Iterable[Iterable[object]],
    encoding: str = "utf-8-sig",
) -> bytes:
    """By default there is a byte order mark, which Excel needs to show accents."""
    text = io.StringIO()
    csv.writer(text).writerow(header)
    # Quotes keep a cell whole in a spreadsheet that splits at semicolons.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode(encoding)


def texts(row: Iterable[object]) -> list[object]:
    return [as_text(it) if isinstance(it, str) else it for it in row]
