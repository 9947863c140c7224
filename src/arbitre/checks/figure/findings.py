"""The findings and the evidence that a match gives, with their messages and their places in the text."""

from collections.abc import Iterator

from arbitre.brief import Brief
from arbitre.checks.facts import FactIndex, index_of
from arbitre.checks.figure.dates import calendar_of
from arbitre.checks.figure.exceptions import EXCEPTIONS
from arbitre.checks.figure.types import Match, Relation
from arbitre.checks.figure.variants import counted_option
from arbitre.checks.messages import cite, located
from arbitre.languages import say
from arbitre.text.parser import Document
from arbitre.text.types import Figure, Firmness
from arbitre.verdict import Code, Evidence, Fact, Finding, Severity

_LONGEST_QUOTE = 80
_REASONS: dict[Code, tuple[str, ...]] = {
    "figure.changed": (
        "changed",
        "unit",
        "noun",
        "currency",
        "basis",
        "rate",
        "bound",
        "weekday",
        "record_changed",
        "miscounted",
    ),
    "figure.invented": ("invented", "nearest"),
    "figure.misplaced": ("misplaced", "swapped", "no_saving", "former", "record", "record_min", "record_max"),
    "figure.rounded": ("rounded",),
    "figure.qualifier_added": ("basis_added", "rate_added", "year_added"),
    "figure.qualifier_dropped": ("basis_dropped", "bound_dropped"),
    "figure.unsure": ("unsure", "untied", "unpaired", *EXCEPTIONS),
}
_CODES = {reason: code for code, reasons in _REASONS.items() for reason in reasons}


def outcomes(
    figure: Figure, match: Match, document: Document, index: FactIndex, language: str
) -> Iterator[Finding | Evidence]:
    start, end = figure.span
    is_traced = match.relation == Relation.DOUBTFUL and match.reason.startswith(("basis", "untied"))
    if match.relation <= Relation.FITS or is_traced:
        facts = tuple(index.fact(fact.span) for fact in match.facts)
        yield Evidence(document.text[start:end], start, end, facts, match.formula)
    if match.relation <= Relation.FITS or (figure.firmness == Firmness.FAINT and match.relation == Relation.DOUBTFUL):
        return
    if _has_right_year(figure, document, index):
        end = document.tokens[figure.last - 2 - (document.tokens[figure.last - 2].key == ",")].end
    if match.span:
        start, end = min(start, match.span[0]), max(end, match.span[1])
    span = _whole(match.facts[0], index.document.text) if match.facts else None
    fact = index.fact(span) if span else None
    cited = index.cite(span, language) if span else _listed(figure, index, language)
    advice = say(language, f"findings.figure.{match.reason}", fact=cited, record=_record(match, index, language))
    severity: Severity = "error" if match.relation == Relation.WRONG else "warning"
    yield located(_CODES[match.reason], severity, document.text, (start, end), advice, language, fact)


def citable(brief: Brief) -> Iterator[Fact]:
    """Yield each figure and reference of the brief as a finding would cite it."""
    index = index_of(brief)
    yield from (index.fact(_whole(figure, index.document.text)) for figure in index.document.figures)
    yield from (index.fact(reference.span) for reference in index.document.references)


def _record(match: Match, index: FactIndex, language: str) -> str:
    """Return the name of the record that a match's fact belongs to, or its rank if it has none."""
    places = (
        (table, table.places[fact][1]) for fact in match.facts[:1] for table in index.tables if fact in table.places
    )
    return next((cite(table.name(record) or f"#{record + 1}", language) for table, record in places), "")


def _listed(figure: Figure, index: FactIndex, language: str) -> str:
    """Return how many values the option that a figure counts has, and which."""
    option = counted_option(figure, index)
    return f"{len(option.values)} ({cite(', '.join(option.values), language)})" if option else ""


def _has_right_year(figure: Figure, document: Document, index: FactIndex) -> bool:
    """Return whether a date ends in a year that the brief has. The finding then marks only "13 May", not "2027"."""
    year, last = figure.dates[0].year if figure.dates else None, document.tokens[figure.last - 1]
    ends_in_year = year and figure.dates[0].day and last.text == str(year) and not last.glued
    return bool(ends_in_year) and year in calendar_of(index).numbers


def _whole(fact: Figure, text: str) -> tuple[int, int]:
    """Return the span to quote for a fact, which takes in its range and the qualifiers of its clause."""
    spans = [one.span for one in fact.series or (fact,)]
    spans += [span for span in fact.afar.values() if abs(span[0] - fact.span[0]) < _LONGEST_QUOTE]
    start, end = min(span[0] for span in spans), max(span[1] for span in spans)
    return start, end + (text[end : end + 1] == ")" and "(" in text[start:end])
