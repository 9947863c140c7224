"""Signing a batch after reading a sample of it.

A draw puts every text that it covers in a random order, once. The sample is the start of that order, so a fault
widens it and nothing draws it again.
"""

import json
import secrets
from collections.abc import Sequence
from sqlite3 import Connection

from arbitre import checks, sampling
from arbitre.batch import Batch, verdicts
from arbitre.review.actions import ReviewError, required
from arbitre.review.rows import ReviewedBatch
from arbitre.serialize import digest
from arbitre.store import reviews, samples
from arbitre.store.database import transaction
from arbitre.store.reviews import SignOff
from arbitre.store.samples import Drawn, Record
from arbitre.trace import Event, Run, TracePath, sink_for
from arbitre.trace.events import new_id
from arbitre.workshop.drafts import fields_of, reworded, text_of


class Draw:
    """Where the reading of a batch's latest draw stands. It counts texts: rows that share one share its review."""

    def __init__(self, database: Connection, batch: Batch) -> None:
        self.id = samples.current(database, batch.id)
        self.texts = samples.accepted(database, batch.id, verdicts.basis_of(batch.layout.choices))
        # A text that has changed since the draw leaves it, unless it was found wrong.
        order = [one for one in samples.drawn(database, self.id) if _is_wrong(one) or self._is_as_drawn(one)]
        self.population = len(order)
        self.sample = _widened(order)
        self.faults = [one for one in self.sample if _is_wrong(one)]
        self.right = [one for one in self.sample if not _is_wrong(one) and self._is_signed(one)]
        read = {one.key for one in (*self.faults, *self.right)}
        self.unread = [self.texts[one.key].number for one in self.sample if one.key not in read]
        """The rows of the sample that are still to read, in its order."""
        chosen, covered = {one.key for one in self.sample}, {one.key for one in order}
        others = [one for one in self.texts.values() if one.standing == "accepted" and one.key not in chosen]
        self.first = [one.number for one in others if one.is_touched or not one.is_plain]
        """The rows that no sample covers, which are read one by one."""
        plain = [one for one in others if one.is_plain and not one.is_touched]
        self.rest = [one for one in plain if one.key in covered]
        """What the sample lets a person sign."""
        self.undrawn = [one for one in plain if one.key not in covered]
        self.digest = digest((self.id, self.population, len(self.sample), len(self.faults), len(self.rest)))
        """What a browser shows to prove that it has seen the latest statement."""

    @property
    def is_open(self) -> bool:
        return bool(self.unread or self.rest)

    def numbers(self, texts: Sequence[Drawn]) -> list[int]:
        """Return the rows of those texts that the batch still has."""
        return [self.texts[one.key].number for one in texts if one.key in self.texts]

    def _is_as_drawn(self, drawn: Drawn) -> bool:
        now = self.texts.get(drawn.key)
        return bool(now and now.is_plain and now.text == drawn.text and now.standing != "sampled")

    def _is_signed(self, drawn: Drawn) -> bool:
        return self.texts[drawn.key].standing == "signed_off"


class Sampler:
    def __init__(self, database: Connection, reviewed: ReviewedBatch, trace: TracePath) -> None:
        """Opening a batch as `reviewed` is what brings its verdicts and standings up to date."""
        self._database, self._batch, self._trace = database, reviewed.batch, trace

    def read(self) -> Draw:
        """Return the draw, and keep its new faults: undoing an edit must not take one back."""
        draw = Draw(self._database, self._batch)
        if found := [one for one in draw.faults if not one.is_counted]:
            with transaction(self._database):
                samples.note(self._database, draw.id, found, "wrong")
        return draw

    def start(self) -> Draw:
        """Return the draw, a new one if the last one has nothing left to read or to sign."""
        with transaction(self._database):
            draw = Draw(self._database, self._batch)
            if draw.undrawn and not draw.is_open:
                order = secrets.SystemRandom().sample(draw.undrawn, len(draw.undrawn))
                samples.add(self._database, new_id(), self._batch.id, order)
        return self.read()

    def records(self) -> list[Record]:
        return samples.records(self._database, self._batch.id)

    def sign(self, seen: str, reviewer: str) -> None:
        """Sign the rest. Their verdicts are on today's basis and have no finding, so none is checked again."""
        reviewer, database = required(reviewer, "no_name"), self._database
        basis = verdicts.basis_of(self._batch.layout.choices)
        with transaction(database):
            draw = Draw(database, self._batch)
            if draw.digest != seen or draw.unread or not draw.rest:
                raise ReviewError("stale")
            record = Record(reviewer, draw.population, len(draw.sample), len(draw.faults), len(draw.rest))
            events: list[Event] = []
            run, rows, signed = Run(events.extend), samples.rows(database, self._batch.id), []
            for one in draw.rest:
                draft = json.loads(one.text)
                sign_off = SignOff(digest(draft), reviewer, run.id, draft, frozenset(), record.at, sample=draw.id)
                reviews.add_sign_off(database, one.key, sign_off)
                reviews.save(database, one.key, draft)
                reviews.keep_standing(database, one.key, self._batch.id, basis, "sampled", ())
                signed.append({"key": one.key, "rows": rows[one.key], "digest": sign_off.digest})
            samples.note(database, draw.id, draw.right, "right")
            samples.note(database, draw.id, draw.faults, "wrong")
            samples.close(database, draw.id, record)
            run.start("sample", checks.VERSION, batch=self._batch.id, sheet=self._batch.layout.name)
            run.record(
                "sample",
                population=draw.population,
                at_most=sampling.bound(draw.population),
                read=[self._account(one, rows.get(one.key, [])) for one in draw.sample],
                reviewer=reviewer,
                signed=signed,
            )
            run.record("end", status="signed_off", text="")
            if sink := sink_for(self._trace):
                sink(events)

    def _account(self, drawn: Drawn, rows: list[int]) -> dict[str, object]:
        """Return what was found in a text that was read. An edit that nobody has signed has no name to it."""
        notes = reviews.notes(self._database, drawn.key)
        act = notes.fault or next((one for one in reversed(notes.sign_offs) if not one.sample), None)
        who = {"reviewer": act.reviewer, "run": act.run} if act else {}
        return {"key": drawn.key, "rows": rows, "wrong": _is_wrong(drawn), **who}


def _is_wrong(drawn: Drawn) -> bool:
    if drawn.is_counted or drawn.is_marked:
        return True
    if drawn.edit is None:
        return False
    text = json.loads(drawn.text)
    return any(reworded(text_of(text, name), text_of(drawn.edit, name)) for name in fields_of(text) or [""])


def _widened(order: Sequence[Drawn]) -> list[Drawn]:
    """Return the start of the order that is long enough for the faults in it, with any fault counted before."""
    faults = 0
    while True:
        size = sampling.size(len(order), faults)
        sample = [*order[:size], *(one for one in order[size:] if one.is_counted)]
        found = sum(map(_is_wrong, sample))
        if found == faults:
            return sample
        faults = found
