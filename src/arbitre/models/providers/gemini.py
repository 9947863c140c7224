"""`gemini:NAME`: ADK's Gemini class on the Gemini API, by key and never through Vertex."""

import json
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import httpx
from google import genai
from google.adk.models.google_llm import Gemini
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError
from arbitre.models.providers import Backend, CappedReplies, base_url
from arbitre.models.replies import LOOPED, carried, parts_of
from arbitre.models.specs import gemini_keys
from arbitre.secrets import require_sendable

_LOOP_CHARACTERS, _LOOP_TURNS = 200, 5


def backend(name: str, level: str) -> Backend:
    # ADK sends a name that starts with "projects/" to Vertex, with the machine's cloud credentials.
    if not re.fullmatch(r"(?:models/|tunedModels/)?[\w.-]+", name, re.ASCII):
        raise UsageError(message("models.not_gemini", name=name))
    if not (keys := gemini_keys()):
        raise UsageError(message("models.gemini_key", name=name))
    variable, key = next(iter(keys.items()))
    require_sendable(key, variable)
    url = base_url("GOOGLE_GEMINI_BASE_URL")
    http = _Client(timeout=None, limits=httpx.Limits(max_connections=None, max_keepalive_connections=None))
    options = types.HttpOptions(base_url=url or None, httpx_async_client=http)
    client = genai.Client(vertexai=False, api_key=key, http_options=options)

    async def close() -> None:
        client.close()
        await http.aclose()

    return Backend(_Gemini(model=name, client=client, level=level), hosted=True, close=close)


class _Gemini(Gemini):
    level: str
    """How much it thinks. If empty, the model decides."""

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        if self.level:
            llm_request.config.thinking_config = types.ThinkingConfig(thinking_level=types.ThinkingLevel(self.level))
        async with aclosing(super().generate_content_async(llm_request, stream)) as responses:
            async for response in responses:
                if response.finish_reason in (types.FinishReason.MAX_TOKENS, types.FinishReason.CONTINUATION):
                    response.error_code = LOOPED if _loops(response) else "MAX_TOKENS"
                yield response


def _loops(response: LlmResponse) -> bool:
    """Return whether a cut reply ends on words that it keeps repeating, so that more room would only cost more."""
    text = "".join(part.text or "" for part in parts_of(response))
    return text.count(text[-_LOOP_CHARACTERS:]) >= _LOOP_TURNS


class _Client(CappedReplies, httpx.AsyncClient):
    """Sees a reply before the SDK does, which would raise on a malformed call and lose it."""

    async def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        response: httpx.Response = await super().send(request, **options)
        if response.status_code != httpx.codes.OK:
            return response
        try:
            reply = json.loads(await response.aread())
            if not reply.get("candidates") and not reply.get("promptFeedback"):
                raise ModelError("empty", message("models.no_candidate"))
            parts = [part for one in reply.get("candidates") or [] for part in one.get("content", {}).get("parts", [])]
            calls = [part["functionCall"] for part in parts if "functionCall" in part]
            for call in calls:
                call.update(name=str(call.get("name") or ""), args=carried(call.get("args", {})))
        except (ValueError, AttributeError, TypeError, RecursionError):
            raise ModelError("unreadable", message("models.not_gemini_reply")) from None
        return httpx.Response(httpx.codes.OK, json=reply, request=request) if calls else response
