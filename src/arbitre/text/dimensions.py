"""Sizes whose sides are named by a letter: "24W x 18D", "L 120 x H 75 cm", and the header "Size (W x D x H)"."""

import re
from collections.abc import Iterator

from arbitre.text.lexicon import Lexicon

_LETTER = r"[LlWwHhDdPpØø]"
_NUMBER = r"\d{1,5}(?:[.,]\d{1,3})?"
_UNIT = r"""(?: ?(?:[cm]?m|in|ft|["”″]))?"""
_SIDE = re.compile(rf"(?:({_LETTER})[.:]? ?({_NUMBER}){_UNIT}|({_NUMBER}){_UNIT} ?\(?({_LETTER})\)?(?![a-wyz]))")
_SIZE = re.compile(rf"(?<![\w.,]){_SIDE.pattern}(?: ?[x×X*] ?{_SIDE.pattern}){{1,3}}")
_JOINT = re.compile(rf"[x×X*] ?(?:\d|{_LETTER}[.:]? ?\d)")
"""Every such size has one, and it is far quicker to seek."""
_AXES = re.compile(rf"\b{_LETTER}(?: ?[x×X*/] ?{_LETTER}){{1,3}}\b")


def without_letters(text: str, lexicon: Lexicon) -> tuple[str, dict[int, frozenset[str]]]:
    """Return the text with those letters blanked, and the labels that they give, by the start of their number."""
    sides: dict[int, frozenset[str]] = {}

    def blank(size: re.Match[str]) -> Iterator[str]:
        done = size.start()
        for side in _SIDE.finditer(text, *size.span()):
            number, letter = (2, 1) if side[1] else (3, 4)
            sides[side.start(number)] = lexicon.axes[side[letter]]
            start, end = (side.start(), side.start(2)) if side[1] else (side.start(4), side.end())
            start -= text[start - 1 : start] == "("
            yield text[done:start] + " " * (end - start)
            done = end
        yield text[done : size.end()]

    return _SIZE.sub(lambda size: "".join(blank(size)), text) if _JOINT.search(text) else text, sides


def header_axes(header: str, lexicon: Lexicon) -> tuple[frozenset[str], ...]:
    axes = _AXES.search(header)
    return tuple(lexicon.axes[letter] for letter in re.findall(_LETTER, axes[0])) if axes else ()
