"""A right value may still be wrong: its tax basis, its period or its bound may have changed."""

from collections.abc import Iterator

from arbitre.checks.figure.types import Match, Relation
from arbitre.text.lexicon import group, units
from arbitre.text.qualifiers import ONCE, PERIODS
from arbitre.text.subjects import topics
from arbitre.text.types import Figure

_WHEN = PERIODS | {ONCE}
_MUST_STAY = {("tax", "excluded"), ("days", "working")}
"""Without these a reader would assume the opposite."""
_ALIKE = {"@night", "@day"}

_Departure = tuple[Relation, str, str]
"""A way in which a figure differs from its fact: how grave it is, its reason, and the qualifier at fault."""


def qualified(figure: Figure, fact: Figure, relation: Relation = Relation.SAME) -> Match:
    """Return the match for a figure that has the value of `fact`, made as bad as its worst changed qualifier."""
    departures = [*_bases(figure, fact)] if figure.basis or fact.basis else []
    departures += _rates(figure, fact) if figure.per else ()
    departures += _bounds(figure, fact) if figure.bound or fact.bound else ()
    if not departures:
        return Match(relation, (fact,))
    worst, reason, qualifier = max(departures, key=lambda departure: departure[0])
    return Match(worst, (fact,), reason, span=figure.afar.get(qualifier))


def _bases(figure: Figure, fact: Figure) -> Iterator[_Departure]:
    for axis in sorted(figure.basis.keys() | fact.basis.keys()):
        written, stated = figure.basis.get(axis), fact.basis.get(axis)
        if written and stated and written != stated:
            yield Relation.WRONG, "basis", axis
        elif not written and (axis, stated) in _MUST_STAY:
            yield Relation.DOUBTFUL, "basis_dropped", axis
        elif not stated and axis not in figure.afar and axis in ("tax", "days", "bills"):
            yield Relation.DOUBTFUL, "basis_added", axis


def _rates(figure: Figure, fact: Figure) -> Iterator[_Departure]:
    written, stated = figure.per & _WHEN, fact.per & _WHEN
    if written and stated and not written & stated:
        yield Relation.DOUBTFUL if written | stated == _ALIKE else Relation.WRONG, "rate", "per"
        return
    each, stated_each = figure.per - _WHEN - {"@each"}, fact.per - _WHEN - {"@each"}
    if each & stated_each:
        each = stated_each = frozenset()
    added = each | (written - stated - {ONCE} if "per" not in figure.afar else frozenset())
    dropped = stated_each | (stated - written if "per" not in fact.afar else frozenset())
    if added & (fact.near | fact.wide) or not added:
        return
    if dropped and not dropped & (figure.near | figure.wide):
        yield Relation.WRONG if _excludes(added, dropped, fact) else Relation.DOUBTFUL, "rate", "per"
    elif added & PERIODS and figure.measures == "money":
        # In "the week costs £690", the period is the subject.
        yield (Relation.WRONG, "rate", "per") if fact.near & PERIODS else (Relation.DOUBTFUL, "rate_added", "per")


def _excludes(added: frozenset[str], dropped: frozenset[str], fact: Figure) -> bool:
    """Return whether two rates cannot both hold, as per person and per group. Per week may well be per delivery."""
    if period := min(added & PERIODS, default=None):
        length = units().get(period[1:])
        return not length or f"#{length.size}" not in fact.near | fact.wide
    is_measure = any(label[1:] in units() for label in topics(dropped))
    are_known = topics(added) - group("generic") and topics(dropped) - group("generic")
    return bool(are_known and (is_measure or (added | dropped) & group("payers")))


def _bounds(figure: Figure, fact: Figure) -> Iterator[_Departure]:
    written, stated = figure.bound, fact.bound
    side = stated.side if stated else fact.edge
    if not written or written.side == "about":
        if stated and side == "min" and not stated.strict and not figure.edge and figure.measures == "money":
            yield Relation.DOUBTFUL, "bound_dropped", "bound"
    elif side in ("min", "max") and side != written.side:
        unsure = written.loose or (stated and stated.loose) or figure.negated != fact.negated
        if not (written.loose and not written.strict):
            yield Relation.DOUBTFUL if unsure or _is_other_side(figure, fact) else Relation.WRONG, "bound", "bound"
    elif written.strict and not written.loose and not side and not figure.kinds & {"clock", "date"}:
        yield Relation.DOUBTFUL, "bound", "bound"


def _is_other_side(figure: Figure, fact: Figure) -> bool:
    """Return whether the text may speak of what lies past the limit: "free from £50" allows "under £50, it is £4"."""
    charged, free = (_values(one.near) for one in (figure, fact))
    is_strict = [bool(one.bound and one.bound.strict) for one in (figure, fact)]
    if figure.measures == "money" and is_strict[0] and charged and not free and fact.wide >= charged:
        return True
    if is_strict[0] == is_strict[1]:
        return False
    written, stated = (_values(one.near | one.wide) for one in (figure, fact))
    brings_own_amount = bool(written - stated) and not written & stated
    return (bool(fact.edge) and "clock" in fact.kinds) or (brings_own_amount and not figure.surely_counts)


def _values(labels: frozenset[str]) -> set[str]:
    """Return the labels that stand for other figures, which start with "#"."""
    return {label for label in labels if label[0] == "#"}
