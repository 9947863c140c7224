"""Click's usage errors, which it has only in English."""

import io
from collections.abc import Sequence

import click
from click.exceptions import NoArgsIsHelpError, NoSuchCommand

from arbitre.languages import DEFAULT
from arbitre.languages.messages import message, reader


def explain(error: click.ClickException) -> str:
    """Return what is wrong with the command line, in the reader's language."""
    if reader() == DEFAULT or not isinstance(error, click.UsageError) or isinstance(error, NoArgsIsHelpError):
        error.show(said := io.StringIO())
        return said.getvalue().rstrip()
    command = error.ctx.command_path if error.ctx else "arbitre"
    return message("command.usage.error", problem=_problem(error).rstrip(), command=command)


def _problem(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption):
        return message("command.usage.option", name=error.option_name, hint=_hint(error.possibilities))
    if isinstance(error, NoSuchCommand):
        return message("command.usage.command", name=error.command_name, hint=_hint(error.possibilities))
    if isinstance(error, click.BadOptionUsage):
        return message("command.usage.value", name=error.option_name)
    if isinstance(error, click.BadParameter) and error.param:
        name = error.param.get_error_hint(error.ctx).replace("'", "")
        if isinstance(error, click.MissingParameter):
            return message("command.usage.missing", name=name)
        if wanted := _wanted(error.param, name):
            return wanted
    return message("command.usage.other", cause=error.format_message())


def _wanted(parameter: click.Parameter, name: str) -> str | None:
    kind = parameter.type
    if isinstance(kind, click.Choice):
        return message("command.usage.choice", name=name, choices=", ".join(kind.choices))
    if isinstance(kind, click.IntRange):
        key = "command.usage.at_least" if kind.max is None else "command.usage.range"
        return message(key, name=name, low=kind.min, high=kind.max)
    if kind in (click.INT, click.FLOAT):
        return message("command.usage.whole" if kind is click.INT else "command.usage.number", name=name)
    return None


def _hint(near: Sequence[str] | None) -> str:
    return message("common.nearest", name=near[0]) if near else ""
