"""What Python says when no model's words will do: the tools' results as they are, or why there are none."""

import re
from collections.abc import Iterator, Mapping, Sequence

from arbitre.assistant.result import Status
from arbitre.languages import load, quoted, say
from arbitre.serialize import dumps, to_json
from arbitre.tools.builtin import CALCULATE, FIND_COURSE
from arbitre.tools.calculator import calculate
from arbitre.tools.catalogue.columns import kinds, title_column
from arbitre.tools.expression import CalculationError
from arbitre.tools.tool import Call

_COURSES = 3
_DETAILS = 4
_PLAIN_DECIMAL = re.compile(r"(?<![\d.,])(\d+)\.(\d+)(?![.,]?\d)")


def plainly(status: Status, calls: Sequence[Call], language: str, *, planned: bool) -> str:
    """Return the answer in Python's own words. `planned` says that the built-in planner made the calls."""
    used_first = planned and any(call.tool == CALCULATE for call in calls)
    # A model's slip with a standard tool is of no interest once it has a result.
    hide_slips = not planned and any(call.status == "ok" for call in calls)
    told = [call for call in calls if _is_told(call, hide_slips)]
    lines = list(dict.fromkeys(outcome(call, language, 1 if used_first else _COURSES) for call in told))
    if status == "pending":
        lines.extend(outcome(call, language) for call in calls if call.status == "pending")
    elif status in ("exhausted", "failed"):
        lines.append(say(language, f"assistant.plain.{status}"))
    return "\n".join(lines) or say(language, f"assistant.plain.{'not_planned' if planned else 'refused'}")


def outcome(call: Call, language: str, courses: int = _COURSES) -> str:
    """Return one call's outcome as a person reads it."""
    arguments = call.arguments if isinstance(call.arguments, Mapping) else {}
    expression, topic, result = arguments.get("expression"), arguments.get("topic"), to_json(call.result)
    if call.status == "pending":
        return say(language, "assistant.plain.pending", tool=call.tool, arguments=dumps(call.arguments), id=call.id)
    if call.denied:
        return say(language, "assistant.plain.denied", tool=call.tool)
    if call.status != "ok":
        return say(language, f"assistant.plain.{call.status}_call", tool=call.tool, reason=_reason(call, language))
    if call.tool == CALCULATE and isinstance(expression, str):
        return _in_notation(f"{expression} = {result}", language)
    if call.tool == FIND_COURSE and isinstance(result, list) and all(isinstance(row, dict) and row for row in result):
        rows = [{key: str(cell) for key, cell in row.items()} for row in result if isinstance(row, dict)]
        if not rows:
            return say(language, "assistant.plain.no_course", topic=quoted(language, str(topic)))
        return "\n".join(_courses(rows, courses, language))
    return say(
        language, "assistant.plain.pair", name=call.tool, value=result if isinstance(result, str) else dumps(result)
    )


def _is_told(call: Call, hide_slips: bool) -> bool:
    if call.status == "error":
        return not (hide_slips and call.tool in (CALCULATE, FIND_COURSE))
    return call.status == "ok" or call.denied


def _reason(call: Call, language: str) -> str:
    """The gate's reasons are in English. The calculator can give its own again in the user's language."""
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


def _courses(rows: list[dict[str, str]], count: int, language: str) -> Iterator[str]:
    columns = list(rows[0])
    title = title_column(columns, [[row.get(column, "") for column in columns] for row in rows])
    details = [column for column in columns if column != title and kinds(column) & {"code", "duration", "price"}]
    for row in rows[:count]:
        filled = [column for column in details if row.get(column)][-_DETAILS:]
        pairs = (say(language, "assistant.plain.pair", name=column, value=row[column]) for column in filled)
        yield f"- {' '.join(row.get(title, '').split())}" + (f" ({', '.join(pairs)})" if filled else "")
