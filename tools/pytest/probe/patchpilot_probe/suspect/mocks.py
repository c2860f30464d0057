"""Mocks that are patched where the name is not looked up, or passed in the wrong order."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import pytest

from patchpilot_probe.redirect import in_copy
from patchpilot_probe.suspect.failure import is_test_code, mentions, source_of
from patchpilot_probe.suspect.patches import Patch, Patches

Ran = dict[CodeType, dict[str, Any]]  # the source's functions that a test ran, with their globals


class Alias(NamedTuple):
    """Another name for what was patched, which the patch did not reach."""

    patch: Patch
    module: ModuleType
    name: str

    def looked_up(self, ran: Ran) -> bool:
        for code, scope in ran.items():
            imported = (scope.get(name) for name in code.co_names)
            in_reach = scope is vars(self.module) or any(it is self.module for it in imported)
            dotted = {*self.module.__name__.split(".")} <= {*code.co_names}
            if self.name in code.co_names and (in_reach or dotted):
                return True
        return False

    def explain(self) -> str:
        patched = f"{self.patch.module.__name__}.{self.patch.name}"
        meant = f"{self.module.__name__}.{self.name}"
        unused = (
            "mock {} was never called"
            if callable(self.patch.original)
            else "patched {} was never read"
        )
        return f"the {unused.format(patched)} where the code uses {meant}; patch {meant} instead"


def aliases(item: pytest.Item, patch: Patch) -> Iterator[Alias]:
    for module in list(sys.modules.values()):
        if type(module) is not ModuleType or module is patch.module:
            continue
        file = file_of(module)
        if not file or not in_copy(file) or is_test_code(item, file):
            continue
        for name, value in list(vars(module).items()):
            # Equal numbers and strings are often one object, so there an import must link the two.
            if value is patch.original and (has_identity(value) or imports(file, patch.name, name)):
                yield Alias(patch, module, name)


def file_of(module: ModuleType) -> str:
    return str(vars(module).get("__file__") or "")


def has_identity(value: object) -> bool:
    return not isinstance(value, (int, float, str, bytes, tuple, frozenset, type(None)))


def imports(file: str, name: str, alias: str) -> bool:
    clause = rf"(\*|\b{name}\b)" if name == alias else rf"\b{name} as {alias}\b"
    return bool(re.search(rf"from \S+ import (\([^)]*|[^\n]*){clause}", source_of(file)))


def may_have_missed(item: pytest.Item, patch: Patch) -> bool:
    """Report whether a patch is worth a second run: most are in the right place."""
    only_passes_on = mentions(source_of(file_of(patch.module)), patch.name) < 2
    return any(
        only_passes_on or mentions(source_of(file_of(alias.module)), alias.name) > 1
        for alias in aliases(item, patch)
    )


class SpreadPatches(Patches):
    """The cure: each patch reaches every name that the project has for the same thing."""

    def __init__(self) -> None:
        super().__init__()
        self.item: pytest.Item | None = None
        self.spread: list[Alias] = []

    def begin_test(self) -> None:
        super().begin_test()
        self.spread = [alias for alias in self.spread if alias.patch.in_force()]

    def add(self, patch: Patch) -> None:
        super().add(patch)
        for alias in list(aliases(self.item, patch)) if self.item else ():
            vars(alias.module)[alias.name] = patch.replacement
            self.spread.append(alias)

    def undone(self, patcher: object) -> None:
        for patch, module, name in reversed(self.spread):
            if not patch.in_force() and vars(module).get(name) is patch.replacement:
                vars(module)[name] = patch.original

    def missed(self, ran: Ran) -> list[Alias]:
        """Return the names that the code looked up, and that the test itself did not patch."""
        patched = {(patch.module, patch.name) for patch in self.made}
        unpatched = [alias for alias in self.spread if (alias.module, alias.name) not in patched]
        return [alias for alias in unpatched if alias.looked_up(ran)]


def reordered(item: pytest.Item) -> list[Any]:
    """Return the test's patch decorators in the order of its parameters' names, if that differs."""
    function = getattr(item, "function", None)
    patchings = getattr(function, "patchings", [])
    if not function or len(patchings) < 2:
        return []
    meant = []
    for parameter in inspect.signature(function).parameters:
        name = re.sub(r"^(mock|mocked|fake|patched|m)_|_mock$", "", parameter.lower())
        meant += [p for p in patchings if p.attribute.lower().strip("_") == name]
    return meant if len(set(meant)) == len(meant) == len(patchings) and meant != patchings else []


def explain_order(patchings: list[Any]) -> str:
    names = ", ".join(patching.attribute for patching in patchings)
    return f"the lowest @patch gives the first argument; take the mocks in the order {names}"
