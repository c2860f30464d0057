"""Collects and runs tests through pytest, without the cost of reporting them."""

from __future__ import annotations

import linecache
import os
import traceback
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from .channel import Message
from .project import project_path

_LONGEST_MESSAGE = 300


class Suite:
    """A pytest plugin that knows the tests by id."""

    def __init__(self) -> None:
        self.items: dict[str, pytest.Item] = {}
        self.unsettled = False  # a fixture may not have been torn down
        self._cases: dict[str, list[str]] = {}  # the ids of each function
        self._broken: dict[str, Message] = {}
        self._files: set[str] = set()
        self._wanted: set[str] | None = None
        self._reports: list[tuple[pytest.TestReport, Any]] = []

    def collect(self, session: pytest.Session, ids: list[str] | None) -> None:
        """Collects what the user's arguments name, or else no more than the ids need."""
        if ids == []:
            return
        files = {test.partition("::")[0] for test in ids or ()}
        paths = [str(session.config.rootpath / file) for file in sorted(files)]
        if ids and all("::" in test for test in ids):
            self._wanted = {node for test in ids for node in _route(test)}
        elif not all(os.path.isfile(path) and not path.endswith("conftest.py") for path in paths):
            paths = []
        session.perform_collect(paths or None)
        self.items = {item.nodeid: item for item in session.items}
        for test in self.items:
            self._cases.setdefault(_function_of(test), []).append(test)

    def match_cases(self, run: Message) -> None:
        """Where a check's id was not collected, gives it that of the case in the same position."""
        for check in run["checks"]:
            if "case" in check and check["test"] not in self.items:
                cases = self._cases.get(_function_of(check["test"]), [])
                if len(cases) == check["case"]["of"]:
                    check.update(test=cases[check["case"]["index"]], renamed=True)

    def run(self, test: str, following: str | None) -> Message:
        """Runs a test, keeping the fixtures that the following one shares."""
        if test in self.items:
            successor = self.items.get(following) if following and following != test else None
            return self._run_item(self.items[test], successor)
        if "::" in test:
            missing = {"status": "failed", "message": "the test is not collected"}
            return self._broken.get(test.partition("::")[0], missing)
        return self._run_file(test)

    def release(self, test: str) -> None:
        """Tears down what was kept for a test that will not run."""
        try:
            self.items[test].session._setupstate.teardown_exact(None)
        except BaseException:
            self.unsettled = True

    def _run_file(self, file: str) -> Message:
        """A file that could not be imported is mended when it can be and its tests pass."""
        items = [item for test, item in self.items.items() if test.startswith(file + "::")]
        if file in self._broken or (self._broken and not items):
            return self._broken.get(file) or next(iter(self._broken.values()))
        items = items if file in self._files else list(self.items.values())
        for item, following in zip(items, [*items[1:], None]):
            outcome = self._run_item(item, following)
            if outcome["status"] == "failed":
                return {**outcome, "imported": True, "test": item.nodeid}
        return {"status": "passed"}

    def _run_item(self, item: pytest.Item, following: pytest.Item | None) -> Message:
        self._reports = []
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        if isinstance(item, pytest.Function) and item.cls:
            # Another run of this test must get a new instance of its class.
            item._obj = None
            vars(item).pop("_instance", None)
        reports, self._reports = self._reports, []
        self.unsettled |= any(report.failed and report.when == "teardown" for report, _ in reports)
        for report, excinfo in reports:
            if report.failed:
                return failure(excinfo.value) if excinfo else {"status": "failed"}
        # The last report before tear-down is the test's own; earlier ones may be its sub-tests'.
        if [report for report, _ in reports if report.when != "teardown"][-1].skipped:
            return {"status": "skipped", "message": "the test is skipped"}
        return {"status": "passed"}

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str) -> list[Any] | None:
        unwanted = self._wanted is not None and f"{collector.nodeid}::{name}" not in self._wanted
        return [] if unwanted else None

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.File):
            self._files.add(collector.nodeid)
        collector.repr_failure = lambda excinfo: "not collected"  # type: ignore[method-assign]

    def pytest_exception_interact(self, node: pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            error = call.excinfo.value
            self._broken[node.nodeid] = failure(error.__cause__ or error)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool:
        runtestprotocol(item, log=False, nextitem=nextitem)
        return True

    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Sub-tests come through here too. Other plugins may still turn a failure into an xfail."""
        outcome: Any = "passed"
        if call.excinfo:
            outcome = "skipped" if call.excinfo.errisinstance(pytest.skip.Exception) else "failed"
        when: Any = call.when
        report = pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, when)
        self._reports.append((report, call.excinfo))
        return report


def failure(error: BaseException) -> Message:
    """Describes an exception in one line, by the project's last line if it has no words."""
    try:
        words = " ".join(str(error)[: 2 * _LONGEST_MESSAGE].split())
    except Exception:
        words = ""
    walk = traceback.walk_tb(error.__traceback__)
    places = ((frame.f_code.co_filename, line) for frame, line in walk)
    own = (place for place in places if project_path(place[0]))
    outermost = next(own, ("", 0))
    words = words or linecache.getline(*[outermost, *own][-1]).strip()
    message = f"{type(error).__name__}: {words}"[:_LONGEST_MESSAGE]
    return {"status": "failed", "message": message, "line": outermost[1]}


def _function_of(test: str) -> str:
    file, separator, rest = test.partition("::")
    return file + separator + rest.partition("[")[0]


def _route(test: str) -> list[str]:
    """Returns the ids of a test's classes and of its function, without parameters."""
    file, *names = _function_of(test).split("::")
    return ["::".join([file, *names[: depth + 1]]) for depth in range(len(names))]
