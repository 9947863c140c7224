"""The changes to a request that a server may call for, each known by the words of its refusal."""

import re
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from google.adk.utils.content_utils import SKIP_THOUGHT_SIGNATURE_VALIDATOR

Body = dict[str, Any]
"""A request or a reply as it goes over the wire, or an object within one."""

_BOUNDS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minItems", "maxItems", "uniqueItems", "minLength", "maxLength", "pattern", "format"),
)
_MOST_VALUES = 10


@dataclass(frozen=True)
class Change:
    words: str
    make: Callable[[Body], None]


def changed(request: Body, changes: Collection[Change]) -> Body:
    request = deepcopy(request) if changes else request
    for change in _CHANGES:
        if change in changes:
            change.make(request)
    return request


def called_for(refusal: str, request: Body, made: frozenset[Change]) -> Change | None:
    """Return the first change that the refusal names and that would make a difference."""
    sent = changed(request, made)
    named = (change for change in _CHANGES if re.search(change.words, refusal))
    return next((change for change in named if changed(request, made | {change}) != sent), None)


def _rename(old: str, new: str, request: Body) -> None:
    if old in request:
        request[new] = request.pop(old)


def _tools_without_reasoning(request: Body) -> None:
    if "tools" in request:
        request["reasoning_effort"] = "none"


def _replies(request: Body) -> list[Body]:
    return [turn for turn in request["messages"] if turn["role"] == "assistant"]


def _blank_reasoning(request: Body) -> None:
    """A turn that was rebuilt from the store has lost its reasoning."""
    for turn in _replies(request):
        turn["reasoning_content"] = turn.get("reasoning_content") or " "


def _no_reasoning(request: Body) -> None:
    for turn in _replies(request):
        turn.pop("reasoning_content", None)


def _stand_in_signatures(request: Body) -> None:
    """Of several calls in one turn, Gemini signs only the first."""
    stand_in = {"google": {"thought_signature": SKIP_THOUGHT_SIGNATURE_VALIDATOR.decode()}}
    for turn in _replies(request):
        for call in turn.get("tool_calls", [])[:1]:
            call.setdefault("extra_content", stand_in)


def _unbounded_reply(request: Body) -> None:
    _unbound(request.get("response_format", {}).get("json_schema", {}).get("schema"), lists_values=True)


def _unbounded_tools(request: Body) -> None:
    for tool in request.get("tools", ()):
        _unbound(tool["function"]["parameters"], lists_values=False)  # Gemini takes no list of numbers.


def _unbound(schema: object, *, lists_values: bool) -> None:
    """Put a schema's bounds in its descriptions. Replies and arguments are still held to them on this side."""
    if not isinstance(schema, dict):
        return
    bounds = {key: schema.pop(key) for key in _BOUNDS if key in schema}
    if lists_values and schema.get("type") == "integer" and {"minimum", "maximum"} <= bounds.keys():
        values = range(bounds["minimum"], bounds["maximum"] + 1)
        schema |= {"enum": list(values)} if len(values) <= _MOST_VALUES else {}
    if bounds:
        told = ", ".join(f"{key}: {value}" for key, value in bounds.items())
        schema["description"] = f"{schema.get('description', '')} ({told})".strip()
    named = (one for key in ("properties", "$defs") for one in schema.get(key, {}).values())
    listed = (one for key in ("anyOf", "oneOf", "allOf") for one in schema.get(key, ()))
    for inner in (*named, *listed, schema.get("items")):
        _unbound(inner, lists_values=lists_values)


def _any_object(request: Body) -> None:
    """Each prompt that has a schema also says in words what it wants."""
    if "response_format" in request:
        request["response_format"] = {"type": "json_object"}


def _any_text(request: Body) -> None:
    request.pop("response_format", None)


_A_BOUND = rf"""(?<![\w-])(?:{"|".join(_BOUNDS)})\b(?! context| value)"""
_A_FORMAT = r"response[_ ]format|json_schema|json_object|output_config\.format"
# Of two changes with the same words, the milder comes first.
_CHANGES = (
    Change(r"[Uu]se \W*max_completion_tokens", partial(_rename, "max_tokens", "max_completion_tokens")),
    Change(
        r"(?:extra_forbidden|Unrecognized).{0,60}max_completion_tokens",
        partial(_rename, "max_completion_tokens", "max_tokens"),
    ),
    Change(r"reasoning_effort", _tools_without_reasoning),
    Change(r"reasoning_content", _blank_reasoning),
    Change(r"reasoning_content", _no_reasoning),
    Change(r"thought_signature", _stand_in_signatures),
    Change(_A_BOUND, _unbounded_reply),
    Change(_A_BOUND, _unbounded_tools),
    Change(_A_FORMAT, _any_object),
    Change(_A_FORMAT, _any_text),
)
