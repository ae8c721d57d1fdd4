"""Turns whatever a test raised into what the daemon is told."""

from __future__ import annotations

import builtins
import re
import sys
from io import FileIO
from traceback import walk_tb

from . import loader
from .channel import Message, Refusal

MOST_TEXT = 2000
MOST_FRAMES = 16
ADDED_BREAK = b" #darn\n"

ADDRESS = re.compile(r"(?<= at 0x)[0-9a-f]{6,}")
ADVICE = re.compile(r"\n *Use -v+ to get .*")
ABSENCE = re.compile(
    r"cannot import name '(\w+)'|name '(\w+)' is not defined|No module named '[\w.]+\.(\w+)'"
    r"|'([\w.]+)' (?:object )?has no attribute '(\w+)'"
)


def show(value: object) -> str:
    try:
        text = value if isinstance(value, str) else repr(value)
    except Exception:
        text = f"<{type(value).__name__}>"
    return text[:MOST_TEXT].replace("\0", "\\x00")


def message(error: BaseException) -> str:
    """The same in every process, so without addresses."""
    try:
        text = error.msg if isinstance(error, SyntaxError) and error.filename else str(error)
    except Exception:
        text = ""
    if type(error) is not AssertionError or not text:
        text = f"{type(error).__name__}: {text}" if text else type(error).__name__
    text = "\n".join([text, *map(str, getattr(error, "__notes__", ()))])
    return ADVICE.sub("", ADDRESS.sub("…", show(text))).replace(loader.ROOT, "").rstrip()


def _place(path: str, line: int, column: int = 0) -> Message:
    """On the user's own line, which instrumentation may have moved down."""
    try:
        with FileIO(path) as file:
            above = file.readall().splitlines(keepends=True)[: line - 1]
    except OSError:
        above = []
    line -= sum(text.endswith(ADDED_BREAK) for text in above)
    return {"file": loader.relative(path), "line": line, "column": column}


def _is_syntax_error(error: BaseException) -> bool:
    return isinstance(error, SyntaxError) and loader.is_own(error.filename or "")


def frames(error: BaseException) -> list[Message]:
    if isinstance(error, SyntaxError) and _is_syntax_error(error):
        return [_place(str(error.filename), error.lineno or 0, error.offset or 0)]
    stack = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    own = [place for place in dict.fromkeys(reversed(stack)) if loader.is_own(place[0])]
    return [_place(path, line or 0) for path, line in own[:MOST_FRAMES]]


def line_in(error: BaseException, path: str) -> int:
    """How far into its test a failure came."""
    lines = (line for at, line in walk_tb(error.__traceback__) if at.f_code.co_filename == path)
    return next(lines, 0) or 0


def _missing(error: BaseException) -> str:
    """The name or module whose absence the error is about."""
    is_absence = isinstance(error, (ImportError, NameError, AttributeError))
    found = ABSENCE.search(message(error)) if is_absence else None
    if found is None or hasattr(builtins, found[4] or "") or found[4] == "NoneType":
        return ""
    return found[found.lastindex or 0]


def _compared(error: BaseException) -> tuple[object, object] | None:
    """The two sides of a failed `assertEqual`."""
    for frame, _ in walk_tb(error.__traceback__):
        if frame.f_code.co_name == "assertEqual" and "__unittest" in frame.f_globals:
            return frame.f_locals["first"], frame.f_locals["second"]
    return None


def _describe_example(error: BaseException) -> Message | None:
    """A doctest's failure has neither a message nor a frame of its own."""
    doctest = sys.modules.get("doctest")
    if doctest is None or not isinstance(
        error, (doctest.DocTestFailure, doctest.UnexpectedException)
    ):
        return None
    test, example = error.test, error.example
    if isinstance(error, doctest.DocTestFailure):
        got, want = error.got.rstrip(), example.want.rstrip()
        details = describe(AssertionError(f"expected {want}\ngot {got}"), (got, want))
    else:
        details = describe(error.exc_info[1])
    details["message"] = f">>> {example.source}{details['message']}"
    if test.lineno is not None and loader.is_own(test.filename or ""):
        details["frames"].append(_place(test.filename, test.lineno + example.lineno + 1))
    return details


def describe(error: BaseException, compared: tuple[object, object] | None = None) -> Message:
    """`compared` is the actual value and the expected one, if the framework knows them."""
    example = _describe_example(error)
    if example is not None:
        return example
    details = {
        "message": message(error),
        "frames": frames(error),
        "syntax": _is_syntax_error(error),
        "missing": _missing(error),
    }
    compared = compared or _compared(error)
    if compared is not None:
        details.update(actual=show(compared[0]), expected=show(compared[1]))
    return details


def refusal(error: BaseException) -> Refusal:
    return error if isinstance(error, Refusal) else Refusal("broken", message(error), frames(error))
