"""Forked processes, and the values that pass between them."""

from __future__ import annotations

from io import BufferedReader, FileIO
from os import WNOHANG, _exit, close, fork, pipe, waitpid
from pickle import UnpicklingError, dumps, load
from traceback import print_exc
from typing import Any, Callable, NoReturn, TypeVar

from . import channel

T = TypeVar("T")

_unreaped: list[int] = []


class Died(Exception):
    """The other process has ended. `args[0]` is its wait status, if it was the child."""


class Fork:
    """Made in one process, and then there in two."""

    def __init__(self) -> None:
        channel.flush()
        _unreaped[:] = [pid for pid in _unreaped if waitpid(pid, WNOHANG)[0] == 0]
        up, down = pipe(), pipe()
        self.pid = fork()
        self.is_child = self.pid == 0
        incoming, outgoing = (down, up) if self.is_child else (up, down)
        close(incoming[1])
        close(outgoing[0])
        self.reader = BufferedReader(FileIO(incoming[0]))
        self.writing = outgoing[1]
        if self.is_child:
            _unreaped.clear()

    def tell(self, value: object) -> None:
        channel.flush()
        channel.write_all(self.writing, dumps(value))

    def hear(self) -> Any:
        try:
            return load(self.reader)
        except (EOFError, UnpicklingError):
            raise Died(0 if self.is_child else waitpid(self.pid, 0)[1]) from None

    def part(self) -> None:
        """Does not wait for the child to be torn down, which takes longer than most tests."""
        self.reader.close()
        close(self.writing)
        _unreaped.append(self.pid)

    def answer(self, value: object) -> NoReturn:
        self.tell(value)
        _exit(0)

    def wait(self) -> Any:
        value = self.hear()
        self.part()
        return value


def apart(work: Callable[[], T]) -> T:
    """Does some work in a copy of this process, which keeps what else it did to itself."""
    child = Fork()
    if child.is_child:
        try:
            child.answer(work())
        except BaseException:
            print_exc()
        _exit(1)
    result: T = child.wait()
    return result
