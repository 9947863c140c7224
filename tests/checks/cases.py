"""Cases as lines of "facts => text". In a text, [[...]] marks the words that a finding must touch."""

import re

import pytest

from arbitre import Brief, check


def cases(language, table):
    rows = [line.strip().replace("⏎", "\n").split(" => ") for line in table.strip().splitlines()]
    return [pytest.param(facts, text, language, id=text[:50]) for facts, text in rows]


def judge(facts, marked, language):
    """The verdict on the text, and the severities of the findings that touch its marks."""
    text = marked.replace("[[", "").replace("]]", "")
    verdict = check(text, Brief(facts=facts, language=language))
    spans = [(mark.start() - 4 * n, mark.end() - 4 * n - 4) for n, mark in enumerate(re.finditer(r"\[\[.*?]]", marked))]
    touching = [one for one in verdict.findings for start, end in spans if one.start < end and start < one.end]
    return verdict, {(one.rule, one.severity) for one in touching}
