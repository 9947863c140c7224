"""The command line. A command parses, calls and prints, and imports what it calls only when it runs."""

import atexit
import gc
import io
import logging
import os
import re
import sys
from pathlib import Path

import click

from arbitre.cli import ask, batch, check, serve, setup, terminal, trace, usage, write
from arbitre.cli.terminal import Exit
from arbitre.errors import ArbitreError, ModelFailedError
from arbitre.languages import CODES, DEFAULT
from arbitre.languages.messages import located, read_in, reader, settle
from arbitre.version import VERSION


@click.group(context_settings={"show_default": True, "max_content_width": 120})
@click.version_option(VERSION, message="arbitre %(version)s")
@setup.install_completion
@click.pass_context
def app(context: click.Context) -> None:
    """The model proposes, Python decides."""
    if context.invoked_subcommand in ("call", "serve", "mcp"):
        settle(reader())  # The language of a catalogue says nothing of theirs.


for _command in (
    *(write.write, check.check, ask.ask, ask.call, ask.approve, ask.deny, batch.batch, serve.mcp, serve.serve),
    *(batch.worker, trace.audit, trace.show, trace.replay, setup.init, setup.doctor),
):
    app.add_command(_command)


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit with the status that it returns."""
    # Searching ADK's objects for garbage, as they are loaded and again at exit, would take a second.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Without a handler, Python would print these libraries' warnings, of faults that the commands report themselves.
    for library in ("google_adk", "google_genai"):
        logging.getLogger(library).addHandler(logging.NullHandler())
    chosen = os.environ.get("ARBITRE_LANGUAGE", "").lower()
    locale = chosen or terminal.user_locale()
    language = next((code for code in CODES if re.match(rf"{code}(?![a-z])", locale)), DEFAULT)
    # English is the locale of many a machine whose user is not, so it gives way to the language of the work.
    with read_in(language, is_settled=bool(chosen) or language != DEFAULT):
        _run(sys.argv[1:] if arguments is None else arguments)


def _run(given: list[str]) -> None:
    # Windows' shells expand nothing. Given no list, click would expand all, even a question's $ and a name's brackets.
    arguments = [str(Path(one).expanduser()) if one.startswith(("~/", f"~{os.sep}")) else one for one in given]
    try:
        sys.exit(app.main(arguments, prog_name="arbitre", standalone_mode=False))
    except click.Abort:
        sys.exit(Exit.INTERRUPTED)
    except click.ClickException as error:
        # A file's name can pass for an option, and GitHub's runner takes "##[" for a command anywhere in a line.
        terminal.note(usage.explain(error).replace("##[", "## ["))
    except ArbitreError as error:
        terminal.note(located("arbitre", error))
        if isinstance(error, ModelFailedError):
            sys.exit(Exit.MODEL_FAILED)
    sys.exit(Exit.BAD_INPUT)
