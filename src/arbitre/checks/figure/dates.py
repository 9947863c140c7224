"""Dates, weekdays, decades and centuries of the text, compared with the dates of the brief."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from arbitre.checks.facts import CROWD, FactIndex
from arbitre.checks.figure.qualifiers import qualified
from arbitre.checks.figure.types import Match, Relation
from arbitre.text.dates import COMMON_YEAR, as_day
from arbitre.text.parser import Document
from arbitre.text.types import Bound, Date, Figure, Firmness

_YEARS = range(1000, 2100)


class Calendar:
    """The brief's dates, under each way that a text may cite them: in full, with no year, by month or by weekday."""

    def __init__(self, index: FactIndex) -> None:
        self._index = index
        self._cited: dict[Date, list[Figure]] = defaultdict(list)
        self._covered: dict[Date, Figure] = {}
        self.numbers: dict[int, Figure] = {}
        """The brief's years and days of the month, which a text may cite alone."""
        for fact in dict.fromkeys(index.by_measure["date"] + index.by_measure["weekday"]):
            for date in fact.dates:
                self._add(fact, date)
            if fact.edge == "min" and fact.series[-1].dates:
                self._covered |= dict.fromkeys(between(fact.dates[0], fact.series[-1].dates[0]), fact)
                self._covered |= dict.fromkeys(_days_within(fact.dates[0], fact.series[-1].dates[0]), fact)
        self._ranges = [one for one in index.by_measure["weekday"] if one.edge == "min"][:CROWD]

    def _add(self, fact: Figure, date: Date) -> None:
        year, month, day, weekday = date
        if real := as_day(date):
            self._covered.setdefault(Date(weekday=real.weekday()), fact)
        forms = {Date(year, month, day), Date(None, month, day), Date(year, month), Date(None, month)}
        for form in {*forms, Date(weekday=weekday)} - {Date()}:
            if len(self._cited[form]) < CROWD:
                self._cited[form].append(fact)
        for number in filter(None, (year, day)):
            self.numbers.setdefault(number, fact)

    def matches(self, figure: Figure, date: Date) -> Iterator[Match]:
        if not date.month:
            yield from self._weekday(figure, date)
            return
        for fact in self._cited.get(date._replace(weekday=None), ()):
            yield self._on_weekday(figure, date, fact)
        for fact in self._cited.get(Date(None, date.month, date.day), ()):
            if date.year and not fact.dates[0].year:
                known = date.year in self.numbers or Decimal(date.year) in self._index.by_number
                yield self._on_weekday(figure, date, fact) if known else Match(Relation.DOUBTFUL, (fact,), "year_added")
        if figure.bound and figure.bound.strict and figure.bound.side == "max":
            # "Before 1 July" is "until 30 June".
            ends = self._cited.get(_eve(date), ())
            yield from (Match(Relation.FITS, (one,)) for one in ends if one.bound == Bound("max"))
        if not date.day and not figure.edge and (span := self._covered.get(date)):
            yield Match(Relation.FITS, (span,))
        elif not figure.edge and not figure.bound and (span := self._covered.get(Date(None, date.month, date.day))):
            yield Match(Relation.DOUBTFUL, (span,), "changed")

    def _on_weekday(self, figure: Figure, date: Date, fact: Figure) -> Match:
        stated = fact.dates[0]
        real = as_day(stated) or as_day(date)
        weekday = stated.weekday if stated.weekday is not None or not real else real.weekday()
        if date.weekday is not None and weekday is not None and date.weekday != weekday:
            return Match(Relation.WRONG, (fact,), "weekday")
        return qualified(figure, fact) if date.day else Match(Relation.SAME, (fact,))

    def _weekday(self, figure: Figure, date: Date) -> Iterator[Match]:
        if figure.edge and (moved := self._moved_end(figure)):
            yield Match(Relation.WRONG, (moved,), "changed")
        elif date in self._cited:
            for fact in self._cited[date]:
                closed = fact.negated and not figure.negated and figure.edge
                yield Match(Relation.WRONG, (fact,), "changed") if closed else Match(Relation.SAME, (fact,))
        elif date in self._covered:
            yield Match(Relation.FITS, (self._covered[date],))
        elif week := next(self._index.around("all_days", Decimal(1)), None):
            yield Match(Relation.FITS, (week[0],))
        elif stated := [one for one in self._index.by_measure["weekday"][:CROWD] if one.firmness > Firmness.IMPLIED]:
            # A day that the brief leaves out may well be the closing day, or open if the brief gives the closing days.
            if all(one.negated for one in stated) and not figure.negated:
                yield Match(Relation.FITS, (stated[0],))
            else:
                sure = not figure.negated and figure.firmness > Firmness.FAINT
                yield Match(Relation.WRONG if sure else Relation.DOUBTFUL, (stated[0],), "changed")

    def _moved_end(self, figure: Figure) -> Figure | None:
        """Return the brief's range of weekdays, if the text keeps one end and moves the other to a day never named."""
        if figure.dates[0] in self._cited:
            return None
        kept = 0 if figure.edge == "max" else -1
        return next((one for one in self._ranges if one.series[kept].dates == figure.series[kept].dates), None)


calendar_of = lru_cache(2)(Calendar)


def between(first: Date, last: Date) -> list[Date]:
    """Return the weekdays of a range of weekdays, or the months of a range of dates, ends included."""
    if not first.month and first.weekday is not None and last.weekday is not None:
        return [Date(weekday=(first.weekday + step) % 7) for step in range((last.weekday - first.weekday) % 7 + 1)]
    if not first.month or not last.month:
        return []
    months = range(first.month - 1, first.month + (last.month - first.month) % 12)
    return [Date(year, month % 12 + 1) for month in months for year in {None, first.year and first.year + month // 12}]


def _eve(date: Date) -> Date:
    day = as_day(Date(date.year or COMMON_YEAR, date.month, date.day or 1))
    eve = day and day - datetime.timedelta(1)
    return Date(date.year and eve.year, eve.month, eve.day) if eve else Date()


def _days_within(first: Date, last: Date) -> list[Date]:
    """Return the days inside an event of a week at most, by date and by weekday."""
    start, end = as_day(first), as_day(last)
    if not start or not end or (end - start).days > 7:
        return []
    days = [start + datetime.timedelta(step) for step in range(1, (end - start).days)]
    return [form for day in days for form in (Date(None, day.month, day.day), Date(weekday=day.weekday()))]


def year_within(figure: Figure, document: Document, index: FactIndex) -> Figure | None:
    """Return the fact whose year falls in the decade or century that the figure names, if it names one."""
    if not figure.amounts:
        return None
    number, tokens, words = int(figure.amounts[0].number), document.tokens, document.lexicon.words
    is_plural = tokens[figure.last - 1].text == "s"
    is_decade = number % 10 == 0 and (is_plural or words["decade"].before(tokens, figure.first))
    is_century = figure.ordinal and any(words["century"].within(tokens, figure.first, figure.last + 2))
    if not is_decade and not is_century:
        return None
    for fact in index.by_measure["count"][:CROWD] + index.by_measure["date"][:CROWD]:
        year = (fact.dates[0].year or 0) if fact.dates else int(fact.amounts[0].number)
        decade, century = year // 10 * 10, (year - 1) // 100 + 1
        if year in _YEARS and number in ((century,) if is_century else (decade, decade % 100, year // 100 * 100)):
            return fact
    return None
