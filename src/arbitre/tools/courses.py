"""`find_course`, whose arguments are drawn from the catalogue's own columns."""

from datetime import date
from itertools import islice
from typing import Any

from arbitre.serialize import dumps
from arbitre.tools.catalogue import MAX_TOPIC, Catalogue, table_of
from arbitre.tools.tool import DEFAULT_MAX_RESULT, Noted, Tool

FIND_COURSE = "find_course"
USUAL_LIMIT = 5
HIGHEST_LIMIT = 20

_LONGEST_CELL = 600
_TEXT = {"type": "string", "minLength": 1, "maxLength": MAX_TOPIC}
_ABOUT = (
    "Search the catalogue. Give each condition as its own argument, and none to list everything. A list means any of "
    "its values; min and max are included, above and below are not. Returns the courses, best first; an empty list "
    "means that there is none. Beside them, `matched` counts all the rows that fit and `titles` their distinct "
    "courses. `ignored` lists the topic's words that they lack."
)
_SAMPLE = " The catalogue is a sample of invented courses: say so."


def find_course(catalogue: Catalogue | None) -> Tool:
    """Return the tool for a catalogue, or for the sample."""
    courses, is_sample = table_of(catalogue), catalogue is None

    def find(**arguments: Any) -> Noted:
        found = courses.select(arguments, date.today())
        best = islice(found.courses, int(arguments.get("limit", USUAL_LIMIT)))
        rows = [{column: _shortened(cell) for column, cell in row.items()} for row in best]
        while len(rows) > 1 and len(dumps(rows)) > DEFAULT_MAX_RESULT:
            rows.pop()
        some = {
            "not_compared": found.not_compared,
            "partial": found.is_partial,
            "ignored": [" ".join(phrase) for phrase in found.ignored],
            "sample": is_sample,
        }
        always = {"matched": found.matched, "titles": found.titles, "title_column": courses.title}
        return Noted(rows, always | {key: note for key, note in some.items() if note})

    properties: dict[str, object] = {
        "topic": _TEXT | {"description": "A subject, title or code, in a few words."},
        "title": _TEXT | {"description": "A course's exact title, in place of a topic."},
        **{column.argument: column.schema() for column in courses.columns if column.argument},
        "limit": {"type": "integer", "minimum": 1, "maximum": HIGHEST_LIMIT, "description": f"Default: {USUAL_LIMIT}."},
    }
    if ordered := [column.argument for column in courses.columns if column.is_ordered]:
        properties["sort"] = {
            "type": "string",
            "enum": ordered,
            "description": "Lowest or soonest first; past dates last.",
        }
        properties["descending"] = {"type": "boolean"}
    return Tool(FIND_COURSE, find, {"type": "object", "properties": properties}, _ABOUT + _SAMPLE * is_sample)


def _shortened(cell: str) -> str:
    """Return a long cell cut between words, since half a number would pass for a fact."""
    return cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL].rpartition(" ")[0].rstrip("0123456789 ") + " …"
