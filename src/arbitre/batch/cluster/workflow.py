"""The whole of what Temporal runs. It retries a lost worker; a model's own failures are results, not errors."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RawValue, RetryPolicy

ACTIVITY = "arbitre.write"
HEARTBEAT = timedelta(seconds=10)
"""A worker that is silent for this long is taken for dead."""
ATTEMPTS = 5

_LONGEST_ROW = timedelta(hours=6)


@workflow.defn(name="arbitre.row", sandboxed=False)  # Nothing here can be other than deterministic.
class RowWorkflow:
    @workflow.run
    async def run(self, row: RawValue) -> None:
        """The row is not passed on, nor its outcome returned: Temporal would store each a second time."""
        await workflow.execute_activity(
            ACTIVITY,
            start_to_close_timeout=_LONGEST_ROW,
            heartbeat_timeout=HEARTBEAT,
            retry_policy=RetryPolicy(maximum_attempts=ATTEMPTS),
        )
