"""End a test that will not end by itself, and let the run go on.

Two timers look in on a test: one by CPU time, so that a busy machine changes nothing, and a slow
one by the clock, for a test that waits. A test that is over within the first tick is never seen.
"""

from __future__ import annotations

import contextlib
import faulthandler
import os
import signal
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import TYPE_CHECKING

from patchpilot_probe.channel import Channel, Message, Plan
from patchpilot_probe.failures import Hang, project_frames, stack_text

if TYPE_CHECKING:
    from patchpilot_probe.loops import LoopWatch

TIMERS = {signal.SIGPROF: signal.ITIMER_PROF, signal.SIGALRM: signal.ITIMER_REAL}
CLOCK_TICK, CPU_TICK = 1.0, 0.07
EAGER_CPU_TICK = 0.008  # once one test has looped for ever, others probably will
SPINNING = 2.0  # seconds in one loop, after which a test is thought to hang
AGAIN = 0.25  # the same, in a function where another test has hung
MAX_IGNORED = 20  # times that a test may swallow the exception


class Watchdog:
    def __init__(self, plan: Plan, channel: Channel, on_tick: Callable[[], None]) -> None:
        self.plan, self.channel, self.on_tick = plan, channel, on_tick
        # Bound now, and out of the module's globals, where freezegun would replace them.
        self.wall, self.cpu, self.set_timer = time.monotonic, time.process_time, signal.setitimer
        self.get_timer, self.handler_of = signal.getitimer, signal.getsignal
        self.hung: dict[str, bool] = {}  # by function: whether that verdict was provisional
        self.hang: Message | None = None  # the verdict on the test that was last started
        self.armed: list[int] = []
        self.loops: LoopWatch | None = None
        self.busy = False
        self.cpu_tick = CPU_TICK
        with contextlib.suppress(ValueError):  # an old xdist runs tests off the main thread
            for number in TIMERS:
                signal.signal(number, self.tick)
            # PatchPilot ends an interpreter that is stuck in C with this signal. It must not be a
            # timer's: to print the stack of running code can crash Python.
            faulthandler.register(signal.SIGUSR2, os.dup(2), all_threads=False, chain=True)

    def start(self, test: str) -> None:
        self.test, self.hang, self.ignored, self.spent = test, None, 0, 0.0
        self.last = self.wall(), self.cpu()
        self.where = test
        for number, timer in TIMERS.items():
            # The project, or pytest-timeout, may have a use of its own for the timer.
            if self.handler_of(number) == self.tick and not self.get_timer(timer)[0]:
                interval = self.cpu_tick if number == signal.SIGPROF else CLOCK_TICK
                self.set_timer(timer, interval, interval)
                self.armed.append(timer)

    def stop(self) -> None:
        while self.armed:
            self.set_timer(self.armed.pop(), 0)
        if self.loops:
            self.loops.release()
            self.loops = None

    def out_of_memory(self) -> None:
        """Spare the next test that gets to the same place from filling the memory again."""
        self.hung[self.where] = False

    def tick(self, number: int, frame: FrameType | None) -> None:
        if self.busy or not self.armed or not frame:
            return
        self.busy = True
        try:
            self.on_tick()
            self.hang = self.hang or self.examine(frame)
            if number == signal.SIGALRM:
                self.channel.send("alive")
        except Exception:  # such as RecursionError: looking in must never fail the test
            pass
        finally:
            self.busy = False
        if self.hang:
            self.interrupt(self.hang)

    def interrupt(self, hang: Message) -> None:
        self.ignored += 1
        if self.ignored > MAX_IGNORED:
            self.channel.send("abandon", test={**hang, "id": self.test})
            os._exit(1)
        raise Hang(hang)

    def examine(self, frame: FrameType) -> Message | None:
        from patchpilot_probe.loops import LoopWatch

        self.loops = self.loops or LoopWatch(self.test.partition("::")[0])
        self.loops.observe(frame, self.count_time())
        frames = project_frames(reversed(list(traceback.walk_stack(frame))))
        frames = self.loops.down_to_loop(frames)
        self.where = "{path}:{function}".format_map(frames[-1]) if frames else self.test
        verdict = self.verdict(self.loops)
        if not verdict:
            return None
        message, provisional = verdict
        self.loops.release()
        if self.loops.endless:
            self.cpu_tick = EAGER_CPU_TICK
        else:
            self.hung[self.where] = provisional
        detail = stack_text(frames) + message
        fields = {"cause": "hang", "message": message, "detail": detail, "frames": frames}
        return {**fields, "provisional": provisional}

    def verdict(self, loops: LoopWatch) -> tuple[str, bool] | None:
        """Return why the test is to be ended now, and whether a longer wait might acquit it."""
        plan = self.plan
        limit = plan.long_limit if self.test in plan.unproven else plan.limit
        if loops.endless:
            return f"hangs: {loops.proof}", False
        if self.spent >= limit:
            return f"hangs: still running after {limit:g} s", False
        if self.test in plan.slow:
            return None
        if self.where in self.hung and self.spent >= AGAIN:
            return "hangs in the same place as an earlier test", self.hung[self.where]
        if plan.hasty and loops.seconds >= SPINNING:
            return f"hangs: still in one loop after {SPINNING:g} s", True
        return None

    def count_time(self) -> float:
        """Count CPU time while the test computes, clock time while it waits. Return the former."""
        now = self.wall(), self.cpu()
        wall, cpu = now[0] - self.last[0], now[1] - self.last[1]
        self.spent += cpu if cpu > wall / 50 else wall
        self.last = now
        return cpu
