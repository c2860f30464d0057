"""Keeps the two sides of a failed comparison, which pytest's own message cuts short."""

from __future__ import annotations

import dataclasses
import itertools
import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from patchpilot_probe.channel import Message
from patchpilot_probe.redirect import in_copy

_SHORT = 60  # characters, up to which a value stays on one line
_LONGEST_LINE = 300
_MOST_READ = 5000  # lines
_MOST_KEPT = 40
_CONTEXT = 3
_DEEPEST = 5
_BRACKETS: dict[Any, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")"), set: ("{", "}")}
_UNITTEST = re.compile(r"assert(|List|Tuple|Dict|Set|Sequence|MultiLine)Equal")
_EXPECTED = (
    r"""\w*(expect|want)\w*|[-\d._]+|b?(['"]).*?\3|[\[{](?!.* for ).*[\]}]|None|True|False"""
)
_EXPECTS_FIRST = re.compile(rf"assert(?:\s+|\w+\(\s*)({_EXPECTED})\s*(==|,)")


class Comparisons:
    def __init__(self) -> None:
        self._sides: tuple[object, ...] = ()
        self._stack: list[tuple[object, int]] = []

    def note(self, left: object, right: object) -> None:
        self._sides = left, right
        self._stack = [
            (frame.f_code, line) for frame, line in traceback.walk_stack(sys._getframe())
        ]

    def take(self, error: BaseException | None) -> Message:
        """Describes the comparison that raised an error, if one did, and lets go of its values."""
        sides, self._sides = self._sides, ()
        if not isinstance(error, AssertionError) or not error.__traceback__:
            return {}
        stack = list(traceback.walk_tb(error.__traceback__))
        if (stack[-1][0].f_code, stack[-1][1]) not in self._stack:
            sides = ()  # an earlier assertion, which was caught
        written = ""
        for frame, line in stack:
            code = frame.f_code
            if in_copy(code.co_filename):
                written = linecache.getline(code.co_filename, line)
            elif _UNITTEST.fullmatch(code.co_name) and not sides:
                sides = tuple(frame.f_locals.get(name) for name in code.co_varnames[1:3])
        try:
            return _describe(*(sides[::-1] if _EXPECTS_FIRST.search(written) else sides))
        except Exception:  # no sides, or the project's own __repr__ is what is broken
            return {}


def _describe(actual: object, expected: object) -> Message:
    spread = max(len(repr(actual)), len(repr(expected))) > _SHORT
    sides = [list(itertools.islice(_lines(v, spread, 0), _MOST_READ)) for v in (actual, expected)]
    if sides[0] == sides[1]:
        return {}
    # Long values are shown from just before their first difference.
    row = len(os.path.commonprefix(sides))
    differing = [side[row] for side in sides if row < len(side)]
    start = max(len(os.path.commonprefix(differing)) - _LONGEST_LINE // 2, 0)
    first = max(row - _CONTEXT, 0)
    texts = []
    for side in sides:
        kept = [_cut(line, start) for line in side[first : first + _MOST_KEPT]]
        more = len(side) > first + _MOST_KEPT
        texts.append("\n".join(["..."] * bool(first) + kept + ["..."] * more))
    return {"actual": texts[0], "expected": texts[1]}


def _cut(line: str, start: int) -> str:
    if len(line) <= _LONGEST_LINE:
        return line
    end = start + _LONGEST_LINE
    return "..." * bool(start) + line[start:end] + "..." * (len(line) > end)


def _lines(value: Any, spread: bool, depth: int) -> Iterator[str]:
    """Gives each item a line of its own, so that a diff of the lines says which differ."""
    kind = type(value)
    if kind is str and "\n" in value[:-1]:
        yield from map(repr, value.splitlines(keepends=True))
        return
    parts: Any = None
    if kind is dict:
        left, right = "{", "}"
        parts = ((f"{key!r}: ", item) for key, item in value.items())
    elif kind in _BRACKETS:
        left, right = _BRACKETS[kind]
        parts = zip(itertools.repeat(""), sorted(value, key=repr) if kind is set else value)
    elif dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(value) if field.repr]
        left, right = kind.__name__ + "(", ")"
        parts = ((name + "=", getattr(value, name)) for name in names)
    if not spread or parts is None or depth == _DEEPEST:
        yield from repr(value).splitlines() or [""]
        return
    yield left
    for label, item in parts:
        *body, last = itertools.islice(
            _lines(item, len(repr(item)) > _SHORT, depth + 1), _MOST_READ
        )
        for number, line in enumerate([*body, last + ","]):
            yield "  " + (line if number else label + line)
    yield right
