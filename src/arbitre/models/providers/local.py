"""`local:REPO_OR_PATH`: an open model in this process, run by mistral.rs."""

import asyncio
import json
import os
from collections.abc import AsyncGenerator
from functools import lru_cache
from pathlib import Path
from typing import Any

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError
from arbitre.models.providers import LOCAL_TIMEOUT, Backend
from arbitre.models.replies import Attempt, Reply, parse_arguments
from arbitre.models.requests import Prompt, declarations
from arbitre.serialize import Json, dumps

_FILES = ["*.json", "*.safetensors", "*.jinja", "*.txt", "*.model"]


def backend(name: str) -> Backend:
    return Backend(Local(model=name, engine=_load(name)), LOCAL_TIMEOUT)


class Local(BaseLlm):
    engine: Any

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        yield await asyncio.to_thread(self._complete, llm_request)

    def _complete(self, request: LlmRequest) -> LlmResponse:
        import mistralrs

        prompt = Prompt.of(request)
        tools = [
            dumps(
                {
                    "type": "function",
                    "function": {
                        "name": tool.name,
                        "description": tool.description or "",
                        "parameters": tool.parameters_json_schema or {"type": "object", "properties": {}},
                    },
                }
            )
            for tool in declarations(request)
        ]
        chat = mistralrs.ChatCompletionRequest(
            model="default",
            messages=[{"role": "system", "content": prompt.system}, *map(_message, prompt.messages)],
            max_tokens=request.config.max_output_tokens,
            temperature=0.4,
            enable_thinking=False,
            tool_schemas=tools or None,
        )
        try:
            completion = self.engine.send_chat_completion_request(chat)
        except ValueError as error:
            raise ModelError("too_long" if "length" in str(error) else "crashed", str(error)) from None
        choice = completion.choices[0]
        calls = [call.function for call in choice.message.tool_calls or []]
        return Reply(
            text=choice.message.content or "",
            calls=tuple(Attempt(call.name, parse_arguments(call.arguments)) for call in calls),
            finish="MAX_TOKENS" if choice.finish_reason == "length" else "STOP",
        ).response(completion.usage.prompt_tokens, completion.usage.completion_tokens)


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
    except ImportError:
        raise UsageError(message("models.no_local")) from None
    folder = _folder(name)
    which: Any = mistralrs.Which.Plain(model_id=str(folder))
    try:
        return mistralrs.Runner(which=which, token_source="none")
    except ValueError as error:
        raise UsageError(message("models.unloaded", name=name, error=error)) from None


def _folder(name: str) -> Path:
    """Return the model's folder. `huggingface_hub` downloads it, since it knows the user's mirror, token and cache."""
    folder = Path(name).expanduser()
    if not folder.exists() and name.count("/") == 1 and not name.startswith((".", "/", "~")):
        from huggingface_hub import snapshot_download

        try:
            folder = Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
        except Exception as error:  # noqa: BLE001 (the hub's errors share no base class)
            reason = str(error).partition("\n")[0]
            raise UsageError(message("models.undownloaded", name=name, reason=reason)) from None
    if not (folder / "config.json").is_file():
        raise UsageError(message("models.no_config", name=name))
    return folder
