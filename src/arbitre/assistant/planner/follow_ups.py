"""What a question takes from the one before it: "and for three?", "is it remote?", "the one in Lyon"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from arbitre.assistant.planner import headcounts, percentages
from arbitre.assistant.planner.outline import key_words, title_among
from arbitre.assistant.planner.question import Words
from arbitre.assistant.planner.request import SUMS, Request
from arbitre.tools.catalogue.columns import kinds

_WHERE = {"place", "mode"}


class Last(NamedTuple):
    """The last turn that was about the catalogue."""

    request: Request
    titles: Sequence[str]
    """The courses that its answer was about."""
    was_asked: bool
    """Its answer was a question."""


def following(new: Request, last: Last | None) -> Request:
    """Return a request with the course, the conditions and the sum that it leaves unsaid."""
    if not last or not _follows(new, last):
        return new
    old, topic = last.request, " ".join(new.topics)
    is_about_it = not (topic or new.filters or new.is_list) and (new.is_about_one or "soonest" in new.cues)
    only = last.titles[0] if is_about_it and len(last.titles) == 1 else None
    title = title_among(last.titles, topic) if topic else only or old.title
    asking = new if _asks_for_something(new) or (new.has_sum and not old.is_about_one) else old
    is_still_a_list = old.is_list and not (is_about_it or new.has_sum or new.wanted)
    return replace(
        asking,
        words=_merged(old.words, new.words)
        if old.has_sum and (new.has_sum or not _asks_for_something(new))
        else new.words,
        topics=_topics(new, last) if not (topic and title) else new.topics,
        title=title,
        filters=_filters(old.filters, new.filters),
        order=asking.order if asking.order or title else old.order,
        cues=asking.cues | (new.cues & {"name", "not"}) | ({"courses"} if is_still_a_list else set()),
        missing=new.missing,
        is_sure=True,
    )


def _follows(new: Request, last: Last) -> bool:
    if not (new.topics or _asks_for_something(new) or new.filters or new.missing or new.has_sum):
        return False
    if new.cues & {"again", "it"} or new.words.after(-1, ("polite", "pause")).kind == "and":
        return True
    if new.is_list or (new.words.has("seeking") and "whether" not in new.cues):
        return False
    if new.topics:
        return last.was_asked and (not _asks_for_something(new) or bool(title_among(last.titles, " ".join(new.topics))))
    return not new.words.has("course") or _asks_for_something(new) or last.was_asked


def _asks_for_something(request: Request) -> bool:
    return bool(request.wanted or request.order or request.is_count)


def _topics(new: Request, last: Last) -> Sequence[str]:
    """Return the topics of a follow-up. "Advanced", in reply to "which Excel course?", adds to the last one."""
    old, said = " ".join(last.request.topics), " ".join(new.topics)
    is_a_part = last.was_asked and len(last.titles) > 1 and set(key_words(old)).isdisjoint(key_words(said))
    return (
        [f"{old} {said}"]
        if old and said and is_a_part and "name" not in new.cues
        else new.topics or last.request.topics
    )


def _filters(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Return both turns' conditions. A new one replaces that of its column, and a town and "remote" each other."""
    moves = any(kinds(name) & _WHERE for name in new)
    return {name: one for name, one in old.items() if not (moves and kinds(name) & _WHERE)} | dict(new)


def _merged(last: Words, new: Words) -> Words:
    """Return an earlier sum with a new number of people or a new rate in place of its own, and any other term added."""
    old, added = list(last), [word for word in new if word.kind not in ("word", "name")]
    numbers = new.places("number")
    bare = [at for at in numbers if len(numbers) == 1 and not new[at].unit and not headcounts.places(new)]
    if bare and percentages.side_asked(last) and not percentages.rates(last) and not last.has("group"):
        return Words((*last, replace(new[bare[0]], unit="percent")))  # It was asked for a rate.
    people = headcounts.places(new) or bare
    if len(people) == 1:
        count, before = replace(new[people[0]], unit="person"), headcounts.places(last)
        added = [word for word in added if word is not new[people[0]]]
        old = [count if at in before[:1] else word for at, word in enumerate(old)] if before else [*old, count]
        # What was not understood of the first number of people has now been answered.
        old = [
            replace(word, kind="small", unit="") if at in before[1:] or headcounts.is_person(word) else word
            for at, word in enumerate(old)
        ]
    rates, earlier = percentages.rates(new), percentages.rates(last)
    if len(rates) == len(earlier) == 1 and all(last.has(kind) for kind in SUMS if new.has(kind)):
        old[earlier[0]], added = new[rates[0]], []
    elif new.has("net", "gross"):
        old = [word for word in old if word.kind not in ("net", "gross")]
    return Words((*old, *added))
