"""Whether a question is one for these tools at all, and which courses it is about."""

import re
from itertools import pairwise

from arbitre.assistant.planner.tokens import Tokens
from arbitre.tools.catalogue import vocabulary

_OPENERS = ("polite", "asking_you", "speaker")
_CLAUSE_ENDS = ("", "pause", "and", "then", "is")
# Words that the rules know, and that may also be part of a subject.
_AMBIGUOUS = ("word", "foreign", "command", "vat", "average", "marks", "change", "share", "budget", "point", "multiply")
_INNER = ("of", "and", "or", "at", "by", "over", "in", "for", "small", "one", "speaker", "with")
_CODE = re.compile(r"[A-Z]{2,5}-\d+")
_LONGEST_BARE = 3


def is_foreign(tokens: Tokens) -> bool:
    """It holds an order that no tool can carry out, or a matter that none deals with. Nothing of it is done."""
    orders = (place for place in tokens.places("command") if _is_an_order(tokens, place))
    return tokens.has("foreign") or next(orders, None) is not None


def _is_an_order(tokens: Tokens, place: int) -> bool:
    before = tokens.before(place, _OPENERS)
    if before.kind == "and":
        # "Learn to read and write" gives no order.
        return not any(Tokens(tokens[:place]).after(at, ()).kind in ("at", "word") for at in tokens.places("course"))
    speaks = tokens.at(place - 1).kind == "speaker" and tokens.before(place, ("speaker",)).kind != "asking_you"
    return before.kind in _CLAUSE_ENDS and not speaks


def topics(tokens: Tokens, *, several: bool) -> list[str]:
    """What to look for; nothing if no course is asked about. With `several`, "Docker and Git" is two topics."""
    whole = _topic(tokens) or _last_resort(tokens)
    if not whole or not _asks_for_a_course(tokens, whole):
        return []
    cuts = [-1, *tokens.places("and", "plus"), len(tokens)]
    parts = [_topic(Tokens(tokens[start + 1 : end])) for start, end in pairwise(cuts)]
    named = [part for part in parts if _names_a_subject(part)]
    return named if several and len(named) > 1 else [whole]


def _asks_for_a_course(tokens: Tokens, topic: str) -> bool:
    if tokens.has("course") or _CODE.search(topic):
        return True
    if tokens.has("price") and (tokens.has("group") or any(token.unit == "person" for token in tokens)):
        return True
    opening = tokens.after(-1, ("polite", "pause", "asking_you", "speaker"))
    is_trivia = opening.kind == "knowledge"
    if tokens.has("price", "duration", "seeking") or (
        tokens.has("compute") and tokens.has("number", "per", "unit", "sum")
    ):
        return _names_a_subject(topic) and not (is_trivia and not tokens.has("price", "seeking"))
    is_yes_or_no = tokens[0].kind in ("is", "small") and tokens[-1].text == "?"
    if is_trivia or tokens.has("compute", "asking_you") or is_yes_or_no:
        return False
    is_bare = len(vocabulary.words(topic)) <= _LONGEST_BARE and not tokens.has("speaker", "date", "is", "number")
    return is_bare or _names_a_subject(topic)


def _names_a_subject(topic: str) -> bool:
    return bool(_CODE.search(topic)) or any(term.is_subject for term in vocabulary.terms(vocabulary.words(topic)))


def _topic(tokens: Tokens) -> str:
    """The question's own words, less those that ask, count or price."""
    kept = [place for place in range(len(tokens)) if _is_topical(tokens, place)]
    words: list[str] = []
    for previous, place in zip([None, *kept], kept, strict=False):
        between = tokens[previous + 1 : place] if previous is not None else ()
        if len(between) <= 2 and all(token.kind in _INNER for token in between):
            words.extend(token.text for token in between)
        words.append(tokens[place].text)
    return re.sub(r"\b([cdjlmnst]|qu) (?=[aeiouyhéèêàâîô])", r"\1'", " ".join(words))


def _last_resort(tokens: Tokens) -> str:
    """In "a course for managers" or "formation facture", the subject is a word that the rules know otherwise."""
    if not tokens.has("course") or tokens.has("compute", "number"):
        return ""
    named = tokens[tokens.places("course")[0] :]
    return " ".join(token.text for token in named if token.kind in ("unit", "price", "percentage", "discount", "rise"))


def _is_topical(tokens: Tokens, place: int) -> bool:
    token = tokens[place]
    if token.kind == "number":
        return is_in_a_name(tokens, place)
    if token.kind in ("vat", "budget", "share", "average", "caveat"):
        return not tokens.has("number", "price", "compute")
    return token.kind in _AMBIGUOUS or _is_in_a_subject(tokens, place)


def is_in_a_name(tokens: Tokens, number: int) -> bool:
    """As in ISO 27001, Office 365 or 3D."""
    following = tokens.at(number + 1)
    is_attached = tokens.at(number - 1).kind == "word" or (following.kind == "word" and following.tight)
    return is_attached and not tokens[number].unit


def _is_in_a_subject(tokens: Tokens, place: int) -> bool:
    """Such as the "line" of "line manager", or the "up" of "make-up"."""
    own = vocabulary.words(tokens[place].text)
    if not own or tokens[place].kind in ("course", "seeking", "speaker", "per"):
        return False
    around = vocabulary.words(" ".join(token.text for token in tokens[max(place - 3, 0) : place + 4]))
    return any(term.is_subject and len(term.words) > 1 and own[0] in term.words for term in vocabulary.terms(around))
