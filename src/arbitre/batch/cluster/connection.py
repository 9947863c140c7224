"""Reaching the server, and saying plainly why it cannot be reached."""

import os
import re
from typing import Any

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.envconfig import ClientConfig
from temporalio.runtime import Runtime, TelemetryConfig
from temporalio.service import RetryConfig, RPCError, RPCStatusCode

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.secrets import redact

_PATIENCE = RetryConfig(max_elapsed_time_millis=120_000, max_retries=0)
"""Long enough for a server to restart; the default gives up within 10 s."""


def queue() -> str:
    return os.environ.get("ARBITRE_QUEUE") or "arbitre"


async def connect(address: str, *, quiet: bool = False) -> Client:
    """Return a client of a namespace that exists. That, TLS and the key come from Temporal's variables and profile."""
    # Left to itself, the client logs each retry of each row, over the progress bar.
    runtime = Runtime(telemetry=TelemetryConfig(logging=None)) if quiet else None
    try:
        config: dict[str, Any] = {**ClientConfig.load_client_connect_config(), "target_host": address}
    except (RuntimeError, ValueError, OSError) as error:
        raise UsageError(message("batch.temporal_settings", cause=redact(str(error)).splitlines()[0])) from None
    try:
        client = await Client.connect(**config, retry_config=_PATIENCE, runtime=runtime)
    except (RuntimeError, ValueError) as error:
        raise UsageError(_unreachable(address, str(error))) from None
    try:
        await client.workflow_service.describe_namespace(DescribeNamespaceRequest(namespace=client.namespace))
    except RPCError as error:
        if error.status == RPCStatusCode.NOT_FOUND:
            raise UsageError(message("batch.temporal_namespace", address=address, name=client.namespace)) from None
        raise refusal(address, error) from None
    return client


def refusal(address: str, error: RPCError) -> UsageError:
    if error.status in (RPCStatusCode.UNAUTHENTICATED, RPCStatusCode.PERMISSION_DENIED):
        return UsageError(message("batch.temporal_key", address=address))
    return UsageError(message("batch.temporal_failed", address=address, cause=redact(error.message).rstrip(".")))


def _unreachable(address: str, error: str) -> str:
    """Return the cause and the fix. The client gives only the debugging form of a Rust error."""
    if "InvalidContentType" in error:
        return message("batch.temporal_no_tls", address=address)
    if "InvalidCertificate" in error:
        return message("batch.temporal_certificate", address=address)
    if re.search("Unauthenticated|PermissionDenied", error):
        return message("batch.temporal_key", address=address)
    if re.search("ConnectionRefused|Unreachable|TimedOut|dns error", error):
        return message("batch.temporal_unreachable", address=address)
    return message("batch.not_temporal", address=address)
