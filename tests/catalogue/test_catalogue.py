"""The catalogue's declarations, its shipped witnesses, and the pages made from both."""

import re
import runpy
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from lemmata import check
from lemmata.harness.explanation import NotAWitness, recheck
from lemmata.harness.store import witnesses_in, write_json
from lemmata.running.targets import catalogue, stored_witnesses

DOCS = Path(__file__).parents[2] / "docs"
AUDITED = tomllib.loads(Path(__file__).with_name("audited.toml").read_text(encoding="utf-8"))
CLAIMS, SHIPPED = catalogue(), stored_witnesses(None)
GENERATOR = runpy.run_path(str(DOCS / "generate.py"))


def offenders(is_wrong):
    return [id for id, claim in CLAIMS.items() if is_wrong(claim)]


def test_each_audited_statement_is_a_claim_with_its_truth():
    declared = {id: CLAIMS[id].expect for id in AUDITED if id in CLAIMS}
    assert declared == {id: str(row["holds"]).lower() for id, row in AUDITED.items()}
    assert not [id for id, row in AUDITED.items() if CLAIMS[id].expects_witness != ("n" in row)]


def test_each_claim_has_a_statement_a_standing_and_a_place_in_a_known_text():
    assert not offenders(lambda c: not (c.statement and c.standing))
    texts = "|".join(map(re.escape, GENERATOR["NOT_ENCODED"]))
    assert not offenders(lambda c: not re.fullmatch(f"({texts}): .+", c.source or ""))


def test_standing_agrees_with_truth():
    assert not offenders(lambda c: c.standing in ("erratum", "denied") and c.expect != "false")
    assert not offenders(lambda c: c.standing in ("text", "repair") and c.expect != "true")
    assert not offenders(lambda c: c.standing == "reading" and not c.reading)


def test_links_lead_to_true_claims():
    true = set(offenders(lambda c: c.expect == "true"))
    assert not offenders(lambda c: c.repair and (c.repair not in true or c.expect != "false"))
    assert not offenders(lambda c: set(c.uses) - true)


def test_no_proof_is_circular():
    order = TopologicalSorter({id: claim.uses for id, claim in CLAIMS.items()}).static_order()
    assert set(order) == set(CLAIMS)


def test_each_erratum_has_a_repair_or_says_why_it_fails():
    assert not offenders(
        lambda c: c.standing == "erratum" and not (c.repair or "\n\n" in c.statement)
    )


def test_each_repair_repairs_something():
    repairs = {claim.repair for claim in CLAIMS.values()}
    assert not offenders(lambda c: c.standing == "repair" and c.id not in repairs)


def test_each_claim_that_expects_a_witness_ships_one():
    wanted = Counter(offenders(lambda c: c.expects_witness))
    assert Counter(witness["claim"] for witness in SHIPPED) == wanted


@pytest.mark.parametrize("witness", SHIPPED, ids=lambda witness: witness["claim"])
def test_a_shipped_witness_replays_and_is_as_small_as_the_audited_one(witness):
    claim = CLAIMS[witness["claim"]]
    assert recheck(claim, witness)["conclusion"]["holds"] == (claim.quantifier == "exists")
    assert witness["n"] <= AUDITED.get(claim.id, {}).get("n", claim.max_n)


def test_the_generated_pages_are_current():
    pages = GENERATOR["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `python docs/generate.py`, and commit what it writes"


def test_the_errata_hold_each_false_claim_once():
    errata = GENERATOR["pages"]()[DOCS / "errata.md"]
    assert not offenders(lambda c: c.expect == "false" and errata.count(f": `{c.id}`\n") != 1)


@pytest.mark.parametrize("name", GENERATOR["NOT_ENCODED"].values())
def test_each_text_lists_what_is_not_encoded_and_names_only_real_claims(name):
    page = (DOCS / "not-encoded" / f"{name}.md").read_text(encoding="utf-8")
    topics = "|".join({id.partition(".")[0] for id in CLAIMS})
    assert set(re.findall(rf"`((?:{topics})\.(?!py`)\w+)`", page)) <= set(CLAIMS)


def test_shipping_replaces_a_claims_witness_and_refuses_a_wrong_one(tmp_path):
    record, results = check(CLAIMS["sse.monotone_as_defined"]), tmp_path / "results.json"
    witness, folder = record["witness"], tmp_path / "witnesses"
    other = {"claim": "sse.split_lowers", "n": 3, "inputs": {}}
    write_json(folder / "old.json", witness | {"n": 5})
    write_json(folder / "other.json", other)

    write_json(results, {"claims": [record]})
    GENERATOR["ship"](results, folder)
    shipped = witnesses_in(tmp_path)
    assert [(w["claim"], w["inputs"]) for w in shipped] == [
        (w["claim"], w["inputs"]) for w in (other, witness)
    ]

    write_json(results, {"claims": [record | {"witness": witness | {"claim": other["claim"]}}]})
    with pytest.raises(NotAWitness, match=r"sse\.split_lowers: the conclusion is true"):
        GENERATOR["ship"](results, folder)
    assert witnesses_in(tmp_path) == shipped
