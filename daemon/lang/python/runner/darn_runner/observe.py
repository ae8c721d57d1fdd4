"""The `observe` request: what kinds of value expressions have while a test runs."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Mapping, MappingView, Sequence, Set
from itertools import islice
from numbers import Number
from types import FrameType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Dict

from . import channel, runtime
from .channel import Message
from .run import LOAD_FUEL
from .suite import Job, Suite
from .trial import Clock, limited, put_in_force, selection_for, usual_way

VISITS = 12
MOST_MEMBERS = 150

#: The bits of `KIND_*` in the daemon's language.h. The first that fits counts.
OBJECT, FUNCTION = 16, 32
KINDS: list[tuple[type | tuple[type, ...], int]] = [
    (type(None), 64),
    (bool, 4),
    (Number, 1),
    ((str, bytes), 2),
    (Mapping, OBJECT),
    ((Sequence, Set, MappingView, deque), 8),
    (re.Pattern, 128),
    ((FunctionType, MethodType, type(len), type(str.strip)), FUNCTION),
    ((type, classmethod, staticmethod), FUNCTION),
]

Members = Dict[str, int]
_kinds: dict[type, int] = {}


def kind_of(value: object) -> int:
    kind = type(value)
    if kind not in _kinds:
        _kinds[kind] = next((bit for types, bit in KINDS if issubclass(kind, types)), OBJECT)
    return _kinds[kind]


def members_of(value: object) -> Members:
    """Found without running a property, whose kind stays unknown."""
    owners = value.__mro__ if isinstance(value, type) else type(value).__mro__
    spaces = [vars(owner) for owner in owners[:-1]]
    if isinstance(value, ModuleType) or (
        kind_of(value) == OBJECT and "__dict__" in dir(type(value))
    ):
        spaces.insert(0, object.__getattribute__(value, "__dict__"))
    members: Members = {}
    for name, member in islice((item for space in spaces for item in space.items()), MOST_MEMBERS):
        if not isinstance(name, str) or "__" in name or not name.isidentifier():
            continue
        if isinstance(member, MemberDescriptorType):
            member = getattr(value, name, None)
        is_computed = kind_of(member) == OBJECT and hasattr(type(member), "__get__")
        members.setdefault(name, 0 if is_computed else kind_of(member))
    return members


class Observation(Job):
    def __init__(self, request: Message) -> None:
        self.request = request
        self.selection = selection_for([request["trial"]])
        self.expressions: list[list[str]] = [lens["expressions"] for lens in request["lenses"]]
        self.visits = [0] * len(self.expressions)
        #: For each lens and expression: its kinds, and the number of its shape.
        self.values = [[[0, 0] for _ in texts] for texts in self.expressions]
        self.shapes: list[Members] = [{}]
        #: The value is kept, so that no other gets its id.
        self.shaped: dict[int, tuple[int, object]] = {}
        self.looking = False

    def shape_of(self, value: object) -> int:
        owner = value if kind_of(value) in (OBJECT, FUNCTION) else type(value)
        if id(owner) not in self.shaped:
            members = members_of(value)
            if members not in self.shapes:
                self.shapes.append(members)
            self.shaped[id(owner)] = self.shapes.index(members), owner
        return self.shaped[id(owner)][0]

    def look(self, lens: int, frame: FrameType) -> None:
        """At the early visits, then at ever fewer of the later ones."""
        visit = self.visits[lens] = self.visits[lens] + 1
        if self.looking or (visit > VISITS and visit & (visit - 1)):
            return
        self.looking = True
        outer, inner = frame.f_globals, frame.f_locals
        try:
            for text, seen in zip(self.expressions[lens], self.values[lens]):
                try:
                    value = runtime.evaluate(text, outer, inner)
                    seen[0] |= kind_of(value)
                    seen[1] = seen[1] or self.shape_of(value)
                except Exception:
                    pass  # An expression that raises here has no value here.
        finally:
            self.looking = False

    def prepare(self) -> None:
        runtime.tank.fill(LOAD_FUEL)
        put_in_force(self.request["sites"], self.look)

    def perform(self, suite: Suite) -> Message:
        trial = self.request["trial"]
        self.visits = [0] * len(self.visits)
        channel.send({"event": "trying"})
        Clock.install()
        limited(usual_way(suite, trial), trial["fuel"], trial["ms"])
        return {"values": self.values, "shapes": self.shapes}
