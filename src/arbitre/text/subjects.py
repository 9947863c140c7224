"""Words to labels, which are the same for the forms of a word and, for common topics, across languages.

A topic of the language data is labelled "@name". Any word is also labelled by its stem.
"""

from functools import lru_cache

from arbitre.text.lexicon import Lexicon
from arbitre.text.tokens import Token, Tokens

_STEM = 5


def is_content(token: Token, lexicon: Lexicon) -> bool:
    return token.kind == "word" and not token.number and token.key not in lexicon.stop_words


def labels(tokens: Tokens, start: int, end: int, lexicon: Lexicon) -> set[str]:
    found = {topic for match in lexicon.subjects.within(tokens, start, end) for topic in match.meanings}
    for token in tokens[start:end]:
        if token.kind == "code" or (len(token.text) == 1 and token.text.isupper() and not token.glued):
            found.add(token.key)
        elif len(token.key) > 1 and is_content(token, lexicon):
            found.add(stem(token.key))
    return found


def topics(found: frozenset[str]) -> frozenset[str]:
    return frozenset(label for label in found if label[0] == "@")


@lru_cache(maxsize=8192)
def stem(key: str) -> str:
    """Crude on purpose: the start of a word is what French and English cognates share."""
    return (key.rstrip("sx").rstrip("e") if len(key) > 3 else key)[:_STEM] or key
