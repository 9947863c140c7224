"""The commands that set a user up: `arbitre init`, `doctor` and `--install-completion`."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from arbitre import languages
from arbitre.cli import options, terminal
from arbitre.cli.terminal import Exit
from arbitre.errors import FileError, UsageError, suggest
from arbitre.languages.messages import cause_of, message, reader, settle, shell_words

if TYPE_CHECKING:
    from arbitre.cli.probe import Probe
    from arbitre.models.registry import Models

_SHELLS = {
    "bash": (".bashrc", 'eval "$(_ARBITRE_COMPLETE=bash_source arbitre)"'),
    "zsh": (".zshrc", 'autoload -Uz compinit && compinit && eval "$(_ARBITRE_COMPLETE=zsh_source arbitre)"'),
    "fish": (".config/fish/completions/arbitre.fish", "_ARBITRE_COMPLETE=fish_source arbitre | source"),
}


def _install(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if not asked or context.resilient_parsing:
        return
    if (shell := Path(os.environ.get("SHELL", "")).name) not in _SHELLS:
        raise UsageError(message("command.unknown_shell", names=", ".join(_SHELLS)))
    path, line = Path.home() / _SHELLS[shell][0], _SHELLS[shell][1]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(0)
            file.write(b"" if line.encode() in file.read() else f"\n{line}\n".encode())
    except OSError as error:
        raise FileError(message("command.completion_unwritten", path=path, cause=cause_of(error), line=line)) from None
    terminal.note(message("command.completion", path=path))
    context.exit()


install_completion = click.option(
    "--install-completion", is_flag=True, expose_value=False, callback=_install, help="Set up your shell, and exit."
)


@click.command()
@click.argument("path", type=options.PATH, default="brief.yaml", help="The file to create, or a sheet to describe.")
@click.option("--output", "-o", type=options.PATH, help="With a sheet: the template to create. Default: SHEET.yaml.")
@click.option("--language", help="fr or en. Default: that of the sheet, or of LANG, or else en.")
@click.option("--tab", metavar="NAME", help="The workbook's tab to read. Default: its first table.")
@options.encoding
def init(path: Path, output: Path | None, language: str | None, tab: str | None, encoding: str | None) -> None:
    """Write a commented starter brief, or a template for a sheet."""
    from arbitre.files.sheets.types import EXTENSIONS

    if language and language not in languages.CODES:
        raise UsageError(
            message("command.unknown_language", language=language, hint=suggest(language, languages.CODES))
        )
    if language:
        settle(language)
    if not _is_yaml(path) and (output or path.suffix.lower() in EXTENSIONS or path.is_file()):
        _init_template(path, output or Path(f"{path.stem}.yaml"), language, tab, encoding)
        return
    code, path = language or reader(), output or path
    _create(path, languages.load(code, "starter")["brief"])
    terminal.note(languages.say(reader(), "starter.next", path=shell_words(path)))


def _init_template(sheet: Path, path: Path, language: str | None, tab: str | None, encoding: str | None) -> None:
    from arbitre.batch.starter import starter
    from arbitre.brief.presets import FOLDER
    from arbitre.files.sheets import open_sheet

    if not sheet.exists():
        raise FileError(message("command.no_sheet", sheet=sheet))
    with open_sheet(sheet, tab=tab, encoding=encoding) as opened:
        text, _, preset = starter(opened, language)
    _create(path, text)
    if preset:
        terminal.note(languages.say(reader(), "starter.sheet.preset", preset=preset, file=FOLDER / f"{preset}.yaml"))
    terminal.note(languages.say(reader(), "starter.sheet.next", path=shell_words(path), sheet=shell_words(sheet)))


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def _create(path: Path, text: str) -> None:
    if not _is_yaml(path):
        raise UsageError(message("command.not_yaml", path=path))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise FileError(message("command.exists", path=path)) from None
    except OSError as error:
        raise FileError(message("command.unwritten", path=path, cause=cause_of(error))) from None


@click.command()
@click.option("--call", is_flag=True, help="Also prove key, schema and tools, with small paid calls.")
@click.option("--exam", is_flag=True, help="Score the critic on planted faults and faithful texts, with paid calls.")
@options.model
@options.writer_model
@options.timeout
@options.as_json
def doctor(
    call: bool, exam: bool, model: str | None, writer_model: str | None, timeout: float | None, as_json: bool
) -> Exit:
    """Show which model each role would use, and why."""
    from arbitre.cli.output import progress
    from arbitre.models.registry import Models
    from arbitre.models.specs import Role, gemini_keys
    from arbitre.sync import run_sync

    click.get_current_context().with_resource(progress.shown())
    models = Models(model, writer_model, timeout=timeout)
    if exam and call:
        raise UsageError(message("command.exam_or_call"))
    if exam:
        from arbitre.cli.exam import examine

        return run_sync(examine(models, as_json=as_json))
    roles = [
        {"role": role, "model": models.choice(role).name, "why": models.choice(role).why} for role in get_args(Role)
    ]
    if not as_json:
        width = max(len(role["model"]) for role in roles)
        for role in roles:
            terminal.out(f"{role['role']:<10} {role['model']:<{width}}  {role['why']}")
        if any(role["model"].startswith("gemini:") for role in roles):
            terminal.note(message("models.free_tier"))
            if len(set(gemini_keys().values())) > 1:
                terminal.note(message("models.two_keys"))
    probes = run_sync(_probe(models, call=call))
    if as_json:
        terminal.out_json({"roles": roles, "probes": probes})
    elif not call:
        terminal.out(message("command.not_called"))
    else:
        lines = [
            f"{'ok' if one.ok else message('command.probe_failed'):<10} {one.model} {one.ability}  {one.detail}".strip()
            for one in probes
        ]
        terminal.out("\n".join(lines) or message("command.nothing_to_call"))
    return Exit.OK if all(one.ok for one in probes) else Exit.MODEL_FAILED


async def _probe(models: "Models", *, call: bool) -> list["Probe"]:
    """Making a client finds a missing key or script with no request. A local model is not downloaded unless asked."""
    from arbitre.cli.probe import probe
    from arbitre.models.specs import Role

    async with models:
        for role in get_args(Role):
            if not re.fullmatch(r"local:\w[^/]*/[^/]+", models.choice(role).name):
                models.guard(role)
        return [one async for one in probe(models, get_args(Role))] if call else []
