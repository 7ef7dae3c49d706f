"""Stored values, as text and as LaTeX. A described value is {"type": ..., "value": ...}."""

import ast
import re
from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]

PARTITIONS = ("partitions", "refinements", "ordered_partitions", "ordered_refinements", "rivals")
LONGEST_EXACT = 48
"""A number that takes more characters than this is shown by its decimals first."""
RATIONAL = re.compile(r"-?\d{1,2000}(/[1-9]\d{0,2000})?", re.ASCII)
ROOTS = re.compile(r"sqrt\(\d{1,99}\)(\*sqrt\(\d{1,99}\))+")
SCALED_ROOT = re.compile(r"(?<![\d/])(\d+)/(\d+)\*(sqrt\(\d+\))(?![*/])")
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """One line, with control characters spelt out, so that no terminal or parser acts on them."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def leaves(nested: Any) -> list[Any]:
    return [leaf for item in nested for leaf in leaves(item)] if type(nested) is list else [nested]


def is_rational(text: Any) -> bool:
    return isinstance(text, str) and bool(RATIONAL.fullmatch(text))


def arguments(declared: str) -> Json:
    """The keywords of a declaration such as `refinements(of='C', splits=1)`."""
    with suppress(SyntaxError, ValueError):
        if isinstance(call := ast.parse(declared, mode="eval").body, ast.Call):
            return {str(k.arg): ast.literal_eval(k.value) for k in call.keywords}
    return {}


def input_values(case: Json, record: Json) -> dict[str, Json]:
    """A case's inputs as described values, each with its kind."""
    values = {}
    for name, value in (case.get("inputs") or {}).items():
        kind = record.get("inputs", {}).get(name, {}).get("kind")
        if kind in PARTITIONS:
            values[name] = {"type": "partition", "value": value}
        elif kind == "chains":
            items = [{"type": "partition", "value": C} for C in value]
            values[name] = {"type": "sequence", "value": items}
        elif kind != "strategy" and leaves(value) and all(map(is_rational, leaves(value))):
            values[name] = {"type": "number", "value": value}
        elif (
            isinstance(value, dict)
            and {*value} in ({"number"}, {"fraction"})
            and leaves([*value.values()])
        ):
            values[name] = {"type": "number", "value": next(iter(value.values()))}
        else:
            text = plain_value(value) if kind == "strategy" else value
            values[name] = {"type": "text", "value": text}
        values[name]["kind"] = kind
    return values


def levels(case: Json) -> list[Json]:
    """The worked check of the predicate, then that of each call on which it turns."""
    return [case, *case.get("within", [])]


def decisions(case: Json) -> list[Json]:
    """From the conclusion in to the deciding comparison: each turns on the next."""
    found: dict[str, Json] = {}
    for level in reversed(levels(case)):
        for decision in filter(None, [level.get("comparison"), level.get("conclusion")]):
            if text := decision["text"] or ("the conclusion" if level is case else None):
                found.setdefault(text, {"where": {}, "entry": []} | decision | {"text": text})
    return list(found.values())[::-1]


def meanings(case: Json) -> dict[str, str]:
    return {
        name: text for level in levels(case) for name, text in level.get("meanings", {}).items()
    }


def plain_value(stored: Any) -> str:
    """A choice, or the value of a plain strategy, as Python."""
    match stored:
        case list():
            return f"[{', '.join(map(plain_value, stored))}]"
        case {"number": content} | {"fraction": content} | {"array": content}:
            return _nested(content)
        case {"dict": items}:
            return "{" + ", ".join(f"{plain_value(k)}: {plain_value(v)}" for k, v in items) + "}"
        case {"tuple": items}:
            return f"({', '.join(map(plain_value, items))}{',' * (len(items) == 1)})"
        case {"set": items} | {"frozenset": items}:
            return f"{next(iter(stored))}({plain_value(items)})"
        case {"repr": text}:
            return str(text)
    return repr(stored)


def approximately(text: str, decimal: str | None = None) -> float | None:
    """None if it is undefined, infinite or too large for a float."""
    with suppress(ValueError, OverflowError):
        return float(Fraction(text if is_rational(text) else decimal or ""))
    return None


def decimal_beside(described: Json) -> str | None:
    """For a single number, unless its exact form says as much."""
    text = described["value"]
    if described["type"] != "number" or isinstance(text, list) or text.lstrip("-").isdigit():
        return None
    x = approximately(text, described.get("decimal"))
    if x is None:
        return None
    is_exact = is_rational(text) and Fraction(f"{x:.6g}") == Fraction(text)
    return f"{'=' if is_exact else '≈'} {x:.6g}"


def as_text(described: Json) -> str:
    value = described["value"]
    match described["type"]:
        case "truth":
            return str(value).lower()
        case "partition":
            return " ".join(map(block_text, value))
        case "hierarchy":
            return "; ".join(
                f"{block_text(m['left'])} + {block_text(m['right'])} at {m['height']}"
                for m in value
            )
        case "sequence":
            return f"[{', '.join(map(as_text, value))}]"
    decimal = decimal_beside(described)
    text = tidied(_nested(value)) if described["type"] == "number" else _nested(value)
    return text + (f" ({decimal.removeprefix('= ')})" if decimal else "")


def tidied(text: str) -> str:
    """1/4*sqrt(2)*sqrt(3) as sqrt(6)/4."""
    text = ROOTS.sub(lambda m: f"sqrt({prod(map(int, re.findall('[0-9]+', m[0])))})", text)
    return SCALED_ROOT.sub(lambda m: f"{m[1] + '*' if m[1] != '1' else ''}{m[3]}/{m[2]}", text)


def block_text(block: list[int]) -> str:
    return "{" + ", ".join(map(str, block)) + "}"


def _nested(value: Any) -> str:
    return f"[{', '.join(map(_nested, value))}]" if isinstance(value, list) else str(value)


def as_latex(described: Json) -> str | None:
    """Mathematics for a number, an array, a partition or a sequence of them; else None."""
    value = described["value"]
    match described["type"]:
        case "partition":
            return r"\;".join(_block_latex(block) for block in value)
        case "sequence":
            items = [as_latex(item) for item in value]
            return rf"\left[{', '.join(map(str, items))}\right]" if all(items) else None
        case "number":
            return _array_latex(value, described.get("decimal"))
    return None


def _block_latex(block: list[int]) -> str:
    return r"\{" + ", ".join(str(int(i)) for i in block) + r"\}"


def _array_latex(value: Any, decimal: Any) -> str | None:
    if not isinstance(value, list):
        return number_latex(value, decimal)
    is_matrix = isinstance(value[0], list)
    rows, decimals = (value, decimal) if is_matrix else ([value], decimal and [decimal])
    if any(isinstance(entry, list) for row in rows for entry in row):
        return None
    cells = [
        [number_latex(x, decimals[i][j] if decimals else None) for j, x in enumerate(row)]
        for i, row in enumerate(rows)
    ]
    if not is_matrix:
        return r"\left(" + r",\; ".join(cells[0]) + r"\right)"
    body = r" \\ ".join(" & ".join(row) for row in cells)
    return rf"\left(\begin{{array}}{{{'r' * len(cells[0])}}} {body} \end{{array}}\right)"


def is_abridged(described: Json) -> bool:
    """Whether its LaTeX shows some number by decimals alone."""
    latex = as_latex(described)
    return latex is not None and r"\ldots" in latex


def number_latex(text: str, decimal: str | None = None) -> str:
    if named := {"inf": r"\infty", "-inf": r"-\infty", "undefined": r"\text{undefined}"}.get(text):
        return named
    if len(text := tidied(text)) <= LONGEST_EXACT:
        with suppress(SyntaxError, ValueError):
            return _formula(ast.parse(text, mode="eval").body)
    if (x := approximately(text, decimal)) is None:
        return r"\ldots"
    digits, _, power = f"{x:.6g}".partition("e")
    return digits + r"\ldots" + (rf" \cdot 10^{{{int(power)}}}" if power else "")


def _formula(node: ast.expr) -> str:
    """Exact numbers are written with + − * /, sqrt, log and exp. Else raises ValueError."""
    match node:
        case ast.Constant(int(x)):
            return str(x)
        case ast.UnaryOp(ast.USub(), x):
            return "-" + _factor(x)
        case ast.BinOp(ast.UnaryOp(ast.USub(), a), ast.Div(), b):
            return rf"-\frac{{{_formula(a)}}}{{{_formula(b)}}}"
        case ast.BinOp(ast.BinOp(ast.UnaryOp(ast.USub(), a), ast.Mult(), b), ast.Div(), c):
            return "-" + _formula(ast.BinOp(ast.BinOp(a, ast.Mult(), b), ast.Div(), c))
        case ast.BinOp(a, ast.Div(), b):
            return rf"\frac{{{_formula(a)}}}{{{_formula(b)}}}"
        case ast.BinOp(a, ast.Mult(), b):
            return rf"{_factor(a)} \, {_factor(b)}"
        case ast.BinOp(a, ast.Add(), b):
            return f"{_formula(a)} + {_formula(b)}"
        case ast.BinOp(a, ast.Sub(), b):
            return f"{_formula(a)} - {_factor(b)}"
        case ast.Call(ast.Name("sqrt"), [x]):
            return rf"\sqrt{{{_formula(x)}}}"
        case ast.Call(ast.Name("log"), [x]):
            return rf"\log({_formula(x)})"
        case ast.Call(ast.Name("exp"), [x]):
            return rf"\exp({_formula(x)})"
    raise ValueError("not an exact number")


def _factor(node: ast.expr) -> str:
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    return rf"\left({_formula(node)}\right)" if is_sum else _formula(node)
