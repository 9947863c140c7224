"""A brief, parsed once and indexed, so that judging a figure does not depend on how long the brief is."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice

from arbitre import languages
from arbitre.brief import Brief, Field, entries, wordings
from arbitre.checks.messages import cite
from arbitre.text.cells import Cell
from arbitre.text.claims import Claims, read_claims
from arbitre.text.dates import shows_month_first
from arbitre.text.headers import header_text
from arbitre.text.lexicon import group, lexicon
from arbitre.text.lists import list_sizes
from arbitre.text.markup import STRIKE, has_markup, render, unescaped
from arbitre.text.normalize import Span, bare
from arbitre.text.offsets import Mapped
from arbitre.text.parser import Document, parse
from arbitre.text.records import Table, tables, value_of
from arbitre.text.references import squeeze
from arbitre.text.types import Amount, Figure, Firmness, Reference
from arbitre.verdict import Fact

CROWD = 24
"""Most facts compared for one value or one label; more would cost time and tell nothing new."""
_NEIGHBOURS = 3
_LIKE_SIZE = 4
_MOST_TABLES = 4
_CACHED_BRIEFS = 4
"""Most briefs are used once. Keeping more costs a batch more than reading one again for a second draft."""
_MOST_CACHED_CHARACTERS = 20_000
"""Of larger briefs only the latest is kept, since an index is many times their size."""

_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d{1,9}")

Stated = tuple[Figure, Amount]


class FactIndex:
    """What a brief states in its facts, tasks and mentions. In the checks, each of its figures is called a fact."""

    def __init__(self, facts: str, values: tuple[Span, ...], mentions: str, tasks: str, language: str) -> None:
        self._facts = facts
        self._rendered = _rendered(facts, values)
        self.facts_end = len(self._rendered.text)
        self.tasks_start = self.facts_end + len(mentions) + 2
        """The document holds the facts as a reader sees them, then the mentions, then the tasks."""
        self.month_first = shows_month_first(facts)
        words = lexicon(languages.detect(self._rendered.text, prefer=language), mixed=True)
        self.document = parse(f"{self._rendered.text}\n{mentions}\n{tasks}", words, month_first=self.month_first)
        self.price = _price(self.document)
        """What the thing itself costs, if the brief says."""
        self.by_measure: dict[str, list[Figure]] = defaultdict(list)
        self.by_label: dict[str, list[Figure]] = defaultdict(list)
        self.by_noun: dict[str, list[Figure]] = defaultdict(list)
        self.by_number: dict[Decimal, list[Stated]] = defaultdict(list)
        self._by_base: dict[str, dict[Decimal, list[Stated]]] = defaultdict(lambda: defaultdict(list))
        for figure in self.document.figures:
            self._add_figure(figure)
        unnamed = [one for one in self.by_measure["count"] if not one.surely_counts]
        self.is_data = len(unnamed) > CROWD
        """Whether the brief is raw data, not notes: it has many numbers, and the words beside them say little."""
        self.is_long = len(self.by_number) > CROWD
        """Whether it has so many figures that one shared word is weak evidence."""
        for figure in unnamed if self.is_data else ():
            figure.is_keyed = False
        self._bases = {measures: sorted(table) for measures, table in self._by_base.items()}

    def _add_figure(self, figure: Figure) -> None:
        if figure.firmness > Firmness.IMPLIED or figure.dates:
            for measures in figure.kinds:
                self.by_measure[measures].append(figure)
        if figure.firmness > Firmness.IMPLIED:
            for label in figure.near | figure.wide:
                self.by_label[label].append(figure)
            for noun in figure.nouns:
                self.by_noun[noun].append(figure)
        for one in (figure, *figure.parts):
            for amount in one.amounts:
                _add_amount(self.by_number[amount.number], one, amount)
                _add_amount(self._by_base[amount.measures][amount.base], one, amount)

    def around(self, measures: str, base: Decimal, reach: Decimal | None = None) -> Iterator[Stated]:
        """Yield the facts of a dimension whose amounts are nearest to `base`, on both sides and within `reach`."""
        bases = self._bases.get(measures, [])
        at = bisect_left(bases, base)
        for near in bases[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]:
            if reach is None or abs(near - base) <= reach:
                # A rounding needs only a few facts to be judged, where an exact value has its subject to find.
                yield from self._by_base[measures][near][: None if near == base else _NEIGHBOURS]

    def fact(self, span: Span) -> Fact:
        """Return the place in the brief, markup included, that a span of the document comes from."""
        if span[1] > self.facts_end:
            return Fact(self.document.text[span[0] : span[1]])
        start, end = self._rendered.source(span)
        return Fact(self._facts[start:end], start, end)

    def rendered(self, span: Span) -> Span:
        """Return the span of the document that a span of the facts became."""
        return self._rendered.made_from(span)

    def cell_at(self, span: Span) -> Cell:
        """Return the cell whose line a span ends in."""
        return self.document.cell_at(span)

    def cite(self, span: Span, language: str) -> str:
        """Return the words of a span in quotation marks, after their key if they have one."""
        cell = self.cell_at(span)
        if not cell.key or span[1] <= cell.span[0]:
            return cite(self.document.text[span[0] : span[1]], language)
        words = cite(self.document.text[max(span[0], cell.span[0]) : span[1]], language)
        return languages.say(language, "findings.keyed", fact=words, key=cell.key)

    def is_aside(self, fact: Figure) -> bool:
        """Return whether an amount is a fee, a deposit or a threshold, beside a price."""
        # Where the price is itself called a fee, as an entry fee is, the word tells nothing.
        return _is_aside(fact) and not (self.price and _is_aside(self.price) and fact.sentence == self.price.sentence)

    def is_price(self, fact: Figure) -> bool:
        """Return whether an amount is what something costs, as a fee, a discount or an old price is not."""
        is_other = self.is_aside(fact) or fact.is_former or (fact is not self.price and fact.near & group("reductions"))
        return fact.measures == "money" and not is_other

    @cached_property
    def labels(self) -> frozenset[str]:
        """Return the labels of every word of the brief."""
        clauses = self.document.clauses
        nouns = (figure.nouns | figure.per for figure in self.document.figures)
        return frozenset().union(*map(clauses.labels, clauses), *nouns)

    @cached_property
    def words(self) -> frozenset[str]:
        """Return every word of the brief, folded, those inside its addresses, codes and camelCase keys included."""
        return frozenset(map(bare, _WORD.findall(f"{self.document.text} {header_text(self.document.text)}")))

    @cached_property
    def runs(self) -> dict[str, Span]:
        """Return where each token stands, alone and joined to the next ones, so that "A 22" is found as "A22"."""
        tokens = [token for token in self.document.tokens if token.kind != "sign"]
        found: dict[str, Span] = {}
        for at, first in enumerate(tokens):
            run = ""
            for token in tokens[at : at + 3]:
                run += squeeze(token.key)
                found.setdefault(run, (first.start, token.end))
            if first.kind == "code":
                # "i5" is the family of "i5-13400".
                found.setdefault(squeeze(first.key.rpartition("-")[0]), (first.start, first.end))
        return found

    @cached_property
    def coded_numbers(self) -> dict[int, Span]:
        """Return the numbers inside codes and keys, such as the 3 of "period3"."""
        codes = self.references.get("code", {})
        return {int(digits): one.span for key, one in codes.items() for digits in _DIGITS.findall(key)}

    @cached_property
    def claims(self) -> Claims:
        return read_claims(self.document, self.tasks_start)

    @cached_property
    def references(self) -> dict[str, dict[str, Reference]]:
        """Return the brief's references by kind, then by key."""
        found: dict[str, dict[str, Reference]] = {}
        for reference in self.document.references:
            found.setdefault(reference.kind, {}).setdefault(reference.key, reference)
        return found

    @cached_property
    def phones(self) -> dict[str, list[Reference]]:
        """Return the phone numbers by their last seven digits, which every way of writing a number keeps."""
        found = defaultdict(list)
        for key, phone in self.references.get("phone", {}).items():
            found[key[-7:]].append(phone)
        return found

    @cached_property
    def hosts(self) -> frozenset[str]:
        addresses = (key for kind in ("url", "email") for key in self.references.get(kind, ()))
        return frozenset(address.partition("/")[0].rpartition("@")[2] for address in addresses)

    @cached_property
    def tables(self) -> list[Table]:
        """Return the first lists of records, such as an item's variants."""
        return list(islice(tables(self.document), _MOST_TABLES))

    @cached_property
    def lists(self) -> list[tuple[frozenset[str], int]]:
        """Return, for each list, the labels of what it is about and how many items it has."""
        return list(islice(list_sizes(self.document), 2 * CROWD))


def index_of(brief: Brief) -> FactIndex:
    parts: list[Brief | Field] = [brief, *brief.fields.values()]
    mentions = "\n".join(one for part in parts for mention in part.must_include for one in wordings(mention))
    tasks = "\n".join(part.task for part in parts)
    values = tuple((entry.start, entry.end) for entry in entries(brief))
    small = len(brief.facts_text) + len(mentions) + len(tasks) <= _MOST_CACHED_CHARACTERS
    return (_cached_small if small else _cached_large)(brief.facts_text, values, mentions, tasks, brief.language)


_cached_small = lru_cache(_CACHED_BRIEFS)(FactIndex)
_cached_large = lru_cache(1)(FactIndex)


def _rendered(facts: str, values: tuple[Span, ...]) -> Mapped:
    """Return the facts with each value rendered on its own, so that a tag left open in one hides no other."""
    source = Mapped.of(facts)
    parts: list[Mapped] = []
    done = 0
    for start, end in values:
        if has_markup(facts[start:end]):
            parts += source[done:start], render(unescaped(source[start:end])).whole
            done = end
    return Mapped.join([*parts, source[done:]]) if parts else source


def _is_aside(fact: Figure) -> bool:
    is_threshold = fact.bound and fact.bound.side != "about" and (fact.near | fact.wide) & group("services")
    return fact.measures == "money" and bool(
        is_threshold or fact.near & (group("fees") | group("additions") | {"@deposit"})
    )


def _price(document: Document) -> Figure | None:
    """Return the current price, having settled which others are former: that depends on what stands beside them."""
    amounts = [one for one in document.figures if one.measures == "money"][: 4 * CROWD]
    prices = [
        one for one in amounts if not _is_aside(one) and ("@sale" in one.near or not one.near & group("reductions"))
    ]
    current = [one for one in prices if not one.is_former]
    if len(current) == 2 and {"@sale", "@price"} <= (sale := min(current, key=value_of)).near:
        for one in current:
            one.is_former = one is not sale
    keyed = {cell.figures[0] for cell in document.cells if cell.key and len(cell.figures) == 1}
    rivals = [one for one in current if one not in keyed or one.near & {"@price", "@sale"}]
    for one in prices:
        # A recommended price with none of its size beside it is the price. One that is struck through never is.
        is_struck = document.text.endswith(STRIKE, 0, one.span[0])
        one.is_former &= is_struck or any(
            _LIKE_SIZE * value_of(other) > value_of(one) for other in rivals if other is not one
        )
    current = [one for one in prices if not one.is_former] or amounts[:1]
    # "£1,890 all in except travel" is no fee beside a transfer at £140.
    fees = (one for one in amounts if one.near & group("fees") and not one.bound)
    current = [one for one in fees if all(value_of(one) > _LIKE_SIZE * value_of(other) for other in current)][
        :1
    ] or current
    return next((one for one in current if "@price" in one.near), next(iter(current), None))


def _add_amount(stated: list[Stated], figure: Figure, amount: Amount) -> None:
    """Add a fact to those with its value. Past CROWD of them, add only one that means something new."""
    if len(stated) >= 4 * CROWD:
        return
    if len(stated) < CROWD or _meaning(figure, amount) not in (_meaning(*one) for one in stated):
        stated.append((figure, amount))


def _meaning(figure: Figure, amount: Amount) -> tuple[object, ...]:
    return amount.unit, figure.nouns, figure.per, figure.basis, figure.bound, figure.firmness
