"""What each figure of a text should now read."""

from dataclasses import dataclass
from functools import partial

from arbitre.checks.figure.arithmetic import derived
from arbitre.checks.figure.decision import decide
from arbitre.checks.figure.formula import Formula
from arbitre.checks.figure.reading import Reading
from arbitre.checks.figure.types import Relation
from arbitre.text.parser import Document
from arbitre.text.types import Amount, Date, Figure, Firmness
from arbitre.upkeep.amounts import derived_again, is_exact, restated
from arbitre.upkeep.changes import Changes
from arbitre.upkeep.dates import as_cited
from arbitre.upkeep.sources import is_tied, sources
from arbitre.upkeep.values import Value, is_same, size
from arbitre.upkeep.variants import Variants, speaks_of_all

_MOST_SECOND_READINGS = 100
"""Most stated figures of one text that are also tried as results, since the search is slow."""


@dataclass(frozen=True)
class Target:
    old: Amount | Date
    new: Amount | Date
    facts: tuple[Figure, ...] = ()
    """The new facts that it states. A result has none."""


class Targets:
    def __init__(self, document: Document, changes: Changes) -> None:
        self._document, self._changes = document, changes
        self.reading = reading = Reading(document, changes.before.index)
        self.matches = dict(decide(reading, derive=True))
        self.new: dict[Figure, Target] = {}
        """The figures that must change."""
        self.doubted: set[Figure] = set()
        """Those that may have to, and that no rule can settle."""
        self.stated: dict[Figure, set[Value]] = {}
        """The old values that each figure accounts for."""
        self._variants = Variants(reading, changes)
        self._successors: dict[Figure, dict[Figure, list[Figure]]] = {}
        for figure, match in self.matches.items():
            self.stated[figure] = {changes.value_of[one] for one in reading.facts[figure] if one in changes.value_of}
            if match.relation < Relation.WRONG and figure not in reading.formulas:
                self._restate(figure, match.facts)
        for count, (figure, match) in enumerate(self.matches.items()):
            if formula := reading.formulas.get(figure):
                self._derive(figure, formula)
            elif match.relation < Relation.WRONG and count < _MOST_SECOND_READINGS:
                self._try_as_result(figure)

    def _restate(self, figure: Figure, cited: tuple[Figure, ...]) -> None:
        changes = self._changes
        facts = sources(figure, self.reading, changes)
        if not facts or not all(is_same(cited[0], one) for one in cited):
            # The figure has several facts at once, or is excused by one that has another value.
            if any(map(changes.has_changed, cited)) and figure.firmness > Firmness.FAINT:
                self.doubted.add(figure)
            return
        facts = [one for one in facts if changes.value_of[one] not in changes.pairing.masked]
        successors = self._successors[figure] = self._variants.successors(figure, facts)
        self.stated[figure].update(self._variants.compared.get(figure, ()))
        if all(news and all(is_same(fact, new) for new in news) for fact, news in successors.items()):
            return
        targets = [_target(figure, fact, new) for fact, news in successors.items() for new in news]
        first = targets[0] if targets and all(successors.values()) else None
        if first and all(one and one.new == first.new for one in targets):
            self._settle(figure, first, is_safe=all(_may_follow(figure, fact) for fact in successors))
        elif figure.firmness > Firmness.FAINT:
            self.doubted.add(figure)

    def _settle(self, figure: Figure, target: Target, *, is_safe: bool) -> None:
        if is_safe and target.new != target.old:
            self.new[figure] = target
        elif not is_safe and figure.firmness > Firmness.FAINT:
            self.doubted.add(figure)

    def _derive(self, figure: Figure, formula: Formula) -> None:
        changes = self._changes
        self.stated[figure] |= {changes.value_of[one] for one in formula.facts if one in changes.value_of}
        target = self._result(figure, formula)
        if not target:
            self.doubted.add(figure)
        elif any(map(changes.has_changed, formula.facts)) or target.new != target.old:
            is_of_variants = any(changes.value_of.get(one) in changes.pairing.names for one in formula.facts)
            # "Save up to £6" is the best of several results, and the formula is that of one.
            is_loose = figure.bound and (figure.bound.strict or figure.bound.side == "about" or is_of_variants)
            self._settle(figure, target, is_safe=not is_loose)

    def _try_as_result(self, figure: Figure) -> None:
        """Doubt a figure that has a fact's value and is a result too, if the two now differ: "two for £36"."""
        if figure.firmness < Firmness.FIRM or figure.measures not in ("money", "share") or figure in self.doubted:
            return
        derived(figure, self.reading)
        formula = self.reading.formulas.pop(figure, None)
        if not formula or not set(formula.facts).isdisjoint(self.reading.facts[figure]):
            return
        result, stated = self._result(figure, formula), self.new.get(figure)
        if not result or size(result.new) != size(stated.new if stated else result.old):
            self.new.pop(figure, None)
            self.doubted.add(figure)

    def _result(self, figure: Figure, formula: Formula) -> Target | None:
        found = derived_again(figure, formula, partial(self._operand, figure))
        return Target(found[0], found[0]._replace(number=found[1])) if found else None

    def _operand(self, figure: Figure, fact: Figure) -> Figure | None:
        """Return the new fact for an operand: the one that its sentence now states for it, or else its own."""
        changes, value = self._changes, self._changes.value_of.get(fact)
        if not value:
            return fact
        stating = [one for one in self.reading.figures[fact] if one is not figure and self._successors.get(one)]
        beside = [one for one in stating if one.sentence == figure.sentence]
        if value in changes.pairing.names:
            is_named = beside or any(map(self._variants.is_of_one, (figure, *stating)))
            column = (one for other in changes.before.under[value.keys] for one in other.figures)
            # A saving that names no variant may hold for them all.
            if (not is_named or speaks_of_all(figure, self.reading)) and any(map(changes.has_changed, column)):
                return None
        found = list(self._successors[beside[0]].values()) if beside else [changes.next.get(fact, [])]
        return found[0][0] if all(found) and all(is_same(found[0][0], new) for some in found for new in some) else None


def _target(figure: Figure, fact: Figure, new: Figure) -> Target | None:
    if figure.dates and fact.dates and new.dates:
        date = as_cited(figure.dates[0], fact.dates[0], new.dates[0])
        return Target(figure.dates[0], date, (new,)) if date else None
    if fact.dates and new.dates and figure.amounts and figure.amounts[0].number == fact.dates[0].year:
        year = figure.amounts[0]
        return Target(year, year, (new,)) if new.dates[0].year == year.number else None
    found = restated(figure, fact, new)
    return Target(found[0], found[0]._replace(number=found[1]), (new,)) if found else None


def _may_follow(figure: Figure, fact: Figure) -> bool:
    """Return whether the figure gives the fact itself, as "under £50" and "about 500 g" do not."""
    bound = figure.bound
    if fact.dates:
        return True
    if not bound:
        return is_tied(figure, fact)
    is_own = fact.bound and fact.bound[:2] == bound[:2]
    is_plain = not (bound.strict or bound.side == "about")
    return is_tied(figure, fact) and is_exact(figure, fact) and bool(is_own or is_plain) and not bound.vague
