"""Doing one row. This is the same on the submitter's machine and on a worker."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager

from arbitre import checks
from arbitre.batch.pace import Pace
from arbitre.batch.types import ModelOptions
from arbitre.brief import Brief
from arbitre.errors import FileError
from arbitre.models.usage import Failure, Usage
from arbitre.secrets import redact
from arbitre.trace import Run
from arbitre.workshop.drafts import Draft, fields_of, joined
from arbitre.workshop.result import Purpose, Result

Writer = Callable[[Brief, Run, Draft, tuple[str, ...]], Awaitable[Result]]


@asynccontextmanager
async def open_writer(options: ModelOptions, pace: Pace, purpose: Purpose) -> AsyncIterator[Writer]:
    from arbitre.models.registry import Models
    from arbitre.workshop.api import Workshop

    async with Models(options.model, options.writer_model, timeout=options.timeout, pace=pace) as models:
        workshop = Workshop(models, max_rounds=options.max_rounds, judge=options.judge, purpose=purpose)

        async def write(brief: Brief, run: Run, draft: Draft, doubts: tuple[str, ...]) -> Result:
            try:
                return await workshop.run(brief, run, draft=draft, doubts=doubts)
            except FileError:
                raise  # The trace cannot be written, for this row or any other.
            except Exception as error:  # noqa: BLE001 (whatever one row does, the others go on)
                return failed(Failure("crashed", redact(f"{type(error).__name__}: {error}")[:500]), run.id)

        yield write


def check(texts: str | Mapping[str, str], brief: Brief, run: Run) -> Result:
    """Return the result of the checks alone, for a text that exists."""
    verdict = checks.check(texts, brief)
    result = Result(
        status="accepted" if verdict.passed else "rejected",
        text=joined(texts),
        fields=fields_of(texts),
        rounds=0,
        findings=verdict.findings,
        evidence=verdict.evidence,
        history=(),
        usage=Usage(),
        reason=None,
        decided_by="arbiter",
        models={},
        failure=None,
        run=run.id,
        sentences=verdict.sentences,
    )
    run.start("check", checks.VERSION, brief)
    run.verdict(texts, verdict)
    run.record("end", status=result.status, text=result.text, fields=result.fields)
    return result


def failed(failure: Failure, run: str = "") -> Result:
    return Result("failed", "", {}, 0, (), (), (), Usage(), failure.message, "arbiter", {}, failure, run)
