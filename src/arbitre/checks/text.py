"""A text to check: as it was given, and parsed as a reader sees it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from arbitre.brief import Brief, Field
from arbitre.checks import points
from arbitre.checks.facts import index_of
from arbitre.languages import detect
from arbitre.text.lexicon import lexicon
from arbitre.text.markup import one_line, render, without_layout
from arbitre.text.normalize import Span
from arbitre.text.offsets import Mapped
from arbitre.text.parser import Document, parse
from arbitre.text.sentences import statements
from arbitre.verdict import Evidence, Finding, Sentence

_Outcome = TypeVar("_Outcome", bound=Finding | Evidence)
_LINE = re.compile(r"\S.*")


@dataclass(frozen=True)
class Text:
    source: str
    document: Document
    _rendered: Mapped
    visible: int
    """The length of the document before the addresses of its links."""
    is_list: bool
    seen: str
    """The characters that count towards its length."""

    @classmethod
    def of(cls, source: str, brief: Brief, field: str | None = None) -> "Text":
        """Return the text, read in its field's language, or else in the brief's unless it is plainly in another."""
        own = brief.fields[field] if field else Field()
        lines = points.unlisted(Mapped.of(source)) if own.items else Mapped.of(source)
        page = render(lines)
        rendered = page.whole
        words = lexicon(own.language or detect(rendered.text[:600], prefer=brief.language, at_least=2))
        document = parse(rendered.text, words, month_first=index_of(brief).month_first)
        return cls(source, document, rendered, len(page.visible.text), bool(own.items), without_layout(lines, page))

    def statements(self) -> list[Span]:
        """Return the place in the document of each sentence, or of each point of a list."""
        text = self.document.text
        if self.is_list:
            return [line.span() for line in _LINE.finditer(text, 0, self.visible) if any(map(str.isalnum, line[0]))]
        spans = statements(text, self.document.tokens, self.document.lexicon)
        return [(start, min(end, self.visible)) for start, end in spans if start < self.visible]

    def sentences(self, field: str | None, most: int) -> Iterator[Sentence]:
        """Yield the sentences. Past the `most` that a critic can account for, neighbours count as one."""
        text, spans = self.document.text, self.statements()
        step = max(math.ceil(len(spans) / most), 1)
        for at in range(0, len(spans), step):
            start, end = spans[at][0], spans[at : at + step][-1][1]
            yield Sentence(one_line(text[start:end]), *self._rendered.source((start, end)), field)

    def in_source(self, outcome: _Outcome) -> _Outcome:
        """Return a finding or a piece of evidence about the document, with its place in the source."""
        if outcome.start is None or outcome.end is None or self._rendered.text is self.source:
            return outcome
        start, end = self._rendered.source((outcome.start, outcome.end))
        return replace(outcome, start=start, end=end, quote=self.source[start:end])
