"""What a brief says to its writer rather than to its reader."""

import re
from dataclasses import replace

from arbitre.workshop.builtin import grammar
from arbitre.workshop.builtin.lexicon import Lexicon
from arbitre.workshop.builtin.notes import Note

_BRACKETED = re.compile(r" ?[(\[]([^][()]{1,300})[)\]]")


def without_asides(note: Note, words: Lexicon) -> Note | None:
    """The note less its greetings and instructions; None when nothing is left."""
    known = words.label(note.label)
    label, text = note.label, _without_brackets(note.text, words).strip(" ,.;:!")
    if (known and known.topic == "aside") or words.holds("secret", label) or words.equals("blank", text):
        return None
    if request := words.pattern("@request").match(label):
        label = label[request.end() :]
    elif not known and words.opens("aside", label):
        label = ""
    # A label vouches for the start of its value: "Style: friendly" is caught above, "Colour: warm tone" is a fact.
    kept = _facts(grammar.segments(text), words, vouched=bool(label))
    return replace(note, label=_without_brackets(label, words), text=", ".join(kept)) if kept else None


def requested_subject(note: Note, words: Lexicon) -> bool:
    """Whether the note names its subject in a request, as in "Leaflet for Spoke & Sprocket"."""
    return not note.label and any(words.opens("request", segment) for segment in grammar.segments(note.text)[:2])


def _without_brackets(text: str, words: Lexicon) -> str:
    def kept(match: re.Match[str]) -> str:
        return "" if words.opens("aside", match[1]) or words.holds("secret", match[1]) else match[0]

    return _BRACKETED.sub(kept, text)


def _facts(segments: list[str], words: Lexicon, *, vouched: bool) -> list[str]:
    kept: list[str] = []
    in_aside = False
    for index, segment in enumerate(segments):
        if words.holds("secret", segment):
            return kept if words.opens("aside", segment) else []
        if opening := words.pattern("@greeting|@request|@relay").match(segment):
            segment, in_aside = segment[opening.end() :].strip(), False
        elif (index or not vouched) and words.opens("aside", segment):
            in_aside = True
        elif in_aside:
            in_aside = words.opens("tail", segment) or not any(char.isdigit() for char in segment)
        if segment and not in_aside:
            kept.append(segment)
    return kept
