import pytest
from patchpilot_probe.failures import MAX_DETAIL, bounded, message


class Unprintable(Exception):
    def __str__(self) -> str:
        raise ValueError


@pytest.mark.parametrize(
    ("error", "text"),
    [
        (AssertionError("assert 1 == 2\n  where"), "assert 1 == 2"),
        (ValueError("bad\nmore"), "ValueError: bad"),
        (Unprintable(), "Unprintable"),
    ],
)
def test_a_message_is_one_line(error: Exception, text: str) -> None:
    assert message(error) == text


def test_a_long_account_loses_whole_lines_from_its_middle() -> None:
    lines = [f"line {n} ends" for n in range(MAX_DETAIL)]
    kept = bounded("\n".join(lines)).split("\n")
    assert (kept[0], kept[-1]) == (lines[0], lines[-1])
    assert set(kept) - set(lines) == {"[...]"}
    assert len(kept) < MAX_DETAIL / 10
