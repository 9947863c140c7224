"""The submitter's side."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from decimal import Decimal
from typing import Any

from temporalio.client import Client, WorkflowFailureError, WorkflowHandle
from temporalio.common import RawValue, WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError

from arbitre.batch import jobs
from arbitre.batch.cluster import connection, wire
from arbitre.batch.cluster.workflow import ATTEMPTS, RowWorkflow
from arbitre.batch.records import load
from arbitre.batch.types import WORKERS_MODEL, Job, ModelOptions, RowRunner
from arbitre.brief import saved
from arbitre.errors import UsageError
from arbitre.languages.messages import message, reader
from arbitre.models.budget import Account, Amount, current_account
from arbitre.models.usage import Failure, Usage
from arbitre.secrets import redact
from arbitre.serialize import dumps
from arbitre.store import format_1
from arbitre.trace import Sink
from arbitre.workshop.result import Purpose, Result


@asynccontextmanager
async def open_runner(options: ModelOptions, purpose: Purpose) -> AsyncIterator[RowRunner]:
    if not all(isinstance(model, str | None) for model in (options.model, options.writer_model)):
        raise UsageError(message("batch.model_object"))
    critic, writer = (
        None if options.names[role] == WORKERS_MODEL else options.names[role] for role in ("critic", "writer")
    )
    specs = wire.ModelSpecs(critic, writer, options.max_rounds, options.judge, options.timeout)
    address = options.temporal or ""
    client = await connection.connect(address, quiet=True)

    async def do(job: Job, sink: Sink) -> Result:
        account = current_account()
        if not await account.reserve(allowance := account.held):
            return jobs.failed(Failure("budget", message("batch.no_room")))
        try:
            return await send(job, allowance, account, sink)
        except UsageError as error:
            return jobs.failed(Failure("too_long", str(error)))
        except RPCError as error:
            # Not a failed row: a worker may still finish it, and the next run must ask for the same workflow.
            raise connection.refusal(address, error) from None
        finally:
            account.release()

    async def send(job: Job, allowance: Amount, account: Account, sink: Sink) -> Result:
        terms: dict[str, object] = {"allowance": (allowance.tokens, allowance.cost)} if allowance else {}
        if job.draft or purpose != "write":
            terms |= {"draft": job.draft, "purpose": purpose, "doubts": job.doubts}
        packed = wire.pack(brief=saved(job.brief), casting=specs, reader=reader(), **terms)
        workflow, cause = await _submit(client, job.id, packed), None
        try:
            await workflow.result()
        except WorkflowFailureError as error:
            cause = error.cause.__cause__ or error.cause
        row, report = await wire.read(workflow)
        if not report:
            account.count(Usage(), None)
            return jobs.failed(Failure("crashed", message("batch.workers_failed", cause=cause)))
        return _collect(row, report, account, sink)

    yield do


async def _submit(client: Client, name: str, row: RawValue) -> WorkflowHandle[RowWorkflow, None]:
    """A row that an interrupted run had sent is found by its name, running or finished, and not paid for again."""
    try:
        return await client.start_workflow(
            RowWorkflow.run,
            row,
            id=name,
            task_queue=connection.queue(),
            id_reuse_policy=WorkflowIDReusePolicy.ALLOW_DUPLICATE_FAILED_ONLY,
        )
    except WorkflowAlreadyStartedError:
        return client.get_workflow_handle(name)


def _collect(row: dict[str, Any], report: dict[str, Any], account: Account, sink: Sink) -> Result:
    """Return the row's result, and put what its workers did in the trace and the account."""
    brief = json.loads(redact(dumps(row["brief"])))
    sink([event | {"brief": brief} if "brief" in event else event for event in report["events"]])
    if "result" in report:
        # A row that was sent before an upgrade is collected as the earlier release wrote it.
        result = load(Result, format_1.with_codes(dumps(report["result"])))
    else:
        lost = jobs.failed(Failure("crashed", message("batch.workers_lost", attempts=ATTEMPTS)))
        result = replace(lost, usage=load(Usage, dumps(report["usage"])))
    tokens, cost, uncounted = report.get("bill") or (0, 0, 0)
    # The bill may be from a run that was interrupted, under another budget.
    billed = account.budget.measure(Usage(0, tokens, 0, Decimal(cost)))
    account.count(result.usage, billed.at_least(account.budget.measure(result.usage)), uncounted)
    return result
