"""Running a recorded run again from its replies, with no network and no tool, to see whether it goes the same way."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_response import LlmResponse

from arbitre import checks
from arbitre.assistant.loop import Assistant
from arbitre.brief import Brief
from arbitre.errors import ArbitreError, UsageError
from arbitre.languages.messages import message
from arbitre.models.failures import ModelError
from arbitre.models.providers.scripted import Scripted
from arbitre.models.registry import Models
from arbitre.models.replies import Attempt, Reply
from arbitre.models.specs import BUILTIN
from arbitre.serialize import dumps
from arbitre.store.approvals import Conversation, Pending, ResumeInfo
from arbitre.tools.tool import Noted, Tool
from arbitre.tools.toolbox import Toolbox
from arbitre.trace import Event, Run
from arbitre.trace.reader import MAX_LINE, Recorded, find_run
from arbitre.workshop.api import Workshop

# What differs between two runs that went the same way.
_INCIDENTAL = frozenset({"v", "seq", "time", "hash", "id", "repeats", "usage", "cache", "checks"})
_WORDING = frozenset({"system", "messages", "instructions", "message", "detail"})
"""What an upgrade is free to put in other words."""
_CONTEXT = 40


@dataclass(frozen=True)
class Difference:
    seq: int
    """The recorded event's place in its run."""
    event: str
    """Its kind, and its role or tool."""
    key: str
    recorded: str
    replayed: str


@dataclass(frozen=True)
class Replay:
    run: str
    events: int
    """How many came out the same."""
    difference: Difference | None
    earlier: bool = False
    """An earlier release recorded the run, so the wording of prompts and messages was not compared."""


async def replay(path: Path, wanted: str | None) -> Replay:
    recorded = find_run(path, wanted)
    start = recorded[0]
    if start.get("job") not in _JOBS:
        raise UsageError(message("trace.no_replay", run=start["run"]))
    replayed: list[Event] = []
    try:
        await _JOBS[start["job"]](recorded, Run(replayed.extend, start["run"]))
    except (LookupError, TypeError, AttributeError, ValueError, RuntimeError):
        raise UsageError(message("trace.damaged_run", run=start["run"])) from None
    return _compared(recorded, replayed)


async def _write(recorded: Sequence[Recorded], run: Run) -> None:
    start = recorded[0]
    async with _models(recorded) as models:
        workshop = Workshop(
            models,
            max_rounds=start["max_rounds"],
            judge=start["judge"],
            purpose=start.get("purpose", "write"),
            account=start.get("account", False),
        )
        await workshop.run(Brief(**start["brief"]), run, draft=start.get("draft", ""), doubts=start.get("doubts", ()))


async def _ask(recorded: Sequence[Recorded], run: Run) -> None:
    start = recorded[0]
    outcomes = deque(
        event
        for event in recorded
        if event["event"] == "tool" and event["status"] in ("ok", "error") and "repeats" not in event
    )

    def as_recorded(**_: object) -> object:
        outcome = outcomes.popleft()
        if outcome["status"] == "error":
            raise ArbitreError(outcome["reason"])
        return Noted(outcome["result"], outcome.get("notes", {}))

    toolbox = Toolbox(Tool(**tool, function=as_recorded, max_result=MAX_LINE) for tool in start["tools"])
    asked = ("question", "language", "max_calls", "calls", "earlier", "today", "name", "outline")
    conversation = Conversation(**{key: start[key] for key in asked if key in start})
    with TemporaryDirectory() as folder:
        async with _models(recorded) as models:
            assistant = Assistant(models, toolbox, store=Path(folder, "store.sqlite"))
            if "resumes" not in start:
                await assistant.answer(conversation, run)
                return
            held = next(call for call in start["calls"] if call["status"] == "pending")
            pending = Pending(held["id"], start["resumes"], held["tool"], held["arguments"], ResumeInfo(), conversation)
            await assistant.resume(pending, run, approved=any(e.get("decision") == "approved" for e in recorded))


_JOBS = {"write": _write, "ask": _ask}


def _as_recorded(outcome: Recorded) -> LlmResponse | ModelError:
    """Return what followed a request, as a model gives it. A failure makes nobody wait."""
    if outcome["event"] == "failure":
        return ModelError(outcome["kind"], outcome["detail"], delay=0)
    calls = tuple(Attempt(**call) for call in outcome["calls"])
    return Reply(outcome["text"], calls, outcome["finish"], outcome["detail"]).response(*outcome["tokens"])


def _models(recorded: Sequence[Recorded]) -> Models:
    def model_for(role: str) -> str | BaseLlm:
        name = recorded[0]["models"][role]
        outcomes = (
            after
            for event, after in pairwise(recorded)
            if (event["event"], event.get("role")) == ("request", role) and after["event"] != "end"
        )
        return BUILTIN if name == BUILTIN else Scripted(model=name, replies=deque(map(_as_recorded, outcomes)))

    # How often to try is no decision of the run, and may differ from one release to the next.
    finals = (event["final"] for event in recorded if event["event"] == "failure")
    return Models(model_for, model_for, gives_up=lambda *_: next(finals, True))


def _compared(recorded: Sequence[Recorded], replayed: Sequence[Recorded]) -> Replay:
    """Return the first difference, if any. A run that was interrupted is compared as far as it went."""
    run, earlier = recorded[0]["run"], recorded[0].get("checks") != checks.VERSION
    recorded = [event for event in recorded if (event["event"], event.get("status")) != ("end", "interrupted")]
    for same, then in enumerate(recorded):
        now = replayed[same] if same < len(replayed) else {}
        # A failure was compared as an event. Its reason only says it again, in the language of whoever ran it.
        skipped = _INCIDENTAL | {"reason"} if then.get("status") == "failed" else _INCIDENTAL
        essence = [{key: value for key, value in event.items() if key not in skipped} for event in (then, now)]
        for key, before, after in _differences("", essence[0], essence[1], _WORDING if earlier else ()):
            label = " ".join(filter(None, (then["event"], then.get("role") or then.get("tool"))))
            return Replay(run, same, Difference(then["seq"], label, key, *_excerpts(before, after)), earlier)
    return Replay(run, len(recorded), None, earlier)


def _differences(
    key: str, before: object, after: object, skipped: Collection[str]
) -> Iterator[tuple[str, object, object]]:
    if isinstance(before, dict) and isinstance(after, dict):
        # A key that was not recorded is one that a later release added.
        for name in (name for name in before if name not in skipped):
            yield from _differences(f"{key}.{name}".lstrip("."), before.get(name), after.get(name), skipped)
    elif isinstance(before, list) and isinstance(after, list):
        for index, (then, now) in enumerate(zip_longest(before, after)):
            yield from _differences(f"{key}[{index}]", then, now, skipped)
    elif before != after:
        yield key, before, after


def _excerpts(before: object, after: object) -> list[str]:
    """Return each value around the first character where they part."""
    texts = [dumps(before), dumps(after)]
    parting = next(at for at, (one, other) in enumerate(zip_longest(*texts)) if one != other)
    start = max(parting - _CONTEXT, 0)
    end = start + 4 * _CONTEXT
    return [f"{'…' * bool(start)}{text[start:end]}{'…' * (len(text) > end)}" for text in texts]
