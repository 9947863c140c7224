"""Where a text goes against its facts, as apart from what it only adds to them."""

from collections.abc import Iterator
from decimal import localcontext

from arbitre.brief import Brief
from arbitre.checks import attribute, claim, name
from arbitre.checks.facts import FactIndex, index_of
from arbitre.checks.figure.affinity import PLAIN, affinity
from arbitre.checks.figure.decision import decide
from arbitre.checks.figure.reading import Reading
from arbitre.checks.figure.types import Match, Relation
from arbitre.checks.text import Text
from arbitre.text.normalize import Span
from arbitre.text.types import EXACT, Figure
from arbitre.verdict import Evidence

_OTHER_VALUE = ("attribute.changed", "name.changed")
_OPPOSITE = ("attribute.reversed", "claim.denied")
_ONE_OF_A_KIND = frozenset({"volume", "mass", "power"})
"""A thing has one of each, where it has many lengths and durations. So any other is taken for an old one."""


def conflicts(source: str, brief: Brief) -> Iterator[Span]:
    """Yield each value of a text that the facts give otherwise, and each line that says the opposite of one."""
    text, index = Text.of(source, brief), index_of(brief)
    with localcontext(EXACT):
        figures = list(decide(Reading(text.document, index), derive=True))
        found = [*claim.findings(text.document, index, brief.language)]
        found += [one for rule in (attribute, name) for one in rule.findings(text.document, index, brief)]
    for figure in (figure for figure, match in figures if _is_overruled(figure, match, index)):
        placed = text.in_source(Evidence("", *figure.span, ()))
        yield placed.start, placed.end
    for error in (text.in_source(one) for one in found if one.severity == "error"):
        if error.start is not None and error.end is not None and error.code in (*_OTHER_VALUE, *_OPPOSITE):
            yield (error.start, error.end) if error.code in _OTHER_VALUE else line_at(source, error.start)


def line_at(text: str, at: int) -> Span:
    return text.rfind("\n", 0, at) + 1, end if (end := text.find("\n", at)) >= 0 else len(text)


def _is_overruled(figure: Figure, match: Match, index: FactIndex) -> bool:
    """A fact that only has the same digits, as a price of 24 has for "24 hours", overrules nothing."""
    if match.relation != Relation.WRONG:
        return False
    if figure.measures in _ONE_OF_A_KIND and not figure.bound and index.by_measure.get(figure.measures):
        return True
    return any(match.reason == "changed" or affinity(figure, fact) >= PLAIN for fact in match.facts)
