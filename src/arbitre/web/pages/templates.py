"""Saved templates: a form's choices under a name, for a later upload or for `arbitre batch --brief`."""

import re
from collections.abc import Mapping
from typing import Annotated
from urllib.parse import quote

import yaml
from fastapi import APIRouter, Response
from pydantic import Field

from arbitre.batch import Template
from arbitre.store import templates
from arbitre.store.database import connect
from arbitre.web.bodies import Body, reply
from arbitre.web.pages.forms import BriefForm
from arbitre.web.pages.render import PageDep, Refusal
from arbitre.web.settings import Settings, SettingsDep

router = APIRouter(prefix="/templates")


class Named(Body):
    name: Annotated[str, Field(max_length=100)] = ""

    def tidy_name(self) -> str:
        return "".join(filter(str.isprintable, " ".join(self.name.split())))


class Saving(BriefForm, Named):
    pass


@router.post("")
def save(body: Saving, page: PageDep, settings: SettingsDep) -> Response:
    name = keep(settings, body, body.keys())
    return reply({"name": name, "said": page.say("templates.saved", name=name)})


@router.get("/download")
def download(name: str, settings: SettingsDep) -> Response:
    text = yaml.safe_dump(keys_of(settings, name), allow_unicode=True, sort_keys=False, default_flow_style=None)
    file = quote(re.sub(r"[^\w -]+", "-", name))
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{file}.yaml"}
    return Response(text, media_type="application/yaml", headers=headers)


@router.post("/delete")
def delete(body: Named, settings: SettingsDep) -> Response:
    with connect(settings.store) as database:
        templates.delete(database, body.name)
    return reply({})


def keep(settings: Settings, named: Named, keys: Mapping[str, object], based_on: str = "") -> str:
    """Save a template and return its name. The only one that it may replace is the one that it is `based_on`."""
    if not (name := named.tidy_name()):
        raise Refusal(422, "no_template_name")
    Template.of(keys, name=name)
    with connect(settings.store) as database:
        if not templates.keep(database, name, keys, replacing=name == based_on):
            raise Refusal(409, "template_exists", name=name)
    return name


def keys_of(settings: Settings, name: str) -> dict[str, object]:
    with connect(settings.store) as database:
        keys = templates.find(database, name)
    if keys is None:
        raise Refusal(404, "no_template", name=name[:100])
    return keys
