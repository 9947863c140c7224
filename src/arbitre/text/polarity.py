"""Whether some words are affirmed or denied, where that is plain. The words of negation are in `attributes.toml`."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from arbitre.text.clauses import Clause
from arbitre.text.parser import Document
from arbitre.text.phrase_table import PhraseMatch
from arbitre.text.tokens import is_hyphen

ROLES = ("included", "required", "allowed")
_DENYING = frozenset(["denies", "denies_previous", "excludes", "excludes_previous"])
_MOST_WORDS = 3
_MOST_SMALL_WORDS = 3

Stance = Literal["affirms", "withholds", "unclear"]


class Denial(NamedTuple):
    words: tuple[str, ...]
    """The lemmas of what is denied."""
    role: str | None
    """What is denied of it, if not that it is there: one of ROLES."""
    first: int
    last: int


def denials(document: Document) -> Iterator[Denial]:
    """Yield what is plainly denied, as in "no lift", "nut-free", "bulb not included" and "bills extra"."""
    for mark in document.lexicon.polarity.within(document.tokens):
        if mark.meaning in _DENYING and not _is_question(document, clause := document.clauses.around(mark.start)):
            words, role, last = _denied(document, clause, mark)
            if 0 < len(words) <= _MOST_WORDS:
                lemmas = tuple(document.lemmas.at[at] for at in words)
                yield Denial(lemmas, role, min(mark.start, words[0]), max(last, words[-1] + 1))


def role_in(document: Document, clause: Clause, role: str) -> PhraseMatch[str] | None:
    """Return the word by which a clause says that something is included, required or allowed."""
    return next((mark for mark in _marks(document, clause.first, clause.last) if role in mark.meanings), None)


def stance(document: Document, clause: Clause) -> Stance:
    """Return "withholds" if the clause has a negation or a reservation, and "unclear" if a neighbour's may reach it."""
    if _is_guarded(document, clause.first, clause.last) or _is_question(document, clause):
        return "withholds"
    sentence = document.clauses.sentences[clause.sentence]
    at = next(at for at, other in enumerate(sentence) if other is clause)
    for before, after in zip(reversed(sentence[:at]), reversed(sentence[: at + 1]), strict=False):
        if _joint(document, after) == "contrast":
            break
        if _is_guarded(document, before.first, before.last):
            return "withholds" if _joint(document, clause) == "carries" else "unclear"
    # In "panniers and top box are not included", the negation comes last.
    is_complete = any(mark.meaning in ROLES for mark in _marks(document, clause.first + 1, clause.last))
    is_item = clause.last - clause.first <= _MOST_WORDS + 1
    later = [
        one for one in sentence[at + 1 : at + 2 + is_item] if _joint(document, one) != "contrast" and not is_complete
    ]
    is_denied = any(mark.meaning in _DENYING for one in later for mark in _marks(document, one.first, one.last))
    return "unclear" if is_denied else "affirms"


def _denied(document: Document, clause: Clause, mark: PhraseMatch[str]) -> tuple[list[int], str | None, int]:
    """Return the words that a negation governs, the role that it denies them, and where it ends."""
    before = _phrase(document, range(mark.start - 1, clause.first - 1, -1))[::-1]
    if mark.meaning == "excludes_previous":
        return before, "included", mark.end
    if mark.meaning == "denies_previous":
        is_plain = is_hyphen(document.tokens, mark.start - 1) and not _is_guarded(document, clause.first, mark.start)
        return before[-1:] * is_plain, None, mark.end
    role = next((one for one in _marks(document, mark.end, clause.last) if one.meaning in ROLES), None)
    if any(one.meaning == "denies_previous" for one in _marks(document, mark.end, clause.last)):
        return [], None, mark.end  # "Not grain free" denies nothing.
    after = _phrase(document, range(mark.end, clause.last))
    if role and (not after or after[0] > role.start):
        return after or before, role.meaning, role.end
    if role:
        return [at for at in after if at < role.start], role.meaning, role.end
    is_answer = document.tokens[mark.start - 1].key == ":"
    return after or before * is_answer, "included" if mark.meaning == "excludes" else None, mark.end


def _phrase(document: Document, indexes: range) -> list[int]:
    """Return the content words that `indexes` begin with, after a few small ones and up to a sign or a number."""
    marks = _marks(document, min(indexes, default=0), max(indexes, default=-1) + 1)
    marked = {at for mark in marks for at in range(mark.start, mark.end)}
    figures = document.clauses.around(indexes[0]).figures if indexes else []
    rated = {at for one in figures if one.per for at in range(one.first, one.last)}
    found: list[int] = []
    for count, at in enumerate(indexes):
        token = document.tokens[at]
        is_stop = token.kind == "sign" and token.key not in "-:"
        if at in rated:
            break
        if at in document.lemmas.at and at not in marked:
            found.append(at)
        elif token.number or is_stop or (not found and count >= _MOST_SMALL_WORDS):
            break
    return found


def _marks(document: Document, first: int, last: int) -> list[PhraseMatch[str]]:
    return document.lexicon.polarity.within(document.tokens, first, last)


def _is_guarded(document: Document, first: int, last: int) -> bool:
    return any(mark.meaning in _DENYING or "reserves" in mark.meanings for mark in _marks(document, first, last))


def _joint(document: Document, clause: Clause) -> str | None:
    """Return "contrast" if a negation stops where the clause opens, and "carries" if it surely goes on."""
    mark = document.lexicon.polarity.at(document.tokens, clause.first)
    meanings = mark.meanings if mark else ()
    if "carries" in meanings:
        return "carries"
    # After a comma, "and" and "with" open a new statement. They do not in "does not come with".
    is_after_comma = document.tokens[clause.first - 1].key == ","
    if "contrast" in meanings or (
        is_after_comma and document.lexicon.words["clause"].at(document.tokens, clause.first)
    ):
        return "contrast"
    return "carries" if "included" in meanings else None


def _is_question(document: Document, clause: Clause) -> bool:
    return document.tokens[document.clauses.sentences[clause.sentence][-1].last - 1].key == "?"
