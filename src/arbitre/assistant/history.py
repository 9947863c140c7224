"""What a question is told of the turns before it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arbitre.assistant.result import Answer, Turn
from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.serialize import dumps
from arbitre.tools.gate import calls_of
from arbitre.tools.tool import Call
from arbitre.trace.reader import Recorded, lines

MAX_TURNS = 10
MAX_SIZE = 30_000
"""Characters of JSON, for all the turns together."""
_LONGEST_TEXT = 4_000


def turn_of(answer: Answer) -> Turn:
    return Turn(answer.run, answer.question, answer.language, answer.text, answer.calls)


def bounded(turns: Sequence[Turn]) -> list[dict[str, Any]]:
    """Return the latest turns that fit, as JSON. One that is too large alone loses its first calls."""
    kept = [replace(turn, text=turn.text[:_LONGEST_TEXT]) for turn in turns[-MAX_TURNS:]]
    while len(text := dumps(kept)) > MAX_SIZE:
        kept = [replace(kept[0], calls=kept[0].calls[1:])] if len(kept) == 1 and kept[0].calls else kept[1:]
    return list(json.loads(text))


def read(saved: Iterable[Mapping[str, Any]]) -> tuple[Turn, ...]:
    """Return the turns that `bounded` wrote."""
    return tuple(Turn(**{**turn, "calls": tuple(Call(**call) for call in turn["calls"])}) for turn in saved)


def last_in(trace: Path) -> tuple[Turn, ...]:
    """Return the trace's last answered question, after the turns that it followed."""
    open_runs: dict[str, list[Recorded]] = {}
    last: list[Recorded] = []
    for event in (line.event for line in lines(trace) if line.event):
        if (event["event"], event.get("job")) == ("start", "ask"):
            open_runs[event["run"]] = [event]
        elif event["run"] in open_runs and event["event"] in ("approval", "tool", "end"):
            open_runs[event["run"]].append(event)
            if event["event"] == "end":
                events = open_runs.pop(event["run"])
                last = events if "text" in event else last
    if not last:
        raise UsageError(message("tools.nothing_to_continue", trace=trace))
    try:
        return _recorded(last)
    except (LookupError, TypeError):
        raise UsageError(message("tools.damaged_turn", run=last[0]["run"])) from None


def _recorded(events: Sequence[Recorded]) -> tuple[Turn, ...]:
    start, end = events[0], events[-1]
    turn = Turn(
        start["run"],
        start["question"],
        start["language"],
        end["text"],
        tuple(Call(**call) for call in calls_of(events)),
    )
    return (*read(start.get("earlier", ())), turn)
