"""Follows the objects that variables lead to, and notes each state that they are seen in."""

from __future__ import annotations

import collections
import enum
import itertools
import sys
import weakref
from collections.abc import Iterable
from typing import Any

from . import tables
from .channel import Message
from .show import attributes, is_atom, per_class, show

_FIRST_ITEMS, _LAST_ITEMS = 30, 10
_MOST_FIELDS = 60
_MOST_PARTS = 1000  # that are read at one moment, the nearest first
_ROOM = 200
_MACHINERY = ("_pytest", "pluggy", "unittest", "threading", "logging", "asyncio")
_SEQUENCES: tuple[Any, ...] = (list, tuple, collections.deque)

Part = tuple[str, str, int]  # a name, and either a text or the number of an object


class _Known:
    """An object that has been seen. It is held weakly if it can be, so that it dies on time."""

    __slots__ = ("held", "number", "state", "versions", "weak")

    def __init__(self, value: object, number: int) -> None:
        self.number = number
        self.state: object = None
        self.versions: list[Message] = []
        self.weak = type(value).__weakrefoffset__ != 0
        self.held: Any = weakref.ref(value) if self.weak else value

    def value(self) -> Any:
        return self.held() if self.weak else self.held


class Heap:
    """Runs none of the project's code."""

    def __init__(self) -> None:
        self.objects: list[Message] = []
        self._known: dict[int, _Known] = {}
        self._held: dict[int, _Known] = {}
        self._waiting: collections.deque[_Known] = collections.deque()
        self._in_view: dict[int, _Known] = {}

    def look(self, named: Iterable[tuple[str, object]], tick: int) -> list[Message]:
        """Describes some variables, and notes what has changed in all that they lead to."""
        self._release()
        earlier, self._in_view = self._in_view, {}
        values = [self._part(name, value) for name, value in named]
        room = _MOST_PARTS
        while self._waiting:
            room -= self._read(self._waiting.popleft(), tick, room > 0)
        # A line may change an object and then leave it behind, as in `f(items.pop())`.
        in_view = dict(self._in_view)
        for number, known in earlier.items():
            if number not in in_view and known.state and known.value() is not None:
                self._read(known, tick, True)
        self._waiting.clear()
        self._in_view = in_view
        return [_message(part) for part in values]

    def _release(self) -> None:
        """Lets go of what nothing else holds. Until then, no other object can take its id."""
        while dead := [key for key, it in self._held.items() if sys.getrefcount(it.held) <= 2]:
            for key in dead:
                self._held.pop(key).held = None
                del self._known[key]

    def _part(self, name: str, value: object) -> Part:
        if _is_leaf(type(value)):
            return name, show(value, _ROOM), 0
        known = self._known.get(id(value))
        if not known or known.value() is not value:
            known = self._known[id(value)] = _Known(value, len(self.objects) + 1)
            self.objects.append({**_kind_of(type(value)), "versions": known.versions})
            if not known.weak:
                self._held[id(value)] = known
        if known.number not in self._in_view:
            self._in_view[known.number] = known
            self._waiting.append(known)
        return name, "", known.number

    def _read(self, known: _Known, tick: int, affordable: bool) -> int:
        """Returns the cost, in parts."""
        try:
            state = self._state(known.value()) if affordable else None
        except Exception:  # another thread is changing it, or it is half made
            state = None
        if state != known.state:
            known.state = state
            version: Message = {"tick": tick, "unread": True}
            if state:
                parts = [_message(part) for part in state[0]]
                version = {"tick": tick, "parts": parts, "more": state[1], "heading": state[2]}
            known.versions.append(version)
        return len(state[0]) + 1 if state else 0

    def _state(self, value: Any) -> tuple[list[Part], int, str]:
        if tables.is_table(type(value)):
            rows, more = tables.corner(value)
            parts = [(f"[{show(key)}]", show(row, _ROOM), 0) for key, row in rows]
            return parts, more, tables.heading(value)
        items, size = _items(value)
        fields = _fields(value)
        more = size - len(items) + max(len(fields) - _MOST_FIELDS, 0)
        return [self._part(*part) for part in items + fields[:_MOST_FIELDS]], more, ""


def _message(part: Part) -> Message:
    name, text, number = part
    return {"name": name, "object": number} if number else {"name": name, "repr": text}


@per_class
def _is_leaf(kind: type) -> bool:
    if tables.is_table(kind):
        return False
    if is_atom(kind) or issubclass(kind, enum.Enum):
        return True
    if issubclass(kind, (dict, set, frozenset, *_SEQUENCES)):
        return False
    return kind.__module__ == "builtins" or str(kind.__module__).partition(".")[0] in _MACHINERY


def _kind_of(kind: type) -> Message:
    forms = [(dict, "mapping"), ((set, frozenset), "set"), (_SEQUENCES, "sequence")]
    form = next((form for base, form in forms if issubclass(kind, base)), "")  # type: ignore[arg-type]
    if hasattr(kind, "_fields") and issubclass(kind, tuple):
        form = ""
    return {"class": kind.__name__, "form": "table" if tables.is_table(kind) else form}


def _items(value: Any) -> tuple[list[tuple[str, Any]], int]:
    """Returns both ends of a container, and its size."""
    kind = type(value)
    if issubclass(kind, dict):
        # An OrderedDict keeps its order apart from the dict that it is.
        mapping: Any = (
            collections.OrderedDict if issubclass(kind, collections.OrderedDict) else dict
        )
        pairs = mapping.items(value)
        ends = _ends(iter(pairs), reversed(pairs), len(pairs))
        return [(f"[{show(key)}]", item) for _, (key, item) in ends], len(pairs)
    for base in _SEQUENCES:
        if issubclass(kind, base):
            size = base.__len__(value)
            backwards = (base.__getitem__(value, -1 - i) for i in range(size))
            ends = _ends(base.__iter__(value), backwards, size)
            if base is tuple and len(names := getattr(kind, "_fields", ())) == size:
                return [(names[i], item) for i, item in ends], size
            return [(f"[{i}]", item) for i, item in ends], size
    for base in (set, frozenset):
        if issubclass(kind, base):
            some = itertools.islice(base.__iter__(value), _FIRST_ITEMS + _LAST_ITEMS)
            named = [(f"{{{show(item)}}}", item) for item in some]
            return sorted(named, key=lambda part: part[0]), base.__len__(value)
    if issubclass(kind, BaseException):
        return [("args", BaseException.args.__get__(value))], 1  # type: ignore[attr-defined]
    return [], 0


def _ends(forwards: Iterable[Any], backwards: Iterable[Any], size: int) -> list[tuple[int, Any]]:
    last = range(size - 1, max(size - _LAST_ITEMS, _FIRST_ITEMS) - 1, -1)
    return [*zip(range(_FIRST_ITEMS), forwards), *reversed(list(zip(last, backwards)))]


def _fields(value: object) -> list[tuple[str, Any]]:
    fields = attributes(value).items()
    unittest = sys.modules.get("unittest")
    if unittest and issubclass(type(value), unittest.TestCase):
        return [field for field in fields if not field[0].startswith("_")]  # the rest is unittest's
    if issubclass(type(value), (OSError, ImportError, collections.defaultdict)):
        return [item for item in fields if item[1] is not None and item[0] != "default_factory"]
    return list(fields)
