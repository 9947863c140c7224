"""Where sentences end."""

import re
from functools import cache

from arbitre import languages
from arbitre.text.lexicon import Lexicon
from arbitre.text.normalize import Span
from arbitre.text.numbers import tokenize
from arbitre.text.phrase_table import PhraseTable
from arbitre.text.tokens import Tokens, size_of

STOPS = frozenset([*".!?\n", "..."])
"""The keys of the tokens that end a sentence. The full stop of a number, and of most abbreviations, is no token."""
_HEADING = re.compile(r"[^\W\d][^\d.!?:,]{0,40}:?")
_WRAPPED = re.compile(
    r"(?:(?<=[^\n]{60}[^\s.!?:])|(?<=,)|(?<= the)|(?<= and)|(?<= de)|(?<= et))\n(?=[a-zà-ÿ][^:\n]*$)", re.M
)


def sentences(text: str, lexicon: Lexicon) -> list[Span]:
    """Return the span of each sentence, with its closing marks and without the space around it."""
    return _split(text, tokenize(text, lexicon), lexicon)


def statements(text: str, tokens: Tokens, lexicon: Lexicon) -> list[Span]:
    """Return the sentences that say something, without their bullets. One that an editor wrapped stays whole."""
    wraps = {wrap.start() for wrap in _WRAPPED.finditer(text)} if "\n" in text else set()
    spans: list[Span] = []
    for start, end in _split(text, tokens, lexicon):
        if spans and spans[-1][1] in wraps:
            spans[-1] = spans[-1][0], end
        elif any(map(str.isalnum, text[start:end])):
            spans.append((end - len(text[start:end].lstrip("• ")), end))
    return spans


def _split(text: str, tokens: Tokens, lexicon: Lexicon) -> list[Span]:
    spans: list[Span] = []
    start, stopped = None, False
    for at in range(size_of(tokens)):
        token, following = tokens[at], tokens[at + 1]
        if start is None and token.key != "\n":
            start, stopped = token.start, False
        # A bracket or a quotation mark after the stop still belongs to the sentence.
        stopped = (token.key in STOPS and not _abbreviates(tokens, at, lexicon)) or (stopped and token.kind == "sign")
        is_open = following.glued or following.text == "»" or following.key in STOPS
        if start is not None and (following.key == "\n" or (stopped and not is_open)):
            # Tokens leave out a possessive and an abbreviation's stop, so the sentence runs up to the next one.
            spans.append((start, start + len(text[start : following.start].rstrip())))
            start = None
    return spans


def _abbreviates(tokens: Tokens, at: int, lexicon: Lexicon) -> bool:
    """Return whether a full stop only shortens a title or a bound, as in "Dr. Lee" or "2 beds, approx. 70 m²"."""
    if tokens[at].key != ".":
        return False
    if title := _titles(lexicon).before(tokens, at):
        # After a number or a name, the same letters are a unit or a street: "£2 M.", "on Baker St."
        before = tokens[title.start - 1]
        ends_name = before.text.istitle() and tokens[title.start - 2].key not in STOPS
        return title.meaning == "titles" and not (before.number or ends_name)
    is_bound = tokens[at - 1].key in lexicon.abbreviations and lexicon.bounds_before.before(tokens, at)
    opens = tokens[at - 2].key in (",", "(", ":") or tokens[at - 2].key in lexicon.stop_words
    return bool(is_bound and opens) and not tokens[at + 1].text.istitle()


@cache
def _titles(lexicon: Lexicon) -> PhraseTable[str]:
    return PhraseTable(languages.load(lexicon.language, "topics")["before_names"].items(), lexicon.accented)


def unwrapped(text: str) -> list[str]:
    """Return the lines of a text with single spaces, a line that an editor wrapped being joined to the next."""
    return [" ".join(filter(None, line.strip().split(" "))) for line in _WRAPPED.sub(" ", text).split("\n")]


def may_be_heading(line: str) -> bool:
    """Return whether a line is a few words, with no bullet, figure or punctuation of a sentence."""
    return bool(_HEADING.fullmatch(line))
