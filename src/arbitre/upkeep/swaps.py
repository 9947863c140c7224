"""The new figures, put into one text and read back."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from arbitre.brief import Brief
from arbitre.checks.figure.decision import decide
from arbitre.checks.figure.reading import Reading
from arbitre.checks.figure.types import Relation
from arbitre.checks.text import Text
from arbitre.text.normalize import Span
from arbitre.text.types import Amount, Date, Figure
from arbitre.upkeep import dates, spelling
from arbitre.upkeep.changes import Changes
from arbitre.upkeep.judgements import Moves, doubtful_spans
from arbitre.upkeep.spelling import core, in_source
from arbitre.upkeep.targets import Targets
from arbitre.upkeep.types import Swap
from arbitre.upkeep.values import Value, size
from arbitre.verdict import Sentence


class Swaps:
    """The swaps of one field. Its sentences are known by their rank in it."""

    def __init__(self, text: Text, sentences: Sequence[Sentence], changes: Changes, moved: Moves) -> None:
        self._field, self._sentences, self._changes = sentences[0].field, sentences, changes
        self._text = text
        self._targets = targets = Targets(self._text.document, changes)
        self.stated: dict[int, set[Value]] = defaultdict(set)
        """For each sentence, the old values that its figures account for."""
        for figure, values in targets.stated.items():
            self.stated[self._rank(figure.span)] |= values
        unsettled = (*(one.span for one in targets.doubted), *doubtful_spans(self._text.document, targets, moved))
        self.held = set(map(self._rank, unsettled))
        """The sentences that are doubted, and left as they were."""
        self._swaps: dict[Figure, Swap] = {}
        """Their spans are those of the old text."""
        for figure in (one for one in targets.matches if one in targets.new):
            if swap := self._swap(figure):
                self._swaps[figure] = swap
            else:
                self.held.add(self._rank(figure.span))

    def made(self, after: Brief) -> tuple[Text, list[Swap]] | None:
        """Return the text with each swap that reads back as it should, and those swaps, if there are any."""
        source, swaps = self._applied()
        if not swaps:
            return None
        text = Text.of(source, after, self._field)
        if misread := set(self._misread(text, swaps)) - self.held:
            self.held |= misread
            source, swaps = self._applied()
            text = Text.of(source, after, self._field)
        return (text, swaps) if swaps else None

    def _rank(self, span: Span) -> int:
        return self._rank_at(in_source(self._text, span)[0])

    def _rank_at(self, start: int) -> int:
        return max(bisect_right(self._sentences, start, key=lambda one: one.start) - 1, 0)

    def _swap(self, figure: Figure) -> Swap | None:
        text, target = self._text, self._targets.new[figure]
        edits = None
        if isinstance(target.old, Date) and isinstance(target.new, Date):
            edits = dates.respelt(figure, target.old, target.new, text.document)
        elif isinstance(target.old, Amount) and isinstance(target.new, Amount):
            edits = spelling.respelt(figure, target.old, target.new.number, text)
        if not edits:
            return None
        start, end = in_source(text, text.document.span(*core(figure, text.document)))
        start = done = min(start, in_source(text, edits[0].span)[0])
        new = ""
        for edit in edits:
            first, last = in_source(text, edit.span)
            if not set(text.source[first:last]).isdisjoint("<>*_"):
                return None  # The markup opens or closes inside the number.
            new, done = new + text.source[done:first] + edit.words, last
        end = max(end, done)
        return Swap(self._field, text.source[start:end], new + text.source[done:end], start, end)

    def _applied(self) -> tuple[str, list[Swap]]:
        pieces, swaps, done, length = list[str](), list[Swap](), 0, 0
        for figure, swap in self._swaps.items():
            if self._rank(figure.span) not in self.held and swap.start >= done:
                start = length + swap.start - done
                length = start + len(swap.new)
                pieces += self._text.source[done : swap.start], swap.new
                swaps.append(Swap(swap.field, swap.old, swap.new, start, length))
                done = swap.end
        return "".join(pieces) + self._text.source[done:], swaps

    def _misread(self, text: Text, swaps: list[Swap]) -> Iterator[int]:
        """Yield each sentence with a figure that does not read as it should, or that its new fact does not support."""
        targets = self._targets
        reading = Reading(text.document, self._changes.after.index)
        matches = dict(decide(reading, derive=True))
        growth = [0, *accumulate(len(swap.new) - len(swap.old) for swap in swaps)]
        olds: dict[int, list[Figure]] = defaultdict(list)
        news: dict[int, list[Figure]] = defaultdict(list)
        for figure in targets.reading.matches:
            olds[self._rank(figure.span)].append(figure)
        for figure in reading.matches:
            start = in_source(text, figure.span)[0]
            start -= growth[bisect_right(swaps, start, key=lambda swap: swap.end)]
            news[self._rank_at(start)].append(figure)
        for rank in {self._rank(figure.span) for figure in self._swaps}:
            if len(olds[rank]) != len(news[rank]):
                yield rank
            for old, new in zip(olds[rank], news[rank], strict=False):
                target = targets.new.get(old)
                if size(target.new if target else old.values[0]) not in map(size, new.values):
                    yield rank
                elif target:
                    match, allowed = matches.get(new), max(targets.matches[old].relation, Relation.FITS)
                    if not match or match.relation > allowed or not _supports(target.facts, reading.facts[new]):
                        yield rank


def _supports(expected: tuple[Figure, ...], found: list[Figure]) -> bool:
    """Return whether the facts are among those found. Of many that have one value, the checks keep only a few."""
    return all(any(one.values == fact.values for one in found) for fact in expected)
