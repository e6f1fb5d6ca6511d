"""Confine this process, and then run a student's program in it.

The grader starts it through start.py, with these arguments:

    KIND GUARD SECONDS MEGABYTES READABLE... -- WRITABLE... -- COMMAND...

GUARD is `landlock` if the kernel has it, and otherwise `hook`. KIND says what
COMMAND is:

    program   any program, with its arguments
    script    a Python script, with its arguments
    call      a Python script, an expression that calls a function in it, and
              the file in which to save the value
    worker    `-c CODE`, with which `multiprocessing` starts a worker
"""

from __future__ import annotations

import builtins
import os
import sys

from . import audit_hook, caller, landlock, workers

TYPE_CHECKING = False  # Importing `typing` would slow down every run.
if TYPE_CHECKING:
    from types import CodeType, ModuleType, TracebackType

HERE = os.path.dirname(__file__)

# Written to stderr once the sandbox is in place. If the grader does not find
# it there, the run failed before the student's code began.
READY = b"[grader: the sandbox is ready]\n"

CANNOT_START = 127
LARGEST_FILE = 256 * 2**20
SIGPIPE, SIGXFSZ = 13, 25

# These modules must stay loaded: ctypes cannot be loaded twice, and workers.py
# has changed the others.
LASTING_MODULES = "ctypes", "_ctypes", "_posix", "_winapi"


def set_limits(seconds: int, megabytes: int) -> None:
    """On Windows, windows.py sets the limits instead."""
    if sys.platform == "win32":
        return
    import resource

    for kind, most in (
        (resource.RLIMIT_CPU, seconds),
        # Not RLIMIT_AS: Java and Node reserve far more memory than they use.
        (resource.RLIMIT_DATA, megabytes * 2**20),
        (resource.RLIMIT_FSIZE, LARGEST_FILE),
        (resource.RLIMIT_CORE, 0),
    ):
        try:
            resource.setrlimit(kind, (most, most))
        except (ValueError, OSError):
            continue  # There is a lower limit already, or macOS refuses.


def memory_prefix(scratch: str) -> str:
    """A short name for one run: the random end of its scratch folder's name."""
    return f"t{scratch[-8:]}"


def become_program(command: list[str]) -> None:
    # Python ignores these two signals, and the program would inherit that.
    for signal in SIGPIPE, SIGXFSZ:
        landlock.libc("signal", signal, 0)
    os.write(2, READY)
    try:
        os.execvp(command[0], command)
    except OSError as fault:
        audit_hook.note(f"the program cannot be started: {fault.strerror}")
        sys.exit(CANNOT_START)


def new_main_module() -> ModuleType:
    module = type(sys)("__main__")
    vars(module).update(__builtins__=builtins, __cached__=None)
    sys.modules["__launcher__"] = sys.modules["__main__"]  # Keeps it alive.
    sys.modules["__main__"] = module
    return module


def hides_a_module(script: str) -> bool:
    """A script named after its student may have a name such as random.py."""
    name = os.path.basename(script)
    found = any(os.path.exists(os.path.join(it, name)) for it in sys.path)
    return found and name != "tile_game.py"


def load(script: str) -> CodeType:
    """Compile the student's script, and let it import the files beside it."""
    with open(script, "rb") as file:
        source = file.read()
    place = len(sys.path) if hides_a_module(script) else 0
    sys.path.insert(place, os.path.dirname(script))
    sys.excepthook = show_traceback
    os.write(2, READY)
    return compile(source, script, "exec", dont_inherit=True)


def seed_random(script: str) -> set[str]:
    """Make `random` repeat itself. Return the modules that must stay loaded."""
    helper = os.path.join(os.path.dirname(script), "random.py")
    if helper != script and os.path.exists(helper):
        return set()  # To this student, `import random` means their own file.
    import random

    random.seed(0)
    return {"random"}


def show_traceback(
    kind: type[BaseException],
    fault: BaseException,
    frames: TracebackType | None,
) -> None:
    """Report an uncaught exception as Python does, without our own frames."""
    while frames and frames.tb_frame.f_code.co_filename.startswith(HERE):
        frames = frames.tb_next
    sys.__excepthook__(kind, fault.with_traceback(frames), frames)


def run_script(command: list[str]) -> None:
    """Do as `python SCRIPT ARGUMENT...` does."""
    script = os.path.abspath(command[0])
    sys.argv = command
    module = new_main_module()
    module.__file__ = script
    exec(load(script), vars(module))


def run_call(command: list[str]) -> None:
    """Import a script under its own name, so its `__main__` block is not run."""
    script, expression, value_file = command
    sys.argv = [script]
    new_main_module()
    name = os.path.splitext(os.path.basename(script))[0]
    if hides_a_module(script) or name in sys.modules or "." in name:
        name = "submission"
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = script
    caller.call(load(script), module, expression, value_file)


def run_worker(command: list[str]) -> None:
    """Do as `python -c CODE ARGUMENT...` does."""
    flag, code, *arguments = command
    sys.argv = [flag, *arguments]
    exec(code, vars(new_main_module()))


def main(usual_modules: set[str]) -> None:
    """`usual_modules` are the modules that Python loads for any script."""
    start, kind, guard, seconds, megabytes, *words = sys.argv
    first = words.index("--")
    second = words.index("--", first + 1)
    readable, writable = words[:first], words[first + 1 : second]
    rules, command = words[: second + 1], words[second + 1 :]

    if kind != "worker":  # A worker inherits the limits and Landlock's rules.
        set_limits(int(seconds), int(megabytes))
        if guard == "landlock":
            landlock.confine(readable, writable)
    if kind == "program":
        become_program(command)

    workers.confine_workers(
        [start, "worker", guard, seconds, megabytes, *rules]
    )
    workers.separate_shared_memory(memory_prefix(writable[-1]))
    if kind != "worker":
        usual_modules |= seed_random(command[0])
    # Forget what we imported, since a student's file may have the same name.
    for name in set(sys.modules) - usual_modules:
        if not name.startswith(LASTING_MODULES):
            del sys.modules[name]
    audit_hook.Hook(readable, writable).install(guard == "landlock")
    runners = {"script": run_script, "call": run_call, "worker": run_worker}
    runners[kind](command)
