"""Records a test line by line with its values, or stops at one of its lines to ask a question."""

from __future__ import annotations

import ast
import functools
import inspect
import itertools
import linecache
import signal
import threading
from collections.abc import Iterator
from types import FrameType
from typing import Any, Callable

from .channel import Message
from .evaluate import evaluate
from .heap import Heap
from .limits import Cut
from .project import project_path
from .recording import NOT_DATA, exit_verb
from .show import show
from .tracing import Trace, Watcher

_MOST_VARIABLES = 60
_DEEPEST_STACK = 30
_BLOCKED_SECONDS = 10


class _Call:
    """The trace function of one frame. A generator keeps it from one turn to the next."""

    def __init__(self, watcher: MomentWatcher, number: int) -> None:
        self._see, self.number = watcher.see, number
        self.last: Message = {}
        self.raised: object = None

    def __call__(self, frame: FrameType, event: str, arg: Any) -> Trace:
        self._see(self, frame, event, arg)
        return self


class MomentWatcher(Watcher):
    """Counts every tick, and keeps those in the stretches that it is asked for."""

    def __init__(self, watch: Message, step: Callable[[], None]) -> None:
        super().__init__(watch, step)
        prelude = watch["prelude"]
        self._stretches = [] if prelude else watch.get("stretches", [])
        self._question = None if prelude else watch.get("question")
        self._heap = Heap()
        self._ticks: list[Message] = []
        self._answer: Message | None = None
        self._calls = itertools.count(1)
        self._total = self._total_at_alarm = 0
        self._lock = threading.RLock()

    def start(self) -> None:
        signal.signal(signal.SIGALRM, self._end_if_blocked)
        signal.setitimer(signal.ITIMER_REAL, _BLOCKED_SECONDS, _BLOCKED_SECONDS)
        super().start()

    def stop(self) -> None:
        super().stop()
        signal.setitimer(signal.ITIMER_REAL, 0)

    def _end_if_blocked(self, *_: object) -> None:
        if self._total == self._total_at_alarm and self._total:
            raise Cut
        self._total_at_alarm = self._total

    def enter(self, frame: FrameType, path: str) -> Trace | None:
        return frame.f_trace if type(frame.f_trace) is _Call else _Call(self, next(self._calls))

    def findings(self) -> Message:
        kept = {"ticks": self._ticks, "objects": self._heap.objects}
        return {**kept, "total": self._total, "evaluation": self._answer}

    def see(self, call: _Call, frame: FrameType, event: str, arg: Any) -> None:
        if event == "exception":
            call.raised = show(arg[1] if isinstance(arg[1], BaseException) else arg[0], 200)
            call.last.pop("sets", None)  # the line did not get that far
        elif frame.f_lineno:
            with self._lock:
                number = self._total = self._total + 1
                for first, last in self._stretches:
                    if first <= number <= last:
                        self._keep(call, frame, event, arg, number == first)
            if self._question and self._question["tick"] == number:
                self._ask(frame, self._question)
        if event == "line":
            self._step()

    def _keep(self, call: _Call, frame: FrameType, event: str, arg: Any, resumes: bool) -> None:
        frames = list(itertools.islice(_followed(frame), _DEEPEST_STACK))
        # The calls that began before this stretch get a tick each, for their variables.
        for outer in reversed(range(1, len(frames)) if resumes else ()):
            self._add(frames[outer:], [])
        verb = exit_verb(frame) if event == "return" else ""
        call.last = self._add(frames, [("", arg)] if verb in ("returns", "yields") else [])
        if verb:
            call.last["exit"] = f"{verb} {call.raised if verb == 'raises' else show(arg)}"
        elif sets := _assignments(frame.f_code.co_filename).get(frame.f_lineno):
            call.last["sets"] = sets

    def _add(self, frames: list[FrameType], result: list[tuple[str, object]]) -> Message:
        own, shared = _variables(frames[0])
        values = self._heap.look([*result, *own, *shared], len(self._ticks))
        tick: Message = {"number": self._total, "stack": [_place(f) for f in reversed(frames)]}
        tick.update(zip(("call", "caller"), map(_number, frames)))
        if result:
            tick["result"] = values.pop(0)
        tick.update(locals=values[: len(own)], globals=values[len(own) :])
        self._ticks.append(tick)
        return tick

    def _ask(self, innermost: FrameType, question: Message) -> None:
        frame = next((f for f in _followed(innermost) if _number(f) == question["call"]), None)
        if frame:
            self._add([frame], [])  # by which to tell whether the test has run as it did before
            self._answer = {"error": "it does not finish"}
            self._answer = evaluate(question["expression"], frame)
        raise Cut


def _number(frame: FrameType) -> int:
    return frame.f_trace.number if type(frame.f_trace) is _Call else 0


def _followed(innermost: FrameType) -> Iterator[FrameType]:
    frame: FrameType | None = innermost
    while frame:
        if _number(frame):
            yield frame
        frame = frame.f_back


def _place(frame: FrameType) -> Message:
    code = frame.f_code
    line = frame.f_lineno or code.co_firstlineno
    return {"path": project_path(code.co_filename), "line": line, "function": code.co_name}


def _variables(frame: FrameType) -> tuple[list[tuple[str, Any]], list[tuple[str, Any]]]:
    """Returns a frame's own variables, and the module's data that its code names."""
    code, module = frame.f_code, frame.f_globals
    own = [item for item in frame.f_locals.items() if str(item[0]).isidentifier()]
    if not code.co_flags & inspect.CO_OPTIMIZED:  # the body of a module or a class
        return [item for item in own if _is_data(*item)][-_MOST_VARIABLES:], []
    named = [(name, module[name]) for name in code.co_names if name in module]
    own = [item for item in own if not item[0].startswith("__")]
    return own[:_MOST_VARIABLES], [item for item in named if _is_data(*item)][:_MOST_VARIABLES]


def _is_data(name: str, value: object) -> bool:
    kind = type(value)
    return not (name.startswith("__") or issubclass(kind, NOT_DATA) or kind.__module__ == "typing")


@functools.cache
def _assignments(filename: str) -> dict[int, list[str]]:
    """Returns what each line assigns to. Values alone would miss one that is set to what it was."""
    try:
        tree = ast.parse("".join(linecache.getlines(filename)))
    except (SyntaxError, ValueError):
        return {}
    found = {}
    for node in ast.walk(tree):
        if isinstance(node, (ast.Assign, ast.AugAssign)) and node.lineno == node.end_lineno:
            before = linecache.getline(filename, node.lineno).encode()[: node.col_offset]
            if not before.strip():  # after `if x:` it may not run
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                parts = [part for one in targets for part in getattr(one, "elts", [one])]
                found[node.lineno] = [ast.unparse(part) for part in parts]
    return found
