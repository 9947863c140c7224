"""Events, and the run that numbers them. docs/trace.md lists each kind of event and its keys."""

import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Literal

from arbitre.brief import Brief, saved
from arbitre.secrets import redact
from arbitre.serialize import Json, dumps
from arbitre.verdict import Verdict

FORMAT_VERSION = 1

Job = Literal["write", "check", "update", "review", "sample", "ask", "call", "adk"]
Event = dict[str, Json]
Sink = Callable[[Sequence[Event]], None]
"""Where events go: a file's `append`, or a list's `extend`."""


def new_id() -> str:
    return secrets.token_hex(6)


class Run:
    """One job from its `start` event to its `end`. With no sink, nothing is kept."""

    def __init__(self, sink: Sink | None = None, run_id: str | None = None) -> None:
        self.id = run_id or new_id()
        self._sink = sink
        self._seq = 0

    def start(self, job: Job, checks: int, brief: Brief | None = None, **inputs: object) -> None:
        """Record what the run sets out to do, with all that an audit needs to reach its verdicts again."""
        self.record("start", job=job, checks=checks, **({"brief": saved(brief)} if brief else {}), **inputs)

    def verdict(self, draft: str | Mapping[str, str], verdict: Verdict, **place: int) -> None:
        text = {"text" if isinstance(draft, str) else "fields": draft}
        self.record("verdict", **place, **text, passed=verdict.passed, findings=verdict.findings)

    def record(self, event: str, /, **data: object) -> None:
        """Hand an event to the sink now, with any secret of the environment hidden."""
        if self._sink is None:
            return
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        head: Event = {"v": FORMAT_VERSION, "run": self.id, "seq": self._seq, "time": time, "event": event}
        self._sink([head | json.loads(redact(dumps(data)))])
        self._seq += 1
