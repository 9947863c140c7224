"""How the planner tells what it found: a list, a count, a cell, or a question back."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from arbitre.assistant import fallback, listing
from arbitre.assistant.listing import Row
from arbitre.assistant.planner.outline import Outline
from arbitre.assistant.planner.request import Request
from arbitre.languages import quoted, say
from arbitre.tools.catalogue import vocabulary
from arbitre.tools.tool import Call

LISTED = 10


@dataclass(frozen=True)
class Wording:
    request: Request
    outline: Outline
    language: str
    today: datetime.date

    def chosen(self, call: Call) -> list[Row]:
        """Return the rows that the answer is about. An order picks those that tie for first."""
        rows, order = listing.rows(call), self.request.order
        if not order:
            return rows
        if "soonest" in self.request.cues and (self.request.top or self.request.is_list):
            coming = [row for row in rows if not self._passed([row])]
            return (coming or rows)[: self.request.top or LISTED]
        if self.request.top:
            first = listing.titles(call, rows)[: self.request.top]
            return [next(row for row in rows if listing.titles(call, [row]) == [title]) for title in first]
        name = next(one.name for one in self.outline.columns if one.argument == order[0])
        return [row for row in rows if row.get(name) == rows[0].get(name)]

    def listed(self, call: Call) -> list[str]:
        rows, terms, ignored = self.chosen(call), self._terms(call), self.ignored(call)
        head = [self.say("ignored", words=ignored)] if ignored else []
        if self.request.order:
            head += [self.say("among", terms=terms)] if terms else []
            head += self._passed(rows)
        elif self.request.filters:
            head += [self.say("found", count=call.notes["matched"], terms=terms)]
        return head + self.lines(call, rows)

    def counted(self, call: Call) -> list[str]:
        matched = call.notes.get("matched", len(call.result))
        titles, terms = call.notes.get("titles", matched), self._terms(call)
        count = self.say("courses", count=titles)
        count = count if titles == matched else self.say("sessions", courses=count, count=matched)
        return (
            [self.say("counted", courses=count, terms=terms), *self.lines(call, self.chosen(call))]
            if terms
            else [self.say("in_all", courses=count)]
        )

    def cells(self, call: Call) -> list[str]:
        """Return the cells that are asked for: once if the sessions agree, or else with what tells them apart."""
        rows, wanted = self.chosen(call), list(dict.fromkeys(self.request.wanted))
        if len({tuple(row.get(name) for name in wanted) for row in rows}) > 1 or not wanted:
            return self.lines(call, rows)
        return [*self._passed(rows), listing.cells(call, rows[0], self.language, wanted)]

    def none(self, call: Call) -> list[str]:
        head = (
            self.say("none", terms=self._terms(call)) if self.request.filters else fallback.outcome(call, self.language)
        )
        return [head, *listing.left_out(call, self.language)]

    def lines(self, call: Call, rows: Sequence[Row]) -> list[str]:
        """Return the rows, and how many others matched. Those that an order has passed over are not missing."""
        is_a_pick = self.request.order and len(rows) < len(listing.rows(call)) and len(rows) != LISTED
        left_out = listing.left_out(call, self.language, None if is_a_pick else len(rows))
        return listing.lines(call, rows, self.language, self._shown()) + left_out

    def ignored(self, call: Call) -> list[str]:
        """Return the words that no course holds, as they were typed."""
        typed = {word: text for text in " ".join(self.request.topics).split() for word in vocabulary.words(text)}
        phrases = (phrase.split() for phrase in call.notes.get("ignored", ()))
        return [" ".join(dict.fromkeys(typed.get(word, word) for word in phrase)) for phrase in phrases]

    def say(self, key: str, words: Sequence[str] = (), **values: object) -> str:
        cited = ", ".join(quoted(self.language, text) for text in dict.fromkeys(words))
        return say(self.language, f"assistant.courses.{key}", words=cited, **values)

    def _passed(self, rows: Sequence[Row]) -> list[str]:
        """Return a warning if every date of these rows has gone by."""
        dates = [one for one in self.outline.typed("date")[:1] if one.name in self._shown()]
        return [self.say("passed") for one in dates if listing.has_passed(rows, one, self.today, self.language)]

    def _terms(self, call: Call) -> str:
        return listing.terms(call, self.outline.columns, self.language)

    def _shown(self) -> list[str]:
        used = (*self.request.filters, *(self.request.order or ())[:1])
        usual = [one for kind in ("date", "length", "money") for one in self.outline.typed(kind)]
        return [
            *self.request.wanted,
            *(one.name for one in self.outline.columns if one.argument in used or one in usual),
        ]
