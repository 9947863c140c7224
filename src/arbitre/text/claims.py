"""Commitments made in words: free delivery, money back, certified."""

from typing import NamedTuple

from arbitre.text.lexicon import group
from arbitre.text.normalize import Span
from arbitre.text.parser import Document
from arbitre.text.phrase_table import PhraseMatch
from arbitre.text.subjects import labels, topics
from arbitre.text.tokens import is_hyphen
from arbitre.text.types import Figure, Firmness

_MOST_TOKENS_TO_DENIAL = 4


class Claim(NamedTuple):
    family: str
    span: Span
    near: frozenset[str]
    """Labels of its clause."""
    wide: frozenset[str]
    """Labels of its sentence, less the clauses that have a price of their own."""
    sentence: int
    loose: bool = False
    """Its words often mean something else."""
    subject: frozenset[str] = frozenset()
    """Labels of the words just before it."""
    limit: Figure | None = None
    """The least spend, the greatest distance or the last day on which it holds."""
    is_withheld: bool = False
    """Its clause has a negation, too far from it to tell whether it is the claim's."""


class Claims(NamedTuple):
    backed: dict[str, list[Claim]]
    """By family, the claims of a brief and the other words that back them."""
    denied: dict[str, list[Claim]]
    """The same for those that it rules out. The span of each is its clause."""


def claims_made(document: Document) -> list[Claim]:
    """Return the claims that a text makes, leaving out those that it denies."""
    matches = document.lexicon.claims.within(document.tokens)
    made = (match for match in matches if match.meaning != "none" and not _is_denied(document, match, match.meaning))
    made = (match for match in made if not _ends_compound(document, match))
    return [_claim(document, match, match.meaning) for match in made]


def _ends_compound(document: Document, match: PhraseMatch[str]) -> bool:
    """Return whether "free" only means "without", as in "splinter-free" and not in "rent-free"."""
    if match.meaning != "free" or not is_hyphen(document.tokens, match.start - 1):
        return False
    return not topics(frozenset(labels(document.tokens, match.start - 2, match.start - 1, document.lexicon)))


def read_claims(document: Document, end: int) -> Claims:
    """Return the claims that a brief rules out, and those that it backs before the character `end`."""
    claims = Claims({}, {})
    for vocabulary in (document.lexicon.claims, document.lexicon.backing):
        for match in vocabulary.within(document.tokens):
            for family in match.meanings:
                if _is_denied(document, match, family):
                    denial = _claim(document, match, family)._replace(span=_clause_span(document, match))
                    claims.denied.setdefault(family, []).append(denial)
                elif document.tokens[match.start].start < end:
                    claims.backed.setdefault(family, []).append(_claim(document, match, family))
    for figure in document.figures:
        if figure.measures in ("money", "count") and not figure.amounts[0].number and not figure.nouns:
            about = figure.near | figure.wide
            if figure.measures == "money" or "@price" in about:
                for family in ("free", "no_fees"):
                    claim = Claim(family, figure.span, about, about, figure.sentence)
                    claims.backed.setdefault(family, []).append(claim)
    return claims


def _claim(document: Document, match: PhraseMatch[str], family: str) -> Claim:
    clauses = document.clauses
    clause = clauses.around(match.start)
    sentence = clauses.sentences[clause.sentence]
    # In "free delivery over £50, returns within 30 days", the second clause has terms of its own.
    is_apart = (lambda one: one.firmness == Firmness.FIRM) if any(map(_is_limit, clause.figures)) else _is_price
    unpriced = [one for one in sentence if one is clause or not any(map(is_apart, one.figures))]
    # In "delivery £4, free over £50", the clause names no topic, so it speaks of the one before.
    if not topics(clauses.labels(clause)) or (
        match.start == clause.first and document.tokens[match.end].key in document.lexicon.stop_words
    ):
        unpriced = sentence
    wide = frozenset().union(*map(clauses.all_labels, unpriced))
    own = labels(document.tokens, match.start, match.end, document.lexicon) - group("services")
    near = clauses.all_labels(clause) - own
    subject = frozenset(labels(document.tokens, max(clause.first, match.start - 3), match.start, document.lexicon))
    span = document.span(match.start, match.end)
    reach = match.start if document.tokens[match.end].key == ":" else clause.last
    is_withheld = any(document.lexicon.words["not"].within(document.tokens, clause.first, reach))
    limit = next(filter(_is_limit, clause.figures), None)
    return Claim(
        family, span, near, wide - own, clause.sentence, "loose" in match.meanings, subject, limit, is_withheld
    )


def _is_limit(figure: Figure) -> bool:
    side = figure.bound.side if figure.bound else None
    return (figure.measures, side) in (("money", "min"), ("length", "max"), ("date", "max"))


def _is_price(figure: Figure) -> bool:
    return figure.measures == "money" and not figure.bound and bool(figure.amounts[0].number)


def _is_denied(document: Document, match: PhraseMatch[str], family: str) -> bool:
    """Return whether the claim is denied, as in "not waterproof", "do not say organic" or "organic: no"."""
    tokens, words = document.tokens, document.lexicon.words
    clause = document.clauses.around(match.start)
    if any(words["denial"].within(tokens, max(clause.first, match.start - _MOST_TOKENS_TO_DENIAL), match.start)):
        return True
    end = clause.last + (tokens[clause.last - 1].key == "?")
    colon = next((at for at in range(match.end, end) if tokens[at].key == ":"), None)
    answer = tokens[colon + 1].key if colon and tokens[colon + 2].kind == "sign" else ""
    if answer == "0" or document.lexicon.answers.get(answer) is False:
        return not family.startswith("no_")  # "Deposit: none" backs "no deposit".
    return document.lexicon.mixed and any(words["ban"].within(tokens, clause.first, match.start))


def _clause_span(document: Document, match: PhraseMatch[str]) -> Span:
    clause = document.clauses.around(match.start)
    return document.span(clause.first, max(clause.last - (document.tokens[clause.last - 1].kind == "sign"), match.end))
