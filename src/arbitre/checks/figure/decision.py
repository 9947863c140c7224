"""The decision table. For each figure, the first row that fits decides.

1. A fact has this value, and no other fits the subject better.   Supported; a changed qualifier is an error.
2. The wording calls for a formula, and names each operand.       Supported, with the formula.
3. A fact has this subject and another value.                     An error.
4. A named exception applies.                                     Nothing, or a warning that names it.
5. Otherwise.                                                     An error if firmly stated, else a warning.

In a list of records, the fact of row 1 must be that of the record which the text names: see `variants.py`.
"""

from collections.abc import Iterator

from arbitre.checks.facts import FactIndex
from arbitre.checks.figure.affinity import PLAIN, affinity
from arbitre.checks.figure.arithmetic import derived
from arbitre.checks.figure.exceptions import exception
from arbitre.checks.figure.reading import Reading
from arbitre.checks.figure.subjects import better_fact, same_subject
from arbitre.checks.figure.types import Match, Relation
from arbitre.checks.figure.variants import by_record, with_own_value
from arbitre.text.types import Figure, Firmness

_MOST_DERIVED = 100
"""Most figures derived in one text, which bounds the cost."""
_CLASHES = ("unit", "noun")
"""The fact has the figure's digits and may be about something else, so it neither supports nor contradicts."""


def decide(reading: Reading, *, derive: bool) -> Iterator[tuple[Figure, Match]]:
    """Yield each figure with its match, but for those that state nothing."""
    matches = dict(reading.matches)
    objections: dict[Figure, Match | None] = {}
    for figure, facts in reading.facts.items():
        own = by_record(figure, reading)
        if own and own.relation <= Relation.FITS:
            matches[figure] = own
        else:
            objections[figure] = own or (better_fact(figure, reading) if facts else None)
    unsupported = [one for one, match in matches.items() if objections.get(one) or _may_be_derived(one, match)]
    # Formulas come before any decision, since one may use a figure that stands before it: "for two, £136".
    formulas = {
        one: derived(one, reading) for one in unsupported[: _MOST_DERIVED * (derive and not reading.index.is_data)]
    }
    supposed = {figure for formula in reading.formulas.values() for figure in formula.supposed}
    for figure, match in matches.items():
        objection = objections.get(figure)
        if not objection and match and match.reason not in _CLASHES and not formulas.get(figure):
            decided: Match | None = match
        else:
            decided = (
                formulas.get(figure)
                or objection
                or same_subject(figure, match, reading, is_supposed=figure in supposed)
                or exception(figure, reading, is_supposed=figure in supposed)
                or _otherwise(figure, match, reading.index)
            )
        if decided and decided.reason != "nothing":
            yield figure, with_own_value(figure, decided, reading)


def _may_be_derived(figure: Figure, match: Match | None) -> bool:
    """Return whether the figure's value settles nothing. No formula excuses a changed qualifier of its own fact."""
    if match and match.reason in ("rate", "bound", "basis"):
        return match.reason != "bound" and affinity(figure, match.facts[0]) < PLAIN
    return not match or match.relation == Relation.WRONG or match.reason in (*_CLASHES, "rounded")


def _otherwise(figure: Figure, clash: Match | None, index: FactIndex) -> Match | None:
    if figure.firmness == Firmness.FAINT:
        return None
    if figure.firmness == Firmness.SOFT:
        return Match(Relation.DOUBTFUL, reason="unsure")
    nearest = _nearest(figure, index)
    return clash or (
        Match(Relation.WRONG, (nearest,), "nearest") if nearest else Match(Relation.WRONG, reason="invented")
    )


def _nearest(figure: Figure, index: FactIndex) -> Figure | None:
    if figure.dates:
        return next(iter(index.by_measure.get(figure.measures, ())), None)
    amount = figure.amounts[0]
    firm = [one for one in index.around(amount.measures, amount.base) if one[0].firmness == Firmness.FIRM]
    return min(firm, key=lambda one: abs(one[1].base - amount.base))[0] if firm and amount.unit else None
