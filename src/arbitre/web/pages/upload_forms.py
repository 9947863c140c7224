"""The upload forms, and the template that their choices make."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from fastapi import UploadFile
from pydantic import BaseModel

from arbitre.batch import Template
from arbitre.batch.template import BRIEF_KEYS, as_mapping, is_preset
from arbitre.brief import presets, validation
from arbitre.brief.loader import MAX_BYTES, parse_keys
from arbitre.errors import FileError
from arbitre.files.text import decode
from arbitre.languages.messages import message
from arbitre.web.pages import templates
from arbitre.web.pages.forms import BriefForm
from arbitre.web.pages.render import Refusal
from arbitre.web.pages.running import BudgetForm
from arbitre.web.settings import Settings

_KEYS = (*BRIEF_KEYS, *presets.SHEET_KEYS, "extends")


class UploadForm(BriefForm, BudgetForm, templates.Named):
    sheet: UploadFile
    tab: str = ""
    saved: str = ""
    """The name of a saved template."""
    template: UploadFile | None = None
    check: str = ""
    """The column of texts to check; empty to write."""
    shop: str = ""
    """The preset whose `texts` were offered."""
    texts: list[str] = []  # noqa: RUF012 (pydantic copies it)
    column: str = ""
    """In any other sheet, the column that the texts go back into."""
    hide: list[str] = []  # noqa: RUF012
    shared: str = ""
    """Facts that hold for every item, one a line."""
    confirmed: str = ""

    def given(self, settings: Settings) -> dict[str, object]:
        """Return the keys of the saved template, of the file and of the boxes. The later win, and `hide` adds up."""
        keys: dict[str, object] = {}
        for layer in (templates.keys_of(settings, self.saved) if self.saved else {}, self._of_file(), self.keys()):
            own = validation.known_keys(layer, _KEYS)
            keys = _hiding(keys | own, validation.terms(keys.get("hide"), "hide"))
        if shared := self._shared():
            earlier = keys.get("facts") or {}
            keys["facts"] = {**earlier, **shared} if isinstance(earlier, Mapping) else [earlier, shared]
        return keys

    def chosen(self, given: Mapping[str, object]) -> dict[str, object]:
        """Return those keys with the choices that were made among the sheet's columns."""
        is_open = not self.check and not {"fields", "column"} & set(given)
        return _hiding({**self._written(), **given} if is_open else given, self.hide)

    def checked(self, template: Template) -> tuple[str, ...]:
        """Return the value of `--check`. With fields, the chosen column holds the first one."""
        if not self.check:
            return ()
        return (f"{template.fields[0]}={self.check}",) if template.says("fields") and template.fields else (self.check,)

    def _shared(self) -> dict[str, str]:
        facts = {}
        for line in filter(str.strip, self.shared.splitlines()):
            name, _, value = (part.strip() for part in line.partition(":"))
            if not (name and value) or name in facts:
                raise Refusal(422, "bad_shared", line=line.strip()[:100])
            facts[name] = value
        return facts

    def _written(self) -> dict[str, object]:
        if self.shop not in presets.NAMES:
            return {"column": self.column} if self.column else {}
        offered = texts_of(self.shop)
        fields = {name: {"column": column} for name, column in offered.items() if name in self.texts}
        if not fields:
            raise Refusal(422, "no_texts")
        # The description alone is what the command writes, so that each finds the other's texts.
        first = next(iter(offered))
        return {"extends": self.shop} | ({**fields[first]} if list(fields) == [first] else {"fields": fields})

    def _of_file(self) -> dict[str, object]:
        if not (self.template and self.template.filename):
            return {}
        name = name_of(self.template)
        if (self.template.size or 0) > MAX_BYTES:
            raise FileError(message("server.large_template", name=name, limit=MAX_BYTES))
        return parse_keys(decode(self.template.file.read(), name=name), name=name)


class NewerForm(BaseModel):
    """A newer version of a batch's sheet."""

    sheet: UploadFile
    hide: list[str] = []
    seen: bool = False
    """Whether its columns were shown to whoever sent it."""

    def chosen(self, template: Template, gone: Collection[str]) -> Template:
        """Return the batch's template with these ticks, and without those of columns that are `gone`."""
        layers = [dict(layer) for layer in template.layers]
        for layer in (one for one in layers if "hide" in one and not is_preset(one)):
            layer["hide"] = [name for name in validation.terms(layer["hide"], "hide") if name not in gone]
        ticks = [name for name in self.hide if name not in template.terms("hide")]
        return replace(template, layers=(*layers, {"hide": ticks}) if ticks else tuple(layers))


def texts_of(shop: str) -> dict[str, str]:
    """Return the column of each text that a shop takes, by the name of its field. The description comes first."""
    keys = presets.preset(shop)
    fields = {name: str(field["column"]) for name, field in presets.fields_of(keys).items()}
    return fields or {name: name for name in (str(keys["column"]), *as_mapping(keys["texts"]))}


def name_of(upload: UploadFile) -> str:
    """Return the upload's name, for messages and for the list. It is never used as a path."""
    return "".join(filter(str.isprintable, PureWindowsPath(upload.filename or "").name[-200:])) or "sheet"


def _hiding(keys: Mapping[str, object], more: Sequence[str]) -> dict[str, object]:
    hidden = list(dict.fromkeys([*validation.terms(keys.get("hide"), "hide"), *more]))
    return {**keys, "hide": hidden} if hidden else dict(keys)
