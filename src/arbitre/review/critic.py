"""What the critic's readings hold against a text that may have been edited since. No input or output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arbitre.batch.readings import Reading
from arbitre.verdict import Finding, Sentence
from arbitre.workshop import account
from arbitre.workshop.drafts import Draft, joined, reworded, text_of

_LETTER = re.compile(r"[^\W_]")
_SHORTEST_MISSPELT = 6
"""With one letter changed, a shorter word is mostly another word."""


def deciding(readings: Sequence[Reading], draft: Draft) -> Reading | None:
    """Return the latest reading of this text, give or take a character, or else the latest of all.

    One that ended after the text was edited counts only for the very text that it read.
    """
    usable = [one for one in readings if not (one.is_late and reworded(one.draft, draft))]
    if len(usable) < 2:
        return next(iter(usable), None)
    letters = _letters(joined(draft))
    # A reading of this very text wins over a later one of a near copy, or adding a full stop would overrule it.
    exact = [one for one in usable if not reworded(one.draft, draft)]
    return (exact or [one for one in usable if _is_near(_letters(joined(one.draft)), letters)] or usable)[-1]


def findings(readings: Sequence[Reading], draft: Draft, sentences: Sequence[Sentence]) -> Iterator[Finding]:
    """Yield each finding whose words are in the draft, unless a later reading has judged those words again."""
    for index, reading in enumerate(readings):
        for finding in reading.findings:
            placed = _placed(finding, reading, draft, sentences)
            if placed and not any(_placed(finding, reading, one.draft, one.sentences) for one in readings[index + 1 :]):
                yield placed


def _placed(finding: Finding, reading: Reading, draft: Draft, sentences: Sequence[Sentence]) -> Finding | None:
    """Return the finding on its words, or on the same but for case, punctuation and one character."""
    if exact := next(account.still_standing([finding], draft, sentences), None):
        return exact
    text, read = text_of(draft, finding.field), {one.text for one in reading.sentences}
    for start, end in _near_places(finding.quote or "", text):
        moved = replace(finding, start=start, end=end, quote=text[start:end])
        if any(one.holds(moved) and one.text not in read for one in sentences):
            return moved
    return None


def _near_places(quote: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield each span that is the quote but for one character. That leaves one half of it whole, to search for."""
    wanted, letters = _letters(quote), _letters(text)
    size, half = len(wanted), len(wanted) // 2
    sizes = (size, size + 1, size - 1)
    spans = [(at.start(), at.start() + one) for at in re.finditer(wanted[:half], letters) for one in sizes if half]
    spans += [(at.end() - one, at.end()) for at in re.finditer(wanted[half:], letters) for one in sizes if size]
    offsets = [letter.start() for letter in _LETTER.finditer(text)] if spans else []
    for first, last in spans:
        if 0 <= first < last <= len(letters) and _is_near(wanted, letters[first:last]):
            start, end = offsets[first], offsets[last - 1] + 1
            if not _LETTER.search(text[max(start - 1, 0) : start] + text[end : end + 1]):
                yield start, end


def _letters(text: str) -> str:
    return "".join(letter.lower()[0] for letter in _LETTER.findall(text))


def _is_near(one: str, other: str) -> bool:
    """Return whether a character was added or dropped, or a letter changed. Another digit is another figure."""
    shared = next((at for at, letter in enumerate(one) if letter != other[at : at + 1]), len(one))
    first, second = one[shared:], other[shared:]
    is_misspelt = first[1:] == second[1:] and len(one) >= _SHORTEST_MISSPELT and not first[:1].isdigit()
    return first[1:] == second or first == second[1:] or is_misspelt
