"""What a fork does with its assignment."""

from __future__ import annotations

import collections
import contextlib
import importlib.util
import itertools
import os
import sys
import threading
import time
import tokenize
from typing import NamedTuple, NoReturn

from .answers import answer
from .background import has_children
from .calls import CallWatcher
from .channel import Message
from .children import FamilyWatcher
from .effects import Effects
from .forks import Assignment, ends_run
from .limits import Limits
from .loader import Loader
from .moments import MomentWatcher
from .project import ROOT
from .recording import RouteWatcher, ValueWatcher
from .results import ResultWatcher
from .state import State
from .suite import Suite, failure
from .swap import Swapper, Unswappable
from .tracing import FocusWatcher, LineWatcher, Watcher

_MOST_RUNS = 250  # in one fork, in case something builds up where State does not look
_WATCHERS: dict[str, type[Watcher]] = {
    "steps": Watcher,
    "lines": LineWatcher,
    "family": FamilyWatcher,
    "focus": FocusWatcher,
    "values": ValueWatcher,
    "route": RouteWatcher,
    "moments": MomentWatcher,
    "calls": CallWatcher,
    "results": ResultWatcher,
}


class Kit(NamedTuple):
    """What a fork inherits."""

    suite: Suite
    loader: Loader
    swapper: Swapper
    limits: Limits
    effects: Effects


class Executor:
    """Carries out runs for as long as this process is as good as new, and then ends it."""

    def __init__(self, work: Assignment, kit: Kit) -> None:
        self._runs, self._done, self._parent = work
        self._suite, self._loader, self._swapper, self._limits, self._effects = kit
        self._watcher: Watcher | None = None
        self._began = 0.0
        self._limits.enforce(self._abandon, lambda seconds: self._parent.send({"extra": seconds}))
        self._has_helpers = False  # importing the project ran some of it in other processes
        self._effects.listen(lambda: self._parent.send({"dirty": True}))

    def before_collection(self) -> list[str]:
        """Readies a fork of the zygote for its one run. Returns the tests to collect."""
        run = self._runs[0]
        tests = [check["test"] for check in run["checks"][self._done :] if "test" in check]
        if run.get("explain"):
            self._loader.explained = {test.partition("::")[0] for test in tests}
        if refusal := self._edit(run):
            self._leave({"refusal": refusal})
        if "watch" in run:
            _WATCHERS[run["watch"]["kind"]].prepare()
        self._limits.start(run["import"]["steps"], run["import"]["seconds"])
        if run.get("watch", {}).get("imports"):
            self._watch(run["checks"][0], run)
        return tests

    def after_collection(self) -> NoReturn:
        if self._limits.exhausted:
            self._abandon()
        self._parent.send({})  # the wait for the first test starts now
        run = self._runs[0]
        self._has_helpers = self._effects.delegated or has_children()
        if "swaps" in run or "files" in run:
            self._fail_with_threads()
        self._suite.match_cases(run)
        self._leave(self._check_all(run))

    def _fail_with_threads(self) -> None:
        """An edit that ends a thread made at import fails at once: the test would wait for it."""

        def fail(_: threading.Thread) -> None:
            error = sys.exc_info()[1] or RuntimeError()
            self._leave({"outcome": self._conclude(failure(error))})

        for thread in threading.enumerate():
            vars(thread)["_invoke_excepthook"] = fail  # pytest takes threading.excepthook

    def fail_collection(self, message: str) -> NoReturn:
        if self._limits.exhausted:
            self._abandon()
        self._leave({"outcome": self._conclude({"status": "failed", "message": message})})

    def in_session(self, state: State | None) -> NoReturn:
        """Goes on from run to run while the state, if there is one to go by, can be restored."""
        if state:
            state.note_fork()
        runs = collections.deque(self._runs)
        for served in itertools.count(1):
            run = runs.popleft()
            refusal = self._edit(run)
            last = {"refusal": refusal} if refusal else self._check_all(run)
            self._swapper.undo()
            spent = served == _MOST_RUNS or self._effects.lasting or self._suite.unsettled
            if spent or not state or not state.restore():
                break
            self._done = 0
            self._parent.send({**last, "resting": not runs})
            if not runs:
                runs += (self._parent.receive() or os._exit(0))["runs"]
        self._leave(last)

    def _edit(self, run: Message) -> Message | None:
        """Puts a run's edits in force, or says why it cannot."""
        try:
            for swap in run.get("swaps", ()):
                self._swapper.apply(swap)
            for path, text in run.get("files", {}).items():
                if path.endswith(".py"):
                    # A watcher counts steps itself, and must see only the lines as written.
                    self._loader.serve_source(path, text, counted="watch" not in run)
                if run.get("disk"):
                    _write(ROOT + path, text)
        except Unswappable:
            return {"reason": "unswappable"}
        except (SyntaxError, ValueError) as error:
            return {"reason": "invalid", "message": failure(error)["message"]}
        return None

    def _check_all(self, run: Message) -> Message:
        """Sends each outcome but the last, which it returns."""
        checks = run["checks"]
        while True:
            check = checks[self._done]
            self._done += 1
            following = checks[self._done].get("test") if self._done < len(checks) else None
            message = {"outcome": self._check(check, following, run)}
            if "renamed" in check:
                message["outcome"]["renamed"] = True
            if ends_run(run, self._done, message["outcome"]):
                if following:
                    self._suite.release(following)
                return message
            self._parent.send(message)

    def _watch(self, check: Message, run: Message) -> None:
        watch = {**run["watch"], "prelude": "prelude" in check} if "watch" in run else None
        self._began = time.process_time()
        self._watcher = _WATCHERS[watch["kind"]](watch, self._limits.step) if watch else None
        self._limits.start(check["steps"], check["seconds"], run["set_up"])
        if self._watcher:
            self._watcher.start()

    def _check(self, check: Message, following: str | None, run: Message) -> Message:
        self._effects.spawned, self._effects.delegated = self._has_helpers, False
        if not run.get("watch", {}).get("imports"):  # or else it has begun already
            self._watch(check, run)
        try:
            if "call" in check:
                outcome = answer(check["call"])
            else:
                outcome = self._suite.run(check["test"], following)
        except BaseException as error:
            if "call" not in check:  # it got past pytest, which is now in no fit state
                self._leave({"outcome": self._conclude(failure(error))})
            outcome = failure(error)
        return self._conclude(outcome)

    def _conclude(self, outcome: Message) -> Message:
        if self._watcher:
            self._watcher.stop()
        self._limits.stop()
        if self._limits.exhausted:
            outcome = {"status": "exhausted", "message": "does not finish"}
        if self._watcher:
            seconds = time.process_time() - self._began
            outcome = {**outcome, **self._watcher.findings(), "seconds": seconds}
        return {**outcome, "spawned": self._effects.spawned, "forked": self._effects.delegated}

    def _abandon(self) -> NoReturn:
        self._limits.exhausted = True
        self._leave({"outcome": self._conclude({})})

    def _leave(self, last: Message) -> NoReturn:
        self._parent.send({**last, "leaving": True})
        os._exit(0)


def _write(filename: str, text: str) -> None:
    """Writes a file in the encoding that it had, and removes the .pyc that could hide it."""
    os.makedirs(os.path.dirname(filename), exist_ok=True)
    with open(filename, "a+b") as file:
        file.seek(0)
        encoding, _ = tokenize.detect_encoding(file.readline)
        file.truncate(0)
        file.write(text.encode(encoding))
    with contextlib.suppress(FileNotFoundError):
        os.remove(importlib.util.cache_from_source(filename))
    importlib.invalidate_caches()
