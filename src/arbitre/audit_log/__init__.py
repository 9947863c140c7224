"""Checking a trace again, offline: its chain, then what each run did."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from arbitre.audit_log.runs import RunAudit, Tally
from arbitre.languages.messages import message
from arbitre.trace import hashes
from arbitre.trace.reader import Line, Recorded, lines

_MOST_NAMED = 50


@dataclass(frozen=True)
class Audit:
    """What an audit found. Each list keeps its first 50 entries."""

    ok: bool
    problems: tuple[str, ...]
    """Each starts with its line's number, the first bad line first."""
    interrupted: tuple[str, ...]
    """Runs, or a last line, cut short by a crash. They are no problem."""
    events: int
    forbidden_tools: int
    """Calls that ran though their tool was not declared, or was sensitive and not approved."""
    invalid_arguments: int
    """Calls that ran though their arguments did not fit."""
    refused: int
    """Attempts that the gate blocked."""
    not_recomputed: int
    """Verdicts, calculations and admissions made under another version of the checks."""
    last_hash: str
    """Keep it elsewhere to be able to show, later, that no line was dropped from the end."""
    samples: tuple[str, ...] = ()
    """Each sign-off by sample that holds: who gave it, how many texts were read, and how many were not."""


def audit(path: str | os.PathLike[str]) -> Audit:
    """Verify a trace. It is streamed: memory holds only the runs that are open."""
    return audit_lines(lines(Path(path)))


def audit_lines(trace: Iterable[Line]) -> Audit:
    auditor = _Auditor()
    for line in trace:
        auditor.read(line)
    return auditor.conclude()


@dataclass
class _Auditor:
    key: bytes | None = field(default_factory=hashes.secret)
    previous: str = hashes.GENESIS
    events: int = 0
    tally: Tally = field(default_factory=Tally)
    open_runs: dict[str, RunAudit] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    interrupted: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)
    sign_offs: set[tuple[str, str]] = field(default_factory=set)
    has_named_key_fault: bool = False

    def read(self, line: Line) -> None:
        if line.cut:
            _note(self.interrupted, message("audit.cut_short", number=line.number))
        elif line.event is None:
            _note(self.problems, message("audit.at_line", number=line.number, problem=line.fault))
        else:
            self.events += 1
            for problem in filter(None, (self._link(line.event), self._follow(line.number, line.event))):
                _note(self.problems, message("audit.at_line", number=line.number, problem=problem))

    def conclude(self) -> Audit:
        for run in self.open_runs:
            _note(self.interrupted, message("audit.no_end", run=run))
        return Audit(
            ok=not self.problems,
            problems=tuple(self.problems),
            interrupted=tuple(self.interrupted),
            events=self.events,
            last_hash=self.previous,
            samples=tuple(self.samples),
            **vars(self.tally),
        )

    def _link(self, event: Recorded) -> str | None:
        previous, self.previous = self.previous, event["hash"]
        if event["hash"].startswith(hashes.KEYED) != bool(self.key):
            # A missing or needless key spoils every line, so it is told once.
            was_named, self.has_named_key_fault = self.has_named_key_fault, True
            return None if was_named else message("audit.unkeyed" if self.key else "audit.keyed")
        if event["hash"] != hashes.link(previous, event, self.key):
            return message("audit.broken_or_key" if self.key else "audit.broken")
        return None

    def _follow(self, number: int, event: Recorded) -> str | None:
        name, kind = event["run"], event["event"]
        if kind == "recovered":
            _note(self.interrupted, message("audit.holds_cut", number=number))
            return None
        run = self.open_runs.setdefault(name, RunAudit(self.tally, self.sign_offs))
        if kind == "end":
            del self.open_runs[name]
            if event.get("status") == "interrupted":
                _note(self.interrupted, message("audit.stopped", name=name))
        problem = run.read(event)
        if kind == "sample" and not problem:
            read, signed = len(event["read"]), len(event["signed"])
            _note(self.samples, message("audit.sample", run=name, name=event["reviewer"], read=read, signed=signed))
        return problem


def _note(notes: list[str], note: str) -> None:
    if len(notes) < _MOST_NAMED:
        notes.append(note)
