"""A batch as reviewers have left it: its results, overlaid with their edits and sign-offs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import Any, cast, get_args

from arbitre import batch
from arbitre.batch import Batch, BatchRow, Edit, Records, RowStatus, readings, verdicts
from arbitre.batch.likeness import Likeness, compare
from arbitre.batch.runner import statuses_to_run
from arbitre.batch.shop import is_name
from arbitre.batch.types import SheetInfo
from arbitre.review import critic, report, standings
from arbitre.review.state import PUBLISHABLE, Review, Subject, reason_of
from arbitre.store import results, reviews
from arbitre.store.database import StorePath, connect, transaction
from arbitre.store.reviews import Fault, Notes, SignOff
from arbitre.trace import TracePath, sink_for
from arbitre.verdict import Finding, with_rules
from arbitre.workshop.decision import objections
from arbitre.workshop.drafts import Draft, fields_of, joined
from arbitre.workshop.result import draft_of

_STANDINGS = (
    "outdated",
    "reopened",
    "rejected",
    "impossible",
    "failed",
    "invalid",
    "pending",
    "accepted",
    "corrected",
    "sampled",
    "signed_off",
)
_PAGE = 200


@dataclass(frozen=True)
class RowSummary:
    """A row as a list shows it."""

    number: int
    title: str
    draft: Draft
    standing: str
    codes: tuple[str, ...]
    """The codes of its findings, with their rules."""
    problem: str | None
    objections: tuple[str, ...] = ()
    notice: str | None = None
    reopened: Review | None = None
    fault: Fault | None = None


@dataclass(frozen=True)
class Exported:
    """What a batch's file holds."""

    counts: Mapping[RowStatus, int]
    """Rows in each status, 0 included."""
    reviewed: tuple[str, ...]
    """The keys of the rows that a person has worked on."""


class ReviewedBatch:
    """The store counts and filters rows as they were run. This corrects both for the rows that were reviewed."""

    def __init__(self, database: Connection, found: Batch, trace: TracePath) -> None:
        self._database = database
        self._records = Records(database)
        self.batch = self._records.batch(found.id) if verdicts.update(database, found, sink_for(trace)) else found
        basis = verdicts.basis_of(found.layout.choices)
        self._groups = reviews.reviewed_rows(database, found.id, basis)
        if unknown := [number for row, numbers in self._groups.items() if not row.standing for number in numbers]:
            self._work_out(unknown, basis)
            # A row that a reviewer has changed in the meantime shows as it was run, this once.
            groups = reviews.reviewed_rows(database, found.id, basis)
            self._groups = {row: numbers for row, numbers in groups.items() if row.standing}
        self._reviewed = {number: row for row, numbers in self._groups.items() for number in numbers}

    def to_leave(self, *, retry_rejected: bool = False) -> list[int]:
        """Return the numbers of the rows that a run would do, had a person not edited, waived or signed them.

        A failed row is left only once a person has written or signed its text.
        """
        left = [number for number, row in self._reviewed.items() if row.status == "failed" != row.standing]
        for status in set(statuses_to_run(retry_rejected)) - {"pending", "failed"}:
            for number in self._records.numbers(self.batch.id, status=status):
                row = results.row(self._database, self.batch.id, number)
                if row and row.key and reviews.is_touched(self._database, row.key):
                    left.append(number)
        return left

    def standings(self) -> dict[str, int]:
        counts = Counter({str(status): count for status, count in self.batch.counts.items()})
        for row, numbers in self._groups.items():
            counts[row.status] -= len(numbers)
            counts[row.standing] += len(numbers)
        return {standing: counts[standing] for standing in _STANDINGS if counts[standing]}

    def codes(self) -> dict[str, int]:
        counts = self._records.codes(self.batch.id)
        for row, numbers in self._groups.items():
            counts.subtract(dict.fromkeys(row.first_codes, len(numbers)))
            counts.update(dict.fromkeys(row.codes, len(numbers)))
        return dict((+counts).most_common())

    def numbers(self, standing: str, code: str) -> list[int]:
        """Return the numbers of the rows that pass both filters, in order. An empty filter passes all."""
        as_run = self._records.numbers(self.batch.id, status=cast(Any, standing or None), code=code or None)
        reviewed = [
            number
            for row, numbers in self._groups.items()
            if standing in ("", row.standing) and code in ("", *row.codes)
            for number in numbers
        ]
        return sorted([number for number in as_run if number not in self._reviewed] + reviewed)

    def line(self, number: int) -> RowSummary:
        row = self._records.row(self.batch.id, number)
        title = _title(row.input.cells, self.batch.layout)
        if not (row.result and (subject := subject_of(row))):
            return RowSummary(number, title, "", row.status, (), row.problem)
        notice = row.result.reason if row.status == "accepted" else None
        if reviewed := self._reviewed.get(number):
            notes = reviews.notes(self._database, subject.id)
            draft = notes.shown(subject.draft)
            is_rejected = reviewed.standing == "rejected"
            reading = critic.deciding(readings.every(subject.brief, row.result, notes), draft) if is_rejected else None
            said = reading.objections if reading else ()
            reopened = Review(subject, notes) if reviewed.standing == "reopened" else None
            notice = notice if draft == subject.draft and not notes.readings else None
            standing = reviewed.standing
            fault = notes.fault if is_rejected else None
            return RowSummary(number, title, draft, standing, reviewed.codes, None, said, notice, reopened, fault)
        codes = with_rules(finding.code for finding in row.result.findings)
        said = objections(subject.brief, row.result)
        return RowSummary(number, title, row.result.text, row.status, codes, reason_of(row.result), said, notice)

    def findings(self, number: int) -> tuple[Finding, ...]:
        row = self._records.row(self.batch.id, number)
        if number in self._reviewed and (review := self._review(row)):
            return review.findings
        return row.result.findings if row.result else ()

    def export(self, path: Path | None, store: StorePath) -> Exported:
        """Write the report, unless `path` is None, and return what it holds."""
        keys, language = set(), self.batch.layout.language

        def edit(row: BatchRow) -> Edit | None:
            sampled = self._sampled(row)
            review = None if sampled else self._review(row)
            if row.key and (sampled or review or (row.change and row.change.signed_by)):
                keys.add(row.change.root if row.change else row.key)
            if sampled and row.result:
                return report.of_sampled(row.result, sampled, language)
            return report.of_review(review, language) if review else None

        counts = batch.export(self.batch.id, path, edit=edit, store=store)
        return Exported({status: counts[status] for status in get_args(RowStatus)}, tuple(sorted(keys)))

    def publishable(self, row: BatchRow) -> Draft | None:
        """Return the row's text as reviewers have left it, if it is fit to publish."""
        if not self._sampled(row) and (review := self._review(row)):
            return review.draft if review.publishable else None
        return draft_of(row.result) if row.result and row.status == "accepted" else None

    def likeness(self) -> Likeness:
        """Return the texts fit to publish that are near copies, or that open alike."""
        return compare(self._longest_texts())

    def _longest_texts(self) -> Iterator[tuple[int, str]]:
        """Yield the longest field of each publishable row, since titles are alike by nature."""
        for row in self._records.rows(self.batch.id):
            reviewed = self._reviewed.get(row.number)
            if row.key and row.result and (reviewed.standing if reviewed else row.status) in PUBLISHABLE:
                draft = (reviewed and reviews.notes(self._database, row.key).edit) or draft_of(row.result)
                yield row.number, max(fields_of(draft).values(), key=len, default=joined(draft))

    def _work_out(self, numbers: list[int], basis: int) -> None:
        """Store the standing of those rows. The ones that a sample signed may be many, and need no check."""
        database, batch_id = self._database, self.batch.id
        for start in range(0, len(numbers), _PAGE):
            to_check = []
            with transaction(database):
                for row in [self._records.row(batch_id, number) for number in numbers[start : start + _PAGE]]:
                    if row.key and row.result and self._sampled(row):
                        codes = with_rules(finding.code for finding in row.result.findings)
                        reviews.keep_standing(database, row.key, batch_id, basis, "sampled", codes)
                    else:
                        to_check.append(row)
            for subject in filter(None, map(subject_of, to_check)):
                standings.work_out(database, subject, batch_id, basis)

    def _sampled(self, row: BatchRow) -> SignOff | None:
        """Return the sign-off by sample of an accepted row that nobody has touched since. Its own verdict serves."""
        if row.key and row.result and row.status == "accepted" and reviews.is_sampled(self._database, row.key):
            notes, draft = reviews.notes(self._database, row.key), draft_of(row.result)
            is_untouched = notes == Notes(draft, sign_offs=notes.sign_offs)
            if is_untouched and all(one.sample and one.text == draft for one in notes.sign_offs):
                return notes.sign_offs[-1]
        return None

    def _review(self, row: BatchRow) -> Review | None:
        """Return the review of a row that a person worked on. It is checked again, and rests on no older verdict."""
        if row.key and reviews.is_touched(self._database, row.key) and (subject := subject_of(row)):
            return Review(subject, reviews.notes(self._database, subject.id))
        return None


@contextmanager
def open_reviewed(batch_id: str, store: StorePath, trace: TracePath) -> Iterator[ReviewedBatch]:
    with connect(store) as database:
        yield ReviewedBatch(database, Records(database).batch(batch_id), trace)


def subject_of(row: BatchRow) -> Subject | None:
    """Return the row's text for review, once it has a result. Rows with the same brief share their review."""
    if not (row.key and row.brief and row.result):
        return None
    fields = {name: row.result.fields.get(name, "") for name in row.brief.fields}
    return Subject(row.key, row.brief, fields or row.result.text, row.status, row.result, row.change)


def _title(cells: tuple[str, ...], layout: SheetInfo) -> str:
    """Return the row's name, or else its first cells. Its code comes last."""
    filled = [at for at, cell in enumerate(cells) if cell and at not in layout.checked]
    name = next((at for at in filled if is_name(layout.columns[at])), None)
    if name is not None:
        return cells[name][:120]
    return " · ".join(cells[at][:60] for at in sorted(filled, key=layout.key.__contains__)[:2])
