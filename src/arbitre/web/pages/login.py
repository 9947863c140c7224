"""What a visitor's browser remembers: that it has shown the token, and which language it reads."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from arbitre import languages
from arbitre.web.pages.render import LANGUAGE_COOKIE, PageDep, Refusal
from arbitre.web.security import COOKIE, PAGE, SIGN_IN, cookie_for, same_secret
from arbitre.web.settings import SettingsDep

_A_YEAR = 365 * 24 * 3600

router = APIRouter()


@router.get("/token")
def token_form(page: PageDep, settings: SettingsDep, back: str = "") -> Response:
    return page.show("token.html", wrong=False) if settings.token else _back_to(back)


@router.post("/token")
def sign_in(
    request: Request, page: PageDep, settings: SettingsDep, token: Annotated[str, Form()] = "", back: str = ""
) -> Response:
    """The token comes in a body, since an address is kept by histories and logs."""
    if not settings.token or not same_secret(token.strip(), settings.token):
        return page.show("token.html", 401, wrong=True)
    response = _back_to(back)
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, cookie_for(settings.token), httponly=True, samesite="lax", secure=secure)
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse(SIGN_IN, 303)
    response.delete_cookie(COOKIE)
    return response


@router.get("/language/{code}")
def choose_language(code: str, back: str = "") -> Response:
    if code not in languages.CODES:
        raise Refusal(404, "not_found")
    response = _back_to(back)
    response.set_cookie(LANGUAGE_COOKIE, code, max_age=_A_YEAR, samesite="lax")
    return response


def _back_to(link: str) -> Response:
    """Return the way to a path of this page, or else to its home. A browser would follow ".." out of it."""
    path = unquote(link.partition("?")[0])
    is_ours = link.startswith(f"{PAGE}/") and ".." not in path
    return RedirectResponse(link if is_ours else "/", 303)
