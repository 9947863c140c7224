"""Each request's messages are in its reader's language. The threads and the jobs that it starts inherit that."""

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from arbitre.languages import DEFAULT
from arbitre.languages.messages import read_in
from arbitre.web.pages.render import Page
from arbitre.web.security import PAGE


class Language:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The API answers programs, so it keeps to English whatever they accept."""
        on_page = scope["type"] == "http" and (scope["path"] == "/" or scope["path"].startswith(f"{PAGE}/"))
        with read_in(Page(Request(scope)).language if on_page else DEFAULT, on_page=on_page):
            await self._app(scope, receive, send)
