"""Decide which files and environment variables a student's program may see."""

from __future__ import annotations

import os
import re
import shutil
import site
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from common.program import InputError

# Under Landlock a program may be in any language, and needs these to start.
SYSTEM = [
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/etc", "/proc", "/sys", "/nix/store"),
]
# What libraries such as `platform` and `psutil` read about the machine.
HARMLESS = [
    *("/dev/urandom", "/dev/random", "/dev/zero"),
    *("/proc", "/sys/devices/system", "/sys/fs/cgroup"),
    *("/etc/os-release", "/etc/localtime", "/etc/mime.types"),
    *("/usr/lib/os-release", "/usr/share/zoneinfo"),
    "/System/Library/CoreServices/SystemVersion.plist",
]
SHARED_MEMORY = Path("/dev/shm")  # `multiprocessing` needs to write here.

# The folders that make up an installation, such as a JDK or a conda
# environment. Anything else in it may be a teacher's own file.
INSTALLED = r"""(?ix) bin | lib | lib32 | lib64 | libexec | lib_pypy | lib-python
    | include | share | conf | ssl | jre | release | pyvenv\.cfg | \w+-\w+-linux-gnu
    | DLLs | Library | tcl | Resources"""

PACKAGE_FOLDERS = "site-packages", "dist-packages"
# Every package has a file at this depth or less, as google/protobuf/text.py is.
DEEPEST_LINK = 3

# The variables that programs need in order to start. Others may be secrets.
INHERITED = [
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH"),
    *("JAVA_HOME", "PYENV_VERSION"),
    *("SYSTEMROOT", "WINDIR", "PATHEXT", "COMSPEC"),
]
# Without these, numpy reserves over 100 MB of memory for each processor.
THREAD_COUNTS = "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"

PYTHON_NAME = r"(?i)(python|pypy|py)[\d.]*(\.exe)?"

# Python 2 can run this too.
ASK_PYTHON = """import sys
base = getattr(sys, "base_prefix", sys.prefix)
facts = [str(sys.version_info >= (3, 9)), sys.executable, sys.prefix, base]
print("\\n".join(facts + [folder for folder in sys.path if folder]))"""


class Python(NamedTuple):
    """What an installed Python says about itself."""

    is_recent: bool  # Is it 3.9 or later, so that it can run our launcher?
    files: list[Path]  # The interpreter, its library and its packages.


def environment(home: Path, scratch: Path, megabytes: int) -> dict[str, str]:
    """The environment variables of a run that works in the folder `home`."""
    # Java ignores TMPDIR, and sizes its heap by the machine's memory.
    java = f"-Djava.io.tmpdir=. -Xms8m -Xmx{max(8, megabytes * 2 // 3)}m"
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE"), str(home)),
        # Not `home`, whose path may be too long for the name of a socket.
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)),
        **dict.fromkeys(THREAD_COUNTS, "1"),
        "PYTHONUTF8": "1",  # Else Windows cannot print a frame round a board.
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONHASHSEED": "0",  # A set of strings has one order in every run.
        "PYTHONUNBUFFERED": "1",  # If a run is killed, no output is lost.
        "PYTHONUSERBASE": site.getuserbase(),
        "JAVA_TOOL_OPTIONS": java,
    }


def is_python(program: str) -> bool:
    return bool(re.fullmatch(PYTHON_NAME, os.path.basename(program)))


def ask_python(program: str) -> Python:
    temporary = Path(tempfile.gettempdir())
    done = subprocess.run(
        [program, "-c", ASK_PYTHON],
        env=environment(temporary, temporary, 0),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    lines = [os.fsdecode(line) for line in done.stdout.splitlines()]
    if done.returncode or len(lines) < 4:
        raise InputError(f"{program} does not start: check --command")
    interpreter, prefix, base, *packages = map(Path, lines[1:])
    # Of a virtual environment, a program needs only the packages and this file.
    files = [Path(program), interpreter, prefix / "pyvenv.cfg", *packages]
    # On Windows, the installation's own folder is listed among the packages.
    files = [path for path in files if path not in (prefix, base)]
    return Python(lines[0] == "True", [*files, *parts_of_installation(base)])


def parts_of_installation(prefix: Path) -> list[Path]:
    return [it for it in prefix.iterdir() if re.fullmatch(INSTALLED, it.name)]


def files_for(tool: str) -> list[Path]:
    """What must be readable if a command names the file `tool`.

    An installed program such as /opt/jdk/bin/java needs the folders beside its
    `bin`. A course's own script gets nothing more, even if it is in a `bin`.
    """
    if is_python(tool):
        return ask_python(tool).files
    path = real(tool)
    prefix = path.parent.parent
    is_on_path = shutil.which(os.path.basename(tool)) == tool
    is_compiled = False
    with suppress(OSError), path.open("rb") as file:
        is_compiled = b"\0" in file.read(64)
    if (
        path.parent.name == "bin"
        and (prefix / "lib").is_dir()
        and (is_compiled or is_on_path)
        and not Path.home().resolve().is_relative_to(prefix)
    ):
        return parts_of_installation(prefix)
    return [path]


def linked_packages(folders: list[Path], private: list[Path]) -> list[Path]:
    """Where the packages in these folders really are, if their files are links.

    Homebrew installs site-packages/numpy/version.py as a link to
    Cellar/.../numpy/version.py. We then allow all of Cellar/.../numpy.
    """
    places = set()
    for folder in folders:
        if folder.name in PACKAGE_FOLDERS:
            for link in links_under(folder, DEEPEST_LINK):
                parts, place = link.relative_to(folder).parts, real(link)
                if len(parts) > 1 and place.parts[-len(parts) :] == parts:
                    place = place.parents[len(parts) - 2]
                places.add(place)
    secret = set(map(real, private))
    return [it for it in places if secret.isdisjoint(it.parents)]


def links_under(folder: Path | str, depth: int) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink():
                yield Path(entry)
            elif depth > 1 and entry.is_dir():
                yield from links_under(entry.path, depth - 1)


def real(path: Path | str) -> Path:
    """`Path.resolve` fails in Python 3.9 on the Microsoft Store's python.exe."""
    return Path(os.path.realpath(path))


def readable(wanted: Iterable[Path | str], hidden: set[Path]) -> list[str]:
    """The `wanted` files and folders that exist, less all that is `hidden`."""
    paths = sorted(set(map(real, wanted)))
    return [
        str(part)
        for path in paths
        if path.exists()
        for part in without(path, hidden)
    ]


def without(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """The parts of a folder that have nothing hidden in them.

    A rule can only allow a path. So to hide /usr/a, we allow each of the other
    entries in /usr. Links are skipped, since one may lead to what is hidden.
    """
    if path in hidden:
        return
    if not any(path in it.parents for it in hidden):
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from without(child, hidden)
