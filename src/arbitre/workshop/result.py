"""What the workshop returns. Importing this does not load ADK."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from arbitre.models.specs import Role
from arbitre.models.usage import Failure, Usage
from arbitre.verdict import Evidence, Finding, Sentence

Status = Literal["accepted", "rejected", "impossible", "failed"]
Judge = Literal["arbiter", "critic"]
Purpose = Literal["write", "mend", "proofread"]
"""To mend is to start from a person's text; to proofread is to judge it once, and change nothing."""


def roles_for(purpose: Purpose) -> tuple[Role, ...]:
    return ("critic",) if purpose == "proofread" else ("writer", "critic", "reviser")


@dataclass(frozen=True)
class Round:
    """One draft and its judgement."""

    number: int
    text: str
    """With fields, their texts joined by blank lines."""
    fields: Mapping[str, str]
    findings: tuple[Finding, ...]
    evidence: tuple[Evidence, ...]
    scores: Mapping[str, int]
    """Empty when no critic scored the draft."""
    remarks: tuple[str, ...]
    instructions: tuple[str, ...]
    """What the reviser was asked to change."""
    sentences: tuple[Sentence, ...] = ()


@dataclass(frozen=True)
class Result:
    """The best draft, and how it was reached. Publish it only if it is `accepted`."""

    status: Status
    text: str
    fields: Mapping[str, str]
    rounds: int
    """How many drafts were judged."""
    findings: tuple[Finding, ...]
    evidence: tuple[Evidence, ...]
    history: tuple[Round, ...]
    usage: Usage
    reason: str | None
    """Why the status is not `accepted`."""
    decided_by: Judge
    models: Mapping[str, str]
    """The model that played each role."""
    failure: Failure | None
    run: str
    """The run's id in the trace."""
    sentences: tuple[Sentence, ...] = ()
    """Each sentence, with its facts."""


def draft_of(written: Result | Round) -> str | Mapping[str, str]:
    """Return the text of each field, or else the one text."""
    return written.fields or written.text
