"""A commented template for one sheet, as `arbitre init SHEET` writes it."""

import json
import re
from collections.abc import Iterable, Iterator
from textwrap import fill

from arbitre.batch.briefs import Briefs
from arbitre.batch.shop import Shop, fitted, recognised
from arbitre.batch.template import Template
from arbitre.files.sheets import Sheet
from arbitre.languages import pattern, say

_WIDTH = 110
_MOST_NAMED = 100
_PLAIN = re.compile(r"[^\W\d][\w ()'’.-]*[\w)]")


def starter(sheet: Sheet, language: str | None) -> tuple[str, str, str | None]:
    """Return the template, its language, and the preset that it extends."""
    preset = recognised(sheet.columns)
    template, _ = fitted(Template.of({"extends": preset or "none"}), sheet.columns, ())
    shop = Shop(template, sheet.columns)
    briefs = Briefs(template, shop, sheet, ())
    code = language or briefs.language

    def said(key: str, **values: object) -> str:
        return say(code, f"starter.sheet.{key}", **values)

    def named(key: str, indexes: Iterable[int]) -> Iterator[str]:
        if names := [sheet.columns[index] for index in indexes][:_MOST_NAMED]:
            yield _comment(said(key, names=", ".join(names)))

    def lines() -> Iterator[str]:
        yield _comment(said("title", name=sheet.name))
        if preset:
            yield said("extends", preset=preset)
        yield said("language", code=code)
        yield said("own_task" if preset else "task")
        yield from named("facts", briefs.facts)
        yield from named("withheld", (index for index in range(len(sheet.columns)) if index not in briefs.facts))
        yield said("hide", name=_scalar(sheet.columns[(briefs.facts or [0])[-1]]))
        if key := briefs.items.key:
            yield said("preset_key" if shop.id else "key", name=_scalar(sheet.columns[key[0]]))
        else:
            yield said("no_key")
        yield said("texts")
        if template.fields:
            yield "fields:"
            yield from (f"  {one.fields[0]}: {{column: {_scalar(one.name)}}}" for one in shop.targets)
        elif texts := [one.name for one in shop.targets] or list(
            filter(pattern("batch", "text").fullmatch, sheet.columns)
        ):
            yield f"column: {_scalar(texts[0])}"
        else:
            yield said("no_column")
        yield said("more")

    return "\n".join(lines()), code, preset


def _comment(text: str) -> str:
    return fill("".join(filter(str.isprintable, text)), _WIDTH, initial_indent="# ", subsequent_indent="#   ")


def _scalar(name: str) -> str:
    """Return a header as YAML reads it back, whatever it holds."""
    return name if _PLAIN.fullmatch(name) and name != "null" else json.dumps(name, ensure_ascii=not name.isprintable())
