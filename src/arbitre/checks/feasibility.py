"""Refuse a brief that no text can meet, before any model is paid for it.

Each bound here is one that no text can beat, so a brief that can be met is never refused.
"""

from collections.abc import Iterator, Sequence

from arbitre.brief import Brief, Field, Mention, parts, wordings
from arbitre.brief.brief import NO_FACTS
from arbitre.checks import forbidden
from arbitre.errors import BriefError
from arbitre.languages.messages import located, message
from arbitre.text.normalize import bare
from arbitre.text.words import count_words, split

_LONGEST_MEAN_WORD = 40
"""In characters. Past it a text could be typed, but it would not be in any language."""


def require_feasible(brief: Brief) -> None:
    """Raise BriefError, naming the keys that clash, if no text can pass the checks."""
    for problem in _problems(brief):
        raise BriefError(problem)


def _problems(brief: Brief) -> Iterator[str]:
    if brief.facts == NO_FACTS:
        yield message("brief.all_confidential")
    fields = parts(brief)
    for name, part in fields.items():
        prefix = located(f"fields.{name}", "") if name else ""
        yield from (prefix + problem for problem in _clashes(part, part.must_include, brief))
    if not brief.fields:
        return
    for mention in brief.must_include:
        clashes = [next(_clashes(part, [*part.must_include, mention], brief), None) for part in fields.values()]
        if all(clashes):
            yield message("brief.no_field", mention=mention, problem=clashes[0])


def _clashes(part: Field, asked: Sequence[Mention], brief: Brief) -> Iterator[str]:
    def binds(rule: str) -> bool:
        return brief.severity.get(rule, "error") == "error"

    if binds("length"):
        yield from _length_clashes(part)
    if binds("mention") and binds("forbidden"):
        for options in map(wordings, asked):
            found = [
                forbidden.occurrences(option, part.must_avoid, part.language or brief.language) for option in options
            ]
            for _, term in found[0] if all(found) else ():
                yield message("brief.asked_and_forbidden", mention=options[0], term=term)
    if binds("mention") and binds("length"):
        words, characters = _least_size([mention for mention in asked if isinstance(mention, str)])
        for key, size, limits in (("words", words, part.words), ("characters", characters, part.characters)):
            if limits and size > limits[1]:
                yield message("brief.long_mentions", size=size, unit=message(f"brief.units.{key}"), limit=limits[1])


def _length_clashes(part: Field) -> Iterator[str]:
    fewest = part.items[0] if part.items else 0
    # A point takes a word of one letter at least, and a line break parts it from the next.
    for key, size, limits in (("words", fewest, part.words), ("characters", 2 * fewest - 1, part.characters)):
        if limits and size > limits[1]:
            yield message(
                "brief.many_points", points=fewest, limit=limits[1], unit=message(f"brief.units.{key}"), key=key
            )
    if not part.words or not part.characters:
        return
    if 2 * part.words[0] - 1 > part.characters[1]:
        yield message("brief.many_words", words=part.words[0], characters=part.characters[1])
    if part.characters[0] > part.words[1] * _LONGEST_MEAN_WORD:
        yield message("brief.few_words", words=part.words[1], characters=part.characters[0])


def _least_size(mentions: Sequence[str]) -> tuple[int, int]:
    """Return the fewest words and characters that hold every mention. What two mentions share counts once."""
    if not mentions:
        return 0, 0
    words = {bare(word) for mention in mentions for word in mention.split() if word.isalpha()}
    pieces = {bare(piece) for mention in mentions for piece in split(mention)}
    spaces = max(len(words) - 1, 0)
    return (
        max(len(words), *map(count_words, mentions)),
        max(sum(map(len, pieces)) + spaces, *(len(" ".join(bare(mention).split())) for mention in mentions)),
    )
