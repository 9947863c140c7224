"""Writer, critic and reviser as nodes: an `LlmAgent` when a model plays the role, a function when rules do."""

from collections.abc import Callable
from typing import Literal

from google.adk import Context
from google.adk.agents import LlmAgent
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.tools.exit_loop_tool import exit_loop
from google.adk.workflow import BaseNode, FunctionNode

from arbitre.brief import parts
from arbitre.checks import excess
from arbitre.languages import say
from arbitre.models import meter
from arbitre.models.guard import Guarded
from arbitre.models.registry import Models
from arbitre.models.replies import Reply
from arbitre.models.reply_text import fault, find_object
from arbitre.models.requests import user_turn
from arbitre.workshop import builtin, prompts
from arbitre.workshop.drafts import Draft, fields_of, tidy
from arbitre.workshop.evaluation import Evaluation
from arbitre.workshop.result import Judge
from arbitre.workshop.state import JOB, State


def author(role: Literal["writer", "reviser"], models: Models) -> BaseNode:
    """Writer and reviser differ only in what they are sent. Both write `draft`."""

    def order(state: State) -> prompts.Request:
        if role == "writer":
            return prompts.for_writer(state.brief)
        return prompts.for_reviser(state.brief, state.draft, state.instructions, state.rework)

    def keep(context: Context, reply: Reply) -> None:
        context.state["draft"] = _draft(State.of(context), reply)

    llm = models.llm(role, _vet_draft)
    return _agent(llm, order, keep) if llm else FunctionNode(func=_compose, name=role)


def critic(models: Models, judge: Judge) -> BaseNode:
    def order(state: State) -> prompts.Request:
        return prompts.for_critic(state.brief, state.draft, judge)

    def keep_scores(context: Context, reply: Reply) -> None:
        context.state["evaluation"] = Evaluation.of(find_object(reply.text) or {})

    # In a Workflow, exit_loop stops nothing by itself: the arbiter routes on this flag.
    def keep_approval(context: Context, reply: Reply) -> None:
        remarks = tuple(line.strip("-•* \t") for line in reply.text.splitlines() if line.strip("-•* \t"))
        context.state["evaluation"] = Evaluation(remarks=() if reply.calls else remarks, approved=bool(reply.calls))

    llm = models.llm("critic", _vet_object if judge == "arbiter" else _vet_approval)
    if not llm:
        return FunctionNode(func=_abstain, name="critic")
    return _agent(llm, order, keep_scores) if judge == "arbiter" else _agent(llm, order, keep_approval, exit_loop)


def _agent(
    llm: Guarded,
    order: Callable[[State], prompts.Request],
    keep: Callable[[Context, Reply], None],
    *tools: Callable[..., object],
) -> LlmAgent:
    # include_contents="none" still sends the previous node's reply, and an `instruction` would expand the braces
    # of whatever it holds. So the request is replaced whole.
    def before(callback_context: Context, llm_request: LlmRequest) -> None:
        wanted = order(State.of(callback_context))
        llm_request.contents = [user_turn(wanted.user)]
        llm_request.config.system_instruction = wanted.system
        llm_request.config.max_output_tokens = wanted.tokens
        if wanted.schema:
            llm_request.config.response_schema = wanted.schema
            llm_request.config.response_mime_type = "application/json"

    # Not `output_key`, which would store the stand-in for a failed reply too.
    def after(callback_context: Context, llm_response: LlmResponse) -> None:
        if not meter.current().failure:
            keep(callback_context, Reply.of(llm_response))

    return LlmAgent(
        name=llm.role,
        model=llm,
        include_contents="none",
        tools=list(tools),
        before_model_callback=before,
        after_model_callback=after,
    )


def _draft(state: State, reply: Reply) -> Draft:
    if not state.brief.fields:
        return tidy(reply.text)
    written = find_object(reply.text) or {}
    wanted = state.rework or state.brief.fields
    return fields_of(state.draft) | {name: tidy(str(written[name])) for name in wanted}


def _vet_draft(reply: Reply, request: LlmRequest) -> str | None:
    if limit := excess(reply.text, JOB.get().brief):
        return _again("long", fault=limit)
    if request.config.response_schema:
        # A field that was not asked for is ignored, whereas a critic's unknown key may be a misspelt objection.
        return _vet_object(reply, request, closed=False)
    return None if tidy(reply.text) and not reply.calls else _again("text")


def _vet_object(reply: Reply, request: LlmRequest, *, closed: bool = True) -> str | None:
    schema = request.config.response_schema
    assert isinstance(schema, dict)
    wrong = "a tool call" if reply.calls else fault(reply.text, schema, closed=closed)
    return _again("object", fault=wrong) if wrong else None


def _vet_approval(reply: Reply, request: LlmRequest) -> str | None:
    """A malformed call, or the tool's name in prose, is a muddled approval, and so none."""
    if not reply.calls:
        return _again("tool") if reply.text.strip("`() \n") == "exit_loop" else None
    return (
        None
        if all(call.tool == "exit_loop" and isinstance(call.arguments, dict) for call in reply.calls)
        else _again("tool")
    )


def _again(key: str, **values: str) -> str:
    return say(JOB.get().brief.language, f"prompts.again.{key}", **values)


async def _compose(ctx: Context) -> None:
    state = State.of(ctx)
    made = {name: builtin.compose(state.brief, name) for name in state.rework or parts(state.brief)}
    texts = {name: one.text for name, one in made.items() if name}
    ctx.state["draft"] = fields_of(state.draft) | texts if texts else made[None].text
    ctx.state["obstacle"] = next((one.obstacle for one in made.values() if one.obstacle), None)


async def _abstain(ctx: Context) -> None:
    """Rules cannot judge prose, so they give no score and leave the decision to the checks."""
    ctx.state["evaluation"] = Evaluation(approved=True)
