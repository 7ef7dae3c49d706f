"""How long the pages take to build: `python benchmarks/reports.py lemmata-report/results.json`."""

import json
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from lemmata.reports.site import write_pages


def copied(record: dict, copy: int) -> dict:
    """Each copy of the catalogue links only to itself."""
    return record | {
        "id": f"{record['id']}_{copy}",
        "repair": record["repair"] and f"{record['repair']}_{copy}",
        "uses": [f"{used}_{copy}" for used in record["uses"]],
    }


results = json.loads(Path(sys.argv[1]).read_bytes())
records = results["claims"]
for count in (len(records), 1000):
    claims = [copied(r, i // len(records)) for i, r in enumerate(islice(cycle(records), count))]
    with TemporaryDirectory() as folder:
        started = time.process_time()
        write_pages(results | {"claims": claims}, Path(folder))
        print(f"{count:,} claims: {time.process_time() - started:.1f} CPU-seconds")
