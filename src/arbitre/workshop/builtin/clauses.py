"""Notes to clauses: where a comma starts a new fact, and what each fact may say."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from arbitre.workshop.builtin import grammar
from arbitre.workshop.builtin.lexicon import Lexicon
from arbitre.workshop.builtin.notes import LONGEST_NOTE, Note
from arbitre.workshop.builtin.shorthand import plain
from arbitre.workshop.builtin.wording import Phraser, Wording

LONGEST_SENTENCE = 5000
"""In characters. Anything longer with no full stop is left out."""
WORDINGS = 3

_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Clause:
    """One fact, with no capital and no full stop."""

    wordings: tuple[str, ...]
    """Best first; the next is used when the checks refuse one."""
    topic: str
    note: int
    """The clauses of one note belong together."""
    owner: str = ""
    """The words that say what it is about, to put before its sentence."""


def clauses(note: Note, number: int, phraser: Phraser, *, introduces: bool) -> Iterator[Clause]:
    words = phraser.words
    if len(note.text) + len(note.label) > LONGEST_NOTE:
        if len(whole := note.as_typed(words)) <= LONGEST_SENTENCE:
            yield Clause((whole,), "prose", number)
        return
    label = grammar.uncapitalised(note.label, phraser.names, words, unknown_too=True)
    is_common = phraser.capitalises and not (label or introduces or words.equals("name", note.text))
    text = grammar.uncapitalised(note.text, phraser.names, words, unknown_too=is_common)
    if introduces and phraser.trade == "product":
        text = _common_noun_first(text, phraser)
    owner, phraser = _owned(note.owner, phraser)
    if note.is_prose and not (label or any(phraser.staged("idiom", text))):
        yield Clause((text,), "prose", number, owner)
        return
    topic = ""
    for index, run in enumerate(_runs(label, text, phraser, introduces=introduces)):
        if index == 0 and introduces:
            run = _located(run, phraser)
            wordings = phraser.introduction(label, run)
        elif index == 0 and label:
            wordings = _labelled(label, run, phraser)
        else:
            wordings = _unlabelled(run, phraser, follows=topic not in ("", "name", "note", "feature", "contact"))
        source = Note(run, "" if index else label).as_typed(words)
        if chosen := _keeping_mentions(wordings, source, phraser):
            topic = "name" if index == 0 and introduces else chosen[0].topic
            texts = tuple(wording.text for wording in chosen)
            is_named = phraser.subject in owner and all(phraser.subject in each for each in texts)
            yield Clause(texts, topic, number, "" if is_named else owner)


def _labelled(label: str, text: str, phraser: Phraser) -> Iterator[Wording]:
    known = phraser.words.label(label)
    if known and known.topic in ("name", "maker", "date"):
        text = _located(text, phraser)
    if phraser.words.opens("sentence", text) and not phraser.words.opens("when", text):
        return phraser.staged("labelled_sentence", text, label)
    return phraser.labelled(label, text)


def _unlabelled(text: str, phraser: Phraser, *, follows: bool) -> Iterator[Wording]:
    words = phraser.words
    if follows and words.opens("verb", text) and not words.opens("participle", text):
        yield Wording(text, "predicate")
    yield from phraser.staged("idiom", text)
    if words.opens("sentence", text):
        noun, _, rest = text.partition(" ")
        is_bare = words.nouns.get(noun) in words.grammar["needs_article"] and not words.opens("imperative", text)
        yield Wording((is_bare and grammar.fill("{1:the} {2}", {"1": noun, "2": rest}, words)) or text, "prose")
    else:
        yield from phraser.unlabelled(text)


def _runs(label: str, text: str, phraser: Phraser, *, introduces: bool) -> list[str]:
    """Cut at each comma that a new fact follows. A condition or a qualifier stays with what it qualifies."""
    words = phraser.words
    first, *rest = grammar.segments(text)
    is_prose = words.opens("sentence", text)
    if is_prose and (not words.opens("sentence", first) or (rest and words.holds("list_end", rest[-1]))):
        return [text]
    is_list = bool(label) and not introduces and not _DIGIT.search(first)
    runs = [[first]]
    for segment in rest:
        strict = is_prose or is_list or (introduces and len(runs) == 1)
        if not (introduces and len(runs) == 1) and _measures(segment, label if len(runs) == 1 else "", runs[-1], words):
            priced = any(words.holds("money", each) for each in runs[-1]) or not _DIGIT.search(runs[-1][0])
            runs[-1].append(segment if priced else words.choose("attached", segment))
        elif words.equals("opener", runs[-1][-1]):
            runs[-1].append(segment)
        elif _starts_fact(segment, phraser, strict=strict, is_prose=is_prose):
            runs.append([segment])
        else:
            runs[-1].append(segment)
    return [", ".join(run) for run in runs]


def _measures(segment: str, label: str, run: Sequence[str], words: Lexicon) -> bool:
    """In "delivery 48 hours, £4", the price is the delivery's, not the product's."""
    is_named = bool(label) or not words.opens("quantity", run[0])
    return is_named and (words.opens("money", segment) or words.equals("duration", segment))


def _starts_fact(segment: str, phraser: Phraser, *, strict: bool, is_prose: bool) -> bool:
    words = phraser.words
    if (not is_prose or words.opens("imperative", segment)) and any(phraser.staged("idiom", segment)):
        return True
    if words.opens("tail", segment) or words.opens("when", segment) or words.opens("address", segment):
        return False
    if strict:
        bare = not any(words.opens(kind, segment) for kind in ("determiner", "sentence", "place"))
        return bare and any(phraser.recognised(segment) if _DIGIT.search(segment) else phraser.specific(segment))
    if words.opens("sentence", segment) or any(phraser.recognised(segment)):
        return True
    return not words.opens("quantity", segment) and words.knows(grammar.head(segment, words)) and segment[0].islower()


def _located(text: str, phraser: Phraser) -> str:
    """After a name or a date, a bare place gets its preposition and a bare noun its article."""
    words = phraser.words
    first, *rest = grammar.segments(text)
    placed = False
    for index, segment in enumerate(rest):
        if words.equals("place", segment) and segment not in phraser.names:
            rest[index] = segment if placed and words.grammar["place_lists"] else words.choose("where", segment)
            placed = True
        else:
            rest[index] = next((wording.text for wording in phraser.staged("apposition", segment)), segment)
    return ", ".join((first, *rest))


def _common_noun_first(text: str, phraser: Phraser) -> str:
    """In a catalogue's "Lampe Orée", only the second word is a name."""
    noun = text.partition(" ")[0]
    is_common = grammar.head(text, phraser.words) == noun and noun.lower() in phraser.words.nouns
    return noun.lower() + text[len(noun) :] if is_common and noun not in " ".join(phraser.names) else text


def _owned(owner: str, phraser: Phraser) -> tuple[str, Phraser]:
    """The words that introduce the owner, and a phraser that has it as its subject."""
    words, text = phraser.words, owner[:LONGEST_NOTE]
    if not text:
        return "", phraser
    if not words.opens("long_name", text):
        text = grammar.uncapitalised(text, phraser.names, words, unknown_too=False)
    opening = next(phraser.staged("owner", text)).text
    return opening, replace(phraser, subject=grammar.fill("{1:the}", {"1": text}, words) or phraser.subject)


def _keeping_mentions(wordings: Iterable[Wording], source: str, phraser: Phraser) -> Sequence[Wording]:
    """A mandatory mention that the note holds must come through word for word."""
    held = [plain(name) for name in phraser.names if plain(name) in plain(source)]
    candidates = chain(wordings, phraser.staged("verbatim", source) if held else ())
    faithful = (wording for wording in candidates if all(name in plain(wording.text) for name in held))
    return list(dict.fromkeys(islice(faithful, WORDINGS)))
