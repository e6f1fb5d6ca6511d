"""The files in output/ that hold what one run printed."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ..runs.evidence import Facts, Run
from .ledger import Key, MarkedRun

STREAMS = "out", "err", "answer"  # The endings of a run's files in output/.


def output_name(key: Key, stream: str) -> str:
    student, board = key
    return f"output/{student}/{board}.{stream}"


def streams_of(run: Run) -> dict[str, bytes]:
    """The files to keep for a run. There is always one for stdout."""
    streams = {"out": run.out}
    if run.err:
        streams["err"] = run.err
    if run.facts.has_answer:
        streams["answer"] = run.written
    return streams


def read_run(path_of: Callable[[str], Path], facts: Facts) -> Run:
    """Read the files that `streams_of` names."""
    err = path_of("err").read_bytes() if path_of("err").exists() else b""
    written = path_of("answer").read_bytes() if facts.has_answer else b""
    return Run(path_of("out").read_bytes(), err, facts, written)


def read_kept(folder: Path, run: MarkedRun) -> Run:
    """Read a run's files in output/, within the folder of marks."""
    return read_run(lambda it: folder / output_name(run.key, it), run.facts)
