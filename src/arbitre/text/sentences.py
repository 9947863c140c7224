"""Where sentences end."""

from functools import lru_cache
from itertools import pairwise

from arbitre.text.lexicon import Lexicon
from arbitre.text.normalize import Span
from arbitre.text.numbers import tokenize

STOPS = frozenset([*".!?\n", "..."])
"""The keys of the tokens that end a sentence. The full stop of an abbreviation or of a number is no token."""


@lru_cache(maxsize=4)
def sentences(text: str, lexicon: Lexicon) -> list[Span]:
    """Return the span of each sentence, with its closing marks and without the space around it."""
    tokens = tokenize(text, lexicon)
    spans: list[Span] = []
    start, stopped = None, False
    for token, following in pairwise(tokens[: tokens.size + 1]):
        if start is None and token.key != "\n":
            start = token.start
        # A bracket or a quotation mark after the stop still belongs to the sentence.
        stopped = token.key in STOPS or (stopped and token.kind == "sign")
        is_open = following.glued or following.text == "»" or following.key in STOPS
        if start is not None and (following.key == "\n" or (stopped and not is_open)):
            # Tokens leave out a possessive and an abbreviation's stop, so the sentence runs up to the next one.
            spans.append((start, start + len(text[start : following.start].rstrip())))
            start, stopped = None, False
    return spans
