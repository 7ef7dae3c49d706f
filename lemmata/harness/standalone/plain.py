"""A truth about discrete inputs leaves no trace in the arithmetic, so its source stands in."""

import ast
from typing import Any

BUILTINS = (
    "abs",
    "all",
    "any",
    "bool",
    "len",
    "max",
    "min",
    "range",
    "set",
    "sorted",
    "sum",
    "zip",
)
TWINS = {"every": "all", "some": "any", "proposition": "bool"}


def as_plain_python(text: str, inputs: dict[str, Any], truth: bool) -> str | None:
    """An expression that says that `text` has this truth; None unless builtins can work it out."""
    tree = ast.parse(text, mode="eval")
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)} | {*inputs}
    for name in names:
        name.id = name.id if name.id in bound else TWINS.get(name.id, name.id)
    if not {name.id for name in names} <= {*bound, *BUILTINS} or any(map(_differs, ast.walk(tree))):
        return None
    source = ast.unparse(tree if truth else ast.UnaryOp(ast.Not(), tree.body))
    try:
        return source if eval(source, dict(inputs)) is True else None
    except Exception:
        return None


def _differs(node: ast.AST) -> bool:
    """Whether it means something else to plain Python: floats round, and `~True` is −2."""
    is_float = isinstance(node, ast.Constant) and isinstance(node.value, float)
    return is_float or isinstance(node, ast.Div | ast.Pow | ast.Invert | ast.Attribute)
