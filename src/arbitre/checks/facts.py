"""A brief, parsed once and indexed, so that judging a figure does not depend on how long the brief is."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice

from arbitre import languages
from arbitre.brief import Brief, Field
from arbitre.text.claims import Claims, read_claims
from arbitre.text.headers import list_sizes, read_header
from arbitre.text.lexicon import group, lexicon
from arbitre.text.lists import enumerations
from arbitre.text.normalize import Span
from arbitre.text.parser import parse
from arbitre.text.references import squeeze
from arbitre.text.subjects import labels
from arbitre.text.types import Amount, Figure, Firmness, Reference
from arbitre.verdict import Fact

CROWD = 24
"""Most facts compared for one value or one label; more would cost time and tell nothing new."""
_NEIGHBOURS = 3
_LONGEST_HEADING = 3
_CACHED_BRIEFS = 64
_MOST_CACHED_CHARACTERS = 20_000
"""Of larger briefs only the latest is kept, since an index is many times their size."""

_DIGITS = re.compile(r"\d{1,9}")

Stated = tuple[Figure, Amount]


class FactIndex:
    """What a brief states in its facts, tasks and mentions. In the checks, each of its figures is called a fact."""

    def __init__(self, facts: str, asked: str, language: str) -> None:
        self._facts_end = len(facts)
        likeliest = languages.detect(facts, prefer=language)
        self.document = parse(f"{facts}\n{asked}", lexicon(likeliest, mixed=True))
        self.by_measure: dict[str, list[Figure]] = defaultdict(list)
        self.by_label: dict[str, list[Figure]] = defaultdict(list)
        self.by_noun: dict[str, list[Figure]] = defaultdict(list)
        self.by_number: dict[Decimal, list[Stated]] = defaultdict(list)
        self._by_base: dict[str, dict[Decimal, list[Stated]]] = defaultdict(lambda: defaultdict(list))
        for figure in self.document.figures:
            self._add_figure(figure)
        bare = [one for one in self.by_measure["count"] if not one.surely_counts]
        self.is_data = len(bare) > CROWD
        """Whether the brief is raw data, not notes: it has many numbers, and the words beside them say little."""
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

    def around(self, measures: str, base: Decimal) -> Iterator[Stated]:
        """Yield the facts of a dimension whose amounts are nearest to `base`, on both sides."""
        bases = self._bases.get(measures, [])
        at = bisect_left(bases, base)
        for near in bases[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]:
            yield from self._by_base[measures][near]

    def fact(self, span: Span) -> Fact:
        quote = self.document.text[span[0] : span[1]]
        return Fact(quote, *span) if span[1] <= self._facts_end else Fact(quote)

    @cached_property
    def labels(self) -> frozenset[str]:
        """Return the labels of every word of the brief."""
        clauses = self.document.clauses
        nouns = (figure.nouns | figure.per for figure in self.document.figures)
        return frozenset().union(*map(clauses.labels, clauses), *nouns)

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
        return found

    @cached_property
    def coded_numbers(self) -> dict[int, Span]:
        """Return the numbers inside codes and keys, such as the 3 of "period3"."""
        codes = self.references.get("code", {})
        return {int(digits): one.span for key, one in codes.items() for digits in _DIGITS.findall(key)}

    @cached_property
    def claims(self) -> Claims:
        return read_claims(self.document)

    @cached_property
    def free(self) -> frozenset[str]:
        """Return the labels of what the brief gives free."""
        return frozenset().union(*(claim.wide for claim in self.claims.backed.get("free", ())))

    @cached_property
    def free_sentences(self) -> frozenset[int]:
        return frozenset(claim.sentence for claim in self.claims.backed.get("free", ()))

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
    def rates(self) -> frozenset[str]:
        """Return the labels of the rates that the brief speaks of, with or without a figure."""
        tokens = self.document.tokens
        return frozenset(rate.meaning for rate in self.document.lexicon.rates.within(tokens, 0, tokens.size))

    @cached_property
    def enumerations(self) -> list[tuple[frozenset[str], int]]:
        """Return, for each list in prose, the labels of its sentence and the number of its items."""
        clauses = self.document.clauses
        found = ((one, items) for one in clauses.sentences for items in enumerations(self.document, one))
        return [(frozenset().union(*map(clauses.labels, one)), items) for one, items in islice(found, CROWD)]

    @cached_property
    def lists(self) -> list[tuple[frozenset[str], range]]:
        """Return, for each list under a heading or a key, the heading's labels and how many items it may have."""
        document = self.document
        found: list[tuple[frozenset[str], range]] = []
        for sentence in document.clauses.sentences:
            first, last = sentence[0].first, sentence[-1].last
            colon = next((at for at in range(first, last) if document.tokens[at].key in ":("), None)
            if colon and colon - first <= _LONGEST_HEADING and len(found) < CROWD:
                items = len(sentence) + sum(token.key == "/" for token in document.tokens[colon:last])
                found.append((frozenset(labels(document.tokens, first, colon, document.lexicon)), range(2, items + 1)))
        for key, size in islice(list_sizes(document.text), CROWD):
            found.append((read_header(key, document.lexicon).labels | group("records"), range(size, size + 1)))
        return found


def index_of(brief: Brief) -> FactIndex:
    parts: list[Brief | Field] = [brief, *brief.fields.values()]
    asked = "\n".join(line for part in parts for line in (part.task, *part.must_include) if line)
    small = len(brief.facts_text) + len(asked) <= _MOST_CACHED_CHARACTERS
    return (_cached_small if small else _cached_large)(brief.facts_text, asked, brief.language)


_cached_small = lru_cache(_CACHED_BRIEFS)(FactIndex)
_cached_large = lru_cache(1)(FactIndex)


def _add_amount(stated: list[Stated], figure: Figure, amount: Amount) -> None:
    """Add a fact to those with its value. Past CROWD of them, add only one that means something new."""
    if len(stated) >= 4 * CROWD:
        return
    if len(stated) < CROWD or _meaning(figure, amount) not in (_meaning(*one) for one in stated):
        stated.append((figure, amount))


def _meaning(figure: Figure, amount: Amount) -> tuple[object, ...]:
    return amount.unit, figure.nouns, figure.per, figure.basis, figure.bound, figure.firmness
