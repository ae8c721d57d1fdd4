"""The fork server.

The test framework starts as usual, and is stopped at the last moment that holds for every version
of the workspace: when it is about to collect tests, to import code that a save could change, or to
start a thread, which a fork would lose. Each job goes on from there in a process of its own."""

from __future__ import annotations

import gc
import os
import subprocess
import sys
import threading
from importlib import import_module
from typing import Any, Callable, Dict, Iterable, NoReturn

from . import channel, failure, loader, properties, spool
from .attack import Attack
from .channel import Message, Refusal
from .forks import Died, Fork
from .observe import Observation
from .run import Discovery, Loading, Run
from .screen import screen
from .suite import Job, Suite

#: Has a job done in a new process, and returns its result.
Delegate = Callable[[Job], Message]


def _explore(request: Message, delegate: Delegate) -> Message:
    """Most runners never do, and start sooner without these modules."""
    from .record import Recording
    from .stage import Stage

    return delegate((Recording if request["op"] == "record" else Stage)(request))


OPERATIONS: Dict[str, Callable[[Message, Delegate], Message]] = {
    "discover": lambda request, delegate: delegate(Discovery()),
    "run": lambda request, delegate: delegate(Run(request)),
    "warm": lambda request, delegate: delegate(Loading(request)),
    "observe": lambda request, delegate: delegate(Observation(request)),
    "screen": screen,
    "attack": lambda request, delegate: delegate(Attack(request)),
    "survey": _explore,
    "perform": _explore,
    "record": _explore,
}


class _Forked(BaseException):
    """Takes a new process out of the server's loop."""


class _Unfit(BaseException):
    """Stops the import of a package that cannot be shared by all jobs."""


class Server:
    def __init__(self, start: Message) -> None:
        self.build = start.get("build")
        self.job: Job | None = None
        self.serving = False
        #: The process of a job that resides.
        self.resident: Fork | None = None
        #: The modules of installed packages that jobs have loaded, in order.
        self.wanted: list[str] = []
        self.tried: set[str] = set()
        spool.create()
        loader.listeners.append(self.before_import)
        self.gate_threads()

    def before_import(self, path: str) -> None:
        if self.serving or os.path.basename(path) != "conftest.py":
            self.gate()

    def gate_threads(self) -> None:
        usual = threading.Thread.start

        def start(thread: threading.Thread) -> None:
            self.gate()
            usual(thread)

        setattr(threading.Thread, "start", start)

    def gate(self) -> Job:
        if self.job is not None:
            return self.job
        if self.serving:
            raise _Unfit
        self.serving = True
        channel.send({"event": "done"})
        try:
            while True:
                channel.send(self.answer(channel.receive()))
        except _Forked:
            return self.gate()

    def answer(self, request: Message) -> Message:
        try:
            properties.known = request.get("counterexamples", properties.known)
            if request.get("build") and self.build:
                self.run_build()
            self.preload()
            result = OPERATIONS[request["op"]](request, self.delegate)
            if request["op"] == "warm":
                self.preload()
            return {"event": "done", **result}
        except Refusal as refusal:
            return refusal.event
        except Died as death:
            # The daemon knows which test was running, and reads how it ended off this process.
            if os.WIFSIGNALED(death.args[0]):
                os.kill(os.getpid(), os.WTERMSIG(death.args[0]))
            os._exit(os.WEXITSTATUS(death.args[0]))

    def run_build(self) -> None:
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        built = subprocess.run(str(self.build), shell=True, errors="replace", **pipes)
        if built.returncode != 0:
            raise Refusal("broken", f"`{self.build}` failed:\n{failure.show(built.stdout[-1500:])}")

    def preload(self) -> None:
        """Imports the packages that jobs have needed. One that imports the workspace's code, or
        starts a thread, comes to the gate and is stopped there."""
        names = [name for name in self.wanted if name not in self.tried]
        self.tried.update(names)
        hidden = {name: sys.modules.pop(name) for name in _own_modules()} if names else {}
        for name in names:
            try:
                import_module(name)
            except BaseException:
                pass
        sys.modules.update(hidden)

    def delegate(self, job: Job) -> Message:
        child, self.resident = self.resident, None
        if child and job.resides and not (job.request.get("fresh") or job.request.get("build")):
            child.tell(job.request)
        else:
            if child is not None:
                child.part()
            child = self.fork(job)
        result: Message
        result, wanted = child.hear()
        if job.resides:
            self.resident = child
        else:
            child.part()
        self.wanted += (name for name in wanted if name not in self.tried)
        if result.get("event") == "error":
            raise Refusal(result["kind"], result["message"], result["frames"])
        return result

    def fork(self, job: Job) -> Fork:
        # The collector would touch every object, and so copy every page.
        gc.freeze()
        child = Fork()
        if child.is_child:
            self.job = job
            setattr(job, "finish", _finisher(job, child))
            job.prepare()
            raise _Forked
        return child

    def give_up(self, error: BaseException) -> None:
        """The framework stopped before it had loaded the tests."""
        if self.job is None:
            channel.send(failure.refusal(error).event)
        else:
            self.job.finish(Suite(dict.fromkeys(self.job.selection or [""], error)))


def _own_modules(names: Iterable[str] = sys.modules) -> list[str]:
    return [name for name in list(names) if loader.is_own(loader.file_of(sys.modules[name]))]


def _finisher(job: Job, child: Fork) -> Callable[[Suite], NoReturn]:
    before = set(sys.modules)
    environment = dict(os.environ)

    def shareable() -> list[str]:
        # A package may read variables as it loads, which the tests may have set for it.
        if dict(os.environ) != environment:
            return []
        new = [name for name in list(sys.modules) if name not in before]
        own = {name.partition(".")[0] for name in _own_modules(new)}
        foreign = [name for name in new if name.partition(".")[0] not in own]
        return [name for name in foreign if loader.file_of(sys.modules[name])]

    def finish(suite: Suite) -> NoReturn:
        shared = shareable()
        try:
            while True:
                try:
                    result = job.perform(suite)
                except BaseException as error:
                    result = failure.refusal(error).event
                child.tell((result, shareable() if job.resides else shared))
                job.request = child.hear()
        finally:
            os._exit(0)

    return finish
