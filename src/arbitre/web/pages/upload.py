"""Starting, stopping and resuming a batch from the page.

The browser keeps the sheet and sends it again at each step, so nothing waits on the server for a visitor who left.
"""

import shutil
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import Field

from arbitre.batch import Batch, Limits, ModelOptions, Plan, Source, Summary, Template, open_records, prepare, run
from arbitre.batch.estimate import estimate
from arbitre.batch.runner import bring_up_to_date
from arbitre.brief.loader import MAX_BYTES, parse_keys
from arbitre.brief.private import private_columns
from arbitre.errors import FileError
from arbitre.files.sheets import open_sheet
from arbitre.files.text import decode
from arbitre.languages.messages import message
from arbitre.models.usage import price
from arbitre.review.rows import ReviewedBatch, open_reviewed
from arbitre.secrets import redact
from arbitre.web.bodies import Body, reply
from arbitre.web.jobs import Jobs, JobsDep
from arbitre.web.pages.forms import BriefForm
from arbitre.web.pages.render import PageDep, Refusal
from arbitre.web.pages.write import writer_of
from arbitre.web.security import PAGE
from arbitre.web.settings import Settings, SettingsDep

MAX_ROWS = 100_000

router = APIRouter()


class BudgetForm(Body):
    max_cost: Annotated[str, Field(pattern=r"^([0-9]{0,9}\.?[0-9]{1,9})?$")] = ""

    def limits(self) -> Limits:
        return Limits(max_cost=Decimal(self.max_cost) if self.max_cost else None)


class Launch(BriefForm, BudgetForm):
    sheet: UploadFile
    template: UploadFile | None = None
    check: str = ""
    """The column of texts to check; empty to write."""
    hide: list[str] = []  # noqa: RUF012 (pydantic copies it)
    confirmed: str = ""

    def as_template(self) -> Template:
        keys: dict[str, object] = {}
        if self.template and self.template.filename:
            name = _name(self.template)
            if (self.template.size or 0) > MAX_BYTES:
                raise FileError(message("server.large_template", name=name, limit=MAX_BYTES))
            keys = parse_keys(decode(self.template.file.read(), name=name), name=name)
        given = Template.of(keys | self.keys())
        return replace(given, layers=(*given.layers, {"hide": self.hide}))


@dataclass(frozen=True)
class Remainder:
    """What a batch that is not running has left to do."""

    left: int
    resumable: bool
    """Its results are filed under its models, so only a server with the same ones may add to them."""
    priced: bool
    stopped: str | None = None
    problem: str | None = None


@router.post("/uploads/columns")
def columns(sheet: UploadFile, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    with jobs.place(), _saved(sheet) as path, open_sheet(path, name=_name(sheet), encoding=settings.encoding) as opened:
        _require_size(opened.size)
        first = next(opened.rows(), None)
        sample, private = first.cells if first else (), private_columns(opened)
        return page.show("sheet_columns.html", sheet=opened, sample=sample, private=private)


@router.post("/uploads/start")
def start(form: Annotated[Launch, Form()], page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    """Whatever costs a call is shown with its price first, and starts only once that is confirmed."""
    options, limits = _options(settings), form.limits()
    with jobs.place(), _saved(form.sheet) as path:
        with open_sheet(path, name=_name(form.sheet), encoding=settings.encoding) as opened:
            _require_size(opened.size)
        checked = _checked(form.check, template := form.as_template())
        source = Source(path, template, check=checked, skip_invalid=True, name=opened.name, encoding=settings.encoding)
        if not (form.confirmed or checked):
            expected = estimate(source, options, store=settings.store)
            if expected.most.calls:
                return reply({"html": page.html("estimate.html", estimate=expected, writer=writer_of(settings))})
        plan = prepare(source, options, store=settings.store)
    return _run(plan, limits, settings, jobs)


@router.post("/batches/{batch_id}/resume")
def resume(batch_id: str, body: BudgetForm, settings: SettingsDep, jobs: JobsDep) -> Response:
    with open_records(settings.store) as records:
        batch = records.batch(batch_id)
    latest = jobs.batches.get(batch_id)
    if (latest and not latest.done()) or not _is_resumable(batch, settings):
        raise Refusal(409, "stale")
    return _run(Plan(batch, _options(settings), (), settings.store), body.limits(), settings, jobs)


@router.post("/batches/{batch_id}/stop")
def stop(batch_id: str, jobs: JobsDep) -> Response:
    if running := jobs.batches.get(batch_id):
        running.cancel()
    return reply({"next": f"{PAGE}/batches/{batch_id}"})


def progress(reviewed: ReviewedBatch, settings: Settings, ended: Future[Summary] | None) -> Remainder:
    standings = reviewed.standings()
    left = standings.get("pending", 0) + standings.get("failed", 0)
    prices = [price(name, 1, 1) for name in reviewed.batch.layout.models.values()]
    stopped = problem = None
    if ended is not None and not ended.cancelled():
        if error := ended.exception():
            problem = redact(str(error))
        else:
            summary = ended.result()
            stopped, problem = summary.stopped, summary.failure.message if summary.failure and left else None
    return Remainder(
        left=left,
        resumable=_is_resumable(reviewed.batch, settings),
        priced=None not in prices and any(prices),
        stopped=stopped,
        problem=problem,
    )


def _is_resumable(batch: Batch, settings: Settings) -> bool:
    return batch.layout.models.items() <= _options(settings).names.items()


def _run(plan: Plan, limits: Limits, settings: Settings, jobs: Jobs) -> Response:
    """A row that a person has written is left alone: their text would hide whatever a model wrote."""
    bring_up_to_date(plan, settings.trace)
    with open_reviewed(plan.batch.id, settings.store, settings.trace) as reviewed:
        written = reviewed.to_leave()
    jobs.batches[plan.batch.id] = jobs.start(lambda: run(plan, limits, leave=written, trace=settings.trace))
    return reply({"next": f"{PAGE}/batches/{plan.batch.id}"})


def _options(settings: Settings) -> ModelOptions:
    return ModelOptions(settings.model, settings.writer_model, settings.max_rounds, timeout=settings.timeout)


def _checked(column: str, template: Template) -> tuple[str, ...]:
    """With fields, the column holds the first; each of the others is in the column of its own name."""
    if not column:
        return ()
    return (f"{template.fields[0]}={column}",) if template.says("fields") and template.fields else (column,)


def _require_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(413, "too_many_rows", limit=MAX_ROWS)


def _name(upload: UploadFile) -> str:
    """Return the upload's name, for messages and for the list. It is never used as a path."""
    return "".join(filter(str.isprintable, PureWindowsPath(upload.filename or "").name[-200:])) or "sheet"


@contextmanager
def _saved(upload: UploadFile) -> Iterator[Path]:
    with TemporaryDirectory(prefix="arbitre-") as folder:
        path = Path(folder, "sheet")
        with path.open("wb") as file:
            shutil.copyfileobj(upload.file, file)
        yield path
