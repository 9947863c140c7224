"""The output: the input's rows and columns, then what became of each row."""

import dataclasses
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arbitre.batch import columns
from arbitre.batch.records import open_records
from arbitre.batch.types import BatchRow, Change, SheetInfo
from arbitre.diff import in_short
from arbitre.files.sheets import Dialect, Row, Value
from arbitre.files.sheets.types import Table
from arbitre.files.sheets.writer import write_sheet
from arbitre.languages import say
from arbitre.models.specs import BUILTIN
from arbitre.store.database import StorePath
from arbitre.verdict import Finding
from arbitre.workshop.decision import objections
from arbitre.workshop.drafts import Draft, joined
from arbitre.workshop.result import draft_of

ReviewMark = Literal["signed", "signed_by_sample", "corrected", "unread"]

_MOST_FINDINGS = 30
_LONGEST_NOTE = 32_000
"""A runaway draft must not make the output too long to be read as a sheet. The store keeps all of it."""


@dataclass(frozen=True)
class Edit:
    """What to write for a row in place of its result."""

    text: str | Mapping[str, str]
    status: str
    findings: tuple[Finding, ...]
    publishable: bool
    """Whether the text goes in the text's column, or in that of rejected texts."""
    reason: str | None = None
    notes: tuple[str, ...] = ()
    """What reviewers did. These come first, whatever the findings."""
    review: ReviewMark = "unread"
    """How far a person answers for the text, if it is fit to publish."""


def export(
    batch: str,
    path: Path | None,
    *,
    edit: Callable[[BatchRow], Edit | None] = lambda row: None,
    store: StorePath = None,
) -> Counter[str]:
    """Write the batch as it stands, in the format that the extension names, and return the rows in each status.

    `edit` is asked about each row. With no `path`, the rows are only counted.
    """
    counts: Counter[str] = Counter()

    def lines(rows: Iterator[tuple[Row, BatchRow | int]], layout: SheetInfo, width: int) -> Iterator[tuple[Row, bool]]:
        for cells, row in rows:
            if isinstance(row, int):  # Its item's text and status stand on another row.
                yield Row(cells.number, cells.cells + ("",) * width, cells.values), False
                continue
            outcome = edit(row) or _as_run(row, layout.language)
            counts[outcome.status] += 1
            yield _line(row, outcome, layout)

    with open_records(store) as records:
        layout = records.batch(batch).layout
        added = columns.added(layout.fields, layout.columns)
        start, texts = len(layout.columns), len(layout.fields) or 1
        wide = frozenset(range(start, start + len(added) - 1)) - {start + texts, start + texts + 1}
        rows = lines(records.in_order(batch), layout, len(added))
        kept = columns.kept(layout.columns)
        headers = [
            header if name == column else name
            for header, column, name in zip(layout.headers, layout.columns, kept, strict=True)
        ]
        table = Table((*headers, *added), (*kept, *added), rows, wide, frozenset(layout.hidden))
        if path:
            write_sheet(path, table, _dialect(layout))
        else:
            deque(rows, 0)
    return counts


def _as_run(row: BatchRow, language: str) -> Edit:
    if not (result := row.result):
        return Edit("", row.status, (), False, row.problem)
    # Making the brief would take as long as all the rest.
    said = objections(row.brief, result) if result.history and row.status == "rejected" and row.brief else ()
    reason = "\n".join(filter(None, (result.reason, *said)))
    draft = draft_of(result)
    notes = what_changed(row.change, draft, language)
    return Edit(draft, row.status, result.findings, row.status == "accepted", reason, notes)


def what_changed(change: Change | None, draft: Draft, language: str) -> tuple[str, ...]:
    """Return the words that differ since a text was last signed, or last run."""
    if not change or change.kind == "edited" or not joined(change.before) or change.before == draft:
        return ()
    key, name = "since_signed" if change.signed_by else "changed", change.signed_by
    return (say(language, f"batch.change.{key}", name=name, words=in_short(joined(change.before), joined(draft))),)


def _line(row: BatchRow, outcome: Edit, layout: SheetInfo) -> tuple[Row, bool]:
    """A text that is not fit to publish never stands in the column that gets published."""
    if isinstance(outcome.text, str):
        texts = [outcome.text, *[""] * (len(layout.fields) - 1)]
    else:
        texts = [outcome.text.get(name, "") for name in layout.fields]
    blank = [""] * len(texts)
    kept, refused = (texts, blank) if outcome.publishable else (blank, texts)
    findings = [_described(finding, layout.language) for finding in outcome.findings[:_MOST_FINDINGS]]
    # A model's errors say more than "no draft passed". The built-in writer's reason says more than its errors.
    has_errors = any(finding.severity == "error" for finding in outcome.findings)
    explained = outcome.status == "rejected" and has_errors and layout.models.get("writer") != BUILTIN
    reasons = [outcome.reason] if outcome.reason and not explained else []
    said = "\n".join([*outcome.notes, *reasons, *findings])
    rounds = row.result.rounds if row.result else 0
    review = outcome.review if outcome.publishable else ""
    cells = (*row.input.cells, *kept, outcome.status, str(rounds), *map(_shortened, (said, *refused)), review)
    values = {**row.input.values, len(row.input.cells) + len(texts) + 1: Value(rounds)}
    return Row(row.number, cells, values), not outcome.publishable and outcome.status != "pending"


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_NOTE else f"{text[:_LONGEST_NOTE]}…"


def _described(finding: Finding, language: str) -> str:
    return say(
        language,
        f"batch.finding.{finding.severity}",
        where=f"[{finding.field}] " if finding.field else "",
        code=finding.code,
        message=finding.message,
    )


def _dialect(layout: SheetInfo) -> Dialect:
    """Tabs are what `.tsv` means, so they do not carry over from it to a `.csv`."""
    from_tsv = layout.name.lower().endswith(".tsv")
    return dataclasses.replace(layout.dialect, delimiter=",") if from_tsv else layout.dialect
