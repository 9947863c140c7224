"""Where a text stands, given what was written and what reviewers have done to it since. No input or output."""

from dataclasses import dataclass

from arbitre.batch import readings
from arbitre.batch.readings import Reading
from arbitre.batch.records import load
from arbitre.batch.types import Change
from arbitre.brief import Brief, identity
from arbitre.checks import check
from arbitre.languages.messages import message
from arbitre.review import critic, waivers
from arbitre.serialize import digest
from arbitre.store import format_1
from arbitre.store.reviews import Notes, SignOff, Waiver
from arbitre.verdict import Finding, Verdict
from arbitre.workshop import account
from arbitre.workshop.drafts import Draft, joined, reworded, text_of
from arbitre.workshop.result import Result

PUBLISHABLE = ("accepted", "corrected", "sampled", "signed_off")


@dataclass(frozen=True)
class Subject:
    """A text as it came to review."""

    id: str
    brief: Brief
    draft: Draft
    status: str
    result: Result | None
    """None when no model wrote the text."""
    change: Change | None = None
    """How it follows from the text that its item had under other facts."""
    superseded_by: str | None = None
    """The latest version of a single text, if this is an earlier one."""


@dataclass(frozen=True)
class Point:
    """A finding, as a reviewer deals with it."""

    finding: Finding
    key: str
    waiver: Waiver | None

    @property
    def blocks(self) -> bool:
        return self.finding.severity == "error" and self.waiver is None


@dataclass(frozen=True)
class Mending:
    """A model's version of a text under review, which only a person puts in its place."""

    draft: Draft
    accepted: bool
    reading: Reading | None


def reason_of(result: Result) -> str | None:
    """Return why a run ended as it did. A failure was worded for whoever ran it, so it is told anew."""
    if result.status == "failed" and result.failure:
        return message("models.had_failed", problem=message(f"models.failures.{result.failure.kind}", detail=""))
    return result.reason


class Review:
    def __init__(self, subject: Subject, notes: Notes) -> None:
        self.subject = subject
        self.brief = subject.brief
        self.draft: Draft = notes.shown(subject.draft)
        self.edited = self.draft != subject.draft
        self.verdict: Verdict = check(self.draft, self.brief)
        self.readings = readings.every(self.brief, subject.result, notes)
        self.reading = critic.deciding(self.readings, self.draft)
        """The one whose approval or refusal holds for this text."""
        self.findings = (*self.verdict.findings, *critic.findings(self.readings, self.draft, self.verdict.sentences))
        read = [sentence for one in self.readings for sentence in one.sentences]
        self.sentences = account.carried(read, self.verdict.sentences, self.brief)
        self.mending = load(Mending, notes.mending) if notes.mending else None
        self.replaced = [draft for draft in notes.replaced if draft != self.draft]
        found = [(finding, text_of(self.draft, finding.field)) for finding in self.findings]
        keys = waivers.keys(found, self.brief, notes.waivers)
        self.points = [Point(one, key, notes.waivers.get(key)) for one, key in zip(self.findings, keys, strict=True)]
        self.blocking = sum(point.blocks for point in self.points)
        waived_errors = [(p.key, p.waiver.run) for p in self.points if p.waiver and p.finding.severity == "error"]
        self.digest = digest((identity(self.brief), self.draft, waived_errors))
        """What a browser shows to prove that it has seen the latest text."""
        self.waivers = frozenset(waiver.run for waiver in notes.waivers.values())
        signed = [one for one in notes.sign_offs if self._is_the_text_of(one, notes)]
        # A sign-off holds only under the waivers that its reviewer saw.
        valid = [one for one in signed if not self.blocking and one.waivers >= {run for _, run in waived_errors}]
        self.sign_off: SignOff | None = next((one for one in reversed(valid) if not one.sample), None)
        self.fault = notes.fault
        is_doubted = self.fault or (self.reading and self.reading.refuses)
        self.sampled = valid[-1] if valid and not (self.sign_off or is_doubted) else None
        """The sign-off by sample of a text that nobody has signed after reading it."""
        self.lapsed: SignOff | None = (signed or notes.sign_offs)[-1] if notes.sign_offs and not valid else None
        self.reopened = bool(signed and not valid and signed[-1].waivers <= self.waivers)
        """Whether the sign-off lapsed through no act of a reviewer, because the checks find a new error."""
        change = None if self.sign_off or self.sampled else subject.change
        doubted = change.doubted if change and change.kind == "edited" else ()
        if change and not change.is_conflict:  # No critic chooses between two people's texts.
            doubted = readings.unread(doubted, self.readings, self.brief)
        self.outdated = tuple(one.text for one in self.verdict.sentences if one.text in doubted)
        """The sentences of a person's text that new facts may have made false."""
        self.offer = change.draft or None if change and self.outdated and change.before == self.draft else None
        """Their text with the new figures."""
        is_other = change and change.kind != "edited" and joined(change.before) and change.before != self.draft
        self.change = change if is_other else None
        """Set while there is a change that nobody has signed."""

    @property
    def standing(self) -> str:
        """Return where the text stands.

        A sign-off lifts any refusal, and a waiver alone lifts none. An edit lifts only a refusal by the checks.
        """
        if self.sign_off:
            return "signed_off"
        if self.sampled:
            return "sampled"
        if self.fault:
            return "rejected"
        if self.outdated:
            return "outdated"
        if self.reopened:
            return "reopened"
        faulty = self.refused or any(finding.severity == "error" for finding in self.findings)
        if self._changed_in_substance():
            return "rejected" if faulty else "corrected"
        if self.reading and self.reading.run:
            return "rejected" if faulty else "accepted"
        return "rejected" if faulty and self.subject.status == "accepted" else self.subject.status

    @property
    def publishable(self) -> bool:
        return self.standing in PUBLISHABLE

    @property
    def refused(self) -> bool:
        """Return whether the critic's refusal stands, whatever has become of the words that it faulted."""
        return bool(self.reading and self.reading.refuses and not self.sign_off)

    @property
    def awaits_reading(self) -> bool:
        """Return whether that refusal is of an earlier wording."""
        return bool(self.reading and self.refused and reworded(self.reading.draft, self.draft))

    @property
    def objections(self) -> tuple[str, ...]:
        """Return the critic's objections, for as long as they are what keeps the text rejected."""
        return self.reading.objections if self.reading and self.standing == "rejected" else ()

    @property
    def notice(self) -> str | None:
        """Return what the result says of a text that it accepted, for as long as that is the text."""
        result = self.subject.result
        return result.reason if result and result.status == "accepted" and self.is_as_run else None

    @property
    def reason(self) -> str | None:
        """Return why the run did not accept this text, unless its findings say so or a person has answered it."""
        result = self.subject.result
        if not result or not self.is_as_run or self.sign_off or (result.status == "rejected" and self.findings):
            return None
        return reason_of(result)

    @property
    def is_as_run(self) -> bool:
        """Return whether the text has been neither edited nor read again since its run."""
        return not (self.edited or (self.reading and self.reading.run))

    def _is_the_text_of(self, sign_off: SignOff, notes: Notes) -> bool:
        """Return whether this draft was signed. The brief was too, since a subject's brief never changes."""
        if sign_off.text is not None:
            return sign_off.text == self.draft
        seen = [(key, waiver.run) for key, waiver in notes.waivers.items() if waiver.run in sign_off.waivers]
        known = sign_off.digest == self.digest
        return known or sign_off.digest in format_1.sign_off_digests(self.brief, self.draft, seen)

    def _changed_in_substance(self) -> bool:
        """Return whether the edit is a correction. White space counts only where a check asked for it."""
        if reworded(self.subject.draft, self.draft):
            return True
        return self.edited and self.verdict.passed and not check(self.subject.draft, self.brief).passed
