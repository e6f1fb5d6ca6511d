"""Write files whole, and without overwriting anyone's work."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from common.program import InputError, write_whole


class Folder:
    """A folder in which we replace only what we wrote, and nobody changed.

    A hidden file lists what that is, by checksum.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = path / ".written"
        self.ours: set[str] = set()
        if self.record.exists():
            self.ours = set(self.record.read_text("ascii", "replace").split())

    def is_free(self, name: str) -> bool:
        file = self.path / name
        if file.is_file() and not file.is_symlink():
            return checksum(name, file.read_bytes()) in self.ours
        return not os.path.lexists(file)

    def claim(self, names: Iterable[str]) -> None:
        """Refuse to go on if any of the names is taken."""
        for name in names:
            if not self.is_free(name):
                cause = "is in the way: move it, or use another folder"
                raise InputError(f"{self.path / name} {cause}")

    def write(self, name: str, data: bytes) -> None:
        self.claim([name])
        self.path.mkdir(parents=True, exist_ok=True)
        if (total := checksum(name, data)) not in self.ours:
            self.ours.add(total)
            with self.record.open("a") as record:
                record.write(f"{total}\n")
        write_whole(self.path / name, data)

    def withdraw(self, name: str) -> None:
        """Delete a file that is out of date, if it is ours."""
        if self.is_free(name):
            (self.path / name).unlink(missing_ok=True)


def checksum(name: str, data: bytes) -> str:
    return hashlib.sha256(json.dumps(name).encode() + data).hexdigest()
