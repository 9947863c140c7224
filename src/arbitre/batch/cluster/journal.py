"""What a row has done and spent, left with Temporal before each call, so that it outlives a worker."""

import asyncio
import dataclasses
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from temporalio import activity
from temporalio.common import RawValue
from temporalio.service import RPCError

from arbitre.batch.cluster import wire
from arbitre.batch.cluster.workflow import HEARTBEAT
from arbitre.batch.records import load
from arbitre.languages.messages import message
from arbitre.models.budget import Amount, Budget
from arbitre.models.usage import Usage
from arbitre.serialize import dumps, to_json
from arbitre.trace import Event
from arbitre.workshop.drafts import Draft
from arbitre.workshop.result import Result

BEAT = HEARTBEAT / 5


class Journal:
    """One attempt at a row. It starts from the last heartbeat of the attempt before, if there was one."""

    def __init__(self) -> None:
        self.budget = Budget(Amount())
        self.events: list[Event] = []
        self.draft: Draft = ""
        """The last one that a lost worker had paid for."""
        self.error: RPCError | None = None
        """Why a call could not be announced, and so was not made."""
        self._inherited = Usage()
        self._details: list[RawValue] = []
        for detail in activity.info().heartbeat_details:
            self._inherit(detail if isinstance(detail, dict) else wire.unpack(detail))

    def _inherit(self, lost: dict[str, Any]) -> None:
        self._details = [wire.pack(**lost)]
        tokens, cost, self.budget.uncounted = lost["bill"]
        self.budget.spent = Amount(tokens, Decimal(cost))
        self.budget.usage = self._inherited = load(Usage, dumps(lost["usage"]))
        self.events = lost["events"]
        for verdict in (event for event in lost["events"] if event["event"] == "verdict"):
            self.draft = verdict.get("fields") or verdict["text"]

    async def beat(self) -> None:
        """Repeat the last report, which an empty heartbeat would erase."""
        while True:
            await asyncio.sleep(BEAT.total_seconds())
            activity.heartbeat(*self._details)

    async def announce(self, call: Usage) -> None:
        """Leave the report that stands if the worker dies during this call. The SDK's heartbeat would not wait."""
        budget, request = self.budget, self.events[-1]
        usage = budget.usage + call
        end: Event = {key: request[key] for key in ("v", "run", "time")} | {
            "seq": sum(event["run"] == request["run"] for event in self.events),
            "event": "end",
            "status": "interrupted",
            "reason": message("batch.worker_lost"),
            "usage": to_json(_since(self._inherited, usage)),
        }
        report = wire.pack(**self._report([*self.events, end], budget.spent + budget.reserved, 1), usage=usage)
        self._details = [report]
        activity.heartbeat(report)  # Or an older one, still waiting to be sent, would replace it.
        try:
            await activity.client().get_async_activity_handle(task_token=activity.info().task_token).heartbeat(report)
        except RPCError as error:
            self.error = error
            raise

    def outcome(self, result: Result) -> RawValue:
        whole = dataclasses.replace(result, usage=self.budget.usage)
        return wire.pack(result=whole, **self._report(self.events, self.budget.spent, 0))

    def _report(self, events: list[Event], spent: Amount, unanswered: int) -> Mapping[str, Any]:
        """The brief is left out of the events, since Temporal has it already."""
        return {
            "events": [event | {"brief": None} if "brief" in event else event for event in events],
            "bill": (spent.tokens, spent.cost, self.budget.uncounted + unanswered),
        }


def _since(before: Usage, now: Usage) -> Usage:
    return now + Usage(-before.calls, -before.input_tokens, -before.output_tokens, before.cost and -before.cost)
