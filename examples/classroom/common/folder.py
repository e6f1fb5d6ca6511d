"""Write files without overwriting anyone's work."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from .program import InputError


class Folder:
    """A folder in which we replace only what we wrote, and nobody changed.

    A hidden file lists what that is, by checksum.
    """

    def __init__(self, path: Path, names: Iterable[str]) -> None:
        """Refuse at once if any of the names is taken."""
        self.path = path
        self.record = path / ".written"
        self.ours: set[str] = set()
        if self.record.exists():
            self.ours = set(self.record.read_text("ascii", "replace").split())
        for name in names:
            file = path / name
            taken = file.is_symlink() or file.exists()
            if taken and not self.is_ours(name):
                cause = "is in the way: move it, or use another folder"
                raise InputError(f"{file} {cause}")
        path.mkdir(parents=True, exist_ok=True)

    def is_ours(self, name: str) -> bool:
        file = self.path / name
        plain = file.is_file() and not file.is_symlink()
        return plain and checksum(name, file.read_bytes()) in self.ours

    def write(self, name: str, data: bytes) -> None:
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        with self.record.open("a") as record:
            print(checksum(name, data), file=record)
        file.write_bytes(data)


def checksum(name: str, data: bytes) -> str:
    return hashlib.sha256(json.dumps(name).encode() + data).hexdigest()
