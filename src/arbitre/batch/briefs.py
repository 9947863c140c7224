"""From a template and an item to a brief."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from arbitre import languages
from arbitre.batch import columns, overrides, sources, variants
from arbitre.batch.cells import learn, localised
from arbitre.batch.choices import learn_choices
from arbitre.batch.filling import MISSING, Filling
from arbitre.batch.items import Item, Items
from arbitre.batch.shop import Shop, is_name
from arbitre.batch.template import (
    Template,
    as_mapping,
    without_placeholders,
)
from arbitre.batch.variants import Record
from arbitre.batch.versions import other_versions
from arbitre.brief import Brief, presets, validation
from arbitre.brief.private import private_attributes, private_columns
from arbitre.errors import BriefError
from arbitre.files.sheets import Row, Sheet, is_error
from arbitre.languages.messages import message, settle
from arbitre.serialize import digest, dumps
from arbitre.text.markup import seen

Reader = Callable[[int, Brief, sources.Fresh], str]
"""Gives the source that a column of texts holds, from its index and the item's other facts."""

_RULED = ("fields", "must_avoid")
_SAMPLE = 20
_SURE_LEAD = 3
"""How many more words must point to one language than to the other for a row to settle its own."""


class Briefs:
    """A template tied to the columns of one sheet."""

    def __init__(self, template: Template, shop: Shop, sheet: Sheet, checked: Collection[int]) -> None:
        names = sheet.columns
        self._template, self.shop, self._names = template, shop, names
        self._checked = [shop.labels[index] for index in checked]
        hidden = {index for name in template.terms("hide") for index in shop.find_all(name, "hide")}
        self._overrides = {index: path for index, path in overrides.paths_of(names).items() if index not in hidden}
        chosen = {index for name in template.terms("columns") for index in shop.find_all(name, "columns")}
        usual = set(range(len(names))) - columns.from_earlier_run(names)
        offered = (chosen or usual) - hidden - set(checked) - set(self._overrides)
        self._options = [one for one in shop.options if one.value in offered - sheet.hidden]
        paired = {index for one in shop.options for index in (one.name, one.value)}
        # An option is judged by its name in each row, and not by what any other row calls its column.
        private = (private_columns(sheet) - (private_attributes(sheet) & paired if paired else set())) & offered
        self.private = sorted(private - chosen)
        offered -= shop.kept_back - chosen
        self.versions = sorted(other_versions(names, checked) & offered - chosen - set(self.private))
        """These two are the columns that would be facts if the template named them."""
        self.facts = sorted(offered.difference(self.private, self.versions))
        self._plain = [index for index in self.facts if index not in paired]
        self.texts = [index for index in self._plain if index in shop.texts]
        self._of_variants = [
            index for index in self._plain if index in (shop.variants or self._plain) or index in chosen
        ]
        self._offered = sorted(offered)
        self._disclosed = [shop.labels[index] for index in sorted(private & chosen)]
        self._filling = Filling(template, shop)
        for name, index in self._filling.named.items():
            if index in hidden:
                raise BriefError(message("batch.shows_hidden", template=template.label, name=name))
        self._usual_setup = self._setup([])
        self._used = sorted({*self.facts, *self._overrides, *self._filling.named.values()})
        whole = (index for index, path in self._overrides.items() if path[0] == "facts")
        self.shown = sorted({*self.facts, *whole, *self._filling.named.values()})
        """The columns whose cells a model reads, other than those that set a key."""
        self.fields = self._fields()
        self.items = Items(shop, sheet)
        self.view = dumps([sorted(template.terms(key)) for key in ("hide", "columns")])
        """The columns that the user chose to hide and to show."""
        self.lent = {key for key in template.keys if shop.is_known and (key in _RULED or not template.says(key))}
        """The keys that a preset gives or adds to."""
        self.language = self._language(islice(sheet.rows(), _SAMPLE))
        if self.language != languages.DEFAULT:  # Otherwise, the language of the sheet's notes is kept.
            settle(self.language)
        self._notations = learn(sheet.rows(), names, self.facts)
        self.choices = learn_choices(self._values(sheet.rows()), (shop.labels[index] for index in self._plain))
        self.doubts = [doubt for column in self._notations.values() for doubt in column.doubts()]

    def brief(self, item: Item, reader: Reader, language: str | None) -> Brief:
        """Return the item's brief. `language` is the one that it was found to be in before."""
        row = item.row
        self._require_one_product(item)
        for cell, index in ((one.cells[index], index) for one in (row, *item.others) for index in self._used):
            if is_error(cell):
                raise BriefError(message("batch.error_cell", column=self._names[index], cell=cell))
        keys = self._filling.keys(row)
        shared, own = keys.pop("facts", None), dict[str, object]()
        for index, path in self._overrides.items():
            if row.cells[index] not in MISSING:
                overrides.put(own if path[0] == "facts" else keys, path, overrides.setting(row, index, path))
        told = keys.get("language")
        language = validation.language(told or language or self._guess(row, keys, own), "language")
        cells = self._cells(item, language)
        if not cells and not own:
            raise BriefError(message("batch.no_facts"))
        choices = {self._label(name, language): values for name, values in self.choices.items()}
        keys = self._relabelled(keys, language) | {"language": language, "sheet_choices": choices}
        keys |= {"language_guessed": not told, "named_columns": self._disclosed}
        if self.texts:
            cells = self._with_sources(item, cells, (own.get("facts"), shared), keys, reader)
            keys["replaced"] = [label for label in self.text_labels(language) if cells[label]]
        facts = _joined([own.get("facts"), cells, shared])
        if shared and "facts" in self._filling.constant:
            keys["shared_facts"] = len(facts) - len(as_mapping(own.get("facts")) | cells) if type(facts) is dict else 1
        return Brief(**keys | {"facts": facts})

    def setup(self, row: Row) -> str:
        """Return a hash of what is asked of the row's text, whatever the values of its facts."""
        cells = sorted((path, row.cells[index]) for index, path in self._overrides.items() if path[0] != "facts")
        own = [pair for pair in cells if pair[1] not in MISSING]
        return self._setup(own) if own else self._usual_setup

    def _setup(self, own: Sequence[object]) -> str:
        asked = dict(self._template.keys) | {"facts": sorted(as_mapping(self._template.keys.get("facts")))}
        return digest((sorted(asked.items()), self._checked, own))[:32]

    def shows_more_than(self, view: str) -> bool:
        """Return whether the user has since chosen to show a column. To hide another shows none."""
        if view == self.view:
            return False
        hidden, chosen = (set(map(columns.fold, names)) for names in json.loads(view))
        now = set(map(columns.fold, self._template.terms("columns")))
        shown = {columns.fold(name) for index in self.shown for name in (self._names[index], self.label(index))}
        return bool(hidden & shown or now - chosen or (chosen and not now))

    def label(self, index: int) -> str:
        return self.shop.labels[index]

    def text_labels(self, language: str) -> list[str]:
        """Return the names of the facts that are texts of the shop's."""
        return [self._label(self.label(index), language) for index in self.texts]

    def withheld(self) -> set[str]:
        """Return each name that a fact would have, were its column not kept back."""
        names = {self.shop.labels[index] for index in range(len(self._names)) if index not in self.facts}
        return {self._label(name, code) for name in names for code in languages.CODES}

    def _require_one_product(self, item: Item) -> None:
        """Where only an item's first row has its name, a second name is that of another product."""
        for index in self._plain if self.shop.variants and self.shop.parent is None else ():
            other = next((row for row in item.others if row.cells[index] not in ("", item.row.cells[index])), None)
            if other and is_name(self.label(index)):
                raise BriefError(message("batch.same_id", number=other.number, column=self._names[index]))

    def _cells(self, item: Item, language: str) -> Record:
        shop = self.shop
        records = [self._record(item.row, item.row, self._plain, language)]
        own = [index for index in self._of_variants if index not in self.texts]
        records += [self._record(row, item.row, own, language) for row in item.others]
        of_variants = [self._label(shop.labels[index], language) for index in shop.variants]
        of_variants += variants.options(item.row, item.row, self._options) if shop.parent is None else ()
        name = languages.say(language, "batch.variants")
        return variants.combined(records, name, own=of_variants, has_parent=shop.parent is not None)

    def _record(self, row: Row, first: Row, indexes: Iterable[int], language: str) -> Record:
        record: Record = {}
        stale = variants.out_of_season(row, self.shop.sale)
        for index in (index for index in indexes if row.cells[index] not in MISSING and index not in stale):
            value, label = self._fact(row, index), self._label(self.shop.labels[index], language)
            if index in row.values and row.values[index].format:
                value = localised(row.cells[index], language)
            if index in self.shop.pairs and ":" in row.cells[index]:
                record |= variants.pairs(row.cells[index])
            elif not self.shop.is_known or (value := variants.as_meant(value, self.label(index))) is not None:
                record[label] = value
        options = variants.options(row, first, self._options)
        return record | options if row is first else options | record

    def _with_sources(
        self, item: Item, cells: Record, around: tuple[object, object], keys: Record, reader: Reader
    ) -> Record:
        """Return the facts with each text of the shop's as the other facts leave it."""
        labels = dict(zip(self.texts, self.text_labels(str(keys["language"])), strict=True))
        others = {name: value for name, value in cells.items() if name not in labels.values()}
        known = {key: keys.get(key) for key in ("language", "choices", "sheet_choices", "named_columns")}
        held = Brief(facts=_joined([around[0], others, around[1]]) or "-", **known)
        is_priced = any(row.cells[index] for row in (item.row, *item.others) for index in self.shop.prices)
        fresh = partial(sources.read, columns=held, is_priced=is_priced)
        # A text that differs from one variant to the next says nothing sure of them all.
        rows = (item.row, *item.others) if self.shop.parent is None else ()
        differing = {index for index in labels if len({row.cells[index] for row in rows} - {""}) > 1}
        return cells | {
            label: reader(index, held, (lambda cell: "") if index in differing else fresh)
            for index, label in labels.items()
        }

    def _label(self, name: str, language: str) -> str:
        """Return what a fact is called. A shop's English headers are translated, as the built-in writer prints them."""
        return str(languages.load(language, "batch")["labels"].get(name, name)) if self.shop.is_known else name

    def _relabelled(self, keys: Record, language: str) -> Record:
        """Return the keys with each column that they name under the name of its fact."""

        def label(name: str) -> str:
            return next((self._label(self.shop.labels[index], language) for index in self.shop.some([name])), name)

        def stated(part: Record) -> Record:
            names = validation.terms(validation.listed(part.get("must_state")), "must_state")
            return part | {"must_state": list(map(label, names))}

        if not self.shop.is_known:
            return keys
        fields = {name: stated(part) for name, part in presets.fields_of(keys).items()}
        choices = {label(name): values for name, values in validation.choices(keys.get("choices"), "choices").items()}
        return stated(keys) | {"fields": fields, "choices": choices}

    def _values(self, rows: Iterable[Row]) -> Iterator[Record]:
        """Yield the values of each row that may be among a set of choices."""
        indexes, first = [index for index in self._plain if index not in self.texts], None
        for row in rows:
            first = row if first is None or any(row.cells[one.name] for one in self._options) else first
            packed = (variants.pairs(row.cells[index]) for index in indexes if index in self.shop.pairs)
            record = variants.options(row, first, self._options) | {k: v for some in packed for k, v in some.items()}
            is_variation = self.shop.parent is not None and row.cells[self.shop.parent]
            yield record | {self.shop.labels[index]: row.cells[index] for index in indexes if not is_variation}

    def _fact(self, row: Row, index: int) -> object:
        """A number is given as one, so that 1.234 cannot be read as a thousand."""
        value, cell = row.values.get(index), row.cells[index]
        if not value:
            return self._notations[index].fact(cell)
        plain = isinstance(value.data, bool | list) or str(value.data) == cell
        return value.data if plain and not value.format else cell

    def _fields(self) -> tuple[str, ...]:
        for index, path in self._overrides.items():
            if path == ("fields",):
                raise BriefError(message("batch.one_key", column=self._names[index]))
        own = (path[1] for path in self._overrides.values() if path[0] == "fields")
        return tuple(dict.fromkeys((*self._template.fields, *own)))

    def _language(self, sample: Iterable[Row]) -> str:
        given = as_mapping(without_placeholders(self._template.keys))
        if given.get("language"):
            return validation.language(given["language"], "language")
        if self.shop.is_known:
            return languages.detect(" ".join((self._own_task(given), *map(self._prose, sample))))
        cells = (row.cells[index][:200] for row in sample for index in sorted({*self._used, *self._offered}))
        return languages.detect(" ".join((str(given.get("task") or ""), *self._names, *cells)))

    def _guess(self, row: Row, keys: Record, own: Record) -> str:
        if self.shop.is_known:
            return _sure_language(f"{self._own_task(keys)} {self._prose(row)}") or self.language
        # Every column tells the language, so that keeping one back changes no other key of the brief.
        clues: Record = {self._names[i]: row.cells[i] for i in self._offered if row.cells[i] not in MISSING}
        clues |= {self._names[i]: self._fact(row, i) for i in self.facts if row.cells[i] not in MISSING}
        return _sure_language(f"{keys.get('task') or ''} {own.get('facts', '')} {clues}") or self.language

    def _own_task(self, keys: Record) -> str:
        """A shop's headers and its preset are in English whatever it sells, so they tell no language."""
        return str(keys.get("task") or "") if self._template.says("task") else ""

    def _prose(self, row: Row) -> str:
        return " ".join(seen(row.cells[index][:2000])[:200] for index in sorted({*self.facts, *self.shop.texts}))


def _joined(given: list[object]) -> object:
    """Mappings merge, and the row's values win over the template's."""
    parts = list(filter(None, given))
    if not all(isinstance(part, Mapping) for part in parts):
        return parts[0] if len(parts) == 1 else parts
    merged: dict[str, object] = {}
    for part in map(as_mapping, parts):
        merged |= {key: value for key, value in part.items() if key not in merged}
    return merged


def _sure_language(text: str) -> str | None:
    (second, _), (first, code) = sorted((count, code) for code, count in languages.clues(text).items())[-2:]
    return code if first - second >= _SURE_LEAD else None
