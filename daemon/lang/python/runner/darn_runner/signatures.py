"""Reads values for a function's parameters off their annotations and defaults."""

from __future__ import annotations

import collections.abc as abc
import inspect
import typing
from enum import Enum
from typing import Any, Callable

from . import loader
from .channel import Message
from .values import Describer

MOST_DEPTH = 3

PLAIN: dict[object, list[Any]] = {
    bool: [False, True],
    int: [0, 1, 2, -1, 10],
    float: [{"is": "double", "of": number} for number in (0, 1, 0.5, -1.5)],
    str: ["", "a", "a b"],
    bytes: [{"is": "bytes", "of": [97]}],
    type(None): [None],
}
ANYTHING = [0, 1, 3, "", "a", [], [1, 2], ["a"], {"is": "record", "of": {"a": 1}}]

#: Names an object of the project as an `export` value, if it can.
Namer = Callable[[object], Any]


def samples_of(hint: Any, name: Namer, depth: int = 0) -> list[Any]:
    """Empty if the annotation says nothing that is of use."""
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)

    def of(part: int) -> list[Any]:
        found = samples_of(parts[part], name, depth + 1) if part < len(parts) else []
        return found or ANYTHING[:5]

    if origin is typing.Literal:
        among = [Describer(1, 1).describe(part) for part in parts]
        return [{"is": "choice", "chosen": chosen, "among": among} for chosen in among]
    if origin is typing.Union or getattr(origin, "__name__", "") == "UnionType":
        return [sample for part in parts for sample in samples_of(part, name, depth)]
    if not isinstance(origin, type) or origin is object or depth > MOST_DEPTH:
        return []
    if origin in PLAIN:
        return PLAIN[origin]
    if issubclass(origin, Enum):
        among = [found for found in map(name, origin) if found is not None]
        return [{"is": "choice", "chosen": chosen, "among": among} for chosen in among]
    if loader.is_own_class(origin):
        return [{"is": "wanted", "type": origin.__name__}]
    if origin is typing.cast(object, abc.Callable):
        return [{"is": "echo"}, {"is": "function", "of": of(1)[-1]}]
    if origin is tuple:
        fixed = [of(i)[i % len(of(i))] for i in range(len(parts)) if ... not in parts]
        return [{"is": "tuple", "of": fixed or of(0)[:2]}]
    if issubclass(origin, abc.Mapping):
        entry = {"is": "entry", "key": of(0)[-1], "of": of(1)[-1]}
        if parts[:1] in ((), (str,)):
            return [{"is": "record", "of": {}}, {"is": "record", "of": {"a": entry["of"]}}]
        return [{"is": "map", "of": []}, {"is": "map", "of": [entry]}]
    lists = [[], of(0)[-1:], of(0)[:3]]
    if issubclass(origin, abc.Set):
        return [{"is": "set", "of": items} for items in lists]
    return lists if issubclass(list, origin) else []


def parameters_of(function: Any, name: Namer, bound: bool = False) -> list[Message]:
    """With `bound`, the first parameter is the receiver."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[bound:]
    except (TypeError, ValueError):
        return []
    try:
        hints = typing.get_type_hints(function.__init__ if inspect.isclass(function) else function)
    except Exception:
        hints = {}

    described = []
    for parameter in parameters:
        if parameter.kind is parameter.VAR_KEYWORD:
            break
        has_default = parameter.default is not parameter.empty
        declared = samples_of(hints.get(parameter.name), name)
        alike = samples_of(type(parameter.default), name) if has_default else []
        samples = declared or (alike if parameter.default is not None else []) or alike + ANYTHING
        if parameter.kind is parameter.KEYWORD_ONLY:
            samples = [{"is": "keyword", "type": parameter.name, "of": one} for one in samples]
        rest = parameter.kind is parameter.VAR_POSITIONAL
        described.append(
            {
                "samples": samples,
                "optional": has_default or rest,
                "rest": rest,
                "guessed": not declared,
            }
        )
    return described
