"""Write the value that a student's function returned, in plain words and numbers.

`[<Way.UP: 1>, np.int64(5)]` shows how a value is stored. The checker needs what
it means: `['UP', 5]`. We recognise values by their attributes, because importing
`enum` or `dataclasses` would slow down every run, and numpy may not be installed.
"""

from __future__ import annotations

TYPE_CHECKING = False  # Importing `typing` would slow down every run.
if TYPE_CHECKING:
    from typing import Any

DIRECTIONS = {"up", "down", "left", "right", "u", "d", "l", "r"}

# A list of moves or of boards is not nested deeper than this. A node that refers
# to its parent is, and may even refer to itself. We leave what is deeper as it is.
DEEPEST = 6


class Verbatim(str):
    """Text that has no quotes round it, even within a list."""

    def __repr__(self) -> str:
        return self


def as_text(value: object) -> str:
    return str(plain(value, DEEPEST))


def plain(value: Any, depth: int) -> object:
    """The same value, made of strings, numbers, tuples, lists and dicts."""
    kind: Any = type(value)
    if kind in (int, bool, str, bytes, type(None)) or not depth:
        return value
    if hasattr(kind, "__members__"):
        return meaning_of_member(value)
    if hasattr(kind, "tolist"):  # One of numpy's arrays, numbers or strings.
        return plain(value.tolist(), depth - 1)
    if kind is float:  # numpy's boards often hold 1.0 for tile 1.
        return int(value) if value.is_integer() else value
    if kind.__str__ is not object.__str__:  # Its author says how to show it.
        text = str(value)
        return Verbatim(f"\n{text}\n" if "\n" in text else text)
    if (fields := fields_of(value)) is not None:
        return {name: plain(it, depth - 1) for name, it in fields.items()}
    if isinstance(value, tuple):
        return tuple(plain(it, depth - 1) for it in value)
    if isinstance(value, list) or is_collection(kind):
        return [plain(it, depth - 1) for it in value]
    return value


def meaning_of_member(member: Any) -> object:
    """A member of an Enum stands for its name, unless its value is a direction.

    So `UP = (-1, 0)` and `UP = "w"` both mean UP, and `NORTH = "up"` means up.
    """
    members = type(member).__members__.values()
    if all(str(it.value).lower() in DIRECTIONS for it in members):
        return member.value
    return member.name


def fields_of(value: Any) -> dict[object, object] | None:
    """The parts of a dict, a named tuple or a dataclass, with their names."""
    if isinstance(value, dict):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value))
    if hasattr(value, "__dataclass_fields__") and has_generated_repr(value):
        fields = value.__dataclass_fields__.values()
        return {
            it.name: getattr(value, it.name, None) for it in fields if it.repr
        }
    return None


def has_generated_repr(value: Any) -> bool:
    """`dataclasses` wraps the `__repr__` that it writes for a class."""
    return hasattr(type(value).__repr__, "__wrapped__")


def is_collection(kind: type) -> bool:
    """Is this a deque, a generator or the like?

    A class with a `__repr__` of the student's own, such as a board that can be
    looped over, is better shown by that.
    """
    has_own_repr = hasattr(kind.__repr__, "__code__")
    is_iterator = hasattr(kind, "__next__")
    return is_iterator or (hasattr(kind, "__iter__") and not has_own_repr)
