"""Partitions and their lattice, against SymPy, NetworkX and sets."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import squareform
from sympy.utilities.iterables import multiset_partitions

from lemmata import (
    Assignment,
    Partition,
    all_partitions,
    bottom,
    join,
    meet,
    membership,
    number,
    pairs,
    refines,
    together,
    top,
)
from lemmata.definitions.partitions import count_partitions

PAIRS = list(product(all_partitions(4), repeat=2))


def as_sets(C):
    return frozenset(map(frozenset, C))


@pytest.mark.parametrize(("n", "k"), [(1, 1), (4, 2), (5, 3), (5, 5), (6, None)])
def test_all_partitions_are_sympys(n, k):
    theirs = {as_sets(C) for C in multiset_partitions(list(range(n)), k)}
    assert {as_sets(C) for C in all_partitions(n, k)} == theirs
    assert len(all_partitions(n, k)) == count_partitions(n, k) == len(theirs)


def test_too_many_partitions_are_refused():
    with pytest.raises(ValueError, match="4,213,597"):
        all_partitions(12)


def test_a_partition_keeps_its_order_but_equality_ignores_it():
    C = Partition([[3, 1], [0, 2]])
    assert list(C) == [(1, 3), (0, 2)]
    assert C.labels.tolist() == [1, 0, 1, 0]
    assert len({C, Partition.from_labels("abab"), Partition.from_labels("aabb")}) == 2


def test_refinement_is_inclusion_of_blocks():
    for C, D in PAIRS:
        expected = all(any(B <= A for A in as_sets(C)) for B in as_sets(D))
        assert refines(D, C) == expected
        assert bool(refines(Assignment(membership(D)), C)) == expected


def test_a_computed_partition_ignores_empty_slots_and_their_order():
    computed = Assignment([[False, True, False], [False] * 3, [True, False, True]])
    assert list(computed) == [(1,), (0, 2)]
    assert [bool(computed == C) for C in all_partitions(3)] == [False, False, True, False, False]


def test_pairs_are_in_scipys_order():
    assert pairs(squareform(np.arange(1, 7))).tolist() == [1, 2, 3, 4, 5, 6]
    assert np.flatnonzero(pairs(together([[0, 3], [1], [2]])).plain()).tolist() == [2]


def test_the_meet_has_the_intersections_of_blocks():
    for C, D in PAIRS:
        assert as_sets(meet(C, D)) == {A & B for A in as_sets(C) for B in as_sets(D) if A & B}


def test_the_join_has_the_components_of_both():
    for C, D in product(all_partitions(5), repeat=2):
        both = nx.Graph()
        for block in (*C, *D):
            nx.add_path(both, block)
        assert as_sets(join(C, D)) == as_sets(nx.connected_components(both))


def test_bottom_and_top():
    assert list(bottom(2)) == [(0,), (1,)]
    assert list(top(2)) == [(0, 1)]


@pytest.mark.parametrize("operation", [meet, join])
@pytest.mark.parametrize("other", [[[0, 1]], [[0, 1], [1]], [[1, 2, 3]]])
def test_partitions_of_different_points_are_refused(operation, other):
    with pytest.raises(ValueError, match="same points"):
        operation([[0], [1, 2]], other)


@pytest.mark.parametrize("operation", [meet, join])
def test_computed_partitions_meet_and_join_like_plain_ones(operation):
    for C, D in PAIRS[::3]:
        assert operation(Assignment(membership(C)), D).plain() == operation(C, D)


def test_inequality_of_plain_and_computed_partitions():
    for C, D in PAIRS[::4]:
        differ = as_sets(C) != as_sets(D)
        assert (C != D) == bool(Assignment(membership(C)) != D) == differ


def test_no_points_have_one_partition():
    assert all_partitions(0) == ([],)
    assert count_partitions(0, 0) == 1
    assert all_partitions(2, 3) == all_partitions(2, 0) == all_partitions(2, -1) == ()


def test_masks_and_indices_mix():
    assert meet([number([1, 0, 1, 0]) > 0, [1], [3]], top(4)).plain() == [[0, 2], [1], [3]]


def test_a_mask_leaves_a_point_out_only_where_it_is_false():
    with pytest.raises(ValueError, match="same points"):
        refines([number([1, 0]) > 0], top(2))
    assert repr(refines([1 / number([1, 0]) > 0], bottom(2))) == "undefined"


def test_a_partly_undefined_partition_has_no_description():
    assert Assignment([1 / number([1, 0]) > 0]).described() == {}
