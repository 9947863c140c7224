"""What submitter and workers agree on: the connection, the queue, and what a row looks like each way."""

import json
import lzma
import os
from dataclasses import dataclass
from typing import Any

from temporalio.client import Client
from temporalio.envconfig import ClientConfig
from temporalio.runtime import Runtime, TelemetryConfig
from temporalio.service import RetryConfig

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.secrets import redact
from arbitre.serialize import dumps
from arbitre.workshop.result import Judge

FORMAT_VERSION = 1
TERMS_VERSION = 2
"""Of a row that carries an allowance or a draft, so that a worker too old to keep to it refuses the row."""
CUT_SHORT = "arbitre.cut_short"
LOST = "arbitre.lost"
"""The types of the errors that end a row under a budget. Its workflow fails, so that its name can be used again."""
MAX_PAYLOAD = 1_900_000
"""Bytes. The server refuses a payload over 2 MiB."""

# A run's events repeat the brief in each prompt: the window must be wide enough to see the last copy.
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": 1 << 22}]
_SMALL = 64_000
_PATIENCE = RetryConfig(max_elapsed_time_millis=120_000, max_retries=0)
"""Long enough for a server to restart; the default gives up within 10 s."""


@dataclass(frozen=True)
class ModelSpecs:
    """The specs that the submitter chose. None leaves the choice to the worker."""

    model: str | None
    writer_model: str | None
    max_rounds: int
    judge: Judge
    timeout: float | None


def queue() -> str:
    return os.environ.get("ARBITRE_QUEUE") or "arbitre"


async def connect(address: str, *, quiet: bool = False) -> Client:
    """The namespace, TLS and Temporal's own key come from its usual variables and profile."""
    # Left to itself, the client logs each retry of each row, over the progress bar.
    runtime = Runtime(telemetry=TelemetryConfig(logging=None)) if quiet else None
    try:
        config: dict[str, Any] = {**ClientConfig.load_client_connect_config(), "target_host": address}
        return await Client.connect(**config, retry_config=_PATIENCE, runtime=runtime)
    except (RuntimeError, ValueError) as error:
        raise UsageError(
            message("batch.temporal_unreachable", address=address, cause=redact(str(error))[:300])
        ) from None


def pack(**parts: object) -> bytes:
    """Return JSON, which Temporal's own tools can show; compressed when it is large."""
    data = dumps({"version": FORMAT_VERSION, **parts}).encode()
    if len(data) > _SMALL:
        data = lzma.compress(data, filters=_FILTERS)
    if len(data) > MAX_PAYLOAD:
        raise UsageError(message("batch.large_payload"))
    return data


def unpack(data: bytes) -> Any:
    parts = json.loads(data if data.startswith(b"{") else lzma.decompress(data))
    if parts["version"] not in (FORMAT_VERSION, TERMS_VERSION):
        raise UsageError(message("batch.other_versions"))
    return parts
