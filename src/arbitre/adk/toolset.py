"""The calculator, the catalogue and the check, as tools of a user's own `LlmAgent`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from google.adk import Context

from arbitre import checks
from arbitre.adk.briefs import brief_of, brief_under
from arbitre.assistant.agent import Declared
from arbitre.brief import Brief
from arbitre.errors import UsageError, suggest
from arbitre.languages.messages import message
from arbitre.models.reply_text import find_object
from arbitre.serialize import Json
from arbitre.tools.builtin import CatalogueSource, equip
from arbitre.tools.gate import report
from arbitre.tools.tool import Tool
from arbitre.tools.toolbox import Toolbox

_LONGEST_VERDICT = 200_000
_TEXT = {"type": "string", "description": "The draft. If the brief has fields, a JSON object with the text of each."}
_BRIEF = {"type": "string", "description": 'The facts as they were given, or JSON: {"facts": "…", "words": [20, 40]}.'}
_ABOUT = (
    "Hold a draft against its brief, by rule: figures, references, claims, length, mandatory and forbidden terms. "
    "Correct each finding whose severity is error, then check again."
)


class GatedTool(Declared):
    """Each call goes through the gate, whether or not the app has a `GatePlugin`."""

    def __init__(self, tool: Tool, from_state: Callable[[Context], Callable[..., object]] | None = None) -> None:
        super().__init__(tool)
        self._tool, self._from_state = tool, from_state

    async def run_async(self, *, args: dict[str, Any], tool_context: Context) -> dict[str, Json]:
        tool = replace(self._tool, function=self._from_state(tool_context)) if self._from_state else self._tool
        return report(await Toolbox([tool]).acall(self.name, args))


def tools(
    catalogue: CatalogueSource = None,
    *,
    brief: Brief | None = None,
    brief_key: str | None = None,
    only: Iterable[str] | None = None,
) -> list[GatedTool]:
    """Return `calculate`, `find_course` and `check` as ADK tools, or `only` some of them.

    `check` uses `brief`, or the state's `brief_key`. With neither, the model gives the brief, and could invent it.
    """
    if brief is not None and brief_key is not None:
        raise UsageError(message("adk.one_brief"))
    standard = [*map(GatedTool, equip(catalogue, None, None).toolbox), _check_tool(brief, brief_key)]
    by_name = {tool.name: tool for tool in standard}
    names = dict.fromkeys(by_name if only is None else [only] if isinstance(only, str) else only)
    if unknown := [name for name in names if name not in by_name]:
        raise UsageError(message("adk.unknown_tool", name=unknown[0], hint=suggest(unknown[0], by_name)))
    return [by_name[name] for name in names]


def _check_tool(brief: Brief | None, key: str | None) -> GatedTool:
    arguments = {"text": _TEXT} | ({"brief": _BRIEF} if brief is None and key is None else {})
    schema = {"type": "object", "properties": arguments, "required": list(arguments)}
    function = _check if brief is None else partial(_check, brief=brief_of(brief))
    tool = Tool("check", function, schema, _ABOUT, max_result=_LONGEST_VERDICT)
    if key is None:
        return GatedTool(tool)
    return GatedTool(tool, lambda context: lambda text: _check(text, brief_under(key, context.state.get(key))))


def _check(text: str, brief: object) -> dict[str, object]:
    known = brief_of(brief)
    fields: Any = find_object(text) if known.fields else None
    verdict = checks.check(fields or text, known)
    return {"passed": verdict.passed, "findings": verdict.findings}
