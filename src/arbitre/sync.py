"""Running a coroutine from code that is not async."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


def run_sync(coroutine: Coroutine[object, object, _Value]) -> _Value:
    """Run a coroutine like `asyncio.run`, and also where a loop is already running, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_another_thread(coroutine)
    return asyncio.run(coroutine)


def blocking(function: Callable[_Arguments, Coroutine[object, object, _Value]]) -> Callable[_Arguments, _Value]:
    """Return the twin of an async function for code that is not async. Its name drops the leading "a"."""

    @wraps(function)
    def twin(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Value:
        return run_sync(function(*arguments, **keywords))

    twin.__name__ = twin.__qualname__ = function.__name__.removeprefix("a")
    return twin


def loop_for_a_thread() -> asyncio.AbstractEventLoop:
    """Return a loop for another thread to run. On Windows, one made in the main thread takes over its Ctrl-C."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.new_event_loop).result()


def _in_another_thread(coroutine: Coroutine[object, object, _Value]) -> _Value:
    loop = loop_for_a_thread()
    task = loop.create_task(coroutine, context=copy_context())

    async def outcome() -> _Value:
        return await task

    def run() -> _Value:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.run(outcome())

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(run).result()
        except KeyboardInterrupt:
            loop.call_soon_threadsafe(task.cancel)
            raise
