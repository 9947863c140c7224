"""What Python says when no model's words will do: the tools' results as they are, or why there are none."""

import re
from collections.abc import Mapping, Sequence

from arbitre.assistant import listing
from arbitre.assistant.result import Status
from arbitre.languages import load, quoted, say
from arbitre.serialize import dumps, to_json
from arbitre.tools.builtin import CALCULATE
from arbitre.tools.calculator import calculate
from arbitre.tools.courses import FIND_COURSE
from arbitre.tools.expression import CalculationError
from arbitre.tools.faq import FIND_ANSWER
from arbitre.tools.tool import Call

_PLAIN_DECIMAL = re.compile(r"(?<![\d.,])(\d+)\.(\d+)(?![.,]?\d)")


def plainly(status: Status, calls: Sequence[Call], language: str) -> str:
    """Return each call's outcome, in place of a model's words."""
    # A model's slip with a standard tool is of no interest once it has a result.
    hide_slips = any(call.status == "ok" for call in calls)
    told = [call for call in calls if _is_told(call, hide_slips)]
    lines = list(dict.fromkeys(outcome(call, language) for call in told)) + done(calls, language)
    if status in ("exhausted", "failed"):
        lines.append(say(language, f"assistant.plain.{status}"))
    return "\n".join(lines) or say(language, "assistant.plain.refused")


def outcome(call: Call, language: str) -> str:
    """Return one call's outcome as a person reads it."""
    arguments = call.arguments if isinstance(call.arguments, Mapping) else {}
    expression, topic, result = arguments.get("expression"), arguments.get("topic"), to_json(call.result)
    named = {"tool": call.tool, "arguments": dumps(call.arguments), "id": call.id}
    if call.status == "pending" or call.denied:
        return say(language, f"assistant.plain.{'denied' if call.denied else 'pending'}", **named)
    if call.sensitive and call.status == "error":
        return say(language, "assistant.plain.doubtful", **named, reason=call.reason)
    if call.status != "ok":
        return say(language, f"assistant.plain.{call.status}_call", tool=call.tool, reason=_reason(call, language))
    if call.tool == CALCULATE and isinstance(expression, str):
        return _in_notation(f"{expression} = {result}", language)
    if call.tool == FIND_COURSE and result == []:
        is_bare = set(arguments) <= {"topic", "limit", "sort", "descending"} and topic
        return say(
            language,
            f"assistant.plain.{'no_course' if is_bare else 'no_match'}",
            topic=quoted(language, str(topic)),
            **named,
        )
    if call.tool == FIND_COURSE and listing.rows(call):
        return "\n".join(listing.told(call, language))
    if call.tool == FIND_ANSWER and (entries := listing.rows(call)):
        return "\n".join(entries[0].values())
    value = result if isinstance(result, str) else dumps(result)
    return say(language, "assistant.plain.pair", name=call.tool, value=value)


def done(calls: Sequence[Call], language: str) -> list[str]:
    """Return a line for each sensitive call that has run."""
    ran = (call for call in calls if call.sensitive and call.status == "ok")
    return [say(language, "assistant.plain.done", tool=call.tool, arguments=dumps(call.arguments)) for call in ran]


def _is_told(call: Call, hide_slips: bool) -> bool:
    if call.status == "error":
        return not (hide_slips and call.tool in (CALCULATE, FIND_COURSE))
    return call.status != "refused" or call.denied or (call.sensitive and not call.repeats)


def _reason(call: Call, language: str) -> str:
    """Return why a call failed. That is in English, unless the calculator can say it in the user's language."""
    if call.tool == CALCULATE and isinstance(call.arguments, Mapping):
        try:
            calculate(str(call.arguments.get("expression")))
        except CalculationError as error:
            if str(error) == call.reason:
                return error.say(language)
    return call.reason or ""


def _in_notation(text: str, language: str) -> str:
    notation = load(language, "assistant")["notation"]
    text = _PLAIN_DECIMAL.sub(rf"\1{notation['decimal']}\2", text.replace("**", "^").replace("*", "×"))
    return re.sub(r"[a-z]+(?=\()|(?<=\d)%|;", lambda found: notation.get(found[0], found[0]), text)
