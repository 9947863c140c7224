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
    """The assistant's reply to a question."""

    status: Status
    text: str
    """The model's answer if it passed the checks; otherwise the tools' results, or why there are none."""
    calls: tuple[Call, ...]
    """Every call in order, refused ones included. In a `pending` answer, one of them is pending."""
    findings: tuple[Finding, ...]
    """Why the model's answer was not used."""
    language: str
    usage: Usage
    failure: Failure | None
    run: str
    """The run's id in the trace."""
    question: str = ""
    """Empty for a call that was made directly."""
    earlier: tuple[Turn, ...] = ()
    """The conversation so far, oldest first."""
