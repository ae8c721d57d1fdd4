"""Test equivalence: variants that agree at every evaluation share one run."""

from __future__ import annotations

from types import FrameType
from typing import Any, Sequence

from .runtime import evaluate

#: Equal values of these types are as good as the same.
PLAIN = {int, str, bytes, bool}


class _Raised:
    """In place of a value."""


class Convoy:
    """Evaluates one variant's expression, and drops the followers that would have given another
    value. Those left at the end of a run would have made the very same run."""

    def __init__(
        self, leader: str, followers: Sequence[tuple[int, str]], tested: bool, visits: int
    ) -> None:
        """A run that makes more than `visits` evaluations is looping, and the followers are then
        compared ever more rarely."""
        self.leader = leader
        self.followers = followers
        self.tested = tested
        self.extra = -visits

    def __call__(self, _lens: int, frame: FrameType) -> object:
        outer, inner = frame.f_globals, frame.f_locals
        if not self.followers:
            return evaluate(self.leader, outer, inner)
        try:
            value = evaluate(self.leader, outer, inner)
            if self.tested:
                value = bool(value)
        except Exception as error:
            self.compare((_Raised, type(error)), outer, inner)
            raise
        self.compare((value, None), outer, inner)
        return value

    def compare(
        self, expected: tuple[object, object], outer: dict[str, Any], inner: dict[str, Any]
    ) -> None:
        self.extra += 1
        if self.extra > 0 and self.extra & (self.extra - 1):
            return
        value, raised = expected
        is_plain = type(value) in PLAIN
        agreeing = []
        # A follower may call the function that it stands in, and so come here again.
        followers, self.followers = self.followers, ()
        for follower in followers:
            try:
                other = evaluate(follower[1], outer, inner)
                if self.tested:
                    other = bool(other)
                agrees = other is value or (
                    is_plain and type(other) is type(value) and other == value
                )
            except Exception as error:
                agrees = type(error) is raised
            if agrees:
                agreeing.append(follower)
        self.followers = agreeing
