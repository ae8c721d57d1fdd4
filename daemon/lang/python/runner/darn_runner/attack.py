"""The `attack` request: runs properties on new seeds."""

from __future__ import annotations

from . import channel, properties, runtime
from .channel import Message
from .run import LOAD_FUEL
from .suite import Job, Suite
from .trial import Clock, limited, selection_for, usual_way

#: A property that failed at once has a hundred inputs to try when it is mended.
LEAST_FUEL = 1_000_000
LEAST_MS = 2000


class Attack(Job):
    def __init__(self, request: Message) -> None:
        self.request = request
        self.selection = selection_for(request["trials"])

    def prepare(self) -> None:
        runtime.tank.fill(LOAD_FUEL)

    def perform(self, suite: Suite) -> Message:
        Clock.install()
        for seed in self.request["seeds"]:
            for at, trial in enumerate(self.request["trials"]):
                file, test = trial["file"], trial["test"]
                way = usual_way(suite, trial)
                checked = properties.prepare(suite.function(file, test), file, test, shrinks=True)
                if checked is None:
                    continue
                checked.reseed(seed, self.request["overrules"])
                # The runner's own clock stops it, and shrinking may outlast the daemon's patience.
                channel.send({"event": "loading"})
                outcome = limited(way, LEAST_FUEL + trial["fuel"], LEAST_MS + trial["ms"])
                if outcome.status in ("failed", "looped") or checked.found:
                    channel.queue({"event": "refuted", "trial": at, **checked.findings()})
                    return {}
        return {}
