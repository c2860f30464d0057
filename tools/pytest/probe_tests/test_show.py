import collections

import pytest
from patchpilot_probe.warm.show import show


class Hostile:
    def __init__(self) -> None:
        self.size = 3

    def __repr__(self) -> str:
        raise SystemExit


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ((1,), "(1,)"),
        (set(), "set()"),
        ({"a": [None]}, "{'a': [None]}"),
        (collections.Counter("aa"), "Counter({'a': 2})"),
        (KeyError("k"), "KeyError('k')"),
        (dict[str, int], "dict[str, int]"),
        ((n for n in "a"), "<generator <genexpr>>"),
        ([2**400], "[<an int of 401 bits>]"),
        ([Hostile()], "[Hostile(size=3)]"),
    ],
)
def test_values_are_shown_without_running_their_code(value: object, text: str) -> None:
    assert show(value) == text


def test_a_value_that_is_endless_or_long_is_cut() -> None:
    cycle: list[object] = []
    cycle.append(cycle)
    assert show(cycle) == "[[[[…]]]]"
    assert show("x" * 99, 6) == "'xxxx…"
