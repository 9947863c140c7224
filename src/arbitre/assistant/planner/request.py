"""What a question asks of the catalogue."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from arbitre.assistant.planner import course_search, headcounts, prices
from arbitre.assistant.planner.conditions import Conditions, Reader
from arbitre.assistant.planner.outline import Outline
from arbitre.assistant.planner.question import Words, read
from arbitre.tools.catalogue.columns import kinds

SUMS = ("discount", "rise", "vat", "net", "gross", "saving", "difference")
"""The kinds of word that call for a calculation, with or without a number."""


@dataclass(frozen=True)
class Request:
    words: Words
    topics: Sequence[str] = ()
    title: str | None = None
    """The one course that an earlier turn came to."""
    filters: Mapping[str, Any] = field(default_factory=dict)
    order: tuple[str, bool] | None = None
    wanted: Sequence[str] = ()
    cues: frozenset[str] = frozenset()
    missing: Sequence[str] = ()
    is_sure: bool = False
    """It is plainly about the catalogue."""
    top: int = 0

    @property
    def is_list(self) -> bool:
        """Return whether it asks for any number of courses, and not about one."""
        return "courses" in self.cues and len(self.topics) < 2

    @property
    def is_count(self) -> bool:
        return {"how_many", "courses"} <= self.cues and not self.wanted

    @property
    def is_narrowed(self) -> bool:
        """Return whether its answer depends on every row that fits, and not only on the best."""
        return bool(self.filters or self.order or self.is_count)

    @property
    def has_sum(self) -> bool:
        """Return whether it gives a number or a term that a price is to be worked with."""
        words = self.words
        if self.is_count or (not words.has("price", "compute", "sum") and (words.has("seeking") or self.is_list)):
            return False
        has_number = not all(course_search.is_in_a_name(words, at) for at in words.places("number"))
        return has_number or words.has(*SUMS, "per") or ("crowd" in self.cues and words.has("price", "compute", "sum"))

    @property
    def is_about_one(self) -> bool:
        return self.has_sum or (bool(self.wanted) and not self.is_list and not self.order)

    @property
    def is_search(self) -> bool:
        """Return whether its numbers belong to a name or to conditions, and so are no sum of its own."""
        has_sum = self.words.has("number", "percentage", "difference", "average", "sum", "unit")
        return (
            "name" in self.cues
            or self._is_a_quote
            or bool((self.filters or self.order) and (self.is_list or not has_sum))
        )

    @property
    def _is_a_quote(self) -> bool:
        """Return whether it counts people for a course, and has no price of its own."""
        words = self.words
        has_price = any(words[at].unit == "money" and not prices.adjustment(words, at) for at in words.places("number"))
        return self.is_sure and not has_price and any(word.unit == "person" for word in words) and bool(self.topics)

    @property
    def may_be_meant(self) -> bool:
        """Return whether it asks what is asked of a course, though it names none that is known."""
        if _has_own_figures(self.words):
            return False
        is_asking = (
            self.words.has("price") or self.cues & {"it", "again"} or (self.wanted and "how_much" not in self.cues)
        )
        lacks_its_course = is_asking and self.is_about_one and not self.topics
        return bool(lacks_its_course or (self.words.has("condition") and not self.missing and "how" not in self.cues))


def request_of(question: str, language: str, outline: Outline, today: datetime.date) -> Request | None:
    """Return what one question asks by itself; None if it gives an order, or is no matter for these tools."""
    found = Reader(question, language, outline, today).read()
    names = {start: known for start, known in found.known.items() if known[0] in ("name", "condition")}
    if course_search.is_foreign(question, read(question, language, names)):
        return None
    words = headcounts.counted(read(question, language, found.known), outline)
    is_open = found.order or {"how_many", "courses"} <= found.cues
    topics = course_search.topics(words, several=words.has("sum", "price", "difference", "compute") and not is_open)
    filters, wanted = found.filters, [*found.wanted, *_priced_or_timed(words, found, outline)]
    is_pointed = not topics or "name" in found.cues or outline.title_for(topics[0])
    if "whether" in found.cues and is_pointed and "courses" not in found.cues and not found.order:
        # "Is it in Lyon?" asks for a cell, which a filter would only hide.
        filters, wanted = {}, wanted + [one.name for one in outline.columns if one.argument in filters]
    is_sure = _is_sure(words, topics, replace(found, wanted=wanted), outline)
    return Request(
        words, topics, None, filters, found.order, wanted, frozenset(found.cues), found.missing, is_sure, found.top
    )


def _priced_or_timed(words: Words, found: Conditions, outline: Outline) -> list[str]:
    """Return the columns of the price or of the length, if either is asked for and none is named."""
    if "courses" not in found.cues and prices.is_about_time(words):
        columns = outline.typed("length") or outline.named("duration")
    elif words.has("price", "budget") or (found.cues & {"how_much", "how_many"} == {"how_much"} and not found.wanted):
        columns = outline.typed("money") or outline.named("price")
    else:
        return []
    is_named = any(one.name in found.wanted for one in outline.columns if columns and one.type == columns[0].type)
    return [one.name for one in columns if "former" not in kinds(one.name) and not is_named]


def _is_sure(words: Words, topics: Sequence[str], found: Conditions, outline: Outline) -> bool:
    is_narrowed = bool(found.filters or found.order)
    if not topics:
        is_narrowed = is_narrowed and "how" not in found.cues
        return "courses" in found.cues or (is_narrowed and (words.has("course") or not _has_own_figures(words)))
    is_known = "name" in found.cues or any(map(outline.knows, topics))
    if is_known and (is_narrowed or found.wanted or found.missing or "name" in found.cues or headcounts.places(words)):
        return True
    is_sought = is_narrowed and words.has("seeking")
    return is_sought or course_search.asks_for_a_course(words, " ".join(topics), is_known=is_known)


def _has_own_figures(words: Words) -> bool:
    return len(words.places("number")) > len(headcounts.places(words))
