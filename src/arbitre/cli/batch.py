"""`arbitre batch` and `arbitre worker`."""

from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import option
from click.core import ParameterSource

from arbitre.cli import options, terminal
from arbitre.cli.terminal import Exit
from arbitre.errors import UsageError
from arbitre.languages.messages import message

if TYPE_CHECKING:
    from arbitre.batch import Limits, ModelOptions, Plan, Source, Summary
    from arbitre.batch.destination import Destination

_rpm = option("--rpm", type=float, help="Most model calls a minute.")
_CONCURRENCY = (
    "Rows at a time. Default: 8, or 1 for ollama:, local: and script:. With --check alone, the most processes."
)
_CHECK = "Check this column's texts, with no model unless --critic. With fields: FIELD=COLUMN for each."


@click.command()
@click.argument("sheet", type=options.PATH, help="CSV, TSV, XLSX, ODS, JSON Lines or JSON.")
@option("--output", "-o", type=options.PATH, help="The report, in the format that its extension names.")
@option("--export", type=options.PATH, metavar="FILE", help="The sheet for the shop, with the texts in place.")
@option("--brief", type=options.PATH, metavar="TEMPLATE", help="The brief that all rows share.")
@option("--tab", metavar="NAME", help="The workbook's tab to read. Default: its first table.")
@options.encoding
@option("--check", metavar="COLUMN", multiple=True, help=_CHECK)
@options.critic
@option("--draft", metavar="COLUMN", multiple=True, help="Mend this column's texts, and write those that it lacks.")
@option("--skip-invalid", is_flag=True, help="Run even if some rows make no brief.")
@option("--retry-rejected", is_flag=True, help="Try the rejected rows again.")
@options.model
@options.writer_model
@options.max_rounds
@options.judge
@options.timeout
@option("--dry-run", is_flag=True, help="Validate, and estimate calls, tokens and price.")
@option("--max-cost", type=float, metavar="USD", help="Stop this run before it spends more.")
@option("--max-tokens", type=int, help="Stop this run before it uses more.")
@option("--concurrency", type=int, help=_CONCURRENCY)
@_rpm
@option("--temporal", metavar="HOST:PORT", help="Send the rows to workers, by Temporal.")
@options.as_json
@options.trace
def batch(sheet: Path, brief: Path | None, retry_rejected: bool, as_json: bool, trace: Path, **given: Any) -> Exit:
    """Write or check one text for each row of a sheet. The same command resumes where it stopped."""
    from arbitre.batch import Limits, ModelOptions, Source, Template
    from arbitre.batch.destination import Destination
    from arbitre.batch.estimate import estimate
    from arbitre.cli.output.batch import show_estimate, show_store

    max_cost = None if given["max_cost"] is None else Decimal(str(given["max_cost"]))
    limits = Limits(given["concurrency"], given["rpm"], max_cost, given["max_tokens"])
    template = Template.load(brief, encoding=given["encoding"]) if brief else Template()
    asked = {key: given[key] for key in ("tab", "check", "draft", "skip_invalid", "encoding", "output", "export")}
    source = Source(sheet, template, **asked, critic=bool(given["critic"]))
    given["model"] = given["critic"] or given["model"]
    models = ModelOptions(**{key: given[key] for key in ModelOptions.__match_args__})
    named = click.get_current_context().get_parameter_source("trace") is not ParameterSource.DEFAULT
    paths = {flag: given[key] for flag, key in (("-o", "output"), ("--export", "export")) if given[key]}
    files = Destination.of(list(paths.values()), sheet, trace, named=named)
    if given["dry_run"]:
        expected = estimate(source, models, retry_rejected=retry_rejected, store=files[0].store if files else None)
        if files:
            show_store(files[0])
        show_estimate(expected, models.max_rounds, as_json=as_json)
        return Exit.OK
    if not files:
        raise UsageError(message("command.no_output"))
    for flag, path in paths.items():
        others = (one for name, one in paths.items() if name != flag)
        _require_usable(flag, path, sheet, brief, files[0].trace, files[0].store, *others)
    plan, summary = _run(source, models, limits, files, retry=retry_rejected, as_json=as_json)
    if summary.stopped == "interrupted":
        return Exit.INTERRUPTED
    if summary.failure or (summary.counts["failed"] and summary.stopped != "budget"):
        return Exit.MODEL_FAILED
    return Exit.OK if summary.counts["accepted"] == plan.batch.size else Exit.REFUSED


@click.command()
@option("--temporal", metavar="HOST:PORT", required=True, help="The Temporal server.")
@options.model
@options.writer_model
@option("--concurrency", default=8, help="Rows at a time.")
@_rpm
def worker(temporal: str, model: str | None, writer_model: str | None, concurrency: int, rpm: float | None) -> None:
    """Do the rows of 'batch --temporal', with this machine's keys. Its models serve the batches that name none."""
    import asyncio

    from arbitre.batch import Limits, ModelOptions
    from arbitre.batch.cluster.worker import work_until_signalled

    models, limits = ModelOptions(model, writer_model), Limits(concurrency, rpm)
    asyncio.run(work_until_signalled(temporal, models, limits, terminal.note))


def _require_usable(flag: str, output: Path, *others: Path | None) -> None:
    from arbitre.files.atomic import require_writable
    from arbitre.files.sharing import is_same_file
    from arbitre.files.sheets.writer import format_of

    if flag == "-o":  # An export may keep whatever extension the sheet has.
        format_of(output)
    for other in filter(None, others):
        if is_same_file(output, other):
            raise UsageError(message("command.would_overwrite", flag=flag, output=output, other=other))
    require_writable(output)


def _run(
    source: "Source",
    models: "ModelOptions",
    limits: "Limits",
    files: "list[Destination]",
    *,
    retry: bool,
    as_json: bool,
) -> "tuple[Plan, Summary]":
    """Run the batch and write its files. The summary has the counts of those, with what people did to the rows."""
    from arbitre.batch import prepare
    from arbitre.batch.likeness import compare
    from arbitre.batch.runner import bring_up_to_date
    from arbitre.cli.output.batch import reading, show_plan, show_store, show_summary, watch
    from arbitre.cores import MOST_PROCESSES, Cores
    from arbitre.review.delivery import deliver
    from arbitre.review.likeness import likeness_of
    from arbitre.review.rows import open_reviewed

    store, trace = files[0].store, files[0].trace
    # Beside a model, one process is enough: it compares the texts while this one writes them out.
    most = (limits.concurrency or MOST_PROCESSES) if source.check and not source.critic else 1
    with Cores(0 if limits.concurrency == 1 else most) as cores:
        with reading(source.sheet) as status:
            plan = prepare(
                source, models, store=store, on_progress=lambda rows: cores.expect(rows, partial(compare, ()))
            )
            for file in files:
                file.remember()
            changes = bring_up_to_date(plan, trace, lambda done: status.update(f"{done}/{plan.batch.size}"))
        show_store(files[0])
        show_plan(plan, changes)
        summary = watch(plan, limits, cores, retry_rejected=retry, trace=trace)
        with open_reviewed(plan.batch.id, store, trace) as reviewed:
            likeness = cores.submit(likeness_of, plan.batch.id, store, trace)
            delivery = deliver(reviewed, source, files, retried=retry)
            summary = replace(summary, counts=delivery.counts)
            show_summary(plan, summary, reviewed, likeness.result(), delivery, changes, as_json=as_json)
    return plan, summary
