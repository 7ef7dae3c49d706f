"""Reading the source text of a predicate's expressions."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

JOINING = ("every", "some", "all", "any", "proposition")


@lru_cache(maxsize=1024)
def parsed(text: str) -> ast.expr:
    return ast.parse(f"({text})", mode="eval").body


def names(text: str) -> list[str]:
    return [node.id for node in ast.walk(parsed(text)) if isinstance(node, ast.Name)]


def parts(text: str, *, loops: bool = True) -> set[str]:
    """Its subexpressions; without `loops`, none that lie within a comprehension."""
    nodes: list[ast.AST] = [parsed(text)]
    for node in nodes:
        if loops or not hasattr(node, "generators"):
            nodes += ast.iter_child_nodes(node)
    return {ast.unparse(node) for node in nodes if isinstance(node, ast.expr)}


def tidy(text: str) -> str:
    """Without the second pair of brackets that `ast.unparse` puts round a generator."""
    for node in ast.walk(parsed(text)):
        if isinstance(node, ast.GeneratorExp):
            text = text.replace(f"({ast.unparse(node)})", ast.unparse(node))
    return text


def assumed(call: str) -> str | None:
    """What `assume` was given, unless a helper stated the premise."""
    node = parsed(call)
    is_direct = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("assume")
    return tidy(ast.unparse(node.args[0])) if is_direct and node.args else None  # type: ignore[attr-defined]


def atoms(node: ast.expr, truth: bool) -> Iterator[tuple[str, bool]]:
    """What its connectives join, each with the truth by which it helps give the whole this one."""
    inner: list[ast.expr] = []
    match node:
        case ast.UnaryOp(ast.Invert() | ast.Not(), operand):
            inner, truth = [operand], not truth
        case ast.BinOp(a, ast.BitAnd() | ast.BitOr(), b):
            inner = [a, b]
        case ast.BoolOp(_, operands) | ast.List(operands):
            inner = operands
        case ast.GeneratorExp(item) | ast.ListComp(item):
            inner = [item]
        case ast.Call(ast.Name(name), [operand]) if name in JOINING:
            inner = [operand]
        case ast.Call(ast.Name("implies"), [_, consequence]):
            inner = [consequence]
        case _:
            yield ast.unparse(node), truth
    for part in inner:
        yield from atoms(part, truth)


def returned(function: Callable[..., Any], last_line: int) -> str | None:
    """The source of its result, where it is plain which statement gave that."""
    try:
        source, first = inspect.getsourcelines(function)
        tree = ast.parse(textwrap.dedent("".join(source))).body[0]
    except (OSError, SyntaxError):
        return None
    if not isinstance(tree, ast.FunctionDef):
        return None
    last = tree.body[-1]
    is_only = sum(isinstance(node, ast.Return | ast.Assert) for node in ast.walk(tree)) == 1
    reached = last_line >= first + last.lineno - 1
    if isinstance(last, ast.Return) and last.value and (is_only or reached):
        return tidy(ast.unparse(last.value))
    return None
