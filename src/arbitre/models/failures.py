"""From what a client raises to a named failure that says whether to try again.

Errors are told apart by shape, not by class, so that no SDK is imported for a provider that is not in use.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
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
# Statuses mislead: a wrong key may be a 400, a flagged input a 403 and spent credit a 429. The first row wins.
_BY_WORDS: tuple[tuple[FailureKind, str], ...] = (
    ("blocked", r"flagged_input|(?:input|prompt) was flagged|'code': 'content_filter'"),
    ("auth", r"API_KEY_INVALID|API key (?:not valid|expired)"),
    ("quota", r"insufficient_quota|PerDay"),
    ("quota", r"credits are depleted|credit balance is too low|API usage limits|enforced_spend_limit_reached"),
    ("barred", r"FAILED_PRECONDITION"),
    ("no_room", r"Request too large .{0,200}tokens per min"),
    ("bad_request", r"Jinja Exception|roles must alternate"),
)
_BY_STATUS: dict[int, FailureKind] = {
    401: "auth",
    402: "quota",
    403: "auth",
    404: "not_found",
    408: "timeout",
    413: "too_long",
    429: "rate_limited",
}
_TOO_LONG = re.compile(r"context[_ ](?:length|size|window)|exceeds the maximum number of tokens|prompt is too long")
_RETRY_INFO = re.compile(r"""retryDelay['"]: ['"](\d{1,9}(?:\.\d{1,9})?)s""")
_DEEPEST = 10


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
        self.final = True
        """No other attempt follows."""
        self.body: object = None
        """All that the server said. It may hold a key or a prompt, so it is read and never shown."""

    def failure(self, model: str, role: str) -> Failure:
        detail = f" ({self.detail})" if self.detail else ""
        problem = message(f"models.failures.{self.kind}", detail=detail)
        return Failure(
            self.kind, message("models.failed", model=model, role=message(f"models.roles.{role}"), problem=problem)
        )


def classify(error: Exception) -> ModelError:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if isinstance(status, int):
        body = getattr(error, "body", None) or getattr(error, "details", None) or str(error)
        return refusal(status, body, getattr(getattr(error, "response", None), "headers", None) or {})
    named = _from_class(error)
    named.free = any(type(one).__name__ in _NEVER_SENT for one in (error, error.__cause__))
    return named


def refusal(status: int, body: object, headers: Mapping[str, str]) -> ModelError:
    """Return the failure that a server reports with this status and body."""
    whole = str(body)
    kind, delay = _kind(status, whole), _delay(headers, whole)
    detail = located(f"HTTP {status}", _cause(body))
    if kind in ("rate_limited", "unavailable") and delay is not None and delay > LONGEST_WAIT:
        kind, detail = "quota", message("models.long_wait", delay=delay, detail=detail)
    named = ModelError(kind, detail, delay=delay)
    named.free, named.body = status not in _GAVE_UP_WAITING, body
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


def _kind(status: int, whole: str) -> FailureKind:
    for kind, words in _BY_WORDS:
        if re.search(words, whole):
            return kind
    if status >= 500:
        return "unavailable"
    return _BY_STATUS.get(status, "too_long" if _TOO_LONG.search(whole) else "bad_request")


def _cause(body: object, depth: int = _DEEPEST) -> str:
    """Return the innermost message. A gateway puts the provider's own error, as text, in `metadata.raw`."""
    match body if depth else None:
        case str(text) if text.startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                return _cause(json.loads(text), depth - 1)
        case {"metadata": {"reasons": [*reasons]}, "message": said}:
            return located(said, ", ".join(map(str, reasons)))
        case {"loc": [*place], "msg": said}:
            return located(".".join(map(str, place)), said)
        case {"metadata": {"raw": inner}} | {"error": inner} | {"message": inner} | {"detail": inner} | [inner, *_]:
            return _cause(inner or str(body), depth - 1)
    return str(body)


def _delay(headers: Mapping[str, str], whole: str) -> float | None:
    """Return the server's hint: `retry-after-ms`, `Retry-After` in seconds or as a date, or Google's `RetryInfo`."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d{1,9}(?:\.\d+)?", value := headers.get(name, "")):
            return float(value) * unit
    try:
        return max((parsedate_to_datetime(headers.get("retry-after", "")) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        found = _RETRY_INFO.search(whole)
        return float(found[1]) if found else None
