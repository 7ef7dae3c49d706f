import shutil

import pytest

from lemmata.harness.store import Refusal, witnesses_in, write_json
from lemmata.running.sweeps.folder import locked
from lemmata.running.sweeps.merging import merge
from lemmata.running.sweeps.sweep import Shard

TRUE = """
    @claim(min_n=4, max_n=4)
    @forall(X=points(), C=partitions())
    def positive(X, C):
        return sse(X, C) >= 0
"""
FALSE = """
    @claim(expect="false")
    @forall(k=choices(1, 2))
    def odd(k):
        return k == 1
"""


def opened(records, units):
    return all(record["cases"] for record in records)


def merged(sources, out):
    with locked(out) as folder:
        write_json(out / "results.json", report := merge(sources, folder))
        folder.mark_told(report)
    return report


def total(report):
    return sum(record["cases"] for record in report["claims"])


@pytest.mark.parametrize("shards", [1, 2, 5, 7])
def test_shards_leave_no_claim_out_and_no_shard_idle(shards):
    shares = [Shard(i + 1, shards).share(range(5)) for i in range(shards)]
    assert all(shares)
    assert {claim for share in shares for claim in share} == set(range(5))
    assert sum(map(len, shares)) == max(5, shards)


def test_shards_add_up_and_merging_twice_changes_nothing(claims, night, contents, tmp_path):
    addresses, folders = claims(TRUE, FALSE), [tmp_path / name for name in "abcd"]
    parts = [night(addresses, opened, out=f, shard=(i + 1, 4)) for i, f in enumerate(folders)]
    # Two shards hold the same witness, each in its own words.
    (file,) = folders[3].glob("witnesses/*")
    write_json(file, witnesses_in(file)[0] | {"engine": "climb"})

    report = merged(folders, tmp_path / "all")
    assert total(report) == sum(map(total, parts))
    assert [record["id"] for record in report["claims"]] == ["mine.positive", "mine.odd"]
    assert report["claims"][1]["verdict"] == "refuted"
    assert len(report["history"]) == 4
    once = contents(tmp_path / "all")
    for sources in (folders, folders[::-1], [tmp_path / "all"]):
        merged(sources, tmp_path / "all")
        assert contents(tmp_path / "all") == once


def test_shards_that_start_from_the_merged_folder_count_its_past_once(claims, night, tmp_path):
    addresses, main = claims(TRUE), tmp_path / "main"
    for turn in range(10):
        shards = [tmp_path / f"{turn}{name}" for name in "ab"]
        for i, shard in enumerate(shards):
            if turn:
                shutil.copytree(main, shard)
            night(addresses, lambda records, units: True, out=shard, shard=(i + 1, 2))
        report = merged(shards, main)
    assert len(report["history"]) == 20
    assert total(report) == sum(run["cases"] for run in report["history"])


def test_of_two_versions_only_the_later_counts(claims, night, tmp_path):
    night(claims(TRUE), opened, out=tmp_path / "old")
    new = night(claims(TRUE.replace(">= 0", ">= -1")), opened, out=tmp_path / "new", seed=1)
    report = merged([tmp_path / "new", tmp_path / "old"], tmp_path / "all")
    assert report["claims"] == new["claims"]


def test_a_folder_without_a_sweep_is_refused(tmp_path):
    with pytest.raises(Refusal, match="holds no sweep"):
        merged([tmp_path], tmp_path / "all")
