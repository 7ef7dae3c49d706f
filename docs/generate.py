"""Write catalogue.md and errata.md from the claims' declarations and the shipped witnesses."""

import argparse
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from lemmata.harness.claims import Claim
from lemmata.harness.evidence import Json
from lemmata.harness.explanation import NotAWitness, recheck
from lemmata.harness.store import Unreadable, file_stem, witnesses_in, write_json
from lemmata.running.targets import CATALOGUE, catalogue

DOCS = Path(__file__).parent
REBAGLIATI = (
    "Rebagliati, Strict Monotonicity of Sum of Squares Error and Normalized Cut "
    "in the Lattice of Clusterings"
)
NOT_ENCODED = {
    REBAGLIATI: "rebagliati",
    "Simon, Stability of Clustering": "simon",
    "Proofs, Exercises and Literature - Nonconvex Clustering": "nonconvex-clustering",
    "Lecture notes, Finding meaningful clusters in data": "meaningful-clusters",
    "von Luxburg and Ben-David, Towards a Statistical Theory of Clustering": "luxburg-ben-david",
}
"""Each text, in the order of the pages, and the name of its list of statements without a claim."""
NOTATION = {
    REBAGLIATI: r"""$X$ holds $n$ distinct points as rows, and $W$ the weights of a connected graph.
$L$ is its normalized Laplacian and $L_u$ its unnormalized one. Clusterings $C$ and $D$ have $K$ and
$K'$ clusters. $H_C$ and $G_C = P_C P_C^T$ project on the clusters' indicators, plain and weighted
by the roots of the degrees. The printed NCut is
$\sum_{i<j} \mathrm{cut}(C_i, C_j) / \mathrm{vol}(C_j)$, and the standard one
$\sum_i \mathrm{cut}(C_i, V \setminus C_i) / \mathrm{vol}(C_i)$.
"""
}
NEEDED_FOR_REPLAY = ("claim", "n", "inputs", "shrunk", "domain")
NOTICE = "<!-- Written by docs/generate.py. Edit the claims, then run it. -->"

CATALOGUE_INTRODUCTION = """\
# The catalogue

The {count} claims that ship in `theorems/`. `lemmata show ID` prints a claim's code, and
`lemmata check ID` checks it. The [errata](errata.md) give the witness of each false claim.

**Expected** is what the claim declares. "True" means that the search should find no
counterexample at those sizes n, which is not a proof. A false claim, or a true claim that
something exists, shows the size of its shipped witness.

| Standing | The statement is |
|---|---|
| text | made by the text |
| erratum | made by the text, and false as printed |
| repair | our corrected form of a false statement |
| reading | one exact form of a passage that leaves room |
| question | left open by the text |
| denied | one that the text itself says is false |
| ours | our addition |

The statements are in our own words. A model encoded them from machine-read copies of the texts,
and the authors have not reviewed them.
"""
MAINTENANCE = """\
## Changing the catalogue

This page and the errata are generated, and a test fails when they are out of date. After you edit
a claim, run `python docs/generate.py`. A claim that expects a witness ships one that the search
found, in `theorems/witnesses/`. To add or replace it:

```sh
lemmata check ID --fresh --out DIR
python docs/generate.py --witnesses DIR/results.json
```
"""
ERRATA_INTRODUCTION = """\
# Errata

Each false statement of the [catalogue](catalogue.md), with its witness and any repair. Only the
first section holds errors of the texts. The statements are in our own words, from machine-read
copies, so consult the original before you cite an error.

Lemmata's search found every witness. `lemmata replay ID` confirms it in exact arithmetic and
prints the worked check. Points and vertices are numbered from 0, a clustering is a list of its
clusters, and a matrix is a list of its rows. The catalogue explains the notation.
"""
SECTIONS = {
    "erratum": ("Errors in the texts", "Each is false as printed."),
    "question": ("Questions that the texts leave open", "Each has a witness that answers it."),
    "reading": (
        "Readings that fail",
        "The text leaves room, and this exact form of it is false. That is no error of the text.",
    ),
    "denied": ("Statements that the texts deny", "The witness confirms what the text says."),
    "ours": ("Our own false statements", "No text makes these."),
}


def text_and_place(claim: Claim) -> tuple[str, str]:
    text, _, place = (claim.source or "").partition(": ")
    return text, place


def by_text(claims: Iterable[Claim]) -> dict[str, list[Claim]]:
    groups: dict[str, list[Claim]] = {text: [] for text in NOT_ENCODED}
    for claim in claims:
        groups.setdefault(text_and_place(claim)[0], []).append(claim)
    return {text: group for text, group in groups.items() if group}


def paragraphs(claim: Claim) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in claim.statement.split("\n\n")]


def row(claim: Claim, witness: Json | None) -> str:
    notes = [f"*Reading:* {claim.reading}"] * bool(claim.reading)
    notes += [f"*Repair:* `{claim.repair}`"] * bool(claim.repair)
    notes += [f"*Uses:* {', '.join(f'`{id}`' for id in claim.uses)}"] * bool(claim.uses)
    statement = "<br>".join([" ".join(paragraphs(claim)), *notes])
    # A bar would end the cell, even within a formula.
    statement = statement.replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")
    sizes = "–".join(map(str, sorted({claim.min_n, claim.max_n})))
    scope = f"witness at n = {witness['n']}" if witness else f"n = {sizes}"
    name = f"`{claim.id}`<br>{text_and_place(claim)[1]}"
    return f"| {name} | {statement} | {claim.expect}, {scope} | {claim.standing} |"


def catalogue_page(claims: dict[str, Claim], witnesses: dict[str, Json]) -> Iterator[str]:
    yield CATALOGUE_INTRODUCTION.format(count=len(claims))
    for text, group in by_text(claims.values()).items():
        yield f"## {text}\n"
        if text in NOTATION:
            yield NOTATION[text]
        if page := NOT_ENCODED.get(text):
            yield f"See also its [statements that have no claim](not-encoded/{page}.md).\n"
        yield "| Claim and place | Statement | Expected | Standing |\n|---|---|---|---|"
        yield from (row(claim, witnesses.get(claim.id)) for claim in group)
        yield ""
    yield MAINTENANCE


def entry(claim: Claim, witness: Json | None, repair: Claim | None) -> Iterator[str]:
    statement, *remarks = paragraphs(claim)
    yield f"#### {text_and_place(claim)[1]}: `{claim.id}`\n"
    yield f"**{'As printed' if claim.standing == 'erratum' else 'Statement'}.** {statement}\n"
    yield from (f"{remark}\n" for remark in remarks)
    if claim.reading:
        yield f"**Reading.** {claim.reading}\n"
    if witness:
        yield f"**Witness**, at n = {witness['n']}:\n\n```text"
        for name, value in witness["inputs"].items():
            yield f"{name} = " + json.dumps(value).replace('"', "")
        yield "```\n"
    if repair:
        yield f"**Repair**, `{repair.id}`. {paragraphs(repair)[0]}\n"


def errata_page(claims: dict[str, Claim], witnesses: dict[str, Json]) -> Iterator[str]:
    yield ERRATA_INTRODUCTION
    for standing, (title, meaning) in SECTIONS.items():
        yield f"## {title}\n\n{meaning}\n"
        listed = [c for c in claims.values() if c.standing == standing and c.expects_witness]
        for text, group in by_text(listed).items():
            yield f"### {text}\n"
            for claim in group:
                yield from entry(claim, witnesses.get(claim.id), claims.get(claim.repair or ""))


def pages() -> dict[Path, str]:
    claims, witnesses = catalogue(), {w["claim"]: w for w in witnesses_in(CATALOGUE)}
    return {
        DOCS / name: "\n".join([NOTICE, "", *page(claims, witnesses)]).rstrip() + "\n"
        for name, page in (("catalogue.md", catalogue_page), ("errata.md", errata_page))
    }


def ship(results: Path, folder: Path = CATALOGUE / "witnesses") -> None:
    """Put a run's witnesses in place of those shipped for the same claims, if all are confirmed."""
    claims = catalogue()
    found = {w["claim"]: w for w in witnesses_in(results) if w["claim"] in claims}
    if not found:
        raise NotAWitness(f"{results} holds no witness of a claim in the catalogue")
    for id, witness in found.items():
        try:
            recheck(claims[id], witness)
        except NotAWitness as why:
            raise NotAWitness(f"{id}: {why}") from None
    for file in folder.glob("*.json"):
        if witnesses_in(file)[0]["claim"] in found:
            file.unlink()
    for id, witness in found.items():
        kept = {key: value for key, value in witness.items() if key in NEEDED_FOR_REPLAY}
        write_json(folder / f"{file_stem(id)}.json", kept)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--witnesses", type=Path, metavar="RESULTS", help="first ship those of this results.json"
    )
    if results := parser.parse_args().witnesses:
        try:
            ship(results)
        except (NotAWitness, Unreadable) as error:
            parser.error(str(error))
    for path, content in pages().items():
        path.write_text(content, encoding="utf-8")
