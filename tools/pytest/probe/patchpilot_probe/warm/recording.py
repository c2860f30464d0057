"""Watches the variables on chosen lines, or the order in which a test runs its lines."""

from __future__ import annotations

import collections
import dis
import linecache
import re
import types
from types import FrameType
from typing import Any, Callable

from .channel import Message
from .project import project_path
from .show import fields, show
from .tracing import Trace, Watcher

_FIRST_TICKS = _LAST_TICKS = 1000
_VISITS = 20  # once the first ticks are used up, a line is kept only this many times
_MOST_VISITS_READ = 200
_MOST_VALUES = 6
_NAMES = re.compile(r"(?<![\w.'\"])([A-Za-z_]\w*)(?:\.(\w+))?")
_TARGETS = re.compile(r"\s*((async )?for .+? in\b|[\w., *]+(\[.*?\])?(:[^=]+)? ?[-+*/|&%^]*=(?!=))")
NOT_DATA = (type, types.FunctionType, types.BuiltinFunctionType, types.ModuleType)


class ValueWatcher(Watcher):
    """Keeps what each chosen line read when it last ran, and what it assigned."""

    def __init__(self, watch: Message, step: Callable[[], None]) -> None:
        super().__init__(watch, step)
        self._wanted = {path: set(lines) for path, lines in watch["focus"].items()}
        self._values: dict[str, dict[int, list[Message]]] = collections.defaultdict(dict)
        self._visits: collections.Counter[tuple[str, int]] = collections.Counter()

    def enter(self, frame: FrameType, path: str) -> Trace | None:
        wanted = self._wanted.get(path, set())
        running = 0  # the chosen line that this frame is on, if it is being read
        read: dict[str, str] = {}

        def follow(frame: FrameType, event: str, arg: Any) -> Trace:
            nonlocal running, read
            if running and event != "exception":
                self._keep(path, running, frame, read)
                if event == "return" and exit_verb(frame) == "returns":
                    self._values[path][running].append({"name": "return", "repr": show(arg, 40)})
                running = 0
            if event == "line":
                if frame.f_lineno in wanted:
                    self._visits[path, frame.f_lineno] += 1
                    if self._visits[path, frame.f_lineno] <= _MOST_VISITS_READ:
                        running, read = (
                            frame.f_lineno,
                            _values_in(frame, _text(frame, frame.f_lineno)),
                        )
                self._step()
            return follow

        return follow

    def _keep(self, path: str, line: int, frame: FrameType, read: dict[str, str]) -> None:
        targets = _TARGETS.match(_text(frame, line))
        assigned = _values_in(frame, targets.group()) if targets else {}
        values = [
            {"name": name, "repr": text} for name, text in {**assigned, **read, **assigned}.items()
        ]
        self._values[path][line] = values[:_MOST_VALUES]

    def findings(self) -> Message:
        return {"values": self._values}


class RouteWatcher(Watcher):
    """Keeps the order of a test's lines: its start whole, then its end without long repeats."""

    def __init__(self, watch: Message, step: Callable[[], None]) -> None:
        super().__init__(watch, step)
        self._first: list[Message] = []
        self._last: collections.deque[Message] = collections.deque(maxlen=_LAST_TICKS)
        self._visits: collections.Counter[tuple[int, int]] = collections.Counter()
        self._seen = 0

    def enter(self, frame: FrameType, path: str) -> Trace | None:
        return self._follow

    def findings(self) -> Message:
        return {"ticks": [*self._first, *self._last]}

    def _follow(self, frame: FrameType, event: str, arg: Any) -> Trace:
        if event != "exception" and frame.f_lineno and self._keeps(frame):
            place = {"path": project_path(frame.f_code.co_filename), "line": frame.f_lineno}
            ticks = self._first if len(self._first) < _FIRST_TICKS else self._last
            ticks.append({"stack": [place]})
        if event == "line":
            self._step()
        return self._follow

    def _keeps(self, frame: FrameType) -> bool:
        self._seen += 1
        if self._seen <= _FIRST_TICKS + _LAST_TICKS:
            return True
        self._visits[id(frame.f_code), frame.f_lineno] += 1
        return self._visits[id(frame.f_code), frame.f_lineno] <= _VISITS


def exit_verb(frame: FrameType) -> str:
    """A trace function hears "return" however a frame is left; the last instruction tells how."""
    instruction = dis.opname[frame.f_code.co_code[frame.f_lasti]]
    if "RETURN" in instruction:
        return "returns"
    return "yields" if "YIELD" in instruction or instruction == "RESUME" else "raises"


def _text(frame: FrameType, line: int) -> str:
    return linecache.getline(frame.f_code.co_filename, line)


def _values_in(frame: FrameType, text: str) -> dict[str, str]:
    found = {}
    scope = collections.ChainMap(dict(frame.f_locals), frame.f_globals)
    for name, attribute in _NAMES.findall(text):
        if name not in scope or issubclass(type(scope[name]), NOT_DATA):
            continue
        if attribute and attribute in (own := fields(scope[name])):
            found[f"{name}.{attribute}"] = own[attribute]
        elif name != "self":
            found[name] = scope[name]
    return {name: show(value, 40) for name, value in found.items()}
