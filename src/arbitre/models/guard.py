"""The one layer around every model: deadline, retries, vetting of the reply, usage and trace."""

import math
import random
from asyncio import sleep, timeout
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from typing import Protocol, runtime_checkable

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types
from pydantic import ConfigDict, SkipValidation
from tenacity import AsyncRetrying, RetryCallState

from arbitre.models import meter
from arbitre.models.failures import ModelError, classify
from arbitre.models.providers import Backend
from arbitre.models.replies import Attempt, Reply
from arbitre.models.requests import Prompt, user_turn
from arbitre.models.usage import FailureKind, Usage, price
from arbitre.serialize import dumps

FAILED = "(the model failed)"
"""Stands in for a reply so that the graph can reach its end. It is never shown: read the meter's `failure`."""
FIRST_WAIT = 0.5
"""Seconds before the second attempt when the server gives no hint. Each later wait doubles."""

_TRANSIENT: tuple[FailureKind, ...] = ("rate_limited", "unavailable", "unreachable", "timeout")
_UNUSABLE: tuple[FailureKind, ...] = ("truncated", "blocked", "empty", "unreadable")
# An unusable reply is paid for, so it gets one attempt fewer. Any other failure gets one in all.
ATTEMPTS = dict.fromkeys(_TRANSIENT, 4) | dict.fromkeys(_UNUSABLE, 3)
_MOST_TOKENS = 16_384
_USUAL_TOKENS = 1024
_CHARACTERS_A_TOKEN = 3
"""On the low side, so that a budget errs towards stopping early."""

Vet = Callable[[Reply, LlmRequest], str | None]
"""Says what is wrong with a whole reply, in words that are sent to the model; None when it will do."""


@runtime_checkable
class Pacer(Protocol):
    """Shared by everything that calls one provider."""

    async def wait(self) -> None:
        """Return when one more attempt may start."""

    def slow_down(self, seconds: float) -> None:
        """The provider answered 429: start nothing for this long."""


class Guarded(BaseLlm):
    """Yields one whole, vetted reply. When there is none to be had, it sets the meter's `failure` and yields FAILED.

    It does not raise, because ADK would log the traceback and drop the state of the run.
    """

    model_config = ConfigDict(arbitrary_types_allowed=True)

    role: str
    label: str
    """The spec, or the name of a model object."""
    backend: SkipValidation[Backend]
    timeout: float
    pace: Pacer | None = None
    vet: Vet | None = None

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        request = self._prepared(llm_request)
        try:
            async for attempt in AsyncRetrying(retry=_may_retry, wait=self._wait, sleep=sleep):
                with attempt:
                    response = await self._attempt(request, attempt.retry_state.attempt_number)
        except ModelError as error:
            meter.current().failure = error.failure(self.label, self.role)
            response = Reply(FAILED).response()
        yield response

    def _prepared(self, request: LlmRequest) -> LlmRequest:
        room, config = self.backend.thinking_room, request.config
        limit = None if room is None else min((config.max_output_tokens or _USUAL_TOKENS) + room, _MOST_TOKENS)
        changes = {
            "max_output_tokens": limit,
            "automatic_function_calling": types.AutomaticFunctionCallingConfig(disable=True),
        }
        return request.model_copy(
            update={"config": config.model_copy(update=changes), "contents": list(request.contents)}
        )

    async def _attempt(self, request: LlmRequest, number: int) -> LlmResponse:
        account = meter.current()
        if self.pace:
            await self.pace.wait()
        prompt = Prompt.of(request)
        account.run.record("request", role=self.role, model=self.label, attempt=number, **vars(prompt))
        account.usage += Usage(calls=1)
        try:
            response = await self._send(request)
            reply = Reply.of(response)
            usage = self._usage(response, prompt, reply)
            account.usage += usage
            account.run.record("reply", role=self.role, **vars(reply), tokens=[usage.input_tokens, usage.output_tokens])
            self._require_usable(reply, request)
        except ModelError as error:
            final = number >= ATTEMPTS.get(error.kind, 1)
            account.run.record("failure", role=self.role, kind=error.kind, detail=error.detail, final=final)
            raise
        # ADK takes any other finish reason for an error, and logs a warning when usage is missing.
        response.finish_reason = types.FinishReason.STOP
        response.usage_metadata = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
        return response

    async def _send(self, request: LlmRequest) -> LlmResponse:
        try:
            stream = self.backend.llm.generate_content_async(request, stream=False)
            async with timeout(self.timeout), aclosing(stream):
                responses = [response async for response in stream if not response.partial]
        except ModelError:
            raise
        except TimeoutError:
            raise ModelError("timeout", f"no whole reply in {self.timeout:g} s") from None
        except Exception as error:  # noqa: BLE001 (a user's model may raise anything)
            raise classify(error) from None
        return responses[-1] if responses else LlmResponse()

    def _require_usable(self, reply: Reply, request: LlmRequest) -> None:
        """Raise for a reply that will not do, and change the request so that the next one may."""
        try:
            reply.require_whole()
            if self.vet and (complaint := self.vet(reply, request)):
                request.contents.append(user_turn(complaint))
                raise ModelError("unreadable", complaint)
        except ModelError as error:
            if error.kind == "truncated" and request.config.max_output_tokens:
                request.config.max_output_tokens = min(2 * request.config.max_output_tokens, _MOST_TOKENS)
            if tell := meter.current().on_discarded:
                unparsed = (Attempt("", reply.detail),) if reply.finish == "MALFORMED_FUNCTION_CALL" else ()
                for call in reply.calls or unparsed:
                    tell(call, f"the reply that held this call was {error.kind}")
            raise

    def _usage(self, response: LlmResponse, prompt: Prompt, reply: Reply) -> Usage:
        counts = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
        thoughts = 0 if self.backend.thoughts_in_output else counts.thoughts_token_count or 0
        read = self._tokens(counts.prompt_token_count, prompt.system, prompt.messages)
        written = self._tokens(counts.candidates_token_count, reply.text, reply.calls) + thoughts
        return Usage(0, read, written, price(self.label, read, written))

    def _tokens(self, reported: int | None, text: str, parts: Sequence[object]) -> int:
        """The model's own count, or else an estimate: without one, no budget would ever be reached."""
        if reported or (reported == 0 and not self.backend.hosted):
            return reported
        return math.ceil((len(text) + sum(len(dumps(part)) for part in parts)) / _CHARACTERS_A_TOKEN)

    def _wait(self, state: RetryCallState) -> float:
        error = _error(state)
        if error is None or error.kind not in _TRANSIENT:
            return 0
        backoff: float = FIRST_WAIT * 2 ** (state.attempt_number - 1) * random.uniform(1, 1.25)
        seconds = backoff if error.delay is None else error.delay
        if self.pace and error.kind == "rate_limited":
            self.pace.slow_down(seconds)
        return seconds


def _error(state: RetryCallState) -> ModelError | None:
    error = state.outcome.exception() if state.outcome else None
    return error if isinstance(error, ModelError) else None


def _may_retry(state: RetryCallState) -> bool:
    error = _error(state)
    return error is not None and state.attempt_number < ATTEMPTS.get(error.kind, 1)
