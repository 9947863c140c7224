"""A batch as reviewers have left it: its results, overlaid with their edits and sign-offs."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any, cast

from arbitre import batch
from arbitre.batch import Batch, BatchRow, Edit, Records
from arbitre.languages import say
from arbitre.review.state import Point, Review, Subject, reworded
from arbitre.store import reviews
from arbitre.store.database import StorePath
from arbitre.verdict import with_rules
from arbitre.workshop.decision import objections
from arbitre.workshop.drafts import Draft

STANDINGS = ("rejected", "impossible", "failed", "invalid", "pending", "accepted", "corrected", "signed_off")
_PUBLISHABLE = ("accepted", "corrected", "signed_off")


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


class ReviewedBatch:
    """Reviewed rows are few beside the others, so they are laid over the store's own counts and filters."""

    def __init__(self, database: Connection, found: Batch) -> None:
        self.batch = found
        self._database = database
        self._records = Records(database)
        self._reviewed = reviews.reviewed_rows(database, found.id)

    def standings(self) -> dict[str, int]:
        counts = Counter({str(status): count for status, count in self.batch.counts.items()})
        counts.subtract(row.status for row in self._reviewed.values())
        counts.update(row.standing for row in self._reviewed.values())
        return {standing: counts[standing] for standing in STANDINGS if counts[standing]}

    def codes(self) -> dict[str, int]:
        counts = self._records.codes(self.batch.id)
        for row in self._reviewed.values():
            counts.subtract(row.first_codes)
            counts.update(row.codes)
        return dict((+counts).most_common())

    def numbers(self, standing: str, code: str) -> list[int]:
        """Return the numbers of the rows that pass both filters, in order. An empty filter passes all."""
        as_run = self._records.numbers(self.batch.id, status=cast(Any, standing or None), code=code or None)
        reviewed = [
            number
            for number, row in self._reviewed.items()
            if standing in ("", row.standing) and code in ("", *row.codes)
        ]
        return sorted([number for number in as_run if number not in self._reviewed] + reviewed)

    def line(self, number: int) -> RowSummary:
        row = self._records.row(self.batch.id, number)
        checked = self.batch.layout.checked
        title = " · ".join([cell[:60] for at, cell in enumerate(row.input.cells) if cell and at not in checked][:2])
        if not (row.result and row.key and row.brief):
            return RowSummary(number, title, "", row.status, (), row.problem)
        if reviewed := self._reviewed.get(number):
            draft = reviews.notes(self._database, row.key).edit or ""
            unanswered = reviewed.standing == "rejected" and not reworded(row.result.text, draft)
            said = objections(row.brief, row.result) if unanswered else ()
            return RowSummary(number, title, draft, reviewed.standing, reviewed.codes, None, said)
        codes = with_rules(finding.code for finding in row.result.findings)
        return RowSummary(
            number, title, row.result.text, row.status, codes, row.result.reason, objections(row.brief, row.result)
        )

    def export(self, path: Path, store: StorePath) -> None:
        batch.export(self.batch.id, path, edit=self._edit, store=store)

    def _edit(self, row: BatchRow) -> Edit | None:
        """Checked again here, so that what gets published never rests on an older verdict."""
        if row.number not in self._reviewed or not (subject := subject_of(row)):
            return None
        review = Review(subject, reviews.notes(self._database, subject.id))
        language = self.batch.layout.language
        notes = [say(language, "page.download.edited")] if review.edited else []
        if signed := review.sign_off:
            notes.append(say(language, "page.download.signed", name=signed.reviewer, at=signed.at))
        findings = tuple(replace(point.finding, message=_message(point, language)) for point in review.points)
        publishable = review.standing in _PUBLISHABLE
        status = "accepted" if publishable else review.standing
        return Edit(review.draft, status, findings, publishable, "\n".join((*notes, *review.objections)))


def subject_of(row: BatchRow) -> Subject | None:
    """Return the row's text for review, once it has a result. Rows with the same brief share their review."""
    if not (row.key and row.brief and row.result):
        return None
    fields = {name: row.result.fields.get(name, "") for name in row.brief.fields}
    return Subject(row.key, row.brief, fields or row.result.text, row.status, row.result)


def _message(point: Point, language: str) -> str:
    if not (waiver := point.waiver):
        return point.finding.message
    return say(
        language, "page.download.waived", message=point.finding.message, name=waiver.reviewer, reason=waiver.reason
    )
