"""Words to labels, which are the same for the forms of a word and, for common topics, across languages.

A topic of the language data is labelled "@name". Any word is also labelled by its cognate key.
"""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from arbitre import languages
from arbitre.text.lexicon import Lexicon
from arbitre.text.tokens import Token, Tokens

if TYPE_CHECKING:
    from tantivy import TextAnalyzer

_COGNATE_LETTERS = 5
_SHORTEST_STEM = 4


def is_content(token: Token, lexicon: Lexicon) -> bool:
    """Return whether the token is a word that may name a subject, as numbers and stop words do not."""
    return token.kind == "word" and not token.number and token.key not in lexicon.stop_words


def labels(tokens: Tokens, start: int, end: int, lexicon: Lexicon) -> set[str]:
    """Return the labels of the tokens from `start` to `end`."""
    found: set[str] = set()
    for match in lexicon.subjects.within(tokens, start, end):
        # The "x" of "160 x 90" counts no times.
        if tokens[match.start].key != "x" or not tokens[match.end].number:
            found.update(match.meanings)
    for at, token in enumerate(tokens[start:end], start):
        if len(token.key) <= 1:
            if token.text.isupper() and not token.glued and (token.key != "a" or tokens[at - 1].key not in ".!?\n"):
                found.add(token.key)
        elif token.kind == "code":
            found.add(token.key)
        elif is_content(token, lexicon):
            found.add(cognate_key(token.key))
    return found


def topics(found: frozenset[str]) -> frozenset[str]:
    return frozenset(label for label in found if label[0] == "@")


@lru_cache(maxsize=8192)
def cognate_key(key: str) -> str:
    """Return the start of a folded word, which French and English cognates share: "capacité" and "capacity"."""
    return (key.rstrip("sx").rstrip("e") if len(key) > 3 else key)[:_COGNATE_LETTERS] or key


def singular(word: str) -> str:
    """Return the word without a plural's "s" or "x". That is rough, but the same on both sides of a comparison."""
    return word[:-1] if len(word) > 3 and word[-1] in "sx" else word


@lru_cache(maxsize=8192)
def stem(word: str, language: str) -> str:
    """Return the Snowball stem of a folded word. A short word is left whole, or "rage" would be the same as RAG."""
    word = singular(word)
    found = _stemmer(language).analyze(word)[0] if word.isalpha() else word
    return found if len(found) >= _SHORTEST_STEM else word


@cache
def _stemmer(language: str) -> "TextAnalyzer":
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer  # The checks never need it, and must start quickly.

    snowball = Filter.stemmer(languages.load(language, "catalogue")["stemmer"])
    return TextAnalyzerBuilder(Tokenizer.raw()).filter(snowball).build()
