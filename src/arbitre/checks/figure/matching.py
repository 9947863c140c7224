"""The facts that have a figure's value, and what each makes of it."""

from collections.abc import Iterator

from arbitre.checks.figure import amounts, swaps
from arbitre.checks.figure.dates import calendar_of
from arbitre.checks.figure.rulings import Grade, Ruling
from arbitre.checks.sources import Sources
from arbitre.reading.figures import Figure


def match(figure: Figure, sources: Sources) -> tuple[Ruling | None, list[Figure]]:
    """The ruling that the value alone earns, and every fact that supports it, the closest first."""
    found = sorted(_rulings(figure, sources), key=lambda one: (one.grade, -swaps.affinity(figure, one.facts[0])))
    facts = dict.fromkeys(ruling.facts[0] for ruling in found if ruling.grade < Grade.WRONG)
    return _likeliest(figure, found), list(facts)


def _likeliest(figure: Figure, found: list[Ruling]) -> Ruling | None:
    """The best ruling, unless it is best only because its fact is silent on what a closer fact contradicts."""
    for other in found[1:]:
        best = found[0].facts[0]
        silent = {"basis": not best.basis, "rate": not best.per, "bound": not best.bound and not best.edge}
        closer = swaps.affinity(figure, other.facts[0]) > swaps.affinity(figure, best)
        if other.grade == Grade.WRONG and silent.get(other.reason) and closer:
            return other
    return found[0] if found else None


def _rulings(figure: Figure, sources: Sources) -> Iterator[Ruling]:
    calendar = calendar_of(sources)
    for date in figure.dates:
        yield from calendar.rulings(figure, date)
    for amount in figure.amounts:
        yield from amounts.rulings(figure, amount, sources)
        alone = not amount.unit and (figure.ordinal or not figure.surely_counts or amount.number > 31)
        if alone and amount.step == 1 and (fact := calendar.numbers.get(int(amount.number))):
            yield Ruling(Grade.FITS, (fact,))
    fits = [next((one for one in _rulings(part, sources) if _fits_as_part(part, one)), None) for part in figure.parts]
    if fits and all(fits):
        yield Ruling(Grade.FITS, tuple(fact for ruling in fits if ruling for fact in ruling.facts))


def _fits_as_part(part: Figure, ruling: Ruling) -> bool:
    """Two loose numbers must not vouch for a wrong date: "6 days" and "3 kg" do not make 6/3 right."""
    fact = ruling.facts[0]
    return ruling.grade <= Grade.FITS and bool(part.kinds & fact.kinds) and not fact.dates
