"""Starts the test framework, which comes back to the server when it is ready to load tests."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec

from . import channel, loader
from .channel import Message, Refusal
from .server import Server


def choose_framework(start: Message) -> str:
    if start["framework"] != "unittest" and find_spec("pytest") is not None:
        return "pytest"
    if start["framework"] == "pytest":
        raise Refusal(
            "missing",
            f"{sys.executable} has no pytest; install it there, activate the project's virtual "
            "environment, or set `[python] interpreter` in darn.conf",
        )
    return "unittest"


def main() -> None:
    start = channel.receive()
    server = Server(start)
    loader.adopt_workspace(start["root"])
    try:
        if choose_framework(start) == "pytest":
            from .pytest_suite import serve
        else:
            from .unittest_suite import serve
        serve(start["args"], server.gate)
    except BaseException as error:
        server.give_up(error)
    os._exit(1)


main()
