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

# Excel keeps a number like this as it is. It saves 202112345678 as 2.02112E+11.
SAFE_NUMBER = "[1-9][0-9]{0,10}"

# Beside digits, these words make a value: 1e5 is a number, and 5pm is a time.
AFTER_A_NUMBER = {"e", "a", "p", "am", "pm"}

# A month makes a date of jan5 or 5-sept. Its first three letters are enough.
MONTH_NAMES = """
    january february march april may june july august september october november
    december januar februar m\xe4rz mrz mai juni juli oktober dezember janvier
    f\xe9vrier mars avril juin juillet ao\xfbt septembre octobre novembre d\xe9cembre
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre
    diciembre janeiro fevereiro mar\xe7o maio junho julho setembro outubro novembro
    dezembro gennaio febbraio aprile maggio giugno luglio settembre ottobre
    dicembre januari februari maart mrt mei augustus sept janv f\xe9vr juil
"""
MONTHS = {it for name in MONTH_NAMES.split() for it in (name, name[:3])}

TRUTH_VALUES = {
    "true",
    "false",
    "wahr",
    "falsch",
    "vrai",
    "faux",
    "verdadero",
    "falso",
}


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
    return f"'{text}" if would_be_rewritten(text) else no_formula(text)


def would_be_rewritten(text: str) -> bool:
    """Might a spreadsheet read this as a value, and save it in another form?"""
    text = text.strip().lower()
    if re.fullmatch(SAFE_NUMBER, text):
        return False
    if text in TRUTH_VALUES:
        return True
    words = re.findall(r"[^\W\d]+", text)
    return bool(re.search(r"\d", text)) and all(
        word in MONTHS or (word in AFTER_A_NUMBER and not text.startswith(word))
        for word in words
    )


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
