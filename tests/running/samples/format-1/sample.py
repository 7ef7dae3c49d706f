"""The claims that were swept into `folder`. Every later version must still open that folder."""

import os

from lemmata import assume, choices, claim, forall, partitions, points, proper, refinements, sse


@claim(expect="false")
@forall(X=points(), C=partitions(), D=refinements("C"))
def refining_lowers_sse(X, C, D):
    return sse(X, D) < sse(X, C)


@claim(min_n=3, max_n=7)
@forall(X=points(dim=1), C=partitions(), D=refinements("C", splits=1))
def proper_split_lowers_sse(X, C, D):
    assume(proper(X, D), "D is proper")
    return sse(X, D) < sse(X, C)


@forall(k=choices(1, 2))
def crashes(k):
    return k == 1 or os._exit(3)
