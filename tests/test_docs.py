"""The examples of the docs run, their names are pinned, and their links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
import yaml

import arbitre
from arbitre.models.usage import FailureKind
from arbitre.verdict import Code
from tests import reference
from tests.offer import EXAMPLES, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
ENGLISH, FRENCH = ROOT / "README.md", ROOT / "README.fr.md"
PINNED = set((ROOT / "tests/released/surface.txt").read_text("utf-8").splitlines())


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith(("arbitre ", "scripts/run "))]


@each([page for page in PAGES if blocks(page, "python")])
def test_the_python_of_a_page_runs(page):
    shutil.copytree(EXAMPLES, "examples")
    Path("page.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    ran = subprocess.run([sys.executable, "page.py"], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr


@each([ENGLISH, FRENCH, *(ROOT / f"docs/{name}.md" for name in ("shops", "batch", "assistant", "trace"))])
def test_the_commands_of_a_page_succeed_in_order(cli, page):
    shutil.copytree(EXAMPLES, "examples")
    shutil.copy(EXAMPLES / "shop/products.csv", ".")
    ran = [cli(*command) for command in commands(page)]
    assert {one.status for one in ran} == {0}, [one.err for one in ran]


@each([ENGLISH, FRENCH])
def test_a_readme_shows_what_its_command_prints(cli, page):
    shutil.copytree(EXAMPLES, "examples")
    [shown] = blocks(page, "console")
    command, _, printed = shown.removeprefix("$ arbitre ").partition("\n")
    assert cli(*shlex.split(command)).out == printed


def test_every_example_of_a_brief_is_valid():
    examples = blocks(ROOT / "docs/brief.md", "yaml")
    assert len([arbitre.Brief(**yaml.safe_load(example)) for example in examples]) == 4


@pytest.mark.parametrize(("text", "status"), [("£540 a year plus VAT", 0), ("£45 a week", 1)])
def test_the_workflow_for_ci_passes_a_true_text_and_annotates_a_false_one(cli, text, status):
    brief, workflow = blocks(ROOT / "docs/ci.md", "yaml")
    Path("brief.yaml").write_text(brief, encoding="utf-8")
    Path("texts").mkdir()
    Path("texts/pricing.txt").write_text(f"The Team plan costs {text}.", encoding="utf-8")
    *arguments, pattern = shlex.split(yaml.safe_load(workflow)["jobs"]["texts"]["steps"][-1]["run"])
    ran = cli(*arguments[arguments.index("arbitre") + 1 :], *(path.as_posix() for path in Path().glob(pattern)))
    assert (ran.status, ran.out.count("::error file=texts/pricing.txt,line=1")) == (status, status)


def test_the_french_readme_has_the_sections_commands_links_and_figures_of_the_english_one():
    def outline(page):
        text = re.sub(r"^```console.*?^```", "```", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)
        # Each has the examples of its own language, and a link to the other.
        text = text.replace("examples/offer", "examples/product").replace(" --language fr", "").replace(".fr.md", ".md")
        return re.findall(r"^#+ |^- |^\||\n\n|^```.*?```|`.+?`|\]\(.+?\)|\d+", text, re.DOTALL | re.MULTILINE)

    assert outline(FRENCH) == outline(ENGLISH)


def names_shown(text):
    """Yield each Python name, option and route of a page as surface.txt spells it."""
    # `arbitre.status` is a column of a batch's output.
    yield from set(re.findall(r"(?<![\w./])arbitre(?:\.\w+)+", text)) - {"arbitre.adk", "arbitre.status"}
    for module, names in re.findall(r"from (arbitre[\w.]*) import (.+)", text):
        yield from (f"{module}.{name}" for name in names.split(", "))
    for kind, member in re.findall(rf"`({'|'.join(reference.TYPES)})\.(\w+)", text):
        yield f"({kind}).{member}" if kind in reference.RETURNED else f"arbitre.{kind}.{member}"
    for command, rest in re.findall(r"(?:^|`|\$ |SOURCE )arbitre (\w+)([^`\n]*--[^`\n]*)", text, re.MULTILINE):
        yield from (f"$ {command} {flag}" for flag in re.findall(r" (--\w[\w-]*)", rest))
    yield from re.findall(r"POST /[\w/]+", text)


def test_every_name_that_the_docs_show_is_pinned():
    shown = {name for page in PAGES for name in names_shown(page.read_text("utf-8"))}
    assert {"arbitre.adk.GatePlugin", "(Failure).kind", "$ check --strict", "POST /api/ask"} <= shown
    assert shown - PINNED == set()


def test_every_code_and_kind_of_failure_is_documented():
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/checks.md").read_text("utf-8"), re.MULTILINE)
    codes = {f"{rule}.{ending}" for rule, endings in rows for ending in re.findall(r"`(\w+)`", endings)}
    assert codes == set(get_args(Code))
    assert set(get_args(FailureKind)) <= set(re.findall(r"`(\w+)`", (ROOT / "docs/models.md").read_text("utf-8")))


@each(PAGES)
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
