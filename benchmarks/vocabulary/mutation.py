"""Break each definition on purpose (a sign, a factor, a tie), and see whether a test notices.

    python -m benchmarks.vocabulary.mutation [MODULE[.FUNCTION] ...]

Pytest collects tests/definitions once. Each mutant lives only in the memory of a forked process,
so no file is changed, and it faces only the tests that run the broken line.
"""

import ast
import gc
import importlib
import io
import os
import pickle
import pkgutil
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from copy import copy
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType

import pytest
from _pytest.runner import runtestprotocol

from lemmata import definitions

TESTS = Path(__file__).parents[2] / "tests" / "definitions"
# Left out: tests that compare a definition with itself, or that look only at errors.
SELECTION = "docstring or not (every_definition or bad_input or vocabulary_page)"
CPU_SECONDS, MEMORY = 10, 4 << 30
NO_FORMULAS = ("arrays", "implementations", "reasons")
MODULES = [
    importlib.import_module(f"{definitions.__name__}.{module.name}")
    for module in pkgutil.iter_modules(definitions.__path__)
    if module.name not in NO_FORMULAS
]
SOURCES = {module.__file__: Path(module.__file__).read_text("utf-8") for module in MODULES}


def both_ways(*pairs):
    return {a: b for pair in pairs for a, b in (pair, pair[::-1])}


OPERATORS = both_ways(
    (ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.BitAnd, ast.BitOr),
    (ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq),
)  # fmt: skip
METHODS = both_ways(("min", "max"), ("any", "all"), ("argmin", "argmax"))
FUNCTIONS = both_ways(("minimum", "maximum"), ("every", "some"), ("argmin", "argmax"))
LANGUAGE = "__import__('lemmata')"

EQUIVALENT = {
    # Either way leads to the same result, and one is only quicker.
    "comparison.matching_distances: (k := max(map(len, clusterings))) >= FEW_BLOCKS",
    "comparison._heaviest_matching: table.shape[1] >= len(table)",
    "cuts.connected: len(W) + 1",
    "linalg.squared_singular_values: rows < columns",
    "linkage._linkage: step <= n - 2",
    "linkage._linkage: n + 2",
    "optima._truths: set(map(type, listed)) < {bool, np.bool_}",
    "optima._some: good.all()",
    "optima._some: good.any()",
    "prominence.strongly_stable: 1 <= len(K) < len(D)",
    "prominence.strongly_stable: 1 < len(K) <= len(D)",
    "samples._on_support: len(drawn) < self.k",
    "sse._scatter: len(X) < MAX_TABLE_POINTS",
    "sse._scatter: len(X.memo or ()) >= 5 * len(X)",
    "sse._scatter: 5 / len(X)",
    "sse._scatter: 6 * len(X)",
    "tiebreaks._crosses: len(C) >= 1",
    # The two sides are never equal.
    "graph_measures.matching_number: squares >= RANK_TOLERANCE",
    "instability.output_probabilities: "
    "scores >= number(2 * theirs.sum(1)[:, None] - 1, labels.arithmetic) / 2",
    "linkage._merge: A <= B",
    # The sign or the factor is that of a zero, of both sides of a comparison, or of a power of −1.
    "derivatives.tensor: return number(np.zeros((*self.shape, *[self.n] * k), dtype=int)) * 2",
    "derivatives.__add__: part - np.zeros(sums[0].shape, dtype=int)",
    "kmeans._offsets: return ((sizes[:, None, None] * points - sums[:, None]) ** 2).sum(2) * 2",
    "kmeans._prices: return prices * 2",
    "linalg.determinant: row - at",
    "risks.weights: self.member @ self.w - self.padding",
    # It is still above every cost.
    "linkage._linkage: 3 * abs((top := costs.max())) + top",
    "linkage._linkage: 4 * abs((top := costs.max()))",
}
"""Mutants that change no result, by a model's reading of each."""


def changed(node, **fields):
    twin = copy(node)
    vars(twin).update(fields)
    return twin


def expression(text):
    return ast.parse(text, mode="eval").body


def faults(node, returns):
    """The wrong nodes that could stand in this one's place."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield changed(node, op=OPERATORS[type(op)]())
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(power)):
            yield changed(node, right=ast.Constant(power + 1))
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                if type(op) in OPERATORS:
                    yield changed(node, ops=[*ops[:at], OPERATORS[type(op)](), *ops[at + 1 :]])
        case ast.UnaryOp(op=ast.USub() | ast.Invert()) if type(node.operand) is not ast.Constant:
            yield node.operand
        case ast.Call(func=ast.Attribute(attr=name)) if name in METHODS:
            yield changed(node, func=changed(node.func, attr=METHODS[name]))
        case ast.Call(func=ast.Name(name)) if name in FUNCTIONS:
            yield changed(node, func=expression(f"{LANGUAGE}.{FUNCTIONS[name]}"))
        case ast.Return(value) if returns == "Number":
            yield ast.Return(ast.BinOp(value, ast.Mult(), ast.Constant(2)))
        case ast.Return(value) if returns == "Proposition":
            yield ast.Return(ast.UnaryOp(ast.Invert(), value))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div):
        for side in ("left", "right"):
            if isinstance(factor := getattr(node, side), ast.Constant):
                yield changed(node, **{side: ast.Constant(factor.value + 1)})


def sites(parent, function=None):
    """Each node of a function's mathematics, with its function and the list or node that has it."""
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "decorator_list", "args") and not isinstance(
            parent, ast.Call
        ):
            continue
        for at, node in enumerate(value) if isinstance(value, list) else [(field, value)]:
            if not isinstance(node, ast.AST) or is_bookkeeping(node):
                continue
            if function:
                yield function, node, value if isinstance(value, list) else vars(parent), at
            yield from sites(
                node, function or (node if isinstance(node, ast.FunctionDef | ast.Lambda) else None)
            )


def is_bookkeeping(node):
    """A check of the input, a test of a type, or the counting of work."""
    refuses = isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise) and not node.orelse
    start = isinstance(node, ast.AugAssign | ast.Call) and ast.unparse(node)
    return (
        refuses
        or isinstance(node, ast.Raise)
        or (start and start.startswith(("METER", "isinstance")))
    )


def mutants(filename):
    """Each one's function, description, lines and syntax tree, which lasts until the next."""
    tree = ast.parse(SOURCES[filename])
    for function, node, holder, at in list(sites(tree)):
        returns = getattr(getattr(function, "returns", None), "id", None)
        for fault in faults(node, returns):
            for part in ast.walk(fault):
                if getattr(part, "lineno", 1) == 1:
                    ast.copy_location(part, node)
            holder[at] = fault
            name = f"{Path(filename).stem}.{getattr(function, 'name', 'lambda')}"
            yield name, ast.unparse(fault), range(node.lineno, node.end_lineno + 1), tree
            holder[at] = node


def codes(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


def install(tree, filename, functions):
    """Give the module's live functions the tree's code."""
    new = {(c.co_qualname, c.co_firstlineno): c for c in codes(compile(tree, filename, "exec"))}
    for function in functions:
        if (old := function.__code__).co_filename == filename:
            function.__code__ = new[old.co_qualname, old.co_firstlineno]


def forked(task):
    """The task's result, or None if its process dies."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            sys.stdout = sys.stderr = io.StringIO()
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(pickle.dumps(task()))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None


def passes(test):
    return not any(report.failed for report in runtestprotocol(test, log=False))


def coverage(tests):
    """For each line of a definition, the tests that run it, quickest first."""
    runners, seconds = defaultdict(set), {}

    def trace(frame, *_):
        if (filename := frame.f_code.co_filename) in SOURCES:
            runners[filename, frame.f_lineno].add(position)
            return trace
        return None

    for position, test in enumerate(tests):
        clear_caches()
        start = time.process_time()
        sys.settrace(trace)
        if not passes(test):
            return test.nodeid
        seconds[position] = time.process_time() - start
    return {line: sorted(among, key=seconds.get) for line, among in runners.items()}


def clear_caches():
    for module in MODULES:
        for function in vars(module).values():
            if hasattr(function, "cache_clear"):
                function.cache_clear()


def first_to_fail(tree, filename, functions, tests, order):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    install(tree, filename, functions)
    clear_caches()
    for position in order:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        if not passes(tests[position]):
            return position
    return "survived"


class Mutation:
    """A pytest plugin that takes over the running of the collected tests."""

    def __init__(self, chosen):
        self.chosen, self.tally = tuple(chosen or [""]), Counter()

    def pytest_runtestloop(self, session):
        tests = session.items
        runners = "collection" if session.testsfailed else forked(lambda: coverage(tests))
        if not isinstance(runners, dict):
            pytest.exit(f"the tests must pass before anything is broken, but {runners} fails", 2)
        functions = [f for f in gc.get_objects() if type(f) is FunctionType]
        functions = [f for f in functions if f.__code__.co_filename in SOURCES]
        gc.freeze()
        killers = Counter()
        for filename in SOURCES:
            for name, fault, lines, tree in mutants(filename):
                if not name.startswith(self.chosen):
                    continue
                order = dict.fromkeys(
                    t for line in lines for t in runners.get((filename, line), ())
                )
                order = sorted(order, key=lambda t, name=name: -killers[name, t])

                outcome = forked(partial(first_to_fail, tree, filename, functions, tests, order))
                killers[name, outcome] += 1
                self.record(f"{name}: {fault}", outcome)
        return True

    def record(self, mutant, outcome):
        if outcome == "survived":
            outcome = "equivalent" if mutant in EQUIVALENT else "survived"
        else:
            outcome = "hung or crashed" if outcome is None else "killed"
        if outcome not in ("killed", "equivalent"):
            print(f"{outcome}: {mutant}", flush=True)
        self.tally[outcome] += 1


if __name__ == "__main__":
    mutation = Mutation(sys.argv[1:])
    options = ["-qq", "-s", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", "-k", SELECTION]
    status = pytest.main([str(TESTS), *options], plugins=[mutation])
    tally = mutation.tally
    print(f"{tally.total()} mutants:", ", ".join(f"{n} {what}" for what, n in tally.most_common()))
    sys.exit(status or bool(tally["survived"]) or not tally)
