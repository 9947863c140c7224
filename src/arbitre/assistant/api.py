"""`ask`, `approve` and `deny`."""

import json
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from arbitre.assistant import history, planner
from arbitre.assistant.loop import Assistant
from arbitre.assistant.result import Answer, Turn
from arbitre.errors import UsageError
from arbitre.languages import messages
from arbitre.languages.messages import message
from arbitre.models import specs
from arbitre.models.specs import BUILTIN, Choice, Model
from arbitre.serialize import dumps
from arbitre.store import approvals, turns
from arbitre.store.approvals import Conversation, Pending, ResumeInfo
from arbitre.store.database import StorePath, connect
from arbitre.sync import blocking, run_sync
from arbitre.tools.builtin import CatalogueSource, ToolSource, equip, open_catalogue
from arbitre.trace import Run, TracePath, sink_for

if TYPE_CHECKING:
    from arbitre.models.registry import Models

MAX_QUESTION = 10_000
"""Characters."""
MAX_CALLS = 100
MAX_NAME = 100


async def aask(
    question: str,
    *,
    after: Answer | Sequence[Turn] | None = None,
    catalogue: CatalogueSource = None,
    tools: ToolSource = None,
    faq: str | os.PathLike[str] | None = None,
    name: str | None = None,
    model: Model = None,
    max_calls: int = 8,
    timeout: float | None = None,  # noqa: ASYNC109 (of each attempt, not of the call)
    trace: TracePath = None,
    store: StorePath = None,
) -> Answer:
    """Answer a question with `calculate`, `find_course` and your `tools`, given as objects or files.

    Pass an earlier answer as `after` to continue its conversation. `faq` is a file of common questions, and `name` is
    the assistant's name. `max_calls` counts refused calls too.
    """
    conversation = opening(question, max_calls, after, name)
    choice = specs.choose("assistant", model)
    toolbox, setup, searched = equip(catalogue, tools, trace, faq)
    if searched and choice.name == BUILTIN:
        asked = [*(turn["question"] for turn in conversation.earlier), conversation.question]
        outline = planner.Outline.of(searched, [one for one in asked if len(one) <= planner.LONGEST_QUESTION])
        conversation = replace(conversation, outline=json.loads(dumps(outline)))
    async with _open_models(choice, timeout) as models:
        assistant = Assistant(models, toolbox, store=store, setup=_with_model(setup, choice))
        answer = await assistant.answer(conversation, Run(sink_for(trace)))
        if models and answer.status == "answered":
            models.require_scripts_used()
    return answer


ask = blocking(aask)


def approve(
    call_id: str,
    *,
    catalogue: CatalogueSource = None,
    tools: ToolSource = None,
    model: Model = None,
    trace: TracePath = None,
    store: StorePath = None,
) -> Answer:
    """Run a pending call, at most once, and continue its question.

    Files, the model's spec and the trace are remembered. Pass again anything that was a Python object.
    """
    return run_sync(
        settle(call_id, approved=True, catalogue=catalogue, tools=tools, model=model, trace=trace, store=store)
    )


def deny(
    call_id: str,
    *,
    catalogue: CatalogueSource = None,
    tools: ToolSource = None,
    model: Model = None,
    trace: TracePath = None,
    store: StorePath = None,
) -> Answer:
    """Refuse a pending call for good, and continue its question."""
    return run_sync(
        settle(call_id, approved=False, catalogue=catalogue, tools=tools, model=model, trace=trace, store=store)
    )


async def settle(
    call_id: str,
    *,
    approved: bool,
    catalogue: CatalogueSource = None,
    tools: ToolSource = None,
    model: Model = None,
    timeout: float | None = None,  # noqa: ASYNC109 (of each attempt, not of the call)
    trace: TracePath = None,
    store: StorePath = None,
) -> Answer:
    """Approve or deny a call. Faults are found before it is claimed, so that it still waits after one."""
    pending = approvals.find(call_id, store)
    if pending.conversation:
        messages.settle(pending.conversation.language)
    saved, trace = pending.setup, trace or pending.setup.trace
    _require_objects(pending, {"catalogue": catalogue, "model": model})
    choice = specs.choose("assistant", (model or saved.model) if pending.conversation else BUILTIN)
    catalogue = catalogue or open_catalogue(saved.catalogue, saved.encoding)
    toolbox, setup, _ = equip(catalogue, saved.tools if tools is None else tools, trace, saved.faq)
    if approved and pending.tool not in {tool.name for tool in toolbox}:
        raise UsageError(message("tools.undeclared", tool=pending.tool))
    setup = _with_model(setup, choice)
    async with _open_models(choice, timeout) as models:
        assistant = Assistant(models, toolbox, store=store, setup=setup)
        if models and pending.conversation and setup.model == saved.model:
            models.skip_scripted("assistant", pending.conversation.replies)
        claim = partial(approvals.claim, call_id, store, approved=approved)
        answer = await assistant.resume(pending, Run(sink_for(trace)), approved=approved, claim=claim)
    keep(answer, pending.run, store)
    return answer


def keep(answer: Answer, before: str, store: StorePath) -> None:
    """Bring the turn that the run `before` belongs to up to date, if the store has it. It has the earlier ones too."""
    with connect(store) as database:
        turns.answered(database, before, answer.run, replace(answer, earlier=()))


def opening(question: object, max_calls: object, after: object = None, name: object = None) -> Conversation:
    """Return a question that is fit to ask, with its language and the turns before it."""
    if not isinstance(question, str) or not question.strip():
        raise UsageError(message("tools.empty_question"))
    if len(question) > MAX_QUESTION:
        raise UsageError(message("tools.long_question", limit=MAX_QUESTION))
    if isinstance(max_calls, bool) or not isinstance(max_calls, int) or not 1 <= max_calls <= MAX_CALLS:
        raise UsageError(message("tools.max_calls", max_calls=max_calls, limit=MAX_CALLS))
    if name is not None and not (isinstance(name, str) and len(name) <= MAX_NAME and name.isprintable()):
        raise UsageError(message("tools.bad_assistant_name", name=name, limit=MAX_NAME))
    if isinstance(after, Answer):
        after = [*after.earlier, history.turn_of(after)] if after.question else []
    earlier = () if after is None else after
    if not isinstance(earlier, list | tuple) or not all(isinstance(turn, Turn) for turn in earlier):
        raise UsageError(message("tools.wrong_after", kind=type(after).__name__))
    text = question.strip().encode(errors="replace").decode()
    language = planner.language_of(text, earlier[-1].language if earlier else None)
    return Conversation(
        text, language, max_calls, earlier=history.bounded(earlier), today=str(date.today()), name=(name or "").strip()
    )


@asynccontextmanager
async def _open_models(choice: Choice, seconds: float | None) -> AsyncIterator["Models | None"]:
    if choice.model == BUILTIN:
        yield None
        return
    from arbitre.models.registry import Models  # It loads ADK.

    async with Models(choice.model, timeout=seconds) as models:
        yield models


def _with_model(setup: ResumeInfo, choice: Choice) -> ResumeInfo:
    if not isinstance(choice.model, str):
        return replace(setup, objects=(*setup.objects, "model"))
    kind, _, name = choice.model.partition(":")
    return replace(setup, model=f"script:{Path(name).absolute()}" if kind == "script" else choice.model)


def _require_objects(pending: Pending, given: dict[str, object]) -> None:
    """Falling back on a default would send the conversation to a model or a catalogue that nobody chose."""
    for name in pending.setup.objects:
        if given[name] is None:
            raise UsageError(message("tools.object_needed", id=pending.id, name=name))
