"""What a script may see and leave beside its values: the clock, chance, output and files."""

from __future__ import annotations

import os
import random
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from io import FileIO, StringIO
from typing import Any, Iterator

EPOCH = 1_700_000_000
SECONDS_BETWEEN_WORLDS = 98_765.4321
CHANGING = {"open": 1, "os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.rename": 2}


def _content(path: str) -> bytes | bool | None:
    """True for a folder, and None if there is nothing."""
    if not os.path.isfile(path):
        return os.path.isdir(path) or None
    with FileIO(path) as file:
        return file.readall()


class World:
    current: World | None = None

    def __init__(self, number: int) -> None:
        self.number = number
        self.now = EPOCH + number * SECONDS_BETWEEN_WORLDS
        self.out, self.err = StringIO(), StringIO()
        self.before: dict[str, bytes | bool | None] = {}

    @contextmanager
    def entered(self) -> Iterator[None]:
        random.seed(self.number)
        World.current = self
        try:
            with redirect_stdout(self.out), redirect_stderr(self.err):
                yield
        finally:
            World.current = None

    def undo_writes(self) -> list[list[object]]:
        """Returns each path that was changed, with what it came to hold."""
        changes: list[list[object]] = []
        for path, was in reversed(list(self.before.items())):
            now = _content(path)
            if now == was:
                continue
            changes.append([path, now.decode(errors="replace") if isinstance(now, bytes) else now])
            with suppress(OSError):
                if now is not None:
                    (os.rmdir if now is True else os.remove)(path)
                if isinstance(was, bytes):
                    with FileIO(path, "w") as file:
                        file.write(was)
                elif was:
                    os.mkdir(path)
        return sorted(changes, key=str)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    world = World.current
    if world is None or event not in CHANGING:
        return
    if event == "open" and arguments[2] & os.O_ACCMODE == os.O_RDONLY:
        return
    for path in arguments[: CHANGING[event]]:
        whole = os.path.abspath(os.fsdecode(path)) if not isinstance(path, int) else None
        if whole is not None and whole not in world.before:
            world.before[whole] = _content(whole)


def install() -> None:
    """Before the project's modules load, since they may import the clock by name."""
    real_time = time.time

    def sleep(seconds: float) -> None:
        if World.current is not None:
            World.current.now += seconds

    setattr(time, "time", lambda: World.current.now if World.current else real_time())
    setattr(time, "sleep", sleep)
    sys.addaudithook(_hear)
