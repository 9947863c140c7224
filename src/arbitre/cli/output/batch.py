"""How a batch looks in a terminal: its estimate, its progress and its summary."""

import asyncio
import dataclasses
import gc
import time
from collections.abc import Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.status import Status
from rich.text import Text

from arbitre.batch import Limits, Plan, RowStatus, Summary, run
from arbitre.batch.destination import Destination
from arbitre.batch.estimate import Estimate
from arbitre.batch.keys import is_by_rules
from arbitre.batch.likeness import Likeness
from arbitre.batch.types import ChangeKind
from arbitre.cli import terminal
from arbitre.cli.output import progress
from arbitre.cli.output.write import spent, stand_ins
from arbitre.cores import Cores
from arbitre.languages import quoted, say
from arbitre.languages.messages import figure, located, reader
from arbitre.review.delivery import Delivery
from arbitre.review.rows import ReviewedBatch, open_reviewed
from arbitre.verdict import rule_of

_LOG_EVERY = 30
"""Seconds between two lines of progress, where there is no terminal for a bar."""
_WORKERS_PATIENCE = 30
_MOST_CODES = 5
_MOST_ROWS = 8


def reading(sheet: Path) -> Status:
    return terminal.console(stderr=True).status(Text(terminal.safe(str(sheet))))


def show_store(destination: Destination) -> None:
    if destination.followed:
        terminal.note(say(reader(), "batch.shown.followed", store=destination.store, trace=destination.trace))
    elif destination.orphan:
        terminal.note(say(reader(), "batch.shown.orphan", path=destination.path))


def show_plan(plan: Plan, changes: Mapping[ChangeKind, int]) -> None:
    layout = plan.batch.layout
    for note in plan.notes:
        terminal.note(located(layout.name, note))
    if notice := stand_ins(layout.models):
        terminal.note(notice)
    if any(changes[kind] for kind in ("figures", "reread", "edited")):
        terminal.note("\n".join(_changes({kind: count for kind, count in changes.items() if count})))
    if changes["reread"] and is_by_rules(layout.models):
        terminal.note(say(reader(), "batch.shown.needs_model", count=changes["reread"]))


def watch(plan: Plan, limits: Limits, cores: Cores, *, retry_rejected: bool, trace: Path) -> Summary:
    """Run the batch under a progress bar. Ctrl-C gives a summary like any other end."""
    with open_reviewed(plan.batch.id, plan.store, trace) as reviewed:
        leave = reviewed.to_leave(retry_rejected=retry_rejected)
    if leave:
        terminal.note(say(reader(), "batch.shown.left_alone", count=len(leave)))
    bar = _Bar(plan)

    async def watched() -> Summary:
        if plan.options.temporal:
            asyncio.get_running_loop().call_later(_WORKERS_PATIENCE, bar.doubt_workers)
        return await run(
            plan, limits, retry_rejected=retry_rejected, leave=leave, trace=trace, on_progress=bar.update, cores=cores
        )

    try:
        with progress.shown(bar.console):
            return asyncio.run(watched())
    except KeyboardInterrupt:
        if not bar.latest:
            raise
        return dataclasses.replace(bar.latest, stopped="interrupted")
    finally:
        bar.close()


def show_summary(
    plan: Plan,
    summary: Summary,
    reviewed: ReviewedBatch,
    likeness: Likeness,
    delivery: Delivery,
    changes: Mapping[ChangeKind, int],
    *,
    as_json: bool,
) -> None:
    layout, shipped = plan.batch.layout, delivery.shipped
    if as_json:
        export = shipped and {"path": delivery.export, "kept": delivery.written.get(delivery.export)} | vars(shipped)
        files = {"output": delivery.output, "kept": delivery.written.get(delivery.output), "export": export}
        known = {"changes": changes if layout.key else None, "alike": likeness, "store": plan.store}
        terminal.out_json(vars(summary) | files | known)
    else:
        size = _size(plan.batch.size, layout.rows)
        terminal.out(" · ".join((size, *_counts(summary.counts), spent(summary.usage))))
        _show_findings(reviewed)
        _show_likeness(likeness)
    if summary.models != plan.batch.layout.models and (notice := stand_ins(summary.models)):
        terminal.note(notice)
    if summary.failure:
        terminal.note(summary.failure.message)
    if summary.uncounted:
        terminal.note(say(reader(), "batch.shown.uncounted", count=summary.uncounted))
    if summary.stopped:
        terminal.note(say(reader(), f"batch.stopped.{summary.stopped}"))
    elif summary.counts["failed"]:
        terminal.note(say(reader(), "batch.shown.retry_failed"))
    elif summary.counts["rejected"] and plan.batch.layout.writes:
        terminal.note(say(reader(), "batch.shown.retry_rejected"))
    _show_files(delivery, plan.notes)


def show_estimate(estimate: Estimate, max_rounds: int, *, as_json: bool) -> None:
    if as_json:
        terminal.out_json(estimate)
        return

    def text(key: str, **values: object) -> str:
        return say(reader(), f"batch.{key}", **values)

    least, most = estimate.least, estimate.most
    tokens = [usage.input_tokens + usage.output_tokens for usage in (least, most)]
    lines = {
        "facts": ", ".join(estimate.facts),
        "models": ", ".join(dict.fromkeys(estimate.models.values())),
        "calls": text("estimate.range", low=least.calls, high=most.calls),
        "tokens": text("estimate.range", low=tokens[0], high=tokens[1]),
        "price": text("estimate.unknown")
        if least.cost is None or most.cost is None
        else text("estimate.range", low=_dollars(least.cost), high=f"{_dollars(most.cost)} USD"),
    }
    for note in estimate.notes:
        terminal.note(note)
    terminal.out(text("shown.start", rows=_size(estimate.rows, estimate.sheet_rows), to_do=estimate.to_do))
    if estimate.changes and estimate.changes["new"] < sum(estimate.changes.values()):
        terminal.out("\n".join(_changes(estimate.changes)))
    for key, line in lines.items():
        if line:
            terminal.out(f"  {text(f'estimate.{key}'):<9}{line}")
    if most.calls:
        terminal.note(text("estimate.caveat", count=max_rounds if "writer" in estimate.models else 1))


class _Bar:
    def __init__(self, plan: Plan) -> None:
        self.latest: Summary | None = None
        self._size = _size(plan.batch.size, plan.batch.layout.rows)
        self._started = self._logged = time.monotonic()
        self.console = terminal.console(stderr=True)
        columns = BarColumn(20), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
        self._progress = Progress(*columns, console=self.console, transient=True, refresh_per_second=4)
        self._task = self._progress.add_task("")

    def update(self, summary: Summary) -> None:
        now, live = time.monotonic(), self.console.is_terminal
        if not self.latest:
            self._started = self._logged = now
            gc.freeze()  # ADK is loaded by now, and each full collection of it would stall every row in flight.
            terminal.note(say(reader(), "batch.shown.start", rows=self._size, to_do=summary.to_do))
        self.latest = summary
        if live:
            self._progress.update(self._task, total=summary.to_do, completed=summary.done, description=self._line(now))
            self._progress.start()
        elif now - self._logged >= _LOG_EVERY:
            self._logged = now
            terminal.note(f"{summary.done}/{summary.to_do} · {self._line(now)}")

    def doubt_workers(self) -> None:
        from arbitre.batch.cluster.connection import queue

        if self.latest and not self.latest.done:
            terminal.note(say(reader(), "batch.shown.no_worker", queue=queue()))

    def close(self) -> None:
        gc.unfreeze()
        if self._progress.live.is_started:
            self._progress.stop()

    def _line(self, now: float) -> str:
        assert self.latest is not None
        summary, usage = self.latest, self.latest.usage
        shown = _counts({**summary.counts, "pending": 0})
        if usage.cost:
            shown.append(f"{_dollars(usage.cost)} USD")
        elif tokens := usage.input_tokens + usage.output_tokens:
            shown.append(say(reader(), "batch.shown.tokens", count=tokens))
        if summary.done:
            left = (now - self._started) / summary.done * (summary.to_do - summary.done)
            shown.append(say(reader(), "batch.shown.left", time=timedelta(seconds=round(left))))
        return " · ".join(shown)


def _size(items: int, rows: int) -> str:
    lines = say(reader(), "batch.shown.rows", count=max(items, rows))
    return say(reader(), "batch.shown.items", count=items, rows=lines) if rows > items else lines


def _changes(changes: Mapping[ChangeKind, int]) -> list[str]:
    return [f"  {count:>6}  {say(reader(), f'batch.kinds.{kind}')}" for kind, count in changes.items()]


def _show_files(delivery: Delivery, said: Sequence[str]) -> None:
    def note(key: str, **values: object) -> None:
        terminal.note(say(reader(), f"batch.shown.{key}", **values))

    for path, copy in delivery.written.items():
        if copy:
            note("kept", path=path, copy=copy)
    if delivery.output or not delivery.shipped:
        note("written" if delivery.output else "not_written", path=delivery.output)
    if shipped := delivery.shipped:
        for line in (one for one in shipped.notes if one not in said):
            terminal.note(located(delivery.export, line))
        old = say(reader(), "batch.shown.old_texts", count=shipped.old)
        note("exported", path=delivery.export, count=shipped.written, old=old)


def _show_likeness(likeness: Likeness) -> None:
    def listed(rows: Sequence[int]) -> str:
        return ", ".join(map(str, rows[:_MOST_ROWS])) + "…" * (len(rows) > _MOST_ROWS)

    if likeness.copies:
        terminal.out(say(reader(), "batch.alike.copies", count=sum(map(len, likeness.copies))))
    for rows in likeness.copies[:_MOST_CODES]:
        terminal.out(f"  {say(reader(), 'batch.alike.group', count=len(rows), rows=listed(rows))}")
    for opening in likeness.openings[:_MOST_CODES]:
        words = quoted(reader(), opening.words)
        terminal.out(
            say(reader(), "batch.alike.opening", count=len(opening.rows), words=words, rows=listed(opening.rows))
        )


def _counts(counts: Mapping[RowStatus, int]) -> list[str]:
    return [say(reader(), f"batch.status.{status}", count=count) for status, count in counts.items() if count]


def _show_findings(reviewed: ReviewedBatch) -> None:
    frequent = [(code, rows) for code, rows in reviewed.codes().items() if code != rule_of(code)]
    for index, (code, rows) in enumerate(frequent[:_MOST_CODES]):
        found = ((number, one) for number in reviewed.numbers("", code) for one in reviewed.findings(number))
        # A reviewer may have corrected the last such row since it was counted.
        for number, finding in islice((pair for pair in found if pair[1].code == code), 1):
            example = say(reader(), "batch.shown.example", number=number, message=" ".join(finding.message.split()))
            if not index:
                terminal.out(say(reader(), "batch.shown.frequent"))
            terminal.out(f"  {code:<24}{say(reader(), 'batch.shown.rows', count=rows):>12}  {example}")


def _dollars(cost: Decimal) -> str:
    return figure(cost, ".2f" if cost >= 1 else ".4f")
