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
    checks = [*_discrete_domain(record, witness, program["variables"])]
    checks += map(printable, program["lines"])
    code = "\n".join(line for line in checks if not line.startswith("#"))
    needs += [name for name in ("is_partition", "refines", "same_branch") if f"{name}(" in code]
    helpers = [helper.strip() for name, helper in HELPERS.items() if name in needs]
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
            "\n".join(checks).rstrip(),
            "",
            f"print({f'Confirmed: these inputs are {found}.'!r})",
            *(f"print({f'Taken as given: {taken}.'!r})" for taken in program.get("taken", [])),
        ]
    )


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(printable(text), 96)]


def _heading(record: Json, program: Json) -> Iterator[str]:
    # Python obeys "coding:" in the first two lines, so those hold none of a user's text.
    tools = "Python and SymPy" if program["irrational"] else "Python's standard library"
    yield f"# An exact check of one {wording.witness_noun(record)}. It needs only {tools},"
    yield "# works everything out from the inputs below, and exits with 0 only if it confirms them."
    yield "# The claim's own code is quoted in comments, each followed by the arithmetic that it"
    yield "# comes to for this size and these clusterings."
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
        C, n, given = variables[name], int(witness["n"]), arguments(declaration["declared"])
        facts, other = [f"is_partition({C}, {n})"], variables.get(given.get("of", ""))
        if declaration["kind"] == "chains":
            facts = [
                f"all(is_partition(P, {n}) for P in {C})",
                f"all(len(Q) > len(P) and refines(Q, P) for P, Q in zip({C}, {C}[1:]))",
                _within(f"len({C})", given["length"]),
            ]
        elif declaration["kind"] not in PARTITIONS:
            continue
        elif "splits" in given:
            facts += [
                f"refines({C}, {other})",
                _within(f"len({C}) - len({other})", given["splits"]),
            ]
        elif other:
            facts += [f"len({C}) == len({other})", f"not refines({C}, {other})"]
        elif given.get("k") is not None:
            facts.append(_within(f"len({C})", given["k"]))
        fact, failure = " and ".join(facts), repr(f"{name} is not one of {declaration['declared']}")
        is_short = len(fact + failure) < 86
        yield (
            f"require({fact}, {failure})"
            if is_short
            else f"require(\n    {fact},\n    {failure},\n)"
        )


def _within(quantity: str, span: Any) -> str:
    if isinstance(span, int):
        return f"{quantity} == {span}"
    low, high = span or (1, None)
    return f"{int(low)} <= {quantity}" + ("" if high is None else f" <= {int(high)}")
