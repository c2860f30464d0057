"""Follow the `while` loops in which a slow test is found, tick after tick."""

from __future__ import annotations

import ast
import functools
import traceback
from pathlib import Path
from types import FrameType

from patchpilot_probe.channel import Message
from patchpilot_probe.cycles import CycleCheck
from patchpilot_probe.redirect import in_copy
from patchpilot_probe.runaway import runs_away

Loop = tuple[FrameType, ast.While]
BLOCKS = {"While", "Try", "TryStar", "With", "AsyncWith"}
EAGER_CHECKS = 6  # after these, a check comes only at every tenth tick


@functools.cache
def blocks(file: str) -> list[ast.stmt]:
    """Return a file's loops and guarded blocks, inner ones before those that hold them."""
    try:
        tree = ast.parse(Path(file).read_bytes())
    except (OSError, SyntaxError, ValueError):  # a template, say
        return []
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    return [node for node in statements if type(node).__name__ in BLOCKS][::-1]


def running_blocks(frame: FrameType) -> list[ast.stmt]:
    code, line = frame.f_code, frame.f_lineno or 0
    return [
        block
        for block in blocks(code.co_filename)
        if code.co_firstlineno <= block.lineno <= line <= (block.end_lineno or line)
    ]


def running_loops(innermost: FrameType) -> list[Loop]:
    return [
        (frame, loop)
        for frame, _ in traceback.walk_stack(innermost)
        if in_copy(frame.f_code.co_filename)
        for loop in running_blocks(frame)
        if isinstance(loop, ast.While)
    ]


def may_catch(innermost: FrameType, test_file: str) -> bool:
    """Return whether the test might survive an exception in a frame."""
    stack = [frame for frame, _ in traceback.walk_stack(innermost)]
    if not any(frame.f_globals.get("__package__") == "_pytest" for frame in stack):
        return True  # a greenlet, which the test can leave behind
    paths = [in_copy(frame.f_code.co_filename) for frame in stack]
    while paths and not paths[-1]:  # pytest's own
        paths.pop()
    if paths[-1:] != [test_file] or not all(paths):
        return True
    around = (block for frame in stack[: len(paths)] for block in running_blocks(frame))
    return not all(isinstance(block, ast.While) for block in around)


class LoopWatch:
    def __init__(self, test_file: str) -> None:
        self.test_file = test_file
        self.ages: dict[Loop, float] = {}  # the CPU time for which each has been seen running
        self.check: CycleCheck | None = None
        self.ticks = 0
        self.endless: Loop | None = None
        self.proof = ""

    def observe(self, frame: FrameType, seconds: float) -> None:
        self.release()
        self.ages = {loop: self.ages.get(loop, -seconds) + seconds for loop in running_loops(frame)}
        lasting = [loop for loop, age in self.ages.items() if age > 0]
        if self.check and self.check.repeats:
            self.endless = self.check.frame, self.check.loop
            self.proof = "the loop keeps coming back to the same state"
        elif lasting:
            if self.ticks < EAGER_CHECKS or self.ticks % 10 == 0:
                self.examine(lasting[self.ticks % len(lasting)])
            self.ticks += 1

    def examine(self, loop: Loop) -> None:
        if runs_away(*loop) and not may_catch(loop[0], self.test_file):
            self.endless, self.proof = loop, "the loop's condition can never become false"
        else:
            self.check = CycleCheck(*loop)

    def release(self) -> None:
        if self.check:
            self.check.stop()

    @property
    def seconds(self) -> float:
        """The age of the oldest loop, leaving out the test's own, which may wait on purpose."""
        ages = (age for loop, age in self.ages.items() if path_of(loop) != self.test_file)
        return max(ages, default=0)

    def down_to_loop(self, frames: list[Message]) -> list[Message]:
        """End a stack at the head of the loop, which unlike the current line is always the same."""
        oldest = max(self.ages, key=self.ages.__getitem__, default=None)
        loop = self.endless or (oldest if oldest and self.ages[oldest] > 0 else None)
        if not loop:
            return frames
        head = {"path": path_of(loop), "line": loop[1].lineno, "function": loop[0].f_code.co_name}
        for depth, frame in enumerate(frames):
            if (frame["path"], frame["function"]) == (head["path"], head["function"]):
                return [*frames[:depth], head]
        return frames


def path_of(loop: Loop) -> str | None:
    return in_copy(loop[0].f_code.co_filename)
