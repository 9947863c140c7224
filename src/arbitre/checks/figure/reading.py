"""A text beside its brief: for each figure, the facts that have its value."""

from collections import defaultdict

from arbitre.checks.facts import FactIndex
from arbitre.checks.figure.compare import best_match
from arbitre.checks.figure.formula import Formula
from arbitre.checks.figure.naming import between, namings
from arbitre.checks.figure.ties import ties
from arbitre.checks.figure.types import Match
from arbitre.text.parser import Document
from arbitre.text.records import Records, Table, value_of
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
        self._namings = {table: namings(table, document, index, self.facts) for table in index.tables}
        names = (one for options in self._namings.values() for some in options for one in some)
        self.naming = {figure for one in names for figure in one.figures}
        """The figures that name records of a list, as "20 cm" may."""
        self.ties = ties(document, index, self.facts, self._namings)
        """The records that each figure is said of."""
        for figure, tie in self.ties.items():
            # A formula takes a figure's first fact, which must be that of its own record.
            values = {value_of(fact) for fact in self.facts[figure] if fact.amounts}
            own = tie.column.of(tie.records & tie.column.having(values))
            if first := next((fact for fact in own if value_of(fact) in values), None):
                self.facts[figure] = list(dict.fromkeys([first, *self.facts[figure]]))

    def named_records(self, sentence: int) -> dict[Table, Records]:
        """Return the records that a sentence names, of each list that it names any of."""
        clauses, found = self.document.clauses.sentences[sentence], {}
        for table, options in self._namings.items():
            named = [some for names in options if (some := between(names, clauses[0].first, clauses[-1].last))]
            if each := [frozenset().union(*(value for one in some for value in one.values)) for some in named]:
                found[table] = frozenset.intersection(*each)
        return found
