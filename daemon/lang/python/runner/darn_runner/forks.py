"""Forked processes that hand back one value."""

from __future__ import annotations

from io import BufferedReader, FileIO
from os import WNOHANG, _exit, close, fork, pipe, waitpid
from pickle import dumps, loads
from traceback import print_exc
from typing import Any, Callable, NoReturn, TypeVar

from . import channel

T = TypeVar("T")

_unreaped: list[int] = []


class Died(Exception):
    """The process ended without an answer. `args[0]` is its wait status."""


class Fork:
    """Made in one process, and then there in two."""

    def __init__(self) -> None:
        channel.flush()
        _unreaped[:] = [pid for pid in _unreaped if waitpid(pid, WNOHANG)[0] == 0]
        reading, writing = pipe()
        self.pid = fork()
        self.is_child = self.pid == 0
        self.descriptor = writing if self.is_child else reading
        close(reading if self.is_child else writing)
        if self.is_child:
            _unreaped.clear()

    def answer(self, value: object) -> NoReturn:
        channel.flush()
        data = dumps(value)
        channel.write_all(self.descriptor, len(data).to_bytes(8, "little") + data)
        _exit(0)

    def wait(self) -> Any:
        """Does not wait for the process to be torn down, which takes longer than most tests."""
        with BufferedReader(FileIO(self.descriptor)) as reader:
            data = reader.read(int.from_bytes(reader.read(8), "little"))
        if not data:
            raise Died(waitpid(self.pid, 0)[1])
        _unreaped.append(self.pid)
        return loads(data)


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
