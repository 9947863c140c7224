"""`arbitre write`."""

from pathlib import Path
from typing import Annotated

import typer

from arbitre.cli import options, terminal
from arbitre.cli.terminal import Exit


def write(
    brief_file: Annotated[Path, typer.Argument(metavar="BRIEF", help="YAML, TOML, JSON, Markdown or plain text.")],
    model: options.Model = None,
    writer_model: options.WriterModel = None,
    max_rounds: options.MaxRounds = 4,
    judge: options.Judge = "arbiter",
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
    trace: options.Trace = options.DEFAULT_TRACE,
) -> None:
    """Write a text from a brief, and have it judged."""
    from arbitre.brief import Brief
    from arbitre.checks.feasibility import require_feasible
    from arbitre.cli.output.write import Report

    brief = Brief.load(brief_file)
    require_feasible(brief)
    report = Report(brief.language)
    report.stand_ins(model, writer_model)
    with report.waiting():
        from arbitre.workshop import api

        result = api.write(
            brief,
            model=model,
            writer_model=writer_model,
            max_rounds=max_rounds,
            judge=judge,
            timeout=timeout,
            trace=trace,
            on_round=report.round,
        )
    if as_json:
        terminal.out_json(result)
    else:
        report.text(result)
    report.summary(result, trace)
    raise typer.Exit({"accepted": Exit.OK, "failed": Exit.MODEL_FAILED}.get(result.status, Exit.REFUSED))
