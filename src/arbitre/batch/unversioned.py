"""The rows of batches that were stored before items had versions, as versions of today's items."""

import json
import pickle
from collections.abc import Iterator
from functools import cached_property, partial
from sqlite3 import Connection

from arbitre.batch import keys
from arbitre.batch.briefs import Briefs
from arbitre.batch.items import Item
from arbitre.batch.live import Live
from arbitre.batch.records import load, read_brief, read_cells
from arbitre.batch.types import SheetInfo
from arbitre.brief import Brief, identity, saved
from arbitre.errors import BriefError
from arbitre.files.sheets import Row
from arbitre.serialize import dumps
from arbitre.store import results, reviews
from arbitre.store.items import Version


class Unversioned:
    def __init__(self, store: Connection, layout: SheetInfo, briefs: Briefs, live: Live) -> None:
        self._store, self._layout, self._briefs, self._live = store, layout, briefs, live

    def find(self, item: Item, setup: str, terms: keys.Terms) -> list[Version]:
        """Return the item as each such batch had it, the latest first. None of these versions has an origin."""
        if not (item.id and self._layouts):
            return []
        query = "SELECT batch, item FROM temp.unversioned WHERE id = ? ORDER BY rowid"
        found = self._store.execute(query, (item.id,)).fetchall()
        return list(filter(None, (self._version(batch, pickle.loads(one), setup, terms) for batch, one in found)))

    def _version(self, batch: str, item: Item, setup: str, terms: keys.Terms) -> Version | None:
        row, models = results.row(self._store, batch, item.row.number), self._layouts[batch].models
        if not (item.id and row and row.key and row.brief and row.result):
            return None
        is_touched, stored = reviews.is_touched(self._store, row.key), read_brief(row.brief)
        try:
            reading = self._live.read(item, None, ())
        except BriefError:
            return None
        is_same = self._asks_the_same(stored, reading.brief)
        # A shop's rows were read one by one, so only today's reading of them compares with the item.
        brief = dumps(saved(reading.brief)) if self._layout.rows and is_same else row.brief
        asked = (
            setup * is_same,
            self._briefs.view,
            dumps(terms if models in keys.filed_names(self._layout.models) else (models, "arbiter")),
        )
        version = Version(item.id, *asked, "", dumps(reading.texts), batch, row.key, brief, "", "0" * is_touched)
        return version if row.status != "failed" or is_touched else None

    def _asks_the_same(self, stored: Brief, today: Brief) -> bool:
        """Return whether two briefs differ only in their facts, and in what a preset adds."""
        then, now = (json.loads(identity(brief)) for brief in (stored, today))
        aside = {"facts", *self._briefs.lent, *["language"] * today.language_guessed}
        is_same = all(then.get(key) == now.get(key) for key in {*then, *now} - aside)
        return is_same and stored.fields.keys() == today.fields.keys()

    @cached_property
    def _layouts(self) -> dict[str, SheetInfo]:
        """Return the batches that have today's key and job, having listed their items in a temporary table."""
        found = {}
        self._store.execute("DROP TABLE IF EXISTS temp.unversioned")
        self._store.execute("CREATE TEMP TABLE unversioned (id, batch, item, PRIMARY KEY (id, batch))")
        for batch in results.batches(self._store):
            layout = load(SheetInfo, batch.layout)
            places = self._briefs.shop.places_in(layout.columns)
            has_key = any(places[index] is not None for index in self._layout.key)
            if has_key and not layout.key and tuple(places[index] for index in self._layout.checked) == layout.checked:
                found[batch.id] = layout
                for item in self._briefs.items.of(partial(self._rows, batch.id, places)):
                    values = item.id, batch.id, pickle.dumps(item)
                    self._store.execute("INSERT INTO temp.unversioned VALUES (?, ?, ?)", values)
        return found

    def _rows(self, batch: str, places: list[int | None]) -> Iterator[Row]:
        """Yield a batch's rows under today's columns."""
        for row in (read_cells(one.number, one.cells) for one in results.rows(self._store, batch)):
            values = {places.index(place): value for place, value in row.values.items() if place in places}
            yield Row(row.number, tuple("" if place is None else row.cells[place] for place in places), values)
