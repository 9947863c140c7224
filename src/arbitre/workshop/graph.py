"""The workshop's graph.

writer -> checks --errors--------------------> arbiter --accept / stop--> end
            ^  \\--clean--> critic (1 to 5) ----^   |
            +------------- reviser <--revise-------+
"""

from google.adk import Context, Workflow
from google.adk.workflow import START, BaseNode

from arbitre.models.registry import Models
from arbitre.verdict import Verdict
from arbitre.workshop import roles
from arbitre.workshop.decision import REREADING_ROUNDS, decide, examine, on_facts_alone, proofread
from arbitre.workshop.result import Purpose
from arbitre.workshop.state import State


def build(models: Models, critic: BaseNode, max_rounds: int, purpose: Purpose) -> Workflow:
    async def arbiter(ctx: Context) -> None:
        _decide(ctx, max_rounds, purpose)

    if purpose == "proofread":
        return Workflow(
            name="proofreading",
            edges=[
                (START, checks),
                (checks, {"clean": critic, "errors": arbiter}),
                (critic, arbiter),
                (arbiter, {"stop": end}),
            ],
        )
    writer, reviser = roles.author("writer", models, purpose), roles.author("reviser", models, purpose)
    return Workflow(
        name="workshop",
        edges=[
            (START, writer, checks),
            (checks, {"clean": critic, "errors": arbiter, "stop": end}),
            (critic, arbiter),
            (arbiter, {"revise": reviser, "stop": end}),
            (reviser, checks),
        ],
    )


async def checks(ctx: Context) -> None:
    """A draft with errors does not pay for a critic."""
    state = State.of(ctx)
    verdict = state.ending if state.failure else examine(state.brief, state.draft, state.history)
    if not isinstance(verdict, Verdict):
        ctx.state["ending"], ctx.route = state.ending or verdict, "stop"
        return
    ctx.state.update({"verdict": verdict, "evaluation": None})
    state.meter.run.verdict(state.draft, verdict, round=len(state.history) + 1)
    ctx.route = "clean" if verdict.passed else "errors"


def _decide(ctx: Context, max_rounds: int, purpose: Purpose) -> None:
    state = State.of(ctx)
    assert state.verdict is not None
    evaluation, limit = state.evaluation, max_rounds
    if state.doubts:
        evaluation, limit = on_facts_alone(evaluation), min(limit, REREADING_ROUNDS)
    decision = decide(state.brief, state.draft, state.history, state.verdict, evaluation, limit)
    judged = decision.round
    stop = state.ending or (proofread(judged) if purpose == "proofread" else decision.ending)
    ctx.state.update({"history": (*state.history, judged), "rework": decision.rework, "ending": stop})
    said: dict[str, object] = {"evaluation": evaluation, "instructions": judged.instructions}
    if evaluation and evaluation.account:
        said["sentences"] = judged.sentences
    state.meter.run.record("decision", round=judged.number, decision=stop.status if stop else "revise", **said)
    if state.on_round:
        state.on_round(judged)
    ctx.route = "stop" if stop else "revise"


async def end() -> None:
    """ADK logs a warning for a route that leads nowhere."""
