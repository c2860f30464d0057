"""Note what the tests patch. Every way to use mock, and pytest-mock, goes through `_patch`."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

import pytest

MOCK_MODULES = ("unittest.mock", "mock.mock")


class Patch(NamedTuple):
    module: ModuleType
    name: str
    original: object
    replacement: object

    def in_force(self) -> bool:
        return vars(self.module).get(self.name, self) is self.replacement


class Patches:
    """The patches of modules' attributes that were in force at some time in the current test."""

    def __init__(self) -> None:
        self.made: list[Patch] = []
        self.watched: set[str] = set()
        after(pytest.MonkeyPatch, "setattr", lambda patcher: self.note(*patcher._setattr[-1]))
        after(pytest.MonkeyPatch, "undo", self.undone)

    def begin_test(self) -> None:
        self.made = [patch for patch in self.made if patch.in_force()]
        for name in self.unwatched():
            self.watched.add(name)
            patcher = sys.modules[name]._patch
            after(patcher, "__enter__", lambda p: self.note(p.target, p.attribute, p.temp_original))
            after(patcher, "__exit__", self.undone)

    def unwatched(self) -> list[str]:
        """Mock is slow to import, so it is watched only once the project has imported it."""
        loaded = [name for name in MOCK_MODULES if hasattr(sys.modules.get(name), "_patch")]
        return [name for name in loaded if name not in self.watched]

    def note(self, target: object, name: str, original: object) -> None:
        if type(target) is ModuleType and name in vars(target):
            self.add(Patch(target, name, original, vars(target)[name]))

    def add(self, patch: Patch) -> None:
        self.made.append(patch)

    def undone(self, patcher: object) -> None:
        """Called when some patch has been taken back."""


def after(owner: type, method: str, observe: Callable[[Any], None]) -> None:
    original = getattr(owner, method)

    @functools.wraps(original)
    def observed(self: object, /, *args: object, **kwargs: object) -> object:
        __tracebackhide__ = True
        result = original(self, *args, **kwargs)
        try:  # noqa: SIM105 - a test may have patched contextlib
            observe(self)
        except Exception:  # these are private attributes, and another version may lack them
            pass
        return result

    setattr(owner, method, observed)
