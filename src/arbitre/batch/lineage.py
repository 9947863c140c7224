"""Finding the text that an item had before, wherever its row has moved and whatever its file is now called."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from sqlite3 import Connection

from arbitre.batch import keys
from arbitre.batch.briefs import Briefs
from arbitre.batch.items import Item
from arbitre.batch.live import Live, Reading
from arbitre.batch.records import load, read_brief, read_result
from arbitre.batch.shop import is_name
from arbitre.batch.types import SheetInfo
from arbitre.batch.unversioned import Unversioned
from arbitre.brief import Brief, entries, identity, saved
from arbitre.serialize import Json, digest, dumps, to_json
from arbitre.store import items, results, reviews
from arbitre.store.items import NewVersion, Version
from arbitre.workshop.drafts import Draft
from arbitre.workshop.result import draft_of


@dataclass(frozen=True)
class Link:
    """What an item's text is to be worked out from."""

    previous: str
    """The key of its last text."""
    before: dict[str, Json]
    """That text's brief, without the columns that are now kept back."""
    is_narrowed: bool = False
    """Whether that brief had such columns, or may have had."""
    typed: Mapping[str, str] | None = None
    """What a person has since written in the shop, by field. The one text of a brief with no fields is under ""."""
    is_conflict: bool = False
    """Whether another person's text, from the page, had yet to reach the shop."""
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
        self,
        store: Connection | None,
        batch: str,
        layout: SheetInfo,
        briefs: Briefs,
        terms: keys.Terms,
        inherited: Collection[str],
    ) -> None:
        self._store, self._batch, self._layout, self._briefs, self._terms = store, batch, layout, briefs, terms
        used = keys.terms_used(store) if store else []
        self._former = [one for one in keys.former_terms(terms) if one in used]
        self._own_terms = {dumps(one) for one in (terms, *self._former)}
        self._inherited = inherited
        self._live = Live(store, layout, briefs)
        self._withheld = briefs.withheld()
        self._unversioned = Unversioned(store, layout, briefs, self._live) if store else None
        earlier = [load(SheetInfo, one.layout).checksum for one in results.batches(store, batch)] if store else []
        self._is_rerun = earlier == [layout.checksum]

    def place(self, item: Item) -> Placed:
        """Return the item's brief, the key of its text, and how that text follows from an earlier one."""
        history = items.versions(self._store, item.id) if self._store and item.id else []
        setup = self._briefs.setup(item.row)
        if self._unversioned and not history and (found := self._unversioned.find(item, setup, self._terms)):
            first = self._first(item, setup, ())
            if self._store and results.status_of(self._store, first.key) != "pending":
                return first
            history = found
        alike = self._followed([one for one in history if one.setup == setup])
        version = self._edited_later(item, history, alike) or self._latest(alike)
        return (version and self._following(item, version, setup, history, alike)) or self._first(item, setup, history)

    def _latest(self, alike: Sequence[Version]) -> Version | None:
        """Return the latest version, or this batch's own if it is run again or a person has worked on it since."""
        own = next((at for at, one in enumerate(alike) if one.batch == self._batch), 0)
        # Work done on this batch's text after a later version was made has not been carried into that one.
        has_parted = own and alike[own].touched_at > alike[own - 1].made_at
        return alike[own if has_parted or self._is_rerun else 0] if alike else None

    def _edited_later(self, item: Item, history: Sequence[Version], alike: Sequence[Version]) -> Version | None:
        """Return a later version under another template or model, if a person wrote it for this batch or this cell."""
        later = list(takewhile(lambda one: one not in alike, history))
        own = [one for one in later if one.batch == self._batch][:1]
        edited = ((one, self._edit(one.key)) for one in (*own, *later[:1]) if one.touched_at)
        return next((one for one, edit in edited if edit and (one in own or self._live.holds(item, one, edit))), None)

    def _first(self, item: Item, setup: str, history: Sequence[Version]) -> Placed:
        reading = self._live.read(item, None, history)
        name, texts = identity(reading.brief), keys.texts_to_check(self._layout, item.row)
        filed = [(keys.key_of(name, texts, terms), terms) for terms in (self._terms, *self._former)]
        key, terms = max(filed, key=lambda one: self._value_of_key(item, one[0])) if self._former else filed[0]
        return Placed(reading.brief, key, self._version(item, reading, _origin(name), setup, dumps(terms)))

    def _value_of_key(self, item: Item, key: str) -> tuple[bool, bool, bool]:
        """Return what leaving a key would lose: a person's work, a result, or a row that a worker may be doing."""
        assert self._store is not None
        row = results.row(self._store, self._batch, item.row.number)
        has_result = key in self._inherited or results.status_of(self._store, key) != "pending"
        return reviews.is_touched(self._store, key), has_result, bool(row and row.key == key)

    def _following(
        self, item: Item, version: Version, setup: str, history: Sequence[Version], alike: Sequence[Version]
    ) -> Placed | None:
        reading = self._live.read(item, version, history)
        brief, origin = reading.brief, _origin(identity(reading.brief))
        # The built-in writer only keeps a model's text up to date, so that text stays the model's.
        terms = version.terms if self._followed([version]) else dumps(self._terms)
        if reading.differs:
            return None
        if version in alike and origin == version.origin and not reading.typed:
            return Placed(brief, version.key, self._version(item, reading, origin, setup, terms))
        stored = read_brief(version.brief)
        facts = keys.without(stored.facts, self._withheld)
        if not facts or not self._may_follow(item, version, stored, brief):
            return None
        link = Link(
            version.key,
            saved(stored) if facts == stored.facts else _narrowed(stored, facts),
            facts != stored.facts or (not version.origin and self._layout.rows > 0),
            reading.typed,
            reading.is_conflict,
            next((one.key for one in alike if one.origin == origin and one != version), None),
        )
        key = digest((origin, terms, version.key, reading.typed))[:32]
        return Placed(brief, key, self._version(item, reading, origin, setup, terms), link)

    def _may_follow(self, item: Item, version: Version, before: Brief, after: Brief) -> bool:
        if before.language != after.language:
            return False
        if version.batch != self._batch and not _is_same_item(before, after, item, self._layout):
            return False
        # Whoever shows the writer one more column wants texts that use it.
        is_widened = self._briefs.shows_more_than(version.view) and _names(after) - _names(before)
        return not (is_widened or before.fields.keys() != after.fields.keys()) or bool(self._edit(version.key))

    def _followed(self, versions: Sequence[Version]) -> list[Version]:
        """Return the versions whose texts this run may keep, by who wrote and judged them."""
        same = [one for one in versions if one.terms in self._own_terms or (one.touched_at and not self._layout.writes)]
        paid = [one for one in versions if _is_paid(one)] if keys.is_by_rules(self._layout.models) else []
        return paid or same

    def _edit(self, key: str) -> Draft | None:
        """Return a person's text, if it is other than the model's."""
        assert self._store is not None
        edit, result = reviews.notes(self._store, key).edit, read_result(self._store, key)
        return edit if result and edit != draft_of(result) else None

    def _version(self, item: Item, reading: Reading, origin: str, setup: str, terms: str) -> NewVersion | None:
        if not item.id:
            return None
        return NewVersion(item.id, setup, self._briefs.view, terms, origin, dumps(reading.texts))


def _origin(brief_identity: str) -> str:
    return digest(brief_identity)[:32]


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
