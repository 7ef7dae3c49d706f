"""Check claims about clustering."""
