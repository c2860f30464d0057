"""Copy a large data file when a test opens it to write. Until then the copy only links to it."""

from __future__ import annotations

import os
import sys

from patchpilot_probe.redirect import COPY, PROJECT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def hear(event: str, args: tuple[Any, ...]) -> None:
    if event == "sqlite3.connect" or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
        replace_link(args[0])


def replace_link(path: Any) -> None:
    try:
        original = os.readlink(os.fsdecode(path))
    except (OSError, TypeError, ValueError):  # not a link, or not a path
        return
    link = os.path.abspath(os.fsdecode(path))
    if link == COPY + original[len(PROJECT) :] and os.path.isfile(original):
        import shutil

        os.remove(link)
        shutil.copy2(original, link)


def install() -> None:
    sys.addaudithook(hear)
