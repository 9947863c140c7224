"""Putting a batch in the store, ready to run."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from arbitre.batch import keys, records
from arbitre.batch.intake import Taken, take
from arbitre.batch.originals import packed
from arbitre.batch.types import ModelOptions, Plan, Source
from arbitre.brief import saved
from arbitre.serialize import dumps
from arbitre.store import database, originals, results


def prepare(
    source: Source,
    options: ModelOptions,
    *,
    store: database.StorePath = None,
    on_progress: Callable[[int], None] = lambda rows: None,
) -> Plan:
    """Validate every row and put the batch in the store, in place of what an earlier run of it left."""
    with take(source, options) as intake, database.connect(store) as connection, records.claimed(intake.batch, store):
        results.tune_for_batch(connection)
        for one in keys.inherited(connection, intake.layout, intake.withheld):
            results.copy(connection, one.old, one.new)
        kept = intake.fingerprint, dumps(intake.recipe), packed(source.sheet)
        keep_file = partial(originals.keep, connection, intake.batch, *kept)
        items = _new_items(intake.items(connection), on_progress)
        results.replace_batch(connection, intake.batch, dumps(intake.layout), items, keep_file)
        return Plan(records.Records(connection).batch(intake.batch), options, tuple(intake.notes), store)


def _new_items(items: Iterable[Taken], on_progress: Callable[[int], None]) -> Iterator[results.NewItem]:
    rows = 0
    for taken in items:
        on_progress(rows := rows + 1 + len(taken.item.others))
        yield _new_item(taken)


def _new_item(taken: Taken) -> results.NewItem:
    row, placed = taken.item.row, taken.placed
    others = [(one.number, dumps(one)) for one in taken.item.others]
    if not placed:
        return results.NewItem(results.NewRow(row.number, None, taken.problem, dumps(row), None), others)
    stored = results.NewRow(row.number, placed.key, None, dumps(row), dumps(saved(placed.brief)))
    return results.NewItem(stored, others, placed.version, dumps(placed.link) if placed.link else None)
