"""Templates, in the reader's language. Jinja escapes every value, so briefs and model output stay text."""

import re
from datetime import datetime
from decimal import Decimal
from functools import cache
from pathlib import PurePath
from typing import Annotated, Any
from unicodedata import category

from babel.dates import format_datetime
from babel.numbers import format_currency, format_decimal
from fastapi import Depends, Query, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from arbitre import languages
from arbitre.brief import parts
from arbitre.diff import changes
from arbitre.files.sheets.types import EXTENSIONS
from arbitre.serialize import dumps
from arbitre.text.markup import seen
from arbitre.text.words import count_characters, count_words
from arbitre.web.pages import highlights
from arbitre.web.security import PAGE
from arbitre.workshop.drafts import joined, text_of
from arbitre.workshop.evaluation import rubric

LANGUAGE_COOKIE = "arbitre_language"
PER_PAGE = 50
PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**9)]


class Refusal(Exception):
    """What the page will not do, as a key under `[refusals]`, so that it is said in the reader's language."""

    def __init__(self, status: int, key: str, **values: object) -> None:
        self.status, self.key, self.values = status, key, values


class Page:
    def __init__(self, request: Request) -> None:
        self._request = request
        asked = [
            request.cookies.get(LANGUAGE_COOKIE, ""),
            *re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", "").lower()),
        ]
        self.language = next((code for code in asked if code in languages.CODES), languages.DEFAULT)

    def say(self, key: str, **values: object) -> str:
        return languages.say(self.language, f"page.{key}", **values)

    def html(self, template: str, /, **values: object) -> str:
        settings = self._request.app.state.settings
        values |= {"has_token": bool(settings.token), "model_of": settings.model_of}
        text = _environment(self.language).get_template(template).render(values, url=self._request.url)
        # Half of a surrogate pair cannot be sent. One character replaces one, so that marks stay in place.
        return text.encode(errors="replace").decode()

    def show(self, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
        return HTMLResponse(self.html(template, **values), status)


PageDep = Annotated[Page, Depends(Page)]


def _exact_json(value: object) -> str:
    """Return the value as JSON, with escapes for characters that are invisible or that reverse a text."""
    return "".join(ascii(one)[1:-1] if category(one) in ("Cf", "Co") else one for one in dumps(value, indent=2))


@cache
def _environment(language: str) -> Environment:
    locale = languages.load(language, "page")["locale"]

    def say(key: str, **values: Any) -> str:
        """Return a message. `count` chooses its plural, and it can show that count as `n`."""
        written = format_decimal(values.get("count", 0), locale=locale)
        return languages.say(language, f"page.{key}", n=written, **values)

    def when(moment: str) -> str:
        return format_datetime(datetime.fromisoformat(moment).astimezone(), say("moment"), locale=locale)

    def dollars(cost: Decimal) -> str:
        """Return a price to the cent, unless that would show next to nothing."""
        return format_currency(cost, "USD", say("price"), locale, currency_digits=cost >= Decimal("0.1"))

    environment = Environment(
        loader=PackageLoader("arbitre.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        t=say,
        words=languages.load(language, "page"),
        language=language,
        languages={code: languages.load(code, "page")["own_name"] for code in languages.CODES},
        page=PAGE,
        sheet_types=",".join([*EXTENSIONS, ".txt", ".xlsm"]),
        marks=highlights,
        parts=parts,
        rubric=rubric,
        text_of=text_of,
        changes=changes,
    )
    environment.filters.update(
        when=when,
        number=lambda value: format_decimal(value, locale=locale),
        dollars=dollars,
        json=_exact_json,
        joined=joined,
        visible=seen,
        file_name=lambda name: PurePath(name).name,
        count_words=count_words,
        count_characters=count_characters,
    )
    return environment
