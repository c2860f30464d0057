"""Finds what importing the project has left running. A fork would be without it."""

from __future__ import annotations

import os
import sys
import threading
import traceback
from types import FrameType

# No test waits for a thread of pytest's plugins, or for that of a progress bar.
_BYSTANDERS = ("pytest_", "_pytest.", "tqdm.")


def other_threads() -> list[FrameType]:
    """Returns the innermost frame of each thread but this one."""
    frames = sys._current_frames()
    return [frames[thread] for thread in frames if thread != threading.get_ident()]


def has_threads() -> bool:
    return not all(map(_is_bystander, other_threads()))


def has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _is_bystander(innermost: FrameType) -> bool:
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(innermost))
    return any(str(module).startswith(_BYSTANDERS) for module in modules)
