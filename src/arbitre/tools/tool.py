"""A tool, and what became of one attempt to call it."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.serialize import Json
from arbitre.tools.validation import Schema, checked

DEFAULT_TIMEOUT = 30.0
DEFAULT_MAX_RESULT = 20_000

CallStatus = Literal["ok", "refused", "error", "pending"]

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]{0,63}")


@dataclass(frozen=True)
class Tool:
    """A function that a model may ask for, with a schema that you write yourself."""

    name: str
    function: Callable[..., Any]
    """Sync or async. It takes keyword arguments, and returns something that JSON can hold."""
    schema: Schema
    """JSON Schema 2020-12 of the arguments. A key that it does not name is refused."""
    description: str = ""
    sensitive: bool = False
    """Each call waits for a person's approval."""
    _: KW_ONLY
    timeout: float = DEFAULT_TIMEOUT
    """In seconds."""
    max_result: int = DEFAULT_MAX_RESULT
    """The largest result, in characters of JSON."""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not _NAME.fullmatch(self.name):
            raise UsageError(message("tools.bad_name", name=self.name))
        if not callable(self.function):
            raise UsageError(message("tools.no_function", name=self.name, function=self.function))
        for limit in ("timeout", "max_result"):
            value = getattr(self, limit)
            if not isinstance(value, int | float) or not 0 < value < math.inf:
                raise UsageError(message("tools.bad_limit", name=self.name, limit=limit, value=value))
        object.__setattr__(self, "schema", checked(self.schema, name=self.name))

    @property
    def declaration(self) -> Mapping[str, object]:
        """Return what a run records of the tool."""
        return {"name": self.name, "description": self.description, "schema": self.schema, "sensitive": self.sensitive}


@dataclass(frozen=True)
class Call:
    """One attempt to call a tool, and its outcome."""

    id: str
    tool: str
    """The name that was asked for, declared or not."""
    arguments: Json
    status: CallStatus
    """Only `ok` and `error` ran the function."""
    result: Any = None
    """What the function returned."""
    reason: str | None = None
    """Why the status is not `ok`."""
    denied: bool = False
    """A person refused it."""
    sensitive: bool = False
    """Its tool needs a person's approval."""
    notes: Mapping[str, Any] = field(default_factory=dict)
    """Extra information, such as how many courses `matched`."""
    repeats: str | None = None
    """The id of an identical earlier call in this run, whose result was reused."""


class Noted(NamedTuple):
    """A function returns this to give notes beside its result."""

    result: Any
    notes: Mapping[str, Any]


def undone(calls: Iterable[Call]) -> list[Call]:
    """Return the sensitive calls that are not known to be done, and that no later attempt has taken the place of."""
    found: list[Call] = []
    for call in (call for call in calls if (call.sensitive or call.denied) and not call.repeats):
        same = [one for one in found if one.tool == call.tool and (one.arguments == call.arguments or _is_slip(one))]
        found = [one for one in found if one not in same]
        if call.status != "ok":
            found.append(call)
    return found


def _is_slip(call: Call) -> bool:
    return call.status == "refused" and not call.denied
