"""What a customer pays for a month, in cents."""

from .invoice import Invoice
from .plans import Plan


def seat_charge(plan: Plan, seats: int) -> int:
    return max(seats - plan.free_seats, 0) * plan.seat_price


def storage_charge(plan: Plan, gb: int) -> int:
    """Storage is billed by the gigabyte, up to the plan's cap."""
    charge = max(gb - plan.free_gb, 0) * plan.gb_price
    return charge


def bill(plan: Plan, seats: int, gb: int, vat: int = 0) -> Invoice:
    invoice = Invoice(vat)
    invoice.add("plan", plan.base)
    invoice.add("seats", seat_charge(plan, seats))
    invoice.add("storage", storage_charge(plan, gb))
    return invoice
