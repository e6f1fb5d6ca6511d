"""Run a command in the sandbox, and make the scratch folder that it works in."""

from __future__ import annotations

import math
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from common import tile_game
from common.program import InputError, warn

from . import audit_hook, caller, landlock, launcher, permissions
from .permissions import HARMLESS, SHARED_MEMORY, SYSTEM
from .process import PATIENCE, Ending, Runner

START = Path(launcher.HERE, "start.py").resolve()

# How the audit hook reports a refusal, and how programs report Landlock's.
REFUSAL = (
    rf"(?m)^{re.escape(audit_hook.NOTE)}.(.*).\r?$"
    r"|^(.*(?:Permission denied|AccessDenied|Operation not permitted).*)"
)

# A socket's path has at most 104 bytes, and `multiprocessing` makes sockets in
# the scratch folder. So the folder that holds it must have a short path.
LONGEST_TEMPORARY_FOLDER = 40

SELF_TEST = """import os, sys
for path in sys.argv[1:]:
    os.listdir(path) if os.path.isdir(path) else open(path).close()
open("written", "w").close()
"""
SELF_TEST_SECONDS = 30
MEMORY_FOR_PYTHON = 100  # Megabytes. Any Python can start with this much.


class SandboxError(Exception):
    """A run failed before the student's code began, so the fault is ours."""


class Sandbox:
    """Runs the programs of a class. Use it in a `with` block, from any thread."""

    def __init__(
        self,
        python: list[str],
        tools: list[str],
        private: list[Path],
        timeout: float,
        megabytes: int,
    ) -> None:
        """
        python:  the interpreter and its flags, if the programs are Python scripts
        tools:   the other files that the command names, such as /usr/bin/java
        private: the files and folders that no program may read
        """
        self.timeout, self.megabytes = timeout, megabytes
        self.has_landlock = landlock.version() > 0

        self.python = python
        asked = permissions.ask_python(python[0] if python else sys.executable)
        self.has_hook = bool(python) and asked.is_recent
        needed = [START.parents[1], *asked.files]
        if not asked.is_recent:
            needed += permissions.ask_python(sys.executable).files
        for tool in tools:
            needed += permissions.files_for(tool)

        needed += permissions.linked_packages(needed, private)

        ours = Path(tile_game.__file__), Path(tempfile.gettempdir())
        hidden = {path.resolve() for path in (*private, *ours)}
        self.needed = permissions.readable(needed, hidden)
        system = [*HARMLESS, *SYSTEM] if self.has_landlock else HARMLESS
        self.readable = self.needed + permissions.readable(system, hidden)
        self.writable = [os.devnull]
        if not any(path.is_relative_to(SHARED_MEMORY) for path in hidden):
            self.writable.append(str(SHARED_MEMORY))

        if not (self.has_landlock or self.has_hook):
            warn(
                "warning: this system cannot confine --command, so the students'"
                " programs can do all that you can. Grade on Linux to confine them"
            )

    def __enter__(self) -> None:
        self.runner = Runner()
        self.runner.__enter__()

    def __exit__(self, *fault: object) -> None:
        self.runner.__exit__()

    def test_itself(self) -> None:
        """Stop before anybody is marked if a harmless program cannot run."""
        paths = [
            path
            for path in self.needed
            if can_read(path) and not audit_hook.is_our_solver(path)
        ]
        with self, scratch_folder() as scratch:
            script = scratch / "self_test.py"
            script.write_text(SELF_TEST)
            command = self.launching("script", scratch, SELF_TEST_SECONDS)
            command += [str(script), *paths]
            try:
                done = self.launch(command, scratch, scratch, SELF_TEST_SECONDS)
                error = done.error
            except SandboxError as fault:
                error = str(fault)
        if not error:
            return
        remedy = (
            "Keep Python, the grader and TMPDIR on a local disk"
            " (in WSL2, in your home folder and not under /mnt/c)"
        )
        if self.megabytes < MEMORY_FOR_PYTHON:
            remedy = "Give a larger --memory"
        raise InputError(
            f"the sandbox does not work here ({error}), so nobody was"
            f" marked. {remedy}"
        )

    def run(
        self,
        words: list[str],
        scratch: Path,
        home: Path,
        stdin: Path | None,
        call: str,
    ) -> Ending:
        """Run a program in the folder `home`. It may write all of `scratch`.

        `words` is the command, without the interpreter if it is Python. With a
        `call`, the script is imported, and that expression is evaluated. Its
        value is then in `value_file(scratch)`.
        """
        if call:
            command = self.launching("call", scratch, self.timeout)
            command += [words[0], call, str(value_file(scratch))]
            done = self.launch(command, scratch, home, self.timeout, stdin)
            _, _, printed = done.out.partition(caller.CALL_BEGINS)
            return done._replace(out=printed)
        if self.has_hook:
            command = self.launching("script", scratch, self.timeout) + words
            return self.launch(command, scratch, home, self.timeout, stdin)
        return self.run_tool(
            self.python + words, scratch, home, self.timeout, stdin
        )

    def run_tool(
        self,
        words: list[str],
        scratch: Path,
        home: Path,
        seconds: float,
        stdin: Path | None = None,
    ) -> Ending:
        """Run any program, such as a compiler. Only Landlock can confine it."""
        if sys.platform != "win32":  # There, the launcher could add nothing.
            words = self.launching("program", scratch, seconds) + words
        return self.launch(words, scratch, home, seconds, stdin)

    def launching(self, kind: str, scratch: Path, seconds: float) -> list[str]:
        """The start of a command. launcher.py explains its arguments."""
        # Our own clock ends a run. The kernel's limit is for a run that outlives
        # the grader. It must be far higher, as the kernel counts only roughly:
        # on a busy machine it can kill a program that has time left.
        last_resort = math.ceil(PATIENCE * seconds) + 1
        return [
            *(self.python if self.has_hook else [sys.executable, "-I", "-S"]),
            *(str(START), kind, "landlock" if self.has_landlock else "hook"),
            *(str(last_resort), str(self.megabytes)),
            *(*self.readable, "--"),
            *(*self.writable, str(scratch.parent), "--"),
        ]

    def launch(
        self,
        command: list[str],
        scratch: Path,
        home: Path,
        seconds: float,
        stdin: Path | None = None,
    ) -> Ending:
        variables = permissions.environment(home, scratch, self.megabytes)
        with open(stdin or os.devnull, "rb") as source:
            how = {"cwd": home, "env": variables, "stdin": source}
            done = self.runner.run(command, seconds, self.megabytes, **how)
        has_begun = launcher.READY in done.err or str(START) not in command
        # The scratch folder has a new name in each run, which tells us nothing.
        out, err = (
            data.replace(os.fsencode(scratch), b".")
            for data in (done.out, done.err.replace(launcher.READY, b"", 1))
        )
        done = done._replace(out=out, err=err)
        if not has_begun:
            raise SandboxError(done.error or "it ended too soon")
        refusal = re.search(REFUSAL, err.decode(errors="replace"))
        return done._replace(
            hindrance=refusal[1] or refusal[0] if refusal else ""
        )


def can_read(path: str) -> bool:
    """Only trying will tell: the Microsoft Store's python.exe cannot be opened."""
    with suppress(OSError):
        if os.path.isdir(path):
            os.listdir(path)
            return True
        if os.path.isfile(path):
            open(path, "rb").close()
            return True
    return False


def value_file(scratch: Path) -> Path:
    """A run may write here, but none of the student's files has this path."""
    return scratch.parent / "returned"


def machine_error(fault: OSError) -> InputError:
    """What to say when copying or starting a program fails through no fault of its."""
    cause = fault.strerror or str(fault)
    if isinstance(fault, shutil.Error):  # It lists each file, with its error.
        cause = fault.args[0][0][-1]
    elif fault.filename:
        cause += f": {fault.filename}"
    return InputError(
        f"the grader failed, through no fault of a student's ({cause}): put that"
        " right and grade again. If the temporary disk is full, make room there,"
        " or set TMPDIR to another folder"
    )


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A new folder, which is deleted afterwards with its run's shared memory."""
    parent = os.path.realpath(tempfile.gettempdir())
    is_long = len(os.fsencode(parent)) > LONGEST_TEMPORARY_FOLDER
    if is_long and os.name == "posix" and os.access("/tmp", os.W_OK):
        parent = os.path.realpath("/tmp")
    folder = tempfile.TemporaryDirectory(prefix="tile-run-", dir=parent)
    try:
        # Many scripts add `..` to sys.path, so the folder above is theirs too.
        inner = Path(folder.name, "w")
        inner.mkdir()
        yield inner
    finally:
        # A program can make files that we cannot delete. Grading goes on.
        with suppress(OSError, RecursionError):
            prefix = launcher.memory_prefix(folder.name)
            for block in SHARED_MEMORY.glob(f"{prefix}*"):
                block.unlink()
        with suppress(OSError, RecursionError):
            folder.cleanup()
