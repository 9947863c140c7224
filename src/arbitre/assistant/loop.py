"""One run of the assistant, from its `start` event to its `end`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from arbitre import checks
from arbitre.assistant import fallback, history, planner
from arbitre.assistant.result import Answer, Status
from arbitre.checks.answer import check_answer, recalls
from arbitre.languages import DEFAULT, say
from arbitre.models.specs import BUILTIN
from arbitre.models.usage import Failure, Usage
from arbitre.store import approvals
from arbitre.store.approvals import Conversation, Pending, ResumeInfo
from arbitre.store.database import StorePath
from arbitre.tools.gate import Gate
from arbitre.tools.tool import Call
from arbitre.tools.toolbox import Toolbox
from arbitre.trace import Run
from arbitre.verdict import Finding, Verdict

if TYPE_CHECKING:
    from arbitre.assistant.agent import Agent
    from arbitre.models.guard import Guard
    from arbitre.models.registry import Models


@dataclass
class _Outcome:
    """What a run has come to so far."""

    run: Run
    gate: Gate
    accepted: str | None = None
    """The model's words, once they have passed."""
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
        held = Call(pending.id, pending.tool, pending.arguments, "pending")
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
            more |= {"models": {"assistant": self._name}}
            if conversation.earlier:
                more["earlier"] = conversation.earlier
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
            await _follow_plan(conversation, gate)
        if call := gate.pending:
            calls = [vars(one) for one in gate.calls]
            so_far = replace(conversation, calls=calls, replies=conversation.replies + outcome.usage.calls)
            approvals.hold(Pending(call.id, run.id, call.tool, call.arguments, self._setup, so_far), self._store)
        status = _status(outcome)
        text = outcome.accepted or fallback.plainly(status, gate.calls, conversation.language, planned=not self._guard)
        run.record("decision", decision=status, words="model" if outcome.accepted else "plain")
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
        agent = Agent(guard, meter, self._toolbox, outcome.gate, conversation.language)
        try:
            await _take_answer(agent, conversation, outcome)
        finally:
            outcome.usage, outcome.failure = meter.usage, agent.failure


async def _take_answer(agent: "Agent", conversation: Conversation, outcome: _Outcome) -> None:
    """Take the model's answer if it passes. It has two tries."""
    text = await agent.ask(conversation.question, history.read(conversation.earlier))
    for is_last in (False, True):
        if text is None or not (_status(outcome) == "answered" or _is_recalled(text, conversation, outcome)):
            return
        verdict = _judged(text, conversation, outcome)
        outcome.findings = verdict.errors
        if verdict.passed:
            outcome.accepted = text
        if verdict.passed or is_last:
            return
        outcome.run.record("decision", decision="ask_again")
        figures = ", ".join(dict.fromkeys(finding.quote or finding.message for finding in verdict.errors[:10]))
        text = await agent.ask_again(say(conversation.language, "assistant.prompts.again", figures=figures))


def _is_recalled(text: str, conversation: Conversation, outcome: _Outcome) -> bool:
    """Return whether earlier results stand in for a call. They never cover for one that failed or was denied."""
    return not outcome.gate.calls and recalls(text, language=conversation.language, earlier=conversation.earlier)


def _judged(text: str, conversation: Conversation, outcome: _Outcome) -> Verdict:
    results = [call.result for call in outcome.gate.calls if call.status == "ok"]
    verdict = check_answer(
        text,
        question=conversation.question,
        language=conversation.language,
        results=results,
        earlier=conversation.earlier,
    )
    outcome.run.verdict(text, verdict)
    return verdict


async def _follow_plan(conversation: Conversation, gate: Gate) -> None:
    question, language = planner.in_full(
        conversation.question, conversation.language, history.read(conversation.earlier)
    )
    while not gate.pending and not gate.exhausted:
        step = planner.next_step(question, language, gate.calls)
        if step is None:
            return
        await gate.call(*step)


def _status(outcome: _Outcome) -> Status:
    if outcome.gate.pending:
        return "pending"
    if outcome.failure:
        return "failed"
    if outcome.gate.exhausted:
        return "exhausted"
    return "answered" if outcome.accepted or any(call.status == "ok" for call in outcome.gate.calls) else "refused"


def _ended_call(call: Call, run: Run) -> Answer:
    """A call that was made directly has no question to go on with."""
    run.record("end", status=call.status, text=call.reason or "")
    status: Status = "answered" if call.status == "ok" else "refused"
    return Answer(status, fallback.outcome(call, DEFAULT), (call,), (), DEFAULT, Usage(), None, run.id)
