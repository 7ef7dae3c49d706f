"""`lemmata replay`."""

from pathlib import Path
from typing import Annotated

import typer

from lemmata.cli import options as opt


def replay(
    targets: Annotated[
        list[str] | None,
        typer.Argument(help="Claims as for `check`, and any witness or results files (.json)."),
    ] = None,
    out: opt.Out = opt.DEFAULT_OUT,
) -> None:
    """Re-check stored witnesses exactly. Exit 1 if one no longer stands."""
    from lemmata.harness.explanation import NotAWitness, recheck
    from lemmata.harness.store import Refusal, witness_name, witnesses_in
    from lemmata.harness.watch import interrupting_hangs, patience
    from lemmata.reports.text import worked_check
    from lemmata.running.targets import resolve, stored_witnesses

    files = [Path(target) for target in targets or [] if target.endswith(".json")]
    addresses, problems = resolve(
        [target for target in targets or [] if not target.endswith(".json")]
    )
    with opt.refusing(Refusal):
        witnesses = (
            [w for file in files for w in witnesses_in(file)] if files else stored_witnesses(out)
        )
    claims = {address.id: address.claim() for address in addresses}
    wanted = {witness_name(w): w for w in witnesses if w["claim"] in claims}.values()
    # A witness never says which code to load: its claim's file must be named.
    if len(files) == len(targets or []):
        unknown = sorted({witness["claim"] for witness in witnesses} - set(claims))
        problems += [f"{id} is not in the catalogue: name its .py file too" for id in unknown]
    if not wanted and not problems:
        problems.append(f"no stored witness of these claims: run `lemmata check` into {out} first")
    failed = False
    for witness in wanted:
        claim = claims[witness["claim"]]
        try:
            with opt.refusing(Refusal), interrupting_hangs(patience(claim)):
                lines = worked_check(recheck(claim, witness))
            typer.echo(
                "\n  ".join([f"{witness['claim']}: confirmed at n = {witness['n']}", *lines])
            )
        except NotAWitness as why:
            typer.echo(f"{witness['claim']}: NOT confirmed: {why}")
            failed = True
    opt.complain(problems)
    raise typer.Exit(opt.WRONG_INPUT if problems else opt.SURPRISE if failed else 0)
