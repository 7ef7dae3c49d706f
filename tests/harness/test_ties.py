from lemmata import assume, check, claim, cover, distances, every, forall, pairs


def test_ties_reach_an_equation_and_a_rare_kind_of_case():
    @claim(min_n=5, max_n=5, effort=3)
    @forall(D=distances())
    def regular(D):
        assume(every(D.sum(1) == D[0].sum()), "all rows have one sum")
        cover(pairs(D).max() == 5 * pairs(D).min(), "entries in the ratio 5")
        return D.sum() == 5 * D[0].sum()

    result = check(regular, engine="ties")
    assert result["verdict"] == "survived"
    assert result["covers"][0]["exact"] > 0


def test_ties_give_up_on_a_premise_that_never_holds():
    @forall(D=distances())
    def vacuous(D):
        assume(D[0, 1] < 0, "a negative distance")
        return True

    assert check(vacuous, engine="ties")["reason"] == "no case met the premise: a negative distance"
