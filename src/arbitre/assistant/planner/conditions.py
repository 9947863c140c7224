"""What a question says in the catalogue's own terms: its names, its columns' values, an order, a count."""

import datetime
from dataclasses import dataclass, field
from typing import Any

from arbitre.assistant.planner import meanings, ranges
from arbitre.assistant.planner.outline import Outline, key_words
from arbitre.text.lexicon import lexicon
from arbitre.text.parser import parse
from arbitre.text.tokens import size_of
from arbitre.text.types import Bound, Date, Figure, Firmness
from arbitre.tools.catalogue import values, vocabulary
from arbitre.tools.catalogue.columns import kinds
from arbitre.tools.catalogue.filters import Column

_ORDERS = {
    "cheapest": ("money", False),
    "dearest": ("money", True),
    "shortest": ("length", False),
    "longest": ("length", True),
    "soonest": ("date", False),
    "latest": ("date", True),
}
_BOUNDS = {"below": Bound("max", True), "at_most": Bound("max"), "above": Bound("min", True), "at_least": Bound("min")}
_LONGEST_VALUE = 8
_TOPS = range(2, 11)
_YEARS = range(2000, 2100)


@dataclass
class Conditions:
    filters: dict[str, Any] = field(default_factory=dict)
    order: tuple[str, bool] | None = None
    """The argument to sort by, and whether downwards."""
    top: int = 0
    """How many rows of that order are asked for."""
    wanted: list[str] = field(default_factory=list)
    """The columns whose cells are asked for."""
    cues: set[str] = field(default_factory=set)
    """The keys of `cues` in planner.toml that the question has, and `name` for a whole title or a code."""
    missing: list[str] = field(default_factory=list)
    """The words of each condition that the catalogue cannot be searched by."""
    known: dict[int, tuple[str, int]] = field(default_factory=dict)
    """The kind of word and the end of each run of tokens that these come from, by its start."""


class Reader:
    def __init__(self, text: str, language: str, outline: Outline, today: datetime.date) -> None:
        month_first = any(column.is_month_first for column in outline.columns)
        self._document = parse(text, lexicon(language, mixed=True), month_first=month_first)
        self._outline, self._today = outline, today
        self._tokens, self._table = self._document.tokens, meanings.cues(self._document.lexicon)
        self._found = Conditions()
        self._taken: set[int] = set()
        self._cues: dict[int, tuple[str, int]] = {}
        self._words = [(word, at) for at in range(size_of(self._tokens)) for word in key_words(self._tokens[at].text)]

    def read(self) -> Conditions:
        """Return the conditions. Names are read first, since "Manager à distance" is a title and no condition."""
        self._read_names()
        matches = self._table.within(self._tokens)
        self._cues = {one.start: (one.meaning, one.end) for one in matches if self._is_free(one.start, one.end)}
        self._found.cues.update(part for cue, _ in self._cues.values() for part in cue.split("+"))
        if self._tokens[0].key in vocabulary.listed("openers") and self._tokens[1].key != "there":
            self._found.cues.add("whether")
        self._read_values(fewest=2)  # "Sam May" holds no month.
        for figure in self._document.figures:
            if self._is_free(figure.first, figure.last):
                self._read_figure(figure)
        for start, (cue, end) in self._cues.items():
            if self._is_free(start, end):
                self._read_cue(cue.partition("+")[0], start, end)
        self._read_values(fewest=1)
        for word, at in self._words:
            if self._is_free(at, at + 1) and not self._outline.knows(word):
                self._read_header(word, at)
        return self._found

    def _read_names(self) -> None:
        words, tokens = [word for word, _ in self._words], self._tokens
        for name in sorted(map(key_words, self._outline.titles), key=len, reverse=True):
            for at in (at for at in range(len(words)) if len(name) > 1 and words[at : at + len(name)] == name):
                self._take_name(self._words[at][1], self._words[at + len(name) - 1][1] + 1)
        # A theme such as "IT" is a small word but for its capitals.
        for column, value in ((one, value) for one in self._outline.named("tags") for value in one.values):
            for at in (at for at in range(size_of(tokens)) if tokens[at].text == value and not key_words(value)):
                self._add(column, [value], at, at + 1)
        for code in self._outline.codes:
            start = self._document.text.find(code)
            run = [at for at in range(size_of(tokens)) if start >= 0 and start <= tokens[at].start < start + len(code)]
            self._take_name(*((run[0], run[-1] + 1) if run else (0, 0)))

    def _take_name(self, start: int, end: int) -> None:
        if start < end and self._is_free(start, end):
            self._take(start, end, "name")
            self._found.cues.add("name")

    def _read_figure(self, figure: Figure) -> None:
        cue, start = self._cue_before(figure.first)
        after, end = self._cues.get(figure.last, ("", figure.last))
        bound = Bound(figure.edge) if figure.edge else figure.bound or _BOUNDS.get(cue)
        inside = [kind for first, (kind, last) in self._cues.items() if first < figure.last and figure.first < last]
        if inside == ["filler"] and not figure.edge:
            bound = None  # "I'm after 2 days", "starting on 16 March"
        if cue == "budget" and "for_how_many" not in self._found.cues:
            bound = Bound("max")
        start, end = start if cue in (*_BOUNDS, "budget") else figure.first, end if after == "onwards" else figure.last
        bound = Bound("min") if after == "onwards" else bound
        if figure.dates:
            self._read_date(figure, bound, start, end)
            return
        amount = next((one for one in figure.amounts if one.measures != "clock"), None)
        if not amount or figure.firmness == Firmness.IMPLIED or figure.ordinal:
            return
        if amount.measures == "duration":
            if figure.per or ("how_many" in self._found.cues and self._found.cues.isdisjoint({"courses"})):
                return
            is_delay = cue == "delay" or (cue == "in" and amount.unit and amount.unit.name in ("week", "month"))
            columns = [] if is_delay else self._outline.typed("length")
        elif not bound and amount.number in _TOPS and self._found.cues & _ORDERS.keys() and self._ranks(figure):
            self._found.top = int(amount.number)
            self._take(figure.first, figure.first + 1)
            return
        elif amount.measures == "count" and amount.number in _YEARS and cue == "in":
            year = int(amount.number)
            self._add_period((datetime.date(year, 1, 1), datetime.date(year, 12, 31)), None, start, end)
            return
        elif bound and amount.measures == "count" and figure.nouns and self._numbers_at(figure.last - 1):
            columns = self._numbers_at(figure.last - 1)
        elif bound and (amount.measures == "money" or (amount.measures == "count" and not figure.nouns)):
            columns = [] if figure.per - {"@person", "@each"} else self._outline.prices(figure.basis.get("tax"))
        else:
            return
        options = ((one, ranges.of_amount(amount, bound, figure.basis.get("tax"), one)) for one in columns)
        column, bounds = next((option for option in options if option[1]), (None, None))
        self._add(column, bounds, start, end)

    def _ranks(self, figure: Figure) -> bool:
        """Return whether a number says how many to show, as in "the 3 cheapest"."""
        return self._cues.get(figure.first + 1, ("",))[0] in (*_ORDERS, "courses")

    def _read_date(self, figure: Figure, bound: Bound | None, start: int, end: int) -> None:
        is_a_verb = self._cues.get(figure.first, ("",))[0] == "whether"
        if figure.firmness == Firmness.IMPLIED and (is_a_verb or not figure.dates[0].month):  # "May I", "mon CPF"
            return
        column = next(iter(self._outline.typed("date")), None)
        self._add_period(ranges.period_of(figure.dates[0], column, self._today) if column else None, bound, start, end)

    def _read_cue(self, cue: str, start: int, end: int) -> None:
        found, outline = self._found, self._outline
        if cue in _ORDERS:
            kind, descending = _ORDERS[cue]
            columns = self._outline.prices(None) if kind == "money" else outline.typed(kind)
            found.order = (columns[0].argument, descending) if columns else found.order
            self._take(start, end, missing=not columns)
        elif cue[0].isdigit():
            before, first = self._cue_before(start)
            self._add_period(self._period(cue), _BOUNDS.get(before), first if before in _BOUNDS else start, end)
        elif cue in (*meanings.MODES, *vocabulary.LEVELS, "scheme", "funded"):
            self._read_meaning(cue, start, end)
        elif cue == "free":
            self._add(next(iter(outline.prices(None)), None), {"max": 0}, start, end)
        elif cue == "elsewhere":
            self._take(start, end, missing=True)
        elif cue in ("when", "where"):
            columns = outline.typed("date") if cue == "when" else outline.named("place", "mode")
            found.wanted += [one.name for one in columns]
            if columns:
                self._take(start, end)
        elif cue == "courses":
            self._take(start, end, "course")
        elif cue == "crowd":
            self._take(start, end, "group")
        elif cue in ("filler", "it", "again") or (cue == "how_many" and "courses" in found.cues):
            self._take(start, end, "small")

    def _read_meaning(self, cue: str, start: int, end: int) -> None:
        said = [word for word, at in self._words if start <= at < end]
        column, wanted = next(meanings.of_cue(cue, said, self._outline, self._document.lexicon), (None, None))
        if cue == "funded" and column and any(map(self._is_said, column.values)):  # "Levy funded"
            self._take(start, end)
        # A level may be part of a title, and a scheme may only pay a share of a price.
        elif column or not (cue in vocabulary.LEVELS or "share" in self._found.cues):
            self._add(column, wanted, start, end)

    def _read_values(self, fewest: int) -> None:
        for place, (_, start) in enumerate(self._words):
            ahead = [word for word, at in self._words[place : place + _LONGEST_VALUE] if self._is_free(start, at + 1)]
            column, wanted, size = meanings.of_words(ahead, self._outline) or (None, [], 0)
            if not column or size < fewest:
                continue
            is_subject = "place" not in kinds(column.name) and self._outline.knows(" ".join(ahead[:size]))
            if not is_subject or self._cue_before(start)[0] == "in":
                self._add(column, wanted, start, self._words[place + size - 1][1] + 1)

    def _read_header(self, word: str, at: int) -> None:
        """A column's name asks for its cell or, after "with" or "without", is a condition."""
        columns, cue = meanings.of_header(word, self._outline), self._cue_before(at)[0]
        if not columns or (self._tokens[at - 1].number and columns[0].type == "number"):  # "3 seats" is a headcount.
            return
        column, is_demanded = columns[0], cue in ("with", "not") and "courses" in self._found.cues
        if column.type == "flag":
            self._add(column, True, at, at + 1)
        elif is_demanded and "funding" in kinds(column.name):
            self._read_meaning("funded", at, at + 1)
        elif is_demanded and column.argument not in self._found.filters:
            self._add(column, {"min": 1} if column.type == "number" else None, at, at + 1)
        else:
            self._found.wanted += [one.name for one in columns if one.argument not in self._found.filters]
            self._take(at, at + 1)

    def _numbers_at(self, at: int) -> list[Column]:
        named = (meanings.of_header(word, self._outline) for word, place in self._words if place == at)
        return [one for some in named for one in some if one.type == "number"]

    def _period(self, name: str) -> ranges.Period | None:
        if " " in name:
            return ranges.relative(name, self._today)
        (first, last), columns = map(int, name.split("-")), self._outline.typed("date")
        return ranges.period_of(Date(month=first), columns[0], self._today, last - first + 1) if columns else None

    def _add_period(self, period: ranges.Period | None, bound: Bound | None, start: int, end: int) -> None:
        column = next(iter(self._outline.typed("date")), None)
        self._add(column, period and ranges.of_period(period, bound), start, end)

    def _add(self, column: Column | None, wanted: Any, start: int, end: int) -> None:
        cue, before = self._cue_before(start)
        if column and wanted is not None and cue == "not":
            others = [one for one in column.values if one not in wanted] if isinstance(wanted, list) else []
            # Where a cell lists several values, having another does not rule this one out.
            is_sure = not column.is_list or all(values.flag(one) is False for one in others)
            # Nor is a remote course in any other town.
            is_sure = is_sure and not ("place" in kinds(column.name) and self._outline.named("mode"))
            wanted, start = (
                (not wanted) if isinstance(wanted, bool) else (others if others and is_sure else None),
                before,
            )
        if column and wanted is not None and (earlier := self._found.filters.get(column.argument)):
            if isinstance(wanted, dict):
                wanted = ranges.joined(earlier, wanted)
            elif isinstance(wanted, list):
                wanted = list(dict.fromkeys([*earlier, *wanted]))
        if column and wanted is not None:
            self._found.filters[column.argument] = wanted
        self._take(start, end, missing=not column or wanted is None)

    def _cue_before(self, at: int) -> tuple[str, int]:
        """Return the cue that leads to a token, and where it starts. A denial reaches over small words."""
        found = ("", at)
        for start, (cue, end) in reversed(self._cues.items()):
            is_near = end <= at and not any(end <= place < at and place not in self._taken for _, place in self._words)
            if is_near and at - end <= (3 if cue in ("not", "budget") else 1) and self._is_free(start, end):
                if cue == "not":
                    return cue, start
                found = found if found[0] else (cue, start)
        return found

    def _is_said(self, value: str) -> bool:
        return bool(key_words(value)) and {word for word, _ in self._words}.issuperset(key_words(value))

    def _is_free(self, start: int, end: int) -> bool:
        return self._taken.isdisjoint(range(start, end))

    def _take(self, start: int, end: int, kind: str = "condition", *, missing: bool = False) -> None:
        self._taken.update(range(start, end))
        self._found.known[start] = kind, end
        if missing:
            self._found.missing.append(self._document.text[slice(*self._document.span(start, end))])
