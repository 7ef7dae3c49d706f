"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def python_on(page):
    return "\n\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


@pytest.mark.parametrize("page", [*filter(python_on, PAGES)], ids=lambda page: page.name)
def test_the_examples_run_and_get_their_verdicts(page, tmp_path):
    (tmp_path / "mine.py").write_text(code := python_on(page), "utf-8")
    has_tests = re.search(r"^(@forall|@exists|def test_)", code, re.M)
    for command in [["mine.py"], ["-m", "pytest", "-q", "mine.py"]][: 2 if has_tests else 1]:
        run = subprocess.run(
            [sys.executable, *command], cwd=tmp_path, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_to_files(page):
    prose = re.sub(
        r"^```.*?^```|`[^`\n]*`|\$[^$]*\$", "", page.read_text("utf-8"), flags=re.M | re.S
    )
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
