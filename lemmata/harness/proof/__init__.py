"""Proofs: with its shape fixed, a claim is a formula over the reals, which a solver can settle."""
