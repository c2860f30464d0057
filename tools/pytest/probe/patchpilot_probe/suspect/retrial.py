"""The second run: mend the tests in memory, and blame a test only if that changes its failure."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Generator
from types import FrameType
from typing import Any

import pytest

from patchpilot_probe.channel import Message
from patchpilot_probe.redirect import in_copy
from patchpilot_probe.reporter import DESCRIPTION
from patchpilot_probe.suspect import buried, floats, mocks, setups
from patchpilot_probe.suspect.doubts import blame
from patchpilot_probe.suspect.failure import Failure, is_test_code
from patchpilot_probe.suspect.plugin import Observer


class Retrial(Observer):
    patches: mocks.SpreadPatches

    def __init__(self, doubted: dict[str, Message]) -> None:
        super().__init__(mocks.SpreadPatches())
        self.doubted = doubted  # the signature of each first failure
        self.called: mocks.Ran = {}
        self.cures: list[str] = []

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self.patches.item, self.called, self.cures = item, {}, []
        if item.nodeid in self.doubted:
            self.profile(self.on_call)
        yield
        self.profile(None)

    def profile(self, function: Any) -> None:
        sys.setprofile(function)
        threading.setprofile(function)

    def on_call(self, frame: FrameType, event: str, argument: object) -> None:
        self.called[frame.f_code] = frame.f_globals

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Function) -> None:
        """Cure the neighbours too: what one of them leaves behind may be what fails the test."""
        with contextlib.suppress(Exception):  # then it was no set-up, and gets no blame
            uncalled = list(setups.uncalled(item))
            setups.cure(item, uncalled)
            self.cures += [function.explain() for function in uncalled]
        if order := mocks.reordered(item):
            self.cures.append(mocks.explain_order(item.function.patchings))
            written = item.function.patchings[:]
            item.function.patchings[:] = order
            item.addfinalizer(lambda: item.function.patchings.__setitem__(slice(None), written))

    def examine(self, item: pytest.Item, call: pytest.CallInfo[Any], report: Any) -> None:
        first = self.doubted.get(item.nodeid)
        if not first or report.skipped or report.passed and call.when != "call":
            return
        failure = Failure(item, call.excinfo.value, self.compared) if call.excinfo else None
        if reason := self.reason(item, first, failure):
            report.outcome = "failed"
            setattr(report, DESCRIPTION, blame(reason))

    def reason(self, item: pytest.Item, first: Message, failure: Failure | None) -> str:
        ran = {
            code: scope
            for code, scope in self.called.copy().items()
            if in_copy(code.co_filename) and not is_test_code(item, code.co_filename)
        }
        cures = [alias.explain() for alias in self.patches.missed(ran)] + self.cures
        if cures and (not failure or got_further(first, failure.signature())):
            outlook = f"then it fails with: {failure.values()}" if failure else "then it passes"
            return f"{first['values']}: {'; '.join(dict.fromkeys(cures))} ({outlook})"
        if not failure or failure.signature()["message"] != first["message"]:
            return ""
        errors = floats.rounding_errors(failure) or buried.rounding_errors(failure)
        if errors and not floats.promises_rounding(failure, ran):
            return floats.explain(failure, errors)
        return ""


def got_further(first: Message, now: Message) -> bool:
    """Report whether the cure mattered, though the test still fails: the source has a bug too."""
    if now["line"] != first["line"]:
        return bool(now["line"] > first["line"])
    return bool(now["assertion"] and now["message"] != first["message"])
