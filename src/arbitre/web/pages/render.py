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
from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from arbitre import languages
from arbitre.brief import parts
from arbitre.diff import changes
from arbitre.models.specs import BUILTIN, Role, choose
from arbitre.serialize import dumps
from arbitre.text.markup import seen
from arbitre.text.words import count_characters, count_words
from arbitre.web.pages import highlights
from arbitre.web.security import PAGE
from arbitre.workshop.drafts import joined, text_of
from arbitre.workshop.evaluation import rubric

LANGUAGE_COOKIE = "arbitre_language"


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

    def has_model(self, role: Role) -> bool:
        """Return whether a language model plays that role on this server."""
        settings = self._request.app.state.settings
        return choose(role, settings.model, settings.writer_model).name != BUILTIN

    def html(self, template: str, /, **values: object) -> str:
        values["has_token"] = bool(self._request.app.state.settings.token)
        values["has_model"] = self.has_model
        text = _environment(self.language).get_template(template).render(values, url=self._request.url)
        # Half of a surrogate pair cannot be sent. One character replaces one, so that marks stay in place.
        return text.encode(errors="replace").decode()

    def show(self, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
        return HTMLResponse(self.html(template, **values), status)


PageDep = Annotated[Page, Depends(Page)]


def _exact_json(value: object) -> str:
    """Characters that are invisible, or that turn text around, are spelt out."""
    return "".join(ascii(one)[1:-1] if category(one) in ("Cf", "Co") else one for one in dumps(value, indent=2))


@cache
def _environment(language: str) -> Environment:
    locale = languages.load(language, "page")["locale"]

    def say(key: str, **values: Any) -> str:
        """Beside `count`, which chooses the plural, a message gets `n`: the count as this language writes it."""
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
