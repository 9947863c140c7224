"""Which facts to keep so that the text has its mentions and its length. No fact is cut and nothing is added."""

import html
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from arbitre.brief import Field
from arbitre.text.lexicon import lexicon
from arbitre.text.parser import parse
from arbitre.text.words import find_phrase
from arbitre.workshop.builtin.notes import Note, leans

Form = Literal["text", "title", "snippet", "list"]

_ITEM = re.compile(r"[-•·–] ")
_USUAL_WORDS = 400
"""The most that is written when the brief sets no length."""
_MOST_FACTS = 1000
"""Those after are kept only for a mention, so that a huge brief stays cheap."""
_MOST_COMBINED = 40


class Selection:
    """The facts that one text may use. A title keeps to one line, and takes no more of them than it must."""

    def __init__(self, facts: Sequence[Note], unfit: Collection[Note], part: Field, language: str, form: Form):
        self.facts = [fact for fact in facts if not fact.is_heading and _with_needs([fact]).isdisjoint(unfit)]
        self._order = {fact: place for place, fact in enumerate(facts)}
        self._language, self._form = language, form
        self._is_html = part.format == "html"
        # In Markdown, a single line break would run two lines together.
        breaks = {"title": " – ", "snippet": " ", "list": "\n"}
        self._break = breaks.get(form, "\n\n" if part.format == "markdown" else "\n")
        self._items = part.items
        self._words = part.words or (0, 10**9 if part.characters else _USUAL_WORDS)
        self._characters = part.characters or (0, 100_000)

    @property
    def is_thin(self) -> bool:
        return self._falls_short(_with_needs(self.facts))

    def choose(self, mentions: Sequence[str], stated: Collection[Note]) -> set[Note]:
        """Return the facts that must be stated or hold a mention, then the most useful that there is room for."""
        names = [fact for fact in self.facts[:1] if not leans(fact.text)]
        required = self._holding(mentions, names if self._form == "title" else self.facts)
        if self._exceeds(required):
            required = self._holding(mentions, [])
        required |= _with_needs(fact for fact in self.facts if fact in stated)
        ranked = self.facts[:_MOST_FACTS]
        if self._form == "text":
            if not self._exceeds(everything := required | _with_needs(ranked)):
                return everything
            ranked.sort(key=self._rank)
        chosen = required
        for fact in ranked:
            is_extra = fact not in names if self._form == "title" else fact.is_record and self._form == "snippet"
            is_wanted = not is_extra or (not chosen and self._form == "snippet") or self._falls_short(chosen)
            if is_wanted and not self._exceeds(larger := chosen | _with_needs([fact])):
                chosen = larger
        if self._falls_short(chosen):
            return self._combination(required, ranked) or chosen
        return chosen

    def lay_out(self, chosen: Collection[Note]) -> tuple[str, dict[Note, range]]:
        """Return the text, and where each fact stands in it."""
        text, places, last, closing = "", {}, None, ""
        for fact in sorted(chosen, key=self._order.__getitem__):
            gap = "" if last is None else " " if fact.follows is last else self._break_before(fact)
            if self._is_html and self._form == "text":
                gap, closing = _as_tags(gap, fact, closing)
            text += gap
            words = fact.text[self._hidden(fact) :]
            words = html.escape(words, quote=False) if self._is_html else words
            places[fact], last = range(len(text), len(text) + len(words)), fact
            text += words
        return text + closing, places

    def _hidden(self, fact: Note) -> int:
        """Return the length of the bullet that a tag stands for."""
        bullet = _ITEM.match(fact.text) if self._is_html and self._form == "text" else None
        return bullet.end() if bullet else 0

    def _break_before(self, fact: Note) -> str:
        if self._form == "snippet" and fact.is_record:
            return "\n"
        return "\n\n" if fact.opens_paragraph and self._form == "text" else self._break

    def _holding(self, mentions: Sequence[str], facts: Sequence[Note]) -> set[Note]:
        """Return a fact for each mention. One that no fact holds stands alone, apart from any list above."""
        held: set[Note] = set()
        for mention in mentions:
            holders = (fact for fact in (*held, *facts) if find_phrase(fact.text, mention))
            holder = next(holders, Note(mention, opens_paragraph=True))
            self._order.setdefault(holder, len(self._order))
            held |= _with_needs([holder])
        return held

    def _rank(self, fact: Note) -> tuple[bool, ...]:
        """The first fact tells what the others are about. Then come prices, contacts and dates."""
        found = parse(fact.text[:500], lexicon(self._language, mixed=True))
        kinds = {figure.measures for figure in found.figures}
        return fact is not self.facts[0], "money" not in kinds, not found.references, "date" not in kinds

    def _combination(self, required: set[Note], ranked: Sequence[Note]) -> set[Note] | None:
        """Return a choice within a range too narrow to hit in order. It is a subset sum, with one choice a length."""
        reached = {self._extent(required): required}
        for fact in ranked[:_MOST_COMBINED]:
            for larger in [choice | _with_needs([fact]) for choice in reached.values()]:
                if not self._exceeds(larger):
                    if not self._falls_short(larger):
                        return larger
                    reached.setdefault(self._extent(larger), larger)
        return None

    def _extent(self, chosen: Collection[Note]) -> tuple[int, int]:
        return self._size(chosen)[self._characters[0] > 0], len(chosen) if self._items else 0

    def _size(self, chosen: Collection[Note]) -> tuple[int, int]:
        gaps = (1 if fact.follows in chosen else len(self._break_before(fact)) for fact in chosen)
        sizes = [fact.size for fact in chosen]
        first = self._break_before(min(chosen, key=self._order.__getitem__)) if chosen else ""
        layout = sum(gaps) - len(first) - sum(map(self._hidden, chosen))
        return sum(size[0] for size in sizes), sum(size[1] for size in sizes) + layout

    def _exceeds(self, chosen: Collection[Note]) -> bool:
        words, characters = self._size(chosen)
        is_crowded = self._items is not None and len(chosen) > self._items[1]
        return is_crowded or words > self._words[1] or characters > self._characters[1]

    def _falls_short(self, chosen: Collection[Note]) -> bool:
        words, characters = self._size(chosen)
        is_sparse = self._items is not None and len(chosen) < self._items[0]
        return is_sparse or words < self._words[0] or characters < self._characters[0]


def _as_tags(gap: str, fact: Note, closing: str) -> tuple[str, str]:
    """Return the tags that stand for the gap before a fact, and those that would then close the text."""
    paragraph, item = "</p>", "</li>\n</ul>"
    if gap == " ":
        return gap, closing
    if _ITEM.match(fact.text):
        return "</li>\n<li>" if closing == item else f"{closing}\n<ul>\n<li>".lstrip(), item
    # An indented line stays in the item above it.
    if gap == "\n" and (closing == paragraph or fact.text.startswith(" ")):
        return "<br>\n", closing
    return f"{closing}\n<p>".lstrip(), paragraph


def _with_needs(facts: Iterable[Note]) -> set[Note]:
    found: set[Note] = set()
    for first in facts:
        fact: Note | None = first
        while fact and fact not in found:
            found.add(fact)
            fact = fact.needs
    return found
