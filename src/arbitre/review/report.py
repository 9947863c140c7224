"""What a batch's report says of a row that people have worked on."""

from collections.abc import Mapping
from dataclasses import replace

from arbitre.batch import Edit
from arbitre.batch.output import ReviewMark, what_changed
from arbitre.diff import in_short
from arbitre.languages import quoted, say
from arbitre.review.state import Point, Review
from arbitre.store.reviews import SignOff
from arbitre.workshop.drafts import joined, reworded
from arbitre.workshop.result import Result, draft_of

_MARKS: Mapping[str, ReviewMark] = {"signed_off": "signed", "sampled": "signed_by_sample", "corrected": "corrected"}


def of_sampled(result: Result, signed: SignOff, language: str) -> Edit:
    note = say(language, "page.download.sampled", name=signed.reviewer, at=signed.at)
    draft = draft_of(result)
    return Edit(draft, "accepted", result.findings, True, result.reason, (note,), "signed_by_sample")


def of_review(review: Review, language: str) -> Edit:
    findings = tuple(replace(point.finding, message=_message(point, language)) for point in review.points)
    status = "accepted" if review.publishable else "rejected" if review.reopened or review.outdated else review.standing
    result = review.subject.result
    refusal = result.reason if result and status == result.status != "accepted" and review.is_as_run else None
    reason = "\n".join(filter(None, (refusal, *review.objections)))
    mark = _MARKS.get(review.standing, "unread")
    return Edit(review.draft, status, findings, review.publishable, reason, _notes(review, language), mark)


def _notes(review: Review, language: str) -> tuple[str, ...]:
    notes = [say(language, "page.download.edited")] if review.edited else []
    if signed := review.sign_off:
        notes.append(say(language, "page.download.signed", name=signed.reviewer, at=signed.at))
    elif signed := review.sampled:
        notes.append(say(language, "page.download.sampled", name=signed.reviewer, at=signed.at))
    elif review.fault and review.standing == "rejected":
        notes.append(say(language, "page.download.wrong", name=review.fault.reviewer, at=review.fault.at))
    elif review.reopened and (signed := review.lapsed):
        notes.append(say(language, "page.download.reopened", name=signed.reviewer, at=signed.at))
    if review.awaits_reading:
        notes.append(say(language, "page.download.awaits_reading"))
    elif (reading := review.reading) and reading.run and not reworded(reading.draft, review.draft):
        notes.append(say(language, "page.download.read", at=reading.at))
    notes += what_changed(review.change, review.draft, language)
    if review.outdated and (change := review.subject.change):
        key = "conflict" if change.is_conflict else "outdated"
        sentences = " ".join(quoted(language, one) for one in review.outdated)
        notes.append(say(language, f"batch.change.{key}", facts=", ".join(change.facts), sentences=sentences))
    if review.offer:
        notes.append(say(language, "batch.change.offer", words=in_short(joined(review.draft), joined(review.offer))))
    if review.notice:
        notes.append(review.notice)
    return tuple(notes)


def _message(point: Point, language: str) -> str:
    if not (waiver := point.waiver):
        return point.finding.message
    return say(
        language, "page.download.waived", message=point.finding.message, name=waiver.reviewer, reason=waiver.reason
    )
