"""Which sentences to keep so that the text has its length. Nothing is added and no sentence is cut."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arbitre.brief import Field
from arbitre.checks import MAX_CHARACTERS
from arbitre.reading.words import count_characters, count_words
from arbitre.workshop.builtin.sentences import Sentence
from arbitre.workshop.builtin.shorthand import holds

USUAL_WORDS = 400
"""The most that is written when the brief sets no length."""
USUAL_NOTES = 1
"""How many facts that found no sentence are kept when the length does not call for more."""
SEARCHED = 60
"""How many sentences are tried in combination when a range is too narrow to hit by taking them in order."""


@dataclass(frozen=True)
class Size:
    words: int = 0
    characters: int = -1
    """Each sentence brings the space before it, and the first has none."""

    def plus(self, texts: Iterable[str]) -> "Size":
        words, characters = self.words, self.characters
        for text in texts:
            words, characters = words + count_words(text), characters + count_characters(text) + 1
        return Size(words, characters)

    def exceeds(self, part: Field) -> bool:
        if self.characters > MAX_CHARACTERS // 2:
            return True
        if not part.words and not part.characters:
            return self.words > USUAL_WORDS
        return any(limits and size > limits[1] for size, limits in self._against(part))

    def falls_short(self, part: Field) -> bool:
        return any(limits and max(size, 0) < limits[0] for size, limits in self._against(part))

    def _against(self, part: Field) -> tuple[tuple[int, tuple[int, int] | None], ...]:
        return (self.words, part.words), (self.characters, part.characters)


def fit(sentences: Sequence[Sentence], mentions: Sequence[str], part: Field) -> list[Sentence]:
    """The sentences that hold the mentions, then the most useful that there is room for, in their first order."""
    required = _covering(sentences, mentions)
    ranked = sorted(range(len(sentences)), key=lambda index: sentences[index].rank)
    start = Size().plus(sentences[index].text for index in required)
    chosen, size = set(required), start
    notes = 0
    for index in ranked:
        notes += sentences[index].is_note
        if sentences[index].is_note and notes > USUAL_NOTES and not size.falls_short(part):
            continue
        needed = _with_antecedents(index, sentences) - chosen
        if not (larger := size.plus(sentences[each].text for each in needed)).exceeds(part):
            chosen |= needed
            size = larger
    if size.falls_short(part) and len(chosen) < len(sentences):
        free = [index for index in ranked if index not in required and not sentences[index].leans]
        if found := _combination(free[:SEARCHED], sentences, start, part):
            chosen = required | found
    return [sentences[index] for index in sorted(chosen)]


def _covering(sentences: Sequence[Sentence], mentions: Sequence[str]) -> set[int]:
    chosen: set[int] = set()
    for mention in mentions:
        holders = [index for index, sentence in enumerate(sentences) if holds(sentence.text, mention)]
        if holders and chosen.isdisjoint(holders):
            chosen |= _with_antecedents(holders[0], sentences)
    return chosen


def _with_antecedents(index: int, sentences: Sequence[Sentence]) -> set[int]:
    """A run of sentences that open with a pronoun needs only the one that named their subject."""
    named = next((each for each in range(index, max(index - SEARCHED, -1), -1) if not sentences[each].leans), index)
    return {named, index}


def _combination(free: Sequence[int], sentences: Sequence[Sentence], start: Size, part: Field) -> frozenset[int]:
    """Subset sum, keeping one choice for each length."""
    reached: dict[int, tuple[Size, frozenset[int]]] = {-1: (start, frozenset())}
    for index in free:
        added = Size(0, 0).plus([sentences[index].text])
        for size, choice in list(reached.values()):
            larger = Size(size.words + added.words, size.characters + added.characters)
            if larger.exceeds(part):
                continue
            if not larger.falls_short(part):
                return choice | {index}
            reached.setdefault(larger.characters if part.characters else larger.words, (larger, choice | {index}))
    return frozenset()
