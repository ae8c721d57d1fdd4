"""Measures how near each tapped comparison came to going the other way."""

from __future__ import annotations

import builtins
from typing import Any

LESS, EQUAL, GREATER = 1, 2, 4
LONGEST = 64
FARTHEST = 2**53

_lefts: dict[int, object] = {}
_gauges: dict[int, list[Any]] = {}


def _left(gauge: int, value: object) -> object:
    _lefts[gauge] = value
    return value


def _right(number: int, right: Any) -> object:
    left: Any = _lefts.get(number)
    if type(left) in (int, float) and type(right) in (int, float):
        distance = abs(left - right) if abs(left) < FARTHEST > abs(right) else FARTHEST
    elif type(left) is type(right) is str:
        differing = sum(a != b for a, b in zip(left[:LONGEST], right))
        is_plain = max(len(left), len(right)) <= LONGEST and "\0" not in left + right
        distance = abs(len(left) - len(right)) + differing if is_plain else FARTHEST
    else:
        return right
    gauge = _gauges.setdefault(number, [number, 0, 0])
    gauge[1] |= EQUAL if left == right else LESS if left < right else GREATER
    if 0 < distance < (gauge[2] or FARTHEST):
        gauge[2:] = distance, left, right
    return right


def take_gauges() -> list[list[Any]]:
    """What was measured since the last call."""
    taken = list(_gauges.values())
    _gauges.clear()
    return taken


vars(builtins).update(_darn_left=_left, _darn_right=_right)
