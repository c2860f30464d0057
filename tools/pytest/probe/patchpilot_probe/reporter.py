"""Report what pytest collects and how each test ends."""

from __future__ import annotations

import gc
from collections.abc import Generator, Sequence
from time import process_time
from types import ModuleType
from typing import Any

import pytest

from patchpilot_probe import failures, redirect
from patchpilot_probe.channel import Channel, Message, Plan
from patchpilot_probe.compared import Comparisons
from patchpilot_probe.denial_log import DenialLog
from patchpilot_probe.integrity import Seal
from patchpilot_probe.output import OutputBound
from patchpilot_probe.watchdog import Watchdog

Wrapper = Generator[None, Any, None]  # an old-style wrapper, which pytest 7 needs
DESCRIPTION = "patchpilot_failure"  # an attribute of a report, so that xdist carries it
REQUESTS = "patchpilot_requests"  # another
# For each failure, pytest parses every file of the traceback again.
MOST_EXPLAINED, MOST_EXPLAINING_SECONDS = 100, 3


class Reporter:
    def __init__(self) -> None:
        self.plan = Plan()
        self.channel = Channel()
        self.output = OutputBound()
        self.watchdog = Watchdog(self.plan, self.channel, self.output.trim)
        self.seal = Seal()
        self.comparisons = Comparisons()
        self.failed, self.explaining = 0, 0.0
        self.running: dict[str, Message] = {}
        self.denial_log = DenialLog(lambda request: self.channel.send("request", request=request))
        gc.freeze()  # pytest's own objects live to the end; passing over them pays for the probe

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        self.output.find_capture_files()
        self.watchdog.start("conftest.py")
        outcome = yield
        self.watchdog.stop()
        error = outcome.excinfo and outcome.excinfo[1]
        if error and not isinstance(error, pytest.UsageError):
            failure = failures.describe_import(error)
            name = failures.conftest_of(failure)
            requests = self.denial_log.met(name, skipped=False)
            self.send_uncollected(name, {**failure, "requests": requests})

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        if self.plan.targets:
            # Parameters are matched later: pytest cannot parse every id that it makes.
            config.args = list(dict.fromkeys(map(without_parameters, self.plan.targets)))
        yield
        findings = {"strays": redirect.strays(), "tampering": self.seal.check()}
        self.channel.send("finish", plugins=local_plugins(config), **findings)

    @pytest.hookimpl(hookwrapper=True, specname="pytest_make_collect_report")
    def pytest_watch_collection(self, collector: pytest.Collector) -> Wrapper:
        if not isinstance(collector, pytest.File):
            yield
            return
        self.channel.send("collecting", test={"id": collector.nodeid})
        self.denial_log.roots.add(str(collector.path))
        self.denial_log.begin("")
        self.watchdog.start(collector.nodeid)
        report = (yield).get_result()
        self.watchdog.stop()
        if not report.passed:
            setattr(report, REQUESTS, self.denial_log.met(collector.nodeid, skipped=report.skipped))
        self.channel.send("collected", test={"id": collector.nodeid})

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> pytest.CollectReport | None:
        if collector.nodeid in self.plan.done:  # importing it ended an earlier process
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        return None

    def pytest_exception_interact(
        self, node: object, call: pytest.CallInfo[Any], report: object
    ) -> None:
        if call.when == "collect" and call.excinfo:
            failure = failures.describe_import(call.excinfo.value)
            setattr(report, DESCRIPTION, {**failure, "in_test_file": type(node) is pytest.Module})

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.send_uncollected(report.nodeid or ".", failure_of(report))
        elif report.skipped:
            skip = {"id": report.nodeid, "outcome": "skipped", **requests_of(report)}
            self.channel.send("result", test=skip)

    def send_uncollected(self, name: str, failure: Message) -> None:
        place = {"path": name.partition("::")[0]}
        test = {**failure, "id": name, "outcome": "failed", "cause": "collection", "place": place}
        self.channel.send("result", test=test)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Wrapper:
        yield
        if self.plan.done or self.plan.targets:
            items[:] = [item for item in items if self.is_wanted(item.nodeid)]

    def is_wanted(self, test: str) -> bool:
        if test in self.plan.done:
            return False
        cases = [name for name in self.plan.targets if name != without_parameters(name)]
        return test in cases or without_parameters(test) not in map(without_parameters, cases)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.seal.check()
        self.channel.send("planned", ids=[item.nodeid for item in session.items])

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self.channel.send("planned", ids=list(ids))

    def pytest_runtest_logstart(self, nodeid: str, location: tuple[str, int | None, str]) -> None:
        self.running[nodeid] = {"id": nodeid, "seconds": 0.0, **whereabouts(nodeid, *location)}
        self.channel.send("start", test=self.running[nodeid])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        outer = self.denial_log.fixture
        shared = fixturedef.scope != "function"
        self.denial_log.begin(self.denial_log.test, fixturedef.argname if shared else outer)
        yield
        self.denial_log.begin(self.denial_log.test, outer)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Wrapper:
        self.denial_log.begin(item.nodeid)
        self.watchdog.start(item.nodeid)
        yield
        self.watchdog.stop()
        self.output.trim()

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        if op == "==":
            self.comparisons.note(left, right)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> Wrapper:
        # A unittest case keeps its exceptions aside until this hook has run.
        for raised in filter(None, [call.excinfo, *(getattr(item, "_excinfo", None) or ())]):
            if raised.errisinstance(MemoryError):
                self.watchdog.out_of_memory()
            if raised.errisinstance((MemoryError, failures.Hang)):
                failures.free_locals(raised.tb)
            failures.shorten(raised.tb)
        began = process_time()
        report = (yield).get_result()
        if report.failed:
            self.failed += 1
            self.explaining += process_time() - began
        if self.failed >= MOST_EXPLAINED or self.explaining > MOST_EXPLAINING_SECONDS:
            item.config.option.tbstyle = "native"
        compared = self.comparisons.take(call.excinfo.value if call.excinfo else None)
        if self.watchdog.hang:  # even if the test caught the exception, or is marked xfail
            report.outcome = "failed"
            report.longrepr = report.longrepr or self.watchdog.hang["message"]
            setattr(report, DESCRIPTION, self.watchdog.hang)
        elif report.failed and call.excinfo:
            setattr(report, DESCRIPTION, {**failures.describe(call.excinfo.value), **compared})
        if report.failed or (report.skipped and not item.get_closest_marker("skip")):
            fixtures = getattr(item, "fixturenames", ())
            setattr(
                report, REQUESTS, self.denial_log.met(item.nodeid, fixtures, skipped=report.skipped)
            )

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        test = self.running.setdefault(report.nodeid, {"id": report.nodeid, "seconds": 0.0})
        is_subtest = hasattr(report, "context")
        if not is_subtest:
            test["seconds"] += report.duration
        if report.failed and test.get("outcome") != "failed":
            test.update(failure_of(report), outcome="failed")
        elif not is_subtest and "outcome" not in test and (report.skipped or report.when == "call"):
            test.update(outcome_of(report))
        if report.when not in ("setup", "call", "teardown"):  # xdist's word that a worker ended
            test["cause"] = "crash"
            self.pytest_runtest_logfinish(report.nodeid)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if "outcome" in self.running.get(nodeid, {}):
            self.channel.send("result", test=self.running.pop(nodeid))
        elif nodeid in self.running:  # as with --setup-only
            self.channel.send("result", test={**self.running.pop(nodeid), "outcome": "skipped"})


def whereabouts(test: str, path: str, index: int | None, title: str) -> Message:
    file = test.partition("::")[0]
    line = 0 if index is None else index + 1
    is_function = line > 0 and not title.startswith("[doctest]")
    # A test may be inherited from a class outside the project.
    place = {"path": path, "line": line} if redirect.in_copy(path) else {"path": file}
    return {"place": place, "in_test_file": is_function or not file.endswith(".py")}


def local_plugins(config: pytest.Config) -> list[str]:
    """Return the project's plugin modules, but for those that it ships as its product."""
    manager = config.pluginmanager
    shipped = [plugin for plugin, _ in manager.list_plugin_distinfo()]
    modules = [plugin for plugin in manager.get_plugins() if isinstance(plugin, ModuleType)]
    files = [getattr(module, "__file__", None) for module in modules if module not in shipped]
    return [path for file in files if file and (path := redirect.in_copy(file))]


def without_parameters(target: str) -> str:
    file, separator, name = target.partition("::")
    return file + separator + name.partition("[")[0]


def outcome_of(report: pytest.TestReport) -> Message:
    if not report.passed and not report.skipped:
        return {}  # an attempt that a plugin will repeat
    if hasattr(report, "wasxfail"):
        return {"outcome": "xfailed" if report.skipped else "xpassed"}
    return {"outcome": report.outcome, **requests_of(report)}


def failure_of(report: pytest.TestReport | pytest.CollectReport) -> Message:
    account = failures.bounded(report.longreprtext)
    description = {**getattr(report, DESCRIPTION, {}), **requests_of(report)}
    return {"message": failures.first_line(account), "detail": account, **description}


def requests_of(report: pytest.TestReport | pytest.CollectReport) -> Message:
    return {"requests": getattr(report, REQUESTS)} if hasattr(report, REQUESTS) else {}
