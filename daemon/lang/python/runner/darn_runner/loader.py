"""Loads the workspace's modules by their content. Python's own cache goes by a file's size and the
second in which it was saved, and so takes one candidate for another."""

from __future__ import annotations

import marshal
import os
import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source, source_hash
from io import FileIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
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


def file_of(module: object) -> str:
    file = vars(module).get("__file__") if type(module) is type(sys) else None
    return in_view(file) if isinstance(file, str) else ""


def is_own_class(kind: type) -> bool:
    return is_own(file_of(sys.modules.get(kind.__module__)))


def import_file(file: str, is_test: bool = False) -> ModuleType:
    """Under the name that the project's own imports give it. A folder that is no package is taken
    for a namespace, but one of tests goes on the path."""
    top, name = os.path.split(ROOT + file[: -len(".py")])
    while os.path.exists(f"{top}/__init__.py"):
        top, package = os.path.split(top)
        name = f"{package}.{name}"
    for known, module in list(sys.modules.items()):
        if known.endswith(name.replace(".__init__", "")) and file_of(module) == ROOT + file:
            return module
    if top not in [os.path.abspath(folder) for folder in sys.path]:
        outer = os.path.relpath(top)
        if all(part.isidentifier() for part in outer.split("/")) and not is_test:
            name = f"{outer.replace('/', '.')}.{name}"
        else:
            sys.path.insert(0, top)
    return import_module(name.replace(".__init__", ""))


def _digest(data: bytes) -> bytes:
    """The hash of Python's own checked caches, which needs no import."""
    return bytes(source_hash(data))


def load_code(path: str, way: str, compile_source: Callable[[bytes], CodeType]) -> CodeType:
    """The code of a file. Its last plain, probed and switched forms are kept for each `way`."""
    for listener in listeners if is_own(path) else ():
        listener(path)
    with FileIO(path) as file:
        source = file.readall()
    form = path, way, sys.version, sys.flags.optimize, b"_darn_" in source, b"_darn_site" in source
    slot = f"{_CACHE}/{_digest(ascii(form).encode()).hex()}"
    digest = _digest(source)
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
