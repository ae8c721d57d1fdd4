"""What instrumented code calls: probes, fuel, sites and lenses."""

from __future__ import annotations

import builtins
import sys
from itertools import chain, repeat
from operator import length_hint

# Importing `typing` would slow the start of every process that a test starts.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable, Iterable, NoReturn, Sequence

    Lens = Callable[[int, FrameType], object]

MOST_SITES = 1 << 16


class OutOfFuel(BaseException):
    """No `Exception`, so that the code under test is unlikely to catch it."""


class Tank:
    """A probe takes its fuel from an iterator, which costs far less than calling a function."""

    def __init__(self) -> None:
        self.fill(0)

    def fill(self, fuel: int) -> None:
        """0 is no limit."""
        self.filled = fuel or sys.maxsize
        self.left = repeat(True, self.filled)
        self.dry = False
        _builtins["_darn_fuel"] = chain(self.left, iter(self.run_dry, None)).__next__

    def run_dry(self) -> NoReturn:
        self.dry = True
        raise OutOfFuel("did not finish: it seems to loop without end")

    def spent(self) -> int:
        return self.filled - length_hint(self.left)


_builtins = vars(builtins)
_hits: dict[int, bool] = {}
_sites = [0] * MOST_SITES
_switched: Sequence[int] = ()
_resets: dict[int, Callable[[], None]] = {}
_on_lens: Lens | None = None
_compiled: dict[str, tuple[CodeType, bool]] = {}
tank = Tank()


def take_hits() -> set[int]:
    """The probes hit since the last call."""
    taken = set(_hits)
    _hits.clear()
    return taken


def add_hits(hits: Iterable[int]) -> None:
    _hits.update(dict.fromkeys(hits, True))


def choose(sites: Sequence[int], on_lens: Lens | None = None) -> None:
    """Puts choices in force, in place of the last ones. Sites and their choices alternate."""
    global _switched, _on_lens
    before, _switched, _on_lens = _switched, sites, on_lens
    for site in before[::2]:
        _sites[site] = 0
    for site, choice in zip(sites[::2], sites[1::2]):
        _sites[site] = choice
    for site in (*before[::2], *sites[::2]) if _resets else ():
        if site in _resets:
            _resets[site]()


class Census(dict):  # type: ignore[type-arg]
    """In place of the sites: has the original text run, and counts how often each is reached."""

    def __getitem__(self, site: int) -> int:
        self[site] = self.get(site, 0) + 1
        return 0

    def __enter__(self) -> Census:
        _builtins["_darn_site"] = self
        return self

    def __exit__(self, *_: object) -> None:
        _builtins["_darn_site"] = _sites


def compile_expression(text: str) -> tuple[CodeType, bool]:
    """With whether it has a scope of its own inside, as a generator has."""
    if text not in _compiled:
        code = compile(f"({text}\n)", "<candidate>", "eval", dont_inherit=True)
        _compiled[text] = code, any(isinstance(part, type(code)) for part in code.co_consts)
    return _compiled[text]


def evaluate(text: str, outer: dict[str, Any], inner: dict[str, Any]) -> object:
    """An expression's value among a frame's globals and locals."""
    code, has_scope = _compiled.get(text) or compile_expression(text)
    return eval(code, {**outer, **inner}) if has_scope else eval(code, outer, inner)


def _hit(probe: int) -> None:
    _hits[probe] = _builtins["_darn_fuel"]()


def _fork(probe: int, value: object) -> object:
    _hits[probe if value else probe + 1] = True
    return value


def _lens(number: int, _names: object) -> object:
    return _on_lens and _on_lens(number, sys._getframe(1))


def _reset(sites: list[int], name: str, compute: Callable[[], object]) -> None:
    """Other modules may have imported the constant by name, and get the new value too."""
    home = compute.__globals__
    package = home["__name__"].partition(".")[0]

    def reset() -> None:
        old, new = home.get(name), compute()
        for module_name, module in list(sys.modules.items()):
            if module_name.startswith(package) and vars(module).get(name, reset) is old:
                vars(module)[name] = new
        home[name] = new

    _resets.update(dict.fromkeys(sites, reset))


_builtins.update(
    _darn_hits=_hits,
    _darn_hit=_hit,
    _darn_fork=_fork,
    _darn_site=_sites,
    _darn_lens=_lens,
    _darn_reset=_reset,
)
