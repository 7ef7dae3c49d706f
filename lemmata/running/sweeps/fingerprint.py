"""A hash of what a claim means: its inputs, its predicate and all that they reach.

An author's code counts function by function, without comments, docstrings or line numbers. Of
Lemmata, the harness counts whole and the vocabulary file by file. A library counts by its version.
"""

import dis
import hashlib
import importlib
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from hypothesis.strategies import SearchStrategy

from lemmata.harness.claims import Claim
from lemmata.harness.inputs import Input
from lemmata.harness.language.reading import as_mathematics
from lemmata.harness.language.rewriting import HOOKS
from lemmata.harness.language.run import is_authors

PACKAGE = Path(__file__).parents[2]
ATOMS = (type(None), type(...), bool, int, float, complex, str, bytes)


def fingerprint(claim: Claim) -> str:
    """Take it before any predicate runs, since running may fill an author's caches."""
    return Hasher().of((_harness(), claim))[:16]


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@cache
def _harness() -> str:
    return _hash(b"".join(map(Path.read_bytes, sorted(PACKAGE.glob("harness/**/*.py")))))


@cache
def _source(file: str) -> str:
    return _hash(Path(file).read_bytes())


class Hasher:
    def __init__(self) -> None:
        # Holding each value keeps its id from being used again.
        self.known: dict[int, tuple[Any, str]] = {}

    def of(self, value: Any) -> str:
        if type(value) in ATOMS:
            return hex(value) if type(value) is int else repr(value)
        if id(value) not in self.known:
            self.known[id(value)] = value, "a cycle"
            parts = [type(value).__qualname__, *map(self.of, self.parts(value))]
            self.known[id(value)] = value, _hash(repr(parts).encode())
        return self.known[id(value)][1]

    def parts(self, value: Any) -> list[Any]:
        match value:
            case Claim():
                sizes = value.min_n, value.max_n
                return [value.quantifier, sizes, value.waived, value.inputs, value.predicate]
            case Input():
                return [type(value), value.arguments]
            case SearchStrategy():
                state = {k: v for k, v in vars(value).items() if not _is_bookkeeping(k)}
                return [type(value), state]
            case _ if type(value) in (list, tuple):
                return list(value)
            case _ if type(value) is dict:
                return list(value.items())
            case set() | frozenset():
                return sorted(Hasher().of(item) for item in value)
            case FunctionType():
                return _function(value)
            case CodeType():
                return _instructions(value)
            case ModuleType():
                return _module(value)
            case type():
                return _class(value)
            case property():
                return [value.fget]
            case _ if wrapped := getattr(value, "__wrapped__", None):
                return [wrapped]
        return _state(value)


def _is_bookkeeping(attribute: str) -> bool:
    return attribute.startswith("cached_") or attribute.endswith(
        ("validate_called", "representation", "__wrapped_strategy", "__label")
    )


def is_authors_module(module: ModuleType | None) -> bool:
    file = getattr(module, "__file__", None)
    return bool(file and (is_authors(file) or Path(file).parent == PACKAGE / "theorems"))


def _function(function: FunctionType) -> list[Any]:
    bound: list[Any] = [function.__defaults__, function.__kwdefaults__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The cell is empty.
            bound.append(cell.cell_contents)
    home = sys.modules.get(function.__globals__.get("__name__", ""))
    if not is_authors(function.__code__.co_filename) and not is_authors_module(home):
        return [function.__code__.co_qualname, home, bound]
    # As Python compiles it, `1 + 1e-20` is folded to 1.0.
    code = as_mathematics(function).__code__
    names = sorted({name for part in _nested(code) for name in part.co_names} - {HOOKS})
    reached = [function.__globals__[name] for name in names if name in function.__globals__]
    reached += _imports(code)
    return [code, bound, list(_members(reached, names))]


def _instructions(code: CodeType) -> list[Any]:
    """With their constants spelt out, which leaves the docstring behind."""
    return [code.co_names, code.co_varnames] + [
        (step.opname, code.co_consts[step.arg or 0] if step.opcode in dis.hasconst else step.arg)
        for step in dis.get_instructions(code)
    ]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _imports(code: CodeType) -> Iterator[ModuleType]:
    """The modules that are imported inside a function."""
    for part in _nested(code):
        for step in dis.get_instructions(part):
            if step.opname == "IMPORT_NAME":
                with suppress(Exception):  # The predicate will meet the same failure, and say so.
                    yield importlib.import_module(step.argval)


def _members(values: list[Any], names: list[str]) -> Iterator[Any]:
    """These values and, for modules of the author's or ours, the members that the code names."""
    pending, visited = list(values), set()
    while pending:
        yield (value := pending.pop())
        if isinstance(value, ModuleType) and value not in visited:
            visited.add(value)
            if value.__name__ == "lemmata" or is_authors_module(value):
                pending += [getattr(value, name) for name in names if hasattr(value, name)]


def _module(module: ModuleType) -> list[Any]:
    package = module.__name__.partition(".")[0]
    if is_authors_module(module):
        return []
    if not module.__name__.startswith(("lemmata.definitions.", "lemmata.strategies.")):
        return [module.__name__, vars(sys.modules[package]).get("__version__")]
    homes = {inspect.getmodule(value) for value in vars(module).values()}
    used = [home for home in homes if home and home.__name__.startswith("lemmata.")]
    return [_source(module.__file__ or ""), sorted(used, key=lambda home: home.__name__)]


def _class(kind: type) -> list[Any]:
    if not is_authors_module(home := sys.modules.get(kind.__module__)):
        return [kind.__qualname__, home]
    members: Mapping[str, Any] = vars(kind)
    return [
        kind.__bases__,
        {k: v for k, v in members.items() if not k.startswith(("__", "_abc")) or callable(v)},
    ]


def _state(value: Any) -> list[Any]:
    """What pickle would keep of it."""
    try:
        reduced = value.__reduce_ex__(4)
    except Exception:
        return [type(value), getattr(value, "__name__", None)]
    if isinstance(reduced, str):
        return [reduced, inspect.getmodule(value)]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]
