"""Tell whether a submission is the code that a release before 1.5 graded.

The credits in a folder from such a release are for the code that it graded. If
that code is handed in again they must go on counting, and otherwise they must
not. But those releases did not keep our checksum of the code:

- Release 1.4 kept another checksum, which we can work out for a submission.
- Earlier releases kept none. So we take the next submission to be the same
  code, unless it then prints something else or fails in another way.
"""

from __future__ import annotations

import hashlib
import json
import re
from typing import Any

from ..assignment.convention import Convention
from ..runs.evidence import Run
from ..submissions.unpacking import Submission
from .folder import checksum
from .ledger import OldCode

# The options that went into 1.4's checksum, in order, with their defaults.
OLD_OPTIONS = {
    "script": "tile_game.py",
    "command": "",
    "input": "",
    "stdin": False,
    "call": "",
    "answer": "",
    "extras": [],
}

NO_CODE = "none"  # As a checksum, this matches no submission.


def compare_files(
    old: OldCode, submission: Submission, convention: Convention
) -> None:
    """If this submission is the old code, note its checksum in `old`."""
    if old.checksum:
        return
    if old.label:
        conventions = [old.convention, convention._asdict()]
        is_same = old.label in labels_for(submission, conventions)
    else:  # The old code has outputs if, and only if, it could be run.
        is_same = bool(old.outputs) == (not submission.problem)
    if is_same:
        old.checksum = submission.checksum


def labels_for(
    submission: Submission, conventions: list[dict[str, Any]]
) -> list[str]:
    """What 1.4 kept for these files: if it could not run them, and if it could."""
    files = hashlib.sha256()
    for parts in submission.paths:
        data = submission.folder.joinpath(*parts).read_bytes()
        files.update(ascii((parts, len(data))).encode() + data)
    labels = [files.hexdigest()]
    for given in conventions:
        values = [given.get(name, it) for name, it in OLD_OPTIONS.items()]
        how_it_was_run = json.dumps([*values, 0, 0, ""]).encode()
        labels.append(checksum(labels[0], how_it_was_run)[:16])
    return labels


def compare_output(old: OldCode, code: str, board: str, run: Run) -> None:
    """If the code that we took for the old code behaves otherwise, it is new."""
    if code != old.checksum or board not in old.outputs:
        return
    if old.outputs.pop(board) != output_checksum(run):
        old.checksum = NO_CODE


def output_checksum(run: Run) -> str:
    """A checksum of the words that a run printed, and of the kind of its error.

    Numbers are left out, as they may be a running time. So is the rest of an
    error, as it may have paths that differ from one release to the next.
    """
    words = re.findall(rb"[^\s\d]+", re.sub(rb"[\d.]*\d(e-\d+)?", b"", run.out))
    error = re.findall(r"\b\w+(?:Error|Exception)\b", run.facts.error)[:1]
    return checksum("".join(error), b"".join(words))[:16]
