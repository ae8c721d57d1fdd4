"""One run of one test with a variant in force, under limits of fuel and time."""

from __future__ import annotations

from signal import ITIMER_PROF, ITIMER_REAL, ITIMER_VIRTUAL, SIGALRM, SIGPROF, setitimer, signal
from typing import TYPE_CHECKING, Callable, Iterable, Sequence

from . import effects, failure, properties, runtime
from .channel import Message
from .suite import PASSED, Outcome, Selection, Suite

if TYPE_CHECKING:
    from .runtime import Lens


class Late(BaseException):
    pass


class Clock:
    """Goes by processor time, so that a busy machine makes no test late. A test that waits gets
    twice as long by the wall, and one that no signal handler can interrupt is killed."""

    running = False
    late = False

    @classmethod
    def ring(cls, *_: object) -> None:
        if cls.running:
            cls.late = True
            raise Late

    @classmethod
    def install(cls) -> None:
        signal(SIGPROF, cls.ring)
        signal(SIGALRM, cls.ring)

    @classmethod
    def start(cls, seconds: float) -> None:
        cls.running, cls.late = True, False
        setitimer(ITIMER_PROF, seconds, 0.01)
        setitimer(ITIMER_REAL, 2 * seconds + 0.1, 0.01)
        setitimer(ITIMER_VIRTUAL, 2 * seconds)

    @classmethod
    def stop(cls) -> None:
        cls.running = False
        for timer in ITIMER_PROF, ITIMER_REAL, ITIMER_VIRTUAL:
            setitimer(timer, 0)


def selection_for(trials: Iterable[Message]) -> Selection:
    selection: Selection = {}
    for trial in trials:
        names = selection.setdefault(trial["file"], [])
        if trial.get("after") or not trial["test"]:
            selection[trial["file"]] = None
        elif names is not None:
            names.append(trial["test"])
    return selection


def usual_way(suite: Suite, trial: Message) -> Callable[[], Outcome]:
    file, test = trial["file"], trial["test"]
    if file in suite.errors:
        if test:
            raise failure.refusal(suite.errors[file])
        return lambda: Outcome("failed", suite.errors[file])
    if not test:
        return lambda: PASSED
    properties.prepare(suite.function(file, test), file, test)
    names = suite.names.get(file, [])
    earlier = names[: names.index(test)] if trial.get("after") and test in names else []

    def attempt() -> Outcome:
        for name in earlier:
            suite.attempt(file, name)
        return suite.attempt(file, test)

    return attempt


def put_in_force(sites: Sequence[int], lens: Lens | None = None, expression: str = "") -> None:
    effects.Seen.variant = sites, expression
    runtime.choose(sites, lens)


def limited(work: Callable[[], Outcome], fuel: int, ms: float) -> Outcome:
    """The status may also be `looped` or `timeout`."""
    effects.begin()
    runtime.tank.fill(fuel)
    try:
        try:
            Clock.start(ms / 1000)
            outcome = work()
        finally:
            Clock.running = False
    except BaseException as error:
        outcome = Outcome("failed", error)
    Clock.stop()
    if Clock.late:
        return Outcome("timeout")
    return Outcome("looped") if runtime.tank.dry else outcome
