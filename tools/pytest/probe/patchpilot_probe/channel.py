"""What passes between PatchPilot and a cold run: a plan comes in, messages go out."""

from __future__ import annotations

import json
import os
from typing import Any

Message = dict[str, Any]


class Plan:
    """The fields of `plan` in session.go."""

    def __init__(self) -> None:
        with open(os.environ["PATCHPILOT_PLAN"], "rb") as file:
            fields = json.load(file)
        self.targets: list[str] = fields.get("targets", [])
        self.done = set(fields.get("done", []))
        self.limit: float = fields["limit"]
        self.long_limit: float = fields["long_limit"]
        self.unproven = set(fields.get("unproven", []))
        self.hasty: bool = fields["hasty"]
        self.slow = set(fields.get("slow", []))
        self.doubted: dict[str, Message] = fields.get("doubted", {})


class Channel:
    """Writes JSON lines from the first process. In xdist workers and forks it writes nothing."""

    def __init__(self) -> None:
        self.owner = None
        self.encode = json.JSONEncoder().encode  # bound now: a test may mock json or os
        self.getpid = os.getpid
        inherited = os.environ.pop("PATCHPILOT_CHANNEL", None)
        if inherited:
            self.owner = os.getpid()
            self.pipe = open(os.dup(int(inherited)), "wb")  # noqa: SIM115 - open until exit
            os.close(int(inherited))

    def send(self, event: str, **fields: object) -> None:
        if self.owner == self.getpid():
            self.pipe.write(self.encode({"event": event, **fields}).encode() + b"\n")
            self.pipe.flush()
