"""A model's turn, from the server to ADK and back.

ADK keeps only the text and the calls, and some servers want their reasoning again with a tool's result. It travels in
the call's id, which ADK does keep, so it stays within its own conversation and out of the trace.
"""

import json

from arbitre.models.providers.chat.changes import Body
from arbitre.models.replies import carried, parse_arguments
from arbitre.models.reply_text import without_thinking
from arbitre.serialize import encodable
from arbitre.trace.events import new_id

_WHOLE = ("stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence", "tool_use")
_REASONING = ("reasoning_content", "reasoning_details")
_ID_LENGTH = 9
"""Mistral takes no other."""


def for_adk(choice: Body) -> Body:
    """Return a choice in the one shape that ADK reads, with what it would drop."""
    said = choice["message"]
    text, kept = said.get("content"), {key: said[key] for key in _REASONING if said.get(key)}
    if isinstance(text, list):
        kept["content"], text = text, "".join(chunk["text"] for chunk in text if chunk["type"] == "text")
    calls = [_call(call, kept if number == 0 else {}) for number, call in enumerate(said.get("tool_calls") or ())]
    finish = str(choice.get("finish_reason") or "stop").lower()
    if said.get("refusal") or finish == "content_filter":
        finish = "content_filter"
    else:
        # Compatible servers have their own names for the end of a reply, and ADK takes all of them for a whole one.
        finish = "stop" if finish in _WHOLE else "length"
    return {"finish_reason": finish, "message": {"role": "assistant", "content": text, "tool_calls": calls}}


def for_server(turn: Body) -> Body:
    """Return one of ADK's messages with what `for_adk` kept of it."""
    if turn["role"] == "tool":
        own = _unpacked(turn["tool_call_id"])["call"]["id"]
        return turn | {"tool_call_id": own, "content": _unescaped(turn["content"])}
    if turn["role"] == "assistant" and "content" in turn:
        turn = turn | {"content": without_thinking(turn["content"])}
    for call in turn.get("tool_calls", ()):
        kept = _unpacked(call["id"])
        call.update(kept["call"])
        call["function"]["arguments"] = _unescaped(call["function"]["arguments"])
        turn = turn | kept["turn"]
    return turn


def _call(call: Body, turn: Body) -> Body:
    own = {"id": call.get("id") or new_id()[:_ID_LENGTH]} | {key: call[key] for key in call.keys() & {"extra_content"}}
    name, arguments = call["function"].get("name"), call["function"].get("arguments")
    return {
        "id": json.dumps({"call": own, "turn": turn}),
        "type": "function",
        "function": {"name": str(name or ""), "arguments": json.dumps(carried(parse_arguments(arguments)))},
    }


def _unpacked(call_id: str) -> Body:
    """A call that was rebuilt from the store has a plain id."""
    return json.loads(_unescaped(call_id)) if call_id.startswith("{") else {"call": {"id": call_id}, "turn": {}}


def _unescaped(text: str) -> str:
    """ADK writes "é" as an escape in a tool's arguments and result, which a model reads less well and pays more for."""
    return encodable(json.dumps(json.loads(text), ensure_ascii=False))
