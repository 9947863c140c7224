"""The one layer around every model: budget, deadline, retries, vetting of the reply, usage and trace."""

import math
from asyncio import sleep, timeout
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Protocol

from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types
from tenacity import AsyncRetrying, RetryCallState, wait_exponential_jitter

from arbitre.languages.messages import message
from arbitre.models.budget import Account, current_account
from arbitre.models.failures import ModelError, classify
from arbitre.models.providers import Backend, require_bounded
from arbitre.models.replies import Attempt, Reply, parts_of
from arbitre.models.requests import Prompt, add_user_text, billed_texts
from arbitre.models.sizes import CHARACTERS_A_TOKEN, output_limit, within_reach
from arbitre.models.usage import NO_CACHE, Cache, Failure, FailureKind, Usage, price
from arbitre.serialize import dumps
from arbitre.trace import Run

FIRST_WAIT = 0.5
"""Seconds before the second attempt when the server gives no hint. Each later wait doubles."""

_TRANSIENT: tuple[FailureKind, ...] = ("rate_limited", "unavailable", "unreachable", "timeout")
_UNUSABLE: tuple[FailureKind, ...] = ("truncated", "looped", "empty", "unreadable")
# An unusable reply is paid for, so it gets one attempt fewer. Any other failure would only come back.
ATTEMPTS = dict.fromkeys(_TRANSIENT, 4) | dict.fromkeys(_UNUSABLE, 3)
_USUAL_TOKENS = 1024

Vet = Callable[[Reply], str | None]
"""Says what is wrong with a whole reply, in words that are sent to the model; None when it will do."""
GivesUp = Callable[[FailureKind, int], bool]
"""Says whether a failure, at this attempt, is the last."""


def out_of_attempts(kind: FailureKind, attempt: int) -> bool:
    return attempt >= ATTEMPTS.get(kind, 1)


@dataclass
class Meter:
    """Where one run's model calls are recorded and counted. Guards are shared between runs, and a meter is not."""

    run: Run
    on_discarded: Callable[[Attempt, str], None] | None = None
    """Told of each tool call in a reply that was thrown away, and why."""
    usage: Usage = field(default_factory=Usage)
    account: Account = field(default_factory=current_account)

    def count(self, usage: Usage, *, exact: bool) -> None:
        self.usage += usage
        self.account.count(usage, self.account.budget.measure(usage) if exact else None)


class Pacer(Protocol):
    """Shared by everything that calls one provider."""

    async def wait(self) -> None:
        """Return when one more attempt may start."""

    def slow_down(self, seconds: float) -> None:
        """The provider answered 429: start nothing for this long."""


@dataclass(frozen=True)
class Guard:
    """The model that plays one role."""

    role: str
    label: str
    """The spec, or the name of a model object."""
    backend: Backend
    timeout: float
    pace: Pacer | None = None
    gives_up: GivesUp = out_of_attempts

    async def ask(self, request: LlmRequest, meter: Meter, vet: Vet | None = None) -> LlmResponse | Failure:
        """Return one whole, vetted reply, or why there is none to be had."""
        request = self._prepared(request)
        try:
            async for attempt in AsyncRetrying(retry=_may_retry, wait=self._wait, sleep=sleep):
                with attempt:
                    response = await self._attempt(request, meter, vet, attempt.retry_state.attempt_number)
        except ModelError as error:
            return error.failure(self.label, self.role)
        return response

    def _prepared(self, request: LlmRequest) -> LlmRequest:
        config = request.config
        changes = {
            "max_output_tokens": output_limit(self.label, config.max_output_tokens or _USUAL_TOKENS),
            "labels": {"adk_agent_name": self.role},
            "automatic_function_calling": types.AutomaticFunctionCallingConfig(disable=True),
        }
        own = {"config": config.model_copy(update=changes), "contents": list(request.contents)}
        return request.model_copy(update=own | {"model": self.backend.llm.model})

    async def _attempt(self, request: LlmRequest, meter: Meter, vet: Vet | None, number: int) -> LlmResponse:
        prompt, account, limit = Prompt.of(request), meter.account, request.config.max_output_tokens or 0
        allowed = await account.reserve(account.budget.worst(self.label, billed_texts(request, prompt), limit))
        try:
            if allowed and self.pace:
                await self.pace.wait()
            # A request that the budget holds back is recorded too, so that a replay stops at the same place.
            meter.run.record("request", role=self.role, model=self.label, attempt=number, **vars(prompt))
            if not allowed:
                raise ModelError("budget")
            if account.announce:
                await account.announce(self._usage(LlmResponse(), prompt, Reply()))
            response, reply = await self._call(request, prompt, meter)
            _require_usable(reply, request, meter, vet)
        except ModelError as error:
            if error.kind == "truncated":
                request.config.max_output_tokens = within_reach(self.label, 2 * limit)
            error.final = self.gives_up(error.kind, number)
            meter.run.record("failure", role=self.role, kind=error.kind, detail=error.detail, final=error.final)
            raise
        finally:
            account.release()
        # ADK takes any other finish reason for an error, and logs a warning when usage is missing.
        response.finish_reason = types.FinishReason.STOP
        response.usage_metadata = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
        return response

    async def _call(self, request: LlmRequest, prompt: Prompt, meter: Meter) -> tuple[LlmResponse, Reply]:
        """Return the reply. The call is counted however it ends: one that is given up on may still be billed."""
        try:
            response = await self._send(request)
            reply = Reply.of(response)
        except BaseException as error:
            free = isinstance(error, ModelError) and (error.free or error.kind == "script")
            meter.count(Usage(calls=1) if free else self._usage(LlmResponse(), prompt, Reply()), exact=free)
            raise
        usage, counts = self._usage(response, prompt, reply), response.usage_metadata
        read, written = (counts.prompt_token_count, counts.candidates_token_count) if counts else (None, None)
        meter.count(usage, exact=bool(read and (written or not (reply.text or reply.calls))))
        tokens, cached = [usage.input_tokens, usage.output_tokens], _cache(response)
        meter.run.record(
            "reply", role=self.role, **vars(reply), tokens=tokens, **{"cache": cached} if any(cached) else {}
        )
        return response, reply

    async def _send(self, request: LlmRequest) -> LlmResponse:
        last, size = LlmResponse(), 0
        try:
            stream = self.backend.llm.generate_content_async(request, stream=False)
            async with timeout(self.timeout), aclosing(stream):
                async for response in stream:
                    size += sum(len(part.text or "") for part in parts_of(response))
                    require_bounded(size)
                    last = last if response.partial else response
        except ModelError:
            raise
        except TimeoutError:
            raise ModelError("timeout", message("models.no_reply", timeout=self.timeout)) from None
        except Exception as error:  # noqa: BLE001 (a user's model may raise anything)
            raise classify(error) from None
        return last

    def _usage(self, response: LlmResponse, prompt: Prompt, reply: Reply) -> Usage:
        counts = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
        thoughts = 0 if self.backend.thoughts_in_output else counts.thoughts_token_count or 0
        read = self._tokens(counts.prompt_token_count, prompt.system, prompt.messages)
        written = self._tokens(counts.candidates_token_count, reply.text, reply.calls) + thoughts
        if counts.prompt_token_count:  # Some compatible servers count thinking in the total alone.
            written = max(written, (counts.total_token_count or 0) - read)
        return Usage(1, read, written, price(self.label, read, written, _cache(response)))

    def _tokens(self, reported: int | None, text: str, parts: Sequence[object]) -> int:
        """Return the model's own count, or else an estimate."""
        if reported or (reported == 0 and not self.backend.hosted):
            return reported
        return math.ceil((len(text) + sum(len(dumps(part)) for part in parts)) / CHARACTERS_A_TOKEN)

    def _wait(self, state: RetryCallState) -> float:
        error = _error(state)
        if error is None or error.kind not in _TRANSIENT:
            return 0
        backoff = wait_exponential_jitter(FIRST_WAIT, jitter=FIRST_WAIT / 4)
        seconds = backoff(state) if error.delay is None else error.delay
        if self.pace and error.kind == "rate_limited":
            self.pace.slow_down(seconds)
        return seconds


def _cache(response: LlmResponse) -> Cache:
    """Return the cache's part in the prompt. A count that does not fit in the prompt earns no discount."""
    counts = response.usage_metadata
    cache = Cache((counts and counts.cached_content_token_count) or 0, response.cache_creation_token_count or 0)
    return cache if min(cache) >= 0 and sum(cache) <= ((counts and counts.prompt_token_count) or 0) else NO_CACHE


def _require_usable(reply: Reply, request: LlmRequest, meter: Meter, vet: Vet | None) -> None:
    """Raise for a reply that will not do, and change the request so that the next one may."""
    try:
        reply.require_whole()
        if vet and (complaint := vet(reply)):
            add_user_text(request, complaint)
            raise ModelError("unreadable", complaint)
    except ModelError as error:
        if meter.on_discarded:
            unparsed = (Attempt("", reply.detail),) if reply.finish == "MALFORMED_FUNCTION_CALL" else ()
            for call in reply.calls or unparsed:
                meter.on_discarded(call, f"the reply that held this call was {error.kind}")
        raise


def _error(state: RetryCallState) -> ModelError | None:
    error = state.outcome.exception() if state.outcome else None
    return error if isinstance(error, ModelError) else None


def _may_retry(state: RetryCallState) -> bool:
    error = _error(state)
    return error is not None and not error.final
