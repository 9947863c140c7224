"""How a workshop run looks in a terminal. Only an accepted text goes to standard output."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from rich.padding import Padding
from rich.text import Text

from arbitre.cli import terminal
from arbitre.cli.output import progress
from arbitre.cli.output.account import account
from arbitre.cli.terminal import safe
from arbitre.languages import say
from arbitre.languages.messages import figure, reader
from arbitre.models.specs import BUILTIN, choose
from arbitre.models.usage import Usage
from arbitre.verdict import Finding
from arbitre.workshop.result import Result, Round

_MARKS = {"error": "✗", "warning": "!"}
_STYLES = {"error": "bold red", "warning": "yellow"}
_WIDEST = 100


def stand_ins(models: Mapping[str, str]) -> str | None:
    """Return the notice that rules, not a language model, play a role."""
    roles = [role for role in ("writer", "critic") if models.get(role) == BUILTIN]
    return say(reader(), f"workshop.shown.builtin.{'both' if len(roles) > 1 else roles[0]}") if roles else None


def spent(usage: Usage) -> str:
    if not usage.calls:
        return say(reader(), "workshop.shown.no_calls")
    shown = [say(reader(), "workshop.shown.calls", count=usage.calls)]
    if usage.input_tokens or usage.output_tokens:
        shown.append(say(reader(), "workshop.shown.tokens", input=usage.input_tokens, output=usage.output_tokens))
    if usage.cost != 0:
        shown.append(
            say(reader(), "workshop.shown.no_price") if usage.cost is None else f"{figure(usage.cost, '.4f')} USD"
        )
    return " · ".join(shown)


class Report:
    def __init__(self) -> None:
        self._console = terminal.console(stderr=True)
        self._console.soft_wrap = True
        self._spinner = self._console.status(self._say("round", number=1))

    def stand_ins(self, model: str | None, writer_model: str | None) -> None:
        names = {"writer": choose("writer", model, writer_model).name, "critic": choose("critic", model).name}
        if notice := stand_ins(names):
            self._console.print(notice, style="dim")

    @contextmanager
    def waiting(self) -> Iterator[None]:
        with self._spinner, progress.shown(self._console):
            yield

    def round(self, judged: Round) -> None:
        errors = sum(finding.severity == "error" for finding in judged.findings)
        state = self._say("errors", count=errors) if errors else self._say("clean")
        scores = ", ".join(f"{name} {score}/5" for name, score in judged.scores.items())
        label = self._say("round", number=judged.number)
        self._console.print(Text.assemble((label, "bold"), "  ", " · ".join(filter(None, (state, safe(scores))))))
        for finding in judged.findings:
            self._finding(finding)
        if judged.instructions:
            for remark in judged.remarks:
                self._console.print(f"  - {safe(remark)}")
        self._spinner.update(self._say("round", number=judged.number + 1))

    def text(self, result: Result) -> None:
        if not result.text:
            return
        refused = result.status != "accepted"
        if not (sys.stderr if refused else sys.stdout).isatty():
            (terminal.note if refused else terminal.out)(result.text)
            return
        console = terminal.console(stderr=refused)
        for name, text in (result.fields or {"": result.text}).items():
            marked = Text(safe(text))
            for traced in (one for one in result.evidence if (one.field or "") == name):
                marked.stylize("underline green", traced.start, traced.end)
            for finding in (one for one in result.findings if (one.field or "") == name and one.start is not None):
                marked.stylize(f"reverse {_STYLES[finding.severity]}", finding.start or 0, finding.end)
            heading = Text(f"{safe(name)}\n", "dim") if name else Text()
            console.print(Padding(heading + marked, (1, 2, 0, 2), expand=False), width=min(console.width, _WIDEST))
        console.print()

    def summary(self, result: Result, trace: Path) -> None:
        for line in account(result.sentences):
            self._console.print(Text(safe(line), "dim" if line.startswith("   ") else ""))
        accepted = result.status == "accepted"
        status = self._say(result.status)
        if accepted:
            judge = "checks" if result.models["critic"] == BUILTIN else result.decided_by
            status += f" {self._say(f'decided_by.{judge}')}"
        after = self._say("traced", count=len(result.evidence)) if accepted else safe(result.reason or "")
        self._console.print(
            Text.assemble(
                (f"{'✓' if accepted else '✗'} {status}", "bold green" if accepted else "bold red"),
                f" · {self._say('rounds', count=result.rounds)} · {after}",
            )
        )
        if result.text and not accepted:
            self._console.print(self._say("not_accepted"))
        if not accepted and result.rounds > 1:
            for finding in result.findings:
                self._finding(finding)
        place = self._say("run", run=result.run, trace=safe(str(trace)))
        self._console.print(f"{spent(result.usage)} · {place}", style="dim")

    def _finding(self, finding: Finding) -> None:
        where = f"[{finding.field}] " if finding.field else ""
        label = f"  {_MARKS[finding.severity]} {finding.rule}"
        self._console.print(Text.assemble((label, _STYLES[finding.severity]), "  ", safe(where + finding.message)))

    def _say(self, key: str, **values: object) -> str:
        return say(reader(), f"workshop.shown.{key}", **values)
