"""What a batch is given, what it keeps and what it reports."""

import json
import math
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import Path, PurePath
from typing import Literal

from arbitre.batch.shop import Target
from arbitre.batch.template import Template
from arbitre.brief import Brief
from arbitre.errors import UsageError
from arbitre.files.sheets import Dialect, Row, Sheet, open_sheet
from arbitre.languages.messages import message
from arbitre.models import specs
from arbitre.models.usage import Failure, Usage
from arbitre.store import damage
from arbitre.store.database import StorePath
from arbitre.trace import Sink
from arbitre.workshop.drafts import Draft
from arbitre.workshop.result import Judge, Purpose, Result, roles_for

RowStatus = Literal["accepted", "rejected", "impossible", "failed", "pending", "invalid"]
Stop = Literal["budget", "provider", "interrupted"]
ChangeKind = Literal["kept", "figures", "reread", "new", "edited"]

MAX_CONCURRENCY = 1000
WORKERS_MODEL = "(the workers' model)"


@dataclass(frozen=True)
class Source:
    """Where the briefs come from."""

    sheet: Path
    template: Template = field(default_factory=Template)
    tab: str | None = None
    check: tuple[str, ...] = ()
    """Columns of texts to check in place of writing: `COLUMN`, or `FIELD=COLUMN` when the template has fields."""
    skip_invalid: bool = False
    name: str | None = None
    """Stands for the path of a file that was uploaded."""
    encoding: str | None = None
    output: Path | None = None
    """The file that is to hold the sheet again, if that is known."""
    critic: bool = False
    """Whether the critic reads the texts that pass the checks."""
    draft: tuple[str, ...] = ()
    """Columns of texts to mend, named as in `check`."""
    export: Path | None = None
    """The file that is to go back to the shop."""
    batch: str | None = None
    """The id of the batch, for a file whose path says nothing of it."""

    def __post_init__(self) -> None:
        if self.check and self.draft:
            raise UsageError(message("batch.check_or_draft"))
        if self.critic and not self.check:
            raise UsageError(message("batch.critic_alone"))

    def open(self) -> AbstractContextManager[Sheet]:
        return open_sheet(self.sheet, name=self.name, tab=self.tab, encoding=self.encoding)


@dataclass(frozen=True)
class ModelOptions:
    """Who writes and judges."""

    model: specs.Model = None
    writer_model: specs.Model = None
    max_rounds: int = 4
    judge: Judge = "arbiter"
    timeout: float | None = None
    temporal: str | None = None
    """The address of a Temporal server, whose workers then do the rows."""

    @cached_property
    def names(self) -> Mapping[str, str]:
        """Return the model of each role. On a cluster, a role that is given none is left to the workers."""
        choices = {str(role): specs.choose(role, self.model, self.writer_model) for role in roles_for("write")}
        return {
            role: WORKERS_MODEL if self.temporal and choice == specs.UNSET else choice.name
            for role, choice in choices.items()
        }


@dataclass(frozen=True)
class Limits:
    """What one run may spend. A later run starts with its budget whole."""

    concurrency: int | None = None
    """Rows at a time. None chooses by the model."""
    rpm: float | None = None
    """Calls a minute."""
    max_cost: Decimal | None = None
    max_tokens: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and not (math.isfinite(value) and value > 0):
                raise UsageError(message("batch.above_zero", option=name.replace("_", "-"), value=value))
        if (self.concurrency or 0) > MAX_CONCURRENCY:
            raise UsageError(message("batch.concurrency", concurrency=self.concurrency, limit=MAX_CONCURRENCY))


@dataclass(frozen=True)
class SheetInfo:
    """What a batch keeps of its sheet, besides the rows."""

    name: str
    dialect: Dialect
    headers: tuple[str, ...]
    columns: tuple[str, ...]
    fields: tuple[str, ...]
    checked: tuple[int, ...]
    """Which columns hold the texts to check or to mend, one for each field. Empty in a batch that writes."""
    language: str
    """The template's language, or else that of the sheet as a whole."""
    models: Mapping[str, str]
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Sets of values taken from all the rows. Verdicts depend on them, and the keys of rows do not."""
    hidden: tuple[int, ...] = ()
    """The columns that the workbook hides."""
    key: tuple[int, ...] = ()
    """The columns that an item is known by, if any."""
    rows: int = 0
    """How many the sheet has, if several may make one item."""
    targets: tuple[Target, ...] = ()
    delimiter: str | None = None
    """The only one that the shop takes, if it is known."""
    checksum: int = 0
    """Of the file, which an export reads again."""

    @property
    def writes(self) -> bool:
        """Return whether the batch makes or mends texts, and does not only judge them."""
        return "writer" in self.models

    @property
    def purpose(self) -> Purpose | None:
        """Return what the models do, or None if the checks alone are run."""
        if not self.checked:
            return "write"
        return "mend" if self.writes else "proofread" if self.models else None


@dataclass(frozen=True)
class Batch:
    id: str
    """The same whenever the same sheet is run with the same template."""
    created_at: str
    updated_at: str
    layout: SheetInfo
    counts: Mapping[RowStatus, int]
    """Rows in each status, 0 included."""
    title: str | None = None
    """The name that a person gave it."""

    @property
    def name(self) -> str:
        return self.title or PurePath(self.layout.name).name

    @property
    def size(self) -> int:
        return sum(self.counts.values())


@dataclass(frozen=True)
class Change:
    """How an item's text follows from the one that it had under other facts."""

    kind: ChangeKind
    previous: str
    """The key of that text."""
    root: str
    """The key of the item's first text."""
    facts: tuple[str, ...] = ()
    """The names of those that changed."""
    before: Draft = ""
    """What to compare the text with: the last one that was signed, or else the one before."""
    signed_by: str | None = None
    draft: Draft = ""
    """With the new figures: what the critic is to read again, or what is offered in place of a person's text.

    For an item that is written for other fields, those of its texts that a person wrote.
    """
    doubted: tuple[str, ...] = ()
    """The sentences that may no longer be true."""
    is_conflict: bool = False
    """Whether the offer is what somebody wrote in the shop meanwhile."""


@dataclass(frozen=True)
class BatchRow:
    """An item, under the row that its text belongs to."""

    input: Row
    key: str | None
    """Follows the brief, where the number follows the place in the sheet. Rows with the same brief share it."""
    status: RowStatus
    result: Result | None
    problem: str | None
    """Why the row is invalid."""
    _brief: str | None = field(repr=False)
    change: Change | None = None

    @property
    def number(self) -> int:
        return self.input.number

    @cached_property
    def brief(self) -> Brief | None:
        """Return the row's brief, or None when the row is invalid."""
        if not self._brief:
            return None
        with damage.reading(self._brief):
            return Brief(**json.loads(self._brief))


@dataclass(frozen=True)
class Plan:
    """A batch whose rows are valid and in the store."""

    batch: Batch
    options: ModelOptions
    notes: tuple[str, ...]
    """What the person should know of how the sheet was read."""
    store: StorePath


@dataclass(frozen=True)
class Job:
    """One row's work, the same on this machine and on a worker."""

    id: str
    """Differs for each attempt, and stays the same if the attempt is cut short."""
    brief: Brief
    draft: Draft
    """The sheet's text, or what an earlier attempt had written when its model failed. Empty asks for a new one."""
    doubts: tuple[str, ...] = ()
    """Why a draft that was accepted under other facts is read again."""


RowRunner = Callable[[Job, Sink], Awaitable[Result]]


@dataclass(frozen=True)
class Summary:
    """Where a run stands, or how it ended."""

    batch: str
    counts: Mapping[RowStatus, int]
    """How many rows of the whole batch have each status, those of earlier runs included."""
    to_do: int
    """The rows that this run set out to do."""
    done: int
    usage: Usage
    """What this run has spent, on rows that it did not finish too."""
    models: Mapping[str, str]
    """The model of each role; on a cluster, the one that the workers were last seen to use."""
    stopped: Stop | None = None
    failure: Failure | None = None
    """The latest."""
    uncounted: int = 0
    """Calls that the budget took at their worst case, as the provider gave no count for them."""
