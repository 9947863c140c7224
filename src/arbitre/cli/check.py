"""`arbitre check`: the checks alone. Editors and hooks run it on every save, so it must start quickly."""

import atexit
import gc
import sys
from collections.abc import Collection, Mapping
from pathlib import Path

import click

from arbitre.cli import options, terminal
from arbitre.cli.terminal import Exit
from arbitre.errors import FileError, UsageError

_MAX_BYTES = 1_000_000
_FILES = "The texts; - is standard input. For a brief with fields, YAML or JSON that maps each to its text."


@click.command()
@click.argument("files", metavar="TEXT_FILE", nargs=-1, required=True, help=_FILES)
@click.option("--brief", "path", type=options.PATH, required=True, help="The brief to hold them against.")
@options.encoding
@options.as_json
def check(files: tuple[str, ...], path: Path, encoding: str | None, as_json: bool) -> Exit:
    """Check texts against a brief, with no model and no key."""
    from arbitre import checks
    from arbitre.brief import Brief
    from arbitre.cli.output.check import report, shown

    atexit.register(gc.freeze)  # A last collection of the lexicons, on the way out, would add a tenth to the time.
    brief = Brief.load(path, encoding=encoding)
    texts = {name: _read(name, shown(name), brief.fields, encoding) for name in dict.fromkeys(files)}
    verdicts = {}
    for name, text in texts.items():
        try:
            verdicts[name] = checks.check(text, brief)
        except UsageError as error:
            raise UsageError(f"{shown(name)}: {str(error).removeprefix('text: ')}") from None
    if as_json:
        terminal.out_json(verdicts if len(files) > 1 else verdicts[files[0]])
    else:
        terminal.out("\n".join(report(texts, verdicts, brief.language)))
    return Exit.OK if all(verdict.passed for verdict in verdicts.values()) else Exit.REFUSED


def _read(path: str, name: str, fields: Collection[str], encoding: str | None) -> str | Mapping[str, str]:
    from arbitre.files.structured import parse_json, parse_yaml
    from arbitre.files.text import decode, read_bytes

    data = read_bytes(sys.stdin.buffer if path == "-" else Path(path), limit=_MAX_BYTES)
    text = decode(data, name=name, encoding=encoding)
    if not fields:
        return text
    is_json = name.lower().endswith(".json") or text.lstrip().startswith('{"')
    texts = (parse_json if is_json else parse_yaml)(text, name=name)
    if not isinstance(texts, dict):
        example = ", ".join(f"{field}: ..." for field in fields)
        raise FileError(f"{name}: the brief has fields. Give YAML or JSON such as {{{example}}}.")
    return texts
