"""What one run leaves behind: its output, and some facts about it."""

from __future__ import annotations

from typing import NamedTuple


class Facts(NamedTuple):
    """All that we keep about a run, apart from its output."""

    seconds: float = 0
    error: str = ""  # How the program ended, if it failed.
    timed_out: bool = False
    flooded: bool = False  # Did it write more than can be checked?
    hindrance: str = ""  # What the sandbox refused, or why it did not start.
    timeout: float = 0  # The limit, or 0 in marks from an earlier release.
    answer_file: str = ""  # The name given with --answer.
    has_answer: bool = False  # Did it write that file, or return a value?
    similar_file: str = ""  # If it did not, a file that it wrote instead.
    returned_none: bool = False  # Did --call return None or False?
    input: str = ""  # The text of input.txt, if --input made it.
    command: str = ""  # The command or the call, if it was not the usual one.


class Run(NamedTuple):
    out: bytes
    err: bytes
    facts: Facts
    written: bytes = b""  # The file named by --answer, or what --call returned.
