"""Articles, agreement and lists: what a template needs to come out grammatical."""

import re
from collections.abc import Mapping, Sequence

from arbitre.workshop.builtin.lexicon import Lexicon

_SLOT = re.compile(r"\{(\w+)(?::([\w,]+))?\}|\[([^][|]*)\|([^][|]*)\]")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_COMMA = re.compile(r", (?![^()]{0,200}\))")
_ARTICLES = ("the", "a", "subject")


class UnknownGenderError(Exception):
    """The template needs a gender that the lexicon cannot give: another must be tried."""


def fill(template: str, values: Mapping[str, str], words: Lexicon) -> str | None:
    """The template filled in, or None if that would take a guess.

    `{name:filter,filter}` is a value. `[singular|plural]` and the ending `{e}` agree with the first noun phrase.
    """
    subjects = (values[slot[1]] for slot in _SLOT.finditer(template) if slot[1] == "it" or slot[2] in _ARTICLES)
    subject = next(subjects, "")

    def replace(slot: re.Match[str]) -> str:
        if slot[1] is None:
            return slot[4] if is_plural(subject, words) else slot[3]
        if slot[1] == "e":
            return _ending(subject, words)
        text = values[slot[1]]
        for name in slot[2].split(",") if slot[2] else ():
            text = _agreed(text, subject, words) if name == "agree" else _filtered(name, text, words)
        return text

    try:
        return " ".join(_SLOT.sub(replace, template).split()).replace(" ,", ",")
    except UnknownGenderError:
        return None


def segments(text: str) -> list[str]:
    """The stretches between commas, brackets kept whole."""
    return [segment for segment in _COMMA.split(text) if segment]


def enumeration(items: Sequence[str], words: Lexicon) -> str:
    if len(items) < 2 or words.opens("tail", items[-1]) or words.holds("conjunction", items[-1]):
        return ", ".join(items)
    return f"{', '.join(items[:-1])} {words.grammar['and']} {items[-1]}"


def head(phrase: str, words: Lexicon) -> str:
    """The noun that governs a phrase."""
    match = words.pattern(words.grammar["head"]).match(phrase)
    return match[1] if match else ""


def is_plural(phrase: str, words: Lexicon) -> bool:
    noun = head(phrase, words).lower()
    if words.opens("several", phrase):
        return True
    return words.nouns.get(noun, "plural") == "plural" and (noun in words.nouns or words.equals("plural", noun))


def gender(phrase: str, words: Lexicon) -> str | None:
    """The class of the phrase's noun: from the lexicon, else from an article, an adjective or a telling suffix."""
    noun = head(phrase, words).lower()
    for form in (noun, noun[:-1] if words.equals("plural", noun) else noun, words.choose("compound", noun)):
        if words.nouns.get(form, "plural") != "plural":
            return words.nouns[form]
    for subject, clues in ((phrase, "phrase_clues"), (noun, "noun_clues")):
        for name, source in words.grammar[clues].items():
            if words.pattern(source).match(subject):
                return str(name)
    return None


def capitalised(text: str) -> str:
    """An address or a name such as iPhone keeps its case."""
    first = text.partition(" ")[0]
    return text if re.search(r"\w[.@]\w", first) or first[1:2].isupper() else text[:1].upper() + text[1:]


def uncapitalised(text: str, names: Sequence[str], words: Lexicon, *, unknown_too: bool) -> str:
    """Lower a capital that only marked the start of a note."""
    first = _FIRST_WORD.match(text)
    if not first or not first[0].istitle() or words.opens("always_capital", text):
        return text
    if any(text.startswith(name) and (name.istitle() or not name[1:].islower()) for name in names):
        return text
    starts_name = words.opens("long_name", text) and not words.label(first[0])
    lower = not starts_name and (words.knows(first[0]) or unknown_too)
    return text[0].lower() + text[1:] if lower else text


def _filtered(name: str, text: str, words: Lexicon) -> str:
    match name:
        case "subject":
            return text
        case "the" | "a":
            return _with_article(name, text, words)
        case "each":
            return enumeration([_with_article("a", item, words) for item in _items(text, words)], words)
        case "each_the":
            return enumeration([_with_article("the", item, words) for item in _items(text, words)], words)
        case "each_when":
            return enumeration([words.choose("when", item) for item in segments(text)], words)
        case "list":
            return enumeration(segments(text), words)
        case "reach" | "linked":
            return words.rewrite(name, text)
    return words.choose(name, text)


def _items(text: str, words: Lexicon) -> list[str]:
    """The last two items of a list are parted too, when the second is a noun of its own."""
    *items, last = segments(text) or [""]
    before, joint, after = last.rpartition(f" {words.grammar['and']} ")
    heads = (head(side, words).lower().removesuffix("s") for side in (before, after))
    is_noun = any(noun in words.nouns for noun in heads) or " " not in before + after
    is_pair = joint and is_noun and "(" not in before
    return [*items, before, after] if is_pair and not words.holds("preposition", before) else [*items, last]


def _with_article(name: str, phrase: str, words: Lexicon) -> str:
    articles = words.grammar["articles"][name]
    phrase = words.rewrite("linked", phrase)
    if words.pattern(articles["needless"]).match(phrase):
        return phrase
    form = "plural" if is_plural(phrase, words) else gender(phrase, words)
    if form is None and words.opens("vowel", phrase):
        form = "vowel"
    if form not in articles:
        raise UnknownGenderError
    return words.choose("elision", f"{articles[form]} {phrase}".lstrip())


def _ending(subject: str, words: Lexicon) -> str:
    form = gender(subject, words)
    if form is None:
        raise UnknownGenderError
    return str(words.grammar["endings"][form][is_plural(subject, words)])


def _agreed(text: str, subject: str, words: Lexicon) -> str:
    """Give the adjective that opens `text` the subject's gender and number."""
    adjective, space, rest = text.partition(" ")
    ending = _ending(subject, words)
    return words.choose("inflection", f"{words.choose('stem', adjective)}+{ending}") + space + rest
