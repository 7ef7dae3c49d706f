"""The sum of squared errors along the lattice of clusterings."""

from lemmata import assume, claim, forall, partitions, points, proper, refinements, sse

PAPER = (
    "Rebagliati, Strict Monotonicity of Sum of Squares Error and Normalized Cut "
    "in the Lattice of Clusterings"
)


@claim(source=f"{PAPER}: Theorem 9", standing="text")
@forall(X=points(), C=partitions(), D=refinements("C", splits=1))
def proper_split_lowers(X, C, D):
    """Splitting one cluster in two strictly lowers SSE, if the result is proper."""
    assume(proper(X, D), "D is proper")
    return sse(X, D) < sse(X, C)
