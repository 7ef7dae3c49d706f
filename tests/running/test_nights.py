"""What one sweep hands to the next."""

import errno
import os
from dataclasses import replace

import pytest

from lemmata.harness.evidence import Evidence, Tally
from lemmata.harness.store import witnesses_in
from lemmata.running.sweeps.campaign import Campaign
from lemmata.running.sweeps.folder import Folder
from lemmata.running.sweeps.memory import Lead
from lemmata.running.sweeps.news import Told, news
from lemmata.running.sweeps.units import Proving, Searching

STRICT = """
    @claim(expect="false")
    @forall(X=points(), C=partitions(), D=refinements("C"))
    def lowers(X, C, D):
        return sse(X, D) < sse(X, C)
"""
WEAK = STRICT.replace("<", "<=").replace('"false"', '"true"')
UNPROVABLE = """
    @claim(min_n=5, max_n=5)
    @forall(X=points(dim=2))
    def in_order(X):
        low, *_, high = sorted(X[:, 0])
        return low < high + 1
"""


def after(count):
    return lambda records, units: len(units) >= count


def kinds(report):
    return [item["kind"] for item in report["since_last_sweep"]]


def test_a_counterexample_is_news_once(claims, night):
    addresses = claims(STRICT)
    first, second = night(addresses), night(addresses)
    assert kinds(first) == ["counterexample", "proof"]
    assert kinds(second) == []
    witness = second["claims"][0]["witness"]
    assert (witness["n"], witness["smallest"]) == (3, True)
    assert [run["news"] for run in second["history"]] == [2, 0]


@pytest.mark.parametrize("seed", [None, 7])
def test_nights_add_up_and_never_repeat(claims, night, monkeypatch, seed):
    monkeypatch.setenv("CI", "true")
    addresses = claims(UNPROVABLE)
    first, second = (night(addresses, after(2), seed=seed) for _ in range(2))
    assert {u.seed for u in first["units"]}.isdisjoint(u.seed for u in second["units"])
    assert second["claims"][0]["cases"] == sum(run["cases"] for run in second["history"])
    assert second["claims"][0]["seconds"] > first["claims"][0]["seconds"]


def test_a_night_climbs_from_the_near_misses_of_the_last(claims, night, tmp_path):
    addresses = claims(UNPROVABLE)
    night(addresses, lambda records, units: records[0]["cases"])
    assert Folder(tmp_path / "out").memories["mine.in_order"].leads.keys() == {5}
    report = night(addresses, lambda records, units: getattr(units[-1], "leads", None))
    assert len(report["units"][-1].leads[5].inputs["X"]) == 5


def test_a_sweep_goes_beyond_the_declared_sizes(claims, night):
    addresses = claims("""
        @claim(max_n=3)
        @forall(C=partitions())
        def few_blocks(C):
            return len(C) < 5
    """)
    (record,) = night(addresses)["claims"]
    assert (record["verdict"], record["surprise"], record["witness"]["n"]) == ("refuted", True, 5)


def test_a_refusal_beyond_the_declared_sizes_is_no_error(claims, night):
    addresses = claims("""
        @claim(max_n=3)
        @forall(C=partitions())
        def tabulated(C):
            return len(C) <= {2: 2, 3: 3}[sum(map(len, C))]
    """)
    (record,) = night(addresses)["claims"]
    assert (record["verdict"], record["proved_up_to"]) == ("survived", 3)
    assert record["barrier"].startswith("at n = 4, KeyError")


def test_proofs_grow_from_night_to_night(claims, night):
    addresses = claims(WEAK)
    first = night(addresses, lambda records, units: records[0]["proved_up_to"])
    reached = first["claims"][0]["proved_up_to"]
    second = night(addresses, lambda records, units: records[0]["proved_up_to"] > reached)
    assert kinds(second)[-1] == "proof"
    assert second["since_last_sweep"][-1]["text"].endswith(f"Was n = {reached}.")
    sizes = [size["n"] for size in second["claims"][0]["proof"]["sizes"]]
    assert sizes == list(range(2, second["claims"][0]["proved_up_to"] + 1))


def test_a_proof_made_in_pieces_misses_no_shape(claims, night, monkeypatch):
    """Of its ten shapes only the last fails, and time runs out after each."""
    from lemmata.harness.effort import Spent
    from lemmata.harness.proof.sizes import SizeProof

    addresses = claims("""
        @forall(k=choices(*range(10)), t=reals(0, 1))
        def nearly(k, t):
            return (k < 9) | (t * 982451653 != 104729)
    """)
    visited, visit = [], SizeProof._refuted_at

    def one_shape_a_unit(self, shape):
        if self.frames:
            raise Spent
        visited.append(shape["k"])
        return visit(self, shape)

    monkeypatch.setattr(SizeProof, "_refuted_at", one_shape_a_unit)
    opening = vars(night(addresses, after(1))["units"][0])
    common = {key: opening[key] for key in ("address", "roster", "fingerprint", "seed", "limits")}
    unit = Proving(**common, seconds=100, top=2, earlier=None)
    for _ in range(10):
        evidence = unit.run(lambda witness: None).evidence
        assert not evidence.settled
        unit = replace(unit, earlier=evidence.proof)
    assert visited == list(range(10))
    assert evidence.witness["inputs"] == {"k": 9, "t": "104729/982451653"}


def test_after_an_edit_nothing_counts_but_witnesses_are_checked_again(claims, night, tmp_path):
    old = night(claims(STRICT))["claims"][0]
    kept = witnesses_in(tmp_path / "out")

    report = night(claims(WEAK), after(1))
    (repaired,) = report["claims"]
    assert repaired["fingerprint"] != old["fingerprint"]
    assert (old["proved_up_to"], repaired["proved_up_to"], repaired["witness"]) == (2, None, None)
    assert repaired["cases"] == report["history"][-1]["cases"]
    assert kinds(report) == ["verdict"]
    assert witnesses_in(tmp_path / "out") == kept

    (broken,) = night(claims(STRICT.replace("sse(X,", "2 * sse(X,")), after(1))["claims"]
    assert broken["witness"]["engine"] == "replay"
    assert broken["witness"]["inputs"] == old["witness"]["inputs"]


def test_an_error_stands_only_while_it_recurs(claims, night, monkeypatch):
    addresses = claims("""
        @forall(k=choices(1, 2))
        def needs_setting(k):
            import os
            return bool(os.getenv("SETTING").strip())
    """)
    assert night(addresses)["claims"][0]["verdict"] == "error"
    assert night(addresses)["claims"][0]["verdict"] == "error"
    monkeypatch.setenv("SETTING", "on")
    assert night(addresses)["claims"][0]["verdict"] == "survived"


def test_a_full_disk_spoils_nothing(claims, night, contents, tmp_path, monkeypatch):
    addresses = claims(STRICT)
    night(addresses)
    before = contents(tmp_path / "out")

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"journal.json: No space"):
        patch.setattr(os, "fsync", full)
        night(addresses)
    assert contents(tmp_path / "out") == before
    assert not list(tmp_path.rglob("*.partial"))
    assert night(addresses)["claims"][0]["verdict"] == "refuted"


@pytest.fixture
def blank(claims, night, tmp_path):
    """A searching unit of a true claim, and a campaign for it that knows nothing yet."""
    addresses = claims(UNPROVABLE)
    report = night(addresses, lambda records, units: type(units[-1]) is Searching)
    memory = Folder(tmp_path / "out").memories["mine.in_order"]
    memory = replace(memory, findings=Evidence(), counts=[], leads={}, passed=False, promise=0)
    return report["units"][-1], Campaign(addresses[0], (), memory, [], "run", opened=True)


def met(cases, **more):
    tally = Tally(**more)
    tally.met[5] = tally.evaluated[5] = cases
    return Evidence(exact=tally)


def test_few_cases_do_not_become_a_pass_by_being_repeated(blank):
    unit, campaign = blank
    for _ in range(20):
        campaign.absorb(unit, met(30), {})
    assert campaign.memory.record()["verdict"] == "inconclusive"
    campaign.absorb(unit, met(100), {})
    assert campaign.memory.record()["verdict"] == "survived"


def test_a_kind_of_case_that_was_never_reached_is_remembered(blank, tmp_path):
    unit, campaign = blank
    evidence = met(500)
    evidence.exact.covers["rare"] = 0
    campaign.absorb(unit, evidence, {})
    campaign.absorb(unit, met(500), {})
    Folder(tmp_path).save(campaign.memory)
    assert Folder(tmp_path).memories["mine.in_order"].record()["reason"] == "no case reached: rare"


def test_time_goes_where_margins_improve(blank):
    unit, campaign = blank
    campaign.spent[Searching] = 10
    priorities = []
    for score in (-0.5, -0.5, -0.2, -0.2):
        campaign.absorb(unit, met(500), {5: Lead(score, {})})
        priorities.append(campaign.priority)
    assert priorities[2] < priorities[3] < priorities[1] == priorities[0]


def test_news_of_a_smaller_witness_follows_the_surprises():
    def record(id, verdict, n, surprise):
        facts = {"quantifier": "forall", "reason": "why", "proved_up_to": None}
        return facts | {
            "id": id,
            "verdict": verdict,
            "witness": n and {"n": n},
            "surprise": surprise,
        }

    told = {"a": Told("refuted", 6), "b": Told("survived"), "c": Told("refuted", 4)}
    records = [
        record("a", "refuted", 4, False),
        record("b", "suspect", None, True),
        record("c", "refuted", 4, False),
    ]
    assert [(item["claim"], item["text"]) for item in news(told, records)] == [
        ("b", "Now suspect, was survived: why."),
        ("a", "Smaller counterexample: n = 4, was 6."),
    ]
