"""Sweeps: short units of work, run for hours, whose results add up in a folder."""
