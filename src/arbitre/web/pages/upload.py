"""From a file to a batch: a new one, or a newer version of one that exists.

The browser keeps the sheet and sends it again at each step, so nothing waits on the server for a visitor who left.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import islice
from sqlite3 import Connection
from typing import Annotated

from fastapi import APIRouter, Form, Response

from arbitre.batch import Batch, Plan, Records, Source, Template, prepare
from arbitre.batch.estimate import estimate
from arbitre.batch.intake import Intake, take
from arbitre.batch.originals import on_disk, recipe_of
from arbitre.batch.shop import recognised
from arbitre.batch.spending import keep_ceiling
from arbitre.brief import presets
from arbitre.errors import ArbitreError
from arbitre.files.sheets import Sheet
from arbitre.secrets import redact
from arbitre.serialize import digest
from arbitre.store import originals, results
from arbitre.store import templates as saved
from arbitre.store.database import connect
from arbitre.web.bodies import reply
from arbitre.web.jobs import JobsDep
from arbitre.web.pages import templates
from arbitre.web.pages.batch_address import CHANGED, address, opened
from arbitre.web.pages.render import PageDep, Refusal
from arbitre.web.pages.running import idle, launch, options_of, unit_of
from arbitre.web.pages.upload_forms import NewerForm, UploadForm, name_of, texts_of
from arbitre.web.runs import BatchRun
from arbitre.web.settings import Settings, SettingsDep

MAX_ROWS = 100_000
PRICED_AT_ONCE = 500
"""The most rows that a request waits for, to give their price."""
_SAMPLE = 50
"""The rows in which an example of each column is sought."""

router = APIRouter(prefix="/uploads")

_Upload = Annotated[UploadForm, Form()]


@router.post("/columns")
def columns(form: _Upload, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    """Show what a run would make of the sheet. Choices that were made for another sheet are passed over."""
    with jobs.place(), _uploaded(form, settings) as source, connect(settings.store) as database, ExitStack() as stack:
        sheet = stack.enter_context(source.open())
        tabs = [sheet.origin.tab, *sheet.origin.other_tabs]
        if form.tab in tabs[1:]:
            sheet = stack.enter_context(replace(source, tab=form.tab).open())
        _require_size(sheet.size)
        picked = saved.find(database, form.saved)
        form.saved = "" if picked is None else form.saved
        form.check, form.column = (one if one in sheet.columns else "" for one in (form.check, form.column))
        given, intake, problem = _foreseen(form, source, sheet, settings)
        first, shop = list(islice(sheet.rows(), _SAMPLE)), intake.recipe.preset
        relatives = map(Records(database).batch, intake.relatives(database))
        return page.show(
            "sheet_columns.html",
            form=form,
            sheet=sheet,
            tabs=tabs,
            sample=[next(filter(None, cells), "") for cells in zip(*(row.cells for row in first), strict=True)],
            intake=intake,
            problem=problem,
            given=given,
            offered=_offered(shop, sheet) if shop else (),
            saved=saved.names(database),
            picked=picked,
            twin=next((one for one in Records(database).batches() if _is_of(one, sheet)), None),
            earlier=next((one for one in relatives if _has_columns_of(one, sheet)), None),
        )


@router.post("/start")
def start(form: _Upload, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    """Whatever costs a call is shown with its price first, and starts only once that is confirmed."""
    options, ceiling = options_of(settings), form.ceiling()
    template = Template.of(form.chosen(form.given(settings)))
    with jobs.place(), _uploaded(form, settings) as uploaded, connect(settings.store) as database:
        source = replace(uploaded, template=template, tab=form.tab or None, check=form.checked(template), batch="new")
        with take(source, options) as intake:
            _require_size(intake.size)
            batch_id = _free_id(database, intake.fingerprint)
            reading = [batch_id] if (run := jobs.batches.get(batch_id)) and not run.done() else []
            for existing in (*reading, *originals.with_fingerprint(database, intake.fingerprint)):
                return reply({"next": address(existing, again="yes")})
            intake.require_a_brief(database)
            source, known, follows = replace(source, batch=batch_id), set(intake.notes), intake.follows(database)
        # The job prices what would take long: a large sheet, or texts that must first be brought up to date.
        is_priced = not follows and intake.size <= PRICED_AT_ONCE
        if is_priced and not (form.confirmed or form.check):
            expected = estimate(source, options, store=settings.store)
            if expected.most.calls:
                notes = [note for note in expected.notes if note not in known]
                shown = {"estimate": expected, "notes": notes, "unit": unit_of(expected.models)}
                return reply({"html": page.html("estimate.html", writer=settings.model_of("writer"), **shown)})
        run = _run(source, source.sheet.read_bytes(), intake.size, settings, confirmed=is_priced)
    with idle(batch_id, settings, jobs), connect(settings.store) as database:
        keep_ceiling(database, batch_id, ceiling)
        launch(batch_id, run, jobs)
    return reply({"next": address(batch_id, change=CHANGED) if follows else address(batch_id)})


@router.post("/newer/{batch_id}")
def newer(
    batch_id: str, form: Annotated[NewerForm, Form()], page: PageDep, settings: SettingsDep, jobs: JobsDep
) -> Response:
    """The file is only tried here. The batch's job reads its items, and ends before anything is paid for."""
    options, content, name = options_of(settings), form.sheet.file.read(), name_of(form.sheet)
    with jobs.place(), opened(settings, batch_id) as (database, batch), on_disk(content) as path:
        if not (recipe := recipe_of(database, batch_id)):
            raise Refusal(409, "no_original")
        source = recipe.source(path, batch_id, name, settings.encoding)
        with source.open() as read:
            _require_size(read.size)
            if not _has_columns_of(batch, read):
                raise Refusal(422, "other_sheet", name=name)
            gone = set(batch.layout.columns) - set(read.columns)
            source = replace(source, template=form.chosen(source.template, gone))
            intake = Intake(read, source, options)
            if batch_id in originals.with_fingerprint(database, intake.fingerprint):
                raise Refusal(409, "same_file", name=name)
            intake.require_a_brief(database)
            if not form.seen and (added := [one for one in intake.facts if one not in batch.layout.columns]):
                return reply({"html": page.html("batch_columns.html", columns=added)})
    with idle(batch_id, settings, jobs):
        launch(batch_id, _run(source, content, read.size, settings, confirmed=False), jobs)
    return reply({"next": address(batch_id, change=CHANGED)})


@router.post("/template")
def save(form: _Upload, page: PageDep, settings: SettingsDep) -> Response:
    name = templates.keep(settings, form, form.chosen(form.given(settings)), based_on=form.saved)
    return reply({"said": page.say("templates.saved", name=name)})


def _run(source: Source, content: bytes, size: int, settings: Settings, *, confirmed: bool) -> BatchRun:
    """Return the job that reads a file into its batch."""

    def planner(on_progress: Callable[[int], None]) -> Plan:
        with on_disk(content) as path:
            read = replace(source, sheet=path)
            return prepare(read, options_of(settings), store=settings.store, on_progress=on_progress)

    return BatchRun(planner, source.name or "", size, settings.trace, confirmed=confirmed)


def _foreseen(
    form: UploadForm, source: Source, sheet: Sheet, settings: Settings
) -> tuple[Template, Intake, str | None]:
    """Return the template before the ticks, and the sheet as it reads it. A faulty one leaves the sheet on show."""
    try:
        keys = form.given(settings)
        given = Template.of(keys)
        is_shop = recognised(sheet.columns) and keys.get("extends") != presets.NONE
        # Which of a shop's texts are written changes nothing of what the model sees.
        template = given if is_shop else Template.of(form.model_copy(update={"shop": "", "hide": []}).chosen(keys))
        source = replace(source, template=template, check=form.checked(template))
        return given, Intake(sheet, source, options_of(settings)), None
    except ArbitreError as error:
        return Template(), Intake(sheet, replace(source, template=Template()), options_of(settings)), redact(str(error))


def _offered(shop: str, sheet: Sheet) -> list[str]:
    """Return the shop's texts that the sheet has a column for, and the description in any case."""
    usual = [presets.usual_name(one, presets.names_of(presets.preset(shop))) for one in sheet.columns]
    texts = enumerate(texts_of(shop).items())
    return [name for rank, (name, column) in texts if not rank or any(presets.match(column, one) for one in usual)]


def _is_of(batch: Batch, sheet: Sheet) -> bool:
    return (batch.layout.checksum, batch.layout.columns) == (sheet.origin.checksum, sheet.columns)


def _has_columns_of(batch: Batch, sheet: Sheet) -> bool:
    """Return whether the sheet has most of the batch's columns, or comes from its shop, which may rename them."""
    old = batch.layout.columns
    is_same_shop = recognised(old) is not None and recognised(old) == recognised(sheet.columns)
    return is_same_shop or len(set(old) & set(sheet.columns)) * 2 > len(old)


def _free_id(database: Connection, fingerprint: str) -> str:
    """Return an id that no batch has. One that began with this very file has kept its id under newer ones."""
    while results.batches(database, fingerprint[:12]):
        fingerprint = digest(fingerprint)
    return fingerprint[:12]


def _require_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(413, "too_many_rows", limit=MAX_ROWS)


@contextmanager
def _uploaded(form: UploadForm, settings: Settings) -> Iterator[Source]:
    with on_disk(form.sheet.file.read()) as path:
        yield Source(path, skip_invalid=True, name=name_of(form.sheet), encoding=settings.encoding)
