"""Write vocabulary.md from the docstrings of the public definitions and kinds of input."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from pydoc import locate
from typing import Any

import lemmata

PAGE = Path(__file__).with_name("vocabulary.md")
SECTIONS = {
    "Kinds of input": "strategies",
    "Partitions": "partitions lattice indicators",
    "Points and k-means": "sse kmeans",
    "Centres and distances": "centres",
    "Graphs": "cuts graph_measures correlation",
    "Optima": "optima",
    "Linkage and hierarchies": "linkage tiebreaks dendrograms",
    "Kleinberg's framework and prominent clusters": "kleinberg prominence",
    "Comparing clusterings": "comparison",
    "Risks and derivatives": "risks derivatives",
    "Samples and instability": "samples instability",
    "Linear algebra": "linalg",
    "Real code": "implementations",
}
"""Each heading, with the modules of `lemmata.definitions` that stand under it."""
INTRODUCTION = """\
<!-- Written by docs/generate_vocabulary.py. Edit the docstrings, then run it. -->

# The vocabulary

Every kind of input and every definition that `lemmata` exports. Most docstrings also have a worked
example: see `help(lemmata.sse)`. The [definition checks](definition-checks.md) give their speed
and how they are tested.

A definition works outside a claim too, on lists and NumPy arrays, and its result is exact:

```python
from fractions import Fraction
from lemmata import optimal_partitions, sse

X = [[0, 0], [1, 0], [5, 5]]
assert sse(X, [[0, 1], [2]]) == Fraction(1, 2)
assert optimal_partitions(sse, X, 2).first == [[0, 1], [2]]
```

| Argument | What it takes |
|---|---|
| points `X` | One point a row. A vector stands for points on a line, except in linkage. |
| distances `D`, graph `W` | A square matrix. For points, pass `euclidean_distances(X)`. |
| weights `w` | One number a point. |
| block `A` | Indices from 0, or a mask of one truth a point, such as `X[:, 0] > 0`. |
| clustering `C` | A `Partition`, an `Assignment` or a list of blocks. |

For one label a point, pass `Partition.from_labels(labels)`. Empty blocks are ignored, and blocks
that overlap or name a missing point are refused. A sum over blocks, such as `sse` or `ncut`, may
leave points out, so `sse(X, [A])` is the cost of one block.
A value that divides by zero is undefined, and a claim counts that case as neither true nor false.

These sizes are refused with a `ValueError`:

| More than | In |
|--:|---|
{limits}
"""
INTERNAL = ("described", "reach")
LIMITS = {
    "partitions.MAX_PARTITIONS": "partitions, candidates or prunings | `all_partitions`, optima",
    "tiebreaks.MAX_STATES": "states | `always_prunes`, `always_reaches`, `can_reach`",
    "graph_measures.MAX_SUBSET_VERTICES": "vertices | `least_conductance`",
    "prominence.MAX_SUBSETS": "subsets of a block | `strongly_stable`",
    "comparison.MAX_MATCHED_BLOCKS": "blocks | weighted or computed `matching_distance`",
    "samples.MAX_SAMPLES": "samples | `all_samples`, `instability`",
    "instability.MAX_OUTCOMES": "possible clusterings | `distance_law`, `instability`",
    "derivatives.MAX_ENTRIES": "entries | `derivative`",
    "linalg.MAX_DETERMINANT": "rows | `determinant`",
}


def topic(thing: Any) -> str | None:
    match thing.__module__.split("."):
        case ["lemmata", "definitions", module]:
            return module
        case ["lemmata", "strategies", *_]:
            return "strategies"
    return None


def call(name: str, thing: Any) -> str:
    """The signature without its annotations."""
    if not callable(thing):
        return name
    given = inspect.signature(thing).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in given if p.name not in ("self", "cls")]
    return name + re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(plain)))


def entry(name: str, thing: Any, indent: str = "") -> Iterator[str]:
    """A list item: the docstring without its examples, and then a class's documented members."""
    if not thing.__doc__:
        raise ValueError(f"{name} has no docstring")
    paragraphs = [p for p in inspect.cleandoc(thing.__doc__).split("\n\n") if p[:3] != ">>>"]
    prose = " ".join(" ".join(p.split()) for p in paragraphs if not p.startswith("|"))
    yield f"{indent}- `{call(name, thing)}`: {prose}"
    for table in (p for p in paragraphs if p.startswith("|")):
        yield from ("", *(f"  {row}" for row in table.splitlines()), "")
    for member, value in vars(thing).items() if isinstance(thing, type) else ():
        value = getattr(value, "__func__", value)
        written = inspect.isfunction(value) or isinstance(value, property | cached_property)
        if written and value.__doc__ and not member.startswith("_") and member not in INTERNAL:
            yield from entry(f".{member}", value, "  ")


def page() -> str:
    limits = (f"| {locate(f'lemmata.definitions.{at}'):,} {row} |" for at, row in LIMITS.items())
    lines = [INTRODUCTION.format(limits="\n".join(limits))]
    public = {name: getattr(lemmata, name) for name in lemmata.__all__}
    unplaced = {topic(thing) for thing in public.values()} - {None}
    for heading, modules in SECTIONS.items():
        lines.append(f"## {heading}\n")
        for module in modules.split():
            unplaced.discard(module)
            for name in (name for name, thing in public.items() if topic(thing) == module):
                lines += entry(name, public[name])
        lines.append("")
    if unplaced:
        raise ValueError(f"add {unplaced} to SECTIONS")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
