"""Copy a large data file when a test opens it to write. Until then the copy only links to it."""

from __future__ import annotations

import os
import sys

from patchpilot_probe.redirect import COPY, PROJECT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def hear(event: str, args: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(args[0], int) or not args[2] & (os.O_WRONLY | os.O_RDWR):
        return
    try:
        original = os.readlink(os.fsdecode(args[0]))
    except (OSError, ValueError):
        return
    link = os.path.abspath(os.fsdecode(args[0]))
    if link == COPY + original[len(PROJECT) :] and os.path.isfile(original):
        import shutil

        os.remove(link)
        shutil.copy2(original, link)


def install() -> None:
    sys.addaudithook(hear)
