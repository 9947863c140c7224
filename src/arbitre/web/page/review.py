"""Where a text stands, given what was written and what reviewers have done to it since. No input or output."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from arbitre.batch.exporting import objections
from arbitre.batch.intake import identity
from arbitre.brief import Brief
from arbitre.checks import check
from arbitre.languages import say
from arbitre.store.reviews import Notes, SignOff, Waiver
from arbitre.values import dumps
from arbitre.verdict import Finding, Verdict
from arbitre.workshop.arbiter import unsupported
from arbitre.workshop.drafts import Draft, joined
from arbitre.workshop.result import Result

_SENTENCE_END = re.compile(r"[.!?…](?:\s|$)|\n")
_LONGEST_SENTENCE = 400


@dataclass(frozen=True)
class Subject:
    """A text as it came to review."""

    id: str
    brief: Brief
    draft: Draft
    status: str
    result: Result | None
    """None when no model wrote the text."""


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
        self.findings = (*self.verdict.findings, *self._critics_findings())
        keys = [_key(finding, text_of(self.draft, finding.field)) for finding in self.findings]
        self.points = [Point(one, key, notes.waivers.get(key)) for one, key in zip(self.findings, keys, strict=True)]
        self.blocking = sum(point.blocks for point in self.points)
        waived_errors = [(p.key, p.waiver.run) for p in self.points if p.waiver and p.finding.severity == "error"]
        self.digest = _digest(identity(self.brief), self.draft, waived_errors)
        """What a sign-off is tied to, and what a browser shows to prove that it has seen the latest text."""
        valid = [one for one in notes.sign_offs if one.digest == self.digest and not self.blocking]
        self.sign_off: SignOff | None = valid[-1] if valid else None
        self.lapsed: SignOff | None = notes.sign_offs[-1] if notes.sign_offs and not valid else None

    @property
    def standing(self) -> str:
        """A waiver alone lifts no refusal: only the sign-off that it allows does."""
        if self.sign_off:
            return "signed_off"
        faulty = any(finding.severity == "error" for finding in self.findings)
        if self._changed_in_substance():
            return "rejected" if faulty else "corrected"
        return "rejected" if faulty and self.subject.status == "accepted" else self.subject.status

    @property
    def objections(self) -> tuple[str, ...]:
        """The critic's, for as long as they are what keeps the text rejected."""
        if self.subject.result and self.standing == "rejected" and not reworded(self.subject.draft, self.draft):
            return objections(self.subject.result)
        return ()

    def _changed_in_substance(self) -> bool:
        """White space answers no critic. It counts only where it is what a check asked for."""
        if reworded(self.subject.draft, self.draft):
            return True
        return self.edited and self.verdict.passed and not check(self.subject.draft, self.brief).passed

    def _critics_findings(self) -> Iterator[Finding]:
        """The checks cannot find these again, so each is kept for as long as the words that it quotes."""
        advice = say(self.brief.language, "workshop.unsupported")
        earlier = self.subject.result.findings if self.subject.result else ()
        return unsupported(
            self.brief, self.draft, [one.quote for one in earlier if one.quote and advice in one.message]
        )


def reworded(before: Draft, after: Draft) -> bool:
    return "".join(joined(before).split()) != "".join(joined(after).split())


def text_of(draft: Draft, field: str | None) -> str:
    return draft if isinstance(draft, str) else draft.get(field or "", "")


def _key(finding: Finding, text: str) -> str:
    """A waiver outlives a correction elsewhere in the text, and not a change to its own sentence."""
    before = after = ""
    if finding.start is not None and finding.end is not None:
        before = _SENTENCE_END.split(text[max(finding.start - _LONGEST_SENTENCE, 0) : finding.start])[-1]
        after = _SENTENCE_END.split(text[finding.end : finding.end + _LONGEST_SENTENCE])[0]
    return _digest(
        finding.rule, finding.severity, finding.field, finding.message, before.lstrip(), finding.quote, after
    )


def _digest(*values: object) -> str:
    return hashlib.sha256(dumps(values).encode()).hexdigest()
