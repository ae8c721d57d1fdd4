"""The `survey` and `perform` requests, which share a process for as long as its modules stand."""

from __future__ import annotations

import inspect
import json
import re
import sys
from collections.abc import Iterator
from hashlib import sha1
from itertools import islice
from opcode import opmap
from typing import Any

from . import channel, loader, runtime, world
from .channel import Message
from .gauges import take_gauges
from .run import LOAD_FUEL, encode_hits
from .suite import PASSED, Job, Outcome, Suite
from .survey import Exports
from .trial import Clock, limited
from .values import MOST_YIELDED, Describer, build

SCRIPT_MS = 300

#: What Python says when a value is not of the type that the code was written for.
FAULTS = (AttributeError, NameError, TypeError)
IMMUTABLE = (type(None), bool, int, float, str, bytes)


class Unfit(Exception):
    """This version lacks something that the script names, or no source text could say it."""


def _is_fault(error: BaseException) -> bool:
    """Unpacking says with a ValueError that a value has the wrong shape."""
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        trace = trace.tb_next
    code = trace.tb_frame.f_code.co_code[trace.tb_lasti] if trace is not None else 0
    if code in (opmap["UNPACK_SEQUENCE"], opmap["UNPACK_EX"]):
        return True
    return isinstance(error, FAULTS) and code != opmap["RAISE_VARARGS"]


def ending_of(outcome: Outcome) -> str:
    error = outcome.error
    if outcome.status == "looped" or isinstance(error, (RecursionError, MemoryError)):
        return "looped"
    if error is None:
        return "returned" if outcome is PASSED else "lost"
    if isinstance(error, Unfit):
        return "unfit"
    return "faulted" if _is_fault(error) else "threw"


def _first_items(value: object) -> list[object] | None:
    """An iterator says nothing until it is run."""
    if isinstance(value, Iterator) and not loader.is_own_class(type(value)):
        return list(islice(value, MOST_YIELDED))
    return None


def _type_name(kind: type) -> str:
    """With its module, unless it is built in."""
    return kind.__name__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__name__}"


class Performance:
    def __init__(self, exports: Exports, blind: bool) -> None:
        self.exports = exports
        self.blind = blind
        self.results: list[object] = []
        self.steps: list[Message] = []
        #: The objects that calls were given, by label.
        self.touched: dict[str, object] = {}
        self.waiting = False

    def locate(self, value: Message) -> Any:
        if value["is"] == "step":
            found = self.results[value["index"]]
            if not isinstance(found, IMMUTABLE):
                self.touched[str(value["index"])] = found
            return found
        found = self.exports.modules.get(value["module"])
        for name in value["path"]:
            found = getattr(found, name, None)
        if found is None:
            raise Unfit
        return found

    def arguments(self, values: list[Any]) -> tuple[list[object], dict[str, object]]:
        positional, named = [], {}
        for position, value in enumerate(values):
            kind = value["is"] if isinstance(value, dict) else ""
            try:
                built = build(value, self.locate)
            except (KeyError, TypeError, ValueError):
                raise Unfit from None
            if not isinstance(built, IMMUTABLE) and kind not in ("step", "export", "keyword"):
                self.touched[f"{len(self.results)}.{position}"] = built
            if kind == "keyword" and value["type"] not in named:
                named[value["type"]] = built
            elif named:
                raise Unfit
            else:
                positional.append(built)
        return positional, named

    def invoke(self, step: Message) -> object:
        on, name = self.locate(step["on"]), step.get("name")
        positional, named = self.arguments(step.get("args", []))
        if name is not None and inspect.getattr_static(on, name, Unfit) is Unfit:
            raise Unfit
        if step["do"] == "get":
            return getattr(on, str(name))
        if step["do"] == "set":
            setattr(on, str(name), positional[0])
            return None
        return (on if name is None else getattr(on, name))(*positional, **named)

    def run(self, script: list[Message]) -> Outcome:
        for step in script:
            result = self.invoke(step)
            waited = self.waiting = inspect.iscoroutine(result)
            if inspect.iscoroutine(result):
                import asyncio

                result = asyncio.run(result)
            self.waiting = False
            items = _first_items(result)
            if not self.blind:
                value = self.describe(step, result, items)
                self.steps.append({"value": value, "waited": True} if waited else {"value": value})
            self.results.append(result)
        return PASSED

    def describe(self, step: Message, result: object, items: list[object] | None) -> object:
        for index, earlier in enumerate(self.results):
            if earlier is result and not isinstance(result, IMMUTABLE):
                return {"is": "step", "index": index}
        describer = Describer(8, 3000) if step["do"] == "call" else Describer(3, 150)
        if items is None:
            return describer.describe(result)
        return {"is": "iterator", "of": describer.describe(items)}

    def account(self, error: BaseException | None, seen: world.World) -> Message:
        describer = Describer(4, sys.maxsize)
        printed = {"out": seen.out.getvalue(), "err": seen.err.getvalue()}
        account = {
            "steps": self.steps,
            "state": {label: Describer(5, 200).describe(it) for label, it in self.touched.items()},
            "output": {stream: describer.describe(text) for stream, text in printed.items()},
            "files": describer.describe(seen.undo_writes()),
        }
        if error is not None:
            thrown = {"type": _type_name(type(error)), "message": describer.describe(str(error))}
            account["thrown"] = {**thrown, "waited": self.waiting}
        return account


class Stage(Job):
    resides = True

    def __init__(self, request: Message) -> None:
        self.request = request
        self.selection = {}
        self.exports = Exports()
        self.told: set[type] = set()

    def prepare(self) -> None:
        world.install()
        Clock.install()

    def perform(self, suite: Suite) -> Message:
        runtime.tank.fill(LOAD_FUEL)
        if self.request["op"] == "survey":
            self.exports.index(self.request["modules"])
            return {"callables": list(self.exports.callables()), "errors": self.exports.errors}

        for module in re.findall(r'"module": ("(?:[^"\\]|\\.)*")', json.dumps(self.request)):
            self.exports.load(json.loads(module))
        for index, script in enumerate(self.request["scripts"]):
            channel.send({"event": "trying"})
            first = self.request["world"]
            try:
                channel.queue(
                    self.take(script, world.World(first + index + 1 if first >= 0 else 0))
                )
            except (Exception, runtime.OutOfFuel):
                # Describing what a script left behind can fail too, and only that script is lost.
                channel.queue({"event": "take"})
        return {}

    def take(self, script: list[Message], seen: world.World) -> Message:
        performance = Performance(self.exports, self.request.get("blind", False))
        runtime.take_hits()
        take_gauges()
        with seen.entered():
            outcome = limited(lambda: performance.run(script), self.request["fuel"], SCRIPT_MS)
        take = {
            "event": "take",
            "ending": ending_of(outcome),
            "steps": len(performance.results),
            "fuel": runtime.tank.spent(),
            "hits": encode_hits(runtime.take_hits()),
            "gauges": take_gauges(),
            "entangled": bool(seen.before),
            "types": [self.introduce(type(result)) for result in performance.results],
        }
        runtime.tank.fill(self.request["fuel"])
        account = performance.account(outcome.error, seen)
        take["digest"] = sha1(json.dumps(account).encode()).hexdigest()
        return {**take, "account": account} if self.request.get("describe") else take

    def introduce(self, kind: type) -> str:
        """Names the type of a result, and tells the daemon its methods the first time."""
        if not loader.is_own_class(kind):
            return ""
        if kind not in self.told:
            self.told.add(kind)
            methods = self.exports.methods(kind)
            channel.queue({"event": "type", "name": kind.__name__, "callables": methods})
        return kind.__name__
