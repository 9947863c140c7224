"""`arbitre serve` and `arbitre mcp`."""

import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from click import IntRange, option

from arbitre.cli import inputs, options, terminal
from arbitre.errors import UsageError
from arbitre.languages import DEFAULT
from arbitre.languages.messages import message, read_in


@click.command()
@option("--port", type=IntRange(0, 65535), default=8000, help="0 takes any free port.")
@option("--host", metavar="ADDRESS", default="127.0.0.1", help="Any address but loopback needs a token.")
@option("--allow-host", "hosts", multiple=True, help="Another name that people reach this server by. Repeatable.")
@option("--token", envvar="ARBITRE_TOKEN", metavar="SECRET", help="The server's secret. Prefer ARBITRE_TOKEN.")
@option("--browser/--no-browser", default=True, help="Open the page in a browser, when started from a terminal.")
@options.model
@options.writer_model
@options.max_rounds
@options.timeout
@options.catalogue
@options.encoding
@options.tools
@options.faq
@options.name
@options.max_calls
@option("--max-jobs", type=IntRange(1, 32), default=4, help="How many writings, questions and batches may run at once.")
@options.trace
@option("--store", type=options.PATH, help="Default: ARBITRE_STORE, then outputs/store.sqlite.")
def serve(port: int, host: str, token: str | None, browser: bool, **settings: Any) -> None:
    """Open the review page and the HTTP API."""
    from arbitre.web import server
    from arbitre.web.settings import Settings

    def on_ready(address: str) -> None:
        terminal.note(message("command.serving", address=address))
        if browser and sys.stderr.isatty():
            server.show(address)

    settings["catalogue"] = inputs.load_catalogue(settings["catalogue"], settings["encoding"])
    with suppress(KeyboardInterrupt):
        server.serve(Settings(token=(token or "").strip() or None, **settings), host, port, on_ready)


@click.command()
@options.catalogue
@options.encoding
@option("--model", metavar="SPEC", help="Also offer proofread and write, which call this model.")
@options.trace
def mcp(catalogue: Path | None, encoding: str | None, model: str | None, trace: Path) -> None:
    """Offer check, calculate and find_course to an MCP client, over standard input and output."""
    if find_spec("mcp") is None:
        raise UsageError(message("command.no_mcp"))

    from arbitre import mcp
    from arbitre.sync import run_sync

    server = mcp.build(inputs.load_catalogue(catalogue, encoding), trace, model)
    with read_in(DEFAULT):  # From here on, the reader is a program.
        run_sync(mcp.serve(server))
