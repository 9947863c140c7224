"""The workshop's arbiter as one agent, for a `Workflow` or a `LoopAgent` of the user's own."""

from collections.abc import AsyncGenerator

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event, EventActions
from pydantic import Field, InstanceOf, TypeAdapter

from arbitre.brief import Brief
from arbitre.checks.feasibility import require_feasible
from arbitre.errors import UsageError
from arbitre.languages import say
from arbitre.languages.messages import message
from arbitre.models.replies import Reply
from arbitre.models.reply_text import fault, find_object
from arbitre.serialize import Json, dumps, to_json
from arbitre.workshop import evaluation
from arbitre.workshop.decision import Ending, best, decide, doubts, examine
from arbitre.workshop.drafts import Draft, field_text, tidy
from arbitre.workshop.evaluation import Evaluation
from arbitre.workshop.result import Round

_HISTORY = TypeAdapter(list[Round])


class Arbiter(BaseAgent):
    """Checks `draft` against the brief, weighs the critic's `evaluation`, and decides.

    It routes to "revise" or "done", and escalates with "done", which ends a `LoopAgent` that it is a direct child of.
    It writes `instructions`, `rounds`, `history`, `accepted`, `status` and `reason`, all as plain JSON. When it is
    done, the draft's key holds the best judged draft.
    """

    name: str = "arbiter"
    brief: InstanceOf[Brief]
    max_rounds: int = Field(default=4, ge=1)
    draft_key: str = "draft"
    evaluation_key: str | None = "evaluation"
    """None when there is no critic: the checks alone decide."""

    def model_post_init(self, context: object, /) -> None:
        super().model_post_init(context)
        require_feasible(self.brief)

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        history, stop = self._judge(ctx, self._history(ctx))
        accepted = stop is not None and stop.status == "accepted"
        state: dict[str, Json] = {
            "instructions": "" if stop else self._instructions(history[-1]),
            "rounds": len(history),
            "history": to_json(history),
            "accepted": accepted,
            "status": stop.status if stop else "revising",
            "reason": stop.reason if stop else None,
        }
        kept = best(history) if stop else history[-1]
        state[self.draft_key] = to_json(kept.fields or kept.text) if kept else ""
        if self.evaluation_key:
            state[self.evaluation_key] = None
        actions = EventActions(state_delta=dict(state), route="done" if stop else "revise", escalate=bool(stop) or None)
        yield Event(author=self.name, invocation_id=ctx.invocation_id, branch=ctx.branch, actions=actions)

    def _judge(self, ctx: InvocationContext, history: list[Round]) -> tuple[list[Round], Ending | None]:
        language = self.brief.language
        draft = self._draft(self._fresh(ctx, self.draft_key))
        if not draft:
            return history, Ending("failed", say(language, "workshop.no_draft"))
        verdict = examine(self.brief, draft, history)
        if isinstance(verdict, Ending):
            return history, verdict
        said = self._evaluation(ctx) if verdict.passed else None
        # A LoopAgent that ran out of iterations first would end on a revision that nobody judged.
        limit = min(self.max_rounds, getattr(self.parent_agent, "max_iterations", None) or self.max_rounds)
        decision = decide(self.brief, draft, history, verdict, said, limit)
        unread = Ending("failed", say(language, "workshop.no_evaluation")) if verdict.passed and not said else None
        return [*history, decision.round], unread or decision.ending

    def _instructions(self, judged: Round) -> str:
        lines = [f"- {line}" for line in judged.instructions]
        if open_doubts := doubts(judged, tuple(self.brief.fields)):
            lines += [say(self.brief.language, "workshop.doubts"), *(f"- {line}" for line in open_doubts)]
        return "\n".join(lines)

    def _history(self, ctx: InvocationContext) -> list[Round]:
        """Return the rounds of this invocation only, since a session may be used again."""
        judging = any(self._is_mine(event) and event.invocation_id == ctx.invocation_id for event in ctx.session.events)
        return _HISTORY.validate_python(ctx.session.state["history"]) if judging else []

    def _fresh(self, ctx: InvocationContext, key: str) -> object:
        """Return the value under `key`, unless it was judged before or comes from a cut or blocked reply."""
        for event in reversed(ctx.session.events):
            if self._is_mine(event):
                return None
            if key in event.actions.state_delta:
                return ctx.session.state.get(key) if Reply.of(event).finish == "STOP" else None
        return ctx.session.state.get(key)

    def _is_mine(self, event: Event) -> bool:
        return event.author == self.name and "history" in event.actions.state_delta

    def _draft(self, value: object) -> Draft:
        if self.brief.fields:
            fields = (find_object(value) if isinstance(value, str) else value) or {}
            if isinstance(fields, dict):
                given = (name for name in self.brief.fields if fields.get(name))
                return {name: field_text(fields[name], self.brief.fields[name]) for name in given}
        elif isinstance(value, str | None):
            return tidy(value or "")
        wanted = message("tools.a_mapping") if self.brief.fields else message("tools.some_text")
        raise UsageError(
            message("tools.wrong_state", draft_key=self.draft_key, kind=type(value).__name__, wanted=wanted)
        )

    def _evaluation(self, ctx: InvocationContext) -> Evaluation | None:
        if self.evaluation_key is None:
            return Evaluation(approved=True)
        value = self._fresh(ctx, self.evaluation_key)
        text = value if isinstance(value, str) else dumps(value)
        return None if fault(text, evaluation.schema(self.brief)) else Evaluation.of(find_object(text) or {})
