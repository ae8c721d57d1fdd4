"""The `screen` request: runs trials on variants that are switched in without reloading.

The process that loaded the tests runs none. It forks a worker, which runs variants one after
another, and the original code every so often. If that no longer does what it did, some state has
outlasted a run. The worker is then dropped, and each variant that it had tried since gets a fork of
its own. So does a variant in code that runs only the first time, such as a cached function."""

from __future__ import annotations

import threading
from time import monotonic
from typing import Callable, List

from . import channel, effects, failure, runtime
from .bench import NOBODY, Bench, Blotter, Result, limits_for
from .channel import Message
from .convoy import Convoy
from .forks import Died, apart
from .run import LOAD_FUEL, encode_hits
from .suite import Job, Outcome, Suite
from .trial import Clock, limited, put_in_force, selection_for, usual_way

RUNS_BETWEEN_CONTROLS = 48
WORKER_SECONDS = 0.5

#: Variants that could share a run.
Party = List[int]
#: Does a run, in this process or in a fork of it.
Caller = Callable[[Callable[[], Result]], Result]


def _here(run: Callable[[], Result]) -> Result:
    return run()


class Progress:
    """How far a request has got. A worker hands it back."""

    def __init__(self) -> None:
        self.at = 0
        #: Those that have yet to run on the trial; None until it starts.
        self.parties: list[Party] | None = None
        #: How many of them, from the first, are each to run in a fork.
        self.solitary = 0
        self.verdicts: list[Message] = []
        self.runs = 0
        self.hits: set[int] = set()
        self.out: set[int] = set()
        #: Those that have failed a trial that the original fails too.
        self.unrepaired: set[int] = set()
        #: For each variant: on how many trials its path changed, and what it and the original hit.
        self.paths: dict[int, tuple[int, set[int], set[int]]] = {}


class Screening(Job):
    def __init__(self, request: Message) -> None:
        self.request = request
        self.trials: list[Message] = request["trials"]
        self.selection = selection_for(t for t in self.trials if t.get("variants") != [])
        self.progress = Progress()
        self.blotter = Blotter()
        #: The trials and variants that have killed a worker.
        self.fatal: set[tuple[int, ...]] = set()
        self.steady = True

    def prepare(self) -> None:
        channel.send({"event": "loading"})
        runtime.tank.fill(LOAD_FUEL)

    def perform(self, suite: Suite) -> Message:
        self.suite = suite
        for trial in self.trials:
            usual_way(suite, trial)
        Clock.install()
        effects.watch()
        self.progress.hits = runtime.take_hits()
        while self.progress.at < len(self.trials):
            self.advance()
            for verdict in self.progress.verdicts:
                channel.queue(verdict)
            self.progress.verdicts.clear()

        progress = self.progress
        paths = [
            {"variant": variant, "changed": changed, "deadens": not usual <= taken}
            for variant, (changed, usual, taken) in progress.paths.items()
            if variant not in progress.out
        ]
        return {"runs": progress.runs, "hits": progress.hits, "steady": self.steady, "paths": paths}

    def advance(self) -> None:
        # A fork would lose the threads that the tests' modules have started.
        if threading.active_count() > 1:
            self.steady &= self.progress.solitary == 0
            self.work(_here)
            return
        try:
            if self.progress.solitary > 0:
                self.work(apart)
            else:
                self.progress = apart(lambda: self.work(_here))
        except Died:
            if self.blotter.read() in self.fatal:
                raise
            self.fatal.add(self.blotter.read())

    def work(self, call: Caller) -> Progress:
        """Goes on for a while, or until the next run has to be done in the other way."""
        progress = self.progress
        until = monotonic() + WORKER_SECONDS
        alone = progress.solitary > 0
        while progress.at < len(self.trials) and monotonic() < until:
            if progress.parties is None:
                progress.parties = self.gather()
            if progress.parties:
                self.work_on_trial(call, progress.parties, until)
            if not progress.parties:
                progress.at, progress.parties, progress.solitary = progress.at + 1, None, 0
            if alone or progress.solitary > 0:
                break
        return progress

    def gather(self) -> list[Party]:
        progress, variants = self.progress, self.request["variants"]
        trial = self.trials[progress.at]
        parties: dict[object, Party] = {}
        for index in trial.get("variants", range(len(variants))):
            variant = variants[index]
            if index in progress.out or variant.get("reload"):
                continue
            if trial["fails"] and index in progress.unrepaired:
                continue
            try:
                runtime.compile_expression(variant.get("expression", "0"))
            except (SyntaxError, ValueError):
                self.report([index], "invalid")
                continue
            key = (*variant["sites"], variant.get("patient")) if variant.get("pure") else index
            parties.setdefault(key, []).append(index)
        return list(parties.values())

    def calibrate(self, call: Caller, bench: Bench) -> tuple[Result, Result]:
        """Runs the original code for the first time, and if it fails, for a second. The bench takes
        a shortcut if that ends the same way."""
        trial, usual = bench.trial, bench.way

        def shortcut() -> Callable[[], Outcome]:
            found = not trial.get("after") and self.suite.shortcut(trial["file"], trial["test"])
            return found or usual

        if not trial["fails"]:
            bench.way = shortcut()
            first = call(bench.control)
            if first.status != "passed" and bench.way is not usual:
                bench.way = usual
                first = call(bench.control)
            return first, first
        first = call(bench.control)
        bench.way = shortcut()
        second = call(bench.control)
        if bench.way is not usual and not second.ends_like(first):
            bench.way = usual
            second = call(bench.control)
        return first, second

    def is_upset(self, party: Party, before: Result, after: Result) -> bool:
        """Whether two runs of the original differ in a way that bears on these variants."""
        sites = self.request["variants"][party[0]]["sites"][::2]
        moved = any(before.visits.get(site) != after.visits.get(site) for site in sites)
        return moved or not before.ends_like(after)

    def work_on_trial(self, call: Caller, parties: list[Party], until: float) -> None:
        progress = self.progress
        bench = Bench(self.suite, self.request, progress.at, self.blotter)
        fails, alone = bench.trial["fails"], progress.solitary > 0
        if (progress.at, NOBODY) in self.fatal:
            parties.clear()
            return
        first, control = self.calibrate(call, bench)
        progress.hits |= first.hits if fails else set()
        if not fails and control.status != "passed":
            # An earlier trial may be to blame, so a fresh process has the last word.
            if alone:
                parties.clear()
            progress.solitary = len(parties)
            return
        upset = [party for party in parties if not alone and self.is_upset(party, first, control)]
        if upset:
            parties.sort(key=lambda party: not self.is_upset(party, first, control))
            progress.solitary = len(upset)
            return

        while parties and alone == (progress.solitary > 0):
            taken = parties[: 1 if alone else RUNS_BETWEEN_CONTROLS]
            results = [
                one for party in taken for one in self.try_party(call, bench, party, control)
            ]
            after = control if alone else bench.control()
            if (fails and after.hits != control.hits) or any(
                self.is_upset(party, control, after) for party in taken
            ):
                progress.solitary = len(taken)
                return
            del parties[: len(taken)]
            progress.solitary -= alone
            for result in results:
                self.record(bench.trial, result, after, alone)
            if monotonic() > until:
                return

    def try_party(self, call: Caller, bench: Bench, party: Party, control: Result) -> list[Result]:
        results = []
        #: The ways to fail that this party's leaders have been seen to do alone too.
        borne_out = {control[:2]}
        while party:
            if (bench.at, party[0]) in self.fatal:
                result = Result("timeout", ("", 0), set(), party[:1])
            else:
                result = call(lambda: bench.run(party))
            # Evaluating the followers can have effects, such as using up an iterator or the time.
            if len(party) > 1 and result.status != "passed" and result[:2] not in borne_out:
                if (bench.at, party[0]) not in self.fatal:
                    if call(lambda: bench.run(party[:1]))[:2] != result[:2]:
                        halves = party[: len(party) // 2], party[len(party) // 2 :]
                        for half in halves:
                            results += self.try_party(call, bench, half, control)
                        break
                    borne_out.add(result[:2])
            results.append(result)
            settled = set(result.variants)
            party = [index for index in party if index not in settled]
        return results

    def record(self, trial: Message, result: Result, control: Result, alone: bool) -> None:
        progress = self.progress
        outcome = result.status if result.status != "skipped" else "failed"
        if outcome == "failed" and trial["fails"] and result.gist[1] > control.gist[1] > 0:
            outcome = "further"
        progress.runs += 1
        self.report(result.variants, outcome)
        # The daemon looks in the hits of passing trials for code that does not run a second time.
        if trial["fails"] or not alone:
            progress.hits |= result.hits
        if trial["fails"] or trial.get("trusted") or outcome != "passed":
            return
        for index in result.variants:
            changed, usual, taken = progress.paths.get(index, (0, set(), set()))
            changed += result.hits != control.hits
            progress.paths[index] = changed, usual | control.hits, taken | result.hits

    def report(self, variants: Party, outcome: str) -> None:
        progress = self.progress
        verdict = {"event": "verdict", "trial": progress.at, "outcome": outcome}
        progress.verdicts.append({**verdict, "variants": variants})
        if outcome != "passed":
            still_fails = self.trials[progress.at]["fails"] and outcome != "invalid"
            (progress.unrepaired if still_fails else progress.out).update(variants)


class Reloading(Job):
    """One variant that has to be in force while modules load, on one trial."""

    def __init__(self, trial: Message, variant: Message) -> None:
        self.trial = trial
        self.variant = variant
        self.selection = selection_for([trial])

    def prepare(self) -> None:
        text = self.variant.get("expression", "")
        put_in_force(self.variant["sites"], Convoy(text, (), False, 0), text)
        runtime.tank.fill(min(LOAD_FUEL, 1000 * self.trial["fuel"]))
        Clock.install()
        Clock.start(2 + self.trial["ms"] / 100)

    def perform(self, suite: Suite) -> Message:
        Clock.stop()
        error = suite.errors.get(self.trial["file"])
        if isinstance(error, SyntaxError):
            raise failure.refusal(error)
        if error is not None:
            status = "timeout" if Clock.late else "looped" if runtime.tank.dry else "failed"
        else:
            effects.watch()
            way = usual_way(suite, self.trial)
            status = limited(way, *limits_for(self.trial, self.variant)).status
        return {"outcome": status.replace("skipped", "failed"), "hits": effects.take_hits()}


def screen(request: Message, delegate: Callable[[Job], Message]) -> Message:
    variants = request["variants"]
    asked = [
        (at, index)
        for at, trial in enumerate(request["trials"])
        for index in trial.get("variants", range(len(variants)))
    ]
    done: Message = {"runs": 0, "hits": set(), "steady": True}
    if any(not variants[index].get("reload") for _, index in asked):
        done = delegate(Screening(request))

    for at, index in asked:
        if variants[index].get("reload"):
            channel.send({"event": "trying", "variant": index, "trial": at})
            channel.send({"event": "loading"})
            try:
                result = delegate(Reloading(request["trials"][at], variants[index]))
            except Died:
                result = {"outcome": "timeout", "hits": set()}
            done["runs"] += 1
            done["hits"] |= result.pop("hits")
            channel.queue({"event": "verdict", "variants": [index], "trial": at, **result})
    return {**done, "hits": encode_hits(done["hits"])}
