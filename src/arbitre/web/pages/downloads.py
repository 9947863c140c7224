"""A batch's two files: the one to import, and the report."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from tempfile import mkdtemp
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from arbitre.batch import Batch, columns, shop_file
from arbitre.batch.originals import reopened
from arbitre.batch.shop import recognised
from arbitre.web.jobs import JobsDep
from arbitre.web.pages.batch_address import opened_for_review
from arbitre.web.pages.render import PageDep, Refusal
from arbitre.web.settings import SettingsDep

_TAKE_ONLY_CSV = ("shopify", "woocommerce")

router = APIRouter(prefix="/batches/{batch_id}")


@router.get("/download.{kind}")
def report(
    batch_id: str, kind: Literal["xlsx", "csv", "tsv", "ods", "jsonl", "json"], settings: SettingsDep, jobs: JobsDep
) -> Response:
    with opened_for_review(settings, jobs, batch_id) as (_, reviewed), _file(f".{kind}") as path:
        reviewed.export(path, settings.store)
        return _sent(path, reviewed.batch, "arbitre")


@router.get("/import")
def to_import(batch_id: str, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    """What the file holds is known only once it is made, so a header says it for the page to show."""
    with (
        opened_for_review(settings, jobs, batch_id) as (database, reviewed),
        reopened(database, reviewed.batch) as source,
    ):
        layout = reviewed.batch.layout
        if not (source and is_importable(reviewed.batch)):
            raise Refusal(409, "no_original")
        suffix = PurePath(layout.name).suffix
        suffix = suffix if suffix.isascii() and suffix[1:].isalnum() and len(suffix) < 10 else layout.dialect.extension
        with _file(".csv" if recognised(layout.columns) in _TAKE_ONLY_CSV else suffix) as path:
            shipped = shop_file.write(batch_id, source, path, reviewed.publishable, settings.store)
            response = _sent(path, reviewed.batch, "import")
    said = [page.say("shop.shipped", count=shipped.written), *shipped.notes]
    response.headers["Arbitre-Notes"] = quote("\n".join(said)[:2000], errors="replace")
    return response


def is_importable(batch: Batch) -> bool:
    """Return whether the sheet has a place for each text, and none of the report's columns, which a shop refuses."""
    targets = batch.layout.targets
    has_places = bool(targets) and all(one.index is not None or one.marked for one in targets)
    return has_places and not columns.from_earlier_run(batch.layout.columns)


@contextmanager
def _file(suffix: str) -> Iterator[Path]:
    """Yield a path in a folder that outlives the block, unless that fails."""
    folder = mkdtemp(prefix="arbitre-")
    try:
        yield Path(folder, f"download{suffix}")
    except BaseException:
        shutil.rmtree(folder)
        raise


def _sent(path: Path, batch: Batch, ending: str) -> Response:
    name = f"{PurePath(batch.layout.name).stem}-{ending}{path.suffix}"
    return FileResponse(path, filename=name, background=BackgroundTask(shutil.rmtree, path.parent))
