"""A course's convention: how a program gets its board and gives its answer."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import Any, NamedTuple

from common.program import InputError

USUAL_SCRIPT = "tile_game.py"


class Convention(NamedTuple):
    """Each field is the option of the same name, and has that option's default."""

    script: str = USUAL_SCRIPT
    build: str = ""
    command: str = ""
    input: str = ""
    stdin: bool = False
    call: str = ""
    answer: str = ""
    extras: Sequence[str] = ()  # The full paths that were given with --with.
    timeout: float = 10
    memory: int = 2000
    folder: str = ""  # Where --command was typed. It may name files there.


def updated(
    remembered: dict[str, Any], given: dict[str, Any]
) -> dict[str, Any]:
    """A given option replaces the remembered one. An empty one cancels it."""
    return {name: it for name, it in {**remembered, **given}.items() if it}


def check_unchanged(remembered: dict[str, Any], given: dict[str, Any]) -> None:
    """--rejudge runs nothing, so it cannot obey a new way to run the programs.

    An option that the folder remembers may be repeated, as in @course.txt.
    """
    for name, value in given.items():
        if name != "folder" and (value or None) != remembered.get(name):
            option = {"extras": "with"}.get(name, name)
            raise InputError(
                f"--rejudge runs no programs, so it cannot change --{option}:"
                " give SUBMISSIONS in place of --rejudge, or leave that option out"
            )


def as_options(settings: dict[str, Any]) -> str:
    """Some fields of a Convention, as a teacher would type them."""
    words = []
    for name, value in settings.items():
        if name == "extras":
            words += [word for path in value for word in ("--with", path)]
        elif name == "stdin":
            words.append("--stdin")
        elif name != "folder":
            words += [
                f"--{name}",
                f"{value:g}" if name == "timeout" else str(value),
            ]
    return shlex.join(words)
