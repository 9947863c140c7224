"""Turning every row of a sheet into a brief, before anything is paid for."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from sqlite3 import Connection
from typing import Literal

from arbitre.batch import columns, keys, overrides, shop_file
from arbitre.batch.briefs import Briefs
from arbitre.batch.items import Item
from arbitre.batch.lineage import Lineage, Placed
from arbitre.batch.originals import Recipe, hash_of
from arbitre.batch.shop import Shop, fitted, in_place, recognised
from arbitre.batch.template import Template
from arbitre.batch.types import ModelOptions, SheetInfo, Source
from arbitre.brief import identity, withheld
from arbitre.checks.feasibility import require_feasible
from arbitre.errors import BriefError, FileError, UsageError, suggest
from arbitre.files.sheets import Row, Sheet
from arbitre.files.sheets.writer import require_fits
from arbitre.languages.messages import message, quote_all
from arbitre.models.specs import BUILTIN
from arbitre.serialize import digest, dumps, to_json
from arbitre.store import originals, results
from arbitre.store.reviews import is_touched

_PROBLEMS_SHOWN = 20
_NUMBERS_SHOWN = 10
_COLUMNS_SHOWN = 30
_SAMPLE = 50
"""The items that tell whether a file follows another."""

Use = Literal["fact", "source", "setting", "checked", "private", "version", "earlier", "shop", "template"]
"""What a batch makes of a column. From "private" on, these are the reasons to keep it back."""


@dataclass(frozen=True)
class Taken:
    """An item, with its brief and key or else its problem."""

    item: Item
    placed: Placed | None = None
    problem: str | None = None


@contextmanager
def take(source: Source, options: ModelOptions) -> Iterator["Intake"]:
    with source.open() as sheet:
        if not sheet.size:
            raise FileError(message("batch.no_rows", name=sheet.name))
        if source.output:
            require_fits(source.output, sheet)
        yield Intake(sheet, source, options)


class Intake:
    def __init__(self, sheet: Sheet, source: Source, options: ModelOptions) -> None:
        self._sheet, self._source, self.size = sheet, source, sheet.size
        asked = source.check or source.draft
        option = message("batch.draft_option" if source.draft else "batch.check_option")
        self.batch = source.batch or digest((str(source.sheet.resolve()), source.tab, source.template.name, asked))[:12]
        template, preset = fitted(source.template, sheet.columns, asked)
        shop = Shop(template, sheet.columns)
        self._template, self._shop = template, shop
        checked = _checked(asked, template, shop, sheet.columns, option)
        self._briefs = Briefs(template, shop, sheet, checked)
        if source.critic and options.names["critic"] == BUILTIN:
            raise UsageError(message("batch.critic_needed"))
        fields = template.fields if checked else self._briefs.fields
        models = {"critic": options.names["critic"]} if source.critic else {} if source.check else options.names
        self.layout = SheetInfo(
            sheet.name,
            sheet.dialect,
            sheet.headers,
            sheet.columns,
            fields,
            checked,
            self._briefs.language,
            models,
            self._briefs.choices,
            tuple(sorted(sheet.hidden)),
            self._briefs.items.key,
            sheet.size if shop.id else 0,
            shop.targets or in_place(checked, fields, sheet.columns),
            shop.delimiter,
            sheet.origin.checksum,
        )
        self._terms: keys.Terms = (keys.filed_names(models)[0], options.judge) if models else keys.CHECKED
        self.facts = tuple(sheet.columns[index] for index in self._briefs.shown)
        self.withheld = {name for index, name in enumerate(sheet.columns) if index not in self._briefs.facts}
        """The columns that are not among a row's facts."""
        self.recipe = Recipe(
            to_json(source.template.layers),
            source.template.may_take_preset,
            source.tab,
            source.check,
            source.draft,
            source.critic,
            source.encoding,
            None if source.name else str(source.sheet.resolve()),
            recognised(sheet.columns) if shop.is_known else None,
            self.facts,
            (*sheet.notes, *self._briefs.doubts),
        )
        self.notes = list(self.recipe.remarks)
        if preset:
            self.notes.append(message("batch.preset", preset=preset))
        if source.export:
            self.notes += shop_file.foreseen(source, sheet, self.layout)
        back = message("batch.to_use_one")
        if private := [sheet.columns[index] for index in self._briefs.private if index not in self._briefs.shown]:
            self.notes.append(message("batch.private", names=_names(private), fix=back))
        if versions := [sheet.columns[index] for index in self._briefs.versions]:
            self.notes.append(message("batch.versions", names=_names(versions), fix=back))
        if checked:
            self.notes.append(message("batch.facts_in", names=_names(self.facts)))
        if columns.from_earlier_run(sheet.columns):
            self.notes.append(message("batch.earlier_columns"))
        own, plain = columns.added(fields, sheet.columns), columns.added(fields, ())
        if (source.output or not source.export) and (renamed := [name for name in own if name not in plain]):
            self.notes.append(message("batch.own_columns", names=_names(renamed)))

    @cached_property
    def fingerprint(self) -> str:
        """Return a hash of the file's bytes, of all that is asked of them, and of who is asked."""
        layout = self.layout
        file = hash_of(self._source.sheet) or layout.checksum, self._sheet.origin.tab, self._source.encoding
        read = self.facts, layout.checked, layout.key, layout.rows, layout.targets
        return digest((file, read, sorted(self._template.keys.items()), self._terms))

    def uses(self) -> list[Use]:
        """Return what becomes of each column."""
        briefs, names = self._briefs, self._sheet.columns
        ranked: dict[Use, Collection[int]] = {
            "source": briefs.texts,
            "fact": briefs.shown,
            "checked": self.layout.checked,
            "setting": overrides.paths_of(names),
            "private": briefs.private,
            "version": briefs.versions,
            "earlier": columns.from_earlier_run(names),
            "shop": self._shop.kept_back,
        }
        return [next((use for use in ranked if index in ranked[use]), "template") for index in range(len(names))]

    def relatives(self, store: Connection) -> list[str]:
        """Return the batches that have had most of this file's first items, the latest first."""
        first = islice(self._briefs.items.of(self._sheet.rows), _SAMPLE)
        return originals.holding(store, [item.id for item in first if item.id])

    def follows(self, store: Connection) -> bool:
        """Return whether some of the first items have an earlier text to be brought up to date."""
        return any(taken.placed and taken.placed.link for taken in islice(self.items(store), _SAMPLE))

    def require_a_brief(self, store: Connection) -> None:
        """Raise if every item has a problem, since the fault is then the template's or the file's."""
        first = None
        for taken in self.items(store):
            if taken.placed:
                return
            first = first or taken.problem
        raise BriefError(message("batch.no_brief", problem=first))

    def items(self, store: Connection | None, inherited: Collection[str] = ()) -> Iterator[Taken]:
        """Yield every item. After the last, this raises if any was invalid, unless those are to be skipped.

        `inherited` has the keys that a run would first copy a result to.
        """
        problems: dict[str, list[int]] = {}
        size = invalid = kept = marked = 0
        others = self._others(store) if store else []
        lineage = Lineage(store, self.batch, self.layout, self._briefs, self._terms, inherited)
        for item in self._briefs.items.of(self._sheet.rows):
            size += 1
            try:
                placed = lineage.place(item)
                if self.layout.writes:
                    require_feasible(placed.brief)
            except BriefError as error:
                invalid += 1
                if str(error) in problems or len(problems) < _PROBLEMS_SHOWN:
                    problems.setdefault(str(error), []).append(item.row.number)
                yield Taken(item, problem=str(error))
                continue
            if store and (other := self._kept(store, item.row, placed, others)):
                placed, kept = other, kept + 1
            marked += bool(withheld(placed.brief))
            yield Taken(item, placed)
        if kept and self.layout.writes:
            self.notes.append(message("batch.model_texts_kept", kept=kept))
        elif kept:
            self.notes.append(message("batch.work_kept", kept=kept))
        if marked:
            self.notes.append(message("batch.confidential", marked=marked))
        if invalid and not self._source.skip_invalid:
            what = "batch.invalid_rows" if size == self._sheet.size else "batch.invalid_items"
            head = message(what, name=self._sheet.name, count=invalid, size=size)
            fix = message("batch.skip_invalid")
            raise BriefError("\n  ".join([head, *_listed(problems, invalid)]) + f"\n{fix}")
        self.notes += _listed(problems, invalid)

    def _others(self, store: Connection) -> list[keys.Terms]:
        """Return the terms under which a row may have a result that this run must not displace."""
        used = keys.terms_used(store)
        if self.layout.writes:
            paid = (terms for terms in used if "writer" in terms[0] and not keys.is_by_rules(terms[0]))
            return list(paid) if keys.is_by_rules(self.layout.models) else []
        readings: list[keys.Terms] = [keys.CHECKED, *(terms for terms in used if "writer" not in terms[0])]
        return [terms for terms in readings if terms != self._terms]

    def _kept(self, store: Connection, row: Row, placed: Placed, others: Sequence[keys.Terms]) -> Placed | None:
        """Return the row under a result for this very brief that a person worked on, or whose text a model wrote."""
        if not others:
            return None
        if placed.version and placed.version.terms != dumps(self._terms):
            return placed
        if is_touched(store, placed.key):
            return None
        name, texts = identity(placed.brief), keys.texts_to_check(self.layout, row)
        for terms in others:
            key = keys.key_of(name, texts, terms)
            if (keys.is_by_rules(self.layout.models) and results.has_text(store, key)) or is_touched(store, key):
                return Placed(placed.brief, key, placed.version and replace(placed.version, terms=dumps(terms)))
        return None


def _names(columns: Sequence[str]) -> str:
    return quote_all(columns[:_COLUMNS_SHOWN]) + "…" * (len(columns) > _COLUMNS_SHOWN)


def _checked(
    asked: Sequence[str], template: Template, shop: Shop, names: Sequence[str], option: str
) -> tuple[int, ...]:
    def find(name: str, asked_by: str = option) -> int:
        return columns.find(shop.header(name), names, asked_by)

    fields = template.fields
    if not asked or not fields:
        if len(asked) > 1:
            raise UsageError(message("batch.several_columns", option=option))
        return tuple(map(find, asked))
    known = {columns.fold(name): name for name in fields}
    found = {}
    for pair in asked:
        name, _, column = pair.partition("=")
        if columns.fold(name) not in known:
            raise UsageError(message("batch.field_pair", option=option, pair=pair, hint=suggest(name, fields)))
        field = known[columns.fold(name)]
        found[field] = find(column or template.written.get(field, name))
    return tuple(
        found[name]
        if name in found
        else find(template.written.get(name, name), message("batch.of_field", option=option, name=name))
        for name in fields
    )


def _listed(problems: Mapping[str, Sequence[int]], invalid: int) -> list[str]:
    lines = []
    for problem, numbers in problems.items():
        more = message("common.more", count=len(numbers) - _NUMBERS_SHOWN) if len(numbers) > _NUMBERS_SHOWN else ""
        shown = ", ".join(map(str, numbers[:_NUMBERS_SHOWN]))
        lines.append(message("batch.at_rows", count=len(numbers), numbers=shown + more, problem=problem))
    unlisted = invalid - sum(map(len, problems.values()))
    return [*lines, message("batch.other_problems", count=unlisted)] if unlisted else lines
