"""The requests that load test files and run them once: `discover`, `warm` and `run`."""

from __future__ import annotations

from array import array
from binascii import b2a_base64
from contextlib import contextmanager
from time import perf_counter
from typing import Iterable, Iterator

from . import channel, effects, failure, properties
from .channel import Message
from .runtime import tank
from .suite import Job, Listener, Outcome, Selection, Suite

LOAD_FUEL = 50_000_000
LEAST_FUEL = 200_000
REPEATED_TESTS = 8
REPEATS = 10
REPEAT_SECONDS = 0.002
SLOWEST_REPEATED_SECONDS = 0.25


def encode_hits(hits: Iterable[int]) -> str:
    words: dict[int, int] = {}
    for probe in sorted(hits):
        words[probe >> 5] = words.get(probe >> 5, 0) | 1 << (probe & 31)
    pairs = array("I", [number for pair in words.items() for number in pair])
    return b2a_base64(pairs.tobytes(), newline=False).decode()


class Cost:
    """What some code reached and spent."""

    def __init__(self) -> None:
        self.hits: set[int] = set()
        self.fuel = 0
        self.seconds = 0.0
        self.spawned = False

    def add(self, other: Cost) -> None:
        self.hits |= other.hits
        self.fuel += other.fuel
        self.seconds += other.seconds
        self.spawned |= other.spawned


class Recorder(Listener):
    """Gives each test the cost of its own run and of the fixtures that it shares."""

    def __init__(self, suite: Suite, fuel: int, bail: bool) -> None:
        self.suite = suite
        self.property: properties.Property | None = None
        self.fuel = fuel
        self.bail = bail
        self.most_fuel = 0
        self.outside = self.current = Cost()
        self.fixtures: dict[object, Cost] = {}
        self.since = perf_counter()
        self.looped = False
        self.failed: list[tuple[str, str]] = []

    def charge(self, following: Cost) -> Cost:
        """Charges what has happened so far, and returns the Cost that it went to."""
        charged, now = self.current, perf_counter()
        charged.hits |= effects.take_hits()
        charged.spawned |= effects.Seen.spawned
        charged.fuel += tank.spent()
        charged.seconds += now - self.since
        self.looped |= tank.dry
        self.current, self.since = following, now
        tank.fill(self.fuel)
        return charged

    def begin(self, file: str, test: str) -> None:
        channel.send({"event": "begin", "file": file, "test": test, "limit": 0})
        self.property = properties.prepare(
            self.suite.function(file, test), file, test, shrinks=True
        )
        self.charge(Cost())
        effects.begin()

    @contextmanager
    def preparing(self, fixture: object) -> Iterator[None]:
        interrupted = self.charge(self.fixtures.setdefault(fixture, Cost()))
        try:
            yield
        finally:
            self.charge(interrupted)

    def end(self, file: str, test: str, outcome: Outcome, fixtures: Iterable[object]) -> None:
        cost = self.charge(self.outside)
        for fixture in fixtures:
            if fixture in self.fixtures:
                cost.add(self.fixtures[fixture])
        report = {"event": "test", "file": file, "test": test, "status": outcome.status}
        details: Message = {"ms": 1000 * cost.seconds, "fuel": cost.fuel}
        details.update(hits=encode_hits(cost.hits), opaque=cost.spawned)
        if self.property is not None:
            details.update(self.property.findings() if outcome.error else {}, property=True)

        if self.looped:
            details.update(status="looped", message="did not finish: it seems to loop without end")
            # One bug can make hundreds of tests loop, and the first has shown it.
            self.fuel = min(self.fuel, max(self.fuel >> 2, 20 * self.most_fuel, LEAST_FUEL))
        elif outcome.error is not None:
            details.update(failure.describe(outcome.error, outcome.compared))
            details.update(denied=effects.denied(outcome.error))
            if test and self.property is None and cost.seconds < SLOWEST_REPEATED_SECONDS:
                self.failed.append((file, test))
        else:
            self.most_fuel = max(self.most_fuel, cost.fuel)
        channel.queue({**report, **details})
        stops = self.bail and (self.looped or outcome.error is not None)
        self.looped = False
        if stops:
            raise Bailed


class Bailed(Exception):
    """The run is to stop at its first failure, and has had one."""


class Discovery(Job):
    def perform(self, suite: Suite) -> Message:
        for error in suite.errors.values():
            raise error
        return {"files": list(suite.names)}


class Loading(Job):
    explains = True
    selection: Selection

    def __init__(self, request: Message) -> None:
        self.request = request
        self.selection = {pick["file"]: pick.get("tests") for pick in request["files"]}

    def prepare(self) -> None:
        channel.send({"event": "loading", "file": next(iter(self.selection), "")})
        tank.fill(LOAD_FUEL)

    def perform(self, suite: Suite) -> Message:
        return {}


class Run(Loading):
    def prepare(self) -> None:
        super().prepare()
        effects.watch()

    def perform(self, suite: Suite) -> Message:
        recorder = Recorder(suite, self.request["fuel"], self.request.get("bail", False))
        tests = []
        for file, wanted in self.selection.items():
            names = suite.names.get(file, [])
            if wanted is None and file not in suite.errors:
                channel.queue({"event": "listed", "file": file, "tests": names})
            known = set(names)
            tests += [
                (file, name) for name in (names if wanted is None else wanted) if name in known
            ]

        try:
            load_looped = tank.dry
            recorder.charge(recorder.outside)
            for file, error in suite.errors.items():
                recorder.charge(Cost())
                recorder.looped = load_looped
                recorder.end(file, "", Outcome("failed", error), ())
            recorder.looped = False
            suite.run(tests, recorder)
        except Bailed:
            pass
        hits = encode_hits(recorder.charge(recorder.outside).hits)
        channel.queue({"event": "loaded", "files": list(self.selection), "hits": hits})
        for file, test in recorder.failed[: REPEATED_TESTS * self.request.get("repeat", False)]:
            self.repeat(suite, file, test)
        return {"reads": effects.reads()}

    def repeat(self, suite: Suite, file: str, test: str) -> None:
        passes = failures = 0
        until = perf_counter() + REPEAT_SECONDS
        while passes + failures < REPEATS and (passes or not failures or perf_counter() < until):
            channel.send({"event": "trying"})
            tank.fill(self.request["fuel"])
            passed = suite.attempt(file, test).status == "passed"
            passes, failures = passes + passed, failures + (not passed)
        counts = {"passes": passes, "failures": failures}
        channel.queue({"event": "alone", "file": file, "test": test, **counts})
