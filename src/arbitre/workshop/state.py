"""The session state of one run, typed. Nodes talk to each other through it and through nothing else."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, fields
from typing import Any

from google.adk import Context

from arbitre.brief import Brief
from arbitre.verdict import Verdict
from arbitre.workshop.decision import Ending
from arbitre.workshop.drafts import Draft
from arbitre.workshop.evaluation import Evaluation
from arbitre.workshop.result import Round

OnRound = Callable[[Round], None]


@dataclass(frozen=True)
class Job:
    """What a run has beside its state, for code that is handed no context."""

    brief: Brief
    on_round: OnRound | None


JOB: ContextVar[Job] = ContextVar("job")


@dataclass(frozen=True)
class State:
    brief: Brief
    draft: Draft = ""
    """Writer and reviser share it: each revision replaces it."""
    obstacle: str | None = None
    """Why the built-in composer cannot meet the brief."""
    verdict: Verdict | None = None
    evaluation: Evaluation | None = None
    """Cleared whenever a draft is checked, so that none outlives its draft."""
    instructions: tuple[str, ...] = ()
    rework: tuple[str, ...] = ()
    rounds: int = 0
    history: tuple[Round, ...] = ()
    accepted: bool = False
    ending: Ending | None = None

    @classmethod
    def of(cls, values: Context | Mapping[str, Any]) -> "State":
        state = values if isinstance(values, Mapping) else values.state
        return cls(**{field.name: state[field.name] for field in fields(cls) if field.name in state})
