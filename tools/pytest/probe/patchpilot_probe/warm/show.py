"""Short reprs that run none of the project's code, and so can neither change it nor hang."""

from __future__ import annotations

import collections
import enum
import itertools
import types
from typing import Any, Callable, TypeVar

from . import tables

_BRACKETS: dict[Any, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("{", "}"),
    collections.deque: ("[", "]"),
}
_SCALARS: tuple[Any, ...] = (type(None), bool, int, float, complex, range, slice)
_WELL_BEHAVED = {"datetime", "decimal", "fractions", "pathlib", "re", "uuid", "ipaddress", "typing"}
_HINTS = ("GenericAlias", "UnionType")  # of the module types
_RUNNING = (types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType)
_NAMED = (type, types.FunctionType, types.BuiltinFunctionType, types.ModuleType)
_NUMERIC_ATOMS = ("Timestamp", "Timedelta", "Period", "NaTType", "NAType", "DType", "Dtype")
_DESCRIPTORS = (types.GetSetDescriptorType, types.MemberDescriptorType)
_DEEPEST = 4

Fact = TypeVar("Fact")


def per_class(find: Callable[[type], Fact]) -> Callable[[type], Fact]:
    """Remembers a fact about each class. To hash one could run the code of its metaclass."""
    known: dict[int, tuple[type, Fact]] = {}

    def recall(kind: type) -> Fact:
        if id(kind) not in known:
            known[id(kind)] = kind, find(kind)
        return known[id(kind)][1]

    return recall


def show(value: object, room: int = 80) -> str:
    """Returns at most `room` characters."""
    try:
        text = _show(value, room, _DEEPEST)
    except Exception:
        text = f"<{type(value).__name__}>"
    return text if len(text) <= room else text[: room - 1] + "…"


def fields(value: object) -> dict[str, Any]:
    """Returns an object's own attributes without asking it."""
    found: dict[str, Any] = {}
    for name, member in _storage(type(value)):
        try:
            if name == "__dict__":
                found.update(member.__get__(value))
            else:
                found[name] = member.__get__(value)
        except AttributeError:
            pass  # an empty slot
    return found


def attributes(value: object) -> dict[str, Any]:
    """Returns fields under the names that the source has for them: `__size`, not `_Cache__size`."""
    found: dict[str, Any] = {}
    prefixes = _private_prefixes(type(value))
    for key, item in fields(value).items():
        name = str(key)
        written = name[name.index("__", 1) :] if name.startswith(prefixes) else name
        found[name if written in found else written] = item
    return found


def is_atom(kind: type) -> bool:
    """Such a value is shown whole, and has no parts."""
    plain = kind in _SCALARS or issubclass(kind, (str, bytes, bytearray, int, float, *_NAMED))
    return plain or _is_well_behaved(kind)


@per_class
def _storage(kind: type) -> list[tuple[str, Any]]:
    return [
        (name, member)
        for base in kind.__mro__
        for name, member in vars(base).items()
        if (type(member) is types.MemberDescriptorType and not name.startswith("__"))
        or (name == "__dict__" and type(member) in _DESCRIPTORS)
    ]


@per_class
def _private_prefixes(kind: type) -> tuple[str, ...]:
    return tuple(f"_{base.__name__.lstrip('_')}__" for base in kind.__mro__)


@per_class
def _is_well_behaved(kind: type) -> bool:
    if tables.is_numeric(kind):
        is_number = any(base.__name__ == "generic" for base in kind.__mro__)
        return is_number or kind.__name__.endswith(_NUMERIC_ATOMS)
    module = str(kind.__module__).partition(".")[0]
    return module in _WELL_BEHAVED or (module == "types" and kind.__name__ in _HINTS)


def _show(value: Any, room: int, depth: int) -> str:
    kind = type(value)
    if issubclass(kind, enum.Enum):
        return f"{kind.__name__}.{value._name_}"
    if issubclass(kind, int) and int.bit_length(value) > 4 * room:
        return f"<an int of {int.bit_length(value)} bits>"
    if kind in _SCALARS or _is_well_behaved(kind):
        return repr(value)
    base: Any
    for base in (str, bytes, bytearray):
        if issubclass(kind, base):
            return repr(base.__getitem__(value, slice(room)))
    for base in (int, float):
        if issubclass(kind, base):
            return f"{kind.__name__}({base.__repr__(value)})"
    if issubclass(kind, _NAMED + _RUNNING):
        return f"<{kind.__name__} {value.__name__}>"
    return _show_parts(value, room, depth - 1) if depth else "…"


def _show_parts(value: Any, room: int, depth: int) -> str:
    kind = type(value)
    if tables.is_table(kind):
        rows, more = tables.corner(value)
        keyed = kind.__name__ in ("DataFrame", "Series")
        cells = _join(((f"{show(key)}: " if keyed else "", row) for key, row in rows), room, depth)
        return f"{tables.heading(value)} [{cells}{', …' if more else ''}]"
    if issubclass(kind, dict):
        pairs = ((_show(key, room, depth) + ": ", item) for key, item in dict.items(value))
        text = "{" + _join(pairs, room, depth) + "}"
        return text if kind is dict else f"{kind.__name__}({text})"
    for base, (left, right) in _BRACKETS.items():
        if issubclass(kind, base):
            inner = _join(zip(itertools.repeat(""), base.__iter__(value)), room, depth)
            text = (
                left + inner + ("," if base is tuple and base.__len__(value) == 1 else "") + right
            )
            plain = kind in (list, tuple) or (kind is set and inner)
            return text if plain else f"{kind.__name__}({text if inner else ''})"
    if issubclass(kind, BaseException):
        return f"{kind.__name__}({_join(zip(itertools.repeat(''), value.args), room, depth)})"
    named = [(f"{name}=", item) for name, item in attributes(value).items()]
    return f"{kind.__name__}({_join(named, room, depth)})" if named else f"<{kind.__name__}>"


def _join(labelled: Any, room: int, depth: int) -> str:
    parts = []
    for label, item in labelled:
        if room <= 0:
            parts.append("…")
            break
        parts.append(label + _show(item, room, depth))
        room -= len(parts[-1]) + 2
    return ", ".join(parts)
