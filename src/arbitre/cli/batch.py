"""`arbitre batch` and `arbitre worker`."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from arbitre.cli import options, terminal
from arbitre.errors import UsageError

_INTERRUPTED = 130
_PACE = "Cost and pace"

Concurrency = Annotated[
    int | None,
    Option(help="Rows at a time. Default: 8, or 1 for ollama:, local: and script:.", rich_help_panel=_PACE),
]
Rpm = Annotated[float | None, Option(help="Most model calls a minute.", rich_help_panel=_PACE)]


def batch(
    sheet: Annotated[Path, Argument(metavar="SHEET", help="CSV, TSV, XLSX, ODS, JSON Lines or JSON.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help="Written in the format that its extension names.")
    ] = None,
    brief: Annotated[Path | None, Option(metavar="TEMPLATE", help="The brief that all rows share.")] = None,
    tab: Annotated[str | None, Option(metavar="NAME", help="Of a workbook. Default: its first table.")] = None,
    check: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Check this column's texts, with no model. With fields: FIELD=COLUMN for each."),
    ] = None,
    skip_invalid: Annotated[bool, Option("--skip-invalid", help="Run even if some rows make no brief.")] = False,
    retry_rejected: Annotated[bool, Option("--retry-rejected", help="Try the rejected rows again.")] = False,
    model: options.Model = None,
    writer_model: options.WriterModel = None,
    max_rounds: options.MaxRounds = 4,
    judge: options.Judge = "arbiter",
    timeout: options.Timeout = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Validate, and estimate calls, tokens and price.", rich_help_panel=_PACE)
    ] = False,
    max_cost: Annotated[
        float | None, Option(metavar="USD", help="Stop this run before it spends more.", rich_help_panel=_PACE)
    ] = None,
    max_tokens: Annotated[int | None, Option(help="Stop this run before it uses more.", rich_help_panel=_PACE)] = None,
    concurrency: Concurrency = None,
    rpm: Rpm = None,
    temporal: Annotated[str | None, Option(metavar="HOST:PORT", help="Send the rows to workers, by Temporal.")] = None,
    as_json: options.AsJson = False,
    trace: options.Trace = options.DEFAULT_TRACE,
) -> None:
    """Write or check one text for each row of a sheet. The same command resumes where it stopped."""
    from arbitre.batch import Limits, ModelOptions, Source, Template, export, prepare
    from arbitre.batch.estimate import estimate
    from arbitre.cli.output import batch

    limits = Limits(concurrency, rpm, None if max_cost is None else Decimal(str(max_cost)), max_tokens)
    source = Source(sheet, Template.load(brief) if brief else Template(), tab, tuple(check or ()), skip_invalid)
    setup = ModelOptions(model, writer_model, max_rounds, judge, timeout, temporal)
    if dry_run:
        batch.show_estimate(estimate(source, setup, retry_rejected=retry_rejected), max_rounds, as_json=as_json)
        return
    output = _usable(output, sheet, brief, trace)
    with batch.reading(sheet):
        plan = prepare(source, setup)
    summary = batch.watch(plan, limits, retry_rejected=retry_rejected, trace=trace)
    # A run that achieved nothing must not replace the output of one that did.
    worth_writing = any(summary.counts[status] for status in ("accepted", "rejected", "impossible"))
    if written := worth_writing or not output.exists():
        export(plan.batch.id, output)
    batch.show_summary(plan, summary, output if written else None, as_json=as_json)
    if summary.stopped == "interrupted":
        raise Exit(_INTERRUPTED)
    if summary.failure or summary.counts["failed"]:
        raise Exit(terminal.Exit.MODEL_FAILED)
    raise Exit(terminal.Exit.OK if summary.counts["accepted"] == plan.batch.size else terminal.Exit.REFUSED)


def worker(
    temporal: Annotated[str, Option(metavar="HOST:PORT", help="The Temporal server.")],
    model: options.Model = None,
    writer_model: options.WriterModel = None,
    concurrency: Annotated[int, Option(help="Rows at a time.", rich_help_panel=_PACE)] = 8,
    rpm: Rpm = None,
) -> None:
    """Do the rows of 'batch --temporal', with this machine's keys. Its models serve the batches that name none."""
    import asyncio

    from arbitre.batch import Limits, ModelOptions
    from arbitre.batch.cluster.worker import work_until_signalled

    setup, limits = ModelOptions(model, writer_model), Limits(concurrency, rpm)
    asyncio.run(work_until_signalled(temporal, setup, limits, terminal.note))


def _usable(output: Path | None, *others: Path | None) -> Path:
    from arbitre.files.atomic import require_writable
    from arbitre.files.sheets.writer import format_of

    if not output:
        raise UsageError("-o is missing. Name the file to write, such as -o out.xlsx.")
    format_of(output)
    for other in filter(None, others):
        if output.resolve() == other.resolve() or (output.exists() and other.exists() and output.samefile(other)):
            raise UsageError(f"-o {output} would overwrite {other}. Give the output another name.")
    require_writable(output)
    return output
