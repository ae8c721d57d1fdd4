"""The `record` request: runs tests under a profiler, and reports the calls that they make into the
project's code."""

from __future__ import annotations

import dataclasses
import inspect
import json
import sys
from opcode import opname
from types import CodeType, FrameType
from typing import Any

from . import channel, loader, runtime
from .channel import Message
from .run import encode_hits
from .suite import Job, Listener, Suite
from .survey import Exports, code_of, members_of, probe_of
from .values import Describer, fields_of

MOST_CALLS = 4000
MOST_FOR_EACH_TEST = 200
INNER_SAMPLES = 6
PLAIN = (type(None), bool, int, float, str, bytes, list, tuple, set, dict)
LAZY = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Unnamed(Exception):
    """No value of a script could stand for some object."""


def _state_of(value: object) -> object:
    describer = Describer(4, 200)
    describer.prying = True
    return describer.describe(value)


class Recording(Job, Listener):
    def __init__(self, request: Message) -> None:
        self.request = request
        self.selection = {request["file"]: request["tests"]}
        self.exports = Exports()
        #: From the code of each thing that can be called to that thing, and a step that calls it.
        self.callees: dict[CodeType, tuple[Any, Message]] = {}
        #: The objects that steps gave, by id.
        self.known: dict[int, tuple[object, Message]] = {}
        self.calls: list[Message] = []
        self.sampled: dict[CodeType, int] = {}
        self.resumable: set[FrameType] = set()
        #: The call from outside that is under way, with its frame, receiver and that one's state.
        self.outer: tuple[FrameType, Message | None, object, object] | None = None
        self.test = ""
        self.left = 0

    def perform(self, suite: Suite) -> Message:
        file = self.request["file"]
        self.exports.index(self.request["modules"])
        for value, on in list(self.exports.found.values()):
            self.add_callees(value, on)
        names = set(suite.names.get(file, ()))
        suite.run([(file, test) for test in self.request["tests"] if test in names], self)
        sys.setprofile(None)
        channel.queue({"event": "calls", "calls": self.calls})
        return {}

    def add_callees(self, value: object, on: Message) -> None:
        ways: list[tuple[object, Message]] = [(value, {"do": "call", "on": on})]
        for name, member in members_of(value) if isinstance(value, type) else ():
            if isinstance(member, property):
                ways.append((member.fget, {"do": "get", "name": name}))
                ways.append((member.fset, {"do": "set", "name": name}))
            elif inspect.isfunction(member):
                ways.append(
                    (member, {"do": "new"} if name == "__init__" else {"do": "call", "name": name})
                )
        for function, step in ways:
            code = code_of(function)
            if code is not None:
                self.callees.setdefault(code, (function, step))

    def begin(self, file: str, test: str) -> None:
        sys.setprofile(None)
        channel.send({"event": "begin"})
        self.test, self.left, self.outer = test, MOST_FOR_EACH_TEST, None
        self.resumable.clear()
        sys.setprofile(self.hear if len(self.calls) < MOST_CALLS else None)

    def hear(self, frame: FrameType, event: str, result: object) -> None:
        if event == "call" and frame.f_code in self.callees and frame not in self.resumable:
            if frame.f_code.co_flags & LAZY:
                self.resumable.add(frame)
            if self.outer is None:
                self.enter(frame)
            else:
                self.sample(frame)
        elif event == "return" and self.outer is not None and frame is self.outer[0]:
            self.leave(frame, result)

    def enter(self, frame: FrameType) -> None:
        self.left -= 1
        if self.left < 0:
            sys.setprofile(None)
        try:
            step, receiver = self.transcribe(frame)
        except Unnamed:
            step, receiver = None, None
        runtime.take_hits()
        self.outer = frame, step, receiver, _state_of(receiver)

    def leave(self, frame: FrameType, result: object) -> None:
        _, step, receiver, before = self.outer or (frame, None, None, None)
        self.outer = None
        if step is None:
            return
        is_lazy = frame.f_code.co_flags & LAZY
        threw = not is_lazy and not opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")
        inert = result is not None and result is not receiver and before == _state_of(receiver)
        made = receiver if step["do"] == "new" else None if is_lazy else result
        self.add(step, None if threw else made, threw=threw, inert=inert)
        self.calls[-1]["hits"] = encode_hits(runtime.take_hits())

    def sample(self, frame: FrameType) -> None:
        """A few of the simple calls that the project makes to itself."""
        function, step = self.callees[frame.f_code]
        count = self.sampled[frame.f_code] = self.sampled.get(frame.f_code, 0) + 1
        if count <= INNER_SAMPLES and "on" in step:
            try:
                self.add(self.transcribe(frame)[0], None, inert=True)
                self.calls[-1]["hits"] = encode_hits([probe_of(function) or 0])
            except Unnamed:
                pass

    def add(self, step: Message, result: object, **facts: bool) -> None:
        if type(result) not in PLAIN and id(result) not in self.known:
            self.known[id(result)] = result, {"is": "step", "index": len(self.calls)}
        self.calls.append({"step": step, "test": self.test, "hits": "", **facts})

    def transcribe(self, frame: FrameType) -> tuple[Message, object]:
        function, step = self.callees[frame.f_code]
        parameters = list(inspect.signature(function).parameters.values())
        given, receiver = frame.f_locals, None
        if not all(parameter.name in given for parameter in parameters):
            raise Unnamed
        if "on" not in step:
            receiver = given[parameters.pop(0).name] if parameters else None
            step = {**step, "on": self.refer(type(receiver) if step["do"] == "new" else receiver)}
        if step["do"] == "get":
            return step, receiver

        # After an argument that was left at its default, the others go by name.
        arguments: list[object] = []
        by_name = False
        for parameter in parameters:
            value = given[parameter.name]
            if parameter.kind is parameter.VAR_POSITIONAL:
                if by_name and value:
                    raise Unnamed
                arguments += map(self.describe, value)
            elif parameter.kind is parameter.VAR_KEYWORD:
                arguments += (self.keyword(name, item) for name, item in value.items())
            elif value is parameter.default:
                by_name = True
            elif by_name or parameter.kind is parameter.KEYWORD_ONLY:
                arguments.append(self.keyword(parameter.name, value))
            else:
                arguments.append(self.describe(value))
        return {**step, "args": arguments}, receiver

    def keyword(self, name: str, value: object) -> Message:
        return {"is": "keyword", "type": name, "of": self.describe(value)}

    def describe(self, value: object) -> object:
        describer = Describer(10, 1000)
        describer.prying = True
        describer.special = lambda part: None if type(part) in PLAIN else self.refer(part)
        described = describer.describe(value)
        if '"is": "opaque"' in json.dumps(described):
            raise Unnamed
        return described

    def refer(self, value: Any) -> Message:
        found = self.known[id(value)][1] if id(value) in self.known else self.exports.name(value)
        if found is not None:
            return found
        if inspect.isroutine(value):
            return {"is": "echo"}

        # Some classes make their objects with none of the project's code.
        kind = type(value)
        if dataclasses.is_dataclass(kind):
            names = [field.name for field in dataclasses.fields(kind) if field.init]
            arguments = [self.keyword(name, fields_of(value).get(name)) for name in names]
        elif isinstance(value, tuple):
            arguments = [self.keyword(*item) for item in zip(getattr(kind, "_fields", ()), value)]
        elif loader.is_own_class(kind) and kind.__init__ is object.__init__:
            arguments = []
        else:
            raise Unnamed
        self.add({"do": "new", "on": self.refer(kind), "args": arguments}, value, inert=True)
        return self.known[id(value)][1]
