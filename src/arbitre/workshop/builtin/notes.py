"""Facts of any shape as a flat run of notes: a line, a sentence, a cell or a list, with its label."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from arbitre.values import Json
from arbitre.workshop.builtin.keys import Key, read_key, with_units
from arbitre.workshop.builtin.lexicon import Lexicon
from arbitre.workshop.builtin.shorthand import cleaned, expanded, plain

PROSE_ARTICLES = 2
LONGEST_NOTE = 400
"""In characters. A longer note is taken as prose, which also bounds the cost of matching frames."""
LONGEST_ABBREVIATION = 5
LONGEST_ITEM = 60
"""In characters. Anything longer is a note of its own, not an item of a list."""

_BULLET = re.compile(r"(?:[-–—](?!\d)|[*•·▪►>+](?!\d)|#{1,6} |\d\d?[.)] ) ?")
_LABELLED = re.compile(r"([^:=]{1,60}?) ?(?::(?= |[^\W\d])|(?<!\d):(?=[\d£$€])| = ) ?(.+)")
_SEPARATOR = re.compile(r"(?: [/|•·] | ?; )(?![^()]{0,200}\))")
_BRACKET = re.compile(r"[(\[][^][()]{1,60}[)\]]")
_STOP = re.compile(r"(?<=[.!?]) ")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Note:
    text: str
    label: str = ""
    owner: str = ""
    """What the note is about, when it stands under a heading or an outer key."""
    requested: bool = False
    """It is the object of a request, as in "Leaflet for Spoke & Sprocket"."""
    is_prose: bool = False
    """It is a finished sentence, to be left as it is."""

    def as_typed(self, words: Lexicon) -> str:
        return f"{self.label}{words.grammar['colon']}{self.text}" if self.label else self.text


class NoteReader:
    def __init__(self, words: Lexicon, mentions: Sequence[str]) -> None:
        self._words = words
        self._mentions = mentions

    def read(self, facts: Json) -> Iterator[Note]:
        return self._value(facts, Key(""), "")

    def _value(self, value: Json, key: Key, owner: str) -> Iterator[Note]:
        if self._topic(key.label) == "aside" or self._is_secret(key.label):
            return
        if isinstance(value, dict):
            yield from self._mapping(value, key, owner)
        elif isinstance(value, list):
            yield from self._list(value, key, owner)
        elif isinstance(value, str) and (not key.label or "\n" in value):
            yield from self._lines(value, self._owner(key.label, owner))
        else:
            text = with_units(self._spelled(value), key.units, self._words)
            yield from self._line(text, key.label, owner)

    def _mapping(self, mapping: Mapping[str, Json], parent: Key, owner: str) -> Iterator[Note]:
        public = (name for name in mapping if not any(map(self._is_secret, _BRACKET.findall(name))))
        pairs = [(read_key(cleaned(name), self._words), mapping[name]) for name in public]
        if any(value is True and self._is_secret(key.label) for key, value in pairs):
            return
        currency = next((cleaned(str(value)) for key, value in pairs if self._topic(key.label) == "unit"), "")
        shared = read_key(currency, self._words).units or tuple(currency.split())
        pairs = [(key, value) for key, value in pairs if self._topic(key.label) != "unit"]
        scope = self._owner(parent.label, owner)
        if parent.label and self._topic(parent.label) != "name" and len(pairs) > 1:
            first, name = pairs[0]
            if self._topic(first.label) == "name" and isinstance(name, str):
                scope, pairs = cleaned(name), pairs[1:]
        for key, value in pairs:
            priced = self._topic(key.label) in ("price", "value") or self._topic(parent.label) == "price"
            units = key.units or parent.units or (shared if priced else ())
            if not key.label or self._topic(key.label) == "value":
                yield from self._value(value, Key(parent.label, units), owner)
            else:
                yield from self._value(value, Key(key.label, units), scope)

    def _list(self, items: Sequence[Json], key: Key, owner: str) -> Iterator[Note]:
        texts = [cleaned(self._spelled(item)) for item in items if not isinstance(item, dict | list)]
        if key.label and texts and len(texts) == len(items) and all(map(self._is_item, texts)):
            texts[-1] = with_units(texts[-1], key.units, self._words)
            yield from self._line(", ".join(texts), key.label, owner)
            return
        scope = owner if self._topic(key.label) in ("feature", "programme") else self._owner(key.label, owner)
        for item in items:
            if isinstance(item, dict | list):
                yield from self._value(item, key, owner)
            else:
                yield from self._value(item, Key("", key.units), scope)

    def _lines(self, text: str, owner: str) -> Iterator[Note]:
        for heading, lines in self._sections(text):
            if heading:
                yield from self._value(list(lines), Key(heading), owner)
            else:
                yield from self._line(lines[0], "", owner)

    def _sections(self, text: str) -> Iterator[tuple[str, list[str]]]:
        """Each line alone, or a heading with the lines under it. Wrapped prose is one line again."""
        heading, bulleted = "", False
        lines: list[str] = []
        for raw in text.splitlines():
            line = cleaned(raw)
            bullet = _BULLET.match(line)
            line = line[bullet.end() :] if bullet else line
            if lines and line and not bullet and self._words.holds("unfinished", lines[-1][-12:]):
                lines.append(f"{lines.pop()} {line}" if len(lines[-1]) < 2000 else line)
                continue
            opens = (line.endswith(":") and len(line) <= LONGEST_ITEM) or self._is_secret(line)
            has_own_label = ":" in line and not self._is_secret(heading)
            if lines and (not heading or not line or opens or (not bullet and (bulleted or has_own_label))):
                yield from [(heading, lines)] if heading else [("", [each]) for each in lines]
                heading, lines = "", []
            if opens:
                heading = line.rstrip(" :")
            elif line:
                lines.append(line)
                bulleted = bool(bullet)
        yield from [(heading, lines)] if heading and lines else [("", [each]) for each in lines]

    def _line(self, line: str, label: str, owner: str) -> Iterator[Note]:
        label = expanded(label, self._mentions, self._words)
        pieces = self._pieces(expanded(cleaned(line), self._mentions, self._words), label)
        notes: list[Note] = []
        for piece in pieces:
            for sentence in self._sentences(piece, among_notes=len(pieces) > 2):
                note = Note(sentence, label) if label else self._labelled(sentence)
                if self._is_prose(sentence) and (label or not self._words.label(note.label)):
                    note = Note(sentence, label, is_prose=True)
                notes.append(replace(note, owner=owner))
                label = ""
        # A mark on its own covers the note before it; at the start of a line, all that follow.
        marks = [not note.label and self._is_secret(note.text) for note in notes]
        if marks and not marks[0]:
            yield from (note for note, is_covered in zip(notes, [*marks[1:], False], strict=True) if not is_covered)

    def _is_secret(self, text: str) -> bool:
        return self._words.equals("secret_mark", text)

    def _sentences(self, text: str, *, among_notes: bool) -> Iterator[str]:
        """In a note with no final stop, a stop after a short unknown word only ends an abbreviation."""
        is_note = not text.endswith((".", "!", "?"))
        pending: list[str] = []
        for piece, following in pairwise([*_STOP.split(text), ""]):
            last = piece[-40:].rpartition(" ")[2].removesuffix(".")
            may_be_cut = is_note and last.isalpha() and (among_notes or not following[:1].isupper())
            is_cut = may_be_cut and len(last) <= LONGEST_ABBREVIATION and not self._words.knows(last)
            pending.append(piece)
            if not following or not (is_cut or self._words.holds("title", piece[-8:]) or self._stops_in_mention(piece)):
                yield " ".join(pending)
                pending = []

    def _stops_in_mention(self, piece: str) -> bool:
        last = plain(piece[-40:]).rpartition(" ")[2]
        return any(f" {last} " in f" {plain(mention)}" for mention in self._mentions)

    def _pieces(self, sentence: str, label: str) -> list[str]:
        """Slashes part notes, unless they part the items of one labelled list."""
        if any(_SEPARATOR.search(mention) and plain(mention) in plain(sentence) for mention in self._mentions):
            return [sentence]
        first, *rest = [piece for piece in _SEPARATOR.split(sentence) if piece] or [""]
        listed = all(self._is_item(piece) and not _DIGIT.search(piece) for piece in rest)
        if (label or _LABELLED.fullmatch(first)) and listed:
            return [", ".join((first, *rest))]
        return [first, *rest]

    def _labelled(self, piece: str) -> Note:
        match = _LABELLED.fullmatch(piece)
        if not match or self._words.holds("not_label", match[1]) or match[1].count("(") != match[1].count(")"):
            return Note(piece)
        if not self._words.label(match[1]) and self._words.opens("sentence", match[1]):
            return Note(piece)
        if self._words.equals("bare_figure", match[2]) and (key := read_key(match[1], self._words)).label:
            return Note(with_units(match[2], key.units, self._words), key.label)
        return Note(match[2], match[1])

    def _is_prose(self, sentence: str) -> bool:
        """No list holds every verb. Notes give themselves away by dropping articles and never facing the reader."""
        if not (sentence[:1].isupper() and sentence.endswith((".", "!", "?"))):
            return False
        opening, words = sentence[:LONGEST_NOTE], self._words
        if words.opens("request", opening) or words.equals("caption", opening):
            return False
        articles = len(words.pattern("@article").findall(opening))
        return articles >= PROSE_ARTICLES or words.holds("reader", opening) or words.opens("late_subject", opening)

    def _is_item(self, text: str) -> bool:
        is_short = len(text) <= LONGEST_ITEM and not text.endswith(".") and ":" not in text
        return is_short and not any(self._words.opens(kind, text) for kind in ("sentence", "verb", "participle"))

    def _owner(self, label: str, outer: str) -> str:
        known = self._words.label(label)
        if known and known.key == "price":
            return outer
        return outer if not label or self._topic(label) in ("name", "group", "contact", "size") else label

    def _topic(self, label: str) -> str:
        known = self._words.label(label)
        return known.topic if known else ""

    def _spelled(self, value: Json) -> str:
        if isinstance(value, bool):
            return str(self._words.grammar["yes" if value else "no"])
        return format(Decimal(str(value)).normalize(), "f") if isinstance(value, float) else str(value)
