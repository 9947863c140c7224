"""What `arbitre check` does. Editors and hooks run it on every save, so it stands apart from typer."""

import sys
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from arbitre.cli import terminal
from arbitre.errors import FileError, UsageError

if TYPE_CHECKING:
    from arbitre.brief import Brief
    from arbitre.verdict import Finding, Verdict

_MAX_BYTES = 1_000_000
_CONTEXT = 36
"""Characters shown on each side of a marked place."""
_LONGEST_MARK = 80

_Text = str | Mapping[str, str]


def run_if_plain(arguments: list[str]) -> terminal.Exit | None:
    """Run a well-formed `check` without typer, which loads pydantic and so would double the command's time.

    Anything else, help and mistakes included, gives None and is left to typer.
    """
    words = [word for word in arguments[1:] if word != "--json"]
    if arguments[:1] != ["check"] or "--brief" not in words[:-1]:
        return None
    at = words.index("--brief")
    files, brief = words[:at] + words[at + 2 :], words[at + 1]
    if not files or any(word.startswith("-") and word != "-" for word in (*files, brief)):
        return None
    return run(files, Path(brief), "--json" in arguments)


def run(files: list[str], brief_path: Path, as_json: bool) -> terminal.Exit:
    from arbitre import checks
    from arbitre.brief import Brief

    brief = Brief.load(brief_path)
    texts = {name: _read(name, brief) for name in dict.fromkeys(files)}
    verdicts = {}
    for name, text in texts.items():
        try:
            verdicts[name] = checks.check(text, brief)
        except UsageError as error:
            raise UsageError(f"{_shown(name)}: {str(error).removeprefix('text: ')}") from None
    if as_json:
        terminal.out_json(verdicts if len(files) > 1 else verdicts[files[0]])
    else:
        terminal.out("\n".join(_report(texts, verdicts, brief.language)))
    passed = all(verdict.passed for verdict in verdicts.values())
    return terminal.Exit.OK if passed else terminal.Exit.REFUSED


def _read(name: str, brief: "Brief") -> _Text:
    from arbitre.files.structured import parse_json, parse_yaml
    from arbitre.files.text import decode, read_text

    if name != "-":
        text = read_text(Path(name), limit=_MAX_BYTES)
    elif len(data := sys.stdin.buffer.read(_MAX_BYTES + 1)) > _MAX_BYTES:
        raise FileError(f"{_shown(name)}: larger than the limit of {_MAX_BYTES:,} bytes. Shorten it or split it.")
    else:
        text = decode(data, name=_shown(name))
    if not brief.fields:
        return text
    is_json = name.lower().endswith(".json") or text.lstrip().startswith('{"')
    fields = (parse_json if is_json else parse_yaml)(text, name=_shown(name))
    if not isinstance(fields, dict):
        example = ", ".join(f"{field}: ..." for field in brief.fields)
        raise FileError(f"{_shown(name)}: the brief has fields. Give YAML or JSON such as {{{example}}}.")
    return fields


def _shown(name: str) -> str:
    return "<stdin>" if name == "-" else name


def _report(texts: Mapping[str, _Text], verdicts: Mapping[str, "Verdict"], language: str) -> Iterator[str]:
    from arbitre.languages import say

    for name, verdict in verdicts.items():
        text = texts[name]
        for finding in verdict.findings:
            own = text if isinstance(text, str) else text.get(finding.field or "") or ""
            yield from _finding(_shown(name), own, finding, language)
        errors = len(verdict.errors)
        counts = {"errors": errors, "warnings": len(verdict.findings) - errors, "traced": len(verdict.evidence)}
        said = [
            say(language, f"findings.report.{key}", count=count)
            for key, count in counts.items()
            if count or (key == "traced" and verdict.passed)
        ]
        outcome = "passed" if verdict.passed else "refused"
        yield say(language, f"findings.report.{outcome}", name=_shown(name), counts=", ".join(said))
    if any(verdict.passed for verdict in verdicts.values()):
        yield say(language, "findings.report.unchecked")


def _finding(name: str, text: str, finding: "Finding", language: str) -> Iterator[str]:
    """A compiler's line, then the words around the place with a mark under it."""
    from arbitre.languages import say

    where = f"{name}[{finding.field}]" if finding.field else name
    rule = finding.rule if finding.severity == "error" else say(language, "findings.report.warning", rule=finding.rule)
    if finding.start is None or finding.end is None:
        yield f"{where}  {rule}  {finding.message}"
        return
    line_start = text.rfind("\n", 0, finding.start) + 1
    line = text.count("\n", 0, line_start) + 1
    yield f"{where}:{line}:{finding.start - line_start + 1}  {rule}  {finding.message}"
    start = max(line_start, finding.start - _CONTEXT)
    before = "…" * (start > line_start) + text[start : finding.start]
    rest = text[finding.start : finding.start + _LONGEST_MARK + _CONTEXT + 1].partition("\n")[0]
    marked = rest[: min(finding.end - finding.start, _LONGEST_MARK)]
    shown = rest[: len(marked) + _CONTEXT]
    yield f"    {before}{shown}{'…' * (shown != rest)}".replace("\t", " ")
    yield f"    {' ' * _width(before)}{'^' * _width(marked)}"


def _width(text: str) -> int:
    """In a terminal's columns."""
    visible = (one for one in text if unicodedata.category(one) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(one) in "WF" else 1 for one in visible)
