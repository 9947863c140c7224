"""A small brief with drafts and evaluations for it, shared by the tests of the workshop."""

import json
from pathlib import Path

from arbitre import Brief

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"

BRIEF = Brief(
    facts="Nimbus looks after your computers for £89 a month. The contract runs for 12 months.",
    language="en",
    words=(8, 30),
    must_include=["Nimbus"],
)
GOOD = "Nimbus looks after your computers for £89 a month, on a 12-month contract."
ALSO_GOOD = "For £89 a month, Nimbus keeps your computers running."
PASS = {"scores": {"clarity": 5, "relevance": 4, "style": 4}}
WEAK = {"scores": {"clarity": 2, "relevance": 4, "style": 4}, "remarks": ["Put the price first."]}


def faulty(price):
    return GOOD.replace("£89", f"£{price}")


def script(**replies):
    """Write a script in the current folder and give its spec."""
    Path("script.yaml").write_text(json.dumps(replies), encoding="utf-8")
    return "script:script.yaml"


def events(path="trace.jsonl"):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
