import functools

import pytest
from patchpilot_probe.warm.reach import Opaque
from patchpilot_probe.warm.state import State


def test_containers_and_caches_are_put_back() -> None:
    rows, tags, cached = [1, 2], {"old"}, functools.cache(abs)
    table = {"rows": rows, "tags": tags, "cached": cached}
    state = State([table])
    rows.reverse()
    tags.add("new")
    table["extra"] = rows
    cached(-1)
    assert state.restore()
    assert table == {"rows": [1, 2], "tags": {"old"}, "cached": cached}
    assert cached.cache_info().currsize == 0


def test_an_iterator_has_state_that_cannot_be_seen() -> None:
    with pytest.raises(Opaque):
        State([{"ids": iter(range(9))}])
