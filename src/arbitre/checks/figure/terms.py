"""The operands of a derivation, and arithmetic on them that keeps its formula."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from arbitre.checks.sources import Sources
from arbitre.reading.figures import Amount, Figure, Firmness
from arbitre.reading.lexicon import units
from arbitre.reading.qualifiers import PERIODS
from arbitre.reading.reader import Reading

MOST_OPERANDS = 10
"""Of one dimension. From a brief that has more, only those that the text has just cited are used."""
_MOST_FACTORS = 6
# How many of one period make another, as people count them.
_PERIODS_IN = {
    ("@year", "@quarter"): ("4",),
    ("@year", "@month"): ("12",),
    ("@year", "@week"): ("52",),
    ("@year", "@day"): ("365",),
    ("@quarter", "@month"): ("3",),
    ("@month", "@week"): ("4.333333",),
    ("@month", "@day"): ("30",),
    ("@week", "@day"): ("7",),
    ("@week", "@night"): ("7",),
    ("@hour", "@minute"): ("60",),
}


@dataclass(frozen=True, slots=True)
class Term:
    value: Decimal
    """In the base unit of its dimension."""
    formula: str
    facts: tuple[Figure, ...] = ()
    period: str | None = None
    """That it is a rate of. For a factor that `converts`, the period of the result."""
    tax: str | None = None
    converts: bool = False
    called_for: bool = False
    """The units alone call for the operation, whatever the wording."""
    assumed: bool = False
    """It rests on something that the brief does not say."""

    def times(self, factor: "Term") -> "Term":
        return self._with(factor, self.value * factor.value, f"{self._enclosed} × {factor.formula}")

    def over(self, divisor: "Term") -> "Term":
        return self._with(divisor, self.value / divisor.value, f"{self._enclosed} ÷ {divisor.formula}")

    def plus(self, other: "Term") -> "Term":
        return self._beside(other, self.value + other.value, f"{self.formula} + {other.formula}")

    def minus(self, other: "Term") -> "Term":
        return self._beside(other, self.value - other.value, f"{self.formula} − {other._enclosed}")

    def changed_by(self, rate: "Term", sign: str) -> "Term":
        value = self.value * (1 + rate.value if sign == "+" else 1 - rate.value)
        return self._with(rate, value, f"{self._enclosed} {sign} {rate.formula}")

    def with_tax(self, rate: "Term", tax: str) -> "Term":
        if tax == "included":
            return replace(self.changed_by(rate, "+"), tax=tax)
        return replace(self.over(replace(rate, value=1 + rate.value, formula=f"(1 + {rate.formula})")), tax=tax)

    def share_of(self, whole: "Term") -> "Term":
        facts = tuple(dict.fromkeys(self.facts + whole.facts))
        divisor = f"({whole.formula})" if "×" in whole.formula else whole.formula
        return Term(self.value / whole.value, f"{self._enclosed} ÷ {divisor}", facts)

    @property
    def _enclosed(self) -> str:
        return f"({self.formula})" if " + " in self.formula or " − " in self.formula else self.formula

    def _with(self, other: "Term", value: Decimal, formula: str) -> "Term":
        period = other.period if other.converts else self.period
        assumed = self.assumed or other.assumed
        return Term(value, formula, self.facts + other.facts, period, self.tax, False, other.called_for, assumed)

    def _beside(self, other: "Term", value: Decimal, formula: str) -> "Term":
        """Rates of two periods cannot be added: that gives 0, which explains nothing."""
        if self.period and other.period and self.period != other.period:
            value = Decimal(0)
        period = self.period if self.period == other.period else None
        tax = self.tax if self.tax == other.tax else None
        return Term(value, formula, self.facts + other.facts, period, tax, assumed=self.assumed or other.assumed)


def periods_in(long: str | None, short: str | None) -> Iterator[Decimal]:
    return map(Decimal, _PERIODS_IN.get((long or "", short or ""), ()))


class Setting:
    """What a figure of the text has around it: the words that call for an operation, and the facts in reach."""

    def __init__(
        self, figure: Figure, reading: Reading, sources: Sources, supported: Mapping[Figure, Sequence[Figure]]
    ) -> None:
        self.sources = sources
        self._reading = reading
        self._supported = supported
        sentences = reading.clauses.sentences
        sentence = sentences[figure.sentence]
        self.beside = [one for clause in sentence for one in clause.figures if one is not figure]
        """The other figures of its sentence."""
        earlier = [one for clause in sentences[figure.sentence - 1] for one in clause.figures] * bool(figure.sentence)
        self._cited = {fact: None for one in self.beside + earlier for fact in supported.get(one, ())}
        peers = [one for one in self.beside if one.measures == figure.measures and one not in figure.series]
        start = max([sentence[0].first, *(one.last for one in peers if one.first < figure.first)])
        later = [reading.clauses.around(one.first).first for one in peers if one.first > figure.first]
        end = max(min([sentence[-1].last, *later]), reading.clauses.around(figure.first).last)
        self.cues = {cue for match in reading.lexicon.cues.within(reading.tokens, start, end) for cue in match.meanings}

    def cites(self, term: Term) -> bool:
        """Whether this sentence or the one before gives the term's first operand."""
        return bool(term.facts) and term.facts[0] in self._cited

    def facts(self, measures: str) -> list[Figure]:
        facts = self.sources.by_measure.get(measures, [])
        if len(facts) > MOST_OPERANDS:
            facts = [fact for fact in self._cited if measures in fact.kinds][:MOST_OPERANDS]
        return facts

    def terms_of(self, measures: str) -> list[Term]:
        facts = [fact for fact in self.facts(measures) if fact.firmness > Firmness.FAINT and not fact.ordinal]
        stated = [(fact, next(one for one in fact.amounts if one.measures == measures)) for fact in facts]
        if measures == "money":
            bare = (fact for fact in self.facts("count") if not fact.nouns and "@price" in fact.near)
            stated += [(fact, fact.amounts[0]) for fact in bare]
        return [self.term(fact, amount.base) for fact, amount in stated if amount.base > 0]

    def terms(self, amount: Amount) -> list[Term]:
        """The facts that can give such an amount: of its dimension and, for money, of its currency."""
        currencies = amount.unit.currencies if amount.unit else frozenset()
        found = ((term, term.facts[0].amounts[0].unit) for term in self.terms_of(amount.measures))
        return [term for term, unit in found if not currencies or not unit or unit.currencies & currencies]

    def term(self, fact: Figure, value: Decimal) -> Term:
        period = min(fact.per & PERIODS, default=None)
        return Term(value, _words(self.sources.reading, fact), (fact,), period, fact.basis.get("tax"))

    def factors(self, rate: Term, figure: Figure) -> Iterator[Term]:
        """What a rate or a unit price may be multiplied by."""
        fact, target = rate.facts[0], min(figure.per & PERIODS, default=None)
        for longer in [target] if target else ["@year"] if self.cues & {"total", "difference"} else []:
            for count in periods_in(longer, rate.period):
                yield Term(count, f"{count:.4g}", period=target, converts=True, called_for=bool(target))
        for other, operand in self._operands(fact):
            if count := _how_many(other, fact.per):
                converts = bool(other.amounts[0].unit and rate.period)
                period = min(other.per & PERIODS, default=None)
                called_for = other in self.beside or (bool(period) and period == target)
                yield replace(
                    operand, value=count, period=period, converts=converts or bool(period), called_for=called_for
                )
            elif other.measures == "count" and (
                other in self.beside or other.sentence == fact.sentence or other.nouns & fact.near
            ):
                in_clause = other in self._reading.clauses.around(figure.first).figures
                yield replace(operand, called_for=in_clause and (bool(fact.per) or figure.measures == "money"))
            elif other.measures == "count" and self.cues & {"total", "difference"} and fact.per - PERIODS:
                yield operand

    def divisors(self, whole: Term, figure: Figure) -> Iterator[Term]:
        """What a total may be divided by."""
        fact, target = whole.facts[0], min(figure.per & PERIODS, default=None)
        for count in periods_in(whole.period, target):
            yield Term(count, f"{count:.4g}", period=target, converts=True, called_for=True)
        for other, operand in self._operands(fact):
            if count := _how_many(other, figure.per):
                converts = bool(other.amounts[0].unit and target)
                yield replace(operand, value=count, period=target, converts=converts, called_for=True)
            elif other.measures == "count" and ("@time" in other.nouns or other in self.beside):
                yield replace(operand, called_for=other in self.beside and "@time" in other.nouns)
            elif figure.per - PERIODS and other.sentence == fact.sentence and other not in self.beside:
                yield operand
            elif other.measures == "duration" and "share" in self.cues and (count := _how_many(other, {"@month"})):
                yield replace(operand, value=count)

    def _operands(self, apart: Figure) -> Iterator[tuple[Figure, Term]]:
        """Counts and measures: those of the sentence, then those of the brief."""
        beside = [one for one in self.beside if _is_operand(one) and apart not in self._supported.get(one, ())]
        for other in beside[:_MOST_FACTORS]:
            facts = tuple(self._supported.get(other, ())[:1])
            yield other, Term(other.amounts[0].number, _words(self._reading, other), facts, assumed=not facts)
        for measures in ("count", "duration", "stay", "area", "mass", "volume", "length"):
            for other in self.facts(measures):
                if other is not apart and _is_operand(other):
                    yield other, Term(other.amounts[0].number, _words(self.sources.reading, other), (other,))


def _is_operand(figure: Figure) -> bool:
    if not figure.amounts or figure.ordinal or figure.firmness == Firmness.IMPLIED:
        return False
    return figure.amounts[0].number > 0 and figure.measures not in ("money", "share", "clock")


def _how_many(figure: Figure, per: frozenset[str] | set[str]) -> Decimal:
    """How many of what `per` names there are in the figure: 12 months in "one year", 4 people in "4 delegates"."""
    if figure.nouns & per:
        return figure.amounts[0].number
    for amount in figure.amounts:
        for name in sorted(per) if amount.unit else ():
            if amount.unit and (count := next(periods_in(f"@{amount.unit.name}", name), None)):
                return amount.number * count
            if (unit := units().get(name[1:])) and unit.measures == amount.measures:
                return amount.base / unit.size
    return Decimal(0)


def _words(reading: Reading, figure: Figure) -> str:
    return " ".join(reading.text[figure.span[0] : figure.span[1]].split())
