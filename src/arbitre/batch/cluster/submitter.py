"""The submitter's side."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from temporalio.client import Client, WorkflowFailureError
from temporalio.common import WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError

from arbitre.batch import jobs
from arbitre.batch.cluster import wire
from arbitre.batch.cluster.workflow import RowWorkflow
from arbitre.batch.records import load
from arbitre.batch.types import WORKERS_MODEL, Job, ModelOptions, RowRunner
from arbitre.brief import saved
from arbitre.errors import UsageError
from arbitre.models.usage import Failure
from arbitre.serialize import dumps
from arbitre.store import format_1
from arbitre.trace import Sink
from arbitre.workshop.result import Result


@asynccontextmanager
async def open_runner(options: ModelOptions) -> AsyncIterator[RowRunner]:
    if not all(isinstance(model, str | None) for model in (options.model, options.writer_model)):
        raise UsageError("a model object cannot be sent to a worker. Give a spec such as 'gemini:NAME'.")
    critic, writer = (
        None if options.names[role] == WORKERS_MODEL else options.names[role] for role in ("critic", "writer")
    )
    specs = wire.ModelSpecs(critic, writer, options.max_rounds, options.judge, options.timeout)
    client = await wire.connect(options.temporal or "", quiet=True)

    async def do(job: Job, sink: Sink) -> Result:
        try:
            outcome = wire.unpack(await _submit(client, job.id, wire.pack(brief=saved(job.brief), casting=specs)))
        except UsageError as error:
            return jobs.failed(Failure("too_long", str(error)))
        except WorkflowFailureError as error:
            cause = error.cause.__cause__ or error.cause
            return jobs.failed(Failure("crashed", f"the workers could not do this row: {cause}"))
        except RPCError as error:
            # Not a failed row: a worker may still finish it, and the next run must ask for the same workflow.
            raise UsageError(
                f"Temporal at {options.temporal} failed ({error.message.rstrip('.')}). Check the server and "
                "TEMPORAL_NAMESPACE, then run the same command again."
            ) from None
        sink(outcome["events"])
        # A row that was sent before an upgrade is collected as the earlier release wrote it.
        return load(Result, format_1.with_codes(dumps(outcome["result"])))

    yield do


async def _submit(client: Client, name: str, job: bytes) -> bytes:
    """A row that an interrupted run had sent is found by its name, running or finished, and not paid for again."""
    try:
        handle = await client.start_workflow(
            RowWorkflow.run,
            job,
            id=name,
            task_queue=wire.queue(),
            id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
        )
    except WorkflowAlreadyStartedError:
        handle = client.get_workflow_handle_for(RowWorkflow.run, name)
    return await handle.result()
