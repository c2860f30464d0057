"""Keep the requests that denials.py notices, by the test or fixture that made them."""

from __future__ import annotations

import ast
import os
from collections.abc import Callable, Iterable

from patchpilot_probe import denials
from patchpilot_probe.channel import Message

MAX_REPORTED = 200


class DenialLog:
    """The requests of this process and of those that it starts."""

    def __init__(self, announce: Callable[[Message], None]) -> None:
        self.announce = announce
        self.test = self.fixture = ""  # what is running; a fixture only if tests share it
        self.current: dict[object, Message] = {}
        self.lasting: dict[object, Message] = {}  # those whose answer may outlive their test
        self.roots: set[str] = set()  # every test file
        self.log = os.environ[denials.LOG] = f"{denials.SCRATCH}/requests-{os.urandom(6).hex()}"
        self.log_file = open(self.log, "a+b", buffering=0)  # noqa: SIM115 - open until exit
        denials.listeners[os.getpid()] = self.add

    def add(self, request: Message) -> None:
        key = (request["kind"], request["what"], request.get("port"), *request["stack"])
        if key in self.current or is_idle(request):
            return
        self.current[key] = request
        if self.fixture:
            self.lasting[key, self.fixture] = {**request, "fixture": self.fixture}
        if request["kind"] != "replaced" and (request["kept"] or not self.test):
            self.lasting[key] = request
        if request["kind"] != "write" and not request["peek"]:
            self.announce(request)  # now, in case the process does not live to report

    def begin(self, test: str, fixture: str = "") -> None:
        self.hear_others()
        if test != self.test or not test:
            self.current = {}
        self.test, self.fixture = test, fixture

    def hear_others(self) -> None:
        for line in self.log_file.read().splitlines():
            try:  # what another process keeps ends with it
                self.add({**ast.literal_eval(line.decode()), "kept": False})
            except (ValueError, SyntaxError):  # still being written
                continue

    def met(self, test: str, fixtures: Iterable[str] = (), *, skipped: bool) -> list[Message]:
        """Return the requests that a test made, or that what it depends on had made before."""
        found: list[Message] = []

        def gather() -> None:
            from patchpilot_probe import denial_scope

            found.extend(denial_scope.bearing_on(self, test, set(fixtures), skipped))

        self.hear_others()
        if self.current or self.lasting:
            denials.quietly(gather)
        found.sort(key=lambda request: request["kind"] == "write" and not request["read_only"])
        return found[:MAX_REPORTED]


def is_idle(request: Message) -> bool:
    """Report whether pytest, or a library that was being imported, asked on its own account."""
    if request["kind"] in ("connect", "socket") and not request["stack"]:
        return False  # an event loop acts for the project, with none of its frames
    return request["peek"] and request["kind"] not in ("variable", "replaced")
