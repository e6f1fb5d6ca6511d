"""How answers are marked. Unlike a convention, this is the same for everybody."""

from __future__ import annotations

from typing import NamedTuple


class Marking(NamedTuple):
    """Each field is the option of the same name, and has that option's default."""

    goal: str = ""  # The goal's bytes, decoded as Latin-1 to fit in JSON.
    longer: float = 0.5
    rules: str = ""  # The file's full path.
