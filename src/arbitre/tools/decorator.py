"""Making tools from functions, and finding them in a user's file."""

import hashlib
import inspect
import json
import os
import re
import sys
import traceback
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, get_type_hints, overload

import docstring_parser
from pydantic import BaseModel, Field, PydanticUserError, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from arbitre.errors import ArbitreError, FileError, UsageError
from arbitre.files.text import read_bytes
from arbitre.languages.messages import located, message
from arbitre.tools.tool import DEFAULT_MAX_RESULT, DEFAULT_TIMEOUT, Tool

_Function = Callable[..., Any]

_MAX_FILE = 5_000_000
_ARGS_HEADING = re.compile(r"^Paramètres ?:$", re.MULTILINE)


@overload
def tool(function: _Function, /) -> Tool: ...
@overload
def tool(
    *, name: str | None = None, sensitive: bool = False, timeout: float = ..., max_result: int = ...
) -> Callable[[_Function], Tool]: ...
def tool(
    function: _Function | None = None,
    /,
    *,
    name: str | None = None,
    sensitive: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    max_result: int = DEFAULT_MAX_RESULT,
) -> Tool | Callable[[_Function], Tool]:
    """Declare a sync or async function as a tool.

    Its type hints give the schema, bounds included (`Annotated[int, Field(ge=1)]`). Its docstring gives the
    description, and an `Args:` section there describes each argument.
    """

    def declare(function: _Function) -> Tool:
        if not inspect.isroutine(function):
            raise UsageError(message("tools.not_function", function=function))
        description, notes = _documentation(function)
        try:
            model = _arguments_model(function, notes)
            schema = model.model_json_schema(schema_generator=_Schemas)
        except (PydanticUserError, NameError) as error:
            cause = str(error).partition("\n")[0].partition(". ")[0]
            raise UsageError(message("tools.no_schema", name=function.__name__, cause=cause)) from None
        schema.pop("title", None)
        typed = _with_declared_types(function, model)
        return Tool(
            name or function.__name__, typed, schema, description, sensitive, timeout=timeout, max_result=max_result
        )

    return declare if function is None else declare(function)


def load_tools(path: str | os.PathLike[str]) -> list[Tool]:
    """Run a Python file and return the tools that it declares. Its plain functions stay out of reach."""
    file = Path(path).absolute()
    source = read_bytes(Path(path), limit=_MAX_FILE)
    module = ModuleType(f"arbitre_tools_{hashlib.sha256(os.fsencode(file)).hexdigest()[:8]}")
    module.__file__ = str(file)
    # Dataclasses and postponed hints look their module up by name, and a script may import its neighbours.
    sys.modules[module.__name__] = module
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:  # noqa: BLE001 - whatever the user's file raises
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
        place = f"{path}:{lines[-1]}" if lines else path
        cause = (
            error
            if isinstance(error, ArbitreError)
            else message("tools.broken_file", kind=type(error).__name__, error=error)
        )
        raise FileError(located(place, cause)) from None
    tools = list({id(value): value for value in vars(module).values() if isinstance(value, Tool)}.values())
    if not tools:
        raise FileError(message("tools.no_tool", path=path))
    return tools


class _Schemas(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        """A title only repeats the name, and every request would pay for it."""
        return False

    def datetime_schema(self, schema: Any) -> JsonSchemaValue:
        return _zoned_as_hinted(super().datetime_schema(schema), schema)

    def time_schema(self, schema: Any) -> JsonSchemaValue:
        return _zoned_as_hinted(super().time_schema(schema), schema)


def _zoned_as_hinted(written: JsonSchemaValue, hint: dict[str, object]) -> JsonSchemaValue:
    """Return the schema with an optional zone, unless the hint demands one as `time` and `date-time` do."""
    if "format" in written and hint.get("tz_constraint") in (None, "naive"):
        return written | {"format": f"iso-{written['format']}"}
    return written


def _arguments_model(function: _Function, notes: dict[str, str]) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for place, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise UsageError(message("tools.unnamed_argument", name=function.__name__, parameter=parameter))
        if name not in hints:
            raise UsageError(message("tools.no_hint", name=name, function=function.__name__))
        note: dict[str, Any] = {"description": notes[name]} if name in notes else {}
        # Under an alias, an argument may be named `json` or `copy` without shadowing the model's own attributes.
        hint: Any = Annotated[hints[name], Field(alias=name, **note)]
        fields[f"argument_{place}"] = (hint, ... if parameter.default is parameter.empty else parameter.default)
    return create_model(function.__name__, **fields)


def _with_declared_types(function: _Function, model: type[BaseModel]) -> _Function:
    """Return a function that takes JSON, and passes on the date, Decimal or model that the hints ask for."""

    @wraps(function)
    def typed(**arguments: object) -> object:
        values = model.model_validate_json(json.dumps(arguments))
        return function(**{str(field.alias): getattr(values, key) for key, field in model.model_fields.items()})

    return typed


def _documentation(function: _Function) -> tuple[str, dict[str, str]]:
    """Return the description, and what the `Args:` section says of each argument."""
    documented = docstring_parser.parse(_ARGS_HEADING.sub("Args:", inspect.getdoc(function) or ""))
    notes = {one.arg_name: " ".join(one.description.split()) for one in documented.params if one.description}
    return (documented.description or "").strip(), notes
