"""The one score of how surely a figure and a fact speak of the same thing."""

from arbitre.text.lexicon import group
from arbitre.text.types import Figure

_NEAR = 2
"""The weight of a word in a figure's own clause. One elsewhere in its sentence weighs 1."""
PLAIN = _NEAR * _NEAR
"""The score of one word that stands beside both."""
_ANY_VALUE = frozenset(["valu", "valeu", "resul"])


def affinity(figure: Figure, fact: Figure) -> int:
    labels = (figure.near | figure.wide) & (fact.near | fact.wide) - group("generic")
    shared = 0
    for label in labels:
        shared += (_NEAR if label in figure.near else 1) * (_NEAR if label in fact.near else 1)
    return shared + PLAIN * (len(figure.nouns & fact.nouns) + (figure.is_former and fact.is_former))


def says_nothing(fact: Figure) -> bool:
    """Return whether no word tells what a fact is about, as under the key "value" or "results"."""
    return fact.near <= group("generic") | _ANY_VALUE
