"""`arbitre serve`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from arbitre.cli import ask, options, terminal


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any address but loopback needs a token.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name that people reach this server by. Repeatable.")
    ] = None,
    token: Annotated[
        str | None,
        Option(envvar="ARBITRE_TOKEN", metavar="SECRET", help="What every request must show. Prefer the variable."),
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in a browser, when started from a terminal.")] = True,
    model: options.Model = None,
    writer_model: options.WriterModel = None,
    max_rounds: options.MaxRounds = 4,
    timeout: options.Timeout = None,
    catalogue: ask.Catalogue = None,
    tools: ask.Tools = None,
    max_calls: ask.MaxCalls = 8,
    max_jobs: Annotated[
        int, Option(min=1, max=32, help="How many writings, questions and batches may run at once.")
    ] = 4,
    trace: options.Trace = options.DEFAULT_TRACE,
    store: Annotated[
        Path | None, Option(metavar="PATH", help="Default: ARBITRE_STORE, then outputs/store.sqlite.")
    ] = None,
) -> None:
    """Open the review page and the HTTP API."""
    from arbitre.web import server
    from arbitre.web.settings import Settings

    def on_ready(address: str) -> None:
        terminal.note(f"Review page: {address}\nHTTP API:    {address}/openapi.json\nCtrl-C stops the server.")
        if browser and sys.stderr.isatty():
            server.show(address)

    settings = Settings(
        model=model,
        writer_model=writer_model,
        max_rounds=max_rounds,
        timeout=timeout,
        catalogue=catalogue,
        tools=tuple(tools or ()),
        max_calls=max_calls,
        trace=trace,
        store=store,
        token=(token or "").strip() or None,
        hosts=tuple(allow_host or ()),
        max_jobs=max_jobs,
    )
    with suppress(KeyboardInterrupt):
        server.serve(settings, host, port, on_ready)
