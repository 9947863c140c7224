"""The texts that a sheet already holds for an item: a source of facts, our own come back, or an edit in the shop."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from sqlite3 import Connection
from typing import NamedTuple

from arbitre import upkeep
from arbitre.batch import keys, shop_text, sources
from arbitre.batch.briefs import Briefs
from arbitre.batch.items import Item
from arbitre.batch.records import load, read_brief, read_result
from arbitre.batch.shop import Target
from arbitre.batch.types import SheetInfo
from arbitre.brief import Brief, parts
from arbitre.serialize import digest
from arbitre.store import items, reviews
from arbitre.store.items import Version
from arbitre.text.markup import seen, unescaped
from arbitre.text.offsets import Mapped
from arbitre.workshop.drafts import Draft, fields_of, joined
from arbitre.workshop.result import draft_of

_CHECKED = ""
"""Stands for the columns of `--check` and `--draft` among a version's texts."""
_WORDS_COMPARED = 400
_ALIKE = 0.5


class Text(NamedTuple):
    fingerprint: str
    source: str
    origin: str | None = None
    """The fingerprint of the text that gave the source. An older export brings it back, and it is nobody's edit."""


@dataclass
class Reading:
    brief: Brief = field(init=False)
    texts: dict[str, Text] = field(default_factory=dict)
    """By the usual name of their column."""
    typed: dict[str, str] | None = None
    """What a person has written in the shop since the version, by field."""
    is_conflict: bool = False
    """Whether they did not start from the text that another had written on the page."""
    differs: bool = False
    """Whether the texts to check or to mend are other than the version's."""


class Live:
    def __init__(self, store: Connection | None, layout: SheetInfo, briefs: Briefs) -> None:
        self._store, self._layout, self._briefs = store, layout, briefs
        self._targets = {target.index: target for target in layout.targets}

    def read(self, item: Item, version: Version | None, history: Sequence[Version]) -> Reading:
        """Return the item's brief as it follows `version`. Our own text never becomes a source: the first one stays."""
        reading = Reading()
        sourced = (one for one in ([version] if version else history) if set(_texts(one)) - {_CHECKED})
        earlier = next(sourced, None) if self._briefs.texts else None
        known = _texts(earlier) if earlier else {}
        outdated: list[list[str] | None] = []

        def source(index: int, columns: Brief, fresh: sources.Fresh) -> str:
            name, target = self._briefs.label(index), self._targets.get(index)
            cell = shop_text.live(target, item.row) if target else item.row.cells[index]
            mark, then = sources.fingerprint(cell), known.get(name)
            is_same = bool(then and mark == then.fingerprint)
            stays = is_same or bool(
                then and cell and (mark == then.origin or self._is_ours(item, target, mark, history))
            )
            if then and version and target and cell and not stays and self._is_edit(cell, then, target, version):
                reading.typed, stays = (reading.typed or {}) | _as_fields(cell, target, version), True
                reading.is_conflict |= self._is_conflict(cell, then, target, version)
            if then and earlier and stays:
                outdated[:] = outdated or [self._outdated(earlier, columns)]
                is_settled = outdated[0] is None or not then.source
                text = then.source if is_settled else sources.overruled(then.source, columns, outdated[0] or ())
                reading.texts[name] = Text(mark, text, then.origin)
            else:
                reading.texts[name] = Text(mark, fresh(cell), mark)
            return reading.texts[name].source

        guessed = version and json.loads(version.brief).get("language_guessed")
        reading.brief = self._briefs.brief(
            item, source, read_brief(version.brief).language if version and guessed else None
        )
        if self._layout.checked:
            self._read_checked(item, version, history, reading)
        return reading

    def holds(self, item: Item, version: Version, edit: Draft) -> bool:
        """Return whether a column that is to be written has this text of a person's."""
        assert self._store is not None
        marks = {sources.fingerprint(shop_text.live(target, item.row)) for target in self._layout.targets}
        own = map(sources.fingerprint, filter(None, fields_of(edit).values() or [joined(edit)]))
        return not marks.isdisjoint(own) or any(items.was_exported(self._store, version.item, one) for one in marks)

    def _read_checked(self, item: Item, version: Version | None, history: Sequence[Version], reading: Reading) -> None:
        cells = [item.row.cells[index] for index in self._layout.checked]
        reading.texts[_CHECKED] = now = Text(digest(cells)[:16], "")
        if version and _texts(version).get(_CHECKED) != now:
            marks = zip(self._layout.checked, map(sources.fingerprint, cells), strict=True)
            are_ours = (self._is_ours(item, self._targets.get(index), mark, history) for index, mark in marks)
            reading.differs = not (self._layout.writes and all(are_ours))

    def _outdated(self, earlier: Version, columns: Brief) -> list[str] | None:
        """Return the values that the other columns no longer hold, or None if they are as they were."""
        then = read_brief(earlier.brief)
        facts = keys.without(then.facts, self._briefs.text_labels(then.language)) or "-"
        if facts == columns.facts:
            return None
        return upkeep.outdated(Brief(facts=facts, language=then.language, named_columns=then.named_columns), columns)

    def _is_ours(self, item: Item, target: Target | None, mark: str, history: Sequence[Version]) -> bool:
        if not (self._store and item.id):
            return False
        cells = (cell for version in history for cell in self._cells(target, version)) if target else ()
        return items.was_exported(self._store, item.id, mark) or mark in map(sources.fingerprint, cells)

    def _is_edit(self, cell: str, then: Text, target: Target, version: Version) -> bool:
        """Return whether a text that is neither ours nor the source comes from a person, and not from a supplier."""
        assert self._store is not None
        to_source = _likeness(cell, then.source)
        to_ours = max((_likeness(cell, ours) for ours in self._cells(target, version)), default=0)
        if to_source >= max(to_ours, _ALIKE) and then.fingerprint not in self._own_marks(target, version):
            return False
        return to_ours > _ALIKE or items.was_exported(self._store, version.item)

    def _is_conflict(self, cell: str, then: Text, target: Target, version: Version) -> bool:
        assert self._store is not None
        written, *edited = dict.fromkeys(self._cells(target, version)) or [""]
        if not edited or (mark := sources.fingerprint(edited[0])) == then.fingerprint:
            return False
        was_sent = items.was_exported(self._store, version.item, mark)
        return not was_sent or _likeness(cell, edited[0]) < _likeness(cell, written)

    def _own_marks(self, target: Target, version: Version) -> Iterator[str]:
        return map(sources.fingerprint, self._cells(target, version))

    def _cells(self, target: Target, version: Version) -> Iterator[str]:
        """Yield what a version's text, and a person's edit of it, would put in a column."""
        assert self._store is not None
        brief, result = read_brief(version.brief), read_result(self._store, version.key)
        if result and set(target.fields).issubset(parts(brief)):
            drafts = draft_of(result), reviews.notes(self._store, version.key).edit
            yield from (shop_text.cell_of(target, brief, draft) for draft in drafts if draft)


def _texts(version: Version) -> Mapping[str, Text]:
    return load(dict[str, Text], version.live)


def _as_fields(cell: str, target: Target, version: Version) -> dict[str, str]:
    """Return a cell as the fields of its column. Where several were joined, the first gets all of it."""
    first, *rest = target.fields
    part = parts(read_brief(version.brief)).get(first)
    text = unescaped(Mapped.of(cell)).text
    return {first or "": text if part and part.format == "html" else seen(text)} | {name or "": "" for name in rest}


def _likeness(one: str, other: str) -> float:
    first, second = (seen(text).casefold().split()[:_WORDS_COMPARED] for text in (one, other))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()
