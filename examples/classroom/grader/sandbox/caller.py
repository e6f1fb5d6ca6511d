"""Call a function in a student's script, and save what it returns, for --call."""

from __future__ import annotations

import os
import sys

from .values import as_text

TYPE_CHECKING = False  # Importing `typing` would slow down every run.
if TYPE_CHECKING:
    from types import CodeType, ModuleType

# Written to stdout after the import. The grader ignores all that comes before.
CALL_BEGINS = b"[grader: the call begins]\n"


def call(
    code: CodeType, module: ModuleType, expression: str, value_file: str
) -> None:
    """Run the script's `code` as `module`, and evaluate the expression there."""
    stdout = os.dup(1)  # The script may replace or close its own.
    script = os.path.basename(code.co_filename)
    try:
        exec(code, vars(module))
    except SystemExit:
        sys.exit(
            f"{script} exits when it is imported: put its main program under"
            " `if __name__ == '__main__':`"
        )
    if hasattr(sys.stdout, "flush") and not getattr(sys.stdout, "closed", 0):
        sys.stdout.flush()
    os.write(stdout, CALL_BEGINS)
    os.close(stdout)

    try:
        result = eval(compile(expression, "<the call>", "eval"), vars(module))
    except NameError as fault:
        call_frame = fault.__traceback__ and fault.__traceback__.tb_next
        if call_frame and call_frame.tb_next:
            raise  # The name is missing within the student's own function.
        sys.exit(f"{script} lacks the function that is called: {fault}")

    text = as_text(result)  # This runs a generator, which may fail.
    with open(value_file, "wb") as file:
        file.write(f"{text}\n".encode(errors="replace"))
