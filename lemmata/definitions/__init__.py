"""The vocabulary. Each definition is written once, in the claim language."""
