"""A brief as the boxes of a form, both ways. The Write and Batches screens share most of them."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Self

import yaml

from arbitre.batch.template import Template, as_mapping, placeholders, without_placeholders
from arbitre.brief import Brief, saved, validation
from arbitre.brief.facts import FactsText
from arbitre.brief.loader import parse_keys
from arbitre.errors import FileError
from arbitre.files.structured import parse_yaml
from arbitre.serialize import to_json
from arbitre.web.bodies import Body
from arbitre.web.pages.render import Refusal
from arbitre.workshop.drafts import Draft

_UNSAID = {"version": 1, "pass_mark": 4, "format": "plain", "language_guessed": True}


class BriefForm(Body):
    task: str = ""
    language: str = ""
    min_words: str = ""
    max_words: str = ""
    must_include: str = ""
    must_avoid: str = ""
    voice: str = ""
    more: str = ""
    """Any other key, in YAML."""

    def keys(self) -> dict[str, object]:
        """Return the brief's keys. A filled box wins over the same key in `more`, and terms add up."""
        try:
            more = parse_keys(self.more, name="brief.yaml")
        except FileError as error:
            raise Refusal(422, "bad_settings", problem=str(error)) from None
        boxes: dict[str, object] = {
            "task": self.task.strip(),
            "language": self.language,
            "words": self._words(),
            "voice": self.voice.strip(),
        }
        others = {
            "must_include": validation.items(more.get("must_include") or [], "must_include"),
            "must_avoid": validation.avoided(more.get("must_avoid"), "must_avoid"),
        }
        boxes |= {key: [*terms, *others[key]] for key, terms in self.terms().items() if terms}
        return more | {key: value for key, value in boxes.items() if value}

    def terms(self) -> dict[str, tuple[str, ...]]:
        """Return the two lists as a brief's file would give them. A comma may be part of a mention."""
        return {
            "must_include": validation.terms(self.must_include.splitlines(), "must_include"),
            "must_avoid": validation.avoided(self.must_avoid, "must_avoid"),
        }

    def _words(self) -> list[str] | None:
        low, high = self.min_words.strip(), self.max_words.strip()
        if not low and not high:
            return None
        low = low or "0"
        if not (low.isdecimal() and high.isdecimal() and float(low) <= float(high) > 0):
            raise Refusal(422, "bad_range")
        return [low, high]


class TextForm(BriefForm):
    facts: str = ""
    facts_are_data: str = ""
    """Set when the facts are keys and values, in YAML."""
    text: str = ""

    @classmethod
    def of(cls, brief: Brief) -> Self:
        """Return the form that gives this very brief."""
        fields = {name: _filled(vars(field)) for name, field in brief.fields.items()}
        is_data = not isinstance(brief.facts, str)
        form = cls._of_keys(
            saved(brief) | {"fields": fields, "language": ""},
            facts=_yaml(brief.facts) if is_data else str(brief.facts),
            facts_are_data="on" if is_data else "",
        )
        is_detected = brief.language_guessed and form.brief().language == brief.language
        return form if is_detected else form.model_copy(update={"language": brief.language})

    @classmethod
    def of_template(cls, keys: Mapping[str, object]) -> Self:
        """Return the form for a saved template, with its preset's keys and without what needs a sheet's columns."""
        asked = Template.of(keys).keys
        lists = {key: validation.items(asked.get(key) or [], key) for key in ("must_include", "must_state")}
        lists["must_avoid"] = list(validation.avoided(asked.get("must_avoid"), "must_avoid"))
        own = as_mapping(without_placeholders(asked))
        own |= {key: [term for term in terms if not any(placeholders(term))] for key, terms in lists.items()}
        return cls._of_keys(own, facts=FactsText(own.get("facts") or "").text)

    @classmethod
    def _of_keys(cls, keys: Mapping[str, object], **boxes: str) -> Self:
        """Return a form in which what a box would not give back goes under `more`."""
        more = {key: value for key, value in _filled(keys).items() if value != _UNSAID.get(key)}
        if words := validation.limits(more.pop("words", None), "words"):
            boxes["min_words"], boxes["max_words"] = map(str, words)
        if language := more.get("language"):
            boxes["language"] = validation.language(language, "language")
        boxes |= {key: text for key in ("task", "voice") if len((text := str(more.get(key, ""))).splitlines()) == 1}
        for key in ("must_include", "must_avoid"):
            terms = tuple(validation.items(more.get(key, ()), key))
            if BriefForm(**{key: (lines := "\n".join(map(str, terms)))}).terms()[key] == terms:
                boxes[key] = lines
        rest = {key: value for key, value in more.items() if key not in boxes}
        return cls(**boxes, more=_yaml(rest) if rest else "")

    def brief(self) -> Brief:
        if not self.facts.strip():
            raise Refusal(422, "no_facts")
        return Brief(**self.keys() | {"facts": self._data() if self.facts_are_data else self.facts})

    def draft(self, brief: Brief) -> Draft:
        """Return the pasted text. With fields, each takes a paragraph and the last takes the rest."""
        if not brief.fields:
            return self.text.strip()
        paragraphs = self.text.strip().split("\n\n", len(brief.fields) - 1)
        return dict.fromkeys(brief.fields, "") | dict(zip(brief.fields, paragraphs, strict=False))

    def _data(self) -> object:
        try:
            return parse_yaml(self.facts, name="facts", typed=True)
        except FileError as error:
            raise Refusal(422, "bad_facts", problem=str(error)) from None


class _Dumper(yaml.SafeDumper):
    """Writes what `parse_yaml` reads back unchanged: no exponent, and no line break or hard space outside quotes."""

    def represent_data(self, data: object) -> yaml.Node:
        if isinstance(data, str) and not data.isprintable():
            return self.represent_scalar("tag:yaml.org,2002:str", data, '"')
        if isinstance(data, float):
            return self.represent_scalar("tag:yaml.org,2002:float", format(Decimal(str(data)), "f"))
        return super().represent_data(data)


def _yaml(value: object) -> str:
    return yaml.dump(to_json(value), Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=math.inf)


def _filled(values: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}
