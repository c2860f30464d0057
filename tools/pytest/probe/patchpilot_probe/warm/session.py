"""The session: a process that has collected the tests, and forks to run them."""

from __future__ import annotations

import contextlib
import functools
import os
import random
import stat
import sys
from collections.abc import Iterable
from typing import Any, NoReturn

import pytest

from .channel import Channel, Message
from .executor import Executor, Kit
from .forks import Batch, Fork, freeze_heap
from .reach import is_project
from .state import State

_SMALL_SUITE = 1000  # tests
_MOST_FILES = 128


class Session:
    """Keeps a fork that is as good as new from one request to the next."""

    def __init__(self, kit: Kit, seed: Any) -> None:
        self._kit, self._seed = kit, seed
        self._resting: Fork | None = None
        self._resting_state: State | None = None
        self._state_with = functools.lru_cache(maxsize=8)(self._read_state)
        self._offsets = _file_offsets()
        kit.swapper.index()
        freeze_heap()

    def serve(self, channel: Channel) -> NoReturn:
        while request := channel.receive():
            for run in request["runs"]:
                self._kit.suite.match_cases(run)
            state = self._state_for(request["runs"]) if request.get("share") else None
            channel.send(self._run(request["runs"], state))
        os._exit(0)

    def _run(self, runs: list[Message], state: State | None) -> Message:
        if state and self._resting and state is not self._resting_state:
            self._resting.end()
            self._resting = None
        batch = Batch(runs, self._resting if state else None)
        if work := batch.supervise():
            self._reseed()
            for descriptor, offset in self._offsets.items():
                os.lseek(descriptor, offset, os.SEEK_SET)
            Executor(work, self._kit).in_session(state)
        if state:
            self._resting, self._resting_state = batch.resting, state
        return batch.reply()

    def _state_for(self, runs: list[Message]) -> State | None:
        items = self._kit.suite.items
        tests = {check["test"] for run in runs for check in run["checks"] if "test" in check}
        if not all(isinstance(items.get(test), pytest.Function) for test in tests):
            return None  # other kinds of test, such as doctests, cannot run twice
        if len(items) <= _SMALL_SUITE and (whole := self._state_with(None)):
            return whole
        return self._state_with(frozenset()) and self._state_with(frozenset(tests))

    def _read_state(self, tests: frozenset[str] | None) -> State | None:
        """Takes in the project's modules, and the files and parameters of some tests or of all."""
        items = self._kit.suite.items
        chosen = list(items.values()) if tests is None else [items[test] for test in tests]
        unused = _test_modules(items.values()) - _test_modules(chosen)
        modules = [module for module in list(sys.modules.values()) if is_project(module)]
        parameters = [item.callspec.params for item in chosen if hasattr(item, "callspec")]
        try:
            return State([*(set(modules) - unused), *_test_modules(chosen), *parameters])
        except Exception:
            return None

    def _reseed(self) -> None:
        if self._seed:
            random.setstate(self._seed)
        elif "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()


def _file_offsets() -> dict[int, int]:
    """Forks share the place in a file that was opened at import, and each must start from it."""
    offsets = {}
    for descriptor in range(_MOST_FILES):
        with contextlib.suppress(OSError):
            if stat.S_ISREG(os.fstat(descriptor).st_mode):
                offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
    return offsets


def _test_modules(items: Iterable[pytest.Item]) -> set[object]:
    parents = {item.parent: item for item in items if isinstance(item, pytest.Function)}
    return {item.module for item in parents.values()}
