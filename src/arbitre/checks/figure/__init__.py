"""Each figure of the text means what a figure of the brief means, or follows from them.

match by value -> object to what is misplaced -> derive what is left -> settle the strays
"""

from collections.abc import Iterator
from dataclasses import replace

from arbitre.checks.facts import FactIndex
from arbitre.checks.figure import subjects
from arbitre.checks.figure.arithmetic import derived
from arbitre.checks.figure.coincidence import coincidence
from arbitre.checks.figure.compare import match
from arbitre.checks.figure.decision import outweighed, stray
from arbitre.checks.figure.findings import outcomes
from arbitre.checks.figure.operands import Cited, Operands
from arbitre.checks.figure.subjects import rows_of
from arbitre.checks.figure.types import Match, Relation
from arbitre.text.parser import Document
from arbitre.text.types import Figure, Firmness
from arbitre.verdict import Evidence, Finding

_MOST_DERIVED = 100
"""Of one text. The search is the dearest step, and no faithful text needs it more often."""
_MOST_COINCIDENCES = 8
_OPEN_TO_DERIVATION = ("unit", "noun", "rounded", "currency", "misplaced")

_Rulings = dict[Figure, Match | None]


def judge(reading: Document, sources: FactIndex, language: str, *, derive: bool) -> Iterator[Finding | Evidence]:
    matches = {figure: match(figure, sources) for figure in reading.figures if figure.firmness > Firmness.IMPLIED}
    rulings = {figure: ruling for figure, (ruling, _) in matches.items()}
    cited = Cited(reading, {figure: facts for figure, (_, facts) in matches.items() if facts})
    _object(rulings, cited, sources)
    suppositions = _derive(rulings, cited, sources) if derive and not sources.is_data else set()
    _settle(rulings, cited, sources, suppositions)
    for figure, ruling in rulings.items():
        if ruling and ruling.reason == "unsure" and not derive and _is_plain_number(figure):
            ruling = Match(Relation.WRONG, reason="invented")
        if ruling:
            yield from outcomes(figure, ruling, reading, sources, language)


def _object(rulings: _Rulings, cited: Cited, sources: FactIndex) -> None:
    """A value that the brief has may still be that of another thing or date, or only implied against a stated one."""
    objections = [
        *subjects.misplaced(cited.supported, sources),
        *rows_of(sources).misdated(cited.reading, cited.supported),
    ]
    for figure, facts in cited.supported.items():
        is_implied = figure.amounts and all(fact.firmness == Firmness.IMPLIED for fact in facts)
        is_by_chance = not sources.is_data and all(_is_unrelated(figure, fact) for fact in facts)
        objection = outweighed(figure, sources) if is_implied or is_by_chance else None
        if objection and (is_implied or objection.facts[0] not in cited.facts):
            objections.append((figure, objection))
    for figure, objection in objections:
        if not (ruling := rulings[figure]) or ruling.grade < objection.grade:
            rulings[figure] = objection


def _is_unrelated(figure: Figure, fact: Figure) -> bool:
    """The 6 of "groups of 6" has nothing to do with "six hours of walking"."""
    has_unit = figure.amounts and figure.measures != "count"
    return bool(has_unit and fact.measures == "count" and fact.near) and not subjects.affinity(figure, fact)


def _derive(rulings: _Rulings, cited: Cited, sources: FactIndex) -> set[Figure]:
    """Rule on the figures that follow from the facts. Returns those that they suppose: the two of "£136 for two"."""
    suppositions: set[Figure] = set()
    unsettled = [one for one, ruling in rulings.items() if not ruling or ruling.reason in _OPEN_TO_DERIVATION]
    searches = 0
    for figure in [one for one in unsettled if _may_be_derived(one)][:_MOST_DERIVED]:
        setting = Operands(figure, cited, sources)
        amounts = [one for one in figure.amounts if figure.measures != "clock" or one.measures != "duration"]
        found = [one for amount in amounts if (one := derived(figure, amount, setting))]
        if found:
            rulings[figure] = best = min(found, key=lambda one: one.grade)
            suppositions.update(best.supposed)
        elif _would_be_refused(figure, rulings[figure]) and searches < _MOST_COINCIDENCES:
            searches += 1
            if lucky := coincidence(figure, setting):
                rulings[figure] = lucky
                suppositions.update(lucky.supposed)
    return suppositions


def _may_be_derived(figure: Figure) -> bool:
    """The ends of "aged three to twelve" are given, not worked out."""
    return (
        bool(figure.amounts)
        and not figure.ordinal
        and not (figure.edge and figure.measures == "count" and not figure.nouns)
    )


def _would_be_refused(figure: Figure, ruling: Match | None) -> bool:
    return figure.firmness == Firmness.FIRM and (not ruling or ruling.grade == Relation.WRONG)


def _settle(rulings: _Rulings, cited: Cited, sources: FactIndex, suppositions: set[Figure]) -> None:
    taken = {ruling.facts[0] for ruling in rulings.values() if ruling and ruling.grade == Relation.SAME}
    for figure, ruling in rulings.items():
        if ruling and ruling.reason == "noun" and taken.issuperset(cited.supported.get(figure, ())):
            # The noun is no synonym of the brief's, since the text uses that one too.
            ruling = ruling if figure.nouns & sources.labels else None
        elif ruling and ruling.reason == "unit" and _may_be_renamed(figure, ruling.facts[0], cited, sources):
            ruling = replace(ruling, grade=Relation.DOUBTFUL)
        if not ruling or ruling.reason in ("unit", "noun"):
            rulings[figure] = stray(figure, ruling, cited.reading, sources, supposed=figure in suppositions)


def _may_be_renamed(figure: Figure, fact: Figure, cited: Cited, sources: FactIndex) -> bool:
    """ "Five candles" may be the brief's five years, and "three days" its three stages, if nothing else states them."""
    kinds = {figure.measures, fact.measures}
    is_spare = fact not in cited.facts and not (fact.edge or fact.bound or fact.ordinal or "clock" in fact.kinds)
    return is_spare and kinds in ({"count", "duration"}, {"count", "stay"}) and not sources.is_data


def _is_plain_number(figure: Figure) -> bool:
    """In copy "seven" may be a manner of speaking. In an answer it is a result."""
    return figure.measures == "count" and not figure.nouns and not figure.ordinal
