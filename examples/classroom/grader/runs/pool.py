"""Run several programs at once, and show how many have finished."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from typing import TypeVar

from common.program import warn

from ..sandbox.confinement import Sandbox
from ..sandbox.process import usable_processors

T = TypeVar("T")


def count_jobs(wanted: int | None) -> int:
    """How many programs to run at once. By default, one for each processor."""
    processors = usable_processors()
    if wanted and wanted > processors:
        warn(f"using --jobs {processors}: there are no more processors")
    return min(wanted or processors, processors)


def run_in_pool(
    calls: Sequence[Callable[[], T]], things: str, jobs: int, sandbox: Sandbox
) -> list[T]:
    """Make all the calls. If one raises an error, begin no more of them.

    `things` is what to call them when we show how many have finished.
    """
    one_at_a_time = threading.Lock()
    finished = count(1)

    def call_and_count(call: Callable[[], T]) -> T:
        result = call()
        with one_at_a_time:
            show_progress(next(finished), len(calls), things)
        return result

    results = []
    # The sandbox closes first, so after Ctrl-C no program is waited for.
    with ThreadPoolExecutor(jobs) as pool, sandbox:
        try:
            for job in [pool.submit(call_and_count, call) for call in calls]:
                while wait([job], timeout=1).not_done:
                    pass  # On Windows, Ctrl-C cannot end an unlimited wait.
                results.append(job.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    return results


def show_progress(done: int, total: int, things: str) -> None:
    """Update one line on a terminal. Elsewhere, print a line at each tenth."""
    in_place = sys.stderr.isatty() and done < total
    if in_place or done * 10 // total > (done - 1) * 10 // total:
        end = "\r" if in_place else "\n"
        print(
            f"{done} of {total} {things}", end=end, file=sys.stderr, flush=True
        )
