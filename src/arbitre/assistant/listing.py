"""What `find_course` found, as a person reads it."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any

from babel.dates import format_date

from arbitre.languages import load, quoted, say
from arbitre.languages.messages import figure, read_in
from arbitre.text.normalize import bare
from arbitre.tools.catalogue import values
from arbitre.tools.catalogue.columns import kinds, title_column
from arbitre.tools.catalogue.filters import Column
from arbitre.tools.tool import Call

Row = Mapping[str, str]

_DETAILS = {"code", "duration", "mode", "place", "date", "price", "seats", "status"}
_MOST_DETAILS = 9
_SIGNS = {"min": "≥", "max": "≤", "above": ">", "below": "<"}


def rows(call: Call) -> list[Row]:
    """Return the courses of a call. A user's own `find_course` may give something else."""
    given = call.result if isinstance(call.result, list) else []
    are_rows = all(isinstance(row, Mapping) and row for row in given)
    return [{key: str(cell) for key, cell in row.items()} for row in given] if are_rows else []


def titles(call: Call, some: Sequence[Row]) -> list[str]:
    return list({bare(row.get(_title(call), "")): row.get(_title(call), "") for row in some}.values())


def told(call: Call, language: str) -> list[str]:
    """Return a line for each course, and how many matched if these are only some."""
    return lines(call, rows(call), language) + left_out(call, language, len(rows(call)))


def lines(call: Call, some: Sequence[Row], language: str, also: Sequence[str] = ()) -> list[str]:
    """Return each row's title with its usual details, and with the columns `also`."""
    found = []
    for row in some:
        filled = [name for name, cell in row.items() if cell and name != _title(call)]
        usual = [
            name for name in filled if kinds(name) & _DETAILS and not kinds(name) & {"former", "other_date", "prose"}
        ]
        details = _pairs(row, [name for name in filled if name in (*usual[-_MOST_DETAILS:], *also)], language)
        found.append(f"- {_named(call, row)}" + (f" ({details})" if details else ""))
    return found


def cells(call: Call, row: Row, language: str, wanted: Sequence[str]) -> str:
    """Return a course's title with the cells that are asked for."""
    return f"{_named(call, row)} — {_pairs(row, [name for name in wanted if row.get(name)] or wanted, language)}"


def left_out(call: Call, language: str, shown: int | None = None) -> list[str]:
    """Return how many rows matched beyond those shown, and how many could not be compared."""
    matched, doubtful = call.notes.get("matched", 0), call.notes.get("not_compared")
    more = [say(language, "assistant.courses.some", count=shown, matched=matched)] if shown and shown < matched else []
    return [*more, say(language, "assistant.courses.not_compared", count=doubtful)] if doubtful else more


def terms(call: Call, columns: Sequence[Column], language: str) -> str:
    """Return what was searched for, so that no condition is applied or dropped unseen."""
    given: Mapping[str, Any] = call.arguments if isinstance(call.arguments, Mapping) else {}
    named = [quoted(language, given[key]) for key in ("topic", "title") if key in given]
    asked = [_term(column, given[column.argument], language) for column in columns if column.argument in given]
    return (
        str(load(language, "assistant")["notation"].get(";", ";")).join(f" {one}" for one in (*named, *asked)).strip()
    )


def has_passed(some: Sequence[Row], column: Column, today: datetime.date, language: str) -> bool:
    """Return whether every date of these rows is before today."""
    cells = (row.get(column.name, "") for row in some)
    days = [day for cell in cells for day in values.days(cell, language, month_first=column.is_month_first)]
    return bool(days) and max(days) < today


def _term(column: Column, wanted: Any, language: str) -> str:
    words = load(language, "assistant")["courses"]
    if isinstance(wanted, dict):
        shown = {key: _value(one, language) for key, one in wanted.items()}
        if len(set(shown.values())) == len(shown) or len(shown) == 1:
            return f"{column.name} {', '.join(f'{_SIGNS[key]} {one}' for key, one in shown.items())}"
        wanted = [shown["min"]]
    value = words["yes" if wanted else "no"] if isinstance(wanted, bool) else words["or"].join(wanted)
    return say(language, "assistant.plain.pair", name=column.name, value=value)


def _value(value: str | float, language: str) -> str:
    if isinstance(value, str):
        return format_date(datetime.date.fromisoformat(value), "d MMMM y", language)
    with read_in(language):
        return figure(value)


def _pairs(row: Row, names: Sequence[str], language: str) -> str:
    blank = say(language, "assistant.courses.blank")
    return ", ".join(say(language, "assistant.plain.pair", name=name, value=row.get(name) or blank) for name in names)


def _named(call: Call, row: Row) -> str:
    return " ".join(row.get(_title(call), "").split())


def _title(call: Call) -> str:
    if "title_column" in call.notes:
        return str(call.notes["title_column"])
    columns = list(rows(call)[0])
    return title_column(columns, [[row.get(column, "") for column in columns] for row in rows(call)])
