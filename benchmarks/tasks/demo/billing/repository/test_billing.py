from billing import invoice
from plans import STARTER, TEAM


def test_base_price() -> None:
    assert invoice(STARTER, seats=1, gb=3) == 900


def test_extra_seats() -> None:
    assert invoice(TEAM, seats=8, gb=40) == 7300


def test_extra_storage() -> None:
    assert invoice(STARTER, seats=1, gb=35) == 1400


def test_heavy_storage() -> None:
    assert invoice(STARTER, seats=1, gb=500) == 2900


def test_large_team() -> None:
    assert invoice(TEAM, seats=10, gb=900) == 14900


def test_vat() -> None:
    assert invoice(TEAM, seats=5, gb=100, vat=20) == 5880
