"""Decide, at little cost, whether a failure may be the test's own."""

from __future__ import annotations

from patchpilot_probe.channel import Message
from patchpilot_probe.suspect import buried, floats, mocks, setups
from patchpilot_probe.suspect.failure import Failure
from patchpilot_probe.suspect.patches import Patches
from patchpilot_probe.suspect.slips import slip


def doubt(failure: Failure, patches: Patches) -> Message:
    """Return what to add to the test's result: the blame, a request for a retrial, or nothing."""
    item = failure.item
    if mistake := slip(failure):
        return blame(f"{failure.values()}: {mistake}")
    if (
        floats.rounding_errors(failure)
        or buried.condition(failure)
        or any(setups.uncalled(item))
        or mocks.reordered(item)
        or any(mocks.may_have_missed(item, patch) for patch in patches.made)
        or patches.unwatched()  # this very test has imported mock
    ):
        return {"doubt": failure.signature()}
    return {}


def blame(reason: str) -> Message:
    return {"cause": "suspect test", "message": reason}
