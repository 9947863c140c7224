"""Bringing the texts of items up to date with their new facts, with no call. What needs a model is left pending."""

from collections import Counter
from collections.abc import Callable, Mapping
from sqlite3 import Connection
from typing import get_args

from arbitre.batch import keys, verdicts
from arbitre.batch.lineage import Link
from arbitre.batch.records import Records, load, read_result, save_result
from arbitre.batch.step import Outcome, Step, with_typed
from arbitre.batch.types import Batch, BatchRow, Change, ChangeKind, SheetInfo
from arbitre.brief import Brief
from arbitre.files.sheets import Row
from arbitre.languages import quoted, say
from arbitre.serialize import dumps
from arbitre.store import items, results, reviews, samples
from arbitre.store.database import transaction
from arbitre.trace import Sink
from arbitre.workshop.drafts import fields_of
from arbitre.workshop.result import Result, draft_of

_MOST_DOUBTS = 20


def apply(
    database: Connection, batch: Batch, sink: Sink | None, on_progress: Callable[[int], None] | None = None
) -> Counter[ChangeKind]:
    """Work out and keep each change that the batch still lacks, and return how many rows had each kind."""
    records, basis, after = Records(database), verdicts.basis_of(batch.layout.choices), 0
    kinds: Counter[ChangeKind] = Counter()
    while page := items.links(database, batch.id, after):
        after, outcomes = page[-1][0], {}
        for row, link in ((records.row(batch.id, number), link) for number, link in page):
            assert row.key is not None
            assert row.brief is not None
            outcomes[row.key] = work_out(database, load(Link, link), row.brief, row.input, batch.layout)
            kinds[outcomes[row.key].change.kind] += 1
        with transaction(database):
            kept = [outcome for key, outcome in outcomes.items() if _keep(database, batch.id, key, outcome, basis)]
            if sink and (events := [event for outcome in kept for event in outcome.events]):
                sink(events)
        if on_progress:
            on_progress(kinds.total())
    return kinds


def tally(database: Connection, batch: Batch, applied: Mapping[ChangeKind, int]) -> dict[ChangeKind, int]:
    """Return how many of the batch's items each kind of change concerns, before any is run."""
    counts: dict[ChangeKind, int] = dict.fromkeys(get_args(ChangeKind), 0)
    counts["figures"], counts["edited"] = applied.get("figures", 0), applied.get("edited", 0)
    counts["reread"] = items.count_to_reread(database, batch.id)
    counts["new"] = max(batch.counts["pending"] + batch.counts["failed"] - counts["reread"], 0)
    counts["kept"] = batch.size - batch.counts["invalid"] - sum(counts.values())
    return counts


def doubts(change: Change | None, language: str) -> tuple[str, ...]:
    """Return what the critic and the reviser are told of a text that is to be read again. No old fact is in it."""
    if not change or change.kind != "reread":
        return ()
    changed = say(language, "batch.change.facts", facts=", ".join(change.facts[:_MOST_DOUBTS]))
    each = (say(language, "batch.change.doubt", sentence=quoted(language, one)) for one in change.doubted)
    return (changed, *each)[:_MOST_DOUBTS]


def keep_review(database: Connection, row: BatchRow, result: Result) -> None:
    if row.key and row.change and result.text:
        carry_over_run(database, row.key, row.change, result)


def carry_over_run(database: Connection, key: str, change: Change, result: Result) -> None:
    """Lay a person's fields over a new result, or let their sign-off stand if the text has come out the same."""
    draft = draft_of(result)
    if change.kind == "new" and change.draft and reviews.notes(database, key).edit is None:
        reviews.save(database, key, with_typed(draft, fields_of(change.draft)))
    elif result.status == "accepted" and reviews.notes(database, change.previous).edit == draft:
        results.copy_review(database, change.previous, key)


def work_out(database: Connection, link: Link, brief: Brief, row: Row, layout: SheetInfo) -> Outcome:
    """Return what becomes of an item's text under its new brief. Nothing is written."""
    result = read_result(database, link.previous)
    if result is None:
        return Outcome(Change("new", link.previous, link.previous))
    last = load(Change, stored) if (stored := items.change(database, link.previous)) else None
    step = Step(database, link, brief, result, last, read_result(database, link.known) if link.known else None)
    if step.before.fields.keys() != brief.fields.keys():
        return step.for_new_fields()
    if step.edit is not None:
        return step.for_person_text()
    is_touched = reviews.is_touched(database, link.previous)
    if not result.text or (link.is_narrowed and not is_touched and keys.is_spoilt(result, row, step.before)):
        return step.anew()
    return step.for_model_text(writes=layout.writes)


def _keep(database: Connection, batch: str, key: str, outcome: Outcome, basis: int) -> bool:
    if not items.keep_change(database, key, dumps(outcome.change)):
        return False
    if outcome.keeps_fault:
        results.copy_review(database, outcome.change.previous, key, ("faults",))
    if outcome.change.kind == "kept":
        samples.follow(database, batch, outcome.change.previous, key)
    if outcome.result:
        save_result(database, key, outcome.result, basis)
    carry(database, key, outcome)
    return True


def carry(database: Connection, key: str, outcome: Outcome) -> None:
    """File under the new text's key what people did that still holds."""
    if outcome.result:
        results.copy_review(database, outcome.change.previous, key, outcome.carried)
    if outcome.edit is not None:
        reviews.save(database, key, outcome.edit)
    if not outcome.result:
        return
    notes = reviews.notes(database, key)
    shown = notes.shown(draft_of(outcome.result))
    if notes.readings and notes.edit is None:  # Lists and exports look at a review only if its text is stored.
        reviews.save(database, key, shown)
    # A text that was signed or read under these very facts, and has come back to them, is what was signed or read.
    if outcome.known:
        known = reviews.notes(database, outcome.known)
        if any(one.text == shown for one in known.sign_offs) or (known.readings and known.edit == shown):
            results.copy_review(database, outcome.known, key)
