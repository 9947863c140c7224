"""A model's reply in plain values, and what makes one unusable."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from google.adk.models.llm_response import LlmResponse
from google.genai import types

from arbitre.languages.messages import message
from arbitre.models.failures import ModelError
from arbitre.models.reply_text import without_thinking
from arbitre.serialize import Json, encodable, to_json

MALFORMED = "__malformed_arguments__"
"""ADK loses a call whose arguments are not a JSON object. Ours reach it as `{MALFORMED: what the model sent}`."""
NO_ROOM = "NO_ROOM"
"""Our own finish reason: the reply was cut at the highest limit that its server takes, and would be again."""
LOOPED = "LOOPED"
"""Our own finish reason, for a reply that repeated itself until it was cut."""

_BAD_CALL = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS", "MALFORMED_RESPONSE")


@dataclass(frozen=True)
class Attempt:
    """A tool call as the model asked for it."""

    tool: str
    arguments: Json


@dataclass(frozen=True)
class Reply:
    text: str = ""
    """Without the model's thinking."""
    calls: tuple[Attempt, ...] = ()
    finish: str = "STOP"
    """Gemini's name for why the reply ended, which ADK uses for every provider."""
    detail: str = ""

    @classmethod
    def of(cls, response: LlmResponse) -> "Reply":
        parts = parts_of(response)
        finish = response.error_code or response.finish_reason or "STOP"
        return cls(
            text=encodable(without_thinking("".join(part.text for part in parts if part.text and not part.thought))),
            calls=tuple(Attempt(call.name or "", arguments_of(call.args)) for call in response.get_function_calls()),
            finish=str(getattr(finish, "value", finish)),
            detail=response.error_message or "",
        )

    def response(self, input_tokens: int = 0, output_tokens: int = 0) -> LlmResponse:
        parts = [types.Part(text=self.text)] if self.text else []
        parts += [types.Part.from_function_call(name=call.tool, args=carried(call.arguments)) for call in self.calls]
        stopped = self.finish == "STOP"
        return LlmResponse(
            content=types.Content(role="model", parts=parts),
            finish_reason=types.FinishReason.STOP if stopped else None,
            error_code=None if stopped else self.finish,
            error_message=self.detail or None,
            usage_metadata=types.GenerateContentResponseUsageMetadata(
                prompt_token_count=input_tokens, candidates_token_count=output_tokens
            ),
        )

    def require_whole(self) -> None:
        """Raise unless the model finished, with something to show."""
        if self.finish == "MAX_TOKENS":
            raise ModelError("truncated")
        if self.finish == NO_ROOM:
            raise ModelError("no_room", self.detail)
        if self.finish == LOOPED:
            raise ModelError("looped")
        if self.finish == "PUP_LIMITED_DISABLED":
            raise ModelError("barred", message("models.limited_account"))
        if self.finish in _BAD_CALL:
            raise ModelError("unreadable", self.finish)
        if not self.text and not self.calls and self.finish in ("STOP", "OTHER"):
            raise ModelError("empty", self.detail)
        if self.finish != "STOP":
            raise ModelError("blocked", f"{self.finish} {self.detail}")


def parts_of(response: LlmResponse) -> list[types.Part]:
    return (response.content.parts if response.content else None) or []


def carried(arguments: object) -> dict[str, Json]:
    """Return arguments in a form that ADK carries to the gate unchanged."""
    try:
        plain = to_json(arguments)
    except (ValueError, RecursionError):
        return {MALFORMED: str(arguments)[:1000]}
    return plain if isinstance(plain, dict) else {MALFORMED: plain}


def arguments_of(args: Mapping[str, object] | None) -> Json:
    """Return what the model really sent, from the arguments that `carried` gave to ADK."""
    plain = carried(args or {})
    return plain[MALFORMED] if plain.keys() == {MALFORMED} else plain


def parse_arguments(text: object) -> Json:
    """Return the arguments of a Chat Completions call, parsed; or the string itself if it is not JSON."""
    try:
        return to_json(json.loads(text or "{}") if isinstance(text, str | None) else text)
    except (ValueError, RecursionError):
        return str(text)
