"""Call a function in a student's script, and print its answer. This is --call."""

from __future__ import annotations

import io
import os
import sys

TYPE_CHECKING = False  # Importing `typing` would slow down every run.
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any


class Output(io.FileIO):
    """A standard output that can be muted, and notices whether it was used."""

    is_muted = True
    was_used = False

    def write(self, data: Any) -> int:
        if self.is_muted:
            return len(data)
        self.was_used = self.was_used or bool(bytes(data).strip())
        return super().write(data)


def call(code: CodeType, module: ModuleType, expression: str) -> None:
    """Run the script's `code` as `module`, and evaluate the expression there."""
    output = Output(sys.stdout.fileno(), "w", closefd=False)
    stream = io.TextIOWrapper(io.BufferedWriter(output), "utf-8")
    sys.stdout = stream
    script = os.path.basename(code.co_filename)
    try:
        exec(code, vars(module))
    except SystemExit:
        sys.exit(
            f"{script} exits when it is imported: put its main program under"
            " `if __name__ == '__main__':`"
        )
    stream.flush()
    output.is_muted = False

    try:
        result = eval(compile(expression, "<the call>", "eval"), vars(module))
    except NameError as fault:
        call_frame = fault.__traceback__ and fault.__traceback__.tb_next
        if call_frame and call_frame.tb_next:
            raise  # The name is missing within the student's own function.
        sys.exit(f"{script} lacks the function that is called: {fault}")

    if hasattr(result, "__next__"):  # Such as reversed(path), or a generator.
        result = list(result)
    stream.flush()
    if result is not None:
        if output.was_used:
            print(file=stream)  # The last line may be unfinished.
        print(result, file=stream)
    elif not output.was_used:
        print("No solution", file=stream)
    stream.flush()
