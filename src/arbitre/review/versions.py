"""A single text under a new brief. It follows the same steps as a batch's item, and becomes a version of its own."""

import json
from dataclasses import dataclass, replace
from sqlite3 import Connection

from arbitre.batch import jobs, updates
from arbitre.batch.keys import is_by_rules
from arbitre.batch.lineage import Link
from arbitre.batch.step import Outcome, Step
from arbitre.brief import Brief, identity, roomiest, saved
from arbitre.review import texts
from arbitre.serialize import dumps
from arbitre.store import reviews
from arbitre.store.database import transaction
from arbitre.store.reviews import Notes, Text
from arbitre.trace import Run, TracePath, sink_for
from arbitre.trace.events import new_id
from arbitre.workshop.drafts import Draft, fields_of, joined
from arbitre.workshop.result import Result, draft_of


@dataclass(frozen=True)
class Plan:
    earlier: Text
    notes: Notes
    """What people had done to it when the plan was made."""
    brief: Brief
    outcome: Outcome
    """With no result, the workshop is to run, from its change's draft if there is one."""
    doubts: tuple[str, ...] = ()
    is_own: bool = False


def is_theirs(database: Connection, text: Text) -> bool:
    """Return whether the text is a person's, which no model rewrites unasked."""
    return _step(database, text, text.brief).edit is not None


def plan(database: Connection, text: Text, brief: Brief, *, has_model: bool, may_mend: bool) -> Plan | None:
    """Return what becomes of the text, or None if there is nothing to do. `may_mend` is a person's own request."""
    is_unfinished = has_model and text.status == "failed"
    step, notes = _step(database, text, brief), reviews.notes(database, text.id)
    may_mend = has_model and (may_mend or (is_unfinished and step.edit is None))
    if identity(brief) == identity(text.brief) and not may_mend:
        return None
    is_comparable = (brief.language, brief.fields.keys()) == (text.brief.language, text.brief.fields.keys())
    if step.edit is None:
        outcome = step.for_model_text(writes=True) if is_comparable else step.anew()
        by_rules = is_by_rules(_result(text).models)
        if outcome.change.kind != "new" and (may_mend or _asked(brief) != _asked(text.brief)):
            outcome, may_mend = step.anew() if by_rules else _to_mend(step, outcome), True
        if outcome.result or has_model or by_rules:
            doubts = () if may_mend else updates.doubts(outcome.change, brief.language)
            return Plan(text, notes, brief, outcome, doubts)
        # The facts laid out by rules must not take the place of a model's text, so a person is left to read it.
        step, may_mend = _step(database, replace(text, is_own=True), brief), False
    assert step.edit is not None
    if is_comparable:
        outcome = step.for_person_text()
    else:
        outcome = replace(step.anew(), result=jobs.check(_laid_on(brief, step.edit), brief, Run()))
    return Plan(text, notes, brief, _to_mend(step, outcome) if may_mend else outcome, is_own=may_mend or text.is_own)


def keep(database: Connection, planned: Plan, ran: Result | None, trace: TracePath) -> Text:
    """Keep the new version, with the workshop's result if it `ran`, and return it."""
    earlier, brief, outcome = planned.earlier, planned.brief, planned.outcome
    result = ran or outcome.result
    assert result is not None
    if ran:
        text = texts.written(brief, ran, outcome.change.draft if planned.is_own else "")
    elif not outcome.carried:
        text = texts.pasted(brief, draft_of(result)) if not result.models else texts.written(brief, result)
    elif earlier.result is None:
        text = texts.pasted(brief, earlier.draft)
    else:
        text = replace(texts.written(brief, result), is_own=planned.is_own)
    text = replace(text, id=new_id(), change=dumps(outcome.change))
    with transaction(database):
        last = reviews.versions(database, earlier.root)[-1:]
        if [one.id for one in last] == [earlier.id] and reviews.notes(database, earlier.id) == planned.notes:
            text = replace(text, root=earlier.root, name=last[0].name)
            if ran:
                updates.carry_over_run(database, text.id, outcome.change, ran)
            else:
                updates.carry(database, text.id, outcome)
        else:  # Somebody worked on the text while a model did. Neither's work hides the other's.
            text = replace(text, root=text.id, name=earlier.name, change=None)
        reviews.keep_text(database, text)
        if outcome.events and (sink := sink_for(trace)):
            sink(outcome.events)
    return text


def _step(database: Connection, text: Text, brief: Brief) -> Step:
    others = (one for one in reversed(reviews.versions(database, text.root)) if one.id != text.id)
    known = next((one for one in others if identity(one.brief) == identity(brief)), None)
    link = Link(text.id, saved(text.brief), known=known.id if known else None)
    written = _result(known) if known and not known.is_own else None
    return Step(database, link, brief, _result(text), texts.subject_of(text).change, written, is_own=text.is_own)


def _result(text: Text) -> Result:
    return texts.subject_of(text).result or jobs.check(text.draft, text.brief, Run(run_id=text.id))


def _asked(brief: Brief) -> dict[str, object]:
    """Return all that a brief asks for, whatever its facts."""
    return {key: value for key, value in json.loads(identity(brief)).items() if key != "facts"}


def _to_mend(step: Step, outcome: Outcome) -> Outcome:
    """Return the outcome in which the workshop starts from the text as it stands, with its new figures."""
    draft = outcome.change.draft
    if not draft and outcome.result:
        draft = step.edit if step.edit is not None and outcome.carried else draft_of(outcome.result)
    anew = step.anew()
    return replace(anew, change=replace(anew.change, kind="reread", facts=outcome.change.facts, draft=draft))


def _laid_on(brief: Brief, draft: Draft) -> Draft:
    """Return a person's text in the brief's fields. What has no field of its own goes to the one with most room."""
    if not (main := roomiest(brief)):
        return joined(draft)
    laid = {name: fields_of(draft).get(name, "") for name in brief.fields}
    left = [draft] if isinstance(draft, str) else [text for name, text in draft.items() if name not in laid]
    return laid | {main: "\n\n".join(filter(None, (laid[main], *left)))}
