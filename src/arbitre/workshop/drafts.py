"""Drafts, and the mending that needs no model."""

import re
from collections.abc import Mapping

from arbitre.brief import Field
from arbitre.checks import points
from arbitre.checks.format import chat
from arbitre.models.reply_text import without_thinking
from arbitre.serialize import encodable

Draft = str | Mapping[str, str]
"""A text, or the text of each field."""

_FENCE = re.compile(r"(```|~~~)[\w-]*[ \t]*\n(?P<inside>.*)\1", re.DOTALL)
_TAG = re.compile(r"<(draft|text|texte)>(?P<inside>.*)</\1>", re.DOTALL)
_QUOTES = {'"': '"', "“": "”", "«": "»"}
_RULE = "---"
_LAYERS = 4


def joined(draft: Draft) -> str:
    return draft if isinstance(draft, str) else "\n\n".join(draft.values())


def labelled(draft: Draft) -> str:
    """Return the text, with each field under its name."""
    return draft if isinstance(draft, str) else "\n\n".join(f"[{name}]\n{text}" for name, text in draft.items())


def reworded(before: Draft, after: Draft) -> bool:
    return "".join(joined(before).split()) != "".join(joined(after).split())


def fields_of(draft: Draft) -> dict[str, str]:
    return {} if isinstance(draft, str) else dict(draft)


def text_of(draft: Draft, field: str | None) -> str:
    return draft if isinstance(draft, str) else draft.get(field or "", "")


def field_text(written: object, field: Field) -> str:
    """Return what a model wrote for a field as a draft holds it."""
    if not field.items:
        return tidy(str(written))
    lines = points.from_list([*map(str, written)]) if isinstance(written, list | tuple) else str(written)
    return points.plain(tidy(lines))


def unbulleted(draft: Draft, fields: Mapping[str, Field]) -> Draft:
    """Return a person's draft with each list as its points, one a line."""
    if isinstance(draft, str):
        return draft
    return {name: points.plain(text) if fields[name].items else text for name, text in draft.items()}


def tidy(text: str) -> str:
    """Take off what a model wraps around a text: thinking, "Here is the text:", a parting offer, fences, quotes."""
    text = without_thinking(encodable(text).replace("\r\n", "\n"))
    for _ in range(_LAYERS):
        text, wrapped = _unwrapped(_without_chat(text)), text
        if text == wrapped:
            break
    return text


def _without_chat(text: str) -> str:
    """Only chat that stands apart is cut. Inside a sentence it is left to the checks, which send it to the reviser."""
    for start, end in reversed(list(chat(text))):
        if start == 0:
            lead, colon, rest = text.partition(":")
            if colon and (end >= len(lead.rstrip()) or ("\n" not in lead and rest.lstrip(" *").startswith("\n"))):
                text = rest.removeprefix("**")
        elif text[:start].rstrip(" ").endswith("\n") and "\n" not in text[start:].strip():
            text = text[:start]
    return text.strip()


def _unwrapped(text: str) -> str:
    text = text.removeprefix(f"{_RULE}\n").removesuffix(f"\n{_RULE}").strip()
    if (match := _FENCE.fullmatch(text) or _TAG.fullmatch(text)) and "```" not in match["inside"]:
        return match["inside"].strip()
    opening, inside, closing = text[:1], text[1:-1], text[-1:]
    if len(text) > 1 and _QUOTES.get(opening) == closing and closing not in inside.partition(opening)[0]:
        return text if opening == closing and opening in inside else inside.strip()
    return text
