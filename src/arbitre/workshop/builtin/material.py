"""All that a brief's facts give the composer: their subject, their notes and their clauses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from arbitre import languages
from arbitre.brief import Brief, entries
from arbitre.reading.words import count_words
from arbitre.workshop.builtin import grammar
from arbitre.workshop.builtin.asides import without_asides
from arbitre.workshop.builtin.clauses import Clause, clauses
from arbitre.workshop.builtin.lexicon import Lexicon, lexicon
from arbitre.workshop.builtin.notes import LONGEST_NOTE, Note, NoteReader
from arbitre.workshop.builtin.shorthand import cleaned, plain
from arbitre.workshop.builtin.wording import Phraser

SAMPLE = 5000
"""Characters of the facts that tell their language and their trade."""
FOREIGN_WORDS = 4
LEAD_WITHIN = 20

_NAME = re.compile(r"\b[A-ZÀ-Ý]\w+(?: [a-z]{2,3}){1,2} [A-ZÀ-Ý]\w+")
_OPENING = re.compile(r"(?:^[-*• ]{0,9}|[.!?] )\w+\b(?! [A-Z])", re.MULTILINE)
_COMMON_WORD = re.compile(r"(?<![\w./@-])[^\W\d_]{2,}(?![\w@]|[./]\w)")


@dataclass(frozen=True)
class Material:
    phraser: Phraser
    lead: Note | None
    """The note that names the subject, when one does."""
    notes: Sequence[Note]
    """The others."""

    def clauses(self, enough: int) -> Iterator[Clause]:
        """Past `enough` words, only the notes that bring a mandatory mention are worded."""
        wanted = {plain(name) for name in self.phraser.names}
        for number, note in enumerate([self.lead, *self.notes] if self.lead else self.notes):
            source = plain(note.as_typed(self.phraser.words))
            brought = {name for name in wanted if name in source}
            if enough > 0 or brought:
                yield from clauses(
                    note, number, self.phraser, introduces=note is self.lead or _presents(note, self.phraser)
                )
                enough -= count_words(source)
                wanted -= brought


def gather(brief: Brief, mentions: Sequence[str]) -> Material:
    words = lexicon(brief.language)
    names = [cleaned(mention) for mention in mentions]
    is_message = isinstance(brief.facts, str) and "\n" not in brief.facts.strip()
    notes = without_asides(list(NoteReader(words, names).read(brief.facts)), names, words, is_message=is_message)
    trade = _trade(f"{brief.task}\n{brief.facts_text[:SAMPLE]}", words)
    openings = [note.text[0] for note in notes if not note.label]
    capitalises = sum(map(str.isupper, openings)) >= sum(map(str.islower, openings))
    phraser = Phraser(words, trade, words.phrases["trades"][trade]["subject"], names, capitalises)
    if lead := _lead(notes, phraser):
        phraser = replace(phraser, subject=_subject(lead, trade, words) or phraser.subject)
    return Material(phraser, lead, [note for note in notes if note is not lead])


def foreign_language(brief: Brief) -> str | None:
    """The language of the facts, when it is plainly not the brief's. Names and a mapping's keys do not count."""
    values = "\n".join(str(entry.value)[:SAMPLE] for entry in entries(brief)[:SAMPLE])
    return other_language(values, brief.language)


def other_language(text: str, expected: str) -> str | None:
    """The language of `text`, when its common words plainly belong to another than the one expected."""
    opened = _OPENING.sub(lambda match: match[0].lower(), _NAME.sub("X", text[:SAMPLE]))
    found = [word for word in _COMMON_WORD.findall(opened) if word.islower()]
    counts = dict.fromkeys(languages.CODES, 0)
    for word in found:
        knowing = [code for code in counts if lexicon(code).knows(word)]
        if len(knowing) == 1:
            counts[knowing[0]] += 1
    likeliest = max(counts, key=lambda code: counts[code])
    return likeliest if counts[likeliest] >= max(FOREIGN_WORDS, 2 * counts[expected] + 1) else None


def _trade(text: str, words: Lexicon) -> str:
    """Ties go to the first table, which has no clue and suits anything."""
    trades = words.phrases["trades"]
    found = {word.lower() for word in _COMMON_WORD.findall(text.replace("_", " "))}
    return str(max(trades, key=lambda name: max(1, len(found.intersection(trades[name]["clues"].split())))))


def _lead(notes: Sequence[Note], phraser: Phraser) -> Note | None:
    """The first note if it names something, else the first whose label says that it does."""
    for index, note in enumerate(notes[:LEAD_WITHIN]):
        if not note.owner and len(note.text) <= LONGEST_NOTE and _names_subject(note, phraser, is_first=index == 0):
            return note
    return None


def _names_subject(note: Note, phraser: Phraser, *, is_first: bool) -> bool:
    words = phraser.words
    text = grammar.uncapitalised(note.text, phraser.names, words, unknown_too=False)
    first = grammar.segments(text)[0]
    is_named = is_first and _is_named(first, phraser)
    if is_first and _presents(note, phraser):
        return True
    if note.is_prose or words.opens("sentence", text) or words.opens("not_subject", first):
        return False
    if known := words.label(note.label):
        introduces_itself = known.key in ("company", "provider") and phraser.trade in ("any", "business")
        return known.topic == "name" or (is_named and introduces_itself)
    if note.label:
        return is_named
    return is_first and not any(phraser.specific(first)) and (is_named or not words.opens("tail", first))


def _is_named(text: str, phraser: Phraser) -> bool:
    return any(name in text and name[:1].isupper() for name in phraser.names)


def _presents(note: Note, phraser: Phraser) -> bool:
    is_short = len(note.text) <= LONGEST_NOTE
    return note.requested and is_short and not phraser.words.holds("money", grammar.segments(note.text)[0])


def _subject(lead: Note, trade: str, words: Lexicon) -> str | None:
    """The lead's own noun: "the kettle" reads better than "the product"."""
    phrase = grammar.segments(lead.text[:LONGEST_NOTE])[0]
    noun = grammar.head(phrase, words)
    allowed = words.phrases["trades"][trade]["nouns"].split()
    is_thing = "*" in allowed and noun.lower() in words.nouns and not words.label(noun)
    if (noun.lower() in allowed or is_thing) and not grammar.is_plural(noun, words):
        return grammar.fill("{1:the}", {"1": noun.lower()}, words)
    return None
