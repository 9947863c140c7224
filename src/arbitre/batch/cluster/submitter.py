"""The submitter's side."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from decimal import Decimal

from temporalio.client import Client, WorkflowFailureError
from temporalio.common import WorkflowIDReusePolicy
from temporalio.exceptions import ApplicationError, WorkflowAlreadyStartedError
from temporalio.service import RPCError

from arbitre.batch import jobs
from arbitre.batch.cluster import wire
from arbitre.batch.cluster.workflow import ATTEMPTS, RowWorkflow
from arbitre.batch.records import load
from arbitre.batch.types import WORKERS_MODEL, Job, ModelOptions, RowRunner
from arbitre.brief import saved
from arbitre.errors import UsageError
from arbitre.languages.messages import message, reader
from arbitre.models.budget import Account, Amount, current_account
from arbitre.models.usage import Failure, Usage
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
    client = await wire.connect(options.temporal or "", quiet=True)

    async def do(job: Job, sink: Sink) -> Result:
        account = current_account()
        for _ in range(ATTEMPTS):
            if not await account.reserve(allowance := account.held):
                return jobs.failed(Failure("budget", message("batch.no_room")))
            try:
                if result := await send(job, allowance, account, sink):
                    return result
            finally:
                account.release()
        return jobs.failed(Failure("crashed", message("batch.workers_lost", attempts=ATTEMPTS)))

    async def send(job: Job, allowance: Amount, account: Account, sink: Sink) -> Result | None:
        """Return the row's result, or None if a worker was lost with its allowance."""
        terms: dict[str, object] = {"allowance": (allowance.tokens, str(allowance.cost))} if allowance else {}
        if job.draft or purpose != "write":
            terms |= {"draft": job.draft, "purpose": purpose, "doubts": job.doubts}
        try:
            version = wire.TERMS_VERSION if terms else wire.FORMAT_VERSION
            packed = wire.pack(version=version, brief=saved(job.brief), casting=specs, reader=reader(), **terms)
            outcome = wire.unpack(await _submit(client, job.id, packed))
        except UsageError as error:
            return jobs.failed(Failure("too_long", str(error)))
        except WorkflowFailureError as error:
            cause = error.cause.__cause__ or error.cause
            kind, details = (cause.type, cause.details) if isinstance(cause, ApplicationError) else (None, ())
            if kind != wire.CUT_SHORT:
                account.count(Usage(), None)
                crash = Failure("crashed", message("batch.workers_failed", cause=cause))
                return None if kind == wire.LOST else jobs.failed(crash)
            outcome = wire.unpack(details[0])
        except RPCError as error:
            # Not a failed row: a worker may still finish it, and the next run must ask for the same workflow.
            raise UsageError(
                message("batch.temporal_failed", address=options.temporal, cause=error.message.rstrip("."))
            ) from None
        sink(outcome["events"])
        # A row that was sent before an upgrade is collected as the earlier release wrote it.
        result = load(Result, format_1.with_codes(dumps(outcome["result"])))
        tokens, cost, uncounted = outcome.get("bill") or (0, 0, 0)
        # The bill may be from a run that was interrupted, under another budget.
        billed = account.budget.measure(Usage(0, tokens, 0, Decimal(cost)))
        account.count(result.usage, billed.at_least(account.budget.measure(result.usage)), uncounted)
        return result

    yield do


async def _submit(client: Client, name: str, job: bytes) -> bytes:
    """A row that an interrupted run had sent is found by its name, running or finished, and not paid for again."""
    try:
        handle = await client.start_workflow(
            RowWorkflow.run,
            job,
            id=name,
            task_queue=wire.queue(),
            id_reuse_policy=WorkflowIDReusePolicy.ALLOW_DUPLICATE_FAILED_ONLY,
        )
    except WorkflowAlreadyStartedError:
        handle = client.get_workflow_handle_for(RowWorkflow.run, name)
    return await handle.result()
