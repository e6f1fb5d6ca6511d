"""Run several programs at once, and show how many have finished."""

from __future__ import annotations

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait


def run_in_pool(
    pool: ThreadPoolExecutor, calls: list[Callable[[], None]]
) -> None:
    """Make all the calls. If one raises an error, begin no more of them."""
    try:
        for job in [pool.submit(call) for call in calls]:
            while wait([job], timeout=1).not_done:
                pass  # On Windows, Ctrl-C cannot end an unlimited wait.
            job.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def show_progress(done: int, total: int) -> None:
    """Update one line on a terminal. Elsewhere, print a line at each tenth."""
    in_place = sys.stderr.isatty() and done < total
    if in_place or done * 10 // total > (done - 1) * 10 // total:
        end = "\r" if in_place else "\n"
        print(f"{done} of {total} runs", end=end, file=sys.stderr, flush=True)
