"""The ways to say one fact, best first. Frames are chosen by the label and by the kind of value."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from arbitre.workshop.builtin import grammar
from arbitre.workshop.builtin.lexicon import Frame, Label, Lexicon, fold
from arbitre.workshop.builtin.notes import LONGEST_NOTE

LONGEST_LABEL = 4
"""In words, for a label that no colon marks."""


@dataclass(frozen=True)
class Wording:
    text: str
    topic: str


@dataclass(frozen=True)
class Phraser:
    """Words the facts of one brief."""

    words: Lexicon
    trade: str
    """What the text is about: a home, a job, a course..."""
    subject: str
    """What a fact with no subject of its own is said of: "the kettle"."""
    names: Sequence[str]
    """The mandatory mentions."""
    capitalises: bool
    """The author starts notes with a capital, so that one is no sign of a name."""

    def introduction(self, label: str, text: str) -> Iterator[Wording]:
        known = self.words.label(label)
        yield from self._framed(known.frames if known and known.topic == "name" else (), text, label)
        yield from self.staged("introduction", text, label.lower())

    def labelled(self, label: str, text: str) -> Iterator[Wording]:
        if known := self.words.label(label):
            label = _spelling(label, known)
            yield from self._framed(known.frames, text, label)
        elif self.words.equals("yes", text):
            yield from self.unlabelled(label)
        elif not self.words.equals("no", text):
            yield from self.staged("specific", f"{label} {text}")
        for wording in self.staged("labelled", text, label):
            yield Wording(wording.text, known.topic if known else wording.topic)

    def unlabelled(self, text: str) -> Iterator[Wording]:
        yield from self.recognised(text)
        yield from self.staged("thing", text, grammar.head(self.subject, self.words))

    def mention(self, text: str) -> Iterator[Wording]:
        """For a mandatory mention that stands in no fact."""
        if len(text) <= LONGEST_NOTE:
            yield from self.staged("mention", text)
            yield from self.recognised(grammar.uncapitalised(text, (), self.words, unknown_too=False))
            yield from self.staged("mentioned_name", text)
        yield from self.staged("mentioned_words", text)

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
        return self._framed((*frames.get(f"{stage}_{self.trade}", ()), *frames[stage]), text, label)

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
