import ast

import pytest
from patchpilot_probe.runaway import Future


@pytest.mark.parametrize(
    ("source", "endless"),
    [
        ("while i < n: i -= 1", True),
        ("while i < n: n += 1", True),
        ("while i < n: i += 1", False),
        ("while i < n: i = step(i)", False),
        ("while i < n and more(): i -= 1", False),
        ("while i < n or more(): i -= 1", True),
    ],
)
def test_a_loop_is_endless_only_if_its_condition_must_hold(source: str, endless: bool) -> None:
    loop = ast.parse(source).body[0]
    assert isinstance(loop, ast.While)
    assert Future(loop, {"i": 0, "n": 5}).stays_true(loop.test) == endless
