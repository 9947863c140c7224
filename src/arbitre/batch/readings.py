"""The critic's readings of a text: the one that it was written with, then each that a reviewer asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from arbitre.batch.records import load
from arbitre.brief import Brief, identity
from arbitre.serialize import digest
from arbitre.store.database import now
from arbitre.store.reviews import Notes
from arbitre.verdict import CRITIC_CODES, Finding, Sentence, Verdict
from arbitre.workshop.decision import best, objections
from arbitre.workshop.drafts import Draft
from arbitre.workshop.result import Result, Round, draft_of


@dataclass(frozen=True)
class Reading:
    """What the critic said of one exact text."""

    draft: Draft
    findings: tuple[Finding, ...]
    """The critic's own, without those of the checks."""
    sentences: tuple[Sentence, ...]
    objections: tuple[str, ...]
    refuses: bool
    is_weak: bool
    """Whether low scores are among its reasons."""
    run: str = ""
    """Empty for the reading that the text came with."""
    round: int = 0
    brief: str = ""
    """A hash of the brief, since a reading may follow its item to other facts."""
    is_late: bool = False
    """Whether the text had changed by the time that the reading came."""
    at: str = field(default_factory=now)


def every(brief: Brief, result: Result | None, notes: Notes) -> list[Reading]:
    """Return the readings of a text, oldest first."""
    asked = asked_for(notes)
    if not result:
        return asked
    kept, is_refused = best(result.history), result.status != "accepted"
    said = _objections(brief, result) if is_refused else ()
    is_weak = bool(said and kept and _is_weak(brief, kept))
    # New figures may since have taken a finding's words away.
    faults = _critics((*result.findings, *(kept.findings if kept else ())))
    refuses = bool(said) or (is_refused and not Verdict(faults).passed)
    return [Reading(draft_of(result), _critics(result.findings), result.sentences, said, refuses, is_weak), *asked]


def asked_for(notes: Notes) -> list[Reading]:
    return [load(Reading, one) for one in notes.readings]


def unread(doubted: Sequence[str], readings: Sequence[Reading], brief: Brief) -> tuple[str, ...]:
    """Return the sentences in doubt that the critic has not accounted for under this very brief."""
    own = [one for one in readings if doubted and one.brief == _stamp(brief)]
    read = {sentence.text for one in own for sentence in one.sentences if sentence.status != "unread"}
    return tuple(one for one in doubted if one not in read)


def of_round(brief: Brief, result: Result, judged: Round, *, scored: bool) -> Reading | None:
    """Return the reading of a round, if it reached the critic. Low scores refuse the text only if it is `scored`."""
    if not judged.scores:
        return None
    findings = _critics(judged.findings)
    is_weak = scored and _is_weak(brief, judged)
    said = _objections(brief, replace(result, history=(judged,))) if is_weak else ()
    refuses = bool(said) or not Verdict(findings).passed
    return Reading(
        draft_of(judged), findings, judged.sentences, said, refuses, is_weak, result.run, judged.number, _stamp(brief)
    )


def _stamp(brief: Brief) -> str:
    return digest(identity(brief))[:32]


def _objections(brief: Brief, result: Result) -> tuple[str, ...]:
    """Low scores count however the run ended: a reviser that fails does not answer them."""
    impossible = (result.reason,) if result.history and result.status == "impossible" and result.reason else ()
    return (*objections(brief, replace(result, status="rejected")), *impossible)


def _is_weak(brief: Brief, judged: Round) -> bool:
    return any(score < brief.pass_mark for score in judged.scores.values())


def _critics(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(finding for finding in findings if finding.code in CRITIC_CODES)
