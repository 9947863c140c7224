"""What a brief says to its writer rather than to its reader."""

import re
from collections.abc import Sequence
from dataclasses import replace

from arbitre.workshop.builtin import grammar
from arbitre.workshop.builtin.lexicon import Lexicon
from arbitre.workshop.builtin.notes import Note
from arbitre.workshop.builtin.shorthand import plain

_BRACKETED = re.compile(r" ?[(\[]([^][()]{1,300})[)\]]")
_PARTING = re.compile(r"[,:]| [-–—]+ |[][()]")
_DETAIL = re.compile(r"[\dA-ZÀ-Ý]")
_DIGIT = re.compile(r"\d")


def without_asides(notes: Sequence[Note], names: Sequence[str], words: Lexicon, *, is_message: bool) -> list[Note]:
    """The notes less their greetings and instructions.

    `is_message` says that they come from one paragraph. If that speaks to the writer, a last word that holds no
    figure and no name is taken for one more instruction, whatever its wording.
    """
    kept = [_fact(note, names, words) for note in notes]
    if is_message and len(notes) > 2 and any(_addresses_writer(note, words) for note in notes[:-1]):
        last = notes[-1]
        is_concrete = last.label or _DIGIT.search(last.text) or words.holds("point", last.text)
        if not is_concrete and not any(plain(name) in plain(last.text) for name in names):
            kept.pop()
    return list(dict.fromkeys(note for note in kept if note))


def _addresses_writer(note: Note, words: Lexicon) -> bool:
    openings = grammar.segments(note.text)[:2]
    return any(words.opens(kind, opening) for opening in openings for kind in ("wish", "greeting"))


def _fact(note: Note, names: Sequence[str], words: Lexicon) -> Note | None:
    if _is_marked_secret(note, words):
        return None
    known = words.label(note.label)
    label, text = note.label, _without_brackets(note.text, words).strip(" ,.;:!")
    if (known and known.topic == "aside") or words.holds("secret", label) or words.equals("blank", text):
        return None
    if request := words.pattern("@request").match(label):
        label = label[request.end() :]
    elif (known and known.topic == "group") or (not known and words.opens("aside", label)):
        label = ""
    parts = grammar.segments(text)
    # A label vouches for the start of its value: "Colour: warm tone" is a fact.
    kept = _facts(parts, names, words, vouched=bool(label))
    asked = (part for part in parts[:2] if part not in kept)
    requested = not label and any(words.opens("request", part) or words.opens("wish", part) for part in asked)
    text = ", ".join(kept).rstrip(" ?") if requested else ", ".join(kept)
    # In "something for the village newsletter", what is left is only where the text will appear.
    if not text or (requested and not _DETAIL.search(text) and not words.opens("own_thing", text)):
        return None
    label, is_prose = _without_brackets(label, words), note.is_prose and kept[0] == parts[0]
    return replace(note, label=label, text=text, requested=requested, is_prose=is_prose)


def _is_marked_secret(note: Note, words: Lexicon) -> bool:
    """A mark such as "(confidential)" covers its whole note, wherever it stands."""
    whole = f"{note.owner}, {note.label}, {note.text}"
    # In "£30 (cost £12, confidential)", it covers only its bracket.
    opened = _BRACKETED.sub(lambda match: "" if _DIGIT.search(match[1]) else match[0], whole)
    return any(words.equals("secret_mark", part.strip()) for part in _PARTING.split(opened))


def _without_brackets(text: str, words: Lexicon) -> str:
    def kept(match: re.Match[str]) -> str:
        is_aside = any(words.opens(kind, match[1]) for kind in ("aside", "bracketed_aside"))
        is_marked = any(words.equals("secret_mark", part.strip()) for part in _PARTING.split(match[1]))
        return "" if is_aside or is_marked or words.holds("secret", match[1]) else match[0]

    return _BRACKETED.sub(kept, text)


def _facts(segments: list[str], names: Sequence[str], words: Lexicon, *, vouched: bool) -> list[str]:
    kept: list[str] = []
    in_aside = False
    for index, segment in enumerate(segments):
        if words.holds("secret", segment):
            return kept if words.opens("aside", segment) else []
        if opening := words.pattern("@greeting|@request|@relay").match(segment):
            segment, in_aside = segment[opening.end() :].strip(), False
        elif (index or not vouched) and words.opens("aside", segment):
            # A request may name the business on its way: "an email to the customers of Inkwell Yard".
            named = [segment.index(name) for name in names if name in segment and words.opens("wish", segment)]
            segment, in_aside = segment[min(named, default=0) :], not named
        elif in_aside:
            in_aside = words.opens("tail", segment) or not _DIGIT.search(segment)
        if segment and not in_aside:
            kept.append(segment)
    return kept
