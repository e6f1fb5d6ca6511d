"""The scratch folder for one build or one run, and whose fault a failure there is."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from common.program import InputError

from ..sandbox.confinement import SandboxError, machine_error, scratch_folder
from ..sandbox.process import MAX_OUTPUT
from ..submissions.archives import STUDENTS_ERRORS, Unusable
from ..submissions.unpacking import Submission

# With fewer bytes free than this, a program's write may fail.
FULL_DISK = 2**16


@contextmanager
def workplace(submission: Submission) -> Iterator[Path]:
    """A scratch folder with a copy of the student's files.

    If those files cause an error, raise Unusable. If the fault is the grader's or
    the machine's, raise InputError, so that it never becomes a mark.
    """
    try:
        with scratch_folder() as scratch:
            files = submission.built or submission.folder
            shutil.copytree(files, scratch, dirs_exist_ok=True)
            yield scratch
            disk = scratch.parents[1]
            was_full = shutil.disk_usage(disk).free < FULL_DISK
        # If there is room now, it was the program that filled the disk.
        if was_full and shutil.disk_usage(disk).free < MAX_OUTPUT:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    except SandboxError as fault:
        raise InputError(
            f"the sandbox failed before {submission.student.key}'s program"
            f" began ({fault}): grade again, with a larger --timeout or"
            " --memory if you gave a small one"
        ) from None
    except OSError as fault:
        if fault.errno not in STUDENTS_ERRORS:
            raise machine_error(fault) from None
        raise Unusable(
            f"the grader could not start the program ({fault.strerror})"
        ) from None
