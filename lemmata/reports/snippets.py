"""A witness to take away: as LaTeX for a paper, and as NumPy and NetworkX code."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from lemmata.reports import wording
from lemmata.reports.markup import spans
from lemmata.reports.values import (
    Json,
    as_latex,
    as_text,
    decisions,
    input_values,
    is_rational,
    leaves,
    levels,
    plain_value,
    printable,
)

SYMBOLS = {
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≈": r"\approx",
    "<": "<",
    ">": ">",
    "~": r"\sim",
    "−": "-",
    "·": r"\cdot",
    "×": r"\times",
    "±": r"\pm",
    "∑": r"\sum",
    "√": r"\surd",
    "∈": r"\in",
    "⊆": r"\subseteq",
    "∧": r"\wedge",
    "∨": r"\vee",
    "∅": r"\emptyset",
    "→": r"\to",
    "∞": r"\infty",
    "…": r"\ldots",
    "|": "|",
    "‖": r"\|",
    "\\": r"\backslash",
    "²": "{}^2",
    "³": "{}^3",
    "₀": "{}_0",
    "₁": "{}_1",
    "₂": "{}_2",
    "′": "{}'",
    "λ": r"\lambda",
    "Λ": r"\Lambda",
}
ESCAPES = {c: "\\" + c for c in "#$%&_{}"} | {"^": r"\^{}", '"': "''", "`": r"\`{}", "[": "{[}"}


def _symbol(character: str) -> str | None:
    if character in SYMBOLS:
        return SYMBOLS[character]
    name = unicodedata.name(character, "").split()
    if len(name) == 4 and character in "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ":
        return "\\" + (name[3].lower() if character.islower() else name[3].title())
    return None


def tex(text: str) -> str:
    """Text that LaTeX prints as it is."""
    return "".join(
        ESCAPES.get(c) or (rf"\ensuremath{{{s}}}" if (s := _symbol(c)) else c)
        for c in printable(text)
    )


def _code(text: str) -> str:
    """In a typewriter font, every ASCII character is at its own code."""
    spelt = (rf"\symbol{{{ord(c)}}}" if c in '\\{}^~<>|"' else tex(c) for c in printable(text))
    return rf"\texttt{{{''.join(spelt)}}}"


def _formula(latex: str) -> str:
    return "$" + re.sub(r"[^ -~]", lambda m: f"{_symbol(m[0]) or ''} ", latex) + "$"


def _prose(text: str) -> str:
    forms = {"text": tex, "code": _code, "math": _formula}
    return "".join(forms[kind](part) for kind, part in spans(text))


def _value(described: Json) -> str:
    latex = as_latex(described)
    return f"${latex}$" if latex else _code(as_text(described))


def _equation(name: str, described: Json) -> str:
    is_letter = len(name) == 1 and name.isascii() and name.isalpha()
    verb = "is" if described["type"] == "truth" else "$=$"
    return f"{f'${name}$' if is_letter else _code(name)} {verb} {_value(described)}"


def latex(record: Json, witness: Json) -> str:
    """It needs amsmath, and amssymb if the statement does."""
    return "\n".join(
        textwrap.fill(line, 96, break_long_words=False, break_on_hyphens=False)
        for line in _paragraphs(record, witness)
    )


def _paragraphs(record: Json, witness: Json) -> Iterator[str]:
    source = f" ({tex(record['source'])})" if record["source"] else ""
    statement = _prose(wording.summary(record)) or _code(record["id"])
    yield rf"\paragraph{{Claim.}} {statement}{source}"
    yield ""
    yield rf"\paragraph{{{wording.witness_noun(record).title()}.}} With indices from $0$, take"
    yield from _items([_equation(*item) for item in input_values(witness, record).items()])
    if premises := witness.get("premises"):
        yield f"The premises hold: {'; '.join(tex(str(premise['label'])) for premise in premises)}."
    for level in levels(witness):
        if "call" in level:
            yield f"Within {_code(level['call'])},"
        elif level.get("steps"):
            yield "In exact arithmetic,"
        yield from _items([_equation(step["text"], step) for step in level.get("steps", [])])
    for i, comparison in enumerate(decisions(witness)):
        code = _code(comparison["text"])
        sentence = f"That turns on {code}, which" if i else f"Then {code}"
        sentence += f" is {wording.truth(comparison['holds'])}"
        sentence += f" at {tex(turn)}" if (turn := wording.turn(comparison)) else ""
        if relation := comparison.get("relation"):
            left, right = _value(comparison["left"]), _value(comparison["right"])
            sentence += f", as {left} ${SYMBOLS.get(relation, '=')}$ {right}"
        yield f"{sentence}."
    yield f"So the claim is {wording.truth(record['quantifier'] == 'exists')}."


def _items(lines: list[str]) -> list[str]:
    items = [rf"\item {line}" for line in lines]
    return [r"\begin{itemize}", *items, r"\end{itemize}"] if items else []


def numpy_code(record: Json, witness: Json) -> str:
    """Fractions become floats here, so a tie may not survive."""
    imports, lines = ["import numpy as np"], []
    for name, described in input_values(witness, record).items():
        if not name.isidentifier():
            continue
        if described["type"] != "number" or not all(map(is_rational, leaves(described["value"]))):
            lines.append(f"{name} = {printable(plain_value(witness['inputs'][name]))}")
        elif not isinstance(value := described["value"], list):
            lines.append(f"{name} = {_quotients(value)}")
        else:
            rows = "".join(f"\n    {_quotients(row)}," for row in value)
            body = f"[{rows}\n]" if len(leaves(value)) > len(value) else _quotients(value)
            lines.append(f"{name} = np.array({body}, dtype=float)")
        if described["kind"] == "graphs":
            imports.append("import networkx as nx")
            lines.append(f"{name}_graph = nx.from_numpy_array({name})")
    return "\n".join([*sorted(set(imports)), "", *lines])


def _quotients(value: str | list[str]) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_quotients, value))}]"
    return str(Fraction(value)).replace("/", " / ")
