"""Write the file that a course system takes, and tell the teacher about it."""

from __future__ import annotations

from pathlib import Path

from common.program import InputError, say

from ..assignment.boards import Board
from ..courses import gradescope
from ..courses.canvas import assignment_id
from ..courses.upload import ClassList, Replaceable
from ..gradebook.book import UPLOAD, Gradebook
from ..gradebook.folder import Folder
from ..submissions.students import Student
from .feedback import letter
from .scores import Result


def claim_uploads(
    gradebook: Gradebook, class_list: ClassList | None, results: Path | None
) -> None:
    """Check early that the files can be written. `results` is for Gradescope."""
    if class_list:
        gradebook.folder.claim([UPLOAD])
        before, now = gradebook.ledger.column, class_list.column
        if before and now and assignment_id(before) != assignment_id(now):
            raise InputError(
                f"the marks in {gradebook.path} are for {before}, not {now}: give"
                " each assignment a folder of its own with --out"
            )
    if results:
        Folder(results.parent).claim([results.name])


def write_upload(
    class_list: ClassList,
    results: list[Result],
    gradebook: Gradebook,
    student: Student | None,
) -> None:
    """`student` is the one whom --student names in this command, if any."""
    ledger = gradebook.ledger
    upload = class_list.upload(results, Replaceable(ledger.uploaded, student))
    ledger.column = class_list.column or ledger.column
    for id, points in upload.decisions.points.items():
        earlier = ledger.uploaded.get(id, [])
        ledger.uploaded[id] = sorted({*earlier, float(points)})
    gradebook.save()
    gradebook.folder.write(UPLOAD, upload.data)
    say(f"Upload {gradebook.path / UPLOAD}. It has {upload.contents}.")
    for who in upload.decisions.changed:
        say(f"It changes a grade: {who}")
    for who in upload.decisions.left_out:
        say(f"Left out: {who}")
    if upload.advice:
        say(upload.advice)


def explain_old_upload(gradebook: Gradebook) -> None:
    path = gradebook.path / UPLOAD
    if path.exists():
        say(
            f"{path} has your edits, so it was kept, but its grades may be out of date."
        )
    else:
        say(f"{path} was removed, because its grades may be out of date.")
    say("To get a new one, run the grader with --rejudge and --sheet.")


def write_gradescope(
    path: Path, result: Result, boards: list[Board], gradebook: Gradebook
) -> None:
    result = gradescope.without_lucky_points(result)
    data = gradescope.results_json(result, letter(result, boards, gradebook))
    Folder(path.parent).write(path.name, data)
