"""Turns the values of proto/scripts.md into Python's, and Python's into those."""

from __future__ import annotations

import builtins
import json
import math
from enum import Enum
from inspect import isroutine
from typing import Any, Callable, Iterable

from . import failure, loader
from .channel import Message

LONGEST_STRING = 20_000
MOST_YIELDED = 50
SPECIALS = {f'float("{text}")': float(text) for text in ("nan", "inf", "-inf")}

#: Gives the object that an `export` or a `step` value names.
Resolver = Callable[[Message], Any]


class Stub:
    """A made-up function, which remembers what it was called with."""

    def __init__(self, give: Callable[[object], object]) -> None:
        self._give = give
        self.calls: list[object] = []
        self.__name__ = "<lambda>"

    def __call__(self, *arguments: object) -> object:
        first = arguments[0] if arguments else None
        if len(self.calls) < MOST_YIELDED:
            self.calls.append(Describer(3, 40).describe(first))
        return self._give(first)


BUILDERS: dict[str, Callable[[Message, Callable[[Any], Any]], object]] = {
    "absent": lambda value, part: None,
    "bytes": lambda value, part: bytes(int(byte) % 256 for byte in value["of"]),
    "choice": lambda value, part: part(value["chosen"]),
    "double": lambda value, part: float(value["of"]),
    "echo": lambda value, part: Stub(lambda first: first),
    "entry": lambda value, part: (part(value["key"]), part(value["of"])),
    "error": lambda value, part: getattr(builtins, value["type"])(value["of"]),
    "function": lambda value, part: Stub(lambda _: part(value["of"])),
    "keyword": lambda value, part: part(value["of"]),
    "map": lambda value, part: dict(part(value["of"])),
    "record": lambda value, part: {key: part(item) for key, item in value["of"].items()},
    "set": lambda value, part: set(part(value["of"])),
    "special": lambda value, part: SPECIALS[value["text"]],
    "tuple": lambda value, part: tuple(part(value["of"])),
}


def build(value: Any, resolve: Resolver) -> Any:
    if isinstance(value, list):
        return [build(item, resolve) for item in value]
    if not isinstance(value, dict):
        return value
    builder = BUILDERS.get(value["is"])
    return builder(value, lambda part: build(part, resolve)) if builder else resolve(value)


def opaque(text: str) -> Message:
    return {"is": "opaque", "text": text}


def fields_of(value: object) -> dict[str, object]:
    """What an object holds, without running a property."""
    slots = (slot for owner in type(value).__mro__ for slot in vars(owner).get("__slots__", ()))
    fields = {}
    for name in "__dict__", *slots:
        try:
            fields[name] = object.__getattribute__(value, name)
        except AttributeError:
            pass
    return {**fields.pop("__dict__", {}), **fields}


def _sorted(items: list[Any]) -> list[Any]:
    """In an order that is no part of their meaning."""
    return sorted(items, key=lambda item: json.dumps(item, sort_keys=True))


class Describer:
    """Describes values without running the project's code, up to a depth and a size."""

    def __init__(self, depth: int, size: int) -> None:
        self.depth = depth
        self.left = size
        self.within: list[int] = []
        #: Whether members whose names start with an underscore count.
        self.prying = False
        #: Gives another description for some objects, and otherwise None.
        self.special: Callable[[object], object] = lambda _: None

    def describe(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind is bool:
            return value
        if kind is int:
            return value if abs(value) < 2**53 else opaque(hex(value)[:LONGEST_STRING])
        if kind is float:
            text = f'float("{value}")'
            return (
                {"is": "double", "of": value}
                if math.isfinite(value)
                else {"is": "special", "text": text}
            )
        if kind is str:
            return self.text(value)
        special = self.special(value)
        if special is not None:
            return special
        if id(value) in self.within:
            return opaque("[circular]")
        if len(self.within) >= self.depth or self.left <= 0:
            return opaque("…")
        self.within.append(id(value))
        described = self.compound(value)
        self.within.pop()
        return described

    def text(self, text: str) -> object:
        """The workspace's place differs from one sandbox to the next."""
        if len(text) > LONGEST_STRING or "\0" in text:
            return opaque(ascii(text[:LONGEST_STRING]))
        return failure.ADDRESS.sub("…", text.replace(loader.ROOT, "./"))

    def items(self, items: Iterable[object]) -> list[Any]:
        described: list[Any] = []
        for item in items:
            self.left -= 1
            if self.left < 0:
                return [*described, opaque("…")]
            described.append(self.describe(item))
        return described

    def members(self, members: dict[str, object]) -> Message:
        """A recorded argument keeps its order, which the code under test may heed."""
        names = list(members) if self.prying else sorted(members)
        return dict(zip(names, self.items(members[name] for name in names)))

    def compound(self, value: Any) -> object:
        if isinstance(value, Stub):
            return {"is": "called", "of": list(value.calls)}
        if isinstance(value, Enum):
            return opaque(f"{type(value).__name__}.{value.name}")
        if isinstance(value, type) or isroutine(value):
            return opaque("[function]")
        if isinstance(value, BaseException):
            return {"is": "error", "type": type(value).__name__, "of": failure.message(value)}
        if isinstance(value, (bytes, bytearray)):
            return {"is": "bytes", "of": self.items(value)}
        if isinstance(value, list):
            return self.items(list.__iter__(value))
        if isinstance(value, tuple):
            return {"is": "tuple", "of": self.items(tuple.__iter__(value))}
        if isinstance(value, (set, frozenset)):
            return {"is": "set", "of": _sorted(self.items(value))}
        if isinstance(value, dict):
            return self.mapping(dict(dict.items(value)))
        fields = fields_of(value)
        if not loader.is_own_class(type(value)):
            return opaque(failure.ADDRESS.sub("…", failure.show(value)))
        shown = {key: fields[key] for key in fields if self.prying or not key.startswith("_")}
        return {"is": "instance", "type": type(value).__name__, "of": self.members(shown)}

    def mapping(self, value: dict[Any, object]) -> Message:
        if all(type(key) is str and "\0" not in key for key in value):
            return {"is": "record", "of": self.members(value)}
        keys, items = self.items(value), self.items(value.values())
        entries = [{"is": "entry", "key": key, "of": item} for key, item in zip(keys, items)]
        return {"is": "map", "of": entries if self.prying else _sorted(entries)}
