"""How the facts of two briefs differ."""

from collections import Counter
from collections.abc import Iterator

from arbitre.brief import Brief
from arbitre.languages import say
from arbitre.text.types import Figure
from arbitre.upkeep.pairing import Pairing
from arbitre.upkeep.spelling import core
from arbitre.upkeep.values import Value, Values, is_same, size


class Changes:
    def __init__(self, before: Brief, after: Brief) -> None:
        self.before, self.after, self._language = Values(before), Values(after), after.language
        self.pairing = pairing = Pairing(self.before, self.after)
        self.value_of: dict[Figure, Value] = {}
        """The value that each figure, old or new, stands in."""
        for side in (self.before, self.after):
            self.value_of |= {one: value for value in (*side.all, *side.mentions, *side.tasks) for one in value.figures}
        self.next: dict[Figure, list[Figure]] = {}
        """For an old figure whose value is not reworded, the new ones."""
        self.refigured: set[Value] = set()
        """The old values that differ only in their figures."""
        self.reworded: set[Value] = set()
        """The old values that are reworded or removed."""
        for old in (*self.before.all, *self.before.mentions, *self.before.tasks):
            self._compare(old, pairing.next[old])
        known = pairing.masked.union(*pairing.next.values())
        self.added = [value for value in self.after.all if value not in known]

    def _compare(self, old: Value, news: list[Value]) -> None:
        if old in self.pairing.masked:
            return
        is_alike = bool(news) and all(_is_alike(old, new) for new in news)
        if is_alike:
            self.next |= {one: [new.figures[at] for new in news] for at, one in enumerate(old.figures)}
        if old.fact.start is None:
            return
        if not is_alike or old in self.pairing.extended:
            self.reworded.add(old)
        elif any(map(self.has_changed, old.figures)):
            self.refigured.add(old)

    def has_changed(self, fact: Figure) -> bool:
        """Return whether an old figure has a new value."""
        return not all(is_same(fact, new) for new in self.next.get(fact, ()))

    def of_variants(self) -> set[Value]:
        """Return the old values of every variant if one was added or removed, and otherwise none."""
        pairing = self.pairing
        if not pairing.unpaired:
            return set()
        return {old for old in self.before.all if any(one in pairing.names for one in (old, *pairing.next[old]))}

    def names(self) -> tuple[str, ...]:
        """Return the name of each fact that differs. It holds no old value."""
        differing = []
        for old in (one for one in self.before.all if one in self.refigured or one in self.reworded):
            news = self.pairing.next[old]
            differing += [new for new in news if new.meaning != old.meaning] or news or [old]
        return tuple(dict.fromkeys(map(self._name, differing + self.added)))

    def outdated(self) -> Iterator[str]:
        """Yield each old wording and figure that the same key no longer has, in any variant."""
        now = {value.keys[-1:]: set[object]() for value in (*self.before.all, *self.after.all)}
        for value in self.after.all:
            now[value.keys[-1:]] |= {value.meaning, *(size(one.values[0]) for one in value.figures if value.keys)}
        for old in self.before.all:
            still = now[old.keys[-1:]]
            if old in self.refigured:
                gone = (one for one in old.figures if one.is_size or size(one.values[0]) not in still)
                yield from (_with_unit(one, old) for one in gone if self.has_changed(one) and old.meaning not in still)
            elif old in self.reworded and old.meaning not in still:
                yield _with_unit(old.figures[0], old) if old.figures and len(old.places) == 1 else old.text

    def _name(self, value: Value) -> str:
        is_new = value.index is self.after.index
        key = self.pairing.unpaired.get(value, " > ".join(value.keys))
        if value in self.pairing.names and value not in self.pairing.unpaired:
            names = ", ".join(one.text for one in self.pairing.names[value] if one is not value)
            key = f"{value.keys[-1]} ({names})" if names else value.keys[-1]
        line_key = value.index.cell_at(value.span).key if is_new else ""
        return key or line_key or say(self._language, "upkeep.facts")


def _is_alike(old: Value, new: Value) -> bool:
    """Return whether two values differ at most in their figures. Figures that only change places are no new ones."""
    if old.text == new.text and len(old.figures) == len(new.figures):
        return True
    is_shuffled = old.meaning != new.meaning and Counter(old.meaning[1:]) == Counter(new.meaning[1:])
    return old.shape == new.shape and not is_shuffled


def _with_unit(figure: Figure, value: Value) -> str:
    """Return a figure as it is written, with the rest of its size or range, and with a unit that its key gives."""
    document = value.index.document
    ends = figure.series if figure.is_size or figure.edge else (figure,)
    written = document.text[slice(*document.span(core(ends[0], document)[0], core(ends[-1], document)[1]))]
    unit = None if figure.dates or not written[-1].isdigit() or figure.measures == "money" else figure.amounts[0].unit
    return f"{written} {unit.symbols.split(',')[0]}" if unit and unit.symbols else written
