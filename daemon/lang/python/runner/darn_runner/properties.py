"""Hypothesis properties: pinned seeds, counterexamples that are tried first, and `attack`."""

from __future__ import annotations

import sys
from base64 import b64decode, b64encode
from typing import Any, Iterator

from .channel import Message

#: The daemon's, by file and test.
known: dict[str, dict[str, list[str]]] = {}

#: Where `@settings` and `@seed` leave what they were given.
SETTINGS = "_hypothesis_internal_use_settings"
SEED = "_hypothesis_internal_use_seed"
OWN_SEED = "_darn_own_seed"


class Property:
    """A test that is set up for its next runs."""

    def __init__(self, function: Any, file: str, test: str, shrinks: bool) -> None:
        hypothesis = sys.modules["hypothesis"]
        given = [b64decode(text) for text in known.get(file, {}).get(test, ())]
        found: list[bytes] = []

        class Database(hypothesis.database.ExampleDatabase):  # type: ignore[name-defined,misc]
            """Hypothesis keeps its lesser finds under keys with a suffix."""

            def fetch(self, key: bytes) -> Iterator[bytes]:
                return iter(() if key.endswith((b".secondary", b".pareto")) else given)

            def save(self, key: bytes, value: bytes) -> None:
                if not key.endswith((b".secondary", b".pareto")):
                    found[:] = [bytes(value)]

            def delete(self, key: bytes, value: bytes) -> None:
                pass

        settings = getattr(function, SETTINGS)
        self.phases = vars(function).setdefault("_darn_phases", settings.phases)
        spared = ("explain",) if shrinks else ("explain", "shrink")
        settings = hypothesis.settings(
            settings,
            database=Database(),
            deadline=None,
            derandomize=False,
            phases=[phase for phase in self.phases if phase.name not in spared],
            print_blob=False,
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        setattr(function, SETTINGS, settings)
        self.function = function
        self.found = found
        self.own_seed = vars(function).setdefault(OWN_SEED, getattr(function, SEED, None))
        self.reseed(0, overrules=False)

    def reseed(self, seed: int, overrules: bool) -> None:
        setattr(self.function, SEED, seed if overrules or self.own_seed is None else self.own_seed)

    def findings(self) -> Message:
        return {"counterexamples": [b64encode(example).decode() for example in self.found]}


def prepare(function: object, file: str, test: str, shrinks: bool = False) -> Property | None:
    """None if the test is no property."""
    function = getattr(function, "__func__", function)
    return Property(function, file, test, shrinks) if hasattr(function, SETTINGS) else None
