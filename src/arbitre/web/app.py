"""The application: guards, routes, and what becomes of an error."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import get_args

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arbitre.assistant.api import opening
from arbitre.errors import ArbitreError, FileError
from arbitre.models.registry import Models
from arbitre.models.specs import Role
from arbitre.review.actions import ReviewError
from arbitre.secrets import redact
from arbitre.store.database import connect
from arbitre.sync import run_sync
from arbitre.version import VERSION
from arbitre.web import api
from arbitre.web.bodies import explain, reply
from arbitre.web.jobs import Jobs
from arbitre.web.language import Language
from arbitre.web.pages import (
    ask,
    batch_list,
    batches,
    downloads,
    login,
    review,
    running,
    sample,
    streams,
    templates,
    texts,
    upload,
    write,
)
from arbitre.web.pages.render import Page, Refusal
from arbitre.web.security import PAGE, STATIC, UPLOADS, Security, too_large
from arbitre.web.settings import Settings
from arbitre.workshop.api import Workshop


def create_app(settings: Settings) -> FastAPI:
    run_sync(_try(settings))
    jobs = Jobs(settings)
    # Windows' registry may call a script or a style "text/plain", which a browser refuses, and a CSV a workbook.
    types = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".csv": "text/csv"}
    for suffix, media_type in types.items():
        mimetypes.add_type(media_type, suffix)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with jobs:
            yield

    app = FastAPI(
        title="arbitre",
        version=VERSION,
        summary="The model proposes, Python decides.",
        lifespan=lifespan,
        # Swagger UI and ReDoc load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
    )
    app.state.settings, app.state.jobs = settings, jobs
    app.include_router(api.router)
    for screen in (
        write,
        streams,
        texts,
        review,
        batch_list,
        batches,
        sample,
        upload,
        running,
        downloads,
        templates,
        ask,
        login,
    ):
        app.include_router(screen.router, prefix=PAGE, include_in_schema=False)
    app.add_api_route("/", lambda: RedirectResponse(f"{PAGE}/write"), include_in_schema=False)
    app.mount(STATIC, StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in (ArbitreError, HTTPException, Refusal, ReviewError, RequestValidationError):
        app.add_exception_handler(kind, _problem)
    app.add_middleware(Security, settings=settings)
    app.add_middleware(Language)
    return app


async def _try(settings: Settings) -> None:
    """A wrong option or a missing key should stop the command, not each request. Nothing is sent."""
    opening("?", settings.max_calls)
    with connect(settings.store):
        pass
    async with Models(settings.model, settings.writer_model, timeout=settings.timeout) as models:
        Workshop(models, max_rounds=settings.max_rounds)
        for role in get_args(Role):
            models.guard(role)


def _problem(request: Request, error: Exception) -> Response:
    page = Page(request)
    if isinstance(error, ReviewError):
        error = Refusal(422 if error.key in ("no_name", "no_reason") else 409, error.key, **error.values)
    if isinstance(error, Refusal):
        status, message = error.status, page.say(f"refusals.{error.key}", **error.values)
    elif isinstance(error, HTTPException):
        status = error.status_code
        message = too_large(request.scope["path"]) if status == 413 else error.detail
    elif isinstance(error, RequestValidationError):
        status, message = 422, explain(error.errors())
    else:
        # Uploads aside, a request names no file, so one that fails is the server's own.
        ours = isinstance(error, FileError) and not request.scope["path"].startswith(UPLOADS)
        status, message = 500 if ours else 422, redact(str(error))
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return page.show("problem.html", status, problem=page.say("refusals.not_found") if status == 404 else message)
    response = reply({"detail": message}, status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response
