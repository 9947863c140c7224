"""Each figure of the text means what a figure of the brief (a fact) means, or follows from the facts.

`judge` takes four passes, each of which may replace a figure's match: compare values (compare.py), object to a
value put on the wrong thing (subjects.py), derive the rest (arithmetic.py), decide on what is left (decision.py).
"""

from collections.abc import Iterator
from dataclasses import replace

from arbitre.checks.facts import FactIndex
from arbitre.checks.figure import subjects
from arbitre.checks.figure.arithmetic import derived
from arbitre.checks.figure.coincidence import coincidence
from arbitre.checks.figure.compare import best_match
from arbitre.checks.figure.decision import contradiction, decide
from arbitre.checks.figure.findings import outcomes
from arbitre.checks.figure.operands import Cited, Operands
from arbitre.checks.figure.types import Match, Relation
from arbitre.text.parser import Document
from arbitre.text.types import Figure, Firmness
from arbitre.verdict import Evidence, Finding

_MOST_DERIVED = 100
"""Most figures derived in one text; the search is slow."""
_MOST_COINCIDENCES = 8
_OPEN_TO_DERIVATION = ("unit", "noun", "rounded", "currency", "misplaced")

_Matches = dict[Figure, Match | None]


def judge(document: Document, index: FactIndex, language: str, *, derive: bool) -> Iterator[Finding | Evidence]:
    found = {figure: best_match(figure, index) for figure in document.figures if figure.firmness > Firmness.IMPLIED}
    matches = {figure: match for figure, (match, _) in found.items()}
    cited = Cited(document, {figure: facts for figure, (_, facts) in found.items() if facts})
    _mark_misplaced(matches, cited, index)
    suppositions = _derive(matches, cited, index) if derive and not index.is_data else set()
    _decide_unmatched(matches, cited, index, suppositions)
    for figure, match in matches.items():
        if match and match.reason == "unsure" and not derive and _is_plain_number(figure):
            match = Match(Relation.WRONG, reason="invented")
        if match:
            yield from outcomes(figure, match, document, index, language)


def _mark_misplaced(matches: _Matches, cited: Cited, index: FactIndex) -> None:
    """Worsen the match of a value that the brief gives for another thing or date, or contradicts elsewhere."""
    objections = list(subjects.misplaced(cited.supported, index))
    objections += subjects.dated_values_of(index).misdated(cited.document, cited.supported)
    for figure, facts in cited.supported.items():
        is_implied = figure.amounts and all(fact.firmness == Firmness.IMPLIED for fact in facts)
        is_by_chance = not index.is_data and all(_is_unrelated(figure, fact) for fact in facts)
        objection = contradiction(figure, index) if is_implied or is_by_chance else None
        if objection and (is_implied or objection.facts[0] not in cited.facts):
            objections.append((figure, objection))
    for figure, objection in objections:
        if not (match := matches[figure]) or match.relation < objection.relation:
            matches[figure] = objection


def _is_unrelated(figure: Figure, fact: Figure) -> bool:
    """Return whether a measure equals a count only by chance, as in "six hours of walking" and "groups of 6"."""
    has_unit = figure.amounts and figure.measures != "count"
    return bool(has_unit and fact.measures == "count" and fact.near) and not subjects.affinity(figure, fact)


def _derive(matches: _Matches, cited: Cited, index: FactIndex) -> set[Figure]:
    """Match the figures that follow from the facts. Return those that formulas suppose: "two" in "£136 for two"."""
    suppositions: set[Figure] = set()
    unsettled = [one for one, match in matches.items() if not match or match.reason in _OPEN_TO_DERIVATION]
    searches = 0
    for figure in [one for one in unsettled if _may_be_derived(one)][:_MOST_DERIVED]:
        operands = Operands(figure, cited, index)
        amounts = [one for one in figure.amounts if figure.measures != "clock" or one.measures != "duration"]
        found = [one for amount in amounts if (one := derived(figure, amount, operands))]
        if found:
            matches[figure] = best = min(found, key=lambda one: one.relation)
            suppositions.update(best.supposed)
        elif _would_be_refused(figure, matches[figure]) and searches < _MOST_COINCIDENCES:
            searches += 1
            if by_chance := coincidence(figure, operands):
                matches[figure] = by_chance
                suppositions.update(by_chance.supposed)
    return suppositions


def _may_be_derived(figure: Figure) -> bool:
    """Return whether arithmetic may explain the figure. It cannot explain a rank, or the ends of "aged 3 to 12"."""
    is_bare_end = figure.edge and figure.measures == "count" and not figure.nouns
    return bool(figure.amounts) and not figure.ordinal and not is_bare_end


def _would_be_refused(figure: Figure, match: Match | None) -> bool:
    return figure.firmness == Firmness.FIRM and (not match or match.relation == Relation.WRONG)


def _decide_unmatched(matches: _Matches, cited: Cited, index: FactIndex, suppositions: set[Figure]) -> None:
    taken = {match.facts[0] for match in matches.values() if match and match.relation == Relation.SAME}
    for figure, match in matches.items():
        if match and match.reason == "noun" and taken.issuperset(cited.supported.get(figure, ())):
            # The noun is no synonym of the brief's, since the text uses that one too.
            match = match if figure.nouns & index.labels else None
        elif match and match.reason == "unit" and _may_be_renamed(figure, match.facts[0], cited, index):
            match = replace(match, relation=Relation.DOUBTFUL)
        if not match or match.reason in ("unit", "noun"):
            matches[figure] = decide(figure, match, cited.document, index, supposed=figure in suppositions)


def _may_be_renamed(figure: Figure, fact: Figure, cited: Cited, index: FactIndex) -> bool:
    """Return whether the figure may restate a fact that the text has not used, as "five candles" does five years."""
    kinds = {figure.measures, fact.measures}
    is_spare = fact not in cited.facts and not (fact.edge or fact.bound or fact.ordinal or "clock" in fact.kinds)
    return is_spare and kinds in ({"count", "duration"}, {"count", "stay"}) and not index.is_data


def _is_plain_number(figure: Figure) -> bool:
    """Return whether the figure is a bare number. "Seven" may be an idiom in copy, but in an answer it is a result."""
    return figure.measures == "count" and not figure.nouns and not figure.ordinal
