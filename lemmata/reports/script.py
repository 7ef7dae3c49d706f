"""The standalone script: a witness's inputs, a few helpers, and its traced program."""

import textwrap
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from lemmata.reports import wording
from lemmata.reports.values import PARTITIONS, Json, arguments, is_rational, leaves, printable

HELPERS = dict(
    block.split("\n", 1)
    for block in files(__package__).joinpath("helpers.txt").read_text("utf-8").split("## ")[1:]
)


def script(record: Json, witness: Json) -> str | None:
    """None unless a program was stored with the witness."""
    program = witness.get("program") or {}
    if "lines" not in program:
        return None
    if program["irrational"]:
        needs = ["sympy", "checks", "sign", *program["functions"]]
        needs += ["eigenvalues"] * ("eigenvector" in needs)
    else:
        needs = ["fractions", "checks", *["rational sqrt"] * bool(program["functions"])]
    needs += ["same_branch"] * any(line.startswith("same_branch(") for line in program["lines"])
    helpers = [code.strip() for name, code in HELPERS.items() if name in needs]
    found = "a counterexample" if record["quantifier"] == "forall" else "an example"
    return "\n".join(
        [
            *_heading(record, program),
            "",
            "\n\n\n".join(helpers),
            "\n",
            *_inputs(record, witness, program["variables"]),
            "",
            "# The inputs are of the declared kinds.",
            *_discrete_domain(record, witness, program["variables"]),
            *map(printable, program["lines"]),
            "",
            f"print({f'Confirmed: these inputs are {found}.'!r})\n",
        ]
    )


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(printable(text), 96)]


def _heading(record: Json, program: Json) -> Iterator[str]:
    # Python obeys "coding:" in the first two lines, so those hold none of a user's text.
    tools = "Python and SymPy" if program["irrational"] else "Python's standard library"
    yield f"# An exact check of one {wording.witness_noun(record)}. It needs only {tools},"
    yield "# works everything out from the inputs below, and exits with 0 only if it confirms them."
    yield "#"
    yield from _comment(f"Claim {record['id']}: {wording.summary(record)}".removesuffix(": "))
    if record["source"]:
        yield from _comment(f"Source: {record['source']}")
    if dropped := record.get("dropped"):
        yield from _comment(f"Here it is taken without the premise: {dropped}")


def literal(value: Any) -> str:
    """Exact numbers as Python: integers bare, fractions in quotes."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return str(int(value)) if is_rational(value) and "/" not in value else repr(value)


def assignment(start: str, value: Any, end: str = "") -> str:
    """A matrix gets a line for each row."""
    if isinstance(value, list) and value and isinstance(value[0], list) and len(value[0]) > 1:
        rows = "".join(f"    {literal(row)},\n" for row in value)
        return f"{start}[\n{rows}]{end}"
    return f"{start}{literal(value)}{end}"


def _is_numeric(record: Json, name: str, value: Any) -> bool:
    is_plain = record["inputs"][name]["kind"] in ("choices", "strategy")
    return not is_plain and all(map(is_rational, leaves(value)))


def _inputs(record: Json, witness: Json, variables: dict[str, str]) -> Iterator[str]:
    for name, value in witness["inputs"].items():
        if _is_numeric(record, name, value):
            yield assignment(f"{variables[name]} = exact(", value, ")")
        else:
            yield f"{variables[name]} = {value!r}"


def _discrete_domain(record: Json, witness: Json, variables: dict[str, str]) -> Iterator[str]:
    for name, declaration in record["inputs"].items():
        if declaration["kind"] in PARTITIONS:
            C, given = variables[name], arguments(declaration["declared"])
            facts = [f"all({C}) and sorted(sum({C}, [])) == list(range({int(witness['n'])}))"]
            if "splits" in given:
                parent = variables[given["of"]]
                facts.append(f"all(any({{*a}} <= {{*b}} for b in {parent}) for a in {C})")
                facts.append(_within(f"len({C}) - len({parent})", given["splits"]))
            elif given.get("k") is not None:
                facts.append(_within(f"len({C})", given["k"]))
            failure = repr(f"{name} is not one of {declaration['declared']}")
            yield "require(\n    " + "\n    and ".join(facts) + f",\n    {failure},\n)"


def _within(quantity: str, span: Any) -> str:
    if isinstance(span, int):
        return f"{quantity} == {span}"
    low, high = span or (1, None)
    return f"{int(low)} <= {quantity}" + ("" if high is None else f" <= {int(high)}")
