"""Run submissions on boards, each run in a scratch folder of its own."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

from common.program import warn

from ..assignment.boards import Board
from ..assignment.command import BOARD_FILE, Command, Task
from ..assignment.convention import Convention
from ..sandbox.confinement import (
    Sandbox,
    value_file,
)
from ..sandbox.process import MAX_OUTPUT
from ..submissions.archives import Unusable
from ..submissions.unpacking import Submission, home_of
from .evidence import Facts, Run
from .extras import give_extras, remove
from .pool import run_in_pool
from .workplace import workplace
from .written import change_times, read_answer, similar_file

# How many characters of each to keep among a run's facts.
LONGEST_ERROR = 200
LONGEST_INPUT = 2_000

NO_VALUE = b"None\n", b"False\n"  # What a function returns if it has no path.


class Bench:
    """What all the runs of a class have in common."""

    def __init__(
        self,
        convention: Convention,
        command: Command,
        sandbox: Sandbox,
        jobs: int,
    ) -> None:
        self.convention = convention
        self.command = command
        self.sandbox = sandbox
        self.jobs = jobs  # How many programs to run at once.

    def run_all(
        self,
        submissions: list[Submission],
        tasks: list[Task],
        keep: Callable[[Submission, Board, Run], None],
    ) -> None:
        """Run each submission on each task, and pass each finished run to `keep`."""
        pairs = list(product(submissions, tasks))
        to_do = Counter(submission.student.key for submission, _ in pairs)
        one_at_a_time = threading.Lock()

        def run_and_keep(submission: Submission, task: Task) -> None:
            run = self.run(submission, task)
            with one_at_a_time:
                keep(submission, task.board, run)
                to_do[submission.student.key] -= 1

        try:
            calls = [partial(run_and_keep, *it) for it in pairs]
            run_in_pool(calls, "runs", self.jobs, self.sandbox)
        finally:
            if names := [key for key, left in to_do.items() if left]:
                warn(f"Stopped early. Still to be graded: {', '.join(names)}")

    def run(self, submission: Submission, task: Task) -> Run:
        """A failure of our own raises an error, so it is never marked."""
        try:
            with workplace(submission) as scratch:
                return self.run_in(scratch, submission, task)
        except Unusable as fault:
            return Run(b"", b"", Facts(hindrance=str(fault)))

    def run_in(self, scratch: Path, submission: Submission, task: Task) -> Run:
        convention = self.convention
        target = scratch / submission.target
        home = home_of(target)
        give_extras(convention, target)
        self.furnish(home, task)

        stdin = home / BOARD_FILE if convention.stdin else None
        words = self.command.words(task, target)
        before = change_times(scratch) if convention.answer else {}
        done = self.sandbox.run(words, scratch, home, stdin, task.call)

        answer, similar, returned_none = None, "", False
        if convention.answer:
            wanted = home / convention.answer
            answer = read_answer(wanted)
            if answer is None:
                similar = similar_file(wanted, home, scratch, before)
        elif convention.call:
            answer = read_answer(value_file(scratch))
            if answer in NO_VALUE:
                answer, returned_none = None, True

        is_custom = convention.command or convention.call
        facts = Facts(
            seconds=round(done.seconds, 3),
            error=done.error[:LONGEST_ERROR],
            timed_out=done.timed_out,
            flooded=done.flooded or len(answer or b"") > MAX_OUTPUT,
            hindrance=done.hindrance[:LONGEST_ERROR],
            timeout=convention.timeout,
            answer_file=convention.answer,
            has_answer=answer is not None,
            similar_file=similar[:LONGEST_ERROR],
            returned_none=returned_none,
            input=task.input[:LONGEST_INPUT] if convention.input else "",
            command=task.shown(submission.target.name or ".")[:LONGEST_INPUT]
            if is_custom
            else "",
        )
        return Run(done.out, done.err, facts, answer or b"")

    def furnish(self, home: Path, task: Task) -> None:
        """Add the board, and remove any ready answer."""
        remove(home / BOARD_FILE)
        (home / BOARD_FILE).write_bytes(task.input.encode(errors="replace"))
        if self.convention.answer:
            answer = home / self.convention.answer
            remove(answer)
            answer.parent.mkdir(parents=True, exist_ok=True)
