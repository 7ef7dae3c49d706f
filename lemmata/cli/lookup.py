"""`lemmata list` and `lemmata show`."""

import gc
from typing import Annotated

import typer

from lemmata.cli import options as opt


def list_claims(targets: opt.Targets = None) -> None:
    """List claims: id, expected truth and statement."""
    # Its time is all imports, and a sixth of that would go to looking for garbage among them.
    gc.disable()
    from lemmata.running.targets import resolve

    addresses, problems = resolve(targets or [])
    gc.freeze()
    width = max((len(address.id) for address in addresses), default=0)
    for claim in (address.claim() for address in addresses):
        summary = " ".join(claim.statement.partition("\n\n")[0].split())
        typer.echo(f"{claim.id:{width}}  {claim.expect:5}  {summary}")
    opt.complain(problems)
    raise typer.Exit(opt.WRONG_INPUT if problems else 0)


def show(
    targets: Annotated[list[str], typer.Argument(help="Ids, globs, FILE.py or FILE.py::NAME.")],
    out: opt.Out = opt.DEFAULT_OUT,
) -> None:
    """Show a claim's source and code, and its last result in the output folder."""
    from lemmata.harness.records import declaration
    from lemmata.harness.store import Unreadable, read_json
    from lemmata.reports.text import describe
    from lemmata.running.targets import resolve

    addresses, problems = resolve(targets)
    with opt.refusing(Unreadable):
        results = (
            read_json(out / "results.json")["claims"] if (out / "results.json").exists() else []
        )
    for facts in (declaration(address.claim()) for address in addresses):
        typer.echo(facts["id"])
        for key in ("expect", "source", "standing", "reading", "repair", "uses"):
            if fact := facts[key]:
                typer.echo(f"  {key}: {', '.join(fact) if key == 'uses' else fact}")
        typer.echo(f"\n{facts['code'] or facts['statement']}")
        for record in results:
            if (record["id"], record["code"]) == (facts["id"], facts["code"]):
                typer.echo(f"Last result in {out}:\n{describe(record)}\n")
    opt.complain(problems)
    raise typer.Exit(opt.WRONG_INPUT if problems else 0)
