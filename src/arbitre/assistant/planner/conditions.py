"""What a question says in the catalogue's own terms: its names, its columns' values, an order, a count."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from typing import Any

from arbitre import languages
from arbitre.assistant.planner import ranges
from arbitre.assistant.planner.outline import Outline, key_words
from arbitre.text.headers import header_text
from arbitre.text.lexicon import Lexicon, lexicon
from arbitre.text.numbers import tokenize
from arbitre.text.parser import parse
from arbitre.text.phrase_table import PhraseTable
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
_MODES = ("remote", "on_site", "blended")
_YEARS = range(2000, 2100)


@dataclass
class Conditions:
    filters: dict[str, Any] = field(default_factory=dict)
    order: tuple[str, bool] | None = None
    """The argument to sort by, and whether downwards."""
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
        self._document, self._outline, self._today = parse(text, lexicon(language, mixed=True)), outline, today
        self._tokens, self._table = self._document.tokens, _cues(self._document.lexicon)
        self._found = Conditions()
        self._taken: set[int] = set()
        self._cues: dict[int, tuple[str, int]] = {}
        self._words = [(word, at) for at in range(self._tokens.size) for word in key_words(self._tokens[at].text)]

    def read(self) -> Conditions:
        """Names come first, since "Manager à distance" is a title and no condition."""
        self._read_names()
        matches = self._table.within(self._tokens, 0, self._tokens.size)
        self._cues = {one.start: (one.meaning, one.end) for one in matches if self._is_free(one.start, one.end)}
        self._found.cues.update(part for cue, _ in self._cues.values() for part in cue.split("+"))
        if self._tokens[0].key in vocabulary.listed("openers") and self._tokens[1].key != "there":
            self._found.cues.add("whether")
        for figure in self._document.figures:
            if self._is_free(figure.first, figure.last):
                self._read_figure(figure)
        for start, (cue, end) in self._cues.items():
            if self._is_free(start, end):
                self._read_cue(cue.partition("+")[0], start, end)
        self._read_values()
        self._read_headers()
        return self._found

    def _read_names(self) -> None:
        words, tokens = [word for word, _ in self._words], self._tokens
        for name in sorted(map(key_words, self._outline.titles), key=len, reverse=True):
            for at in (at for at in range(len(words)) if len(name) > 1 and words[at : at + len(name)] == name):
                self._take_name(self._words[at][1], self._words[at + len(name) - 1][1] + 1)
        # A theme such as "IT" is a small word but for its capitals.
        for column, value in ((one, value) for one in self._outline.named("tags") for value in one.values):
            for at in (at for at in range(tokens.size) if tokens[at].text == value and not key_words(value)):
                self._add(column, [value], at, at + 1)
        for code in self._outline.codes:
            start = self._document.text.find(code)
            run = [at for at in range(tokens.size) if start >= 0 and start <= tokens[at].start < start + len(code)]
            self._take_name(*((run[0], run[-1] + 1) if run else (0, 0)))

    def _take_name(self, start: int, end: int) -> None:
        if start < end and self._is_free(start, end):
            self._take(start, end, "name")
            self._found.cues.add("name")

    def _read_figure(self, figure: Figure) -> None:
        cue, start = self._cue_before(figure.first)
        after, end = self._cues.get(figure.last, ("", figure.last))
        bound = Bound(figure.edge) if figure.edge else figure.bound or _BOUNDS.get(cue)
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
        elif amount.measures == "count" and amount.number in _YEARS and cue == "in":
            year = int(amount.number)
            self._add_period((datetime.date(year, 1, 1), datetime.date(year, 12, 31)), None, start, end)
            return
        elif bound and amount.measures == "count" and figure.nouns and self._columns_at(figure.last - 1, "number"):
            columns = self._columns_at(figure.last - 1, "number")
        elif bound and (amount.measures == "money" or (amount.measures == "count" and not figure.nouns)):
            columns = [] if figure.per - {"@person", "@each"} else self._prices(figure.basis.get("tax"))
        else:
            return
        options = ((one, ranges.of_amount(amount, bound, figure.basis.get("tax"), one)) for one in columns)
        column, bounds = next((option for option in options if option[1]), (None, None))
        self._add(column, bounds, start, end)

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
            columns = self._prices(None) if kind == "money" else outline.typed(kind)
            found.order = (columns[0].argument, descending) if columns else found.order
            self._take(start, end, missing=not columns)
        elif cue[0].isdigit():
            before, first = self._cue_before(start)
            self._add_period(self._period(cue), _BOUNDS.get(before), first if before in _BOUNDS else start, end)
        elif cue in (*_MODES, *vocabulary.LEVELS, "scheme", "funded"):
            column, wanted = next(self._meaning(cue, start, end), (None, None))
            if cue == "funded" and column and any(self._is_said(one) for one in column.values):  # "Levy funded"
                self._take(start, end)
                return
            # A level may be part of a title, and a scheme may only pay a share of a price.
            if column or not (cue in vocabulary.LEVELS or "share" in found.cues):
                self._add(column, wanted, start, end)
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

    def _meaning(self, cue: str, start: int, end: int) -> Iterator[tuple[Column, object]]:
        """Yield each column that can tell what a cue means, with the value that does."""
        said = {word for word, at in self._words if start <= at < end}

        def means(text: str, *cues: str) -> bool:
            if cue == "scheme":
                return said <= set(key_words(text))
            tokens = tokenize(text, self._document.lexicon)
            return any(one.meaning in cues for one in self._table.within(tokens, 0, tokens.size))

        searched = [one for one in self._outline.columns if "tags" not in kinds(one.name)]
        for column in sorted(searched, key=lambda one: "place" in kinds(one.name)):
            is_funding = cue == "funded" and "funding" in kinds(column.name)
            choices = column.values if column.type == "choice" else ()
            if column.type == "flag" and (is_funding or means(header_text(column.name), cue)):
                yield column, True
            elif column.type == "flag" and cue == "on_site" and means(header_text(column.name), "remote"):
                yield column, False
            elif cue in vocabulary.LEVELS and (same := [one for one in choices if set(key_words(one)) == said]):
                yield column, same
            elif fitting := [
                one
                for one in choices
                if means(one, cue) or (is_funding and values.flag(one) is not False and not means(one, "unfunded"))
            ]:
                yield column, fitting
            elif cue == "on_site" and any(means(one, "remote") for one in choices):
                yield column, [one for one in choices if not means(one, *_MODES)]

    def _read_values(self) -> None:
        """A place is known by its first words too, as "Lyon" is in "Lyon Part-Dieu". Themes are left to the topic."""
        columns = [one for one in self._outline.columns if one.type == "choice" and "tags" not in kinds(one.name)]
        choices = [(column, value, key_words(value)) for column in columns for value in column.values]
        for place, (_, start) in enumerate(self._words):
            ahead = [word for word, at in self._words[place:] if self._is_free(start, at + 1)]
            shared = [(_shared(ahead, words), len(words), column, value) for column, value, words in choices]
            fits = [one for one in shared if one[0] and (one[0] == one[1] or "place" in kinds(one[2].name))]
            if not fits:
                continue
            size, _, column, _ = max(fits, key=lambda one: one[0])
            is_subject = "place" not in kinds(column.name) and self._outline.knows(" ".join(ahead[:size]))
            if not is_subject or self._cue_before(start)[0] == "in":
                wanted = [value for length, _, own, value in fits if (length, own) == (size, column)]
                self._add(column, wanted, start, self._words[place + size - 1][1] + 1)

    def _read_headers(self) -> None:
        for word, at in self._words:
            is_counted = self._tokens[at - 1].number and not self._tokens[at - 1].key.startswith("un")
            is_free = self._is_free(at, at + 1) and not self._outline.knows(word) and not is_counted
            columns = self._columns_at(at) if is_free else []
            if columns and columns[0].type == "flag":
                self._add(columns[0], True, at, at + 1)
            elif columns:
                self._found.wanted += [one.name for one in columns if one.argument not in self._found.filters]
                self._take(at, at + 1)

    def _columns_at(self, at: int, *types: str) -> list[Column]:
        """Return the columns that a token names. The words for a course, a price or a length are read with the sums."""
        own = {
            word
            for word, place in self._words
            if place == at and not kinds(word) & {"name", "title", "price", "duration", "vat"}
        }
        own -= own if self._document.lexicon.bases.at(self._tokens, at) else vocabulary.listed("session_words")
        columns = [one for one in self._outline.columns if not types or one.type in types]
        return [
            one
            for one in columns
            if any(_is_alike(word, other) for word in own for other in key_words(header_text(one.name)))
        ]

    def _prices(self, tax: str | None) -> list[Column]:
        """Return the price that the question can only mean, if there is one."""
        columns = self._outline.typed("money")
        is_a_pair = sorted(one.tax for one in columns) == ["excluded", "included"]
        return sorted(columns, key=lambda one: one.tax != tax)[:1] if is_a_pair or len(columns) == 1 else []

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
            can_turn = isinstance(wanted, list) and not column.is_list
            others = [one for one in column.values if one not in wanted] if can_turn else None
            wanted, start = (not wanted) if isinstance(wanted, bool) else others or None, before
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


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _is_alike(word: str, other: str) -> bool:
    """Return whether two words name the same column: "certifiante" and "certification", "level" and "difficulty"."""
    is_synonym = bool(kinds(word) & kinds(other) & {"level", "place", "seats", "funding", "code"})
    return word == other or is_synonym or _shared(word, other) >= max(7, min(len(word), len(other)) - 3)


@cache
def _cues(known: Lexicon) -> PhraseTable[str]:
    codes: Sequence[str] = sorted(languages.CODES, key=lambda code: code != known.language)
    entries = [
        pair
        for code in codes
        for table in ("cues", "periods")
        for pair in languages.load(code, "planner")[table].items()
    ]
    entries += [
        (level, languages.load(code, "catalogue")["general"][level]) for code in codes for level in vocabulary.LEVELS
    ]
    return PhraseTable(entries, known.accented)
