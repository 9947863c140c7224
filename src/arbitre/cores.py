"""Work that needs only the CPU, shared among processes. They are spawned, as on Windows, whatever the system."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import ParamSpec, Self, TypeVar

from arbitre.errors import FileError
from arbitre.languages.messages import message, read_in, reader

_Given = ParamSpec("_Given")
_Value = TypeVar("_Value")

_FEWEST_ROWS = 500
"""With fewer, processes take about as long to start as they save."""
MOST_PROCESSES = 8
"""The one process that stores the results cannot keep up with more."""
_ON_CTRL_C = signal.getsignal(signal.SIGINT)
"""As the process inherits it: a job in the background ignores Ctrl-C."""


class Cores:
    """Up to `most` other processes. Until `expect` starts them, this process does each task as it is given."""

    def __init__(self, most: int = 0) -> None:
        own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.count = min(most, own, MOST_PROCESSES) if own > 1 else 0
        self.pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if self.pool:
            self.pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            raise FileError(message("batch.process_lost")) from None

    def expect(self, rows: int, load: Callable[[], object]) -> None:
        """Start the processes once there are rows enough, and have them `load` what their tasks will need."""
        if rows >= _FEWEST_ROWS and self.count and not self.pool:
            spawn = multiprocessing.get_context("spawn")
            with _safe_path():
                self.pool = ProcessPoolExecutor(self.count, spawn, _follow_parent, gc.get_threshold())
                for _ in range(self.count):
                    self.submit(load)

    def submit(self, task: Callable[_Given, _Value], *given: _Given.args, **named: _Given.kwargs) -> Future[_Value]:
        if self.pool:
            return self.pool.submit(_do, reader(), partial(task, *given, **named))
        done: Future[_Value] = Future()
        done.set_result(task(*given, **named))
        return done


@contextmanager
def _safe_path() -> Iterator[None]:
    """Keep the processes that the block starts from importing a file of the current folder, such as `pickle.py`."""
    was_set = bool(os.environ.get("PYTHONSAFEPATH"))
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]


def _follow_parent(*gc_threshold: int) -> None:
    """End with the parent, even if it is killed, and not at a Ctrl-C that it survives."""

    def end_with_it() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    gc.set_threshold(*gc_threshold)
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
