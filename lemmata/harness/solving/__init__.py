"""Solving a claim's equations: in floats first, and then for rationals."""
