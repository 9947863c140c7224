"""How verdicts look in a terminal: like a compiler's errors."""

import unicodedata
from collections.abc import Iterator, Mapping

from arbitre.cli.output.account import account
from arbitre.languages import say
from arbitre.languages.messages import reader
from arbitre.verdict import Finding, Verdict

_CONTEXT = 36
"""Characters shown on each side of a marked place."""
_LONGEST_MARK = 80


def shown(name: str) -> str:
    return "<stdin>" if name == "-" else name


def report(texts: Mapping[str, str | Mapping[str, str]], verdicts: Mapping[str, Verdict]) -> Iterator[str]:
    for name, verdict in verdicts.items():
        text = texts[name]
        for finding in verdict.findings:
            own = text if isinstance(text, str) else text.get(finding.field or "") or ""
            yield from _finding(shown(name), own, finding)
        yield from account(verdict.sentences)
        errors = len(verdict.errors)
        counts = {"errors": errors, "warnings": len(verdict.findings) - errors, "traced": len(verdict.evidence)}
        said = [
            say(reader(), f"findings.report.{key}", count=count)
            for key, count in counts.items()
            if count or (key == "traced" and verdict.passed)
        ]
        outcome = "passed" if verdict.passed else "refused"
        yield say(reader(), f"findings.report.{outcome}", name=shown(name), counts=", ".join(said))
    if any(one.status == "unread" for verdict in verdicts.values() if verdict.passed for one in verdict.sentences):
        yield say(reader(), "findings.report.unchecked")


def _finding(name: str, text: str, finding: Finding) -> Iterator[str]:
    """Yield a compiler's line, then the words around the place with a mark under it."""
    where = f"{name}[{finding.field}]" if finding.field else name
    rule = finding.rule if finding.severity == "error" else say(reader(), "findings.report.warning", rule=finding.rule)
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
    excerpt = rest[: len(marked) + _CONTEXT]
    yield f"    {before}{excerpt}{'…' * (excerpt != rest)}".replace("\t", " ")
    yield f"    {' ' * _width(before)}{'^' * _width(marked)}"


def _width(text: str) -> int:
    """Return how many of a terminal's columns the text takes."""
    visible = (one for one in text if unicodedata.category(one) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(one) in "WF" else 1 for one in visible)
