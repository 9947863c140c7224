"""What a brief says to its writer rather than to its reader."""

import re
from collections.abc import Sequence
from dataclasses import replace

from arbitre.workshop.builtin import grammar
from arbitre.workshop.builtin.lexicon import Lexicon
from arbitre.workshop.builtin.notes import Note

_BRACKETED = re.compile(r" ?[(\[]([^][()]{1,300})[)\]]")
_DETAIL = re.compile(r"[\dA-ZÀ-Ý,]")


def without_asides(note: Note, names: Sequence[str], words: Lexicon) -> Note | None:
    """The note less its greetings and instructions; None when nothing is left."""
    known = words.label(note.label)
    label, text = note.label, _without_brackets(note.text, words).strip(" ,.;:!")
    if (known and known.topic == "aside") or words.holds("secret", label) or words.equals("blank", text):
        return None
    if request := words.pattern("@request").match(label):
        label = label[request.end() :]
    elif (known and known.topic == "group") or (not known and words.opens("aside", label)):
        label = ""
    parts = grammar.segments(words.pattern("@added_request").sub("", text))
    # A label vouches for the start of its value: "Colour: warm tone" is a fact.
    kept = _facts(parts, names, words, vouched=bool(label))
    requested = not label and any(words.opens("request", part) or words.opens("wish", part) for part in parts[:2])
    text = ", ".join(kept).rstrip(" ?") if requested else ", ".join(kept)
    # "our concert" or "the village newsletter" says no more than the request did.
    if not text or (requested and not _DETAIL.search(text)):
        return None
    return replace(note, label=_without_brackets(label, words), text=text, requested=requested)


def _without_brackets(text: str, words: Lexicon) -> str:
    def kept(match: re.Match[str]) -> str:
        is_aside = any(words.opens(kind, match[1]) for kind in ("aside", "bracketed_aside"))
        return "" if is_aside or words.holds("secret", match[1]) else match[0]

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
            in_aside = words.opens("tail", segment) or not any(char.isdigit() for char in segment)
        if segment and not in_aside:
            kept.append(segment)
    return kept
