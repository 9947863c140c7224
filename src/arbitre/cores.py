"""Work that needs only the CPU, shared among processes. They are spawned, as on Windows, whatever the system."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from arbitre.errors import FileError
from arbitre.languages.messages import message, read_in, reader

_Given = ParamSpec("_Given")
_Value = TypeVar("_Value")

_ROWS_A_PROCESS = 250
"""With fewer, a process takes longer to start than to check them."""
_MOST_PROCESSES = 8
"""The one process that stores the results cannot keep up with more."""
_ON_CTRL_C = signal.getsignal(signal.SIGINT)
"""As the process inherits it: a job in the background ignores Ctrl-C."""


@dataclass(frozen=True)
class Cores:
    """By default there is only this process, which does each task as it is given."""

    count: int = 1
    pool: ProcessPoolExecutor | None = None

    def submit(self, task: Callable[_Given, _Value], *given: _Given.args, **named: _Given.kwargs) -> Future[_Value]:
        if self.pool:
            return self.pool.submit(_do, reader(), partial(task, *given, **named))
        done: Future[_Value] = Future()
        done.set_result(task(*given, **named))
        return done


@contextmanager
def open_cores(rows: int, most: int | None = None) -> Iterator[Cores]:
    """Yield as many cores as that many rows can keep busy. A process starts with its first task."""
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(own, most or own, rows // _ROWS_A_PROCESS, _MOST_PROCESSES)
    if count < 2:
        yield Cores()
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield Cores(count, pool)
    except BrokenExecutor:
        raise FileError(message("batch.process_lost")) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """End with the parent, even if it is killed, and not at a Ctrl-C that it survives."""

    def end_with_it() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()


def _do(language: str, task: Callable[[], _Value]) -> _Value:
    """Do a task. Ctrl-C stops it, so that the parent need not wait for a long one."""
    signal.signal(signal.SIGINT, _ON_CTRL_C)
    try:
        with read_in(language):
            return task()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
