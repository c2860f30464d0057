"""Hands a fork's work to a new interpreter, for libraries that do not survive a fork."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from typing import NoReturn

from .channel import Channel
from .forks import Assignment

_ASSIGNMENT = "PATCHPILOT_ASSIGNMENT"
_ENVIRONMENT, _FOLDER, _ARGS = dict(os.environ), os.getcwd(), sys.argv[1:]


def restart(work: Assignment, hash_seed: str) -> NoReturn:
    """Becomes a worker like this one, as it was before pytest started, for the first run."""
    with tempfile.NamedTemporaryFile("w", delete=False) as file:
        json.dump([work.runs[:1], work.done], file)
    work.parent.bequeath(3, 4)
    os.chdir(_FOLDER)
    environment = {**_ENVIRONMENT, _ASSIGNMENT: file.name, "PYTHONHASHSEED": hash_seed}
    os.execve(sys.executable, [sys.executable, "-m", str(__package__), *_ARGS], environment)


def inherited_work(parent: Channel) -> Assignment | None:
    """Returns what restart left for this interpreter, if that is how it began."""
    path = os.environ.pop(_ASSIGNMENT, None)
    if not path:
        return None
    with open(path) as file:
        runs, done = json.load(file)
    os.remove(path)
    return Assignment(runs, done, parent)
