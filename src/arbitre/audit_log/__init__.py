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
    """What is wrong, by line number."""
    interrupted: tuple[str, ...]
    """Runs or lines cut short by a crash. They do not fail the audit."""
    events: int
    forbidden_tools: int
    """How many calls ran undeclared, or without a required approval."""
    invalid_arguments: int
    """How many calls ran with invalid arguments."""
    refused: int
    """How many calls the gate blocked."""
    not_recomputed: int
    """How many decisions were made by another version of the checks."""
    last_hash: str
    """Keep it elsewhere to prove later that the end was not cut off."""
    samples: tuple[str, ...] = ()
    """A line for each sign-off by sample, and another if it cites sign-offs that are not in this trace."""


def audit(path: str | os.PathLike[str]) -> Audit:
    """Verify a trace, without loading it all into memory."""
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
    sign_offs: dict[str, str] = field(default_factory=dict)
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
            if absent := sum(not text["wrong"] and text["run"] not in self.sign_offs for text in event["read"]):
                _note(self.samples, message("audit.sample_elsewhere", run=name, absent=absent))
        return problem


def _note(notes: list[str], note: str) -> None:
    if len(notes) < _MOST_NAMED:
        notes.append(note)
