"""Floats that are compared exactly, and differ only by rounding error."""

from __future__ import annotations

import dataclasses
import inspect
import math
import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType
from typing import Any

from patchpilot_probe.suspect.failure import Failure, mentions, source_of

NOISY_DIGITS = 15  # rounding error fills a float's digits; a wrong constant does not
ROUNDING = re.compile(
    r"\bround(s|ed|ing)?\b(?![ -]?(trip|robin))|\b(n?digits|decimals|precision|quantize|fsum)\b"
    r"|\b(one|two|three|\d) ?(decimal|places?|d\.?p)\b|\bdecimal places?\b|\bplaces ?[=:]"
    r"|\b(to|whole)( the)? (cents?|penny|pence)\b|\bto the nearest\b"
)
NO_ROUNDING = re.compile(
    r"\b(not|no|never|without|nothing is)( \w+)? round|\bunrounded|\b(full|double) precision"
    r"|\bround\w*( \w+){0,4} (caller|display)|\bcallers?( \w+){0,2} round|\brounding (error|noise)"
)


def rounding_errors(failure: Failure) -> list[tuple[Any, Any]]:
    """Return the actual and expected numbers that differ, if rounding explains every difference."""
    if not failure.comparison or failure.comparison.operator != "==":
        return []
    found = []
    for pair in differences(failure.comparison.actual, failure.comparison.expected):
        if not is_rounding_error(*pair):
            return []
        found.append(pair)
    return found


def differences(a: Any, b: Any) -> Iterator[tuple[Any, Any]]:
    a, b = (value.tolist() if hasattr(type(value), "tolist") else value for value in (a, b))
    pairs: Iterable[tuple[Any, Any]] = ()
    if isinstance(a, Mapping) and isinstance(b, Mapping) and a.keys() == b.keys():
        pairs = ((a[key], b[key]) for key in a)
    elif any(both(kind, a, b) and len(a) == len(b) for kind in (list, tuple)):
        pairs = zip(a, b)
    elif both((set, frozenset), a, b) and len(a) == len(b):
        pairs = zip(sorted(a - b), sorted(b - a))
    elif type(a) is type(b) and dataclasses.is_dataclass(a):
        names = [field.name for field in dataclasses.fields(a) if field.compare]
        pairs = ((getattr(a, name), getattr(b, name)) for name in names)
    elif isinstance(a, complex) and isinstance(b, (complex, float, int)):
        pairs = ((a.real, b.real), (a.imag, b.imag))
    elif a != b:
        yield a, b
    for pair in pairs:
        yield from differences(*pair)


def both(kind: type | tuple[type, ...], a: object, b: object) -> bool:
    return isinstance(a, kind) and isinstance(b, kind)


def is_rounding_error(a: Any, b: Any) -> bool:
    if not both((float, int), a, b) or max(digits(a), digits(b)) < NOISY_DIGITS:
        return False
    if any(isinstance(value, int) and abs(value) > 2**53 for value in (a, b)):
        return False  # whole numbers that large need integer arithmetic
    if a == 0 or b == 0:
        return bool(1e-18 < abs(a - b) < 1e-13)  # what is left when everyday numbers cancel
    # Errors add up over a long sum, but a clock's reading can be wrong by as small a share.
    return math.isclose(a, b, rel_tol=1e-10 if abs(a - b) < 1e-7 else 2e-15)


def digits(value: float) -> int:
    mantissa = repr(value).partition("e")[0] if isinstance(value, float) else ""
    return len(mantissa.replace(".", "").strip("-0"))


def promises_rounding(failure: Failure, ran: Iterable[CodeType]) -> bool:
    """Report whether the test, or the code that it ran, shows that the result is to be rounded."""
    test = getattr(failure.item, "function", None)
    texts = [inspect.getsource(test), re.sub("(?=[A-Z])", " ", test.__qualname__)] if test else []
    files = set()
    for code in ran:
        if not code.co_name.startswith("<"):
            texts.append(inspect.getsource(code))
            files.add(code.co_filename)
    for file in files:
        source = source_of(file)
        is_habit = source.count("return round(") > 1
        if is_habit or committed(file).count("round(") > source.count("round("):
            return True
        texts += re.findall(r'(?ms)^(?:class [^\n]*:\s*)?"""(.*?)"""', source)
        texts += re.findall(r"(?m)^#.*", source)
        defined = re.findall(r"(?m)^(?:def )?(\w+)(?:\(| =|:)", source)
        texts += [name for name in defined if mentions(source, name) == 1]  # left without a use
    prose = [text.replace("_", " ").lower() for text in texts]
    return any(ROUNDING.search(text) and not NO_ROUNDING.search(text) for text in prose)


def committed(file: str) -> str:
    """Return the file as it is in git's last commit, if it is."""
    folder, name = os.path.split(file)
    try:
        shown = subprocess.run(["git", "show", f"HEAD:./{name}"], cwd=folder, capture_output=True)
    except OSError:
        return ""
    return shown.stdout.decode(errors="replace")


def explain(failure: Failure, errors: list[tuple[Any, Any]]) -> str:
    actual, expected = errors[0]
    cure = f"compare with pytest.approx({expected!r})"
    if not failure.frames:
        cure = "round the result in the example, or compare it with pytest.approx"
    values = f"expected {expected!r}, got {actual!r}"
    return f"{values}: floats are compared exactly, and differ only by rounding error; {cure}"
