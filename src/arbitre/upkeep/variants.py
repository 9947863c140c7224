"""Which variants the words around a figure speak of."""

from collections.abc import Iterable
from decimal import Decimal

from arbitre.text.lemmas import is_lemma, lemma
from arbitre.text.parser import Document
from arbitre.text.tokens import Token
from arbitre.text.types import Figure
from arbitre.upkeep.changes import Changes
from arbitre.upkeep.values import Value
from arbitre.upkeep.vocabulary import phrases, words_of

_LONGEST_SIZE = 4
"""Most letters in a name such as "XXL", whose case counts."""


def named(figure: Figure, document: Document, values: list[Value], changes: Changes) -> list[Value]:
    """Return those of some variants' values that the figure may be said of. With no name in sight, that is all."""
    sentence, own = document.clauses.sentences[figure.sentence], document.clauses.around(figure.first)
    ends = (figure, *figure.series)

    def has_peer(figures: Iterable[Figure]) -> bool:
        return any(one.measures == figure.measures and one not in ends for one in figures)

    if has_peer(own.figures):
        return values
    clauses = [clause for clause in sentence if clause is own or not has_peer(clause.figures)]
    if any(any(phrases(document, "every").within(document.tokens, one.first, one.last)) for one in clauses):
        return values
    # The "L" of "1 L" is no size.
    units = {at for one in clauses for other in one.figures for at in range(other.first, other.last) if not other.nouns}
    places = (at for clause in clauses for at in range(clause.first, clause.last))
    tokens = [document.tokens[at] for at in places if document.tokens[at].number or at not in units]
    names = {value: {one.keys[-1]: one for one in changes.pairing.names.get(value, ())} for value in values}
    for key in dict.fromkeys(key for some in names.values() for key in some):
        having = {value: names[value][key] for value in values if key in names[value]}
        shared = frozenset.intersection(*(name.words for name in having.values())) if having else frozenset()
        found = [value for value, name in having.items() if _stands_in(name, shared, tokens, document)]
        values = [value for value in values if value in found or value not in having] if found else values
    return values


def _stands_in(name: Value, shared: frozenset[str], tokens: list[Token], document: Document) -> bool:
    """Return whether the tokens may name a variant. One word of its own will do, since doubting is the safe side."""
    if numbers := _numbers(name.index.document.tokens[at] for at in name.places):
        said = _numbers(tokens)
        return any(said[at : at + len(numbers)] == numbers for at in range(len(said)))
    if name.text.isupper() and len(name.text) <= _LONGEST_SIZE:
        sizes = words_of(document)["sizes"].get(name.text, ())
        return any(token.text == name.text or token.key in sizes for token in tokens)
    return any(lemma(token.text) in name.words - shared for token in tokens if is_lemma(token, document.lexicon))


def _numbers(tokens: Iterable[Token]) -> list[Decimal]:
    return [token.number.value for token in tokens if token.number]
