"""Read an author's code as mathematics.

Python works out `1 + 1e-20` or `len(A) / n` in floats before any Number sees them. So a predicate,
and each function of its author's that it calls, is compiled again with its arithmetic routed
through `Hooks`. The same hooks let an observer watch each step.
"""

import ast
import linecache
import math
import operator
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from types import BuiltinFunctionType, CodeType, FunctionType
from typing import Any

import numpy as np
from flint import fmpq

from lemmata.harness.arithmetic.constants import intended
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.language.run import current, is_authors
from lemmata.harness.language.values import holds_values, number

HOOKS = "__lemmata__"
OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"}
FLOATS = (float, np.float64)
BLANKS = ("zeros", "ones", "empty", "full", "eye")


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
    source = "".join(linecache.getlines(filename))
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


class Rewriter(ast.NodeTransformer):
    def __init__(self, observed: bool) -> None:
        self.observed = observed
        self.filled: set[str] = set()

    def visit_Module(self, node: ast.Module) -> ast.AST:
        self.filled = {
            ast.unparse(target).partition("[")[0]
            for target in ast.walk(node)
            if isinstance(target, ast.Subscript) and isinstance(target.ctx, ast.Store)
        }
        return self.generic_visit(node)

    def hook(self, name: str, at: ast.AST, *arguments: Any) -> ast.Call:
        nodes = [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments]
        function = ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())
        return ast.copy_location(ast.Call(function, nodes, []), at)

    def watched(self, kind: str, text: str, node: ast.expr) -> ast.expr:
        return self.hook("step", node, kind, node.lineno, text, node) if self.observed else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = OPERATORS.get(type(node.op))
        return self.hook("calculate", node, name, node.left, node.right) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if (name := OPERATORS.get(type(node.op))) and isinstance(node.target, ast.Name):
            old = ast.Name(node.target.id, ast.Load())
            new = self.hook("calculate", node, "i" + name, old, node.value)
            return ast.copy_location(ast.Assign([node.target], new), node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if any(isinstance(op, ast.Is | ast.IsNot | ast.In | ast.NotIn) for op in node.ops):
            self.generic_visit(node)
            return node
        text = ast.unparse(node)
        node.left, *node.comparators = (
            self.watched("side", ast.unparse(side), self.hook("compared", side, self.visit(side)))
            for side in (node.left, *node.comparators)
        )
        return self.watched("comparison", text, node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        text = ast.unparse(node) if self.observed else ""
        self.generic_visit(node)
        node.func = self.hook("callee", node.func, node.func)
        return self.watched("call", text, node)

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        name, maker = ast.unparse(node.targets[0]), getattr(node.value, "func", None)
        self.generic_visit(node)
        if name in self.filled and isinstance(maker, ast.Attribute) and maker.attr in BLANKS:
            node.value = self.hook("blank", node.value, node.value, maker.attr == "empty")
        node.value = self.watched("name", name, node.value)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        node.body = [self.visit(statement) for statement in node.body]
        return node


class Hooks:
    @staticmethod
    def calculate(name: str, a: Any, b: Any) -> Any:
        operation = getattr(operator, name)
        result = operation(a, b)
        if type(result) not in FLOATS or _rounding_is_moot():
            return result
        if name.endswith("pow") and 2 * b != int(2 * b):
            return result
        return _simplest(operation(number(a, EXACT), number(b, EXACT)), result)

    @staticmethod
    def compared(side: Any) -> Any:
        if type(side) not in FLOATS or not np.isfinite(side) or _rounding_is_moot():
            return side
        meant = intended(float(side))
        return number(side) if meant is None else meant

    @staticmethod
    def blank(array: Any, empty: bool) -> Any:
        """A float array that is about to be filled in, made able to hold exact numbers."""
        if type(array) is not np.ndarray or array.dtype != float or _rounding_is_moot():
            return array
        return number(np.zeros(array.shape, dtype=int) if empty else array)

    @staticmethod
    def callee(function: Any) -> Any:
        if type(function) is BuiltinFunctionType:
            return EXACT_TWINS.get(function, function)
        if type(function) is FunctionType and is_authors(function.__code__.co_filename):
            return as_mathematics(function)
        return function

    @staticmethod
    def step(kind: str, line: int, text: str, value: Any) -> Any:
        if (run := current.get()) and run.observe:
            run.observe(kind, line, text, value)
        return value


def _rounding_is_moot() -> bool:
    run = current.get()
    return run is None or run.left_for_floats is not None


def _simplest(exact: Any, rounded: float) -> Any:
    """The float where it stands for the exact value; else a Fraction; else a Number."""
    if not np.isfinite(rounded):
        return rounded
    if not isinstance(value := exact.concrete().item(), fmpq):
        return exact
    fraction = Fraction(int(value.p), int(value.q))
    return rounded if intended(float(rounded)) == fraction else fraction


def _sum(terms: Any, start: Any = 0) -> Any:
    for term in terms:
        start = Hooks.calculate("add", start, term)
    return start


def _on_numbers(plain: Any, exact: Any) -> Any:
    return lambda *x: exact(*map(number, x)) if holds_values(x) else plain(*x)


EXACT_TWINS: dict[Any, Any] = {
    sum: _sum,
    math.sqrt: _on_numbers(math.sqrt, np.sqrt),
    math.log: _on_numbers(
        math.log, lambda x, base=None: x.log() / (1 if base is None else base.log())
    ),
    math.log2: _on_numbers(math.log2, np.log2),
    math.dist: _on_numbers(math.dist, lambda p, q: np.linalg.norm(p - q)),
    math.fabs: _on_numbers(math.fabs, abs),
}
