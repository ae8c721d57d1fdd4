"""Runs variants on one trial, and says how each fared."""

from __future__ import annotations

from mmap import mmap
from struct import Struct
from typing import Callable, NamedTuple

from . import channel, effects, failure, loader, runtime
from .channel import Message
from .convoy import Convoy
from .suite import Outcome, Suite
from .trial import limited, put_in_force, usual_way

PATIENCE = 50
CONTROL_PATIENCE = 20
NOBODY = -1


class Result(NamedTuple):
    status: str
    #: The type of the error, and the line of the test that it came from.
    gist: tuple[str, int]
    hits: set[int]
    #: Whose result it is.
    variants: list[int]
    #: Of the original code: how often it reached each site.
    visits: dict[int, int] = {}

    def ends_like(self, other: Result) -> bool:
        return self[:2] == other[:2]


class Blotter:
    """Which variant is running. All forks share it, so it outlasts one that a variant kills."""

    LAYOUT = Struct("ii")

    def __init__(self) -> None:
        self.memory = mmap(-1, self.LAYOUT.size)

    def note(self, trial: int, variant: int) -> None:
        self.LAYOUT.pack_into(self.memory, 0, trial, variant)
        running = b"" if variant == NOBODY else b',"variant":%d,"trial":%d' % (variant, trial)
        channel.write_all(channel.DESCRIPTOR, b'{"event":"trying"%b}\n' % running)

    def read(self) -> tuple[int, ...]:
        return self.LAYOUT.unpack_from(self.memory)


def limits_for(trial: Message, variant: Message) -> tuple[int, float]:
    patient = variant.get("patient")
    return trial["fuel"] * (PATIENCE if patient else 1), trial["ms"] * (3 if patient else 1)


class Bench:
    def __init__(self, suite: Suite, request: Message, at: int, blotter: Blotter) -> None:
        self.request = request
        self.at = at
        self.blotter = blotter
        self.trial: Message = request["trials"][at]
        self.path = loader.ROOT + self.trial["file"]
        self.way: Callable[[], Outcome] = usual_way(suite, self.trial)

    def result(self, outcome: Outcome, variants: list[int]) -> Result:
        error = outcome.error
        gist = (type(error).__name__, failure.line_in(error, self.path)) if error else ("", 0)
        return Result(outcome.status, gist, effects.take_hits(), variants)

    def control(self) -> Result:
        """Runs the original code."""
        self.blotter.note(self.at, NOBODY)
        runtime.tank.fill(0)
        put_in_force(())
        effects.take_hits()
        with runtime.Census() as census:
            outcome = limited(self.way, self.trial["fuel"], CONTROL_PATIENCE * self.trial["ms"])
        return self.result(outcome, [])._replace(visits=dict(census.items()))

    def run(self, members: list[int]) -> Result:
        """Runs the first of some variants of one lens, with the others following."""
        variants = self.request["variants"]
        leader = variants[members[0]]
        text = leader.get("expression", "")
        tested = "lens" in leader and self.request["lenses"][leader["lens"]]["tested"]
        followers = [(index, variants[index]["expression"]) for index in members[1:]]
        convoy = Convoy(text, followers, tested, self.trial["fuel"] // 8)

        def work() -> Outcome:
            put_in_force(leader["sites"], convoy, text)
            return self.way()

        self.blotter.note(self.at, members[0])
        outcome = limited(work, *limits_for(self.trial, leader))
        # Another process evaluated the leader alone.
        agreeing = () if effects.Seen.spawned else convoy.followers
        return self.result(outcome, [members[0], *(index for index, _ in agreeing)])
