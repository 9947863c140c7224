"""What the assistant returns. Importing this does not load ADK."""

from dataclasses import dataclass
from typing import Literal

from arbitre.models.usage import Failure, Usage
from arbitre.tools.tool import Call
from arbitre.verdict import Finding

Status = Literal["answered", "asked", "refused", "pending", "exhausted", "failed"]


@dataclass(frozen=True)
class Turn:
    """An earlier question of a conversation, with its answer."""

    run: str
    question: str
    language: str
    text: str
    calls: tuple[Call, ...]


@dataclass(frozen=True)
class Answer:
    """The reply to a question, and how it came about."""

    status: Status
    text: str
    """The model's words if the arbiter accepted them; otherwise the results plainly, or why there are none."""
    calls: tuple[Call, ...]
    """Every attempt in order, refused ones too. When the status is `pending`, so is that of exactly one call."""
    findings: tuple[Finding, ...]
    """Why the model's words were set aside, if they were."""
    language: str
    usage: Usage
    failure: Failure | None
    run: str
    """The run's id in the trace."""
    question: str = ""
    """Empty for a call that was made directly."""
    earlier: tuple[Turn, ...] = ()
    """The turns that this one was told of, oldest first."""
