"""One item's step from its last text to its next. It reads the store, and writes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from arbitre import checks, upkeep
from arbitre.batch import jobs, keys, readings, verdicts
from arbitre.batch.lineage import Link
from arbitre.batch.types import Change, ChangeKind
from arbitre.brief import Brief, parts, roomiest, saved, withheld
from arbitre.languages import say
from arbitre.models.usage import Usage
from arbitre.store import reviews
from arbitre.trace import Event, Run
from arbitre.verdict import CRITIC_CODES, Finding, Sentence, Verdict
from arbitre.workshop import account
from arbitre.workshop.drafts import Draft, fields_of, joined, text_of
from arbitre.workshop.result import Result, draft_of

_LASTING = ("waivers", "readings", "replaced")
"""What follows a text through a change of its words."""
_ALL = (*_LASTING, "reviews", "sign_offs")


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
    """Whether a person's mark of a fault follows the text. New figures do not lift it; a sign-off does."""


class Step:
    """Each public method returns the outcome for one kind of text."""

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
        """`result` is the last text and `last` how it came about. `known` is the result under `link.known`."""
        self._link, self._after, self._last, self._known_result = link, after, last, known
        self.before = Brief(**link.before)
        notes = reviews.notes(database, link.previous)
        if result.status == "rejected":
            result = verdicts.judge_again(self.before, result, touched=reviews.is_touched(database, link.previous))
        self._result, self._written = result, _whole(draft_of(result), self.before)
        self._shown = notes.shown(self._written)
        # Whoever signed by sample has not read this text, so what changed in it is not all that is left to read.
        signed = [one.reviewer for one in notes.sign_offs if one.text in (None, self._shown) and not one.sample]
        self._signed_by = signed[-1] if signed else None
        self._readings = readings.asked_for(notes)
        # Whoever signed a text that was refused, or had the critic clear it, has taken it for their own.
        is_adopted = result.status != "accepted" and (signed or any(not one.refuses for one in self._readings))
        is_theirs = is_own or self._shown != self._written or is_adopted
        self.edit = self._shown if is_theirs else None
        self._typed = with_typed(self._shown, link.typed) if link.typed else None
        if self._typed and not link.is_conflict:
            self.edit = self._typed
        self._events: list[Event] = []

    def for_model_text(self, *, writes: bool) -> Outcome:
        """Return the outcome for a text that no person has made their own. Without `writes`, it is only checked."""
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

    def for_person_text(self) -> Outcome:
        """Return the outcome for a person's text. No model rewrites it, and the new figures are only offered."""
        assert self.edit is not None
        last = self._last if self._last and self._last.kind == "edited" and not self._signed_by else None
        # If last week's offer was not taken, only that offer has the figures of last week's facts.
        base = last.draft if last and last.draft and last.before == self.edit else self.edit
        update, run = self._update(base, by_hand=True)
        now = update.verdict.sentences
        then = now if base == update.draft else checks.check(base, self._after).sentences
        own = then if base == self.edit else checks.check(self.edit, self._after).sentences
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

    def for_new_fields(self) -> Outcome:
        """Return the outcome when the brief has other fields: a new text, over which a person's fields are laid."""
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
        jobs.check(draft_of(judged), self._after, Run(self._events.extend))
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


def with_typed(draft: Draft, typed: Mapping[str, str]) -> Draft:
    """Return the draft with a person's fields in place of its own. A text with no fields is under ""."""
    return typed.get("", draft) if isinstance(draft, str) else {**draft, **typed}
