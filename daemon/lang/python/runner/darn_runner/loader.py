"""Loads the workspace's modules by their content. Python's own cache goes by a file's size and the
second in which it was saved, and so takes one candidate for another."""

from __future__ import annotations

import marshal
import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source, source_hash
from io import FileIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Callable

ROOT = os.environ.get("DARN_ROOT", "") + "/"
_RUNNER = os.path.dirname(os.path.dirname(__file__)) + "/"
_CACHE = os.environ.get("DARN_SCRATCH", "") + "/python"

#: Each hears the path of a module of the workspace, before it is read.
listeners: list[Callable[[str], None]] = []


def relative(path: str) -> str | None:
    return path[len(ROOT) :] if path.startswith(ROOT) else None


def in_view(path: str) -> str:
    """Where the view is a copy, an editable install still points at the workspace itself."""
    real = os.environ.get("DARN_REAL_ROOT", "") + "/"
    return ROOT + path[len(real) :] if len(real) > 1 and path.startswith(real) else path


def is_own(path: str) -> bool:
    return path.startswith(ROOT) and "/site-packages/" not in path and not path.startswith(_RUNNER)


def load_code(path: str, way: str, compile_source: Callable[[bytes], CodeType]) -> CodeType:
    """The code of a file. Its last plain, probed and switched forms are kept for each `way`."""
    for listener in listeners if is_own(path) else ():
        listener(path)
    with FileIO(path) as file:
        source = file.readall()
    form = path, way, sys.version, sys.flags.optimize, b"_darn_" in source, b"_darn_site" in source
    slot = f"{_CACHE}/{source_hash(ascii(form).encode()).hex()}"
    digest = source_hash(source)
    try:
        with FileIO(slot) as file:
            if file.read(len(digest)) == digest:
                kept: CodeType = marshal.loads(file.readall())
                return kept
    except (OSError, EOFError, ValueError):
        pass

    code = compile_source(source)
    draft = f"{slot}.{os.urandom(4).hex()}"
    try:
        os.makedirs(_CACHE, exist_ok=True)
        with FileIO(draft, "w") as file:
            file.write(digest + marshal.dumps(code))
        os.replace(draft, slot)
    except OSError:
        pass
    return code


def install() -> None:
    usual = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        path = in_view(os.path.abspath(self.get_filename(fullname)))
        if not is_own(path) and os.path.exists(cache_from_source(path)):
            return usual(self, fullname)
        return load_code(path, type(self).__name__, lambda text: self.source_to_code(text, path))

    setattr(SourceFileLoader, "get_code", get_code)
    sys.dont_write_bytecode = True


def adopt_workspace(real_root: str) -> None:
    """Has imports find the workspace's code, here and in the processes that tests start, even if
    the project is not installed or a copy of it is."""
    os.environ["DARN_REAL_ROOT"] = real_root
    source = os.path.abspath("src")
    if os.path.isdir(source) and not os.path.exists(f"{source}/__init__.py"):
        sys.path.insert(1, source)
        os.environ["PYTHONPATH"] += os.pathsep + source
