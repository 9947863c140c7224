"""The workshop's graph.

writer -> checks --errors--------------------> arbiter --accept / stop--> end
            ^  \\--clean--> critic (1 to 5) ----^   |
            +------------- reviser <--revise-------+
"""

from google.adk import Context, Workflow
from google.adk.workflow import START

from arbitre.checks import check
from arbitre.models import meter
from arbitre.models.registry import Models
from arbitre.workshop import roles
from arbitre.workshop.decision import Ending, ending, rule_on, unchanged
from arbitre.workshop.result import Judge
from arbitre.workshop.state import JOB, State


def build(models: Models, judge: Judge, max_rounds: int) -> Workflow:
    writer, reviser = roles.author("writer", models), roles.author("reviser", models)
    critic = roles.critic(models, judge)

    async def arbiter(ctx: Context) -> None:
        _decide(ctx, max_rounds)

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
    state, account = State.of(ctx), meter.current()
    if stop := _failure() or unchanged(state.brief, state.draft, state.history):
        ctx.state["ending"], ctx.route = stop, "stop"
        return
    verdict = check(state.draft, state.brief)
    ctx.state.update({"verdict": verdict, "evaluation": None})
    text = {"fields" if state.brief.fields else "text": state.draft}
    account.run.record("verdict", round=state.rounds + 1, **text, passed=verdict.passed, findings=verdict.findings)
    ctx.route = "clean" if verdict.passed and not state.obstacle else "errors"


def _decide(ctx: Context, max_rounds: int) -> None:
    state, account = State.of(ctx), meter.current()
    assert state.verdict is not None
    ruling = rule_on(state.brief, state.rounds + 1, state.draft, state.verdict, state.evaluation)
    judged = ruling.round
    obstacle = Ending("rejected", state.obstacle) if state.obstacle else None
    stop = _failure() or obstacle or ending(state.brief, ruling, state.evaluation, max_rounds)
    ctx.state.update(
        {
            "rounds": judged.number,
            "history": (*state.history, judged),
            "instructions": judged.instructions,
            "rework": ruling.rework,
            "accepted": ruling.accepted,
            "ending": stop,
        }
    )
    account.run.record(
        "decision",
        round=judged.number,
        decision=stop.status if stop else "revise",
        evaluation=state.evaluation,
        instructions=judged.instructions,
    )
    if on_round := JOB.get().on_round:
        on_round(judged)
    ctx.route = "stop" if stop else "revise"


async def end() -> None:
    """ADK logs a warning for a route that leads nowhere."""


def _failure() -> Ending | None:
    failure = meter.current().failure
    return Ending("failed", failure.message) if failure else None
