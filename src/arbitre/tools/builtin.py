"""The assistant's standard tools, and the toolbox that adds a user's own to them."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.store.approvals import ResumeInfo
from arbitre.tools import calculator, expression
from arbitre.tools.catalogue import Catalogue, table_of
from arbitre.tools.catalogue.table import Table
from arbitre.tools.courses import FIND_COURSE, find_course
from arbitre.tools.faq import find_answer
from arbitre.tools.tool import Tool
from arbitre.tools.toolbox import Toolbox
from arbitre.trace import TracePath

CALCULATE = "calculate"

_Place: TypeAlias = str | os.PathLike[str]
CatalogueSource: TypeAlias = Catalogue | _Place | None
ToolSource: TypeAlias = Iterable[Tool | _Place] | Tool | _Place | None


def open_catalogue(catalogue: CatalogueSource, encoding: str | None = None) -> Catalogue | None:
    if isinstance(catalogue, str | os.PathLike):
        return Catalogue.load(catalogue, encoding=encoding)
    if not isinstance(catalogue, Catalogue | None):
        raise UsageError(message("tools.not_catalogue", kind=type(catalogue).__name__))
    return catalogue


class Equipment(NamedTuple):
    toolbox: Toolbox
    setup: ResumeInfo
    """The files that the tools came from."""
    table: Table | None
    """What `find_course` searches, unless a user's own tool has that name."""


def equip(catalogue: CatalogueSource, tools: ToolSource, trace: TracePath, faq: _Place | None = None) -> Equipment:
    """Return the standard tools and the user's own, which replace any of the same name."""
    catalogue = open_catalogue(catalogue)
    given = list(tools) if isinstance(tools, Iterable) and not isinstance(tools, str) else [tools] if tools else []
    files = [source for source in given if isinstance(source, str | os.PathLike)]
    own = Toolbox(tool for source in given for tool in _declared(source))
    standard = _calculate(), find_course(catalogue), *([find_answer(faq)] if faq else [])
    by_name = {tool.name: tool for tool in (*standard, *own)}
    setup = ResumeInfo.of(tools=files, catalogue=catalogue.path if catalogue else None, trace=trace, faq=faq)
    in_memory = catalogue is not None and catalogue.path is None
    setup = replace(setup, objects=("catalogue",) * in_memory, encoding=catalogue.encoding if catalogue else None)
    searched = table_of(catalogue) if by_name[FIND_COURSE] in standard else None
    return Equipment(Toolbox(by_name.values()), setup, searched)


def _declared(source: Tool | _Place) -> list[Tool]:
    if not isinstance(source, str | os.PathLike):
        return [source]
    from arbitre.tools.decorator import load_tools  # It loads pydantic.

    return load_tools(source)


def _calculate() -> Tool:
    about = "Such as (12.5 + 3) * 4, 890 + 20% or mean(12; 15; 18)."
    text = {"type": "string", "description": about, "minLength": 1, "maxLength": expression.MAX_LENGTH}
    return Tool(
        CALCULATE,
        calculator.calculate,
        {"type": "object", "properties": {"expression": text}, "required": ["expression"]},
        "Exact arithmetic: + - * / // ** and parentheses, percentages, mean, sum, min, max and round(value; places). "
        "Write decimals with a dot, and no units or thousands separators.",
    )
