"""The catalogue from scratch, on several seeds: verdicts, witness sizes and time.

python benchmarks/catalogue.py [SEED ...]
"""

import json
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

AUDITED = Path(__file__).parents[1] / "tests/catalogue/audited.toml"


def main(seeds):
    listed = tomllib.loads(AUDITED.read_text("utf-8"))
    print("| seed | claims | seconds | surprises | witnesses above the listed n |")
    print("|--:|--:|--:|---|---|")
    for seed in seeds:
        with tempfile.TemporaryDirectory() as out:
            command = ["lemmata", "check", "--fresh", "--seed", seed, "--out", out]
            start = time.monotonic()
            subprocess.run([sys.executable, "-m", *command], capture_output=True)
            seconds = time.monotonic() - start
            claims = json.loads(Path(out, "results.json").read_text("utf-8"))["claims"]
        surprises = [c["id"] for c in claims if c["surprise"]]
        large = [
            c["id"]
            for c in claims
            if c["witness"] and c["witness"]["n"] > listed.get(c["id"], {}).get("n", c["max_n"])
        ]
        named = " | ".join(", ".join(ids) or "none" for ids in (surprises, large))
        print(f"| {seed} | {len(claims)} | {seconds:.0f} | {named} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or "01234")
