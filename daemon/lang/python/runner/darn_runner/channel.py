"""The runner's end of the protocol: JSON objects, one a line."""

from __future__ import annotations

from json import JSONEncoder, loads
from os import _exit, read, set_inheritable, write
from typing import Any, Dict, Sequence

Message = Dict[str, Any]

DESCRIPTOR = 3

_encode = JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_received = bytearray()
_queued: list[str] = []

set_inheritable(DESCRIPTOR, False)


class Refusal(Exception):
    """A request that cannot be answered. `kind` is `missing` or `broken`."""

    def __init__(self, kind: str, message: str, frames: Sequence[Message] = ()) -> None:
        super().__init__(message)
        self.event = {"event": "error", "kind": kind, "message": message, "frames": frames}


def receive() -> Message:
    """The next request. The process ends when the daemon has no more."""
    while b"\n" not in _received:
        _received.extend(read(DESCRIPTOR, 1 << 20) or _exit(0))
    end = _received.index(b"\n")
    request: Message = loads(_received[:end])
    del _received[: end + 1]
    return request


def queue(event: Message) -> None:
    """Has an event go with the next that is sent."""
    _queued.append(_encode(event) + "\n")


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[write(descriptor, data) :]


def flush() -> None:
    data = "".join(_queued).encode(errors="replace")
    _queued.clear()
    write_all(DESCRIPTOR, data)


def send(event: Message) -> None:
    queue(event)
    flush()
