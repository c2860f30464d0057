"""One failure of a test: where it was raised, and which values were compared."""

from __future__ import annotations

import ast
import linecache
import re
import reprlib
import traceback
from types import FrameType
from typing import Any, NamedTuple

import pytest

from patchpilot_probe import failures
from patchpilot_probe.channel import Message
from patchpilot_probe.redirect import in_copy

EQUALITY_HELPER = re.compile(
    r"assert(List|Tuple|Dict|Set|Sequence|Count)?Equals?|assert_(array_)?equal"
)
CALL_HELPERS = ("assert_called_with", "assert_called_once_with")
LITERAL_FIRST = re.compile(r"""(assert\s+|Equal\()([-\d"'\[{]|expected\b|want\b)""")
CHANGES_EACH_RUN = re.compile(r"0x[0-9a-f]+|id='\d+'|/pytest-of-\S+")

BRIEF = reprlib.Repr()
BRIEF.maxother = BRIEF.maxstring = 80


class Comparison(NamedTuple):
    operator: str
    actual: Any
    expected: Any


class Failure:
    def __init__(
        self, item: pytest.Item, error: BaseException, asserted: tuple[str, Any, Any] | None
    ) -> None:
        self.item, self.error = item, error
        self.message = failures.message(error)
        stack = list(traceback.walk_tb(error.__traceback__))
        own = [at for at, (frame, _) in enumerate(stack) if in_copy(frame.f_code.co_filename)]
        self.frames = [stack[at] for at in own]
        self.library_frames = [frame for frame, _ in stack[own[-1] + 1 :]] if own else []
        self.comparison = self.compared(asserted)

    @property
    def line(self) -> str:
        """The innermost line of the project."""
        frame, number = self.frames[-1]
        return linecache.getline(frame.f_code.co_filename, number)

    def raised_in_test(self) -> bool:
        files = {frame.f_code.co_filename for frame, _ in self.frames}
        return bool(files) and all(is_test_code(self.item, file) for file in files)

    def compared(self, asserted: tuple[str, Any, Any] | None) -> Comparison | None:
        if type(self.error).__name__ == "DocTestFailure":
            fields = vars(self.error)
            try:
                return Comparison(
                    "==", *map(ast.literal_eval, (fields["got"], fields["example"].want))
                )
            except (ValueError, SyntaxError):
                return None
        if not isinstance(self.error, AssertionError) or not self.frames:
            return None
        if self.library_frames:
            found = helper_comparison(self.library_frames)
        else:
            found = (
                Comparison(*asserted)
                if asserted and f" {asserted[0]} " in str(self.error)
                else None
            )
        if found and LITERAL_FIRST.search(self.line):
            return Comparison(found.operator, found.expected, found.actual)
        return found

    def values(self) -> str:
        """Say what went wrong, with the expected and the actual value if there are any."""
        if not self.comparison or self.comparison.operator != "==":
            return self.message
        _, actual, expected = self.comparison
        return f"expected {BRIEF.repr(expected)}, got {BRIEF.repr(actual)}"

    def signature(self) -> Message:
        """Return what tells this failure from another one of the same test, in another run."""
        name = getattr(self.item, "originalname", "")
        lines = [line for frame, line in self.frames if frame.f_code.co_name == name]
        return {
            "line": lines[0] if lines else 0,
            "assertion": isinstance(self.error, AssertionError),
            "message": CHANGES_EACH_RUN.sub("", self.message),
            "values": self.values(),
        }


def helper_comparison(frames: list[FrameType]) -> Comparison | None:
    """Read the arguments of the function of unittest, mock or NumPy that the test called."""
    for frame in frames:
        code, local = frame.f_code, frame.f_locals
        if EQUALITY_HELPER.fullmatch(code.co_name):
            first, second, *_ = (name for name in code.co_varnames if name != "self")
            return Comparison("==", local[first], local[second])
        name = code.co_name.removeprefix("wrap_")  # as pytest-mock has it
        if name in CALL_HELPERS:
            mock, *args = (local["self"], *local["args"]) if "self" in local else local["args"]
            if mock.call_count == 1 or mock.called and "once" not in name:
                return Comparison("==", (*mock.call_args,), ((*args,), local["kwargs"]))
            return None
    return None


def is_test_code(item: pytest.Item, file: str) -> bool:
    own = isinstance(item, pytest.Function) and file == str(item.path)
    return own or file.endswith("/conftest.py")


def source_of(file: str) -> str:
    return "".join(linecache.getlines(file))


def mentions(text: str, name: str) -> int:
    return len(re.findall(rf"\b{re.escape(name)}\b", text))
