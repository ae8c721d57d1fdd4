"""What a test framework's adapter and a request have to offer each other."""

from __future__ import annotations

from collections import Counter
from contextlib import contextmanager
from typing import Any, Callable, Dict, Iterable, Iterator, List, NamedTuple, NoReturn, Optional
from typing import Sequence

#: From a file to the names of its tests, or to None for all of them.
Selection = Dict[str, Optional[List[str]]]


class Outcome(NamedTuple):
    status: str
    error: BaseException | None = None
    compared: tuple[object, object] | None = None


PASSED = Outcome("passed")
SKIPPED = Outcome("skipped")


class Listener:
    """Hears tests run. This one does nothing."""

    def begin(self, file: str, test: str) -> None:
        pass

    @contextmanager
    def preparing(self, fixture: object) -> Iterator[None]:
        """Around set-up that several tests share."""
        yield

    def end(self, file: str, test: str, outcome: Outcome, fixtures: Iterable[object]) -> None:
        pass


class Suite:
    """Test files, loaded. This one has only the errors that kept them from it."""

    def __init__(self, errors: dict[str, BaseException]) -> None:
        self.errors = errors
        self.names: dict[str, list[str]] = {}
        self.repeats: Counter[tuple[str, str]] = Counter()

    def name(self, file: str, title: str) -> str:
        """Lists a test, under a name that no other in its file has."""
        self.repeats[file, title] += 1
        count = self.repeats[file, title]
        self.names.setdefault(file, []).append(f"{title} ({count})" if count > 1 else title)
        return self.names[file][-1]

    def function(self, file: str, test: str) -> object:
        return None

    def run(self, tests: Sequence[tuple[str, str]], listener: Listener) -> None:
        """As the framework would."""

    def attempt(self, file: str, test: str) -> Outcome:
        """Runs one test, which can then be run again."""
        return SKIPPED

    def shortcut(self, file: str, test: str) -> Callable[[], Outcome] | None:
        """A quicker way to attempt a test, which may well do the same."""
        return None


class Job:
    """What one forked process is to do."""

    #: None to list the test files, and load none.
    selection: Selection | None = None
    #: Whether anyone will read a failure's message.
    explains = False
    #: Whether its process stays, and has the job performed again for the next `request`.
    resides = False
    request: dict[str, Any]

    def prepare(self) -> None:
        """Before anything of the workspace is loaded."""

    def perform(self, suite: Suite) -> dict[str, Any]:
        """Returns the members of `done`."""
        raise NotImplementedError

    #: The server's: performs the job, and ends its process.
    finish: Callable[[Suite], NoReturn]


#: An adapter calls this when it needs to know its job. It returns once in each forked process.
Gate = Callable[[], Job]


def outcome_of(call: Callable[[], object]) -> Outcome:
    try:
        call()
    except BaseException as error:
        return Outcome("failed", error)
    return PASSED
