"""What modules offer to be called."""

from __future__ import annotations

import dis
import inspect
import os
from enum import Enum
from types import CodeType, ModuleType
from typing import Any, Iterable, Iterator

from . import channel, failure, loader
from .channel import Message
from .signatures import parameters_of


def code_of(function: object) -> CodeType | None:
    """Through decorators, and only if it has probes."""
    try:
        inner = inspect.unwrap(getattr(function, "__func__", function))  # type: ignore[arg-type]
    except Exception:
        return None
    code = inner.__code__ if inspect.isfunction(inner) else None
    return code if code and not {"_darn_hits", "_darn_hit"}.isdisjoint(code.co_names) else None


def probe_of(function: object) -> int | None:
    code = code_of(function)
    steps = dis.get_instructions(code) if code else ()
    return next((s.argval for s in steps if s.opname in ("LOAD_CONST", "LOAD_SMALL_INT")), None)


def members_of(kind: type) -> Iterator[tuple[str, Any]]:
    """As they are defined, without the ones that are overridden."""
    yield from {n: m for owner in reversed(kind.__mro__) for n, m in vars(owner).items()}.items()


def _with_packages(modules: Iterable[str]) -> list[str]:
    """Users take a name from its package if they can, so those come first."""
    files = list(modules)
    packages = [
        "/".join([*parts[:depth], "__init__.py"])
        for parts in (file.split("/") for file in files)
        for depth in range(1, len(parts))
    ]
    present = [file for file in packages if os.path.exists(loader.ROOT + file)]
    return list(dict.fromkeys(present + files))


class Exports:
    """The project's functions, classes and enumerations, each under the first name found for it."""

    def __init__(self) -> None:
        self.modules: dict[str, ModuleType] = {}
        self.errors: dict[str, str] = {}
        self.found: dict[int, tuple[Any, Message]] = {}

    def load(self, file: str) -> ModuleType | None:
        if file not in self.modules and file not in self.errors:
            channel.send({"event": "loading", "file": file})
            try:
                self.modules[file] = loader.import_file(file)
            except BaseException as error:
                self.errors[file] = failure.message(error)
        return self.modules.get(file)

    def index(self, files: Iterable[str]) -> None:
        for file in _with_packages(files):
            module = None if file.endswith("__main__.py") else self.load(file)
            for name, value in list(vars(module).items()) if module else ():
                self.add(value, file, [name])

    def add(self, value: object, file: str, path: list[str]) -> None:
        is_class = isinstance(value, type) and loader.is_own_class(value)
        is_member = isinstance(value, Enum) and loader.is_own_class(type(value))
        if id(value) in self.found or path[-1].startswith("_"):
            return
        if is_class or is_member or code_of(value):
            export = {"is": "export", "module": file, "path": path, "called": path[-1]}
            self.found[id(value)] = value, export
        if isinstance(value, type) and is_class and len(path) == 1:
            for name, member in members_of(value):
                if isinstance(member, (staticmethod, classmethod)):
                    self.add(getattr(value, name), file, [*path, name])
            for name, member in getattr(value, "__members__", {}).items():
                self.add(member, file, [*path, name])

    def name(self, value: object) -> Message | None:
        return self.found.get(id(value), (None, None))[1]

    def methods(self, kind: type) -> list[Message]:
        """Those that others are meant to call, as callables."""
        callables = []
        for name, member in members_of(kind):
            if name.startswith("_") and name not in SPECIAL_METHODS:
                continue
            if isinstance(member, property):
                ways = {"get": member.fget, "set": member.fset}
            else:
                ways = {"call": member if inspect.isfunction(member) else None}
            callables += [
                {
                    "step": {"do": action, "name": name},
                    "owner": kind.__name__,
                    "probe": probe_of(function),
                    "parameters": parameters_of(function, self.name, bound=True),
                }
                for action, function in ways.items()
                if code_of(function)
            ]
        return callables

    def callables(self) -> Iterator[Message]:
        for value, on in list(self.found.values()):
            if isinstance(value, Enum) or (isinstance(value, type) and issubclass(value, Enum)):
                continue
            found: Message = {"parameters": parameters_of(value, self.name)}
            if not isinstance(value, type):
                yield {**found, "step": {"do": "call", "on": on}, "probe": probe_of(value)}
                continue
            probe = probe_of(getattr(value, "__init__"))
            found.update({} if probe is None else {"probe": probe}, called=value.__name__)
            gives = [kind.__name__ for kind in value.__mro__ if loader.is_own_class(kind)]
            if not inspect.isabstract(value):
                yield {**found, "step": {"do": "new", "on": on}, "gives": gives}
            yield from self.methods(value)


#: Operators and built-in functions call these, and a script calls them by name.
SPECIAL_METHODS = {
    f"__{name}__"
    for name in "add call contains delitem eq getitem iter len lt mul neg setitem str sub".split()
}
