"""Running an admitted call within its tool's limits."""

import asyncio
import contextvars
import copy
import inspect
import math
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from arbitre.errors import ArbitreError
from arbitre.languages import DEFAULT
from arbitre.languages.messages import read_in
from arbitre.secrets import redact
from arbitre.tools.tool import Call, Noted, Tool
from arbitre.tools.validation import strict_json

_LONGEST_REASON = 1000


async def outcome(tool: Tool, call: Call) -> Call:
    """Run the function once. Whatever it does, what comes back is an `ok` or an `error`."""
    assert isinstance(call.arguments, Mapping)
    deadline = asyncio.timeout(tool.timeout)
    try:
        async with deadline:
            with read_in(DEFAULT):  # What a tool says goes to the model.
                result = await _in_thread(partial(tool.function, **copy.deepcopy(call.arguments)))
                if inspect.isawaitable(result):
                    result = await result
            result, notes = result if isinstance(result, Noted) else (_without_models(result), {})
    except BaseException as error:
        if _stops_the_caller(error):
            raise
        if deadline.expired():
            return _failed(call, f"No result within {tool.timeout:g} s. Its effect, if it has one, is unknown.")
        return _failed(call, str(error) if isinstance(error, ArbitreError) else f"{type(error).__name__}: {error}")
    # An async function that blocks, or swallows its cancellation, gets past the deadline.
    if asyncio.get_running_loop().time() > (deadline.when() or math.inf):
        return _failed(call, f"No result within {tool.timeout:g} s. The tool ran to its end, too late.")
    try:
        size = len(strict_json(result))
    except ValueError as error:
        return _failed(call, f"The tool ran, but its result is not strict JSON: {error}.")
    if size > tool.max_result:
        return _failed(call, f"The tool ran, but its result has {size:,} characters; the limit is {tool.max_result:,}.")
    return replace(call, status="ok", result=result, reason=None, notes=notes)


def _stops_the_caller(error: BaseException) -> bool:
    """Return whether the error must go on up. A CancelledError does only if this task is being cancelled."""
    task = asyncio.current_task()
    is_cancelled = isinstance(error, asyncio.CancelledError) and task is not None and task.cancelling() > 0
    return is_cancelled or isinstance(error, KeyboardInterrupt | GeneratorExit)


def _without_models(result: object) -> object:
    """Return a result with its pydantic models, alone or in a list, turned into JSON values."""
    if isinstance(result, list):
        return [_without_models(item) for item in result]
    dump = getattr(result, "model_dump", None)
    return dump(mode="json") if callable(dump) else result


def _failed(call: Call, reason: str) -> Call:
    return replace(call, status="error", reason=redact(reason)[:_LONGEST_REASON])


async def _in_thread(function: Callable[[], object]) -> object:
    """Return the function's result, from a daemon thread: one of a pool that overran would hold up the exit."""
    future: Future[object] = Future()

    def work() -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            future.set_result(function())
        except BaseException as error:  # noqa: BLE001 - raised again in the caller
            # An asyncio future cannot carry StopIteration.
            future.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    return await asyncio.wrap_future(future)
