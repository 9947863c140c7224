"""A brief's facts as lines and sentences that may each be kept or left out whole."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from arbitre import languages
from arbitre.brief import Brief
from arbitre.serialize import Json
from arbitre.text.lexicon import lexicon
from arbitre.text.markup import rendered
from arbitre.text.sentences import sentences
from arbitre.text.words import count_characters, count_words
from arbitre.workshop.builtin.asides import is_secret, public_lines, without_asides
from arbitre.workshop.builtin.labels import labelled, says

_BULLET = re.compile(r"(?:[-*•·–]|\d\d?[.)])\s+")
_LABELLED = re.compile(r"([^\W\d_][^:.,!?]{0,39}?)\s*:\s+(.+)")
_NOTES = re.compile(r" [/|] (?=\S+ [^/|]|\d)")
_FILE = re.compile(r"\S+\.(?:jpe?g|png|gif|webp|avif|svg|tiff?|heic|mp4)(?:\?\S*)?|(?:[./~]*/|\w:\\)\S+[/\\.]\w+", re.I)
_SHORT_ITEM = 30


@dataclass(eq=False)
class Note:
    text: str
    needs: "Note | None" = None
    """The heading or the sentence without which this one would say something else."""
    follows: "Note | None" = None
    """The sentence before it on its line."""
    name: int | None = None
    """How unlikely it is to be the subject's name: 0 for the name itself, None for a fact that cannot be."""
    is_heading: bool = False

    @cached_property
    def size(self) -> tuple[int, int]:
        return count_words(self.text), count_characters(self.text)


def gather(brief: Brief) -> list[Note]:
    """Return what may be published, with the subject's name first."""
    facts = list(_facts(brief.facts, brief.language, None, is_message=isinstance(brief.facts, str)))
    named = min((fact for fact in facts if fact.name is not None), key=lambda fact: fact.name or 0, default=None)
    if named is None:
        return facts
    name = Note(named.text.split(":", 1)[1].strip(), name=0)
    return [name, *(fact for fact in facts if fact is not named and fact.text != name.text)]


def leans(sentence: str) -> bool:
    """Return whether a sentence opens with a pronoun, and so needs the one before."""
    return bool(languages.pattern("builtin", "pronoun").match(sentence))


def _facts(value: Json, language: str, parent: Note | None, *, is_message: bool = False) -> Iterator[Note]:
    if isinstance(value, Mapping):
        if not any(is_secret(key) and says("yes", str(item)) for key, item in value.items()):
            for key, item in value.items():
                yield from _under_label(rendered(key), item, language, parent)
    elif isinstance(value, list):
        for item in value:
            facts = _facts(item, language, parent)
            # A record is one fact, or a price could outlive the name that it belongs to.
            line = parent and "; ".join(one.text.strip().removeprefix("- ") for one in facts)
            yield from [Note(f"- {line}", parent)] if line else facts
    else:
        yield from _lines(str(value), language, parent, is_message)


def _under_label(label: str, value: Json, language: str, parent: Note | None) -> Iterator[Note]:
    if is_secret(label) or says("aside_label", label):
        return
    if isinstance(value, list) and all(len(str(one)) <= _SHORT_ITEM and not isinstance(one, dict) for one in value):
        value = ", ".join(str(one) for one in value if not is_secret(str(one)))
    if not parent and (says("prose_label", label) or (says("name", label) and isinstance(value, dict))):
        yield from _facts(value, language, None)
        return
    heading = Note(labelled(label, "", language), parent, is_heading=True)
    lines = [] if isinstance(value, dict | list) else public_lines(rendered(str(value)), language)
    if len(lines) != 1:
        below = list(_facts(value, language, heading))
        yield from [heading, *below] if below else []
    elif not says("blank", lines[0]) and not all(map(_FILE.fullmatch, re.split(r"[,;|\s]+", lines[0]))):
        names = (rank for rank, kind in enumerate(("name", "subject"), 1) if says(kind, label))
        rank = next(names, None) if not parent and any(map(str.isalpha, lines[0])) else None
        line = labelled(label, lines[0] if isinstance(value, str) else value, language)
        yield Note(f"- {line}" if parent else line, parent, name=rank)


def _lines(text: str, language: str, parent: Note | None, is_message: bool) -> Iterator[Note]:
    """Only a brief typed as text is a message to the writer. In a cell, "Avoid sunlight" is a fact."""
    above, before = parent, None
    for line in public_lines(rendered(text), language):
        bullet = found[0] if (found := _BULLET.match(line)) else ""
        line = line.removeprefix(bullet)
        if not line:
            above = parent
        elif line.endswith(":"):
            above = Note(line, parent, is_heading=True)
            yield above
        elif not (above and says("aside_label", above.text)):
            notes = _NOTES.split(line) if is_message and len(_NOTES.findall(line)) > 2 else [line]
            marker = "- " if bullet == "* " or (above and not bullet) else bullet
            for note in notes:
                for fact in _sentences(note, marker, language, above, is_message):
                    fact.needs = before if before and leans(fact.text) else fact.needs
                    yield (before := fact)


def _sentences(line: str, marker: str, language: str, parent: Note | None, is_message: bool) -> Iterator[Note]:
    found = [line[start:end] for start, end in sentences(line, lexicon(language, mixed=True))]
    label = _LABELLED.fullmatch(line) if is_message else None
    if label and says("aside_label", label[1]):
        return
    before = None
    for sentence in found:
        kept = without_asides(sentence) if is_message else sentence
        label = _LABELLED.fullmatch(kept) if is_message and len(found) == 1 and not marker else None
        if label:
            yield from _under_label(label[1], label[2], language, parent)
        elif kept and not _FILE.fullmatch(kept):
            yield (before := Note(kept if before else marker + kept, parent, before))
