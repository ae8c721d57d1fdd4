"""Runs tests under the project's own pytest, with its settings, plugins and conftest files."""

from __future__ import annotations

import inspect
import marshal
import os
import sys
import tempfile
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any, Callable, Generator, Sequence, TypeVar

import pytest
from _pytest.assertion import rewrite

from . import loader, runtime
from .channel import Refusal
from .suite import PASSED, SKIPPED, Gate, Job, Listener, Outcome, Suite, outcome_of
from .unittest_suite import run_case, skip_explanations

OLDEST = 7

#: An old-style hook wrapper, which every supported version has.
Wrapper = Generator[None, Any, None]
Hook = TypeVar("Hook", bound=Callable[..., object])


def first(hook: Hook) -> Hook:
    pytest.hookimpl(tryfirst=True)(hook)
    return hook


def outermost(hook: Hook) -> Hook:
    pytest.hookimpl(hookwrapper=True, tryfirst=True)(hook)
    return hook


def innermost(hook: Hook) -> Hook:
    pytest.hookimpl(hookwrapper=True, trylast=True)(hook)
    return hook


def _definitions(item: pytest.Item) -> list[Any]:
    found = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    return [definition for overriding in found.values() for definition in overriding]


def _is_parameter(definition: Any) -> bool:
    return bool(definition.func.__name__ == "get_direct_param_fixture_func")


def _cause(error: BaseException) -> BaseException:
    """pytest wraps what goes wrong in an import."""
    wraps = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    return _cause(error.__cause__) if wraps and error.__cause__ is not None else error


def _unexplained(*_: object, **__: object) -> str:
    return ""


class PytestSuite(Suite):
    def __init__(self, gate: Gate) -> None:
        super().__init__({})
        self.gate = gate
        self.job: Job | None = None
        self.items: dict[tuple[str, str], pytest.Item] = {}
        self.stopped_by: BaseException | None = None
        self.listener = Listener()
        self.outcome = PASSED
        self.compared: tuple[object, object] | None = None
        #: The shared fixtures that ran the workspace's code, which a variant could change.
        self.probed: set[object] = set()
        #: The last test to run with its shared fixtures left up, and its arguments.
        self.kept: pytest.Item | None = None
        self.arguments: dict[str, object] = {}
        #: Those that a test asked for as it ran.
        self.requested: list[object] = []

    # Starting

    @outermost
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config, args: list[str]
    ) -> Wrapper:
        """darn has its own coverage, and its own runners."""
        options = early_config.known_args_namespace
        if hasattr(options, "no_cov"):
            options.no_cov, options.cov_source = True, []
            args.append("--no-cov")
        if hasattr(options, "numprocesses"):
            args += "-n0", "--dist=no"
        yield

    @innermost
    def pytest_cmdline_parse(self) -> Wrapper:
        """One of pytest's own wrappers raises the error again, past those outside it."""
        result = yield
        self.stopped_by = result.excinfo and result.excinfo[1]

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.stopped_by = excinfo.value
        return True

    # Loading

    @first
    def pytest_collection(self, session: pytest.Session) -> None:
        self.job = self.gate()
        self.session = session
        named: dict[str, list[str]] = {}
        for argument in session.config.args:
            named.setdefault(os.path.abspath(argument.partition("::")[0]), []).append(argument)
        if not self.job.explains:
            skip_explanations()
        try:
            if self.job.selection is None:
                session.perform_collect([word.partition("::")[0] for word in session.config.args])
            elif self.job.selection:
                paths = (loader.ROOT + file for file in self.job.selection)
                session.perform_collect(
                    [word for path in paths for word in named.get(path, [path])]
                )
        except BaseException as error:
            self.errors.update(dict.fromkeys(self.job.selection or [""], _cause(error)))
        for item in session.items:
            self.add(item)
        self.job.finish(self)

    def add(self, item: pytest.Item) -> None:
        holder = item.getparent(pytest.File)
        file = loader.relative(str((holder or item).path)) or ""
        self.items[file, self.name(file, item.nodeid.partition("::")[2] or item.name)] = item
        # pytest's account of a failure takes far longer than most tests, and nobody reads it.
        vars(item).update(repr_failure=_unexplained, _repr_failure_py=_unexplained)

    @first
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> pytest.CollectReport | None:
        """To list the test files, each is passed over."""
        is_file = isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)
        if not is_file or self.gate().selection is not None:
            return None
        file = loader.relative(str(collector.path))
        if file is not None:
            self.names[file] = []
        return pytest.CollectReport(collector.nodeid, "passed", None, [])

    @first
    def pytest_pycollect_makeitem(
        self, collector: pytest.Collector, name: str
    ) -> list[object] | None:
        """Passes over the functions and classes that hold none of the tests that are wanted."""
        wanted = (self.gate().selection or {}).get(loader.relative(str(collector.path)) or "")
        return None if wanted is None or any(name in test for test in wanted) else []

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[object]) -> None:
        if not isinstance(node, pytest.Collector) or call.excinfo is None:
            return
        path, error = str(node.path), _cause(call.excinfo.value)
        folder = os.path.dirname(path) if path.endswith("/__init__.py") else path
        for file in self.gate().selection or [""]:
            if not file or f"{loader.ROOT}{file}/".startswith(f"{folder}/"):
                self.errors.setdefault(file, error)

    # Running

    @outermost
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        if fixturedef.scope == "function":
            yield
            return
        self.requested.append(fixturedef)
        with self.listener.preparing(fixturedef):
            before = runtime.tank.spent()
            yield
            if runtime.tank.spent() != before:
                self.probed.add(fixturedef)

    @first
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        self.arguments = dict(getattr(item, "funcargs", None) or {})

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self.compared = (left, right) if op == "==" else None

    @outermost
    def pytest_runtest_makereport(self, call: pytest.CallInfo[object]) -> Wrapper:
        report = (yield).get_result()
        if report.failed and self.outcome.error is None:
            error = call.excinfo.value if call.excinfo else AssertionError(str(report.longrepr))
            compared = self.compared if isinstance(error, AssertionError) else None
            self.outcome = Outcome("failed", error, compared)
        elif report.skipped and self.outcome is PASSED and call.when != "teardown":
            self.outcome = SKIPPED if not hasattr(report, "context") else PASSED

    def run_item(self, item: pytest.Item, following: Any) -> Outcome:
        """What `following` does not need is torn down afterwards."""
        if self.kept not in (None, item):
            outcome_of(lambda: self.session._setupstate.teardown_exact(item))
        self.outcome, self.compared, self.kept, self.requested = PASSED, None, None, []
        doctest = getattr(item, "dtest", None)
        names = dict(doctest.globs) if doctest is not None else {}
        ended = outcome_of(
            lambda: item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        )
        if ended is not PASSED:
            # pytest expects to stop, as after `pytest.exit`, and has left the item set up.
            outcome_of(lambda: self.session._setupstate.teardown_exact(following))
            getattr(item, "_initrequest", lambda: None)()
        if doctest is not None:
            doctest.globs = names
        return self.outcome if ended is PASSED else ended

    def run(self, tests: Sequence[tuple[str, str]], listener: Listener) -> None:
        items = [self.items[test] for test in tests]
        self.listener = listener
        for (file, name), item, following in zip(tests, items, [*items[1:], None]):
            listener.begin(file, name)
            outcome = self.run_item(item, following)
            listener.end(file, name, outcome, {*_definitions(item), *self.requested})
        self.listener = Listener()

    def function(self, file: str, test: str) -> object:
        return getattr(self.items.get((file, test)), "function", None)

    def attempt(self, file: str, test: str) -> Outcome:
        item = self.items.get((file, test))
        if item is None:
            return SKIPPED
        if not self.probed.isdisjoint(_definitions(item)):
            self.session._setupstate.teardown_exact(None)
        outcome = self.run_item(item, item.parent)
        self.kept = item
        return outcome

    def shortcut(self, file: str, test: str) -> Callable[[], Outcome] | None:
        """Calls the test itself, if none of its fixtures has to be set up for each run."""
        item = self.items.get((file, test))
        if not isinstance(item, pytest.Function) or inspect.iscoroutinefunction(item.function):
            return None
        case_class = item.cls if type(item).__name__ == "TestCaseFunction" else None
        shared = [d for d in _definitions(item) if not _is_parameter(d)]
        if case_class is not None and not _sets_up(case_class):
            shared = [d for d in shared if not d.argname.startswith("_unittest_")]
        if shared and self.kept is not item:
            return None
        if any(d.scope == "function" or d in self.probed for d in shared):
            return None
        if case_class is not None:
            make = partial(case_class, item.name)
            return lambda: run_case(make())

        function, names = item.obj, item._fixtureinfo.argnames
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        given = {**parameters, **(self.arguments if shared else {})}
        if "request" in names or not all(name in given for name in names):
            return None
        renew = _renewer({name: given[name] for name in names})
        return lambda: outcome_of(lambda: function(**renew()))


def _sets_up(case_class: type) -> bool:
    return any(
        "setUpClass" in vars(c) and c.__module__ != "unittest.case" for c in case_class.mro()
    )


def _renewer(arguments: dict[str, Any]) -> Callable[[], dict[str, Any]]:
    """Wrong code may change its arguments, so each run gets a copy if they are plain data."""
    try:
        frozen = marshal.dumps(arguments)
        if repr(marshal.loads(frozen)) == repr(arguments):
            return lambda: dict(marshal.loads(frozen))
    except ValueError:
        pass
    return lambda: arguments


def _cache_rewritten(suite: PytestSuite) -> None:
    """pytest reads its own cache of rewritten modules through this function."""

    def rewritten(path: str) -> CodeType:
        hook = next(f for f in sys.meta_path if isinstance(f, rewrite.AssertionRewritingHook))
        code: CodeType = rewrite._rewrite_test(Path(path), hook.config)[1]
        return code

    def plain(path: str, text: bytes) -> CodeType:
        code: CodeType = compile(text, path, "exec", dont_inherit=True)
        return code

    def read(source: Path, *_: object) -> CodeType:
        path = loader.in_view(str(source))
        if suite.job is not None and not suite.job.explains and loader.is_own(path):
            return loader.load_code(path, "", partial(plain, path))
        return loader.load_code(path, f"pytest {pytest.__version__}", lambda _: rewritten(path))

    setattr(rewrite, "_read_pyc", read)


def serve(arguments: list[str], gate: Gate) -> None:
    if int(pytest.__version__.partition(".")[0]) < OLDEST:
        found = f"{sys.executable} has pytest {pytest.__version__}"
        raise Refusal("missing", f"{found}; install version {OLDEST} or later there")
    suite = PytestSuite(gate)
    private = tempfile.mkdtemp(prefix="darn-")
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", f"{private}/hypothesis")
    _cache_rewritten(suite)
    settings = ["-o", f"cache_dir={private}/cache", f"--basetemp={private}/tests", "--capture=no"]
    status = pytest.main([*arguments, *settings, "-qq", "--no-header"], plugins=[suite])
    if isinstance(suite.stopped_by, pytest.UsageError):
        advice = "install the plugin that it lacks, or correct pytest's settings"
        raise Refusal("missing", f"{str(suite.stopped_by).strip()}\n{advice}")
    raise _cause(suite.stopped_by or Refusal("broken", f"pytest ended with status {status}"))
