"""What a template's preset makes of one sheet: the columns' usual names, variants, and where each text goes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from arbitre.batch import columns
from arbitre.batch.template import Template, as_mapping, is_preset
from arbitre.brief import presets, validation
from arbitre.brief.confidential import is_private_key
from arbitre.errors import BriefError
from arbitre.files.sheets.layout import unique_names
from arbitre.languages import pattern
from arbitre.languages.messages import located, message

_METAFIELD = re.compile(r"(?<=\S) ?\((?:product|variant)\.metafields\.[^()]*\)$")


@dataclass(frozen=True)
class Target:
    """A column that the export fills."""

    name: str
    fields: tuple[str | None, ...]
    """The texts that it gets, joined."""
    index: int | None
    """None if the sheet lacks it."""
    format: str | None = None
    """What the shop takes there, if that is known."""
    most: int | None = None
    """Characters."""
    marked: str | None = None
    """The column that gets a generated text in its place."""
    marked_index: int | None = None
    mark: str = ""
    each_row: bool = False
    """Whether every row of an item gets the text."""
    repeats: bool = True
    """Whether an item's other rows get it where they hold one. A variation's own text is not its product's."""


class Option(NamedTuple):
    """The columns of an option such as a size: those of its name, of its value and of whether customers see it."""

    name: int
    value: int
    shown: int | None


def recognised(headers: Sequence[str]) -> str | None:
    """Return the preset of the shop whose file plainly has these headers."""
    for name in presets.NAMES:
        for wanted in validation.items(presets.preset(name)["headers"], "headers"):
            if all(any(presets.match(one, header) for header in headers) for one in validation.terms(wanted, "")):
                return name
    return None


def fitted(template: Template, headers: Sequence[str], asked: Sequence[str]) -> tuple[Template, str | None]:
    """Return the template as it applies to a sheet, and the preset that the sheet's headers gave it, if any.

    `asked` names the columns of texts to check or to mend.
    """
    found = recognised(headers)
    named = [one for one in presets.NAMES for layer in template.layers if layer == presets.preset(one)]
    if found and named and found not in named:
        raise BriefError(message("batch.other_preset", name=template.label, named=named[0], found=found))
    name = found if template.may_take_preset else None
    layers = (presets.preset(name), *template.layers) if name else template.layers
    if template.says("fields") or not (base := next(filter(is_preset, reversed(layers)), None)):
        return replace(template, layers=layers), name
    offered, names = presets.fields_of(base), presets.names_of(presets.merged(layers))
    usual = [presets.usual_name(header, names) for header in headers]
    there = {one: part for one, part in offered.items() if any(presets.match(str(part["column"]), h) for h in usual)}
    there = there or dict(list(offered.items())[:1])
    last: dict[str, object] = {}
    if len(asked) == 1 and asked[0].partition("=")[0] not in offered:
        last = (
            {"column": asked[0]} if any(presets.match(asked[0], one) for one in (*headers, *usual)) else {"column": ""}
        )
    elif there and not template.says("column"):
        # A preset that nobody named writes one text, as any other sheet gets.
        last = {"column": next(iter(there.values()))["column"]} if name else {"fields": there}
    return replace(template, layers=(*layers, {"headers": (), **last})), name


class Shop:
    """Without a preset, each column is known by its header, and only `id` and `column` say more."""

    def __init__(self, template: Template, headers: Sequence[str]) -> None:
        self._template, self._headers, keys = template, headers, template.sheet_keys
        self.is_known = any(map(is_preset, template.layers))
        self._names = dict.fromkeys(as_mapping(keys.get("texts")), ()) | presets.names_of(keys)
        self.labels = self._labels(headers)
        """The name of each column's fact. It stays the same when a shop renames the column."""
        named = [self.find(name, "id") for name in template.terms("id")]
        self.id = tuple(named or self.some(template.terms("id", of_preset=True)))
        self.parent = next(iter(self._listed("parent")), None) if self.id else None
        self.variants, self.pairs = self._listed("variants"), self._listed("pairs")
        self.options = self._options()
        self.sale = [self.some([name]) for name in validation.terms(keys.get("sale"), "sale")]
        """The columns of a sale's price, of its first day and of its last."""
        self.delimiter = validation.text(keys.get("delimiter"), "delimiter") or None
        self.kept_back = set(self.some(template.terms("hide", of_preset=True)))
        if only := template.terms("columns", of_preset=True):
            self.kept_back |= set(range(len(headers))).difference(self.some(only))
        self.prices = [index for index, label in enumerate(self.labels) if is_price(label)]
        self.targets = self._targets()
        texts = self.some(validation.mapping(keys.get("texts"), "texts", "{Title: {format: plain}}"))
        self.texts = {index for index in texts if not is_name(self.labels[index])}
        """The columns that hold a text of the shop's, which may be out of date."""
        self.texts |= {target.index for target in self.targets if target.index is not None}

    def places_in(self, headers: Sequence[str]) -> list[int | None]:
        """Return where each of the sheet's columns stands among other headers, under any of its names."""
        places = {columns.fold(label): index for index, label in enumerate(self._labels(headers))}
        return [places.get(columns.fold(label)) for label in self.labels]

    def header(self, name: str) -> str:
        """Return the header that the sheet has for a column, whichever of its names is given."""
        if not self._names or any(columns.fold(name) == columns.fold(header) for header in self._headers):
            return name
        return next((self._headers[index] for index in self.some([name])), name)

    def find(self, name: str, key: str) -> int:
        return columns.find(self.header(name), self._headers, located(self._template.label, key))

    def find_all(self, name: str, key: str) -> list[int]:
        return columns.find_all(self.header(name), self._headers, located(self._template.label, key))

    def some(self, names: Iterable[str]) -> list[int]:
        """Return those of a preset's columns that the sheet has."""
        usual = [presets.usual_name(name, self._names) for name in names]
        known = list(enumerate(zip(self._headers, self.labels, strict=True)))
        found = (index for name in usual for index, both in known if any(presets.match(name, one) for one in both))
        return list(dict.fromkeys(found))

    def _labels(self, headers: Sequence[str]) -> tuple[str, ...]:
        usual = (_METAFIELD.sub("", presets.usual_name(header, self._names)) for header in headers)
        return unique_names(list(usual)) if self.is_known else tuple(headers)

    def _listed(self, key: str) -> list[int]:
        return self.some(validation.terms(self._template.sheet_keys.get(key), located(self._template.label, key)))

    def _options(self) -> list[Option]:
        example = "{Option... name: Option... value}"
        found = []
        for name, others in validation.mapping(self._template.sheet_keys.get("options"), "options", example).items():
            given = [self._numbered(one) for one in validation.terms(others, "options")]
            values, shown = [*given, {}, {}][:2]
            names = self._numbered(name).items()
            found += [Option(index, values[number], shown.get(number)) for number, index in names if number in values]
        return found

    def _numbered(self, name: str) -> dict[tuple[str, ...], int]:
        matches = (presets.match(name, header) for header in self._headers)
        return {match.groups(): index for index, match in enumerate(matches) if match}

    def _targets(self) -> tuple[Target, ...]:
        written = dict(self._template.written)
        # A field that is named as one of the shop's texts goes there.
        texts = as_mapping(self._template.sheet_keys.get("texts"))
        for field in self._template.fields:
            if field not in written and (name := next((one for one in texts if presets.match(one, field)), None)):
                written[field] = name
        by_column: dict[str, list[str | None]] = {}
        for text in self._template.fields or (None,):
            if text in written:
                by_column.setdefault(self._column(written[text]), []).append(text)
        return tuple(self._target(name, tuple(fields)) for name, fields in by_column.items())

    def _column(self, name: str) -> str:
        """A text of the shop's may be written for a sheet that lacks its column. Any other such name is a slip."""
        if not self.some([name]) and presets.rules_of(name, self._template.sheet_keys):
            return name
        index = self.find(name, "column")
        if index in (*self.id, self.parent, *self.variants) or (self.is_known and index in self.prices):
            raise BriefError(message("batch.not_texts", template=self._template.label, name=name))
        return self._headers[index]

    def _target(self, name: str, fields: tuple[str | None, ...]) -> Target:
        keys = self._template.sheet_keys
        rules = presets.rules_of(name, keys)
        generated: Mapping[str, object] = validation.mapping(keys.get("generated"), "generated", "{title: other}")
        marked = next((str(other) for plain, other in generated.items() if presets.match(plain, name)), None)
        if marked and not keys.get("mark"):
            raise BriefError(message("batch.no_mark", name=self._template.label))
        return Target(
            name,
            fields,
            self._headers.index(name) if name in self._headers else None,
            validation.text(rules.get("format"), "format") or None,
            (validation.limits(rules.get("characters"), "characters") or (None, None))[1],
            marked,
            next(iter(self.some([marked])), None) if marked else None,
            validation.text(keys.get("mark"), "mark"),
            each_row=str(keys.get("each_row")).lower() in ("yes", "true"),
            repeats=self.parent is None,
        )


def in_place(checked: Sequence[int], fields: Sequence[str], headers: Sequence[str]) -> tuple[Target, ...]:
    """Return the targets of texts that go back to the columns that they came from."""
    names: Sequence[str | None] = fields if fields else (None,)
    named = zip(names, checked, strict=False)
    return tuple(Target(headers[index], (name,), index) for name, index in named)


def is_name(label: str) -> bool:
    return bool(pattern("batch", "name").fullmatch(label.strip(" *")))


def is_price(label: str) -> bool:
    return is_private_key(label.replace("-", " "), "price")
