"""The price list. Amounts are in cents a month."""

from typing import NamedTuple


class Plan(NamedTuple):
    base: int
    free_seats: int
    seat_price: int
    free_gb: int
    gb_price: int
    storage_cap: int


STARTER = Plan(900, 1, 500, 10, 20, 2000)
TEAM = Plan(4900, 5, 800, 100, 15, 6000)
