import ast
import random
import subprocess
import sys

import pytest

from lemmata import (
    all_partitions,
    assume,
    chains,
    check,
    claim,
    cluster,
    distances,
    eigenvalues,
    eigenvector,
    every,
    forall,
    graphs,
    laplacian,
    log,
    partitions,
    points,
    sqrt,
    where,
)
from lemmata.harness.explanation import NotAWitness, recheck
from lemmata.reports.script import script
from lemmata.reports.values import PARTITIONS
from lemmata.running.targets import catalogue, stored_witnesses

IDS = [witness["claim"] for witness in stored_witnesses(None)]
WITHOUT_ARITHMETIC = {"linkage.claim6_construction_as_printed"}


def confirms(record, inputs=None):
    witness = record["witness"] | ({"inputs": inputs} if inputs else {})
    try:
        exec(script(record, witness), {"print": lambda *values: None})
    except (SystemExit, ZeroDivisionError):
        return False
    return True


def is_witness(claim, n, inputs):
    try:
        recheck(claim, {"n": n, "inputs": inputs})
    except NotAWitness:
        return False
    return True


def neighbours(record, rng):
    """Other numbers in the witness's shape; then other partitions."""
    inputs, n = record["witness"]["inputs"], record["witness"]["n"]
    kinds = {name: declared["kind"] for name, declared in record["inputs"].items()}
    numeric = [name for name in kinds if kinds[name] not in (*PARTITIONS, "choices", "chains")]
    for _ in range((2 if record["witness"]["program"]["irrational"] else 15) * bool(numeric)):
        name = rng.choice(numeric)
        yield inputs | {name: changed(inputs[name], kinds[name], rng)}
    for name in kinds:
        if kinds[name] in PARTITIONS:
            yield from (inputs | {name: [*map(list, C)]} for C in all_partitions(n)[:3])
    for name in numeric:
        yield inputs | {name: zeroed(inputs[name])}


def changed(value, kind, rng):
    if not isinstance(value, list):
        return str(rng.randint(0, 5))
    value, i = list(value), rng.randrange(len(value))
    if kind not in ("graphs", "distances", "enhancements"):
        value[i] = changed(value[i], kind, rng)
        return value
    value, j = [*map(list, value)], (i + rng.randrange(1, len(value))) % len(value)
    value[i][j] = value[j][i] = str(rng.randint(0, 5))
    return value


def zeroed(value):
    return [*map(zeroed, value)] if isinstance(value, list) else "0"


def assert_sound(claim, record):
    assert confirms(record)
    others = neighbours(record, random.Random(0))
    harmless = [
        inputs for inputs in others if not is_witness(claim, record["witness"]["n"], inputs)
    ]
    assert harmless
    assert [inputs for inputs in harmless if confirms(record, inputs)] == []


@pytest.mark.parametrize("id", sorted({*IDS} - WITHOUT_ARITHMETIC))
def test_a_script_confirms_its_witness_and_no_harmless_input(id, witnessed):
    assert_sound(catalogue()[id], witnessed[id])


def test_scripts_import_the_standard_library_and_sympy_only_for_irrationals(witnessed):
    for id in {*IDS} - WITHOUT_ARITHMETIC:
        record = witnessed[id]
        imported = {
            getattr(node, "module", None) or node.names[0].name
            for node in ast.walk(ast.parse(script(record, record["witness"])))
            if isinstance(node, ast.Import | ast.ImportFrom)
        }
        needs = {"sympy"} if record["witness"]["program"]["irrational"] else set()
        assert imported - sys.stdlib_module_names == needs


def test_a_script_runs_on_a_bare_python_and_recomputes(witnessed, tmp_path):
    def outcome(code):
        (file := tmp_path / "check.py").write_text(code, "utf-8")
        done = subprocess.run([sys.executable, "-I", "-S", file], capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    record = witnessed["sse.split_lowers"]
    inputs = {"X": [["-3"], ["3"], ["0"]]}
    code = script(record, record["witness"] | {"inputs": record["witness"]["inputs"] | inputs})
    assert outcome(code) == (
        0,
        "sse(X, D) = 18\nsse(X, C) = 18\nConfirmed: these inputs are a counterexample.\n",
    )
    status, output = outcome(code.replace("[[-3], [3], [0]]", "[[-3], [3], [1]]"))
    assert (status, "the conclusion holds" in output) == (1, True)
    assert len(code.splitlines()) < 70


@claim(expect="false")
@forall(X=points(dim=1))
def branching(X):
    if X[0, 0] > X[1, 0]:
        return sorted(X[:, 0])[0] > 0
    return True


@claim(expect="false")
@forall(D=distances())
def irrational(D):
    return log(D[0, 1] + 1) < sqrt(D[0, 1]) - 0.3


@claim(expect="false", min_n=3)
@forall(W=graphs())
def spectral(W):
    return eigenvalues(laplacian(W))[1] > 1


@claim(expect="false", min_n=4, max_n=4)
@forall(W=graphs())
def fiedler(W):
    assume(W[0, 1] > 2 * W[1, 2], "lopsided")
    v = eigenvector(laplacian(W), 1)
    return v[1] < v[2]


@claim(expect="false")
@forall(sign=points(dim=1), F=points(dim=1))
def reserved_names(sign, F):
    return where(sign[0, 0] == 0, 1, F[0, 0] / sign[0, 0]) > 0


@claim(expect="false")
@forall(Cs=chains(2), X=points(dim=1))
def chained(Cs, X):
    assume(len(Cs[0]) > 1, "two blocks")
    return X[Cs[0][0][0], 0] < X[Cs[0][1][0], 0]


@claim(expect="false")
@forall(C=partitions())
def combinatorial(C):
    return every(len(A) != len(B) for A in C for B in C if A != B)


@pytest.mark.parametrize(
    "own", [branching, irrational, spectral, fiedler, reserved_names, chained, combinatorial]
)
def test_a_users_claim_gets_a_script(own):
    assert_sound(own, check(own))


def test_no_script_vouches_for_what_it_cannot_repeat(witnessed):
    @forall(X=points(dim=1))
    def outside(X):
        return len(cluster(lambda X: X[:, 0] > 0, X)) == 1

    for record in [check(outside), *map(witnessed.get, WITHOUT_ARITHMETIC)]:
        assert script(record, record["witness"]) is None
        assert record["witness"]["program"]["missing"]


def test_a_script_says_what_it_takes_as_given():
    @forall(X=points(dim=1), C=partitions())
    def counted(X, C):
        assume(X[0, 0] > 0, "positive")
        return C.n > len(C)

    record = check(counted)
    assert "Taken as given" in script(record, record["witness"])
