"""Proving a claim at one size, shape by shape."""

import gc
import json
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from lemmata.harness.effort import Spent
from lemmata.harness.evaluation import decide, in_domain
from lemmata.harness.evidence import Json
from lemmata.harness.proof.obligations import Frame, Obligation
from lemmata.harness.proof.opening import Opening
from lemmata.harness.proof.refuting import Refuter
from lemmata.harness.proof.smtlib import script
from lemmata.harness.proof.solver import Answer, Solver
from lemmata.harness.proof.symbolic import Symbolic
from lemmata.harness.proof.symmetry import Refuted
from lemmata.harness.proof.terms import Formula, Terms, Unprovable
from lemmata.harness.search import Search
from lemmata.harness.space import Cases, Shape

INSTANCE_SECONDS = 0.2
INSTANCE_TRIES = 20
NOT_BEGUN: Json = {
    "method": "",
    "shapes": 0,
    "obligations": 0,
    "dimensions": [],
    "status": "vacuous",
}


class SizeProof:
    def __init__(self, search: Search, n: int, export: Path | None) -> None:
        self.search, self.space, self.n, self.export = search, search.space, n, export
        self.terms = Terms(search.budget)
        self.symbolic, self.solver = Symbolic(self.terms), Solver(self.terms)
        self.frames: dict[tuple[object, ...], Refuted] = {}
        self.gram_answers: dict[Formula, Answer] = {}
        self.methods: set[str] = set()
        self.shapes = self.obligations = self.doubts = 0

    def run(self, begun: Json | None = None) -> Json:
        """Its entry in the proof. Raises Found, Spent or Unprovable if there is to be none.

        Spent carries the entry for the shapes done so far. Given that as `begun`, a run goes on.
        """
        begun = begun or NOT_BEGUN
        self.shapes, self.obligations = begun["shapes"], begun["obligations"]
        self.methods.update(filter(None, begun["method"].split(", ")))
        # Terms live until the size is done, so Python's sweeps for garbage would find little.
        threshold = gc.get_threshold()
        gc.set_threshold(100_000)
        try:
            self._cover_the_rest()
        except Spent:
            raise Spent(self._entry(begun)) from None
        finally:
            gc.set_threshold(*threshold)
        return self._entry(begun)

    def _cover_the_rest(self) -> None:
        for shape in islice(self.space.shapes(self.n), self.shapes, None):
            self.search.budget.check()
            refuted = self._refuted_at(shape)
            obligation = self._obligation(refuted.frame, shape)
            if not refuted.knows(obligation.escape, shape):
                self._discharge(refuted, shape, obligation.escape)
            if not self.search.evidence.exact.met[self.n] and self.doubts < INSTANCE_TRIES:
                self._seek_instance(refuted, shape, obligation)
            self.shapes += 1

    def _entry(self, begun: Json) -> Json:
        frames = [refuted.frame for refuted in self.frames.values()]
        dimensions = {len(frame.vectors[0]) for frame in frames if frame.vectors}
        met = self.search.evidence.exact.met[self.n] or begun["status"] == "proved"
        doubted = self.doubts or begun["status"] == "unmet"
        return {
            "method": ", ".join(sorted(self.methods - {"simplification"} or self.methods)),
            "shapes": self.shapes,
            "obligations": self.obligations,
            "dimensions": sorted(dimensions.union(begun["dimensions"])),
            "status": "proved" if met else "unmet" if doubted else "vacuous",
        }

    def _refuted_at(self, shape: Shape) -> Refuted:
        key = tuple([shape[name] for name in self.space.numeric])
        if key not in self.frames:
            dimensions = dict(zip(self.space.numeric, key, strict=True))
            frame = Frame(self.search.claim, self.symbolic, self.n, dimensions)
            self.frames[key] = Refuted(Refuter(frame, self.solver, self.gram_answers))
        return self.frames[key]

    def _obligation(self, frame: Frame, shape: Shape) -> Obligation:
        try:
            obligation = frame.obligation(shape)
        except Unprovable:
            # If the predicate simply fails at this shape, exact arithmetic will say how.
            self._attempt_any(shape)
            raise
        # A spot check for predicates that draw random numbers or keep state.
        if self.shapes.bit_count() <= 1 and frame.obligation(shape) != obligation:
            raise Unprovable("two runs of it on the same input differ")
        return obligation

    def _discharge(self, refuted: Refuted, shape: Shape, escape: Formula) -> None:
        frame = refuted.frame
        self.obligations += 1
        if self.export:
            self._write(self.export, frame, shape, escape)
        method, model = refuted.refute(escape)
        if method:
            self.methods.add(method)
            return
        case = None if model is None else frame.case(shape, model)
        if case and self._attempt(case) and decide(self.search.claim, case).margin[0] == 0:
            raise Unprovable(f"it is undefined at {json.dumps(self.space.to_json(case))}")
        if "eigenvalue" in self.terms.kinds(escape):
            raise Unprovable("it uses eigenvalues")
        self.search.budget.check()
        raise Unprovable(
            "the solver could not decide"
            if model is None
            else "the solver finds it false, but at no rational input that is confirmed"
        )

    def _attempt(self, case: Cases) -> bool:
        """Let exact arithmetic judge a case in the domain. Raises Found at a witness."""
        if within := in_domain(self.search.claim, case):
            self.search.attempt_exactly(case)
        return within

    def _attempt_any(self, shape: Shape) -> None:
        self._attempt(self.space.sample(self.n, shape, 1, self.search.rng).exact())

    def _seek_instance(self, refuted: Refuted, shape: Shape, obligation: Obligation) -> None:
        """Refute the premises at this shape, or else try to meet them."""
        if refuted.knows(obligation.premises, shape):
            return
        self._attempt_any(shape)
        if not self.search.evidence.exact.met[self.n]:
            method, model = refuted.refute(obligation.premises, INSTANCE_SECONDS)
            self.doubts += not method
            if model is not None:
                self._attempt(refuted.frame.case(shape, model))

    def _write(self, folder: Path, frame: Frame, shape: Shape, escape: Formula) -> None:
        claim, terms = self.search.claim, self.terms
        plain = {name: kind.to_json(shape[name]) for name, kind in self.space.discrete.items()}
        comment = [
            f"{json.dumps(claim.id)} at n = {self.n}, with {json.dumps(plain)}.",
            "unsat: no input of this shape is a witness, and none leaves the claim undefined.",
        ]
        if "eigenvalue" in terms.kinds(escape):
            comment.append("Eigenvalues are bound only loosely here, so sat shows nothing.")
        formula = Opening(terms, "sqrt", "eigenvalue").opened(terms.both(frame.domain, escape))
        file = folder / quote(claim.id, safe="")[:150] / f"n{self.n}-{self.obligations}.smt2"
        file.parent.mkdir(parents=True, exist_ok=True)
        for earlier in file.parent.glob(f"n{self.n}-*.smt2") if self.obligations == 1 else ():
            earlier.unlink()
        file.write_text(script(terms, formula, "\n".join(comment)))
