"""`script:FILE`: replies fixed in advance. It is strict: a call too many fails, and so does a reply left over."""

from collections import deque
from collections.abc import AsyncGenerator
from pathlib import Path
from typing import get_args

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from pydantic import ConfigDict

from arbitre.errors import UsageError, suggest
from arbitre.files.structured import parse_yaml
from arbitre.files.text import read_text
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError
from arbitre.models.replies import Attempt, Reply
from arbitre.models.specs import Role
from arbitre.serialize import dumps, to_json

FORMAT_VERSION = 1
MAX_BYTES = 4_000_000


class Scripted(BaseLlm):
    """One role's replies, in order."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    replies: deque[LlmResponse | ModelError]

    @classmethod
    def load(cls, path: Path, role: Role) -> "Scripted":
        script = parse_yaml(read_text(path, limit=MAX_BYTES), name=str(path), typed=True)
        if not isinstance(script, dict):
            raise UsageError(message("models.not_script", path=path))
        if (version := script.pop("version", FORMAT_VERSION)) != FORMAT_VERSION:
            raise UsageError(message("models.script_format", path=path, version=version, known=FORMAT_VERSION))
        for name in script.keys() - set(get_args(Role)):
            raise UsageError(message("models.unknown_role", path=path, name=name, hint=suggest(name, get_args(Role))))
        steps = script.get(role) or []
        replies = map(_reply, steps if isinstance(steps, list) else [steps])
        return cls(model=f"script:{path}", replies=deque(reply.response() for reply in replies))

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        if not self.replies:
            raise ModelError("script")
        if isinstance(reply := self.replies.popleft(), ModelError):
            raise reply
        yield reply


def _reply(step: object) -> Reply:
    """Return a step as a reply: text; `{tool, arguments}` or a list of those as calls; any other mapping as JSON."""
    steps = step if isinstance(step, list) else [step]
    calls = [one for one in steps if isinstance(one, dict) and one.keys() - {"arguments"} == {"tool"}]
    if calls and len(calls) == len(steps):
        return Reply(calls=tuple(Attempt(str(one["tool"]), to_json(one.get("arguments", {}))) for one in calls))
    return Reply(step if isinstance(step, str) else "" if step is None else dumps(step))
