"""What every request passes before it reaches a route, and the headers that every response leaves with."""

import hmac
import ipaddress
import re
from urllib.parse import quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arbitre.languages.messages import message
from arbitre.web.settings import Settings

MAX_BODY = 4_000_000
MAX_UPLOAD = 50_000_000

PAGE = "/page"
"""The prefix of the routes that only the review page uses."""
STATIC = f"{PAGE}/static"
SIGN_IN = f"{PAGE}/token"
SIGN_OUT = f"{PAGE}/sign-out"
UPLOADS = f"{PAGE}/uploads/"
COOKIE = "arbitre_access"

_OPEN = (f"{STATIC}/", f"{PAGE}/language/")
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under "no-referrer", a browser would send the page's own forms with "Origin: null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def same_secret(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def cookie_for(token: str) -> str:
    """Return what a browser keeps in its cookie, so that the token itself is stored nowhere."""
    return hmac.new(token.encode(), b"arbitre page", "sha256").hexdigest()


class Security:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._token = settings.token
        self._hosts = {host.lower() for host in settings.hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            limit = _limit(scope["path"])
            handler = self._refusal(Request(scope), limit) or RequestBodyLimitMiddleware(self._app, limit)
            await handler(scope, receive, _with_headers(send, scope["path"]))

    def _refusal(self, request: Request, limit: int) -> Response | None:
        path = request.scope["path"]
        if not self._knows_host(request):
            return _refuse(403, message("server.unknown_host"))
        if _is_foreign(request):
            return _refuse(403, message("server.foreign"))
        if not (self._has_token(request) or path in (SIGN_IN, SIGN_OUT) or path.startswith(_OPEN)):
            if request.method == "GET" and (path == "/" or path.startswith(f"{PAGE}/")):
                link = f"{quote(path)}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
                return RedirectResponse(SIGN_IN if path == "/" else f"{SIGN_IN}?{urlencode({'back': link})}", 303)
            refusal = _refuse(401, message("server.no_token"))
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        # The middleware would answer this in plain text, where the API promises JSON.
        length = request.headers.get("content-length", "")
        if length.isdecimal() and float(length) > limit:
            return _refuse(413, too_large(path))
        return None

    def _knows_host(self, request: Request) -> bool:
        """Return whether Host names this server. A site that points its name here (DNS rebinding) sends that name."""
        match = _HOST.fullmatch(request.headers.get("host", "").lower())
        if not match:
            return False
        name = match["v6"] or match["name"]
        reached = (request.scope.get("server") or ("",))[0]
        return is_loopback(name) or name in self._hosts or name == reached

    def _has_token(self, request: Request) -> bool:
        if self._token is None:
            return True
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return same_secret(given.strip(), self._token)
        return same_secret(request.cookies.get(COOKIE, ""), cookie_for(self._token))


def _is_foreign(request: Request) -> bool:
    """Return whether another site, or another port, sent the request. Following a link is allowed."""
    headers = request.headers
    host = headers["host"].lower()
    if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
        return True
    follows_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_link


def _with_headers(send: Send, path: str) -> Send:
    caching = "no-cache" if path.startswith(f"{STATIC}/") else "no-store"

    async def sent(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update({**_HEADERS, "Cache-Control": caching})
        await send(message)

    return sent


def _limit(path: str) -> int:
    return MAX_UPLOAD if path.startswith(UPLOADS) else MAX_BODY


def too_large(path: str) -> str:
    return message("server.too_large", limit=_limit(path))


def _refuse(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
