"""Decide what a run may see: which files, and which of our environment."""

from __future__ import annotations

import os
import shutil
import site
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from common import tile_game
from common.program import InputError

from . import launcher

SYSTEM = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/proc",
    "/sys",
    "/nix/store",
]
HARMLESS = [
    "/dev/urandom",
    "/dev/random",
    "/dev/zero",
    "/proc/self",
    "/proc/meminfo",
]
SHARED_MEMORY = Path("/dev/shm")  # `multiprocessing` needs it.

# What programs need in order to start. All else may be a secret.
INHERITED = [
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "PYENV_VERSION",
    "SYSTEMROOT",
    "WINDIR",
    "PATHEXT",
    "COMSPEC",
]
HOMES = "HOME", "TMPDIR", "USERPROFILE", "TEMP", "TMP"

ASK_FOR_FOLDERS = """import sys
print(sys.prefix, sys.base_prefix, *filter(None, sys.path), sep="\\n")"""


class Confinement:
    """The rules for every run of one program."""

    def __init__(
        self, python: str, tools: list[str], private: Iterable[Path]
    ) -> None:
        """`tools` are the files that the command names."""
        self.kernel = launcher.landlock_version() > 0
        ours = Path(tile_game.__file__), Path(tempfile.gettempdir())
        hidden = {it.resolve() for it in (*private, *ours)}
        needed = [*python_folders(python), *map(installation, tools)]
        needed.append(Path(launcher.__file__))  # A traceback shows its lines.
        needed += map(Path, SYSTEM * self.kernel)
        self.readable = HARMLESS + [
            str(part)
            for path in sorted({it.resolve() for it in needed})
            if path.exists()
            for part in without(path, hidden)
        ]
        self.writable = [os.devnull]
        if not any(it.is_relative_to(SHARED_MEMORY) for it in hidden):
            self.writable.append(str(SHARED_MEMORY))

    def arguments(self, scratch: Path) -> list[str]:
        """As the launcher takes them."""
        return [*self.readable, "--", *self.writable, str(scratch), "--"]


def environment(home: Path | str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(HOMES, str(home)),
        "PYTHONUTF8": "1",  # Else Windows cannot print a frame round a board.
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUSERBASE": site.getuserbase(),
        "JAVA_TOOL_OPTIONS": "-Djava.io.tmpdir=.",  # Java ignores TMPDIR.
    }


def python_folders(python: str) -> list[Path]:
    """Where a Python keeps itself and its packages."""
    done = subprocess.run(
        [python, "-c", ASK_FOR_FOLDERS],
        env=environment(tempfile.gettempdir()),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        raise InputError(f"--command: cannot run {python}")
    return [Path(os.fsdecode(line)) for line in done.stdout.splitlines()]


def installation(tool: str) -> Path:
    """A program in `bin` needs what lies beside that, unless it is a home."""
    path = Path(shutil.which(tool) or tool).resolve()
    prefix = path.parent.parent
    is_home = Path.home().resolve().is_relative_to(prefix)
    return prefix if path.parent.name == "bin" and not is_home else path


def without(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """The parts of a folder that hold nothing hidden. Rules can only allow."""
    if path in hidden:
        return
    if not any(path in it.parents for it in hidden):
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from without(child, hidden)
