"""How the assistant's calls and answers look in a terminal."""

import sys
from collections.abc import Sequence
from pathlib import Path

from arbitre.assistant import fallback, listing
from arbitre.assistant.result import Answer
from arbitre.cli import terminal
from arbitre.languages import CODES, load, quoted, say
from arbitre.languages.messages import located, message, reader
from arbitre.models.specs import BUILTIN, choose
from arbitre.serialize import dumps, to_json
from arbitre.store.approvals import Pending
from arbitre.tools.tool import Call

_MARKS = {"ok": "✓", "refused": "✗", "error": "!", "pending": "…"}
_LONGEST = 160


def note_stand_in(model: str | None) -> None:
    if model is None and choose("assistant").name == BUILTIN:
        terminal.note(say(reader(), "assistant.shown.builtin"))


def note_calls(calls: Sequence[Call], shown: frozenset[str] = frozenset()) -> frozenset[str]:
    """Print the calls whose ids are not in `shown`, and return the ids of those that need not be printed again."""
    for call in calls:
        if call.id not in shown:
            terminal.note(_line(call))
    return frozenset(call.id for call in calls if call.status != "pending")


def confirm(call: Call) -> bool | None:
    """Return the person's decision; None if nobody can be asked or answers. The arguments are shown whole."""
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    tables = [load(code, "assistant")["shown"] for code in CODES]
    decisions = {word: key == "yes" for table in tables for key in ("yes", "no") for word in table[key]}
    question = say(reader(), "assistant.shown.confirm", tool=call.tool, arguments=_visible(dumps(call.arguments)))
    while True:
        sys.stderr.write(question)
        sys.stderr.flush()
        try:
            reply = sys.stdin.readline()
        except KeyboardInterrupt:
            reply = ""
        if not reply:
            terminal.note("")
            return None
        if reply.strip().lower() in decisions:
            return decisions[reply.strip().lower()]


def show_answer(answer: Answer, *, as_json: bool) -> None:
    if answer.findings:
        quotes = ", ".join(quoted(reader(), finding.quote or "…") for finding in answer.findings[:5])
        terminal.note(say(reader(), "assistant.shown.set_aside", quotes=quotes))
    is_sample = any(call.notes.get("sample") for call in answer.calls)
    own = [say(answer.language, "assistant.plain.sample")] * is_sample + fallback.done(answer.calls, answer.language)
    for line in (line for line in own if line not in answer.text):
        terminal.note(_visible(line))
    if as_json:
        terminal.out_json(answer)
    else:
        terminal.out(answer.text)
    if answer.failure:
        terminal.note(located("arbitre", answer.failure.message))
    for call in answer.calls:
        if call.status == "pending":
            terminal.note(say(reader(), "assistant.shown.settle", id=call.id))


def show_call(call: Call, *, as_json: bool) -> None:
    if call.notes.get("sample"):
        terminal.note(say(reader(), "assistant.plain.sample"))
    if not as_json and call.status == "ok" and (left_out := listing.left_out(call, reader(), len(listing.rows(call)))):
        terminal.note(" ".join(left_out))
    if as_json:
        terminal.out_json(call)
    elif call.status == "ok":
        result = to_json(call.result)
        terminal.out(result if isinstance(result, str) else dumps(result, indent=2))
    elif call.status == "pending":
        terminal.out(f"pending {call.id}")
    if call.status == "pending":
        terminal.note(say(reader(), "assistant.shown.settle", id=call.id))
    elif call.status != "ok":
        terminal.note(f"{call.status}: {call.reason}")


def show_waiting(calls: Sequence[Pending], *, as_json: bool) -> None:
    if as_json:
        keys = ("id", "asked_at", "tool", "arguments")
        terminal.out_json(
            [
                {key: getattr(call, key) for key in keys}
                | {"question": call.conversation and call.conversation.question}
                for call in calls
            ]
        )
        return
    for call in calls:
        terminal.out(f"{call.id}  {call.asked_at}  {call.tool} {_visible(dumps(call.arguments))}")
        if call.conversation:
            terminal.out(f"  > {_visible(_short(call.conversation.question))}")
    if not calls:
        terminal.note(message("command.none_waiting"))


def show_tour(answers: Sequence[Answer], blocked: Call, *, as_json: bool, trace: Path) -> None:
    from arbitre.assistant.demo import QUESTIONS  # It loads ADK.

    if as_json:
        terminal.out_json({"answers": answers, "blocked": blocked})
        return
    terminal.note(message("command.scripted"))
    for question, answer in zip(QUESTIONS, answers, strict=True):
        lines = [_line(call) for call in answer.calls] or [message("command.no_tool")]
        terminal.out("\n".join([f"> {question}", *lines, f"{answer.status}: {answer.text}", ""]))
    terminal.out(message("command.blocked", call=_line(blocked)))
    terminal.note(message("command.tour_trace", trace=trace))


def _line(call: Call) -> str:
    result = to_json(call.result)
    if call.status != "ok":
        outcome = f"{call.status}: {call.reason}"
    elif isinstance(result, list):
        outcome = message("command.found", count=call.notes.get("matched", len(result)))
    else:
        outcome = result if isinstance(result, str) else dumps(result)
    return f"  {_MARKS[call.status]} {_short(call.tool)} {_short(dumps(call.arguments))} → {_short(outcome)}"


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST else line[:_LONGEST] + "…"


def _visible(text: str) -> str:
    """Whoever approves must see every character, the invisible ones too."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
