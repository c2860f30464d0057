"""Hands runs to forks, and carries on in a new fork whenever one ends."""

from __future__ import annotations

import contextlib
import gc
import os
import signal
from typing import NamedTuple

from .channel import Channel, Message

_PATIENCE = 3  # seconds on the wall for each second of CPU time
_dying: list[int] = []


class Fork(NamedTuple):
    """The other side of a fork. The child sees a pid of 0."""

    pid: int
    channel: Channel

    def kill(self) -> None:
        """Ends the child together with whatever it started."""
        for send in (os.kill, os.killpg):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                send(self.pid, signal.SIGKILL)
        self.channel.close()

    def end(self) -> None:
        """Kills without waiting: taking a process apart costs as much as making it."""
        self.kill()
        _dying[:] = [pid for pid in [*_dying, self.pid] if not os.waitpid(pid, os.WNOHANG)[0]]


def fork() -> Fork:
    """Forks into a new process group."""
    from_child, to_parent = os.pipe()
    from_parent, to_child = os.pipe()
    parent, child = Channel(from_child, to_child), Channel(from_parent, to_parent)
    pid = os.fork()
    if pid == 0:
        parent.close()
        _dying.clear()
        os.setpgid(0, 0)
        return Fork(0, child)
    child.close()
    return Fork(pid, parent)


def freeze_heap() -> None:
    """Keeps the collector in a fork from touching, and so copying, what the fork inherits."""
    gc.freeze()
    gc.enable()


class Assignment(NamedTuple):
    """The work that is left when a fork starts."""

    runs: list[Message]
    done: int  # how many checks of the first run an earlier fork has seen to
    parent: Channel


class Batch:
    """The runs of one request, and what has come of them so far."""

    def __init__(self, runs: list[Message], resting: Fork | None = None) -> None:
        self.resting = resting  # a fork that can take more runs
        self._runs = runs
        self._results: list[Message] = []
        self._outcomes: list[Message] = []
        self._dirty = False
        self._doubted = False

    def supervise(self) -> Assignment | None:
        """Returns in each fork with its work, and at last in this process with None."""
        if self.resting:
            child, self.resting = self.resting, None
            try:
                child.channel.send({"runs": self._runs})
            except BrokenPipeError:
                child.end()
            else:
                self._follow(child)
        while len(self._results) < len(self._runs) and not self._must_stop():
            child = fork()
            if child.pid == 0:
                left = self._runs[len(self._results) :]
                return Assignment(left, len(self._outcomes), child.channel)
            self._follow(child)
        return None

    def reply(self) -> Message:
        return {"results": self._results, "dirty": self._dirty}

    def _must_stop(self) -> bool:
        """A tree that was written to must be put right first, and a doubt about forks settled."""
        return self._doubted or (self._dirty and not self._outcomes)

    def _follow(self, child: Fork) -> None:
        wait = self._current["wait"] + self._current["import"]["seconds"] * _PATIENCE
        while (message := child.channel.receive(wait)) is not None:
            self._note(message)
            if message.get("resting"):
                self.resting = child
                return
            if message.get("leaving"):
                return child.end()
            wait = self._current["wait"] + message.get("extra", 0) * _PATIENCE
        child.kill()
        outcome = _last_words(os.waitpid(child.pid, 0)[1])
        self._doubted = outcome.get("lost") in self._current.get("doubt", ())
        if self._doubted:
            self._finish_run({"reason": "lost", "message": outcome["lost"]})
        else:
            self._note({"outcome": outcome})

    @property
    def _current(self) -> Message:
        return self._runs[len(self._results)]

    def _note(self, message: Message) -> None:
        self._dirty |= message.get("dirty", False)
        if "refusal" in message:
            self._finish_run(message["refusal"])
        elif "outcome" in message:
            self._outcomes.append(message["outcome"])
            if ends_run(self._current, len(self._outcomes), message["outcome"]):
                self._finish_run(None)

    def _finish_run(self, refusal: Message | None) -> None:
        self._results.append({"outcomes": self._outcomes, "refusal": refusal})
        self._outcomes = []


def ends_run(run: Message, done: int, outcome: Message) -> bool:
    goes_on = run.get("all") or run["checks"][done - 1].get("prelude")
    return done == len(run["checks"]) or not (goes_on or outcome["status"] == "passed")


def _last_words(status: int) -> Message:
    code = os.waitstatus_to_exitcode(status)
    late = {"status": "exhausted", "message": "does not finish in time"}
    if -code == signal.SIGPROF:
        return late
    if -code == signal.SIGKILL:
        return {**late, "lost": "hangs"}
    message = f"the interpreter ended with status {code}"
    return {"status": "failed", "message": message, "lost": "crashes"}
