"""Watches which lines of the project run."""

from __future__ import annotations

import contextlib
import dis
import functools
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType, ModuleType
from typing import TYPE_CHECKING, Any, Callable

from .background import other_threads
from .channel import Message
from .limits import Cut
from .project import project_path

if TYPE_CHECKING:
    import pytest

Trace = Callable[[FrameType, str, Any], Any]

_MOST_IMPORT_LINES = 200_000
_IMPORT_SECONDS = 20
# The hooks in which a conftest.py does what it might as well do at import.
_SET_UP_HOOKS = {
    *("pytest_configure", "pytest_sessionstart", "pytest_generate_tests"),
    *("pytest_collection_modifyitems", "pytest_collection_finish"),
}
_JUMPS = {*dis.hasjrel, *dis.hasjabs}


class Watcher:
    """Follows the project's frames during one check. Each line that it sees takes a step."""

    _current: Watcher | None = None

    def __init__(self, watch: Message, step: Callable[[], None]) -> None:
        self._step = step
        self._steps = 0

    @classmethod
    def prepare(cls) -> None:
        """Readies the threads that start from now on, since a running one cannot be traced."""
        threading.settrace(Watcher._on_call_in_thread)

    @staticmethod
    def _on_call_in_thread(frame: FrameType, event: str, arg: Any) -> Trace | None:
        watcher = Watcher._current
        return watcher._on_call(frame, event, arg) if watcher else None

    def start(self) -> None:
        Watcher._current = self
        Watcher.prepare()
        for innermost in other_threads():  # such as one that waits in a loop for work
            for frame, _ in traceback.walk_stack(innermost):
                frame.f_trace = self._on_call(frame, "call", None)
        sys.settrace(self._on_call)

    def stop(self) -> None:
        sys.settrace(None)
        threading.settrace(None)
        Watcher._current = None

    def findings(self) -> Message:
        return {}

    def enter(self, frame: FrameType, path: str) -> Trace | None:
        """Returns the function that is to follow a frame, if any is."""
        return self._count

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Trace | None:
        path = project_path(frame.f_code.co_filename)
        return self.enter(frame, path) if path else None

    def _count(self, frame: FrameType, event: str, arg: Any) -> Trace:
        if event == "line":
            self._steps += 1
            self._step()
        return self._count


class LineWatcher(Watcher):
    """Notes when each line last ran."""

    def __init__(self, watch: Message, step: Callable[[], None]) -> None:
        super().__init__(watch, step)
        self._lines: dict[str, dict[int, int]] = {}
        self._functions: list[tuple[str, CodeType, bool]] = []
        self._followers: dict[int, Trace | None] = {}
        self._alive: list[CodeType] = []  # so that no id above is used again

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Trace | None:
        try:
            return self._followers[id(frame.f_code)]
        except KeyError:
            self._alive.append(frame.f_code)
            follower = self._followers[id(frame.f_code)] = super()._on_call(frame, event, arg)
            return follower

    def enter(self, frame: FrameType, path: str) -> Trace | None:
        follower = self._follower(path, frame.f_code)
        self._functions.append((path, frame.f_code, follower is not None))
        return follower

    def _follower(self, path: str, code: CodeType) -> Trace | None:
        lines, step = self._lines.setdefault(path, {}), self._step

        def follow(frame: FrameType, event: str, arg: Any) -> None:
            if event == "line":
                lines[frame.f_lineno] = self._steps = self._steps + 1
                step()

        return follow

    def findings(self) -> Message:
        functions: dict[str, list[Message]] = {}
        for path, code, followed in list(self._functions):
            functions.setdefault(path, []).append({**span_of(code), "followed": followed})
        lines = {path: _without_gaps(lines) for path, lines in list(self._lines.items())}
        return {"lines": lines, "functions": functions, "steps": self._steps}


class FocusWatcher(LineWatcher):
    """Notes only whether lines ran, and only in some functions. The others count whole."""

    def __init__(self, watch: Message, step: Callable[[], None]) -> None:
        super().__init__(watch, step)
        self._focus: dict[str, list[int]] = watch.get("focus", {})

    def _follower(self, path: str, code: CodeType) -> Trace | None:
        if code.co_firstlineno not in self._focus.get(path, ()) or _is_straight(code):
            return None
        lines = self._lines.setdefault(path, {})

        def follow(frame: FrameType, event: str, arg: Any) -> None:
            lines[frame.f_lineno] = 0

        return follow


class ImportWatcher(LineWatcher):
    """Notes the lines that run while the project is imported, and leaves pytest at full speed."""

    def __init__(self) -> None:
        super().__init__({}, self._limit_detail)
        self._execute = SourceFileLoader.exec_module
        self._unhook: Callable[[], None] = lambda: None

    def follow_hooks(self, plugins: pytest.PytestPluginManager) -> None:
        calls: list[contextlib.ExitStack] = []

        def before(name: str, hooks: Sequence[Any], _: object) -> None:
            calls.append(contextlib.ExitStack())
            if name in _SET_UP_HOOKS and not sys.gettrace() and any(map(_is_own_hook, hooks)):
                calls[-1].enter_context(self.following())

        self._unhook = plugins.add_hookcall_monitoring(before, lambda *_: calls.pop().close())

    def start(self) -> None:
        def execute(loader: SourceFileLoader, module: ModuleType) -> None:
            if sys.gettrace() or not project_path(loader.path):
                return self._execute(loader, module)
            with self.following():
                return self._execute(loader, module)

        SourceFileLoader.exec_module = execute  # type: ignore[assignment, method-assign]

    @contextlib.contextmanager
    def following(self) -> Iterator[None]:
        signal.signal(signal.SIGVTALRM, _give_up)
        signal.setitimer(signal.ITIMER_VIRTUAL, _IMPORT_SECONDS)
        Watcher.start(self)
        try:
            yield
        finally:
            Watcher.stop(self)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def stop(self) -> None:
        SourceFileLoader.exec_module = self._execute  # type: ignore[method-assign]
        self._unhook()

    def findings(self) -> Message:
        if self._steps >= _MOST_IMPORT_LINES:
            for path, code, _ in self._functions:
                self._lines.setdefault(path, {}).update(dict.fromkeys(_lines_of(code), 0))
        return {"lines": super().findings()["lines"]}

    def _limit_detail(self) -> None:
        """After much work at import, every function that is entered counts whole."""
        if self._steps >= _MOST_IMPORT_LINES:
            sys._getframe(2).f_trace_lines = False


def span_of(code: CodeType) -> Message:
    return {"first": code.co_firstlineno, "last": max(_lines_of(code), default=0)}


def _is_own_hook(hook: Any) -> bool:
    code = getattr(hook.function, "__code__", None)
    return bool(code and project_path(code.co_filename))


def _give_up(signum: int, frame: FrameType | None) -> None:
    raise Cut


@functools.cache
def _is_straight(code: CodeType) -> bool:
    """Such a function runs all of its lines whenever it returns."""
    nests = any(type(constant) is CodeType for constant in code.co_consts)
    catches = getattr(code, "co_exceptiontable", b"")
    return not (nests or catches) and _JUMPS.isdisjoint(code.co_code[::2])


@functools.cache
def _lines_of(code: CodeType) -> list[int]:
    return [line for _, line in dis.findlinestarts(code) if line]


def _without_gaps(lines: dict[int, int]) -> dict[int, int]:
    """Some instructions, such as the whole of an empty module, are on no line."""
    return {line: step for line, step in list(lines.items()) if line}
