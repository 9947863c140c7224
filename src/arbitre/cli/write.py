"""`arbitre write`."""

from pathlib import Path
from typing import Any

import click

from arbitre.cli import inputs, options, terminal
from arbitre.cli.terminal import Exit


@click.command()
@click.argument("path", metavar="BRIEF", type=options.PATH, help="YAML, TOML, JSON, Markdown or plain text.")
@click.option("--draft", metavar="FILE", help="Mend this text, and write no new one; - is standard input.")
@options.model
@options.writer_model
@options.max_rounds
@options.judge
@options.timeout
@options.encoding
@options.as_json
@options.trace
def write(path: Path, draft: str | None, encoding: str | None, as_json: bool, **workshop: Any) -> Exit:
    """Write a text from a brief, and have it judged."""
    from arbitre.checks.feasibility import require_feasible
    from arbitre.cli.output.check import shown
    from arbitre.cli.output.write import Report

    brief = inputs.load_brief(path, encoding)
    require_feasible(brief)
    if draft is not None:
        workshop["draft"] = inputs.parse_text(
            inputs.read_text(draft, shown(draft), encoding), shown(draft), brief.fields
        )
    report = Report()
    report.stand_ins(workshop["model"], workshop["writer_model"])
    with report.waiting():
        from arbitre.workshop import api

        result = api.write(brief, on_round=report.round, **workshop)
    if as_json:
        terminal.out_json(result)
    else:
        report.text(result)
    report.summary(result, workshop["trace"])
    return {"accepted": Exit.OK, "failed": Exit.MODEL_FAILED}.get(result.status, Exit.REFUSED)
