"""Any text, with any markup, gets a verdict whose spans index it and its facts.

pip install atheris && python fuzz/checks.py -max_total_time=180
"""

import json
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["arbitre"]):
    from arbitre import Brief, check
    from arbitre.errors import BriefError

CORPUS = Path(__file__).parents[1] / "benchmarks" / "data" / "copy.jsonl"
ROWS = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]
# Random bytes would seldom make a figure or a tag, so texts are strung from such pieces and from real words.
PIECES = [
    *["", " ", "\n", "\n  - ", ": ", ", ", ". ", " | ", "-", "/", "(", ")", " x ", "+", "\u0301", "\u00a0", "½", "²"],
    *["0", "1", "2", "7", "12", "31", "100", "1,200", "0.5", "2027", "9999", "29/02", "10:30", "PT2H", "9" * 60],
    *["€", "£", "%", " h", " cm", " kg", " k", " HT", " a month", " par jour", " to ", " à ", " May ", " lundi "],
    *[" one ", " half ", " zéro ", " save ", " total ", " soit ", " from ", " was ", " not ", " free ", " each "],
    *["<p>", "</p>", "<li>", "<td>", "<tr>", "<del>", "<sup>", "<a href='https://a.example'>", "<!--", "<", ">"],
    *["&amp;", "&#10;", "&#1;", "\\n", "**", "_", "`", "# ", "~~", "[", "](", "|---|", "size: ", "price: "],
]


def strung(source, real):
    words = real.split(" ")
    pieces = []
    for _ in range(source.ConsumeIntInRange(0, 30)):
        kind = source.ConsumeIntInRange(0, 9)
        if kind == 0:
            pieces.append(source.ConsumeUnicode(3))
        elif kind < 3:
            at = source.ConsumeIntInRange(0, len(words))
            pieces.append(f" {' '.join(words[at : at + 5])} ")
        else:
            pieces.append(source.PickValueInList(PIECES))
    return "".join(pieces)


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    row = source.PickValueInList(ROWS)
    field = {"format": source.PickValueInList(["plain", "markdown", "html"]), "words": [5, 40]}
    field |= {"items": [1, 3]} if source.ConsumeBool() else {}
    text, facts = strung(source, row["text"]), strung(source, row["text"])
    try:
        brief = Brief(**row["brief"] | {"facts": facts or row["brief"]["facts"], "fields": {"text": field}})
    except BriefError:
        return
    verdict = check({"text": text}, brief)
    for one in (*verdict.findings, *verdict.evidence):
        assert one.start is None or text[one.start : one.end] == one.quote
    for fact in (fact for one in verdict.evidence for fact in one.facts):
        assert fact.start is None or brief.facts_text[fact.start : fact.end] == fact.quote
    assert all(0 <= one.start <= one.end <= len(text) for one in verdict.sentences)


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
