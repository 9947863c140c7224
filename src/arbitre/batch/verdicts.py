"""Judging stored results again, with no call, once the checks or a sheet's choices have changed."""

from collections.abc import Mapping
from dataclasses import replace
from sqlite3 import Connection

from arbitre import checks
from arbitre.batch import jobs
from arbitre.batch.records import read_row
from arbitre.batch.types import Batch
from arbitre.brief import Brief
from arbitre.languages import say
from arbitre.serialize import digest, dumps
from arbitre.store import results, reviews
from arbitre.store.database import transaction
from arbitre.trace import Event, Run, Sink
from arbitre.verdict import CRITIC_CODES, Finding, Verdict
from arbitre.workshop import account
from arbitre.workshop.result import Result, Round, draft_of


def basis_of(choices: Mapping[str, tuple[str, ...]]) -> int:
    """Return a number for all that a verdict depends on, besides its text and the identity of its brief."""
    if not choices:
        return checks.VERSION
    sets = sorted((name, sorted(values)) for name, values in choices.items())
    return int(digest((checks.VERSION, sets))[:15], 16)


def update(database: Connection, batch: Batch, sink: Sink | None) -> bool:
    """Judge again each of the batch's results that has another basis, and return whether there was any."""
    basis, after = basis_of(batch.layout.choices), 0
    while page := results.on_other_basis(database, batch.id, basis, after):
        after = page[-1].number
        # The checks run before the store is locked, so that a batch that is running can still save its rows.
        judged = [(stored, *_row(database, stored)) for stored in {one.key: one for one in page}.values()]
        with transaction(database):
            events: list[Event] = []
            for stored, result, run in judged:
                codes = (finding.code for finding in result.findings)
                if results.save_verdict(database, batch.id, stored, basis, result.status, codes, dumps(result)):
                    events += run
            if sink and events:
                sink(events)
    return bool(after)


def judge_again(brief: Brief, result: Result, *, touched: bool) -> Result:
    """Return the result as today's checks leave it. If a person has `touched` it, no other draft replaces its text."""
    if result.status == "failed" and not result.history:
        return result
    verdict = checks.check(draft_of(result), brief)
    findings = (*verdict.findings, *filter(_is_the_critics, result.findings))
    sentences = account.carried(result.sentences, verdict.sentences, brief)
    judged = replace(result, findings=findings, evidence=verdict.evidence, sentences=sentences)
    was_read = any(map(_reached_the_critic, result.history))
    # A text that the critic approved has no reason against it, whatever the checks have said of it since.
    if result.status in ("impossible", "failed") or (was_read and result.reason):
        return judged
    if was_read or not result.history:
        return replace(judged, status="accepted" if Verdict(findings).passed else "rejected")
    if verdict.passed and "writer" not in result.models:  # It is there to be proofread, and the next run will.
        return replace(judged, status="failed", reason=say(brief.language, "batch.to_read"))
    accepted = replace(judged, status="accepted", reason=say(brief.language, "batch.unread"))
    if verdict.passed:
        return accepted
    if result.status == "accepted":
        return replace(judged, status="rejected", reason=None)
    for one in reversed(result.history):
        if not touched and one.text != result.text and (other := checks.check(draft_of(one), brief)).passed:
            return replace(
                accepted,
                text=one.text,
                fields=one.fields,
                findings=other.findings,
                evidence=other.evidence,
                sentences=other.sentences,
            )
    return judged


def change(brief: Brief, before: Result, after: Result) -> list[Event]:
    """Return a run that lets an audit reach the new verdict, or no event if the verdict is the same."""
    events: list[Event] = []
    if (before.status, before.text, before.findings) != (after.status, after.text, after.findings):
        jobs.check(draft_of(after), brief, Run(events.extend))
    return events


def _row(database: Connection, stored: results.StoredRow) -> tuple[Result, list[Event]]:
    row = read_row(stored)
    assert row.key is not None
    assert row.brief is not None
    assert row.result is not None
    result = judge_again(row.brief, row.result, touched=reviews.is_touched(database, row.key))
    return result, change(row.brief, row.result, result)


def _is_the_critics(finding: Finding) -> bool:
    return finding.code in CRITIC_CODES


def _reached_the_critic(judged: Round) -> bool:
    return all(finding.severity != "error" or _is_the_critics(finding) for finding in judged.findings)
