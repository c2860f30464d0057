"""What a customer pays for a month, in cents."""

from .invoice import Invoice
from .plans import Plan


def seat_charge(p: Plan, n: int) -> int:
    if n <= p.free_seats:
        return 0
    return (n - p.free_seats) * p.seat_price


def storage_charge(plan: Plan, gb: int) -> int:
    """Storage is billed by the gigabyte, up to the plan's cap."""
    c = max(gb - plan.free_gb, 0) * plan.gb_price
    if c > plan.storage_cap:
        return plan.storage_cap
    return c


def bill(plan: Plan, seats: int, gb: int, vat: int = 0) -> Invoice:
    inv = Invoice(vat)
    inv.add("plan", plan.base)
    inv.add("seats", seat_charge(plan, seats))
    inv.add("storage", storage_charge(plan, gb))
    return inv
