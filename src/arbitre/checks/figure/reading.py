"""A text beside its brief: for each figure, the facts that have its value."""

from collections import defaultdict

from arbitre.checks.facts import FactIndex
from arbitre.checks.figure.compare import best_match
from arbitre.checks.figure.formula import Formula
from arbitre.checks.figure.ties import ties
from arbitre.checks.figure.types import Match
from arbitre.text.parser import Document
from arbitre.text.types import Figure, Firmness


class Reading:
    def __init__(self, document: Document, index: FactIndex) -> None:
        self.document, self.index = document, index
        self.matches: dict[Figure, Match | None] = {}
        """What each figure's value alone earns."""
        self.facts: dict[Figure, list[Figure]] = {}
        """The facts that support each figure's value, the closest first."""
        self.figures: dict[Figure, list[Figure]] = defaultdict(list)
        """The reverse: the figures that state each fact's value."""
        self.formulas: dict[Figure, Formula] = {}
        """How figures follow from the facts. It fills from left to right, so that one may build on another."""
        for figure in document.figures:
            if figure.firmness > Firmness.IMPLIED:
                self.matches[figure], self.facts[figure] = best_match(figure, index)
                for fact in self.facts[figure]:
                    self.figures[fact].append(figure)
        self.ties, self.naming = ties(document, index, self.facts)
        """The records of a list that each figure is said of, and the figures that name records, as "20 cm" may."""
        for figure, tie in self.ties.items():
            # A formula takes a figure's first fact, which must be that of its own record.
            own = (fact for record in sorted(tie.records) for fact in tie.column.facts.get(record, ()))
            values = {fact.values[0] for fact in self.facts[figure]}
            if first := next((fact for fact in own if fact.values[0] in values), None):
                self.facts[figure] = list(dict.fromkeys([first, *self.facts[figure]]))
