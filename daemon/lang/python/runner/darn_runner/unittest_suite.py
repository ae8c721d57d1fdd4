"""Runs the tests that `python -m unittest` would."""

from __future__ import annotations

import os
import sys
import unittest
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from copy import copy
from fnmatch import fnmatch
from types import SimpleNamespace
from typing import Any, Callable, Iterator, Sequence

from . import loader
from .suite import PASSED, SKIPPED, Gate, Listener, Outcome, Suite

#: Options that bear only on how a run is shown, or when it stops.
IGNORED = "-v --verbose -q --quiet -b --buffer -f --failfast -c --catch --locals".split()
UNSEARCHED = "build", "dist", "node_modules", "__pycache__"


def skip_explanations() -> None:
    """Finding how two values differ can take far longer than the test."""
    setattr(unittest.case, "difflib", SimpleNamespace(ndiff=lambda *_: []))
    setattr(unittest.case, "pprint", SimpleNamespace(pformat=lambda _: ""))


class Result(unittest.TestResult):
    """Keeps the first thing that went wrong, and formats nothing."""

    outcome = PASSED

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        if self.outcome.error is None:
            self.outcome = Outcome("failed", err[1])

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        if self.outcome is PASSED and not hasattr(test, "test_case"):
            self.outcome = SKIPPED

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.outcome = SKIPPED

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.outcome = Outcome("failed", AssertionError("passed, but is expected to fail"))


def run_case(case: Callable[[Result], object]) -> Outcome:
    result = Result()
    case(result)
    return result.outcome


def _cases_in(tests: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    if isinstance(tests, unittest.TestSuite):
        for test in tests:
            yield from _cases_in(test)
    else:
        yield tests


def _renewed(case: unittest.TestCase) -> unittest.TestCase:
    """A case keeps what its test left on it, so each run gets a copy of one that has not run."""
    renewed = object.__new__(type(case))
    vars(renewed).update(vars(case), _cleanups=[])
    test = vars(case).get("_dt_test")
    if test is not None:
        vars(renewed)["_dt_test"] = copy(test)
        vars(renewed)["_dt_test"].globs = dict(test.globs)
    return renewed


def _call_before(case: unittest.TestCase, first: Callable[[], None]) -> None:
    usual = case.run

    def run(result: unittest.TestResult) -> None:
        first()
        usual(result)

    setattr(case, "run", run)


class UnittestSuite(Suite):
    def __init__(self) -> None:
        super().__init__({})
        self.cases: dict[tuple[str, str], unittest.TestCase] = {}

    def load(self, file: str, test_loader: unittest.TestLoader, parts: list[str]) -> None:
        try:
            module = loader.import_file(file, is_test=True)
            cases = list(_cases_in(test_loader.loadTestsFromModule(module)))
        except unittest.SkipTest:
            return
        except BaseException as error:
            self.errors[file] = error
            return
        for case in cases:
            title = case.id().replace(f"{module.__name__}.", "", 1)
            if not parts or any(not part or f"{title}.".startswith(f"{part}.") for part in parts):
                self.cases[file, self.name(file, title)] = case

    def run(self, tests: Sequence[tuple[str, str]], listener: Listener) -> None:
        """`TestSuite` sets up a class or a module when it comes to a test of a new one. It is given
        one test at a time, and is told that its run goes on."""
        result = Result()
        setattr(result, "_testRunEntered", True)
        obstacles: dict[object, Outcome] = {}
        for file, name in tests:
            case = _renewed(self.cases[file, name])
            fixtures = type(case).__module__, type(case)
            listener.begin(file, name)
            result.outcome = PASSED
            with ExitStack() as stack:
                stack.enter_context(listener.preparing(fixtures[0]))
                _call_before(case, stack.close)
                unittest.TestSuite([case]).run(result)
            # A test whose set-up has failed before does not start, and reports nothing.
            if getattr(type(case), "_classSetupFailed", False):
                result.outcome = obstacles.setdefault(fixtures[1], result.outcome)
            elif getattr(result, "_moduleSetUpFailed", False):
                result.outcome = obstacles.setdefault(fixtures[0], result.outcome)
            if (file, name) == tests[-1]:
                setattr(result, "_testRunEntered", False)
                unittest.TestSuite().run(result)
            listener.end(file, name, result.outcome, fixtures[:1])

    def function(self, file: str, test: str) -> object:
        case = self.cases.get((file, test))
        return case and getattr(type(case), case._testMethodName, None)

    def attempt(self, file: str, test: str) -> Outcome:
        case = self.cases.get((file, test))
        return SKIPPED if case is None else run_case(unittest.TestSuite([_renewed(case)]))


def _parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(prog="unittest")
    parser.add_argument("-s", "--start-directory", dest="start")
    parser.add_argument("-p", "--pattern")
    parser.add_argument("-t", "--top-level-directory", dest="top")
    parser.add_argument("-k", dest="patterns", action="append")
    parser.add_argument("names", nargs="*")
    options = parser.parse_intermixed_args([word for word in arguments if word not in IGNORED])
    if options.names[:1] == ["discover"]:
        for key, value in zip(("start", "pattern", "top"), options.names[1:]):
            setattr(options, key, value)
        options.names = []
    return options


def _find_files(start: str, pattern: str) -> Iterator[str]:
    for folder, folders, files in os.walk(os.path.abspath(start)):
        if "pyvenv.cfg" in files:
            folders.clear()
        folders[:] = sorted(f for f in folders if f.isidentifier() and f not in UNSEARCHED)
        yield from (f"{folder}/{name}" for name in sorted(files) if fnmatch(name, pattern))


def _split(name: str) -> tuple[str, str]:
    """A folder or a file without its ending, and the class or test that is named in it, if any."""
    whole = path = name[: -len(".py")] if name.endswith(".py") else name.replace(".", "/")
    while path and not os.path.exists(f"{path}.py") and not os.path.isdir(path):
        path = os.path.dirname(path)
    return path, whole[len(path) + 1 :].replace("/", ".")


def _discover(options: Namespace) -> Iterator[str]:
    if not options.names:
        yield from _find_files(options.start or ".", options.pattern or "test*.py")
    for path, _ in map(_split, options.names):
        yield from _find_files(path, "test*.py") if os.path.isdir(path) else [f"{path}.py"]


def serve(arguments: list[str], gate: Gate) -> None:
    options = _parse(arguments)
    test_loader = unittest.TestLoader()
    if options.patterns:
        test_loader.testNamePatterns = [p if "*" in p else f"*{p}*" for p in options.patterns]
    if options.top:
        sys.path.insert(0, os.path.abspath(options.top))

    job = gate()
    suite = UnittestSuite()
    if not job.explains:
        skip_explanations()
    if job.selection is None:
        files = (loader.relative(os.path.abspath(path)) for path in _discover(options))
        suite.names = {file: [] for file in files if file and file.endswith(".py")}
    for file in job.selection or ():
        named = map(_split, options.names)
        parts = [
            part for path, part in named if os.path.abspath(f"{path}.py") == loader.ROOT + file
        ]
        suite.load(file, test_loader, parts)
    job.finish(suite)
