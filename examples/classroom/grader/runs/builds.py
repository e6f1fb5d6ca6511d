"""Build each student's program once, before their runs. This is --build."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path

from ..assignment.build_command import BuildCommand
from ..assignment.convention import USUAL_SCRIPT, Convention
from ..sandbox.confinement import Sandbox
from ..sandbox.process import Ending, status_in_words
from ..submissions.archives import FOR_A_STUDENT, Unusable
from ..submissions.unpacking import LONGEST_PROBLEM, Submission, home_of
from .extras import give_extras
from .pool import run_in_pool
from .workplace import workplace
from .written import copy_ordinary_files

BUILD_SECONDS = 60
LONG_AGO = 10**9  # A time in 2001.
LONGEST_QUOTATION = 4_000  # Characters, of what a compiler said.

# The line with which a compiler or a linker begins an error. Indented lines are
# left out, because they quote the student's code.
ERROR_LINE = r"""(?ix) (?! \s | .* \b warning: )
    .* ( error ( \s \w* \d | \[ \w+ \] )? :  # error:, error CS1002:, error[E0308]:
       | undefined \s (reference | symbol) | multiple \s definition )"""
JAVAS_GREETING = "Picked up JAVA_TOOL_OPTIONS"  # The sandbox causes this line.


class Builder:
    def __init__(
        self, convention: Convention, command: BuildCommand, sandbox: Sandbox
    ) -> None:
        self.convention = convention
        self.command = command
        self.sandbox = sandbox

    def build_all(
        self, submissions: list[Submission], jobs: int
    ) -> list[Submission]:
        """The same submissions. Each is now built, or else has a problem."""
        calls = [
            partial(self.build, it) for it in submissions if not it.problem
        ]
        done = run_in_pool(calls, "builds", jobs, self.sandbox)
        by_student = {it.student: it for it in done}
        return [by_student.get(it.student, it) for it in submissions]

    def build(self, submission: Submission) -> Submission:
        try:
            with workplace(submission) as scratch:
                return self.build_in(scratch, submission)
        except Unusable as fault:
            return submission._replace(problem=str(fault))

    def build_in(self, scratch: Path, submission: Submission) -> Submission:
        target = self.named_as_asked(scratch, submission)
        backdate_compiled_files(scratch)
        give_extras(self.convention, target)
        done = self.sandbox.run_tool(
            self.command.words(target), scratch, home_of(target), BUILD_SECONDS
        )
        if done.status or done.timed_out or done.flooded:
            messages = compilers_messages(done)
            problem = f"it did not build ({why_it_failed(done, messages)})"
            return submission._replace(
                problem=problem,
                build_errors="\n".join(messages)[:LONGEST_QUOTATION],
            )
        built = submission.folder.with_name(f"{submission.folder.name}-built")
        copy_ordinary_files(scratch, built, FOR_A_STUDENT)
        target = target.relative_to(scratch)
        if not home_of(built / target).is_dir():
            raise Unusable("its build deleted the folder that it is run in")
        return submission._replace(built=built, target=target)

    def named_as_asked(self, scratch: Path, submission: Submission) -> Path:
        """The student's script. A compiler needs ann.java to be Solver.java."""
        target, script = scratch / submission.target, self.convention.script
        is_misnamed = target.name != script and (
            target.stem == submission.student.name
            or target.name.lower() == script.lower()
        )
        if script != USUAL_SCRIPT and target.is_file() and is_misnamed:
            return target.replace(target.with_name(script))
        return target


def backdate_compiled_files(scratch: Path) -> None:
    """A student may hand in a Board.class or a program from an earlier version.

    `javac` and `make` would use such a file unless its source is newer.
    """
    for path in filter(Path.is_file, scratch.rglob("*")):
        with path.open("rb") as file:
            is_compiled = b"\0" in file.read(1024)
        if is_compiled:
            os.utime(path, (LONG_AGO, LONG_AGO))


def compilers_messages(done: Ending) -> list[str]:
    """What the compiler said, from its first error on. Warnings may come before."""
    text = (done.err + b"\n" + done.out).decode(errors="replace")
    lines = [
        line[:LONGEST_PROBLEM]
        for line in text.splitlines()
        if line.strip() and not line.startswith(JAVAS_GREETING)
    ]
    errors = (at for at, line in enumerate(lines) if re.match(ERROR_LINE, line))
    return lines[next(errors, 0) :]


def why_it_failed(done: Ending, messages: list[str]) -> str:
    if done.timed_out:
        return f"it was ended at the time limit of {BUILD_SECONDS} s"
    if messages:
        return messages[0].strip()
    return status_in_words(done.status)
