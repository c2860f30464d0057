import sys

import pytest
from patchpilot_probe.dependencies import is_slip, is_third_party


@pytest.mark.parametrize(
    ("written", "meant", "slip"),
    [("jsno", "json", True), ("colections", "collections", True), ("flask", "glob", False)],
)
def test_a_slip_is_a_letter_or_a_swap_away(written: str, meant: str, slip: bool) -> None:
    assert is_slip(written, meant) == slip


def test_a_dropped_standard_module_is_a_bug_only_where_the_project_imports_it(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setattr(sys, "version_info", (3, 12, 0))
    monkeypatch.delitem(sys.modules, "distutils", raising=False)
    assert not is_third_party("distutils.version", "shop/versions.py")
    assert is_third_party("distutils.version", "/venv/site-packages/dated/__init__.py")
