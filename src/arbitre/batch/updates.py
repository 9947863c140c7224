"""Bringing the texts of items up to date with their new facts, with no call. What needs a model is left pending."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from sqlite3 import Connection
from typing import get_args

from arbitre import checks, upkeep
from arbitre.batch import jobs, keys, readings, verdicts
from arbitre.batch.lineage import Link
from arbitre.batch.records import Records, load, read_result, save_result
from arbitre.batch.types import Batch, BatchRow, Change, ChangeKind, SheetInfo
from arbitre.brief import Brief, parts, roomiest, saved, withheld
from arbitre.files.sheets import Row
from arbitre.languages import quoted, say
from arbitre.models.usage import Usage
from arbitre.serialize import dumps
from arbitre.store import items, results, reviews, samples
from arbitre.store.database import transaction
from arbitre.trace import Event, Run, Sink
from arbitre.verdict import CRITIC_CODES, Finding, Sentence, Verdict
from arbitre.workshop import account
from arbitre.workshop.drafts import Draft, fields_of, joined, text_of
from arbitre.workshop.result import Result

_LASTING = ("waivers", "readings", "replaced")
"""What follows a text through a change of its words."""
_ALL = (*_LASTING, "reviews", "sign_offs")
_MOST_DOUBTS = 20


@dataclass(frozen=True)
class Outcome:
    change: Change
    result: Result | None = None
    """None when the row is left to run."""
    edit: Draft | None = None
    carried: tuple[str, ...] = ()
    """Which of the things that people did to the earlier text hold for this one."""
    events: list[Event] = field(default_factory=list)
    known: str | None = None
    """The key that the item had when it last had these very facts."""
    keeps_fault: bool = False
    """New figures do not mend what a person found wrong. A sign-off does."""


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
    draft = verdicts.draft_of(result)
    if change.kind == "new" and change.draft and reviews.notes(database, key).edit is None:
        reviews.save(database, key, _with(draft, fields_of(change.draft)))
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
        return step.reshaped()
    if step.edit is not None:
        return step.under_a_person()
    is_touched = reviews.is_touched(database, link.previous)
    if not result.text or (link.is_narrowed and not is_touched and keys.is_spoilt(result, row, step.before)):
        return step.anew()
    return step.by_itself(writes=layout.writes)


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
    shown = verdicts.draft_of(outcome.result) if notes.edit is None else notes.edit
    if notes.readings and notes.edit is None:  # Lists and exports look no further at a text that is not kept.
        reviews.save(database, key, shown)
    # A text that was signed or read under these very facts, and has come back to them, is what was signed or read.
    if outcome.known:
        known = reviews.notes(database, outcome.known)
        if any(one.text == shown for one in known.sign_offs) or (known.readings and known.edit == shown):
            results.copy_review(database, outcome.known, key)


class Step:
    """One item, from its last text to its next."""

    def __init__(
        self,
        database: Connection,
        link: Link,
        after: Brief,
        result: Result,
        last: Change | None,
        known: Result | None,
        *,
        is_own: bool = False,
    ) -> None:
        """`last` is how that text came about, `known` is under `link.known`, and `is_own` says a person wrote it."""
        self._link, self._after, self._last, self._known_result = link, after, last, known
        self.before = Brief(**link.before)
        notes = reviews.notes(database, link.previous)
        if result.status == "rejected":
            result = verdicts.judge_again(self.before, result, touched=reviews.is_touched(database, link.previous))
        self._result, self._written = result, _whole(verdicts.draft_of(result), self.before)
        self._shown = self._written if notes.edit is None else notes.edit
        # Whoever signed by sample has not read this text, so what changed in it is not all that is left to read.
        signed = [one.reviewer for one in notes.sign_offs if one.text in (None, self._shown) and not one.sample]
        self._signed_by = signed[-1] if signed else None
        self._readings = readings.asked_for(notes)
        # Whoever signed a text that was refused, or had the critic clear it, has taken it for their own.
        is_adopted = result.status != "accepted" and (signed or any(not one.refuses for one in self._readings))
        is_theirs = is_own or self._shown != self._written or is_adopted
        self.edit = self._shown if is_theirs else None
        self._typed = _with(self._shown, link.typed) if link.typed else None
        if self._typed and not link.is_conflict:
            self.edit = self._typed
        self._events: list[Event] = []

    def by_itself(self, *, writes: bool) -> Outcome:
        update, run = self._update(self._written, by_hand=False)
        result = self._result
        if result.status == "accepted":
            needs_reading = update.kind == "reread"
        else:  # A refusal stands under new figures, unless they were its cause.
            needs_reading = update.verdict.passed and not Verdict(_own_findings(result)).passed
        is_redone = (result.status != "accepted" and update.reworded) or (not writes and update.kind != "kept")
        # A draft may hold what has since been kept back, and the built-in writer mends none.
        is_unfit = keys.is_by_rules(result.models) or self._link.is_narrowed or withheld(self._after)
        if is_redone or (needs_reading and (is_unfit or not writes)):
            return self._known() or self.anew()
        if needs_reading:
            doubted = tuple(sentence.text for sentence in update.doubted)
            return self._known() or self._outcome("reread", update, draft=update.draft, doubted=doubted)
        kind: ChangeKind = "figures" if update.swaps else "kept"
        outcome = self._outcome(kind, update)
        return replace(outcome, result=_carried(result, update, run), carried=_LASTING if update.swaps else _ALL)

    def under_a_person(self) -> Outcome:
        """No model rewrites a person's text, and Python only offers them the new figures."""
        assert self.edit is not None
        last = self._last if self._last and self._last.kind == "edited" and not self._signed_by else None
        # An offer that was not taken has the figures that last week's facts can be traced to.
        base = last.draft if last and last.draft and last.before == self.edit else self.edit
        update, run = self._update(base, by_hand=True)
        own, then = (checks.check(draft, self._after).sentences for draft in (self.edit, base))
        now = update.verdict.sentences
        # A doubt follows its sentence into the offer, so that taking a figure does not clear it.
        doubts = {one.text for one in update.doubted}
        earlier = readings.unread(last.doubted, () if last.is_conflict else self._readings, self.before) if last else ()
        doubts |= {new.text for old, new in zip(then, now, strict=False) if old.text in earlier}
        kept = set() if self._link.is_conflict else {one.text for one in now}
        doubted = tuple(dict.fromkeys([*(one.text for one in own if one.text not in kept), *sorted(doubts)]))
        offer = self._typed if self._typed and self._link.is_conflict else update.draft
        under = upkeep.update(self._written, self._account(), self.before, self._after)
        result = _carried(self._result, under, run)
        if under.kind == "reread" or result.status == "failed":
            result = replace(result, status="rejected", reason=say(self._after.language, "batch.change.unread"))
        if not (doubted or self._link.typed):
            return replace(self._outcome("kept", update), result=result, carried=_ALL)
        outcome = self._outcome("edited", update, draft=offer if offer != self.edit else "", doubted=doubted)
        change = replace(outcome.change, before=self.edit, is_conflict=self._link.is_conflict)
        return replace(outcome, change=change, result=result, edit=self.edit, carried=_LASTING)

    def reshaped(self) -> Outcome:
        """The item is written for its new fields, and what a person wrote is then laid over the one that it was."""
        theirs = self.edit or self._shown
        places = {name: name for name in parts(self._after)}
        if (main := roomiest(self.before)) not in places:
            places[main] = roomiest(self._after)
        own = (name for name in parts(self.before) if text_of(theirs, name) != text_of(self._written, name))
        return self._outcome("new", None, {places[name] or "": text_of(theirs, name) for name in own if name in places})

    def anew(self) -> Outcome:
        return self._outcome("new", None)

    def _known(self) -> Outcome | None:
        """Return the text that the item had when it last had these very facts, if it still passes."""
        result = self._known_result
        judged = result and verdicts.judge_again(self._after, result, touched=True)
        if not judged or judged.status != "accepted":
            return None
        jobs.check(verdicts.draft_of(judged), self._after, Run(self._events.extend))
        return replace(self._outcome("figures", None), result=replace(judged, usage=Usage()))

    def _outcome(
        self, kind: ChangeKind, update: upkeep.Update | None, draft: Draft = "", doubted: tuple[str, ...] = ()
    ) -> Outcome:
        last, signed_by = self._last, self._signed_by
        before = "" if kind == "kept" else self._shown
        # Until somebody signs again, what they have to read is all that changed since they last did.
        if last and last.signed_by and not signed_by:
            before, signed_by = last.before, last.signed_by
        root, facts = last.root if last else self._link.previous, update.changed if update else ()
        change = Change(kind, self._link.previous, root, facts, before, signed_by if before else None, draft, doubted)
        keeps_fault = kind != "new" and not self._signed_by
        return Outcome(change, events=self._events, known=self._link.known, keeps_fault=keeps_fault)

    def _account(self) -> tuple[Sentence, ...]:
        """Return the critic's account, tied to the facts as `before` lays them out."""
        asked = (sentence for one in self._readings for sentence in one.sentences)
        # What an earlier week's reading said of a sentence has since been moved onto other facts.
        read = (*asked, *(one for one in self._result.sentences if one.status != "unread"))
        latest = {(one.field, one.text): one for one in (*read, *self._result.sentences)}
        unread = [replace(one, status="unread", facts=()) for one in latest.values()]
        return account.carried(read, unread, self.before)

    def _update(self, draft: Draft, *, by_hand: bool) -> tuple[upkeep.Update, str]:
        """Return the update, and the id of a run from which an audit can reach it again."""
        sentences = self._account()
        given = {"draft": draft, "sentences": sentences, "by_hand": by_hand}
        update = upkeep.update(draft, sentences, self.before, self._after, by_hand=by_hand)
        run = Run(self._events.extend)
        run.start("update", checks.VERSION, self._after, before=saved(self.before), follows=self._result.run, **given)
        doubted = [sentence.text for sentence in update.doubted]
        run.record("change", kind=update.kind, facts=update.changed, swaps=update.swaps, doubted=doubted)
        run.verdict(update.draft, update.verdict)
        status = "offered" if by_hand and update.swaps else update.kind
        run.record("end", status=status, text=joined(update.draft), fields=fields_of(update.draft))
        return update, run.id


def _carried(result: Result, update: upkeep.Update, run: str) -> Result:
    verdict = update.verdict
    findings = (*verdict.findings, *account.still_standing(result.findings, update.draft, verdict.sentences))
    is_accepted = result.status == "accepted"
    return replace(
        result,
        status="rejected" if is_accepted and not Verdict(findings).passed else result.status,
        text=joined(update.draft),
        fields=fields_of(update.draft),
        findings=findings,
        evidence=verdict.evidence,
        sentences=verdict.sentences,
        # Earlier drafts have the old figures. A refusal needs them, to tell who refused.
        history=() if is_accepted and update.swaps else result.history,
        usage=Usage(),
        run=run,
    )


def _own_findings(result: Result) -> tuple[Finding, ...]:
    return tuple(finding for finding in result.findings if finding.code not in CRITIC_CODES)


def _whole(draft: Draft, brief: Brief) -> Draft:
    return {name: fields_of(draft).get(name, "") for name in brief.fields} if brief.fields else draft


def _with(draft: Draft, typed: Mapping[str, str]) -> Draft:
    return typed.get("", draft) if isinstance(draft, str) else {**draft, **typed}
