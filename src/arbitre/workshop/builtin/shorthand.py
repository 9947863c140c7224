"""Abbreviations, slashes, ranges and numeric dates, written out. No figure changes its value."""

import re
import unicodedata
from collections.abc import Sequence

from arbitre.reading.phrases import find_phrase
from arbitre.workshop.builtin.lexicon import Lexicon

_FIRST_MASK, _MASKS = 0xF0000, 0xFFFE
_MASK = re.compile("[\U000f0000-\U000ffffd]")
_DAY_FIRST = re.compile(r"(?<![\w/.-])(?P<day>\d\d?)([/.-])(?P<month>\d\d?)\2(?P<year>(?:19|20)\d\d)(?![\w/])")
_ISO = re.compile(r"(?<![\w/.-])(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)-(?P<day>\d\d)(?: 00:00:00)?(?![\w-])")
_DECORATION = re.compile(r"\*\*|__|`|</?[a-z]{1,6} ?/?>|[\u2600-\u2793\ufe0f\U0001f000-\U0001faff]")
_LINK = re.compile(r"\[([^][]{1,200})\]\(([^()\s]{1,500})\)")


def cleaned(line: str) -> str:
    """One line, without markup, pictograms or control characters."""
    line = unicodedata.normalize("NFC", line).replace("’", "'")
    line = _LINK.sub(r"\1 (\2)", _DECORATION.sub("", " ".join(line.split())))
    return " ".join("".join(char for char in line if char.isprintable()).split())


def plain(text: str) -> str:
    """The form in which a mention is looked for."""
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").casefold().split())


def holds(text: str, mention: str) -> bool:
    """As the checks see it: "Tern" is not in "pattern"."""
    return plain(mention) in plain(text) and find_phrase(text, mention) is not None


def expanded(text: str, mentions: Sequence[str], words: Lexicon) -> str:
    """Write shorthand out, except where that would spoil a mandatory mention."""
    result = _expanded(text, (), words)
    before, after = plain(text), plain(result)
    spoilt = [mention for mention in mentions if plain(mention) in before and plain(mention) not in after]
    return _expanded(text, spoilt, words) if spoilt else result


def _expanded(text: str, kept: Sequence[str], words: Lexicon) -> str:
    hidden: list[str] = []

    def hide(match: re.Match[str]) -> str:
        if len(hidden) == _MASKS:
            return match[0]
        hidden.append(_MASK.sub(show, match[0]))
        return chr(_FIRST_MASK + len(hidden) - 1)

    def show(match: re.Match[str]) -> str:
        return hidden[ord(match[0]) - _FIRST_MASK]

    for mention in kept:
        text = re.sub(re.escape(cleaned(mention)), hide, text, flags=re.IGNORECASE)
    for pattern in (_ISO, _DAY_FIRST):
        text = pattern.sub(lambda match: _date(match, words), text)
    text = words.pattern("@verbatim").sub(hide, text)
    text = _abbreviations(words.rewrite("before", text), words)
    return _MASK.sub(show, words.rewrite("after", text))


def _date(match: re.Match[str], words: Lexicon) -> str:
    day, month = int(match["day"]), int(match["month"])
    if not (1 <= day <= 31 and 1 <= month <= 12):
        return match[0]
    return f"{day} {words.terms['words']['month'].split()[month - 1]} {match['year']}"


def _abbreviations(text: str, words: Lexicon) -> str:
    units, abbreviations = words.shorthand["units"], words.shorthand["abbreviations"]

    def unit(match: re.Match[str]) -> str:
        singular, _, plural = units[match[2].lower()].partition("|")
        return f"{match[1]} {singular if words.equals('one', match[1]) else plural or singular}"

    def word(match: re.Match[str]) -> str:
        return str(abbreviations[match[1].lower()])

    text = words.pattern(rf"(?<![\w.,])(@number) ?({'|'.join(units)})(?![\w'-])@unit_stop?").sub(unit, text)
    return words.pattern(rf"(?<![\w'-])({'|'.join(abbreviations)})(?![\w'-])@short_stop?").sub(word, text)
