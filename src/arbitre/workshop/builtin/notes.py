"""A brief's facts as lines and sentences that may each be kept or left out whole."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from arbitre import languages
from arbitre.brief import Brief
from arbitre.brief.confidential import is_private_key
from arbitre.brief.facts import MASK
from arbitre.serialize import Json
from arbitre.text.lexicon import lexicon
from arbitre.text.markup import END_STRIKE, STRIKE, render, unescaped
from arbitre.text.normalize import bare
from arbitre.text.offsets import Mapped
from arbitre.text.sentences import may_be_heading, sentences, unwrapped
from arbitre.text.words import count_characters, count_words
from arbitre.workshop.builtin.asides import without_asides
from arbitre.workshop.builtin.labels import labelled, says

BULLET = re.compile(r"(?:[-*•·–]|\d\d?[.)])\s+")
STOPS = (".", "!", "?", "…")
_LABELLED = re.compile(r"([^\W\d_][^:.,!?]{0,39}?)\s*:\s+(.+)")
_NOTES = re.compile(r" [/|] (?=\S+ [^/|]|\d)")
_FILE = re.compile(
    r"\S+\.(?:jpe?g|png|gif|webp|avif|svg|tiff?|heic|mp4)(?:\?\S*)?|(?:[./~]*/|\w:\\|[\w-]+/(?=\S+\.pdf))\S+[/\\.]\w+",
    re.I,
)
_STRUCK_FIRST = re.compile(rf"(^|• |: )(?:{STRIKE}[^{END_STRIKE}]*{END_STRIKE} ?)+", re.MULTILINE)
_WORD = re.compile(r"[^\W_]+|[%€£$+<>]")
_SHORT_ITEM = 30


@dataclass(eq=False)
class Note:
    text: str
    needs: "Note | None" = None
    """The heading or the sentence without which this one would say something else."""
    follows: "Note | None" = None
    """The sentence before it on its line."""
    name: int | None = None
    """Set if it may be the subject's name. The lowest is the likeliest."""
    is_heading: bool = False
    """It says nothing without a note below it."""
    opens_paragraph: bool = False
    value: str | None = None
    """Set if it comes from a key: what follows its label."""
    is_record: bool = False
    """It gives all the values of one record of a list, such as a variant."""

    @cached_property
    def size(self) -> tuple[int, int]:
        return count_words(self.text), count_characters(self.text) + len(self.text) - len(self.text.lstrip())


def gather(brief: Brief, language: str) -> list[Note]:
    """Return what may be published, with the subject's name first."""
    is_message = isinstance(brief.facts, str)
    notes = list(_facts(brief.facts, language, None, brief.named_columns, is_message=is_message))
    notes = _name_first(notes)
    return notes if is_message else _without_repeats(notes)


def _name_first(notes: list[Note]) -> list[Note]:
    name = min((note for note in notes if note.name), key=lambda note: note.name or 0, default=None)
    if name is None:
        return notes
    for note in notes:
        note.name = note.name if note is name else None
    name.text, name.needs, name.opens_paragraph = name.text.split(":", 1)[1].strip(), None, False
    # A description often opens with the name again.
    others = [note for note in notes if note.text != name.text]
    for note in others:
        note.needs = name if note.needs and note.needs.text == name.text else note.needs
    return [name, *others]


def _without_repeats(notes: Sequence[Note]) -> list[Note]:
    """Return the notes without the lines of prose that only say again what a key or an earlier line says."""
    keyed = [note for note in notes if note.value is not None or note.is_record]
    lines = {_gist(note.text): note for note in keyed if not note.name}
    values = {_gist(note.value): note for note in keyed if note.value and not note.needs}
    # Without its heading or the sentence that it refers to, a note would attach to another.
    relied_on = {note.needs for note in notes if leans(note.text) or BULLET.match(note.text)}
    said: dict[tuple[Note | None, tuple[str, ...]], Note] = {}
    repeats: dict[Note | None, Note] = {}
    for note in notes:
        note.needs = repeats.get(note.needs, note.needs)
        if note.value is not None or note.is_record:
            continue
        gist, above = _gist(note.text), note.needs if note.needs and not note.needs.name else None
        # Under a heading such as "Free from", a value says something else.
        is_item = above and (above.is_heading or BULLET.match(note.text))
        same = lines.get(gist) or (None if is_item else values.get(gist)) or said.setdefault((above, gist), note)
        if same is not note and (same.name or not (note.is_heading or note in relied_on)):
            repeats[note] = same
            if above and not is_item_of(note, above):
                above.is_heading = False
    return [note for note in notes if note not in repeats]


def _gist(text: str) -> tuple[str, ...]:
    """Return the words of a line, whatever its case, its punctuation and its opening article."""
    words = _WORD.findall(bare(text))
    return tuple(words[1:] if words[1:] and languages.pattern("builtin", "article").fullmatch(words[0]) else words)


def is_item_of(note: Note, above: Note) -> bool:
    """Return whether `above` is surely the note's heading. A short line over another may be a fact of its own."""
    if above.name or above.text.endswith(STOPS):
        return False
    if BULLET.match(note.text) and not BULLET.match(above.text):
        return True
    if note.text[:1].islower() and may_be_heading(above.text):
        return True
    return above.is_heading and (above.text.endswith(":") or above.opens_paragraph)


def leans(sentence: str) -> bool:
    """Return whether a sentence opens with a pronoun, and so needs the one before."""
    return bool(languages.pattern("builtin", "pronoun").match(sentence))


def _facts(
    value: Json, language: str, parent: Note | None, named: Collection[str] = (), *, is_message: bool = False
) -> Iterator[Note]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            label = _rendered(key)
            if key in named or not _is_aside(label):
                yield from _under_label(label, item, language, parent)
    elif isinstance(value, list):
        for item in value:
            notes = list(_facts(item, language, parent, named))
            if parent and notes:
                # A record is one note, or a price could outlive the name that it belongs to.
                yield Note(_bullet(parent) + _record(notes, language), parent, is_record=isinstance(item, Mapping))
            else:
                yield from notes
    else:
        yield from _lines(str(value), language, parent, is_message)


def _record(notes: Sequence[Note], language: str) -> str:
    """Return a record's notes on one line. A variant's options open it: "XL, Navy: Price 18.00, Weight 240 g"."""
    lines = [note.text.strip().removeprefix("- ") for note in notes]
    pairs = [(line.partition(":")[0].strip(), note.value or "") for line, note in zip(lines, notes, strict=True)]
    options = list(takewhile(lambda pair: says("option", pair[0]), pairs))
    if not options or not all(note.value for note in notes):
        return ", ".join(lines)
    # "52" alone would not say that it is a size.
    name = ", ".join(value if any(map(str.isalpha, value)) else f"{label} {value}" for label, value in options)
    rest = ", ".join(f"{label} {value}" for label, value in pairs[len(options) :])
    return languages.say(language, "builtin.line", label=name, value=rest) if rest else name


def _rendered(text: str) -> str:
    """Return the text with no markup. "£99 £79" reads well without its struck price; "Was £99, now £79" does not."""
    lines = _STRUCK_FIRST.sub(r"\1", render(unescaped(Mapped.of(text))).visible.text).split("\n")
    return "\n".join(line for line in lines if STRIKE not in line)


def _printable(text: str) -> list[str]:
    """Return the lines of a text, each up to any sentence such as "Never say organic", which is for the writer."""
    ban, words = languages.pattern("private", "ban"), lexicon(languages.DEFAULT, mixed=True)
    lines = []
    for line in unwrapped(_rendered(text)):
        found = ban.search(line)
        end = max(start for start, _ in sentences(line, words) if start <= found.start()) if found else len(line)
        lines += [line[:end].rstrip()] if end or not found else []
    return lines


def _is_aside(label: str) -> bool:
    return says("aside_label", label) or is_private_key(label)


def _bullet(parent: Note | None) -> str:
    return "" if parent is None else "  " + _bullet(parent.needs) if parent.needs else "- "


def _under_label(label: str, value: Json, language: str, parent: Note | None) -> Iterator[Note]:
    if isinstance(value, list) and all(len(str(one)) <= _SHORT_ITEM and not isinstance(one, dict) for one in value):
        value = ", ".join(str(one) for one in value)
    if not parent and (says("prose_label", label) or (says("name", label) and isinstance(value, dict))):
        yield from _facts(value, language, None)
        return
    heading = Note(_bullet(parent) + labelled(label, "", language), parent, is_heading=True)
    lines = [] if isinstance(value, dict | list) else _printable(str(value))
    if len(lines) != 1:
        below = list(_facts(value, language, heading))
        yield from [heading, *below] if below else []
    elif not says("blank", lines[0]) and not all(map(_FILE.fullmatch, re.split(r"[,;|\s]+", lines[0]))):
        names = (rank for rank, kind in enumerate(("name", "subject"), 1) if says(kind, label))
        rank = next(names, None) if not parent and any(map(str.isalpha, lines[0])) else None
        line = labelled(label, lines[0] if isinstance(value, str) else value, language)
        yield Note(_bullet(parent) + line, parent, name=rank, value=line.partition(":")[2].strip())


def _lines(text: str, language: str, parent: Note | None, is_message: bool) -> Iterator[Note]:
    """Yield the notes of a running text. Each needs its paragraph's first line, and the heading nearest above it."""
    first = heading = before = None
    for previous, line, following in _in_threes(_printable(text)):
        if not previous:
            first = heading = None
        elif BULLET.match(previous) and not BULLET.match(line):
            heading = None
        if not line or (heading and _is_aside(heading.text)):
            continue
        is_heading = line.endswith(":") or _looks_like_heading(line, following)
        is_heading &= not is_message or without_asides(line) == line
        above = (first if is_heading else heading or first) or parent
        for note in [Note(line, above)] if is_heading else _sentences(line, language, above, is_message):
            if before and leans(note.text):
                note.needs = before
            # The first line may be the subject's name, which can stand alone.
            note.is_heading |= is_heading and (before is not None or line.endswith(":"))
            note.opens_paragraph = before is not None and not (previous or note.follows)
            yield (before := note)
        if is_heading:
            heading = before
        may_name = not line.endswith(".") and ": " not in line and (is_heading or MASK not in line)
        if not previous and before and before.name is None and may_name:
            first = before


def _looks_like_heading(line: str, following: str) -> bool:
    """A masked line is left out, and must take no neighbour with it but its own bullets."""
    if MASK in line + following and not BULLET.match(following):
        return False
    return may_be_heading(line) and bool(following) and not may_be_heading(following)


def _in_threes(lines: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(["", *lines], lines, [*lines[1:], ""], strict=False)


def _sentences(line: str, language: str, above: Note | None, is_message: bool) -> Iterator[Note]:
    """Only a brief typed as text is a message to the writer. In a cell, "Avoid sunlight" is a fact."""
    bullet = found[0] if (found := BULLET.match(line)) else ""
    line = line.removeprefix(bullet)
    if is_message and len(_NOTES.findall(line)) > 2:
        for part in _NOTES.split(line):
            yield from _sentences(part, language, above, is_message)
        return
    label = _LABELLED.fullmatch(line) if is_message else None
    if label and _is_aside(label[1]):
        return
    said = _kept(line, language, is_message)
    if len(said) == 1 and not bullet and label and (label := _LABELLED.fullmatch(said[0])):
        notes = list(_under_label(label[1], label[2], language, None))
        yield from (replace(note, needs=above) if len(notes) == 1 else note for note in notes)
        return
    before = None
    for sentence in said:
        yield (before := Note(sentence if before else bullet.replace("*", "-") + sentence, above, before))


def _kept(line: str, language: str, is_message: bool) -> list[str]:
    """Return a line's sentences without its asides. One that qualifies the sentence before is joined to it."""
    kept: list[str] = []
    after_aside = False
    # The dots of a mask end no sentence.
    for start, end in sentences(line.replace(MASK, "x" * len(MASK)), lexicon(language, mixed=True)):
        sentence = without_asides(line[start:end]) if is_message else line[start:end]
        after_aside = not sentence or (after_aside and leans(sentence))
        if kept and not after_aside and languages.pattern("builtin", "qualifier").match(sentence):
            kept[-1] += f" {sentence}"
        elif not after_aside and not _FILE.fullmatch(sentence):
            kept.append(sentence)
    return kept
