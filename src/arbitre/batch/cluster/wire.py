"""What submitter and workers agree on: what a row looks like each way, and where Temporal keeps it."""

import json
import lzma
from dataclasses import dataclass
from typing import Any

from temporalio.api.common.v1 import Payload
from temporalio.client import WorkflowHandle
from temporalio.common import RawValue

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.serialize import dumps
from arbitre.workshop.result import Judge

FORMAT_VERSION = 2
CUT_SHORT = "arbitre.cut_short"
"""The type of the error that ends a row under a budget. Its workflow fails, so that its name can be used again."""
MAX_PAYLOAD = 1_900_000
"""Bytes. The server refuses a payload over 2 MiB."""

# A run's events repeat the brief in each prompt: the window must be wide enough to see the last copy.
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": 1 << 22}]
_SMALL = 64_000


@dataclass(frozen=True)
class ModelSpecs:
    """The specs that the submitter chose. None leaves the choice to the worker."""

    model: str | None
    writer_model: str | None
    max_rounds: int
    judge: Judge
    timeout: float | None


def pack(**parts: object) -> RawValue:
    """Return JSON that Temporal's own tools show, unless it is large. The SDK's converter would sort the facts."""
    data, encoding = dumps({"version": FORMAT_VERSION, **parts}).encode(), b"json/plain"
    if len(data) > _SMALL:
        data, encoding = lzma.compress(data, filters=_FILTERS), b"binary/plain"
    if len(data) > MAX_PAYLOAD:
        raise UsageError(message("batch.large_payload"))
    return RawValue(Payload(metadata={"encoding": encoding}, data=data))


def unpack(data: bytes) -> Any:
    parts = json.loads(data if data.startswith(b"{") else lzma.decompress(data))
    if parts["version"] > FORMAT_VERSION:
        raise UsageError(message("batch.other_versions"))
    return parts


async def read(workflow: WorkflowHandle[Any, Any]) -> tuple[Any, Any]:
    """Return a row and what workers have reported of it, if anything. Its history holds the only copy of each."""
    events = (await workflow.fetch_history()).events
    reports = [
        unpack(payload.data)
        for event in events
        for failure in (
            event.activity_task_failed_event_attributes.failure,
            event.activity_task_timed_out_event_attributes.failure,
        )
        for payload in (
            *event.activity_task_completed_event_attributes.result.payloads,
            *failure.application_failure_info.details.payloads,
            *failure.timeout_failure_info.last_heartbeat_details.payloads,
        )
    ]
    [row] = events[0].workflow_execution_started_event_attributes.input.payloads
    return unpack(row.data), next(iter(reports), None)
