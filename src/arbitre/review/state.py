"""Where a text stands, given what was written and what reviewers have done to it since. No input or output."""

from dataclasses import dataclass

from arbitre.batch.types import Change
from arbitre.brief import Brief, identity
from arbitre.checks import check
from arbitre.review import waivers
from arbitre.serialize import digest
from arbitre.store import format_1
from arbitre.store.reviews import Notes, SignOff, Waiver
from arbitre.verdict import Finding, Verdict
from arbitre.workshop import account
from arbitre.workshop.decision import objections
from arbitre.workshop.drafts import Draft, joined, text_of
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


@dataclass(frozen=True)
class Point:
    """A finding, as a reviewer deals with it."""

    finding: Finding
    key: str
    waiver: Waiver | None

    @property
    def blocks(self) -> bool:
        return self.finding.severity == "error" and self.waiver is None


class Review:
    def __init__(self, subject: Subject, notes: Notes) -> None:
        self.subject = subject
        self.brief = subject.brief
        self.draft: Draft = subject.draft if notes.edit is None else notes.edit
        self.edited = self.draft != subject.draft
        self.verdict: Verdict = check(self.draft, self.brief)
        findings, sentences = (subject.result.findings, subject.result.sentences) if subject.result else ((), ())
        self.findings = (*self.verdict.findings, *account.still_standing(findings, self.draft, self.verdict.sentences))
        self.sentences = account.carried(sentences, self.verdict.sentences, self.brief)
        found = [(finding, text_of(self.draft, finding.field)) for finding in self.findings]
        keys = waivers.keys(found, self.brief, notes.waivers)
        self.points = [Point(one, key, notes.waivers.get(key)) for one, key in zip(self.findings, keys, strict=True)]
        self.blocking = sum(point.blocks for point in self.points)
        waived_errors = [(p.key, p.waiver.run) for p in self.points if p.waiver and p.finding.severity == "error"]
        self.digest = digest((identity(self.brief), self.draft, waived_errors))
        """What a browser shows to prove that it has seen the latest text."""
        self.waivers = frozenset(waiver.run for waiver in notes.waivers.values())
        signed = [one for one in notes.sign_offs if self._is_the_text_of(one, notes)]
        # A waiver given since cannot speak for whoever signed.
        valid = [one for one in signed if not self.blocking and one.waivers >= {run for _, run in waived_errors}]
        self.sign_off: SignOff | None = next((one for one in reversed(valid) if not one.sample), None)
        self.fault = notes.fault
        self.sampled = valid[-1] if valid and not (self.sign_off or self.fault) else None
        """The sign-off by sample of a text that nobody has signed after reading it."""
        self.lapsed: SignOff | None = (signed or notes.sign_offs)[-1] if notes.sign_offs and not valid else None
        self.reopened = bool(signed and not valid and signed[-1].waivers <= self.waivers)
        """Whether the sign-off lapsed through no act of a reviewer, because the checks find a new error."""
        change = None if self.sign_off or self.sampled else subject.change
        doubted = change.doubted if change and change.kind == "edited" else ()
        self.outdated = tuple(one.text for one in self.verdict.sentences if one.text in doubted)
        """The sentences of a person's text that new facts may have made false."""
        self.offer = change.draft or None if change and self.outdated and change.before == self.draft else None
        """Their text with the new figures."""
        is_other = change and change.kind != "edited" and joined(change.before) and change.before != self.draft
        self.change = change if is_other else None
        """Set while there is a change that nobody has signed."""

    @property
    def standing(self) -> str:
        """A waiver alone lifts no refusal: only the sign-off that it allows does."""
        if self.sign_off:
            return "signed_off"
        if self.sampled:
            return "sampled"
        if self.fault and not reworded(self.subject.draft, self.draft):
            return "rejected"
        if self.outdated:
            return "outdated"
        if self.reopened:
            return "reopened"
        faulty = any(finding.severity == "error" for finding in self.findings)
        if self._changed_in_substance():
            return "rejected" if faulty else "corrected"
        return "rejected" if faulty and self.subject.status == "accepted" else self.subject.status

    @property
    def publishable(self) -> bool:
        return self.standing in PUBLISHABLE

    @property
    def objections(self) -> tuple[str, ...]:
        """Return the critic's objections, for as long as they are what keeps the text rejected."""
        if self.subject.result and self.standing == "rejected" and not reworded(self.subject.draft, self.draft):
            return objections(self.brief, self.subject.result)
        return ()

    @property
    def notice(self) -> str | None:
        """Return what the result says of a text that it accepted, for as long as that is the text."""
        result = self.subject.result
        return result.reason if result and result.status == "accepted" and not self.edited else None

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


def reworded(before: Draft, after: Draft) -> bool:
    return "".join(joined(before).split()) != "".join(joined(after).split())
