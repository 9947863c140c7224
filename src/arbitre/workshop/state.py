"""The session state of one run, typed. Nodes talk to each other through it and through nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from google.adk import Context

from arbitre.brief import Brief
from arbitre.models.guard import Meter
from arbitre.models.usage import Failure
from arbitre.verdict import Verdict
from arbitre.workshop.decision import Ending
from arbitre.workshop.drafts import Draft
from arbitre.workshop.evaluation import Evaluation
from arbitre.workshop.result import Round

OnRound = Callable[[Round], None]


@dataclass(frozen=True)
class State:
    brief: Brief
    meter: Meter
    on_round: OnRound | None = None
    draft: Draft = ""
    """Writer and reviser share it: each revision replaces it."""
    given: bool = False
    """The run started from a draft, so no writer is called."""
    doubts: tuple[str, ...] = ()
    """The draft was accepted under other facts, and these say what has changed."""
    verdict: Verdict | None = None
    evaluation: Evaluation | None = None
    """Cleared whenever a draft is checked, so that none outlives its draft."""
    rework: tuple[str, ...] = ()
    history: tuple[Round, ...] = ()
    failure: Failure | None = None
    ending: Ending | None = None
    """Set by the arbiter, or by a role that cannot go on."""

    @classmethod
    def of(cls, values: Context | Mapping[str, Any]) -> "State":
        state = values if isinstance(values, Mapping) else values.state
        return cls(**{field.name: state[field.name] for field in fields(cls) if field.name in state})
