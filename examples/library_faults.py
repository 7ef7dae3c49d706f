"""Four things that SciPy and scikit-learn should do, and do not.

    lemmata check examples/library_faults.py

Each claim is expected false, so a library that mends its fault shows up as a surprise.
"""

from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from lemmata import (
    assume,
    claim,
    cluster,
    distances,
    distinct,
    euclidean_distances,
    forall,
    matrices,
    maximum,
    measure,
    minimum,
    partitions,
    points,
    silhouette,
    together,
    where,
)


def centroid_cut(X):
    return cut_tree(linkage(X, "centroid"), n_clusters=2)


def single_cut(D):
    return cut_tree(linkage(squareform(D), "single"), n_clusters=2)


@claim(expect="false", min_n=3, max_n=6)
@forall(X=points())
def cut_tree_gives_two_clusters(X):
    """Centroid linkage, cut at two clusters, has two clusters."""
    return len(cluster(centroid_cut, X)) == 2


@claim(expect="false", min_n=3, max_n=6)
@forall(D=distances(), E=distances())
def single_linkage_is_consistent(D, E):
    """Shrinking distances within its two clusters, and stretching the rest, changes nothing."""
    C = cluster(single_cut, D)
    enhanced = where(together(C), minimum([D, E], 0), maximum([D, E], 0))
    return cluster(single_cut, enhanced) == C


@claim(expect="false", min_n=3, max_n=6)
@forall(X=points(dim=1, distinct=False), starts=matrices(columns=1))
def kmeans_uses_every_centre(X, starts):
    """Run to the end from three distinct centres, k-means splits three distinct values in three."""
    centres = starts[:3]
    assume(distinct(centres), "the centres differ")
    assume(len({x for (x,) in X}) >= 3, "there are three distinct points")
    assume(maximum(abs(X)) + maximum(abs(centres)) <= 100, "the numbers are small")
    assume(all(x % 1 == 0 for (x,) in X), "the points are integers, so none nearly coincide")
    return len(cluster(KMeans(3, n_init=1, tol=0, random_state=0), X, init=centres)) == 3


@claim(expect="false", min_n=3, max_n=6)
@forall(X=points(dim=1), C=partitions(k=2))
def silhouette_score_is_the_silhouette(X, C):
    """scikit-learn's silhouette is right to one decimal place."""
    exact = silhouette(euclidean_distances(X), C)
    computed = measure(silhouette_score, X, C)
    return abs(computed - exact) <= 0.1
