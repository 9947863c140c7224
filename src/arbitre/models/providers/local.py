"""`local:REPO_OR_PATH`: an open model in this process, run by mistral.rs."""

import asyncio
import json
import os
from collections.abc import AsyncGenerator
from functools import lru_cache
from itertools import groupby
from typing import Any

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError
from arbitre.models.progress import Step, reporting
from arbitre.models.providers import LOCAL_TIMEOUT, Backend
from arbitre.models.replies import Attempt, Reply, parse_arguments
from arbitre.models.requests import Prompt, function_tools
from arbitre.serialize import Json, dumps
from arbitre.tools.validation import closed


def backend(name: str) -> Backend:
    return Backend(Local(model=name, engine=_load(name)), LOCAL_TIMEOUT)


class Local(BaseLlm):
    engine: Any

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        text, calls, tokens, last = "", [], 0, None
        with reporting(Step("reading")) as tell:
            try:
                # The engine stops when this is dropped, as at a timeout.
                chunks = self.engine.send_chat_completion_request(_chat(llm_request))
                while chunk := await asyncio.to_thread(next, chunks, None):
                    delta, tokens, last = chunk.choices[0].delta, tokens + 1, chunk
                    text += delta.content or ""
                    calls += [call.function for call in delta.tool_calls or []]
                    tell(Step("writing", tokens, text=delta.content or ""))
            except ValueError as error:
                raise ModelError("too_long" if "length" in str(error) else "crashed", str(error)) from None
        if not (last and last.usage):
            raise ModelError("crashed", message("models.broke_off"))
        yield Reply(
            text=text,
            calls=tuple(Attempt(call.name, parse_arguments(call.arguments)) for call in calls),
            finish="MAX_TOKENS" if last.choices[0].finish_reason == "length" else "STOP",
        ).response(last.usage.prompt_tokens, last.usage.completion_tokens)


def _chat(request: LlmRequest) -> object:
    import mistralrs

    prompt, schema = Prompt.of(request), request.config.response_schema
    # Some chat templates refuse two turns in a row from one side.
    turns = [
        {"role": role, "content": "\n".join(one["content"] for one in run)}
        for role, run in groupby(map(_message, prompt.messages), lambda one: one["role"])
    ]
    return mistralrs.ChatCompletionRequest(
        model="default",
        messages=[{"role": "system", "content": prompt.system}, *turns],
        max_tokens=request.config.max_output_tokens,
        temperature=0.4,
        enable_thinking=False,
        tool_schemas=[dumps(tool) for tool in function_tools(request)] or None,
        grammar=dumps(closed(schema)) if isinstance(schema, dict) else None,
        grammar_type="json_schema" if isinstance(schema, dict) else None,
        stream=True,
    )


def _message(message: dict[str, Json]) -> dict[str, str]:
    """Earlier calls and results go as JSON in plain turns, which every chat template accepts."""
    role = "assistant" if message["from"] == "model" else "user"
    if "text" in message:
        return {"role": role, "content": str(message["text"])}
    body = {"name": message["tool"]} | {key: message[key] for key in ("arguments", "result") if key in message}
    return {"role": role, "content": json.dumps(body, ensure_ascii=False)}


@lru_cache(maxsize=2)
def _load(name: str) -> object:
    os.environ.setdefault("RUST_LOG", "error")
    try:
        import mistralrs

        from arbitre.models.providers.weights import prepared
    except ImportError:
        raise UsageError(message("models.no_local")) from None
    folder = prepared(name)
    shards = sorted(path.name for path in folder.glob("*.uqff"))
    which: Any = mistralrs.Which.Plain(model_id=str(folder), from_uqff=shards or None)
    try:
        with reporting(Step("loading")):
            return mistralrs.Runner(which=which, token_source="none")
    except ValueError as error:
        raise UsageError(message("models.unloaded", name=name, error=error)) from None
