"""What a brief says to its writer, or marks as confidential, and so must not be published."""

import re
from itertools import takewhile

from arbitre import languages
from arbitre.text.lexicon import lexicon
from arbitre.text.sentences import sentences
from arbitre.workshop.builtin.labels import capitalised, says

_BRACKET = re.compile(r" ?[(\[]([^][()]{1,300})[)\]]")
_PARTING = re.compile(r"[,:;.!]| [-–—/|]+ |[][()]")
_HEADING = re.compile(r"[^\W\d][^\d.!?:,]{0,40}:?")
_CLAUSE = re.compile(r"[,;] | [-–—] ")
_WRAPPED = re.compile(
    r"(?:(?<=[^\n]{60}[^\s.!?:])|(?<=,)|(?<= the)|(?<= and)|(?<= de)|(?<= et))\n(?=[a-zà-ÿ][^:\n]*$)", re.M
)


def is_secret(note: str) -> bool:
    """Return whether a note holds a mark such as "(confidential)", which covers all of it."""
    mark = languages.pattern("builtin", "secret_mark")
    parts = _PARTING.split(note.replace("_", " "))
    return any(mark.fullmatch(part.strip()) for part in parts) or bool(
        languages.pattern("builtin", "secret").search(note)
    )


def may_be_heading(line: str) -> bool:
    """Return whether a line is a few words, with no bullet, figure or punctuation of a sentence."""
    return bool(_HEADING.fullmatch(line))


def public_lines(text: str, language: str) -> list[str]:
    """Return the lines that are not confidential, with an empty one between two paragraphs."""
    kept: list[str] = []
    covered: list[str] | None = None
    for line in _WRAPPED.sub(" ", text).split("\n"):
        line = _BRACKET.sub(_without_secret_figure, " ".join(filter(None, line.strip().split(" "))))
        # A mark on a line of its own covers all that follows, up to a paragraph with a heading.
        if covered and any(covered) and not covered[-1] and may_be_heading(line):
            covered = None
        if covered is not None:
            covered.append(line)
        elif says("secret_mark", line.strip(" .!()[]-")):
            covered = []
        elif not is_secret(line):
            kept.append(line)
        else:
            # A mark in a sentence covers the rest of the line, and one that is a sentence covers all of it.
            found = [line[start:end] for start, end in sentences(line, lexicon(language, mixed=True))]
            if not any(says("secret_mark", sentence.strip(" .!()[]")) for sentence in found):
                kept += filter(None, [" ".join(takewhile(lambda sentence: not is_secret(sentence), found))])
    # With nothing below it, the mark is about the line above.
    return kept[:-1] if covered == [] else kept


def without_asides(sentence: str) -> str:
    """Return what is left of a sentence once greetings, requests and instructions are taken off."""
    aside, opening = languages.pattern("builtin", "aside"), languages.pattern("builtin", "opening")
    sentence = _BRACKET.sub(lambda bracket: "" if aside.match(bracket[1]) else bracket[0], sentence)
    while found := opening.match(sentence):
        sentence = capitalised(sentence[found.end() :].lstrip())
    if aside.match(sentence) or not any(map(str.isalnum, sentence)):
        return ""
    cut = next((comma.start() for comma in _CLAUSE.finditer(sentence) if aside.match(sentence, comma.end())), None)
    return sentence if cut is None else sentence[:cut] + "." * sentence.endswith(".")


def _without_secret_figure(bracket: re.Match[str]) -> str:
    """In "£30 (cost £12, confidential)", the mark covers only its bracket."""
    return "" if any(map(str.isdigit, bracket[1])) and is_secret(bracket[1]) else bracket[0]
