"""Read an author's code as mathematics.

Python works out `1 + 1e-20` or `len(A) / n` in floats before any Number sees them. So a predicate,
and each function of its author's that it calls, is compiled again with its arithmetic routed
through `Hooks`. The same hooks let an observer watch each step. Outside a run they change nothing.
"""

import ast
import linecache
import operator
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import _lru_cache_wrapper, cache, cached_property, lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from lemmata.harness.arithmetic.constants import intended
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.language import callees
from lemmata.harness.language.arrays import Value, holds_values, written_into
from lemmata.harness.language.floats import (
    FLOATS,
    Constant,
    exactly,
    is_rounded,
    rounding_is_moot,
)
from lemmata.harness.language.rewriting import HOOKS, Rewriter
from lemmata.harness.language.run import current, in_library, is_authors
from lemmata.harness.language.values import Number, Proposition, as_value, number

_sources: dict[str, str] = {}


def hold_sources(filename: str) -> None:
    """Keep the text of this file, and of its author's other modules, as it is on loading.

    They are compiled again only on first use, and an edit in between must not reach the run.
    """
    modules = list(sys.modules.values()) if not in_library(filename) else []
    files = [vars(module).get("__file__") for module in modules if type(module) is ModuleType]
    for file in {filename, *(f for f in files if isinstance(f, str) and f.endswith(".py"))}:
        if file == filename or is_authors(file):
            linecache.checkcache(file)
            _sources[file] = "".join(linecache.getlines(file))


def as_mathematics(function: Any, *, observed: bool = False) -> Any:
    """The function compiled again, or itself where its source is not to be had."""
    if type(function) is not FunctionType:
        return function
    code = _recompiled(function.__code__, function.__code__.co_filename, observed)
    if code is None:
        return function
    function.__globals__[HOOKS] = Hooks
    twin = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


@cache
def _recompiled(code: CodeType, filename: str, observed: bool) -> CodeType | None:
    def identity(c: CodeType) -> tuple[Any, ...]:
        return c.co_qualname, c.co_firstlineno, c.co_freevars

    if HOOKS in code.co_names:
        return None
    source = _sources.get(filename) or "".join(linecache.getlines(filename))
    twins = [c for c in _compiled(source, filename, observed) if identity(c) == identity(code)]
    return twins[0] if len(twins) == 1 else None


@lru_cache(maxsize=64)
def _compiled(source: str, filename: str, observed: bool) -> list[CodeType]:
    def nested(code: CodeType) -> Iterator[CodeType]:
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield constant
                yield from nested(constant)

    tree = ast.fix_missing_locations(Rewriter(observed).visit(ast.parse(source, filename)))
    return list(nested(compile(tree, filename, "exec", dont_inherit=True, optimize=0)))


def _adopt(member: Any) -> None:
    """Where Python itself will make the call, as for `__init__`, the code is replaced in place."""
    match member:
        case FunctionType() if is_authors(member.__code__.co_filename):
            member.__code__ = as_mathematics(member).__code__
        case property():
            _adopt(member.fget)
        case cached_property() | partial():
            _adopt(member.func)
        case staticmethod() | classmethod() | _lru_cache_wrapper():
            _adopt(member.__wrapped__)


@lru_cache(maxsize=1024)
def _adopt_class(kind: Any) -> None:
    for base in kind.__mro__:
        for member in vars(base).values():
            _adopt(member)


class Indexed:
    """A plain array, made able to take a mask or an index that is computed from the inputs."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __getitem__(self, key: Any) -> Any:
        if not holds_values(key):
            return self.array[key]
        return number(self.array)[key] if self.array.dtype == float else self.array[_fixed(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(value, Number | Proposition) and self.array.dtype.kind in "biu":
            value = value.astype(self.array.dtype)
        self.array[_fixed(key)] = value.plain() if type(value) is Proposition else value


def _fixed(key: Any) -> Any:
    if type(key) is tuple:
        return tuple(map(_fixed, key))
    return as_value(key).as_index() if holds_values(key) else key


class Hooks:
    key = np.s_
    calculate = staticmethod(callees.calculate)
    asserting = staticmethod(callees.asserting)

    @staticmethod
    def indexed(container: Any) -> Any:
        return Indexed(container) if type(container) is np.ndarray else container

    @staticmethod
    def update(name: str, a: Any, b: Any) -> Any:
        """`a += b` and the like. As in NumPy, an array changes under all its names."""
        is_array = isinstance(a, Value | np.ndarray) and a.ndim
        if not (is_array or isinstance(a, Value | int | float | Fraction | np.number)):
            return getattr(operator, "i" + name)(a, b)
        result = callees.calculate(name, a, b)
        if not is_array or np.shape(result) != a.shape:
            return result
        if isinstance(result, Value):
            if type(result) is Constant and not isinstance(a, Value):
                np.copyto(a, result.plain())
            elif type(result) in (Number, Constant, Proposition):  # A Taylor series has no entries.
                return written_into(a, result)
            return result
        np.copyto(a, result)
        return a

    @staticmethod
    def update_entry(name: str, container: Any, key: Any, b: Any) -> None:
        entry = container[key]
        # An entry that is written back need not be changed in place as well.
        change = callees.calculate if isinstance(container, Value | Indexed) else Hooks.update
        container[key] = change(name, entry, b)

    @staticmethod
    def compared(side: Any) -> Any:
        if type(side) is np.ndarray:
            return as_value(side) if holds_values(side) else exactly(number, side, side)
        if type(side) not in FLOATS or not np.isfinite(side) or rounding_is_moot():
            return side
        meant = intended(float(side))
        return number(side) if meant is None else meant

    @staticmethod
    def truth(p: Any) -> Any:
        """For `p is True`."""
        return bool(p) if isinstance(p, Proposition) and not p.ndim else p

    @staticmethod
    def literal(text: str) -> Any:
        return float(text) if rounding_is_moot() else Fraction(text)

    @staticmethod
    def constant(value: Any, formula: Any) -> Any:
        """A module's constant by its formula, unless it has been changed since."""
        if not is_rounded(value) or rounding_is_moot() or np.shape(value) != np.shape(formula):
            return value
        floats = formula.concrete() if isinstance(formula, Number) else formula
        return formula if np.allclose(np.array(floats, dtype=float), value, 1e-12, 1e-15) else value

    @staticmethod
    def blank(array: Any, empty: bool) -> Any:
        """A float array that is about to be filled in, made able to hold exact numbers."""
        if type(array) is not np.ndarray or array.dtype != float or rounding_is_moot():
            return array
        return Constant(number(np.zeros(array.shape, int) if empty else array, EXACT).data, EXACT)

    @staticmethod
    def callee(function: Any) -> Any:
        kind: Any = type(function)
        if kind is FunctionType and is_authors(function.__code__.co_filename):
            return as_mathematics(function)
        if current.get() is None or not callable(function):
            return function
        if kind is MethodType:
            _adopt_class(function.__self__.__class__)
            _adopt(function.__func__)
        elif kind in (_lru_cache_wrapper, partial):
            _adopt(function)
        elif kind is not FunctionType:
            _adopt_class(function if isinstance(function, type) else kind)
        return callees.stand_in(function)

    @staticmethod
    def step(kind: str, line: int, text: str, value: Any) -> Any:
        if (run := current.get()) and run.observe:
            run.observe(kind, line, text, value)
        return value
