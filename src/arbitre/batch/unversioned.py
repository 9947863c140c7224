"""The rows of batches that were stored before items had versions, as versions of today's items."""

import json
import pickle
from collections.abc import Iterator
from contextlib import suppress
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

    def find(self, item: Item, setup: str, terms: keys.Terms) -> Iterator[Version]:
        """Yield the item as each such batch had it, if that batch had today's template. The latest comes first."""
        if not (item.id and self._layouts):
            return
        query = "SELECT batch, item FROM temp.unversioned WHERE id = ? ORDER BY rowid"
        for batch, pickled in self._store.execute(query, (item.id,)).fetchall():
            then: Item = pickle.loads(pickled)
            row, models = results.row(self._store, batch, then.row.number), self._layouts[batch].models
            if not (row and row.key and row.brief and row.result):
                continue
            is_touched = reviews.is_touched(self._store, row.key)
            with suppress(BriefError):
                reading, stored = self._live.read(then, None, ()), read_brief(row.brief)
                if (row.status != "failed" or is_touched) and self._asks_the_same(stored, reading.brief):
                    # A shop's rows were read one by one, so only today's reading of them compares with the item.
                    brief = dumps(saved(reading.brief)) if self._layout.rows else row.brief
                    used = terms if models == self._layout.models else (models, "arbiter")
                    live, touched = dumps(reading.texts), "yes" * is_touched
                    asked = setup, self._briefs.view, dumps(used)
                    yield Version(item.id, *asked, "", live, batch, row.key, brief, touched_at=touched)

    def _asks_the_same(self, stored: Brief, today: Brief) -> bool:
        """Return whether two briefs differ only in their facts, and in what a preset adds."""
        then, now = (json.loads(identity(brief)) for brief in (stored, today))
        aside = {"facts", *self._briefs.lent, *["language"] * today.language_guessed}
        return all(then.get(key) == now.get(key) for key in {*then, *now} - aside)

    @cached_property
    def _layouts(self) -> dict[str, SheetInfo]:
        """Return the batches that have today's columns, having listed their items in a temporary table."""
        layouts = {batch.id: load(SheetInfo, batch.layout) for batch in results.batches(self._store)}
        shape = self._layout.columns, self._layout.checked, ()
        found = {name: one for name, one in layouts.items() if (one.columns, one.checked, one.key) == shape}
        self._store.execute("DROP TABLE IF EXISTS temp.unversioned")
        self._store.execute("CREATE TEMP TABLE unversioned (id, batch, item, PRIMARY KEY (id, batch))")
        for batch in found:
            for item in self._briefs.items.of(partial(self._rows, batch)):
                values = item.id, batch, pickle.dumps(item)
                self._store.execute("INSERT INTO temp.unversioned VALUES (?, ?, ?)", values)
        return found

    def _rows(self, batch: str) -> Iterator[Row]:
        return (read_cells(row.number, row.cells) for row in results.rows(self._store, batch))
