"""The ways to say one fact, best first. Frames are chosen by the label and by the kind of value."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from arbitre.workshop.builtin import grammar
from arbitre.workshop.builtin.lexicon import Frame, Label, Lexicon, fold

LONGEST_LABEL = 4
"""In words, for a label that no colon marks."""


@dataclass(frozen=True)
class Wording:
    text: str
    topic: str


class Phraser:
    """Words facts for one brief. `trade` names the table that says what the text is about: a home, a job..."""

    def __init__(self, words: Lexicon, trade: str, subject: str, names: Sequence[str]) -> None:
        self.words = words
        self.subject = subject
        self.names = names
        self._trade = trade

    def introduction(self, label: str, text: str) -> Iterator[Wording]:
        known = self.words.label(label)
        yield from self._framed(known.frames if known else (), text, label)
        yield from self.staged("introduction", text)

    def labelled(self, label: str, text: str) -> Iterator[Wording]:
        if known := self.words.label(label):
            label = _spelling(label, known)
            yield from self._framed(known.frames, text, label)
        elif self.words.equals("yes", text):
            yield from self.unlabelled(label)
        elif not self.words.equals("no", text):
            yield from self.specific(f"{label} {text}")
        for wording in self.staged("labelled", text, label):
            yield Wording(wording.text, known.topic if known else wording.topic)

    def unlabelled(self, text: str) -> Iterator[Wording]:
        yield from self.recognised(text)
        yield from self.staged("thing", text)

    def recognised(self, text: str) -> Iterator[Wording]:
        """Wordings that come from the shape of a note, not from a fallback."""
        yield from self.specific(text)
        yield from self.staged("general", text)

    def specific(self, text: str) -> Iterator[Wording]:
        yield from self.staged("specific", text)
        tokens = text.split(" ", LONGEST_LABEL)
        for size in range(len(tokens) - 1, 0, -1):
            label, value = " ".join(tokens[:size]), " ".join(tokens[size:])
            if (known := self.words.label(label)) and not label.endswith(","):
                frames = (frame for frame in known.frames if frame.pattern != "@any.*")
                yield from self._framed(frames, self.words.choose("value", value), _spelling(label, known))

    def staged(self, stage: str, text: str, label: str = "") -> Iterator[Wording]:
        """The frames of a stage, those of the trade first."""
        frames = self.words.frames
        return self._framed((*frames.get(f"{stage}_{self._trade}", ()), *frames[stage]), text, label)

    def _framed(self, frames: Iterable[Frame], text: str, label: str) -> Iterator[Wording]:
        for frame in frames:
            # A pattern with a tab tests the label, before the tab, as well as the value.
            subject = f"{label}\t{text}" if r"\t" in frame.pattern else text
            if match := self.words.pattern(frame.pattern).fullmatch(subject):
                groups = {str(index): group for index, group in enumerate(match.groups(""), 1)}
                values = {"value": text, "label": label, "it": self.subject, **groups}
                yield from self._filled(frame, values)

    def _filled(self, frame: Frame, values: Mapping[str, str]) -> Iterator[Wording]:
        for template in frame.templates:
            if text := grammar.fill(template, values, self.words):
                yield Wording(self.words.rewrite("polish", text), frame.topic)


def _spelling(label: str, known: Label) -> str:
    """A header typed without its accents gets them back."""
    return next((name for name in known.names if fold(name) == fold(label)), label)
