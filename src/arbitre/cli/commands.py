"""Every command. A command parses, calls and prints, and imports what it calls only when it runs."""

from typing import Annotated

import typer

from arbitre.cli import ask, batch, check, doctor, init, serve, terminal, traces, write
from arbitre.version import VERSION

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(write.write)
app.command()(check.check)
app.command(context_settings={"ignore_unknown_options": True})(ask.ask)  # "-5 + 3" is a question.
app.command()(ask.call)
app.command()(ask.approve)
app.command()(ask.deny)
app.command()(batch.batch)
app.command()(ask.mcp)
app.command()(serve.serve)
app.command()(batch.worker)
app.command()(traces.audit)
app.command()(traces.show)
app.command()(traces.replay)
app.command()(init.init)
app.command()(doctor.doctor)


def _print_version(asked: bool) -> None:
    if asked:
        terminal.out(f"arbitre {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """The model proposes, Python decides."""
