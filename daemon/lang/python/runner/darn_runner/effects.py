"""Notices what tests do besides computing: reading files, connecting, starting processes."""

from __future__ import annotations

import errno
import os
import site
import sys
from importlib import import_module
from typing import Any, Sequence

from . import loader, runtime, spool
from .channel import Message

SPAWNING = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "os.forkpty", "os.exec"}
WATCHED = SPAWNING | {"open", "socket.connect", "socket.getaddrinfo"}
ENVIRONMENTS = ".venv", "venv", "env"


class Seen:
    reads: set[str] = set()
    #: Since these two were last cleared.
    spawned = False
    reached_for: list[Message] = []
    #: What another process is to put in force.
    variant: tuple[Sequence[int], str] = (), ""


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in WATCHED:
        return
    if event == "open":
        if isinstance(arguments[0], str) and arguments[2] & os.O_ACCMODE == os.O_RDONLY:
            Seen.reads.add(os.path.abspath(arguments[0]))
    elif event in SPAWNING:
        Seen.spawned = True
        spool.pass_on(*Seen.variant, runtime.tank.filled)
    elif event == "socket.getaddrinfo":
        Seen.reached_for.append({"kind": "resolve", "target": str(arguments[0])})
    elif isinstance(arguments[1], tuple):
        host, port = (*arguments[1], 0)[:2]
        target = f"[{host}]:{port}" if ":" in str(host) else f"{host}:{port}"
        Seen.reached_for.append({"kind": "connect", "target": target})
    elif isinstance(arguments[1], str):
        Seen.reached_for.append({"kind": "connect", "target": arguments[1]})


class _Absences:
    """The last finder, which hears of the packages that are not installed."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        for folder in site.getsitepackages() if path is None else ():
            _absent.update((f"{folder}/{name}", f"{folder}/{name}.py"))


_absent: set[str] = set()


def watch() -> None:
    def fork_exec(*arguments: object) -> object:
        """multiprocessing starts interpreters with this, which raises no event."""
        _hear("os.fork", ())
        return usual(*arguments)

    spawner = import_module("_posixsubprocess")
    usual = spawner.fork_exec
    setattr(spawner, "fork_exec", fork_exec)
    sys.addaudithook(_hear)
    sys.meta_path.append(_Absences)


def begin() -> None:
    Seen.spawned = False
    Seen.reached_for = []


def take_hits() -> set[int]:
    """Those of other processes too."""
    if Seen.spawned:
        spool.collect()
    return runtime.take_hits()


def denied(error: BaseException | None) -> list[Message]:
    """The accesses behind an error, if it is one that a sandbox can cause."""
    for _ in range(8):
        if isinstance(error, OSError):
            if error.errno in (errno.EROFS, errno.EACCES) and isinstance(error.filename, str):
                return [{"kind": "write", "target": os.path.abspath(error.filename)}]
            if error.errno is not None and error.filename is None:
                return Seen.reached_for[-4:]
        error = error and (error.__cause__ or error.__context__)
    return []


def reads() -> list[str]:
    """Installing a package anew rewrites its first module, which so stands for all of it."""
    files = (
        loader.file_of(module) for name, module in list(sys.modules.items()) if "." not in name
    )
    installed = {file for file in files if "-packages/" in file}
    own = {path for path in Seen.reads if loader.is_own(path)}
    settings = {os.path.abspath(f"{name}/pyvenv.cfg") for name in ENVIRONMENTS}
    return [loader.relative(path) or path for path in own | installed | settings | _absent]
