"""Claims, arithmetics, engines and verdicts. Nothing here knows about clustering."""
