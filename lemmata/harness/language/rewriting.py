"""Rewrite an author's source so that its arithmetic, comparisons and calls go through hooks."""

import ast
from collections import Counter
from copy import deepcopy
from typing import Any

from lemmata.harness.arithmetic.constants import intended

HOOKS = "__lemmata__"
OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
}
BLANKS = ("zeros", "empty", "zeros_like", "empty_like")
"""Such an array is made to be filled in, here or by a function that it is passed to."""
MAKERS = {"array", "copy", "astype", "ones", "full", "eye", "identity", "ones_like", "full_like"}
MAKERS |= {"arange", "linspace", "diag", "outer", "sum", "mean", "sqrt"}
"""These give a new array, which no other name can share yet."""
PURE = ("sqrt", "log", "log2", "log10", "exp", "array", "ones", "eye", "full", "arange")
TAKE_FUNCTIONS = ("map", "filter", "reduce", "starmap", "partial", "vectorize")


class Rewriter(ast.NodeTransformer):
    def __init__(self, observed: bool) -> None:
        self.observed = observed
        self.filled: set[str] = set()
        self.formulas: dict[str, ast.expr] = {}

    def visit_Module(self, node: ast.Module) -> ast.AST:
        self.filled = _filled(node)
        self.formulas = _formulas(node, self.filled)
        return self.generic_visit(node)

    def hook(self, name: str, at: ast.AST, *arguments: Any) -> ast.Call:
        nodes = [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments]
        return ast.copy_location(ast.Call(_hook(name), nodes, []), at)

    def watched(self, kind: str, text: str, node: ast.expr) -> ast.expr:
        return self.hook("step", node, kind, node.lineno, text, node) if self.observed else node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return self.hook("literal", node, repr(node.value)) if _is_long(node) else node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        """A module's constants were rounded on import, so their formulas are worked out again."""
        if node.id not in self.formulas or not isinstance(node.ctx, ast.Load):
            return node
        unobserved = Rewriter(False)
        unobserved.formulas = self.formulas
        formula = unobserved.visit(deepcopy(self.formulas[node.id]))
        for part in ast.walk(formula):
            ast.copy_location(part, node)
        return self.hook("constant", node, node, formula)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        is_fixed = isinstance(node.slice, ast.Constant | ast.Slice)
        self.generic_visit(node)
        node.value = node.value if is_fixed else self.hook("indexed", node, node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = OPERATORS.get(type(node.op))
        return self.hook("calculate", node, name, node.left, node.right) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        name, target = OPERATORS.get(type(node.op)), node.target
        if name and isinstance(target, ast.Subscript):
            key = ast.Subscript(_hook("key"), target.slice, ast.Load())
            update = self.hook("update_entry", node, name, target.value, key, node.value)
            return ast.copy_location(ast.Expr(update), node)
        if not name or any(isinstance(part, ast.Call) for part in ast.walk(target)):
            return node
        old = deepcopy(target)
        old.ctx = ast.Load()
        new = self.hook("update", node, name, old, node.value)
        return ast.copy_location(ast.Assign([target], new), node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if any(isinstance(op, ast.Is | ast.IsNot | ast.In | ast.NotIn) for op in node.ops):
            self.generic_visit(node)
            if ast.unparse(node.comparators[0]) in ("True", "False"):
                node.left = self.hook("truth", node, node.left)
            return node
        text = ast.unparse(node)
        node.left, *node.comparators = (
            self.watched("side", ast.unparse(side), self.hook("compared", side, self.visit(side)))
            for side in (node.left, *node.comparators)
        )
        return self.watched("comparison", text, node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        text, name = ast.unparse(node) if self.observed else "", _called(node)
        self.generic_visit(node)
        node.func = self.hook("callee", node.func, node.func)
        if name in TAKE_FUNCTIONS and node.args and not isinstance(node.args[0], ast.Starred):
            node.args[0] = self.hook("callee", node, node.args[0])
        for keyword in node.keywords:
            if keyword.arg == "key":
                keyword.value = self.hook("callee", node, keyword.value)
        if name in BLANKS:
            node = self.hook("blank", node, node, name.startswith("empty"))
        return self.watched("call", text, node)

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        name = ast.unparse(target := node.targets[0])
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            names = map(ast.unparse, target.elts)
            kept = [*map(self._stored, names, node.value.elts)]
            node.value.elts = [*kept, *map(self.visit, node.value.elts[len(kept) :])]
        else:
            node.value = self._stored(name, node.value)
        node.targets = [*map(self.visit, node.targets)]
        node.value = self.watched("name", name, node.value)
        return node

    def _stored(self, name: str, value: ast.expr) -> ast.expr:
        is_new = _called(value) in MAKERS or isinstance(value, ast.BinOp)
        visited: ast.expr = self.visit(value)
        is_filled = is_new and name in self.filled
        return self.hook("blank", value, visited, False) if is_filled else visited

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        self.generic_visit(node)
        return [ast.copy_location(ast.Expr(self.hook("asserting", node)), node), node]

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        """A bare `except` must not swallow the signals by which a run is steered."""
        if node.type is None or ast.unparse(node.type) == "BaseException":
            node.type = ast.copy_location(ast.Name("Exception", ast.Load()), node)
        return self.generic_visit(node)

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        pattern, node.pattern = node.pattern, ast.MatchAs()
        self.generic_visit(node)
        node.pattern = pattern
        return node


def _hook(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())


def _called(node: ast.AST) -> str:
    """The last part of the function's name, if this is a call."""
    function = getattr(node, "func", None)
    return str(getattr(function, "attr", getattr(function, "id", "")))


def _is_long(node: ast.AST) -> bool:
    """Whether it is a literal such as 1.0000000000000002, which would be taken for rounding."""
    x = node.value if isinstance(node, ast.Constant) else None
    return type(x) is float and x < 1e308 and float(intended(x) or x) != x


def _filled(module: ast.Module) -> set[str]:
    """The names whose entries are changed somewhere."""
    changed = []
    for node in ast.walk(module):
        match node:
            case ast.Subscript(x, _, ast.Store()) | ast.AugAssign(x) | ast.keyword("out", x):
                changed.append(ast.unparse(x).partition("[")[0])
    return set(changed)


def _formulas(module: ast.Module, filled: set[str]) -> dict[str, ast.expr]:
    """The constants that the module computes, where their names can mean nothing else."""
    bindings = Counter(
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(module)
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load))
    )
    known: dict[str, ast.expr] = {}

    def is_formula(node: ast.expr) -> bool:
        match node:
            case ast.Constant(value=int() | float()):
                return True
            case ast.Attribute(ast.Name("np" | "numpy" | "math"), "pi" | "e"):
                return True
            case ast.Name(name):
                return name in known
            case ast.UnaryOp(_, operand):
                return is_formula(operand)
            case ast.BinOp(left, _, right):
                return is_formula(left) and is_formula(right)
            case ast.List(items) | ast.Tuple(items):
                return all(map(is_formula, items))
            case ast.Call(ast.Attribute(ast.Name("np" | "numpy" | "math"), name), items, []):
                return name in PURE and all(map(is_formula, items))
        return False

    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value and bindings[name] == 1 and name not in filled and is_formula(value):
                    known[name] = deepcopy(value)
    return {
        name: formula
        for name, formula in known.items()
        if any(
            isinstance(x, ast.BinOp | ast.Call | ast.Name) or _is_long(x) for x in ast.walk(formula)
        )
    }
