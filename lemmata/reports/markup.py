"""A user's text as HTML: formulas typeset, code coloured, and everything else escaped."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from lemmata.reports.values import Json, as_latex, as_text

SPANS = re.compile(r"`(?P<code>[^`]+)`|(?<![\\$])(\$\$?)(?P<math>[^$\s]([^$]*[^$\s\\])?)\2(?!\d)")
"""As in Pandoc, the dollars of a formula hug it, so "$5 or $6" is none."""
MORE_THAN_MATHEMATICS = re.compile(
    r"\^\^|(?<!\\)(\\\\)*[%#]|\\(\w*command|\w?def|let|\w*ref|label|tag|\w*color|\w*space|\w*lap)\b"
    r"|\\begin\s*\{(?!([pbvBV]?matrix|cases|array|aligned)\})"
)
_CONVERTER = LatexToMathML(fancy_error=False)
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


@lru_cache(maxsize=4096)
def mathml(latex: str) -> Markup | None:
    """None unless it is a formula, and no more than that."""
    if MORE_THAN_MATHEMATICS.search(latex):
        return None
    try:
        return Markup(_CONVERTER.convert_with_local_state(latex, displaystyle=False))
    except (LatexError, UnicodeError):
        return None


def spans(text: str) -> Iterator[tuple[Literal["text", "code", "math"], str]]:
    start = 0
    for match in SPANS.finditer(text := " ".join(text.split())):
        if match["code"] or mathml(match["math"]):
            yield "text", text[start : match.start()]
            yield ("code", match["code"]) if match["code"] else ("math", match["math"])
            start = match.end()
    yield "text", text[start:]


def prose(text: str) -> Markup:
    forms = {"text": escape, "code": Markup("<code>{}</code>").format, "math": mathml}
    return Markup().join(forms[kind](part) for kind, part in spans(text))  # type: ignore[operator]


def value(described: Json) -> Markup:
    latex = as_latex(described)
    return (latex and mathml(rf"\displaystyle {latex}")) or escape(as_text(described))


def breakable(id: str) -> Markup:
    return Markup("<wbr>").join(re.split(r"(?<=[._])", id))


def unbroken(text: str) -> str:
    return text.replace("n = ", "n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")


def predicate(code: str) -> str:
    """Without its docstring and its `@claim(...)`, which the page has shown already."""
    lines = dict(enumerate(code.split("\n"), 1))
    with suppress(SyntaxError, ValueError, IndexError):
        if isinstance(function := ast.parse(code).body[0], ast.FunctionDef):
            shown: list[ast.expr | ast.stmt] = [
                node for node in function.decorator_list if ast.unparse(node).startswith("claim(")
            ]
            if ast.get_docstring(function) and function.body[0].lineno > function.lineno:
                shown.append(function.body[0])
            for node in shown:
                for line in range(node.lineno, (node.end_lineno or 0) + 1):
                    del lines[line]
    return "\n".join(lines.values())


def python(code: str) -> Markup:
    return Markup(highlight(code, _LEXER, _FORMATTER).rstrip())
