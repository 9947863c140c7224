"""What the wording around a figure names: the operation, and the facts that it takes."""

from collections import Counter
from collections.abc import Iterable, Iterator

from arbitre.checks.figure.formula import Formula
from arbitre.checks.figure.reading import Reading
from arbitre.text.lexicon import group
from arbitre.text.records import PRICE, Records, Table, value_of
from arbitre.text.subjects import topics
from arbitre.text.types import Figure, Firmness

_MOST_FACTS = 12
"""Of a dimension with more facts than this, only those whose value the text has just stated are operands."""
MOST_OPERANDS = 6
_MOST_NAMED = 4
_SENTENCES_BACK = 6
_INCLUDED = {"bills": "@charges", "fees": "@fee"}
"""What a qualifier such as "bills included" names."""


class Operands:
    def __init__(self, figure: Figure, reading: Reading) -> None:
        self.figure, self.index, self.reading = figure, reading.index, reading
        document, clauses = reading.document, reading.document.clauses
        sentence, clause = clauses.sentences[figure.sentence], clauses.around(figure.first)
        self.beside = [one for part in sentence for one in part.figures if one not in (figure, *figure.series)]
        """The other figures of the sentence, the nearest first."""
        self.beside.sort(key=lambda one: abs(one.first - figure.first))
        self._before = [one for one in self.beside if one.first < figure.first]
        previous = clauses.sentences[max(figure.sentence - _SENTENCES_BACK, 0) : figure.sentence][::-1]
        said = ([one for part in some for one in part.figures][::-1] for some in previous)
        self.earlier = next((some for some in said if any(one.kinds & figure.kinds for one in some)), [])
        """The figures of the last sentence to have one of its kind."""
        span = document.tokens, sentence[0].first, sentence[-1].last
        rates = (rate.meaning for rate in document.lexicon.rates.within(*span))
        # "With the rack? That is £1,845" is one thought.
        question = previous[0] if previous and document.tokens[sentence[0].first - 1].key == "?" else []
        included = [_INCLUDED[axis] for axis in _INCLUDED if figure.basis.get(axis) == "included"]
        self.near = figure.near.union(included)
        self.labels = frozenset().union(*map(clauses.all_labels, sentence + question), figure.per, rates, included)
        cues = document.lexicon.cues.within(*span)
        self.cues = {cue for one in cues for cue in one.meanings} | ({"link"} if included else set())
        """The operations that the sentence calls for."""
        joined = (clauses.labels(clauses.around(cue.start)) for cue in cues if "inclusion" in cue.meanings)
        self.included = (frozenset().union(*joined) & (figure.near | figure.wide)).union(included)
        """The labels of what the figure is said to include."""
        # In "save £40 and pay £149", the word goes with the nearer price.
        peers = [one for one in (figure, *clause.figures) if one.measures == figure.measures]
        close = [cue for cue in cues if clause.first <= cue.start < clause.last]
        own = [cue for cue in close if figure is min(peers, key=lambda one: abs(one.first - cue.start))]
        meanings = {meaning for cue in own for meaning in cue.meanings}
        is_target = document.lexicon.words["to"].before(document.tokens, figure.first)  # "Down to £40".
        self.is_total = "sum" in meanings
        self.is_saving = "saving" in meanings
        self.is_gap = bool(meanings & {"saving", "difference"}) and not is_target
        self.ways: dict[Formula, list[Formula]] = {}
        self.counts: dict[frozenset[str], list[Formula]] = {}
        """These two keep what `counts.py` has worked out, since every operation asks for it."""
        self._subjects: dict[str, dict[Formula, frozenset[str]]] = {}
        self._facts: dict[str, list[Formula]] = {}
        self._records = reading.named_records(figure.sentence)

    def facts(self, measures: str) -> list[Formula]:
        """Return the brief's amounts of a dimension, if they are few enough to be told apart by a word."""
        if measures not in self._facts:
            facts = self.index.by_measure.get(measures, [])
            for table, records in self._records.items():
                facts = _without_others(facts, table, records)
            amounts = (self._of(fact, measures, fact) for fact in facts) if len(facts) <= _MOST_FACTS else ()
            self._facts[measures] = [one for one in amounts if one]
        return self._facts[measures]

    def named(self, measures: str, *, earlier: bool = True) -> list[Formula]:
        """Return the amounts that the sentence names, the nearest first: by a word that is theirs alone, or by value.

        With `earlier`, those that the text stated last come next.
        """
        facts = self.facts(measures)
        found = [*self.named_by(measures, self.near), *self._stated(self._before[:2], measures)]
        found += [*self.named_by(measures, self.figure.wide), *self._stated(self.beside, measures)]
        found += self.named_by(measures, self.labels)
        found += self._stated(self.earlier if earlier else [], measures)
        # The price, or the only amount of its kind, needs no naming.
        price = self.index.price
        own = (price.series if price.edge else (price,)) if price else ()
        prices = [table.columns[PRICE].of(some) for table, some in self._records.items() if PRICE in table.columns]
        own += tuple(fact for some in prices for fact in some)
        found += [one for one in facts if (len(facts) == 1 and measures != "share") or one.fact in own]
        return distinct(found)[:_MOST_NAMED]

    def named_by(self, measures: str, labels: frozenset[str]) -> list[Formula]:
        """Return the amounts that have one of these labels, where no other amount has it."""
        if measures not in self._subjects:
            peers = [one.fact for one in self.facts(measures)]
            # Nobody adds the spend that waives a fee.
            facts = (one for one in self.facts(measures) if not (one.fact.bound and self.index.is_aside(one.fact)))
            self._subjects[measures] = {one: _subject(one.fact, peers) for one in facts}
        shared = {one: some for one, subject in self._subjects[measures].items() if (some := subject & labels)}
        if len(shared) < 2:
            return list(shared)
        owners = Counter(label for some in shared.values() for label in some)
        return [one for one, some in shared.items() if any(owners[label] == 1 for label in some)]

    def stated(self, measures: str) -> list[Formula]:
        """Return the amounts whose value the sentence gives."""
        return list(self._stated(self.beside, measures))[:_MOST_NAMED]

    def _stated(self, figures: list[Figure], measures: str) -> Iterator[Formula]:
        for figure in figures:
            if measures in figure.kinds and (formula := self.reading.formulas.get(figure)):
                yield formula
            elif facts := self.reading.facts.get(figure):
                # Where the brief gives a bare number, the text tells what it measures.
                is_bare = facts[0].measures == "count" != measures
                if formula := self._of(facts[0], measures, figure if is_bare else facts[0]):
                    yield formula._replace(per=formula.per or figure.per)

    def _of(self, fact: Figure, measures: str, written: Figure) -> Formula | None:
        amount = next((one for one in written.amounts if one.measures == measures and one.base), None)
        if not amount or fact.firmness <= Firmness.FAINT or fact.ordinal or (fact.is_hour and measures != "clock"):
            return None
        formula = Formula.of(fact, abs(amount.base), self.index.document)
        # Under the key "A week in July", a price is by the week.
        return formula._replace(per=fact.near & {"@week"}) if measures == "money" and not fact.per else formula


def _without_others(facts: list[Figure], table: Table, records: Records) -> list[Figure]:
    """Return the facts, less those of a list's other records. A value that these records share stays once."""
    columns = (reversed(column.of(records)) for column in table.columns.values())
    kept = {fact for column in columns for fact in {value_of(one): one for one in column}.values()}
    return [one for one in facts if one in kept or one not in table.places]


def _subject(fact: Figure, peers: list[Figure]) -> frozenset[str]:
    """Return the labels that name a fact: its sentence's if it stands alone there, or else its clause's."""
    others = [one for one in peers if one.sentence == fact.sentence and one is not fact]
    # In "free delivery over £20, otherwise £2", the second amount goes on from the first.
    inherited = [one.near for one in others if one.bound and one.first < fact.first and not topics(fact.near)]
    return fact.near.union(*inherited, fact.wide if not others or fact.near <= fact.per else ()) - group("generic")


def distinct(formulas: Iterable[Formula]) -> list[Formula]:
    return list({one.facts: one for one in formulas}.values())
