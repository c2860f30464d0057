"""The part that every cold run loads: it only keeps notes until a test fails."""

from __future__ import annotations

import contextlib
from collections.abc import Generator
from typing import Any

import pytest

from patchpilot_probe.channel import Message, Plan
from patchpilot_probe.reporter import DESCRIPTION
from patchpilot_probe.suspect.patches import Patches


class Observer:
    def __init__(self, patches: Patches) -> None:
        self.patches = patches
        self.compared: tuple[str, object, object] | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logstart(self) -> None:
        self.compared = None
        self.patches.begin_test()

    @pytest.hookimpl(tryfirst=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self.compared = op, left, right

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[Any]
    ) -> Generator[None, Any, None]:
        report = (yield).get_result()
        # Looking at the project's objects runs its code. Whatever that raises, the result stands.
        with contextlib.suppress(Exception):
            self.examine(item, call, report)

    def examine(self, item: pytest.Item, call: pytest.CallInfo[Any], report: Any) -> None:
        description: Message = getattr(report, DESCRIPTION, {})
        if call.excinfo and description and "cause" not in description:
            from patchpilot_probe.suspect.doubts import doubt
            from patchpilot_probe.suspect.failure import Failure

            description.update(
                doubt(Failure(item, call.excinfo.value, self.compared), self.patches)
            )


def plugin() -> Observer:
    doubted = Plan().doubted
    if not doubted:
        return Observer(Patches())
    import unittest.mock  # noqa: F401 - so that its patches are seen even if a test imports it late

    from patchpilot_probe.suspect.retrial import Retrial

    return Retrial(doubted)
