"""What a reviewer can do to a text. Each act is one transaction, and a decision reaches the trace before the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from sqlite3 import Connection

from arbitre import checks
from arbitre.review.state import Point, Review, Subject
from arbitre.store import reviews
from arbitre.store.database import StorePath, connect, transaction
from arbitre.store.reviews import Fault, SignOff, Waiver
from arbitre.trace import Event, Run, TracePath, sink_for
from arbitre.workshop.drafts import Draft, joined


class ReviewError(Exception):
    """An action that is not allowed. `key` names the reason under `[refusals]` in the page's language data."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values


class Actions:
    """Each act names the digest of the text that the reviewer saw, and is refused if the text has changed since."""

    def __init__(self, subject: Subject, store: StorePath, trace: TracePath) -> None:
        self._store, self._trace = store, trace
        self._subject = subject

    def read(self) -> Review:
        with connect(self._store) as database:
            return self._review(database)

    def edit(self, seen: str, draft: Draft) -> Review:
        """Edits come with each pause in typing, so they stay out of the trace."""
        with self._open(seen) as (database, _):
            notes = replace(reviews.notes(database, self._subject.id), edit=draft)
            return _saved(database, Review(self._subject, notes))

    def waive(self, seen: str, key: str, reason: str, reviewer: str) -> Review:
        reason, reviewer = required(reason, "no_reason"), required(reviewer, "no_name")
        with self._open(seen) as (database, review):
            finding = _point(review, key).finding
            run = self._record(review, "waived", "waiver", finding=finding, reason=reason, reviewer=reviewer)
            reviews.add_waiver(database, self._subject.id, Waiver(key, reason, reviewer, run))
            return _saved(database, self._review(database))

    def withdraw(self, seen: str, key: str) -> Review:
        with self._open(seen) as (database, review):
            point = _point(review, key)
            if point.waiver:
                self._record(review, "withdrawn", "waiver", finding=point.finding, withdraws=point.waiver.run)
                reviews.remove_waiver(database, self._subject.id, key)
            return _saved(database, self._review(database))

    def mark_wrong(self, seen: str, reviewer: str) -> Review:
        reviewer = required(reviewer, "no_name")
        with self._open(seen) as (database, review):
            if review.sign_off:
                raise ReviewError("stale")
            if not review.fault:
                run = self._record(review, "wrong", "fault", reviewer=reviewer)
                reviews.add_fault(database, self._subject.id, Fault(reviewer, run))
            return self._review(database)

    def sign_off(self, seen: str, reviewer: str) -> Review:
        reviewer = required(reviewer, "no_name")
        with self._open(seen) as (database, review):
            if review.sign_off:
                return review
            if review.blocking:
                raise ReviewError("blocked", count=review.blocking)
            if not joined(review.draft).strip():
                raise ReviewError("no_text")
            waivers = [
                {"finding": point.finding, "reason": waiver.reason, "reviewer": waiver.reviewer, "run": waiver.run}
                for point in review.points
                if (waiver := point.waiver)
            ]
            run = self._record(
                review, "signed_off", "sign_off", reviewer=reviewer, digest=review.digest, waivers=waivers
            )
            signed = SignOff(review.digest, reviewer, run, review.draft, review.waivers)
            reviews.add_sign_off(database, self._subject.id, signed)
            return _saved(database, self._review(database))

    @contextmanager
    def _open(self, seen: str) -> Iterator[tuple[Connection, Review]]:
        with connect(self._store) as database, transaction(database):
            review = self._review(database)
            if review.digest != seen:
                raise ReviewError("stale")
            yield database, review

    def _review(self, database: Connection) -> Review:
        return Review(self._subject, reviews.notes(database, self._subject.id))

    def _record(self, review: Review, status: str, event: str, /, **decision: object) -> str:
        """Append a whole run at once, with all that an audit needs to reach the verdict again, and return its id."""
        events: list[Event] = []
        run = Run(events.extend)
        written = self._subject.result.run if self._subject.result else None
        run.start("review", checks.VERSION, review.brief, reviews=written)
        run.verdict(review.draft, review.verdict)
        run.record(event, **decision)
        run.record("end", status=status, text=joined(review.draft))
        if sink := sink_for(self._trace):
            sink(events)
        return run.id


def _saved(database: Connection, review: Review) -> Review:
    """A signed text is kept even when unedited, so that running its row again cannot replace it."""
    is_kept = review.edited or review.sign_off or review.reopened or review.outdated
    reviews.save(database, review.subject.id, review.draft if is_kept else None)
    return review


def _point(review: Review, key: str) -> Point:
    for point in review.points:
        if point.key == key:
            return point
    raise ReviewError("stale")


def required(text: str, refusal: str) -> str:
    if not any(map(str.isalnum, text)):
        raise ReviewError(refusal)
    return text.strip()
