"""The hash that ties each event to the line before it."""

import hashlib
import hmac
import json
import os

from arbitre.trace.events import Event

GENESIS = ""
"""What the first line of a file is chained to."""
KEYED = "hmac:"
"""Starts a hash made with a key, so that an audit can ask for the key instead of crying foul."""


def secret() -> bytes | None:
    return os.fsencode(os.environ.get("ARBITRE_TRACE_KEY", "")) or None


def link(previous: str, event: Event, key: bytes | None) -> str:
    """Return SHA-256, or its HMAC, of the previous hash followed by the event as canonical JSON, `hash` left out."""
    body = {name: value for name, value in event.items() if name != "hash"}
    message = (previous + json.dumps(body, sort_keys=True, separators=(",", ":"))).encode()
    return KEYED + hmac.new(key, message, "sha256").hexdigest() if key else hashlib.sha256(message).hexdigest()
