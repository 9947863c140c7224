"""Whether a question is one for these tools at all, and which courses it is about."""

import re
from itertools import pairwise

from arbitre.assistant.planner.question import Words
from arbitre.tools.catalogue import vocabulary

_OPENERS = ("polite", "asking_you", "speaker")
_CLAUSE_ENDS = ("", "pause", "and", "then", "is")
# Words that the rules know, and that may also be part of a subject.
_AMBIGUOUS = ("word", "name", "foreign", "command", "vat", "average", "marks", "change", "share", "budget", "multiply")
_INNER = ("of", "and", "or", "at", "by", "over", "in", "for", "small", "one", "speaker", "with")
_CODE = re.compile(r"[A-Z]{2,5}-\d+")
_FILE_OR_NAME = re.compile(
    r"""(?<!\S)[~.]{0,2}/[a-z]++/ | \b[a-z]++_\w | __\w
    | \b[a-z][\w-]{0,64}+\.(?:csv|xlsx?|txt|pdf|docx?|jsonl?|py|sh|exe|zip|db|env|log|ya?ml)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_BARE = 3


def is_foreign(question: str, words: Words) -> bool:
    """Return whether the question holds an order that no tool can carry out, or a matter that none deals with."""
    gives_order = any(_is_an_order(words, place) for place in words.places("command"))
    return gives_order or words.has("foreign") or bool(_FILE_OR_NAME.search(question))


def _is_an_order(words: Words, place: int) -> bool:
    before = words.before(place, _OPENERS)
    if before.kind == "and":
        # "Learn to read and write" gives no order.
        return not any(Words(words[:place]).after(at, ()).kind in ("at", "word") for at in words.places("course"))
    speaks = words.at(place - 1).kind == "speaker" and words.before(place, ("speaker",)).kind != "asking_you"
    return before.kind in _CLAUSE_ENDS and not speaks


def topics(words: Words, *, several: bool) -> list[str]:
    """Return what to look for. With `several`, "Docker and Git" is two topics."""
    whole = _topic(words) or _last_resort(words)
    cuts = [-1, *words.places("and", "plus"), len(words)]
    parts = [Words(words[start + 1 : end]) for start, end in pairwise(cuts)]
    named = [_topic(part) for part in parts if part.has("name") or names_a_subject(_topic(part))]
    return named if several and len(named) > 1 else [whole] if vocabulary.words(whole) else []


def asks_for_a_course(words: Words, topic: str, *, is_known: bool) -> bool:
    """Return whether the question seeks a course. `is_known` says that the catalogue has a word of the topic."""
    is_subject = is_known or names_a_subject(topic)
    if words.has("course") or _CODE.search(topic):
        return True
    if words.has("price") and (words.has("group") or any(word.unit == "person" for word in words)):
        return True
    opening = words.after(-1, ("polite", "pause", "asking_you", "speaker"))
    is_trivia = opening.kind == "knowledge"
    if words.has("price", "duration", "seeking") or (
        words.has("compute") and words.has("number", "per", "unit", "sum")
    ):
        return is_subject and not (is_trivia and not words.has("price", "seeking"))
    is_yes_or_no = words[0].kind in ("is", "small") and words[-1].text == "?"
    if is_trivia or words.has("compute", "asking_you") or is_yes_or_no:
        return False
    is_bare = len(vocabulary.words(topic)) <= _LONGEST_BARE and not words.has("speaker", "date", "is", "number")
    return is_bare or names_a_subject(topic)


def names_a_subject(topic: str) -> bool:
    return bool(_CODE.search(topic)) or any(term.is_subject for term in vocabulary.terms(vocabulary.words(topic)))


def _topic(words: Words) -> str:
    """Return the question's own words, less those that ask, count or price."""
    kept = [place for place in range(len(words)) if _is_topical(words, place)]
    texts: list[str] = []
    for previous, place in zip([None, *kept], kept, strict=False):
        between = words[previous + 1 : place] if previous is not None else ()
        if len(between) <= 2 and all(word.kind in _INNER for word in between):
            texts.extend(word.text for word in between)
        texts.append(words[place].text)
    return " ".join(texts).replace("' ", "'").replace("’ ", "’")


def _last_resort(words: Words) -> str:
    """Return a subject that the rules took for something else, as in "a course for managers" or "formation facture"."""
    if not words.has("course") or words.has("compute", "number", "condition"):
        return ""
    named = words[words.places("course")[0] :]
    return " ".join(word.text for word in named if word.kind in ("unit", "price", "percentage", "discount", "rise"))


def _is_topical(words: Words, place: int) -> bool:
    word = words[place]
    if word.kind == "number":
        return is_in_a_name(words, place)
    if word.kind in ("vat", "budget", "share", "average", "caveat"):
        return not words.has("number", "unclear", "price", "compute", "amount")
    return word.kind in _AMBIGUOUS or _is_in_a_subject(words, place)


def is_in_a_name(words: Words, number: int) -> bool:
    """Return whether the number is part of a name, as in ISO 27001 or Office 365."""
    following = words.at(number + 1)
    is_attached = words.at(number - 1).kind == "word" or (following.kind == "word" and following.glued)
    return is_attached and not words[number].unit


def _is_in_a_subject(words: Words, place: int) -> bool:
    """Return whether the word is part of a known subject, as "people" is in "managing people"."""
    own = vocabulary.words(words[place].text)
    if not own or words[place].kind in ("course", "seeking", "speaker", "per", "condition", "small"):
        return False
    around = vocabulary.words(" ".join(word.text for word in words[max(place - 3, 0) : place + 4]))
    return any(term.is_subject and len(term.words) > 1 and own[0] in term.words for term in vocabulary.terms(around))
