import pytest

from billing.charges import bill
from billing.plans import STARTER, TEAM


def test_base_price() -> None:
    assert bill(STARTER, seats=1, gb=3).total() == 900


def test_extra_seats() -> None:
    assert bill(TEAM, seats=8, gb=40).total() == 7300


@pytest.mark.parametrize(("gb", "total"), [(10, 900), (11, 920), (35, 1400), (110, 2900)])
def test_extra_storage(gb: int, total: int) -> None:
    assert bill(STARTER, seats=1, gb=gb).total() == total


def test_heavy_storage() -> None:
    invoice = bill(STARTER, seats=1, gb=500)
    assert invoice.total() == 2900


def test_large_team() -> None:
    invoice = bill(TEAM, seats=10, gb=900)
    assert invoice.lines == {"plan": 4900, "seats": 4000, "storage": 6000}


def test_free_items_are_left_out() -> None:
    assert list(bill(TEAM, seats=5, gb=100).lines) == ["plan"]


def test_vat() -> None:
    assert bill(TEAM, seats=5, gb=100, vat=20).total() == 5880


def test_vat_on_heavy_storage() -> None:
    assert bill(TEAM, seats=5, gb=2000, vat=20).total() == 13080


def test_upgrade_pays_off() -> None:
    assert bill(TEAM, seats=5, gb=600).total() <= 10900
