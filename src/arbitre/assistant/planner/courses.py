"""The calls that answer a question about the catalogue, and what keeps their rows from being the answer."""

from collections.abc import Generator, Sequence
from typing import Any

from arbitre.assistant import fallback, listing
from arbitre.assistant.planner import course_search, headcounts, percentages, prices, totals
from arbitre.assistant.planner.outline import key_words
from arbitre.assistant.planner.question import TIME
from arbitre.assistant.planner.steps import Plan, Reply, Step, calculation
from arbitre.assistant.planner.wording import LISTED, Wording
from arbitre.text.normalize import bare
from arbitre.tools.catalogue import vocabulary
from arbitre.tools.courses import FIND_COURSE, HIGHEST_LIMIT
from arbitre.tools.tool import Call

_UNREAD = ("bound", "caveat", "date", "unclear", "largest", "smallest", "percentage", "average")
"""The kinds of word that would be conditions, had they been understood."""


class Courses:
    def __init__(self, wording: Wording) -> None:
        self._wording, self._request, self._outline = wording, wording.request, wording.outline
        self._words, self._language = wording.request.words, wording.language

    def plan(self) -> Plan:
        request, calls = self._request, []
        if request.is_about_one and not (request.topics or request.title or request.is_narrowed):
            return self._asking("which")
        for topic in request.topics or [""]:
            calls.append((yield FIND_COURSE, self._arguments(topic)))
            if reply := (yield from self._obstacle(calls[-1], topic)):
                return reply
        if request.is_count:
            return Reply("answered", self._wording.counted(calls[0]))
        if request.is_about_one or len(calls) > 1:
            return (yield from self._about(calls))
        funding = {one.argument for one in self._outline.named("funding")}
        is_general = not (request.topics or request.is_list or request.order) and funding.issuperset(request.filters)
        return Reply("answered", self._wording.listed(calls[0]), is_weak=is_general)

    def _arguments(self, topic: str) -> dict[str, Any]:
        request, outline, today = self._request, self._outline, str(self._wording.today)
        is_single = request.is_about_one or (request.order and "name" in request.cues and not request.is_list)
        title = request.title or (outline.title_for(topic) if is_single else None)
        theme = None if is_single else outline.theme_for(topic)
        arguments: dict[str, Any] = {"title": title} if title else theme or ({"topic": topic} if topic else {})
        arguments |= request.filters
        for column in outline.typed("date"):
            # "Before March" does not ask for last year's sessions.
            if column.values[0] < today <= arguments.get(column.argument, {}).get("max", ""):
                arguments[column.argument] = {"min": today} | arguments[column.argument]
        if request.order:
            arguments |= {"sort": request.order[0]} | ({"descending": True} if request.order[1] else {})
        if request.order or (title and outline.typed("date")):
            return arguments | {"limit": HIGHEST_LIMIT}
        return arguments | ({"limit": LISTED} if outline.columns and (request.is_narrowed or request.is_list) else {})

    def _obstacle(self, call: Call, topic: str) -> Generator[Step, Call, Reply | None]:
        """Return the reply if the rows are not what was asked for."""
        request, ignored = self._request, self._wording.ignored(call)
        if not listing.rows(call) and call.result != []:  # A user's own tool may give anything.
            return Reply("answered", [fallback.outcome(call, self._language)])
        if request.missing:
            return self._asking("missing", request.missing)
        town = next(filter(self._is_a_town, ignored if call.result or ignored else [topic]), None)
        if town and (town == topic or not (yield FIND_COURSE, {"topic": town}).result):
            return Reply("answered", [self._wording.say("no_town", [town], towns=self._towns())], is_weak=True)
        is_loose = ignored or (call.notes.get("partial") and not self._words.has("or", "and"))
        if unread := self._unread(topic) or ((ignored or [topic]) if is_loose and self._is_specific() else []):
            is_one = (request.is_about_one or "name" in request.cues) and call.notes.get("titles") == 1
            return self._asking("unread", unread, self._wording.lines(call, listing.rows(call)) if is_one else [])
        if call.result:
            return None
        # Words that name no known subject may be a condition, and "no such course" would then be false.
        is_wordy = request.cues & {"which", "whether", "where"} and (
            len(key_words(topic)) > 1 or not self._is_subject(topic)
        )
        if topic and not request.title and (is_wordy or (request.is_narrowed and not self._is_subject(topic))):
            return self._asking("unread", [topic])
        return Reply("answered", self._wording.none(call), is_weak=True) if request.is_sure else Reply("refused", [])

    def _is_specific(self) -> bool:
        """Return whether the question asks more than which courses are near a subject."""
        request = self._request
        asks_of_one = "name" in request.cues and self._words.has("compute", "knowledge")
        asks_of_one = asks_of_one or ("name" in request.cues and any(map(headcounts.is_person, self._words)))
        return request.is_narrowed or request.is_about_one or bool(request.cues & {"whether", "who"}) or asks_of_one

    def _unread(self, topic: str) -> list[str]:
        """Return the words that would narrow the search, had they found a place."""
        request, words = self._request, self._words
        kinds = _UNREAD if request.has_sum else (*_UNREAD, "discount", "rise")
        found = [word for word in words if word.kind in kinds]
        found += [word for word in words if bare(word.text) in vocabulary.listed("denials") and self._is_specific()]
        if not (request.has_sum or prices.is_about_time(words)):
            found += [word for word in words if word.unit in TIME]
        if any(one.argument in request.filters for one in self._outline.typed("money")):
            found += [words[at] for at in headcounts.places(words)]  # The bound may be on the total.
        if "how_many" in request.cues and not (request.is_count or request.is_about_one):
            found += [words.after(at) for at in words.places("compute")]
        texts = [word.text for word in found if word.text not in topic]
        places = [value for one in self._outline.named("place") for value in request.filters.get(one.argument, ())]
        is_also_remote = "remote" in request.cues and any(
            one.argument in request.filters for one in self._outline.named("mode")
        )
        return texts + places if is_also_remote else texts

    def _about(self, calls: Sequence[Call]) -> Plan:
        """Return the cells or the total that are asked for, once each search has come to one course."""
        words, wording = self._words, self._wording
        found = [(call, wording.chosen(call)) for call in calls]
        for call, rows in found:
            if len(listing.titles(call, rows)) > 1 or (not self._request.order and call.notes.get("titles", 1) > 1):
                return Reply("asked", [*wording.lines(call, rows), wording.say("choose")])
        shown = list(dict.fromkeys(line for call, rows in found for line in wording.lines(call, rows)))
        sessions = list({str(rows): rows for _, rows in found}.values())
        if words.has("difference") and not words.has("price") and not prices.is_about_time(words):
            return Reply("answered", shown)
        if span := totals.of_time([rows[0] for rows in sessions], words, self._outline, self._language):
            return (yield from calculation(span.expression, self._language, shown))
        if self._request.has_sum or (words.has("price", "compute") and len(sessions) > 1):
            return (yield from self._total(sessions, shown))
        return Reply("answered", wording.cells(calls[0]) if len(calls) == 1 else shown)

    def _total(self, sessions: Sequence[Sequence[listing.Row]], shown: list[str]) -> Plan:
        request, words, language = self._request, self._words, self._language
        outline = self._outline.with_prices(request.wanted)
        each = [{totals.price_of(row, words, outline, language) for row in rows} for rows in sessions]
        if any(len(some) > 1 for some in each):
            return self._asking("which_session", shown=shown)
        if {None} in each:
            return Reply("refused", [*shown, self._wording.say("no_price")])
        has_others = any(map(headcounts.is_person, words)) and "for_how_many" not in request.cues
        if has_others or ("crowd" in request.cues and not headcounts.places(words)):
            return self._asking("how_many", shown=shown)
        total = totals.of_money([rows[0] for rows in sessions], words, outline, language, each="each" in request.cues)
        if not total:
            has_rate = percentages.gives_vat(words) or percentages.assumes_vat(words, language, is_listed=True)
            lacks_rate = percentages.side_asked(words) and not has_rate
            return self._asking("which_rate" if lacks_rate else "which_sum", shown=shown)
        if " " not in total.expression:
            return (
                self._asking("which_sum", shown=shown) if words.has("remainder", "budget") else Reply("answered", shown)
            )
        return (yield from calculation(total.expression, language, shown, total.assumed, total.price))

    def _is_a_town(self, text: str) -> bool:
        placed = {self._words.at(at + 1).text for at in self._words.places("at", "in", "over")}
        return bool(
            text.partition(" ")[0] in placed and self._towns() and text[:1].isupper() and not self._is_subject(text)
        )

    def _towns(self) -> str:
        return ", ".join(value for one in self._outline.named("place") if one.type == "choice" for value in one.values)

    def _is_subject(self, topic: str) -> bool:
        return self._outline.knows(topic) or course_search.names_a_subject(topic)

    def _asking(self, key: str, words: Sequence[str] = (), shown: Sequence[str] = ()) -> Reply:
        """Return a question back. `shown` has only the course that is meant, as others would pass for an answer."""
        return Reply("asked", [*shown, self._wording.say(key, words)], is_weak=bool(words) or not shown)
