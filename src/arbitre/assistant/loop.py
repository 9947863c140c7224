"""One run of the assistant, from its `start` event to its `end`."""

import datetime
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from arbitre import checks
from arbitre.assistant import fallback, history, planner
from arbitre.assistant.planner import Reply
from arbitre.assistant.result import Answer, Status
from arbitre.checks.answer import Grounds
from arbitre.languages import DEFAULT, say
from arbitre.models.specs import BUILTIN
from arbitre.models.usage import Failure, Usage
from arbitre.store import approvals
from arbitre.store.approvals import Conversation, Pending, ResumeInfo
from arbitre.store.database import StorePath
from arbitre.tools.gate import Gate
from arbitre.tools.tool import Call, undone
from arbitre.tools.toolbox import Toolbox
from arbitre.trace import Run
from arbitre.verdict import Finding

if TYPE_CHECKING:
    from arbitre.assistant.agent import Agent
    from arbitre.models.guard import Guard
    from arbitre.models.registry import Models


@dataclass
class _Outcome:
    """What a run has come to so far."""

    run: Run
    gate: Gate
    reply: Reply | None = None
    """The planner's, or the model's once it has passed."""
    findings: tuple[Finding, ...] = ()
    usage: Usage = field(default_factory=Usage)
    failure: Failure | None = None


class Assistant:
    """With `models` None, the built-in planner answers and ADK is never loaded.

    A pending call is kept in `store`, with `setup`. Nothing else is touched but the tools and the run.
    """

    def __init__(
        self, models: "Models | None", toolbox: Toolbox, *, store: StorePath = None, setup: ResumeInfo | None = None
    ) -> None:
        self._guard = models.guard("assistant") if models else None
        self._name = models.choice("assistant").name if models else BUILTIN
        self._toolbox = toolbox
        self._store = store
        self._setup = setup or ResumeInfo()

    async def answer(self, conversation: Conversation, run: Run) -> Answer:
        outcome = _Outcome(run, Gate(self._toolbox, run, max_calls=conversation.max_calls))
        with self._started(outcome, conversation):
            return await self._go_on(conversation, outcome)

    async def resume(
        self, pending: Pending, run: Run, *, approved: bool, claim: Callable[[], None] = lambda: None
    ) -> Answer:
        """Settle a pending call, then go on with its question if it has one.

        `claim` raises unless this run alone may settle it. It comes as late as it can, once the trace is known to work.
        """
        conversation = pending.conversation
        # The id vouches for this tool and these arguments, not for their copy in the conversation.
        held = Call(pending.id, pending.tool, pending.arguments, "pending", sensitive=True)
        saved = [Call(**call) for call in conversation.calls] if conversation else [held]
        earlier = [held if call.status == "pending" else call for call in saved]
        gate = Gate(self._toolbox, run, max_calls=conversation.max_calls if conversation else None, earlier=earlier)
        outcome = _Outcome(run, gate)
        with self._started(outcome, conversation, resumes=pending.run, calls=earlier):
            claim()
            call = await gate.decide(approved=approved)
            if approved:
                approvals.finish(call.id, call.status, call, self._store)
            return await self._go_on(conversation, outcome) if conversation else _ended_call(call, run)

    @contextmanager
    def _started(self, outcome: _Outcome, conversation: Conversation | None, **more: object) -> Iterator[None]:
        if conversation:
            more |= {key: getattr(conversation, key) for key in ("question", "language", "max_calls")}
            more |= {
                key: value for key in ("today", "name", "outline", "earlier") if (value := getattr(conversation, key))
            }
            more |= {"models": {"assistant": self._name}}
        tools = [tool.declaration for tool in self._toolbox]
        outcome.run.start("ask" if conversation else "call", checks.VERSION, None, **more, tools=tools)
        try:
            yield
        except BaseException:
            outcome.run.record("end", status="interrupted", usage=outcome.usage)
            raise

    async def _go_on(self, conversation: Conversation, outcome: _Outcome) -> Answer:
        gate, run = outcome.gate, outcome.run
        if self._guard:
            await self._converse(self._guard, conversation, outcome)
        else:
            outcome.reply = await _follow_plan(conversation, gate, [tool.name for tool in self._toolbox])
        if call := gate.pending:
            calls = [vars(one) for one in gate.calls]
            so_far = replace(conversation, calls=calls, replies=conversation.replies + outcome.usage.calls)
            approvals.hold(Pending(call.id, run.id, call.tool, call.arguments, self._setup, so_far), self._store)
        status = _status(outcome)
        text = _text(status, conversation, outcome, planned=not self._guard)
        run.record("decision", decision=status, words="model" if self._guard and outcome.reply else "plain")
        run.record("end", status=status, text=text, usage=outcome.usage)
        return Answer(
            status,
            text,
            tuple(gate.calls),
            outcome.findings,
            conversation.language,
            outcome.usage,
            outcome.failure,
            run.id,
            conversation.question,
            history.read(conversation.earlier),
        )

    async def _converse(self, guard: "Guard", conversation: Conversation, outcome: _Outcome) -> None:
        from arbitre.assistant.agent import Agent
        from arbitre.models.guard import Meter
        from arbitre.models.replies import Attempt

        def discarded(attempt: Attempt, why: str) -> None:
            outcome.gate.refuse(attempt.tool, attempt.arguments, f"Not run: {why}.")

        meter = Meter(outcome.run, discarded)
        agent = Agent(guard, meter, self._toolbox, outcome.gate, conversation)
        try:
            await _take_answer(agent, conversation, outcome)
        finally:
            outcome.usage, outcome.failure = meter.usage, agent.failure


async def _take_answer(agent: "Agent", conversation: Conversation, outcome: _Outcome) -> None:
    """Take the model's answer if it passes. It has two tries, and none while a sensitive call is not done."""
    text = await agent.ask(conversation.question, history.read(conversation.earlier))
    for is_last in (False, True):
        grounds = _grounds(conversation, outcome)
        is_over = _status(outcome) not in ("answered", "refused") or _undone(conversation, outcome)
        if text is None or is_over or not (status := grounds.status_of(text)):
            return
        verdict = grounds.check(text)
        outcome.run.verdict(text, verdict)
        outcome.findings = verdict.errors
        if verdict.passed:
            added = [say(conversation.language, "assistant.assumed.rate")] if grounds.assumes_vat(text) else []
            outcome.reply = Reply(status, [text, *added])
        if verdict.passed or is_last:
            return
        outcome.run.record("decision", decision="ask_again")
        figures = ", ".join(dict.fromkeys(finding.quote or finding.message for finding in verdict.errors[:10]))
        text = await agent.ask_again(say(conversation.language, "assistant.prompts.again", figures=figures))


def _grounds(conversation: Conversation, outcome: _Outcome) -> Grounds:
    return Grounds.of(vars(conversation), [vars(call) for call in outcome.gate.calls])


def _undone(conversation: Conversation, outcome: _Outcome) -> list[Call]:
    return undone([*(call for turn in history.read(conversation.earlier) for call in turn.calls), *outcome.gate.calls])


async def _follow_plan(conversation: Conversation, gate: Gate, tools: list[str]) -> Reply | None:
    """Return None if a call does not succeed. A run that resumes has made its first calls already."""
    today = datetime.date.fromisoformat(conversation.today) if conversation.today else datetime.date.today()
    earlier, outline = history.read(conversation.earlier), planner.Outline.read(conversation.outline)
    plan, made = planner.plan(conversation.question, conversation.language, earlier, outline, today, tools), gate.calls
    try:
        step = next(plan)
        while (call := made.pop(0) if made else await gate.call(*step)).status == "ok":
            step = plan.send(call)
    except StopIteration as end:
        reply: Reply = end.value
        return reply
    return None


def _status(outcome: _Outcome) -> Status:
    if outcome.gate.pending:
        return "pending"
    if outcome.failure:
        return "failed"
    if outcome.gate.exhausted:
        return "exhausted"
    if outcome.reply:
        return outcome.reply.status
    return "answered" if any(call.status == "ok" for call in outcome.gate.calls) else "refused"


def _text(status: Status, conversation: Conversation, outcome: _Outcome, *, planned: bool) -> str:
    language, calls = conversation.language, outcome.gate.calls
    if outcome.reply and not planned:
        return "\n".join(outcome.reply.lines)
    if not outcome.reply:
        told = [call for call in _undone(conversation, outcome) if call not in calls] + calls
        lines: Sequence[str] = [fallback.plainly(status, told, language)]
    elif not (lines := outcome.reply.lines):
        named = [say(language, "assistant.plain.named", name=conversation.name)] if conversation.name else []
        return " ".join([*named, say(language, "assistant.plain.not_planned")])
    if any(call.notes.get("sample") for call in calls):
        lines = [say(language, "assistant.plain.sample"), *lines]
    return "\n".join(lines)


def _ended_call(call: Call, run: Run) -> Answer:
    """Return the answer for a call that was made directly, and so has no question to go on with."""
    run.record("end", status=call.status, text=call.reason or "")
    status: Status = "answered" if call.status == "ok" else "refused"
    return Answer(status, fallback.outcome(call, DEFAULT), (call,), (), DEFAULT, Usage(), None, run.id)
