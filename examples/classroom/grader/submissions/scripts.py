"""Choose which of a student's files to run, and never choose our own solver."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePath

from common import tile_game

from .archives import File, Unusable, is_other_archive, visible

# A file is a copy of our solver if it defines PuzzleError and at least this
# many of the solver's other functions and classes. Every release passes that
# test, even with small edits, and so do its sections 1 to 5 by themselves.
SHARED_NAMES = 15

# A test's path, such as test_solver.py, solver_test.py or tests/boards.py.
TEST = r"(?i)(.*/)?(tests?/.*|(conf|unit)?test[^/]*|[^/]*[_-]tests?\.\w+)"
NEVER_THE_SCRIPT = "__init__.py", "setup.py"

LARGEST_TO_PARSE = 2**20  # Bytes. A larger file is data, and slow to parse.


class ScriptFinder:
    def __init__(
        self, name: str, suffix: str | None, extras: list[Path]
    ) -> None:
        """
        name:   the file name that the course asks for, such as tile_game.py
        suffix: the ending that other scripts have, or None to choose no script
        extras: the files that --with gives to everybody
        """
        self.name, self.suffix = name, suffix
        self.our_names = names_defined(Path(tile_game.__file__).read_bytes())
        shared = [
            path for extra in extras for path in (extra, *extra.glob("**/*.py"))
        ]
        self.solver_is_shared = any(
            self.is_our_solver(path.read_bytes())
            for path in shared
            if path.suffix == ".py" and path.is_file()
        )

    def is_our_solver(self, source: bytes) -> bool:
        shared = names_defined(source) & self.our_names
        return b"PuzzleError" in shared and len(shared) > SHARED_NAMES

    def find(self, files: list[File]) -> PurePath | None:
        """The script's path. Raise Unusable if there is no clear choice."""
        copies = [
            file
            for file in filter(is_python_file, files)
            if self.is_our_solver(file.read())
        ]
        own = [file for file in visible(files) if file not in copies]
        has_own_code = any(map(is_python_file, own))
        if copies and not (self.solver_is_shared and has_own_code):
            raise Unusable(
                f"{path_of(copies[0])} is a copy of the grader's own solver:"
                " hand in only your own code"
            )
        if self.suffix is None:
            return None

        choices = self.choices(own, self.suffix)
        packed = [path for path in map(path_of, own) if is_other_archive(path)]
        if packed and not choices:
            raise Unusable(
                f"the grader opens only zips: unpack {packed[0]}, or make a zip"
            )
        if len(choices) != 1:
            found = sorted({path_of(file) for file in choices or own or files})
            raise Unusable(
                f"the grader cannot tell which file to run: name it {self.name}"
                f" (found {', '.join(found[:5])})"
            )
        return PurePath(*choices[0].parts)

    def choices(self, files: list[File], suffix: str) -> list[File]:
        files = list({file.parts: file for file in files}.values())
        named = [
            it for it in files if it.parts[-1].lower() == self.name.lower()
        ]
        if named:  # A copy further down, as in `old/`, is ignored.
            return [file for file in named if len(file.parts) == 1] or named
        scripts = [it for it in files if it.parts[-1].lower().endswith(suffix)]
        return scripts if len(scripts) == 1 else main_programs(scripts)


def main_programs(scripts: list[File]) -> list[File]:
    """The scripts that are not tests, and that none of the others imports."""
    programs = [
        file for file in scripts if not re.fullmatch(TEST, path_of(file))
    ]
    imported = {name for file in programs for name in imports_of(file)}
    return [
        file
        for file in programs
        if imported.isdisjoint(module_names(file))
        and file.parts[-1] not in NEVER_THE_SCRIPT
    ]


def path_of(file: File) -> str:
    return "/".join(file.parts)


def is_python_file(file: File) -> bool:
    return file.parts[-1].lower().endswith(".py")


def names_defined(source: bytes) -> set[bytes]:
    return set(re.findall(rb"(?m)^(?:def|class) (\w+)", source))


def module_names(file: File) -> set[str]:
    """The file a/b/c.py may be imported as c, as b.c or as a.b.c."""
    parts = PurePath(*file.parts).with_suffix("").parts
    return {".".join(parts[at:]) for at in range(len(parts))}


def imports_of(file: File) -> Iterator[str]:
    """The other modules that a file imports. If it does not parse, none."""
    if file.size > LARGEST_TO_PARSE:
        return
    try:
        with warnings.catch_warnings():
            # Any warnings would be about the student's code.
            warnings.simplefilter("ignore")
            tree = ast.parse(file.read())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            package = f"{node.module}." if node.module else ""
            names.add(node.module or "")
            names |= {package + alias.name for alias in node.names}
    yield from names - module_names(file)
