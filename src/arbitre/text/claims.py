"""Commitments made in words: free delivery, money back, certified."""

from dataclasses import dataclass
from typing import NamedTuple

from arbitre.text.clauses import Clause
from arbitre.text.lexicon import group
from arbitre.text.normalize import Span
from arbitre.text.parser import Document
from arbitre.text.phrase_table import PhraseMatch
from arbitre.text.subjects import labels, topics
from arbitre.text.tokens import is_hyphen
from arbitre.text.types import Figure

_REACH = 4
"""In tokens: how far before a claim a negation may stand."""


class Claim(NamedTuple):
    family: str
    span: Span
    near: frozenset[str]
    """Labels of its clause."""
    wide: frozenset[str]
    """And of its sentence, less the clauses that have a price of their own."""
    sentence: int
    loose: bool = False
    """Its words often mean something else."""
    subject: frozenset[str] = frozenset()
    """Labels of the words just before it."""


@dataclass(frozen=True)
class Claims:
    backed: dict[str, list[Claim]]
    """By family, the claims of a brief and the other words that back them."""
    denied: dict[str, Span]


def claims_made(reading: Document) -> list[Claim]:
    matches = reading.lexicon.claims.within(reading.tokens, 0, reading.tokens.size)
    made = (match for match in matches if match.meaning != "none" and not _is_denied(reading, match))
    made = (match for match in made if not _ends_compound(reading, match))
    return [_claim(reading, match, match.meaning) for match in made]


def _ends_compound(reading: Document, match: PhraseMatch[str]) -> bool:
    """ "Splinter-free" gives nothing away, whereas "rent-free" does."""
    if match.meaning != "free" or not is_hyphen(reading.tokens, match.start - 1):
        return False
    return not topics(frozenset(labels(reading.tokens, match.start - 2, match.start - 1, reading.lexicon)))


def read_claims(reading: Document) -> Claims:
    claims = Claims({}, {})
    for vocabulary in (reading.lexicon.claims, reading.lexicon.backing):
        for match in vocabulary.within(reading.tokens, 0, reading.tokens.size):
            for family in match.meanings:
                if _is_denied(reading, match):
                    claims.denied.setdefault(family, _clause_span(reading, match))
                else:
                    claims.backed.setdefault(family, []).append(_claim(reading, match, family))
    for figure in reading.figures:
        if figure.measures in ("money", "count") and not figure.amounts[0].number and not figure.nouns:
            about = figure.near | figure.wide
            if figure.measures == "money" or "@price" in about:
                for family in ("free", "no_fees"):
                    claims.backed.setdefault(family, []).append(
                        Claim(family, figure.span, about, about, figure.sentence)
                    )
    return claims


def _claim(reading: Document, match: PhraseMatch[str], family: str) -> Claim:
    clauses = reading.clauses
    clause = clauses.around(match.start)
    sentence = clauses.sentences[clause.sentence]
    unpriced = [one for one in sentence if one is clause or not any(map(_is_price, one.figures))]
    # In "delivery £4, free over £50", the clause names no topic, so it speaks of the one before.
    if not topics(clauses.labels(clause)):
        unpriced = sentence
    wide = frozenset().union(*map(clauses.all_labels, unpriced))
    own = labels(reading.tokens, match.start, match.end, reading.lexicon) - group("services")
    near = clauses.all_labels(clause) - own
    subject = frozenset(labels(reading.tokens, max(clause.first, match.start - 3), match.start, reading.lexicon))
    span = reading.span(match.start, match.end)
    return Claim(family, span, near, wide - own, clause.sentence, "loose" in match.meanings, subject)


def _is_price(figure: Figure) -> bool:
    return figure.measures == "money" and not figure.bound and bool(figure.amounts[0].number)


def _is_denied(reading: Document, match: PhraseMatch[str]) -> bool:
    """ "Not waterproof", "do not say organic", "organic: no"."""
    tokens, words = reading.tokens, reading.lexicon.words
    clause: Clause = reading.clauses.around(match.start)
    if any(words["denial"].within(tokens, max(clause.first, match.start - _REACH), match.start)):
        return True
    colon = next((at for at in range(match.end, clause.last) if tokens[at].key == ":"), None)
    answer = words["no"].at(tokens, colon + 1) if colon else None
    if answer and tokens[answer.end].kind == "sign":
        return True
    return reading.lexicon.mixed and any(words["ban"].within(tokens, clause.first, match.start))


def _clause_span(reading: Document, match: PhraseMatch[str]) -> Span:
    clause = reading.clauses.around(match.start)
    return reading.span(clause.first, max(clause.last - (reading.tokens[clause.last - 1].kind == "sign"), match.end))
