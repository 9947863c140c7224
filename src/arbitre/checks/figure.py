"""Each figure of the text has its value in the brief."""

import re
from collections.abc import Iterator

from arbitre.brief import Brief
from arbitre.checks.wording import located
from arbitre.languages import say
from arbitre.verdict import Evidence, Fact, Finding

_NUMBER = re.compile(r"\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?!\d)|\d+(?:[.,]\d+)?")


def judge(text: str, brief: Brief, *, derive: bool) -> Iterator[Finding | Evidence]:
    facts = {_value(m[0]): Fact(m[0]) for m in _NUMBER.finditer("\n".join((brief.task, *brief.must_include)))}
    facts |= {_value(m[0]): Fact(m[0], *m.span()) for m in _NUMBER.finditer(brief.facts_text)}
    for match in _NUMBER.finditer(text):
        if fact := facts.get(_value(match[0])):
            yield Evidence(match[0], *match.span(), (fact,))
        else:
            advice = say(brief.language, "findings.figure.invented")
            yield located("figure", "error", text, match.span(), advice, brief.language)


def _value(number: str) -> float:
    return float("".join(number.split()).replace(",", "."))
