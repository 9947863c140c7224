"""A local model's download and tokens, as they come. They are drawn on a terminal only, and erased."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from arbitre.cli import terminal
from arbitre.languages.messages import message
from arbitre.models.progress import Step, watcher
from arbitre.secrets import redact

_LINES = 4
_KEPT_CHARACTERS = 2000


@contextmanager
def shown(console: Console | None = None) -> Iterator[None]:
    """Give the console of any other live display, or each would draw over the other."""
    token = watcher.set(_Display(console or terminal.console(stderr=True)).show if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        watcher.reset(token)


class _Display:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._spinner = Spinner("dots", style="status.spinner")
        self._text = ""
        self._live: Live | None = None

    def show(self, step: Step | None) -> None:
        if step is None:
            if self._live:
                self._live.stop()
            self._live, self._text = None, ""
            return
        scale = 10**6 if step.stage == "downloading" else 1
        label = message(f"models.progress.{step.stage}", done=step.done // scale, total=step.total // scale)
        self._spinner.update(text=Text(label))
        self._text = (self._text + step.text)[-_KEPT_CHARACTERS:]
        if not self._live:
            self._live = Live(console=self._console, get_renderable=self._drawn, transient=True, redirect_stdout=False)
            self._live.start()
            # Loading holds Python's lock, so no other thread would draw this.
            self._live.refresh()

    def _drawn(self) -> Group:
        words = " ".join(terminal.safe(redact(self._text)).split())
        lines = Text(words, "dim").wrap(self._console, self._console.width) if words else ()
        return Group(self._spinner, *list(lines)[-_LINES:])
