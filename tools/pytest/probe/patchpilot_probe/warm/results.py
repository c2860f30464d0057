"""Notes what calls give back, so that two versions of the code can be compared on one test."""

from __future__ import annotations

import inspect
from types import FrameType
from typing import Any, Callable

from .channel import Message
from .project import project_path
from .show import show
from .tracing import Trace, Watcher

_MOST_CALLS = 40
_ROOM = 600


class ResultWatcher(Watcher):
    """Keeps the calls that tests make themselves, and those of the functions in focus."""

    def __init__(self, watch: Message, step: Callable[[], None]) -> None:
        super().__init__(watch, step)
        self._focus: dict[str, list[int]] = watch.get("focus") or {}
        self._tests = set(watch.get("tests") or ())
        self._results: list[Message] = []
        self._calls = {True: 0, False: 0}  # by whether they are in focus

    def enter(self, frame: FrameType, path: str) -> Trace | None:
        focused = frame.f_code.co_firstlineno in self._focus.get(path, ())
        if self._calls[focused] >= _MOST_CALLS or self._is_test(path):
            return None
        if not focused and not self._is_test(_caller(frame)):
            return None
        self._calls[focused] += 1
        operands = _operands(frame)
        given = show(operands, _ROOM)
        raised: list[type] = []

        def follow(frame: FrameType, event: str, arg: Any) -> Trace:
            if event == "exception":
                raised[:] = arg[:1]
            elif event == "return":
                gave = raised[0].__name__ if raised and arg is None else show(arg, _ROOM)
                left = show(operands, _ROOM)
                name = frame.f_code.co_name
                self._results.append({"function": name, "given": given, "gave": gave, "left": left})
            else:
                raised.clear()
            return follow

        return follow

    def findings(self) -> Message:
        return {"results": self._results}

    def _is_test(self, path: str) -> bool:
        return path in self._tests or path.endswith("conftest.py")


def _caller(frame: FrameType) -> str:
    """Returns the file of the nearest caller that is the project's."""
    caller = frame.f_back
    while caller:
        if path := project_path(caller.f_code.co_filename):
            return path
        caller = caller.f_back
    return ""


def _operands(frame: FrameType) -> list[Any]:
    names, more, more_named, values = inspect.getargvalues(frame)
    return [values.get(name) for name in (*names, more, more_named) if name]
