"""Proper names, told by their capitals, and countries under any of their names."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from arbitre import languages
from arbitre.text.lexicon import Lexicon, lexicon
from arbitre.text.memo import once_each
from arbitre.text.normalize import Span
from arbitre.text.parser import Document
from arbitre.text.phrase_table import PhraseTable
from arbitre.text.tokens import Token, Tokens, is_hyphen

_LONGEST_LINK = 3


class Name(NamedTuple):
    words: list[int]
    """The indexes of its capitalised words."""
    kinds: frozenset[str]
    """What the word before it allows it to be: a "place", a "region", a "person". A business is a person."""
    opens: bool
    """It opens a sentence or a value, where any word has a capital."""


def names(document: Document) -> Iterator[Name]:
    """Yield each run of capitalised words, which small words may link: "Brasserie du Val", "Quill & Marrow"."""
    tokens, table = document.tokens, document.lexicon.names
    runs: list[list[int]] = []
    for at in (at for at in document.lemmas.at if tokens[at].text[0].isupper() and tokens[at].kind == "word"):
        between = tokens[runs[-1][-1] + 1 : at] if runs else []
        is_linked = len(between) <= _LONGEST_LINK and all(_links(token, document.lexicon) for token in between)
        # The first word of "Envie de Bretagne" has a capital only because it is the first.
        is_apart = between and between[0].kind == "word" and _opens(tokens, runs[-1][-1]) and not document.lexicon.mixed
        if runs and is_linked and not is_apart:
            runs[-1].append(at)
        else:
            runs.append([at])
    for run in runs:
        if run[1:] and _opens(tokens, run[0]) and (cue := table.before(tokens, run[1])) and "person" in cue.meanings:
            del run[0]  # "Join" is no part of "Join Maria Stone".
        start = run[0]
        start -= tokens[start - 1].key == ":"
        article = document.lexicon.words["the"].before(tokens, start)
        cue = table.before(tokens, start) or (article and table.before(tokens, article.start))
        kinds = frozenset(cue.meanings if cue else ()) - {"common", "area"}
        yield Name(run, kinds, _opens(tokens, run[0]))


def _opens(tokens: Tokens, at: int) -> bool:
    return tokens[at - 1].kind == "sign" and tokens[at - 1].key not in ",&/(" and not is_hyphen(tokens, at - 1)


def _links(token: Token, words: Lexicon) -> bool:
    return token.key in ("-", "&") or token.key in words.name_links


def is_heading(name: Name, document: Document) -> bool:
    """Return whether each word of the name's sentence, or of the label before a colon, has a capital."""
    sentence = document.clauses.sentences[document.clauses.around(name.words[0]).sentence]
    first, last = sentence[0].first, sentence[-1].last
    last = next((at for at in range(name.words[-1], last) if document.tokens[at].key == ":"), last)
    words = [document.tokens[at].text for at in range(first, last) if at in document.lemmas.at]
    is_value = any(token.key == ":" for token in document.tokens[first : name.words[0]])
    is_prose = is_value or name.kinds or document.tokens[last - 1].key == "."
    return all(word[0].isupper() for word in words) and not is_prose


def is_area(document: Document, at: int) -> bool:
    """Return whether a well-known region, of any language, is named at a token."""
    match = lexicon(document.lexicon.language, mixed=True).names.at(document.tokens, at)
    return bool(match and "area" in match.meanings)


def country_at(document: Document, at: int) -> frozenset[str]:
    """Return the code of the country that is named at a token, if any."""
    match = _countries(document.lexicon).at(document.tokens, at)
    return frozenset(match.meanings if match else ()) - {"none"}


@once_each
def countries_in(document: Document) -> dict[str, Span]:
    """Return where each country is named. Its name has a capital, and the French word for its people has none."""
    tokens, found = document.tokens, dict[str, Span]()
    for match in _countries(document.lexicon).within(tokens):
        if tokens[match.start].text[0].isupper() or document.lexicon.nationalities.at(tokens, match.start):
            found |= {code: document.span(match.start, match.end) for code in match.meanings if code not in found}
    found.pop("none", None)
    return found


@cache
def _countries(words: Lexicon) -> PhraseTable[str]:
    """Return each country's names in every language. Babel is slow to load, so this is asked for only at need."""
    from babel import Locale

    named = [
        (code, name.replace(",", " ").partition("(")[0].lower())
        for language in languages.CODES
        for code, name in Locale(language).territories.items()
        if code.isalpha()
    ]
    known = (languages.load(language, "names") for language in languages.CODES)
    others = [pair for data in known for table in ("countries", "nationalities") for pair in data[table].items()]
    return PhraseTable([*named, *others], words.accented)
