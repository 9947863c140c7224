"""Each figure of the text means what a figure of the brief means, or follows from them."""

from collections.abc import Iterator
from functools import lru_cache

from arbitre.checks.figure import amounts, swaps
from arbitre.checks.figure.dates import Calendar
from arbitre.checks.figure.derivation import derived
from arbitre.checks.figure.rows import Rows
from arbitre.checks.figure.rulings import Grade, Ruling
from arbitre.checks.figure.setting import Cited, Setting
from arbitre.checks.figure.strays import outweighed, stray
from arbitre.checks.sources import Sources
from arbitre.checks.wording import cite, located
from arbitre.languages import say
from arbitre.reading.figures import Figure, Firmness
from arbitre.reading.reader import Reading
from arbitre.verdict import Evidence, Finding, Severity

_calendar = lru_cache(2)(Calendar)
_rows = lru_cache(2)(Rows)
_LONGEST_QUOTE = 80
_MOST_DERIVED = 100
"""Of one text. The search is the dearest step, and no faithful text needs it more often."""
_OPEN_TO_DERIVATION = ("unit", "noun", "rounded", "currency", "misplaced")


def judge(reading: Reading, sources: Sources, language: str, *, derive: bool) -> Iterator[Finding | Evidence]:
    figures = [figure for figure in reading.figures if figure.firmness > Firmness.IMPLIED]
    rulings: dict[Figure, Ruling | None] = {}
    supported: dict[Figure, list[Figure]] = {}
    for figure in figures:
        found = sorted(_rulings(figure, sources), key=lambda one: (one.grade, -swaps.affinity(figure, one.facts[0])))
        rulings[figure] = _likeliest(figure, found)
        if facts := [ruling.facts[0] for ruling in found if ruling.grade < Grade.WRONG]:
            supported[figure] = list(dict.fromkeys(facts))

    suspects = dict(swaps.misplaced(supported, sources)) | dict(_rows(sources).misdated(reading, supported))
    for figure, ruling in rulings.items():
        implied = all(fact.firmness == Firmness.IMPLIED for fact in supported.get(figure, [figure]))
        objections = (suspects.get(figure), outweighed(figure, sources) if implied and figure.amounts else None)
        rulings[figure] = max(filter(None, (ruling, *objections)), key=lambda one: one.grade, default=None)
    suppositions = _derive(rulings, Cited(reading, supported), sources) if derive and not sources.is_data else set()
    taken = {ruling.facts[0] for ruling in rulings.values() if ruling and ruling.grade == Grade.SAME}
    for figure, ruling in rulings.items():
        if ruling and ruling.reason == "noun" and taken.issuperset(supported.get(figure, ())):
            # The noun is no synonym of the brief's, since the text uses that one too.
            ruling = ruling if figure.nouns & sources.labels else None
        if not ruling or ruling.reason in ("unit", "noun"):
            ruling = stray(figure, ruling, reading, sources, supposed=figure in suppositions)
        if ruling and ruling.reason == "unsure" and not derive and figure.measures == "count" and not figure.nouns:
            ruling = ruling if figure.ordinal else Ruling(Grade.WRONG, reason="invented")  # "That makes seven."
        if ruling:
            yield from _outcomes(figure, ruling, reading, sources, language)


def _likeliest(figure: Figure, found: list[Ruling]) -> Ruling | None:
    """The best ruling, unless it is best only because its fact is silent on what a closer fact contradicts."""
    for other in found[1:]:
        best = found[0].facts[0]
        silent = {"basis": not best.basis, "rate": not best.per, "bound": not best.bound and not best.edge}
        closer = swaps.affinity(figure, other.facts[0]) > swaps.affinity(figure, best)
        if other.grade == Grade.WRONG and silent.get(other.reason) and closer:
            return other
    return found[0] if found else None


def _derive(rulings: dict[Figure, Ruling | None], cited: Cited, sources: Sources) -> set[Figure]:
    """Rule on the figures that follow from the facts. Returns those that they suppose: the two of "£136 for two"."""
    suppositions: set[Figure] = set()
    unsettled = [one for one, ruling in rulings.items() if not ruling or ruling.reason in _OPEN_TO_DERIVATION]
    for figure in [one for one in unsettled if one.amounts and not one.ordinal][:_MOST_DERIVED]:
        setting = Setting(figure, cited, sources)
        found = [one for amount in figure.amounts if (one := derived(figure, amount, setting))]
        if found:
            rulings[figure] = best = min(found, key=lambda one: one.grade)
            suppositions.update(best.supposed)
    return suppositions


def _rulings(figure: Figure, sources: Sources) -> Iterator[Ruling]:
    calendar = _calendar(sources)
    for date in figure.dates:
        yield from calendar.rulings(figure, date)
    for amount in figure.amounts:
        yield from amounts.rulings(figure, amount, sources)
        alone = not amount.unit and (figure.ordinal or not figure.surely_counts or amount.number > 31)
        if alone and amount.step == 1 and (fact := calendar.numbers.get(int(amount.number))):
            yield Ruling(Grade.FITS, (fact,))
    fits = [next((one for one in _rulings(part, sources) if _fits_as_part(part, one)), None) for part in figure.parts]
    if fits and all(fits):
        yield Ruling(Grade.FITS, tuple(fact for ruling in fits if ruling for fact in ruling.facts))


def _fits_as_part(part: Figure, ruling: Ruling) -> bool:
    """Two loose numbers must not vouch for a wrong date: "6 days" and "3 kg" do not make 6/3 right."""
    fact = ruling.facts[0]
    return ruling.grade <= Grade.FITS and bool(part.kinds & fact.kinds) and not fact.dates


def _outcomes(
    figure: Figure, ruling: Ruling, reading: Reading, sources: Sources, language: str
) -> Iterator[Finding | Evidence]:
    start, end = figure.span
    if ruling.grade <= Grade.FITS or (ruling.grade == Grade.DOUBTFUL and ruling.reason.startswith("basis")):
        facts = tuple(sources.fact(fact.span) for fact in ruling.facts)
        yield Evidence(reading.text[start:end], start, end, facts, ruling.formula)
    if ruling.grade <= Grade.FITS or (figure.firmness == Firmness.FAINT and ruling.grade == Grade.DOUBTFUL):
        return
    if _has_right_year(figure, reading, sources):
        end = reading.tokens[figure.last - 2 - (reading.tokens[figure.last - 2].key == ",")].end
    if ruling.span:
        start, end = min(start, ruling.span[0]), max(end, ruling.span[1])
    fact = sources.fact(_whole(ruling.facts[0])) if ruling.facts else None
    said = cite(fact.quote, language) if fact else ""
    advice = say(language, f"findings.figure.{ruling.reason}", fact=said, formula=ruling.formula)
    severity: Severity = "error" if ruling.grade == Grade.WRONG else "warning"
    yield located("figure", severity, reading.text, (start, end), advice, language, fact)


def _has_right_year(figure: Figure, reading: Reading, sources: Sources) -> bool:
    """A finding marks what is wrong, so it leaves out the year of "13 May 2027" if the brief has it."""
    year, last = figure.dates[0].year if figure.dates else None, reading.tokens[figure.last - 1]
    ends_in_year = year and figure.dates[0].day and last.text == str(year) and not last.glued
    return bool(ends_in_year) and year in _calendar(sources).numbers


def _whole(fact: Figure) -> tuple[int, int]:
    """A fact is quoted with its range, and with the qualifiers of its clause."""
    spans = [one.span for one in fact.series or (fact,)]
    spans += [span for span in fact.afar.values() if abs(span[0] - fact.span[0]) < _LONGEST_QUOTE]
    return min(span[0] for span in spans), max(span[1] for span in spans)
