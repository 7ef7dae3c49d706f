"""Seconds on the clock through each way in, start-up included: `python benchmarks/interfaces.py`.

The large inputs have ten times the usual size. It needs a quiet machine.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLAIMS = """
from lemmata import *

@claim(max_n={max_n}, expect={expect!r})
@forall(X=points(), C=partitions())
def subject(X, C):
    return {conclusion}
"""
SUBJECTS = {
    "an easy false claim": ("false", "sse(X, C) < sse(X, [range(len(X))]) / 2"),
    "a true claim": ("true", "sse(X, C) <= sse(X, [range(len(X))])"),
    "the same with `min`": ("true", "sse(X, C) == min(sse(X, C), sse(X, [range(len(X))]))"),
}
WAYS = {
    "command": ["-m", "lemmata", "check", "mine.py", "--fresh"],
    "pytest": ["-m", "pytest", "mine.py"],
    "library": ["-c", "import lemmata, mine; assert not lemmata.check(mine.subject)['surprise']"],
}


def seconds(arguments, folder, runs=1):
    def once():
        start = time.monotonic()
        subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, check=True)
        return time.monotonic() - start

    return min(once() for _ in range(runs))


def main(folder):
    print("| claim | max_n | " + " | ".join(WAYS) + " |\n|---|--:|--:|--:|--:|")
    for name, (expect, conclusion) in SUBJECTS.items():
        for max_n in (8, 80):
            text = CLAIMS.format(max_n=max_n, expect=expect, conclusion=conclusion)
            (folder / "mine.py").write_text(text)
            times = " | ".join(f"{seconds(way, folder):.1f}" for way in WAYS.values())
            print(f"| {name} | {max_n} | {times} |", flush=True)
    for command in ("--help", "list"):
        print(f"\nlemmata {command}: {seconds(['-m', 'lemmata', command], folder, 5):.2f} s")
    (folder / "test_other.py").write_text("def test():\n    assert 1 + 1 == 2\n")
    run = ["-m", "pytest", "test_other.py"]
    added = seconds(run, folder, 9) - seconds([*run, "-p", "no:lemmata"], folder, 9)
    print(f"\nThe plugin adds {1000 * added:.0f} ms to an unrelated pytest run.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
