"""`arbitre ask`, `call`, `approve`, `deny` and `mcp`."""

import re
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from arbitre.cli import options
from arbitre.cli.terminal import Exit
from arbitre.errors import UsageError

if TYPE_CHECKING:
    from arbitre.assistant.result import Answer

Catalogue = Annotated[
    Path | None,
    typer.Option("--catalogue", metavar="FILE", help="Your courses: CSV, XLSX, ODS or JSON. Default: a sample."),
]
Tools = Annotated[
    list[Path] | None,
    typer.Option("--tools", metavar="FILE.py", help="Add the tools that this file declares. It is run. Repeatable."),
]
MaxCalls = Annotated[int, typer.Option(help="How many tool calls may be attempted, refused ones included.")]
CallId = Annotated[str | None, typer.Argument(metavar="ID", help="The pending call. Leave it out to list them.")]
SameModel = Annotated[str | None, typer.Option("--model", metavar="SPEC", help="Default: the model that asked.")]
SameTrace = Annotated[Path | None, typer.Option("--trace", metavar="PATH", help="Default: the trace of the request.")]

_EXITS = {"answered": Exit.OK, "ok": Exit.OK, "pending": Exit.PENDING, "failed": Exit.MODEL_FAILED}


def ask(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUESTION", help="In French or English."),
    ] = None,
    catalogue: Catalogue = None,
    tools: Tools = None,
    model: options.Model = None,
    max_calls: MaxCalls = 8,
    demo: Annotated[bool, typer.Option("--demo", help="A scripted tour: no model, no key, real tools.")] = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
    trace: options.Trace = options.DEFAULT_TRACE,
) -> None:
    """Answer a question from declared tools, or refuse it."""
    if option := next((word for word in words or () if re.fullmatch(r"--?[a-zA-Z][\w-]*(=.*)?", word)), None):
        raise UsageError(f"No such option: {option.partition('=')[0]}. See: arbitre ask --help")
    if demo and (words or catalogue or tools):
        raise UsageError("--demo has its own questions, catalogue and tools. Leave yours out, or leave out --demo.")
    if not demo and not words:
        raise UsageError('No question. Try: arbitre ask "15% of 240", or arbitre ask --demo')
    from arbitre.assistant import api
    from arbitre.cli.output import ask
    from arbitre.sync import run_sync

    if demo:
        from arbitre.assistant.demo import tour

        ask.show_tour(*run_sync(tour(trace)), as_json=as_json, trace=trace)
        return
    question = _as_typed(" ".join(words or ()))
    # What a user's tool prints is no part of the result.
    with redirect_stdout(sys.stderr):
        answer = api.ask(
            question, catalogue=catalogue, tools=tools, model=model, max_calls=max_calls, timeout=timeout, trace=trace
        )
    ask.note_stand_in(model, answer.language)
    _finish(answer, as_json=as_json, timeout=timeout)


def call(
    tool: Annotated[str, typer.Argument(metavar="TOOL", help="calculate, find_course or one of yours.")],
    arguments: Annotated[str, typer.Argument(metavar="JSON", help="""Such as '{"expression": "6*7"}'.""")] = "{}",
    catalogue: Catalogue = None,
    tools: Tools = None,
    as_json: options.AsJson = False,
    trace: options.Trace = options.DEFAULT_TRACE,
) -> None:
    """Make one call through the gate."""
    from arbitre.assistant import api
    from arbitre.cli.output import ask
    from arbitre.languages import DEFAULT
    from arbitre.sync import run_sync
    from arbitre.tools.builtin import equip
    from arbitre.tools.toolbox import call_once
    from arbitre.tools.validation import parsed
    from arbitre.trace import Run, sink_for

    with redirect_stdout(sys.stderr):
        toolbox, setup = equip(catalogue, tools, trace)
        made = run_sync(call_once(toolbox, tool, parsed(_as_typed(arguments)), Run(sink_for(trace)), None, setup))
        if made.status == "pending" and (approved := ask.confirm(made, DEFAULT)) is not None:
            made = run_sync(api.settle(made.id, approved=approved)).calls[0]
    ask.show_call(made, as_json=as_json)
    raise typer.Exit(_EXITS.get(made.status, Exit.REFUSED))


def approve(
    call_id: CallId = None,
    catalogue: Catalogue = None,
    tools: Tools = None,
    model: SameModel = None,
    as_json: options.AsJson = False,
    trace: SameTrace = None,
) -> None:
    """Run a pending sensitive call, once, and go on."""
    _settle(call_id, True, catalogue, tools, model, as_json, trace)


def deny(
    call_id: CallId = None,
    catalogue: Catalogue = None,
    tools: Tools = None,
    model: SameModel = None,
    as_json: options.AsJson = False,
    trace: SameTrace = None,
) -> None:
    """Refuse a pending sensitive call, and go on."""
    _settle(call_id, False, catalogue, tools, model, as_json, trace)


def mcp(catalogue: Catalogue = None, trace: options.Trace = options.DEFAULT_TRACE) -> None:
    """Offer check, calculate and find_course to an MCP client, over standard input and output."""
    if find_spec("mcp") is None:
        raise UsageError("The MCP server needs the extra 'mcp'. In the checkout: scripts/setup mcp")
    from arbitre.mcp import build, serve
    from arbitre.sync import run_sync

    run_sync(serve(build(catalogue, trace)))


def _as_typed(argument: str) -> str:
    """Under an ASCII locale, Python hands over the bytes of an accented letter undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _settle(
    call_id: str | None,
    approved: bool,
    catalogue: Path | None,
    tools: list[Path] | None,
    model: str | None,
    as_json: bool,
    trace: Path | None,
) -> None:
    from arbitre.assistant.api import settle
    from arbitre.cli.output import ask
    from arbitre.store import approvals
    from arbitre.sync import run_sync

    if call_id is None:
        ask.show_waiting(approvals.waiting(), as_json=as_json)
        return
    with redirect_stdout(sys.stderr):
        answer = run_sync(
            settle(call_id, approved=approved, catalogue=catalogue, tools=tools, model=model, trace=trace)
        )
    _finish(answer, as_json=as_json)


def _finish(answer: "Answer", *, as_json: bool, timeout: float | None = None) -> NoReturn:
    """On a terminal, each pending call is put to the person, and settled through the store like any other."""
    from arbitre.assistant.api import settle
    from arbitre.cli.output import ask
    from arbitre.sync import run_sync

    shown = ask.note_calls(answer.calls)
    while pending := next((made for made in answer.calls if made.status == "pending"), None):
        approved = ask.confirm(pending, answer.language)
        if approved is None:
            break
        with redirect_stdout(sys.stderr):
            answer = run_sync(settle(pending.id, approved=approved, timeout=timeout))
        shown = ask.note_calls(answer.calls, shown)
    ask.show_answer(answer, as_json=as_json)
    raise typer.Exit(_EXITS.get(answer.status, Exit.REFUSED))
