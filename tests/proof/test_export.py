"""A second solver, cvc5, reads the exported obligations and must agree."""

import json
import subprocess
import sys
from dataclasses import replace

import cvc5
import pytest

from lemmata import choices, claim, forall, reals, sqrt
from lemmata.harness.proof.proving import prove
from lemmata.running.targets import topic


def second_opinion(file):
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(file))
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.strip()


def exported(claim, folder):
    proof = prove(claim, 10, timed=False, export=folder)
    files = sorted(folder.glob("*/*.smt2"), key=lambda f: [*map(int, f.stem[1:].split("-"))])
    return proof, files


def theorem(id, max_n):
    return replace(topic(id.partition(".")[0])[id], max_n=max_n)


@pytest.mark.parametrize(
    ("id", "n"),
    [
        ("linkage.single_prunes_strict_ordering", 5),
        ("linkage.complete_prunes_strict_ordering", 4),
        ("linkage.average_prunes_strict_ordering", 4),
        ("linkage.average_prunes_strong_stability", 4),
        ("linkage.ordering_implies_attraction", 5),
        ("kleinberg.threshold_rule_is_consistent", 4),
        ("rcut.split_raises", 5),
        ("rcut.optimum_increases", 4),
    ],
)
def test_cvc5_confirms_each_linear_obligation(id, n, tmp_path):
    proof, files = exported(theorem(id, n), tmp_path)
    assert proof["up_to"] == n
    assert len(files) == sum(size["obligations"] for size in proof["sizes"])
    assert all("(set-logic QF_LRA)" in file.read_text() for file in files)
    assert {second_opinion(file) for file in files} == {"unsat"}


def test_cvc5_satisfies_the_obligation_that_holds_a_witness(tmp_path):
    proof, files = exported(theorem("linkage.single_prunes_strong_stability", 6), tmp_path)
    assert proof["stopped"]["why"] == "there is a witness"
    assert [*map(second_opinion, files)] == ["unsat"] * (len(files) - 1) + ["sat"]


@pytest.mark.parametrize(
    ("predicate", "answer"),
    [(lambda x: x / x == 1, "sat"), (lambda x: sqrt(x) >= 0, "unsat")],
)
def test_quotients_and_roots_keep_their_meaning(predicate, answer, tmp_path):
    _, (file,) = exported(forall(x=reals(0))(predicate), tmp_path)
    assert second_opinion(file) == answer


def test_names_and_choices_stay_text(tmp_path):
    @claim
    @forall(γ=reals(0), note=choices("a|b\n(assert false)"))
    def positive(γ, note):
        return γ > 0

    _, (file,) = exported(positive, tmp_path)
    assert second_opinion(file) == "sat"


def test_an_export_replaces_the_one_before(tmp_path):
    _, (file,) = exported(declared := forall(x=reals(1))(lambda x: x > 0), tmp_path)
    file.with_name("n2-2.smt2").touch()
    assert exported(declared, tmp_path)[1] == [file]


def test_the_command_proves_and_exports(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from lemmata import claim, forall, weights\n"
        "@claim(max_n=3, effort=0.1)\n"
        "@forall(w=weights())\n"
        "def part(w):\n"
        "    return w[0] < w.sum()\n"
    )
    command = [sys.executable, "-m", "lemmata", "prove", "mine.py", "--export", "--jobs", "1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    (result,) = json.loads((tmp_path / "lemmata-report/results.json").read_text())["claims"]
    assert result["proved_up_to"] == 3
    files = (tmp_path / "lemmata-report/obligations/mine.part").iterdir()
    assert {f.name: second_opinion(f) for f in files} == {
        "n2-1.smt2": "unsat",
        "n3-1.smt2": "unsat",
    }
