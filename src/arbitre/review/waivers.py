"""Which waiver covers which finding. Only a key is stored, so a finding is matched by the keys it may have had."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import get_args

from arbitre.brief import Brief
from arbitre.checks.figure.findings import citable
from arbitre.serialize import digest
from arbitre.store import format_1
from arbitre.text.words import count_characters, count_words
from arbitre.verdict import Code, Finding, Severity, rule_of

_SAME_FAULT: tuple[tuple[Code, ...], ...] = (
    ("figure.changed", "figure.invented", "figure.unsure"),
    ("reference.changed", "reference.invented"),
    ("claim.invented", "claim.unsupported"),
)
"""The codes of a group all say that the brief does not give these words."""
_WORD = re.compile(r"\w+|[^\w\s]")
_MOST_WORDS = 2
"""How far each end of a quote may have moved."""
_REACH = 60
_MOST_SOUGHT = 50
"""Most findings of one text that are sought under other keys. The search runs at each pause in typing."""


def keys(found: Sequence[tuple[Finding, str]], brief: Brief, waived: Collection[str]) -> list[str]:
    """Return a key for each finding, given with its text: that of its waiver if it has one."""
    chosen = [_exact(finding, text, brief, waived) for finding, text in found]
    # While the finding that was waived is still there, any other on its words is another fault.
    if spare := set(waived).difference(chosen):
        for index in [index for index, key in enumerate(chosen) if key not in waived][:_MOST_SOUGHT]:
            chosen[index] = next(filter(spare.__contains__, _near(*found[index], brief)), chosen[index])
            spare.discard(chosen[index])
    return chosen


def _key(finding: Finding, text: str) -> str:
    """Return a key that outlives a correction elsewhere in the text, and not a change to the finding's sentence."""
    about: object = finding.quote or (finding.fact and finding.fact.quote)
    if finding.rule == "length":
        about = count_words(text) if finding.code.endswith("words") else count_characters(text)
    return digest((finding.code, finding.severity, finding.field, about, *format_1.surroundings(finding, text)))


def _exact(finding: Finding, text: str, brief: Brief, waived: Collection[str]) -> str:
    key = _key(finding, text)
    if not waived or key in waived:
        return key
    return next(filter(waived.__contains__, format_1.waiver_keys(finding, text, brief)), key)


def _near(finding: Finding, text: str, brief: Brief) -> Iterator[str]:
    """Yield the keys of the same fault as other checks may have reported it."""
    codes = next((group for group in _SAME_FAULT if finding.code in group), (finding.code,))
    for placed, code, severity in product(_places(finding, text), codes, get_args(Severity)):
        earlier = replace(placed, rule=rule_of(code), code=code, severity=severity)
        yield _key(earlier, text)
        yield from format_1.waiver_keys(earlier, text, brief, code)
    # A key of the first format holds the fact that the message cited, and other checks may cite another.
    if finding.rule in ("figure", "reference"):
        for fact in islice(citable(brief), _MOST_SOUGHT):
            yield from format_1.waiver_keys(replace(finding, fact=fact), text, brief)


def _places(finding: Finding, text: str) -> Iterator[Finding]:
    """Yield the finding, then the same with a few more or fewer words, none of which holds a digit."""
    yield finding
    start, end = finding.start, finding.end
    if start is None or end is None:
        return
    words = list(_WORD.finditer(text, max(start - _REACH, 0), end + _REACH))
    starts = [start, *[one.start() for one in words if one.start() < start][-_MOST_WORDS:]]
    ends = [end, *[one.end() for one in words if one.end() > end][:_MOST_WORDS]]
    # Words that nobody waived may be the fault, as in "£89 a week", unless the brief has no such thing at all.
    if finding.code.endswith(".invented"):
        starts += [one.start() for one in words if start < one.start() < end][:_MOST_WORDS]
        ends += [one.end() for one in words if start < one.end() < end][-_MOST_WORDS:]
    for first, last in product(starts, ends):
        moved = text[min(first, start) : max(first, start)] + text[min(last, end) : max(last, end)]
        if moved and first < last and not any(map(str.isdigit, moved)):
            yield replace(finding, start=first, end=last, quote=text[first:last])
