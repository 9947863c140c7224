"""The workshop's arbiter as one agent, for a `Workflow` or a `LoopAgent` of the user's own."""

from collections import Counter
from collections.abc import AsyncGenerator

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event, EventActions
from pydantic import Field, InstanceOf, TypeAdapter

from arbitre.adk.answer import answer
from arbitre.adk.briefs import brief_under
from arbitre.adk.scores import evaluation_of
from arbitre.brief import Brief
from arbitre.checks.feasibility import require_feasible
from arbitre.errors import BriefError, UsageError, suggest
from arbitre.languages import DEFAULT, say
from arbitre.languages.messages import guess, message, read_in, reader
from arbitre.models.replies import Reply
from arbitre.models.reply_text import find_object
from arbitre.serialize import Json, to_json
from arbitre.workshop.decision import Ending, best, decide, doubts, examine
from arbitre.workshop.drafts import Draft, field_text, tidy
from arbitre.workshop.evaluation import Evaluation
from arbitre.workshop.result import Round, draft_of

_HISTORY = TypeAdapter(list[Round])
_KEYS = ("draft", "evaluation", "instructions", "accepted", "status", "reason", "rounds", "history")


class Arbiter(BaseAgent):
    """An ADK agent that checks the draft in the session's state, weighs the critic's scores, and decides.

    It routes to "revise" or "done". With "done" it also escalates, which ends a parent `LoopAgent`.
    """

    name: str = "arbiter"
    brief: InstanceOf[Brief] | None = None
    brief_key: str | None = None
    """The state's key that holds the brief, in place of `brief`."""
    keys: dict[str, str] = Field(default_factory=dict)
    """The app's own name for any key of the state, such as {"instructions": "consignes"}."""
    max_rounds: int = Field(default=4, ge=1)
    draft_key: str = "draft"
    evaluation_key: str | None = "evaluation"
    """None when there is no critic: the checks alone decide."""

    def model_post_init(self, context: object, /) -> None:
        super().model_post_init(context)
        if (self.brief is None) == (self.brief_key is None):
            raise UsageError(message("adk.one_brief"))
        if self.brief:
            require_feasible(self.brief)
        for key, own in self.keys.items():
            if key not in _KEYS:
                raise UsageError(message("adk.unknown_key", key=key, hint=suggest(key, _KEYS)))
            if getattr(self, f"{key}_key", key) not in (key, own):
                raise UsageError(message("adk.named_twice", key=key))
        [(name, uses)] = Counter(filter(None, [self.brief_key, *self._names.values()])).most_common(1)
        if uses > 1:
            raise UsageError(message("adk.shared_key", name=name))

    @property
    def _names(self) -> dict[str, str]:
        """Return the app's name for each key. With no critic, there is none for the evaluation."""
        names = {key: name for key in _KEYS if (name := getattr(self, f"{key}_key", key))}
        return names | self.keys

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        yield self._decision(ctx)

    def _decision(self, ctx: InvocationContext) -> Event:
        history, key = self._history(ctx), self.brief_key or ""
        # A brief that cannot be read has no language, so its fault is told in the one that the user writes.
        with read_in(DEFAULT, is_settled=False):
            guess(" ".join(part.text or "" for part in (ctx.user_content and ctx.user_content.parts) or []))
            try:
                brief = self.brief or brief_under(key, ctx.session.state.get(key))
            except BriefError as error:
                return self._event(ctx, history, Ending("failed", str(error)), reader())
        history, stop = self._judge(ctx, brief, history)
        return self._event(ctx, history, stop, brief.language, "" if stop else _instructions(brief, history[-1]))

    def _event(
        self, ctx: InvocationContext, history: list[Round], stop: Ending | None, language: str, instructions: str = ""
    ) -> Event:
        kept = best(history) if stop else history[-1]
        state: dict[str, Json] = {
            "draft": to_json(draft_of(kept)) if kept else "",
            "evaluation": None,
            "instructions": instructions,
            "accepted": stop is not None and stop.status == "accepted",
            "status": stop.status if stop else "revising",
            "reason": stop.reason if stop else None,
            "rounds": len(history),
            "history": to_json(history),
        }
        actions = EventActions(
            state_delta={name: state[key] for key, name in self._names.items()},
            route="done" if stop else "revise",
            escalate=bool(stop) or None,
        )
        # ADK would send anything said before the end to the reviser, on top of its instructions.
        said = answer(stop, kept, language) if stop else None
        return Event(
            author=self.name, invocation_id=ctx.invocation_id, branch=ctx.branch, actions=actions, content=said
        )

    def _judge(self, ctx: InvocationContext, brief: Brief, history: list[Round]) -> tuple[list[Round], Ending | None]:
        draft = self._draft(ctx, brief)
        if not draft:
            return history, Ending("failed", say(brief.language, "workshop.no_draft"))
        verdict = examine(brief, draft, history)
        if isinstance(verdict, Ending):
            return history, verdict
        said = self._evaluation(ctx, brief) if verdict.passed else None
        # A LoopAgent that ran out of iterations first would end on a revision that nobody judged.
        limit = min(self.max_rounds, getattr(self.parent_agent, "max_iterations", None) or self.max_rounds)
        decision = decide(brief, draft, history, verdict, said, limit)
        is_unread = verdict.passed and not said
        ending = Ending("failed", say(brief.language, "workshop.no_evaluation")) if is_unread else decision.ending
        return [*history, decision.round], ending

    def _history(self, ctx: InvocationContext) -> list[Round]:
        """Return the rounds of this invocation only, since a session may be used again."""
        judging = any(self._is_mine(event) and event.invocation_id == ctx.invocation_id for event in ctx.session.events)
        return _HISTORY.validate_python(ctx.session.state[self._names["history"]]) if judging else []

    def _fresh(self, ctx: InvocationContext, key: str) -> object:
        """Return the value under `key`, unless it was judged before, is cut or blocked, or was not given anew."""
        spoke: set[str] = set()
        for event in reversed(ctx.session.events):
            if self._is_mine(event):
                return None
            if key in event.actions.state_delta:
                is_left_over = event.invocation_id != ctx.invocation_id and event.author in spoke - {"user"}
                return ctx.session.state.get(key) if Reply.of(event).finish == "STOP" and not is_left_over else None
            if event.invocation_id == ctx.invocation_id:
                spoke.add(event.author)
        return ctx.session.state.get(key)

    def _is_mine(self, event: Event) -> bool:
        return event.author == self.name and event.actions.route is not None

    def _draft(self, ctx: InvocationContext, brief: Brief) -> Draft:
        key = self._names["draft"]
        value = self._fresh(ctx, key)
        if brief.fields:
            fields = (find_object(value) if isinstance(value, str) else value) or {}
            if isinstance(fields, dict):
                return {name: field_text(fields[name], one) for name, one in brief.fields.items() if fields.get(name)}
        elif isinstance(value, str | None):
            return tidy(value or "")
        wanted = message("tools.a_mapping") if brief.fields else message("tools.some_text")
        raise UsageError(message("tools.wrong_state", draft_key=key, kind=type(value).__name__, wanted=wanted))

    def _evaluation(self, ctx: InvocationContext, brief: Brief) -> Evaluation | None:
        key = self._names.get("evaluation")
        return evaluation_of(self._fresh(ctx, key), brief) if key else Evaluation(approved=True)


def _instructions(brief: Brief, judged: Round) -> str:
    lines = [f"- {line}" for line in judged.instructions]
    if open_doubts := doubts(judged, tuple(brief.fields)):
        lines += [say(brief.language, "workshop.doubts"), *(f"- {line}" for line in open_doubts)]
    return "\n".join(lines)
