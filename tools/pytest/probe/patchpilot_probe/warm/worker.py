"""The zygote: pytest, stopped before it loads any of the project."""

from __future__ import annotations

import contextlib
import gc
import importlib
import os
import random
import signal
import sys
import tempfile
import time
import warnings
from collections.abc import Generator
from typing import Any, NoReturn

import pytest

from .background import has_children, has_threads
from .channel import Channel, Message
from .database import build_django_database
from .effects import Effects
from .executor import Executor, Kit
from .forks import Assignment, Batch, Fork, fork, freeze_heap
from .limits import Limits
from .loader import Loader
from .reach import is_standard
from .restart import inherited_work, restart
from .session import Session
from .suite import Suite, failure
from .swap import Swapper
from .tracing import ImportWatcher


class Worker:
    """A pytest plugin that stops pytest just before the first line of the project would run.

    There the zygote waits. Each fork that it makes returns into pytest and goes on to collect.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._is_zygote = True
        self._inherited = inherited_work(channel)
        self._suite = Suite()
        self._loader = Loader(self._wait_as_zygote)
        self._kit = Kit(self._suite, self._loader, Swapper(self._loader), Limits(), Effects())
        self._sessions: dict[str, Fork] = {}  # by revision
        self._libraries: list[str] = []
        self._executor: Executor | None = None
        self._wanted: list[str] | None = None
        self._imports = ImportWatcher()
        self._opened = 0.0
        self._seed: object = None

    def run(self, args: list[str]) -> NoReturn:
        gc.disable()  # all that starting up makes is here to stay
        own = ["--assert=plain", "--capture=no", f"--basetemp={tempfile.mkdtemp()}/tests"]
        try:
            status = pytest.main([*args, *own], [self, self._suite])
            reason = f"pytest stops before it has collected the tests (status {int(status)})"
        except BaseException as error:
            reason = failure(error)["message"]
        if self._executor:
            self._executor.fail_collection(reason)
        if not self._is_zygote:
            self._channel.send({**self._describe_imports(), "broken": True})
        os._exit(1)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config
    ) -> Generator[None, None, None]:
        self._loader.config = early_config
        early_config.known_args_namespace.cov_source = []
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, None, None]:
        """Turns off what would spread, shuffle or measure the tests."""
        vars(config.option).update(numprocesses=0, dist="no", tx=[], no_cov=True, verbose=-2)
        config.pluginmanager.set_blocked("randomly")
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        self._wait_as_zygote()
        self._suite.collect(session, self._wanted)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        if self._executor:
            self._executor.after_collection()
        with self._imports.following():
            build_django_database(session)
        ready = self._describe_imports()
        self._channel.send(ready)
        if ready["threads"] or ready["children"]:
            os.killpg(0, signal.SIGKILL)  # no use to a fork, and it may hold a port or a lock
        # A fork seeds `random` anew, which would undo a seed that the project set at import.
        seed = random.getstate() if ready["random"] else None
        Session(self._kit, seed).serve(self._channel)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, None, None]:
        shared = fixturedef.scope != "function"
        with self._kit.limits.sharing() if shared else contextlib.nullcontext():
            yield

    def _wait_as_zygote(self) -> None:
        if not self._is_zygote:
            return
        freeze_heap()
        if self._inherited:
            self._is_zygote = False
            self._take_on(self._inherited)
        while self._is_zygote:
            request = self._channel.receive() or os._exit(0)
            if request["verb"] == "open":
                self._open_session(request["revision"])
            elif request["verb"] == "close":
                self._close_session(request["revision"])
            elif request["verb"] == "import":
                self._run_from_import(request)
            else:
                self._relay(request["revision"], request)

    def _open_session(self, revision: str) -> None:
        other = fork()
        if other.pid:
            self._sessions[revision] = other
            self._relay(revision, None)
            return
        self._become_fork()
        self._channel = other.channel
        self._opened, self._seed = time.process_time(), random.getstate()
        self._kit.effects.listen(lambda: None)
        self._imports.start()
        if self._loader.config:
            self._imports.follow_hooks(self._loader.config.pluginmanager)

    def _close_session(self, revision: str) -> None:
        self._sessions.pop(revision).end()
        self._channel.send({})

    def _relay(self, revision: str, request: Message | None) -> None:
        session = self._sessions[revision].channel
        with contextlib.suppress(BrokenPipeError):
            if request:
                session.send(request)
        reply = session.receive() or {"broken": True}
        self._libraries = [*dict.fromkeys([*self._libraries, *reply.pop("libraries", ())])]
        self._channel.send(reply)

    def _run_from_import(self, request: Message) -> None:
        self._import_libraries()
        batch = Batch(request["runs"])
        if work := batch.supervise():
            self._become_fork()
            if hash_seed := work.runs[0].get("restart"):
                restart(work, hash_seed)
            self._take_on(work)
        else:
            self._channel.send(batch.reply())

    def _take_on(self, work: Assignment) -> None:
        self._executor = Executor(work, self._kit)
        self._wanted = self._executor.before_collection()

    def _import_libraries(self) -> None:
        """Loads once what a session needed of the standard library, so that no fork has to."""
        while self._libraries:
            with contextlib.suppress(Exception), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                importlib.import_module(self._libraries.pop())
        freeze_heap()

    def _become_fork(self) -> None:
        self._is_zygote = False
        self._channel.close()
        silence = os.open(os.devnull, os.O_WRONLY)
        os.dup2(silence, 2)
        os.close(silence)

    def _describe_imports(self) -> Message:
        self._imports.stop()
        return {
            **self._imports.findings(),
            "libraries": [name for name in list(sys.modules) if is_standard(name)],
            "seconds": time.process_time() - self._opened,
            "random": random.getstate() != self._seed,
            "threads": has_threads(),
            "children": self._kit.effects.delegated or has_children(),
        }
