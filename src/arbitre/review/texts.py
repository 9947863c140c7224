"""The texts written or pasted on the page, outside any batch, as today's checks leave them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from sqlite3 import Connection

from arbitre import checks
from arbitre.batch import verdicts
from arbitre.batch.records import load
from arbitre.batch.types import Change
from arbitre.brief import Brief
from arbitre.review import standings
from arbitre.review.state import Review, Subject
from arbitre.serialize import dumps
from arbitre.store import reviews
from arbitre.store.database import transaction
from arbitre.store.reviews import Text
from arbitre.trace import TracePath, sink_for
from arbitre.trace.events import new_id
from arbitre.workshop.drafts import Draft, reworded
from arbitre.workshop.result import Result, draft_of


@dataclass(frozen=True)
class TextSummary:
    """A text as a list shows it."""

    text: Text
    """With the draft and the status that its review has reached."""
    reopened: Review | None = None


def pasted(brief: Brief, draft: Draft) -> Text:
    status = "accepted" if checks.check(draft, brief).passed else "rejected"
    return Text(new_id(), brief, draft, status, checks.VERSION, is_own=True)


def written(brief: Brief, result: Result, given: Draft = "") -> Text:
    """Return the workshop's text. One that a person has `given` it stays theirs if no word was changed."""
    draft = draft_of(result)
    is_own = not reworded(given, draft)
    return Text(result.run, brief, draft, result.status, checks.VERSION, dumps(result), is_own=is_own)


def stored(database: Connection, text_id: str, trace: TracePath) -> Text | None:
    text = reviews.find_text(database, text_id)
    return _current(database, text, trace) if text else None


def find(database: Connection, text_id: str, trace: TracePath) -> Subject | None:
    text = stored(database, text_id, trace)
    return subject_of(text) if text else None


def latest(
    database: Connection, trace: TracePath, *, limit: int, offset: int, sought: str = ""
) -> Iterator[TextSummary]:
    for one in reviews.latest_texts(database, limit=limit, offset=offset, sought=sought):
        text = _current(database, one, trace)
        if not reviews.is_touched(database, text.id):
            yield TextSummary(text)
            continue
        subject, notes = subject_of(text), reviews.notes(database, text.id)
        standing = reviews.standing(database, text.id, "", text.basis)
        standing = standing or standings.work_out(database, subject, "", text.basis)[0]
        shown = replace(text, draft=notes.shown(text.draft), status=standing)
        yield TextSummary(shown, Review(subject, notes) if standing == "reopened" else None)


def _current(database: Connection, text: Text, trace: TracePath) -> Text:
    if text.basis == checks.VERSION:
        return text
    text, events = replace(text, basis=checks.VERSION), []
    if before := subject_of(text).result:
        after = verdicts.judge_again(text.brief, before, touched=reviews.is_touched(database, text.id))
        text = replace(text, draft=draft_of(after), status=after.status, result=dumps(after))
        events = verdicts.change(text.brief, before, after)
    else:
        text = replace(text, status=pasted(text.brief, text.draft).status)
    with transaction(database):
        if reviews.update_text(database, text) and events and (sink := sink_for(trace)):
            sink(events)
    return text


def subject_of(text: Text) -> Subject:
    result = load(Result, text.result) if text.result else None
    change = load(Change, text.change) if text.change else None
    return Subject(text.id, text.brief, text.draft, text.status, result, change)
