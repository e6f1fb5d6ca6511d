"""Tell people's own files from the others that turn up in a folder."""

from __future__ import annotations

import re
from pathlib import Path

from common import tile_game

README = r"(?i)readme(\.(md|txt|rst|pdf))?"


def is_junk(name: str) -> bool:
    """Junk, such as Thumbs.db, is left out even of a student's own folder."""
    return bool(re.fullmatch(tile_game.JUNK_FILES, name))


def is_clutter(name: str) -> bool:
    """Clutter, such as a README, is neither a board nor a student."""
    is_hidden = name.startswith((".", "__"))
    return is_hidden or is_junk(name) or bool(re.fullmatch(README, name))


def listing(folder: Path) -> list[Path]:
    """The entries of a folder in order of name, without the clutter."""
    every = sorted(folder.iterdir(), key=lambda path: path.name)
    return [path for path in every if not is_clutter(path.name)]
