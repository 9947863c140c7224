"""Running the workshop on a brief."""

import os
from collections.abc import AsyncIterator, Sequence
from typing import get_args

from google.adk.runners import Runner

from arbitre import checks
from arbitre.brief import Brief
from arbitre.checks.feasibility import require_feasible
from arbitre.errors import ModelFailedError, UsageError
from arbitre.languages.messages import message
from arbitre.models.guard import Meter
from arbitre.models.registry import Models
from arbitre.models.runner import Sessions, run_to_end
from arbitre.models.specs import BUILTIN, Model
from arbitre.sync import blocking
from arbitre.trace import Run, TracePath, sink_for
from arbitre.verdict import Verdict
from arbitre.workshop import graph, roles
from arbitre.workshop.decision import best
from arbitre.workshop.drafts import Draft, joined
from arbitre.workshop.result import Judge, Purpose, Result, roles_for
from arbitre.workshop.state import OnRound, State

MAX_ROUNDS = 50


class Workshop:
    """The graph, built once, for any number of briefs at a time."""

    def __init__(
        self,
        models: Models,
        *,
        max_rounds: int = 4,
        judge: Judge = "arbiter",
        purpose: Purpose = "write",
        account: bool | None = None,
    ) -> None:
        """`account` says whether the critic owes one. By default a provider's model does, and no other."""
        if isinstance(max_rounds, bool) or not isinstance(max_rounds, int) or not 1 <= max_rounds <= MAX_ROUNDS:
            raise UsageError(message("models.max_rounds", max_rounds=max_rounds, limit=MAX_ROUNDS))
        if judge not in get_args(Judge):
            raise UsageError(message("models.judge", judge=judge))
        critic = models.choice("critic").model
        if purpose == "proofread" and critic == BUILTIN:
            raise UsageError(message("models.critic_needed"))
        if purpose == "proofread" and judge != "arbiter":
            raise UsageError(message("models.account_needed"))
        if account is None:
            account = judge == "arbiter" and isinstance(critic, str) and not critic.startswith((BUILTIN, "script:"))
        self._judge = judge
        self._purpose = purpose
        self._names = {str(role): models.choice(role).name for role in roles_for(purpose)}
        self._settings = {
            "max_rounds": max_rounds,
            "judge": judge,
            "models": self._names,
            "purpose": purpose,
            "account": account,
        }
        node = graph.build(models, roles.critic(models, judge, owes_account=account), max_rounds, purpose)
        self._runner = Runner(app_name="arbitre", node=node, session_service=Sessions())

    async def run(
        self, brief: Brief, run: Run, on_round: OnRound | None = None, *, draft: Draft = "", doubts: Sequence[str] = ()
    ) -> Result:
        """Return the result for a brief. Given a `draft`, the loop starts from it and no writer is called.

        `doubts` say why a draft that was accepted under other facts is read again.
        """
        if self._purpose != "proofread":
            require_feasible(brief)
        start = {name: value for name, value in (("draft", draft), ("doubts", doubts)) if value}
        run.start("write", checks.VERSION, brief, **self._settings, **start)
        meter = Meter(run)
        try:
            given = {
                "brief": brief,
                "meter": meter,
                "on_round": on_round,
                "draft": draft,
                "given": bool(joined(draft).strip()),
                "doubts": tuple(doubts),
            }
            state = await run_to_end(self._runner, "write", given)
        except BaseException:
            run.record("end", status="interrupted", usage=meter.usage)
            raise
        result = self._result(State.of(state))
        outcome = ("status", "text", "fields", "rounds", "reason", "decided_by", "usage")
        run.record("end", **{key: getattr(result, key) for key in outcome})
        return result

    def _result(self, state: State) -> Result:
        end, kept = state.ending, best(state.history)
        assert end is not None
        return Result(
            status=end.status,
            text=kept.text if kept else "",
            fields=kept.fields if kept else {},
            rounds=len(state.history),
            findings=kept.findings if kept else (),
            evidence=kept.evidence if kept else (),
            history=state.history,
            usage=state.meter.usage,
            reason=end.reason,
            decided_by=self._judge if end.status == "accepted" and self._names["critic"] != BUILTIN else "arbiter",
            models=self._names,
            failure=state.failure,
            run=state.meter.run.id,
            sentences=kept.sentences if kept else (),
        )


async def awrite(
    brief: Brief | str | os.PathLike[str],
    *,
    draft: checks.Given | None = None,
    model: Model = None,
    writer_model: Model = None,
    max_rounds: int = 4,
    judge: Judge = "arbiter",
    timeout: float | None = None,  # noqa: ASYNC109 (of each attempt, not of the call)
    trace: TracePath = None,
    on_round: OnRound | None = None,
) -> Result:
    """Write a text from a `Brief` or its file, or correct `draft`, and have it judged.

    `on_round` is called with each `Round` as it is judged.
    """
    brief = _loaded(brief)
    start = "" if draft is None else _usable(draft, brief)
    async with Models(model, writer_model, timeout=timeout) as models:
        workshop = Workshop(models, max_rounds=max_rounds, judge=judge, purpose="write" if draft is None else "mend")
        result = await workshop.run(brief, Run(sink_for(trace)), on_round, draft=start)
        if result.status == "accepted":
            models.require_scripts_used()
    return result


async def aproofread(
    text: checks.Given,
    brief: Brief | str | os.PathLike[str],
    *,
    model: Model,
    timeout: float | None = None,  # noqa: ASYNC109 (of each attempt, not of the call)
    trace: TracePath = None,
) -> Verdict:
    """Check an existing text and, if it passes, have the critic read it.

    Raises an `ArbitreError` if the model fails.
    """
    [verdict] = [one async for one in proofread_each([text], _loaded(brief), model, timeout, trace)]
    return verdict


async def proofread_each(
    texts: Sequence[checks.Given], brief: Brief, model: Model, seconds: float | None, trace: TracePath
) -> AsyncIterator[Verdict]:
    """Yield the verdict on each text. Without the critic's reply it would read as an approval, so that raises."""
    drafts = [_usable(text, brief) for text in texts]
    async with Models(model, timeout=seconds) as models:
        workshop = Workshop(models, purpose="proofread")
        for draft in drafts:
            result = await workshop.run(brief, Run(sink_for(trace)), draft=draft)
            if result.failure:
                raise ModelFailedError(result.failure.message)
            yield Verdict(result.findings, result.evidence, result.sentences)


def _loaded(brief: object) -> Brief:
    if not isinstance(brief, Brief | str | os.PathLike):
        raise UsageError(message("models.not_brief", kind=type(brief).__name__))
    return brief if isinstance(brief, Brief) else Brief.load(brief)


def _usable(text: object, brief: Brief) -> Draft:
    """Return a person's text as a draft, with each field in its place. This raises if it has another shape."""
    texts = checks.texts_of(text, brief)
    return {name: texts.get(name, "") for name in brief.fields} if brief.fields else texts[None]


write = blocking(awrite)
proofread = blocking(aproofread)
