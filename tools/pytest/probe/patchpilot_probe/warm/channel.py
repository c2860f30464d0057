"""Messages between processes: one line of JSON each."""

from __future__ import annotations

import json
import os
import select
from typing import Any

Message = dict[str, Any]


class Channel:
    """One end of a conversation over two pipes."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._unread = bytearray()
        os.set_inheritable(incoming, False)
        os.set_inheritable(outgoing, False)

    def send(self, message: Message) -> None:
        data = memoryview(json.dumps(message).encode() + b"\n")
        while data:
            data = data[os.write(self._outgoing, data) :]

    def receive(self, timeout: float | None = None) -> Message | None:
        """Returns None if the other end has gone, or has been silent for too long."""
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if timeout and not select.select([self._incoming], [], [], timeout)[0]:
                return None
            chunk = os.read(self._incoming, 1 << 16)
            if not chunk:
                return None
            self._unread += chunk
        message: Message = json.loads(self._unread[:end])
        del self._unread[: end + 1]
        return message

    def bequeath(self, incoming: int, outgoing: int) -> None:
        """Leaves this end, under two free descriptors, to the program that replaces this one."""
        os.dup2(self._incoming, incoming)
        os.dup2(self._outgoing, outgoing)

    def close(self) -> None:
        os.close(self._incoming)
        os.close(self._outgoing)
