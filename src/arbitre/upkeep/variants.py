"""The new facts for a figure that gives a variant's value, or the lowest or the highest of them."""

from decimal import Decimal
from functools import cached_property

from arbitre.checks.figure.reading import Reading
from arbitre.checks.figure.ties import among
from arbitre.text.types import Figure
from arbitre.upkeep.changes import Changes
from arbitre.upkeep.values import Value, is_same
from arbitre.upkeep.vocabulary import phrases


class Variants:
    def __init__(self, reading: Reading, changes: Changes) -> None:
        self._reading, self._changes = reading, changes
        self.compared: dict[Figure, list[Value]] = {}
        """For a figure that gives the lowest or the highest, the old values that it was chosen from."""

    def successors(self, figure: Figure, facts: list[Figure]) -> dict[Figure, list[Figure]]:
        """Return the new facts for each old one that the figure may be said of. An empty list means none is sure."""
        changes, found = self._changes, {}
        extremes: dict[tuple[str, ...], list[Figure] | None] = {}
        for fact in _said_of(figure, facts, self._reading):
            keys, news = changes.value_of[fact].keys, changes.next.get(fact, [])
            if keys not in extremes:
                extremes[keys] = self._extreme(figure, fact)
            if (extreme := extremes[keys]) is not None:
                news = extreme
            elif news[1:]:
                news = _said_of(figure, news, self._against_new_facts)
            found[fact] = news
        return found

    def is_of_one(self, figure: Figure) -> bool:
        """Return whether the text plainly says which one variant a figure is of."""
        tie = self._reading.ties.get(figure)
        return bool(tie and len(tie.records) == 1 and all(link.is_plain for link in tie.links))

    @cached_property
    def _against_new_facts(self) -> Reading:
        """Return the old text read against the new facts, which tells apart variants that used to share a value."""
        return Reading(self._reading.document, self._changes.after.index)

    def _extreme(self, figure: Figure, fact: Figure) -> list[Figure] | None:
        """Return the new lowest or highest if the figure gives the old one, or None if it follows its own variant."""
        changes, tie = self._changes, self._reading.ties.get(figure)
        value, own = changes.value_of[fact], changes.next.get(fact, [])
        if not own or not fact.amounts or value.figures != [fact]:
            return None
        if not any(one in changes.pairing.names for one in (value, changes.value_of[own[0]])):
            return None
        olds = _said_of(figure, _column(changes.before.under[value.keys], fact), self._reading)
        is_named = bool(tie and len(tie.records) < tie.table.size)
        news = [new for old in olds for new in changes.next.get(old, ())]
        if not is_named:
            column = _column(changes.after.under[changes.value_of[own[0]].keys], own[0])
            news = column if tie else _said_of(figure, column, self._against_new_facts)
        side = figure.edge or (figure.bound.side if figure.bound and not figure.bound.strict else None)
        for end, pick in (("min", min), ("max", max)):
            if side in (end, None) and is_same(pick(olds, key=_base), fact):
                extreme = pick(news, key=_base)
                holders = (new for old in olds if is_same(old, fact) for new in changes.next.get(old, ()))
                is_overtaken = not any(is_same(new, extreme) for new in holders)
                if side:
                    self.compared[figure] = [changes.value_of[one] for one in olds]
                    return [] if is_overtaken and self._is_of_its_variant(figure, is_named) else [extreme]
                if is_overtaken and not is_named:
                    return []  # "Prices begin at £18" gives the lowest in words that the checks do not know.
        return None

    def _is_of_its_variant(self, figure: Figure, is_named: bool) -> bool:
        """Return whether other words hold only for the variant that was the lowest: its name, old price or saving."""
        clauses = self._reading.document.clauses.sentences[figure.sentence]
        beside = (one for clause in clauses for one in clause.figures if one is not figure)
        is_vaguely_named = is_named and not all(link.is_plain for link in self._reading.ties[figure].links)
        return is_vaguely_named or any(one.is_former or one in self._reading.formulas for one in beside)


def speaks_of_all(figure: Figure, reading: Reading) -> bool:
    """Return whether a figure may be of more variants than its sentence names: "every size, even L, costs £18"."""
    document = reading.document
    clauses = document.clauses.sentences[figure.sentence]
    return any(phrases(document, "every").within(document.tokens, clauses[0].first, clauses[-1].last))


def _said_of(figure: Figure, facts: list[Figure], reading: Reading) -> list[Figure]:
    """Return the facts, less those of the variants that the text plainly does not say the figure of."""
    tie = reading.ties.get(figure)
    if not tie or speaks_of_all(figure, reading):
        return facts
    places = tie.table.places
    records = among([link for link in tie.links if link.is_plain], frozenset(range(tie.table.size)))
    return [one for one in facts if one not in places or places[one][1] in records] or facts


def _column(values: list[Value], fact: Figure) -> list[Figure]:
    return [one for value in values for one in value.figures if one.measures == fact.measures]


def _base(figure: Figure) -> Decimal:
    return figure.amounts[0].base
