"""The assistant's two tools, and the toolbox that adds a user's own to them."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.serialize import dumps
from arbitre.store.approvals import ResumeInfo
from arbitre.tools import calculator, expression
from arbitre.tools.catalogue import MAX_TOPIC, Catalogue, default
from arbitre.tools.tool import DEFAULT_MAX_RESULT, Tool
from arbitre.tools.toolbox import Toolbox
from arbitre.tools.validation import Schema
from arbitre.trace import TracePath

CALCULATE = "calculate"
FIND_COURSE = "find_course"

_Place: TypeAlias = str | os.PathLike[str]
CatalogueSource: TypeAlias = Catalogue | _Place | None
ToolSource: TypeAlias = Iterable[Tool | _Place] | Tool | _Place | None

_COURSES = 5
_LONGEST_CELL = 600


def open_catalogue(catalogue: CatalogueSource, encoding: str | None = None) -> Catalogue | None:
    if isinstance(catalogue, str | os.PathLike):
        return Catalogue.load(catalogue, encoding=encoding)
    if not isinstance(catalogue, Catalogue | None):
        raise UsageError(message("tools.not_catalogue", kind=type(catalogue).__name__))
    return catalogue


def equip(catalogue: CatalogueSource, tools: ToolSource, trace: TracePath) -> tuple[Toolbox, ResumeInfo]:
    """Return the toolbox, and the files that it came from. A user's tool replaces a built-in one of its name."""
    catalogue = open_catalogue(catalogue)
    given = list(tools) if isinstance(tools, Iterable) and not isinstance(tools, str) else [tools] if tools else []
    files = [source for source in given if isinstance(source, str | os.PathLike)]
    own = Toolbox(tool for source in given for tool in _declared(source))
    by_name = {tool.name: tool for tool in (_calculate(), _find_course(catalogue), *own)}
    setup = ResumeInfo.of(tools=files, catalogue=catalogue.path if catalogue else None, trace=trace)
    in_memory = catalogue is not None and catalogue.path is None
    encoding = catalogue.encoding if catalogue else None
    return Toolbox(by_name.values()), replace(setup, objects=("catalogue",) if in_memory else (), encoding=encoding)


def _declared(source: Tool | _Place) -> list[Tool]:
    if not isinstance(source, str | os.PathLike):
        return [source]
    from arbitre.tools.decorator import load_tools  # It loads pydantic.

    return load_tools(source)


def _calculate() -> Tool:
    return Tool(
        CALCULATE,
        calculator.calculate,
        _one_text("expression", "Such as (12.5 + 3) * 4, 890 + 20% or mean(12; 15; 18).", expression.MAX_LENGTH),
        "Exact arithmetic: + - * / // ** and parentheses, percentages, mean, sum, min, max and round(value; places). "
        "Write decimals with a dot, and no units or thousands separators.",
    )


def _find_course(catalogue: Catalogue | None) -> Tool:
    def find_course(topic: str) -> list[dict[str, str]]:
        found = (default() if catalogue is None else catalogue).find(topic, limit=_COURSES)
        rows = [{column: _shortened(cell) for column, cell in row.items()} for row in found]
        while len(rows) > 1 and len(dumps(rows)) > DEFAULT_MAX_RESULT:
            rows.pop()
        return rows

    return Tool(
        FIND_COURSE,
        find_course,
        _one_text("topic", "A subject, title or code, in a few words.", MAX_TOPIC),
        f"Search the catalogue. Returns up to {_COURSES} courses with their details, best first; "
        "an empty list means that there is no such course.",
    )


def _one_text(name: str, description: str, longest: int) -> Schema:
    text = {"type": "string", "description": description, "minLength": 1, "maxLength": longest}
    return {"type": "object", "properties": {name: text}, "required": [name]}


def _shortened(cell: str) -> str:
    """Cut between words: half a number would pass for a fact."""
    return cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL].rpartition(" ")[0].rstrip("0123456789 ") + " …"
