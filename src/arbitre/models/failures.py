"""From what a client raises to a named failure that says whether to try again.

Errors are told apart by shape, not by class, so that no SDK is imported for a provider that is not in use.
"""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from arbitre.languages.messages import located, message
from arbitre.models.usage import Failure, FailureKind
from arbitre.secrets import redact

LONGEST_WAIT = 120.0
"""Seconds. A server that asks for more is treated as out of quota."""

_NO_CONNECTION = {"APIConnectionError", "TransportError", "ClientConnectionError", "ConnectionError"}
_NEVER_SENT = {"ConnectError", "ConnectionRefusedError"}
_GAVE_UP_WAITING = (408, 504, 524)
"""A gateway answers these while the model behind it may still be at work."""
# Gemini answers a wrong key with 400, and both providers answer a spent allowance with 429.
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)")
_SPENT = re.compile(r"insufficient_quota|PerDay")
_TOO_LONG = re.compile(r"context[_ ](?:length|size|window)|exceeds the maximum number of tokens")
_RETRY_INFO = re.compile(r"""retryDelay['"]: ['"](\d{1,9}(?:\.\d{1,9})?)s""")


class ModelError(Exception):
    """One attempt went wrong. It never leaves this package."""

    def __init__(self, kind: FailureKind, detail: str = "", *, delay: float | None = None) -> None:
        super().__init__(kind, detail)
        self.kind = kind
        self.detail = " ".join(redact(detail).split())[:300]
        self.delay = delay
        """The seconds that the server asked us to wait."""
        self.free = False
        """The call is known to have cost nothing: it reached no server, or the server turned it down."""

    def failure(self, model: str, role: str) -> Failure:
        detail = f" ({self.detail})" if self.detail else ""
        problem = message(f"models.failures.{self.kind}", detail=detail)
        return Failure(
            self.kind, message("models.failed", model=model, role=message(f"models.roles.{role}"), problem=problem)
        )


def classify(error: Exception) -> ModelError:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if isinstance(status, int):
        named = _from_status(status, error)
        named.free = status not in _GAVE_UP_WAITING
    else:
        named = _from_class(error)
        named.free = any(type(one).__name__ in _NEVER_SENT for one in (error, error.__cause__))
    return named


def _from_class(error: Exception) -> ModelError:
    classes = {cls.__name__ for cls in type(error).__mro__}
    cause = error.__cause__ or error
    detail = located(type(cause).__name__, cause) if str(cause) else type(cause).__name__
    if any("Timeout" in name for name in classes):
        return ModelError("timeout", detail)
    if classes & _NO_CONNECTION:
        return ModelError("unreachable", detail)
    return ModelError("unreadable" if classes & {"ValidationError", "JSONDecodeError"} else "crashed", detail)


def _from_status(status: int, error: Exception) -> ModelError:
    body = getattr(error, "body", None)
    whole = f"{error} {body} {getattr(error, 'details', '')}"
    said = body.get("message") if isinstance(body, dict) else getattr(error, "message", None)
    detail = located(f"HTTP {status}", said or error)
    delay = _delay(error, whole)
    if status in (401, 403) or _BAD_KEY.search(whole):
        return ModelError("auth", detail)
    if delay is not None and delay > LONGEST_WAIT:
        return ModelError("quota", message("models.long_wait", delay=delay, detail=detail))
    if status == 402 or (status == 429 and _SPENT.search(whole)):
        return ModelError("quota", detail)
    if status == 429 or status >= 500:
        return ModelError("rate_limited" if status == 429 else "unavailable", detail, delay=delay)
    if status == 413 or _TOO_LONG.search(whole):
        return ModelError("too_long", detail)
    others: dict[int, FailureKind] = {404: "not_found", 408: "timeout"}
    return ModelError(others.get(status, "bad_request"), detail)


def _delay(error: Exception, whole: str) -> float | None:
    """Return the server's hint: `retry-after-ms`, `Retry-After` in seconds or as a date, or Google's `RetryInfo`."""
    headers = getattr(getattr(error, "response", None), "headers", None) or {}
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d{1,9}(?:\.\d+)?", value := headers.get(name, "")):
            return float(value) * unit
    try:
        return max((parsedate_to_datetime(headers.get("retry-after", "")) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        found = _RETRY_INFO.search(whole)
        return float(found[1]) if found else None
