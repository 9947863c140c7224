"""What a reviewer can do to a text. Each act is one transaction, and a decision reaches the trace before the store."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from sqlite3 import Connection

from arbitre import checks
from arbitre.batch import readings
from arbitre.batch.readings import Reading
from arbitre.review import critic
from arbitre.review.state import Mending, Point, Review, Subject
from arbitre.serialize import dumps
from arbitre.store import reviews
from arbitre.store.database import StorePath, connect, transaction
from arbitre.store.reviews import Fault, SignOff, Waiver
from arbitre.trace import Event, Run, TracePath, sink_for
from arbitre.workshop.drafts import Draft, joined, reworded
from arbitre.workshop.result import Result, draft_of


class ReviewError(Exception):
    """An action that is not allowed. `key` names the reason under `[refusals]` in the page's language data."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values


class Actions:
    """Each act names the digest of the text that the reviewer saw, and is refused if the text has changed since.

    An act that is sent again, because its reply was lost, changes nothing and is not refused.
    """

    def __init__(self, subject: Subject, store: StorePath, trace: TracePath) -> None:
        self._store, self._trace = store, trace
        self._subject = subject

    def read(self) -> Review:
        with connect(self._store) as database:
            return self._review(database)

    def edit(self, seen: str, draft: Draft) -> Review:
        """Store an edit. One comes with each pause in typing, so they stay out of the trace."""
        with self._open(seen, lambda review: review.draft == draft) as (database, review):
            # A browser has its own line breaks.
            if (mending := review.mending) and joined(mending.draft).splitlines() == joined(draft).splitlines():
                reviews.take_mending(database, self._subject.id, review.draft)
                self._keep(database, mending.reading)
            notes = replace(reviews.notes(database, self._subject.id), edit=draft)
            return _saved(database, Review(self._subject, notes))

    def waive(self, seen: str, key: str, reason: str, reviewer: str) -> Review:
        reason, reviewer = required(reason, "no_reason"), required(reviewer, "no_name")

        def is_done(review: Review) -> bool:
            waiver = _point(review, key).waiver
            return waiver is not None and (waiver.reason, waiver.reviewer) == (reason, reviewer)

        with self._open(seen, is_done) as (database, review):
            if is_done(review):
                return review
            finding = _point(review, key).finding
            run = self._record(review, "waived", "waiver", finding=finding, reason=reason, reviewer=reviewer)
            reviews.add_waiver(database, self._subject.id, Waiver(key, reason, reviewer, run))
            return _saved(database, self._review(database))

    def withdraw(self, seen: str, key: str) -> Review:
        with self._open(seen, lambda review: not _point(review, key).waiver) as (database, review):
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

    def to_send(self, seen: str) -> Review:
        """Return the review of the text that a model is to be given."""
        with self._open(seen) as (_, review):
            if not joined(review.draft).strip():
                raise ReviewError("no_text")
            return review

    def keep_run(self, sent: Review, result: Result) -> Review:
        """Keep the critic's reading of the text that was `sent`, and offer any other text that came of the run."""
        brief, mended = sent.brief, draft_of(result)
        # A reading goes by the facts alone, unless it is to lift a refusal for low scores.
        scored = bool(sent.reading and sent.reading.is_weak)
        reading = readings.of_round(brief, result, result.history[0], scored=scored)
        with connect(self._store) as database, transaction(database):
            now = self._review(database)
            if reading and reworded(sent.draft, now.draft):
                faults = critic.findings([reading], now.draft, now.verdict.sentences)
                reading = replace(reading, is_late=all(finding.severity != "error" for finding in faults))
            self._keep(database, reading)
            if mended not in (sent.draft, now.draft):
                # A run that was cancelled may end on a draft that was paid for and not yet read.
                judged = next((one for one in reversed(result.history) if draft_of(one) == mended), None)
                its_own = readings.of_round(brief, result, judged, scored=True) if judged else None
                mending = Mending(mended, result.status == "accepted", its_own)
                reviews.offer_mending(database, self._subject.id, dumps(mending))
            return _saved(database, self._review(database))

    def decline(self, seen: str) -> Review:
        with self._open(seen) as (database, _):
            reviews.offer_mending(database, self._subject.id, None)
            return _saved(database, self._review(database))

    def _keep(self, database: Connection, reading: Reading | None) -> None:
        if reading:
            reviews.add_reading(database, self._subject.id, reading.run, reading.round, dumps(reading))

    @contextmanager
    def _open(
        self, seen: str, is_done: Callable[[Review], bool] = lambda _: False
    ) -> Iterator[tuple[Connection, Review]]:
        with connect(self._store) as database, transaction(database):
            review = self._review(database)
            if review.digest != seen and not is_done(review):
                raise ReviewError("stale")
            yield database, review

    def _review(self, database: Connection) -> Review:
        return Review(self._subject, reviews.notes(database, self._subject.id))

    def _record(self, review: Review, status: str, event: str, /, **decision: object) -> str:
        """Append a whole run at once, with all that an audit needs to reach the verdict again, and return its id."""
        events: list[Event] = []
        run = Run(events.extend)
        written = self._subject.result.run if self._subject.result else None
        read = {"readings": runs} if (runs := [one.run for one in review.readings if one.run]) else {}
        run.start("review", checks.VERSION, review.brief, reviews=written, **read)
        run.verdict(review.draft, review.verdict)
        run.record(event, **decision)
        run.record("end", status=status, text=joined(review.draft))
        if sink := sink_for(self._trace):
            sink(events)
        return run.id


def _saved(database: Connection, review: Review) -> Review:
    """Store the review's text, and return the review.

    One that was signed or read is stored even when unedited, so that running its row again cannot replace it.
    """
    was_sent = review.mending or any(reading.run for reading in review.readings)
    is_kept = review.edited or review.sign_off or review.reopened or review.outdated or was_sent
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
