"""A text from a brief."""

from dataclasses import dataclass

from arbitre.brief import Brief, entries, parts
from arbitre.languages import say
from arbitre.reading.words import count_characters, count_words


@dataclass(frozen=True)
class Composition:
    """What the composer made of a brief."""

    text: str
    """Its best effort, possibly empty."""
    obstacle: str | None = None
    """Why it cannot meet the brief, in the brief's language."""


def compose(brief: Brief, field: str | None = None) -> Composition:
    """Write the brief's text, or that of one of its fields, from the facts alone."""
    part = parts(brief)[field]
    text = ""
    for entry in entries(brief):
        for line in str(entry.value).splitlines():
            fact = line.strip(" -*.")
            if entry.keys and not line.endswith("."):
                fact = say(brief.language, "composer.pair", label=entry.keys[-1].replace("_", " "), value=fact)
            longer = f"{text} {fact[:1].upper()}{fact[1:]}.".strip()
            sizes = ((part.words, count_words(longer)), (part.characters, count_characters(longer)))
            if fact and all(size <= limits[1] for limits, size in sizes if limits):
                text = longer
    if part.words and count_words(text) < part.words[0]:
        return Composition(text, say(brief.language, "composer.thin", actual=count_words(text), low=part.words[0]))
    return Composition(text)
