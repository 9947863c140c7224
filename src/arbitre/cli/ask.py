"""`arbitre ask`, `call`, `approve` and `deny`."""

import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arbitre.cli import inputs, options
from arbitre.cli.terminal import Exit
from arbitre.errors import UsageError
from arbitre.languages import messages
from arbitre.languages.messages import message

if TYPE_CHECKING:
    from arbitre.assistant.result import Answer

_EXITS = {"answered": Exit.OK, "asked": Exit.OK, "ok": Exit.OK, "pending": Exit.PENDING, "failed": Exit.MODEL_FAILED}


@click.command(context_settings={"ignore_unknown_options": True})  # "-5 + 3" is a question.
@click.argument("words", metavar="QUESTION", nargs=-1, help="In French or English.")
@click.option("--continue", "goes_on", is_flag=True, help="Go on from the trace's last question.")
@options.catalogue
@options.encoding
@options.tools
@options.faq
@options.name
@options.model
@options.max_calls
@click.option("--demo", is_flag=True, help="A scripted tour: no model, no key, real tools.")
@options.timeout
@options.as_json
@options.trace
def ask(
    words: tuple[str, ...],
    goes_on: bool,
    catalogue: Path | None,
    encoding: str | None,
    demo: bool,
    as_json: bool,
    **given: Any,
) -> Exit:
    """Answer a question from declared tools, or refuse it."""
    if option := next((word for word in words if re.fullmatch(r"--?[a-zA-Z][\w-]*(=.*)?", word)), None):
        raise UsageError(message("command.ask_option", option=option.partition("=")[0]))
    if demo and (words or goes_on or catalogue or given["tools"] or given["faq"]):
        raise UsageError(message("command.demo_alone"))
    if not demo and not words:
        raise UsageError(message("command.no_question"))

    from arbitre.assistant import api, history, planner
    from arbitre.cli.output import ask as output
    from arbitre.cli.output import progress
    from arbitre.sync import run_sync

    if demo:
        from arbitre.assistant.demo import tour

        output.show_tour(*run_sync(tour(given["trace"])), as_json=as_json, trace=given["trace"])
        return Exit.OK
    question = _as_typed(" ".join(words))
    earlier = history.last_in(given["trace"]) if goes_on else ()
    messages.settle(planner.language_of(question[: api.MAX_QUESTION], earlier[-1].language if earlier else None))
    click.get_current_context().with_resource(progress.shown())
    # What a user's tool prints is no part of the result.
    with redirect_stdout(sys.stderr):
        answer = api.ask(question, after=earlier, catalogue=inputs.load_catalogue(catalogue, encoding), **given)
    output.note_stand_in(given["model"])
    return _finish(answer, as_json=as_json, timeout=given["timeout"])


@click.command()
@click.argument("tool", help="calculate, find_course or one of yours.")
@click.argument("arguments", metavar="JSON", default="{}", help="""Such as '{"expression": "6*7"}'.""")
@options.catalogue
@options.encoding
@options.tools
@options.as_json
@options.trace
def call(
    tool: str,
    arguments: str,
    catalogue: Path | None,
    encoding: str | None,
    tools: list[Path],
    as_json: bool,
    trace: Path,
) -> Exit:
    """Make one call through the gate."""
    from arbitre.assistant.api import settle
    from arbitre.cli.output import ask as output
    from arbitre.sync import run_sync
    from arbitre.tools.builtin import equip
    from arbitre.tools.toolbox import call_once
    from arbitre.tools.validation import parsed
    from arbitre.trace import Run, sink_for

    with redirect_stdout(sys.stderr):
        toolbox, resume, _ = equip(inputs.load_catalogue(catalogue, encoding), tools, trace)
        made = run_sync(call_once(toolbox, tool, parsed(_as_typed(arguments)), Run(sink_for(trace)), None, resume))
        if made.status == "pending" and (approved := output.confirm(made)) is not None:
            made = run_sync(settle(made.id, approved=approved)).calls[0]
    output.show_call(made, as_json=as_json)
    return _EXITS.get(made.status, Exit.REFUSED)


def _settling(name: str, summary: str, *, approved: bool) -> click.Command:
    @click.command(name, help=summary)
    @click.argument("call_id", metavar="ID", required=False, help="The pending call. Leave it out to list them.")
    @options.catalogue
    @options.encoding
    @options.tools
    @click.option("--model", metavar="SPEC", help="Default: the model that asked.")
    @options.as_json
    @click.option("--trace", type=options.PATH, help="Default: the trace of the request.")
    def command(call_id: str | None, catalogue: Path | None, encoding: str | None, as_json: bool, **given: Any) -> Exit:
        from arbitre.assistant.api import settle
        from arbitre.cli.output import progress
        from arbitre.cli.output.ask import show_waiting
        from arbitre.store.approvals import waiting
        from arbitre.sync import run_sync

        if call_id is None:
            show_waiting(waiting(), as_json=as_json)
            return Exit.OK
        given |= {"catalogue": inputs.load_catalogue(catalogue, encoding), "tools": given["tools"] or None}
        click.get_current_context().with_resource(progress.shown())
        with redirect_stdout(sys.stderr):
            answer = run_sync(settle(call_id, approved=approved, **given))
        return _finish(answer, as_json=as_json)

    return command


approve = _settling("approve", "Run a pending sensitive call, once, and go on.", approved=True)
deny = _settling("deny", "Refuse a pending sensitive call, and go on.", approved=False)


def _as_typed(argument: str) -> str:
    """Under an ASCII locale, Python hands over the bytes of an accented letter undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _finish(answer: "Answer", *, as_json: bool, timeout: float | None = None) -> Exit:
    """On a terminal, each pending call is put to the person, and settled through the store like any other."""
    from arbitre.assistant.api import settle
    from arbitre.cli.output import ask as output
    from arbitre.sync import run_sync

    shown = output.note_calls(answer.calls)
    while pending := next((made for made in answer.calls if made.status == "pending"), None):
        approved = output.confirm(pending)
        if approved is None:
            break
        with redirect_stdout(sys.stderr):
            answer = run_sync(settle(pending.id, approved=approved, timeout=timeout))
        shown = output.note_calls(answer.calls, shown)
    output.show_answer(answer, as_json=as_json)
    return _EXITS.get(answer.status, Exit.REFUSED)
