"""Finding the text that an item had before, wherever its row has moved and whatever its file is now called."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection

from arbitre.batch import keys
from arbitre.batch.briefs import Briefs
from arbitre.batch.items import Item
from arbitre.batch.live import Live, Reading
from arbitre.batch.records import read_brief, read_result
from arbitre.batch.shop import is_name
from arbitre.batch.types import SheetInfo
from arbitre.batch.unversioned import Unversioned
from arbitre.batch.verdicts import draft_of
from arbitre.brief import Brief, entries, identity, saved
from arbitre.serialize import Json, digest, dumps, to_json
from arbitre.store import items, results, reviews
from arbitre.store.items import NewVersion, Version
from arbitre.workshop.drafts import Draft


@dataclass(frozen=True)
class Link:
    """What an item's text is to be worked out from."""

    previous: str
    """The key of its last text."""
    before: dict[str, Json]
    """That text's brief, without the columns that are now kept back."""
    is_narrowed: bool = False
    """Whether it had any such."""
    typed: Mapping[str, str] | None = None
    """What a person has since written in the shop, by field. The one text of a brief with no fields is under ""."""
    known: str | None = None
    """The key of a text that was made for the very facts that the item has again."""


@dataclass(frozen=True)
class Placed:
    brief: Brief
    key: str
    version: NewVersion | None = None
    link: Link | None = None


class Lineage:
    def __init__(
        self, store: Connection | None, batch: str, layout: SheetInfo, briefs: Briefs, terms: keys.Terms
    ) -> None:
        self._store, self._batch, self._layout, self._briefs, self._terms = store, batch, layout, briefs, terms
        self._live = Live(store, layout, briefs)
        self._withheld = briefs.withheld()
        self._unversioned = Unversioned(store, layout, briefs, self._live) if store else None

    def place(self, item: Item) -> Placed:
        """Return the item's brief, the key of its text, and how that text follows from an earlier one."""
        history = items.versions(self._store, item.id) if self._store and item.id else []
        setup = self._briefs.setup(item.row)
        alike = self._followed([one for one in history if one.setup == setup])
        own, last = self._own(history, alike), next(iter(alike), None)
        readings = {}
        for version in dict.fromkeys(filter(None, (own, last))):
            readings[version] = reading = self._live.read(item, version, history)
            if version in alike and _origin(reading.brief) == version.origin and not (reading.typed or reading.differs):
                return Placed(reading.brief, version.key, self._version(item, reading, setup, version.terms))
        # What a person did to this file's own text, since another file's was made, is in no other.
        chosen = own if own and (not last or own not in alike or own.touched_at >= last.made_at) else last
        if chosen and (placed := self._following(item, readings[chosen], chosen, setup, alike)):
            return placed
        reading = self._live.read(item, None, history)
        return self._first(item, reading, setup, has_history=bool(history))

    def _first(self, item: Item, reading: Reading, setup: str, *, has_history: bool) -> Placed:
        key = self._plain_key(item, reading.brief)
        if self._store and self._unversioned and not has_history and results.status_of(self._store, key) == "pending":
            for version in self._followed(list(self._unversioned.find(item, setup, self._terms))):
                if placed := self._following(item, self._live.read(item, version, [version]), version, setup, ()):
                    return placed
        return Placed(reading.brief, key, self._version(item, reading, setup, dumps(self._terms)))

    def _following(
        self, item: Item, reading: Reading, version: Version, setup: str, alike: Sequence[Version]
    ) -> Placed | None:
        assert self._store is not None
        brief, stored = reading.brief, read_brief(version.brief)
        facts = keys.without(stored.facts, self._withheld)
        is_comparable = (stored.language, tuple(stored.fields)) == (brief.language, tuple(brief.fields))
        if reading.differs or not facts or not is_comparable:
            return None
        if version.batch != self._batch and not _is_same_item(stored, brief, item, self._layout):
            return None
        # Whoever shows the writer one more column wants texts that use it.
        is_widened = version.view != self._briefs.view and _names(brief) - _names(stored)
        if is_widened and not self._is_edited(version.key):
            return None
        # The built-in writer only keeps a model's text up to date, so that text stays the model's.
        terms = version.terms if self._followed([version]) else dumps(self._terms)
        origin = _origin(brief)
        known = next((one.key for one in alike if one.origin == origin and one != version), None)
        before = saved(stored) if facts == stored.facts else _narrowed(stored, facts)
        link = Link(version.key, before, facts != stored.facts or not version.made_at, reading.typed, known)
        key = digest((origin, terms, version.key, reading.typed))[:32]
        return Placed(brief, key, self._version(item, reading, setup, terms), link)

    def _own(self, history: Sequence[Version], alike: Sequence[Version]) -> Version | None:
        """Return this batch's latest version. Under another template or model, only one that a person wrote counts."""
        own = [one for one in history if one.batch == self._batch]
        if own and own[0] not in alike and own[0].touched_at and self._is_edited(own[0].key):
            return own[0]
        return next((one for one in own if one in alike), None)

    def _followed(self, versions: Sequence[Version]) -> list[Version]:
        """Return the versions whose texts this run may keep, by who wrote and judged them."""
        terms = dumps(self._terms)
        same = [one for one in versions if one.terms == terms or (one.touched_at and not self._layout.writes)]
        paid = [one for one in versions if _is_paid(one)] if keys.is_by_rules(self._layout.models) else []
        return paid or same

    def _is_edited(self, key: str) -> bool:
        assert self._store is not None
        edit: Draft | None = reviews.notes(self._store, key).edit
        result = read_result(self._store, key)
        return edit is not None and result is not None and edit != draft_of(result)

    def _plain_key(self, item: Item, brief: Brief) -> str:
        return keys.key_of(identity(brief), keys.texts_to_check(self._layout, item.row), self._terms)

    def _version(self, item: Item, reading: Reading, setup: str, terms: str) -> NewVersion | None:
        if not item.id:
            return None
        return NewVersion(item.id, setup, self._briefs.view, terms, _origin(reading.brief), dumps(reading.texts))


def _origin(brief: Brief) -> str:
    return digest(identity(brief))[:32]


def _names(brief: Brief) -> set[tuple[str, ...]]:
    return {entry.keys for entry in entries(brief)}


def _is_paid(version: Version) -> bool:
    terms = json.loads(version.terms)
    return isinstance(terms, list) and "writer" in terms[0] and not keys.is_by_rules(terms[0])


def _narrowed(brief: Brief, facts: Json) -> dict[str, Json]:
    """Return a brief with fewer facts. It asks for none to be stated, since that one may be gone."""
    fields = {name: replace(field, must_state=()) for name, field in brief.fields.items()}
    return saved(brief) | {"facts": facts, "must_state": [], "fields": to_json(fields)}


def _is_same_item(before: Brief, after: Brief, item: Item, layout: SheetInfo) -> bool:
    """Return whether two files speak of the same thing, as two catalogues that both count from 1 do not."""
    codes = {item.row.cells[index] for index in layout.key if not is_name(layout.columns[index])}
    old, new = (list(_wordings(brief, codes)) for brief in (before, after))
    now = set(new)
    return old[:1] == new[:1] or sum(wording in now for wording in old) * 2 > len(old)


def _wordings(brief: Brief, codes: set[str]) -> Iterator[str]:
    """Yield the values that hold a word, the item's name first."""
    values = sorted(entries(brief), key=lambda entry: not (len(entry.keys) == 1 and is_name(entry.keys[0])))
    texts = (str(entry.value) for entry in values)
    return (text for text in texts if text not in codes and sum(map(str.isalpha, text)) > len(text) / 2)
