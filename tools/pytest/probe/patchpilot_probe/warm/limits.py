"""Cuts code that does not end: by a count of steps, with clocks behind it."""

from __future__ import annotations

import ast
import builtins
import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Callable, NoReturn

_STEP = "__patchpilot_step__"
_MOST_SWALLOWED_CUTS = 50
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LOOPS = (ast.While, ast.For, ast.AsyncFor)
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class Cut(BaseException):
    """Unwinds code that has used up its steps."""


class Limits:
    """The allowance of the check that is running.

    Catching Cut gains nothing: the check counts as exhausted all the same, and every later step
    raises again. Code that still goes on, or runs out of time, is abandoned with its process.
    """

    def __init__(self) -> None:
        self._abandon: Callable[[], NoReturn] = sys.exit
        self._announce: Callable[[float], None] = lambda seconds: None
        self._left = sys.maxsize
        self._set_up = 0.0
        self.exhausted = False
        setattr(builtins, _STEP, self.step)

    def enforce(self, abandon: Callable[[], NoReturn], announce: Callable[[float], None]) -> None:
        """`announce` is told of any seconds that are given on top of the check's own."""
        self._abandon, self._announce = abandon, announce
        signal.signal(signal.SIGVTALRM, lambda *_: abandon())

    def start(self, steps: int, seconds: float, set_up: float = 0) -> None:
        self._left, self._set_up, self.exhausted = steps or sys.maxsize, set_up, False
        _set_clocks(seconds)

    @contextlib.contextmanager
    def sharing(self) -> Iterator[None]:
        """Times a shared fixture apart: in the whole suite, another test may have paid for it."""
        set_up, own = self._set_up, signal.getitimer(signal.ITIMER_VIRTUAL)[0]
        if not set_up or not own:
            yield
            return
        self._set_up = 0  # the fixtures that it asks for are a part of it
        self._announce(set_up)
        _set_clocks(own + set_up)
        try:
            yield
        finally:
            self._set_up = set_up
            _set_clocks(own)
            self._announce(0)

    def stop(self) -> None:
        self._left = sys.maxsize
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)

    def step(self) -> None:
        self._left -= 1
        if self._left < 0:
            self.exhausted = True
            # To unwind another thread would leave the test waiting for it.
            if self._left < -_MOST_SWALLOWED_CUTS or self._is_in_thread():
                self._abandon()
            raise Cut

    def _is_in_thread(self) -> bool:
        return threading.current_thread() is not threading.main_thread()


def _set_clocks(seconds: float) -> None:
    # Both clocks count CPU time, so a busy machine cuts nothing. The second signal has no
    # handler: it ends the process even inside a call that never returns to the interpreter.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    signal.setitimer(signal.ITIMER_PROF, 1.5 * seconds + 0.03)


def count_steps(node: ast.AST) -> None:
    """Makes each call of a function below node, and each turn of a loop, take one step."""
    for block in _BLOCKS:
        for statement in getattr(node, block, ()):
            count_steps(statement)
    if isinstance(node, _FUNCTIONS + _LOOPS):
        documented = isinstance(node, _FUNCTIONS) and ast.get_docstring(node, False) is not None
        node.body.insert(int(documented), _step_before(node.body[0]))


def _step_before(statement: ast.stmt) -> ast.stmt:
    line = statement.lineno
    name = ast.Name(_STEP, ast.Load(), lineno=line, col_offset=0)
    return ast.Expr(ast.Call(name, [], [], lineno=line, col_offset=0), lineno=line, col_offset=0)
