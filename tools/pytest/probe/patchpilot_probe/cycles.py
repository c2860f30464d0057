"""Show that a running loop will never end: it returns to a state that it was in before.

That lets a hang be told from a slow test at once, with no long wait. The check gives up on a loop
that touches anything it cannot see into, such as the clock, a file, a generator or a thread.
"""

from __future__ import annotations

import ast
import collections
import pickle
import re
import sys
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

MAX_PASSES = 100
MAX_STATE = 1 << 18
PURE_MODULES = {"builtins", "math", "_heapq", "_bisect", "_operator", "unicodedata"}
PURE_TYPES = (str, bytes, bytearray, int, float, list, tuple, dict, set, frozenset)
MORE_PURE_TYPES = (collections.deque, re.Pattern, re.Match)


class Snapshot(pickle.Pickler):
    """The bytes of some values, with code and classes standing for themselves."""

    def __init__(self, values: object) -> None:
        self.data = b""
        super().__init__(self)
        self.dump(values)

    def write(self, data: Any) -> None:
        self.data += data
        if len(self.data) > MAX_STATE:
            raise OverflowError

    def persistent_id(self, value: object) -> object:
        if isinstance(value, FunctionType):
            return id(value), [cell.cell_contents for cell in value.__closure__ or ()]
        return id(value) if isinstance(value, (ModuleType, type)) else None


def names_read(loop: ast.While) -> set[str]:
    """Return the names that can steer a loop. One that is only ever added to cannot."""
    receivers = set()
    for node in ast.walk(loop):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            method = node.value.func
            if isinstance(method, ast.Attribute) and method.attr in ("append", "extend"):
                receivers.add(method.value)
    return {
        node.id
        for node in ast.walk(loop)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node not in receivers
    }


def is_pure(function: BuiltinFunctionType) -> bool:
    owner = function.__self__
    if isinstance(owner, ModuleType):
        return owner.__name__ in PURE_MODULES and function.__name__ not in ("open", "input")
    return isinstance(owner, PURE_TYPES + MORE_PURE_TYPES)


class CycleCheck:
    """Traces one loop from now until it has an answer or is stopped."""

    def __init__(self, frame: FrameType, loop: ast.While) -> None:
        self.frame, self.loop, self.names = frame, loop, sorted(names_read(loop))
        self.callees: dict[CodeType, dict[str, object]] = {}
        self.states: set[bytes] = set()
        self.repeats = self.in_body = self.begun = False
        self.previous: Any = None
        if len(sys._current_frames()) == 1:
            self.previous = sys.gettrace(), sys.getprofile(), frame.f_trace
            frame.f_trace = self.on_line
            sys.setprofile(self.on_call)
            sys.settrace(lambda *_: None)

    def stop(self) -> None:
        if self.previous:
            (trace, profile, self.frame.f_trace), self.previous = self.previous, None
            sys.settrace(trace)
            sys.setprofile(profile)

    def on_call(self, frame: FrameType, event: str, function: Any) -> None:
        if not self.begun:  # still on the way out of the signal handler
            return
        if event == "call":
            self.callees[frame.f_code] = frame.f_globals
        elif event == "c_call" and not is_pure(function):
            self.stop()

    def on_line(self, frame: FrameType, event: str, _: object) -> None:
        self.begun = True
        line = frame.f_lineno or self.loop.lineno
        if event == "return" or not self.loop.lineno <= line <= (self.loop.end_lineno or line):
            self.stop()
        elif event == "line":
            if line == self.loop.lineno and self.in_body:
                self.on_pass()
            self.in_body = line >= self.loop.body[0].lineno

    def on_pass(self) -> None:
        scope = collections.ChainMap(dict(self.frame.f_locals), self.frame.f_globals)
        values = [scope.get(name) for name in self.names]
        values += [
            space.get(name) for code, space in self.callees.items() for name in code.co_names
        ]
        try:
            state = Snapshot(values).data
        except Exception:  # whatever cannot be pickled may be changing unseen
            self.stop()
            return
        self.repeats = state in self.states
        self.states.add(state)
        if self.repeats or len(self.states) > MAX_PASSES:
            self.stop()
