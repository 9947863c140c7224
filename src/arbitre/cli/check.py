"""`arbitre check`: the checks, then the critic if one is named. Editors run it on each save, so it starts quickly."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arbitre.cli import inputs, options, terminal
from arbitre.cli.terminal import Exit
from arbitre.errors import ArbitreError, ModelFailedError, UsageError
from arbitre.languages.messages import located, message
from arbitre.secrets import redact

if TYPE_CHECKING:
    from arbitre.brief import Brief
    from arbitre.verdict import Verdict
    from arbitre.workshop.drafts import Draft

_FILES = "The texts; - is standard input. For a brief with fields, YAML or JSON that maps each to its text."
_FORMAT = "text, or github for annotations in a pull request."


@click.command()
@click.argument("files", metavar="TEXT_FILE", nargs=-1, required=True, help=_FILES)
@click.option("--brief", "path", type=options.PATH, required=True, help="The brief to hold them against.")
@options.encoding
@click.option("--strict", is_flag=True, help="Count each warning as an error.")
@click.option("--format", "form", type=click.Choice(["text", "github"]), default="text", help=_FORMAT)
@options.critic
@options.timeout
@options.as_json
@click.option(
    "--trace", type=options.PATH, default=options.DEFAULT_TRACE, help="The trace to append to, with --critic."
)
def check(files: tuple[str, ...], form: str, as_json: bool, **given: Any) -> Exit:
    """Check texts against a brief. No model is called without --critic."""
    if form == "text":
        return _check(files, "json" if as_json else form, **given)
    if as_json:
        raise UsageError(message("command.format_or_json"))
    from arbitre.cli.output.github import command

    try:
        return _check(files, form, **given)
    except ArbitreError as error:
        # The message quotes a file's name or content, and the runner reads commands on standard error too.
        terminal.out(command("error", redact(str(error)), title="arbitre"))
        return Exit.MODEL_FAILED if isinstance(error, ModelFailedError) else Exit.BAD_INPUT


def _check(
    files: tuple[str, ...],
    form: str,
    *,
    path: Path,
    encoding: str | None,
    strict: bool,
    critic: str | None,
    timeout: float | None,
    trace: Path,
) -> Exit:
    from arbitre import checks
    from arbitre.cli.output.check import report, shown

    brief = inputs.load_brief(path, encoding)
    files = tuple(found for name in files for found in inputs.matching(name))
    sources = {name: inputs.read_text(name, shown(name), encoding) for name in dict.fromkeys(files)}
    texts = {name: inputs.parse_text(source, shown(name), brief.fields) for name, source in sources.items()}
    verdicts = {}
    for name, text in texts.items():
        try:
            verdicts[name] = checks.check(text, brief)
        except checks.TextError as error:
            raise UsageError(located(shown(name), error.problem)) from None
    failure = None
    if critic:
        verdicts, failure = _proofread(texts, brief, critic, timeout, trace)
    if strict:
        for name, verdict in verdicts.items():
            verdicts[name] = replace(
                verdict, findings=tuple(replace(one, severity="error") for one in verdict.findings)
            )
    if form == "json":
        terminal.out_json(verdicts if len(files) > 1 else verdicts[files[0]])
    elif form == "github":
        from arbitre.cli.output.github import annotations

        for name, verdict in verdicts.items():
            for line in annotations(name, sources[name], texts[name], verdict):
                terminal.out(line)
    else:
        terminal.out("\n".join(report(texts, verdicts)))
    if failure:
        raise failure
    return Exit.OK if all(verdict.passed for verdict in verdicts.values()) else Exit.REFUSED


def _proofread(
    texts: Mapping[str, "Draft"], brief: "Brief", critic: str, timeout: float | None, trace: Path
) -> tuple[dict[str, "Verdict"], ModelFailedError | None]:
    """Return the verdicts that were paid for, and the failure that came after them, if any."""
    from arbitre.sync import run_sync
    from arbitre.workshop.api import proofread_each

    names, verdicts = iter(texts), {}

    async def read() -> None:
        async for verdict in proofread_each(list(texts.values()), brief, critic, timeout, trace):
            verdicts[next(names)] = verdict

    try:
        run_sync(read())
    except ModelFailedError as error:
        if not verdicts:
            raise
        return verdicts, error
    return verdicts, None
