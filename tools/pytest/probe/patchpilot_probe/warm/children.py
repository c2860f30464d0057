"""Follows a test into the processes that it uses: new interpreters, and forks."""

from __future__ import annotations

import functools
import json
import os
import pathlib
import tempfile
from types import CodeType, FrameType
from typing import Any

from .channel import Message
from .tracing import LineWatcher, Trace, Watcher, span_of

_FOLDER = "PATCHPILOT_LINES"
_MOST_STEPS = 50_000


class FamilyWatcher(LineWatcher):
    """Adds the lines that other processes ran, as if they ran last."""

    @classmethod
    def prepare(cls) -> None:
        super().prepare()
        _follow_children()

    def start(self) -> None:
        _follow_children()
        super().start()

    def findings(self) -> Message:
        found = super().findings()
        for log in sorted(_follow_children().glob("*.log")):
            # The child may still be writing the last entry.
            for step, entry in enumerate(log.read_text().split("\n")[:-1], self._steps + 1):
                path, seen = json.loads(entry)
                if isinstance(seen, int):
                    found["lines"].setdefault(path, {})[seen] = step
                else:
                    found["functions"].setdefault(path, []).append({**seen, "followed": True})
        return found


@functools.cache
def _follow_children() -> pathlib.Path:
    """Returns the folder in which every process that starts from now on keeps its log."""
    folder = pathlib.Path(tempfile.mkdtemp())
    # The probe's own sitecustomize runs the next one on the path.
    (folder / "sitecustomize.py").write_text(f"import {__name__}\n{__name__}.report_lines()\n")
    os.environ["PYTHONPATH"] += os.pathsep + str(folder)
    os.environ[_FOLDER] = str(folder)
    os.register_at_fork(after_in_child=report_lines)
    return folder


def report_lines() -> None:
    """Runs as a child starts."""
    _Logger({}, lambda: None).start()


class _Logger(Watcher):
    """Writes each line as it runs, since a child may be killed, or outlive the test."""

    def start(self) -> None:
        path = pathlib.Path(os.environ[_FOLDER], f"{os.getpid()}.log")
        self._log = path.open("ab", buffering=0)
        self._entered: set[tuple[str, CodeType]] = set()
        super().start()

    def enter(self, frame: FrameType, path: str) -> Trace | None:
        if (path, frame.f_code) not in self._entered:
            self._entered.add((path, frame.f_code))
            self._write(path, span_of(frame.f_code))

        def follow(frame: FrameType, event: str, arg: Any) -> Trace:
            if event == "line" and frame.f_lineno:
                self._write(path, frame.f_lineno)
            return follow

        return follow

    def _write(self, path: str, seen: int | Message) -> None:
        self._steps += 1
        try:
            self._log.write(json.dumps([path, seen]).encode() + b"\n")
        except OSError:  # a daemon closes what it inherits
            self._steps = _MOST_STEPS
        if self._steps >= _MOST_STEPS:
            self.stop()
