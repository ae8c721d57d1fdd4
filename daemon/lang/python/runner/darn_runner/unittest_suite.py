"""Runs the tests that `python -m unittest` would."""

from __future__ import annotations

import os
import re
import sys
import unittest
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from copy import copy
from fnmatch import fnmatch
from io import FileIO
from types import ModuleType, SimpleNamespace
from typing import Any, Callable, Iterator, Sequence

from . import loader
from .suite import PASSED, SKIPPED, Gate, Listener, Outcome, Suite

#: Options that bear only on how a run is shown, or when it stops.
IGNORED = "-v --verbose -q --quiet -b --buffer -f --failfast -c --catch --locals".split()
UNSEARCHED = "build", "dist", "node_modules", "__pycache__"
INIT = "__init__.py"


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


def _mentions(path: str, pattern: bytes) -> bool:
    with FileIO(path) as file:
        return re.search(pattern, file.readall()) is not None


def _loads_its_folder(init: str) -> bool:
    return _mentions(init, rb"\bload_tests\b")


def _may_hold_tests(init: str) -> bool:
    """Goes by the text, so that listing the files imports nothing."""
    is_for_tests = os.path.basename(os.path.dirname(init)) in ("test", "tests")
    return _mentions(init, rb"\bimport\b" if is_for_tests else rb"(?s)TestCase\).*\bdef test")


class UnittestSuite(Suite):
    def __init__(self, test_loader: unittest.TestLoader, pattern: str) -> None:
        super().__init__({})
        self.test_loader = test_loader
        self.pattern = pattern
        self.cases: dict[tuple[str, str], unittest.TestCase] = {}

    def cases_of(self, module: ModuleType) -> Iterator[unittest.TestCase]:
        path = loader.file_of(module)
        folder, name = os.path.split(path)
        if name == INIT and _loads_its_folder(path):
            top = folder.rsplit("/", module.__name__.count(".") + 1)[0]
            yield from _cases_in(self.test_loader.discover(folder, self.pattern, top))
            return
        for case in _cases_in(self.test_loader.loadTestsFromModule(module)):
            # What a package imports from its test files is run with those.
            home, base = os.path.split(loader.file_of(sys.modules.get(type(case).__module__)))
            if name != INIT or home != folder or base == INIT or not fnmatch(base, self.pattern):
                yield case

    def load(self, file: str, parts: list[str]) -> None:
        try:
            module = loader.import_file(file, is_test=True)
            cases = list(self.cases_of(module))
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
    parser.add_argument("-p", "--pattern", default="test*.py")
    parser.add_argument("-t", "--top-level-directory", dest="top")
    parser.add_argument("-k", dest="patterns", action="append")
    parser.add_argument("names", nargs="*")
    options = parser.parse_intermixed_args([word for word in arguments if word not in IGNORED])
    if options.names[:1] == ["discover"]:
        for key, value in zip(("start", "pattern", "top"), options.names[1:]):
            setattr(options, key, value)
        options.names = []
    return options


def _find_files(start: str, pattern: str, top: str) -> Iterator[str]:
    start = os.path.abspath(start)
    searched = {start}  # `discover` goes through packages only
    for folder, folders, files in os.walk(start):
        if "pyvenv.cfg" in files:
            folders.clear()
        folders[:] = sorted(f for f in folders if f.isidentifier() and f not in UNSEARCHED)
        init = f"{folder}/{INIT}"
        if INIT in files and os.path.dirname(folder) in searched:
            searched.add(folder)
        if INIT in files and folder in searched and folder != os.path.abspath(top):
            if _loads_its_folder(init):
                folders[:], files = [], []
            if not files or _may_hold_tests(init):
                yield init
        yield from (f"{folder}/{name}" for name in sorted(files) if fnmatch(name, pattern))


def _split(name: str) -> tuple[str, str]:
    """A folder or a file without its ending, and the class or test that is named in it, if any."""
    whole = path = name[: -len(".py")] if name.endswith(".py") else name.replace(".", "/")
    while path and not os.path.exists(f"{path}.py") and not os.path.isdir(path):
        path = os.path.dirname(path)
    return path, whole[len(path) + 1 :].replace("/", ".")


def _discover(options: Namespace) -> Iterator[str]:
    if not options.names:
        start = options.start or "."
        yield from _find_files(start, options.pattern, options.top or start)
    for path, _ in map(_split, options.names):
        yield from _find_files(path, options.pattern, ".") if os.path.isdir(path) else [
            f"{path}.py"
        ]


def serve(arguments: list[str], gate: Gate) -> None:
    options = _parse(arguments)
    test_loader = unittest.TestLoader()
    if options.patterns:
        test_loader.testNamePatterns = [p if "*" in p else f"*{p}*" for p in options.patterns]
    if options.top:
        sys.path.insert(0, os.path.abspath(options.top))

    job = gate()
    suite = UnittestSuite(test_loader, options.pattern)
    if not job.explains:
        skip_explanations()
    if job.selection is None:
        files = (loader.relative(os.path.abspath(path)) for path in _discover(options))
        suite.names = {file: [] for file in files if file and file.endswith(".py")}
    for file in job.selection or ():
        named = map(_split, options.names)
        own = re.sub(r"(/__init__)?\.py$", "", loader.ROOT + file)
        suite.load(file, [part for path, part in named if os.path.abspath(path) == own])
    job.finish(suite)
