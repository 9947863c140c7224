"""Writer, critic and reviser as nodes of the graph. Each sends its model one whole request, or stands in for it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, cast

from google.adk import Context
from google.adk.models.llm_request import LlmRequest
from google.adk.tools.exit_loop_tool import exit_loop
from google.adk.tools.function_tool import FunctionTool
from google.adk.workflow import BaseNode, FunctionNode
from google.genai import types

from arbitre.brief import Brief, parts
from arbitre.checks import excess
from arbitre.languages import DEFAULT, say
from arbitre.languages.messages import read_in
from arbitre.models.guard import Guard
from arbitre.models.registry import Models
from arbitre.models.replies import Reply
from arbitre.models.reply_text import Schema, fault, find_object
from arbitre.models.requests import user_turn
from arbitre.models.usage import Failure
from arbitre.verdict import Verdict
from arbitre.workshop import account, builtin, evaluation, prompts
from arbitre.workshop.decision import Ending, doubts
from arbitre.workshop.drafts import field_text, fields_of, tidy, unbulleted
from arbitre.workshop.evaluation import Evaluation
from arbitre.workshop.prompts import Request
from arbitre.workshop.result import Judge, Purpose
from arbitre.workshop.state import State

_Vet = Callable[[Brief, Request, Reply], str | None]


def author(role: Literal["writer", "reviser"], models: Models, purpose: Purpose) -> BaseNode:
    """Return the writer or the reviser. They differ only in what they are sent, and both write `draft`."""
    guard = models.guard(role)

    async def write(ctx: Context) -> None:
        state = State.of(ctx)
        if role == "writer" and state.given:
            ctx.state["draft"] = unbulleted(state.draft, state.brief.fields)
            return
        mends = (purpose == "mend" or bool(state.doubts)) and state.given
        if not guard:
            _compose(ctx, mends=mends)
            return
        if role == "writer":
            request = prompts.for_writer(state.brief)
        else:
            last = state.history[-1]
            open_doubts = (*state.doubts, *doubts(last, state.rework))
            request = prompts.for_reviser(
                state.brief, state.draft, last.instructions, state.rework, open_doubts, mend=mends
            )
        reply = await _ask(guard, ctx, request, _vet_draft)
        if reply and state.brief.fields:
            written, wanted = find_object(reply.text) or {}, state.rework or state.brief.fields
            texts = {name: field_text(written[name], state.brief.fields[name]) for name in wanted}
            ctx.state["draft"] = fields_of(state.draft) | texts
        elif reply:
            ctx.state["draft"] = tidy(reply.text)

    return FunctionNode(func=write, name=role)


def critic(models: Models, judge: Judge, *, owes_account: bool) -> BaseNode:
    guard = models.guard("critic")

    async def read(ctx: Context) -> None:
        assert guard is not None
        state = State.of(ctx)
        assert state.verdict is not None
        request = prompts.for_critic(state.brief, state.draft, state.verdict, judge, state.doubts)
        if judge == "arbiter":
            if reply := await _ask(guard, ctx, request, partial(_vet_evaluation, state.verdict, owes_account)):
                ctx.state["evaluation"] = Evaluation.of(find_object(reply.text) or {})
        elif reply := await _ask(guard, ctx, request, _vet_approval, FunctionTool(exit_loop)):
            remarks = tuple(filter(None, (line.strip("-•* \t") for line in reply.text.splitlines())))
            ctx.state["evaluation"] = Evaluation(remarks=() if reply.calls else remarks, approved=bool(reply.calls))

    return FunctionNode(func=read if guard else _abstain, name="critic")


async def _ask(guard: Guard, ctx: Context, request: Request, vet: _Vet, *tools: FunctionTool) -> Reply | None:
    """Return the model's reply. If it fails for good, the state says so instead."""
    state = State.of(ctx)
    config = types.GenerateContentConfig(system_instruction=request.system, max_output_tokens=request.tokens)
    if request.schema:
        config.response_schema, config.response_mime_type = request.schema, "application/json"
    sent = LlmRequest(contents=[user_turn(request.user)], config=config)
    sent.append_tools(list(tools))
    response = await guard.ask(sent, state.meter, partial(vet, state.brief, request))
    if isinstance(response, Failure):
        ctx.state.update({"failure": response, "ending": Ending("failed", response.message)})
        return None
    return Reply.of(response)


def _vet_draft(brief: Brief, request: Request, reply: Reply) -> str | None:
    with read_in(DEFAULT):  # A prompt does not depend on who is watching.
        limit = excess(reply.text, brief)
    if limit:
        return _again(brief, "long", fault=limit)
    if request.schema:
        # A field that was not asked for is ignored, whereas a critic's unknown key may be a misspelt objection.
        return _vet_object(brief, replace(request, schema=_forgiving(request.schema)), reply, closed=False)
    return None if tidy(reply.text) and not reply.calls else _again(brief, "text")


def _forgiving(schema: Schema) -> Schema:
    """Return a draft's schema, in which a list may also come as a string of lines."""
    asked = cast(dict[str, Schema], schema["properties"])
    return schema | {
        "properties": {
            name: one | {"type": ["string", one["type"]]} if "items" in one else one for name, one in asked.items()
        }
    }


def _vet_object(brief: Brief, request: Request, reply: Reply, *, closed: bool = True) -> str | None:
    wrong = "a tool call" if reply.calls else fault(reply.text, request.schema or {}, closed=closed)
    return _again(brief, "object", fault=wrong) if wrong else None


def _vet_evaluation(verdict: Verdict, owes_account: bool, brief: Brief, request: Request, reply: Reply) -> str | None:
    given = (find_object(reply.text) or {}).get("sentences")
    if given is None and not owes_account:
        return _vet_object(brief, replace(request, schema=evaluation.schema(brief)), reply)
    if (complaint := _vet_object(brief, request, reply)) or not isinstance(given, dict):
        return complaint
    return _again(brief, "account", fault=wrong) if (wrong := account.gap(brief, verdict, given)) else None


def _vet_approval(brief: Brief, _: Request, reply: Reply) -> str | None:
    """A malformed call, or the tool's name in prose, is a muddled approval, and so none."""
    is_sound = all(call.tool == "exit_loop" and isinstance(call.arguments, dict) for call in reply.calls)
    is_prose = not reply.calls and reply.text.strip("`() \n") == "exit_loop"
    return None if is_sound and not is_prose else _again(brief, "tool")


def _again(brief: Brief, key: str, **values: str) -> str:
    return say(brief.language, f"prompts.again.{key}", **values)


def _compose(ctx: Context, *, mends: bool) -> None:
    state = State.of(ctx)
    if mends:  # The facts laid out would take the place of a person's whole text.
        ctx.state["ending"] = Ending("rejected", say(state.brief.language, "workshop.cannot_mend"))
        return
    made = {name: builtin.compose(state.brief, name) for name in state.rework or parts(state.brief)}
    texts = {name: one.text for name, one in made.items() if name}
    ctx.state["draft"] = fields_of(state.draft) | texts if texts else made[None].text
    ctx.state["ending"] = next((Ending("rejected", one.obstacle) for one in made.values() if one.obstacle), None)


async def _abstain(ctx: Context) -> None:
    """Rules cannot judge prose, so they give no score and leave the decision to the checks."""
    ctx.state["evaluation"] = Evaluation(approved=True)
