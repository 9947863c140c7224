"""The critic's account of each sentence, held against what changed and moved onto the new facts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arbitre.text.lemmas import lemmas_of
from arbitre.text.lexicon import lexicon
from arbitre.upkeep.changes import Changes
from arbitre.upkeep.values import Value
from arbitre.verdict import Evidence, Fact, Sentence


class Account:
    def __init__(
        self, stored: Sequence[Sentence], now: Sequence[Sentence], changes: Changes, language: str, *, by_hand: bool
    ) -> None:
        self._changes, self._lexicon, self._by_hand = changes, lexicon(language), by_hand
        self._known = {(one.field, one.text): one for one in stored if one.status != "unread"}
        cited = [self._values(one.facts) for one in self._known.values()]
        self._cites_every_fact = all(len(some) == len(changes.before.all) for some in cited)
        present = {(one.field, one.text) for one in now}
        edited = (some for key, some in zip(self._known, cited, strict=True) if key not in present)
        self._edit_is_stale = any(not changes.reworded.isdisjoint(some) for some in edited)
        """A sentence that was edited away rested on what is reworded, so whatever replaced it may too."""
        self._in_doubt = changes.reworded | changes.of_variants()
        self._old_words = frozenset[str]().union(*(value.words for value in changes.reworded))
        added = (value for value in changes.added if not value.is_figure and value not in changes.pairing.names)
        known = (
            value.words for value in changes.before.all if "@name" in value.index.cell_at(value.span).headers[0].labels
        )
        self._new_words = frozenset[str]().union(*(value.words for value in added)).difference(*known)
        """The words of new facts, less those of the item's name. A sentence that has one may be contradicted."""

    def is_reworded(self, sentence: Sentence, evidence: Sequence[Evidence]) -> bool:
        """Return whether a sentence may rest on a value that is reworded or removed, or on variants that changed."""
        changes, known = self._changes, self._known.get((sentence.field, sentence.text))
        if self._new_words and not self._new_words.isdisjoint(lemmas_of(sentence.text, self._lexicon)):
            return True
        if not self._in_doubt:
            return False
        values = self._values([*(known.facts if known else ()), *(fact for one in evidence for fact in one.facts)])
        if not self._in_doubt.isdisjoint(values):
            return True
        repeats = not self._old_words.isdisjoint(lemmas_of(sentence.text, self._lexicon))
        if known:
            return repeats and not changes.pairing.masked.isdisjoint(values)
        return bool(changes.reworded) and (repeats or self._edit_is_stale or not self._by_hand)

    def hides_a_figure(self, sentence: Sentence, stated: set[Value]) -> bool:
        """Return whether a sentence rests on a figure that changed, and gives it in no way that the checks read."""
        known = self._known.get((sentence.field, sentence.text))
        if not known or self._cites_every_fact:
            return False
        return any(one.is_figure and one in self._changes.refigured for one in self._values(known.facts) - stated)

    def carried(self, old: Sentence, new: Sentence, evidence: Sequence[Evidence]) -> Sentence:
        """Return a new sentence with the account of the old one. Like a critic's, it holds its figures' facts."""
        known, after = self._known.get((old.field, old.text)), self._changes.after
        if not known:
            return new
        if self._cites_every_fact:
            return replace(new, status=known.status, facts=tuple(value.fact for value in after.all))
        facts = [moved for fact in known.facts for moved in self._moved(fact)]
        facts += [value.fact for one in evidence for fact in one.facts for value in after.cited(fact)]
        return replace(new, status=known.status, facts=tuple(dict.fromkeys(facts)))

    def _values(self, facts: Sequence[Fact]) -> set[Value]:
        return {value for fact in facts for value in self._changes.before.cited(fact)}

    def _moved(self, fact: Fact) -> Iterator[Fact]:
        for value in self._changes.before.cited(fact):
            yield from (new.fact for new in self._changes.pairing.next[value])
