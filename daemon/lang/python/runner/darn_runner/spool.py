"""How the Python processes that a test starts learn the variant in force, and leave their hits."""

from __future__ import annotations

import marshal
import os
from io import FileIO

from . import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Sequence

_folder = os.environ.get("DARN_SPOOL", "")


def create() -> None:
    from tempfile import mkdtemp

    global _folder
    _folder = os.environ["DARN_SPOOL"] = mkdtemp(prefix="darn-")


def pass_on(sites: Sequence[int], expression: str, fuel: int) -> None:
    with FileIO(f"{_folder}/variant", "w") as file:
        file.write(marshal.dumps((list(sites), expression, fuel)))


def collect() -> None:
    """Adds what other processes have hit to this one's hits."""
    with FileIO(f"{_folder}/hits", "a+") as file:
        file.seek(0)
        runtime.add_hits(map(int, file.readall().split()))
        file.truncate(0)


def _leave_hits() -> None:
    with FileIO(f"{_folder}/hits", "a") as file:
        file.write("".join(f"{probe} " for probe in runtime.take_hits()).encode())


def join() -> None:
    """In a process that a test has started."""
    if not os.path.exists(f"{_folder}/variant"):
        return
    import atexit

    with FileIO(f"{_folder}/variant") as file:
        sites, text, fuel = marshal.loads(file.readall())
    runtime.tank.fill(fuel)
    runtime.choose(sites, lambda _, at: text and runtime.evaluate(text, at.f_globals, at.f_locals))
    atexit.register(_leave_hits)
