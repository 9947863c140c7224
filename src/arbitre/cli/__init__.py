"""The command line: `main`, and in `commands` what it runs."""

import io
import sys

from arbitre.cli import checking, terminal
from arbitre.errors import ArbitreError


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        if (status := checking.run_if_plain(sys.argv[1:] if arguments is None else arguments)) is not None:
            sys.exit(status)
        from arbitre.cli.commands import app

        app(arguments, prog_name="arbitre")
    except ArbitreError as error:
        terminal.note(f"arbitre: {error}")
        sys.exit(terminal.Exit.BAD_INPUT)
