"""What grading a large class adds to the time of its runs, and in memory."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmark.measuring import measure
from tests.support import CLASSROOM

STUDENTS = 200
ROUNDS = 10  # Bare and graded runs take turns, since a machine's speed drifts.
CONVENTION = (
    "--input",
    "{start:1 2\\n3 .}",
    "--call",
    "solve(open('input.txt').read())",
)


def timed(*commands):
    began = time.perf_counter()
    for command in commands:
        subprocess.run(
            [sys.executable, *command], capture_output=True, check=True
        )
    return time.perf_counter() - began


def hand_in(folder, students, last_line):
    """Right programs, each of which prints something of its own too."""
    code = (CLASSROOM / "submissions" / "right.py").read_text()
    folder.mkdir(exist_ok=True)
    for number in students:
        (folder / f"{number}.py").write_text(code + last_line.format(number))
    return folder


def run_classroom():
    with tempfile.TemporaryDirectory() as scratch:
        boards = Path(scratch, "boards")
        sizes = "--moves", "4,6,8,10", "--each", "5"
        timed([CLASSROOM / "make_boards.py", boards, *sizes])

        def grading(folder, *options):
            script = CLASSROOM / "grade_class.py"
            return [
                script,
                boards,
                folder,
                "--out",
                f"{folder}-marks",
                *options,
            ]

        bare = graded = called = 0
        signed = "print('student {}')"
        for turn in range(ROUNDS):
            students = range(turn, STUDENTS, ROUNDS)
            folder = hand_in(Path(scratch, str(turn)), students, signed)
            files = [*folder.iterdir()], [*boards.glob("*.txt")]
            bare += timed(
                *((it, board) for it in files[0] for board in files[1])
            )
            graded += timed(grading(folder, "--jobs", "1"))
            called += timed(grading(folder, "--jobs", "1", *CONVENTION))
        for name, total in ("graded", graded), ("with a convention", called):
            each = 1000 * (total - bare) / (STUDENTS * len(files[1]))
            print(
                f"bare {bare:.1f} s, {name} {total:.1f} s: {each:+.0f} ms a run"
            )

        folder = hand_in(Path(scratch, "all"), range(STUDENTS), signed)
        whole = measure([sys.executable, *grading(folder)])
        print(f"all {STUDENTS} at once: {whole.megabytes:.0f} MB")
        print(f"rejudged in {timed(grading(folder, '--rejudge')):.1f} s")

        noisy = "print('{}' + ' ' * 500_000, file=sys.stderr)"
        for count in (2, 20):
            folder = hand_in(
                Path(scratch, f"noisy{count}"), range(count), noisy
            )
            peak = measure([sys.executable, *grading(folder)]).megabytes
            print(f"with {count * 10} MB of output: {peak:.0f} MB")
