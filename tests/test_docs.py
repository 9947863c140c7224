"""The examples of the docs run, and their links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.offer import EXAMPLES, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_python_of_a_page_runs(page):
    shutil.copytree(EXAMPLES, "examples")
    Path("page.py").write_text("\n".join(blocks(page)), encoding="utf-8")
    ran = subprocess.run([sys.executable, "page.py"], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr


def test_the_readme_shows_what_its_commands_print(cli):
    shutil.copytree(EXAMPLES, "examples")
    shown = re.findall(
        r"^```console\n\$ arbitre (.*?)\n(.*?)^```", (ROOT / "README.md").read_text("utf-8"), re.S | re.M
    )
    assert len(shown) == 2
    assert [cli(*shlex.split(command)).out for command, _ in shown] == [printed for _, printed in shown]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
