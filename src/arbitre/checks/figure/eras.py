"""A year of the brief, given by its decade or its century: 1936 is in "the 1930s" and "the 20th century"."""

from arbitre.checks.sources import CROWD, Sources
from arbitre.reading.figures import Figure
from arbitre.reading.reader import Reading

_YEARS = range(1000, 2100)


def year_within(figure: Figure, reading: Reading, sources: Sources) -> Figure | None:
    """The fact whose year falls in the decade or century that the figure names, if it names one."""
    if not figure.amounts:
        return None
    number, tokens, words = int(figure.amounts[0].number), reading.tokens, reading.lexicon.words
    is_plural = tokens[figure.last - 1].text == "s"
    is_decade = number % 10 == 0 and (is_plural or words["decade"].before(tokens, figure.first))
    is_century = figure.ordinal and any(words["century"].within(tokens, figure.first, figure.last + 2))
    if not is_decade and not is_century:
        return None
    for fact in sources.by_measure["count"][:CROWD] + sources.by_measure["date"][:CROWD]:
        year = (fact.dates[0].year or 0) if fact.dates else int(fact.amounts[0].number)
        decade, century = year // 10 * 10, (year - 1) // 100 + 1
        if year in _YEARS and number in ((century,) if is_century else (decade, decade % 100, year // 100 * 100)):
            return fact
    return None
