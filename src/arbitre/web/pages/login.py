"""What a visitor's browser remembers: that it has shown the token, and which language it reads."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from arbitre import languages
from arbitre.web.pages.render import LANGUAGE_COOKIE, PageDep, Refusal
from arbitre.web.security import COOKIE, PAGE, pass_for, same_secret
from arbitre.web.settings import SettingsDep

_A_YEAR = 365 * 24 * 3600

router = APIRouter()


@router.get("/token")
def door(page: PageDep, settings: SettingsDep) -> Response:
    return page.show("token.html", wrong=False) if settings.token else RedirectResponse("/", 303)


@router.post("/token")
def enter(request: Request, page: PageDep, settings: SettingsDep, token: Annotated[str, Form()] = "") -> Response:
    """The token comes in a body, since an address is kept by histories and logs."""
    if not settings.token or not same_secret(token.strip(), settings.token):
        return page.show("token.html", 401, wrong=True)
    response = RedirectResponse("/", 303)
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, pass_for(settings.token), httponly=True, samesite="lax", secure=secure)
    return response


@router.get("/language/{code}")
def choose_language(code: str, back: str = "") -> Response:
    if code not in languages.CODES:
        raise Refusal(404, "not_found")
    response = RedirectResponse(back if back.startswith(f"{PAGE}/") else "/", 303)
    response.set_cookie(LANGUAGE_COOKIE, code, max_age=_A_YEAR, samesite="lax")
    return response
